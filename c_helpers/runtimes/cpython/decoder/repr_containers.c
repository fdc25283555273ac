/* Objects that hold others. */
#include "repr.h"

/* Writes "..." in place of contents that are too deep or are already being written. */
static bool open_contents(cpy_printer *p, const char *bracket, vmg_word count) {
    cpy_put(p, bracket);
    if (count && !cpy_may_descend(p)) {
        cpy_put(p, "...");
        return false;
    }
    return true;
}

static bool write_items(cpy_printer *p, const char *bracket, vmg_word items, vmg_word count) {
    if (!open_contents(p, bracket, count))
        return false;
    for (vmg_word i = 0; i < count; i++) {
        if (!cpy_begin_element(p, i))
            return false;
        p->write_part(p, vmg_get_word(&p->r, items + cpy_words(&p->r, i)));
    }
    return true;
}

void cpy_write_tuple(cpy_printer *p, vmg_word object) {
    vmg_word count = cpy_get_count(&p->r, object, CPY_OBJECT_SIZE);
    bool is_whole = write_items(p, "(", object + cpy_number(&p->r, CPY_TUPLE_ITEMS), count);
    cpy_put(p, is_whole && count == 1 ? ",)" : ")");
}

/* A list that is being sorted looks empty, and has a capacity of -1. */
void cpy_write_list(cpy_printer *p, vmg_word object) {
    vmg_word count = cpy_get_count(&p->r, object, CPY_OBJECT_SIZE);
    long long capacity = cpy_get_signed(&p->r, object, CPY_LIST_CAPACITY);
    cpy_require(&p->r, (long long)count <= capacity || (count == 0 && capacity == -1));
    write_items(p, "[", cpy_get(&p->r, object, CPY_LIST_ITEMS), count);
    cpy_put(p, "]");
}

static void write_pair(cpy_printer *p, vmg_word key, vmg_word value) {
    p->write_part(p, key);
    cpy_put(p, ": ");
    p->write_part(p, value);
}

void cpy_write_dict(cpy_printer *p, vmg_word object) {
    cpy_dict dict = cpy_open_dict(&p->r, object);
    cpy_entry entry;
    if (open_contents(p, "{", dict.used)) {
        for (vmg_word i = 0; cpy_next_entry(&p->r, &dict, &entry) && cpy_begin_element(p, i); i++)
            write_pair(p, entry.key, entry.value);
    }
    cpy_put(p, "}");
}

static bool is_same(vmg_reader *r, vmg_word key, vmg_word wanted) {
    (void)r;
    return key == wanted;
}

/* No header declares these. The first node follows the dict, and holds a key, its hash and a link.
 * Keys that were added through dict's own methods have no node, and repr leaves them out too. */
void cpy_write_ordered_dict(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    cpy_dict dict = cpy_open_dict(r, object);
    vmg_word first =
        vmg_get_word(r, object + cpy_get(r, cpy_number(r, CPY_DICT), CPY_TYPE_BASIC_SIZE));
    vmg_list nodes =
        vmg_list_from(r, open_contents(p, "{", first) ? first : 0, (long long)cpy_words(r, 2));
    while (vmg_list_next(&nodes) && cpy_begin_element(p, nodes.count - 1)) {
        vmg_word key = vmg_get_word(r, nodes.node);
        vmg_word value =
            cpy_find(r, &dict, vmg_get_word(r, nodes.node + cpy_words(r, 1)), is_same, key);
        cpy_require(r, value);
        write_pair(p, key, value);
    }
    cpy_put(p, "}");
}

/* The key is replaced before the hash, but a stripped program does not say by what. */
static bool is_removed(vmg_reader *r, vmg_word entry) {
    vmg_word dummy = cpy_number(r, CPY_SET_DUMMY_POINTER);
    return dummy ? vmg_get_word(r, entry) == vmg_get_word(r, dummy)
                 : vmg_get_signed(r, entry + cpy_words(r, 1), cpy_words(r, 1)) == -1;
}

/* The table holds pairs of a key and its hash. */
static void write_set_members(cpy_printer *p, vmg_word object, vmg_word used) {
    vmg_reader *r = &p->r;
    vmg_word mask = cpy_get_count(r, object, CPY_SET_MASK);
    vmg_word table = cpy_get(r, object, CPY_SET_TABLE);
    cpy_require(r, (mask & (mask + 1)) == 0 && used <= mask);
    for (vmg_word i = 0, found = 0; found < used && cpy_require(r, i <= mask); i++) {
        vmg_word entry = table + cpy_words(r, 2 * i);
        vmg_word key = vmg_get_word(r, entry);
        if (!key || is_removed(r, entry))
            continue;
        if (!cpy_begin_element(p, found++))
            return;
        p->write_part(p, key);
    }
}

void cpy_write_set(cpy_printer *p, vmg_word object) {
    vmg_word used = cpy_get_count(&p->r, object, CPY_SET_USED);
    bool is_named = !used || !cpy_is_exactly(&p->r, object, CPY_SET);
    if (is_named) {
        cpy_write_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
        cpy_put(p, "(");
    }
    if (used && open_contents(p, "{", used))
        write_set_members(p, object, used);
    cpy_put(p, used ? "}" : "");
    cpy_put(p, is_named ? ")" : "");
}

/* No header declares a range; it starts like a slice, with start, stop and step. */
void cpy_write_range(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    vmg_word bounds = object + cpy_number(r, CPY_SLICE_BOUNDS);
    vmg_word step = vmg_get_word(r, bounds + cpy_words(r, 2));
    bool steps_by_one =
        cpy_get(r, step, CPY_OBJECT_SIZE) == 1 && cpy_get(r, step, CPY_INT_DIGIT) == 1;
    write_items(p, "range(", bounds, steps_by_one ? 2 : 3);
    cpy_put(p, ")");
}

void cpy_write_slice(cpy_printer *p, vmg_word object) {
    write_items(p, "slice(", object + cpy_number(&p->r, CPY_SLICE_BOUNDS), 3);
    cpy_put(p, ")");
}

void cpy_write_exception(cpy_printer *p, vmg_word object) {
    vmg_word arguments = cpy_get(&p->r, object, CPY_EXCEPTION_ARGUMENTS);
    cpy_require(&p->r, cpy_is_instance(&p->r, arguments, CPY_TUPLE));
    cpy_write_short_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    write_items(p, "(", arguments + cpy_number(&p->r, CPY_TUPLE_ITEMS),
                cpy_get_count(&p->r, arguments, CPY_OBJECT_SIZE));
    cpy_put(p, ")");
}
