/* vm tasks and vm task. */
#include "tasks/tasks.h"

enum { FRAMES_SHOWN = 40, GROUPS_SHOWN = 50, MEMBERS_NAMED = 5 };

static vmg_word most_frames(const vmg_session *s) {
    return s->request->count > 0   ? (vmg_word)s->request->count
           : vmg_wants(s, VMG_ALL) ? MAX_FRAMES
                                   : FRAMES_SHOWN;
}

/* Returns how many were left out. */
static vmg_word list_task_frames(vmg_session *s, const actor *task) {
    task_walk w;
    columns widths = {.index = 4};
    const vmg_frame *frame;
    vmg_word most = most_frames(s);
    vmg_word index = 0;
    if (!vmg_json(s)) {
        vmg_start_task_walk(s, task, &w);
        while (w.walk.cursor.index < FRAMES_SHOWN && (frame = vmg_next_task_frame(s, &w)))
            vmg_measure_frame(s, frame, &widths);
        widths.index += w.walk.cursor.index > 10;
    }
    for (vmg_start_task_walk(s, task, &w); (frame = vmg_next_task_frame(s, &w)); index++)
        if (index < most)
            vmg_list_frame(s, frame, &w.walk.cursor, index, &widths,
                           vmg_wants(s, VMG_FULL) ? EVERY_SLOT : BRIEF);
    return index > most ? index - most : 0;
}

static void json_task(const wait_graph *g, const actor *task, long long group) {
    vmg_session *s = g->session;
    vmg_json_open(s, NULL, "{");
    vmg_json_number(s, "index", task->number);
    vmg_json_string(s, "name", task->task.name);
    vmg_json_string(s, "state", task->task.state);
    vmg_json_address(s, "address", task->task.id);
    vmg_json_optional(s, "running_on", task->runner, task->runner ? task->runner->number : 0);
    vmg_json_optional(s, "group", group >= 0, group);
    vmg_json_awaits(g, task);
    vmg_json_open(s, "frames", "[");
    vmg_word omitted = list_task_frames(s, task);
    vmg_json_close(s, "]");
    vmg_json_count(s, "frames_omitted", omitted);
    vmg_json_close(s, "}");
    s->output->omitted += omitted;
}

static void show_task_frames(vmg_session *s, const actor *task) {
    vmg_word omitted = list_task_frames(s, task);
    if (omitted)
        vmg_line(s, "    ... %llu older left out (-all lists them)", omitted);
}

static void show_task(const wait_graph *g, const actor *task) {
    vmg_session *s = g->session;
    vmg_say(s, *task->task.name ? "Task %lld \"%s\"" : "Task %lld", task->number, task->task.name);
    vmg_say(s, " (%s", task->task.state);
    if (task->runner) {
        vmg_put(s, ", on ");
        vmg_show_actor(s, task->runner);
    }
    vmg_line(s, task->is_deadlocked ? ", deadlocked)" : ")");
    vmg_show_waits(g, task, "  ");
    show_task_frames(s, task);
}

static bool wait_alike(const wait_graph *g, const actor *one, const actor *other) {
    if (one->wait_count != other->wait_count)
        return false;
    for (size_t i = 0; i < one->wait_count; i++) {
        const wait_edge *a = vmg_wait_of(g, one, i);
        const wait_edge *b = vmg_wait_of(g, other, i);
        if (a->owner != b->owner || a->wait.owner != b->wait.owner ||
            (!a->wait.owner && a->wait.object != b->wait.object))
            return false;
    }
    return true;
}

static void show_group(const wait_graph *g, const task_group *group) {
    vmg_session *s = g->session;
    const actor *first = group->members[0];
    size_t alike = 0;
    vmg_say(s, "%llu tasks (%s): ", (vmg_word)group->count, first->task.state);
    for (size_t i = 0; i < group->count; i++) {
        const actor *member = group->members[i];
        alike += wait_alike(g, first, member);
        if (i < MEMBERS_NAMED)
            vmg_say(s, *member->task.name ? "%s%lld \"%s\"" : "%s%lld", i ? ", " : "",
                    member->number, member->task.name);
    }
    vmg_line(s, "%s", group->count > MEMBERS_NAMED ? ", ..." : "");
    vmg_show_waits(g, first, alike == group->count ? "  each " : "  the first ");
    show_task_frames(s, first);
}

static void show_groups(const wait_graph *g, const task_groups *found) {
    vmg_session *s = g->session;
    size_t count = found->groups.count;
    for (size_t i = 0; i < count; i++) {
        const task_group *group = &found->groups.items[i];
        /* The rarest and the commonest say most. */
        if (i == GROUPS_SHOWN / 2 && count > GROUPS_SHOWN) {
            vmg_end_line(s);
            vmg_line(s, "    ... %llu groups left out (-all lists every task)",
                     (vmg_word)(count - GROUPS_SHOWN));
            i += count - GROUPS_SHOWN - 1;
            continue;
        }
        vmg_end_line(s);
        if (group->count == 1)
            show_task(g, group->members[0]);
        else
            show_group(g, group);
    }
}

