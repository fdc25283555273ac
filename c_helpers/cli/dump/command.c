/* vmglass dump: opens a core, or a process and its children.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/dump/dump.h"
#include "host/core.h"
#include "host/profile.h"

enum { NOT_PACKED = 3 };

static bool bind_profiles(vmg_program *p, const dump_options *options) {
    char message[1024];
    FOR_EACH(path, options->profiles)
        if (!vmg_bind_profile(p, *path, message, sizeof message))
            return vmg_fail_program(p, "%s", message);
    char *folder = vmg_installed("lib/vmglass/profiles");
    vmg_bind_installed_profiles(p, folder);
    free(folder);
    return true;
}

/* Takes over the program. `separator` goes before its report, if there is one. */
static int dump_program(vmg_program *p, int pid, const dump_options *options,
                        const char *separator) {
    int status = EXIT_NO_REPORT;
    if (!*p->error && bind_profiles(p, options)) {
        view v;
        vmg_open_view(&v, p, pid, p->core || options->debug_info);
        status = p->core ? vmg_report(&v, options) : vmg_report_on_process(&v, options, separator);
        vmg_close_view(&v);
    }
    if (*p->error)
        vmg_say_error("%s", p->error);
    vmg_close_program(p);
    return status;
}

/* Takes over `fd`, and gives it or its unpacked copy; -1 after saying why there is neither. */
static int unpacked(int fd) {
    char magic[SELFMAG];
    if (pread(fd, magic, sizeof magic, 0) < SELFMAG || memcmp(magic, ELFMAG, SELFMAG) == 0)
        return fd;
    char *unpack[] = {vmg_installed("lib/vmglass/unpack"), NULL};
    int plain = vmg_temporary_file();
    int status = plain < 0 ? -1 : vmg_run_command(unpack, fd, plain);
    free(unpack[0]);
    if (status > NOT_PACKED)
        vmg_say_error("cannot unpack the core: the unpacker ended with status %d", status);
    if (status != NOT_PACKED)
        close(fd);
    if (status != EXIT_SUCCESS && plain >= 0)
        close(plain);
    return status == EXIT_SUCCESS ? plain : status == NOT_PACKED ? fd : -1;
}

static int dump_core(const dump_options *options) {
    struct stat status;
    int fd = vmg_open_regular(options->core, &status);
    if (fd < 0)
        return vmg_say_error("cannot read the core file %s: %s", options->core,
                             errno == ESPIPE ? "it is a pipe or a device" : strerror(errno));
    fd = unpacked(fd);
    if (fd < 0)
        return EXIT_NO_REPORT;
    vmg_program *p = vmg_open_core_at(fd, &status, options->executable, options->sysroot, NULL);
    if (!*p->error)
        return dump_program(p, p->core->pid, options, "");
    vmg_say_error("%s %s", options->core, p->error);
    vmg_close_program(p);
    return EXIT_NO_REPORT;
}

typedef struct kinship {
    vmg_word parent;
    int child;
} kinship;
typedef ARRAY_OF(int) process_list;

/* The process, and then its descendants, generation by generation. */
static process_list family_of(int pid) {
    ARRAY_OF(kinship) all = {NULL, 0};
    process_list family = {NULL, 0};
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        int child = (int)strtol(entry->d_name, NULL, 10);
        if (child && child != getpid() && child != pid)
            PUSH(all) = (kinship){(vmg_word)vmg_status_number(child, "PPid:"), child};
    }
    if (processes)
        closedir(processes);
    PUSH(family) = pid;
    for (size_t i = 0; i < family.count; i++)
        FOR_EACH(each, all)
            if (each->parent == (vmg_word)family.items[i])
                PUSH(family) = each->child;
    free(all.items);
    return family;
}

static bool is_gone(int pid) {
    char state = vmg_thread_state(pid);
    return !state || (state == 'Z' && vmg_status_number(pid, "Threads:") <= 1);
}

/* Damage anywhere counts, as does a child that cannot be read. A runtime anywhere will do. */
static int dump_children(const dump_options *options, int status) {
    process_list family = family_of(options->pid);
    const char *separator = options->json ? "" : "\n";
    fputs(options->json ? ", \"children\": [" : "", stdout);
    for (const int *child = family.items + 1; child < family.items + family.count; child++) {
        if (is_gone(*child))
            continue;
        int own = dump_program(vmg_open_process(*child), *child, options, separator);
        if (own != EXIT_NO_REPORT && options->json) {
            fputs("}", stdout);
            separator = ", ";
        }
        if (own == EXIT_DAMAGED || (own == EXIT_NO_REPORT && !is_gone(*child)))
            status = EXIT_DAMAGED;
        else if (own == EXIT_SOUND && status == EXIT_NO_RUNTIME)
            status = EXIT_SOUND;
    }
    fputs(options->json ? "]" : "", stdout);
    free(family.items);
    return status;
}

int vmg_dump_command(int count, char **arguments) {
    dump_options options = vmg_parse_dump_options(count, arguments);
    vmg_maps_binaries = true;
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, stops and exits go unreported */
    int status = options.pid
                     ? dump_program(vmg_open_process(options.pid), options.pid, &options, "")
                     : dump_core(&options);
    if (status != EXIT_NO_REPORT && options.children)
        status = dump_children(&options, status);
    if (status != EXIT_NO_REPORT && options.json)
        fputs("}\n", stdout);
    free(options.profiles.items);
    return vmg_finish_output(status);
}
