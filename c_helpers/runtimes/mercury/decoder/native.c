/* Finds the C frames in which an engine runs Mercury code. */
#include "mercury.h"

enum { MOST_NATIVE_FRAMES = 4096 };

/* MR_call_engine keeps a jmp_buf in its frame, which is therefore known even after strip. */
static bool holds(const vmg_native_frame *frame, const vmg_native_frame *caller, vmg_word address) {
    return !caller->interrupted && frame->sp <= address && address < caller->sp;
}

bool mercury_native_above(vmg_session *s, vmg_word sp, vmg_word jump_buffer,
                          mercury_native *found) {
    vmg_native_frame newer = {0};
    vmg_native_frame frame;
    for (unsigned i = 0; i < MOST_NATIVE_FRAMES && vmg_native_frame_at(s, i, &frame); i++) {
        if (i > 0 && holds(&newer, &frame, jump_buffer)) {
            *found = (mercury_native){.sp = newer.sp, .level = i - 1};
            return true;
        }
        /* After a call that does not return, the next instruction may be another procedure's. */
        vmg_word pc = frame.interrupted ? frame.pc : frame.pc - 1;
        if (frame.sp > sp && !frame.is_signal && (mercury_class_at(s, pc) & MERCURY_IS_CODE)) {
            *found = (mercury_native){pc, frame.sp, i, frame.interrupted};
            return true;
        }
        newer = frame;
    }
    return false;
}
