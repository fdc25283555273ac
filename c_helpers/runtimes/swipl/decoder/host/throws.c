/* `vm catch`. Both throw/1 and the errors of C code go through PL_raise_exception(). */
#include "stops.h"

void sw_find_throws(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_word address;
    if (!vmg_symbol_named(s, "PL_raise_exception", &address)) {
        vmg_leave_pending(goal, "libswipl has not been loaded");
        return;
    }
    vmg_stop_at(plan, goal, address);
    vmg_describe_goal(goal, *goal->name ? "each throw of %s" : "each throw%s", goal->name);
}

/* By its own name, or for error(Formal, _) by that of Formal. */
static bool is_ball_named(vmg_reader *r, sw_term ball, const char *wanted) {
    const sw_engine *engine = sw_selected_engine(r->session);
    for (unsigned depth = 0; depth < 2 && sw_dereference(r, engine, &ball); depth++) {
        char name[256];
        vmg_text text = VMG_TEXT(name);
        sw_functor functor = {ball.word, 0};
        if ((ball.word & SW_TAG_MASK) == SW_COMPOUND)
            sw_open_compound(r, engine, ball.word, &functor);
        if (sw_print_text(r, &text, functor.name) && vmg_same(name, wanted))
            return true;
        if (functor.arity != 2 || !vmg_same(name, "error"))
            return false;
        ball = sw_term_in(r, sw_target(engine, ball.word) + SW_WORD);
    }
    return false;
}

bool sw_confirm_throw(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "an exception");
    const sw_engine *engine = sw_selected_engine(s);
    vmg_word handle;
    (void)address;
    /* C code that passes an exception on raises the engine's own handle again. */
    if (!engine->address || !vmg_c_argument(s, 0, &handle) || handle == engine->exception)
        return false;
    /* throw/1 leaves its argument above the top. */
    sw_term ball = sw_term_in(&r, engine->local.base + handle * SW_WORD);
    if (*goal->name && !is_ball_named(&r, ball, goal->name))
        return false;
    vmg_print(text, "throw of ");
    sw_write(&r, text, ball);
    return true;
}
