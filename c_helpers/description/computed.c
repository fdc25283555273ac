/* Evaluates places that have operations, or that start from a named step. */
#include "description/description.h"

static vmg_location computed(vmg_word number) {
    return (vmg_location){VMG_NOWHERE, 8, 0, number};
}

/* Linking lets a step refer only to earlier ones, so this ends. */
static bool locate_given(vmg_session *s, unsigned origin, const place_scope *scope,
                         vmg_location *location) {
    if (origin >= VMG_ORIGIN_NAMED) {
        const item *step = s->described->steps[origin - VMG_ORIGIN_NAMED];
        place_scope outer = *scope;
        outer.record = scope->owner;
        return step && vmg_locate_in(s, &step->place, &outer, location);
    }
    *location = computed(origin == VMG_ORIGIN_WORD    ? scope->word
                         : origin == VMG_ORIGIN_INDEX ? scope->index
                                                      : scope->constant);
    location->size = origin == VMG_ORIGIN_WORD && scope->word_size ? scope->word_size : 8;
    return true;
}

static bool locate_start(vmg_session *s, const place *where, const place_scope *scope,
                         vmg_location *location) {
    place plain = *where;
    vmg_word row = scope->record;
    plain.steps &= (uint8_t)~PLACE_IS_COMPUTED;
    if (where->origin > VMG_ORIGIN_MACHINE && where->origin != VMG_ORIGIN_UNKNOWN) {
        if (!locate_given(s, where->origin, scope, location))
            return false;
        if (plain.steps == VMG_PLACE_ADDRESS && !plain.base)
            return true;
        if (!vmg_value_at(s, location, &row))
            return false;
        plain.origin = VMG_ORIGIN_RECORD;
    }
    return vmg_locate(s, &plain, row, location);
}

static vmg_word bit_field(vmg_word number, vmg_word field, bool is_signed) {
    unsigned unused = 63 - (unsigned)((field >> 8) - 1) % 64;
    vmg_word raised = number >> (field & 63) << unused;
    return is_signed ? (vmg_word)((long long)raised >> unused) : raised >> unused;
}

static vmg_word arithmetic(const item *operation, vmg_word a, vmg_word b) {
    switch (operation->type) {
    case VMG_OP_INDEX:
        return a + b * operation->flags;
    case VMG_OP_PLUS:
        return a + b;
    case VMG_OP_MINUS:
        return a - b;
    case VMG_OP_TIMES:
        return a * b;
    case VMG_OP_DIVIDE:
        return (long long)a < 0 ? 0 - (0 - a) / b : a / b;
    case VMG_OP_AND:
        return a & b;
    case VMG_OP_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case VMG_OP_POWER_OF_2:
        return a <= 1 ? a : 2ULL << (63 - __builtin_clzll(a - 1));
    case VMG_OP_IS:
        return a == b;
    case VMG_OP_IS_NOT:
        return a != b;
    case VMG_OP_IS_BELOW:
        return (long long)a < (long long)b;
    default:
        return bit_field(a, b, operation->type == VMG_OP_SIGNED_BITS);
    }
}

static bool operate(vmg_session *s, const item *operation, const place_scope *scope, bool known,
                    vmg_location *location) {
    const place *operand = &operation->place;
    vmg_word a;
    vmg_word b;
    if (operation->type == VMG_OP_ONLY_IF) {
        if (!vmg_evaluate_in(s, operand, scope, &b))
            return false;
        *location = b ? *location : computed(0);
        return known || !b;
    }
    known = known && vmg_value_at(s, location, &a);
    if (operation->type == VMG_OP_OR_ELSE)
        return (known && a) || vmg_locate_in(s, operand, scope, location);
    if (operation->type == VMG_OP_THEN)
        return known && vmg_locate(s, operand, a & s->word_mask, location);
    if (!known || !vmg_evaluate_in(s, operand, scope, &b) ||
        (operation->type == VMG_OP_DIVIDE && !b) || (operation->type == VMG_OP_INDEX && !a))
        return false;
    if (operation->type == VMG_OP_HIGH_BYTE_FIRST) {
        unsigned size = location->size ? location->size : 8;
        a = s->big_endian ? a : __builtin_bswap64(a) >> (64 - 8 * size);
        *location = (vmg_location){VMG_NOWHERE, size, 0, a};
    } else if (operation->type != VMG_OP_LEADING_BYTES) {
        *location = computed(arithmetic(operation, a, b));
    } else if (b && b < location->size) {
        a >>= s->big_endian ? 8 * (location->size - b) : 0;
        *location = (vmg_location){VMG_NOWHERE, (unsigned)b, 0, a & ((1ULL << 8 * b) - 1)};
    }
    return true;
}

bool vmg_locate_in(vmg_session *s, const place *where, const place_scope *scope,
                   vmg_location *location) {
    unsigned scale = where->steps & PLACE_IS_COMPUTED ? where->first_scale : where->scale;
    vmg_word number;
    *location = computed(0);
    bool known = locate_start(s, where, scope, location);
    if (known && scale != 1) {
        known = vmg_value_at(s, location, &number);
        *location = computed(number * scale);
    }
    for (unsigned i = 0; i < where->operation_count; i++)
        known = operate(s, &where->operations[i], scope, known, location);
    return known;
}

bool vmg_evaluate_in(vmg_session *s, const place *where, const place_scope *scope,
                     vmg_word *value) {
    vmg_location location;
    *value = 0;
    return vmg_locate_in(s, where, scope, &location) && vmg_value_at(s, &location, value);
}

bool vmg_part_value_in(vmg_session *s, const item *owner, unsigned part, const place_scope *scope,
                       vmg_word *value) {
    const item *found = vmg_part(owner, part);
    *value = 0;
    return found && vmg_evaluate_in(s, &found->place, scope, value);
}

bool vmg_is_used(vmg_session *s, const item *owner, const place_scope *scope) {
    vmg_word holds;
    for (const item *part = owner; (part = vmg_part(part, VMG_PART_USED_WHEN));)
        if (!vmg_evaluate_in(s, &part->place, scope, &holds) || !holds)
            return false;
    return true;
}
