/* The bytes of an object, as sys.getsizeof counts them. */
#include "../decoder/library.h"
#include "census.h"

enum { DEQUE_ITEMS = 64, DEQUE_LINKS = 2, NODE_WORDS = 4, NODE_TABLE_SIZE = 3 };

vmg_word cpy_keys_size(vmg_reader *r, vmg_word keys) {
    vmg_word size_bits = cpy_get(r, keys, CPY_KEYS_SIZE_BITS);
    vmg_word index_bits = cpy_get(r, keys, CPY_KEYS_INDEX_BITS);
    vmg_word entry = cpy_words(r, cpy_get(r, keys, CPY_KEYS_KIND) == CPY_KEYS_GENERAL ? 3 : 2);
    if (!cpy_require(r, size_bits <= index_bits && index_bits < 40))
        return 0;
    return cpy_number(r, CPY_KEYS_INDEX) + (1ULL << index_bits) + (2ULL << size_bits) / 3 * entry;
}

static vmg_word dict_tables(vmg_reader *r, vmg_word dict) {
    vmg_word keys = cpy_get(r, dict, CPY_DICT_KEYS);
    if (cpy_get(r, dict, CPY_DICT_VALUES))
        return cpy_words(r, cpy_get_count(r, keys, CPY_KEYS_ENTRIES) +
                                cpy_get_count(r, keys, CPY_KEYS_USABLE)) +
               (cpy_get(r, keys, CPY_KEYS_REFERENCES) == 1 ? cpy_keys_size(r, keys) : 0);
    return cpy_get(r, keys, CPY_KEYS_REFERENCES) == 1 ? cpy_keys_size(r, keys) : 0;
}

static vmg_word order_tables(vmg_reader *r, vmg_word dict) {
    vmg_word own = dict + cpy_get(r, cpy_number(r, CPY_DICT), CPY_TYPE_BASIC_SIZE);
    return cpy_words(r, vmg_get_word(r, own + cpy_words(r, NODE_TABLE_SIZE)) +
                            NODE_WORDS * cpy_get_count(r, dict, CPY_DICT_USED));
}

static vmg_word deque_blocks(vmg_reader *r, vmg_word deque) {
    cpy_contents items = cpy_open_contents(r, deque);
    vmg_word first = (items.at - items.last) / cpy_words(r, 1) - 1;
    vmg_word blocks = (first + items.left + DEQUE_ITEMS - 1) / DEQUE_ITEMS;
    return cpy_words(r, blocks * (DEQUE_ITEMS + DEQUE_LINKS));
}

/* A view's elements are counted with its base. */
static vmg_word array_elements(vmg_reader *r, vmg_word object) {
    vmg_reader quiet = vmg_probing(r->session);
    cpy_array array;
    cpy_open_array(&quiet, object, &array);
    return quiet.failed
               ? 0
               : cpy_words(r, 2ULL * array.axes) + (array.base ? 0 : array.count * array.type.size);
}

/* After its size come its items, their capacity, and a description with the size of one. */
vmg_object_part cpy_plain_array_items(vmg_reader *r, vmg_word array) {
    enum { ITEM_SIZE_AT = 4, GREATEST_ITEM = 16 };
    vmg_reader quiet = vmg_probing(r->session);
    vmg_word own = array + cpy_number(r, CPY_OBJECT_HEAD_SIZE) + cpy_words(r, 1);
    vmg_word description = vmg_get_word(&quiet, own + cpy_words(r, 2));
    vmg_word item = vmg_get_unsigned(&quiet, description + ITEM_SIZE_AT, sizeof(int));
    return (vmg_object_part){
        vmg_get_word(&quiet, own),
        item <= GREATEST_ITEM ? item * vmg_get_word(&quiet, own + cpy_words(r, 1)) : 0, "items"};
}

/* Returns what lies outside the object's own block, whose size it sets. */
static vmg_word measure_string(vmg_reader *r, vmg_word object, vmg_word *own) {
    cpy_string text = cpy_open_string(r, object);
    vmg_word characters = (text.length + 1) * text.width;
    vmg_word start = text.data - object;
    if (start == cpy_number(r, CPY_STR_ASCII_SIZE)) {
        *own = start + characters;
        return 0;
    }
    vmg_word utf8 = cpy_get(r, object, CPY_STR_UTF8);
    vmg_word copy =
        utf8 && utf8 != text.data ? cpy_get_count(r, object, CPY_STR_UTF8_LENGTH) + 1 : 0;
    if (start != cpy_number(r, CPY_STR_COMPACT_SIZE))
        return copy + characters;
    *own = start + characters;
    return copy;
}

