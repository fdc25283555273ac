/* Follows the program from trap to trap. */
#include "stops.h"

enum { MOST_CALLS = 16, FRAMES_OF_A_LOADER = 8 };
typedef enum trap_tag { IS_READ = 1, IS_DISPATCHED, RUNS_DIRECTIVE, CLOSES_STREAM } trap_tag;

/* A plan's data. A predicate's code may be read several times in one call, so the stop is at the
 * routine that its first instruction then leads to. */
typedef struct watch {
    vmg_word directives; /* the predicate that runs them */
    vmg_word call_count;
    struct call {
        vmg_word engine, predicate, routine;
    } calls[MOST_CALLS];
} watch;

_Static_assert(sizeof(watch) <= sizeof((vmg_plan *)0)->data, "it must fit in a plan");

static sw_places *places_of(vmg_goal *goal) {
    return (sw_places *)goal->data;
}

static bool is_watched(const vmg_goal *goal) {
    return goal->kind == VMG_GOAL_PROCEDURE || goal->kind == VMG_GOAL_LINE;
}

/* While one is pending, a register is kept for directives, which may call it before its file ends.
 */
static void check_registers(vmg_session *s, const vmg_plan *plan) {
    vmg_word needed = 0;
    bool is_pending = false;
    for (unsigned i = 0; i < plan->goal_count; i++) {
        needed += is_watched(plan->goals[i]) ? places_of(plan->goals[i])->count : 0;
        is_pending |= is_watched(plan->goals[i]) && !places_of(plan->goals[i])->count;
    }
    if (needed + is_pending > plan->debug_registers)
        vmg_refuse(s,
                   "Each of SWI-Prolog's predicates or clauses takes a debug register. That makes "
                   "%llu, and %u are free.",
                   needed + is_pending, plan->debug_registers);
}

static void find(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    if (goal->kind >= VMG_GOAL_STEP) {
        vmg_refuse(s, "SWI-Prolog keeps no lines for goals, so it is not stepped. `vm break` stops "
                      "at a predicate or a clause, and its own trace/0 at each goal.");
    } else if (!is_watched(goal)) {
        sw_find_throws(s, plan, goal);
    } else if (sw_number(s, SW_GLOBAL_DATA) && !sw_number(s, SW_OPCODE_ADDRESSES)) {
        vmg_refuse(s, "This SWI-Prolog was built without threaded code, which a breakpoint needs.");
    } else {
        sw_find_places(s, goal, places_of(goal));
        check_registers(s, plan);
    }
}

static bool keep_newest(vmg_session *s, const vmg_frame *frame, void *newest) {
    (void)s;
    *(vmg_frame *)newest = *frame;
    return false;
}

/* Indexing, clause/2 and the collector read the same words. */
static bool is_interpreter_reading(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "an engine's registers");
    const sw_engine *engine = sw_selected_engine(s);
    vmg_word target = vmg_get_word(&r, engine->address + sw_number(s, SW_THROW_TARGET));
    vmg_native_frame caller;
    return engine->condition <= SW_RUNNING && vmg_native_frame_at(s, 1, &caller) &&
           caller.sp > target;
}

static void reach_owners(vmg_plan *plan, vmg_word owner) {
    for (unsigned i = 0; i < plan->goal_count; i++) {
        const sw_places *places = places_of(plan->goals[i]);
        for (vmg_word k = 0; is_watched(plan->goals[i]) && k < places->count; k++)
            if (places->at[k].owner == owner)
                vmg_reach_goal(plan->goals[i], "");
    }
}

static void expect_call(vmg_session *s, watch *state, vmg_word predicate) {
    vmg_reader r = vmg_reading(s, "a predicate");
    vmg_word engine = sw_selected_engine(s)->address, at = 0;
    vmg_word code = vmg_get_word(&r, predicate + SW_PREDICATE_CODE);
    sw_instruction first;
    /* At its first call it gets other code, which is then read. */
    if (!sw_decode(&r, code, &first) || first.effect == SW_CHOOSES_CODE)
        return;
    while (at < state->call_count &&
           (state->calls[at].engine != engine || state->calls[at].predicate != predicate))
        at++;
    if (at == MOST_CALLS) {
        vmg_refuse(s, "More than %d threads are entering a breakpoint's predicate.", MOST_CALLS);
        return;
    }
    state->calls[at] = (struct call){engine, predicate, vmg_get_word(&r, code)};
    state->call_count += at == state->call_count;
}

