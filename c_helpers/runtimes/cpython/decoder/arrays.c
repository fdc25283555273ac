/* NumPy's arrays and dtypes, of versions 1 and 2. */
#include "library.h"

/* The words of an array. */
enum { DATA, AXES, LENGTHS, STRIDES, BASE, DESCRIPTOR };
/* The bytes of a dtype, after the class of its scalars. */
enum { KIND = 0, BYTE_ORDER = 2, NUMBER = 4, VERSIONS_DIFFER = 8 };
enum { MOST_AXES = 64, BUILT_IN_DTYPES = 24 };

static bool can_show(char kind, vmg_word size, vmg_word word_size) {
    switch (kind) {
    case 'b':
        return size == 1;
    case 'i':
    case 'u':
        return size == 1 || size == 2 || size == 4 || size == 8;
    case 'f':
        return size == 2 || size == 4 || size == 8;
    case 'c':
        return size == 8 || size == 16;
    case 'm':
    case 'M':
        return size == 8;
    case 'O':
        return size == word_size;
    default:
        return kind == 'S' || (kind == 'U' && size % 4 == 0);
    }
}

/* The unit follows the four words with which all of NumPy's auxiliary data starts. */
static void read_unit(vmg_reader *r, vmg_word metadata, cpy_dtype *type) {
    vmg_word unit = vmg_get_unsigned(r, metadata + cpy_words(r, 4), 4);
    type->step = (uint32_t)vmg_get_unsigned(r, metadata + cpy_words(r, 4) + 4, 4);
    type->unit = cpy_require(r, unit <= CPY_NO_UNIT && type->step <= INT32_MAX) ? unit : 0;
}

/* Version 1 goes on with two ints and seven words, and version 2 with 8 bytes and six words. So the
 * size of numpy.dtype says which this is. */
cpy_dtype cpy_read_dtype(vmg_reader *r, vmg_word descriptor) {
    cpy_dtype type = {0};
    if (!cpy_require(r, cpy_is_object(r, descriptor)))
        return type;
    vmg_word dtype = cpy_c_base(r, cpy_get(r, descriptor, CPY_OBJECT_TYPE), "numpy.dtype");
    if (!cpy_require(r, dtype))
        return type;
    vmg_word bytes = cpy_body(r, descriptor, 1);
    vmg_word words = bytes + VERSIONS_DIFFER + 8;
    vmg_word length = descriptor + cpy_get(r, dtype, CPY_TYPE_BASIC_SIZE) - words;
    bool is_first = length == cpy_words(r, 7);
    if ((!is_first && length != cpy_words(r, 6)) ||
        vmg_get_unsigned(r, bytes + NUMBER, 4) >= BUILT_IN_DTYPES)
        return type;
    char kind = (char)vmg_get_unsigned(r, bytes + KIND, 1);
    type.size = is_first ? vmg_get_unsigned(r, bytes + VERSIONS_DIFFER, 4) : vmg_get_word(r, words);
    type.is_swapped =
        vmg_get_unsigned(r, bytes + BYTE_ORDER, 1) == (vmg_is_big_endian(r->session) ? '<' : '>');
    if (kind == 'm' || kind == 'M')
        read_unit(r, vmg_get_word(r, words + cpy_words(r, is_first ? 5 : 9)), &type);
    if (cpy_require(r, type.size < CPY_GREATEST_COUNT) &&
        can_show(kind, type.size, cpy_words(r, 1)))
        type.kind = kind;
    return type;
}

vmg_word cpy_axis_length(vmg_reader *r, const cpy_array *array, unsigned axis) {
    long long length = vmg_get_signed(r, array->lengths + cpy_words(r, axis), cpy_words(r, 1));
    return cpy_require(r, length >= 0) ? (vmg_word)length : 0;
}

