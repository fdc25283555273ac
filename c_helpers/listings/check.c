/* vm check. */
#include "listings/listings.h"

static void show_counts(vmg_session *s, const check_counts *c) {
    vmg_word problems = s->found.problems_seen;
    vmg_say(s, "Checked %llu choice point%s and %llu frame%s", c->choices,
            c->choices == 1 ? "" : "s", c->frames, c->frames == 1 ? "" : "s");
    if (c->others)
        vmg_say(s, ", and %llu more of other stacks", c->others);
    if (c->engines != 1)
        vmg_say(s, ", in %lld engines", c->engines);
    if (problems)
        vmg_line(s, ": %llu problem%s.", problems, problems == 1 ? "" : "s");
    else
        vmg_line(s, ": no problems%s.", s->found.notes_seen ? " in what could be judged" : "");
}

void vmg_list_check_counts(vmg_session *s, const check_counts *counts) {
    vmg_begin_document(s);
    if (!vmg_json(s)) {
        show_counts(s, counts);
        return;
    }
    vmg_json_open(s, "checked", "{");
    vmg_json_count(s, "choices", counts->choices);
    vmg_json_count(s, "frames", counts->frames);
    vmg_json_count(s, "others", counts->others);
    vmg_json_number(s, "engines", counts->engines);
    vmg_json_close(s, "}");
}

void vmg_list_checks(vmg_session *s) {
    check_counts counts = vmg_check_every_engine(s);
    if (s->refused)
        return;
    vmg_settle_findings(s);
    vmg_list_check_counts(s, &counts);
}
