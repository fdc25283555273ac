/* vmg_dump() and the finer dumps. */
#include "process/process.h"

static int result_of(vmg_session *s, vmg_status status) {
    if (status == VMG_REFUSED) {
        vmg_line(s, "%s", s->found.refusal);
        vmg_flush(s);
    }
    return s->aborted ? -1 : status != VMG_OK;
}

static int dump_one(int fd, lister *listing, unsigned frame) {
    machine_state newest;
    vmg_capture_state(&newest);
    workspace *w = vmg_claim_workspace(fd, &newest);
    if (!w)
        return -1;
    w->request.frame = frame;
    vmg_session *s = vmg_begin(&w->walker, &w->environment, &w->request);
    int result = result_of(s, vmg_run_listing(s, listing, NEEDS_ENGINE));
    vmg_release_workspace(w);
    return result;
}

int vmg_dump_zones(int fd) {
    return dump_one(fd, vmg_list_zones, 0);
}

int vmg_dump_registers(int fd) {
    return dump_one(fd, vmg_list_registers, 0);
}

int vmg_dump_backtrace(int fd) {
    return dump_one(fd, vmg_list_calls, 0);
}

int vmg_dump_frame(int fd, unsigned index) {
    return dump_one(fd, vmg_list_one_frame, index);
}

int vmg_dump_choices(int fd) {
    return dump_one(fd, vmg_list_choices, 0);
}

/* Prints the problems so far, and makes room for the next section's. */
static bool end_section(vmg_session *s) {
    bool damaged = result_of(s, vmg_finish(s)) != 0;
    vmg_forget_findings(s);
    s->refused = s->output->document_begun = false;
    return damaged;
}

static bool section(vmg_session *s, const char *title, lister *listing) {
    vmg_line(s, "-- %s", title);
    listing(s);
    return end_section(s);
}

static bool dump_engine(vmg_session *s) {
    vmg_put(s, "== ");
    vmg_show_engine(s);
    if (vmg_selection(s)->is_idle)
        return false;
    bool damaged = section(s, "zones", vmg_list_zones);
    damaged |= section(s, "registers", vmg_list_registers);
    if (vmg_stack_with_role(s, VMG_CALLS))
        damaged |= section(s, "backtrace", vmg_list_calls);
    if (vmg_stack_with_role(s, VMG_CHOICES))
        damaged |= section(s, "choice points", vmg_list_choices);
    return damaged;
}

static void dump_trace_tail(vmg_session *s) {
    enum { TAIL = 20 };
    record_cursor any = {0};
    if (!vmg_next_thread_record(s, &any))
        return;
    vmg_line(s, "== trace");
    vmg_list_events(s, -TAIL);
}

static bool dump_runtime(vmg_session *s, unsigned index) {
    enum { MOST_ENGINES = 256 };
    bool damaged = false;
    long long number = 0;
    if (vmg_open_runtime(s, index) && vmg_require_decoder(s)) {
        vmg_line(s, "=== vmglass: %s", s->described->record->name);
        for (; number < MOST_ENGINES && vmg_select_engine(s, number); number++)
            damaged |= dump_engine(s);
        if (number == MOST_ENGINES && vmg_select_engine(s, number))
            vmg_line(s, "... engines past the limit of %d are left out", MOST_ENGINES);
        dump_trace_tail(s);
    }
    return end_section(s) || damaged;
}

int vmg_dump_everything(int fd, const machine_state *newest) {
    workspace *w = vmg_claim_workspace(fd, newest);
    if (!w)
        return -1;
    vmg_session *s = vmg_begin(&w->walker, &w->environment, &w->request);
    bool damaged = false;
    for (unsigned index = 0; !index || vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index); index++)
        damaged |= dump_runtime(s, index);
    int result = s->aborted ? -1 : damaged;
    vmg_release_workspace(w);
    return result;
}

int vmg_dump(int fd) {
    machine_state newest;
    vmg_capture_state(&newest);
    return vmg_dump_everything(fd, &newest);
}
