/* Finds the writer for a class of the library. A class is known by the __repr__ that Python would
 * call, never by its own name, and only while the methods that this calls are the library's too. */
#include "repr_library.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* In the lists of names below, each ends in a NUL. */
static const struct {
    const char *name;
    cpy_styled_writer *write;
    const char *calls;
} c_classes[] = {
    {CPY_DEQUE, cpy_write_deque, "__iter__\0"},
    {"collections.OrderedDict", cpy_write_ordered_dict,
     "__iter__\0__len__\0__getitem__\0items\0keys\0"},
    {"collections.defaultdict", cpy_write_default_dict, ""},
    {"datetime.datetime", cpy_write_datetime, ""},
    {"datetime.date", cpy_write_date, ""},
    {"datetime.time", cpy_write_time, ""},
    {"datetime.timedelta", cpy_write_timedelta, ""},
    {"datetime.timezone", cpy_write_timezone, ""},
    {"zoneinfo.ZoneInfo", cpy_write_zone_info, ""},
    {"decimal.Decimal", cpy_write_decimal, ""},
    {"BaseExceptionGroup", cpy_write_exception_group, ""},
    {"ImportError", cpy_write_import_error, ""},
    {CPY_ARRAY, cpy_write_array, "__getitem__\0"},
    {"numpy.dtype", cpy_write_dtype, ""},
};

/* The names that a method uses tell it from another of its name, and from a later version. */
static const struct {
    const char *module, *name, *uses, *calls;
    cpy_preparer *prepare;
    cpy_styled_writer *write;
} methods[] = {
    {"collections", "namedtuple.<locals>.__repr__", "__class__\0__name__\0", "",
     cpy_prepare_named_tuple, cpy_write_named_tuple},
    {"collections", "Counter.__repr__", "__class__\0__name__\0dict\0most_common\0TypeError\0",
     "most_common\0items\0__len__\0__bool__\0", NULL, cpy_write_counter},
    {"dataclasses", "_recursive_repr.<locals>.wrapper", NULL, "", cpy_prepare_dataclass,
     cpy_write_dataclass},
    {"reprlib", "recursive_repr.<locals>.decorating_function.<locals>.wrapper", NULL, "",
     cpy_prepare_dataclass, cpy_write_dataclass},
    {"enum", "Enum.__repr__", "__class__\0__name__\0_value_repr_\0repr\0_name_\0_value_\0", "",
     cpy_prepare_enum, cpy_write_enum},
    {"enum", "Flag.__repr__", "__class__\0__name__\0_value_repr_\0repr\0_name_\0_value_\0", "",
     cpy_prepare_enum, cpy_write_enum},
    {"enum", "EnumType.__repr__", "Flag\0issubclass\0__name__\0", "", NULL, cpy_write_enum_class},
    {"pathlib", "PurePath.__repr__", "format\0__class__\0__name__\0as_posix\0",
     "as_posix\0__str__\0drive\0root\0_tail\0_raw_path\0_load_parts\0_parse_path\0"
     "_format_parsed_parts\0",
     cpy_prepare_path, cpy_write_path},
    {"asyncio", "BaseEventLoop.__repr__", "__class__\0__name__\0is_running\0is_closed\0get_debug\0",
     "is_running\0is_closed\0get_debug\0", NULL, cpy_write_event_loop},
};

static bool keeps_methods(vmg_reader *r, vmg_word type, vmg_word base, const char *names) {
    for (const char *name = names; *name; name += vmg_length(name) + 1)
        if (type != base && cpy_definer(r, type, name) != cpy_definer(r, base, name))
            return false;
    return true;
}

/* Its scalars have a class for each dtype, under this one. */
static bool is_array_scalar(vmg_reader *r, vmg_word type, const char *name) {
    return vmg_after(name, "numpy.") && cpy_c_base(r, type, "numpy.generic");
}

