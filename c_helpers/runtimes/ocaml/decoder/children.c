/* The parts of a value, numbered as Obj.field and List.nth number them. */
#include "ocaml.h"

typedef struct position {
    ocaml_fields fields;
    vmg_word landmark; /* a cell that a cyclic list comes back to */
    bool has_ended;
} position;

_Static_assert(sizeof(position) <= sizeof((vmg_children){0}.data), "it must fit in a cursor");

static bool begin(vmg_reader *r, vmg_word word, position *at) {
    if (word & 1)
        return false;
    ocaml_block block = ocaml_block_at(r, word);
    if (block.trouble)
        return vmg_note(r->session, "the parts of <0x%llx: %s> are not known", word, block.trouble);
    at->fields = ocaml_fields_of(r, &block, OCAML_MOST_CELLS_AHEAD);
    return true;
}

static bool give_end(vmg_reader *r, position *at, vmg_word link, vmg_child *child) {
    vmg_text name = VMG_TEXT(child->value.name);
    vmg_print(&name, "end");
    child->kind = VMG_CHILD_FIELD;
    at->has_ended = true;
    return ocaml_load_field(r, link, &child->value);
}

static bool next_part(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    position *at = (position *)cursor->data;
    vmg_reader r = vmg_reading(s, "a value");
    if (at->has_ended || (!cursor->count && !begin(&r, cursor->parent->word, at)))
        return false;
    vmg_word index = at->fields.index, previous = at->fields.block;
    vmg_word address = ocaml_next_field(&r, &at->fields);
    if (!address)
        return at->fields.odd_end && give_end(&r, at, at->fields.odd_end, child);
    if (at->fields.is_list && address == at->landmark) {
        vmg_note(s, "a list is cyclic: after element %llu it goes on in .end", index - 1);
        return give_end(&r, at, previous + OCAML_WORD, child);
    }
    at->landmark = index & (index - 1) ? at->landmark : address;
    child->kind = VMG_CHILD_ELEMENT;
    child->index = (long long)index;
    ocaml_load_field(&r, address, &child->value);
    child->value.type = at->fields.are_floats ? OCAML_TYPE_FLOAT : VMG_TYPE_VALUE;
    return !r.failed;
}

bool ocaml_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    switch (cursor->parent->type) {
    case OCAML_TYPE_UNITS:
        return ocaml_next_unit(s, cursor, child);
    case OCAML_TYPE_UNIT:
        return ocaml_next_in_unit(s, cursor, child);
    default:
        return cursor->parent->type == VMG_TYPE_VALUE && next_part(s, cursor, child);
    }
}
