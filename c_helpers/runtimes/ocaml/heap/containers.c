/* A hash table and a set of ranges, in scratch memory. */
#include <stdlib.h>

#include "census.h"

static void *take_scratch(vmg_session *s, size_t size) {
    void *memory = vmg_scratch(s, size);
    if (!memory)
        vmg_refuse(s, "The tables for this heap would pass the limit on a query's memory.");
    return memory;
}

static ocaml_pair *row_for(const ocaml_map *map, vmg_word key) {
    size_t at = (size_t)(key * 0x9e3779b97f4a7c15ULL >> 32);
    for (;; at++) {
        ocaml_pair *row = &map->rows[at & (map->capacity - 1)];
        if (!row->first || row->first == key)
            return row;
    }
}

void ocaml_put(vmg_session *s, ocaml_map *map, vmg_word key, vmg_word value) {
    if (3 * map->count >= 2 * map->capacity) {
        ocaml_map larger = {NULL, map->capacity ? 2 * map->capacity : 256, map->count};
        if (!(larger.rows = take_scratch(s, larger.capacity * sizeof *larger.rows)))
            return;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->rows[i].first)
                *row_for(&larger, map->rows[i].first) = map->rows[i];
        *map = larger;
    }
    ocaml_pair *row = row_for(map, key);
    map->count += key && !row->first;
    *row = (ocaml_pair){key, key ? value : 0};
}

vmg_word ocaml_get(const ocaml_map *map, vmg_word key) {
    return map->count ? row_for(map, key)->second : 0;
}

void ocaml_add_range(vmg_session *s, ocaml_ranges *ranges, vmg_word start, vmg_word end) {
    if (ranges->count == ranges->capacity) {
        ocaml_range *larger = take_scratch(s, (2 * ranges->capacity + 16) * sizeof *larger);
        if (!larger)
            return;
        for (size_t i = 0; i < ranges->count; i++)
            larger[i] = ranges->items[i];
        ranges->items = larger;
        ranges->capacity = 2 * ranges->capacity + 16;
    }
    ranges->items[ranges->count++] = (ocaml_range){start, end};
    ranges->is_sorted = false;
}

static int by_start(const void *one, const void *other) {
    const ocaml_range *a = one, *b = other;
    return (a->start > b->start) - (a->start < b->start);
}

static int place_in_range(const void *key, const void *item) {
    vmg_word address = *(const vmg_word *)key;
    const ocaml_range *range = item;
    return (address >= range->end) - (address < range->start);
}

bool ocaml_is_in_ranges(ocaml_ranges *ranges, vmg_word address) {
    if (!ranges->count)
        return false;
    if (!ranges->is_sorted)
        qsort(ranges->items, ranges->count, sizeof *ranges->items, by_start);
    ranges->is_sorted = true;
    return bsearch(&address, ranges->items, ranges->count, sizeof *ranges->items, place_in_range);
}
