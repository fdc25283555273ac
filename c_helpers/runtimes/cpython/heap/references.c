/* What an object refers to: its class, fields and attributes, and then its contents. */
#include <string.h>

#include "census.h"

enum { MOST_ITEMS_SEARCHED = 1 << 16 };

static void refer_to_guess(vmg_reader *r, const cpy_layout *layout, vmg_word object,
                           vmg_word offset, unsigned how) {
    vmg_word word = vmg_get_word(r, object + offset);
    vmg_session *s = r->session;
    if (!cpy_add_if_object(s, word)) {
        if (!vmg_heap_is_checking(s) || layout->shape != SHAPE_OTHER || !cpy_was_object(s, word))
            return;
        vmg_heap_suspect(s,
                         "points to 0x%llx, an object that was freed, which is a fault if the word "
                         "is still in use",
                         word);
        how |= VMG_REFERENCE_MAY_BE_MEANT;
        word = 0;
    }
    if (vmg_heap_refer(s, word, how | VMG_REFERENCE_IS_GUESS))
        vmg_heap_name(s, "<field at +%llu>", offset);
}

static void name_field(vmg_session *s, const cpy_field *field) {
    vmg_reader r = vmg_probing(s);
    char name[128];
    vmg_text text = VMG_TEXT(name);
    if (!field->step)
        vmg_get_string(&r, field->member_name, &text);
    vmg_heap_name(s, field->step ? "%s" : ".%s", field->step ? field->step : name);
}

/* A struct sequence has members for its items too. */
static void refer_from_fields(vmg_reader *r, const cpy_layout *layout, vmg_word object,
                              unsigned how) {
    vmg_word first = layout->shape == SHAPE_TUPLE
                         ? cpy_number(r, CPY_TUPLE_ITEMS) +
                               cpy_words(r, cpy_get_count(r, object, CPY_OBJECT_SIZE))
                         : 0;
    for (const cpy_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        if (field->how & VMG_REFERENCE_IS_GUESS)
            refer_to_guess(r, layout, object, field->offset, how);
        else if (field->offset >= first &&
                 vmg_heap_refer(r->session, vmg_get_word(r, object + field->offset),
                                how | field->how))
            name_field(r->session, field);
    }
}

static void search_items(vmg_reader *r, const cpy_layout *layout, const vmg_object *object) {
    vmg_word end = object->extent - object->header;
    for (vmg_word offset = layout->basic_size, i = 0;
         offset < end && i < MOST_ITEMS_SEARCHED && !r->failed; offset += layout->item_size, i++)
        refer_to_guess(r, layout, object->address, offset, 0);
}

