/* What is switched on: from C, or by GDB writing to vmg_recorder_. */
#define _GNU_SOURCE
#include <sys/stat.h>

#include "recorders/recorder.h"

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

static void ring_bell(void) {
    uintptr_t *word = (uintptr_t *)LOAD(vmg_recorder_.bell);
    uintptr_t silent = 0;
    if (word)
        __atomic_compare_exchange_n(word, &silent, (uintptr_t)vmg_recorder_.bell_value, false,
                                    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

void vmg_wake_by(uintptr_t *word, uintptr_t value) {
    vmg_recorder_.bell_value = value;
    __atomic_store_n(SHARED_WORD(vmg_recorder_.bell), (uintptr_t)word, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&vmg_recorder_.wanted, __ATOMIC_SEQ_CST))
        ring_bell();
}

static void announce_change(void) {
    __atomic_fetch_add(SHARED_WORD(vmg_recorder_.generation), 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&vmg_recorder_.slow, VMG_ALL_EVENTS, __ATOMIC_SEQ_CST);
    __atomic_store_n(&vmg_recorder_.wanted, VMG_ALL_EVENTS | (unsigned)LOAD(vmg_recorder_.switches),
                     __ATOMIC_SEQ_CST);
    ring_bell();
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
