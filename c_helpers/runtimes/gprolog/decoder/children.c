/* The parts of a value, numbered as arg/3, nth/3 and g_read/2 number them. */
#include "cells.h"

/* A cursor's data. TERM is the structure, or the part of the list that is still to come. */
enum { TERM, ARITY, LANDMARK, NEXT_ATOM };

static bool note_fault(const gp_cells *cells) {
    char fault[64];
    vmg_text text = VMG_TEXT(fault);
    gp_print_fault(cells, &text);
    return vmg_note(cells->s, "the parts of a term are not known from %s on", fault);
}

static bool load_cell(gp_cells *cells, vmg_word address, vmg_slot *slot) {
    vmg_word word;
    if (!gp_read_cell(cells, address, &word))
        return note_fault(cells);
    gp_set_term(slot, cells->copy, address, word);
    return true;
}

static bool next_argument(gp_cells *cells, const vmg_children *cursor, vmg_child *child) {
    vmg_word structure = cursor->data[TERM] - GP_STC;
    return cursor->count < cursor->data[ARITY] &&
           load_cell(cells, structure + (cursor->count + 1) * GP_WORD, &child->value);
}

/* What follows the bar of a list that does not end in []. */
static bool give_end(gp_cells *cells, vmg_children *cursor, vmg_word tail, vmg_child *child) {
    vmg_text name = VMG_TEXT(child->value.name);
    vmg_print(&name, "end");
    child->kind = VMG_CHILD_FIELD;
    cursor->data[TERM] = GP_EMPTY_LIST;
    return load_cell(cells, tail, &child->value);
}

static bool next_element(gp_cells *cells, vmg_children *cursor, vmg_child *child) {
    vmg_word list = cursor->data[TERM], tail = list - GP_LST + GP_WORD, count = cursor->count;
    if (count && (!gp_term_in(cells, tail, &list) || (list & GP_TAG_MASK) != GP_LST))
        return list != GP_EMPTY_LIST && give_end(cells, cursor, tail, child);
    if (list == cursor->data[LANDMARK]) {
        vmg_note(cells->s, "a list is cyclic: after element %llu it goes on in .end", count);
        return give_end(cells, cursor, tail, child);
    }
    if (!(count & (count - 1)))
        cursor->data[LANDMARK] = list;
    cursor->data[TERM] = list;
    return load_cell(cells, list - GP_LST, &child->value);
}

static bool open_term(gp_cells *cells, vmg_children *cursor) {
    const vmg_slot *parent = cursor->parent;
    vmg_word term = parent->word;
    unsigned arity = 0;
    if (parent->where.storage == VMG_IN_MEMORY && gp_is_unset_register(cells->s, parent->where.at))
        return false;
    if (!gp_dereference(cells, &term) ||
        ((term & GP_TAG_MASK) == GP_STC &&
         !gp_read_functor(cells, term - GP_STC, &(gp_atom){0}, &arity)))
        return note_fault(cells);
    cursor->data[TERM] = term;
    cursor->data[ARITY] = arity;
    return true;
}

static bool next_part(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    gp_cells cells = gp_cells_of(s, cursor->parent);
    child->index = (long long)cursor->count + 1;
    if (!cursor->count && !open_term(&cells, cursor))
        return false;
    return (cursor->data[TERM] & GP_TAG_MASK) == GP_LST ? next_element(&cells, cursor, child)
                                                        : next_argument(&cells, cursor, child);
}

bool gp_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    child->kind = VMG_CHILD_ELEMENT;
    switch (cursor->parent->type) {
    case VMG_TYPE_DECODED + GP_TYPE_GLOBALS:
        child->kind = VMG_CHILD_FIELD;
        return gp_next_global(s, &cursor->data[NEXT_ATOM], &child->value);
    case VMG_TYPE_DECODED + GP_TYPE_ARRAY:
        child->index = (long long)cursor->count;
        return gp_array_element(s, cursor->parent->word, cursor->count, &child->value);
    case VMG_TYPE_DECODED + GP_TYPE_STORED:
    case VMG_TYPE_VALUE:
        return next_part(s, cursor, child);
    default:
        return false;
    }
}
