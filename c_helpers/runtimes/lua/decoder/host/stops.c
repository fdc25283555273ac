/* Sets and clears the hook of each coroutine, and passes its events to the goals. */
#include "stops.h"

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

static bool is_place(const vmg_goal *goal) {
    return goal->kind == VMG_GOAL_PROCEDURE || goal->kind == VMG_GOAL_LINE;
}

static bool is_step(const vmg_goal *goal) {
    return goal->kind >= VMG_GOAL_STEP;
}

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

/* Returns whether it is new. Those that have been closed make room. */
static bool remember_state(vmg_reader *r, vmg_plan *plan, vmg_word state) {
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

static void remember_states_in_sight(vmg_reader *r, vmg_plan *plan) {
    const vlua_states *found = vlua_find_states(r->session, true);
    for (unsigned i = 0; i < found->count; i++)
        remember_state(r, plan, found->all[i].thread);
}

typedef void object_visitor(vmg_reader *r, vmg_plan *plan, vmg_word object, void *context);

/* Of every state, or only of the one that has this universe. */
static void visit_objects(vmg_reader *r, vmg_plan *plan, vmg_word only, unsigned kind,
                          object_visitor *visit, void *context) {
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

static bool has_own_hook(vmg_reader *r, const vmg_plan *plan, vmg_word state) {
    vmg_word hook = LUA_WORD(r, state, thread, hook);
    return hook && hook != plan->data[HOOK];
}

static bool is_wanted(vmg_reader *r, const vmg_plan *plan, vmg_word code) {
    VMG_EACH_GOAL(goal, plan)
        if (vlua_has_goal(r, goal, code))
            return true;
    return false;
}

/* Whether watchpoints can see every call that matters, so that the hook need not. */
static bool watches_calls(const vmg_plan *plan) {
    vmg_word needed = plan->data[WANTED_COUNT];
    VMG_EACH_GOAL(goal, plan) {
        if (goal->kind == VMG_GOAL_PROCEDURE)
            return false;
        needed += is_step(goal);
    }
    return plan->data[LOAD] && needed <= plan->debug_registers && needed <= MOST_WANTED;
}

static void note_if_wanted(vmg_reader *r, vmg_plan *plan, vmg_word code, void *unused) {
    (void)unused;
    if (plan->data[WANTED_COUNT] > MOST_WANTED || !is_wanted(r, plan, code))
        return;
    if (plan->data[WANTED_COUNT] < MOST_WANTED)
        plan->data[WANTED + plan->data[WANTED_COUNT]] = code;
    plan->data[WANTED_COUNT]++;
}

static void note_chunk(vmg_reader *r, vmg_plan *plan, vmg_word code, unsigned nesting) {
    vmg_word inner = LUA_WORD(r, code, prototype, inner);
    vmg_word count = LUA_NUMBER(r, code, prototype, inner_count);
    note_if_wanted(r, plan, code, NULL);
    if (nesting > GREATEST_NESTING)
        plan->data[WANTED_COUNT] = MOST_WANTED + 1;
    for (vmg_word i = 0; i < count && plan->data[WANTED_COUNT] <= MOST_WANTED && !r->failed; i++)
        note_chunk(r, plan, vmg_get_word(r, inner + i * vmg_word_size(r->session)), nesting + 1);
}

/* Returns matter only below a call that has a wanted line. `running` is what runs next. */
static unsigned mask_for(vmg_reader *r, const vmg_plan *plan, vmg_word state, vmg_word running) {
    unsigned mask = 0, on_calls = watches_calls(plan) ? 0 : VLUA_ON_CALLS;
    bool has_lines = false;
    VMG_EACH_GOAL(goal, plan) {
        mask |= is_step(goal) ? vlua_step_mask(r, goal, state) : is_place(goal) ? on_calls : 0;
        has_lines |= goal->kind == VMG_GOAL_LINE;
    }
    for (vmg_list calls = vlua_calls_from(r, state, running); has_lines && vmg_list_next(&calls);) {
        if (calls.count > FRAMES_SEARCHED || is_wanted(r, plan, vlua_prototype_of(r, calls.node)))
            mask |= calls.count == 1 ? VLUA_ON_LINES | VLUA_ON_CALLS : VLUA_ON_RETURNS;
        has_lines = !(mask & VLUA_ON_RETURNS);
    }
    return mask;
}

static void change(vmg_reader *r, vmg_plan *plan, vmg_word address, unsigned size, vmg_word word) {
    if (vmg_get_unsigned(r, address, size) != word && !r->failed)
        vmg_write_later(plan, address, size, word);
}

/* The interpreter looks at the mask only in calls that have their `trap` set. */
static void set_hook(vmg_reader *r, vmg_plan *plan, vmg_word state, unsigned mask) {
    unsigned word = vmg_word_size(r->session);
    bool is_stepped = false;
    if (has_own_hook(r, plan, state))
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

/* Away from an event, the newest call may be past its return hook, and then its caller runs next.
 */
static void set_hook_anywhere(vmg_reader *r, vmg_plan *plan, vmg_word state) {
    vmg_word newest = LUA_WORD(r, state, thread, call);
    set_hook(r, plan, state,
             mask_for(r, plan, state, newest) |
                 mask_for(r, plan, state, LUA_WORD(r, newest, call, previous)));
}

static void arm_state(vmg_reader *r, vmg_plan *plan, vmg_word state, void *is_blocked) {
    *(bool *)is_blocked |= has_own_hook(r, plan, state);
    set_hook_anywhere(r, plan, state);
}

static void consider_prototype(vmg_reader *r, vmg_plan *plan, vmg_word code, void *goal) {
    (void)plan;
    vlua_consider(r, goal, code);
}

static void look_for_place(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, vmg_word only) {
    vlua_find_place(r, goal);
    if (goal->kind == VMG_GOAL_LINE)
        visit_objects(r, plan, only, LUA_PROTOTYPE, consider_prototype, goal);
}

static void arm(vmg_reader *r, vmg_plan *plan, vmg_word only) {
    bool is_blocked = false;
    visit_objects(r, plan, only, LUA_THREAD, arm_state, &is_blocked);
    VMG_EACH_GOAL(goal, plan) {
        if (is_place(goal) && is_blocked)
            vmg_leave_pending(goal, "the program has set a debug hook of its own, and no "
                                    "breakpoint can stop in that coroutine meanwhile");
        else if (is_place(goal) && plan->data[IS_BLOCKED])
            look_for_place(r, plan, goal, only);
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

static void release(vmg_session *s, vmg_plan *plan) {
    vmg_reader r = vmg_reading(s, "Lua's objects");
    if (plan->data[IS_ARMED])
        visit_objects(&r, plan, 0, LUA_THREAD, clear_state, NULL);
    plan->data[IS_ARMED] = false;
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
        arm(r, plan, shared);
    vmg_word next =
        event.kind == VLUA_RETURNING ? LUA_WORD(r, event.call, call, previous) : event.call;
    set_hook(r, plan, state, mask_for(r, plan, state, next));
}

/* The state that makes the call has no call of its own yet if it is a new coroutine. */
static bool hook_calls_if_state(vmg_session *s, const vmg_sighting *seen, void *plan) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    if (vlua_universe_of(s, seen->word) && !LUA_NUMBER(&r, seen->word, thread, status))
        set_hook(&r, plan, seen->word,
                 (unsigned)LUA_NUMBER(&r, seen->word, thread, hook_mask) | VLUA_ON_CALLS);
    return true;
}

/* One return is awaited at a time, so after loads within loads every call must be seen. */
static void on_load(vmg_reader *r, vmg_plan *plan, vmg_word state) {
    vmg_native_frame caller = {0};
    bool loses_track = watches_calls(plan) &&
                       (plan->data[AFTER_LOAD] || !vmg_native_frame_at(r->session, 1, &caller));
    bool is_new = remember_state(r, plan, state);
    plan->data[AFTER_LOAD] = caller.pc;
    plan->data[LOADING_STATE] = state;
    if (loses_track)
        plan->data[WANTED_COUNT] = MOST_WANTED + 1;
    if (loses_track || is_new || !(watches_calls(plan) || LUA_WORD(r, state, thread, hook)))
        arm(r, plan, loses_track ? 0 : LUA_WORD(r, state, thread, universe));
}

static void on_loaded(vmg_reader *r, vmg_plan *plan) {
    vmg_word top = LUA_ROW(r, LUA_WORD(r, plan->data[LOADING_STATE], thread, top), value, -1);
    plan->data[AFTER_LOAD] = 0;
    if (LUA_NUMBER(r, top, value, tag) != (LUA_CLOSURE | LUA_COLLECTED))
        return;
    vmg_word code = LUA_WORD(r, vmg_get_word(r, top), closure, prototype);
    VMG_EACH_GOAL(goal, plan)
        vlua_consider(r, goal, code);
    note_chunk(r, plan, code, 0);
    if (!watches_calls(plan))
        arm(r, plan, 0);
}

/* Each call reads the size of its function's frame. Those that have been freed are dropped. */
static void watch_wanted(vmg_session *s, vmg_plan *plan) {
    vmg_word *wanted = plan->data + WANTED, kept = 0;
    for (vmg_word i = 0; i < plan->data[WANTED_COUNT]; i++) {
        vmg_reader r = vmg_probing(s);
        if (LUA_NUMBER(&r, wanted[i], string, kind) != LUA_PROTOTYPE)
            continue;
        vmg_word size = LUA_AT(&r, wanted[i], prototype, is_vararg) + 1;
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_ACCESS, 1, size, CALLS_WANTED});
        wanted[kept++] = wanted[i];
    }
    plan->data[WANTED_COUNT] = kept;
}

static void on_trap(vmg_reader *r, vmg_plan *plan, vmg_word tag) {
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
        vmg_search_memory(r->session, VMG_IN_THREADS, hook_calls_if_state, plan);
    } else if (tag == IN_SET_HOOK) {
        plan->data[AFTER_SET_HOOK] = vmg_native_frame_at(r->session, 1, &caller) ? caller.pc : 0;
        plan->data[HOOKED_STATE] = state;
    } else if (tag == PAST_SET_HOOK) {
        plan->data[AFTER_SET_HOOK] = 0;
        arm(r, plan, LUA_WORD(r, plan->data[HOOKED_STATE], thread, universe));
    } else {
        VMG_EACH_GOAL(goal, plan)
            if (is_step(goal) && (state = vlua_wake_step(goal)))
                set_hook_anywhere(r, plan, state);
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
        on_trap(&r, plan, hit->tag);
    } else if (!plan->data[IS_ARMED]) {
        remember_states_in_sight(&r, plan);
        plan->data[WANTED_COUNT] = 0;
        visit_objects(&r, plan, 0, LUA_PROTOTYPE, note_if_wanted, NULL);
        arm(&r, plan, 0);
        plan->data[IS_ARMED] = true;
    }
    trap_code(plan, HOOK, IN_HOOK);
    trap_code(plan, LOAD, IN_LOAD);
    trap_code(plan, AFTER_LOAD, PAST_LOAD);
    if (watches_calls(plan))
        watch_wanted(s, plan);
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
        remember_states_in_sight(&r, plan);
    if (!plan->data[LOAD] && !plan->data[MAIN_THREADS]) {
        vmg_refuse(s,
                   "This program has no symbol for lua_load, so a new Lua state would go unseen. "
                   "Stop it once its state exists, and set the breakpoint then.");
    } else if (plan->has_process && !plan->data[HOOK]) {
        vmg_refuse(s, "This program has no symbol for a function that could serve as Lua's hook.");
    } else if (is_place(goal)) {
        look_for_place(&r, plan, goal, 0);
    } else {
        vlua_begin_step(s, goal);
        if (vmg_selected_engine(s)->context &&
            has_own_hook(&r, plan, vmg_selected_engine(s)->context))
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
    .release = release};

VMG_STOP_DECODER("lua", decoder);
