/* What every listing begins and ends with. */
#include "listings/listings.h"

void vmg_begin_document(vmg_session *s) {
    if (vmg_json(s) && !s->output->document_begun)
        vmg_json_close(s, "{\"schema\": 1");
    s->output->document_begun = true;
}

void vmg_begin_list(vmg_session *s, const char *key) {
    vmg_begin_document(s);
    if (vmg_json(s))
        vmg_json_open(s, key, "[");
}

void vmg_end_list(vmg_session *s) {
    if (vmg_json(s))
        vmg_json_close(s, "]");
}

void vmg_list_problem(vmg_session *s, const char *message, vmg_word address) {
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "message", message);
        vmg_json_address(s, "address", address);
        vmg_json_close(s, "}");
    } else {
        vmg_line(s, address ? "Problem: %s (at 0x%llx)." : "Problem: %s.", message, address);
    }
}

void vmg_list_note(vmg_session *s, const char *note) {
    if (vmg_json(s))
        vmg_json_string(s, NULL, note);
    else
        vmg_line(s, "Note: %s.", note);
}

static void list_notes(vmg_session *s) {
    const findings *f = &s->found;
    vmg_begin_list(s, "notes");
    for (unsigned i = 0; i < f->notes_seen && i <= MAX_NOTES; i++)
        vmg_list_note(s, i < MAX_NOTES ? f->notes[i].message : MORE_NOTES);
    vmg_end_list(s);
}

static void list_problems(vmg_session *s) {
    const findings *f = &s->found;
    vmg_begin_list(s, "problems");
    for (unsigned i = 0; i < f->problem_count; i++)
        vmg_list_problem(s, f->problems[i].message, f->problems[i].address);
    if (f->problems_seen > f->problem_count) {
        char message[64];
        vmg_text text = VMG_TEXT(message);
        vmg_print(&text, MORE_PROBLEMS, f->problems_seen - f->problem_count);
        vmg_list_problem(s, message, 0);
    }
    if (s->refused)
        vmg_list_problem(s, f->refusal, 0);
    vmg_end_list(s);
}

vmg_status vmg_finish(vmg_session *s) {
    vmg_ask_caveats(s);
    vmg_settle_findings(s);
    if (s->refused && !s->output->document_begun)
        return s->aborted ? VMG_ABORTED : VMG_REFUSED;
    vmg_begin_document(s);
    if (vmg_json(s)) {
        vmg_json_count(s, "omitted", s->output->omitted);
        vmg_json_bool(s, "omitted_is_exact", !s->output->omitted_is_a_floor);
    }
    list_notes(s);
    list_problems(s);
    vmg_put(s, vmg_json(s) ? "}\n" : "");
    vmg_flush(s);
    return s->aborted ? VMG_ABORTED : s->found.problems_seen || s->refused ? VMG_DAMAGED : VMG_OK;
}
