/* Fields, types and tuples. */
#include "objects.h"

/* Static objects start near 10^9 or 2^32. The allocator puts a pointer here when it frees a block.
 */
#define GREATEST_REFERENCE_COUNT (1LL << 36)
/* The low bits of an int's lv_tag. */
enum { SIGN_MASK = 3, NEGATIVE = 2, INT_FLAG_BITS = 3 };

vmg_word cpy_field_address(const vmg_reader *r, vmg_word base, cpy_constant field) {
    return base + (cpy_number(r, field) >> CPY_SIZE_BITS);
}

unsigned cpy_field_size(const vmg_reader *r, cpy_constant field) {
    return cpy_number(r, field) & ((1U << CPY_SIZE_BITS) - 1);
}

inline vmg_word cpy_get(vmg_reader *r, vmg_word base, cpy_constant field) {
    return vmg_get_unsigned(r, cpy_field_address(r, base, field), cpy_field_size(r, field));
}

long long cpy_get_signed(vmg_reader *r, vmg_word base, cpy_constant field) {
    return vmg_get_signed(r, cpy_field_address(r, base, field), cpy_field_size(r, field));
}

vmg_word cpy_get_count(vmg_reader *r, vmg_word base, cpy_constant field) {
    long long count = cpy_get_signed(r, base, field);
    return cpy_require(r, count >= 0 && count < CPY_GREATEST_COUNT) ? (vmg_word)count : 0;
}

vmg_list cpy_list(vmg_reader *r, vmg_word first, cpy_constant field) {
    return vmg_list_from(r, first, (long long)cpy_field_address(r, 0, field));
}

bool cpy_complain(const vmg_reader *r, vmg_word address, const char *complaint) {
    if (r->failed && !r->failed_at)
        vmg_problem(r->session, address, "%s", complaint);
    return !r->failed;
}

/* Its owner counts in one field, and the other threads in another, which may be negative. */
static bool has_biased_references(vmg_reader *r, vmg_word object) {
    long long shared = cpy_get_signed(r, object, CPY_OBJECT_SHARED_REFERENCES);
    long long own = (long long)cpy_get(r, object, CPY_OBJECT_REFERENCES);
    return own ? shared > -GREATEST_REFERENCE_COUNT
               : shared >> cpy_number(r, CPY_SHARED_REFERENCES_SHIFT) % 8 > 0;
}

bool cpy_is_live(vmg_reader *r, vmg_word object) {
    if (!object || object % vmg_word_size(r->session))
        return false;
    if (!cpy_has(r, CPY_OBJECT_REFERENCES))
        return true;
    if (cpy_has(r, CPY_OBJECT_SHARED_REFERENCES))
        return has_biased_references(r, object);
    vmg_word references = (vmg_word)cpy_get_signed(r, object, CPY_OBJECT_REFERENCES) &
                          ~0ULL >> cpy_number(r, CPY_REFERENCES_FLAG_BITS) % 64;
    return references > 0 && references < GREATEST_REFERENCE_COUNT;
}

bool cpy_is_exactly(vmg_reader *r, vmg_word object, cpy_constant type) {
    return object && cpy_get(r, object, CPY_OBJECT_TYPE) == cpy_number(r, type) &&
           cpy_is_live(r, object);
}

bool cpy_is_instance(vmg_reader *r, vmg_word object, cpy_constant type) {
    if (!cpy_is_live(r, object))
        return false;
    vmg_word own = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (own == cpy_number(r, type))
        return true;
    for (vmg_list bases = cpy_list(r, own, CPY_TYPE_BASE); vmg_list_next(&bases);)
        if (bases.node == cpy_number(r, type))
            return true;
    return false;
}

bool cpy_is_object(vmg_reader *r, vmg_word object) {
    return cpy_is_live(r, object) &&
           cpy_is_instance(r, cpy_get(r, object, CPY_OBJECT_TYPE), CPY_TYPE);
}

bool cpy_is_static_type(vmg_reader *r, vmg_word type, const char *name) {
    char own[32];
    vmg_text text = VMG_TEXT(own);
    vmg_word flags = cpy_get(r, type, CPY_TYPE_FLAGS);
    return (flags & CPY_IS_IMMUTABLE_TYPE || !(flags & CPY_IS_HEAP_TYPE)) &&
           vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), &text) && vmg_same(own, name);
}

static bool is_exception(vmg_reader *r, vmg_word type) {
    return type && cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_EXCEPTION_TYPE;
}

bool cpy_is_base_exception(vmg_reader *r, vmg_word type) {
    return is_exception(r, type) && !is_exception(r, cpy_get(r, type, CPY_TYPE_BASE));
}

vmg_word cpy_tuple_item(vmg_reader *r, vmg_word tuple, vmg_word index) {
    if (!cpy_require(r, cpy_is_exactly(r, tuple, CPY_TUPLE)) ||
        !cpy_require(r, index < cpy_get_count(r, tuple, CPY_OBJECT_SIZE)))
        return 0;
    return vmg_get_word(r, tuple + cpy_number(r, CPY_TUPLE_ITEMS) + cpy_words(r, index));
}

long long cpy_int_size(vmg_reader *r, vmg_word object) {
    if (!cpy_has(r, CPY_INT_TAG))
        return cpy_get_signed(r, object, CPY_OBJECT_SIZE);
    vmg_word tag = cpy_get(r, object, CPY_INT_TAG);
    long long digits = (long long)(tag >> INT_FLAG_BITS);
    return (tag & SIGN_MASK) == NEGATIVE ? -digits : digits;
}

bool cpy_is_tagged_integer(const vmg_reader *r, vmg_word reference) {
    vmg_word tag = cpy_number(r, CPY_INTEGER_TAG);
    return tag && (reference & tag) == tag;
}

vmg_word cpy_untag(const vmg_reader *r, vmg_word reference) {
    return cpy_is_tagged_integer(r, reference) ? 0 : reference & ~cpy_number(r, CPY_BORROWED_TAG);
}
