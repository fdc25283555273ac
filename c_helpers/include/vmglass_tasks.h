/* Tasks, and who waits for whom: `vm tasks`, and the deadlocks in `vm engines` and dumps.
 *
 * A runtime needs none of this to have tasks: by default, each suspended context is one. These
 * callbacks run only on the host, in the session of the runtime's decoder and under the rules of
 * vmglass_decoder.h. vmg_scratch() fails only past its limit. */
#ifndef VMGLASS_TASKS_H
#define VMGLASS_TASKS_H

#include "vmglass_decoder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A computation that can be suspended. Its frames are given in one of three ways, or it has none:
 *   - `engine` is a suspended context, as the decoder's `engines` offers it;
 *   - `engine` has only a `context`, which a running engine has too;
 *   - `oldest_frame` is among a running engine's frames, and it has those down to there. */
typedef struct vmg_task {
    vmg_word id; /* unique, and not 0; of a default task, its context */
    vmg_engine engine;
    vmg_word oldest_frame;
    char name[128];
    char state[36];
} vmg_task;

enum {
    VMG_WAIT_IS_LOCK = 1,  /* the owner must let go of the object; otherwise it must finish */
    VMG_WAIT_IS_TIMED = 2, /* it ends by itself, and so is no part of a deadlock */
    VMG_WAIT_IS_ANY = 4    /* nor is this: the first of the waiter's waits to end releases it */
};

/* One thing that a task or an engine waits for. To wait for several, offer each. */
typedef struct vmg_wait {
    char kind[48]; /* in the language's words: "RLock", "gather", "GIL" */
    unsigned flags;
    vmg_word object; /* 0 if there is none */
    /* Set one of these if the runtime records the owner, and never by a guess. */
    vmg_word owner; /* a task's id, or else a running engine's address or context */
    vmg_word owner_thread_id;
    vmg_word owner_thread_handle;
} vmg_wait;

/* Where a thread sleeps in the kernel, from its registers. A few other calls look like a futex
 * wait, so it is evidence only if `futex` lies in something that is known to be a lock. */
typedef struct vmg_blocking {
    vmg_word futex; /* 0 if it is in no such wait, or the machine is not x86-64 */
    bool is_timed;
    bool is_mutex;        /* it is in glibc's pthread_mutex_lock, and `futex` is the mutex */
    vmg_word mutex_owner; /* then a thread id, or 0 */
} vmg_blocking;

/* Takes what the callbacks find. Each function returns false when no more are wanted. */
typedef struct vmg_survey {
    bool (*add_task)(struct vmg_survey *survey, const vmg_task *task);
    bool (*add_wait)(struct vmg_survey *survey, const vmg_wait *wait);
} vmg_survey;

/* Every callback is optional. */
typedef struct vmg_task_decoder {
    size_t size; /* sizeof(vmg_task_decoder) */
    /* Adds every unfinished task, in place of the default ones. No engine is selected. */
    void (*tasks)(vmg_session *s, vmg_survey *survey);
    /* Adds what a suspended task waits for. Its context is selected, if it has one. A running task
     * is not asked about: it waits for what its engine does. */
    void (*task_waits)(vmg_session *s, vmg_survey *survey, const vmg_task *task);
    /* The same for the selected engine, which is no suspended context. If this adds nothing, and
     * the thread is blocked on a mutex, the walker adds that. */
    void (*engine_waits)(vmg_session *s, vmg_survey *survey, const vmg_blocking *blocking);
    /* The runtime's own lock, such as "the GIL", if the selected engine holds it; static text. */
    const char *(*held_lock)(vmg_session *s);
} vmg_task_decoder;

/* Publishes a `const vmg_task_decoder` under the same name as VMG_DECODER. Use at file scope. */
#define VMG_TASK_DECODER(name, decoder) VMG_RECORD_(VMG_RECORD_TASKS, name, &(decoder), 1)

#ifdef __cplusplus
}
#endif

#endif
