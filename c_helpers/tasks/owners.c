/* Finds the actor that a wait names as its owner. */
#include "tasks/tasks.h"

enum { BY_ID, BY_ADDRESS, BY_CONTEXT, BY_THREAD_ID, BY_THREAD_HANDLE, WAYS };

typedef struct named_actor {
    vmg_word key;
    actor *actor;
} named_actor;
typedef ARRAY_OF(named_actor) directory;

static void enter(directory *names, vmg_word key, actor *one) {
    if (key)
        PUSH(*names) = (named_actor){key, one};
}

static actor *look_up(const directory *names, vmg_word key) {
    size_t below = vmg_count_up_to(names->items, names->count, sizeof *names->items, key);
    return below && names->items[below - 1].key == key ? names->items[below - 1].actor : NULL;
}

static void enter_actor(vmg_session *s, directory *by, actor *one) {
    const vmg_engine *engine = &one->task.engine;
    vmg_answer thread;
    enter(&by[BY_ID], one->task.id, one);
    if (one->kind == ENGINE_ACTOR) {
        enter(&by[BY_ADDRESS], engine->address, one);
        enter(&by[BY_CONTEXT], engine->context, one);
    }
    if (one->thread >= 0 && vmg_ask(s, VMG_ASK_THREAD, (vmg_word)one->thread, 0, NULL, &thread)) {
        enter(&by[BY_THREAD_ID], thread.number[0], one);
        enter(&by[BY_THREAD_HANDLE],
              engine->thread_handle ? engine->thread_handle : thread.number[1], one);
    }
}

/* A runtime may keep them in a hash table, whose order changes from run to run. */
static int by_owner(const void *one, const void *other) {
    const wait_edge *a = one;
    const wait_edge *b = other;
    if (a->owner == b->owner)
        return (a->wait.object > b->wait.object) - (a->wait.object < b->wait.object);
    return !a->owner || (b->owner && a->owner > b->owner) ? 1 : -1;
}

void vmg_find_owners(wait_graph *g) {
    directory by[WAYS] = {{NULL, 0}};
    if (!g->waits.count)
        return;
    FOR_EACH(one, g->actors)
        enter_actor(g->session, by, one);
    for (directory *names = by; names < by + WAYS; names++)
        vmg_sort(names->items, names->count, sizeof *names->items, vmg_by_first_word, NULL);
    FOR_EACH(edge, g->waits) {
        const vmg_wait *wait = &edge->wait;
        const vmg_word keys[WAYS] = {wait->owner, wait->owner, wait->owner, wait->owner_thread_id,
                                     wait->owner_thread_handle};
        for (unsigned way = 0; way < WAYS && !edge->owner; way++)
            edge->owner = look_up(&by[way], keys[way]);
    }
    FOR_EACH(one, g->actors)
        qsort(g->waits.items + one->first_wait, one->wait_count, sizeof(wait_edge), by_owner);
    for (directory *names = by; names < by + WAYS; names++)
        free(names->items);
}
