/* The allocation tracker, when the inline code does not find its row at once. */
#include "recorders/recorder.h"

enum { PROBES = 32 };

static vmg_allocator_row *find_row(local *self, unsigned kind, uintptr_t procedure) {
    vmg_allocator_row *rows = self->record->allocators;
    uint64_t key = vmg_allocator_key_(kind, procedure);
    for (unsigned i = 0; i < PROBES; i++) {
        vmg_allocator_row *row =
            &rows[(vmg_allocator_index_(key) + i) % LENGTH(self->record->allocators)];
        if (!row->key) {
            vmg_keep_name(self, procedure);
            row->key = key;
        }
        if (row->key == key)
            return row;
    }
    return NULL;
}

void vmg_allocation_slowly_(unsigned kind, uint64_t bytes, uintptr_t procedure, uint64_t started) {
    uint64_t elapsed = started ? vmg_clock_() - started : 0;
    local *self = kind < VMG_ALLOCATION_KINDS ? vmg_enter() : NULL;
    if (!self)
        return;
    vmg_allocation_counts *counts = &self->record->allocations[kind];
    vmg_allocator_row *row = find_row(self, kind, procedure);
    counts->sizes[vmg_bucket_(bytes)]++;
    if (started) {
        counts->times[vmg_bucket_(elapsed)]++;
        counts->nanoseconds += elapsed;
    }
    if (row) {
        row->count++;
        row->bytes += bytes;
    } else {
        counts->bytes += bytes;
        self->record->unattributed++;
    }
    vmg_leave(self);
}
