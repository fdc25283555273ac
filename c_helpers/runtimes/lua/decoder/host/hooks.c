/* Sets and clears the hook of each coroutine, with the narrowest mask that the goals allow. */
#include "following.h"

bool vlua_remember_state(vmg_reader *r, vmg_plan *plan, vmg_word state) {
    vmg_word first = vlua_main_thread(r, LUA_WORD(r, state, thread, universe));
    vmg_word *known = plan->data + MAIN_THREADS, *room = NULL;
    for (unsigned i = MOST_STATES; i-- > 0;) {
        if (known[i] == first)
            return false;
        room = known[i] && vlua_universe_of(r->session, known[i]) ? room : &known[i];
    }
    if (!room)
        return vmg_refuse(r->session, "Only %d Lua states can be followed.", MOST_STATES);
    *room = first;
    return true;
}

void vlua_remember_states_in_sight(vmg_reader *r, vmg_plan *plan) {
    const vlua_states *found = vlua_find_states(r->session, true);
    for (unsigned i = 0; i < found->count; i++)
        vlua_remember_state(r, plan, found->all[i].thread);
}

void vlua_visit_objects(vmg_reader *r, vmg_plan *plan, vmg_word only, unsigned kind,
                        vlua_object_visitor *visit, void *context) {
    for (unsigned i = 0; i < MOST_STATES; i++) {
        vmg_word first = plan->data[MAIN_THREADS + i];
        vmg_word shared = first ? vlua_universe_of(r->session, first) : 0;
        if (!shared || (only && only != shared))
            continue;
        if (kind == LUA_THREAD)
            visit(r, plan, first, context);
        for (vmg_list objects = vmg_list_from(r, LUA_WORD(r, shared, universe, objects), 0);
             vmg_list_next(&objects);)
            if (objects.node != first && LUA_NUMBER(r, objects.node, string, kind) == kind)
                visit(r, plan, objects.node, context);
    }
}

bool vlua_has_own_hook(vmg_reader *r, const vmg_plan *plan, vmg_word state) {
    vmg_word hook = LUA_WORD(r, state, thread, hook);
    return hook && hook != plan->data[HOOK];
}

unsigned vlua_mask_for(vmg_reader *r, const vmg_plan *plan, vmg_word state, vmg_word running) {
    unsigned mask = 0, on_calls = vlua_watches_calls(plan) ? 0 : VLUA_ON_CALLS;
    bool has_lines = false;
    VMG_EACH_GOAL(goal, plan) {
        mask |= is_step(goal) ? vlua_step_mask(r, goal, state) : is_place(goal) ? on_calls : 0;
        has_lines |= goal->kind == VMG_GOAL_LINE;
    }
    for (vmg_list calls = vlua_calls_from(r, state, running); has_lines && vmg_list_next(&calls);) {
        if (calls.count > FRAMES_SEARCHED ||
            vlua_is_wanted(r, plan, vlua_prototype_of(r, calls.node)))
            mask |= calls.count == 1 ? VLUA_ON_LINES | VLUA_ON_CALLS : VLUA_ON_RETURNS;
        has_lines = !(mask & VLUA_ON_RETURNS);
    }
    return mask;
}

static void change(vmg_reader *r, vmg_plan *plan, vmg_word address, unsigned size, vmg_word word) {
    if (vmg_get_unsigned(r, address, size) != word && !r->failed)
        vmg_write_later(plan, address, size, word);
}

void vlua_set_hook(vmg_reader *r, vmg_plan *plan, vmg_word state, unsigned mask) {
    unsigned word = vmg_word_size(r->session);
    bool is_stepped = false;
    if (vlua_has_own_hook(r, plan, state))
        return;
    VMG_EACH_GOAL(goal, plan)
        is_stepped |= is_step(goal) && vlua_step_mask(r, goal, state) & ~VLUA_ON_NOTHING;
    change(r, plan, LUA_AT(r, state, thread, hook), word, mask ? plan->data[HOOK] : 0);
    if (mask & VLUA_ON_INSTRUCTIONS) {
        change(r, plan, LUA_AT(r, state, thread, hook_period), 4, 1);
        change(r, plan, LUA_AT(r, state, thread, hook_countdown), 4, 1);
    }
    change(r, plan, LUA_AT(r, state, thread, hook_mask), 4, mask);
    vmg_list calls = vlua_calls_from(r, state, LUA_WORD(r, state, thread, call));
    while (mask && vmg_list_next(&calls) && (is_stepped || calls.count <= 2))
        if (!(vlua_call_status(r, calls.node) & CALL_IS_C))
            change(r, plan, LUA_AT(r, calls.node, call, trap), 4, 1);
}

void vlua_set_hook_anywhere(vmg_reader *r, vmg_plan *plan, vmg_word state) {
    vmg_word newest = LUA_WORD(r, state, thread, call);
    vlua_set_hook(r, plan, state,
                  vlua_mask_for(r, plan, state, newest) |
                      vlua_mask_for(r, plan, state, LUA_WORD(r, newest, call, previous)));
}

static void arm_state(vmg_reader *r, vmg_plan *plan, vmg_word state, void *is_blocked) {
    *(bool *)is_blocked |= vlua_has_own_hook(r, plan, state);
    vlua_set_hook_anywhere(r, plan, state);
}

static void consider_prototype(vmg_reader *r, vmg_plan *plan, vmg_word code, void *goal) {
    (void)plan;
    vlua_consider(r, goal, code);
}

void vlua_look_for_place(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, vmg_word only) {
    vlua_find_place(r, goal);
    if (goal->kind == VMG_GOAL_LINE)
        vlua_visit_objects(r, plan, only, LUA_PROTOTYPE, consider_prototype, goal);
}

void vlua_arm(vmg_reader *r, vmg_plan *plan, vmg_word only) {
    bool is_blocked = false;
    vlua_visit_objects(r, plan, only, LUA_THREAD, arm_state, &is_blocked);
    VMG_EACH_GOAL(goal, plan) {
        if (is_place(goal) && is_blocked)
            vmg_leave_pending(goal, "the program has set a debug hook of its own, and no "
                                    "breakpoint can stop in that coroutine meanwhile");
        else if (is_place(goal) && plan->data[IS_BLOCKED])
            vlua_look_for_place(r, plan, goal, only);
    }
    plan->data[IS_BLOCKED] = is_blocked;
}

static void clear_state(vmg_reader *r, vmg_plan *plan, vmg_word state, void *unused) {
    (void)unused;
    if (LUA_WORD(r, state, thread, hook) != plan->data[HOOK])
        return;
    change(r, plan, LUA_AT(r, state, thread, hook_mask), 4, 0);
    change(r, plan, LUA_AT(r, state, thread, hook), vmg_word_size(r->session), 0);
}

void vlua_release(vmg_session *s, vmg_plan *plan) {
    vmg_reader r = vmg_reading(s, "Lua's objects");
    if (plan->data[IS_ARMED])
        vlua_visit_objects(&r, plan, 0, LUA_THREAD, clear_state, NULL);
    plan->data[IS_ARMED] = false;
}
