/* The report's part on tasks, and on who waits for whom. */
#include "cli/dump/sections.h"
#include "tasks/tasks.h"

static bool has_something_to_say(const wait_graph *g) {
    return g->deadlocks.count || (g->waits.count && g->waits.items->waiter->kind != TASK_ACTOR);
}

/* Returns whether it was read without a hitch. */
static bool survey_later(report *r, wait_graph *g) {
    vmg_session *s = r->session;
    vmg_read_from(r, &r->view->later);
    vmg_survey_waits(s, SURVEY_WAITING_TASKS, g);
    bool is_clean = !s->found.problems_seen && !s->found.notes_seen;
    vmg_forget_findings(s);
    return is_clean;
}

/* Pages from different moments can make a cycle that never was. A true one is still there when all
 * is read afresh. */
static void list_deadlocks_later(report *r, bool has_title) {
    vmg_session *s = r->session;
    wait_graph g;
    bool is_clean = survey_later(r, &g);
    if (g.deadlocks.count) {
        wait_graph first = g;
        vmg_clear_snapshot(&r->view->later);
        is_clean = survey_later(r, &g);
        vmg_keep_lasting_deadlocks(&g, &first);
        vmg_free_waits(&first);
    }
    if (g.deadlocks.count && !has_title && !vmg_json(s))
        vmg_line(s, "== waits");
    vmg_list_deadlocks(&g);
    if (!is_clean)
        vmg_note(s,
                 "not every task could be searched for deadlocks; --tasks reads them in a pause");
    else if (g.deadlocks.count)
        vmg_note(s, "tasks were read after the program had resumed; --tasks reads them in a pause");
    vmg_end_section(r);
    vmg_free_waits(&g);
    vmg_read_from(r, &r->view->paused);
}

void vmg_report_waits(report *r) {
    vmg_session *s = r->session;
    const view *v = r->view;
    wait_graph g;
    vmg_survey_waits(s, SURVEY_THREADS | (v->reads_contexts_later ? 0 : SURVEY_WAITING_TASKS), &g);
    bool has_title = !vmg_json(s) && has_something_to_say(&g);
    if (has_title)
        vmg_line(s, "== waits");
    r->request.flags |= r->options->all ? VMG_ALL : 0;
    vmg_list_thread_waits(&g);
    vmg_begin_list(s, "deadlocks");
    vmg_list_deadlocks(&g);
    vmg_end_section(r);
    if (v->reads_contexts_later && !v->is_muted && g.decoder.task_waits)
        list_deadlocks_later(r, has_title);
    vmg_end_list(s);
    r->request.flags &= ~(uint64_t)VMG_ALL;
    vmg_free_waits(&g);
}

void vmg_report_no_waits(report *r) {
    vmg_list_waits(&(wait_graph){.session = r->session});
}

void vmg_report_tasks(report *r) {
    bool is_readable = !r->session->machine->decoder_missing;
    bool is_brief = r->view->is_muted && !r->options->locals;
    vmg_section_of(r, "== tasks", "tasks",
                   !is_readable ? NULL
                   : is_brief   ? vmg_rehearse_tasks
                                : vmg_list_tasks,
                   (r->options->all ? VMG_ALL : 0) | (r->options->locals ? VMG_FULL : 0));
    if (!is_readable)
        vmg_report_no_waits(r);
}
