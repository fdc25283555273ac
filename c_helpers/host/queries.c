/* Chooses among the queries that only the host has, and the walker's own. */
#include "heap/queries.h"
#include "host/host.h"
#include "stops/stops.h"
#include "tasks/tasks.h"

vmg_status vmg_run_host_query(vmg_session *s) {
    vmg_status status;
    if (vmg_run_stop_query(s, &status) || vmg_run_task_query(s, &status) ||
        vmg_run_heap_query(s, &status))
        return status;
    return vmg_run_query(s);
}
