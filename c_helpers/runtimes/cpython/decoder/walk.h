/* A walk of a thread's frames. */
#ifndef VMGLASS_CPYTHON_WALK_H
#define VMGLASS_CPYTHON_WALK_H

#include "code.h"

#pragma GCC visibility push(hidden)

/* What the cursor's `data` holds. */
enum {
    CHUNK, /* of the datastack, where the next frame that the thread owns is sought */
    CHUNK_START,
    CHUNK_END,
    CHUNK_TOP,       /* the end of its part that is in use and that no newer frame has claimed */
    NEWER,           /* the frame last given */
    NEWER_IS_INLINE, /* it was pushed by the bytecode of the next frame, so it adjoins that one */
    LAYOUT,
    WALKS_OWN /* and those that follow */
};

/* ---- datastack.c ---- */

void cpy_enter_datastack(vmg_reader *r, vmg_cursor *cursor, vmg_word thread);
/* Claims the place of a frame that the thread owns, or says what is wrong with it. */
const char *cpy_place_in_datastack(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame);
/* Whether anything lies below the frames that have been placed. */
bool cpy_has_unclaimed_frames(vmg_reader *r, const vmg_cursor *cursor);

/* The frame before one in the datastack, found by their sizes; 0 if there is none. */
vmg_word cpy_frame_below(vmg_reader *r, vmg_word thread, vmg_word frame);
#define CPY_SMALLEST_PAGE 4096 /* at which a chunk starts */

/* ---- pushes.c ---- */

/* From 3.12: moves the register `frame` back from one that is not linked yet, or no longer. */
void cpy_settle_newest_frame(vmg_session *s, vmg_word thread);

/* ---- cframes.c for 3.11, and shims.c for later versions ---- */

vmg_step cpy_step_by_cframes(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step cpy_step_by_shims(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
bool cpy_is_sound_shim(vmg_reader *r, vmg_word frame);
bool cpy_is_trampoline(vmg_reader *r, vmg_word frame);

#pragma GCC visibility pop

#endif
