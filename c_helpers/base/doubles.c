/* Exact decimal digits of a double, by integer arithmetic: the target may be mid-crash, and its
 * printf is neither signal-safe nor independent of the locale. */
#include "base/base.h"

enum { LIMBS = 36 }; /* 2^1075 times 100 fits */

typedef struct big {
    uint32_t limb[LIMBS];
} big;

static big big_from(uint64_t value) {
    return (big){{(uint32_t)value, (uint32_t)(value >> 32)}};
}

static void multiply(big *number, uint32_t factor) {
    uint64_t carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (uint64_t)number->limb[i] * factor;
        number->limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

static void shift_left(big *number, int bits) {
    for (; bits > 0; bits -= 31)
        multiply(number, 1U << (bits < 31 ? bits : 31));
}

/* The sign of a + b - c. */
static int compare_sum(const big *a, const big *b, const big *c) {
    int64_t carry = 0;
    bool nonzero = false;
    for (int i = 0; i < LIMBS; i++) {
        carry += (int64_t)a->limb[i] + (b ? b->limb[i] : 0) - c->limb[i];
        nonzero |= (uint32_t)carry != 0;
        carry = (carry - (uint32_t)carry) / (1LL << 32);
    }
    return carry ? (int)carry : nonzero;
}

static void subtract(big *a, const big *b) {
    uint64_t borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint64_t difference = (uint64_t)a->limb[i] - b->limb[i] - borrow;
        a->limb[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
}

/* The value is rest/unit; anything within below/unit or above/unit of it reads back the same. */
typedef struct fraction {
    big rest, unit, below, above;
} fraction;

static void times_ten(fraction *f) {
    multiply(&f->rest, 10);
    multiply(&f->below, 10);
    multiply(&f->above, 10);
}

/* Scales the value into [1, 10), and returns the power of ten that was taken out. */
static int normalise(fraction *f, uint64_t bits) {
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t stored = bits & ((1ULL << 52) - 1);
    int exponent = (biased ? biased : 1) - 1075;
    f->rest = big_from((stored | (uint64_t)(biased != 0) << 52) * 4);
    f->unit = big_from(4);
    f->above = big_from(2);
    f->below = big_from(stored == 0 && biased > 1 ? 1 : 2);
    shift_left(&f->rest, exponent);
    shift_left(&f->above, exponent);
    shift_left(&f->below, exponent);
    shift_left(&f->unit, -exponent);
    int power = 0;
    for (; compare_sum(&f->rest, NULL, &f->unit) >= 0; power++)
        multiply(&f->unit, 10);
    for (; compare_sum(&f->rest, NULL, &f->unit) < 0; power--)
        times_ten(f);
    return power;
}

/* Returns 1 if the carry ran off the front, as from 9.99 to 10. */
static int round_up(char *digits, int count) {
    while (count > 0 && digits[count - 1] == '9')
        digits[--count] = '0';
    if (count == 0) {
        digits[0] = '1';
        return 1;
    }
    digits[count - 1]++;
    return 0;
}

int vmg_double_digits(uint64_t bits, int precision, char digits[18]) {
    vmg_copy(digits, 18, "0");
    if (bits << 1 == 0)
        return 0;
    fraction f;
    int power = normalise(&f, bits);
    int wanted = precision >= 1 && precision <= 17 ? precision : 17;
    int inclusive = !(bits & 1); /* ties read back to the even neighbour */
    int count = 0;
    for (;; times_ten(&f)) {
        char digit = '0';
        for (; compare_sum(&f.rest, NULL, &f.unit) >= 0; digit++)
            subtract(&f.rest, &f.unit);
        digits[count++] = digit;
        bool down_is_enough = !precision && compare_sum(&f.rest, NULL, &f.below) < inclusive;
        bool up_is_enough = !precision && compare_sum(&f.rest, &f.above, &f.unit) > -inclusive;
        if (!down_is_enough && !up_is_enough && count < wanted)
            continue;
        bool nearer_up = compare_sum(&f.rest, &f.rest, &f.unit) > -(digit & 1);
        if (down_is_enough == up_is_enough ? nearer_up : up_is_enough)
            power += round_up(digits, count);
        break;
    }
    while (count > 1 && digits[count - 1] == '0')
        count--;
    digits[count] = '\0';
    return power;
}

void vmg_print_double(vmg_text *text, uint64_t bits) {
    bool finite = (bits >> 52 & 0x7ff) != 0x7ff;
    bool is_nan = !finite && bits << 12;
    vmg_add(text, bits >> 63 && !is_nan ? "-" : "");
    if (!finite) {
        vmg_add(text, is_nan ? "nan" : "inf");
        return;
    }
    char digits[18];
    int power = vmg_double_digits(bits, 0, digits);
    int count = (int)vmg_length(digits);
    if (power < -4 || power >= 16)
        vmg_print(text, "%c%s%se%c%02d", digits[0], count > 1 ? "." : "", digits + 1,
                  power < 0 ? '-' : '+', power < 0 ? -power : power);
    else if (power < 0)
        vmg_print(text, "0.%.*s%s", -power - 1, "000", digits);
    else if (count > power + 1)
        vmg_print(text, "%.*s.%s", power + 1, digits, digits + power + 1);
    else
        vmg_print(text, "%s%.*s.0", digits, power + 1 - count, "000000000000000");
}
