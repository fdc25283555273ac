/* vm catch.
 *
 * Every ball passes '$throw_internal'/2. But a built-in in C gets there by a long jump, which loses
 * the place of an inline goal. So its error is met before that jump, and its ball is sketched. */
#include "control.h"

enum { THROWER = GP_IS_PLACED + 1, HAS_MET_ERROR }; /* a goal's data */
enum { CALL_PROLOG_TO_LONG_JUMP = 0x180 };

/* Pl_Execute_A_Continuation. */
static vmg_word long_jump(vmg_session *s) {
    vmg_word address = vmg_constant(s, GP_CALL_PROLOG) + CALL_PROLOG_TO_LONG_JUMP;
    return gp_code_is(s, address, "48 83 ec 08 48 8b 05 .. .. .. .. 48 89 3d .. .. .. .. be 03")
               ? address
               : 0;
}

void gp_find_raise(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    gp_wanted thrower = {"'$throw_internal'/2", 0};
    gp_find_library(s, &thrower, 1);
    if (!(goal->data[GP_IS_PLACED] = goal->data[THROWER] = thrower.code)) {
        vmg_leave_pending(goal, "GNU Prolog has not started");
        return;
    }
    vmg_stop_at(plan, goal, thrower.code);
    if (long_jump(s))
        vmg_stop_at(plan, goal, long_jump(s));
    vmg_describe_goal(goal, "each %sexception%s%s",
                      goal->kind == VMG_GOAL_UNCAUGHT ? "uncaught " : "",
                      *goal->name ? " named " : "", goal->name);
}

/* '$pl_err_type'(A, B) throws error(type_error(A, B), Context), and so on. */
static bool sketch_error(vmg_session *s, vmg_kept_goal *ball) {
    char name[48], formal[48];
    vmg_text text = VMG_TEXT(name), formal_text = VMG_TEXT(formal);
    vmg_word code;
    const gp_point *point = vmg_c_argument(s, 0, &code) ? gp_point_of(s, code, 0, false) : NULL;
    vmg_word functor = point ? point->procedure.predicate.functor : 0;
    gp_print_name(s, &text, gp_atom_of(functor));
    const char *kind = vmg_after(name, "$pl_err_");
    if (!kind)
        return false;
    vmg_print(&formal_text, "%s_error", kind);
    gp_keep_call(s, ball, formal, gp_arity_of(functor));
    gp_wrap_as_error(s, ball);
    return true;
}

/* By its name, or its name and arity. */
static bool is_named(gp_cells *cells, vmg_word term, const char *typed) {
    char name[GP_LONGEST_TEXT];
    vmg_text text = VMG_TEXT(name);
    gp_atom atom;
    unsigned arity = 0;
    bool has_name =
        gp_dereference(cells, &term) &&
        ((term & GP_TAG_MASK) == GP_ATM ? gp_read_atom(cells->s, term >> GP_TAG_BITS, &atom)
                                        : (term & GP_TAG_MASK) == GP_STC &&
                                              gp_read_functor(cells, term - GP_STC, &atom, &arity));
    if (!has_name)
        return false;
    gp_print_atom(cells->s, &text, &atom);
    bool is_meant = vmg_same(name, typed) || gp_atom_is(cells->s, &atom, typed);
    vmg_print(&text, "/%u", arity);
    return is_meant || vmg_same(name, typed);
}

static bool is_of_type(gp_cells *cells, vmg_word ball, const char *type) {
    return !*type || is_named(cells, ball, type) ||
           (is_named(cells, ball, "error/2") && gp_dereference(cells, &ball) &&
            is_named(cells, ball - GP_STC + GP_WORD, type));
}

bool gp_confirm_raise(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text) {
    vmg_kept_goal kept;
    gp_cells cells;
    bool is_sketch = address != goal->data[THROWER], was_met = goal->data[HAS_MET_ERROR];
    goal->data[HAS_MET_ERROR] = false;
    if (is_sketch ? !sketch_error(s, &kept) : was_met)
        return false;
    if (!is_sketch)
        gp_keep_term(&kept, gp_x_register(s, 0));
    vmg_word ball = gp_term_of(s, &kept, &cells);
    if (is_named(&cells, ball, "$catch_sync") || !is_of_type(&cells, ball, goal->name))
        return false;
    gp_fate fate =
        goal->kind == VMG_GOAL_UNCAUGHT ? gp_fate_of(&cells, ball, is_sketch) : GP_UNCAUGHT;
    if (fate == GP_FATE_UNKNOWN && is_sketch)
        return false;
    goal->data[HAS_MET_ERROR] = is_sketch;
    vmg_print(text, "%s ",
              fate == GP_FATE_UNKNOWN           ? "perhaps uncaught"
              : goal->kind == VMG_GOAL_UNCAUGHT ? "uncaught"
                                                : "exception");
    gp_write_term(cells, ball, text);
    return fate != GP_CAUGHT;
}
