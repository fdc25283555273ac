/* A thread's frames. Their links are held against two other records of the same calls: the chain
 * of _PyCFrames, one in each C call of the interpreter, and the layout of the datastack. */
#include "callbacks.h"
#include "code.h"

/* What the cursor's `data` holds. */
enum {
    CFRAME,       /* of the C call that runs the next frame */
    OUTER_CFRAME, /* of the call before it, or 0 */
    OUTER_FRAME,  /* that call's newest frame */
    CHUNK,        /* of the datastack, where the next frame that the thread owns is sought */
    CHUNK_START,
    CHUNK_END,
    CHUNK_TOP,       /* the end of its part that is in use and that no newer frame has claimed */
    NEWER,           /* the frame last given */
    NEWER_IS_INLINE, /* it was pushed by the bytecode of the next frame, so it adjoins that one */
    NEWER_IS_ENTRY,  /* it was called from C, so the next frame is OUTER_FRAME */
    LAYOUT
};

static bool enter_cframe(vmg_reader *r, vmg_word *data, vmg_word cframe) {
    data[CFRAME] = cframe;
    data[OUTER_CFRAME] = cpy_get(r, cframe, CPY_CFRAME_PREVIOUS);
    data[OUTER_FRAME] = data[OUTER_CFRAME] ? cpy_get(r, data[OUTER_CFRAME], CPY_CFRAME_FRAME) : 0;
    return !r->failed;
}

static void enter_chunk(vmg_reader *r, vmg_word *data, vmg_word chunk) {
    data[CHUNK] = chunk;
    data[CHUNK_START] = data[CHUNK_END] = data[CHUNK_TOP] = 0;
    if (!chunk)
        return;
    data[CHUNK_START] = chunk + cpy_number(r, CPY_CHUNK_DATA);
    data[CHUNK_END] = chunk + cpy_get(r, chunk, CPY_CHUNK_SIZE);
    data[CHUNK_TOP] = data[CHUNK_START] + cpy_words(r, cpy_get(r, chunk, CPY_CHUNK_TOP));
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
    data[LAYOUT] = vmg_layout_named(r->session, "frame");
    enter_chunk(r, data, cpy_get(r, thread, CPY_THREAD_CHUNK));
    vmg_word top = cpy_get(r, thread, CPY_THREAD_TOP);
    /* The two disagree for a few instructions when a chunk is added or dropped. */
    data[CHUNK_TOP] = top >= data[CHUNK_START] && top <= data[CHUNK_END] ? top : data[CHUNK_END];
    if (enter_cframe(r, data, cframe) && !data[OUTER_CFRAME] &&
        cframe != thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME) && !cursor->pointer[0])
        return vmg_problem(r->session, cframe, "the thread's _PyCFrame is blank");
    return !r->failed;
}

/* Moves to the chunk that holds `address`; returns whether a frame of a chunk was passed over. */
static bool seek_chunk(vmg_reader *r, vmg_word *data, vmg_word address) {
    bool has_skipped = false;
    if (address >= data[CHUNK_START] && address < data[CHUNK_END])
        return false;
    vmg_list chunks = cpy_list(r, data[CHUNK], CPY_CHUNK_PREVIOUS);
    for (vmg_list_next(&chunks);
         data[CHUNK] && (address < data[CHUNK_START] || address >= data[CHUNK_END]);) {
        has_skipped |= data[CHUNK_TOP] != data[CHUNK_START];
        enter_chunk(r, data, vmg_list_next(&chunks) ? chunks.node : 0);
    }
    return has_skipped;
}

/* A frame that C called need not adjoin its caller: one that is being built or cleared, and so is
 * not linked, may lie between them. */
static const char *place_in_datastack(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_word *data = cursor->data;
    bool has_skipped = seek_chunk(r, data, frame->address);
    if (!data[CHUNK] || frame->high > data[CHUNK_END])
        return "is not in the older part of the datastack";
    if (frame->high > data[CHUNK_TOP]) {
        if (cursor->index > 0 || frame->address != data[CHUNK_TOP])
            return "is not in the older part of the datastack";
        /* A call that makes a generator pops its frame before it unlinks it. */
        frame->flags |= VMG_FRAME_IS_PARTIAL;
        frame->note = "being left";
    }
    if (data[NEWER_IS_INLINE] && (has_skipped || frame->high != data[CHUNK_TOP]))
        return "does not adjoin the frame that links to it";
    data[CHUNK_TOP] = frame->address;
    return NULL;
}

static const char *place_frame(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    const vmg_word *data = cursor->data;
    if (frame->data[CPY_DATA_OWNER] == CPY_OWNED_BY_THREAD)
        return place_in_datastack(r, cursor, frame);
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

vmg_step cpy_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "the chain of frames");
    vmg_word *data = cursor->data;
    const vmg_engine *engine = vmg_selected_engine(s);
    if (engine->is_suspended)
        return cpy_step_suspended(s, cursor, frame);
    if (cursor->index == 0 && is_between_calls(s))
        return VMG_STEP_END;
    if (cursor->index == 0 && !begin_walk(&r, cursor, engine->address))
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

void cpy_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_reader r = vmg_reading(s, "a code object");
    const cpy_code *code = cpy_code_at(&r, frame->identity);
    if (code)
        cpy_describe_site(&r, code, frame->pc, site);
    else
        vmg_described_site(s, frame, site);
    cpy_complain(&r, frame->identity, "a code object's names or lines are damaged");
}
