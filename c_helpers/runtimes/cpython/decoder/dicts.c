/* The entries of dicts, and of the attribute tables of instances. */
#include "objects.h"

#define GREATEST_INDEX_BITS 40
#define PERTURB_SHIFT 5
/* Before 3.13, the bytes before a split table's values hold its size, and then, downward, its
 * order. From then on its size is in a header, and its order follows the values. */
#define SPLIT_SIZE_BEFORE 2
#define SPLIT_ORDER_BEFORE 3
/* In 3.12, one word holds an instance's dict or, less this, its values. */
#define VALUES_TAG 1

static bool has_values_header(const vmg_reader *r) {
    return cpy_has(r, CPY_VALUES_CAPACITY);
}

static vmg_word order_of(vmg_reader *r, vmg_word values) {
    if (!has_values_header(r))
        return values - SPLIT_ORDER_BEFORE;
    return values + cpy_number(r, CPY_VALUES_FIRST) +
           cpy_words(r, cpy_get(r, values, CPY_VALUES_CAPACITY));
}

static cpy_dict open_table(vmg_reader *r, vmg_word keys, vmg_word values, vmg_word used) {
    cpy_dict dict = {0};
    vmg_word index_bits = cpy_get(r, keys, CPY_KEYS_INDEX_BITS);
    vmg_word kind = cpy_get(r, keys, CPY_KEYS_KIND);
    vmg_word entries = cpy_get_count(r, keys, CPY_KEYS_ENTRIES);
    if (!cpy_require(r, index_bits <= GREATEST_INDEX_BITS && entries <= 1ULL << index_bits &&
                            used <= entries && kind <= CPY_KEYS_SPLIT &&
                            (kind == CPY_KEYS_SPLIT) == (values != 0)))
        return dict;
    unsigned hash_words = kind == CPY_KEYS_GENERAL;
    dict.index = keys + cpy_number(r, CPY_KEYS_INDEX);
    dict.index_bits = index_bits;
    dict.keys = dict.index + (1ULL << index_bits) + cpy_words(r, hash_words);
    dict.stride = cpy_words(r, hash_words + 2);
    dict.values = values ? values + cpy_number(r, CPY_VALUES_FIRST) : 0;
    dict.order = values ? order_of(r, values) : 0;
    dict.entries = entries;
    dict.used = used;
    return dict;
}

cpy_dict cpy_open_dict(vmg_reader *r, vmg_word object) {
    if (!cpy_require(r, cpy_is_instance(r, object, CPY_DICT) ||
                            cpy_is_instance(r, object, CPY_FROZENDICT)))
        return (cpy_dict){0};
    vmg_word keys = cpy_get(r, object, CPY_DICT_KEYS);
    vmg_word values = cpy_get(r, object, CPY_DICT_VALUES);
    return open_table(r, keys, values, cpy_get_count(r, object, CPY_DICT_USED));
}

/* From 3.12 each interpreter has its own dict for a static type. The main one's is read. */
vmg_word cpy_type_dict(vmg_reader *r, vmg_word type) {
    if (!(cpy_get(r, type, CPY_TYPE_FLAGS) & cpy_number(r, CPY_KEEPS_DICT_IN_INTERPRETER)))
        return cpy_get(r, type, CPY_TYPE_DICT);
    vmg_word state =
        cpy_get(r, cpy_number(r, CPY_RUNTIME), CPY_RUNTIME_MAIN) +
        (cpy_get(r, type, CPY_TYPE_STATE_NUMBER) - 1) * cpy_number(r, CPY_TYPE_STATE_STRIDE);
    vmg_word built_in = state + cpy_number(r, CPY_INTERPRETER_TYPES);
    state = cpy_get(r, built_in, CPY_TYPE_STATE_TYPE) == type
                ? built_in
                : state + cpy_number(r, CPY_INTERPRETER_EXTENSION_TYPES);
    cpy_require(r, cpy_get(r, state, CPY_TYPE_STATE_TYPE) == type);
    return cpy_get(r, state, CPY_TYPE_STATE_DICT);
}

/* A negative offset counts from the end of an object of variable size. */
static vmg_word unmanaged_dict(vmg_reader *r, vmg_word object, vmg_word type) {
    long long offset = cpy_get_signed(r, type, CPY_TYPE_DICT_OFFSET);
    if (offset >= 0)
        return offset ? vmg_get_word(r, object + offset) : 0;
    long long items = cpy_get_signed(r, object, CPY_OBJECT_SIZE);
    vmg_word count = items < 0 ? -(vmg_word)items : (vmg_word)items;
    vmg_word size =
        cpy_get(r, type, CPY_TYPE_BASIC_SIZE) + count * cpy_get(r, type, CPY_TYPE_ITEM_SIZE);
    vmg_word padding = cpy_words(r, 1) - 1;
    return vmg_get_word(r, object + ((size + padding) & ~padding) + offset);
}

vmg_word cpy_attribute_dict(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (!(cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_HAS_MANAGED_DICT))
        return unmanaged_dict(r, object, type);
    vmg_word dict = vmg_get_word(r, object - cpy_number(r, CPY_MANAGED_DICT_BEFORE));
    return dict & VALUES_TAG && cpy_minor_version(r) == 12 ? 0 : dict;
}

