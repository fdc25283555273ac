/* What tuples, lists, dicts, sets and deques hold. */
#include "census.h"

void cpy_name_entry(vmg_session *s, vmg_word key) {
    vmg_reader r = vmg_probing(s);
    char text[96] = "";
    vmg_slot slot = {.type = VMG_TYPE_VALUE, .word = key, .where = {.size = vmg_word_size(s)}};
    bool is_text = cpy_is_plain_text(&r, key) && cpy_open_string(&r, key).length < sizeof text / 4;
    if (is_text)
        cpy_copy_string(&r, text, sizeof text, key);
    vmg_heap_name_key(s, &slot, is_text && !r.failed ? text : NULL, false);
}

/* The keys of a split table belong to a class. */
static void refer_to_entries(vmg_reader *r, vmg_word object, unsigned how) {
    vmg_session *s = r->session;
    cpy_dict dict = cpy_open_dict(r, object);
    cpy_entry entry;
    while (cpy_next_entry(r, &dict, &entry)) {
        if (!dict.values && vmg_heap_refer(s, entry.key, how))
            vmg_heap_name(s, "<key>");
        if (vmg_heap_refer(s, entry.value, how))
            cpy_name_entry(s, entry.key);
    }
}

/* Each node of the order has its own reference to a key. */
static void refer_to_ordered_keys(vmg_session *s, vmg_word object) {
    vmg_reader r = vmg_probing(s);
    cpy_entry entry;
    for (cpy_contents nodes = cpy_open_contents(&r, object); cpy_next_content(&r, &nodes, &entry);)
        if (vmg_heap_refer(s, entry.key, VMG_REFERENCE_IS_GUESS | VMG_REFERENCE_IS_INTERNAL))
            vmg_heap_name(s, "<key in its order>");
}

/* A damaged size leads on into other objects, whose counts and text can be no addresses. Going on
 * would invent references, and more rows of that kind. */
static void refer_to_row(vmg_reader *r, vmg_word first, vmg_word count, unsigned how) {
    enum { FIRST_ADDRESS = 4096, MOST_WILD = 4 };
    vmg_word size = cpy_words(r, 1);
    for (vmg_word i = 0, wild = 0; i < count && !r->failed; i++) {
        vmg_word item = vmg_get_word(r, first + i * size);
        if (item && (item < FIRST_ADDRESS || item & (size - 1)) &&
            !cpy_require(r, ++wild < MOST_WILD))
            return;
        if (vmg_heap_refer(r->session, item, how))
            vmg_heap_name(r->session, "[%llu]", i);
    }
}

static void refer_to_items(vmg_reader *r, vmg_word list, unsigned how) {
    vmg_word count = cpy_get_count(r, list, CPY_OBJECT_SIZE);
    if (count && cpy_require(r, (long long)count <= cpy_get_signed(r, list, CPY_LIST_CAPACITY)))
        refer_to_row(r, cpy_get(r, list, CPY_LIST_ITEMS), count, how);
}

static void refer_to_members(vmg_reader *r, vmg_word object, bool is_numbered, unsigned how) {
    cpy_contents contents = cpy_open_contents(r, object);
    cpy_entry entry;
    for (vmg_word i = 0; cpy_next_content(r, &contents, &entry); i++)
        if (vmg_heap_refer(r->session, entry.value, how))
            vmg_heap_name(r->session, is_numbered ? "[%llu]" : "<member %llu>", i);
}

void cpy_refer_to_contents(vmg_reader *r, const cpy_layout *layout, vmg_word object, unsigned how) {
    if (layout->shape == SHAPE_TUPLE)
        refer_to_row(r, object + cpy_number(r, CPY_TUPLE_ITEMS),
                     cpy_get_count(r, object, CPY_OBJECT_SIZE), how);
    else if (layout->shape == SHAPE_LIST)
        refer_to_items(r, object, how);
    else if (layout->shape == SHAPE_DICT || layout->shape == SHAPE_ORDERED_DICT)
        refer_to_entries(r, object, how);
    else if (layout->shape == SHAPE_SET || layout->shape == SHAPE_DEQUE)
        refer_to_members(r, object, layout->shape == SHAPE_DEQUE, how);
    if (layout->shape == SHAPE_ORDERED_DICT)
        refer_to_ordered_keys(r->session, object);
}

/* Known by its first entries, since its place in the interpreter changes between patch releases. */
bool cpy_is_table_of_interned(vmg_session *s, vmg_word dict) {
    enum { FEWEST = 256, SAMPLED = 64 };
    vmg_reader r = vmg_probing(s);
    cpy_entry entry;
    if (!cpy_has(&r, CPY_INTERPRETER_INTERNED) || cpy_get(&r, dict, CPY_DICT_USED) < FEWEST)
        return false;
    cpy_dict table = cpy_open_dict(&r, dict);
    for (unsigned i = 0; i < SAMPLED; i++)
        if (!cpy_next_entry(&r, &table, &entry) || entry.key != entry.value ||
            !cpy_is_exactly(&r, entry.key, CPY_STR) ||
            !(vmg_get_unsigned(&r, entry.key + cpy_number(&r, CPY_STR_STATE), 1) &
              (vmg_is_big_endian(s) ? 0xc0 : 3)))
            return false;
    return true;
}
