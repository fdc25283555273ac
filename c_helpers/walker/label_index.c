/* A sorted index of the label tables, where there is memory for one. */
#include "walker/session.h"

static void sift_down(label_range *ranges, size_t root, size_t count) {
    for (size_t child; (child = 2 * root + 1) < count; root = child) {
        child += child + 1 < count && ranges[child].start < ranges[child + 1].start;
        if (ranges[root].start >= ranges[child].start)
            return;
        label_range parent = ranges[root];
        ranges[root] = ranges[child];
        ranges[child] = parent;
    }
}

static void sort_ranges(label_range *ranges, size_t count) {
    for (size_t i = count / 2; i-- > 0;)
        sift_down(ranges, i, count);
    while (count-- > 1) {
        label_range largest = ranges[0];
        ranges[0] = ranges[count];
        ranges[count] = largest;
        sift_down(ranges, 0, count);
    }
}

/* Leaves no index when there is no scratch memory, or when ranges nest or overlap. */
void vmg_index_labels(vmg_session *s) {
    table_cursor cursor = {.table = s->described.first[VMG_ITEM_LABELS]};
    label_range range;
    size_t count = 0;
    s->runtime.label_index_tried = true;
    while (vmg_next_label_range(s, &cursor, &range))
        count++;
    label_range *ranges = count ? vmg_scratch(s, count * sizeof range) : NULL;
    cursor = (table_cursor){.table = s->described.first[VMG_ITEM_LABELS]};
    size_t filled = 0;
    while (ranges && filled < count && vmg_next_label_range(s, &cursor, &ranges[filled]))
        filled++;
    sort_ranges(ranges, filled);
    for (size_t i = 1; i < filled; i++)
        if (ranges[i].start < ranges[i - 1].end)
            return;
    s->runtime.label_index = ranges;
    s->runtime.label_index_count = filled;
}

bool vmg_search_label_index(const vmg_session *s, vmg_word address, label_range *found) {
    size_t low = 0;
    size_t high = s->runtime.label_index_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        *found = s->runtime.label_index[middle];
        if (address < found->start)
            high = middle;
        else if (address >= found->end)
            low = middle + 1;
        else
            return true;
    }
    return false;
}
