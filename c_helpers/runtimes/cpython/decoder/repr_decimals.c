/* A Decimal holds libmpdec's number: limbs of decimal digits, lowest first, and an exponent. */
#include "repr_library.h"

/* Its words. */
enum { HASH, FLAGS, EXPONENT, DIGITS, LIMBS, ROOM, DATA };
enum { IS_NEGATIVE = 1, IS_INFINITE = 2, IS_NAN = 4, IS_SIGNALLING = 8 };

typedef struct coefficient {
    vmg_word data;
    long long digits;
    unsigned limb_digits;
} coefficient;

static vmg_word power_of_ten(unsigned exponent) {
    vmg_word power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

/* Places count from the lowest. */
static unsigned digit_at(vmg_reader *r, const coefficient *c, vmg_word place) {
    vmg_word limb = vmg_get_word(r, c->data + cpy_words(r, place / c->limb_digits));
    bool is_highest = place == (vmg_word)c->digits - 1;
    vmg_word rest = limb / power_of_ten(place % c->limb_digits);
    cpy_require(r, limb < power_of_ten(c->limb_digits) &&
                       (!is_highest || (rest < 10 && (rest || !place))));
    return rest % 10;
}

/* `whole` of them come before the point. */
static void write_coefficient(cpy_printer *p, const coefficient *c, long long whole) {
    if (whole <= 0)
        vmg_print(p->text, "0.%.*s", (int)-whole, "000000");
    for (long long i = 0; i < c->digits && !p->text->cut && !p->r.failed; i++)
        vmg_print(p->text, "%s%u", i && i == whole ? "." : "",
                  digit_at(&p->r, c, (vmg_word)(c->digits - 1 - i)));
}

static coefficient open_coefficient(vmg_reader *r, vmg_word object) {
    coefficient c = {cpy_body_word(r, object, DATA), 0, cpy_words(r, 1) == 8 ? 19 : 9};
    vmg_word digits = cpy_body_word(r, object, DIGITS);
    vmg_word limbs = cpy_body_word(r, object, LIMBS);
    if (cpy_require(r, digits < CPY_GREATEST_COUNT && limbs <= cpy_body_word(r, object, ROOM) &&
                           limbs == (digits + c.limb_digits - 1) / c.limb_digits))
        c.digits = (long long)digits;
    return c;
}

bool cpy_write_decimal(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word flags = vmg_get_unsigned(r, cpy_body(r, object, FLAGS), 1);
    vmg_word special = flags & (IS_INFINITE | IS_NAN | IS_SIGNALLING);
    long long exponent = vmg_get_signed(r, cpy_body(r, object, EXPONENT), cpy_words(r, 1));
    coefficient c = open_coefficient(r, object);
    (void)style;
    if (!cpy_require(r, !(special & (special - 1)) && (special || c.digits) &&
                            exponent > INT64_MIN / 2 && exponent < INT64_MAX / 2))
        return true;
    long long whole = c.digits + exponent;
    bool is_plain = exponent <= 0 && whole > -6;
    cpy_put(p, flags & IS_NEGATIVE ? "Decimal('-" : "Decimal('");
    if (special)
        cpy_put(p, special == IS_INFINITE ? "Infinity" : special == IS_NAN ? "NaN" : "sNaN");
    if (special != IS_INFINITE && c.digits)
        write_coefficient(p, &c, special ? c.digits : is_plain ? whole : 1);
    if (!special && !is_plain)
        vmg_print(p->text, "E%s%lld", whole > 0 ? "+" : "", whole - 1);
    cpy_put(p, "')");
    return true;
}
