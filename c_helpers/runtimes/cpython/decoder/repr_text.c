/* str, bytes and bytearray. Each character counts as an element. */
#include "repr.h"

static void write_character(cpy_printer *p, uint32_t character, char quote, cpy_text_kind kind) {
    vmg_text *text = p->text;
    if (character == (uint32_t)quote || character == '\\' ||
        (character == '\'' && kind == CPY_IS_BYTEARRAY && cpy_minor_version(&p->r) < 15))
        vmg_print(text, "\\%c", (int)character);
    else if (character == '\t' || character == '\n' || character == '\r')
        vmg_print(text, "\\%c", character == '\t' ? 't' : character == '\n' ? 'n' : 'r');
    else if ((kind == CPY_IS_STR || character < 0x80) && cpy_is_printable(&p->r, character))
        vmg_append_code_point(text, character);
    else if (character <= 0xff)
        vmg_print(text, "\\x%02x", (unsigned)character);
    else if (character <= 0xffff)
        vmg_print(text, "\\u%04x", (unsigned)character);
    else
        vmg_print(text, "\\U%08x", (unsigned)character);
}

bool cpy_next_quoting_pass(cpy_printer *p, cpy_quoting *q) {
    if (q->passes == 1) {
        q->quote = q->has_single && !q->has_double ? '"' : '\'';
        vmg_print(p->text, "%s%c", q->kind == CPY_IS_STR ? "" : "b", q->quote);
    } else if (q->passes == 2) {
        p->elements -= q->shown;
        vmg_print(p->text, "%c%s", q->quote, q->is_cut ? "..." : "");
        return false;
    }
    q->passes++;
    q->shown = 0;
    q->is_cut = false;
    return true;
}

void cpy_quote_character(cpy_printer *p, cpy_quoting *q, uint32_t character) {
    q->is_cut = q->shown == p->elements || q->shown == p->text->capacity;
    if (q->is_cut)
        return;
    q->shown++;
    q->has_single |= character == '\'';
    q->has_double |= character == '"';
    if (q->quote)
        write_character(p, character, q->quote, q->kind);
}

static void write_quoted(cpy_printer *p, const cpy_string *string, cpy_text_kind kind) {
    for (cpy_quoting quoting = {.kind = kind}; cpy_next_quoting_pass(p, &quoting);)
        for (vmg_word i = 0; i < string->length && !quoting.is_cut && !p->r.failed; i++)
            cpy_quote_character(p, &quoting, cpy_character(&p->r, string, i));
}

void cpy_write_str(cpy_printer *p, vmg_word object) {
    cpy_string string = cpy_open_string(&p->r, object);
    write_quoted(p, &string, CPY_IS_STR);
}

void cpy_write_bytes(cpy_printer *p, vmg_word object) {
    cpy_string string = {object + cpy_number(&p->r, CPY_BYTES_DATA),
                         cpy_get_count(&p->r, object, CPY_OBJECT_SIZE), 1};
    cpy_require(&p->r, cpy_character(&p->r, &string, string.length) == 0);
    write_quoted(p, &string, CPY_IS_BYTES);
}

void cpy_write_bytearray(cpy_printer *p, vmg_word object) {
    cpy_string string = {cpy_get(&p->r, object, CPY_BYTEARRAY_DATA),
                         cpy_get_count(&p->r, object, CPY_OBJECT_SIZE), 1};
    cpy_write_short_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    cpy_put(p, "(");
    write_quoted(p, &string, CPY_IS_BYTEARRAY);
    cpy_put(p, ")");
}
