/* The characters of a str. */
#include "objects.h"

#define GREATEST_CODE_POINT 0x10ffff

/* One byte of PyASCIIObject.state holds the bit fields kind:3, compact:1 and ascii:1, which
 * compilers allot from the low end on little-endian machines only. */
static unsigned state_bits(const vmg_reader *r, unsigned state, unsigned first, unsigned count) {
    first = (first + cpy_number(r, CPY_STR_KIND_BIT)) % 8;
    unsigned shift = vmg_is_big_endian(r->session) ? (8 - first - count) % 8 : first;
    return state >> shift & ((1U << count) - 1);
}

cpy_string cpy_open_string(vmg_reader *r, vmg_word object) {
    cpy_string string = {0, 0, 1};
    if (!cpy_require(r, cpy_is_instance(r, object, CPY_STR)))
        return string;
    vmg_word state_at = object + cpy_number(r, CPY_STR_STATE) + cpy_number(r, CPY_STR_KIND_BIT) / 8;
    unsigned state = vmg_get_unsigned(r, state_at, 1);
    unsigned width = state_bits(r, state, 0, 3);
    bool is_compact = state_bits(r, state, 3, 1);
    bool is_ascii = state_bits(r, state, 4, 1);
    vmg_word ascii_end = object + cpy_number(r, CPY_STR_ASCII_SIZE);
    vmg_word compact_end = object + cpy_number(r, CPY_STR_COMPACT_SIZE);
    vmg_word length = cpy_get_count(r, object, CPY_STR_LENGTH);
    if (!width && !is_compact && cpy_minor_version(r) == 11) {
        /* It is not ready, and has only wstr and wstr_length, which end those structs. */
        string.data = vmg_get_word(r, ascii_end - cpy_words(r, 1));
        length = vmg_get_word(r, compact_end - cpy_words(r, 1));
        width = CPY_WIDE_CHARACTER;
    } else if (is_compact) {
        string.data = is_ascii ? ascii_end : compact_end;
    } else {
        string.data = cpy_get(r, object, CPY_STR_DATA);
    }
    if (!cpy_require(r, string.data && length < CPY_GREATEST_COUNT &&
                            (width == 1 || (!is_ascii && (width == 2 || width == 4)))))
        return string;
    string.width = width;
    if (cpy_require(r, vmg_get_unsigned(r, string.data + length * width, width) == 0))
        string.length = length;
    return string;
}

uint32_t cpy_character(vmg_reader *r, const cpy_string *string, vmg_word index) {
    vmg_word character = vmg_get_unsigned(r, string->data + index * string->width, string->width);
    return cpy_require(r, character <= GREATEST_CODE_POINT) ? (uint32_t)character : 0;
}

bool cpy_string_equals(vmg_reader *r, vmg_word object, const char *ascii) {
    if (!cpy_is_instance(r, object, CPY_STR))
        return false;
    cpy_string string = cpy_open_string(r, object);
    if (string.length != vmg_length(ascii))
        return false;
    for (vmg_word i = 0; i < string.length; i++)
        if (cpy_character(r, &string, i) != (unsigned char)ascii[i])
            return false;
    return !r->failed;
}

bool cpy_strings_equal(vmg_reader *r, vmg_word object, vmg_word name) {
    if (object == name)
        return true;
    if (!cpy_require(r, cpy_is_object(r, object)) || !cpy_is_instance(r, object, CPY_STR) ||
        cpy_get(r, object, CPY_STR_HASH) != cpy_get(r, name, CPY_STR_HASH))
        return false;
    cpy_string one = cpy_open_string(r, object);
    cpy_string other = cpy_open_string(r, name);
    for (vmg_word i = 0; i < one.length && one.length == other.length && !r->failed; i++)
        if (cpy_character(r, &one, i) != cpy_character(r, &other, i))
            return false;
    return one.length == other.length && !r->failed;
}

static bool lacks_encoding(uint32_t character) {
    return character == 0 || (character >= 0xd800 && character <= 0xdfff);
}

bool cpy_is_plain_text(vmg_reader *r, vmg_word object) {
    if (!cpy_is_exactly(r, object, CPY_STR))
        return false;
    cpy_string string = cpy_open_string(r, object);
    for (vmg_word i = 0; i < string.length && i < sizeof((vmg_slot *)0)->name; i++)
        if (lacks_encoding(cpy_character(r, &string, i)))
            return false;
    return !r->failed;
}

/* Python keeps each byte of a file name that is not UTF-8 as a lone surrogate. */
static void append_character(vmg_text *text, uint32_t character) {
    if (character >= 0xdc80 && character <= 0xdcff)
        vmg_print(text, "%c", (int)(character & 0xff));
    else if (lacks_encoding(character))
        vmg_print(text, "\\u%04x", (unsigned)character);
    else
        vmg_append_code_point(text, character);
}

void cpy_append_string(vmg_reader *r, vmg_text *text, vmg_word object) {
    cpy_string string = cpy_open_string(r, object);
    for (vmg_word i = 0; i < string.length && !text->cut && !r->failed; i++)
        append_character(text, cpy_character(r, &string, i));
}

void cpy_copy_string(vmg_reader *r, char *buffer, size_t size, vmg_word object) {
    vmg_reader own = vmg_reading(r->session, r->what);
    vmg_text text = vmg_text_over(buffer, size);
    cpy_append_string(&own, &text, object);
    vmg_mark_cut(&text);
    if (own.failed) {
        buffer[0] = '\0';
        *r = r->failed ? *r : own;
    }
}
