/* The blocks that an object has apart from its own, in which a watchpoint or a fault may lie. */
#include "../decoder/library.h"
#include "census.h"

static vmg_object_part numpy_elements(vmg_reader *r, vmg_word object) {
    cpy_array array;
    cpy_open_array(r, object, &array);
    return r->failed || array.base
               ? (vmg_object_part){0}
               : (vmg_object_part){array.data, array.count * array.type.size, "elements"};
}

/* Shared keys are the class's. */
static vmg_object_part dict_table(vmg_reader *r, vmg_word dict) {
    vmg_word keys = cpy_get(r, dict, CPY_DICT_KEYS);
    vmg_word values = cpy_get(r, dict, CPY_DICT_VALUES);
    if (values)
        return (vmg_object_part){values + cpy_number(r, CPY_VALUES_FIRST),
                                 cpy_words(r, cpy_get_count(r, keys, CPY_KEYS_ENTRIES)), "values"};
    return (vmg_object_part){
        keys, cpy_get(r, keys, CPY_KEYS_REFERENCES) == 1 ? cpy_keys_size(r, keys) : 0, "table"};
}

static vmg_object_part contents_of(vmg_reader *r, cpy_shape shape, vmg_word object) {
    switch (shape) {
    case SHAPE_LIST:
        return (vmg_object_part){cpy_get(r, object, CPY_LIST_ITEMS),
                                 cpy_words(r, cpy_get_count(r, object, CPY_LIST_CAPACITY)),
                                 "items"};
    case SHAPE_DICT:
    case SHAPE_ORDERED_DICT:
        return dict_table(r, object);
    case SHAPE_SET:
        return (vmg_object_part){cpy_get(r, object, CPY_SET_TABLE),
                                 cpy_words(r, 2 * (cpy_get_count(r, object, CPY_SET_MASK) + 1)),
                                 "table"};
    case SHAPE_BYTEARRAY:
        return (vmg_object_part){cpy_get(r, object, CPY_BYTEARRAY_DATA),
                                 cpy_get_count(r, object, CPY_OBJECT_SIZE), "contents"};
    case SHAPE_PLAIN_ARRAY:
        return cpy_plain_array_items(r, object);
    case SHAPE_ARRAY:
        return numpy_elements(r, object);
    default:
        return (vmg_object_part){0};
    }
}

/* Its class may have gained names since, so the array is known only up to its last value. */
static vmg_object_part attributes_of(vmg_reader *r, const cpy_layout *layout, vmg_word object) {
    vmg_word values = cpy_bare_values(r, object, layout->flags, layout->basic_size);
    vmg_word end = 0;
    for (vmg_word i = 0, count = values ? cpy_count_values(r, values) : 0; i < count; i++) {
        vmg_word position = cpy_position_of_value(r, values, i);
        end = position < end ? end : position + 1;
    }
    return (vmg_object_part){values + cpy_number(r, CPY_VALUES_FIRST), cpy_words(r, end),
                             "attributes"};
}

bool cpy_give_part(vmg_session *s, const vmg_object *object, unsigned number,
                   vmg_object_part *part) {
    vmg_reader r = vmg_probing(s);
    if (number > 1 || object->type == CPY_NO_CLASS || object->flags & CPY_IS_DYING)
        return false;
    const cpy_layout *layout = cpy_layout_of(s, object->type);
    if (!layout)
        return false;
    *part = number ? attributes_of(&r, layout, object->address)
                   : contents_of(&r, layout->shape, object->address);
    part->bytes = r.failed ? 0 : part->bytes;
    return true;
}
