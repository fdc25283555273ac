/* Tasks, and the graph of who waits for whom. It needs memory, so only the host has it. */
#ifndef VMG_TASKS_H
#define VMG_TASKS_H

#include "host/memory.h"
#include "listings/walker.h"
#include "vmglass_tasks.h"

enum { MAX_TASKS = MAX_ENGINES, MAX_WAITS = 1 << 21 };

typedef enum actor_kind { ENGINE_ACTOR, THREAD_ACTOR, TASK_ACTOR } actor_kind;

/* What can wait, or be waited for: a running engine, a thread that has none, or a task. */
typedef struct actor {
    actor_kind kind;
    long long number; /* among its kind, as users know it */
    vmg_task task;    /* of an engine, only `engine` and `name` */
    long long thread; /* whose waits are this actor's, or -1 */
    const char *held_lock;
    const struct actor *runner; /* a running task's engine */
    size_t first_wait;
    size_t wait_count;
    bool is_deadlocked;
} actor;

typedef struct wait_edge {
    vmg_wait wait;
    actor *waiter;
    actor *owner; /* null if it is not recorded, or is none of the actors */
} wait_edge;

/* Each wait's owner is the next one's waiter, and the last one's is the first's. */
typedef struct deadlock {
    size_t first; /* in `cycles` */
    size_t length;
} deadlock;

typedef struct wait_graph {
    vmg_survey survey; /* first, so that its functions can find the graph */
    vmg_session *session;
    vmg_task_decoder decoder;
    ARRAY_OF(actor) actors; /* engines, threads, then tasks by name */
    size_t first_task;
    bool lacks_tasks; /* they were not asked for */
    actor *asked;     /* whose waits are being added */
    ARRAY_OF(wait_edge) waits;
    bool is_full;
    ARRAY_OF(const wait_edge *) cycles;
    ARRAY_OF(deadlock) deadlocks;
} wait_graph;

static inline size_t vmg_task_count(const wait_graph *g) {
    return g->actors.count - g->first_task;
}

static inline const wait_edge *vmg_wait_of(const wait_graph *g, const actor *waiter, size_t index) {
    return &g->waits.items[waiter->first_wait + index];
}

/* A running task's oldest frame, or else its context; 0 for any other. */
static inline vmg_word vmg_sign_of_running(const vmg_task *task) {
    if (task->engine.is_suspended)
        return 0;
    return task->oldest_frame ? task->oldest_frame : task->engine.context;
}

/* survey.c */
enum {
    SURVEY_THREADS = 1,
    SURVEY_WAITING_TASKS = 2, /* only if the runtime can say what they wait for */
    SURVEY_TASKS = 4
};
void vmg_survey_waits(vmg_session *s, unsigned scope, wait_graph *g);
void vmg_free_waits(wait_graph *g);

/* stacks.c */
typedef struct task_walk {
    walk walk;
    visited seen;
    vmg_word oldest_frame;
} task_walk;
/* Selects its engine or context; false if it has none. */
bool vmg_enter_actor(vmg_session *s, const actor *one);
void vmg_start_task_walk(vmg_session *s, const actor *task, task_walk *w);
const vmg_frame *vmg_next_task_frame(vmg_session *s, task_walk *w);
void vmg_find_runners(wait_graph *g);

/* owners.c: ties each wait to the actor that it names. */
void vmg_find_owners(wait_graph *g);

/* blocking.c: of the session's thread. */
vmg_blocking vmg_find_blocking(vmg_session *s);

/* deadlocks.c */
void vmg_find_deadlocks(wait_graph *g);
/* Drops each deadlock that has a wait which was in none of an earlier survey's. */
void vmg_keep_lasting_deadlocks(wait_graph *g, const wait_graph *earlier);

/* groups.c */
typedef struct task_group {
    const actor **members;
    size_t count;
} task_group;
typedef struct task_groups {
    const actor **members;
    ARRAY_OF(task_group) groups; /* the deadlocked first, then from the smallest */
} task_groups;
/* Tasks that differ only in their values, and in the objects that they wait for. */
task_groups vmg_group_tasks(const wait_graph *g);
void vmg_free_groups(task_groups *found);

/* wait_listing.c */
void vmg_show_actor(vmg_session *s, const actor *one);
/* A line for each thing that it waits for, after `prefix`. */
void vmg_show_waits(const wait_graph *g, const actor *waiter, const char *prefix);
void vmg_json_awaits(const wait_graph *g, const actor *waiter);
/* What engines and threads wait for; in JSON, also which hold the runtime's lock. */
void vmg_list_thread_waits(const wait_graph *g);
/* In JSON, only the members of an array. */
void vmg_list_deadlocks(const wait_graph *g);
/* Both of those. */
void vmg_list_waits(const wait_graph *g);

/* task_listing.c */
void vmg_list_tasks(vmg_session *s);
/* Reads all that a listing without values would, and writes only a task of each group. */
void vmg_rehearse_tasks(vmg_session *s);
void vmg_list_one_task(vmg_session *s);

/* queries.c: runs the request, and returns true, if it is one of this layer's. */
bool vmg_run_task_query(vmg_session *s, vmg_status *status);

#endif
