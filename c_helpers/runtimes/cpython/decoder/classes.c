/* Finding names along a type's method resolution order. */
#include "attributes.h"

#define GREATEST_ORDER 4096

vmg_word cpy_class_at(vmg_reader *r, vmg_word type, vmg_word index) {
    vmg_word order = cpy_get(r, type, CPY_TYPE_ORDER);
    if (!cpy_require(r, cpy_is_exactly(r, order, CPY_TUPLE)))
        return 0;
    vmg_word count = cpy_get_count(r, order, CPY_OBJECT_SIZE);
    if (!cpy_require(r, count && count <= GREATEST_ORDER) || index >= count)
        return 0;
    vmg_word found = cpy_tuple_item(r, order, index);
    return cpy_require(r, cpy_is_instance(r, found, CPY_TYPE)) ? found : 0;
}

cpy_dict cpy_open_class(vmg_reader *r, vmg_word type) {
    return cpy_open_dict(r, cpy_type_dict(r, type));
}

cpy_entry cpy_find_in_classes(vmg_reader *r, vmg_word type, vmg_word name) {
    cpy_entry entry = {0};
    for (vmg_word i = 0, each; !entry.value && (each = cpy_class_at(r, type, i)); i++)
        entry = cpy_find_name(r, cpy_open_class(r, each), name);
    return entry;
}

vmg_word cpy_definer(vmg_reader *r, vmg_word type, const char *name) {
    for (vmg_word i = 0, each; (each = cpy_class_at(r, type, i)); i++)
        if (cpy_look_up(r, cpy_open_class(r, each), name))
            return each;
    return 0;
}

bool cpy_inherits(vmg_reader *r, vmg_word type, vmg_word base) {
    for (vmg_word i = 0, each; (each = cpy_class_at(r, type, i)); i++)
        if (each == base)
            return true;
    return false;
}

bool cpy_is_built_in(vmg_reader *r, vmg_word type) {
    return cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_IMMUTABLE_TYPE;
}
