/* forks HOW: makes 5 calls, and 7 in each of two children; "hang" then waits to be killed. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vmglass_hooks.h"

static vmg_item items[] = {VMG_TAG_INTEGER("integer", 1, 1, 1)};
VMG_RUNTIME("forks", items);
VMG_DEFINE_HOOKS("forks", VMG_ALL_EVENTS, "block");

static void work(const char *name, int times) {
    uintptr_t procedure = vmg_procedure(name, NULL, 0);
    for (int i = 0; i < times; i++) {
        VMG_HOOK_CALL(procedure, 0);
        VMG_HOOK_ALLOCATION(0, 100, procedure);
        VMG_HOOK_PROCEED(procedure);
    }
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    if (strcmp(how, "request") == 0)
        vmg_switch_on(VMG_PROFILE);
    work("parent", 5);
    for (int i = 0; i < 2; i++) {
        if (fork() == 0) {
            work("child", 7);
            exit(0);
        }
    }
    while (wait(NULL) > 0)
        continue;
    if (strcmp(how, "hang") == 0 && puts("ready") && !fflush(stdout) && getchar()) {
        work("late", 1);
        raise(SIGKILL);
    }
    if (strcmp(how, "full") == 0) {
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, 10});
    }
    return strcmp(how, "request") == 0 ? vmg_report(STDOUT_FILENO) : 0;
}