/* NumPy refuses a shape whose lengths, other than 0, overflow. */
void cpy_open_array(vmg_reader *r, vmg_word object, cpy_array *array) {
    *array = (cpy_array){.data = cpy_body_word(r, object, DATA),
                         .lengths = cpy_body_word(r, object, LENGTHS),
                         .strides = cpy_body_word(r, object, STRIDES),
                         .descriptor = cpy_body_word(r, object, DESCRIPTOR),
                         .base = cpy_body_word(r, object, BASE),
                         .axes = (unsigned)vmg_get_unsigned(r, cpy_body(r, object, AXES), 4),
                         .count = 1};
    array->type = cpy_read_dtype(r, array->descriptor);
    /* One allocation holds the lengths and then the strides. */
    cpy_require(r,
                array->axes <= MOST_AXES &&
                    (!array->axes || array->strides == array->lengths + cpy_words(r, array->axes)));
    for (unsigned axis = 0; axis < array->axes && !r->failed; axis++)
        cpy_require(r, !__builtin_mul_overflow(array->count, cpy_axis_length(r, array, axis),
                                               &array->count));
    if (!cpy_require(r, array->count <= INT64_MAX && (array->data || !array->count)))
        array->count = array->axes = 0;
}

vmg_word cpy_element_address(vmg_reader *r, const cpy_array *array, vmg_word number) {
    vmg_word address = array->data;
    for (unsigned axis = array->axes; axis--;) {
        vmg_word length = cpy_axis_length(r, array, axis);
        if (!cpy_require(r, length))
            return 0;
        address +=
            number % length *
            (vmg_word)vmg_get_signed(r, array->strides + cpy_words(r, axis), cpy_words(r, 1));
        number /= length;
    }
    return address;
}

static vmg_slot part_of_array(unsigned part, vmg_word array, vmg_word number) {
    return (vmg_slot){.type = VMG_TYPE_DECODED + part,
                      .word = array,
                      .flags = VMG_SLOT_IS_READ_ONLY,
                      .where_high = {.at = number}};
}

static void give_number(vmg_reader *r, unsigned type, vmg_word address, unsigned size,
                        vmg_slot *slot) {
    *slot = (vmg_slot){.type = type,
                       .word = vmg_get_unsigned(r, address, size),
                       .flags = VMG_SLOT_IS_READ_ONLY,
                       .where = {VMG_IN_MEMORY, size, 0, address}};
}

/* The numbers that the walker knows have their places, so they can be watched. */
static void give_element(vmg_reader *r, vmg_word object, const cpy_array *array, vmg_word number,
                         vmg_slot *slot) {
    vmg_word address = cpy_element_address(r, array, number);
    const cpy_dtype *type = &array->type;
    unsigned plain = type->kind == 'i'                      ? VMG_TYPE_INTEGER
                     : type->kind == 'u'                    ? VMG_TYPE_UNSIGNED
                     : type->kind == 'f' && type->size == 8 ? VMG_TYPE_FLOAT
                                                            : VMG_TYPE_DECODED;
    if (type->kind == 'O' && vmg_get_word(r, address))
        cpy_give_reference(r, slot, address, false);
    else if (plain != VMG_TYPE_DECODED && !type->is_swapped)
        give_number(r, plain, address, (unsigned)type->size, slot);
    else
        *slot = part_of_array(CPY_ARRAY_ELEMENT, object, number);
}

bool cpy_array_child(vmg_reader *r, const vmg_slot *parent, vmg_word number, vmg_child *child) {
    cpy_array array;
    bool is_shape = parent->type == VMG_TYPE_DECODED + CPY_ARRAY_SHAPE;
    cpy_open_array(r, parent->word, &array);
    if (!is_shape && array.count && !array.type.kind)
        return vmg_note(r->session, "the elements of this dtype are not listed");
    if (number >= (is_shape ? array.axes : array.count))
        return false;
    child->kind = is_shape || array.axes == 1 ? VMG_CHILD_ELEMENT : VMG_CHILD_OTHER_KEY;
    if (child->kind == VMG_CHILD_ELEMENT)
        child->index = (long long)number;
    else
        child->key = part_of_array(CPY_ARRAY_INDEX, parent->word, number);
    if (is_shape)
        give_number(r, VMG_TYPE_INTEGER, array.lengths + cpy_words(r, number), cpy_words(r, 1),
                    &child->value);
    else
        give_element(r, parent->word, &array, number, &child->value);
    return true;
}