static void show_tasks(const wait_graph *g, const task_groups *found) {
    vmg_session *s = g->session;
    vmg_word count = vmg_task_count(g);
    if (count > found->groups.count)
        vmg_line(s, "%llu tasks, in %llu group%s of like stacks.", count,
                 (vmg_word)found->groups.count, found->groups.count > 1 ? "s" : "");
    else if (count)
        vmg_line(s, "%llu task%s.", count, count > 1 ? "s" : "");
    else if (!vmg_met_damage(s))
        vmg_line(s, "No tasks.");
    if (!vmg_wants(s, VMG_ALL | VMG_FULL))
        show_groups(g, found);
    for (size_t i = 0; vmg_wants(s, VMG_ALL | VMG_FULL) && i < count && !vmg_halted(s); i++) {
        vmg_end_line(s);
        show_task(g, &g->actors.items[g->first_task + i]);
    }
    bool has_more = g->deadlocks.count;
    FOR_EACH(one, g->actors)
        has_more |= one->kind != TASK_ACTOR && (one->held_lock || one->wait_count);
    if (count && has_more)
        vmg_end_line(s);
    FOR_EACH(one, g->actors) {
        if (!one->held_lock)
            continue;
        vmg_say(s, "Holding %s: ", one->held_lock);
        vmg_show_actor(s, one);
        vmg_end_line(s);
    }
}

static void json_tasks(const wait_graph *g, const task_groups *found) {
    long long *group_of = xcalloc(vmg_task_count(g), sizeof *group_of);
    FOR_EACH(group, found->groups)
        for (size_t i = 0; i < group->count; i++)
            group_of[group->members[i]->number] = group - found->groups.items;
    vmg_begin_list(g->session, "tasks");
    for (size_t i = 0; i < vmg_task_count(g) && !vmg_halted(g->session); i++)
        json_task(g, &g->actors.items[g->first_task + i], group_of[i]);
    vmg_end_list(g->session);
    free(group_of);
}

void vmg_list_tasks(vmg_session *s) {
    wait_graph g;
    vmg_survey_waits(s, SURVEY_THREADS | SURVEY_TASKS, &g);
    task_groups found = vmg_group_tasks(&g);
    if (!vmg_halted(s)) {
        (vmg_json(s) ? json_tasks : show_tasks)(&g, &found);
        vmg_list_waits(&g);
    }
    vmg_free_groups(&found);
    vmg_free_waits(&g);
}

void vmg_rehearse_tasks(vmg_session *s) {
    wait_graph g;
    vmg_survey_waits(s, SURVEY_THREADS | SURVEY_TASKS, &g);
    task_groups found = vmg_group_tasks(&g);
    FOR_EACH(group, found.groups)
        list_task_frames(s, group->members[0]);
    vmg_free_groups(&found);
    vmg_free_waits(&g);
}

static const actor *requested_task(const wait_graph *g) {
    vmg_session *s = g->session;
    const actor *found = NULL;
    vmg_word count = 0;
    FOR_EACH(one, g->actors) {
        bool matches = vmg_wants(s, VMG_HAS_WORD) ? (vmg_word)one->number == s->request->word
                                                  : vmg_same(one->task.name, s->request->name);
        if (one->kind == TASK_ACTOR && matches && !count++)
            found = one;
    }
    if (!found)
        vmg_refuse(s, "There is no task %s. `vm tasks` lists them.", s->request->name);
    else if (count > 1)
        vmg_refuse(s, "%llu tasks have the name %s. Give a number, such as %lld.", count,
                   s->request->name, found->number);
    return count == 1 ? found : NULL;
}

/* The number by which `vm engine` selects its frames; or it refuses. */
static long long engine_of(vmg_session *s, const actor *task) {
    if (task->runner)
        return task->runner->number;
    for (long long number = 0; task->task.engine.is_suspended && vmg_select_engine(s, number);
         number++)
        if (vmg_selected_engine(s)->is_suspended &&
            vmg_selected_engine(s)->context == task->task.engine.context)
            return number;
    vmg_refuse(s, "Task %lld has no frames that can be selected.", task->number);
    return -1;
}

void vmg_list_one_task(vmg_session *s) {
    wait_graph g;
    vmg_survey_waits(s, SURVEY_THREADS | SURVEY_TASKS, &g);
    const actor *task = requested_task(&g);
    long long engine = task ? engine_of(s, task) : -1;
    if (engine >= 0 && vmg_json(s)) {
        vmg_begin_list(s, "tasks");
        json_task(&g, task, -1);
        vmg_end_list(s);
        vmg_json_number(s, "engine", engine);
    } else if (engine >= 0) {
        show_task(&g, task);
    }
    vmg_free_waits(&g);
}
