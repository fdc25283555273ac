/* Rows of the target's arrays and lists. */
#include "walker/session.h"

static vmg_word follow(vmg_session *s, const place *next, vmg_word row) {
    vmg_word following;
    return vmg_evaluate(s, next, row, &following) ? following : 0;
}

/* How many rows come before the first repeat, given the length of the loop. */
static vmg_word rows_before_repeat(vmg_session *s, const place *next, vmg_word first,
                                   vmg_word period, vmg_word limit, const char *what) {
    vmg_word ahead = first;
    for (vmg_word i = 0; i < period; i++)
        ahead = follow(s, next, ahead);
    vmg_word count = period;
    for (; ahead != first && count < limit; count++) {
        ahead = follow(s, next, ahead);
        first = follow(s, next, first);
    }
    vmg_problem(s, first, "the list of %s loops", what);
    return count;
}

vmg_word vmg_list_length(vmg_session *s, const place *next, vmg_word first, vmg_word limit,
                         const char *what) {
    vmg_word count = 0;
    vmg_word landmark = 0;
    vmg_word landmark_index = 0;
    for (vmg_word row = first; row; count++) {
        if (row == landmark)
            return rows_before_repeat(s, next, first, count - landmark_index, limit, what);
        if (count == limit) {
            vmg_problem(s, row, "the list of %s is longer than the limit of %llu", what, limit);
            break;
        }
        if (count >= 2 * landmark_index) {
            landmark = row;
            landmark_index = count;
        }
        vmg_word current = row;
        if (!vmg_evaluate(s, next, current, &row)) {
            vmg_problem(s, current, "cannot read the list of %s", what);
            break;
        }
    }
    return count;
}

static const char *rows_of(const item *table) {
    return table->kind == VMG_ITEM_ENGINES    ? "engines"
           : table->kind == VMG_ITEM_CONTEXTS ? "contexts"
           : table->kind == VMG_ITEM_LABELS   ? "labels"
           : table->kind == VMG_ITEM_METHODS  ? "methods"
                                              : "replaced return addresses";
}

static bool open_table(vmg_session *s, table_cursor *cursor) {
    const item *table = cursor->table;
    const item *next = vmg_part(table, VMG_PART_NEXT);
    if (table->broken)
        return false;
    if (!vmg_evaluate(s, &table->place, 0, &cursor->first)) {
        /* Behind a null pointer there is simply no table yet. */
        if (table->place.origin == VMG_ORIGIN_ABSOLUTE && !table->place.steps)
            vmg_problem(s, table->place.base, "cannot read the table of %s", rows_of(table));
        return false;
    }
    cursor->count = cursor->first != 0;
    if (next)
        cursor->count = vmg_list_length(s, &next->place, cursor->first, MAX_ROWS, rows_of(table));
    else if (cursor->first && vmg_part(table, VMG_PART_COUNT) &&
             !vmg_part_value(s, table, VMG_PART_COUNT, 0, &cursor->count))
        return vmg_problem(s, cursor->first, "cannot read the number of %s", rows_of(table));
    if (cursor->count > MAX_ROWS)
        return vmg_problem(s, cursor->first, "the table of %s claims %llu rows; the limit is %d",
                           rows_of(table), cursor->count, MAX_ROWS);
    return true;
}

bool vmg_next_row(vmg_session *s, table_cursor *cursor) {
    const item *table = cursor->table;
    if (!cursor->index && !open_table(s, cursor))
        return false;
    const item *next = vmg_part(table, VMG_PART_NEXT);
    vmg_word stride;
    bool inline_rows = vmg_part_value(s, table, VMG_PART_STRIDE, 0, &stride);
    while (cursor->index < cursor->count && !vmg_halted(s)) {
        vmg_word index = cursor->index++;
        if (next || !vmg_part(table, VMG_PART_COUNT)) {
            cursor->row = index && next ? follow(s, &next->place, cursor->row) : cursor->first;
            return cursor->row != 0;
        }
        vmg_word address = cursor->first + index * (inline_rows ? stride : s->word_size);
        if (!vmg_read_unsigned(s, address, inline_rows ? 1 : s->word_size, &cursor->row))
            return vmg_problem(s, address, "cannot read the table of %s", rows_of(table));
        cursor->row = inline_rows ? address : cursor->row;
        if (cursor->row)
            return true;
    }
    return false;
}
