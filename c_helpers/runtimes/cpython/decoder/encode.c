/* `vm set` writes one word, so it cannot count the reference that it makes, and the program will
 * release one more than it took. Only the interpreter's preallocated objects can bear that: their
 * counts start near 10^9, or from 3.12 are never changed. The value that is replaced keeps its
 * count, and is never freed. */
#include "callbacks.h"
#include "objects.h"

#define AMPLE_REFERENCES 500000000
#define GREATEST_SHIFT 4096 /* of these objects, between the releases of a series */

static bool is_quoted(const char *typed, size_t characters) {
    return (typed[0] == '\'' || typed[0] == '"') && vmg_length(typed) == characters + 2 &&
           typed[characters + 1] == typed[0];
}

static bool is_plain_character(const char *typed) {
    return typed[1] >= ' ' && typed[1] <= '~' && typed[1] != '\\' && typed[1] != typed[0];
}

static vmg_word named_constant(const vmg_reader *r, const char *typed) {
    if (vmg_same(typed, "True") || vmg_same(typed, "False"))
        return cpy_number(r, typed[0] == 'T' ? CPY_TRUE : CPY_FALSE);
    return vmg_same(typed, "None") ? cpy_number(r, CPY_NONE) : 0;
}

/* Its offset in _PyRuntime, or 0. */
static vmg_word preallocated(const vmg_reader *r, const char *typed, cpy_constant *type) {
    long long number;
    *type = CPY_INT;
    if (vmg_parse_integer(typed, &number) && number >= CPY_LEAST_SMALL_INT &&
        number < (long long)cpy_number(r, CPY_SMALL_INTS))
        return cpy_number(r, CPY_RUNTIME_ZERO) + number * cpy_number(r, CPY_SMALL_INT_STRIDE);
    *type = CPY_STR;
    if (is_quoted(typed, 0))
        return cpy_number(r, CPY_RUNTIME_EMPTY_STR);
    if (is_quoted(typed, 1) && is_plain_character(typed))
        return cpy_number(r, CPY_RUNTIME_ASCII) + typed[1] * cpy_number(r, CPY_ASCII_STRIDE);
    *type = CPY_BYTES;
    if (typed[0] == 'b' && is_quoted(typed + 1, 0))
        return cpy_number(r, CPY_RUNTIME_EMPTY_BYTES);
    *type = CPY_TUPLE;
    return vmg_same(typed, "()") ? cpy_number(r, CPY_RUNTIME_EMPTY_TUPLE) : 0;
}

static bool reads_back(vmg_reader *r, vmg_word object, cpy_constant type, const char *typed) {
    if (!cpy_is_exactly(r, object, type) ||
        cpy_get(r, object, CPY_OBJECT_REFERENCES) < AMPLE_REFERENCES)
        return false;
    if (type == CPY_STR) {
        char contents[2] = {is_quoted(typed, 1) ? typed[1] : '\0', '\0'};
        return cpy_string_equals(r, object, contents);
    }
    long long number = 0;
    long long size =
        type == CPY_INT ? cpy_int_size(r, object) : cpy_get_signed(r, object, CPY_OBJECT_SIZE);
    if (type != CPY_INT || !vmg_parse_integer(typed, &number) || number == 0)
        return size == 0 && !r->failed;
    return (size == 1 || size == -1) &&
           size * (long long)cpy_get(r, object, CPY_INT_DIGIT) == number;
}

bool cpy_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word) {
    vmg_reader r = vmg_reading(s, "a preallocated object");
    cpy_constant type;
    if (slot->type != VMG_TYPE_VALUE)
        return vmg_refuse(s, "The interpreter relies on the type of %s.", slot->name);
    *word = named_constant(&r, typed);
    if (*word)
        return cpy_minor_version(&r) >= 12 ||
               vmg_refuse(s, "%s is reference-counted, and one write cannot raise its count.",
                          typed);
    vmg_word offset = preallocated(&r, typed, &type);
    if (!offset)
        return vmg_refuse(s,
                          "Only values that need no allocation or reference count are safe: "
                          "%s-5 to %llu, one ASCII character, '', b'' and ().",
                          cpy_minor_version(&r) >= 12 ? "None, True, False, " : "",
                          cpy_number(&r, CPY_SMALL_INTS) - 1);
    vmg_word hole = 0;
    for (vmg_word step = 0; cpy_words(&r, step / 2) < GREATEST_SHIFT; step++) {
        vmg_reader probe = vmg_probing(s);
        *word = cpy_number(&r, CPY_RUNTIME) + offset + cpy_outward(&r, step);
        if (reads_back(&probe, *word, type, typed) && !probe.failed)
            return true;
        hole = hole ? hole : probe.failed_at;
    }
    if (hole)
        return vmg_refuse(s, "Cannot read memory at 0x%llx, near the preallocated %s.", hole,
                          typed);
    return vmg_refuse(s, "The preallocated %s is not where the adapter's headers say.", typed);
}
