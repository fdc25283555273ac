/* The report's census of a heap. */
#include "cli/dump/sections.h"
#include "heap/queries.h"

bool vmg_report_heap(report *r, bool is_open) {
    vmg_session *s = r->session;
    snapshot *memory = r->view->memory;
    if (!is_open || s->machine->decoder_missing || !vmg_has_heap(s)) {
        if (is_open && !s->refused)
            vmg_note(s, "runtime %s does not describe its heap", s->described->record->name);
        if (vmg_json(s))
            vmg_json_string(s, "heap", NULL);
        vmg_end_section(r);
        return false;
    }
    if (vmg_json(s))
        vmg_json_open(s, "heap", "{");
    /* The census has a cache of its own, and the process is stopped throughout. */
    vmg_read_from(r, NULL);
    vmg_section_of(r, "== heap", "types", vmg_list_heap, r->options->all ? VMG_ALL : 0);
    vmg_read_from(r, memory);
    vmg_end_progress(r->view);
    if (vmg_json(s))
        vmg_json_close(s, "}");
    return true;
}
