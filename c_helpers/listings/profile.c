/* vm profile: counts by procedure, call site and stack. */
#include "listings/recorded.h"

enum { USUAL_ROWS = 30, MOST_ROWS = 1 << 24 };
enum { CALLEE, CALLER, SITE };

typedef struct profile {
    tally procedures;
    tally sites;
    vmg_word dropped;
} profile;

static const char *const count_names[VMG_COUNTS] = {"calls", "exits",   "fails",
                                                    "redos", "choices", "frames"};

static void add_counts(tally_row *sum, const vmg_profile_row *row, vmg_word address) {
    if (!sum)
        return;
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        sum->counts[i] += row->counts[i];
    sum->depth = row->depth > sum->depth ? row->depth : sum->depth;
    sum->address = address;
}

typedef struct row_cursor {
    record_cursor threads;
    vmg_profile_table table;
    vmg_word index;
    vmg_word address;
    vmg_word dropped;
    vmg_profile_row row;
} row_cursor;

/* Each used row of the table at `offset` in every thread's record. */
static bool next_row(vmg_session *s, size_t offset, row_cursor *c) {
    for (;; c->index = 0) {
        while (c->table.rows && c->index < c->table.capacity) {
            vmg_word kind;
            c->address = c->table.rows + c->index++ * sizeof c->row;
            if (!vmg_read_unsigned(s, c->address, 8, &kind) ||
                (kind && !vmg_read_members(s, c->address, &c->row, sizeof c->row)))
                c->table.rows = vmg_unreadable(s, c->address, "the rest of a thread's profile");
            else if (kind)
                return true;
        }
        if (!vmg_next_thread_record(s, &c->threads))
            return false;
        if (!vmg_read_members(s, c->threads.record + offset, &c->table, sizeof c->table) ||
            c->table.capacity > MOST_ROWS)
            c->table = (vmg_profile_table){
                .rows = vmg_problem(s, c->threads.record, "a thread's profile is damaged")};
        c->dropped += c->table.dropped;
    }
}

static void gather(vmg_session *s, profile *p) {
    row_cursor c = {.index = 0};
    while (next_row(s, offsetof(vmg_thread_record, profile), &c)) {
        vmg_word callee = vmg_procedure_key(s, c.row.procedure);
        add_counts(vmg_tally(s, &p->procedures, callee, 0, 0), &c.row, c.address);
        if (c.row.kind == VMG_ROW_SITE)
            add_counts(
                vmg_tally(s, &p->sites, callee, vmg_procedure_key(s, c.row.caller), c.row.site),
                &c.row, c.address);
    }
    p->dropped = c.dropped;
    vmg_sort_tally(&p->procedures, VMG_CALL_COUNT);
    vmg_sort_tally(&p->sites, VMG_CALL_COUNT);
}

/* Zero would be a claim about events that the runtime does not report. */
static bool is_reported(vmg_session *s, unsigned which) {
    static const unsigned kinds[VMG_COUNTS] = {CALL_EVENTS,           EXIT_EVENTS,
                                               VMG_EVENT_BIT(FAIL),   VMG_EVENT_BIT(REDO),
                                               VMG_EVENT_BIT(CHOICE), VMG_EVENT_BIT(PUSH)};
    return (FIELD(s, vmg_recorder_address(s), vmg_recorder, emitted_kinds) & kinds[which]) != 0;
}

static void show_count(vmg_session *s, unsigned which, vmg_word count, size_t width) {
    char digits[24];
    vmg_text text = VMG_TEXT(digits);
    vmg_print(&text, count || is_reported(s, which) ? "%llu" : "-", count);
    vmg_pad_to(s, s->column + (text.length < width ? width - text.length : 0));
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

static bool is_wanted(vmg_session *s, vmg_word procedure) {
    return !*s->request->name ||
           vmg_name_match(s->request->name, vmg_label_at(s, procedure)->site.procedure);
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
        if (!is_wanted(s, row->key[CALLEE]))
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
        vmg_line(s, FIELD(s, vmg_recorder_address(s), vmg_recorder, switches) & VMG_PROFILE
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
    while (!*s->request->name && next_row(s, offsetof(vmg_thread_record, stacks), &c)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_word(s, "id", c.address);
        vmg_json_address(s, "caller_id", c.row.caller);
        vmg_json_string(s, "procedure", vmg_procedure_name(s, c.row.procedure));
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
        if (is_wanted(s, p->procedures.rows[i].key[CALLEE]))
            json_row(s, &p->procedures.rows[i], false);
    vmg_end_list(s);
    vmg_begin_list(s, "sites");
    for (size_t i = 0; i < p->sites.count; i++) {
        const tally_row *row = &p->sites.rows[i];
        if ((s->request->type != CALLER + 1 && is_wanted(s, row->key[CALLEE])) ||
            (s->request->type != CALLEE + 1 && is_wanted(s, row->key[CALLER])))
            json_row(s, row, true);
    }
    vmg_end_list(s);
    vmg_begin_list(s, "not_reported");
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        if (!is_reported(s, i))
            vmg_json_string(s, NULL, count_names[i]);
    vmg_end_list(s);
    vmg_json_count(s, "dropped", p->dropped);
    json_stacks(s);
}

/* The request's type is 1 for callers alone, and 2 for callees alone. */
void vmg_list_profile(vmg_session *s) {
    profile p = {.dropped = 0};
    bool named = *s->request->name;
    bool found = !named;
    if (!vmg_require_recorder(s))
        return;
    gather(s, &p);
    for (size_t i = 0; !found && i < p.procedures.count; i++)
        found = is_wanted(s, p.procedures.rows[i].key[CALLEE]);
    if (!found && !vmg_has_graph(s, s->request->name)) {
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
