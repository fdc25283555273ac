/* What the entry of a class yields as an attribute, where that can be told without running it. */
#include "code.h"
#include "library.h"

/* Stands for BaseException, which has no symbol. */
#define EXCEPTION CPY_EXCEPTION_POINTER
/* Stands for coroutines and async generators too, which are laid out alike. */
#define GENERATOR CPY_GENERATOR

/* The built-in getters that only return a field, or None if that is null. */
static const struct {
    cpy_constant owner;
    cpy_constant field;
    const char *name;
} getters[] = {
    {CPY_FUNCTION, CPY_FUNCTION_CODE, "__code__"},
    {CPY_FUNCTION, CPY_FUNCTION_SHORT_NAME, "__name__"},
    {CPY_FUNCTION, CPY_FUNCTION_NAME, "__qualname__"},
    {CPY_FUNCTION, CPY_FUNCTION_DEFAULTS, "__defaults__"},
    {CPY_FUNCTION, CPY_FUNCTION_KEYWORD_DEFAULTS, "__kwdefaults__"},
    {GENERATOR, CPY_GENERATOR_SHORT_NAME, "__name__"},
    {GENERATOR, CPY_GENERATOR_NAME, "__qualname__"},
    {EXCEPTION, CPY_EXCEPTION_ARGUMENTS, "args"},
    {EXCEPTION, CPY_EXCEPTION_TRACEBACK, "__traceback__"},
    {EXCEPTION, CPY_EXCEPTION_CONTEXT, "__context__"},
    {EXCEPTION, CPY_EXCEPTION_CAUSE, "__cause__"},
    {CPY_TYPE, CPY_TYPE_BASES, "__bases__"},
    {CPY_TYPE, CPY_TYPE_ORDER, "__mro__"},
    {CPY_TYPE, CPY_TYPE_SHORT_NAME, "__name__"},
    {CPY_TYPE, CPY_TYPE_QUALIFIED_NAME, "__qualname__"},
};

void cpy_give_reference(vmg_reader *r, vmg_slot *slot, vmg_word address, bool is_writable) {
    slot->type = VMG_TYPE_VALUE;
    slot->word = vmg_get_word(r, address);
    slot->where = (vmg_location){VMG_IN_MEMORY, vmg_word_size(r->session), 0, address};
    slot->flags = (slot->word ? VMG_SLOT_IS_REFERENCE : 0) |
                  (slot->word && is_writable ? 0 : VMG_SLOT_IS_READ_ONLY);
}

static bool give_word(vmg_slot *slot, unsigned type, vmg_word word) {
    *slot = (vmg_slot){.type = type, .word = word, .flags = VMG_SLOT_IS_READ_ONLY};
    return true;
}

static bool give_computed(vmg_slot *slot) {
    give_word(slot, VMG_TYPE_VALUE, 0);
    slot->missing = "computed when it is read";
    return true;
}

static bool give_or_none(vmg_reader *r, vmg_slot *slot, vmg_word address) {
    cpy_give_reference(r, slot, address, false);
    return slot->word || give_word(slot, VMG_TYPE_VALUE, cpy_number(r, CPY_NONE));
}

static vmg_word type_of(vmg_reader *r, vmg_word object) {
    return cpy_require(r, cpy_is_object(r, object)) ? cpy_get(r, object, CPY_OBJECT_TYPE) : 0;
}

/* No header declares a named tuple's getters, or static and class methods. Each starts with the
 * field that is needed. */
static vmg_word first_field(vmg_reader *r, vmg_word object) {
    return object + cpy_number(r, CPY_OBJECT_HEAD_SIZE);
}

static bool is_tuple_getter(vmg_reader *r, vmg_word object) {
    return cpy_is_data_descriptor(r, object) &&
           cpy_is_static_type(r, type_of(r, object),
                              cpy_minor_version(r) == 11 ? "_collections._tuplegetter"
                                                         : "collections._tuplegetter");
}

bool cpy_is_data_descriptor(vmg_reader *r, vmg_word object) {
    vmg_word type = type_of(r, object);
    return cpy_get(r, type, CPY_TYPE_GETTER) && cpy_get(r, type, CPY_TYPE_SETTER);
}

