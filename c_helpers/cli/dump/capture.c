/* Copies what a process's report needs, in as short a pause as will do.
 *
 * The report itself says best what it needs, so it is first rehearsed on the running process. The
 * pause then only copies those pages again, and the C stacks. If the program has moved on to other
 * pages meanwhile, or keeps its state in registers, the rehearsal takes place inside a pause.
 * Either way the stacks that are shown are those of one moment. */
#define _GNU_SOURCE
#include "cli/dump/dump.h"
#include "host/profile.h"

enum { PAGES_WORTH_A_PAUSE = 32, MOST_STACK_PAGES = 64, RED_ZONE = 128 };

typedef struct capture {
    view *view;
    const dump_options *options;
    int status;
} capture;

static bool contexts_are_slow_to_find(view *v) {
    const vmg_request request = {.thread = -1, .engine = -1, .choice = -1};
    v->memory = &v->later;
    vmg_session *s = vmg_host_begin(v->host, &request);
    for (unsigned index = 0; !s->aborted && vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index);
         index++) {
        v->page_limit = 0;
        if (vmg_open_runtime(s, index) && s->machine->decoder.engines) {
            v->page_limit = v->later.addresses.count + PAGES_WORTH_A_PAUSE;
            vmg_select_engine(s, 0);
        }
        s->refused = false;
    }
    v->page_limit = 0;
    v->memory = &v->paused;
    vmg_clear_snapshot(&v->later);
    return s->aborted;
}

static int rehearse(const capture *c) {
    c->view->is_muted = true;
    int status = vmg_report(c->view, c->options);
    c->view->is_muted = false;
    return status;
}

/* A thread's own record lies at the top of its stack. The main thread's is below it. */
static void plan_c_stack(snapshot *memory, const register_set *registers) {
    const vmg_program *p = memory->program;
    vmg_word sp = registers->value[p->machine->stack_pointer];
    vmg_word most = (vmg_word)MOST_STACK_PAGES * VMG_PAGE_SIZE;
    vmg_word top = sp - p->below_stack.end < p->stack_top - p->below_stack.end ? p->stack_top
                   : registers->thread_pointer > sp ? registers->thread_pointer
                                                    : sp + most / 16;
    top = top - sp < most ? top : sp + most;
    for (vmg_word at = (sp - RED_ZONE) / VMG_PAGE_SIZE * VMG_PAGE_SIZE; at < top && top > sp;
         at += VMG_PAGE_SIZE)
        vmg_plan_page(memory, at);
}

static void copy_rehearsed_pages(void *context) {
    view *v = ((capture *)context)->view;
    FOR_EACH(thread, v->program->threads)
        if (thread->has_registers)
            plan_c_stack(&v->paused, &thread->registers);
    vmg_refresh_snapshot(&v->paused);
    v->paused.is_sealed = true;
}

/* Shows nothing unless the copy held all that was needed. */
static bool report_from_copy(const capture *c, const char *separator, int *status) {
    view *v = c->view;
    char *text = NULL;
    size_t size = 0;
    FILE *held = v->paused.overflowed ? NULL : open_memstream(&text, &size);
    if (!held)
        return false;
    v->out = held;
    v->aborts_at_miss = true;
    *status = vmg_report(v, c->options);
    v->aborts_at_miss = false;
    v->out = stdout;
    bool is_whole = !ferror(held) && !v->paused.has_missed;
    is_whole &= fclose(held) == 0;
    if (is_whole) {
        fputs(separator, stdout);
        fwrite(text, 1, size, stdout);
    }
    free(text);
    return is_whole;
}

static void rehearse_in_pause(void *context) {
    const capture *c = context;
    vmg_rebind_profiles(c->view->program);
    rehearse(c);
    c->view->paused.is_sealed = true;
}

static void report_in_pause(void *context) {
    capture *c = context;
    c->status = vmg_report(c->view, c->options);
}

/* A heap is too large to copy. The text waits, lest a full pipe keep the process stopped. */
static int report_on_heap(capture *c, const char *separator) {
    char *text = NULL;
    size_t size = 0;
    view *v = c->view;
    v->out = open_memstream(&text, &size);
    if (!v->out)
        xmalloc_failed(0);
    bool was_paused = vmg_while_paused(v->program, v->pid, report_in_pause, c);
    if (fclose(v->out) != 0)
        xmalloc_failed(size);
    v->out = stdout;
    fputs(was_paused ? separator : "", stdout);
    fwrite(text, 1, size, stdout);
    free(text);
    return c->status;
}

int vmg_report_on_process(view *v, const dump_options *options, const char *separator) {
    capture c = {v, options, EXIT_NO_REPORT};
    int status = EXIT_NO_REPORT;
    if (options->heap)
        return report_on_heap(&c, separator);
    v->reads_contexts_later = !options->hold && !options->tasks && contexts_are_slow_to_find(v);
    if (rehearse(&c) != EXIT_DAMAGED) {
        vmg_forget_threads(v);
        if (!vmg_while_paused(v->program, v->pid, copy_rehearsed_pages, &c))
            return EXIT_NO_REPORT;
        if (report_from_copy(&c, separator, &status))
            return status;
    }
    vmg_clear_snapshot(&v->paused);
    vmg_clear_snapshot(&v->later);
    vmg_forget_threads(v);
    if (!vmg_while_paused(v->program, v->pid, rehearse_in_pause, &c))
        return EXIT_NO_REPORT;
    fputs(separator, stdout);
    return vmg_report(v, options);
}
