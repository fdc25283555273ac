/* Stops in the middle of a frame push, from 3.12. A compiler may publish a frame before it stores
 * the frame's link or its shim's, and what the memory held before often looks like a link. The
 * caller is known without those: it is the last frame in the datastack or the newest running
 * generator, whichever has the other below it. */
#include "threads.h"
#include "walk.h"

#define GREATEST_C_FRAME 1024 /* of the interpreter, which holds a shim and 3.12's _PyCFrame */

static vmg_word link_from(vmg_reader *r, vmg_word frame) {
    return cpy_get(r, frame, CPY_FRAME_PREVIOUS);
}

static bool is_in_generator(vmg_session *s, vmg_word frame) {
    vmg_reader r = vmg_probing(s);
    return cpy_get(&r, frame, CPY_FRAME_OWNER) == CPY_OWNED_BY_GENERATOR &&
           cpy_generator_kind(&r, frame - cpy_number(&r, CPY_GENERATOR_FRAME));
}

static bool has_not_begun(vmg_reader *r, vmg_word frame) {
    const cpy_code *code = cpy_code_at(r, cpy_frame_code(r, frame));
    return code &&
           cpy_frame_instruction(r, frame) + (cpy_has(r, CPY_THREAD_FRAME) ? 0 : CPY_UNIT) ==
               code->start;
}

static bool is_in_a_chunk(vmg_reader *r, vmg_word thread, vmg_word frame) {
    vmg_word newest = cpy_get(r, thread, CPY_THREAD_CHUNK);
    for (vmg_list chunks = cpy_list(r, newest, CPY_CHUNK_PREVIOUS); vmg_list_next(&chunks);)
        if (frame - chunks.node < cpy_get(r, chunks.node, CPY_CHUNK_SIZE))
            return true;
    return false;
}

/* In 3.12 the newest frame may not be known, so one that is being entered is passed over too. */
static vmg_word last_in_datastack(vmg_reader *r, vmg_word thread, vmg_word entered) {
    vmg_word chunk = cpy_get(r, thread, CPY_THREAD_CHUNK);
    vmg_word last = cpy_get(r, thread, CPY_THREAD_TOP);
    if (!chunk)
        return 0;
    do
        last = cpy_frame_below(r, thread, last);
    while (last && (last == entered || cpy_is_trampoline(r, last) ||
                    (!cpy_has(r, CPY_THREAD_FRAME) && has_not_begun(r, last))));
    return last;
}

/* A generator joins the chain of exception handlers before it is entered. */
static vmg_word last_generator(vmg_reader *r, vmg_word thread, vmg_word entered) {
    vmg_word distance = cpy_number(r, CPY_GENERATOR_FRAME) - cpy_number(r, CPY_GENERATOR_HANDLERS);
    vmg_word handlers = cpy_get(r, thread, CPY_THREAD_HANDLERS);
    vmg_word frame = handlers + distance;
    if (is_in_generator(r->session, frame) && (frame == entered || !link_from(r, frame)))
        frame = vmg_get_word(r, handlers + cpy_words(r, 1)) + distance; /* its previous_item */
    return is_in_generator(r->session, frame) ? frame : 0;
}

static vmg_word true_caller(vmg_reader *r, vmg_word thread, vmg_word entered) {
    vmg_word last = last_in_datastack(r, thread, entered);
    vmg_word generator = last_generator(r, thread, entered);
    vmg_list frames = cpy_list(r, generator ? last : 0, CPY_FRAME_PREVIOUS);
    while (vmg_list_next(&frames))
        if (frames.node == generator)
            return last;
    return generator ? generator : last;
}

static bool is_whole_shim(vmg_session *s, vmg_word frame) {
    vmg_reader r = vmg_probing(s);
    return cpy_is_shim(&r, frame) && cpy_is_sound_shim(&r, frame) && !r.failed;
}

/* Whether a frame's links lead to `caller`, through a trampoline or a shim. */
static bool is_linked_to(vmg_session *s, vmg_word thread, vmg_word frame, vmg_word caller) {
    vmg_reader r = vmg_probing(s);
    vmg_word link = link_from(&r, frame);
    if (link && link != caller && (is_whole_shim(s, link) || cpy_is_trampoline(&r, link)))
        link = link_from(&r, link);
    return !r.failed && link == (caller ? caller : cpy_base_frame(&r, thread));
}

