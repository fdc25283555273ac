/* The variables of g_assign/2 and g_link/2. Each hangs from the atom that names it. */
#include "cells.h"

/* A variable, or an element of an array, has a size and a word. With size 0 the word is a term;
 * with more it points to a copy of that many cells; with less, to that many elements. */
enum { ELEMENT_SIZE = 24, WORD_AT = 8 };

static void load_element(vmg_reader *reader, vmg_word element, vmg_slot *slot) {
    long long size = vmg_get_signed(reader, element, 4);
    vmg_word word = vmg_get_word(reader, element + WORD_AT);
    gp_set_term(slot, (gp_range){0, 0}, element + WORD_AT, word);
    if (size && (!word || word % GP_WORD)) {
        slot->missing = "half assigned, or damaged";
    } else if (size > 0) {
        gp_set_term(slot, (gp_range){word, word + (vmg_word)size * GP_WORD}, word,
                    vmg_get_word(reader, word));
    } else if (size < 0) {
        slot->type = VMG_TYPE_DECODED + GP_TYPE_ARRAY;
        slot->word = element;
        slot->where = (vmg_location){.storage = VMG_NOWHERE};
    }
    if (reader->failed)
        slot->missing = "unreadable";
}

bool gp_array_element(vmg_session *s, vmg_word array, vmg_word index, vmg_slot *slot) {
    vmg_reader reader = vmg_reading(s, "a global array");
    *slot = (vmg_slot){0};
    if (-vmg_get_signed(&reader, array, 4) <= (long long)index)
        return false;
    load_element(&reader, vmg_get_word(&reader, array + WORD_AT) + index * ELEMENT_SIZE, slot);
    return !reader.failed;
}

bool gp_next_global(vmg_session *s, vmg_word *atom, vmg_slot *slot) {
    vmg_reader table = vmg_reading(s, "the table of atoms");
    vmg_reader variable = vmg_reading(s, "a global variable");
    vmg_text name = VMG_TEXT(slot->name);
    gp_atom owner;
    for (; !gp_atom_with_variable(&table, *atom, &owner); ++*atom)
        if (table.failed || *atom >= gp_state_of(s)->atom_limit)
            return false;
    ++*atom;
    gp_print_atom(s, &name, &owner);
    vmg_mark_cut(&name);
    load_element(&variable, owner.variable, slot);
    return true;
}

/* An assignment frees the old value first, and fills the new one last. Compiled code calls the C
 * function itself, and consulted code calls a predicate that does. */
static bool may_be_assigning(vmg_session *s) {
    char buffer[8];
    vmg_text name = VMG_TEXT(buffer);
    vmg_symbol callee;
    vmg_register_word(s, "H", &(vmg_word){0}); /* judges the condition */
    if (gp_running_of(s)->condition != GP_AT_WORK)
        return false;
    const gp_position *position = gp_newest_position(s);
    const gp_point *point = position->in_call ? gp_point_of(s, position->pc, 0, true) : NULL;
    if (!point)
        return false;
    if (point->procedure.predicate.properties & GP_IS_BUILT_IN)
        gp_print_name(s, &name, gp_atom_of(point->procedure.predicate.functor));
    return vmg_after(buffer, "g_") ||
           (vmg_symbol_at(s, point->callee, &callee) && vmg_after(callee.name, "Pl_Blt_G_"));
}

bool gp_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope) {
    (void)frame;
    if (level)
        return false;
    scope->type = VMG_TYPE_DECODED + GP_TYPE_GLOBALS;
    scope->flags = may_be_assigning(s) ? VMG_SLOT_IS_GUESS : 0;
    return true;
}
