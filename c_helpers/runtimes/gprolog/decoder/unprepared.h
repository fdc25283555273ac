/* For a program with no descriptor: finds its version, and the symbols that `strip` has removed.
 * Only code and constants are read, so the answers are the same before the program has started. */
#ifndef VMGLASS_GPROLOG_UNPREPARED_H
#define VMGLASS_GPROLOG_UNPREPARED_H

#include "running.h"

/* ---- functions.c ---- */

/* The program's C functions, in the order of their unwind tables. Prolog code has none. */
typedef struct gp_functions {
    gp_range *rows;
    size_t count;
} gp_functions;

gp_functions gp_list_functions(vmg_session *s);
/* The function that comes `places` after the one that starts at an address, or 0. */
vmg_word gp_neighbour(gp_functions functions, vmg_word address, int places);

/* ---- objects.c ---- */

/* One of the runtime's own predicates, whose names start with a dollar sign. */
typedef struct gp_sought {
    const char *name; /* null ends a row of these */
    unsigned arity;
    vmg_word code; /* stays 0 if it is not linked */
    vmg_word cell; /* where the object that is being read keeps its name */
} gp_sought;

void gp_find_linked(vmg_session *s, gp_range constructors, gp_sought *sought);

/* ---- version.c ---- */

void gp_locate_version(vmg_session *s, gp_functions functions);
/* Refuses any version but the supported one. */
bool gp_check_version(vmg_session *s);
void gp_print_version(vmg_session *s, vmg_text *text);

/* ---- locate.c ---- */

void gp_locate(vmg_session *s);

#endif
