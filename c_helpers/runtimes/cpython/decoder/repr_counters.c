/* A Counter lists its greatest counts first, and equal ones in the order of their insertion. */
#include "repr_library.h"

typedef struct tally {
    double count;
    vmg_word position, key, value;
} tally;

/* The tallies that are to be written next, in order. */
typedef struct ranking {
    tally *best;
    vmg_word count, capacity;
    tally last; /* that was written, or one that precedes them all */
    tally only; /* the room, where there is no scratch */
} ranking;

static bool precedes(const tally *a, const tally *b) {
    return a->count > b->count || (a->count == b->count && a->position < b->position);
}

/* False for any other value, whose order only its own methods know. */
static bool read_count(vmg_reader *r, vmg_word value, double *count) {
    long long whole;
    if (cpy_is_exactly(r, value, CPY_FLOAT)) {
        *count = (union {
                     uint64_t bits;
                     double number;
                 }){cpy_get(r, value, CPY_FLOAT_VALUE)}
                     .number;
        return !__builtin_isnan(*count);
    }
    if (!cpy_read_small_int(r, value, &whole))
        return false;
    *count = (double)whole;
    return true;
}

/* `heap` has the tally that comes last at its root, which `added` replaces. */
static void replace_root(tally *heap, vmg_word count, tally added) {
    vmg_word at = 0;
    for (vmg_word child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(&heap[child], &heap[child + 1]);
        if (!precedes(&added, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = added;
}

static void keep_if_among_best(ranking *found, tally added) {
    tally *heap = found->best;
    if (found->count == found->capacity) {
        if (precedes(&added, heap))
            replace_root(heap, found->count, added);
        return;
    }
    vmg_word at = found->count++;
    for (; at && precedes(&heap[(at - 1) / 2], &added); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static __attribute__((noinline)) bool rank_next(vmg_reader *r, vmg_word object, ranking *found) {
    cpy_dict dict = cpy_open_dict(r, object);
    cpy_entry entry;
    found->count = 0;
    for (vmg_word position = 1; cpy_next_entry(r, &dict, &entry); position++) {
        tally each = {0, position, entry.key, entry.value};
        if (!read_count(r, entry.value, &each.count))
            return false;
        if (precedes(&found->last, &each))
            keep_if_among_best(found, each);
    }
    for (vmg_word left = found->count; left > 1; left--) {
        tally moved = found->best[left - 1];
        found->best[left - 1] = found->best[0];
        replace_root(found->best, left - 1, moved);
    }
    return true;
}

static void write_ranked(cpy_printer *p, vmg_word object, ranking *found, vmg_word total) {
    for (vmg_word i = 0, next = 0; i < total && cpy_begin_element(p, i); i++, next++) {
        if (next == found->count) {
            next = 0;
            if (!cpy_require(&p->r, rank_next(&p->r, object, found) && found->count))
                return;
        }
        found->last = found->best[next];
        p->write_part(p, found->last.key);
        cpy_put(p, ": ");
        p->write_part(p, found->last.value);
    }
}

bool cpy_write_counter(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    (void)style;
    if (!cpy_is_instance(r, object, CPY_DICT))
        return false;
    vmg_word total = cpy_get_count(r, object, CPY_DICT_USED);
    bool is_ranked = total > 1 && p->elements && cpy_may_descend(p);
    ranking found = {.capacity = total < p->elements ? total : p->elements,
                     .last = {.count = __builtin_inf()}};
    if (is_ranked && !(found.best = vmg_scratch(r->session, found.capacity * sizeof(tally)))) {
        found.best = &found.only;
        found.capacity = 1;
    }
    if (is_ranked && !rank_next(r, object, &found))
        return false;
    cpy_write_type_name(p, cpy_get(r, object, CPY_OBJECT_TYPE));
    cpy_put(p, is_ranked ? "({" : "(");
    if (is_ranked)
        write_ranked(p, object, &found, total);
    else if (total)
        cpy_write_dict(p, object);
    cpy_put(p, is_ranked ? "})" : ")");
    return true;
}
