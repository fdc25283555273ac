/* From an offset in described bytecode to its line. */
#include "machine/objects.h"

static bool signed_part(vmg_session *s, const owned_rows *table, unsigned role, vmg_word *number) {
    vmg_location location;
    bool known = vmg_locate_in(s, &vmg_part(table->rows, role)->place, &table->scope, &location) &&
                 vmg_value_at(s, &location, number);
    *number = known ? (vmg_word)vmg_sign_extend(*number, location.size) : 0;
    return known;
}

static bool row_part(vmg_session *s, const owned_rows *table, unsigned role, vmg_word *number) {
    return vmg_part_value_in(s, table->rows, role, &table->scope, number);
}

/* Moves `at` past the last row that starts at or before the offset. */
static bool search_starts(vmg_session *s, owned_rows *table, vmg_word offset, line_position *at) {
    vmg_word start;
    for (vmg_word low = 0, high = table->count; low < high;) {
        vmg_word middle = low + (high - low) / 2;
        if (!vmg_seek_row(s, table, middle) || !row_part(s, table, VMG_PART_FROM, &start))
            return false;
        if (start > offset) {
            high = middle;
            continue;
        }
        if (!row_part(s, table, VMG_PART_LINE, &at->line))
            return false;
        at->offset = start + 1;
        low = middle + 1;
    }
    return true;
}

static bool run_through(vmg_session *s, owned_rows *table, vmg_word offset, line_position *at) {
    line_memo *memo = &s->machine->now.lines;
    bool has_spans = vmg_part(table->rows, VMG_PART_SPAN) != NULL;
    bool adds = vmg_part(table->rows, VMG_PART_LINE_STEP) != NULL;
    at->offset = has_spans ? 0 : adds ? at->offset : offset;
    at->row = at->offset;
    /* A listing asks in rising order, which would otherwise cost the square of its length. */
    if (memo->rows == table->rows && memo->first == table->first && memo->at.offset <= offset &&
        memo->at.offset > at->offset)
        *at = memo->at;
    while (at->offset <= offset) {
        vmg_word number;
        vmg_word span = 1;
        *memo = (line_memo){table->rows, table->first, *at};
        if (vmg_halted(s) || !vmg_seek_row(s, table, at->row++) ||
            !(adds ? signed_part(s, table, VMG_PART_LINE_STEP, &number)
                   : row_part(s, table, VMG_PART_LINE, &number)) ||
            (has_spans && !row_part(s, table, VMG_PART_SPAN, &span)))
            return false;
        at->line = adds ? at->line + number : number;
        at->offset += span;
    }
    return true;
}

long long vmg_line_at(vmg_session *s, const bytecode *code, vmg_word offset) {
    vmg_slot first;
    owned_rows table;
    line_position at = {.line = 0};
    vmg_word failed_reads = s->found.failed_reads;
    if (vmg_field_of(s, code->kind, code->object, VMG_LINE, &first))
        at.line = first.word;
    for (const item *rows = code->kind;
         (rows = vmg_member_of(rows, VMG_ITEM_ROWS, VMG_ROWS_ARE_LINES));)
        if (!vmg_open_rows(s, rows, code->object, &table) ||
            !(vmg_part(rows, VMG_PART_FROM) ? search_starts : run_through)(s, &table, offset, &at))
            return 0;
    return at.offset && failed_reads == s->found.failed_reads ? (long long)at.line : 0;
}