static void on_call_trap(vmg_session *s, vmg_plan *plan, const vmg_trap *hit) {
    watch *state = (watch *)plan->data;
    vmg_frame newest = {.address = 0};
    if (!vmg_each_frame(s, NULL, keep_newest, &newest) || !newest.address)
        return;
    vmg_word predicate = newest.data[SW_PREDICATE], clause = newest.data[SW_ITS_CLAUSE];
    if (hit->tag == IS_READ && hit->address == predicate + SW_PREDICATE_CODE) {
        if (!clause && is_interpreter_reading(s))
            expect_call(s, state, predicate);
    } else if (hit->tag == IS_READ) {
        vmg_reader r = vmg_reading(s, "a clause");
        sw_clause running;
        if (sw_read_clause(&r, clause, &running) && hit->address >= running.code &&
            hit->address < running.end && is_interpreter_reading(s))
            reach_owners(plan, clause);
    }
    for (vmg_word i = 0; hit->tag == IS_DISPATCHED && i < state->call_count; i++) {
        if (state->calls[i].engine == sw_selected_engine(s)->address &&
            state->calls[i].predicate == predicate) {
            state->calls[i] = state->calls[--state->call_count];
            reach_owners(plan, predicate);
            return;
        }
    }
}

typedef struct loader_search {
    unsigned seen;
    bool is_found;
} loader_search;

static bool look_for_loader(vmg_session *s, const vmg_frame *frame, void *context) {
    loader_search *search = context;
    const char *name = vmg_frame_site(s, frame)->procedure;
    search->is_found = vmg_after(name, "'$close_source'/") || vmg_after(name, "'$qlf_");
    return !search->is_found && ++search->seen < FRAMES_OF_A_LOADER;
}

/* The first stream that matters is the saved state, which has the system's own predicates. */
static bool has_loaded_more(vmg_session *s, const watch *state, const vmg_trap *hit) {
    vmg_reader r = vmg_reading(s, "SWI-Prolog's global data");
    loader_search search = {0, false};
    if (hit->tag != CLOSES_STREAM || !state->directives)
        return true;
    if (sw_program_of(s)->has_started && !(uint32_t)sw_global_word(&r, SW_CLEANING))
        vmg_each_frame(s, NULL, look_for_loader, &search);
    return search.is_found;
}

static void add_traps(vmg_session *s, vmg_plan *plan) {
    watch *state = (watch *)plan->data;
    bool is_pending = false, has_line = false;
    vmg_word closing;
    for (unsigned i = 0; i < plan->goal_count; i++) {
        const sw_places *places = places_of(plan->goals[i]);
        if (!is_watched(plan->goals[i]))
            continue;
        is_pending |= !places->count;
        has_line |= plan->goals[i]->kind == VMG_GOAL_LINE;
        for (vmg_word k = 0; k < places->count; k++)
            vmg_add_trap(plan, (vmg_trap){VMG_TRAP_ACCESS, SW_WORD, places->at[k].word, IS_READ});
    }
    for (vmg_word i = 0; i < state->call_count; i++)
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_CODE, 0, state->calls[i].routine, IS_DISPATCHED});
    if ((is_pending || has_line) && !state->directives)
        state->directives = sw_system_predicate(s, "'$execute_directive_3'/1");
    if (is_pending && state->directives)
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_ACCESS, SW_WORD,
                                      state->directives + SW_PREDICATE_CODE, RUNS_DIRECTIVE});
    /* A file that is loaded again has new clauses. */
    if ((is_pending || has_line) && vmg_symbol_named(s, "Sclose", &closing))
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_CODE, 0, closing, CLOSES_STREAM});
}

static void follow(vmg_session *s, vmg_plan *plan, const vmg_trap *hit) {
    if (hit && hit->tag <= IS_DISPATCHED) {
        on_call_trap(s, plan, hit);
    } else if (!hit || has_loaded_more(s, (watch *)plan->data, hit)) {
        for (unsigned i = 0; i < plan->goal_count; i++) {
            vmg_goal *goal = plan->goals[i];
            if (is_watched(goal) && (!places_of(goal)->count || (goal->kind == VMG_GOAL_LINE &&
                                                                 hit && hit->tag == CLOSES_STREAM)))
                sw_find_places(s, goal, places_of(goal));
        }
    }
    check_registers(s, plan);
    add_traps(s, plan);
}

static const vmg_stop_decoder stop_decoder = {
    .size = sizeof stop_decoder,
    .kinds = VMG_GOAL_BIT(PROCEDURE) | VMG_GOAL_BIT(LINE) | VMG_GOAL_BIT(RAISE) |
             VMG_GOAL_BIT(STEP) | VMG_GOAL_BIT(NEXT) | VMG_GOAL_BIT(FINISH),
    .confirmed_kinds = VMG_GOAL_BIT(RAISE),
    .find = find,
    .confirm = sw_confirm_throw,
    .follow = follow,
};

VMG_STOP_DECODER("swipl", stop_decoder);
