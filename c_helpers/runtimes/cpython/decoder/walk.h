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

/* ---- cframes.c for 3.11, and shims.c for later versions ---- */

vmg_step cpy_step_by_cframes(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step cpy_step_by_shims(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);

#pragma GCC visibility pop

#endif