/* setattr takes any str, and "a.b" would read as two steps. */
static bool can_follow_dot(const char *name) {
    static const char ascii[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    for (const char *at = name; *at; at++)
        if (!(*at & 0x80) && !strchr(ascii, *at))
            return false;
    return *name && !(*name >= '0' && *name <= '9');
}

static void name_attribute(vmg_session *s, vmg_word object, vmg_word position) {
    vmg_reader r = vmg_probing(s);
    char name[128];
    cpy_dict table = cpy_open_attributes(&r, object);
    vmg_word key = vmg_get_word(&r, table.keys + position * table.stride);
    cpy_copy_string(&r, name, sizeof name, key);
    if (can_follow_dot(name)) {
        vmg_heap_name(s, ".%s", name);
        return;
    }
    vmg_heap_name(s, ".__dict__");
    cpy_name_entry(s, key);
}

/* Most objects are such instances, so this reads nothing of their class. */
static void refer_to_attributes(vmg_reader *r, const cpy_layout *layout, vmg_word object,
                                unsigned how) {
    vmg_session *s = r->session;
    vmg_word values = cpy_bare_values(r, object, layout->flags, layout->basic_size);
    if (!values) {
        if (vmg_heap_refer(s, cpy_attribute_dict(r, object), how | VMG_REFERENCE_IS_TO_FIELDS))
            vmg_heap_name(s, ".__dict__");
        return;
    }
    vmg_word first = values + cpy_number(r, CPY_VALUES_FIRST);
    for (vmg_word i = 0, count = cpy_count_values(r, values); i < count; i++) {
        vmg_word position = cpy_position_of_value(r, values, i);
        if (cpy_require(r, position < layout->shared_keys) &&
            vmg_heap_refer(s, vmg_get_word(r, first + cpy_words(r, position)), how))
            name_attribute(s, object, position);
    }
}

static void refer_from_class(vmg_reader *r, vmg_word type, unsigned how) {
    static const struct {
        cpy_constant field;
        bool is_of_heap_type;
        const char *step;
    } fields[] = {
        {CPY_TYPE_BASE, false, ".__base__"},
        {CPY_TYPE_BASES, false, ".__bases__"},
        {CPY_TYPE_ORDER, false, ".__mro__"},
        {CPY_TYPE_SUBCLASSES, false, "<subclasses>"},
        {CPY_TYPE_SHORT_NAME, true, ".__name__"},
        {CPY_TYPE_QUALIFIED_NAME, true, ".__qualname__"},
        {CPY_TYPE_SLOT_NAMES, true, "<names of slots>"},
        {CPY_TYPE_MODULE, true, "<module>"},
    };
    vmg_session *s = r->session;
    vmg_word flags = cpy_get(r, type, CPY_TYPE_FLAGS);
    bool is_numbered = flags & cpy_number(r, CPY_KEEPS_DICT_IN_INTERPRETER);
    vmg_reader quiet = vmg_probing(s);
    vmg_word dict = cpy_type_dict(is_numbered ? &quiet : r, type);
    if (!quiet.failed && vmg_heap_refer(s, dict, how | VMG_REFERENCE_IS_TO_FIELDS))
        vmg_heap_name(s, ".__dict__");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if ((flags & CPY_IS_HEAP_TYPE || !fields[i].is_of_heap_type) &&
            !(is_numbered && fields[i].field == CPY_TYPE_SUBCLASSES) &&
            vmg_heap_refer(s, cpy_get(r, type, fields[i].field), how))
            vmg_heap_name(s, "%s", fields[i].step);
}

static void refer_by_layout(vmg_reader *r, const cpy_layout *layout, const vmg_object *object) {
    vmg_word address = object->address;
    /* The compiler filled static objects in, and counted nothing. */
    unsigned how = object->flags & VMG_OBJECT_IS_STATIC ? VMG_REFERENCE_IS_BORROWED : 0;
    if (layout->shape == SHAPE_CLASS)
        refer_from_class(r, address, how);
    else if (layout->has_dict)
        refer_to_attributes(r, layout, address, how);
    if (layout->field_count)
        refer_from_fields(r, layout, address, how);
    if (layout->shape == SHAPE_DICT && cpy_is_table_of_interned(r->session, address))
        how = VMG_REFERENCE_IS_WEAK;
    if (layout->shape == SHAPE_GENERATOR || layout->shape == SHAPE_FRAME)
        cpy_refer_from_frame(r, layout, address);
    else if (layout->shape != SHAPE_OTHER)
        cpy_refer_to_contents(r, layout, address, how);
    else if (layout->is_collected && layout->item_size == cpy_words(r, 1))
        search_items(r, layout, object);
    if (layout->is_on_heap && vmg_heap_refer(r->session, layout->type, how))
        vmg_heap_name(r->session, ".__class__");
}

void cpy_refer_from(vmg_session *s, const vmg_object *object) {
    vmg_reader r = vmg_probing(s);
    if (object->flags & CPY_IS_DYING) {
        if (!cpy_census_of(s)->is_gil_held)
            vmg_heap_fault(s, "is tracked, but has a reference count of 0");
        return;
    }
    const cpy_layout *layout = object->type ? cpy_layout_of(s, object->type) : NULL;
    if (!layout) {
        vmg_heap_fault(s, "has a bad header: its ob_type is no class");
        return;
    }
    vmg_object measured = *object;
    if (object->flags & CPY_IS_UNMEASURED)
        cpy_measure(&r, layout, &measured);
    if (!r.failed)
        refer_by_layout(&r, layout, object);
    if (r.failed_at)
        vmg_heap_fault(s, "has a part at 0x%llx that cannot be read", r.failed_at);
    else if (r.failed)
        vmg_heap_fault(s, "has a size, or a table, that contradicts itself");
}