static vmg_word frame_words(vmg_reader *r, vmg_word code) {
    return cpy_is_exactly(r, code, CPY_CODE) ? cpy_get_count(r, code, CPY_CODE_VARIABLES) +
                                                   cpy_get_count(r, code, CPY_CODE_STACK_SIZE)
                                             : 0;
}

static vmg_word count_items(vmg_reader *r, const cpy_layout *layout, vmg_word object) {
    long long count;
    switch (layout->shape) {
    case SHAPE_INT:
        count = cpy_int_size(r, object);
        return count < 0 ? -(vmg_word)count : count ? (vmg_word)count : 1;
    case SHAPE_GENERATOR:
        return frame_words(r, cpy_generator_code(r, object));
    case SHAPE_FRAME:
        return frame_words(r, cpy_frame_code(r, cpy_get(r, object, CPY_FRAME_OBJECT_POINTER)));
    case SHAPE_CLASS:
        return 0;
    case SHAPE_OTHER: /* its size may mean anything */
        count = cpy_get_signed(r, object, CPY_OBJECT_SIZE);
        return count > 0 && count < CPY_GREATEST_COUNT ? (vmg_word)count : 0;
    default:
        return cpy_get_count(r, object, CPY_OBJECT_SIZE);
    }
}

static vmg_word measure_parts(vmg_reader *r, cpy_shape shape, vmg_word object, vmg_word *own) {
    long long capacity;
    vmg_word keys;
    switch (shape) {
    case SHAPE_STR:
        return measure_string(r, object, own);
    case SHAPE_BYTEARRAY: /* from 3.15 its buffer is a bytes object */
        capacity = (long long)cpy_get_count(r, object, CPY_BYTEARRAY_CAPACITY);
        return (vmg_word)capacity +
               (capacity && cpy_minor_version(r) >= 15 ? cpy_number(r, CPY_BYTES_DATA) + 1 : 0);
    case SHAPE_ARRAY:
        return array_elements(r, object);
    case SHAPE_PLAIN_ARRAY:
        return cpy_plain_array_items(r, object).bytes;
    case SHAPE_LIST: /* -1 while it is being sorted */
        capacity = cpy_get_signed(r, object, CPY_LIST_CAPACITY);
        return cpy_words(r, capacity == -1 ? 0 : cpy_get_count(r, object, CPY_LIST_CAPACITY));
    case SHAPE_DICT:
        return dict_tables(r, object);
    case SHAPE_ORDERED_DICT:
        return dict_tables(r, object) + order_tables(r, object);
    case SHAPE_SET:
        return cpy_get(r, object, CPY_SET_TABLE) - object < *own
                   ? 0
                   : cpy_words(r, 2 * (cpy_get_count(r, object, CPY_SET_MASK) + 1));
    case SHAPE_DEQUE:
        return deque_blocks(r, object);
    case SHAPE_CODE:
        *own += -*own % cpy_words(r, 1);
        return 0;
    case SHAPE_CLASS:
        if (!(cpy_get(r, object, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE))
            *own = cpy_field_address(r, 0, CPY_TYPE_SUBCLASSES);
        else if ((keys = cpy_get(r, object, CPY_TYPE_SHARED_KEYS)))
            return cpy_keys_size(r, keys);
        return 0;
    default:
        return 0;
    }
}

void cpy_measure(vmg_reader *r, const cpy_layout *layout, vmg_object *object) {
    vmg_word own = layout->basic_size;
    if (layout->item_size)
        own += layout->item_size * count_items(r, layout, object->address);
    vmg_word outside =
        layout->shape > SHAPE_INT ? measure_parts(r, layout->shape, object->address, &own) : 0;
    if (!cpy_require(r, (own | outside) < (vmg_word)CPY_GREATEST_COUNT)) {
        own = layout->basic_size;
        outside = 0;
    }
    object->header = object->flags & VMG_OBJECT_IS_STATIC ? 0 : layout->header;
    object->extent = object->header + own;
    object->bytes = object->extent + outside;
}
