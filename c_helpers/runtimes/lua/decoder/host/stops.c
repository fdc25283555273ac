/* Takes each trap, passes events to the goals, and says which traps are needed next. */
#include "following.h"

static vmg_word code_named(vmg_session *s, const char *name) {
    vmg_word address;
    return vmg_symbol_named(s, name, &address) && vmg_is_code(s, address) ? address : 0;
}

/* Either is harmless as a hook, and is seldom called otherwise. */
static void find_functions(vmg_session *s, vmg_plan *plan) {
    if (!plan->data[HOOK])
        plan->data[HOOK] = code_named(s, "lua_gethookcount");
    if (!plan->data[HOOK])
        plan->data[HOOK] = code_named(s, "gnu_get_libc_release");
    plan->data[LOAD] = code_named(s, "lua_load");
    plan->data[SET_HOOK] = code_named(s, "lua_sethook");
    vlua_find_throwers(s, plan->data + THROWERS);
}

/* The function may have been called for its own sake, and then no call is marked as hooked. */
static void on_event(vmg_reader *r, vmg_plan *plan, vmg_word state) {
    vmg_word record, shared = vlua_universe_of(r->session, state);
    vlua_event event = {.state = state, .call = shared ? LUA_WORD(r, state, thread, call) : 0};
    if (!event.call || !(vlua_call_status(r, event.call) & CALL_IS_HOOKED) ||
        !vmg_c_argument(r->session, 1, &record))
        return;
    event.kind = vmg_get_unsigned(r, record, 4);
    event.line =
        vmg_get_signed(r, record + (vmg_word)WORDS_BEFORE_LINE * vmg_word_size(r->session), 4);
    bool changes_others = false;
    VMG_EACH_GOAL(goal, plan) {
        if (is_place(goal))
            vlua_judge_place(r, goal, &event);
        else if (is_step(goal))
            changes_others |= vlua_judge_step(r, plan, goal, &event);
    }
    if (changes_others)
        vlua_arm(r, plan, shared);
    vmg_word next =
        event.kind == VLUA_RETURNING ? LUA_WORD(r, event.call, call, previous) : event.call;
    vlua_set_hook(r, plan, state, vlua_mask_for(r, plan, state, next));
}

/* The state that makes the call has no call of its own yet if it is a new coroutine. */
static bool hook_calls_if_state(vmg_session *s, const vmg_sighting *seen, void *plan) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    if (vlua_universe_of(s, seen->word) && !LUA_NUMBER(&r, seen->word, thread, status))
        vlua_set_hook(&r, plan, seen->word,
                      (unsigned)LUA_NUMBER(&r, seen->word, thread, hook_mask) | VLUA_ON_CALLS);
    return true;
}

/* Whether a state's newest call has a closure of a prototype near its top, as it does to call it.
 */
static bool is_about_to_call(vmg_session *s, vmg_word state, vmg_word code) {
    enum { MOST_ARGUMENTS = 16 };
    vmg_reader r = vmg_probing(s);
    vmg_word own = LUA_WORD(&r, LUA_WORD(&r, state, thread, call), call, function);
    vmg_word slot = LUA_WORD(&r, state, thread, top);
    for (unsigned i = 0; i < MOST_ARGUMENTS && (slot = LUA_ROW(&r, slot, value, -1)) > own; i++)
        if (LUA_NUMBER(&r, slot, value, tag) == (LUA_CLOSURE | LUA_COLLECTED) &&
            LUA_WORD(&r, vmg_get_word(&r, slot), closure, prototype) == code)
            return !r.failed;
    return false;
}

/* Only for speed: it spares the unwinding of the C stack. */
static bool hook_calls_in_registers(vmg_session *s, vmg_plan *plan, vmg_word frame_size) {
    enum { REGISTERS = 16 };
    vmg_word code = frame_size - 1 - vmg_constant(s, LUA_AT_prototype_is_vararg);
    vmg_sighting seen = {0};
    for (unsigned i = 0; i < REGISTERS && vmg_machine_register(s, 0, i, &seen.word); i++)
        if (vlua_universe_of(s, seen.word) && is_about_to_call(s, seen.word, code))
            return hook_calls_if_state(s, &seen, plan);
    return false;
}

/* One return is awaited at a time, so after loads within loads every call must be seen. */
static void on_load(vmg_reader *r, vmg_plan *plan, vmg_word state) {
    vmg_native_frame caller = {0};
    bool loses_track = vlua_watches_calls(plan) &&
                       (plan->data[AFTER_LOAD] || !vmg_native_frame_at(r->session, 1, &caller));
    bool is_new = vlua_remember_state(r, plan, state);
    plan->data[AFTER_LOAD] = caller.pc;
    plan->data[LOADING_STATE] = state;
    if (loses_track)
        plan->data[WANTED_COUNT] = MOST_WANTED + 1;
    if (loses_track || is_new || !(vlua_watches_calls(plan) || LUA_WORD(r, state, thread, hook)))
        vlua_arm(r, plan, loses_track ? 0 : LUA_WORD(r, state, thread, universe));
}

static void on_loaded(vmg_reader *r, vmg_plan *plan) {
    vmg_word top = LUA_ROW(r, LUA_WORD(r, plan->data[LOADING_STATE], thread, top), value, -1);
    plan->data[AFTER_LOAD] = 0;
    if (LUA_NUMBER(r, top, value, tag) != (LUA_CLOSURE | LUA_COLLECTED))
        return;
    vmg_word code = LUA_WORD(r, vmg_get_word(r, top), closure, prototype);
    VMG_EACH_GOAL(goal, plan)
        vlua_consider(r, goal, code);
    vlua_note_chunk(r, plan, code, 0);
    if (!vlua_watches_calls(plan))
        vlua_arm(r, plan, 0);
}

