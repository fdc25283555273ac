/* A stop in the first instructions of _PyEval_EvalFrameDefault. It publishes its _PyCFrame before
 * it fills it, and what the C stack held before often looks like one. The one that it is about to
 * link to is then in a machine register. */
#include "callbacks.h"
#include "code.h"

#define PROLOGUE_SIZE 512
#define GENERAL_REGISTERS 32
#define GREATEST_C_STACK (1ULL << 32)

static bool is_in_prologue(const cpy_reader *r) {
    vmg_native_frame native;
    return vmg_native_frame_at(r->s, 0, &native) &&
           native.pc - cpy_number(r, CPY_EVAL_FUNCTION) < PROLOGUE_SIZE;
}

static bool is_in_use(cpy_reader *r, vmg_word thread, const vmg_frame *frame) {
    if (frame->data[CPY_DATA_GENERATOR])
        return cpy_get_signed(r, frame->data[CPY_DATA_GENERATOR], CPY_GENERATOR_STATE) ==
               CPY_EXECUTING;
    vmg_word chunk = cpy_get(r, thread, CPY_THREAD_CHUNK);
    return frame->address < cpy_get(r, thread, CPY_THREAD_TOP) ||
           frame->address >= chunk + cpy_get(r, chunk, CPY_CHUNK_SIZE);
}

/* Whether a _PyCFrame's frames lead, through an entry frame, to those of the one before it. */
static bool is_filled(vmg_session *s, vmg_word thread, vmg_word cframe) {
    cpy_reader r = {s, false};
    cpy_loop_guard guard = {0};
    vmg_word root = thread + cpy_number(&r, CPY_THREAD_ROOT_CFRAME);
    if (cframe == root)
        return true;
    vmg_word outer = cpy_get(&r, cframe, CPY_CFRAME_PREVIOUS);
    cpy_require(&r, outer == root || (outer > cframe && outer - cframe < GREATEST_C_STACK));
    vmg_word boundary = cpy_get(&r, outer, CPY_CFRAME_FRAME);
    cpy_require(&r, outer == root || boundary);
    vmg_word address = cpy_get(&r, cframe, CPY_CFRAME_FRAME);
    while (!r.failed && address != boundary && !cpy_has_looped(&guard, address)) {
        vmg_frame frame = {0};
        if (cpy_read_frame(s, address, &frame) || !is_in_use(&r, thread, &frame))
            return false;
        address = frame.data[CPY_DATA_PREVIOUS];
        if (address == boundary)
            return frame.data[CPY_DATA_IS_ENTRY];
    }
    return false;
}

/* The newest _PyCFrame before `cframe` that a register points to, or 0. */
static vmg_word cframe_in_registers(const cpy_reader *r, vmg_word thread, vmg_word cframe) {
    vmg_word root = thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME);
    vmg_word best = 0;
    for (unsigned number = 0; number < GENERAL_REGISTERS; number++) {
        vmg_word word;
        if (!vmg_machine_register(r->s, 0, number, &word))
            continue;
        bool is_newer = !best || best == root || word < best;
        if (word == root ? !best : word > cframe && is_newer && is_filled(r->s, thread, word))
            best = word;
    }
    return best;
}

static void replace_register(vmg_session *s, const char *name, vmg_word word) {
    vmg_slot *slot = vmg_register_named(s, name);
    if (!slot)
        return;
    slot->word = word;
    slot->missing = word || vmg_same(name, "frame") ? NULL : "being set";
    slot->where = (vmg_location){.storage = VMG_NOWHERE};
}

void cpy_registers(vmg_session *s) {
    cpy_reader r = {s, false};
    vmg_word thread = vmg_selected_engine(s)->address;
    vmg_word root = thread + cpy_number(&r, CPY_THREAD_ROOT_CFRAME);
    vmg_word cframe;
    if (!thread || !vmg_register_word(s, "cframe", &cframe) || cframe == root ||
        !is_in_prologue(&r))
        return;
    vmg_word outer = cframe_in_registers(&r, thread, cframe);
    vmg_word linked = cpy_get(&r, cframe, CPY_CFRAME_PREVIOUS);
    bool skips_a_call = outer && outer != root && (linked == root || outer < linked);
    if (!skips_a_call && is_filled(s, thread, cframe))
        return;
    replace_register(s, "cframe", outer);
    replace_register(s, "frame", outer ? cpy_get(&r, outer, CPY_CFRAME_FRAME) : 0);
}
