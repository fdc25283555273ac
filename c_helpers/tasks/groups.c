/* Finds the tasks that are alike, so that each stack is shown once. */
#include "tasks/tasks.h"

typedef struct keyed_task {
    vmg_word key;
    const actor *task;
} keyed_task;

static vmg_word mix(vmg_word key, vmg_word word) {
    key = (key ^ word) * 0x9e3779b97f4a7c15ULL;
    return key ^ key >> 29;
}

static vmg_word mix_text(vmg_word key, const char *text) {
    while (text && *text)
        key = mix(key, (unsigned char)*text++);
    return mix(key, 0);
}

/* How many of one kind it waits for makes no difference. */
static vmg_word mix_waits(vmg_word key, const wait_graph *g, const actor *task) {
    vmg_word last = 0;
    for (size_t i = 0; i < task->wait_count; i++) {
        const vmg_wait *wait = &vmg_wait_of(g, task, i)->wait;
        vmg_word own = mix_text(1 + wait->flags, wait->kind);
        key = own == last ? key : mix(key, own);
        last = own;
    }
    return key;
}

/* A task that runs, is deadlocked or is damaged is like no other. */
static vmg_word key_of(const wait_graph *g, const actor *task) {
    task_walk w;
    vmg_word key = mix_waits(mix_text(1, task->task.state), g, task);
    vmg_start_task_walk(g->session, task, &w);
    for (const vmg_frame *frame; (frame = vmg_next_task_frame(g->session, &w));)
        key = mix_text(mix(key, vmg_fold_key(frame)), frame->note);
    return task->runner || task->is_deadlocked || w.walk.damaged ? mix(key, (uintptr_t)task) : key;
}

static int by_key(const void *one, const void *other) {
    const keyed_task *a = one;
    const keyed_task *b = other;
    if (a->key != b->key)
        return a->key > b->key ? 1 : -1;
    return (a->task > b->task) - (a->task < b->task);
}

static int by_rarity(const void *one, const void *other) {
    const task_group *a = one;
    const task_group *b = other;
    if (a->members[0]->is_deadlocked != b->members[0]->is_deadlocked)
        return a->members[0]->is_deadlocked ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? 1 : -1;
    return (a->members[0] > b->members[0]) - (a->members[0] < b->members[0]);
}

task_groups vmg_group_tasks(const wait_graph *g) {
    size_t count = vmg_task_count(g);
    keyed_task *keyed = xcalloc(count, sizeof *keyed);
    task_groups found = {.members = xcalloc(count, sizeof *found.members)};
    for (size_t i = 0; i < count; i++) {
        const actor *task = &g->actors.items[g->first_task + i];
        keyed[i] = (keyed_task){key_of(g, task), task};
    }
    qsort(keyed, count, sizeof *keyed, by_key);
    for (size_t i = 0; i < count; i++) {
        found.members[i] = keyed[i].task;
        if (!i || keyed[i].key != keyed[i - 1].key)
            PUSH(found.groups) = (task_group){found.members + i, 0};
        found.groups.items[found.groups.count - 1].count++;
    }
    if (found.groups.items)
        qsort(found.groups.items, found.groups.count, sizeof *found.groups.items, by_rarity);
    free(keyed);
    return found;
}

void vmg_free_groups(task_groups *found) {
    free(found->members);
    free(found->groups.items);
}
