/* A runtime's part of the report. */
#include "cli/dump/sections.h"

enum { TRACE_TAIL = 20 };

/* The engines that run, or the suspended contexts. */
typedef struct roster {
    bool (*select)(vmg_session *s, long long number);
    long long first;
    long long renumbering; /* if threads came or went after the pause */
    size_t count;
    size_t current; /* the first thread's, or `count` */
} roster;

static void select_member(const report *r, const roster *list, size_t index) {
    if (list->select(r->session, list->first + (long long)index))
        vmg_selection(r->session)->number += list->renumbering;
}

static uint64_t stack_flags(const report *r) {
    return (r->options->all ? VMG_ALL : 0) | (r->options->locals ? VMG_FULL : 0);
}

static void list_mixed_frames(vmg_session *s) {
    vmg_word omitted = s->output->omitted; /* which counts the VM's frames alone */
    vmg_list_calls_as(s, "mixed_frames");
    s->output->omitted = omitted;
}

static bool is_readable(vmg_session *s) {
    return !vmg_selection(s)->is_idle && !s->machine->decoder_missing;
}

static void list_sections(report *r) {
    vmg_session *s = r->session;
    bool readable = is_readable(s);
    bool has_calls = readable && vmg_stack_with_role(s, VMG_CALLS);
    bool has_choices = readable && vmg_stack_with_role(s, VMG_CHOICES);
    vmg_section_of(r, "-- backtrace", "frames", has_calls ? vmg_list_calls : NULL,
                   stack_flags(r) | (vmg_json(s) ? 0 : VMG_MIXED));
    if (vmg_json(s))
        vmg_section_of(r, "", "mixed_frames",
                       has_calls && s->thread >= 0 ? list_mixed_frames : NULL,
                       (stack_flags(r) & VMG_ALL) | VMG_MIXED);
    vmg_section_of(r, "-- choice points", "choices", has_choices ? vmg_list_choices : NULL,
                   stack_flags(r));
    vmg_section_of(r, "-- registers", "registers", readable ? vmg_list_registers : NULL, 0);
    vmg_section_of(r, "-- zones", "zones", readable ? vmg_list_zones : NULL, 0);
}

static void mark_thread(report *r) {
    vmg_session *s = r->session;
    if (is_readable(s) && vmg_stack_with_role(s, VMG_CALLS) &&
        (size_t)s->thread < r->view->program->threads.count)
        r->thread_was_shown[s->thread] = true;
}

static void list_as_json(report *r, const roster *list) {
    vmg_session *s = r->session;
    for (size_t i = 0; i < list->count; i++) {
        select_member(r, list, i);
        vmg_json_open(s, NULL, "{");
        vmg_json_engine(s);
        vmg_json_bool(s, "selected", i == list->current);
        vmg_json_string(s, "procedure", vmg_newest_procedure(s));
        list_sections(r);
        vmg_json_close(s, "}");
        mark_thread(r);
    }
}

static void name_follower(report *r, size_t index, const void *list) {
    select_member(r, list, index);
    const selection *selected = vmg_selection(r->session);
    vmg_say(r->session, *selected->engine.name ? "%lld \"%s\"" : "%lld", selected->number,
            selected->engine.name);
}

static void show_member(report *r, const roster *list, const member *members, size_t index) {
    select_member(r, list, index);
    vmg_put(r->session, "== ");
    vmg_show_engine(r->session);
    vmg_show_followers(r, members, index, name_follower, list);
    if (members[index].followers)
        select_member(r, list, index);
    list_sections(r);
}

static void list_as_text(report *r, const roster *list) {
    member *members = xcalloc(list->count, sizeof *members);
    for (size_t i = 0; i < list->count; i++) {
        select_member(r, list, i);
        mark_thread(r);
        if (i != list->current && !stack_flags(r))
            members[i].key = vmg_key_of_engine(r);
    }
    vmg_group(members, list->count);
    if (list->current < list->count)
        show_member(r, list, members, list->current);
    for (size_t i = 0; i < list->count; i++)
        if (i != list->current && !members[i].is_follower)
            show_member(r, list, members, i);
    free(members);
}

static void list_members(report *r, roster *list, long long current) {
    while (list->select(r->session, list->first + (long long)list->count))
        list->count++;
    list->current = (size_t)current < list->count ? (size_t)current : list->count;
    vmg_end_section(r);
    (r->options->json ? list_as_json : list_as_text)(r, list);
}

static void check_members(report *r, const roster *list, check_counts *counts) {
    for (size_t i = 0; i < list->count && !r->session->machine->decoder_missing; i++) {
        select_member(r, list, i);
        vmg_check_engine(r->session, counts);
    }
}

static void list_contexts_later(report *r, const roster *running, check_counts *counts) {
    vmg_session *s = r->session;
    roster contexts = {.select = vmg_select_engine};
    vmg_read_from(r, &r->view->later);
    while (vmg_select_engine(s, contexts.first) && !vmg_selection(s)->engine.is_suspended)
        contexts.first++;
    contexts.renumbering = (long long)running->count - contexts.first;
    list_members(r, &contexts, -1);
    check_members(r, &contexts, counts);
    if (contexts.count)
        vmg_note(s, "suspended contexts were read after the program had resumed; --hold keeps it "
                    "stopped for them too");
    vmg_end_section(r);
    vmg_read_from(r, &r->view->paused);
}

/* Its findings are set aside until its section, which comes last. */
static void check_first(report *r, const roster *list, check_counts *counts, findings *found) {
    vmg_session *s = r->session;
    /* A check of a program whose files are wrong must not find it sound. */
    s->caveats_asked = 0;
    vmg_ask_caveats(s);
    check_members(r, list, counts);
    vmg_settle_findings(s);
    *found = s->found;
    vmg_forget_findings(s);
}

static void list_check(report *r, const check_counts *counts, const findings *found) {
    vmg_session *s = r->session;
    if (s->machine->decoder_missing) {
        if (vmg_json(s))
            vmg_json_string(s, "checked", NULL);
        return;
    }
    if (!vmg_json(s))
        vmg_line(s, "== check");
    s->found = *found;
    if (r->saw_torn_context)
        vmg_note(s, TORN_CONTEXTS);
    vmg_list_check_counts(s, counts);
    vmg_end_section(r);
}

static void list_last_events(vmg_session *s) {
    vmg_select_requested_engine(s, false);
    if (vmg_require_recorder(s))
        vmg_list_events(s, -TRACE_TAIL);
}

void vmg_report_engines(report *r) {
    vmg_session *s = r->session;
    const view *v = r->view;
    roster list = {.select =
                       v->reads_contexts_later ? vmg_select_running_engine : vmg_select_engine};
    check_counts counts = {.engines = 0};
    findings found;
    vmg_end_section(r);
    long long current = vmg_select_requested_engine(s, true) ? vmg_selection(s)->number : -1;
    s->refused = false;
    vmg_begin_list(s, "engines");
    list_members(r, &list, current);
    check_first(r, &list, &counts, &found);
    if (v->reads_contexts_later && !v->is_muted && !vmg_halted(s))
        list_contexts_later(r, &list, &counts);
    vmg_end_list(s);
    vmg_report_waits(r);
    list_check(r, &counts, &found);
    bool has_trace = !s->machine->decoder_missing &&
                     vmg_record_of(s, VMG_RECORD_RECORDER, s->described->record->name, 0);
    vmg_section_of(r, "== trace", "events", has_trace ? list_last_events : NULL, 0);
}