vmg_word cpy_bare_values(vmg_reader *r, vmg_word object, vmg_word flags, vmg_word basic_size) {
    if (!(flags & CPY_HAS_MANAGED_DICT))
        return 0;
    if (cpy_has(r, CPY_MANAGED_VALUES_BEFORE))
        return vmg_get_word(r, object - cpy_number(r, CPY_MANAGED_VALUES_BEFORE));
    vmg_word dict = vmg_get_word(r, object - cpy_number(r, CPY_MANAGED_DICT_BEFORE));
    if (!has_values_header(r))
        return dict & VALUES_TAG ? dict + VALUES_TAG : 0;
    if (dict || !(flags & cpy_number(r, CPY_HAS_INLINE_VALUES)))
        return 0;
    vmg_word values = object + basic_size;
    return cpy_get(r, values, CPY_VALUES_ARE_VALID) ? values : 0;
}

vmg_word cpy_count_values(vmg_reader *r, vmg_word values) {
    return has_values_header(r) ? cpy_get(r, values, CPY_VALUES_USED)
                                : vmg_get_unsigned(r, values - SPLIT_SIZE_BEFORE, 1);
}

static vmg_word position_in_order(vmg_reader *r, vmg_word order, vmg_word index) {
    return vmg_get_unsigned(r, order + (has_values_header(r) ? index : -index), 1);
}

vmg_word cpy_position_of_value(vmg_reader *r, vmg_word values, vmg_word index) {
    return position_in_order(r, order_of(r, values), index);
}

cpy_dict cpy_open_attributes(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    vmg_word values = cpy_bare_values(r, object, cpy_get(r, type, CPY_TYPE_FLAGS),
                                      cpy_get(r, type, CPY_TYPE_BASIC_SIZE));
    if (values)
        return open_table(r, cpy_get(r, type, CPY_TYPE_SHARED_KEYS), values,
                          cpy_count_values(r, values));
    vmg_word dict = cpy_attribute_dict(r, object);
    return dict ? cpy_open_dict(r, dict) : (cpy_dict){0};
}

static void read_entry(vmg_reader *r, const cpy_dict *dict, vmg_word position, cpy_entry *entry) {
    if (dict->values)
        position = position_in_order(r, dict->order, position);
    cpy_require(r, position < dict->entries);
    vmg_word key_address = dict->keys + position * dict->stride;
    entry->value_address =
        dict->values ? dict->values + cpy_words(r, position) : key_address + cpy_words(r, 1);
    entry->key = vmg_get_word(r, key_address);
    entry->value = vmg_get_word(r, entry->value_address);
}

/* Only a combined table has holes. It is read to its end, since its count may be too low. */
bool cpy_next_entry(vmg_reader *r, cpy_dict *dict, cpy_entry *entry) {
    while (!r->failed && (dict->used || (!dict->values && dict->next < dict->entries))) {
        read_entry(r, dict, dict->next++, entry);
        if (entry->value && cpy_require(r, dict->used && entry->key)) {
            dict->used--;
            return true;
        }
        cpy_require(r, !dict->values);
    }
    return false;
}

/* The table's cells are as narrow as its size allows. -1 is an empty one, and -2 a deleted one. */
cpy_entry cpy_find(vmg_reader *r, const cpy_dict *dict, vmg_word hash, cpy_matcher *matches,
                   vmg_word wanted) {
    unsigned bits = dict->index_bits;
    unsigned width = bits < 8 ? 1 : bits < 17 ? 2 : bits < 34 ? 4 : 8;
    vmg_word cells = (1ULL << bits) / width;
    vmg_word cell = hash;
    /* Once the hash is shifted out, the steps visit every cell. */
    for (vmg_word steps = 0; cpy_require(r, steps < cells + 64 / PERTURB_SHIFT + 1); steps++) {
        long long position = vmg_get_signed(r, dict->index + cell % cells * width, width);
        cpy_entry entry;
        if (position == -1)
            break;
        if (position >= 0) {
            read_entry(r, dict, position, &entry);
            if (matches(r, entry.key, wanted))
                return entry;
        }
        hash >>= PERTURB_SHIFT;
        cell = cell * 5 + hash + 1;
    }
    return (cpy_entry){0};
}

cpy_entry cpy_find_name(vmg_reader *r, cpy_dict dict, vmg_word name) {
    cpy_entry entry;
    if (dict.used && !dict.values)
        return cpy_find(r, &dict, cpy_get(r, name, CPY_STR_HASH), cpy_strings_equal, name);
    while (cpy_next_entry(r, &dict, &entry))
        if (cpy_strings_equal(r, entry.key, name))
            return entry;
    return (cpy_entry){0};
}

vmg_word cpy_look_up(vmg_reader *r, cpy_dict dict, const char *key) {
    cpy_entry entry;
    while (cpy_next_entry(r, &dict, &entry))
        if (cpy_string_equals(r, entry.key, key))
            return entry.value;
    return 0;
}
