/* The tasks that asyncio.all_tasks() would give, for every loop of every interpreter. */
#include "tasks.h"

static const char *state_of(vmg_reader *r, const cpy_future *task, cpy_progress progress) {
    if (progress == CPY_EXECUTING)
        return "running";
    if (progress != CPY_SUSPENDED)
        return progress == CPY_CREATED ? "not started" : "finishing";
    return task->waiter && !cpy_read_future(r, task->waiter).is_done ? "waiting" : "ready";
}

/* From 3.12 a default name is only its number, until it is asked for. */
static void name_task(vmg_reader *r, vmg_word name, vmg_task *task) {
    vmg_text text = VMG_TEXT(task->name);
    if (cpy_is_exactly(r, name, CPY_INT))
        vmg_print(&text, "Task-%llu", cpy_unsigned_value(r, name));
    else if (name)
        cpy_copy_string(r, task->name, sizeof task->name, name);
}

/* Any other coroutine, such as Cython's, does not say whether it runs. */
static void read_task(vmg_reader *r, const cpy_future *future, vmg_task *task) {
    vmg_word coroutine = future->coroutine;
    bool has_frame = cpy_generator_kind(r, coroutine);
    if (!cpy_require(r, has_frame ? cpy_is_live(r, coroutine) : cpy_is_object(r, coroutine)))
        return;
    cpy_progress progress = has_frame ? cpy_generator_state(r, coroutine) : CPY_SUSPENDED;
    const char *state = has_frame || future->waiter ? state_of(r, future, progress) : "pending";
    vmg_text text = VMG_TEXT(task->state);
    vmg_append(&text, state, vmg_length(state));
    name_task(r, future->name, task);
    if (!has_frame)
        vmg_note(r->session, "a task whose coroutine is not Python's own has no frames");
    else if (progress == CPY_EXECUTING)
        task->oldest_frame = coroutine + cpy_number(r, CPY_GENERATOR_FRAME);
    else if (progress != CPY_FINISHED)
        task->engine = (vmg_engine){.context = coroutine, .is_suspended = true};
}

static bool add_task(vmg_session *s, vmg_survey *survey, vmg_word object) {
    vmg_reader r = vmg_reading(s, "an asyncio task");
    vmg_task task = {.id = object};
    /* One that is being freed is still on its list. */
    if (!cpy_is_live(&r, object) && !r.failed && cpy_is_gil_held(s))
        return true;
    cpy_future future = cpy_read_future(&r, object);
    if (!future.is_future && !r.failed)
        vmg_note(s, "tasks of a class that is not known are left out");
    else if (!future.is_done && cpy_require(&r, future.coroutine))
        read_task(&r, &future, &task);
    cpy_explain_tasks(&r, object);
    return r.failed || !*task.state || survey->add_task(survey, &task);
}

static bool add_members(vmg_reader *r, vmg_survey *survey, vmg_word set, bool is_weak) {
    cpy_entry member;
    if (!set || !cpy_require(r, cpy_is_exactly(r, set, CPY_SET)))
        return true;
    for (cpy_contents rest = cpy_open_contents(r, set); cpy_next_content(r, &rest, &member);) {
        vmg_word task = is_weak ? cpy_body_word(r, member.value, 0) : member.value;
        if (task != cpy_number(r, CPY_NONE) && !add_task(r->session, survey, task))
            return false;
    }
    return true;
}

static bool add_from_sets(vmg_session *s, vmg_survey *survey, vmg_word module) {
    vmg_reader r = vmg_reading(s, "asyncio's sets of tasks");
    const char *name = cpy_minor_version(&r) < 12 ? "_all_tasks" : "_scheduled_tasks";
    vmg_word weak_set = cpy_own_attribute(&r, module, name);
    bool wants_more = add_members(&r, survey, cpy_own_attribute(&r, weak_set, "data"), true) &&
                      add_members(&r, survey, cpy_own_attribute(&r, module, "_eager_tasks"), false);
    cpy_explain_tasks(&r, module);
    return wants_more;
}

