/* twostack [-t THREADS] [-r THREADS] [-c CONTEXTS] [-s SEGMENT_WORDS] [-a ACTION] PROCEDURE N
 *
 * -t threads wait at their first stop until the main one is done, -r threads race it to the end,
 * and -c contexts are suspended at their first stop. ACTION is what the main thread does at a stop.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "machine.h"

engine *engines[MAX_ENGINES];
context *suspended;
_Thread_local engine *this_engine;

static engine all_engines[MAX_ENGINES];
static procedure *program;
static long argument;
static const char *action = "";
static pthread_barrier_t meeting;
static long waiting_threads;
static int *volatile nowhere = (int *)8;

/* A place for breakpoints. */
__attribute__((noinline)) void checkpoint(value first);
void checkpoint(value first) {
    __asm__ volatile("" : : "r"(first) : "memory");
}

static void act(engine *e) {
    if (strcmp(action, "print") == 0) {
        print_stacks(e);
        print_edge_counts();
        fflush(stdout);
    }
    if (strcmp(action, "dump") == 0)
        vmg_dump(STDOUT_FILENO);
    if (strcmp(action, "abort") == 0)
        abort();
    if (strcmp(action, "crash") == 0)
        *nowhere = 0;
    if (strcmp(action, "pause") == 0 && puts("paused") && !fflush(stdout))
        getchar();
    checkpoint(e->now.r[0]);
}

static engine *adopt_engine(long number) {
    this_engine = &all_engines[number];
    this_engine->thread_id = syscall(SYS_gettid);
    return this_engine;
}

static void *work(void *number) {
    engine *e = adopt_engine((long)number);
    start(e, new_context("worker"), program,
          INTEGER(argument + ((long)number <= waiting_threads ? (long)number : 0)));
    if ((long)number <= waiting_threads) {
        run(e);
        pthread_barrier_wait(&meeting);
        pthread_barrier_wait(&meeting);
    }
    while (run(e))
        continue;
    e->context = NULL;
    return NULL;
}

static void suspend_one(engine *e, long number) {
    context *c = new_context("coroutine");
    start(e, c, program, INTEGER(argument + number));
    run(e);
    c->saved = e->now;
    c->next = suspended;
    suspended = c;
    e->context = NULL;
}

static void run_all(long threads, long contexts) {
    pthread_t workers[MAX_ENGINES];
    engine *e = adopt_engine(0);
    for (long i = 0; i <= threads; i++)
        engines[i] = &all_engines[i];
    for (long i = 1; i <= contexts; i++)
        suspend_one(e, i);
    pthread_barrier_init(&meeting, NULL, (unsigned)waiting_threads + 1);
    for (long i = 1; i <= threads; i++)
        if (pthread_create(&workers[i], NULL, work, (void *)i) != 0)
            abort();
    pthread_barrier_wait(&meeting);
    start(e, new_context("main"), program, INTEGER(argument));
    while (run(e))
        act(e);
    pthread_barrier_wait(&meeting);
    for (long i = 1; i <= threads; i++)
        pthread_join(workers[i], NULL);
    printf("%s(%ld) = %ld\n", program->name, argument, (long)e->now.r[0] / 4);
}

int main(int argc, char **argv) {
    long racing_threads = 0;
    long contexts = 0;
    for (int option; (option = getopt(argc, argv, "t:r:c:s:a:")) > 0 && option != '?';) {
        long number = strtol(optarg, NULL, 10);
        waiting_threads = option == 't' ? number : waiting_threads;
        racing_threads = option == 'r' ? number : racing_threads;
        contexts = option == 'c' ? number : contexts;
        segment_words = option == 's' && number >= 16 ? (size_t)number : segment_words;
        action = option == 'a' ? optarg : action;
    }
    for (int i = 0; optind + 2 == argc && i < procedure_count; i++)
        if (procedures[i].frame_class == DET &&
            strncmp(procedures[i].name, argv[optind], strlen(argv[optind])) == 0)
            program = &procedures[i];
    if (!program || waiting_threads < 0 || racing_threads < 0 ||
        waiting_threads + racing_threads >= MAX_ENGINES) {
        fputs("usage: twostack [OPTIONS] queens|first|sum|deep|fib|apply N\n", stderr);
        return 2;
    }
    argument = strtol(argv[optind + 1], NULL, 10);
    vmg_install_crash_handler(STDERR_FILENO);
    assemble();
    run_all(waiting_threads + racing_threads, contexts);
    return 0;
}
