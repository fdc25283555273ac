/* Finds the C frames in which an engine runs Mercury code. */
#include "mercury.h"

enum { MOST_NATIVE_FRAMES = 4096, DEEPEST_SWITCH = 32 };

/* MR_call_engine keeps a jmp_buf in its frame, which is therefore known even after strip. */
static bool holds(const vmg_native_frame *frame, const vmg_native_frame *caller, vmg_word address) {
    return !caller->interrupted && frame->sp <= address && address < caller->sp;
}

/* After a call that does not return, the next instruction may be another procedure's. */
static vmg_word position_of(const vmg_native_frame *frame) {
    return frame->interrupted ? frame->pc : frame->pc - 1;
}

bool mercury_native_above(vmg_session *s, vmg_word sp, vmg_word jump_buffer,
                          mercury_native *found) {
    vmg_native_frame newer = {0};
    vmg_native_frame frame;
    unsigned stopped_at = 0;
    for (unsigned i = 0; vmg_native_frame_at(s, i, &frame); i++) {
        if (i == MOST_NATIVE_FRAMES)
            return vmg_problem(s, frame.sp, "Mercury's frame is beyond the limit of %d C frames",
                               MOST_NATIVE_FRAMES);
        if (i > 0 && holds(&newer, &frame, jump_buffer)) {
            /* Mercury code runs in the frame of call_engine_inner, or is called by it. */
            unsigned own_frames = mercury_has(s, MERCURY_HAS_ASM_LABELS) ? 1 : 2;
            *found = (mercury_native){0, newer.sp, i - 1, i - 1 - stopped_at <= own_frames};
            return true;
        }
        stopped_at = frame.interrupted ? i : stopped_at;
        vmg_word pc = position_of(&frame);
        if (frame.sp > sp && !frame.is_signal && (mercury_class_at(s, pc) & MERCURY_IS_CODE)) {
            *found = (mercury_native){pc, frame.sp, i, frame.interrupted};
            return true;
        }
        newer = frame;
    }
    return false;
}

static bool starts_with_any(const char *name, const char (*prefixes)[28], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (vmg_after(name, prefixes[i]))
            return true;
    return false;
}

static bool switches(vmg_session *s, const vmg_native_frame *frame) {
    static const char with_callees[][28] = {"MR_new_detstack_segment",
                                            "MR_new_nondetstack_segment",
                                            "MR_pop_detstack_segment",
                                            "MR_pop_nondetstack_segment",
                                            "MR_do_idle",
                                            "MR_do_sleep",
                                            "MR_init_thread",
                                            "MR_mmos_initialize",
                                            "mercury_runtime_init",
                                            "table_builtin.table_mm",
                                            "exception.builtin_throw",
                                            "__longjmp"};
    static const char alone[][28] = {"MR_call_engine", "call_engine_inner",
                                     "engine_init_registers"};
    const char *name = vmg_label_at(s, position_of(frame))->site.procedure;
    return starts_with_any(name, with_callees, sizeof with_callees / sizeof *with_callees) ||
           (frame->interrupted && starts_with_any(name, alone, sizeof alone / sizeof *alone));
}

/* Asked only when something looks wrong. A suspended context has no C frames. */
bool mercury_is_switching(vmg_session *s) {
    const mercury_native *newest = &mercury_state_of(s)->newest;
    unsigned last = newest->sp ? newest->level : DEEPEST_SWITCH;
    vmg_native_frame frame;
    for (unsigned i = 0; i <= last && vmg_native_frame_at(s, i, &frame); i++)
        if (switches(s, &frame))
            return true;
    return false;
}
