/* Breakpoints and steps in a stock Lua.
 *
 * Lua's own debug hook is pointed at a harmless function while the program runs, and GDB has a
 * breakpoint there. So positions and variables are exact at each stop. The hook's mask is kept as
 * narrow as the goals allow, since each event is a round trip through GDB. For lines in a few
 * functions it is empty until a watchpoint sees one of those being called. */
#ifndef VMG_LUA_STOPS_H
#define VMG_LUA_STOPS_H

#include "../lua.h"
#include "vmglass_stops.h"

#pragma GCC visibility push(hidden)

enum { VLUA_CALLED, VLUA_RETURNING, VLUA_AT_LINE, VLUA_COUNTED, VLUA_TAIL_CALLED };
enum {
    VLUA_ON_CALLS = 1,
    VLUA_ON_RETURNS = 2,
    VLUA_ON_LINES = 4,
    VLUA_ON_INSTRUCTIONS = 8,
    VLUA_ON_NOTHING = 16 /* a mask that calls no hook, but makes returns take their slow path */
};

typedef struct vlua_event {
    unsigned kind;
    vmg_word state;
    vmg_word call;
    long long line;
} vlua_event;

static inline vmg_word vlua_base_call(vmg_reader *r, vmg_word state) {
    return LUA_AT(r, state, thread, base_call);
}

/* A state's calls, from `call` to the oldest. */
static inline vmg_list vlua_calls_from(vmg_reader *r, vmg_word state, vmg_word newest) {
    vmg_list calls = vmg_list_from(r, newest, (long long)LUA_AT(r, 0, call, previous));
    calls.end = vlua_base_call(r, state);
    return calls;
}

/* places.c: procedures and lines. */
void vlua_find_place(vmg_reader *r, vmg_goal *goal);
/* Tells a goal of a function that is loaded, and of those inside it. */
void vlua_consider(vmg_reader *r, vmg_goal *goal, vmg_word code);
/* Whether a prototype's own code has the line that a goal names. */
bool vlua_has_goal(vmg_reader *r, const vmg_goal *goal, vmg_word code);
void vlua_judge_place(vmg_reader *r, vmg_goal *goal, const vlua_event *event);
/* What a dotted name is among the loaded modules or the globals. */
bool vlua_value_named(vmg_reader *r, vmg_word state, const char *name, vmg_slot *value);
bool vlua_call_runs(vmg_reader *r, vmg_word call, const vmg_slot *function);

/* steps.c */
void vlua_begin_step(vmg_session *s, vmg_goal *goal);
unsigned vlua_step_mask(vmg_reader *r, const vmg_goal *goal, vmg_word state);
/* Returns whether the masks of other states have changed too. */
bool vlua_judge_step(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, const vlua_event *event);
/* The word whose access says that a call which is being stepped over may have ended; or 0. */
vmg_word vlua_awaited_word(vmg_reader *r, const vmg_goal *goal);
/* Returns the state whose hook must be set again. */
vmg_word vlua_wake_step(vmg_goal *goal);

/* errors.c */
enum { VLUA_THROWERS = 4 };
/* The functions of the C library by which an error or a yield leaves; 0 for each that is absent. */
void vlua_find_throwers(vmg_session *s, vmg_word throwers[VLUA_THROWERS]);
void vlua_find_errors(vmg_session *s, vmg_plan *plan, vmg_goal *goal);
bool vlua_confirm_error(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text);

#pragma GCC visibility pop

#endif
