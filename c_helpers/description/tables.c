/* Rows of the target's arrays and lists. */
#include "description/description.h"

static vmg_word follow_place(vmg_reader *reader, const void *next, vmg_word row) {
    vmg_session *s = reader->session;
    vmg_word following;
    s->found.probing++;
    reader->failed |= !vmg_evaluate(s, next, row, &following);
    s->found.probing--;
    if (reader->failed && reader->what)
        vmg_unreadable(s, row, reader->what);
    return following;
}

vmg_word vmg_list_length(vmg_session *s, const place *next, vmg_word first, vmg_word limit,
                         const char *what) {
    char name[96];
    vmg_text text = VMG_TEXT(name);
    vmg_print(&text, "the list of %s", what);
    vmg_reader reader = vmg_reading(s, name);
    vmg_list rows = vmg_list_from(&reader, first, 0);
    rows.limit = limit;
    rows.follow = follow_place;
    rows.context = next;
    while (vmg_list_next(&rows))
        continue;
    return rows.count;
}

static const char *rows_of(const item *table) {
    return table->kind == VMG_ITEM_ENGINES    ? "engines"
           : table->kind == VMG_ITEM_CONTEXTS ? "contexts"
           : table->kind == VMG_ITEM_LABELS   ? "labels"
           : table->kind == VMG_ITEM_ROOT     ? "roots"
           : table->kind == VMG_ITEM_HEAP     ? "objects"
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
            vmg_cannot_read(s, table->place.base, "the table of %s", rows_of(table));
        return false;
    }
    cursor->count = cursor->first != 0;
    if (next)
        cursor->count = vmg_list_length(s, &next->place, cursor->first, MAX_ROWS, rows_of(table));
    else if (cursor->first && vmg_part(table, VMG_PART_COUNT) &&
             !vmg_part_value(s, table, VMG_PART_COUNT, 0, &cursor->count))
        return vmg_cannot_read(s, cursor->first, "the number of %s", rows_of(table));
    /* With little memory, a table of engines is opened again for every few rows. */
    if (next && cursor->count == MAX_ROWS &&
        (table->kind == VMG_ITEM_ENGINES || table->kind == VMG_ITEM_CONTEXTS))
        return vmg_problem(s, cursor->first, "the %s of so long a list are left out",
                           rows_of(table));
    if (cursor->count > MAX_ROWS)
        return vmg_problem(s, cursor->first, "the table of %s claims %llu rows; the limit is %d",
                           rows_of(table), cursor->count, MAX_ROWS);
    return true;
}

static bool next_row_of_table(vmg_session *s, table_cursor *cursor) {
    const item *table = cursor->table;
    if (!cursor->index && !open_table(s, cursor))
        return false;
    const item *next = vmg_part(table, VMG_PART_NEXT);
    vmg_word stride;
    bool inline_rows = vmg_part_value(s, table, VMG_PART_STRIDE, 0, &stride);
    while (cursor->index < cursor->count && !vmg_halted(s)) {
        vmg_word index = cursor->index++;
        if (next || !vmg_part(table, VMG_PART_COUNT)) {
            if (index && next)
                vmg_evaluate(s, &next->place, cursor->row, &cursor->row);
            else
                cursor->row = cursor->first;
            return cursor->row != 0;
        }
        vmg_word address = cursor->first + index * (inline_rows ? stride : s->word_size);
        if (!vmg_fetch(s, address, inline_rows ? 1 : s->word_size, &cursor->row))
            return vmg_cannot_read(s, address, "the table of %s", rows_of(table));
        cursor->row = inline_rows ? address : cursor->row;
        if (cursor->row)
            return true;
    }
    return false;
}

bool vmg_next_row(vmg_session *s, table_cursor *cursor) {
    while (next_row_of_table(s, cursor))
        if (vmg_is_used(s, cursor->table,
                        &(place_scope){cursor->row, cursor->row, cursor->index - 1, 0, 0, 0}))
            return true;
    return false;
}
