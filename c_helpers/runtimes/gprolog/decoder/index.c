/* Finds the rows on either side of a code address, and keeps all rows for the next search. */
#include "base.h"

/* Most queries search a few times, which costs less than sorting. */
enum { FIRST_CAPACITY = 2048, SEARCHES_BEFORE_SORTING = 32 };

static void consider(gp_search *search, gp_indexed row) {
    if (row.code <= search->address && row.code > search->before.code)
        search->before = row;
    if (row.code > search->address && row.code < search->after)
        search->after = row.code;
}

static void sift_down(gp_indexed *rows, size_t parent, size_t count) {
    gp_indexed sinking = rows[parent];
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && rows[child + 1].code > rows[child].code;
        if (rows[child].code <= sinking.code)
            break;
        rows[parent] = rows[child];
    }
    rows[parent] = sinking;
}

static void sort(gp_indexed *rows, size_t count) {
    for (size_t i = count / 2; i-- > 0;)
        sift_down(rows, i, count);
    while (count-- > 1) {
        gp_indexed largest = rows[0];
        rows[0] = rows[count];
        rows[count] = largest;
        sift_down(rows, 0, count);
    }
}

bool gp_search_index(gp_index *index, vmg_word address, gp_search *search) {
    size_t low = 0, high = index->count;
    *search = (gp_search){.index = index, .address = address, .after = ~0ULL};
    if (!index->searches++ || index->has_no_room)
        return false;
    if (index->searches == SEARCHES_BEFORE_SORTING)
        sort(index->rows, index->count);
    while (index->searches >= SEARCHES_BEFORE_SORTING && high - low > 2) {
        size_t middle = (low + high) / 2;
        if (index->rows[middle].code <= address)
            low = middle;
        else
            high = middle + 1;
    }
    for (; low < high; low++)
        consider(search, index->rows[low]);
    return true;
}

void gp_offer_row(vmg_session *s, gp_search *search, gp_indexed row) {
    gp_index *index = search->index;
    if (!row.code)
        return;
    consider(search, row);
    if (!index->has_no_room && index->count == index->capacity) {
        index->capacity = index->capacity ? 4 * index->capacity : FIRST_CAPACITY;
        gp_indexed *rows = vmg_scratch(s, index->capacity * sizeof row);
        for (size_t i = 0; rows && i < index->count; i++)
            rows[i] = index->rows[i];
        index->rows = rows;
        index->has_no_room = !rows;
    }
    if (!index->has_no_room)
        index->rows[index->count++] = row;
}
