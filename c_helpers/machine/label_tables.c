/* The descriptor's tables of labels, with a sorted index where there is memory for one. */
#include "machine/machine.h"

static bool row_bounds(vmg_session *s, const item *table, vmg_word row, vmg_word *start,
                       vmg_word *end) {
    if (!vmg_part_value(s, table, VMG_PART_START, row, start))
        return false;
    if (vmg_part_value(s, table, VMG_PART_END, row, end))
        return true;
    bool sized = vmg_part_value(s, table, VMG_PART_SIZE, row, end);
    *end += *start;
    return sized;
}

bool vmg_next_label_range(vmg_session *s, table_cursor *cursor, label_range *range) {
    while (cursor->table) {
        if (!vmg_next_row(s, cursor)) {
            *cursor = (table_cursor){.table = vmg_next_item(cursor->table)};
            continue;
        }
        *range = (label_range){.row = cursor->row, .table = cursor->table};
        if (row_bounds(s, cursor->table, cursor->row, &range->start, &range->end) &&
            range->start < range->end)
            return true;
    }
    return false;
}

/* Leaves no index when there is no scratch memory, or when ranges nest or overlap. */
static void index_labels(vmg_session *s, label_memo *memo) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_LABELS]};
    label_range range;
    size_t count = 0;
    memo->index_tried = true;
    while (vmg_next_label_range(s, &cursor, &range))
        count++;
    label_range *ranges = count ? vmg_scratch(s, count * sizeof range) : NULL;
    cursor = (table_cursor){.table = s->described->first[VMG_ITEM_LABELS]};
    size_t filled = 0;
    while (ranges && filled < count && vmg_next_label_range(s, &cursor, &ranges[filled]))
        filled++;
    vmg_sort(ranges, filled, sizeof range, vmg_by_first_word, NULL);
    for (size_t i = 1; i < filled; i++)
        if (ranges[i].start < ranges[i - 1].end)
            return;
    memo->index = ranges;
    memo->index_count = filled;
}

bool vmg_find_label_range(vmg_session *s, vmg_word address, label_range *found) {
    label_memo *memo = &s->machine->now.labels;
    *found = (label_range){.end = ~0ULL};
    if (!memo->index_tried && s->environment->scratch.take)
        index_labels(s, memo);
    if (memo->index) {
        size_t below = vmg_count_up_to(memo->index, memo->index_count, sizeof *found, address);
        if (below && address < memo->index[below - 1].end)
            *found = memo->index[below - 1];
        return found->table != NULL;
    }
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_LABELS]};
    label_range range;
    while (vmg_next_label_range(s, &cursor, &range))
        if (address >= range.start && address < range.end &&
            range.end - range.start < found->end - found->start)
            *found = range;
    return found->table != NULL;
}
