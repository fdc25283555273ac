/* The semi-NCA algorithm: semidominators as Lengauer and Tarjan find them, and then each dominator
 * as a common ancestor. Nodes go by their positions in a depth-first order. */
#include "heap/dominators.h"

#include "host/memory.h"

typedef struct work {
    const digraph *graph;
    node_id count;
    node_id *position; /* of each node; later, the least semidominator on each one's path */
    node_id *node;
    node_id *parent;
    uint32_t *first_predecessor;
    node_id *predecessors;
} work;

static bool goes_on(const work *w) {
    return w->graph->goes_on(w->graph->context);
}

static node_id successor(const work *w, node_id position, uint32_t *cursor) {
    return w->graph->successor(w->graph->context, w->node[position], cursor);
}

static node_id *new_column(size_t count) {
    return xcalloc(count + 2, sizeof(node_id));
}

static void number_depth_first(work *w) {
    uint32_t *cursors = new_column(w->graph->count);
    memset(w->position, 0xff, (w->graph->count + 1UL) * sizeof(node_id));
    w->node[0] = w->graph->count;
    w->position[w->graph->count] = 0;
    w->count = 1;
    for (node_id at = 0; goes_on(w);) {
        node_id next = successor(w, at, &cursors[at]);
        if (next == NO_NODE && !at)
            break;
        if (next == NO_NODE) {
            at = w->parent[at];
        } else if (w->position[next] == NO_NODE) {
            w->node[w->count] = next;
            w->parent[w->count] = at;
            at = w->position[next] = w->count++;
        }
    }
    free(cursors);
}

/* Counts each node's predecessors, or with room for them, files them. Its parent is left out. */
static void file_predecessors(work *w) {
    for (node_id from = 0; from < w->count && goes_on(w); from++) {
        uint32_t cursor = 0;
        for (node_id next; (next = successor(w, from, &cursor)) != NO_NODE;) {
            node_id to = w->position[next];
            if (w->parent[to] == from)
                continue;
            if (w->predecessors)
                w->predecessors[--w->first_predecessor[to]] = from;
            else
                w->first_predecessor[to]++;
        }
    }
}

/* The least semidominator from `at` up to the first ancestor that is not after `current`. The path
 * is reversed on the way up, so that it can be compressed on the way down with no stack. */
static node_id least_on_path(node_id *ancestor, node_id *least, node_id at, node_id current) {
    node_id below = NO_NODE;
    while (ancestor[at] > current) {
        node_id above = ancestor[at];
        ancestor[at] = below;
        below = at;
        at = above;
    }
    while (below != NO_NODE) {
        node_id next = ancestor[below];
        ancestor[below] = ancestor[at];
        least[below] = least[at] < least[below] ? least[at] : least[below];
        at = below;
        below = next;
    }
    return least[at];
}

/* Each one replaces the end of its node's predecessors, which is needed no more. */
static void find_semidominators(work *w) {
    node_id *ancestor = memcpy(new_column(w->count), w->parent, w->count * sizeof(node_id));
    node_id *least = w->position;
    for (node_id at = w->count - 1; at > 0 && goes_on(w); at--) {
        node_id semi = w->parent[at];
        for (uint32_t i = w->first_predecessor[at]; i < w->first_predecessor[at + 1]; i++) {
            node_id from = w->predecessors[i];
            node_id candidate = from <= at ? from : least_on_path(ancestor, least, from, at);
            semi = candidate < semi ? candidate : semi;
        }
        w->first_predecessor[at + 1] = least[at] = semi;
    }
    free(ancestor);
}

/* Climbing one dominator at a time can be quadratic, so each node also keeps a jump, whose lengths
 * are those of a skew-binary number. */
static void find_common_ancestors(work *w) {
    node_id *dominator = w->parent;
    node_id *jump = w->position;
    node_id *depth = new_column(w->count);
    jump[0] = 0;
    for (node_id at = 1; at < w->count && goes_on(w); at++) {
        node_id semi = w->first_predecessor[at + 1];
        node_id up = dominator[at];
        while (up > semi)
            up = jump[up] > semi ? jump[up] : dominator[up];
        dominator[at] = up;
        depth[at] = depth[up] + 1;
        bool doubles = depth[up] - depth[jump[up]] == depth[jump[up]] - depth[jump[jump[up]]];
        jump[at] = doubles ? jump[jump[up]] : up;
    }
    free(depth);
}

dominator_tree vmg_dominators(const digraph *graph) {
    work w = {.graph = graph,
              .position = new_column(graph->count),
              .node = new_column(graph->count),
              .parent = new_column(graph->count)};
    number_depth_first(&w);
    w.first_predecessor = new_column(w.count);
    file_predecessors(&w);
    for (node_id at = 1; at <= w.count; at++)
        w.first_predecessor[at] += w.first_predecessor[at - 1];
    w.predecessors = new_column(w.first_predecessor[w.count]);
    file_predecessors(&w);
    find_semidominators(&w);
    free(w.predecessors);
    find_common_ancestors(&w);
    free(w.first_predecessor);
    free(w.position);
    if (goes_on(&w))
        return (dominator_tree){w.count, w.node, w.parent};
    free(w.node);
    free(w.parent);
    return (dominator_tree){0, NULL, NULL};
}