/* Beyond a shim, a frame that is being cleared may be left out, and throw() may link generators. */
static bool was_called_from_c(vmg_session *s, vmg_word frame, vmg_word caller) {
    vmg_reader r = vmg_probing(s);
    vmg_native_frame native;
    vmg_word shim = link_from(&r, frame);
    return is_whole_shim(s, shim) && (!vmg_native_frame_at(s, 0, &native) || shim > native.sp) &&
           (!is_in_generator(s, caller) || is_in_generator(s, link_from(&r, shim)));
}

/* A suspended generator has no link, so one to a shim is not stale. That shim can be unfilled only
 * in the prologue of its own call, and not in that of a newer one. */
static bool is_resumed_generator(vmg_session *s, vmg_word frame) {
    vmg_reader r = vmg_probing(s);
    vmg_native_frame caller;
    unsigned level;
    vmg_word shim = link_from(&r, frame);
    return is_in_generator(s, frame) && is_whole_shim(s, shim) &&
           (!cpy_find_prologue(s, shim, CPY_HANDLER_CALLS, &level) ||
            (vmg_native_frame_at(s, level + 1, &caller) && shim >= caller.sp));
}

/* Of 3.12, whose _PyCFrame may be published with nothing in it. */
static vmg_word entered_generator(vmg_session *s, vmg_word thread, vmg_word cframe) {
    vmg_reader r = vmg_probing(s);
    vmg_word frame = last_generator(&r, thread, 0);
    bool is_near = link_from(&r, frame) - cframe + GREATEST_C_FRAME < 2ULL * GREATEST_C_FRAME;
    return frame && is_near && !is_resumed_generator(s, frame) ? frame : 0;
}

typedef enum moment { SETTLED, ENTERING, CHUNK_DROPPED, NO_FRAME } moment;

/* A call that makes a generator pops its frame, and perhaps a chunk, before it unlinks it. */
static moment moment_of(vmg_session *s, vmg_word thread, vmg_word address) {
    vmg_reader r = vmg_probing(s);
    vmg_reader chunks = vmg_probing(s);
    vmg_frame frame = {0};
    bool is_frame = !cpy_read_frame(&r, address, &frame) && !r.failed;
    if (is_frame && frame.data[CPY_DATA_GENERATOR]) {
        vmg_word link = frame.data[CPY_DATA_PREVIOUS];
        return link && !cpy_read_frame(&r, link, &frame) && !r.failed ? SETTLED : ENTERING;
    }
    if (is_frame && frame.data[CPY_DATA_OWNER] != CPY_OWNED_BY_THREAD)
        return SETTLED;
    if (address % CPY_SMALLEST_PAGE == cpy_number(&r, CPY_CHUNK_DATA) &&
        !is_in_a_chunk(&chunks, thread, address) && !chunks.failed && !is_whole_shim(s, address))
        return CHUNK_DROPPED;
    return !is_frame ? NO_FRAME : has_not_begun(&r, address) ? ENTERING : SETTLED;
}

static void replace_newest(vmg_slot *newest, vmg_word frame) {
    newest->word = frame;
    newest->missing = NULL;
    newest->where = (vmg_location){.storage = VMG_NOWHERE};
}

void cpy_settle_newest_frame(vmg_session *s, vmg_word thread) {
    vmg_reader r = vmg_probing(s); /* the walk reads all this again, and reports what it cannot */
    vmg_slot *newest = vmg_register_named(s, "frame");
    if (!newest || newest->missing || !cpy_is_attached(&r, thread))
        return;
    vmg_word frame = newest->word;
    vmg_word cframe = 0;
    moment now = moment_of(s, thread, frame);
    if (now == SETTLED || (now == NO_FRAME && !vmg_register_word(s, "cframe", &cframe)))
        return;
    if (now == CHUNK_DROPPED) {
        vmg_reader old = vmg_probing(s);
        vmg_word link = link_from(&old, frame);
        vmg_word caller = old.failed ? true_caller(&r, thread, 0) : link;
        if (caller && !r.failed)
            replace_newest(newest, caller);
        return;
    }
    vmg_word caller =
        true_caller(&r, thread, cframe ? entered_generator(s, thread, cframe) : frame);
    if (r.failed ||
        (is_linked_to(s, thread, frame, caller) && (!cframe || is_whole_shim(s, frame))) ||
        is_resumed_generator(s, frame))
        return;
    unsigned level;
    vmg_word on_stack = cframe ? cframe : link_from(&r, frame);
    if (cpy_find_prologue(s, on_stack, CPY_HANDLER_CALLS, &level) ||
        (now == ENTERING && caller && !was_called_from_c(s, frame, caller)))
        replace_newest(newest, caller ? caller : cpy_base_frame(&r, thread));
}
