/* Enumerations and their members. */
#include "repr_library.h"

/* The facts: the names of a member's two attributes, and what its class writes values with. */
enum { NAME, VALUE, VALUE_WRITER };

bool cpy_prepare_enum(vmg_reader *r, cpy_style *style) {
    vmg_word writer = cpy_name_used_by(r, style->source, "_value_repr_");
    style->facts[NAME] = cpy_name_used_by(r, style->source, "_name_");
    style->facts[VALUE] = cpy_name_used_by(r, style->source, "_value_");
    style->facts[VALUE_WRITER] = cpy_find_in_classes(r, style->type, writer).value;
    return style->facts[VALUE_WRITER];
}

/* With a mixed-in class, the writer is the __repr__ of that, which is usually the value's class. */
static __attribute__((noinline)) bool writes_as_repr(vmg_reader *r, vmg_word writer,
                                                     vmg_word value) {
    if (writer == cpy_number(r, CPY_NONE) || !cpy_is_object(r, value))
        return true;
    vmg_word type = cpy_get(r, value, CPY_OBJECT_TYPE);
    if (cpy_is_static_type(r, cpy_get(r, writer, CPY_OBJECT_TYPE), "wrapper_descriptor"))
        return cpy_get(r, cpy_get(r, writer, CPY_DESCRIPTOR_OWNER), CPY_TYPE_REPR) ==
               cpy_get(r, type, CPY_TYPE_REPR);
    vmg_word definer = cpy_definer(r, type, "__repr__");
    return definer && cpy_look_up(r, cpy_open_class(r, definer), "__repr__") == writer;
}

bool cpy_write_enum(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word type = style->type;
    vmg_word writer = style->facts[VALUE_WRITER];
    vmg_word name = cpy_attribute(r, object, style->facts[NAME]);
    vmg_word value = cpy_attribute(r, object, style->facts[VALUE]);
    if (name <= CPY_COMPUTED || value <= CPY_COMPUTED)
        return false;
    bool is_unnamed = name == cpy_number(r, CPY_NONE) &&
                      cpy_is_function_of(r, style->source, NULL, "Flag.__repr__");
    if (!is_unnamed && !cpy_is_exactly(r, name, CPY_STR))
        return false;
    /* From 3.12, a dataclass that is mixed in shows only its fields. */
    bool is_fields = cpy_is_function_of(r, writer, "enum", "_dataclass_repr");
    if (is_fields ? !cpy_is_object(r, value) || cpy_style_of(p, value)->write != cpy_write_dataclass
                  : !writes_as_repr(r, writer, value))
        return false;
    cpy_put(p, "<");
    cpy_write_type_name(p, type);
    if (!is_unnamed) {
        cpy_put(p, ".");
        cpy_append_string(r, p->text, name);
    }
    cpy_put(p, ": ");
    if (is_fields)
        cpy_write_fields(p, value, cpy_style_of(p, value));
    else
        p->write_part(p, value);
    cpy_put(p, ">");
    return true;
}

bool cpy_write_enum_class(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    if (!cpy_is_instance(r, object, CPY_TYPE))
        return false;
    vmg_word flag = cpy_find_name(r, cpy_open_dict(r, cpy_globals_of(r, style->source)),
                                  cpy_name_used_by(r, style->source, "Flag"))
                        .value;
    cpy_put(p, cpy_inherits(r, object, flag) ? "<flag " : "<enum ");
    cpy_write_str(p, cpy_get(r, object, CPY_TYPE_SHORT_NAME));
    cpy_put(p, ">");
    return true;
}
