/* Rows summed by key, in scratch memory. */
#include "recordings/recordings.h"

static tally_row *probe_tally(const tally *t, const vmg_word key[3]) {
    for (size_t i = vmg_hash(key[0] + 3 * key[1] + 7 * key[2]);; i++) {
        tally_row *row = &t->rows[i & (t->capacity - 1)];
        if (!row->used || (row->key[0] == key[0] && row->key[1] == key[1] && row->key[2] == key[2]))
            return row;
    }
}

static bool grow_tally(vmg_session *s, tally *t) {
    tally larger = {.capacity = t->capacity ? 4 * t->capacity : 256, .count = t->count};
    larger.rows =
        larger.capacity <= 1U << 22 ? vmg_scratch(s, larger.capacity * sizeof(tally_row)) : NULL;
    if (!larger.rows)
        return vmg_problem(s, 0, "there is not enough memory to sum every row");
    for (size_t i = 0; i < t->capacity; i++)
        if (t->rows[i].used)
            *probe_tally(&larger, t->rows[i].key) = t->rows[i];
    *t = larger;
    return true;
}

tally_row *vmg_tally(vmg_session *s, tally *t, vmg_word a, vmg_word b, vmg_word c) {
    if (t->count >= t->capacity / 2 && !grow_tally(s, t))
        return NULL;
    tally_row fresh = {.key = {a, b, c}, .used = true};
    tally_row *row = probe_tally(t, fresh.key);
    if (!row->used) {
        *row = fresh;
        t->count++;
    }
    return row;
}

static bool comes_before(const void *one, const void *other, const void *context) {
    const tally_row *a = one;
    const tally_row *b = other;
    unsigned first = *(const unsigned *)context;
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        if (a->counts[(first + i) % VMG_COUNTS] != b->counts[(first + i) % VMG_COUNTS])
            return a->counts[(first + i) % VMG_COUNTS] > b->counts[(first + i) % VMG_COUNTS];
    for (unsigned i = 0; i < 3; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i];
    return false;
}

void vmg_sort_tally(tally *t, unsigned first) {
    size_t count = 0;
    for (size_t i = 0; i < t->capacity; i++)
        if (t->rows[i].used)
            t->rows[count++] = t->rows[i];
    vmg_sort(t->rows, count, sizeof *t->rows, comes_before, &first);
}
