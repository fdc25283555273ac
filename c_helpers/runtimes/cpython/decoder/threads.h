/* Interpreters and their thread states. */
#ifndef VMGLASS_CPYTHON_THREADS_H
#define VMGLASS_CPYTHON_THREADS_H

#include "objects.h"

#pragma GCC visibility push(hidden)

/* ---- threads.c ---- */

vmg_word cpy_runtime_field(vmg_reader *r, cpy_constant field);
/* Newest first. */
vmg_list cpy_interpreters(vmg_reader *r);
/* Those of an interpreter's thread states that can be reached soundly, oldest first. */
vmg_list cpy_threads(vmg_reader *r, vmg_word interpreter);
/* Whether a thread state has frames, or is in the interpreter. */
bool cpy_is_running(vmg_reader *r, vmg_word thread);
bool cpy_is_shim(vmg_reader *r, vmg_word frame);
/* From 3.15 the oldest shim is a part of the thread state; before that, 0. */
vmg_word cpy_base_frame(vmg_reader *r, vmg_word thread);
/* The first shim that a frame's links lead to, or 0. */
vmg_word cpy_shim_below(vmg_session *s, vmg_word thread, vmg_word frame);
/* Where on the C stack a thread state's newest call is, or 0 if it has none. */
vmg_word cpy_stack_position(vmg_reader *r, vmg_word thread);

/* ---- gil.c ---- */

/* False in a free-threaded build, unless it has turned the GIL on. */
bool cpy_has_gil(vmg_reader *r, vmg_word interpreter);
/* The thread state that holds an interpreter's GIL, which others may share; or 0. */
vmg_word cpy_gil_holder(vmg_reader *r, vmg_word interpreter);
/* Whether a thread state may touch objects: it holds the GIL, or needs none and is not blocked. */
bool cpy_is_attached(vmg_reader *r, vmg_word thread);

/* ---- nesting.c ---- */

/* A point on a C stack: a state's newest call, or the top of the stack of the thread it names. */
typedef struct cpy_landmark {
    vmg_word address;
    vmg_word thread;
    bool is_top;
    unsigned given; /* in a stack's lowest: how many of its states have been asked for */
} cpy_landmark;

typedef struct cpy_nesting {
    cpy_landmark *landmarks; /* by address */
    size_t count;
    size_t capacity;
} cpy_nesting;

/* Finds which states share a thread. `nesting` comes with room, for use if there is no scratch. */
void cpy_survey_nesting(vmg_session *s, cpy_nesting *nesting);
/* Given each running state once, returns those of one thread innermost first. Sets `host` to a
 * state that has the ids of that thread, if one is known. */
vmg_word cpy_next_nested(vmg_reader *r, cpy_nesting *nesting, vmg_word thread, vmg_word *host);

/* ---- thread_names.c ---- */

/* An interpreter's threading._active, or 0. */
vmg_word cpy_active_threads(vmg_session *s, vmg_word interpreter);
void cpy_name_thread(vmg_session *s, vmg_word active_threads, vmg_engine *engine);

/* ---- prologue.c ---- */

#define CPY_HANDLER_CALLS 16 /* that are searched for the signal that interrupted a prologue */
/* Finds a native frame, among the first `count`, that was interrupted while it set up `cframe`. */
bool cpy_find_prologue(vmg_session *s, vmg_word cframe, unsigned count, unsigned *level);

/* ---- changes.c ---- */

/* From a container's own code down to the bottom of realloc. */
#define CPY_WORKING_CALLS 8

/* Whether any object can be halfway through a change: only an attached thread makes them. */
bool cpy_is_gil_held(vmg_session *s);
bool cpy_selected_holds_gil(vmg_session *s);
/* Whether the selected engine holds the GIL, and its newest C calls are working on `object`. */
bool cpy_is_in_hand(vmg_session *s, vmg_word object);
/* Whether the interpreter changes an object of this type in several steps. */
bool cpy_is_mutable(vmg_session *s, vmg_word object);
/* Whether that may be why an object is inconsistent, given that the GIL is held. Memory that cannot
 * be read is excused only by evidence that the change is under way. */
bool cpy_is_changing(vmg_session *s, vmg_word object, bool was_unreadable);
/* The same, for a holder of something that is no sound object. */
bool cpy_may_hold_stale_items(vmg_session *s, vmg_word holder, bool was_unreadable);

#pragma GCC visibility pop

#endif
