/* What a task waits for. It records only a future. Where that is the private one of a lock, a queue
 * or a wait for other tasks, the variables of asyncio's own newest frame say what it stands for. */
#include "tasks.h"

#define DEEPEST_NESTING 16 /* of gathers and shields */

typedef struct awaiting {
    vmg_reader *r;
    vmg_survey *survey;
    unsigned flags;
    bool is_stopped;
    bool has_added;
} awaiting;

/* `variable` holds what is waited for: an object with no known owner, or else futures. */
static const struct waiting_function {
    const char *module, *function, *kind, *variable;
    enum { FOR_OBJECT, FOR_FUTURE, FOR_SET, FOR_GROUP } shape;
    unsigned flags;
} waiting_functions[] = {
    {"asyncio.tasks", "sleep", "timer", "h", FOR_OBJECT, VMG_WAIT_IS_TIMED},
    {"asyncio.locks", "Event.wait", "asyncio.Event", "self", FOR_OBJECT, 0},
    {"asyncio.locks", "Lock.acquire", "asyncio.Lock", "self", FOR_OBJECT, VMG_WAIT_IS_LOCK},
    {"asyncio.locks", "Condition.wait", "asyncio.Condition", "self", FOR_OBJECT, 0},
    {"asyncio.locks", "Semaphore.acquire", "asyncio.Semaphore", "self", FOR_OBJECT, 0},
    {"asyncio.queues", "Queue.get", "asyncio.Queue", "self", FOR_OBJECT, 0},
    {"asyncio.queues", "Queue.put", "asyncio.Queue", "self", FOR_OBJECT, 0},
    {"asyncio.streams", "StreamReader._wait_for_data", "asyncio.StreamReader", "self", FOR_OBJECT,
     0},
    {"asyncio.streams", "FlowControlMixin._drain_helper", "drain", "self", FOR_OBJECT, 0},
    {"asyncio.tasks", "wait_for", "wait_for", "fut", FOR_FUTURE, 0},
    {"asyncio.tasks", "_cancel_and_wait", "cancellation", "fut", FOR_FUTURE, 0},
    {"asyncio.tasks", "_wait", "wait", "fs", FOR_SET, 0},
    {"asyncio.taskgroups", "TaskGroup.__aexit__", "TaskGroup", "self", FOR_GROUP, 0},
    {"asyncio.taskgroups", "TaskGroup._aexit", "TaskGroup", "self", FOR_GROUP, 0},
};

static void add_wait(awaiting *at, const char *kind, vmg_word object, vmg_word owner) {
    vmg_wait wait = {.flags = at->flags, .owner = owner};
    cpy_name_wait(&wait, kind, object);
    at->has_added = true;
    at->is_stopped = at->r->failed || !at->survey->add_wait(at->survey, &wait);
}

static vmg_word gathered_by(vmg_reader *r, vmg_word future) {
    return cpy_is_class_named(r, cpy_get(r, future, CPY_OBJECT_TYPE), "_GatheringFuture")
               ? cpy_own_attribute(r, future, "_children")
               : 0;
}

static void add_future(awaiting *at, const char *kind, vmg_word object, unsigned depth);

static void add_each(awaiting *at, const char *kind, vmg_word futures, unsigned depth) {
    cpy_entry each;
    if (!futures)
        return;
    for (cpy_contents rest = cpy_open_contents(at->r, futures);
         !at->is_stopped && cpy_next_content(at->r, &rest, &each);)
        add_future(at, kind, each.value, depth);
}

/* A future that only stands for others is known by its class, or by its first callback. */
static bool add_behind(awaiting *at, vmg_word object, vmg_word callback, unsigned depth) {
    vmg_reader *r = at->r;
    vmg_word children = gathered_by(r, object);
    vmg_word inner = cpy_captured_by(r, callback, "shield.<locals>._outer_done_callback", "inner");
    vmg_word source = cpy_chained_source(r, callback);
    if (children)
        add_each(at, "gather", children, depth + 1);
    else if (inner)
        add_future(at, "shield", inner, depth + 1);
    else if (source && !cpy_read_future(r, source).is_future)
        add_wait(at, CPY_CONCURRENT_FUTURE, source, cpy_worker_for(r, source));
    else
        return false;
    return true;
}

/* One of several alternatives is not taken apart, since its parts are not alternatives. */
static void add_future(awaiting *at, const char *kind, vmg_word object, unsigned depth) {
    cpy_future future = cpy_read_future(at->r, object);
    if (!future.is_future || future.is_done || at->r->failed)
        return;
    if (future.coroutine)
        add_wait(at, kind, object, object);
    else if (depth == DEEPEST_NESTING || at->flags & VMG_WAIT_IS_ANY ||
             !add_behind(at, object, future.first_callback, depth))
        add_wait(at, "future", object, 0);
}

