/* Stops in the middle of a frame push in 3.11. The interpreter publishes a _PyCFrame, and with some
 * compilers a frame, before it fills in their links, and what the memory held before often looks
 * like a link. Such a record is passed over: the registers are moved back to its caller. */
#include "callbacks.h"
#include "threads.h"
#include "walk.h"

#define GREATEST_C_STACK (1ULL << 32)

static bool is_in_use(vmg_reader *r, vmg_word thread, const vmg_frame *frame) {
    if (frame->data[CPY_DATA_GENERATOR])
        return cpy_generator_state(r, frame->data[CPY_DATA_GENERATOR]) == CPY_EXECUTING;
    if (frame->data[CPY_DATA_OWNER] == CPY_OWNED_BY_FRAME_OBJECT)
        return true;
    vmg_word chunk = cpy_get(r, thread, CPY_THREAD_CHUNK);
    return frame->address < cpy_get(r, thread, CPY_THREAD_TOP) ||
           frame->address >= chunk + cpy_get(r, chunk, CPY_CHUNK_SIZE);
}

/* Whether a _PyCFrame's frames lead, through an entry frame, to those of the one before it.
 * `enough` sound frames count as proof. */
static bool is_filled(vmg_session *s, vmg_word thread, vmg_word cframe, vmg_word enough) {
    vmg_reader r = vmg_probing(s); /* what is not filled may be wild */
    vmg_word root = thread + cpy_number(&r, CPY_THREAD_ROOT_CFRAME);
    if (cframe == root)
        return true;
    vmg_word outer = cpy_get(&r, cframe, CPY_CFRAME_PREVIOUS);
    cpy_require(&r, outer == root || (outer > cframe && outer - cframe < GREATEST_C_STACK));
    vmg_word boundary = cpy_get(&r, outer, CPY_CFRAME_FRAME);
    cpy_require(&r, outer == root || boundary);
    vmg_list frames = cpy_list(&r, cpy_get(&r, cframe, CPY_CFRAME_FRAME), CPY_FRAME_PREVIOUS);
    frames.end = boundary;
    while (vmg_list_next(&frames)) {
        vmg_frame frame = {0};
        if (cpy_read_frame(&r, frames.node, &frame) || !is_in_use(&r, thread, &frame))
            return false;
        if (frame.data[CPY_DATA_PREVIOUS] == boundary)
            return frame.data[CPY_DATA_IS_ENTRY];
        if (frames.count == enough)
            return true;
    }
    return false;
}

/* The newest _PyCFrame before `cframe` that a register points to, or 0. */
static vmg_word cframe_in_registers(vmg_reader *r, vmg_word thread, vmg_word cframe,
                                    unsigned level) {
    vmg_word root = thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME);
    vmg_word best = 0;
    for (unsigned number = 0; number < CPY_GENERAL_REGISTERS; number++) {
        vmg_word word;
        if (!vmg_machine_register(r->session, level, number, &word))
            continue;
        bool is_newer = !best || best == root || word < best;
        if (word == root
                ? !best
                : word > cframe && is_newer && is_filled(r->session, thread, word, VMG_LIST_LIMIT))
            best = word;
    }
    return best;
}

static void replace_register(vmg_session *s, const char *name, vmg_word word) {
    vmg_slot *slot = vmg_register_named(s, name);
    if (!slot)
        return;
    slot->word = word;
    slot->missing = word || vmg_same(name, "frame") ? NULL : CPY_BEING_SET;
    slot->where = (vmg_location){.storage = VMG_NOWHERE};
}

/* In the prologue of _PyEval_EvalFrameDefault, the link to be stored is in a machine register. */
static void skip_unfilled_cframe(vmg_reader *r, vmg_word thread, vmg_word cframe, unsigned level) {
    vmg_word root = thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME);
    vmg_word outer = cframe_in_registers(r, thread, cframe, level);
    vmg_word linked = cpy_get(r, cframe, CPY_CFRAME_PREVIOUS);
    bool skips_a_call = outer && outer != root && (linked == root || outer < linked);
    if (!skips_a_call && is_filled(r->session, thread, cframe, VMG_LIST_LIMIT))
        return;
    replace_register(r->session, "cframe", outer);
    replace_register(r->session, "frame", outer ? cpy_get(r, outer, CPY_CFRAME_FRAME) : 0);
}