static void recognise_c_class(vmg_reader *r, cpy_style *style) {
    vmg_word own_repr = cpy_get(r, style->type, CPY_TYPE_REPR);
    for (vmg_list bases = cpy_list(r, style->type, CPY_TYPE_BASE);
         !style->write && vmg_list_next(&bases);) {
        char name[32];
        vmg_text text = VMG_TEXT(name);
        const char *calls = "";
        if (!cpy_is_built_in(r, bases.node))
            continue;
        vmg_get_string(r, cpy_get(r, bases.node, CPY_TYPE_NAME), &text);
        for (size_t i = 0; i < COUNT_OF(c_classes); i++) {
            if (vmg_same(name, c_classes[i].name)) {
                style->write = c_classes[i].write;
                calls = c_classes[i].calls;
            }
        }
        if (!style->write && is_array_scalar(r, bases.node, name))
            style->write = cpy_write_array_scalar;
        style->source = bases.node;
        style->is_repr = style->write && own_repr == cpy_get(r, bases.node, CPY_TYPE_REPR) &&
                         keeps_methods(r, style->type, bases.node, calls);
    }
}

static bool uses_only(vmg_reader *r, vmg_word function, const char *names) {
    vmg_word used = cpy_get(r, cpy_get(r, function, CPY_FUNCTION_CODE), CPY_CODE_NAMES);
    vmg_word count = 0;
    for (const char *name = names; *name; name += vmg_length(name) + 1) {
        if (!cpy_name_used_by(r, function, name))
            return false;
        count++;
    }
    return count == cpy_get_count(r, used, CPY_OBJECT_SIZE);
}

static bool has_plain_attributes(vmg_reader *r, vmg_word type) {
    for (vmg_word i = 0, each; (each = cpy_class_at(r, type, i)); i++)
        if (!cpy_is_built_in(r, each) &&
            (cpy_look_up(r, cpy_open_class(r, each), "__getattribute__") ||
             cpy_look_up(r, cpy_open_class(r, each), "__class__")))
            return false;
    return true;
}

/* Each has a copy of one __repr__, which no symbol names. */
static bool is_struct_sequence(vmg_reader *r, vmg_word type, vmg_word method) {
    return cpy_get(r, type, CPY_TYPE_BASE) == cpy_number(r, CPY_TUPLE) &&
           cpy_is_static_type(r, cpy_get(r, method, CPY_OBJECT_TYPE), "wrapper_descriptor") &&
           cpy_get(r, method, CPY_DESCRIPTOR_OWNER) == type &&
           cpy_look_up(r, cpy_open_class(r, type), "n_sequence_fields");
}

static void recognise_method(vmg_reader *r, cpy_style *style) {
    vmg_word type = style->type;
    if (cpy_is_built_in(r, type) && cpy_get(r, type, CPY_TYPE_BASE) != cpy_number(r, CPY_TUPLE))
        return;
    vmg_word definer = cpy_definer(r, type, "__repr__");
    vmg_word method = definer ? cpy_look_up(r, cpy_open_class(r, definer), "__repr__") : 0;
    if (method && is_struct_sequence(r, type, method))
        *style = (cpy_style){.type = type, .write = cpy_write_struct_sequence, .is_repr = true};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        cpy_style found = {type, methods[i].write, true, method, {0}};
        if (cpy_is_function_of(r, method, methods[i].module, methods[i].name) &&
            (!methods[i].uses || uses_only(r, method, methods[i].uses)) &&
            has_plain_attributes(r, type) && keeps_methods(r, type, definer, methods[i].calls) &&
            (!methods[i].prepare || methods[i].prepare(r, &found)))
            *style = found;
    }
}

static bool has_repr_of_object(vmg_reader *r, vmg_word type) {
    vmg_word object = cpy_get(r, cpy_number(r, CPY_TYPE), CPY_TYPE_BASE);
    return cpy_get(r, type, CPY_TYPE_REPR) == cpy_get(r, object, CPY_TYPE_REPR);
}

const cpy_style *cpy_style_of(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    for (size_t i = 0; i < COUNT_OF(p->styles); i++)
        if (p->styles[i].type == type)
            return &p->styles[i];
    cpy_style *style = &p->styles[p->styles_made++ % COUNT_OF(p->styles)];
    *style = (cpy_style){.type = type};
    bool is_described = cpy_number(r, CPY_OBJECT_HEAD_SIZE);
    if (is_described && !has_repr_of_object(r, type)) {
        recognise_c_class(r, style);
        if (!style->is_repr)
            recognise_method(r, style);
    }
    if (r->failed)
        *style = (cpy_style){.type = 0};
    return style;
}