static unsigned flags_of_wait(vmg_reader *r, vmg_word frame, vmg_word futures) {
    vmg_word until = cpy_local_named(r, frame, "return_when");
    return until && cpy_string_equals(r, until, "FIRST_COMPLETED") &&
                   cpy_open_contents(r, futures).left > 1
               ? VMG_WAIT_IS_ANY
               : 0;
}

static void add_by_frame(awaiting *at, const struct waiting_function *known, vmg_word frame) {
    vmg_reader *r = at->r;
    vmg_word subject = cpy_local_named(r, frame, known->variable);
    at->flags |= known->flags;
    if (!subject)
        return;
    if (known->shape != FOR_OBJECT && cpy_local_named(r, frame, "timeout_handle"))
        at->flags |= VMG_WAIT_IS_TIMED;
    at->flags |= known->shape == FOR_SET ? flags_of_wait(r, frame, subject) : 0;
    if (known->shape == FOR_OBJECT)
        add_wait(at, known->kind, subject, 0);
    else if (known->shape == FOR_FUTURE)
        add_future(at, known->kind, subject, 0);
    else
        add_each(at, known->kind,
                 known->shape == FOR_SET ? subject : cpy_own_attribute(r, subject, "_tasks"), 0);
}

static vmg_word is_timeout_class(vmg_reader *r, vmg_word type, vmg_word unused) {
    (void)unused;
    return cpy_is_class_named(r, type, "Timeout");
}

/* asyncio's own, or that of the package async_timeout. */
static bool is_armed_timeout(vmg_reader *r, vmg_word object) {
    if (!object || !cpy_recall(r, is_timeout_class, cpy_get(r, object, CPY_OBJECT_TYPE), 0))
        return false;
    vmg_word timer = cpy_attribute_called(r, object, "_timeout_handler");
    return timer && timer != cpy_number(r, CPY_NONE);
}

/* `async with` keeps its manager on the value stack, below what the frame awaits. */
static bool is_under_timeout(vmg_reader *r, vmg_word frame) {
    const cpy_code *code = cpy_code_at(r, cpy_frame_code(r, frame));
    long long top = cpy_stack_top(r, frame);
    if (!code || top > (long long)code->variables + code->stack_size)
        return false;
    top -= (long long)cpy_number(r, CPY_AWAITED_DEPTH);
    for (long long index = code->variables; index < top && !r->failed; index++)
        if (is_armed_timeout(r, cpy_receiver(r, cpy_frame_word(r, frame, index))))
            return true;
    return false;
}

enum { OTHER_FUNCTION = CPY_COUNT_OF(waiting_functions), AWAITS_ITSELF };

/* Its index in `waiting_functions`, or one of those two. */
static vmg_word role_of_code(vmg_reader *r, vmg_word code, vmg_word frame) {
    (void)code;
    for (vmg_word i = 0; i < OTHER_FUNCTION; i++)
        if (cpy_runs_library(r, frame, waiting_functions[i].module, waiting_functions[i].function))
            return i;
    return cpy_runs_library(r, frame, "asyncio.futures", "Future.__await__") ? AWAITS_ITSELF
                                                                             : OTHER_FUNCTION;
}

/* The newest frame says most, apart from that of a future which is written in Python. */
static void add_by_frames(awaiting *at, vmg_word coroutine) {
    vmg_reader *r = at->r;
    vmg_word newest = 0;
    vmg_word role = OTHER_FUNCTION;
    for (vmg_list chain = cpy_await_chain(r, coroutine); vmg_list_next(&chain);) {
        vmg_word frame = chain.node + cpy_number(r, CPY_GENERATOR_FRAME);
        vmg_word own = cpy_recall(r, role_of_code, cpy_frame_code(r, frame), frame);
        at->flags |= is_under_timeout(r, frame) ? VMG_WAIT_IS_TIMED : 0;
        if (own != AWAITS_ITSELF) {
            newest = frame;
            role = own;
        }
    }
    if (role != OTHER_FUNCTION)
        add_by_frame(at, &waiting_functions[role], newest);
}

void cpy_task_waits(vmg_session *s, vmg_survey *survey, const vmg_task *task) {
    vmg_reader r = vmg_reading(s, "what a task waits for");
    awaiting at = {.r = &r, .survey = survey};
    if (!vmg_same(task->state, "waiting"))
        return;
    vmg_word waiter = cpy_read_future(&r, task->id).waiter;
    add_by_frames(&at, task->engine.context);
    if (!at.has_added)
        add_future(&at, "await", waiter, 0);
    /* It is not asyncio's; or all that it stands for is done, and the loop has yet to tell it. */
    if (!at.has_added)
        add_wait(&at, "future", waiter, 0);
    cpy_explain_tasks(&r, task->id);
}
