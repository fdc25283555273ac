/* What terms and global variables hold, for writing them and for paths. */
#ifndef VMGLASS_GPROLOG_CELLS_H
#define VMGLASS_GPROLOG_CELLS_H

#include "running.h"

#define GP_EMPTY_LIST ((vmg_word)GP_NIL << GP_TAG_BITS | GP_ATM)

/* ---- cells.c ---- */

typedef struct gp_cells {
    vmg_session *s;
    gp_range copy;     /* of a stored term, whose cells are in no zone; else zeros */
    const char *fault; /* why the last of these functions failed */
    vmg_word culprit;
    const vmg_word *made; /* the cells of a goal that exists only here, as if at GP_MADE */
    unsigned made_count;
} gp_cells;

#define GP_MADE (1ULL << 60)

static inline bool gp_is_made(const gp_cells *cells, vmg_word word) {
    return word - GP_MADE < cells->made_count * GP_WORD;
}

/* A slot of GP_TYPE_STORED has no place of its own, so its location holds the copy's extent. */
gp_cells gp_cells_of(vmg_session *s, const vmg_slot *slot);
void gp_set_term(vmg_slot *slot, gp_range copy, vmg_word address, vmg_word word);

bool gp_read_cell(gp_cells *cells, vmg_word address, vmg_word *word);
/* Leaves a reference only if it is unbound. */
bool gp_dereference(gp_cells *cells, vmg_word *word);
bool gp_term_in(gp_cells *cells, vmg_word address, vmg_word *word);
bool gp_read_functor(gp_cells *cells, vmg_word structure, gp_atom *name, unsigned *arity);
void gp_print_fault(const gp_cells *cells, vmg_text *text);

/* ---- globals.c ---- */

bool gp_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope);
/* Gives the first variable whose atom is at least `*atom`, and moves that past it. */
bool gp_next_global(vmg_session *s, vmg_word *atom, vmg_slot *slot);
bool gp_array_element(vmg_session *s, vmg_word array, vmg_word index, vmg_slot *slot);

/* ---- children.c ---- */

bool gp_child(vmg_session *s, vmg_children *cursor, vmg_child *child);

#endif
