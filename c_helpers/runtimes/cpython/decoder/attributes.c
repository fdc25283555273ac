/* The attributes of an object, each once. A data descriptor of its type comes before what the
 * object itself has, and that before the type's other entries. A class has what its bases have. */
#include "attributes.h"

enum { UNOPENED, FIELDS, OWN_ENTRIES, TYPE_ENTRIES, DONE };

static vmg_word root_of(vmg_reader *r, vmg_word type) {
    vmg_list bases = cpy_list(r, type, CPY_TYPE_BASE);
    while (vmg_list_next(&bases))
        type = bases.node;
    return type;
}

/* A module or a method looks elsewhere only for what the usual search does not find. */
static bool is_searched_as_usual(vmg_reader *r, vmg_word type) {
    vmg_word usual = cpy_get(r, root_of(r, type), CPY_TYPE_GET_ATTRIBUTE);
    if (cpy_get(r, type, CPY_TYPE_GET_ATTRIBUTE) == usual)
        return true;
    vmg_word definer = cpy_definer(r, type, "__getattribute__");
    return definer == cpy_number(r, CPY_TYPE) || definer == cpy_number(r, CPY_MODULE) ||
           definer == cpy_number(r, CPY_METHOD) ||
           (cpy_require(r, definer) && cpy_get(r, definer, CPY_TYPE_GET_ATTRIBUTE) == usual);
}

bool cpy_stores_no_attributes(vmg_reader *r, vmg_word type) {
    static const cpy_constant types[] = {CPY_INT,  CPY_STR,  CPY_FLOAT, CPY_BYTES,    CPY_TUPLE,
                                         CPY_LIST, CPY_DICT, CPY_SET,   CPY_FROZENSET};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (type == cpy_number(r, types[i]))
            return true;
    return type == cpy_get(r, cpy_number(r, CPY_TRUE), CPY_OBJECT_TYPE);
}

static bool can_list(vmg_reader *r, vmg_word type) {
    if (cpy_stores_no_attributes(r, type))
        return false;
    if (!cpy_number(r, CPY_TYPE_ORDER))
        return vmg_note(r->session, "attributes are not listed: the program's adapter or profile "
                                    "is too old to describe tp_mro");
    return is_searched_as_usual(r, type) || r->failed ||
           vmg_note(r->session, "the attributes of a class with its own __getattribute__ are "
                                "not listed");
}

static bool open_next_dict(vmg_reader *r, vmg_word object, cpy_attributes *cursor) {
    bool is_own = cursor->pass == OWN_ENTRIES;
    unsigned index = cursor->opened++;
    if (is_own && !cursor->is_class) {
        cursor->dict = index ? (cpy_dict){0} : cpy_open_attributes(r, object);
        return !index;
    }
    vmg_word each = cpy_class_at(r, is_own ? object : cpy_get(r, object, CPY_OBJECT_TYPE), index);
    cursor->dict = each ? cpy_open_class(r, each) : (cpy_dict){0};
    cursor->is_built_in = each && cpy_is_built_in(r, each);
    return each;
}

static cpy_entry find_own(vmg_reader *r, vmg_word object, bool is_class, vmg_word name) {
    return is_class ? cpy_find_in_classes(r, object, name)
                    : cpy_find_name(r, cpy_open_attributes(r, object), name);
}

/* The methods of built-in bases would bury the rest. */
static bool give_own(vmg_reader *r, vmg_word object, const cpy_attributes *cursor,
                     const cpy_entry *entry, vmg_slot *slot) {
    if (cursor->is_class &&
        (cursor->is_built_in ||
         cpy_find_in_classes(r, object, entry->key).value_address != entry->value_address))
        return false;
    vmg_word rival = cpy_find_in_classes(r, cpy_get(r, object, CPY_OBJECT_TYPE), entry->key).value;
    if (rival && cpy_is_data_descriptor(r, rival))
        return false;
    if (cursor->is_class)
        return cpy_get_for_class(r, entry, slot);
    cpy_give_reference(r, slot, entry->value_address, true);
    return true;
}

static bool give_from_type(vmg_reader *r, vmg_word object, const cpy_attributes *cursor,
                           const cpy_entry *entry, vmg_slot *slot) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (cpy_find_in_classes(r, type, entry->key).value_address != entry->value_address)
        return false;
    if (!cpy_is_data_descriptor(r, entry->value) &&
        find_own(r, object, cursor->is_class, entry->key).value)
        return false;
    return cpy_get_for_instance(r, entry, object, slot);
}

static bool is_special(vmg_reader *r, vmg_word name) {
    cpy_string text = cpy_open_string(r, name);
    return text.length > 4 && cpy_character(r, &text, 0) == '_' &&
           cpy_character(r, &text, 1) == '_';
}

/* The class of None or of a range is plain from its value, which is better left a leaf. */
static bool is_needless(vmg_reader *r, vmg_word object, vmg_word name) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    return cpy_is_built_in(r, type) && !cpy_get(r, type, CPY_TYPE_DICT_OFFSET) &&
           cpy_string_equals(r, name, "__class__");
}

/* Of what a built-in class defines, only the fields are given. */
static bool give(vmg_reader *r, vmg_word object, const cpy_attributes *cursor,
                 const cpy_entry *entry, vmg_slot *slot) {
    if (cursor->pass == OWN_ENTRIES)
        return cpy_is_plain_text(r, entry->key) && give_own(r, object, cursor, entry, slot);
    bool is_field = cpy_is_field_descriptor(r, entry->value);
    if ((cursor->is_built_in && !is_field) || !cpy_is_plain_text(r, entry->key) ||
        is_needless(r, object, entry->key))
        return false;
    return (is_field && !is_special(r, entry->key)) == (cursor->pass == FIELDS) &&
           give_from_type(r, object, cursor, entry, slot);
}

bool cpy_next_attribute(vmg_reader *r, vmg_word object, cpy_attributes *cursor, vmg_child *child) {
    cpy_entry entry;
    if (cursor->pass == UNOPENED) {
        cursor->pass = can_list(r, cpy_get(r, object, CPY_OBJECT_TYPE)) ? FIELDS : DONE;
        cursor->is_class = cpy_is_instance(r, object, CPY_TYPE);
    }
    while (cursor->pass != DONE && !r->failed) {
        if (!cpy_next_entry(r, &cursor->dict, &entry)) {
            if (!open_next_dict(r, object, cursor)) {
                cursor->pass++;
                cursor->opened = 0;
            }
        } else if (cpy_require(r, cpy_is_object(r, entry.key)) &&
                   give(r, object, cursor, &entry, &child->value)) {
            child->kind = VMG_CHILD_FIELD;
            if (cursor->pass == TYPE_ENTRIES || (cursor->pass == FIELDS && child->value.missing))
                child->flags = VMG_CHILD_IS_INTERNAL;
            cpy_copy_string(r, child->value.name, sizeof child->value.name, entry.key);
            return !r->failed;
        } else {
            child->value = (vmg_slot){0};
        }
    }
    return false;
}
