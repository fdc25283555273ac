/* Sums the threads' counts of allocations. */
#include "recordings/recordings.h"

static void add_histogram(vmg_session *s, histogram *h, vmg_word buckets, vmg_word total) {
    h->total += vmg_counter(s, total);
    for (unsigned i = 0; i < VMG_BUCKETS; i++) {
        vmg_word count = vmg_counter(s, buckets + 8ULL * i);
        h->buckets[i] += count;
        h->count += count;
    }
}

static void add_thread(vmg_session *s, allocation_report *r, vmg_word thread) {
    for (unsigned i = 0; i < r->count; i++) {
        vmg_word counts =
            thread + offsetof(vmg_thread_record, allocations) + i * sizeof(vmg_allocation_counts);
        add_histogram(s, &r->kinds[i].of[0], counts + offsetof(vmg_allocation_counts, sizes),
                      counts + offsetof(vmg_allocation_counts, bytes));
        add_histogram(s, &r->kinds[i].of[1], counts + offsetof(vmg_allocation_counts, times),
                      counts + offsetof(vmg_allocation_counts, nanoseconds));
    }
    r->unattributed += vmg_counter(s, thread + offsetof(vmg_thread_record, unattributed));
    for (unsigned i = 0; i < 1U << VMG_ALLOCATOR_BITS; i++) {
        vmg_word row =
            thread + offsetof(vmg_thread_record, allocators) + i * sizeof(vmg_allocator_row);
        vmg_word key = FIELD(s, row, vmg_allocator_row, key);
        vmg_word count = key && key / 2 % 16 < r->count
                             ? vmg_counter(s, row + offsetof(vmg_allocator_row, count))
                             : 0;
        tally_row *sum =
            count ? vmg_tally(s, &r->procedures, vmg_procedure_key(s, key / 32), key / 2 % 16, 0)
                  : NULL;
        vmg_word bytes = count ? vmg_counter(s, row + offsetof(vmg_allocator_row, bytes)) : 0;
        r->kinds[key / 2 % 16].of[0].total += bytes;
        if (sum) {
            sum->counts[ALLOCATION_COUNT] += count;
            sum->counts[ALLOCATED_BYTES] += bytes;
        }
    }
}

unsigned vmg_percentile(const histogram *h, unsigned percent) {
    vmg_word rank = h->count / 100 * percent + (h->count % 100 * percent + 99) / 100;
    unsigned bucket = 0;
    for (vmg_word seen = h->buckets[0]; seen < rank && bucket + 1 < VMG_BUCKETS;)
        seen += h->buckets[++bucket];
    return bucket;
}

const allocation_report *vmg_sum_allocations(vmg_session *s) {
    if (!vmg_require_recorder(s))
        return NULL;
    allocation_report *r = vmg_scratch(s, sizeof *r);
    if (!r) {
        vmg_refuse(s, "There is not enough memory to sum the allocations.");
        return NULL;
    }
    vmg_word recorder = vmg_recorder_address(s);
    vmg_word count = FIELD(s, recorder, vmg_recorder, allocation_kinds);
    vmg_reader names = vmg_reading(s, "the names of the kinds of allocation");
    if (count > VMG_ALLOCATION_KINDS)
        vmg_problem(s, recorder, "the recorder claims %llu kinds of allocation; the limit is %d",
                    count, VMG_ALLOCATION_KINDS);
    r->count = count < VMG_ALLOCATION_KINDS ? (unsigned)count : VMG_ALLOCATION_KINDS;
    for (unsigned i = 0; i < r->count; i++)
        vmg_get_bytes(&names,
                      recorder + offsetof(vmg_recorder, kind_names) + i * sizeof r->kinds[i].name,
                      r->kinds[i].name, sizeof r->kinds[i].name - 1);
    for (record_cursor threads = {0}; vmg_next_thread_record(s, &threads);)
        add_thread(s, r, threads.record);
    for (unsigned i = 0; i < r->count; i++)
        r->total += r->kinds[i].of[0].count;
    vmg_sort_tally(&r->procedures, ALLOCATED_BYTES);
    return r;
}
