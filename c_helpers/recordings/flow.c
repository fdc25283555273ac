/* Edge counts, inferred from the counted edges and the live frames.
 *
 * What enters a block has left it by an edge, was abandoned there, or is still there in a live
 * frame. With the counted edges known, the rest form a tree, and are solved from its leaves. */
#include "recordings/recordings.h"

bool vmg_add_position(vmg_session *s, void *live, vmg_word address) {
    tally_row *row = vmg_tally(s, &((positions *)live)->at, address, 0, 0);
    if (row)
        row->counts[0]++;
    return row != NULL;
}

void vmg_order_positions(positions *live) {
    vmg_sort_tally(&live->at, 0);
    vmg_sort(live->at.rows, live->at.count, sizeof(tally_row), vmg_by_first_word, NULL);
}

bool vmg_next_graph(vmg_session *s, const char *name, flow_graph *g) {
    const place older = {.origin = VMG_ORIGIN_RECORD, .size = 8, .scale = 1};
    if (!g->address) {
        g->header.older = FIELD(s, vmg_recorder_address(s), vmg_recorder, graphs);
        g->left = vmg_list_length(s, &older, g->header.older, MAX_ROWS, "flow graphs");
    }
    while (g->left && !vmg_halted(s)) {
        g->left--;
        g->address = g->header.older;
        if (!vmg_read_members(s, "a flow graph", g->address, &g->header, sizeof g->header))
            g->left = 0;
        else if (vmg_is_named(s, g->header.procedure, name))
            return true;
    }
    return false;
}

static bool read_graph(vmg_session *s, vmg_word address, flow_graph *g) {
    vmg_word blocks = g->header.block_count;
    vmg_word edges = g->header.edge_count;
    if (!blocks || blocks >= MAX_BLOCKS || edges >= MAX_BLOCKS)
        return vmg_problem(
            s, address, "a flow graph has no blocks, or more than the limit of %d blocks or edges",
            MAX_BLOCKS - 1);
    g->blocks = vmg_scratch(s, (size_t)(blocks + 1) * sizeof *g->blocks);
    g->edges = vmg_scratch(s, (size_t)(edges + 1) * sizeof *g->edges);
    g->next_edge = vmg_scratch(s, (size_t)(edges + 1) * sizeof *g->next_edge);
    if (!g->blocks || !g->edges || !g->next_edge)
        return vmg_problem(s, address, "there is not enough memory for a flow graph");
    vmg_word at = address + sizeof g->header;
    for (vmg_word i = 0; i < blocks; i++, at += sizeof(vmg_block_record))
        if (!vmg_read_members(s, "a flow graph", at, &g->blocks[i].record,
                              sizeof(vmg_block_record)))
            return false;
    for (vmg_word i = 0; i < edges; i++, at += sizeof *g->edges)
        if (!vmg_read_members(s, "a flow graph", at, &g->edges[i], sizeof *g->edges) ||
            g->edges[i].from > blocks || g->edges[i].to > blocks)
            return vmg_problem(s, at, "a flow graph's edge is damaged");
    return true;
}

/* Damaged counters may overflow, which must not be undefined. */
static void add(long long *sum, vmg_word amount) {
    *sum = (long long)((vmg_word)*sum + amount);
}

static void place_frames(flow_graph *g, const positions *live) {
    const tally_row *rows = live->at.rows;
    for (flow_block *b = g->blocks; b < g->blocks + g->header.block_count; b++) {
        size_t i = b->record.start
                       ? vmg_count_up_to(rows, live->at.count, sizeof *rows, b->record.start - 1)
                       : 0;
        for (; i < live->at.count && rows[i].key[0] < b->record.end; i++) {
            add(&b->staying[rows[i].key[0] > b->record.call_at], rows[i].counts[0]);
            add(&b->live, rows[i].counts[0]);
        }
        for (int side = 0; side < 2; side++) {
            add(&b->staying[side], b->record.left[side]);
            add(&b->abandoned, b->record.left[side]);
            add(&b->surplus, 0 - (vmg_word)b->staying[side]);
        }
    }
}

static void settle(flow_graph *g, const vmg_edge_record *edge) {
    add(&g->blocks[edge->to].surplus, edge->count);
    add(&g->blocks[edge->to].entered, edge->count);
    add(&g->blocks[edge->from].surplus, 0 - edge->count);
}

static void toggle_open(flow_graph *g, unsigned index, int change) {
    for (int end = 0; end < 2; end++) {
        flow_block *b = &g->blocks[end ? g->edges[index].to : g->edges[index].from];
        b->open_count += (unsigned)change;
        b->open_edges ^= index;
    }
}

static void solve(flow_graph *g) {
    vmg_word outside = g->header.block_count;
    for (unsigned i = 0; i < g->header.edge_count; i++)
        if (g->edges[i].is_counted)
            settle(g, &g->edges[i]);
        else
            toggle_open(g, i, 1);
    for (vmg_word start = 0; start < outside; start++) {
        for (vmg_word leaf = start; leaf != outside && g->blocks[leaf].open_count == 1;) {
            unsigned index = g->blocks[leaf].open_edges;
            vmg_edge_record *edge = &g->edges[index];
            edge->count = edge->from == leaf ? (vmg_word)g->blocks[leaf].surplus
                                             : 0 - (vmg_word)g->blocks[leaf].surplus;
            toggle_open(g, index, -1);
            settle(g, edge);
            leaf = edge->from == leaf ? edge->to : edge->from;
        }
    }
}

static void judge(vmg_session *s, flow_graph *g) {
    const char *name = vmg_label_at(s, g->header.procedure)->site.procedure;
    g->balanced = true;
    for (unsigned i = 0; i < g->header.edge_count; i++)
        if ((long long)g->edges[i].count < 0)
            g->balanced =
                vmg_problem(s, 0, "the flow of %s does not balance: edge %u comes to %lld", name, i,
                            (long long)g->edges[i].count);
    for (unsigned i = 0; i < g->header.block_count; i++) {
        const flow_block *b = &g->blocks[i];
        if (b->surplus || b->open_count || (b->record.call_at && b->calls < 0))
            g->balanced = vmg_problem(s, 0, "the flow of %s does not balance at block %u", name, i);
    }
}

bool vmg_solve_graph(vmg_session *s, const positions *live, flow_graph *g) {
    if (!read_graph(s, g->address, g))
        return false;
    place_frames(g, live);
    solve(g);
    for (flow_block *b = g->blocks; b < g->blocks + g->header.block_count; b++)
        b->calls = (long long)((vmg_word)b->entered - (vmg_word)b->staying[0]);
    for (unsigned i = (unsigned)g->header.edge_count; i > 0; i--) {
        flow_block *from = &g->blocks[g->edges[i - 1].from];
        g->next_edge[i - 1] = from->first_edge;
        from->first_edge = i;
    }
    judge(s, g);
    g->balanced &= live->complete;
    return true;
}
