/* Bounded text, without the C library. */
#include <stdarg.h>

#include "base/base.h"

vmg_text vmg_text_over(char *buffer, size_t capacity) {
    buffer[0] = '\0';
    return (vmg_text){buffer, 0, capacity, false};
}

size_t vmg_length(const char *string) {
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

const char *vmg_after(const char *string, const char *prefix) {
    while (*prefix)
        if (*string++ != *prefix++)
            return NULL;
    return string;
}

bool vmg_same(const char *a, const char *b) {
    const char *rest = vmg_after(a, b);
    return rest && !*rest;
}

void vmg_append(vmg_text *text, const char *bytes, size_t length) {
    size_t room = text->capacity - 1 - text->length;
    if (length > room) {
        length = room;
        text->cut = true;
    }
    copy_bytes(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void vmg_add(vmg_text *text, const char *string) {
    vmg_append(text, string, vmg_length(string));
}

void vmg_mark_cut(vmg_text *text) {
    if (!text->cut || text->length < 3)
        return;
    size_t at = text->length - 3;
    /* No half of a character is left before the mark. */
    while (at && text->length - at < 6 && (text->data[at] & 0xc0) == 0x80)
        at--;
    __builtin_memset(text->data + at, '.', text->length - at);
}

void vmg_copy(char *buffer, size_t capacity, const char *string) {
    vmg_text text = vmg_text_over(buffer, capacity);
    vmg_add(&text, string);
    vmg_mark_cut(&text);
}

bool vmg_contains(const char *string, const char *part) {
    while (*string && !vmg_after(string, part))
        string++;
    return vmg_after(string, part) != NULL;
}

void vmg_append_code_point(vmg_text *text, uint32_t code_point) {
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    if (code_point > 0x10ffff)
        code_point = 0xfffd;
    unsigned extra = (code_point > 0x7f) + (code_point > 0x7ff) + (code_point > 0xffff);
    char bytes[4] = {(char)(lead[extra] | code_point >> (6 * extra))};
    for (unsigned i = 1; i <= extra; i++)
        bytes[i] = (char)(0x80 | ((code_point >> (6 * (extra - i))) & 0x3f));
    vmg_append(text, bytes, extra + 1);
}

static void add_number(vmg_text *text, vmg_word magnitude, bool negative, bool hexadecimal,
                       unsigned width, char padding) {
    char digits[48];
    char *end = digits + sizeof digits;
    char *first = end;
    do {
        *--first = "0123456789abcdef"[hexadecimal ? magnitude & 15 : magnitude % 10];
        magnitude = hexadecimal ? magnitude >> 4 : magnitude / 10;
    } while (magnitude);
    width = width < 40 ? width : 40;
    while (padding == '0' && (unsigned)(end - first) + negative < width)
        *--first = '0';
    if (negative)
        *--first = '-';
    while ((unsigned)(end - first) < width)
        *--first = ' ';
    vmg_append(text, first, (size_t)(end - first));
}

static void add_at_most(vmg_text *text, const char *string, int limit) {
    size_t length = 0;
    while ((limit < 0 || length < (size_t)limit) && string[length])
        length++;
    vmg_append(text, string, length);
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized,bugprone-branch-clone): it misreads va_arg */
void vmg_print_list(vmg_text *text, const char *format, va_list arguments) {
    for (;; format++) {
        const char *literal = format;
        while (*format && *format != '%')
            format++;
        vmg_append(text, literal, (size_t)(format - literal));
        if (!*format++)
            return;
        char padding = *format == '0' ? '0' : ' ';
        unsigned width = 0;
        while (*format >= '0' && *format <= '9')
            width = width * 10 + (unsigned)(*format++ - '0');
        int limit = -1;
        if (vmg_after(format, ".*")) {
            limit = va_arg(arguments, int);
            format += 2;
        }
        bool wide = vmg_after(format, "ll") != NULL;
        format += wide ? 2 : 0;
        if (*format == 's') {
            add_at_most(text, va_arg(arguments, const char *), limit);
        } else if (*format == 'd') {
            long long value = wide ? va_arg(arguments, long long) : va_arg(arguments, int);
            add_number(text, value < 0 ? 0 - (vmg_word)value : (vmg_word)value, value < 0, false,
                       width, padding);
        } else if (*format == 'u' || *format == 'x') {
            vmg_word value = wide ? va_arg(arguments, vmg_word) : va_arg(arguments, unsigned);
            add_number(text, value, false, *format == 'x', width, padding);
        } else if (*format == 'c' || *format == '%') {
            char character = (char)(*format == 'c' ? va_arg(arguments, int) : '%');
            vmg_append(text, &character, 1);
        } else {
            /* The remaining arguments can no longer be matched to their conversions. */
            vmg_add(text, "<bad format>");
            return;
        }
    }
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized,bugprone-branch-clone) */

void vmg_print(vmg_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vmg_print_list(text, format, arguments);
    va_end(arguments);
}

static unsigned digit_value(char digit) {
    if (digit >= '0' && digit <= '9')
        return (unsigned)(digit - '0');
    char lower = (char)(digit | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bool vmg_parse_integer(const char *string, long long *value) {
    bool negative = *string == '-';
    string += negative || *string == '+';
    unsigned base = vmg_after(string, "0x") || vmg_after(string, "0X") ? 16 : 10;
    string += base == 16 ? 2 : 0;
    vmg_word limit = (vmg_word)INT64_MAX + negative;
    vmg_word magnitude = 0;
    do {
        unsigned digit = digit_value(*string);
        if (digit >= base || magnitude > (limit - digit) / base)
            return false;
        magnitude = magnitude * base + digit;
    } while (*++string);
    *value = (long long)(negative ? 0 - magnitude : magnitude);
    return true;
}

long long vmg_sign_extend(vmg_word word, unsigned size) {
    unsigned unused_bits = size < 8 ? (64 - 8 * size) % 64 : 0;
    return (long long)(word << unused_bits) >> unused_bits;
}

void vmg_print_quoted_byte(vmg_text *text, unsigned char byte) {
    if (byte == '\n' || byte == '\t' || byte == '\r')
        vmg_add(text, byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : "\\r");
    else if (byte < ' ')
        vmg_print(text, "\\x%02x", byte);
    else
        vmg_print(text, byte == '"' || byte == '\\' ? "\\%c" : "%c", (char)byte);
}
