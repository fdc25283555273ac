/* Keeps breakpoints in step with the program's code, which is known only once it has been loaded.
 *
 * Bytecode can hold no breakpoint, so it is watched: the emulator reads an instruction to run it.
 */
#include "control.h"

/* A pending goal is sought again at this many calls from C, which is how directives run. */
enum { MOST_STARTS = 256 };
enum { OWN_KINDS = VMG_GOAL_BIT(LINE) | VMG_GOAL_BIT(RAISE) | VMG_GOAL_BIT(UNCAUGHT) };
enum { STARTS, IS_LOADING, LOADER, CLOSER }; /* a plan's data */
enum { AT_DIRECTIVE = 1, AT_LOAD, AT_CLOSE, AT_BYTECODE };

static void find_goal(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    (goal->kind == VMG_GOAL_LINE ? gp_find_line : gp_find_raise)(s, plan, goal);
}

/* The loader is given the predicates, the declarations, and then each directive(Line, user, Goal).
 */
static bool loads_initialization(vmg_session *s) {
    vmg_word term = gp_x_register(s, 0), kind;
    gp_atom name;
    gp_cells cells = gp_cells_of(s, &(vmg_slot){.type = VMG_TYPE_VALUE});
    return gp_dereference(&cells, &term) && (term & GP_TAG_MASK) == GP_STC &&
           gp_read_functor(&cells, term - GP_STC, &name, &(unsigned){0}) &&
           gp_atom_is(s, &name, "directive") &&
           gp_term_in(&cells, term - GP_STC + 2 * GP_WORD, &kind) &&
           gp_read_atom(s, kind >> GP_TAG_BITS, &name) && gp_atom_is(s, &name, "user");
}

static bool stop_at_once(vmg_session *s, const vmg_frame *frame, void *context) {
    (void)s, (void)frame, (void)context;
    return false;
}

static void select_engine(vmg_session *s) {
    vmg_each_frame(s, NULL, stop_at_once, NULL);
}

/* Until the declarations have run, operators and dynamic clauses are missing. */
static bool is_setting_up(vmg_session *s) {
    vmg_word code;
    vmg_site site = {.line = 0};
    const gp_point *point = vmg_c_argument(s, 0, &code) ? gp_point_of(s, code, 0, false) : NULL;
    if (point)
        gp_describe(s, &point->procedure, &site);
    return point &&
           (point->procedure.is_declaration || vmg_after(site.procedure, "'$init_debugger'"));
}

/* Returns whether there may be new code. */
static bool follow_loading(vmg_session *s, vmg_plan *plan, vmg_word tag) {
    bool has_loaded = plan->data[IS_LOADING] == AT_LOAD;
    if (tag == AT_DIRECTIVE)
        return !is_setting_up(s) && ++plan->data[STARTS];
    if (tag == AT_LOAD && !loads_initialization(s)) {
        plan->data[IS_LOADING] = AT_LOAD;
        return false;
    }
    plan->data[IS_LOADING] = 0;
    return has_loaded;
}

static void add_code_trap(vmg_plan *plan, vmg_word address, vmg_word tag) {
    if (address)
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_CODE, 0, address, tag});
}

static void add_traps(vmg_session *s, vmg_plan *plan, const vmg_goal *goal) {
    if (!goal->data[GP_IS_PLACED] && plan->data[STARTS] < MOST_STARTS)
        add_code_trap(plan, vmg_constant(s, GP_CALL_COMPILED), AT_DIRECTIVE);
    for (vmg_word i = 0; i < goal->data[GP_WATCH_COUNT]; i++)
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_ACCESS, 1, goal->data[GP_WATCHED + i], AT_BYTECODE});
    if (goal->kind != VMG_GOAL_LINE || (goal->data[GP_IS_PLACED] && !goal->data[GP_WATCH_COUNT]))
        return;
    if (!plan->data[LOADER]) {
        gp_wanted library[] = {{"'$load_pred'/2", 0}, {"close/1", 0}};
        gp_find_library(s, library, 2);
        plan->data[LOADER] = library[0].code;
        plan->data[CLOSER] = library[1].code;
    }
    add_code_trap(plan, plan->data[LOADER], AT_LOAD);
    add_code_trap(plan, plan->data[IS_LOADING] ? plan->data[CLOSER] : 0, AT_CLOSE);
}

static bool is_watching(const vmg_goal *goal, vmg_word address) {
    for (vmg_word i = 0; i < goal->data[GP_WATCH_COUNT]; i++)
        if (goal->data[GP_WATCHED + i] == address)
            return true;
    return false;
}

/* The emulator reads an opcode three times. The first is to compare it with the last one. */
static bool is_dispatching(vmg_session *s) {
    vmg_native_frame newest;
    return vmg_native_frame_at(s, 0, &newest) && gp_holds(gp_the_engine(s)->emulator, newest.pc) &&
           gp_code_is(s, newest.pc - 3, "80 .. 37");
}

static void follow_goals(vmg_session *s, vmg_plan *plan, const vmg_trap *hit) {
    if (hit && hit->tag != AT_DIRECTIVE)
        select_engine(s);
    bool is_bytecode = hit && hit->tag == AT_BYTECODE;
    bool has_new_code = hit && !is_bytecode && follow_loading(s, plan, hit->tag);
    VMG_EACH_GOAL(goal, plan) {
        if (!(OWN_KINDS >> goal->kind & 1))
            continue;
        if (is_bytecode && is_watching(goal, hit->address) && is_dispatching(s))
            vmg_reach_goal(goal, "");
        if (has_new_code && (!goal->data[GP_IS_PLACED] || goal->data[GP_WATCH_COUNT]))
            find_goal(s, plan, goal);
        add_traps(s, plan, goal);
    }
}

static const vmg_stop_decoder stops = {
    .size = sizeof stops,
    .kinds = OWN_KINDS,
    .confirmed_kinds = VMG_GOAL_BIT(RAISE) | VMG_GOAL_BIT(UNCAUGHT),
    .find = find_goal,
    .confirm = gp_confirm_raise,
    .follow = follow_goals,
    .ports = &gp_ports,
};
VMG_STOP_DECODER("gprolog", stops);
