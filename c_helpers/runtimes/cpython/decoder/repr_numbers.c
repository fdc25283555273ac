/* int. */
#include "repr.h"

/* repr itself stops at 4,300 digits. */
#define GREATEST_BITS 14310
#define DECIMAL_LIMBS 480
#define LIMB 1000000000U

static uint32_t digit_of(vmg_reader *r, vmg_word object, vmg_word index, unsigned bits) {
    vmg_word digit = cpy_get(r, object + index * cpy_field_size(r, CPY_INT_DIGIT), CPY_INT_DIGIT);
    return cpy_require(r, digit >> bits == 0) ? (uint32_t)digit : 0;
}

static void write_decimal(cpy_printer *p, vmg_word object, vmg_word digits, unsigned bits) {
    uint32_t limbs[DECIMAL_LIMBS];
    unsigned count = 1;
    limbs[0] = 0;
    while (digits--) {
        uint64_t carry = digit_of(&p->r, object, digits, bits);
        for (unsigned i = 0; i < count; i++) {
            carry += (uint64_t)limbs[i] << bits;
            limbs[i] = carry % LIMB;
            carry /= LIMB;
        }
        for (; carry && count < DECIMAL_LIMBS; carry /= LIMB)
            limbs[count++] = carry % LIMB;
    }
    vmg_print(p->text, "%u", (unsigned)limbs[--count]);
    while (count--)
        vmg_print(p->text, "%09u", (unsigned)limbs[count]);
}

void cpy_write_int(cpy_printer *p, vmg_word object) {
    long long size = cpy_int_size(&p->r, object);
    vmg_word digits = size < 0 ? -(vmg_word)size : (vmg_word)size;
    vmg_word bits = cpy_number(&p->r, CPY_INT_DIGIT_BITS);
    if (!cpy_require(&p->r, (bits == 15 || bits == 30) && digits <= UINT32_MAX))
        return;
    uint32_t top = digits ? digit_of(&p->r, object, digits - 1, bits) : 1;
    if (!cpy_require(&p->r, top != 0))
        return;
    if (digits * bits > GREATEST_BITS) {
        vmg_word length = (digits - 1) * bits + 32 - __builtin_clz(top);
        vmg_print(p->text, "<%sint of %llu bits>", size < 0 ? "negative " : "", length);
        return;
    }
    cpy_put(p, size < 0 ? "-" : "");
    write_decimal(p, object, digits, bits);
}

bool cpy_read_small_int(vmg_reader *r, vmg_word object, long long *value) {
    enum { EXACT_BITS = 53 };
    if (object != cpy_number(r, CPY_TRUE) && object != cpy_number(r, CPY_FALSE) &&
        !cpy_is_exactly(r, object, CPY_INT))
        return false;
    long long size = cpy_int_size(r, object);
    vmg_word bits = cpy_number(r, CPY_INT_DIGIT_BITS);
    vmg_word magnitude = 0;
    for (vmg_word i = size < 0 ? -(vmg_word)size : (vmg_word)size; i--;) {
        if (!cpy_require(r, bits == 15 || bits == 30) || magnitude >> (EXACT_BITS - bits))
            return false;
        magnitude = magnitude << bits | digit_of(r, object, i, bits);
        cpy_require(r, magnitude);
    }
    *value = size < 0 ? -(long long)magnitude : (long long)magnitude;
    return !r->failed;
}
