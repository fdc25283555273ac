/* Stepping by line. While a call is stepped over no hook is called: a watchpoint sees the return,
 * which reads the caller's position, and a breakpoint sees any error. */
#include "stops.h"

/* In a goal's data. */
enum {
    STATE,
    UNIVERSE,
    CALL,    /* whose callees are stepped over; 0 once any Lua code will do */
    IS_AWAY, /* in one of those */
    HAS_FAILED
};

typedef struct frame_search {
    long long index;
    vmg_goal *goal;
} frame_search;

static bool take_frame(vmg_session *s, const vmg_frame *frame, void *context) {
    frame_search *search = context;
    if (search->index-- > 0)
        return true;
    search->goal->data[STATE] = vmg_current_context(s);
    search->goal->data[CALL] = frame->address;
    return false;
}

static vmg_word lua_call_from(vmg_reader *r, vmg_word state, vmg_word newest) {
    for (vmg_list calls = vlua_calls_from(r, state, newest); vmg_list_next(&calls);)
        if (!(vlua_call_status(r, calls.node) & CALL_IS_C))
            return calls.node;
    return 0;
}

void vlua_begin_step(vmg_session *s, vmg_goal *goal) {
    vmg_reader r = vmg_reading(s, "a Lua call");
    vmg_word *data = goal->data;
    if (data[STATE])
        return;
    vmg_each_frame(s, NULL, take_frame, &(frame_search){goal->number, goal});
    if (!data[STATE]) {
        vmg_refuse(s, "This thread is in no Lua call. Use `vm break` to stop in one.");
        return;
    }
    data[UNIVERSE] = LUA_WORD(&r, data[STATE], thread, universe);
    if (goal->kind != VMG_GOAL_FINISH)
        data[CALL] = goal->kind == VMG_GOAL_NEXT ? lua_call_from(&r, data[STATE], data[CALL]) : 0;
}

static bool is_active(vmg_reader *r, vmg_word state) {
    return !LUA_NUMBER(r, state, thread, status) &&
           LUA_WORD(r, state, thread, call) != vlua_base_call(r, state);
}

/* Those that wait for the coroutine run again only when it has yielded or ended. */
unsigned vlua_step_mask(vmg_reader *r, const vmg_goal *goal, vmg_word state) {
    const vmg_word *data = goal->data;
    unsigned ending = goal->kind == VMG_GOAL_FINISH ? VLUA_ON_INSTRUCTIONS : VLUA_ON_LINES;
    if (LUA_WORD(r, state, thread, universe) != data[UNIVERSE])
        return 0;
    if (!data[CALL])
        return ending;
    if (state != data[STATE])
        return is_active(r, state) && !(data[IS_AWAY] && is_active(r, data[STATE]) &&
                                        LUA_WORD(r, state, thread, handler) <
                                            LUA_WORD(r, data[STATE], thread, handler))
                   ? ending
                   : 0;
    if (data[IS_AWAY])
        return VLUA_ON_NOTHING;
    return VLUA_ON_CALLS | (goal->kind == VMG_GOAL_FINISH ? VLUA_ON_RETURNS : VLUA_ON_LINES);
}

static bool is_called_by(vmg_reader *r, const vlua_event *event, vmg_word caller) {
    for (vmg_list calls = vlua_calls_from(r, event->state, event->call); vmg_list_next(&calls);)
        if (calls.node == caller)
            return calls.count > 1;
    return false;
}

static void end_step(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, const vlua_event *event) {
    vmg_word code = vlua_prototype_of(r, event->call);
    /* So that a step from here does not take this line for a new one. */
    if (event->kind == VLUA_COUNTED && code) {
        vmg_word next =
            LUA_WORD(r, event->call, call, saved_pc) - LUA_WORD(r, code, prototype, code);
        vmg_write_later(plan, LUA_AT(r, event->state, thread, last_traced), 4, next / 4 - 1);
    }
    vmg_reach_goal(goal, goal->data[HAS_FAILED] ? "The call was left by an error." : "");
}

static void go_away(vmg_reader *r, const vmg_plan *plan, vmg_goal *goal) {
    goal->data[IS_AWAY] =
        plan->debug_registers && !(vlua_call_status(r, goal->data[CALL]) & CALL_IS_C);
}

bool vlua_judge_step(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, const vlua_event *event) {
    vmg_word *data = goal->data;
    bool is_finish = goal->kind == VMG_GOAL_FINISH;
    bool may_end = event->kind == (is_finish ? VLUA_COUNTED : VLUA_AT_LINE);
    if (LUA_WORD(r, event->state, thread, universe) != data[UNIVERSE])
        return false;
    if (!data[CALL] || event->state != data[STATE]) {
        vmg_word status = data[CALL] ? LUA_NUMBER(r, data[STATE], thread, status) : 0;
        data[HAS_FAILED] |= is_finish && status > 1;
        if (may_end && (!data[CALL] || !is_active(r, data[STATE])))
            end_step(r, plan, goal, event);
    } else if (is_called_by(r, event, data[CALL])) {
        if (event->kind != VLUA_RETURNING)
            go_away(r, plan, goal);
    } else if (may_end) {
        end_step(r, plan, goal, event);
    } else if (is_finish) {
        bool is_own = event->call == data[CALL];
        if (is_own && event->kind != VLUA_RETURNING)
            return false; /* a tail call is part of it */
        data[HAS_FAILED] = !is_own;
        data[CALL] = 0;
    } else if (event->kind == VLUA_CALLED || event->kind == VLUA_TAIL_CALLED) {
        /* It has returned, and its caller's line goes on with another call. */
        data[CALL] = lua_call_from(r, event->state, LUA_WORD(r, event->call, call, previous));
        if (data[CALL])
            go_away(r, plan, goal);
    } else {
        return false;
    }
    return !data[CALL] && !may_end;
}

vmg_word vlua_awaited_word(vmg_reader *r, const vmg_goal *goal) {
    return goal->data[IS_AWAY] ? LUA_AT(r, goal->data[CALL], call, saved_pc) : 0;
}

vmg_word vlua_wake_step(vmg_goal *goal) {
    goal->data[IS_AWAY] = false;
    return goal->data[STATE];
}
