/* Finds cycles of waits that nothing else can end. They share no actor, and each knot of cycles
 * gives at least one, so the cost is linear. */
#include "tasks/tasks.h"

#define FINISHED SIZE_MAX

typedef struct search_step {
    const actor *actor;
    size_t waits_tried;
    size_t first_free; /* from this depth to here, no actor is in a cycle that has been found */
} search_step;

typedef struct search {
    wait_graph *graph;
    size_t *depth; /* of each actor on the path, plus one; 0 if unseen */
    search_step *path;
    size_t length;
} search;

static size_t *depth_of(const search *at, const actor *one) {
    return &at->depth[one - at->graph->actors.items];
}

static void descend(search *at, const actor *one) {
    size_t first_free = at->length ? at->path[at->length - 1].first_free : 0;
    at->path[at->length++] = (search_step){one, 0, first_free};
    *depth_of(at, one) = at->length;
}

static void keep_cycle(search *at, size_t from) {
    wait_graph *g = at->graph;
    PUSH(g->deadlocks) = (deadlock){g->cycles.count, at->length - from};
    for (size_t depth = from; depth < at->length; depth++) {
        search_step *step = &at->path[depth];
        const wait_edge *edge = vmg_wait_of(g, step->actor, step->waits_tried - 1);
        PUSH(g->cycles) = edge;
        edge->waiter->is_deadlocked = true;
        step->first_free = depth + 1;
    }
}

static void advance(search *at) {
    search_step *step = &at->path[at->length - 1];
    if (step->waits_tried == step->actor->wait_count) {
        *depth_of(at, step->actor) = FINISHED;
        at->length--;
        return;
    }
    const wait_edge *edge = vmg_wait_of(at->graph, step->actor, step->waits_tried++);
    if (!edge->owner || edge->wait.flags & (VMG_WAIT_IS_TIMED | VMG_WAIT_IS_ANY))
        return;
    size_t depth = *depth_of(at, edge->owner);
    if (!depth)
        descend(at, edge->owner);
    else if (depth != FINISHED && depth > step->first_free)
        keep_cycle(at, depth - 1);
}

void vmg_find_deadlocks(wait_graph *g) {
    search at = {g, xcalloc(g->actors.count, sizeof *at.depth),
                 xcalloc(g->actors.count, sizeof *at.path), 0};
    FOR_EACH(one, g->actors) {
        if (!*depth_of(&at, one))
            descend(&at, one);
        while (at.length)
            advance(&at);
    }
    free(at.depth);
    free(at.path);
}

typedef struct known_wait {
    vmg_word waiter, owner;
} known_wait;

void vmg_keep_lasting_deadlocks(wait_graph *g, const wait_graph *earlier) {
    size_t count = earlier->cycles.count;
    known_wait *known = xcalloc(count, sizeof *known);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const wait_edge *edge = earlier->cycles.items[i];
        known[i] = (known_wait){edge->waiter->task.id, edge->owner->task.id};
    }
    vmg_sort(known, count, sizeof *known, vmg_by_first_word, NULL);
    FOR_EACH(found, g->deadlocks) {
        bool has_lasted = true;
        for (size_t i = 0; i < found->length && has_lasted; i++) {
            const wait_edge *edge = g->cycles.items[found->first + i];
            size_t below = vmg_count_up_to(known, count, sizeof *known, edge->waiter->task.id);
            has_lasted = below && known[below - 1].waiter == edge->waiter->task.id &&
                         known[below - 1].owner == edge->owner->task.id;
        }
        if (has_lasted)
            g->deadlocks.items[kept++] = *found;
    }
    g->deadlocks.count = kept;
    free(known);
}
