/* A live process, through /proc, which also serves files that were deleted or are in a container.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#include "host/program.h"

static FILE *open_in_proc(int pid, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return fopen(path, "re");
}

long vmg_status_number(int thread, const char *key) {
    FILE *status = open_in_proc(thread, "status");
    char line[256];
    long number = -1;
    while (status && fgets(line, sizeof line, status))
        if (vmg_after(line, key) && strrchr(line, '\t'))
            number = strtol(strrchr(line, '\t'), NULL, 10);
    if (status)
        fclose(status);
    return number;
}

/* The fields of its stat file that follow its name, which may hold anything; empty if it has gone.
 */
static const char *stat_fields(int thread, char *line, size_t size) {
    FILE *file = open_in_proc(thread, "stat");
    line[file ? fread(line, 1, size - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    const char *name_end = strrchr(line, ')');
    return name_end && name_end[1] ? name_end + 2 : "";
}

char vmg_thread_state(int thread) {
    char line[1024];
    return *stat_fields(thread, line, sizeof line);
}

/* Rounded up, so that a file that was written just before is not taken to be newer. */
static struct timespec start_time(int pid) {
    enum { FIELDS_BEFORE_START = 19 };
    char line[1024];
    const char *field = stat_fields(pid, line, sizeof line);
    for (int i = 0; i < FIELDS_BEFORE_START && strchr(field, ' '); i++)
        field = strchr(field, ' ') + 1;
    struct timespec now;
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    clock_gettime(CLOCK_REALTIME, &now);
    long long nanoseconds = (now.tv_sec - uptime.tv_sec) * 1000000000LL + now.tv_nsec -
                            uptime.tv_nsec +
                            (strtoll(field, NULL, 10) + 2) * (1000000000LL / sysconf(_SC_CLK_TCK));
    return (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
}

bool vmg_explain_refusal(vmg_program *p, int pid, int error) {
    long tracer = vmg_status_number(pid, "TracerPid:");
    if (error == ENOENT || error == ESRCH || tracer < 0)
        return vmg_fail_program(p, "there is no process %d", pid);
    if (tracer)
        return vmg_fail_program(
            p,
            "cannot stop process %d, because process %lld is tracing it. Detach that "
            "debugger, or use `vm bt` in it",
            pid, (long long)tracer);
    FILE *yama = fopen("/proc/sys/kernel/yama/ptrace_scope", "re");
    int scope = yama ? fgetc(yama) : '0';
    if (yama)
        fclose(yama);
    const char *advice = scope == '3' ? "kernel.yama.ptrace_scope is 3, which forbids ptrace until "
                                        "the next boot. Dump a core instead"
                         : geteuid() == 0 ? "Even root needs CAP_SYS_PTRACE, and a seccomp profile "
                                            "that allows ptrace; in Docker, --cap-add=SYS_PTRACE"
                         : vmg_status_number(pid, "Uid:") != (long)geteuid()
                             ? "It is another user's, and ptrace needs that user or root. Try sudo"
                         : scope != '0'
                             ? "kernel.yama.ptrace_scope restricts ptrace. Try sudo, or `sysctl "
                               "kernel.yama.ptrace_scope=0`"
                             : "It is not dumpable, or a security policy forbids ptrace. Try sudo";
    return vmg_fail_program(p, "cannot read process %d: %s. %s", pid, strerror(error), advice);
}

/* Notes the gap below the stack, and if `with_files`, the mappings. False if there are none. */
static bool read_maps(vmg_program *p, bool with_files) {
    FILE *maps = open_in_proc(p->pid, "maps");
    char *line = NULL;
    size_t capacity = 0;
    vmg_word end = 0;
    for (ssize_t length; maps && (length = getline(&line, &capacity, maps)) > 0;) {
        char *at;
        line[length - 1] = '\0';
        vmg_word previous_end = end;
        vmg_word start = strtoull(line, &at, 16);
        end = strtoull(at + 1, &at, 16);
        vmg_word offset = strtoull(at + sizeof " rwxp", &at, 16);
        const char *path = at + strcspn(at, "/[");
        if (strcmp(path, "[stack]") == 0) {
            p->below_stack = (address_range){previous_end, start};
            p->stack_top = end;
        }
        if (with_files && (*path == '/' || strcmp(path, "[vdso]") == 0))
            PUSH(p->mappings) = (mapping){start, end, offset, xstrdup(path)};
    }
    int error = maps ? ESRCH : errno;
    free(line);
    if (maps)
        fclose(maps);
    errno = error;
    return end != 0;
}

/* The kernel would extend the stack to serve a read there. */
static bool is_below_stack(vmg_program *p, vmg_word address, size_t size) {
    bool is_in_gap = address < p->below_stack.end && address + size > p->below_stack.start;
    if (!is_in_gap || !p->may_reread_maps)
        return is_in_gap;
    p->may_reread_maps = false;
    read_maps(p, false);
    return is_below_stack(p, address, size);
}

static bool read_process(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    struct iovec local = {buffer, size};
    struct iovec remote = {(void *)(uintptr_t)address, size};
    return !is_below_stack(p, address, size) &&
           process_vm_readv(p->pid, &local, 1, &remote, 1, 0) == (ssize_t)size;
}

size_t vmg_read_pages(vmg_program *p, const vmg_word *addresses, char *const *buffers,
                      size_t count) {
    struct iovec local[MOST_PAGES_AT_ONCE];
    struct iovec remote[MOST_PAGES_AT_ONCE];
    size_t runs = 0;
    size_t pages = 0;
    for (; pages < count && !is_below_stack(p, addresses[pages], VMG_PAGE_SIZE); pages++) {
        local[pages] = (struct iovec){buffers[pages], VMG_PAGE_SIZE};
        if (!pages || addresses[pages] != addresses[pages - 1] + VMG_PAGE_SIZE)
            remote[runs++] = (struct iovec){(void *)(uintptr_t)addresses[pages], 0};
        remote[runs - 1].iov_len += VMG_PAGE_SIZE;
    }
    ssize_t size = process_vm_readv(p->pid, local, pages, remote, runs, 0);
    return size > 0 ? (size_t)size / VMG_PAGE_SIZE : 0;
}

vmg_reply vmg_process_read(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    if (is_below_stack(p, address, size))
        return VMG_NO;
    return !vmg_touches_code(p, address, size) && vmg_program_read(p, address, buffer, size)
               ? VMG_YES
               : VMG_ABORT;
}

void vmg_process_may_have_run(vmg_program *p) {
    p->may_reread_maps = true;
}

/* Only the privileged may open a mapping itself. A path may by now be another file's. */
static binary *find_mapped_file(vmg_program *p, const mapping *first, void *executable) {
    char path[PATH_MAX + 64];
    if (strcmp(first->path, executable) == 0)
        snprintf(path, sizeof path, "/proc/%d/exe", p->pid);
    else
        snprintf(path, sizeof path, "/proc/%d/map_files/%llx-%llx", p->pid, first->start,
                 first->end);
    binary *file = vmg_open_binary(path);
    if (file)
        return file;
    snprintf(path, sizeof path, "/proc/%d/root%s", p->pid, first->path);
    file = vmg_open_binary(path);
    if (vmg_judge_file(p, file, first->start) >= FILE_IS_UNCHECKED)
        return file;
    vmg_close_binary(file);
    vmg_add_caveat(
        p, true,
        "%s is gone, replaced or unreadable, so only the symbols that it exports are known",
        first->path);
    return NULL;
}

/* A main thread that has ended has no memory, though the others go on. */
static bool find_living_thread(vmg_program *p, int pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *tasks = opendir(path);
    bool found = false;
    for (struct dirent *entry; !found && tasks && (entry = readdir(tasks));)
        found = (p->pid = (int)strtol(entry->d_name, NULL, 10)) && read_maps(p, true);
    if (tasks)
        closedir(tasks);
    return found;
}

vmg_program *vmg_open_process(int pid) {
    vmg_program *p = vmg_new_program(NULL);
    p->pid = pid;
    p->read = p->read_own = read_process;
    if (!read_maps(p, true)) {
        int error = errno;
        if (error == ESRCH && find_living_thread(p, pid))
            error = 0;
        if (error == ESRCH && vmg_thread_state(pid))
            vmg_fail_program(p, "process %d has ended, or is a kernel thread", pid);
        else if (error)
            vmg_explain_refusal(p, pid, error);
        if (error)
            return p;
    }
    char link[64];
    char executable[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", p->pid);
    if (readlink(link, executable, sizeof executable - 1) < 0)
        *executable = '\0';
    free(p->root);
    p->root = xasprintf("/proc/%d/root", p->pid);
    p->horizon = start_time(pid);
    vmg_find_modules(p, find_mapped_file, executable);
    FOR_EACH(module, p->modules)
        module->is_executable = !vmg_executable(p) && strcmp(module->path, executable) == 0;
    vmg_survey_modules(p);
    return p;
}
