/* Shows on a terminal that long work goes on. */
#define _GNU_SOURCE
#include <time.h>
#include <unistd.h>

#include "cli/dump/dump.h"

enum { FIRST_AFTER_MS = 1000, EVERY_MS = 250 };

void vmg_show_progress(view *v, const char *work, vmg_word objects) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000;
    if (!v->progress_due)
        v->progress_due = now + FIRST_AFTER_MS;
    if (now < v->progress_due || !isatty(STDERR_FILENO))
        return;
    v->progress_due = now + EVERY_MS;
    v->shows_progress = true;
    fflush(v->out);
    fprintf(stderr, "\r%s: %llu objects\033[K", work, objects);
}

void vmg_end_progress(view *v) {
    if (v->shows_progress)
        fputs("\r\033[K", stderr);
    v->shows_progress = false;
}
