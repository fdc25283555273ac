/* Edge counts, inferred from the counted edges and the live frames.
 *
 * What enters a block has left it by an edge, was abandoned there, or is still there in a live
 * frame. With the counted edges known, the rest form a tree, and are solved from its leaves. */
#include "listings/recorded.h"

typedef struct block {
    vmg_block_record record;
    long long staying[2]; /* abandoned or live, before its call and after */
    long long live;
    long long entered;
    long long surplus; /* known flow in, less known flow out and what stays */
    unsigned open_count;
    unsigned
        open_edges; /* the exclusive or of its unsolved edges: the last one, when it is alone */
} block;

typedef struct graph {
    vmg_graph_record header;
    block *blocks;
    vmg_edge_record *edges;
    bool balanced;
} graph;

typedef struct positions {
    tally at;
    bool complete;
} positions;

static void find_live_frames(vmg_session *s, positions *live) {
    walk w;
    visited seen;
    live->complete = true;
    for (long long number = 0; !vmg_halted(s) && vmg_select_engine(s, number); number++) {
        vmg_start_walk(s, &w, vmg_stack_with_role(s, VMG_CALLS), &seen);
        for (bool newest = true; vmg_walk_next(s, &w); newest = false) {
            bool has_position =
                w.frame.pc && w.frame.kind != VMG_TRANSITION && w.frame.kind != VMG_INLINED;
            tally_row *row =
                has_position ? vmg_tally(s, &live->at, w.frame.pc - !newest, 0, 0) : NULL;
            live->complete &= (row || !has_position) && !(w.frame.flags & VMG_FRAME_IS_GUESS);
            if (row)
                row->counts[0]++;
        }
        live->complete &= !w.damaged;
    }
    vmg_sort_tally(&live->at, 0);
}

static bool read_graph(vmg_session *s, vmg_word address, graph *g) {
    vmg_word blocks = g->header.block_count;
    vmg_word edges = g->header.edge_count;
    if (!blocks || blocks >= MAX_BLOCKS || edges >= MAX_BLOCKS)
        return vmg_problem(s, address, "a flow graph has an impossible size");
    g->blocks = vmg_scratch(s, (size_t)(blocks + 1) * sizeof *g->blocks);
    g->edges = vmg_scratch(s, (size_t)(edges + 1) * sizeof *g->edges);
    if (!g->blocks || !g->edges)
        return vmg_problem(s, address, "there is not enough memory for a flow graph");
    vmg_word at = address + sizeof g->header;
    for (vmg_word i = 0; i < blocks; i++, at += sizeof(vmg_block_record))
        if (!vmg_read_members(s, at, &g->blocks[i].record, sizeof(vmg_block_record)))
            return vmg_unreadable(s, at, "a flow graph");
    for (vmg_word i = 0; i < edges; i++, at += sizeof *g->edges)
        if (!vmg_read_members(s, at, &g->edges[i], sizeof *g->edges) || g->edges[i].from > blocks ||
            g->edges[i].to > blocks)
            return vmg_problem(s, at, "a flow graph's edge is damaged");
    return true;
}

/* Damaged counters may overflow, which must not be undefined. */
static void add(long long *sum, vmg_word amount) {
    *sum = (long long)((vmg_word)*sum + amount);
}

static void place_frames(graph *g, const positions *live) {
    for (block *b = g->blocks; b < g->blocks + g->header.block_count; b++) {
        for (size_t i = 0; i < live->at.count; i++) {
            const tally_row *row = &live->at.rows[i];
            if (row->key[0] >= b->record.start && row->key[0] < b->record.end) {
                add(&b->staying[row->key[0] > b->record.call_at], row->counts[0]);
                add(&b->live, row->counts[0]);
            }
        }
        for (int side = 0; side < 2; side++) {
            add(&b->staying[side], b->record.left[side]);
            add(&b->surplus, 0 - (vmg_word)b->staying[side]);
        }
    }
}

static void settle(graph *g, const vmg_edge_record *edge) {
    add(&g->blocks[edge->to].surplus, edge->count);
    add(&g->blocks[edge->to].entered, edge->count);
    add(&g->blocks[edge->from].surplus, 0 - edge->count);
}

static void toggle_open(graph *g, unsigned index, int change) {
    for (int end = 0; end < 2; end++) {
        block *b = &g->blocks[end ? g->edges[index].to : g->edges[index].from];
        b->open_count += (unsigned)change;
        b->open_edges ^= index;
    }
}

