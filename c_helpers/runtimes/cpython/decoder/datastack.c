/* The layout of the datastack, as a check on the links between frames. */
#include "walk.h"

static void enter_chunk(vmg_reader *r, vmg_word *data, vmg_word chunk) {
    data[CHUNK] = chunk;
    data[CHUNK_START] = data[CHUNK_END] = data[CHUNK_TOP] = 0;
    if (!chunk)
        return;
    data[CHUNK_START] = chunk + cpy_number(r, CPY_CHUNK_DATA);
    data[CHUNK_END] = chunk + cpy_get(r, chunk, CPY_CHUNK_SIZE);
    data[CHUNK_TOP] = data[CHUNK_START] + cpy_words(r, cpy_get(r, chunk, CPY_CHUNK_TOP));
}

void cpy_enter_datastack(vmg_reader *r, vmg_cursor *cursor, vmg_word thread) {
    vmg_word *data = cursor->data;
    data[LAYOUT] = vmg_layout_named(r->session, "frame");
    enter_chunk(r, data, cpy_get(r, thread, CPY_THREAD_CHUNK));
    vmg_word top = cpy_get(r, thread, CPY_THREAD_TOP);
    /* The two disagree for a few instructions when a chunk is added or dropped. */
    data[CHUNK_TOP] = top >= data[CHUNK_START] && top <= data[CHUNK_END] ? top : data[CHUNK_END];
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
const char *cpy_place_in_datastack(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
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

/* The first word of the oldest chunk is never used. */
bool cpy_has_unclaimed_frames(vmg_reader *r, const vmg_cursor *cursor) {
    const vmg_word *data = cursor->data;
    if (!data[CHUNK] || data[CHUNK_TOP] > data[CHUNK_START] + cpy_words(r, 1))
        return data[CHUNK];
    vmg_word older = cpy_get(r, data[CHUNK], CPY_CHUNK_PREVIOUS);
    return older && cpy_get(r, older, CPY_CHUNK_TOP) > 1;
}

vmg_word cpy_frame_below(vmg_reader *r, vmg_word thread, vmg_word frame) {
    vmg_word data = cpy_number(r, CPY_CHUNK_DATA);
    vmg_word chunk = cpy_get(r, thread, CPY_THREAD_CHUNK);
    cpy_require(r, frame - chunk <= cpy_get(r, chunk, CPY_CHUNK_SIZE));
    if (frame == chunk + data) {
        chunk = cpy_get(r, chunk, CPY_CHUNK_PREVIOUS);
        frame = chunk + data + cpy_words(r, cpy_get(r, chunk, CPY_CHUNK_TOP));
    }
    vmg_word below = 0;
    vmg_word at = chunk + data + cpy_words(r, !cpy_get(r, chunk, CPY_CHUNK_PREVIOUS));
    while (at < frame && !r->failed) {
        const cpy_code *code = cpy_code_at(r, cpy_frame_code(r, at));
        if (!code || !code->frame_size)
            break;
        below = at;
        at += code->frame_size;
    }
    return cpy_require(r, at == frame) ? below : 0;
}
