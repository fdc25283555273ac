/* A set of addresses, as bitmaps of 2 KB of target memory each: a million neighbouring frames cost
 * a few megabytes, and few cache misses. */
#include "base/base.h"

enum { GRANULE = 4, BLOCK_BITS = 512, NEIGHBOURS = 32, MOST_DENSE = 1 << 22 };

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

static vmg_word key_of(vmg_word address) {
    return address / GRANULE / BLOCK_BITS + 1;
}

void vmg_expect_visits(visited *set, vmg_word start, vmg_word end) {
    vmg_word count = key_of(end) - key_of(start) + 1;
    if (set->dense || count > MOST_DENSE ||
        !(set->dense = vmg_allocate(set->memory, (size_t)count * sizeof *set->dense)))
        return;
    set->first_dense = key_of(start);
    set->dense_count = (size_t)count;
    for (const visited_block *block = set->blocks; block < set->blocks + set->capacity; block++)
        if (block->key - set->first_dense < count)
            copy_bytes(set->dense[block->key - set->first_dense], block->bits, sizeof block->bits);
}

/* Null if there is no room. */
static __attribute__((noinline)) uint64_t *hashed_bits(visited *set, vmg_word key) {
    visited_block *block = probe(set->blocks, set->capacity, key);
    return block->key || (block = add_block(set, key)) ? block->bits : NULL;
}

bool vmg_visit(visited *set, vmg_word address) {
    vmg_word key = key_of(address), row = key - set->first_dense;
    uint64_t *bits = row < set->dense_count ? set->dense[row] : hashed_bits(set, key);
    if (!bits)
        return false;
    unsigned bit = (unsigned)(address / GRANULE % BLOCK_BITS);
    bool present = bits[bit / 64] >> bit % 64 & 1;
    bits[bit / 64] |= 1ULL << bit % 64;
    return present;
}

bool vmg_was_visited(const visited *set, vmg_word address) {
    vmg_word key = key_of(address), row = key - set->first_dense;
    const uint64_t *bits =
        row < set->dense_count ? set->dense[row] : probe(set->blocks, set->capacity, key)->bits;
    unsigned bit = (unsigned)(address / GRANULE % BLOCK_BITS);
    return bits[bit / 64] >> bit % 64 & 1;
}
