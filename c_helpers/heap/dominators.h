/* Dominators of a directed graph, without recursion. It knows nothing of heaps. */
#ifndef VMG_DOMINATORS_H
#define VMG_DOMINATORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t node_id;
#define NO_NODE UINT32_MAX

/* Nodes are numbered from 0, and number `count` is the root. */
typedef struct digraph {
    node_id count;
    /* The next successor of a node, or NO_NODE. `cursor` is 0 at first. */
    node_id (*successor)(void *context, node_id from, uint32_t *cursor);
    bool (*goes_on)(void *context);
    void *context;
} digraph;

/* The nodes that the root reaches, the root first and each after its dominator. */
typedef struct dominator_tree {
    node_id count;
    node_id *node;
    node_id *dominator; /* as a position in `node` */
} dominator_tree;

/* The caller frees both arrays. They are null if `goes_on` ended the work. */
dominator_tree vmg_dominators(const digraph *graph);

#endif
