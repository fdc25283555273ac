/* The only way out for text. Whatever came from the target is made harmless here. */
#include <stdarg.h>

#include "listings/listings.h"

void vmg_flush(vmg_session *s) {
    if (s->output->length && !s->aborted)
        s->aborted = s->environment->write(s->environment->context, s->output->buffer,
                                           s->output->length) != VMG_YES;
    s->output->length = 0;
}

static void put_bytes(vmg_session *s, const char *bytes, size_t length) {
    while (length) {
        if (s->output->length == sizeof s->output->buffer)
            vmg_flush(s);
        size_t room = sizeof s->output->buffer - s->output->length;
        size_t part = length < room ? length : room;
        copy_bytes(s->output->buffer + s->output->length, bytes, part);
        s->output->length += part;
        bytes += part;
        length -= part;
    }
}

void vmg_put(vmg_session *s, const char *trusted) {
    size_t length = vmg_length(trusted);
    put_bytes(s, trusted, length);
    s->output->column += length;
}

void vmg_end_line(vmg_session *s) {
    put_bytes(s, "\n", 1);
    s->output->column = 0;
}

void vmg_pad_to(vmg_session *s, size_t column) {
    static const char spaces[] = "                ";
    while (s->output->column < column) {
        size_t part = column - s->output->column < sizeof spaces - 1 ? column - s->output->column
                                                                     : sizeof spaces - 1;
        put_bytes(s, spaces, part);
        s->output->column += part;
    }
}

/* The length of the well-formed UTF-8 sequence at `bytes`, or 0. */
static size_t decode(const unsigned char *bytes, size_t available, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = bytes[0] < 0x80   ? 1
                    : bytes[0] < 0xc0 ? 0
                    : bytes[0] < 0xe0 ? 2
                    : bytes[0] < 0xf0 ? 3
                    : bytes[0] < 0xf8 ? 4
                                      : 0;
    if (!length || length > available)
        return 0;
    *code_point = length == 1 ? bytes[0] : bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code_point >= 0xd800 && *code_point <= 0xdfff;
    return *code_point < smallest[length] || *code_point > 0x10ffff || surrogate ? 0 : length;
}

/* Controls, line separators, and the marks that reorder a line. */
static bool moves_the_cursor(uint32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
           (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

size_t vmg_escape_for_json(vmg_text *text, const char *bytes, size_t available) {
    uint32_t c = 0;
    size_t length = decode((const unsigned char *)bytes, available, &c);
    if (!length)
        vmg_print(text, "\\\\x%02x", (unsigned char)*bytes);
    else if (c >= ' ' && c <= '~')
        vmg_print(text, c == '"' || c == '\\' ? "\\%c" : "%c", (char)c);
    else if (c > 0xffff)
        vmg_print(text, "\\u%04x\\u%04x", 0xd800 + ((c - 0x10000) >> 10), 0xdc00 + (c & 0x3ff));
    else
        vmg_print(text, "\\u%04x", c);
    return length ? length : 1;
}

static size_t put_special(vmg_session *s, const char *bytes, size_t available) {
    char buffer[16];
    vmg_text escape = VMG_TEXT(buffer);
    uint32_t c = 0;
    size_t length = decode((const unsigned char *)bytes, available, &c);
    if (vmg_json(s)) {
        vmg_escape_for_json(&escape, bytes, available);
    } else if (!length) {
        vmg_print(&escape, "\\x%02x", (unsigned char)*bytes);
    } else if (c == '\n' || c == '\t') {
        vmg_add(&escape, c == '\n' ? "\\n" : "\\t");
    } else if (moves_the_cursor(c)) {
        vmg_print(&escape, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
    } else {
        put_bytes(s, bytes, length);
        s->output->column++;
    }
    vmg_put(s, buffer);
    return length ? length : 1;
}

void vmg_put_text(vmg_session *s, const char *text, size_t length) {
    const char *end = text + length;
    bool json = vmg_json(s);
    while (text < end) {
        const char *plain = text;
        while (text < end && (unsigned char)(*text - 0x20) < 0x5f &&
               !(json && (*text == '"' || *text == '\\')))
            text++;
        put_bytes(s, plain, (size_t)(text - plain));
        s->output->column += (size_t)(text - plain);
        if (text < end)
            text += put_special(s, text, (size_t)(end - text));
    }
}

size_t vmg_width_of(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void vmg_show(vmg_session *s, const char *text) {
    vmg_put_text(s, text, vmg_length(text));
}

void vmg_show_styled(vmg_session *s, unsigned style, const char *text) {
    const char *escape = s->request->styles[style];
    put_bytes(s, escape, vmg_length(escape));
    vmg_show(s, text);
    if (*escape)
        put_bytes(s, "\033[m", 3);
}

static void say_list(vmg_session *s, const char *format, va_list arguments) {
    char buffer[2304];
    vmg_text text = VMG_TEXT(buffer);
    vmg_print_list(&text, format, arguments);
    vmg_mark_cut(&text);
    vmg_put_text(s, buffer, text.length);
}

void vmg_say(vmg_session *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(s, format, arguments);
    va_end(arguments);
}

void vmg_line(vmg_session *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(s, format, arguments);
    va_end(arguments);
    vmg_end_line(s);
}

/* Rounded up, so that only nothing looks like nothing. */
void vmg_put_bar(vmg_session *s, vmg_word part, vmg_word whole, unsigned width) {
    vmg_word filled = part != 0;
    for (; whole >> 48; whole >>= 8)
        part >>= 8;
    if (part && whole)
        filled = part >= whole ? width : (part * width + whole - 1) / whole;
    for (unsigned i = 0; i < width; i++)
        vmg_put(s, i < filled ? "#" : ".");
}
