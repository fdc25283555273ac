/* A thread for the target of a dump, which measures the longest time that it was kept from running.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <time.h>

long take_longest_gap(void);
int start_ticker(void);

static atomic_long longest;

static long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void *tick(void *unused) {
    prctl(PR_SET_TIMERSLACK, 1);
    for (long before = nanoseconds();;) {
        nanosleep(&(struct timespec){0, 30000}, NULL);
        long now = nanoseconds();
        if (now - before > longest)
            longest = now - before;
        before = now;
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