/* A generator joins the chain of exception handlers before it is entered. 0 if none has. */
static vmg_word newest_generator_frame(vmg_reader *r, vmg_word thread) {
    vmg_word generator =
        cpy_get(r, thread, CPY_THREAD_HANDLERS) - cpy_number(r, CPY_GENERATOR_HANDLERS);
    return cpy_generator_kind(r, generator) ? generator + cpy_number(r, CPY_GENERATOR_FRAME) : 0;
}

static vmg_word outer_frame(vmg_reader *r, vmg_word cframe) {
    return cpy_get(r, cpy_get(r, cframe, CPY_CFRAME_PREVIOUS), CPY_CFRAME_FRAME);
}

/* The frame of the generator that a C call is running, or 0. */
static vmg_word generator_frame_of(vmg_reader *r, vmg_word thread, vmg_word cframe) {
    vmg_word frame = newest_generator_frame(r, thread);
    return frame && cpy_get(r, frame, CPY_FRAME_PREVIOUS) == outer_frame(r, cframe) ? frame : 0;
}

static bool descends_from(vmg_reader *r, vmg_word frame, vmg_word ancestor) {
    vmg_list frames = cpy_list(r, frame, CPY_FRAME_PREVIOUS);
    while (vmg_list_next(&frames) && frames.node != ancestor &&
           !cpy_get(r, frames.node, CPY_FRAME_IS_ENTRY))
        continue;
    return frames.node == ancestor;
}

static bool is_evaluated_object(vmg_session *s, vmg_word address, vmg_word resumer) {
    vmg_reader r = vmg_probing(s);
    vmg_frame frame = {0};
    return !cpy_read_frame(&r, address, &frame) && frame.data[CPY_DATA_PREVIOUS] == resumer &&
           frame.data[CPY_DATA_OWNER] == CPY_OWNED_BY_FRAME_OBJECT && frame.data[CPY_DATA_IS_ENTRY];
}

/* Nothing lists the frame objects that are running. Until one is linked to, a register has it. */
static vmg_word object_frame_of(vmg_reader *r, vmg_word cframe, vmg_word link) {
    vmg_word resumer = outer_frame(r, cframe);
    if (is_evaluated_object(r->session, link, resumer))
        return link;
    for (unsigned number = 0; number < CPY_GENERAL_REGISTERS; number++)
        if (vmg_machine_register(r->session, 0, number, &link) &&
            is_evaluated_object(r->session, link, resumer))
            return link;
    return 0;
}

/* Bytecode that pushes a frame at `address` is that of the frame below it, unless the oldest frame
 * of the C call is outside the datastack. `link` may be stale. */
static vmg_word caller_at(vmg_reader *r, vmg_word thread, vmg_word cframe, vmg_word address,
                          vmg_word link) {
    vmg_word caller = cpy_frame_below(r, thread, address);
    vmg_word oldest = generator_frame_of(r, thread, cframe);
    if (!oldest && (caller != link || caller == outer_frame(r, cframe)))
        oldest = object_frame_of(r, cframe, link);
    return oldest && !descends_from(r, caller, oldest) ? oldest : caller;
}

static bool is_unstarted(vmg_reader *r, vmg_word frame) {
    const cpy_code *code = cpy_code_at(r, cpy_get(r, frame, CPY_FRAME_CODE));
    return code && cpy_get(r, frame, CPY_FRAME_INSTRUCTION) == code->start - CPY_UNIT &&
           !cpy_get(r, frame, CPY_FRAME_IS_ENTRY);
}

/* A call that makes a generator pops its frame before it unlinks it. If that frame was alone in its
 * chunk, the chunk is unmapped, and the datastack is as it was when the chunk was added. */
