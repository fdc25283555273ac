/* Configures the recorders from the environment, when the program starts. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "recorders/recorder.h"

/* The lock keeps a child that inherits the variable from emptying its parent's stream. */
static int open_stream(const char *name) {
    char path[PATH_MAX];
    vmg_text text = VMG_TEXT(path);
    vmg_expand_path(&text, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0) {
        vmg_complain("VMGLASS_STREAM: cannot write %s: %s", name, strerror(errno));
    } else if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        vmg_complain("VMGLASS_STREAM: another process is writing %s; put %%p in the name", name);
        close(fd);
        return -1;
    } else if (ftruncate(fd, 0) != 0 && errno != EINVAL) {
        vmg_complain("VMGLASS_STREAM: cannot empty %s: %s", name, strerror(errno));
    }
    return fd;
}

static const char *variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static unsigned words_in(const char *name, const char *const *words) {
    char message[512];
    vmg_text mistake = VMG_TEXT(message);
    unsigned bits = 0;
    if (variable(name) && !vmg_parse_words(variable(name), words, &bits, &mistake))
        vmg_complain("%s: %s", name, message);
    return bits;
}

static size_t number_in(const char *name, size_t fallback, long long most) {
    long long number;
    if (!variable(name))
        return fallback;
    if (vmg_parse_integer(variable(name), &number) && number >= 1 && number <= most)
        return (size_t)number;
    vmg_complain("%s: \"%s\" is not a number from 1 to %lld", name, variable(name), most);
    return fallback;
}

static size_t power_of_two_in(const char *name, size_t fallback) {
    size_t wanted = number_in(name, fallback, 1 << 24);
    size_t power = 2;
    while (power < wanted)
        power *= 2;
    return power;
}

static void configure_trace(void) {
    char message[768];
    unsigned kinds = words_in("VMGLASS_EVENTS", vmg_event_names);
    const char *stream = variable("VMGLASS_STREAM");
    if (kinds)
        vmg_trace_kinds(kinds);
    if (variable("VMGLASS_SELECT") &&
        vmg_trace_select(variable("VMGLASS_SELECT"), message, sizeof message) != 0)
        vmg_complain("VMGLASS_SELECT: %s; tracing every call", message);
    if (!stream)
        return;
    vmg_trace_stream(vmg_same(stream, "-") ? STDERR_FILENO : open_stream(stream));
    vmg_switch_on(VMG_TRACE);
}

/* After priority 101, where an adapter can disown a process that is not its runtime. */
__attribute__((constructor(200))) static void configure(void) {
    static const char *const words[] = {"trace",  "allocs",  "profile", "time", "registers",
                                        "stacks", "choices", "shared",  NULL};
    enum { SHARED = 1 << 7 };
    int saved_errno = errno;
    if (!vmg_setup_.runtime)
        return;
    vmg_recorder_.emitted_kinds = vmg_setup_.events;
    for (unsigned i = 0; i < VMG_ALLOCATION_KINDS && vmg_setup_.kinds[i] && *vmg_setup_.kinds[i];
         i++) {
        COPY(vmg_recorder_.kind_names[i], vmg_setup_.kinds[i]);
        vmg_recorder_.allocation_kinds++;
    }
    unsigned chosen = words_in("VMGLASS", words);
    unsigned switches = (chosen & ~SHARED) * VMG_TRACE;
    unsigned seconds = (unsigned)number_in("VMGLASS_WATCH", 0, 1000000);
    vmg_configuration.ring_events = power_of_two_in("VMGLASS_RING", vmg_configuration.ring_events);
    vmg_configuration.table_rows = power_of_two_in("VMGLASS_ROWS", vmg_configuration.table_rows);
    vmg_configuration.shared = chosen & SHARED || seconds;
    if (vmg_configuration.shared)
        vmg_the_store();
    if (switches)
        vmg_switch_on(switches);
    configure_trace();
    if (switches & (VMG_ALLOCS | VMG_PROFILE) || variable("VMGLASS_REPORT"))
        vmg_report_at_exit(variable("VMGLASS_REPORT"));
    if (seconds)
        vmg_start_watcher(variable("VMGLASS_REPORT"), seconds);
    errno = saved_errno;
}
