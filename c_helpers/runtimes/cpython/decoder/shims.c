/* A thread's frames from 3.12. Each C call of the interpreter links a shim, on the C stack, below
 * its first frame. `traceback` shows neither those nor trampolines, and nor does this walk. */
#include "threads.h"
#include "walk.h"

#define GREATEST_HIDDEN 64 /* in a row; three can be */

enum {
    ANCHOR = WALKS_OWN, /* the shim of the C call that runs the next frame; 0 until it is sought */
    NEEDS_CALLER        /* the last record cannot be the oldest */
};

/* Before 3.13 a shim runs a code object of the interpreter's own. */
bool cpy_is_sound_shim(vmg_reader *r, vmg_word shim) {
    vmg_word code = cpy_frame_code(r, shim);
    return code == cpy_number(r, CPY_NONE) ||
           (cpy_is_exactly(r, code, CPY_CODE) &&
            cpy_string_equals(r, cpy_get(r, code, CPY_CODE_NAME), "<interpreter trampoline>"));
}

/* A specialised call of a class pushes a frame that checks the result of __init__. Its code ends
 * before its body would begin. */
bool cpy_is_trampoline(vmg_reader *r, vmg_word frame) {
    const cpy_code *code = cpy_code_at(r, cpy_frame_code(r, frame));
    return code && code->body > code->end;
}

static vmg_step end_walk(vmg_reader *r, vmg_cursor *cursor) {
    const vmg_word *data = cursor->data;
    vmg_word thread = vmg_selected_engine(r->session)->address;
    vmg_word base = cpy_base_frame(r, thread);
    if (data[NEEDS_CALLER] || (base && data[NEWER] != base)) {
        vmg_problem(r->session, data[NEWER] ? data[NEWER] : thread,
                    "the chain of frames ends before the oldest call");
        return VMG_STEP_DAMAGED;
    }
    if (!base && cpy_has_unclaimed_frames(r, cursor))
        vmg_note(r->session, "the datastack holds an older frame that nothing links to: it is "
                             "being entered or left, or else a link is damaged");
    return r->failed ? VMG_STEP_DAMAGED : VMG_STEP_END;
}

static const char *pass_shim(vmg_reader *r, vmg_cursor *cursor, vmg_word shim) {
    cursor->data[ANCHOR] = cursor->data[NEEDS_CALLER] = cursor->data[NEWER_IS_INLINE] = 0;
    return cpy_is_sound_shim(r, shim) ? NULL : "belongs to no thread, generator or frame object";
}

/* throw() links delegating generators without entering the interpreter, and so with no shim. */
static const char *take_frame(vmg_reader *r, vmg_cursor *cursor, vmg_word address,
                              vmg_frame *frame) {
    vmg_word *data = cursor->data;
    *frame = (vmg_frame){.layout = (int)data[LAYOUT]};
    const char *fault = cpy_read_frame(r, address, frame);
    bool is_in_datastack = frame->data[CPY_DATA_OWNER] == CPY_OWNED_BY_THREAD;
    if (!fault && is_in_datastack)
        fault = cpy_place_in_datastack(r, cursor, frame);
    data[NEWER_IS_INLINE] = is_in_datastack;
    data[NEEDS_CALLER] = !frame->data[CPY_DATA_GENERATOR];
    return fault;
}

vmg_step cpy_step_by_shims(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "the chain of frames");
    vmg_word *data = cursor->data;
    vmg_word thread = vmg_selected_engine(s)->address;
    if (cursor->index == 0 && cursor->unknown & 1) {
        vmg_problem(s, thread, "the thread's newest frame is not known");
        return VMG_STEP_DAMAGED;
    }
    if (cursor->index == 0)
        cpy_enter_datastack(&r, cursor, thread);
    for (unsigned hidden = 0; cursor->pointer[0] && !r.failed;) {
        vmg_word address = cursor->pointer[0];
        bool is_shim = cpy_is_shim(&r, address);
        const char *fault =
            is_shim ? pass_shim(&r, cursor, address) : take_frame(&r, cursor, address, frame);
        if (!fault && ++hidden > GREATEST_HIDDEN)
            fault = "is hidden by a loop of shims";
        if (!cpy_accept_frame(&r, cursor, address, fault))
            return VMG_STEP_DAMAGED;
        data[NEWER] = address;
        cursor->pointer[0] = cpy_get(&r, address, CPY_FRAME_PREVIOUS);
        if (is_shim || cpy_is_trampoline(&r, address))
            continue;
        if (!data[ANCHOR] && vmg_wants_anchors(s))
            data[ANCHOR] = cpy_shim_below(s, thread, address);
        frame->anchor = data[ANCHOR];
        return r.failed ? VMG_STEP_DAMAGED : VMG_STEP_FRAME;
    }
    return r.failed ? VMG_STEP_DAMAGED : end_walk(&r, cursor);
}
