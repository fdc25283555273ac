/* asyncio's tasks, and what tasks and threads wait for. */
#ifndef VMGLASS_CPYTHON_TASKS_H
#define VMGLASS_CPYTHON_TASKS_H

#include "../code.h"
#include "../library.h"
#include "../threads.h"
#include "vmglass_tasks.h"

#pragma GCC visibility push(hidden)

#define CPY_COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* ---- memo.c: thousands of tasks share a few classes and functions ---- */

/* `sample` is anything else that the answer is found from, and must make no difference to it. */
typedef vmg_word cpy_question(vmg_reader *r, vmg_word subject, vmg_word sample);
/* The answer, which is kept for the query unless the reader fails. */
vmg_word cpy_recall(vmg_reader *r, cpy_question *ask, vmg_word subject, vmg_word sample);

/* ---- variables.c: the standard library's own. Each gives 0 for None too. ---- */

vmg_word cpy_module_named(vmg_reader *r, vmg_word interpreter, const char *name);
/* An instance's or a module's own. */
vmg_word cpy_own_attribute(vmg_reader *r, vmg_word object, const char *name);
vmg_word cpy_local_named(vmg_reader *r, vmg_word frame, const char *name);
/* A free variable of an object that is a function with this qualified name; otherwise 0. */
vmg_word cpy_captured_by(vmg_reader *r, vmg_word object, const char *function, const char *name);
/* Whether a frame runs the function of this qualified name in this module. */
bool cpy_runs_library(vmg_reader *r, vmg_word frame, const char *module, const char *function);
/* Whether a class statement made it, under this name, in whatever module. */
bool cpy_is_class_named(vmg_reader *r, vmg_word type, const char *name);
/* What a method is bound to; any other object is itself. */
vmg_word cpy_receiver(vmg_reader *r, vmg_word object);
/* An int that is not negative and fits; otherwise 0. */
vmg_word cpy_unsigned_value(vmg_reader *r, vmg_word object);

/* ---- futures.c ---- */

typedef struct cpy_future {
    bool is_future;
    bool is_done;
    vmg_word first_callback;
    /* Only a task has these. */
    vmg_word coroutine;
    vmg_word waiter;
    vmg_word name;
} cpy_future;

cpy_future cpy_read_future(vmg_reader *r, vmg_word object);
/* Whether its class is _asyncio.Task, or derives from that. */
bool cpy_is_c_task(vmg_reader *r, vmg_word object);
/* The future whose result a callback of asyncio's hands on, between a loop and a thread; or 0. */
vmg_word cpy_chained_source(vmg_reader *r, vmg_word callback);
/* Ends a reading: a fault is damage, unless a thread may be in the middle of a change. */
void cpy_explain_tasks(const vmg_reader *r, vmg_word address);

/* ---- primitives.c ---- */

typedef struct cpy_sleeper {
    vmg_word interpreter;
    vmg_word frame;     /* or 0 */
    vmg_word futex;     /* or 0 */
    vmg_word parked_on; /* from 3.13, if the futex is the thread's own: what it stands for */
} cpy_sleeper;

bool cpy_find_primitive(vmg_reader *r, const cpy_sleeper *thread, vmg_wait *wait);

static inline void cpy_name_wait(vmg_wait *wait, const char *kind, vmg_word object) {
    vmg_text text = VMG_TEXT(wait->kind);
    vmg_append(&text, kind, vmg_length(kind));
    wait->object = object;
}

/* ---- workers.c ---- */

#define CPY_CONCURRENT_FUTURE "concurrent.futures.Future"
/* The thread state or the task that is working out such a future's result, or 0. */
vmg_word cpy_worker_for(vmg_reader *r, vmg_word future);

/* ---- The callbacks, in tasks.c, awaits.c and locks.c ---- */

void cpy_tasks(vmg_session *s, vmg_survey *survey);
void cpy_task_waits(vmg_session *s, vmg_survey *survey, const vmg_task *task);
void cpy_engine_waits(vmg_session *s, vmg_survey *survey, const vmg_blocking *blocking);
const char *cpy_held_lock(vmg_session *s);

#pragma GCC visibility pop

#endif
