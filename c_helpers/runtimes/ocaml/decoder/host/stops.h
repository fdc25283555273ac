/* Breakpoints and catchpoints in native OCaml. */
#ifndef VMGLASS_OCAML_STOPS_H
#define VMGLASS_OCAML_STOPS_H

#include "../ocaml.h"
#include "vmglass_stops.h"

/* lines.c: what the line tables say. */
/* The row at which the function at an address is defined; false if it has none. */
bool ocaml_definition_row(vmg_session *s, vmg_word entry, vmg_line_row *row);
/* Adds the start of each inlined copy of a function, and returns how many there are. */
unsigned ocaml_stop_at_copies(vmg_session *s, vmg_plan *plan, vmg_goal *goal, vmg_word entry);
/* The body of a function with a default argument, if `entry` only supplies that; otherwise 0. */
vmg_word ocaml_body_behind(vmg_session *s, vmg_word entry);
void ocaml_find_line(vmg_session *s, vmg_plan *plan, vmg_goal *goal);

/* functions.c */
void ocaml_find_function(vmg_session *s, vmg_plan *plan, vmg_goal *goal);

/* catching.c: whether the code of a handler certainly raises this exception again. */
bool ocaml_handler_declines(vmg_session *s, const vmg_frame *handler, vmg_word exception);

#endif
