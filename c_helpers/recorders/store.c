/* Memory for recordings. It comes from the kernel, since hooks may run inside malloc. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/mman.h>

#include "recorders/recorder.h"

vmg_recorder vmg_recorder_ = {.generation = 1, .traced_kinds = VMG_ALL_EVENTS};
configuration vmg_configuration = {.ring_events = 4096, .table_rows = 16384, .stream_fd = -1};

enum { SHARED_ARENA = 256 << 20, PRIVATE_ARENA = 1 << 20 };

typedef struct arena {
    size_t used;
    size_t size;
    _Alignas(64) char memory[];
} arena;

static arena *current;

static void *map(size_t size, int sharing) {
    int saved_errno = errno;
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = saved_errno;
    return memory == MAP_FAILED ? NULL : memory;
}

void *vmg_map_private(size_t size) {
    return map(size, MAP_PRIVATE);
}

static void *take_from(arena *from, size_t size) {
    size_t used = from ? __atomic_load_n(&from->used, __ATOMIC_RELAXED) : 0;
    while (from && size <= from->size - used)
        if (__atomic_compare_exchange_n(&from->used, &used, used + size, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return from->memory + used;
    return NULL;
}

void *vmg_take_store(size_t size) {
    bool shared = vmg_configuration.shared;
    size = (size + 63) & ~(size_t)63;
    if (!shared && size > PRIVATE_ARENA / 16)
        return vmg_map_private(size);
    for (;;) {
        arena *old = __atomic_load_n(&current, __ATOMIC_ACQUIRE);
        void *memory = take_from(old, size);
        /* A second shared arena would be unknown to the processes already forked. */
        if (memory || (shared && old))
            return memory;
        size_t bytes = shared ? SHARED_ARENA : PRIVATE_ARENA;
        arena *fresh = map(bytes, shared ? MAP_SHARED : MAP_PRIVATE);
        if (!fresh)
            return NULL;
        fresh->size = bytes - sizeof *fresh;
        if (!__atomic_compare_exchange_n(&current, &old, fresh, false, __ATOMIC_ACQ_REL,
                                         __ATOMIC_ACQUIRE))
            munmap(fresh, bytes);
    }
}

vmg_store *vmg_the_store(void) {
    uintptr_t store = LOAD(vmg_recorder_.store);
    if (!store) {
        uintptr_t fresh = (uintptr_t)vmg_take_store(sizeof(vmg_store));
        if (__atomic_compare_exchange_n(SHARED_WORD(vmg_recorder_.store), &store, fresh, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            store = fresh;
    }
    return (vmg_store *)store;
}

void vmg_push(uint64_t *head, uint64_t *link, const void *node) {
    uintptr_t first = LOAD(*head);
    do
        *link = first;
    while (!__atomic_compare_exchange_n(SHARED_WORD(*head), &first, (uintptr_t)node, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
}
