/* Makes a described value that needs no object: a constant, a truth value or a number. */
#include "machine/objects.h"
#include "values/values.h"

/* False if the text is no payload of this kind. */
static bool parse_payload(vmg_session *s, const item *kind, unsigned size, vmg_word *payload) {
    const char *typed = s->request->text;
    long long number = 0;
    *payload = 0;
    switch (kind->type) {
    case VMG_TYPE_NAME_ONLY:
        return vmg_same(typed, kind->name);
    case VMG_TYPE_BOOLEAN:
        *payload = vmg_same(typed, "true");
        return *payload || vmg_same(typed, "false");
    case VMG_TYPE_INTEGER:
    case VMG_TYPE_UNSIGNED:
        if (!vmg_parse_integer(typed, &number) || (number < 0 && kind->type == VMG_TYPE_UNSIGNED))
            return false;
        *payload = (vmg_word)number;
        return true;
    case VMG_TYPE_FLOAT:
        *payload = size == 4 ? s->request->real32 : s->request->real;
        return vmg_wants(s, VMG_HAS_REAL);
    default:
        return false;
    }
}

static bool encode_kind(vmg_session *s, const item *kind, const vmg_slot *slot, vmg_word words[2]) {
    const place *how = &vmg_part(kind, VMG_PART_PAYLOAD)->place;
    unsigned operation = how->operation_count ? how->operations->type : VMG_OPS_;
    vmg_word operand = how->operation_count ? how->operations->place.base : 0;
    unsigned size = operation == VMG_OP_LEADING_BYTES ? (unsigned)operand : slot->where.size;
    bool is_field = operation == VMG_OP_BITS || operation == VMG_OP_SIGNED_BITS;
    vmg_word payload;
    if (how->operation_count > 1 || size - 1 >= slot->where.size ||
        (how->operation_count && !is_field && operation != VMG_OP_LEADING_BYTES) ||
        !parse_payload(s, kind, size, &payload))
        return false;
    unsigned width = is_field ? (unsigned)((operand >> 8) - 1) % 64 + 1 : 8 * size;
    unsigned shift = is_field ? operand & 63 : s->big_endian ? 8 * (slot->where.size - size) : 0;
    vmg_word bits = vmg_wide_number(vmg_tag_after(kind));
    words[0] = (payload & ~0ULL >> (64 - width)) << shift;
    words[0] |= slot->type == VMG_TYPE_TAGGED ? 0 : bits;
    words[1] = bits;
    /* What does not fit would come back as another number, or as another kind. */
    vmg_slot written = {.type = slot->type,
                        .word = words[0],
                        .where = {.size = slot->where.size},
                        .where_high = {VMG_IN_CONSTANT, slot->where_high.size, 0, bits}};
    resolved back;
    return vmg_resolve(s, &written, &back) && back.kind == kind &&
           (kind->type == VMG_TYPE_NAME_ONLY ||
            payload == (kind->type == VMG_TYPE_INTEGER
                            ? (vmg_word)vmg_sign_extend(back.word, back.size)
                            : back.word));
}

bool vmg_encode_described(vmg_session *s, const vmg_slot *slot, vmg_word words[2]) {
    long long whole;
    bool has_integers = false;
    if (s->described->bad_tags || slot->type == VMG_TYPE_OBJECT)
        return false;
    const item *first = s->described->first[VMG_ITEM_VALUE_KIND];
    for (const item *kind = first; kind; kind = vmg_next_item(kind)) {
        has_integers |= kind->type == VMG_TYPE_INTEGER;
        if (kind->type != VMG_TYPE_FLOAT && encode_kind(s, kind, slot, words))
            return true;
    }
    /* An integer that is too large for its kind must not silently become a float. */
    if (has_integers && (vmg_wants(s, VMG_HAS_WORD) || vmg_parse_integer(s->request->text, &whole)))
        return false;
    for (const item *kind = first; kind; kind = vmg_next_item(kind))
        if (kind->type == VMG_TYPE_FLOAT && encode_kind(s, kind, slot, words))
            return true;
    return false;
}
