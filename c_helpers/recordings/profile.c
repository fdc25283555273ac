/* Sums the threads' profiles by procedure and by call site. */
#include "recordings/recordings.h"

enum { MOST_ROWS = 1 << 24 };

static void add_counts(tally_row *sum, const vmg_profile_row *row, vmg_word address) {
    if (!sum)
        return;
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        sum->counts[i] += row->counts[i];
    sum->depth = row->depth > sum->depth ? row->depth : sum->depth;
    sum->address = address;
}

bool vmg_next_profile_row(vmg_session *s, size_t offset, row_cursor *c) {
    const char *what = "the rest of a thread's profile";
    for (;; c->index = 0) {
        while (c->table.rows && c->index < c->table.capacity) {
            uint64_t kind;
            c->address = c->table.rows + c->index++ * sizeof c->row;
            if (!vmg_read_members(s, what, c->address, &kind, sizeof kind) ||
                (kind && !vmg_read_members(s, what, c->address, &c->row, sizeof c->row)))
                c->table.rows = 0;
            else if (kind)
                return true;
        }
        if (!vmg_next_thread_record(s, &c->threads))
            return false;
        if (!vmg_read_members(s, what, c->threads.record + offset, &c->table, sizeof c->table) ||
            c->table.capacity > MOST_ROWS)
            c->table = (vmg_profile_table){
                .rows = vmg_problem(s, c->threads.record, "a thread's profile is damaged")};
        c->dropped += c->table.dropped;
    }
}

void vmg_sum_profile(vmg_session *s, profile *p) {
    clear(p);
    row_cursor c = {.index = 0};
    while (vmg_next_profile_row(s, offsetof(vmg_thread_record, profile), &c)) {
        vmg_word callee = vmg_procedure_key(s, c.row.procedure);
        add_counts(vmg_tally(s, &p->procedures, callee, 0, 0), &c.row, c.address);
        if (c.row.kind == VMG_ROW_SITE)
            add_counts(
                vmg_tally(s, &p->sites, callee, vmg_procedure_key(s, c.row.caller), c.row.site),
                &c.row, c.address);
    }
    p->dropped = c.dropped;
    vmg_sort_tally(&p->procedures, VMG_CALL_COUNT);
    vmg_sort_tally(&p->sites, VMG_CALL_COUNT);
}

bool vmg_is_reported(vmg_session *s, unsigned which) {
    static const unsigned kinds[VMG_COUNTS] = {CALL_EVENTS,           EXIT_EVENTS,
                                               VMG_EVENT_BIT(FAIL),   VMG_EVENT_BIT(REDO),
                                               VMG_EVENT_BIT(CHOICE), VMG_EVENT_BIT(PUSH)};
    return (FIELD(s, vmg_recorder_address(s), vmg_recorder, emitted_kinds) & kinds[which]) != 0;
}
