/* Breakpoints, without changing the program: a debug register watches the word that the interpreter
 * reads to begin a predicate, or a clause's body. */
#ifndef VMG_SWIPL_STOPS_H
#define VMG_SWIPL_STOPS_H

#include "../frames.h"
#include "vmglass_stops.h"

#pragma GCC visibility push(hidden)

enum { SW_MOST_PLACES = 4 };

typedef struct sw_place {
    vmg_word owner; /* a predicate, or a clause */
    vmg_word word;  /* that is watched */
} sw_place;

/* A goal's data. */
typedef struct sw_places {
    vmg_word count; /* which may exceed what is kept */
    sw_place at[SW_MOST_PLACES];
} sw_places;

/* places.c */
/* Leaves the goal pending, refuses it, or describes it. */
void sw_find_places(vmg_session *s, vmg_goal *goal, sw_places *places);
/* The system's own predicate of this name, or 0. */
vmg_word sw_system_predicate(vmg_session *s, const char *name);

/* throws.c */
void sw_find_throws(vmg_session *s, vmg_plan *plan, vmg_goal *goal);
bool sw_confirm_throw(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text);

#pragma GCC visibility pop

#endif