bool cpy_is_field_descriptor(vmg_reader *r, vmg_word object) {
    return cpy_is_exactly(r, object, CPY_MEMBER_DESCRIPTOR) ||
           cpy_is_exactly(r, object, CPY_GETSET_DESCRIPTOR) || is_tuple_getter(r, object);
}

static bool get_member(vmg_reader *r, vmg_word descriptor, vmg_word object, vmg_slot *slot) {
    vmg_word member = cpy_get(r, descriptor, CPY_DESCRIPTOR_MEMBER);
    vmg_word address = object + cpy_get_count(r, member, CPY_MEMBER_OFFSET);
    switch (cpy_get(r, member, CPY_MEMBER_TYPE)) {
    case CPY_OBJECT_MEMBER:
        cpy_give_reference(r, slot, address,
                           !(cpy_get(r, member, CPY_MEMBER_FLAGS) & CPY_IS_READ_ONLY_MEMBER));
        return slot->word;
    case CPY_OPTIONAL_MEMBER:
        return give_or_none(r, slot, address);
    case CPY_BOOL_MEMBER:
        return give_word(slot, VMG_TYPE_VALUE,
                         cpy_number(r, vmg_get_unsigned(r, address, 1) ? CPY_TRUE : CPY_FALSE));
    case CPY_INT_MEMBER:
        give_word(slot, VMG_TYPE_INTEGER, vmg_get_unsigned(r, address, sizeof(int32_t)));
        slot->where = (vmg_location){VMG_IN_MEMORY, sizeof(int32_t), 0, address};
        return true;
    default:
        return give_computed(slot);
    }
}

static bool get_tuple_field(vmg_reader *r, vmg_word getter, vmg_word object, vmg_slot *slot) {
    vmg_word index = vmg_get_word(r, first_field(r, getter));
    if (!cpy_is_instance(r, object, CPY_TUPLE) ||
        index >= cpy_get_count(r, object, CPY_OBJECT_SIZE))
        return false;
    cpy_give_reference(r, slot, object + cpy_number(r, CPY_TUPLE_ITEMS) + cpy_words(r, index),
                       false);
    return true;
}

