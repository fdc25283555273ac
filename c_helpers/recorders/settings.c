/* What is switched on: from the environment, from C, or by GDB writing to vmg_recorder_. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "listings/listings.h"
#include "recorders/recorder.h"

vmg_recorder vmg_recorder_ = {.generation = 1, .traced_kinds = VMG_ALL_EVENTS};
configuration vmg_configuration = {.ring_events = 4096, .table_rows = 16384, .stream_fd = -1};

/* Guards the selection's text, which only changes of settings touch. */
static bool selection_busy;
static struct stat stream_file;

static void lock_selection(void) {
    while (__atomic_test_and_set(&selection_busy, __ATOMIC_ACQUIRE))
        continue;
}

static void unlock_selection(void) {
    __atomic_clear(&selection_busy, __ATOMIC_RELEASE);
}

void vmg_complain(const char *format, ...) {
    char buffer[1024];
    vmg_text text = vmg_text_over(buffer, sizeof buffer - 1);
    va_list arguments;
    va_start(arguments, format);
    vmg_add(&text, "vmglass: ");
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < text.length; i++)
        buffer[i] = (unsigned char)buffer[i] < ' ' || buffer[i] == 0x7f ? '?' : buffer[i];
    buffer[text.length] = '\n';
    vmg_write_all(STDERR_FILENO, buffer, text.length + 1);
}

static unsigned stopping_events(local *self) {
    const vmg_recorder *r = &vmg_recorder_;
    unsigned kinds = !r->step_mode                    ? 0
                     : r->emitted_kinds & CALL_EVENTS ? DEPTH_EVENTS
                                                      : VMG_ALL_EVENTS;
    kinds |= r->scope_thread ? DEPTH_EVENTS : 0;
    self->quiet_until = kinds ? 0 : ~0ULL;
    for (const vmg_break *b = r->breaks; b < r->breaks + VMG_BREAKS; b++) {
        kinds |= (unsigned)b->kinds;
        if (b->kinds && b->call < self->quiet_until)
            self->quiet_until = b->call;
    }
    return kinds & VMG_ALL_EVENTS;
}

static void read_settings(local *self) {
    char ignored[8];
    vmg_text mistake = VMG_TEXT(ignored);
    self->switches = (unsigned)LOAD(vmg_recorder_.switches);
    self->traced = self->switches & VMG_TRACE
                       ? (unsigned)LOAD(vmg_recorder_.traced_kinds) & VMG_ALL_EVENTS
                       : 0;
    unsigned profiled = self->switches & VMG_PROFILE ? DEPTH_EVENTS | VMG_EVENT_BIT(PUSH) : 0;
    if (profiled && !self->profiled)
        vmg_forget_activations(self);
    self->profiled = profiled;
    self->stopping = stopping_events(self);
    self->only_profiled =
        self->traced | self->stopping ? 0 : profiled & (VMG_EVENT_BIT(CALL) | LEAVING_EVENTS);
    self->watching = false;
    for (unsigned i = 0; i < VMG_WATCHES; i++)
        self->watching |= self->traced && vmg_recorder_.watches[i].address;
    if (self->traced || self->profiled)
        self->quiet_until = 0;
    lock_selection();
    vmg_parse_selection(vmg_recorder_.selection, &self->selection, &mistake);
    unlock_selection();
    clear(&self->matches);
    /* A step keeps its bearings when a watch's scope is renewed in the middle of it. */
    if (self->step_serial != vmg_recorder_.step_serial)
        clear(&self->step_depth);
    self->step_serial = vmg_recorder_.step_serial;
}

static void publish_masks(const local *self) {
    bool streams = __atomic_load_n(&vmg_configuration.stream_fd, __ATOMIC_RELAXED) >= 0;
    bool elaborate =
        streams || self->selection.count || self->switches & (VMG_TIME | VMG_SNAPSHOTS);
    unsigned slow = self->stopping | self->profiled | (self->watching ? VMG_ALL_EVENTS : 0) |
                    (elaborate ? self->traced : 0) |
                    (self->traced && self->selection.count ? CALL_EVENTS : 0);
    __atomic_store_n(&vmg_recorder_.slow, slow | (VMG_ALL_EVENTS & ~self->traced),
                     __ATOMIC_SEQ_CST);
    __atomic_store_n(&vmg_recorder_.wanted, slow | self->traced | self->switches, __ATOMIC_SEQ_CST);
}

void vmg_refresh(local *self) {
    /* Masks from settings that have changed meanwhile must not be the last ones written. */
    do {
        self->generation = LOAD(vmg_recorder_.generation);
        read_settings(self);
        publish_masks(self);
    } while (self->generation !=
             __atomic_load_n(SHARED_WORD(vmg_recorder_.generation), __ATOMIC_SEQ_CST));
}

static void announce_change(void) {
    __atomic_fetch_add(SHARED_WORD(vmg_recorder_.generation), 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&vmg_recorder_.slow, VMG_ALL_EVENTS, __ATOMIC_SEQ_CST);
    __atomic_store_n(&vmg_recorder_.wanted, VMG_ALL_EVENTS | (unsigned)LOAD(vmg_recorder_.switches),
                     __ATOMIC_SEQ_CST);
}

void vmg_switch_on(unsigned switches) {
    __atomic_fetch_or(SHARED_WORD(vmg_recorder_.switches), switches & ~VMG_ALL_EVENTS,
                      __ATOMIC_SEQ_CST);
    announce_change();
}

void vmg_switch_off(unsigned switches) {
    __atomic_fetch_and(SHARED_WORD(vmg_recorder_.switches), ~(uintptr_t)switches, __ATOMIC_SEQ_CST);
    announce_change();
}

void vmg_trace_kinds(unsigned kinds) {
    STORE(vmg_recorder_.traced_kinds, kinds & VMG_ALL_EVENTS);
    announce_change();
}

/* A program that closes all its descriptors may reuse the number for a file of its own. */
bool vmg_is_the_stream(int fd) {
    struct stat now;
    return fstat(fd, &now) == 0 && now.st_dev == stream_file.st_dev &&
           now.st_ino == stream_file.st_ino;
}

void vmg_trace_stream(int fd) {
    if (fd >= 0 && fstat(fd, &stream_file) != 0)
        fd = -1;
    __atomic_store_n(&vmg_configuration.stream_fd, fd, __ATOMIC_RELAXED);
    announce_change();
}

int vmg_trace_select(const char *specification, char *message, size_t size) {
    call_selection parsed;
    char ignored[1];
    vmg_text mistake = size ? vmg_text_over(message, size) : VMG_TEXT(ignored);
    if (!vmg_parse_selection(specification, &parsed, &mistake))
        return -1;
    lock_selection();
    COPY(vmg_recorder_.selection, specification);
    unlock_selection();
    announce_change();
    return 0;
}

/* The program may change its directory, and the programs that it starts inherit the variables. */
void vmg_expand_path(vmg_text *text, const char *path) {
    char folder[PATH_MAX];
    if (*path != '/' && getcwd(folder, sizeof folder))
        vmg_print(text, "%s/", folder);
    for (; *path; path++) {
        if (vmg_after(path, "%p") && path++)
            vmg_print(text, "%d", (int)getpid());
        else
            vmg_append(text, path, 1);
    }
}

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
