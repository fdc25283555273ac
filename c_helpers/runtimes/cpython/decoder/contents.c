/* What containers hold, in the order of repr: one traversal for printing and for children. */
#include "library.h"

/* No header declares an OrderedDict's nodes. These are their words. */
enum { NODE_KEY, NODE_HASH, NODE_NEXT, NODE_PREVIOUS };

cpy_contents cpy_open_row(vmg_word first, vmg_word count) {
    return (cpy_contents){.shape = CPY_ROW, .at = first, .left = count};
}

cpy_contents cpy_open_entries(cpy_dict dict) {
    return (cpy_contents){.shape = CPY_ENTRIES, .left = dict.used, .dict = dict};
}

/* A list that is being sorted looks empty, and has a capacity of -1. */
static cpy_contents open_list(vmg_reader *r, vmg_word object) {
    vmg_word count = cpy_get_count(r, object, CPY_OBJECT_SIZE);
    long long capacity = cpy_get_signed(r, object, CPY_LIST_CAPACITY);
    cpy_require(r, (long long)count <= capacity || (count == 0 && capacity == -1));
    return cpy_open_row(cpy_get(r, object, CPY_LIST_ITEMS), count);
}

/* The table holds pairs of a key and its hash. */
static cpy_contents open_set(vmg_reader *r, vmg_word object) {
    cpy_contents set = {.shape = CPY_MEMBERS, .left = cpy_get_count(r, object, CPY_SET_USED)};
    vmg_word mask = cpy_get_count(r, object, CPY_SET_MASK);
    cpy_require(r, !set.left || ((mask & (mask + 1)) == 0 && set.left <= mask));
    set.at = cpy_get(r, object, CPY_SET_TABLE);
    set.last = set.at + cpy_words(r, 2 * mask);
    return set;
}

/* The first node follows the dict. Keys that were added through dict's own methods have no node,
 * and repr leaves them out too. */
static cpy_contents open_ordered_dict(vmg_reader *r, vmg_word object) {
    cpy_contents nodes = cpy_open_entries(cpy_open_dict(r, object));
    nodes.shape = CPY_NODES;
    nodes.at = vmg_get_word(r, object + cpy_get(r, cpy_number(r, CPY_DICT), CPY_TYPE_BASIC_SIZE));
    return nodes;
}

cpy_contents cpy_open_contents(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    for (vmg_list bases = cpy_list(r, type, CPY_TYPE_BASE); vmg_list_next(&bases);) {
        if (bases.node == cpy_number(r, CPY_TUPLE))
            return cpy_open_row(object + cpy_number(r, CPY_TUPLE_ITEMS),
                                cpy_get_count(r, object, CPY_OBJECT_SIZE));
        if (bases.node == cpy_number(r, CPY_LIST))
            return open_list(r, object);
        if (bases.node == cpy_number(r, CPY_DICT) || bases.node == cpy_number(r, CPY_FROZENDICT))
            return cpy_open_entries(cpy_open_dict(r, object));
        if (bases.node == cpy_number(r, CPY_SET) || bases.node == cpy_number(r, CPY_FROZENSET))
            return open_set(r, object);
        if (cpy_get(r, bases.node, CPY_TYPE_BASE) == cpy_number(r, CPY_DICT) &&
            cpy_is_static_type(r, bases.node, "collections.OrderedDict"))
            return open_ordered_dict(r, object);
    }
    return cpy_c_base(r, type, CPY_DEQUE) ? cpy_open_deque(r, object) : cpy_open_row(0, 0);
}

static bool take_word(vmg_reader *r, cpy_contents *row, vmg_word stride, cpy_entry *entry) {
    *entry = (cpy_entry){.value = vmg_get_word(r, row->at), .value_address = row->at};
    row->at += cpy_words(r, stride);
    row->left--;
    return !r->failed;
}

/* The key is replaced before the hash, but a stripped program does not say by what. */
static bool is_vacant(vmg_reader *r, vmg_word pair) {
    vmg_word key = vmg_get_word(r, pair);
    vmg_word dummy = cpy_number(r, CPY_SET_DUMMY_POINTER);
    return !key || (dummy ? key == vmg_get_word(r, dummy)
                          : vmg_get_signed(r, pair + cpy_words(r, 1), cpy_words(r, 1)) == -1);
}

static bool next_member(vmg_reader *r, cpy_contents *set, cpy_entry *entry) {
    while (cpy_require(r, set->at <= set->last) && is_vacant(r, set->at))
        set->at += cpy_words(r, 2);
    return take_word(r, set, 2, entry);
}

static bool is_same(vmg_reader *r, vmg_word key, vmg_word wanted) {
    (void)r;
    return key == wanted;
}

/* A node that closed a loop would not link back to the last. */
static bool next_node(vmg_reader *r, cpy_contents *nodes, cpy_entry *entry) {
    vmg_word node[NODE_PREVIOUS + 1];
    vmg_get_words(r, nodes->at, node, NODE_PREVIOUS + 1);
    if (!cpy_require(r, node[NODE_PREVIOUS] == nodes->last))
        return false;
    nodes->last = nodes->at;
    nodes->at = node[NODE_NEXT];
    *entry = cpy_find(r, &nodes->dict, node[NODE_HASH], is_same, node[NODE_KEY]);
    return cpy_require(r, entry->value);
}

bool cpy_next_content(vmg_reader *r, cpy_contents *contents, cpy_entry *entry) {
    switch (contents->shape) {
    case CPY_ROW:
        return contents->left && take_word(r, contents, 1, entry);
    case CPY_MEMBERS:
        return contents->left && next_member(r, contents, entry);
    case CPY_NODES:
        return contents->at && next_node(r, contents, entry);
    case CPY_BLOCKS:
        return cpy_next_in_deque(r, contents, entry);
    default:
        return cpy_next_entry(r, &contents->dict, entry);
    }
}
