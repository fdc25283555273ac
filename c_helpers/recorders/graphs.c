/* Chooses which edges of a flow graph need counters: those outside a heaviest spanning tree. */
#define _GNU_SOURCE
#include <stdlib.h>

#include "recorders/recorder.h"

struct vmg_graph {
    vmg_graph_record header;
    vmg_block_record blocks[];
};

typedef struct ranked {
    unsigned weight;
    unsigned edge;
} ranked;

static int heaviest_first(const void *a, const void *b) {
    const ranked *x = a;
    const ranked *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1)
                                  : (x->edge > y->edge) - (x->edge < y->edge);
}

static unsigned root_of(unsigned *parents, unsigned block) {
    while (parents[block] != block)
        block = parents[block] = parents[parents[block]];
    return block;
}

static bool choose_tree(vmg_edge *edges, vmg_edge_record *records, unsigned edge_count,
                        unsigned block_count) {
    unsigned *parents = calloc(block_count + 1, sizeof *parents);
    ranked *order = calloc(edge_count, sizeof *order);
    bool enough = parents && order;
    for (unsigned i = 0; enough && i <= block_count; i++)
        parents[i] = i;
    for (unsigned i = 0; enough && i < edge_count; i++)
        order[i] = (ranked){edges[i].weight, i};
    if (enough)
        qsort(order, edge_count, sizeof *order, heaviest_first);
    for (unsigned i = 0; enough && i < edge_count; i++) {
        vmg_edge_record *edge = &records[order[i].edge];
        unsigned from = root_of(parents, (unsigned)edge->from);
        unsigned to = root_of(parents, (unsigned)edge->to);
        parents[from] = to;
        edge->is_counted = from == to;
        edges[order[i].edge].counter = from == to ? &edge->count : NULL;
    }
    free(parents);
    free(order);
    return enough;
}

static bool is_sound_graph(const vmg_block *blocks, unsigned block_count, const vmg_edge *edges,
                           unsigned edge_count) {
    bool sound = block_count && block_count < MAX_BLOCKS && edge_count && edge_count < MAX_BLOCKS;
    for (unsigned i = 0; sound && i < block_count; i++)
        sound = blocks[i].start < blocks[i].end;
    for (unsigned i = 0; sound && i < edge_count; i++)
        sound = (edges[i].from < block_count || edges[i].from == VMG_OUTSIDE) &&
                (edges[i].to < block_count || edges[i].to == VMG_OUTSIDE);
    return sound;
}

vmg_graph *vmg_plan_counters(uintptr_t procedure, const vmg_block *blocks, unsigned block_count,
                             vmg_edge *edges, unsigned edge_count) {
    for (unsigned i = 0; i < edge_count; i++)
        edges[i].counter = NULL;
    if (!is_sound_graph(blocks, block_count, edges, edge_count))
        return NULL;
    /* Never shared across fork: the flow balances only with one process's live frames. */
    vmg_graph *graph = calloc(1, sizeof *graph + block_count * sizeof(vmg_block_record) +
                                     edge_count * sizeof(vmg_edge_record));
    if (!graph)
        return NULL;
    vmg_edge_record *records = (vmg_edge_record *)(graph->blocks + block_count);
    graph->header = (vmg_graph_record){0, procedure, block_count, edge_count};
    for (unsigned i = 0; i < block_count; i++)
        graph->blocks[i] = (vmg_block_record){
            blocks[i].start, blocks[i].end, blocks[i].call_at, blocks[i].callee, {0, 0}};
    for (unsigned i = 0; i < edge_count; i++) {
        records[i].from = edges[i].from == VMG_OUTSIDE ? block_count : edges[i].from;
        records[i].to = edges[i].to == VMG_OUTSIDE ? block_count : edges[i].to;
    }
    if (!choose_tree(edges, records, edge_count, block_count)) {
        free(graph);
        return NULL;
    }
    vmg_push(&vmg_recorder_.graphs, &graph->header.older, graph);
    return graph;
}

uint64_t *vmg_position_counter(vmg_graph *graph, uintptr_t position) {
    for (uint64_t i = 0; graph && i < graph->header.block_count; i++) {
        vmg_block_record *block = &graph->blocks[i];
        if (position >= block->start && position < block->end)
            return &block->left[position > block->call_at];
    }
    return NULL;
}