/* A static type's names are C strings, of which Python makes a str each time. */
static bool is_owned_by(vmg_reader *r, vmg_word owner, vmg_word object, cpy_constant wanted) {
    if (wanted == EXCEPTION)
        return cpy_is_base_exception(r, owner);
    if (wanted == GENERATOR)
        return cpy_generator_kind(r, object) && owner == type_of(r, object);
    return owner == cpy_number(r, wanted) &&
           (wanted != CPY_TYPE || cpy_get(r, object, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE);
}

static bool get_awaited(vmg_reader *r, vmg_word generator, vmg_slot *slot) {
    vmg_word awaited = cpy_awaited(r, generator);
    if (cpy_generator_state(r, generator) == CPY_EXECUTING)
        return give_computed(slot);
    return give_word(slot, VMG_TYPE_VALUE, awaited ? awaited : cpy_number(r, CPY_NONE));
}

/* A class's __dict__ is a proxy that is made each time. */
static bool get_dict(vmg_reader *r, vmg_word object, vmg_slot *slot) {
    if (cpy_is_instance(r, object, CPY_TYPE) ||
        !cpy_get(r, type_of(r, object), CPY_TYPE_DICT_OFFSET))
        return give_computed(slot);
    vmg_word dict = cpy_attribute_dict(r, object);
    return dict ? give_word(slot, VMG_TYPE_VALUE, dict)
                : give_word(slot, VMG_TYPE_DECODED + CPY_UNMADE_DICT, object);
}

/* The getters of `type` that return a class's own entry of that name. */
static bool get_class_entry(vmg_reader *r, vmg_word type, const char *name, vmg_slot *slot) {
    vmg_word value = cpy_look_up(r, cpy_open_class(r, type), name);
    if (cpy_is_built_in(r, type) || !value || cpy_get(r, type_of(r, value), CPY_TYPE_GETTER))
        return give_computed(slot);
    return give_word(slot, VMG_TYPE_VALUE, value);
}

static bool run_getter(vmg_reader *r, vmg_word descriptor, vmg_word owner, vmg_word object,
                       vmg_slot *slot) {
    char name[24];
    cpy_copy_string(r, name, sizeof name, cpy_get(r, descriptor, CPY_DESCRIPTOR_NAME));
    for (size_t i = 0; i < sizeof getters / sizeof *getters; i++)
        if (vmg_same(name, getters[i].name) && is_owned_by(r, owner, object, getters[i].owner))
            return give_or_none(r, slot, cpy_field_address(r, object, getters[i].field));
    if (vmg_same(name, "__class__") && !cpy_get(r, owner, CPY_TYPE_BASE))
        return give_word(slot, VMG_TYPE_VALUE, type_of(r, object));
    if (vmg_same(name, "__dict__"))
        return get_dict(r, object, slot);
    if (vmg_same(name, "cell_contents") && is_owned_by(r, owner, object, CPY_CELL)) {
        cpy_give_reference(r, slot, cpy_field_address(r, object, CPY_CELL_CONTENTS), true);
        return slot->word;
    }
    if ((vmg_same(name, "__module__") || vmg_same(name, "__doc__")) &&
        is_owned_by(r, owner, object, CPY_TYPE))
        return get_class_entry(r, object, name, slot);
    if ((vmg_same(name, "gi_code") || vmg_same(name, "cr_code") || vmg_same(name, "ag_code")) &&
        is_owned_by(r, owner, object, GENERATOR))
        return give_word(slot, VMG_TYPE_VALUE, cpy_generator_code(r, object));
    if ((vmg_same(name, "gi_yieldfrom") || vmg_same(name, "cr_await") ||
         vmg_same(name, "ag_await")) &&
        is_owned_by(r, owner, object, GENERATOR))
        return get_awaited(r, object, slot);
    return give_computed(slot);
}

static bool give_method(vmg_reader *r, vmg_word descriptor, vmg_slot *slot) {
    if (cpy_is_static_type(r, type_of(r, descriptor), "classmethod"))
        descriptor = vmg_get_word(r, first_field(r, descriptor));
    return cpy_is_exactly(r, descriptor, CPY_FUNCTION) &&
           give_word(slot, VMG_TYPE_DECODED + CPY_UNMADE_METHOD, descriptor);
}

/* The interpreter caches the entries of classes, so none may be written. */
static bool get_unbound(vmg_reader *r, const cpy_entry *entry, bool yields_itself, vmg_slot *slot) {
    if (cpy_is_static_type(r, type_of(r, entry->value), "staticmethod")) {
        cpy_give_reference(r, slot, first_field(r, entry->value), false);
        return slot->word;
    }
    if (!yields_itself && cpy_get(r, type_of(r, entry->value), CPY_TYPE_GETTER))
        return give_method(r, entry->value, slot) || give_computed(slot);
    cpy_give_reference(r, slot, entry->value_address, false);
    return true;
}

bool cpy_get_for_class(vmg_reader *r, const cpy_entry *entry, vmg_slot *slot) {
    bool yields_itself = cpy_is_exactly(r, entry->value, CPY_FUNCTION) ||
                         cpy_is_static_type(r, type_of(r, entry->value), "property") ||
                         cpy_is_field_descriptor(r, entry->value);
    return get_unbound(r, entry, yields_itself, slot);
}

/* A descriptor that was copied from an unrelated class raises TypeError. */
bool cpy_get_for_instance(vmg_reader *r, const cpy_entry *entry, vmg_word object, vmg_slot *slot) {
    if (cpy_get_library_field(r, entry, object, slot))
        return true;
    if (is_tuple_getter(r, entry->value))
        return get_tuple_field(r, entry->value, object, slot);
    if (!cpy_is_field_descriptor(r, entry->value))
        return get_unbound(r, entry, false, slot);
    vmg_word owner = cpy_get(r, entry->value, CPY_DESCRIPTOR_OWNER);
    if (!cpy_inherits(r, type_of(r, object), owner))
        return false;
    return cpy_is_exactly(r, entry->value, CPY_MEMBER_DESCRIPTOR)
               ? get_member(r, entry->value, object, slot)
               : run_getter(r, entry->value, owner, object, slot);
}
