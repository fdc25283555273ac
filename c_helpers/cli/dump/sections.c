/* Runs the walker's listings as parts of one report, and gathers their findings. */
#include "cli/dump/sections.h"

#include <libiberty/hashtab.h>

enum { ELEMENTS = 200, DEPTH = 20 };

static hashval_t hash_finding(const void *one) {
    const finding *found = one;
    return htab_hash_string(found->message) + (hashval_t)vmg_hash(found->address);
}

static int same_finding(const void *one, const void *other) {
    const finding *a = one;
    const finding *b = other;
    return a->address == b->address && a->is_note == b->is_note && vmg_same(a->message, b->message);
}

static void free_finding(void *found) {
    free(((finding *)found)->message);
    free(found);
}

void vmg_begin_report(report *r, view *v, const dump_options *options) {
    *r = (report){
        .view = v,
        .options = options,
        .request = {.flags = VMG_WITH_SOURCE | VMG_NATIVE_SOURCE | (options->json ? VMG_JSON : 0),
                    .engine = -1,
                    .choice = -1,
                    .elements = ELEMENTS,
                    .depth = DEPTH},
        .thread_was_shown = xcalloc(v->program->threads.count + 1, sizeof(bool)),
        .known_findings = htab_create(13, hash_finding, same_finding, free_finding)};
    r->session = vmg_host_begin(v->host, &r->request);
}

void vmg_end_report(report *r) {
    vmg_flush(r->session);
    htab_delete(r->known_findings);
    free(r->findings.items);
    free(r->thread_was_shown);
}

void vmg_read_from(report *r, snapshot *memory) {
    r->view->memory = memory;
    vmg_forget_target(r->session);
}

static void show_finding(report *r, finding *found) {
    found->was_shown = true;
    if (found->is_note)
        vmg_list_note(r->session, found->message);
    else
        vmg_list_problem(r->session, found->message, found->address);
}

static void keep(report *r, finding found, bool shows) {
    finding **slot = (finding **)htab_find_slot(r->known_findings, &found, INSERT);
    if (*slot)
        free(found.message);
    else
        PUSH(r->findings) = *slot = xmemdup(&found, sizeof found, sizeof found);
    r->has_problems |= !found.is_note;
    if (shows && !r->options->json)
        show_finding(r, *slot);
}

static void keep_note(report *r, const char *message, bool shows) {
    keep(r, (finding){.message = xstrdup(message), .is_note = true}, shows);
}

/* What is read while the program runs may be torn, which cannot be told from damage. */
static void keep_problem(report *r, const char *message, vmg_word address, bool shows) {
    bool is_late = r->view->memory == &r->view->later;
    r->saw_torn_context |= is_late;
    if (is_late)
        keep_note(r, TORN_CONTEXTS, shows);
    else
        keep(r, (finding){.message = xstrdup(message), .address = address}, shows);
}

static bool take_findings(report *r, bool shows) {
    vmg_session *s = r->session;
    findings *f = &s->found;
    vmg_ask_caveats(s);
    vmg_settle_findings(s);
    for (unsigned i = 0; i < f->notes_seen && i <= MAX_NOTES; i++)
        keep_note(r, i < MAX_NOTES ? f->notes[i].message : MORE_NOTES, shows);
    for (unsigned i = 0; i < f->problem_count; i++)
        keep_problem(r, f->problems[i].message, f->problems[i].address, shows);
    if (f->problems_seen > f->problem_count) {
        char *rest = xasprintf(MORE_PROBLEMS, f->problems_seen - f->problem_count);
        keep_problem(r, rest, 0, shows);
        free(rest);
    }
    if (s->refused)
        keep_problem(r, vmg_refusal_as_clause(s), 0, shows);
    bool was_well = !f->problems_seen && !s->refused;
    s->refused = false;
    vmg_forget_findings(s);
    return was_well;
}

void vmg_end_section(report *r) {
    take_findings(r, true);
}

bool vmg_keep_findings(report *r) {
    return take_findings(r, false);
}

static vmg_word bytes_written(const report *r) {
    return r->view->written + r->session->output->length;
}

void vmg_section_of(report *r, const char *title, const char *key, lister *listing,
                    uint64_t flags) {
    vmg_session *s = r->session;
    if (listing && !vmg_json(s))
        vmg_line(s, "%s", title);
    vmg_word before = bytes_written(r);
    r->request.flags |= flags;
    if (listing)
        listing(s);
    r->request.flags &= ~flags;
    if (bytes_written(r) == before) {
        vmg_begin_list(s, key);
        vmg_end_list(s);
    }
    vmg_end_section(r);
}

void vmg_list_findings(report *r) {
    for (int is_note = 1; is_note >= 0; is_note--) {
        vmg_begin_list(r->session, is_note ? "notes" : "problems");
        FOR_EACH(found, r->findings)
            if ((*found)->is_note == is_note && !(*found)->was_shown)
                show_finding(r, *found);
        vmg_end_list(r->session);
    }
}
