/* Stops a process for a moment.
 *
 * The tracer is a thread that then ends, so the kernel lets the process go in the same way as if we
 * were killed. It sends no signal, and collects no stop, so a signal on its way is still delivered.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "cli/dump/dump.h"

enum { POLL_NANOSECONDS = 1000000, POLLS_IF_UNINTERRUPTIBLE = 200, MOST_POLLS = 3000 };

typedef struct tracer {
    vmg_program *program;
    int pid;
    void (*work)(void *context);
    void *context;
    bool is_in_namespace;
    int polls;
    ARRAY_OF(vmg_word) tried; /* sorted, up to the last listing */
} tracer;

static bool has_ended(int thread) {
    char state = vmg_thread_state(thread);
    return !state || state == 'Z' || state == 'X';
}

static bool seize(tracer *t, int id) {
    PUSH(t->tried) = (vmg_word)id;
    if (ptrace(PTRACE_SEIZE, id, NULL, NULL) != 0) {
        int error = errno;
        return has_ended(id) || vmg_explain_refusal(t->program, id, error);
    }
    ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
    PUSH(t->program->threads) = (program_thread){.id = id, .own_id = id};
    return true;
}

static bool seize_new_threads(tracer *t, DIR *tasks) {
    size_t known = t->tried.count;
    vmg_sort(t->tried.items, known, sizeof(vmg_word), vmg_by_first_word, NULL);
    rewinddir(tasks);
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        vmg_word id = strtoull(entry->d_name, NULL, 10);
        size_t below = vmg_count_up_to(t->tried.items, known, sizeof id, id);
        if (id && !(below && t->tried.items[below - 1] == id) && !seize(t, (int)id))
            return false;
    }
    return true;
}

/* False if the thread has ended. Its registers can be had once it has stopped. */
static bool await_stop(tracer *t, program_thread *thread) {
    vmg_word set[64];
    struct iovec registers = {set, sizeof set};
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGCHLD);
    while (ptrace(PTRACE_GETREGSET, thread->id, (void *)NT_PRSTATUS, &registers) != 0) {
        if (sigtimedwait(&stops, NULL, &(struct timespec){0, POLL_NANOSECONDS}) > 0)
            continue;
        if (has_ended(thread->id))
            return false;
        bool is_in_kernel = vmg_thread_state(thread->id) == 'D';
        if (++t->polls > (is_in_kernel ? POLLS_IF_UNINTERRUPTIBLE : MOST_POLLS)) {
            vmg_add_caveat(t->program, is_in_kernel,
                           is_in_kernel ? "LWP %d is in an uninterruptible wait, so its registers "
                                          "and C frames are unknown"
                                        : "LWP %d did not stop, so its stacks may be changing",
                           thread->id);
            return true;
        }
    }
    thread->has_registers =
        vmg_decode_registers(t->program->machine, set, registers.iov_len, &thread->registers);
    return true;
}

/* A thread that has not yet stopped may start another. */
static bool stop_every_thread(tracer *t, DIR *tasks) {
    vmg_program *p = t->program;
    for (size_t stopped = 0; seize_new_threads(t, tasks);) {
        if (stopped == p->threads.count)
            return stopped || vmg_fail_program(p, "process %d has ended", t->pid);
        for (size_t i = stopped; i < p->threads.count; i++) {
            program_thread thread = p->threads.items[i];
            if (t->is_in_namespace)
                thread.own_id = (int)vmg_status_number(thread.id, "NSpid:");
            if (await_stop(t, &thread))
                p->threads.items[stopped++] = thread;
        }
        p->threads.count = stopped;
    }
    return false;
}

static void *trace(void *context) {
    tracer *t = context;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", t->pid);
    DIR *tasks = opendir(path);
    if (!tasks) {
        vmg_explain_refusal(t->program, t->pid, errno);
        return NULL;
    }
    if (stop_every_thread(t, tasks)) {
        vmg_process_may_have_run(t->program);
        t->work(t->context);
    }
    closedir(tasks);
    return NULL;
}

bool vmg_while_paused(vmg_program *p, int pid, void (*work)(void *context), void *context) {
    /* Ctrl-Z must not stop us with the process in our hands. */
    static const int deferred[] = {SIGCHLD, SIGTSTP, SIGTTIN, SIGTTOU};
    long own_id = vmg_status_number(pid, "NSpid:");
    tracer t = {p, pid, work, context, .is_in_namespace = own_id > 0 && own_id != pid};
    sigset_t blocked;
    sigset_t before;
    pthread_t thread;
    sigemptyset(&blocked);
    for (size_t i = 0; i < LENGTH(deferred); i++)
        sigaddset(&blocked, deferred[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&thread, NULL, trace, &t);
    if (error)
        vmg_fail_program(p, "cannot start a thread: %s", strerror(error));
    else
        pthread_join(thread, NULL);
    sched_yield(); /* a thread that has woken on this processor goes before the report */
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(t.tried.items);
    return !*p->error;
}
