/* Gathers the engines, threads and tasks, and asks what each waits for. */
#define _GNU_SOURCE
#include "tasks/tasks.h"

static void find_task_decoder(vmg_session *s, vmg_task_decoder *decoder) {
    const item *named = s->described->first[VMG_ITEM_DECODER];
    const vmg_task_decoder *found =
        named && s->environment->find_extension && !s->machine->decoder_missing
            ? s->environment->find_extension(VMG_RECORD_TASKS, named->name)
            : NULL;
    if (found)
        memcpy(decoder, found, found->size < sizeof *decoder ? found->size : sizeof *decoder);
}

static bool add_task(vmg_survey *survey, const vmg_task *task) {
    wait_graph *g = (wait_graph *)survey;
    if (vmg_task_count(g) == MAX_TASKS)
        return vmg_problem(g->session, 0, "there are more than the limit of %d tasks", MAX_TASKS);
    PUSH(g->actors) = (actor){.kind = TASK_ACTOR, .task = *task, .thread = -1};
    return !vmg_halted(g->session);
}

static bool add_wait(vmg_survey *survey, const vmg_wait *wait) {
    wait_graph *g = (wait_graph *)survey;
    g->is_full = g->waits.count == MAX_WAITS;
    if (g->is_full)
        return vmg_problem(g->session, 0, "waits past the limit of %d are left out", MAX_WAITS);
    PUSH(g->waits) = (wait_edge){.wait = *wait, .waiter = g->asked};
    g->asked->wait_count++;
    return !vmg_halted(g->session);
}

/* Of the engines on one thread, the first is the innermost, and so the one that waits. */
static void add_engines_and_threads(wait_graph *g) {
    vmg_session *s = g->session;
    vmg_answer answer;
    ARRAY_OF(vmg_word) unclaimed = {NULL, 0};
    while (unclaimed.count < MAX_THREADS &&
           vmg_ask(s, VMG_ASK_THREAD, unclaimed.count, 0, NULL, &answer))
        PUSH(unclaimed) = answer.number[2];
    for (long long number = 0; vmg_select_running_engine(s, number); number++) {
        const selection *selected = vmg_selection(s);
        actor engine = {.number = number, .task.engine = selected->engine, .thread = -1};
        COPY(engine.task.name, selected->engine.name);
        if ((size_t)s->thread < unclaimed.count && unclaimed.items[s->thread] &&
            !selected->thread_is_assumed) {
            engine.thread = s->thread;
            unclaimed.items[s->thread] = 0;
        }
        PUSH(g->actors) = engine;
    }
    FOR_EACH(number, unclaimed)
        if (*number)
            PUSH(g->actors) = (actor){.kind = THREAD_ACTOR,
                                      .number = (long long)*number,
                                      .thread = number - unclaimed.items};
    free(unclaimed.items);
}

static void add_contexts(wait_graph *g) {
    for (long long number = 0; vmg_select_engine(g->session, number); number++) {
        const vmg_engine *engine = vmg_selected_engine(g->session);
        vmg_task task = {.id = engine->context, .engine = *engine};
        COPY(task.name, engine->name);
        COPY(task.state, *engine->state ? engine->state : "suspended");
        if (engine->is_suspended && !add_task(&g->survey, &task))
            return;
    }
}

static int by_name(const void *one, const void *other) {
    const vmg_task *a = &((const actor *)one)->task;
    const vmg_task *b = &((const actor *)other)->task;
    int order = strverscmp(a->name, b->name);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static void add_tasks(wait_graph *g) {
    if (g->decoder.tasks)
        g->decoder.tasks(g->session, &g->survey);
    else
        add_contexts(g);
    if (!vmg_task_count(g))
        return;
    actor *tasks = g->actors.items + g->first_task;
    qsort(tasks, vmg_task_count(g), sizeof *tasks, by_name);
    /* A task that moves between a runtime's lists may be in two of them. */
    size_t kept = 0;
    for (size_t i = 0; i < vmg_task_count(g); i++) {
        if (kept && tasks[i].task.id && tasks[i].task.id == tasks[kept - 1].task.id)
            continue;
        tasks[kept] = tasks[i];
        tasks[kept].number = (long long)kept;
        kept++;
    }
    g->actors.count = g->first_task + kept;
}

static void ask_thread(wait_graph *g, actor *one) {
    vmg_session *s = g->session;
    bool is_engine = vmg_enter_actor(s, one);
    if (is_engine && g->decoder.held_lock)
        one->held_lock = g->decoder.held_lock(s);
    s->thread = one->thread;
    vmg_blocking blocking = vmg_find_blocking(s);
    if (is_engine && g->decoder.engine_waits)
        g->decoder.engine_waits(s, &g->survey, &blocking);
    if (blocking.is_mutex && !one->wait_count)
        add_wait(&g->survey, &(vmg_wait){.kind = "mutex",
                                         .flags = VMG_WAIT_IS_LOCK,
                                         .object = blocking.futex,
                                         .owner_thread_id = blocking.mutex_owner});
}

static void ask_task(wait_graph *g, const actor *one) {
    for (size_t i = 0; one->runner && i < one->runner->wait_count; i++) {
        vmg_wait shared = vmg_wait_of(g, one->runner, i)->wait;
        add_wait(&g->survey, &shared);
    }
    if (vmg_sign_of_running(&one->task) || !g->decoder.task_waits)
        return;
    vmg_enter_actor(g->session, one);
    g->decoder.task_waits(g->session, &g->survey, &one->task);
}

void vmg_survey_waits(vmg_session *s, unsigned scope, wait_graph *g) {
    *g = (wait_graph){.survey = {add_task, add_wait}, .session = s};
    find_task_decoder(s, &g->decoder);
    add_engines_and_threads(g);
    g->first_task = g->actors.count;
    g->lacks_tasks = scope == SURVEY_THREADS;
    if (scope & SURVEY_TASKS || (scope & SURVEY_WAITING_TASKS && g->decoder.task_waits))
        add_tasks(g);
    if (scope & SURVEY_THREADS)
        vmg_find_runners(g);
    FOR_EACH(one, g->actors) {
        if (vmg_halted(s) || g->is_full)
            break;
        g->asked = one;
        one->first_wait = g->waits.count;
        if (one->kind == TASK_ACTOR)
            ask_task(g, one);
        else if (scope & SURVEY_THREADS)
            ask_thread(g, one);
    }
    vmg_find_owners(g);
    vmg_find_deadlocks(g);
}

void vmg_free_waits(wait_graph *g) {
    free(g->actors.items);
    free(g->waits.items);
    free(g->cycles.items);
    free(g->deadlocks.items);
}
