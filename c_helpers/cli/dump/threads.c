/* The report's account of the signal, and of threads that run no engine. */
#define _GNU_SOURCE
#include <signal.h>

#include "cli/dump/sections.h"

static bool has_address(const fatal_signal *fault) {
    return fault->code > 0 && fault->code != SI_KERNEL &&
           (fault->number == SIGSEGV || fault->number == SIGBUS || fault->number == SIGILL ||
            fault->number == SIGFPE);
}

static bool has_sender(const fatal_signal *fault) {
    return fault->sender > 0 &&
           (fault->code == SI_USER || fault->code == SI_TKILL || fault->code == SI_QUEUE);
}

static const char *cause_of(const fatal_signal *fault) {
    static const struct {
        int number, code;
        const char *cause;
    } causes[] = {
        {SIGSEGV, SEGV_MAPERR, "nothing is mapped there"},
        {SIGSEGV, SEGV_ACCERR, "the mapping does not permit it"},
        {SIGSEGV, SI_KERNEL, "the kernel gave no address, as for a pointer that cannot be one"},
        {SIGBUS, BUS_ADRALN, "it is misaligned"},
        {SIGBUS, BUS_ADRERR, "nothing backs the mapping, as past the end of a file"},
        {SIGFPE, FPE_INTDIV, "an integer was divided by zero"},
    };
    if (fault->number == SIGSTOP)
        return "it did not crash, but was stopped for the core, as gcore does";
    for (size_t i = 0; i < LENGTH(causes); i++)
        if (causes[i].number == fault->number && causes[i].code == fault->code)
            return causes[i].cause;
    return NULL;
}

static void json_fault(vmg_session *s, const fatal_signal *fault) {
    vmg_json_open(s, "fault", "{");
    vmg_json_number(s, "number", fault->number);
    vmg_json_number(s, "code", fault->code);
    if (has_address(fault))
        vmg_json_word(s, "address", fault->address);
    else
        vmg_json_string(s, "address", NULL);
    vmg_json_optional(s, "sender", has_sender(fault), fault->sender);
    vmg_json_string(s, "cause", cause_of(fault));
    vmg_json_close(s, "}");
}

void vmg_report_fault(report *r) {
    vmg_session *s = r->session;
    const fatal_signal *fault = &r->view->program->signal;
    const char *name = vmg_signal_name(fault->number);
    if (vmg_json(s) && fault->number)
        json_fault(s, fault);
    else if (vmg_json(s))
        vmg_json_string(s, "fault", NULL);
    if (vmg_json(s) || !fault->number)
        return;
    if (name)
        vmg_say(s, "Thread 1 got %s", name);
    else
        vmg_say(s, "Thread 1 got signal %d", fault->number);
    if (has_address(fault))
        vmg_say(s, " at address 0x%llx", fault->address);
    if (has_sender(fault))
        vmg_say(s, fault->sender == r->view->pid ? " from its own process" : " from process %d",
                fault->sender);
    vmg_line(s, cause_of(fault) ? ": %s." : ".", cause_of(fault));
}

static void list_c_frames(report *r, size_t thread, bool is_wanted) {
    vmg_word omitted = r->session->output->omitted;
    r->session->thread = (long long)thread;
    vmg_section_of(r, "-- backtrace", "frames", is_wanted ? vmg_list_c_calls : NULL,
                   r->options->all ? VMG_ALL : 0);
    r->session->output->omitted = omitted;
    r->thread_was_shown[thread] = true;
}

static void show_heading(report *r, size_t thread) {
    vmg_line(r->session, "== Thread %llu (LWP %d)", (vmg_word)thread + 1,
             r->view->program->threads.items[thread].id);
}

void vmg_report_thread(report *r, size_t thread) {
    show_heading(r, thread);
    list_c_frames(r, thread, true);
}

static void name_follower(report *r, size_t thread, const void *unused) {
    (void)unused;
    vmg_say(r->session, "%llu", (vmg_word)thread + 1);
}

static void show_other_threads(report *r, size_t count) {
    member *members = xcalloc(count, sizeof *members);
    bool is_first = true;
    for (size_t i = 0; i < count && !r->options->all; i++)
        members[i].key = r->thread_was_shown[i] ? 0 : vmg_key_of_thread(r, i);
    vmg_group(members, count);
    for (size_t i = 0; i < count; i++) {
        if (r->thread_was_shown[i] || members[i].is_follower)
            continue;
        if (is_first)
            vmg_line(r->session, "=== other threads");
        is_first = false;
        show_heading(r, i);
        vmg_show_followers(r, members, i, name_follower, NULL);
        list_c_frames(r, i, true);
    }
    free(members);
}

void vmg_report_threads(report *r) {
    vmg_session *s = r->session;
    const vmg_program *p = r->view->program;
    if (!vmg_json(s)) {
        show_other_threads(r, p->threads.count);
        return;
    }
    vmg_begin_list(s, "threads");
    for (size_t i = 0; i < p->threads.count; i++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_count(s, "thread", i + 1);
        vmg_json_number(s, "lwp", p->threads.items[i].id);
        vmg_json_bool(s, "has_engine", r->thread_was_shown[i]);
        list_c_frames(r, i, !r->thread_was_shown[i]);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
}