static void solve(graph *g) {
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

static long long abandoned(const block *b) {
    uint64_t both = b->record.left[0] + b->record.left[1];
    return (long long)both;
}

static long long calls_made(const block *b) {
    return (long long)((vmg_word)b->entered - (vmg_word)b->staying[0]);
}

static void judge(vmg_session *s, graph *g) {
    const char *name = vmg_procedure_name(s, g->header.procedure);
    g->balanced = true;
    for (unsigned i = 0; i < g->header.edge_count; i++)
        if ((long long)g->edges[i].count < 0)
            g->balanced =
                vmg_problem(s, 0, "the flow of %s does not balance: edge %u comes to %lld", name, i,
                            (long long)g->edges[i].count);
    for (unsigned i = 0; i < g->header.block_count; i++) {
        const block *b = &g->blocks[i];
        if (b->surplus || b->open_count || (b->record.call_at && calls_made(b) < 0))
            g->balanced = vmg_problem(s, 0, "the flow of %s does not balance at block %u", name, i);
    }
}

static void json_graph(vmg_session *s, const graph *g) {
    vmg_word outside = g->header.block_count;
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "procedure", vmg_procedure_name(s, g->header.procedure));
    vmg_json_bool(s, "balanced", g->balanced);
    vmg_begin_list(s, "blocks");
    for (const block *b = g->blocks; b < g->blocks + outside; b++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "label", vmg_label_at(s, b->record.start)->name);
        vmg_json_number(s, "entered", b->entered);
        vmg_json_number(s, "live", b->live);
        vmg_json_number(s, "abandoned", abandoned(b));
        vmg_json_string(s, "callee",
                        b->record.call_at ? vmg_procedure_name(s, b->record.callee) : NULL);
        vmg_json_optional(s, "calls", b->record.call_at != 0, calls_made(b));
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
    vmg_begin_list(s, "edges");
    for (const vmg_edge_record *edge = g->edges; edge < g->edges + g->header.edge_count; edge++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_optional(s, "from", edge->from != outside, (long long)edge->from);
        vmg_json_optional(s, "to", edge->to != outside, (long long)edge->to);
        vmg_json_number(s, "count", (long long)edge->count);
        vmg_json_bool(s, "counted", edge->is_counted != 0);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
    vmg_json_close(s, "}");
}

static void show_edges_from(vmg_session *s, const graph *g, vmg_word from) {
    for (const vmg_edge_record *edge = g->edges; edge < g->edges + g->header.edge_count; edge++) {
        if (edge->from != from)
            continue;
        vmg_say(s, edge->to == g->header.block_count ? "    -> return" : "    -> block %llu",
                (vmg_word)edge->to);
        vmg_pad_to(s, 18);
        vmg_line(s, "%12lld  %s", (long long)edge->count,
                 edge->is_counted ? "counted" : "inferred");
    }
}

static void show_graph(vmg_session *s, const graph *g) {
    vmg_line(s,
             "Flow of %s since the program started%s:", vmg_procedure_name(s, g->header.procedure),
             g->balanced ? "" : " (not to be trusted)");
    vmg_line(s, "  entry");
    show_edges_from(s, g, g->header.block_count);
    for (unsigned i = 0; i < g->header.block_count && !vmg_halted(s); i++) {
        const block *b = &g->blocks[i];
        long long left = abandoned(b);
        vmg_say(s, "  block %u at %s: entered %lld", i, vmg_label_at(s, b->record.start)->name,
                b->entered);
        if (b->live)
            vmg_say(s, ", %lld live", b->live);
        if (left)
            vmg_say(s, left > 0 ? ", %llu abandoned" : ", %llu resumed",
                    left < 0 ? 0 - (vmg_word)left : (vmg_word)left);
        if (b->record.call_at)
            vmg_say(s, ", calls %s %lld times", vmg_procedure_name(s, b->record.callee),
                    calls_made(b));
        vmg_end_line(s);
        show_edges_from(s, g, i);
    }
}

typedef struct graph_cursor {
    vmg_word address;
    vmg_word next;
    vmg_word left;
} graph_cursor;

static bool next_graph(vmg_session *s, const char *name, graph_cursor *c, graph *g) {
    const place older = {.origin = VMG_ORIGIN_RECORD, .size = 8, .scale = 1};
    if (!c->address) {
        c->next = FIELD(s, vmg_recorder_address(s), vmg_recorder, graphs);
        c->left = vmg_list_length(s, &older, c->next, MAX_ROWS, "flow graphs");
    }
    while (c->left && !vmg_halted(s) &&
           vmg_read_members(s, c->address = c->next, &g->header, sizeof g->header)) {
        c->left--;
        c->next = g->header.older;
        if (!*name || vmg_name_match(name, vmg_label_at(s, g->header.procedure)->site.procedure))
            return true;
    }
    return false;
}

bool vmg_has_graph(vmg_session *s, const char *name) {
    graph g;
    return next_graph(s, name, &(graph_cursor){0}, &g);
}

void vmg_list_graphs(vmg_session *s, const char *name) {
    positions live = {.complete = true};
    graph g;
    if (vmg_has_graph(s, name))
        find_live_frames(s, &live);
    if (!live.complete)
        vmg_problem(s, 0, "not every live frame is known, so inferred edge counts may be wrong");
    vmg_begin_list(s, "graphs");
    for (graph_cursor c = {0}; next_graph(s, name, &c, &g);) {
        if (!read_graph(s, c.address, &g))
            continue;
        place_frames(&g, &live);
        solve(&g);
        judge(s, &g);
        g.balanced &= live.complete;
        if (vmg_json(s))
            json_graph(s, &g);
        else if (*name || !g.balanced || g.blocks[0].entered)
            show_graph(s, &g);
    }
    vmg_end_list(s);
}
