/* Gives each thread a record of its own, and takes it back when the thread or its process ends. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorders/recorder.h"

/* Beyond this many, a new thread takes over an ended one's record: its trace goes, its counts stay.
 */
enum { RECORDS_KEPT = 32 };

static vmg_thread_record unattached;
VMG_TLS_MODEL_ __thread uint64_t vmg_calls_;
VMG_TLS_MODEL_ __thread vmg_thread_record *vmg_thread_ = &unattached;
VMG_TLS_MODEL_ __thread uint64_t vmg_ring_mask_;
VMG_TLS_MODEL_ __thread local *vmg_local;
static VMG_TLS_MODEL_ __thread bool unable;
static pthread_key_t exit_key;

static void detach(bool owns_record) {
    local *self = vmg_local;
    if (!self)
        return;
    vmg_local = NULL;
    vmg_thread_ = &unattached;
    if (owns_record) {
        self->record->calls_address = 0;
        STORE(self->record->thread_id, 0);
    }
    if (self->workspace)
        munmap(self->workspace, sizeof *self->workspace);
    if (self->shadow.activations)
        munmap(self->shadow.activations, self->shadow.activation_bytes);
    if (self->shadow.choices)
        munmap(self->shadow.choices, self->shadow.choice_bytes);
    munmap(self, sizeof *self);
}

static void on_thread_exit(void *unused) {
    (void)unused;
    detach(true);
}

__attribute__((destructor(101))) static void on_process_exit(void) {
    if (vmg_configuration.shared)
        detach(true);
}

/* A child that shares its counters must not write to its parent's record. */
static void in_forked_child(void) {
    if (vmg_configuration.shared)
        detach(false);
    else if (vmg_local)
        STORE(vmg_local->record->thread_id, syscall(SYS_gettid));
}

__attribute__((constructor(150))) static void watch_threads(void) {
    pthread_key_create(&exit_key, on_thread_exit);
    pthread_atfork(NULL, NULL, in_forked_child);
    vmg_publish_stop_functions();
}

/* The key's destructor must not outlive a library that is closed. */
__attribute__((destructor(102))) static void unwatch_threads(void) {
    pthread_key_delete(exit_key);
}

static vmg_thread_record *take_record(vmg_store *store, uintptr_t thread_id) {
    vmg_thread_record *newest = (vmg_thread_record *)LOAD(store->threads);
    vmg_thread_record *found = NULL;
    unsigned count = 0;
    for (vmg_thread_record *r = newest; r; r = (vmg_thread_record *)(uintptr_t)r->older)
        count++;
    for (found = count < RECORDS_KEPT ? NULL : newest; found;
         found = (vmg_thread_record *)(uintptr_t)found->older) {
        uintptr_t ended = 0;
        if (__atomic_compare_exchange_n(SHARED_WORD(found->thread_id), &ended, thread_id, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
            found->first_sequence = found->next_sequence;
            return found;
        }
    }
    found = vmg_take_store(sizeof *found);
    if (found) {
        found->thread_id = thread_id;
        vmg_push(&store->threads, &found->older, found);
    }
    return found;
}

local *vmg_attach(void) {
    if (unable)
        return NULL;
    unable = true;
    vmg_store *store = vmg_the_store();
    local *self = store ? vmg_map_private(sizeof *self) : NULL;
    if (self)
        self->record = take_record(store, (uintptr_t)syscall(SYS_gettid));
    if (!self || !self->record) {
        if (store)
            __atomic_fetch_add(SHARED_WORD(store->lost_threads), 1, __ATOMIC_RELAXED);
        return NULL;
    }
    self->record->number =
        __atomic_add_fetch(SHARED_WORD(store->thread_count), 1, __ATOMIC_RELAXED);
    self->record->calls_address = (uintptr_t)&vmg_calls_;
    pthread_setspecific(exit_key, self);
    vmg_ring_mask_ = self->record->ring_mask * sizeof(vmg_event);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    vmg_thread_ = self->record;
    unable = false;
    return vmg_local = self;
}
