/* What the files that set Lua's hook share. */
#ifndef VMG_LUA_FOLLOWING_H
#define VMG_LUA_FOLLOWING_H

#include "stops.h"

#pragma GCC visibility push(hidden)

/* In a plan's data. */
enum {
    HOOK, /* then these, which are 0 where the program has no such symbol: */
    LOAD,
    SET_HOOK,
    THROWERS,
    AFTER_SET_HOOK = THROWERS + VLUA_THROWERS, /* where a call of lua_sethook returns to */
    HOOKED_STATE,                              /* and its argument */
    IS_ARMED,
    IS_BLOCKED,
    AFTER_LOAD, /* the same for lua_load */
    LOADING_STATE,
    WANTED_COUNT, /* of the functions that have a wanted line; past MOST_WANTED, they are not kept
                   */
    WANTED,
    MOST_WANTED = 4,
    MAIN_THREADS = WANTED + MOST_WANTED,
    MOST_STATES = 40
};
enum {
    IN_HOOK,
    IN_LOAD,
    IN_SET_HOOK,
    PAST_SET_HOOK,
    PAST_LOAD,
    CALLS_WANTED,
    MAY_HAVE_RETURNED
}; /* a trap's tag */
enum { FRAMES_SEARCHED = 256, GREATEST_NESTING = 200, WORDS_BEFORE_LINE = 6 /* in a lua_Debug */ };

static inline bool is_place(const vmg_goal *goal) {
    return goal->kind == VMG_GOAL_PROCEDURE || goal->kind == VMG_GOAL_LINE;
}

static inline bool is_step(const vmg_goal *goal) {
    return goal->kind >= VMG_GOAL_STEP;
}

/* ---- hooks.c ---- */

typedef void vlua_object_visitor(vmg_reader *r, vmg_plan *plan, vmg_word object, void *context);
/* Returns whether it is new. Those that have been closed make room. */
bool vlua_remember_state(vmg_reader *r, vmg_plan *plan, vmg_word state);
void vlua_remember_states_in_sight(vmg_reader *r, vmg_plan *plan);
/* Of every state, or only of the one that has this universe. */
void vlua_visit_objects(vmg_reader *r, vmg_plan *plan, vmg_word only, unsigned kind,
                        vlua_object_visitor *visit, void *context);
bool vlua_has_own_hook(vmg_reader *r, const vmg_plan *plan, vmg_word state);
/* Returns matter only below a call that has a wanted line. `running` is what runs next. */
unsigned vlua_mask_for(vmg_reader *r, const vmg_plan *plan, vmg_word state, vmg_word running);
/* The interpreter looks at the mask only in calls that have their `trap` set. */
void vlua_set_hook(vmg_reader *r, vmg_plan *plan, vmg_word state, unsigned mask);
/* Away from an event, the newest call may be past its return hook, and then its caller runs next.
 */
void vlua_set_hook_anywhere(vmg_reader *r, vmg_plan *plan, vmg_word state);
void vlua_look_for_place(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, vmg_word only);
void vlua_arm(vmg_reader *r, vmg_plan *plan, vmg_word only);
void vlua_release(vmg_session *s, vmg_plan *plan);

/* ---- wanted.c ---- */

bool vlua_is_wanted(vmg_reader *r, const vmg_plan *plan, vmg_word code);
/* Whether watchpoints can see every call that matters, so that the hook need not. */
bool vlua_watches_calls(const vmg_plan *plan);
void vlua_note_if_wanted(vmg_reader *r, vmg_plan *plan, vmg_word code, void *unused);
void vlua_note_chunk(vmg_reader *r, vmg_plan *plan, vmg_word code, unsigned nesting);
/* Each call reads the size of its function's frame. Those that have been freed are dropped. */
void vlua_watch_wanted(vmg_session *s, vmg_plan *plan);

#pragma GCC visibility pop

#endif
