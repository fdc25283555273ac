/* A thread's frames in 3.11. Their links are held against two other records of the same calls: the
 * chain of _PyCFrames, one in each C call of the interpreter, and the layout of the datastack. */
#include "walk.h"

enum {
    CFRAME = WALKS_OWN, /* of the C call that runs the next frame */
    OUTER_CFRAME,       /* of the call before it, or 0 */
    OUTER_FRAME,        /* that call's newest frame */
    NEWER_IS_ENTRY      /* it was called from C, so the next frame is OUTER_FRAME */
};

static bool enter_cframe(vmg_reader *r, vmg_word *data, vmg_word cframe) {
    data[CFRAME] = cframe;
    data[OUTER_CFRAME] = cpy_get(r, cframe, CPY_CFRAME_PREVIOUS);
    data[OUTER_FRAME] = data[OUTER_CFRAME] ? cpy_get(r, data[OUTER_CFRAME], CPY_CFRAME_FRAME) : 0;
    return !r->failed;
}

/* Under a signal handler, GDB cannot read the vector register that may hold the only link. */
static bool is_between_calls(vmg_session *s) {
    const vmg_slot *cframe = vmg_register_named(s, "cframe");
    if (!cframe || !cframe->missing || !vmg_same(cframe->missing, CPY_BEING_SET))
        return false;
    vmg_note(s, "the thread is entering the interpreter, and its frames cannot be found yet");
    return true;
}

static bool begin_walk(vmg_reader *r, vmg_cursor *cursor, vmg_word thread) {
    vmg_word *data = cursor->data;
    vmg_word cframe = 0;
    if (cursor->unknown & 1 || !vmg_register_word(r->session, "cframe", &cframe))
        return vmg_problem(r->session, thread, "the thread's newest frame is not known");
    cpy_enter_datastack(r, cursor, thread);
    if (enter_cframe(r, data, cframe) && !data[OUTER_CFRAME] &&
        cframe != thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME) && !cursor->pointer[0])
        return vmg_problem(r->session, cframe, "the thread's _PyCFrame is blank");
    return !r->failed;
}

static const char *place_frame(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    const vmg_word *data = cursor->data;
    if (frame->data[CPY_DATA_OWNER] == CPY_OWNED_BY_THREAD)
        return cpy_place_in_datastack(r, cursor, frame);
    /* Any other frame that calls Python directly is the oldest of its C call. */
    if (data[NEWER_IS_INLINE] && frame->data[CPY_DATA_PREVIOUS] != data[OUTER_FRAME])
        return "does not link to the frame that resumed it";
    return NULL;
}

static vmg_step end_walk(vmg_session *s, const vmg_word *data) {
    if (!data[NEWER_IS_INLINE] && !data[OUTER_FRAME] && (data[NEWER] || !data[OUTER_CFRAME]))
        return VMG_STEP_END;
    vmg_problem(s, data[NEWER] ? data[NEWER] : data[CFRAME],
                "the chain of frames ends before the oldest call");
    return VMG_STEP_DAMAGED;
}

/* Moves on to the C call that runs the frame at `address`, if the newer frame may link to that. */
static bool follow_link(vmg_reader *r, vmg_word *data, vmg_word address) {
    if (address == data[OUTER_FRAME] ? data[NEWER_IS_INLINE] : data[NEWER_IS_ENTRY])
        return vmg_problem(r->session, data[NEWER],
                           "a frame's link disagrees with the calls from C");
    if (address != data[OUTER_FRAME])
        return true;
    vmg_list calls = cpy_list(r, data[OUTER_CFRAME], CPY_CFRAME_PREVIOUS);
    while (address == data[OUTER_FRAME] && vmg_list_next(&calls))
        enter_cframe(r, data, calls.node);
    return !r->failed;
}

/* throw() links delegating generators without entering them, and their is_entry is stale. */
static void leave_frame(vmg_reader *r, vmg_cursor *cursor, const vmg_frame *frame) {
    bool is_generator = frame->data[CPY_DATA_GENERATOR];
    bool is_entry = frame->data[CPY_DATA_IS_ENTRY];
    cursor->data[NEWER] = frame->address;
    cursor->data[NEWER_IS_INLINE] = !is_generator && !is_entry;
    cursor->data[NEWER_IS_ENTRY] = is_generator ? !cpy_is_delegating(r, frame->address) : is_entry;
    cursor->pointer[0] = frame->data[CPY_DATA_PREVIOUS];
}

vmg_step cpy_step_by_cframes(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "the chain of frames");
    vmg_word *data = cursor->data;
    if (cursor->index == 0 && is_between_calls(s))
        return VMG_STEP_END;
    if (cursor->index == 0 && !begin_walk(&r, cursor, vmg_selected_engine(s)->address))
        return VMG_STEP_DAMAGED;
    vmg_word address = cursor->pointer[0];
    if (!address)
        return end_walk(s, data);
    if (!follow_link(&r, data, address))
        return VMG_STEP_DAMAGED;
    const char *fault = cpy_read_frame(&r, address, frame);
    if (!fault)
        fault = place_frame(&r, cursor, frame);
    if (!cpy_accept_frame(&r, cursor, address, fault))
        return VMG_STEP_DAMAGED;
    frame->layout = (int)data[LAYOUT];
    frame->anchor = data[OUTER_CFRAME] ? data[CFRAME] : 0; /* the root is not on the C stack */
    leave_frame(&r, cursor, frame);
    return VMG_STEP_FRAME;
}
