/* The report on one program, from its first line to its last. */
#include "cli/dump/sections.h"

static void list_heading(report *r, const char *signature) {
    vmg_session *s = r->session;
    const loaded_module *executable = vmg_executable(r->view->program);
    const char *path = executable ? executable->path : NULL;
    const char *signal_name = vmg_signal_name(r->view->program->signal.number);
    vmg_begin_document(s);
    if (vmg_json(s)) {
        vmg_json_string(s, "signature", signature);
        vmg_json_string(s, "signal", signal_name);
        vmg_json_optional(s, "pid", r->view->pid > 0, r->view->pid);
        vmg_json_string(s, "executable", path);
    } else {
        vmg_line(s, signal_name ? "Signature %s, %s" : "Signature %s", signature, signal_name);
        vmg_line(s, path ? "Process %d, %s" : "Process %d", r->view->pid, path);
    }
    vmg_report_fault(r);
}

/* Whether the first runtime's first backtrace will be the first thread's. */
static bool engine_shows_first_thread(vmg_session *s) {
    bool shows = vmg_open_runtime(s, 0) && vmg_require_decoder(s) &&
                 vmg_select_requested_engine(s, true) && s->thread == 0 &&
                 !vmg_selection(s)->is_idle && vmg_stack_with_role(s, VMG_CALLS);
    s->refused = false;
    return shows;
}

static void report_stacks(report *r, bool is_open) {
    if (is_open) {
        (r->options->tasks ? vmg_report_tasks : vmg_report_engines)(r);
        return;
    }
    vmg_section_of(r, "", r->options->tasks ? "tasks" : "engines", NULL, 0);
    vmg_report_no_waits(r);
    vmg_section_of(r, "", "events", NULL, 0);
    if (vmg_json(r->session))
        vmg_json_string(r->session, "checked", NULL);
}

/* A program that no profile fits is not damaged: it holds no runtime that we can read. */
static bool report_runtime(report *r, const record *entry, unsigned index) {
    vmg_session *s = r->session;
    char summary[256];
    vmg_text text = VMG_TEXT(summary);
    profile_account account;
    bool is_open = vmg_open_runtime(s, index);
    if (!is_open && entry->is_profile) {
        s->refused = false;
        vmg_note(s, "%s", vmg_refusal_as_clause(s));
        vmg_end_section(r);
        return false;
    }
    if (is_open && s->machine->decoder.summary)
        s->machine->decoder.summary(s, &text);
    vmg_mark_cut(&text);
    vmg_read_profile_account(s, entry, &account);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "name", entry->name);
        vmg_json_string(s, "summary", summary);
        vmg_json_string(s, "profile", account.title);
    } else {
        vmg_line(s, "=== vmglass: %s", entry->name);
        if (*summary || *account.title)
            vmg_line(s, "%s%s%s", summary,
                     !*account.title ? ""
                     : *summary      ? "; by the profile "
                                     : "By the profile ",
                     account.title);
    }
    if (is_open)
        vmg_require_decoder(s);
    bool has_heap = r->options->heap && vmg_report_heap(r, is_open);
    bool shows_stacks = !r->options->heap || r->options->tasks;
    if (shows_stacks)
        report_stacks(r, is_open);
    if (vmg_json(s))
        vmg_json_close(s, "}");
    return has_heap || shows_stacks;
}

static bool report_runtimes(report *r) {
    vmg_session *s = r->session;
    const record *entry;
    bool has_runtime = false;
    unsigned index = 0;
    vmg_begin_list(s, "runtimes");
    for (; (entry = vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index)); index++)
        has_runtime |= report_runtime(r, entry, index);
    vmg_end_list(s);
    if (index || vmg_json(s))
        return has_runtime;
    const loaded_module *executable = vmg_executable(r->view->program);
    vmg_line(s, "=== vmglass");
    if (r->view->program->core && (!executable || executable->file->is_partial))
        vmg_line(s, "No runtime was recognised without the executable. Give the one that ran, with "
                    "`vmglass dump PROGRAM CORE` or --sysroot.");
    else
        vmg_list_info(s);
    return has_runtime;
}

int vmg_report(view *v, const dump_options *options) {
    char signature[SIGNATURE_SIZE];
    report r;
    vmg_begin_report(&r, v, options);
    vmg_session *s = r.session;
    vmg_keep_findings(&r);
    size_t findings_of_files = r.findings.count;
    vmg_find_signature(v, s, signature);
    bool is_whole = !options->tasks && !options->heap;
    bool shows_thread =
        !vmg_json(s) && is_whole && v->program->threads.count && !engine_shows_first_thread(s);
    vmg_forget_findings(s);
    list_heading(&r, signature);
    if (findings_of_files && !vmg_json(s))
        vmg_list_findings(&r);
    if (shows_thread)
        vmg_report_thread(&r, 0);
    bool has_runtime = report_runtimes(&r);
    if (is_whole)
        vmg_report_threads(&r);
    if (v->paused.overflowed && !v->program->core)
        vmg_problem(s, 0,
                    "the stacks are past the limit of %d MB that is copied, so the rest was read "
                    "after the program had resumed; dump a core instead",
                    LARGEST_SNAPSHOT >> 20);
    else if (v->paused.has_missed)
        vmg_note(s, "some memory was read after the program had resumed");
    vmg_end_section(&r);
    if (vmg_json(s))
        vmg_json_count(s, "omitted", s->output->omitted);
    vmg_list_findings(&r);
    vmg_end_report(&r);
    return r.has_problems ? EXIT_DAMAGED : has_runtime ? EXIT_SOUND : EXIT_NO_RUNTIME;
}
