/* Reads the cells of a term, on the stacks or in a stored copy, and says why if it cannot. */
#include "cells.h"

enum { LONGEST_CHAIN = 1 << 24 };

gp_cells gp_cells_of(vmg_session *s, const vmg_slot *slot) {
    gp_cells cells = {.s = s};
    vmg_register_word(s, "H", &(vmg_word){0}); /* loads the zones */
    if (slot->type == VMG_TYPE_DECODED + GP_TYPE_STORED)
        cells.copy = (gp_range){slot->where.at, slot->where.at + slot->where.level * GP_WORD};
    return cells;
}

void gp_set_term(vmg_slot *slot, gp_range copy, vmg_word address, vmg_word word) {
    unsigned words = (unsigned)((copy.end - copy.start) / GP_WORD);
    slot->word = word;
    slot->flags |= VMG_SLOT_IS_READ_ONLY; /* a write would not be on the trail */
    slot->type = copy.start ? VMG_TYPE_DECODED + GP_TYPE_STORED : VMG_TYPE_VALUE;
    slot->where = copy.start ? (vmg_location){VMG_NOWHERE, GP_WORD, words, copy.start}
                             : (vmg_location){VMG_IN_MEMORY, GP_WORD, 0, address};
}

static bool fail(gp_cells *cells, const char *fault, vmg_word culprit) {
    cells->fault = fault;
    cells->culprit = culprit;
    return false;
}

static const char above_heap[] = "above H";

void gp_print_fault(const gp_cells *cells, vmg_text *text) {
    if (cells->fault == above_heap)
        vmg_print(text, "<%s>", cells->fault);
    else
        vmg_print(text, "<%s 0x%llx>", cells->fault, cells->culprit);
}

/* The cells of a term that is being built lie at and above H. */
bool gp_read_cell(gp_cells *cells, vmg_word address, vmg_word *word) {
    const gp_state *state = gp_state_of(cells->s);
    if (gp_is_made(cells, address)) {
        *word = cells->made[(address - GP_MADE) / GP_WORD];
        return true;
    }
    if (address >= state->heap_top && address < state->global.end)
        return fail(cells, above_heap, address);
    if (cells->copy.start ? !gp_holds(cells->copy, address) : !gp_may_be_term(state, address))
        return fail(cells, "not a cell:", address);
    vmg_reader cell = vmg_reading(cells->s, "a term");
    *word = vmg_get_word(&cell, address);
    return !cell.failed || fail(cells, "unreadable", address);
}

static bool is_term(const gp_cells *cells, vmg_word word) {
    vmg_word tag = word & GP_TAG_MASK;
    if (gp_is_made(cells, word) && tag != GP_NO_TAG)
        return true;
    if (!cells->copy.start || tag == GP_INT || tag == GP_ATM)
        return gp_may_be_term(gp_state_of(cells->s), word);
    return tag != GP_NO_TAG && gp_holds(cells->copy, word - tag);
}

bool gp_dereference(gp_cells *cells, vmg_word *word) {
    vmg_word landmark = 0;
    for (unsigned steps = 1; is_term(cells, *word); steps++) {
        vmg_word address = *word;
        if ((address & GP_TAG_MASK) != GP_REF)
            return true;
        if (address == landmark)
            return fail(cells, "loop of references at", address);
        if (steps > LONGEST_CHAIN)
            return fail(cells, "... more references from", address);
        if (!gp_read_cell(cells, address, word))
            return false;
        if (*word == address)
            return true;
        landmark = steps & (steps - 1) ? landmark : address;
    }
    return fail(cells, "not a term:", *word);
}

bool gp_term_in(gp_cells *cells, vmg_word address, vmg_word *word) {
    return gp_read_cell(cells, address, word) && gp_dereference(cells, word);
}

bool gp_read_functor(gp_cells *cells, vmg_word structure, gp_atom *name, unsigned *arity) {
    vmg_word functor;
    if (!gp_read_cell(cells, structure, &functor))
        return false;
    *arity = gp_arity_of(functor);
    return (*arity && *arity < GP_X_REGISTERS &&
            gp_read_atom(cells->s, gp_atom_of(functor), name)) ||
           fail(cells, "not a functor:", functor);
}
