/* Fields, types and tuples. */
#include "objects.h"

#define GREATEST_COUNT (1LL << 40)
/* Static objects start near 10^9. The allocator puts a pointer here when it frees a block. */
#define GREATEST_REFERENCE_COUNT (1LL << 36)

vmg_word cpy_unsigned_at(cpy_reader *r, vmg_word address, unsigned size) {
    vmg_word value = 0;
    if (vmg_read_unsigned(r->s, address, size, &value))
        return value;
    r->failed = true;
    return 0;
}

vmg_word cpy_word_at(cpy_reader *r, vmg_word address) {
    return cpy_unsigned_at(r, address, vmg_word_size(r->s));
}

vmg_word cpy_field_address(const cpy_reader *r, vmg_word base, cpy_constant field) {
    return base + (cpy_number(r, field) >> CPY_SIZE_BITS);
}

unsigned cpy_field_size(const cpy_reader *r, cpy_constant field) {
    return cpy_number(r, field) & ((1U << CPY_SIZE_BITS) - 1);
}

vmg_word cpy_get(cpy_reader *r, vmg_word base, cpy_constant field) {
    return cpy_unsigned_at(r, cpy_field_address(r, base, field), cpy_field_size(r, field));
}

long long cpy_get_signed(cpy_reader *r, vmg_word base, cpy_constant field) {
    long long value = 0;
    if (vmg_read_signed(r->s, cpy_field_address(r, base, field), cpy_field_size(r, field), &value))
        return value;
    r->failed = true;
    return 0;
}

vmg_word cpy_get_count(cpy_reader *r, vmg_word base, cpy_constant field) {
    long long count = cpy_get_signed(r, base, field);
    return cpy_require(r, count >= 0 && count < GREATEST_COUNT) ? (vmg_word)count : 0;
}

bool cpy_is_live(const cpy_reader *r, vmg_word object) {
    cpy_reader probe = {r->s, false};
    if (!object || object % vmg_word_size(r->s))
        return false;
    long long references = cpy_get_signed(&probe, object, CPY_OBJECT_REFERENCES);
    return references > 0 && references < GREATEST_REFERENCE_COUNT;
}

bool cpy_is_exactly(const cpy_reader *r, vmg_word object, cpy_constant type) {
    cpy_reader probe = {r->s, false};
    return object && cpy_get(&probe, object, CPY_OBJECT_TYPE) == cpy_number(r, type) &&
           cpy_is_live(r, object);
}

bool cpy_is_instance(const cpy_reader *r, vmg_word object, cpy_constant type) {
    cpy_reader probe = {r->s, false};
    if (!cpy_is_live(r, object))
        return false;
    vmg_word base = cpy_get(&probe, object, CPY_OBJECT_TYPE);
    for (unsigned i = 0; base && i < CPY_BASE_LIMIT; i++) {
        if (base == cpy_number(r, type))
            return true;
        base = cpy_get(&probe, base, CPY_TYPE_BASE);
    }
    return false;
}

bool cpy_is_object(const cpy_reader *r, vmg_word object) {
    cpy_reader probe = {r->s, false};
    return cpy_is_live(r, object) &&
           cpy_is_instance(r, cpy_get(&probe, object, CPY_OBJECT_TYPE), CPY_TYPE);
}

vmg_word cpy_tuple_item(cpy_reader *r, vmg_word tuple, vmg_word index) {
    if (!cpy_require(r, cpy_is_exactly(r, tuple, CPY_TUPLE)) ||
        !cpy_require(r, index < cpy_get_count(r, tuple, CPY_OBJECT_SIZE)))
        return 0;
    return cpy_word_at(r, tuple + cpy_number(r, CPY_TUPLE_ITEMS) + cpy_words(r, index));
}

bool cpy_has_looped(cpy_loop_guard *guard, vmg_word node) {
    if (guard->steps && node == guard->landmark)
        return true;
    guard->steps++;
    if ((guard->steps & (guard->steps - 1)) == 0)
        guard->landmark = node;
    return false;
}
