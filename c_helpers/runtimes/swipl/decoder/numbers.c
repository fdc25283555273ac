/* What lies between two headers: floats, large integers, rationals and strings. */
#include "data.h"

enum { MOST_LIMBS = 64, BILLION = 1000000000 };

static void print_zeros(vmg_text *text, int count) {
    while (count-- > 0)
        vmg_print(text, "0");
}

void sw_print_float(vmg_text *text, uint64_t bits) {
    const uint64_t exponent_bits = 0x7ffULL << 52, fraction = bits & ((1ULL << 52) - 1);
    char digits[18] = "0";
    vmg_print(text, "%s", bits >> 63 ? "-" : "");
    if ((bits & exponent_bits) == exponent_bits) {
        vmg_print_double(text, fraction | 0x3ffULL << 52);
        vmg_print(text, "%s", fraction ? "NaN" : "Inf");
        return;
    }
    int power = bits << 1 ? vmg_double_digits(bits, 0, digits) : 0;
    int count = (int)vmg_length(digits), whole = power + 1;
    if (power < -4 || (power >= 15 && count <= whole)) {
        vmg_print(text, "%c.%se%s%d", digits[0], count > 1 ? digits + 1 : "0", power < 0 ? "" : "+",
                  power);
    } else if (power < 0) {
        vmg_print(text, "0.");
        print_zeros(text, -whole);
        vmg_print(text, "%s", digits);
    } else {
        vmg_print(text, "%.*s", count < whole ? count : whole, digits);
        print_zeros(text, whole - count);
        vmg_print(text, ".%s", count > whole ? digits + whole : "0");
    }
}

static uint32_t divide_by_billion(uint32_t *halves, unsigned *count) {
    uint64_t remainder = 0;
    for (unsigned i = *count; i--;) {
        remainder = remainder << 32 | halves[i];
        halves[i] = (uint32_t)(remainder / BILLION);
        remainder %= BILLION;
    }
    while (*count && !halves[*count - 1])
        --*count;
    return (uint32_t)remainder;
}

/* GMP's count of limbs, whose sign is the number's, is kept above a bit that marks a rational. */
static long long limb_count(vmg_word word) {
    return (int32_t)word >> 1;
}

static vmg_word magnitude(long long count) {
    return (vmg_word)(count < 0 ? -count : count);
}

static __attribute__((noinline)) void print_limbs(vmg_reader *r, vmg_text *text, vmg_word limbs,
                                                  long long signed_count) {
    uint32_t halves[2 * MOST_LIMBS], groups[2 * MOST_LIMBS + MOST_LIMBS / 4];
    vmg_word length = magnitude(signed_count);
    unsigned count = 0, group_count = 0;
    if (length > MOST_LIMBS) {
        vmg_word highest = vmg_get_word(r, limbs + (length - 1) * SW_WORD);
        vmg_print(text, "<%sinteger of %llu bits>", signed_count < 0 ? "negative " : "",
                  64 * length - (unsigned)__builtin_clzll(highest | 1));
        return;
    }
    for (; count < 2 * length; count++)
        halves[count] = (uint32_t)vmg_get_unsigned(r, limbs + 4ULL * count, 4);
    do
        groups[group_count++] = divide_by_billion(halves, &count);
    while (count);
    vmg_print(text, "%s%u", signed_count < 0 ? "-" : "", groups[--group_count]);
    while (group_count)
        vmg_print(text, "%09u", groups[--group_count]);
}

static bool print_large_number(vmg_reader *r, vmg_text *text, vmg_word data, vmg_word words) {
    vmg_word first = vmg_get_word(r, data);
    if (words == 1) {
        vmg_print(text, "%lld", (long long)first);
        return true;
    }
    vmg_word counts = 1 + (first & 1);
    long long above = limb_count(first);
    long long below = first & 1 ? limb_count(vmg_get_word(r, data + SW_WORD)) : 0;
    if (counts + magnitude(above) + magnitude(below) != words)
        return false;
    print_limbs(r, text, data + counts * SW_WORD, above);
    if (first & 1) {
        vmg_print(text, "r");
        print_limbs(r, text, data + (counts + magnitude(above)) * SW_WORD, below);
    }
    return true;
}

/* Its first character says how wide the others are. */
static bool print_string(vmg_reader *r, vmg_text *text, vmg_word data, vmg_word header,
                         vmg_word most) {
    vmg_word padding = header >> SW_LOW_BITS & 7, form = vmg_get_unsigned(r, data, 1);
    vmg_word bytes = sw_indirect_words(header) * SW_WORD - (padding ? padding : SW_WORD);
    unsigned width = form == 'W' ? 4 : 1;
    if ((form != 'W' && form != 'B') || bytes < width)
        return false;
    sw_print_chars(r, text, &(sw_chars){data + width, bytes / width - 1, width}, '"', most);
    return true;
}

bool sw_print_indirect(vmg_reader *r, vmg_text *text, vmg_word address, vmg_word most_chars) {
    vmg_word header = vmg_get_word(r, address), data = address + SW_WORD;
    if ((header & SW_TAG_MASK) == SW_STRING)
        return print_string(r, text, data, header, most_chars);
    if ((header & SW_TAG_MASK) == SW_INTEGER)
        return print_large_number(r, text, data, sw_indirect_words(header));
    if (sw_indirect_words(header) != 1)
        return false;
    sw_print_float(text, vmg_get_word(r, data));
    return true;
}
