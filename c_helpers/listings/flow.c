/* The flow graphs of `vm profile`. */
#include "listings/recorded.h"

static void json_graph(vmg_session *s, const flow_graph *g) {
    vmg_word outside = g->header.block_count;
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "procedure", vmg_procedure_name(s, g->header.procedure));
    vmg_json_bool(s, "balanced", g->balanced);
    vmg_begin_list(s, "blocks");
    for (const flow_block *b = g->blocks; b < g->blocks + outside; b++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "label", vmg_label_at(s, b->record.start)->name);
        vmg_json_number(s, "entered", b->entered);
        vmg_json_number(s, "live", b->live);
        vmg_json_number(s, "abandoned", b->abandoned);
        vmg_json_string(s, "callee",
                        b->record.call_at ? vmg_procedure_name(s, b->record.callee) : NULL);
        vmg_json_optional(s, "calls", b->record.call_at != 0, b->calls);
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

static void show_edges_from(vmg_session *s, const flow_graph *g, vmg_word from) {
    for (unsigned i = g->blocks[from].first_edge; i; i = g->next_edge[i - 1]) {
        const vmg_edge_record *edge = &g->edges[i - 1];
        vmg_say(s, edge->to == g->header.block_count ? "    -> return" : "    -> block %llu",
                (vmg_word)edge->to);
        vmg_pad_to(s, 18);
        vmg_line(s, "%12lld  %s", (long long)edge->count,
                 edge->is_counted ? "counted" : "inferred");
    }
}

static void show_graph(vmg_session *s, const flow_graph *g) {
    vmg_line(s,
             "Flow of %s since the program started%s:", vmg_procedure_name(s, g->header.procedure),
             g->balanced ? "" : " (not to be trusted)");
    vmg_line(s, "  entry");
    show_edges_from(s, g, g->header.block_count);
    for (unsigned i = 0; i < g->header.block_count && !vmg_halted(s); i++) {
        const flow_block *b = &g->blocks[i];
        long long left = b->abandoned;
        vmg_say(s, "  block %u at %s: entered %lld", i, vmg_label_at(s, b->record.start)->name,
                b->entered);
        if (b->live)
            vmg_say(s, ", %lld live", b->live);
        if (left)
            vmg_say(s, left > 0 ? ", %llu abandoned" : ", %llu resumed",
                    left < 0 ? 0 - (vmg_word)left : (vmg_word)left);
        if (b->record.call_at)
            vmg_say(s, ", calls %s %lld times", vmg_procedure_name(s, b->record.callee), b->calls);
        vmg_end_line(s);
        show_edges_from(s, g, i);
    }
}

void vmg_list_graphs(vmg_session *s, const char *name) {
    positions live = {.complete = true};
    if (vmg_next_graph(s, name, &(flow_graph){0}))
        live.complete = vmg_each_position(s, vmg_add_position, &live);
    vmg_order_positions(&live);
    if (!live.complete)
        vmg_problem(s, 0, "not every live frame is known, so inferred edge counts may be wrong");
    vmg_begin_list(s, "graphs");
    for (flow_graph g = {0}; vmg_next_graph(s, name, &g);) {
        if (!vmg_solve_graph(s, &live, &g))
            continue;
        if (vmg_json(s))
            json_graph(s, &g);
        else if (*name || !g.balanced || g.blocks[0].entered)
            show_graph(s, &g);
    }
    vmg_end_list(s);
}
