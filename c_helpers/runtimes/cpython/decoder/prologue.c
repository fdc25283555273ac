/* Whether a thread was stopped in the first instructions of _PyEval_EvalFrameDefault. */
#include "threads.h"

#define PROLOGUE_SIZE 512
/* How an .eh_frame_hdr starts if its table is sorted pairs of 32-bit offsets from itself. */
#define INDEX_FORM "\x01\x1b\x03\x3b"
enum { INDEX_COUNT = 8, INDEX_ROWS = 12, INDEX_ROW_SIZE = 8 };

/* By the index of the unwind tables, which strip keeps. 0 if unknown. */
static vmg_word function_around(vmg_session *s, vmg_word pc) {
    vmg_reader r = vmg_probing(s);
    char form[sizeof INDEX_FORM] = "";
    vmg_word index, end, start = 0;
    if (!vmg_section(s, ".eh_frame_hdr", pc, &index, &end) ||
        !vmg_get_bytes(&r, index, form, sizeof form - 1) || !vmg_same(form, INDEX_FORM))
        return 0;
    for (vmg_word low = 0, high = vmg_get_unsigned(&r, index + INDEX_COUNT, 4); low < high;) {
        vmg_word middle = (low + high) / 2;
        vmg_word row = index + vmg_get_signed(&r, index + INDEX_ROWS + middle * INDEX_ROW_SIZE, 4);
        if (row <= pc) {
            start = row;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return r.failed ? 0 : start;
}

/* Without its symbol, it is the function that has the _PyCFrame among its variables. */
static vmg_word interpreter_entry(vmg_session *s, unsigned level, const vmg_native_frame *native,
                                  vmg_word cframe) {
    vmg_native_frame caller;
    if (vmg_constant(s, CPY_EVAL_FUNCTION))
        return vmg_constant(s, CPY_EVAL_FUNCTION);
    return native->sp <= cframe && vmg_native_frame_at(s, level + 1, &caller) && cframe < caller.sp
               ? function_around(s, native->pc)
               : 0;
}

bool cpy_find_prologue(vmg_session *s, vmg_word cframe, unsigned count, unsigned *level) {
    vmg_native_frame native;
    for (*level = 0; *level < count && vmg_native_frame_at(s, *level, &native); ++*level)
        if ((native.interrupted || !*level) &&
            native.pc - interpreter_entry(s, *level, &native, cframe) < PROLOGUE_SIZE)
            return true;
    return false;
}