static bool has_lost_chunk(vmg_reader *r, vmg_word thread, vmg_word frame) {
    vmg_word data = cpy_number(r, CPY_CHUNK_DATA);
    vmg_word chunk = cpy_get(r, thread, CPY_THREAD_CHUNK);
    if (frame % CPY_SMALLEST_PAGE != data ||
        cpy_get(r, thread, CPY_THREAD_TOP) !=
            chunk + data + cpy_words(r, cpy_get(r, chunk, CPY_CHUNK_TOP)))
        return false;
    for (vmg_list chunks = cpy_list(r, chunk, CPY_CHUNK_PREVIOUS); vmg_list_next(&chunks);)
        if (frame - chunks.node < cpy_get(r, chunks.node, CPY_CHUNK_SIZE))
            return false;
    return !r->failed;
}

static bool is_sound_elsewhere(vmg_session *s, vmg_word address) {
    vmg_reader r = vmg_probing(s);
    vmg_frame frame = {0};
    return !cpy_read_frame(&r, address, &frame) &&
           frame.data[CPY_DATA_OWNER] != CPY_OWNED_BY_THREAD;
}

static void skip_unlinked_frame(vmg_session *s, vmg_word thread, vmg_word cframe, vmg_word frame) {
    vmg_reader r = vmg_probing(s); /* the walk reads all this again, and reports what it cannot */
    vmg_word caller = 0;
    if (has_lost_chunk(&r, thread, frame) && !is_sound_elsewhere(s, frame)) {
        caller = caller_at(&r, thread, cframe, cpy_get(&r, thread, CPY_THREAD_TOP), 0);
    } else if (is_unstarted(&r, frame)) {
        vmg_word link = cpy_get(&r, frame, CPY_FRAME_PREVIOUS);
        caller = caller_at(&r, thread, cframe, frame, link);
        caller = caller == link ? 0 : caller;
    }
    if (caller && !r.failed)
        replace_register(s, "frame", caller);
}

/* A frame has no stacktop once the interpreter has taken it up, so this rules out the entry to a
 * function or a generator. It spares most stops the cost of unwinding the C stack. */
static bool is_settled(vmg_session *s, vmg_word thread, vmg_word cframe) {
    vmg_reader r = vmg_probing(s);
    vmg_word frame = cpy_get(&r, cframe, CPY_CFRAME_FRAME);
    const cpy_code *code = cpy_code_at(&r, cpy_get(&r, frame, CPY_FRAME_CODE));
    vmg_word generator = newest_generator_frame(&r, thread);
    return code && frame + code->frame_size == cpy_get(&r, thread, CPY_THREAD_TOP) &&
           cpy_get_signed(&r, frame, CPY_FRAME_STACK_TOP) == -1 &&
           (!generator || cpy_get_signed(&r, generator, CPY_FRAME_STACK_TOP) == -1);
}

void cpy_registers(vmg_session *s) {
    vmg_reader r = vmg_probing(s);
    vmg_word thread = vmg_selected_engine(s)->address;
    vmg_word cframe;
    vmg_word frame;
    if (thread && cpy_has(&r, CPY_OWNED_BY_C))
        cpy_settle_newest_frame(s, thread);
    if (!thread || !cpy_has(&r, CPY_FRAME_IS_ENTRY) || !vmg_register_word(s, "cframe", &cframe) ||
        cframe == thread + cpy_number(&r, CPY_THREAD_ROOT_CFRAME))
        return;
    unsigned level;
    if (!is_settled(s, thread, cframe) &&
        cpy_find_prologue(s, cframe, is_filled(s, thread, cframe, 2) ? 1 : CPY_HANDLER_CALLS,
                          &level))
        skip_unfilled_cframe(&r, thread, cframe, level);
    if (vmg_register_word(s, "cframe", &cframe) && vmg_register_word(s, "frame", &frame))
        skip_unlinked_frame(s, thread, cframe, frame);
}
