/* Compares dominators with their definition, on seeded random graphs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heap/dominators.h"

enum { MOST_NODES = 48, MOST_EDGES = 6, GRAPHS = 4000, LONG = 1000000 };

static node_id edges[MOST_NODES + 1][MOST_EDGES + 1];
static uint64_t seed = 1;

static node_id below(node_id limit) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (node_id)(seed >> 33) % limit;
}

static node_id listed(void *context, node_id from, uint32_t *cursor) {
    (void)context;
    return edges[from][*cursor] == NO_NODE ? NO_NODE : edges[from][(*cursor)++];
}

static bool always(void *context) {
    (void)context;
    return true;
}

static void reach(node_id from, node_id without, bool *is_reached) {
    if (from == without || is_reached[from])
        return;
    is_reached[from] = true;
    for (const node_id *next = edges[from]; *next != NO_NODE; next++)
        reach(*next, without, is_reached);
}

static void make_graph(node_id count) {
    node_id most = 1 + below(MOST_EDGES);
    node_id span = 1 + below(count);
    for (node_id from = 0; from <= count; from++) {
        node_id degree = below(most) + (below(4) != 0);
        for (node_id i = 0; i < degree; i++)
            edges[from][i] = below(8) ? (from + 1 + below(span)) % count : below(count);
        edges[from][degree] = NO_NODE;
    }
}

/* A node's dominators are those without which it is not reached. */
static bool agrees(node_id count, const dominator_tree *tree) {
    bool is_reached[MOST_NODES + 1] = {false};
    node_id reached = 0;
    reach(count, NO_NODE, is_reached);
    for (node_id each = 0; each <= count; each++)
        reached += is_reached[each];
    for (node_id cut = 1; cut < tree->count; cut++) {
        memset(is_reached, 0, sizeof is_reached);
        reach(count, tree->node[cut], is_reached);
        for (node_id at = 1; at < tree->count; at++) {
            node_id above = at;
            while (above > cut)
                above = tree->dominator[above];
            if ((above == cut) == is_reached[tree->node[at]])
                return false;
        }
    }
    return reached == tree->count;
}

/* A chain, whose last link and the root both hold as many leaves: deep, and slow to climb. */
static node_id in_broom(void *context, node_id from, uint32_t *cursor) {
    uint32_t index = (*cursor)++;
    (void)context;
    if (from == 2 * LONG)
        return !index ? 0 : index <= LONG ? LONG + index - 1 : NO_NODE;
    if (from == LONG - 1)
        return index < LONG ? LONG + index : NO_NODE;
    return from < LONG && !index ? from + 1 : NO_NODE;
}

int main(void) {
    int wrong = 0;
    for (int i = 0; i < GRAPHS; i++) {
        node_id count = 1 + below(MOST_NODES);
        make_graph(count);
        dominator_tree tree = vmg_dominators(&(digraph){count, listed, always, NULL});
        wrong += !agrees(count, &tree);
        free(tree.node);
        free(tree.dominator);
    }
    dominator_tree tree = vmg_dominators(&(digraph){2 * LONG, in_broom, always, NULL});
    for (node_id at = 1; at < tree.count; at++)
        wrong += tree.dominator[at] != (tree.node[at] < LONG ? at - 1 : 0);
    printf("%d wrong of %d, and %u deep\n", wrong, GRAPHS, tree.count);
    free(tree.node);
    free(tree.dominator);
    return 0;
}
