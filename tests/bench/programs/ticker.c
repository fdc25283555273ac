/* A thread for the target of a dump, which measures the longest time that it was stopped. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

long take_longest_gap(void);
int start_ticker(void);

static atomic_long longest;

static long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static long times_blocked(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

/* A stop ends the wait early, or blocks the thread a second time, which may be seen a round late.
 * Other rounds are long only because the machine is busy. */
static void *tick(void *unused) {
    sigset_t none;
    sigemptyset(&none);
    prctl(PR_SET_TIMERSLACK, 1);
    for (long before = nanoseconds(), blocked = times_blocked(), last_gap = 0;;) {
        sigtimedwait(&none, NULL, &(struct timespec){0, 30000});
        bool was_interrupted = errno == EINTR;
        long blocked_now = times_blocked();
        long now = nanoseconds();
        long gap = now - before > last_gap ? now - before : last_gap;
        if ((was_interrupted || blocked_now - blocked > 1) && gap > longest)
            longest = gap;
        last_gap = now - before;
        before = now;
        blocked = blocked_now;
    }
    return unused;
}

long take_longest_gap(void) {
    return atomic_exchange(&longest, 0);
}

int start_ticker(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, tick, NULL);
}