/* Each node has a link forward and a link back. */
static bool add_from_ring(vmg_session *s, vmg_survey *survey, vmg_word head, vmg_word node_offset) {
    vmg_reader r = vmg_reading(s, "a list of asyncio's tasks");
    vmg_word last = head;
    vmg_list nodes = vmg_list_from(&r, vmg_get_word(&r, head), 0);
    nodes.end = head;
    for (; vmg_list_next(&nodes); last = nodes.node)
        if (cpy_require(&r, vmg_get_word(&r, nodes.node + cpy_words(&r, 1)) == last) &&
            !add_task(s, survey, nodes.node - node_offset))
            return false;
    cpy_require(&r, vmg_get_word(&r, last) == head);
    cpy_explain_tasks(&r, last);
    return true;
}

/* Among the numbers that _asyncio publishes in a section of its file. */
enum { TASK_SIZE = 0, TASK_NODE = 6, INTERPRETER_RING = 8, THREAD_RING = 12, PUBLISHED };

static bool read_published(vmg_reader *r, vmg_word task_class, vmg_word *numbers) {
    vmg_reader probe = vmg_probing(r->session);
    vmg_word start;
    vmg_word end;
    if (!vmg_section(r->session, ".AsyncioDebug", cpy_get(r, task_class, CPY_TYPE_REPR), &start,
                     &end) ||
        end - start != PUBLISHED * sizeof(uint64_t))
        return false;
    for (unsigned i = 0; i < PUBLISHED; i++)
        numbers[i] = vmg_get_unsigned(&probe, start + i * sizeof(uint64_t), sizeof(uint64_t));
    return !probe.failed && numbers[TASK_SIZE] == cpy_get(r, task_class, CPY_TYPE_BASIC_SIZE);
}

static bool add_if_task(vmg_reader *r, vmg_word object, void *survey) {
    vmg_reader probe = vmg_probing(r->session);
    return !cpy_is_c_task(&probe, object) || !cpy_read_future(&probe, object).coroutine ||
           add_task(r->session, survey, object);
}

/* From 3.14 the tasks in C hang on their thread, or on the interpreter once that is gone. A core
 * that is read without the module's file does not say where, and then the heap is searched. */
static bool add_from_rings(vmg_reader *r, vmg_survey *survey, vmg_word interpreter,
                           vmg_word module) {
    vmg_word published[PUBLISHED];
    vmg_word task_class = cpy_minor_version(r) < 14 ? 0 : cpy_own_attribute(r, module, "_CTask");
    if (!task_class)
        return true;
    if (!read_published(r, task_class, published)) {
        cpy_visit_heap(r->session, add_if_task, survey);
        return true;
    }
    vmg_word node = published[TASK_NODE];
    for (vmg_list threads = cpy_threads(r, interpreter); vmg_list_next(&threads);)
        if (!add_from_ring(r->session, survey, threads.node + published[THREAD_RING], node))
            return false;
    return add_from_ring(r->session, survey, interpreter + published[INTERPRETER_RING], node);
}

static bool add_of_interpreter(vmg_session *s, vmg_survey *survey, vmg_word interpreter) {
    vmg_reader r = vmg_reading(s, "the module asyncio");
    vmg_word module = cpy_module_named(&r, interpreter, "asyncio.tasks");
    if (module && !cpy_has(&r, CPY_OBJECT_HEAD_SIZE))
        return vmg_note(s, "tasks are not listed: the program's adapter or profile is too old");
    bool wants_more = !module || (add_from_sets(s, survey, module) &&
                                  add_from_rings(&r, survey, interpreter, module));
    cpy_explain_tasks(&r, interpreter);
    return wants_more;
}

void cpy_tasks(vmg_session *s, vmg_survey *survey) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    for (vmg_list interpreters = cpy_interpreters(&r); vmg_list_next(&interpreters);)
        if (!add_of_interpreter(s, survey, interpreters.node))
            return;
}

static const vmg_task_decoder decoder = {.size = sizeof(vmg_task_decoder),
                                         .tasks = cpy_tasks,
                                         .task_waits = cpy_task_waits,
                                         .engine_waits = cpy_engine_waits,
                                         .held_lock = cpy_held_lock};

VMG_TASK_DECODER("cpython", decoder);
