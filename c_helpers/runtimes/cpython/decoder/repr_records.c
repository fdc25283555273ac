/* Named tuples, struct sequences and dataclasses. The fields of the first and last are taken from
 * the text that their generated __repr__ fills in. */
#include "repr_library.h"

#define MOST_FIELDS 4096
enum { FORMAT, FIELD_COUNT }; /* the facts of a named tuple */
enum { PIECES, FIELD_NAMES }; /* of a dataclass */

/* The last of a function's free variables, which are in alphabetical order; or 0. */
static vmg_word last_captured(vmg_reader *r, vmg_word function) {
    vmg_word cells = cpy_get(r, function, CPY_FUNCTION_CLOSURE);
    vmg_word count = cells ? cpy_get_count(r, cells, CPY_OBJECT_SIZE) : 0;
    return count ? cpy_get(r, cpy_tuple_item(r, cells, count - 1), CPY_CELL_CONTENTS) : 0;
}

/* Writes the characters from `from` to just before `to`. */
static void write_slice_of(cpy_printer *p, const cpy_string *text, vmg_word from, vmg_word to) {
    for (; from < to && !p->text->cut && !p->r.failed; from++)
        vmg_append_code_point(p->text, cpy_character(&p->r, text, from));
}

static vmg_word find_percent(vmg_reader *r, const cpy_string *format, vmg_word from) {
    while (from < format->length && cpy_character(r, format, from) != '%' && !r->failed)
        from++;
    return from;
}

/* Its format is such as "(x=%r, y=%r)". */
bool cpy_prepare_named_tuple(vmg_reader *r, cpy_style *style) {
    style->facts[FORMAT] = last_captured(r, style->source);
    cpy_string format = cpy_open_string(r, style->facts[FORMAT]);
    for (vmg_word at = 0; (at = find_percent(r, &format, at)) < format.length && !r->failed; at++)
        style->facts[FIELD_COUNT]++;
    return true;
}

static vmg_word item_of_tuple(vmg_reader *r, vmg_word object, vmg_word index) {
    return vmg_get_word(r, object + cpy_number(r, CPY_TUPLE_ITEMS) + cpy_words(r, index));
}

/* Like `repr`, these do not look for themselves among their holders: a list between does. */
static bool begin_record_field(cpy_printer *p, vmg_word index) {
    if (p->depth <= p->depth_limit)
        return cpy_begin_element(p, index);
    cpy_put(p, "...");
    return false;
}

bool cpy_write_named_tuple(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word count = style->facts[FIELD_COUNT];
    cpy_string format = cpy_open_string(r, style->facts[FORMAT]);
    if (!cpy_is_instance(r, object, CPY_TUPLE) ||
        count != cpy_get_count(r, object, CPY_OBJECT_SIZE))
        return false;
    cpy_write_type_name(p, style->type);
    cpy_put(p, "(");
    for (vmg_word i = 0, at = 1; i < count && begin_record_field(p, i); i++) {
        vmg_word end = find_percent(r, &format, at);
        write_slice_of(p, &format, at, end);
        p->write_part(p, item_of_tuple(r, object, i));
        at = end + vmg_length("%r, ");
    }
    cpy_put(p, ")");
    return true;
}

bool cpy_write_struct_sequence(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word count = cpy_get_count(r, object, CPY_OBJECT_SIZE);
    vmg_word member = cpy_get(r, style->type, CPY_TYPE_MEMBERS);
    cpy_write_type_name(p, style->type);
    cpy_put(p, "(");
    for (vmg_word i = 0; i < count && begin_record_field(p, i); i++) {
        vmg_word name = cpy_get(r, member + i * cpy_number(r, CPY_MEMBER_STRIDE), CPY_MEMBER_NAME);
        if (cpy_require(r, name))
            vmg_get_string(r, name, p->text);
        cpy_put(p, "=");
        p->write_part(p, item_of_tuple(r, object, i));
    }
    cpy_put(p, ")");
    return true;
}

bool cpy_prepare_dataclass(vmg_reader *r, cpy_style *style) {
    vmg_word wrapped = last_captured(r, style->source);
    if (!cpy_is_function_of(r, wrapped, NULL, "__create_fn__.<locals>.__repr__"))
        return false;
    vmg_word code = cpy_get(r, wrapped, CPY_FUNCTION_CODE);
    style->facts[PIECES] = cpy_get(r, code, CPY_CODE_CONSTANTS);
    style->facts[FIELD_NAMES] = cpy_get(r, code, CPY_CODE_NAMES);
    return cpy_get_count(r, style->facts[FIELD_NAMES], CPY_OBJECT_SIZE) <= MOST_FIELDS;
}

static bool spells(vmg_reader *r, const cpy_string *piece, vmg_word from, vmg_word name) {
    cpy_string text = cpy_open_string(r, name);
    bool is_same = from + text.length + 1 == piece->length;
    for (vmg_word i = 0; is_same && i < text.length && !r->failed; i++)
        is_same = cpy_character(r, &text, i) == cpy_character(r, piece, from + i);
    return is_same;
}

/* The name in a constant such as "(x=" or ", y=", or 0 for any other. The names are nearly in the
 * same order, so each search starts where the last ended. */
static __attribute__((noinline)) vmg_word field_in(vmg_reader *r, vmg_word constant, vmg_word names,
                                                   vmg_word *cursor) {
    if (!cpy_is_exactly(r, constant, CPY_STR))
        return 0;
    cpy_string piece = cpy_open_string(r, constant);
    if (!piece.length || cpy_character(r, &piece, piece.length - 1) != '=')
        return 0;
    vmg_word from = cpy_character(r, &piece, 0) == '(' ? 1 : 2;
    vmg_word count = cpy_get_count(r, names, CPY_OBJECT_SIZE);
    for (vmg_word tried = 0; tried < count && !r->failed; tried++) {
        vmg_word name = cpy_tuple_item(r, names, (*cursor)++ % count);
        if (spells(r, &piece, from, name))
            return name;
    }
    return cpy_require(r, false);
}

/* A stop in __init__ often finds fields that are not set yet. */
static void write_field_value(cpy_printer *p, vmg_word object, vmg_word name) {
    vmg_reader *r = &p->r;
    vmg_word value = cpy_attribute(r, object, name);
    if (!value && cpy_definer(r, cpy_get(r, object, CPY_OBJECT_TYPE), "__getattr__"))
        value = CPY_COMPUTED;
    if (value > CPY_COMPUTED)
        p->write_part(p, value);
    else
        cpy_put(p, value ? "<computed when it is read>" : "<unbound>");
}

void cpy_write_fields(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word pieces = style->facts[PIECES];
    vmg_word names = style->facts[FIELD_NAMES];
    vmg_word count = cpy_get_count(r, pieces, CPY_OBJECT_SIZE);
    for (vmg_word i = 0, written = 0, cursor = 0; i < count && !r->failed; i++) {
        vmg_word name = field_in(r, cpy_tuple_item(r, pieces, i), names, &cursor);
        if (!name)
            continue;
        if (!begin_record_field(p, written++))
            return;
        cpy_append_string(r, p->text, name);
        cpy_put(p, "=");
        write_field_value(p, object, name);
    }
}

bool cpy_write_dataclass(cpy_printer *p, vmg_word object, const cpy_style *style) {
    if (cpy_is_inside_itself(p)) {
        cpy_put(p, "...");
        return true;
    }
    cpy_append_string(&p->r, p->text, cpy_get(&p->r, style->type, CPY_TYPE_QUALIFIED_NAME));
    cpy_put(p, "(");
    cpy_write_fields(p, object, style);
    cpy_put(p, ")");
    return true;
}
