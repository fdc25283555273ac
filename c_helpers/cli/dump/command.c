/* vmglass dump: opens each program, and copies what a process's report needs while it is stopped.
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

enum { PAGES_WORTH_A_PAUSE = 64, NOT_PACKED = 3 };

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

/* Tried on the running process, since it only decides what to do in the pause. */
static bool contexts_are_slow_to_find(view *v) {
    const vmg_request request = {.thread = -1, .engine = -1, .choice = -1};
    v->memory = &v->later;
    vmg_session *s = vmg_host_begin(v->host, &request);
    for (unsigned index = 0; !s->aborted && vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index);
         index++) {
        v->page_limit = 0;
        if (vmg_open_runtime(s, index)) {
            vmg_select_running_engine(s, 0);
            v->page_limit = v->later.count + PAGES_WORTH_A_PAUSE;
            vmg_select_engine(s, 0);
        }
        s->refused = false;
    }
    v->page_limit = 0;
    v->memory = &v->paused;
    vmg_clear_snapshot(&v->later);
    return s->aborted;
}

typedef struct rehearsal {
    view *view;
    const dump_options *options;
} rehearsal;

/* The report itself says best what it needs: it is made once unseen, and again from the copy. */
static void rehearse(void *context) {
    const rehearsal *r = context;
    vmg_rebind_profiles(r->view->program);
    r->view->is_muted = true;
    vmg_report(r->view, r->options);
    r->view->is_muted = false;
    r->view->paused.is_sealed = true;
}

static bool copy_process(view *v, const dump_options *options) {
    v->reads_contexts_later = !options->hold && contexts_are_slow_to_find(v);
    if (!vmg_while_paused(v->program, v->pid, rehearse, &(rehearsal){v, options}))
        return false;
    if (v->paused.overflowed)
        vmg_add_caveat(
            v->program, false,
            "the stacks are past the limit of %d MB that is copied, so the rest was read "
            "after the program had resumed; dump a core instead",
            LARGEST_SNAPSHOT >> 20);
    return true;
}

/* Takes over the program. `separator` goes before its report, if there is one. */
static int dump_program(vmg_program *p, int pid, const dump_options *options,
                        const char *separator) {
    int status = EXIT_NO_REPORT;
    if (!*p->error && bind_profiles(p, options)) {
        view v;
        vmg_open_view(&v, p, pid, p->core || options->debug_info);
        if (p->core || copy_process(&v, options)) {
            fputs(separator, stdout);
            status = vmg_report(&v, options);
        }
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
