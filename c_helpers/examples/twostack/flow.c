/* Gives vmglass each procedure's flow graph, and puts the counters that it asks for on the code. */
#include <limits.h>
#include <stdio.h>

#include "machine.h"

#if defined(VMG_HOOKS) && !defined(NO_EDGE_COUNTS)

enum { MOST = 32 };

typedef struct graph {
    vmg_block blocks[MOST];
    vmg_edge edges[MOST];
    uint64_t **counters[MOST];
    uint64_t own_counts[MOST];
    unsigned block_count;
    unsigned edge_count;
} graph;

static graph graphs[16];

static bool starts_block(const procedure *p, const instruction *at) {
    for (const instruction *other = p->start; other < p->end; other++)
        if (other->target == at)
            return true;
    return at == p->start || at[-1].operation >= CALL;
}

static unsigned block_of(const graph *g, const instruction *at) {
    for (unsigned i = 0; i < g->block_count; i++)
        if ((uintptr_t)at >= g->blocks[i].start && (uintptr_t)at < g->blocks[i].end)
            return i;
    return VMG_OUTSIDE;
}

static void add_edge(graph *g, const instruction *from, const instruction *to, unsigned weight,
                     uint64_t **counter) {
    g->counters[g->edge_count] = counter;
    g->edges[g->edge_count++] = (vmg_edge){block_of(g, from), block_of(g, to), weight, NULL};
}

/* Running off the end of a block has no instruction to count it, so those edges must be inferred.
 */
static void add_edges_from(graph *g, instruction *last) {
    operation op = last->operation;
    if (op >= IF_EQUAL && op <= JUMP)
        add_edge(g, last, last->target, 1, &last->taken);
    if (op == IF_EQUAL || op == IF_LESS)
        add_edge(g, last, last + 1, 3, &last->not_taken);
    else if (op < IF_EQUAL)
        add_edge(g, last, last + 1, UINT_MAX, NULL);
    else if (op >= TAIL_CALL && op <= SUCCEED_DISCARD)
        add_edge(g, last, NULL, 2, &last->taken);
}

void plan_counters(procedure *p) {
    graph *g = &graphs[p - procedures];
    for (instruction *at = p->start; at < p->end; at++) {
        if (starts_block(p, at))
            g->blocks[g->block_count++].start = (uintptr_t)at;
        vmg_block *block = &g->blocks[g->block_count - 1];
        block->end = (uintptr_t)(at + 1);
        if (at->operation == CALL || at->operation == TAIL_CALL) {
            block->call_at = (uintptr_t)at;
            block->callee = (uintptr_t)procedures[at->c].start;
        }
    }
    add_edge(g, NULL, p->start, 4, &p->entry);
    for (unsigned i = 0; i < g->block_count; i++)
        add_edges_from(g, (instruction *)g->blocks[i].end - 1);
    vmg_graph *planned =
        vmg_plan_counters((uintptr_t)p->start, g->blocks, g->block_count, g->edges, g->edge_count);
    for (unsigned i = 0; i < g->edge_count; i++)
        if (g->counters[i])
            *g->counters[i] = g->edges[i].counter;
    for (instruction *at = p->start; at < p->end; at++) {
        at->here = vmg_position_counter(planned, (uintptr_t)at);
        at->waits = vmg_position_counter(planned, (uintptr_t)at - 1);
    }
}

void note_edge(const instruction *from, const instruction *to) {
    graph *g = &graphs[(to ? to : from)->procedure - procedures];
    unsigned tail = block_of(g, from);
    if (from && (tail == VMG_OUTSIDE || (uintptr_t)(from + 1) != g->blocks[tail].end))
        return;
    for (unsigned i = 0; i < g->edge_count; i++)
        g->own_counts[i] += g->edges[i].from == tail && g->edges[i].to == block_of(g, to);
}

void print_edge_counts(void) {
    for (int p = 0; p < procedure_count && graphs[p].edge_count; p++) {
        printf("edges of %s:", procedures[p].name);
        for (unsigned i = 0; i < graphs[p].edge_count; i++)
            printf(" %llu", (unsigned long long)graphs[p].own_counts[i]);
        printf("\n");
    }
}

#else

void plan_counters(procedure *p) {
    (void)p;
}

void print_edge_counts(void) {
}

#endif
