/* Ways for C to crash under Python. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

int read_through(const int *pointer);
int call_back(int (*callback)(void));
int call_null(void);
int fault_in_own_thread(void);
int fault_with_handler(void);
int recurse(int depth);

static int (*volatile nothing)(void);
static const int *volatile nowhere = (const int *)0x18;

static inline __attribute__((always_inline)) int load(const int *pointer) {
    return *(const volatile int *)pointer; /* the load */
}

__attribute__((noinline)) int read_through(const int *pointer) {
    return load(pointer) + 1; /* the inlined call */
}

int call_back(int (*callback)(void)) {
    return callback() + 1;
}

int call_null(void) {
    return nothing() + 1;
}

static void *own_thread(void *unused) {
    return (char *)unused + read_through(nowhere);
}

int fault_in_own_thread(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, own_thread, NULL) || pthread_join(thread, NULL);
}

static void give_up(int number) {
    (void)number;
    abort();
}

int fault_with_handler(void) {
    static char own_stack[1 << 16];
    sigaltstack(&(stack_t){own_stack, 0, sizeof own_stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_ONSTACK}, NULL);
    return read_through(nowhere) + 1;
}

int recurse(int depth) {
    volatile int kept = depth;
    return kept < 0 ? 0 : recurse(depth + 1) + kept;
}
