/* vm profile: counts by procedure, call site and stack. */
#include "listings/recorded.h"

enum { USUAL_ROWS = 30 };

static const char *const count_names[VMG_COUNTS] = {"calls", "exits",   "fails",
                                                    "redos", "choices", "frames"};

static void show_count(vmg_session *s, unsigned which, vmg_word count, size_t width) {
    char digits[24];
    vmg_text text = VMG_TEXT(digits);
    vmg_print(&text, count || vmg_is_reported(s, which) ? "%llu" : "-", count);
    vmg_pad_to(s, s->output->column + (text.length < width ? width - text.length : 0));
    vmg_say(s, "%s ", digits);
}

static void json_row(vmg_session *s, const tally_row *row, bool is_site) {
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "procedure", vmg_procedure_name(s, row->key[CALLEE]));
    vmg_json_word(s, "id", row->key[CALLEE]);
    const vmg_site *site = &vmg_label_at(s, row->key[is_site ? SITE : CALLEE])->site;
    vmg_json_string(s, "file", site->file);
    vmg_json_optional(s, "line", site->line != 0, site->line);
    if (is_site) {
        vmg_json_string(s, "caller",
                        row->key[CALLER] ? vmg_procedure_name(s, row->key[CALLER]) : NULL);
        vmg_json_address(s, "caller_id", row->key[CALLER]);
        vmg_json_string(s, "site", vmg_label_at(s, row->key[SITE])->name);
        vmg_json_word(s, "record", row->address);
    }
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        vmg_json_count(s, count_names[i], row->counts[i]);
    vmg_json_count(s, "depth", row->depth);
    vmg_json_close(s, "}");
}

static void show_heading(vmg_session *s, const char *last) {
    vmg_line(s, "     calls      exits      fails      redos    choices     frames   depth  %s",
             last);
}

static void show_row(vmg_session *s, const tally_row *row, unsigned named) {
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        show_count(s, i, row->counts[i], 10);
    show_count(s, VMG_CALL_COUNT, row->depth, 7);
    vmg_put(s, " ");
    vmg_show_styled(s, VMG_STYLE_FUNCTION,
                    named == CALLER && !row->key[CALLER] ? "<unknown caller>"
                                                         : vmg_procedure_name(s, row->key[named]));
    const vmg_label *label = vmg_label_at(s, row->key[SITE] ? row->key[SITE] : row->key[named]);
    if (row->key[SITE] && *label->name)
        vmg_say(s, "  at %s", label->name);
    if (*label->site.file)
        vmg_say(s, label->site.line ? "  %s:%lld" : "  %s", label->site.file, label->site.line);
    vmg_end_line(s);
}

static void show_neighbours(vmg_session *s, const profile *p, vmg_word procedure,
                            unsigned own_end) {
    bool first = true;
    for (const tally_row *row = p->sites.rows; row < p->sites.rows + p->sites.count; row++) {
        if (row->key[own_end] != procedure)
            continue;
        if (first)
            vmg_line(s, own_end == CALLEE ? "Called by:" : "Calls:");
        first = false;
        show_row(s, row, own_end == CALLEE ? CALLER : CALLEE);
    }
}

static void show_profile(vmg_session *s, const profile *p) {
    bool named = *s->request->name;
    size_t shown =
        named ? p->procedures.count : vmg_rows_to_show(s, p->procedures.count, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++) {
        const tally_row *row = &p->procedures.rows[i];
        if (!vmg_is_named(s, row->key[CALLEE], s->request->name))
            continue;
        if (named || !i)
            show_heading(s, "procedure");
        show_row(s, row, CALLEE);
        if (named && s->request->type != CALLER + 1)
            show_neighbours(s, p, row->key[CALLEE], CALLEE);
        if (named && s->request->type != CALLEE + 1)
            show_neighbours(s, p, row->key[CALLEE], CALLER);
    }
    vmg_show_omitted(s, p->procedures.count - shown);
    if (!p->procedures.count)
        vmg_line(s, vmg_is_switched_on(s, VMG_PROFILE)
                        ? "No calls have been counted."
                        : "Profiling is off. Use `vm profile on`, or run with VMGLASS=profile.");
    if (p->dropped)
        vmg_line(s,
                 "%llu events found the table full, and are missing from their call sites. Raise "
                 "VMGLASS_ROWS.",
                 p->dropped);
}

static void json_stacks(vmg_session *s) {
    row_cursor c = {.index = 0};
    vmg_begin_list(s, "stacks");
    while (!*s->request->name && vmg_next_profile_row(s, offsetof(vmg_thread_record, stacks), &c)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_word(s, "id", c.address);
        vmg_json_address(s, "caller_id", c.row.caller);
        vmg_json_string(s, "procedure", vmg_procedure_name(s, c.row.procedure));
        vmg_json_word(s, "procedure_id", vmg_procedure_key(s, c.row.procedure));
        vmg_json_count(s, "calls", c.row.counts[VMG_CALL_COUNT]);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
    vmg_json_count(s, "dropped_stacks", c.dropped);
}

static void json_profile(vmg_session *s, const profile *p) {
    size_t shown = vmg_rows_to_show(s, p->procedures.count, USUAL_ROWS);
    vmg_begin_list(s, "procedures");
    for (size_t i = 0; i < shown; i++)
        if (vmg_is_named(s, p->procedures.rows[i].key[CALLEE], s->request->name))
            json_row(s, &p->procedures.rows[i], false);
    vmg_end_list(s);
    vmg_begin_list(s, "sites");
    for (size_t i = 0; i < p->sites.count; i++) {
        const tally_row *row = &p->sites.rows[i];
        if ((s->request->type != CALLER + 1 &&
             vmg_is_named(s, row->key[CALLEE], s->request->name)) ||
            (s->request->type != CALLEE + 1 && vmg_is_named(s, row->key[CALLER], s->request->name)))
            json_row(s, row, true);
    }
    vmg_end_list(s);
    vmg_begin_list(s, "not_reported");
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        if (!vmg_is_reported(s, i))
            vmg_json_string(s, NULL, count_names[i]);
    vmg_end_list(s);
    vmg_json_count(s, "dropped", p->dropped);
    json_stacks(s);
}

/* The request's type is 1 for callers alone, and 2 for callees alone. */
void vmg_list_profile(vmg_session *s) {
    profile p;
    bool named = *s->request->name;
    bool found = !named;
    if (!vmg_require_recorder(s))
        return;
    vmg_sum_profile(s, &p);
    for (size_t i = 0; !found && i < p.procedures.count; i++)
        found = vmg_is_named(s, p.procedures.rows[i].key[CALLEE], s->request->name);
    if (!found && !vmg_next_graph(s, s->request->name, &(flow_graph){0})) {
        vmg_refuse(s, "The profile has no procedure named \"%s\".", s->request->name);
        return;
    }
    if (vmg_json(s))
        json_profile(s, &p);
    else if (found)
        show_profile(s, &p);
    if (vmg_json(s) || (named && !s->request->type) || (!named && vmg_wants(s, VMG_ALL)))
        vmg_list_graphs(s, s->request->name);
}
