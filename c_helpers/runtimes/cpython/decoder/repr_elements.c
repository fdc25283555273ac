/* The elements of NumPy's arrays, written as Python's own numbers and strings are. */
#include "repr_library.h"

static vmg_word read_piece(vmg_reader *r, const cpy_dtype *type, vmg_word address, vmg_word size) {
    vmg_word bits = vmg_get_unsigned(r, address, (unsigned)size);
    return type->is_swapped ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

/* The padding of NULs is no part of it. */
static __attribute__((noinline)) void write_padded(cpy_printer *p, const cpy_dtype *type,
                                                   vmg_word address) {
    vmg_reader *r = &p->r;
    vmg_word width = type->kind == 'U' ? 4 : 1;
    vmg_word end = address + type->size;
    while (end > address && !vmg_get_unsigned(r, end - width, (unsigned)width) && !r->failed)
        end -= width;
    for (cpy_quoting quoting = {.kind = width == 1 ? CPY_IS_BYTES : CPY_IS_STR};
         cpy_next_quoting_pass(p, &quoting);)
        for (vmg_word at = address; at < end && !quoting.is_cut && !r->failed; at += width)
            cpy_quote_character(p, &quoting, (uint32_t)read_piece(r, type, at, width));
}

/* NumPy's units of time. It no longer uses the fourth. */
enum { YEARS, MONTHS, WEEKS, DAYS = 4, HOURS, MINUTES, SECONDS };
static const char unit_names[CPY_NO_UNIT][3] = {"Y", "M",  "W",  "B",  "D",  "h",  "m",
                                                "s", "ms", "us", "ns", "ps", "fs", "as"};

void cpy_write_time_unit(cpy_printer *p, const cpy_dtype *type) {
    if (type->unit == CPY_NO_UNIT)
        return;
    if (type->step == 1)
        vmg_print(p->text, "[%s]", unit_names[type->unit]);
    else
        vmg_print(p->text, "[%u%s]", (unsigned)type->step, unit_names[type->unit]);
}

/* Rounds down, and returns the remainder. */
static long long divide(long long *number, long long divisor) {
    long long rest = *number % divisor;
    *number = *number / divisor - (rest < 0);
    return rest < 0 ? rest + divisor : rest;
}

static void write_year(cpy_printer *p, long long year) {
    vmg_print(p->text, year < 0 ? "-%03lld" : "%04lld", year < 0 ? -year : year);
}

/* Years are counted from March of 2000, so that each leap day ends its year and its cycle. */
static void write_day(cpy_printer *p, long long days) {
    static const struct {
        int days, years, most;
    } cycles[] = {{36524, 100, 3}, {1461, 4, 24}, {365, 1, 3}};
    static const unsigned char months[] = {31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31, 29};
    enum { DAYS_IN_400_YEARS = 146097, MARCH_2000 = 11017 };
    long long year = days - MARCH_2000;
    long long day = divide(&year, DAYS_IN_400_YEARS);
    unsigned month = 0;
    year = 2000 + 400 * year;
    for (size_t i = 0; i < sizeof cycles / sizeof *cycles; i++) {
        long long whole =
            day / cycles[i].days < cycles[i].most ? day / cycles[i].days : cycles[i].most;
        day -= whole * cycles[i].days;
        year += whole * cycles[i].years;
    }
    while (day >= months[month])
        day -= months[month++];
    write_year(p, year + (month >= 10));
    vmg_print(p->text, "-%02u-%02lld", (month + 2) % 12 + 1, day + 1);
}

static void write_instant(cpy_printer *p, unsigned unit, long long ticks) {
    long long thousandths[CPY_NO_UNIT - SECONDS];
    for (unsigned i = unit; i > SECONDS; i--)
        thousandths[i - SECONDS] = divide(&ticks, 1000);
    long long second = unit >= SECONDS ? divide(&ticks, 60) : 0;
    long long minute = unit >= MINUTES ? divide(&ticks, 60) : 0;
    long long hour = unit >= HOURS ? divide(&ticks, 24) : 0;
    long long month = unit == MONTHS ? divide(&ticks, 12) : 0;
    if (unit <= MONTHS)
        write_year(p, 1970 + ticks);
    else
        write_day(p, unit == WEEKS ? 7 * ticks : ticks);
    if (unit == MONTHS)
        vmg_print(p->text, "-%02lld", month + 1);
    if (unit >= HOURS)
        vmg_print(p->text, "T%02lld", hour);
    if (unit >= MINUTES)
        vmg_print(p->text, ":%02lld", minute);
    if (unit >= SECONDS)
        vmg_print(p->text, ":%02lld", second);
    for (unsigned i = SECONDS + 1; i <= unit; i++)
        vmg_print(p->text, "%s%03lld", i == SECONDS + 1 ? "." : "", thousandths[i - SECONDS]);
}

/* A span, and a date whose arithmetic would overflow, is its number of units. */
static __attribute__((noinline)) void write_ticks(cpy_printer *p, const cpy_dtype *type,
                                                  long long stored) {
    long long ticks;
    if (stored == INT64_MIN) {
        cpy_put(p, "'NaT'");
    } else if (type->kind == 'm' || type->unit == CPY_NO_UNIT ||
               __builtin_mul_overflow(stored, (long long)type->step, &ticks) ||
               (type->unit <= DAYS && (ticks > INT64_MAX / 8 || ticks < INT64_MIN / 8))) {
        vmg_print(p->text, "%lld", stored);
    } else {
        cpy_put(p, "'");
        write_instant(p, type->unit, ticks);
        cpy_put(p, "'");
    }
}

void cpy_write_element(cpy_printer *p, const cpy_dtype *type, vmg_word address) {
    vmg_reader *r = &p->r;
    if (type->kind == 'S' || type->kind == 'U') {
        write_padded(p, type, address);
        return;
    }
    unsigned size = (unsigned)type->size / (type->kind == 'c' ? 2 : 1);
    vmg_word bits = read_piece(r, type, address, size);
    if (type->kind == 'b')
        cpy_put(p, bits ? "True" : "False");
    else if (type->kind == 'i')
        vmg_print(p->text, "%lld", (long long)(bits << (64 - 8 * size)) >> (64 - 8 * size));
    else if (type->kind == 'u')
        vmg_print(p->text, "%llu", bits);
    else if (type->kind == 'f')
        cpy_write_real(p, bits, size);
    else if (type->kind == 'c')
        cpy_write_complex_pair(p, bits, read_piece(r, type, address + size, size), size);
    else if (type->kind == 'O')
        p->write_part(p, bits ? bits : cpy_number(r, CPY_NONE));
    else
        write_ticks(p, type, (long long)bits);
}
