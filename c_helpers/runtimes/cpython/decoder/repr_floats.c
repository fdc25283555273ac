/* float and complex, and NumPy's narrower floats: each in the fewest digits that read back as it.
 */
#include "repr.h"

typedef struct shortest {
    char digits[18];
    int power;
} shortest;

static unsigned fraction_bits(unsigned size) {
    return size == 2 ? 10 : size == 4 ? 23 : 52;
}

/* The double that is halfway between two magnitudes of a float of 2 or 4 bytes. */
static uint64_t halfway(uint64_t low, uint64_t high, unsigned size) {
    unsigned width = fraction_bits(size);
    int bias = size == 2 ? 15 : 127;
    union {
        uint64_t bits;
        double number;
    } scale, sum = {.number = 0};
    for (int i = 0; i < 2; i++, low = high) {
        int exponent = (int)(low >> width);
        uint64_t significand = (low & ((1ULL << width) - 1)) | (uint64_t)(exponent != 0) << width;
        scale.bits = (uint64_t)(1023 + (exponent ? exponent : 1) - bias - (int)width - 1) << 52;
        sum.number += (double)(int32_t)significand * scale.number;
    }
    return sum.bits;
}

static shortest digits_of(uint64_t bits, int precision) {
    shortest found;
    found.power = vmg_double_digits(bits, precision, found.digits);
    return found;
}

static int compare_digits(const shortest *a, const shortest *b) {
    size_t i = 0;
    while (a->digits[i] && a->digits[i] == b->digits[i])
        i++;
    return a->power != b->power ? a->power - b->power : a->digits[i] - b->digits[i];
}

/* A tie reads back as the even neighbour. */
static shortest narrow_digits(uint64_t magnitude, unsigned size) {
    shortest low = digits_of(halfway(magnitude - 1, magnitude, size), 17);
    shortest high = digits_of(halfway(magnitude, magnitude + 1, size), 17);
    int least_gap = (int)(magnitude & 1);
    for (int precision = 1;; precision++) {
        shortest tried = digits_of(halfway(magnitude, magnitude, size), precision);
        if (precision == 9 || (compare_digits(&tried, &low) >= least_gap &&
                               compare_digits(&high, &tried) >= least_gap))
            return tried;
    }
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

static void write_binary(cpy_printer *p, uint64_t bits, unsigned size, bool wants_point,
                         const char *plus) {
    uint64_t sign = 1ULL << (8 * size - 1);
    uint64_t infinity = sign - (1ULL << fraction_bits(size));
    uint64_t magnitude = bits & ~sign;
    cpy_put(p, bits & sign && magnitude <= infinity ? "-" : plus);
    if (magnitude >= infinity) {
        cpy_put(p, magnitude == infinity ? "inf" : "nan");
        return;
    }
    shortest found =
        size == 8 || !magnitude ? digits_of(magnitude, 0) : narrow_digits(magnitude, size);
    const char *digits = found.digits;
    if (found.power >= -4 && found.power < 16)
        write_positional(p, digits, found.power, wants_point);
    else
        vmg_print(p->text, "%c%s%se%c%02d", digits[0], digits[1] ? "." : "", digits + 1,
                  found.power < 0 ? '-' : '+', found.power < 0 ? -found.power : found.power);
}

void cpy_write_real(cpy_printer *p, uint64_t bits, unsigned size) {
    write_binary(p, bits, size, true, "");
}

void cpy_write_complex_pair(cpy_printer *p, uint64_t real, uint64_t imaginary, unsigned size) {
    if (real) {
        cpy_put(p, "(");
        write_binary(p, real, size, false, "");
    }
    write_binary(p, imaginary, size, false, real ? "+" : "");
    cpy_put(p, real ? "j)" : "j");
}

void cpy_write_float(cpy_printer *p, vmg_word object) {
    cpy_write_real(p, cpy_get(&p->r, object, CPY_FLOAT_VALUE), 8);
}

void cpy_write_complex(cpy_printer *p, vmg_word object) {
    uint64_t real = cpy_get(&p->r, object, CPY_COMPLEX_REAL);
    cpy_write_complex_pair(p, real, cpy_get(&p->r, object, CPY_COMPLEX_IMAGINARY), 8);
}
