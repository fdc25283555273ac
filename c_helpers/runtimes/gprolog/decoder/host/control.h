/* Where a program is to stop: at lines, at exceptions, and at the ports of its goals. */
#ifndef VMGLASS_GPROLOG_CONTROL_H
#define VMGLASS_GPROLOG_CONTROL_H

#include "../writer.h"
#include "source.h"
#include "vmglass_ports.h"
#include "vmglass_stops.h"

/* ---- library.c ---- */

/* One of the runtime's own predicates, by a name such as "'$unwind'/1". Its code is 0 unless it is
 * linked, and the table has been filled. */
typedef struct gp_wanted {
    const char *name;
    vmg_word code;
} gp_wanted;

void gp_find_library(vmg_session *s, gp_wanted *wanted, size_t count);
/* The runtime's libraries declare themselves built-in, as a program may too. */
bool gp_is_library(vmg_session *s, gp_predicate predicate);
vmg_word gp_x_register(vmg_session *s, unsigned index);

/* ---- goals.c ---- */

/* These keep a goal as a term whose cells are at GP_MADE, but for the terms of its variables. */
void gp_keep_term(vmg_kept_goal *goal, vmg_word term);
/* Its arguments are the first registers. */
void gp_keep_call(vmg_session *s, vmg_kept_goal *goal, const char *name, unsigned arity);
void gp_keep_inline_goal(vmg_session *s, vmg_kept_goal *goal, const gp_point *point,
                         const gp_goal *source);
/* Makes it error(Goal, _). */
void gp_wrap_as_error(vmg_session *s, vmg_kept_goal *goal);
vmg_word gp_term_of(vmg_session *s, const vmg_kept_goal *goal, gp_cells *cells);
void gp_write_goal(vmg_session *s, vmg_kept_goal *goal, bool has_exited, vmg_text *text);

/* ---- ports.c ---- */

extern const vmg_port_decoder gp_ports;

/* ---- lines.c ---- */

/* A goal's data: the bytecode at which it stops. */
enum {
    GP_WATCH_COUNT,
    GP_WATCHED,
    GP_MOST_WATCHED = 4,
    GP_IS_PLACED = GP_WATCHED + GP_MOST_WATCHED
};

void gp_find_line(vmg_session *s, vmg_plan *plan, vmg_goal *goal);

/* ---- catchers.c ---- */

typedef enum gp_fate { GP_UNCAUGHT, GP_CAUGHT, GP_FATE_UNKNOWN } gp_fate;

/* With `is_sketch`, the ball's variables stand for terms that are not made yet. */
gp_fate gp_fate_of(gp_cells *cells, vmg_word ball, bool is_sketch);

/* ---- exceptions.c ---- */

void gp_find_raise(vmg_session *s, vmg_plan *plan, vmg_goal *goal);
bool gp_confirm_raise(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text);

#endif
