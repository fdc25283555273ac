/* The reports without GDB: on request, at exit, and from a watcher process. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recorders/recorder.h"

typedef struct reporter {
    workspace w;
    _Alignas(16) char scratch[256 << 20];
} reporter;

static char exit_path[PATH_MAX];
static pid_t reporting_process;
static bool has_watcher;

static int write_report(int fd, bool json) {
    machine_state newest;
    reporter *r = vmg_map_private(sizeof *r);
    if (!r) {
        errno = ENOMEM;
        return -1;
    }
    vmg_session *s = &r->w.walker.session;
    unsigned switches = (unsigned)LOAD(vmg_recorder_.switches);
    vmg_capture_state(&newest);
    vmg_init_workspace(&r->w, fd, &newest);
    scratch_arena memory = {.memory = r->scratch, .size = sizeof r->scratch};
    r->w.environment.scratch = (allocator){vmg_take_from_arena, &memory};
    r->w.request.flags = VMG_ALL | (json ? VMG_JSON : 0);
    bool opened = vmg_open_own_runtime(&r->w);
    vmg_begin_document(s);
    if (opened && (json || switches & VMG_ALLOCS || !(switches & VMG_PROFILE)))
        vmg_list_allocations(s);
    if (opened && (json || switches & VMG_PROFILE || !(switches & VMG_ALLOCS)))
        vmg_list_profile(s);
    int result = vmg_finish(s) == VMG_ABORTED ? -1 : 0;
    int saved_errno = errno;
    munmap(r, sizeof *r);
    errno = saved_errno;
    return result;
}

int vmg_report(int fd) {
    return write_report(fd, false);
}

static bool replace_file(const char *path, const char *temporary, bool json) {
    struct stat status;
    /* A device or a pipe is written to, not replaced. */
    bool in_place = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int fd = in_place ? open(path, O_WRONLY | O_CLOEXEC)
                      : open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    bool written = write_report(fd, json) == 0 && (in_place || fsync(fd) == 0);
    int error = errno;
    if (close(fd) == 0 && written && (in_place || rename(temporary, path) == 0))
        return true;
    error = written ? errno : error;
    if (!in_place)
        unlink(temporary);
    errno = error;
    return false;
}

int vmg_save_report(const char *path) {
    char temporary[PATH_MAX + 32];
    size_t length = strlen(path);
    vmg_text name = VMG_TEXT(temporary);
    vmg_print(&name, "%s.%d.tmp", path, (int)syscall(SYS_gettid));
    if (replace_file(path, temporary, length > 5 && vmg_same(path + length - 5, ".json")))
        return 0;
    vmg_complain("cannot save the report to %s: %s", path, strerror(errno));
    return -1;
}

/* A watcher saves the last report itself, once every process that shares the counters has gone. */
__attribute__((destructor(200))) static void at_exit(void) {
    if (reporting_process != getpid() || has_watcher)
        return;
    if (*exit_path)
        vmg_save_report(exit_path);
    else
        vmg_report(STDERR_FILENO);
}

void vmg_report_at_exit(const char *path) {
    vmg_text text = VMG_TEXT(exit_path);
    reporting_process = getpid();
    if (path)
        vmg_expand_path(&text, path);
}

static _Noreturn void watch(int lifeline, unsigned seconds) {
    struct pollfd ended = {lifeline, POLLIN, 0};
    /* In a session of its own, it outlives a Ctrl-C or a kill of the program's group. */
    setsid();
    for (int fd = 0; fd < 1024; fd++)
        if (fd != lifeline && fd != STDERR_FILENO)
            close(fd);
    int program = (int)syscall(SYS_pidfd_open, reporting_process, 0);
    vmg_recorder_.graphs = 0;
    for (bool last = false; !last;) {
        /* A daemon closes the lifeline with its other descriptors, so the program is watched too.
         */
        if (poll(&ended, 1, (int)seconds * 1000) > 0) {
            last = ended.fd == program || program < 0;
            ended.fd = program;
        }
        vmg_save_report(exit_path);
    }
    _exit(0);
}

void vmg_start_watcher(const char *path, unsigned seconds) {
    int lifeline[2];
    int status = 1;
    if (!path) {
        vmg_complain("VMGLASS_WATCH needs VMGLASS_REPORT to name a file");
        return;
    }
    if (pipe2(lifeline, O_CLOEXEC) != 0) {
        vmg_complain("cannot start the watcher: %s", strerror(errno));
        return;
    }
    /* Forked twice, so that the program's own wait() never sees it. */
    pid_t child = fork();
    if (child == 0) {
        pid_t watcher = fork();
        close(lifeline[1]);
        if (watcher == 0)
            watch(lifeline[0], seconds);
        _exit(watcher < 0);
    }
    has_watcher = child > 0 && (waitpid(child, &status, 0) < 0 || status == 0);
    close(lifeline[0]);
    if (!has_watcher)
        vmg_complain("cannot start the watcher");
}