static void on_trap(vmg_reader *r, vmg_plan *plan, const vmg_trap *hit) {
    vmg_word tag = hit->tag;
    vmg_word state = 0;
    vmg_native_frame caller;
    if (tag <= IN_SET_HOOK && !vmg_c_argument(r->session, 0, &state)) {
        vmg_refuse(r->session, "The arguments of a C function cannot be read on this machine.");
    } else if (tag == IN_HOOK) {
        on_event(r, plan, state);
    } else if (tag == IN_LOAD) {
        on_load(r, plan, state);
    } else if (tag == PAST_LOAD) {
        on_loaded(r, plan);
    } else if (tag == CALLS_WANTED) {
        if (!hook_calls_in_registers(r->session, plan, hit->address))
            vmg_search_memory(r->session, VMG_IN_THREADS, hook_calls_if_state, plan);
    } else if (tag == IN_SET_HOOK) {
        plan->data[AFTER_SET_HOOK] = vmg_native_frame_at(r->session, 1, &caller) ? caller.pc : 0;
        plan->data[HOOKED_STATE] = state;
    } else if (tag == PAST_SET_HOOK) {
        plan->data[AFTER_SET_HOOK] = 0;
        vlua_arm(r, plan, LUA_WORD(r, plan->data[HOOKED_STATE], thread, universe));
    } else {
        VMG_EACH_GOAL(goal, plan)
            if (is_step(goal) && (state = vlua_wake_step(goal)))
                vlua_set_hook_anywhere(r, plan, state);
    }
}

static void trap_code(vmg_plan *plan, unsigned function, vmg_word tag) {
    if (plan->data[function])
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_CODE, 0, plan->data[function], tag});
}

static void follow(vmg_session *s, vmg_plan *plan, const vmg_trap *hit) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    bool needs_hook = false;
    VMG_EACH_GOAL(goal, plan)
        needs_hook |= is_place(goal) || is_step(goal);
    if (!needs_hook || !plan->data[HOOK])
        return;
    if (hit) {
        on_trap(&r, plan, hit);
    } else if (!plan->data[IS_ARMED]) {
        vlua_remember_states_in_sight(&r, plan);
        plan->data[WANTED_COUNT] = 0;
        vlua_visit_objects(&r, plan, 0, LUA_PROTOTYPE, vlua_note_if_wanted, NULL);
        vlua_arm(&r, plan, 0);
        plan->data[IS_ARMED] = true;
    }
    trap_code(plan, HOOK, IN_HOOK);
    trap_code(plan, LOAD, IN_LOAD);
    trap_code(plan, AFTER_LOAD, PAST_LOAD);
    if (vlua_watches_calls(plan))
        vlua_watch_wanted(s, plan);
    trap_code(plan, SET_HOOK, IN_SET_HOOK);
    trap_code(plan, AFTER_SET_HOOK, PAST_SET_HOOK);
    VMG_EACH_GOAL(goal, plan) {
        vmg_word awaited = is_step(goal) ? vlua_awaited_word(&r, goal) : 0;
        if (awaited)
            vmg_add_trap(plan,
                         (vmg_trap){VMG_TRAP_ACCESS, vmg_word_size(s), awaited, MAY_HAVE_RETURNED});
        for (unsigned i = 0; awaited && i < VLUA_THROWERS; i++)
            trap_code(plan, THROWERS + i, MAY_HAVE_RETURNED);
    }
}

static void find(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    enum { WAS_SOUGHT = 63 };
    vmg_reader r = vmg_reading(s, "Lua's objects");
    if (!vmg_constant(s, LUA_AT_thread_hook)) {
        vmg_refuse(s, "The program's adapter is older than breakpoints in Lua. Link it again.");
        return;
    }
    if (!is_place(goal) && !is_step(goal)) {
        vlua_find_errors(s, plan, goal);
        return;
    }
    find_functions(s, plan);
    if (goal->data[WAS_SOUGHT])
        return;
    if (plan->has_process && !plan->data[IS_ARMED])
        vlua_remember_states_in_sight(&r, plan);
    if (!plan->data[LOAD] && !plan->data[MAIN_THREADS]) {
        vmg_refuse(s,
                   "This program has no symbol for lua_load, so a new Lua state would go unseen. "
                   "Stop it once its state exists, and set the breakpoint then.");
    } else if (plan->has_process && !plan->data[HOOK]) {
        vmg_refuse(s, "This program has no symbol for a function that could serve as Lua's hook.");
    } else if (is_place(goal)) {
        vlua_look_for_place(&r, plan, goal, 0);
    } else {
        vlua_begin_step(s, goal);
        if (vmg_selected_engine(s)->context &&
            vlua_has_own_hook(&r, plan, vmg_selected_engine(s)->context))
            vmg_refuse(s, "The program has set a debug hook of its own, and stepping needs that.");
    }
    goal->data[WAS_SOUGHT] = true;
}

static const vmg_stop_decoder decoder = {
    .size = sizeof(vmg_stop_decoder),
    .kinds = VMG_GOAL_BIT(PROCEDURE) | VMG_GOAL_BIT(LINE) | VMG_GOAL_BIT(RAISE) |
             VMG_GOAL_BIT(UNCAUGHT) | VMG_GOAL_BIT(STEP) | VMG_GOAL_BIT(NEXT) |
             VMG_GOAL_BIT(FINISH),
    .confirmed_kinds = VMG_GOAL_BIT(RAISE) | VMG_GOAL_BIT(UNCAUGHT),
    .find = find,
    .confirm = vlua_confirm_error,
    .follow = follow,
    .release = vlua_release};

VMG_STOP_DECODER("lua", decoder);
