/* str, bytes and bytearray. Each character counts as an element. */
#include "repr.h"

typedef enum text_kind { IS_STR, IS_BYTES, IS_BYTEARRAY } text_kind;

static char choose_quote(vmg_reader *r, const cpy_string *string, vmg_word length) {
    bool has_single = false;
    for (vmg_word i = 0; i < length && !r->failed; i++) {
        uint32_t character = cpy_character(r, string, i);
        if (character == '"')
            return '\'';
        has_single |= character == '\'';
    }
    return has_single ? '"' : '\'';
}

static void write_character(vmg_text *text, uint32_t character, char quote, text_kind kind) {
    if (character == (uint32_t)quote || character == '\\' ||
        (character == '\'' && kind == IS_BYTEARRAY))
        vmg_print(text, "\\%c", (int)character);
    else if (character == '\t' || character == '\n' || character == '\r')
        vmg_print(text, "\\%c", character == '\t' ? 't' : character == '\n' ? 'n' : 'r');
    else if ((kind == IS_STR || character < 0x80) && cpy_is_printable(character))
        vmg_append_code_point(text, character);
    else if (character <= 0xff)
        vmg_print(text, "\\x%02x", (unsigned)character);
    else if (character <= 0xffff)
        vmg_print(text, "\\u%04x", (unsigned)character);
    else
        vmg_print(text, "\\U%08x", (unsigned)character);
}

static void write_quoted(cpy_printer *p, const cpy_string *string, text_kind kind) {
    vmg_word shown = string->length < p->elements ? string->length : p->elements;
    if (shown > p->text->capacity)
        shown = p->text->capacity;
    p->elements -= shown;
    char quote = choose_quote(&p->r, string, shown);
    vmg_print(p->text, "%s%c", kind == IS_STR ? "" : "b", quote);
    for (vmg_word i = 0; i < shown && !p->r.failed; i++)
        write_character(p->text, cpy_character(&p->r, string, i), quote, kind);
    vmg_print(p->text, "%c%s", quote, shown < string->length ? "..." : "");
}

void cpy_write_str(cpy_printer *p, vmg_word object) {
    cpy_string string = cpy_open_string(&p->r, object);
    write_quoted(p, &string, IS_STR);
}

void cpy_write_bytes(cpy_printer *p, vmg_word object) {
    cpy_string string = {object + cpy_number(&p->r, CPY_BYTES_DATA),
                         cpy_get_count(&p->r, object, CPY_OBJECT_SIZE), 1};
    cpy_require(&p->r, cpy_character(&p->r, &string, string.length) == 0);
    write_quoted(p, &string, IS_BYTES);
}

void cpy_write_bytearray(cpy_printer *p, vmg_word object) {
    cpy_string string = {cpy_get(&p->r, object, CPY_BYTEARRAY_DATA),
                         cpy_get_count(&p->r, object, CPY_OBJECT_SIZE), 1};
    cpy_write_short_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    cpy_put(p, "(");
    write_quoted(p, &string, IS_BYTEARRAY);
    cpy_put(p, ")");
}
