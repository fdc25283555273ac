/* A task's own frames, which may be the newest of an engine's. */
#include "tasks/tasks.h"

bool vmg_enter_actor(vmg_session *s, const actor *one) {
    one = one->runner ? one->runner : one;
    if (one->kind != ENGINE_ACTOR && !one->task.engine.is_suspended)
        return false;
    vmg_enter_engine(s, &one->task.engine, one->kind == ENGINE_ACTOR ? one->number : -1);
    return true;
}

void vmg_start_task_walk(vmg_session *s, const actor *task, task_walk *w) {
    w->oldest_frame = task->task.oldest_frame;
    vmg_start_walk(s, &w->walk, vmg_enter_actor(s, task) ? vmg_stack_with_role(s, VMG_CALLS) : NULL,
                   &w->seen);
}

const vmg_frame *vmg_next_task_frame(vmg_session *s, task_walk *w) {
    const vmg_frame *frame = &w->walk.frame;
    if (!vmg_walk_next(s, &w->walk))
        return NULL;
    w->walk.ended =
        w->oldest_frame && frame->address == w->oldest_frame && frame->kind != VMG_INLINED;
    return frame;
}

typedef struct running_task {
    vmg_word sign;
    actor *task;
} running_task;

static void claim(const running_task *tasks, size_t count, vmg_word sign, const actor *engine) {
    size_t below = vmg_count_up_to(tasks, count, sizeof *tasks, sign);
    if (tasks && below && tasks[below - 1].sign == sign)
        tasks[below - 1].task->runner = engine;
}

void vmg_find_runners(wait_graph *g) {
    ARRAY_OF(running_task) running = {NULL, 0};
    bool needs_frames = false;
    task_walk w;
    FOR_EACH(one, g->actors) {
        vmg_word sign = vmg_sign_of_running(&one->task);
        needs_frames |= one->task.oldest_frame != 0;
        if (one->kind == TASK_ACTOR && sign)
            PUSH(running) = (running_task){sign, one};
    }
    vmg_sort(running.items, running.count, sizeof *running.items, vmg_by_first_word, NULL);
    FOR_EACH(engine, g->actors) {
        if (engine->kind != ENGINE_ACTOR)
            break;
        claim(running.items, running.count, engine->task.engine.context, engine);
        if (!needs_frames)
            continue;
        vmg_start_task_walk(g->session, engine, &w);
        for (const vmg_frame *frame; (frame = vmg_next_task_frame(g->session, &w));)
            claim(running.items, running.count, frame->address, engine);
    }
    free(running.items);
}
