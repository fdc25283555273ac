/* Single attributes, and what the library's getters would give. */
#include "library.h"

/* `inherited` is the entry of the object's classes, and `own` that of the object. */
static vmg_word choose_attribute(vmg_reader *r, vmg_word object, const cpy_entry *inherited,
                                 vmg_word own) {
    vmg_slot slot = {.word = 0};
    if (!inherited->value || (own && !cpy_is_data_descriptor(r, inherited->value)))
        return own;
    if (!cpy_get_for_instance(r, inherited, object, &slot) || r->failed)
        return 0;
    return slot.missing || slot.type != VMG_TYPE_VALUE ? CPY_COMPUTED : slot.word;
}

vmg_word cpy_attribute(vmg_reader *r, vmg_word object, vmg_word name) {
    cpy_entry inherited = cpy_find_in_classes(r, cpy_get(r, object, CPY_OBJECT_TYPE), name);
    return choose_attribute(r, object, &inherited,
                            cpy_find_name(r, cpy_open_attributes(r, object), name).value);
}

static vmg_word key_called(vmg_reader *r, cpy_dict dict, const char *name) {
    cpy_entry entry;
    while (cpy_next_entry(r, &dict, &entry))
        if (cpy_string_equals(r, entry.key, name))
            return entry.key;
    return 0;
}

vmg_word cpy_attribute_called(vmg_reader *r, vmg_word object, const char *name) {
    if (object == CPY_COMPUTED || !object || !cpy_require(r, cpy_is_object(r, object)))
        return 0;
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    vmg_word key = key_called(r, cpy_open_attributes(r, object), name);
    for (vmg_word i = 0, each; !key && (each = cpy_class_at(r, type, i)); i++)
        key = key_called(r, cpy_open_class(r, each), name);
    return key ? cpy_attribute(r, object, key) : 0;
}

static bool give_made(vmg_slot *slot, unsigned type, vmg_word word) {
    *slot = (vmg_slot){.type = type, .word = word, .flags = VMG_SLOT_IS_READ_ONLY};
    slot->where.size = type == VMG_TYPE_INTEGER ? 8 : 0;
    return true;
}

static bool give_optional(vmg_reader *r, vmg_slot *slot, vmg_word object) {
    return give_made(slot, VMG_TYPE_VALUE, object ? object : cpy_number(r, CPY_NONE));
}

static bool get_of_moment(vmg_reader *r, vmg_word owner, vmg_word object, const char *name,
                          vmg_slot *slot) {
    static const char parts[][12] = {"year",   "month",  "day",         "hour",
                                     "minute", "second", "microsecond", "fold"};
    bool is_time = cpy_is_static_type(r, owner, "datetime.time");
    bool is_both = cpy_is_static_type(r, owner, "datetime.datetime");
    cpy_moment moment;
    if (!is_time && !is_both && !cpy_is_static_type(r, owner, "datetime.date"))
        return false;
    cpy_read_moment(r, object, !is_time, is_time || is_both, &moment);
    for (unsigned i = 0; i <= CPY_FOLD; i++)
        if (vmg_same(name, parts[i]))
            return give_made(slot, VMG_TYPE_INTEGER, moment.parts[i]);
    return vmg_same(name, "tzinfo") && give_optional(r, slot, moment.zone);
}

static bool get_of_array(vmg_reader *r, vmg_word object, const char *name, vmg_slot *slot) {
    cpy_array array;
    cpy_open_array(r, object, &array);
    if (vmg_same(name, "shape"))
        return give_made(slot, VMG_TYPE_DECODED + CPY_ARRAY_SHAPE, object);
    if (vmg_same(name, "dtype") || vmg_same(name, "base"))
        return give_optional(r, slot, *name == 'd' ? array.descriptor : array.base);
    return (vmg_same(name, "ndim") || vmg_same(name, "size")) &&
           give_made(slot, VMG_TYPE_INTEGER, *name == 'n' ? array.axes : array.count);
}

static bool get_in_c(vmg_reader *r, vmg_word getter, vmg_word object, vmg_slot *slot) {
    char name[16];
    vmg_word owner = cpy_get(r, getter, CPY_DESCRIPTOR_OWNER);
    if (!cpy_inherits(r, cpy_get(r, object, CPY_OBJECT_TYPE), owner))
        return false;
    cpy_copy_string(r, name, sizeof name, cpy_get(r, getter, CPY_DESCRIPTOR_NAME));
    if (cpy_is_static_type(r, owner, CPY_ARRAY))
        return get_of_array(r, object, name, slot);
    if (!vmg_same(name, "maxlen") || !cpy_is_static_type(r, owner, CPY_DEQUE))
        return get_of_moment(r, owner, object, name, slot);
    long long bound = cpy_deque_bound(r, object);
    return bound < 0 ? give_optional(r, slot, 0) : give_made(slot, VMG_TYPE_INTEGER, bound);
}

/* It reads only dicts, so that an attribute's search is never begun inside another's. */
static bool get_of_enum(vmg_reader *r, const cpy_entry *entry, vmg_word object, vmg_slot *slot) {
    bool is_name = cpy_string_equals(r, entry->key, "name");
    if ((!is_name && !cpy_string_equals(r, entry->key, "value")) ||
        !cpy_is_data_descriptor(r, entry->value))
        return false;
    vmg_word getter = cpy_look_up(r, cpy_open_attributes(r, entry->value), "fget");
    if (!cpy_is_function_of(r, getter, "enum", is_name ? "Enum.name" : "Enum.value"))
        return false;
    vmg_word stored = cpy_name_used_by(r, getter, is_name ? "_name_" : "_value_");
    if (!stored || cpy_find_in_classes(r, cpy_get(r, object, CPY_OBJECT_TYPE), stored).value)
        return false;
    cpy_entry own = cpy_find_name(r, cpy_open_attributes(r, object), stored);
    if (own.value)
        cpy_give_reference(r, slot, own.value_address, false);
    return own.value;
}

bool cpy_get_library_field(vmg_reader *r, const cpy_entry *entry, vmg_word object, vmg_slot *slot) {
    return cpy_is_exactly(r, entry->value, CPY_GETSET_DESCRIPTOR)
               ? get_in_c(r, entry->value, object, slot)
               : get_of_enum(r, entry, object, slot);
}
