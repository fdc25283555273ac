/* Objects that hold others. */
#include "repr.h"

/* Writes "..." in place of contents that are too deep or are already being written. Returns whether
 * it wrote them all. */
static bool write_contents(cpy_printer *p, const char *bracket, cpy_contents *contents) {
    cpy_entry entry;
    cpy_put(p, bracket);
    if (contents->left && !cpy_may_descend(p)) {
        cpy_put(p, "...");
        return false;
    }
    for (vmg_word i = 0; cpy_next_content(&p->r, contents, &entry); i++) {
        if (!cpy_begin_element(p, i))
            return false;
        if (entry.key) {
            p->write_part(p, entry.key);
            cpy_put(p, ": ");
        }
        p->write_part(p, entry.value);
    }
    return true;
}

void cpy_write_tuple(cpy_printer *p, vmg_word object) {
    cpy_contents items = cpy_open_contents(&p->r, object);
    bool is_single = items.left == 1;
    cpy_put(p, write_contents(p, "(", &items) && is_single ? ",)" : ")");
}

void cpy_write_list(cpy_printer *p, vmg_word object) {
    cpy_contents items = cpy_open_contents(&p->r, object);
    write_contents(p, "[", &items);
    cpy_put(p, "]");
}

void cpy_write_dict(cpy_printer *p, vmg_word object) {
    cpy_contents entries = cpy_open_contents(&p->r, object);
    write_contents(p, "{", &entries);
    cpy_put(p, "}");
}

void cpy_write_unmade_dict(cpy_printer *p, vmg_word object) {
    cpy_contents entries = cpy_open_entries(cpy_open_attributes(&p->r, object));
    write_contents(p, "{", &entries);
    cpy_put(p, "}");
}

void cpy_write_set(cpy_printer *p, vmg_word object) {
    cpy_contents members = cpy_open_contents(&p->r, object);
    bool is_named = !members.left || !cpy_is_exactly(&p->r, object, CPY_SET);
    if (is_named) {
        cpy_write_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
        cpy_put(p, "(");
    }
    if (members.left) {
        write_contents(p, "{", &members);
        cpy_put(p, "}");
    }
    cpy_put(p, is_named ? ")" : "");
}

static void write_call(cpy_printer *p, const char *start, vmg_word arguments, vmg_word count) {
    cpy_contents row = cpy_open_row(arguments, count);
    write_contents(p, start, &row);
    cpy_put(p, ")");
}

/* No header declares a range; it starts like a slice, with start, stop and step. */
void cpy_write_range(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    vmg_word bounds = object + cpy_number(r, CPY_SLICE_BOUNDS);
    vmg_word step = vmg_get_word(r, bounds + cpy_words(r, 2));
    bool steps_by_one = cpy_int_size(r, step) == 1 && cpy_get(r, step, CPY_INT_DIGIT) == 1;
    write_call(p, "range(", bounds, steps_by_one ? 2 : 3);
}

void cpy_write_slice(cpy_printer *p, vmg_word object) {
    write_call(p, "slice(", object + cpy_number(&p->r, CPY_SLICE_BOUNDS), 3);
}

void cpy_begin_exception(cpy_printer *p, vmg_word object) {
    vmg_word arguments = cpy_get(&p->r, object, CPY_EXCEPTION_ARGUMENTS);
    cpy_require(&p->r, cpy_is_instance(&p->r, arguments, CPY_TUPLE));
    cpy_write_short_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    cpy_contents row = cpy_open_row(arguments + cpy_number(&p->r, CPY_TUPLE_ITEMS),
                                    cpy_get_count(&p->r, arguments, CPY_OBJECT_SIZE));
    write_contents(p, "(", &row);
}

void cpy_write_exception(cpy_printer *p, vmg_word object) {
    cpy_begin_exception(p, object);
    cpy_put(p, ")");
}
