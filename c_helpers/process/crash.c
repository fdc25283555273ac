/* The opt-in crash handler. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "process/process.h"

static const struct {
    int number;
    const char *name;
} fatal[] = {{SIGSEGV, "SIGSEGV"},
             {SIGBUS, "SIGBUS"},
             {SIGILL, "SIGILL"},
             {SIGFPE, "SIGFPE"},
             {SIGABRT, "SIGABRT"}};

static struct sigaction previous[LENGTH(fatal)];
static atomic_int dump_fd;
static atomic_bool dumping;
static atomic_bool passing_on;
static atomic_bool stack_taken;
static _Alignas(16) char own_stack[VMG_CRASH_STACK_SIZE];

/* A second crashing thread would kill the process halfway through the first one's dump. */
static bool take_turn(void) {
    for (int waits = 0; waits < 1000; waits++) {
        if (!atomic_exchange(&dumping, true))
            return true;
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    }
    return false;
}

static void dump(const char *signal_name, const void *context) {
    char buffer[64];
    vmg_text heading = VMG_TEXT(buffer);
    machine_state newest;
    if (!take_turn())
        return;
    vmg_state_from_signal(&newest, context);
    vmg_print(&heading, "vmglass: caught %s\n", signal_name);
    if (vmg_write_all(dump_fd, buffer, heading.length))
        vmg_dump_everything(dump_fd, &newest);
    atomic_store(&dumping, false);
}

static void pass_on(int number, const struct sigaction *old, siginfo_t *info, void *context) {
    bool was_sent = info->si_code <= 0;
    if (old->sa_handler == SIG_IGN && was_sent)
        return;
    if (old->sa_handler == SIG_DFL || old->sa_handler == SIG_IGN || old->sa_flags & SA_RESETHAND)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (old->sa_handler == SIG_DFL || old->sa_handler == SIG_IGN) {
        /* A fault happens again on return, so the core shows the real instruction. */
        if (was_sent)
            raise(number);
        return;
    }
    /* Returning from this handler puts the mask back. */
    sigprocmask(SIG_BLOCK, &old->sa_mask, NULL);
    if (old->sa_flags & SA_SIGINFO)
        old->sa_sigaction(number, info, context);
    else
        old->sa_handler(number);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    size_t i = 0;
    while (i + 1 < LENGTH(fatal) && fatal[i].number != number)
        i++;
    /* The earlier handler's own abort() is the same crash. */
    if (number != SIGABRT || !passing_on)
        dump(fatal[i].name, context);
    errno = saved_errno;
    passing_on = true;
    pass_on(number, &previous[i], info, context);
    passing_on = false;
}

int vmg_use_crash_stack(void *memory, size_t size) {
    if (size < VMG_CRASH_STACK_SIZE) {
        errno = EINVAL;
        return -1;
    }
    return sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = size}, NULL);
}

int vmg_install_crash_handler(int fd) {
    stack_t current;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (sigaltstack(NULL, &current) != 0)
        return -1;
    bool needs_stack = current.ss_flags & SS_DISABLE || current.ss_size < VMG_CRASH_STACK_SIZE / 2;
    if (needs_stack && !atomic_exchange(&stack_taken, true) &&
        vmg_use_crash_stack(own_stack, sizeof own_stack) != 0)
        return -1;
    dump_fd = fd;
    /* A closed pipe must not turn the crash into a death that leaves no core. */
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGPIPE);
    for (size_t i = 0; i < LENGTH(fatal); i++) {
        struct sigaction old;
        if (sigaction(fatal[i].number, &action, &old) != 0)
            return -1;
        if (old.sa_sigaction != on_signal)
            previous[i] = old;
    }
    return 0;
}
