/* A set of addresses, as bitmaps of 2 KB of target memory each: a million neighbouring frames cost
 * a few megabytes, and few cache misses. */
#include "base/base.h"

enum { GRANULE = 4, BLOCK_BITS = 512, NEIGHBOURS = 32 };

void vmg_init_visited(visited *set, const allocator *memory) {
    clear(set);
    set->memory = memory;
    set->blocks = set->own;
    set->capacity = LENGTH(set->own);
}

/* Neighbouring blocks stay together, even when they collide. An odd stride reaches every block. */
static visited_block *probe(visited_block *blocks, size_t capacity, vmg_word key) {
    size_t i = (vmg_hash(key / NEIGHBOURS) * NEIGHBOURS + (size_t)key) & (capacity - 1);
    while (blocks[i].key != key && blocks[i].key)
        i = (i + NEIGHBOURS + 1) & (capacity - 1);
    return &blocks[i];
}

static bool grow(visited *set) {
    size_t capacity = set->capacity * 2;
    visited_block *blocks =
        capacity <= 1U << 22 ? vmg_allocate(set->memory, capacity * sizeof *blocks) : NULL;
    if (!blocks)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->blocks[i].key)
            *probe(blocks, capacity, set->blocks[i].key) = set->blocks[i];
    set->blocks = blocks;
    set->capacity = capacity;
    return true;
}

/* Null if there is no room. */
static __attribute__((noinline)) visited_block *add_block(visited *set, vmg_word key) {
    if (set->used >= set->capacity / 4 * 3 && !grow(set))
        return NULL;
    visited_block *block = probe(set->blocks, set->capacity, key);
    block->key = key;
    set->used++;
    return block;
}

bool vmg_visit(visited *set, vmg_word address) {
    vmg_word key = address / GRANULE / BLOCK_BITS + 1;
    visited_block *block = probe(set->blocks, set->capacity, key);
    if (!block->key && !(block = add_block(set, key)))
        return false;
    unsigned bit = (unsigned)(address / GRANULE % BLOCK_BITS);
    bool present = block->bits[bit / 64] >> bit % 64 & 1;
    block->bits[bit / 64] |= 1ULL << bit % 64;
    return present;
}

bool vmg_was_visited(const visited *set, vmg_word address) {
    const visited_block *block =
        probe(set->blocks, set->capacity, address / GRANULE / BLOCK_BITS + 1);
    unsigned bit = (unsigned)(address / GRANULE % BLOCK_BITS);
    return block->bits[bit / 64] >> bit % 64 & 1;
}
