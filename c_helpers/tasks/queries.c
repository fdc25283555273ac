/* The queries that this layer answers, or adds to. */
#include "tasks/tasks.h"

static void list_engines_and_waits(vmg_session *s) {
    wait_graph g;
    vmg_list_engines(s);
    if (vmg_wants(s, VMG_OWN_THREAD) || s->request->count == 1 || vmg_halted(s))
        return;
    vmg_survey_waits(s, SURVEY_THREADS | SURVEY_WAITING_TASKS, &g);
    vmg_list_waits(&g);
    vmg_free_waits(&g);
}

bool vmg_run_task_query(vmg_session *s, vmg_status *status) {
    const char *query = s->request->query;
    if (vmg_same(query, "engines"))
        *status = vmg_run_listing(s, list_engines_and_waits, NEEDS_RUNTIME);
    else if (vmg_same(query, "tasks"))
        *status = vmg_run_listing(s, vmg_list_tasks, NEEDS_DECODER);
    else if (vmg_same(query, "task"))
        *status = vmg_run_listing(s, vmg_list_one_task, NEEDS_DECODER);
    else
        return false;
    return true;
}
