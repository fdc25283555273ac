/* Who is to finish a concurrent.futures.Future. It does not say so itself, but the thread of a pool
 * has it in the work item that it is running, and a task in the callback that would cancel it. */
#include "tasks.h"

struct cpy_workers {
    vmg_word mask;
    struct worker {
        vmg_word future, thread;
    } table[];
};

static struct worker *place_for(struct cpy_workers *workers, vmg_word future) {
    vmg_word at = future * 0x9e3779b97f4a7c15ULL >> 32;
    while (workers->table[at & workers->mask].future &&
           workers->table[at & workers->mask].future != future)
        at++;
    return &workers->table[at & workers->mask];
}

/* The walk of these frames reports what is wrong with them. */
static vmg_word future_in_hand(vmg_session *s, vmg_word thread) {
    vmg_reader r = vmg_probing(s);
    vmg_word newest = cpy_has(&r, CPY_THREAD_FRAME)
                          ? cpy_get(&r, thread, CPY_THREAD_FRAME)
                          : cpy_get(&r, cpy_get(&r, thread, CPY_THREAD_CFRAME), CPY_CFRAME_FRAME);
    for (vmg_list frames = cpy_list(&r, newest, CPY_FRAME_PREVIOUS); vmg_list_next(&frames);)
        if (cpy_runs_library(&r, frames.node, "concurrent.futures.thread", "_WorkItem.run"))
            return cpy_own_attribute(&r, cpy_local_named(&r, frames.node, "self"), "future");
    return 0;
}

/* Returns how many threads there are. With no table, it only counts them. */
static vmg_word enter_workers(vmg_reader *r, struct cpy_workers *workers, vmg_word most) {
    vmg_word count = 0;
    for (vmg_list interpreters = cpy_interpreters(r); vmg_list_next(&interpreters);) {
        for (vmg_list threads = cpy_threads(r, interpreters.node); vmg_list_next(&threads);) {
            vmg_word future = count++ < most ? future_in_hand(r->session, threads.node) : 0;
            if (future)
                *place_for(workers, future) = (struct worker){future, threads.node};
        }
    }
    return count;
}

static struct cpy_workers *find_workers(vmg_reader *r) {
    vmg_word threads = enter_workers(r, NULL, 0);
    vmg_word size = 1;
    while (size <= 2 * threads)
        size *= 2;
    struct cpy_workers *workers =
        vmg_scratch(r->session, sizeof *workers + size * sizeof *workers->table);
    if (workers) {
        workers->mask = size - 1;
        enter_workers(r, workers, threads);
    }
    return workers;
}

/* That of asyncio.run_coroutine_threadsafe(). */
static vmg_word task_behind(vmg_reader *r, vmg_word future) {
    vmg_word callbacks = cpy_own_attribute(r, future, "_done_callbacks");
    cpy_entry each;
    if (!cpy_is_exactly(r, callbacks, CPY_LIST))
        return 0;
    for (cpy_contents rest = cpy_open_contents(r, callbacks); cpy_next_content(r, &rest, &each);) {
        vmg_word source = cpy_chained_source(r, each.value);
        if (source)
            return cpy_read_future(r, source).coroutine ? source : 0;
    }
    return 0;
}

vmg_word cpy_worker_for(vmg_reader *r, vmg_word future) {
    cpy_state *state = vmg_state(r->session);
    vmg_word stage = cpy_own_attribute(r, future, "_state");
    if (cpy_string_equals(r, stage, "PENDING"))
        return task_behind(r, future);
    /* Once it is finished, the worker may be busy with its callbacks. */
    if (!cpy_string_equals(r, stage, "RUNNING"))
        return 0;
    if (!state->workers)
        state->workers = find_workers(r);
    return state->workers ? place_for(state->workers, future)->thread : 0;
}
