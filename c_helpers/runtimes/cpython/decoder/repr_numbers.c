/* int, float and complex. */
#include "repr.h"

/* repr itself stops at 4,300 digits. */
#define GREATEST_BITS 14310
#define DECIMAL_LIMBS 480
#define LIMB 1000000000U
#define SIGN_BIT (1ULL << 63)
#define INFINITE_BITS (0x7ffULL << 52)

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

static void write_positional(cpy_printer *p, const char *digits, int power, bool wants_point) {
    int count = (int)vmg_length(digits);
    int last = power - count + 1;
    if (last >= 0)
        last = wants_point ? -1 : 0;
    for (int place = power > 0 ? power : 0; place >= last; place--) {
        int index = power - place;
        vmg_print(p->text, "%s%c", place == -1 ? "." : "",
                  index >= 0 && index < count ? digits[index] : '0');
    }
}

static void write_double(cpy_printer *p, uint64_t bits, bool wants_point, const char *plus) {
    uint64_t magnitude = bits & ~SIGN_BIT;
    cpy_put(p, bits & SIGN_BIT && magnitude <= INFINITE_BITS ? "-" : plus);
    if (magnitude >= INFINITE_BITS) {
        cpy_put(p, magnitude == INFINITE_BITS ? "inf" : "nan");
        return;
    }
    char digits[18] = "0";
    int power = magnitude ? vmg_double_digits(magnitude, 0, digits) : 0;
    if (power >= -4 && power < 16)
        write_positional(p, digits, power, wants_point);
    else
        vmg_print(p->text, "%c%s%se%c%02d", digits[0], digits[1] ? "." : "", digits + 1,
                  power < 0 ? '-' : '+', power < 0 ? -power : power);
}

void cpy_write_float(cpy_printer *p, vmg_word object) {
    write_double(p, cpy_get(&p->r, object, CPY_FLOAT_VALUE), true, "");
}

void cpy_write_complex(cpy_printer *p, vmg_word object) {
    uint64_t real = cpy_get(&p->r, object, CPY_COMPLEX_REAL);
    if (real) {
        cpy_put(p, "(");
        write_double(p, real, false, "");
    }
    write_double(p, cpy_get(&p->r, object, CPY_COMPLEX_IMAGINARY), false, real ? "+" : "");
    cpy_put(p, real ? "j)" : "j");
}
