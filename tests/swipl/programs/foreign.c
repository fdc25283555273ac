/* Foreign predicates: a place to stop, calls back into Prolog, and a crash. */
#include <SWI-Prolog.h>

install_t install(void);

static volatile int stops;

static __attribute__((noinline)) foreign_t here(term_t name) {
    stops += name != 0;
    return TRUE;
}

static __attribute__((noinline)) foreign_t via_c(term_t goal) {
    foreign_t result = (foreign_t)PL_call(goal, NULL);
    stops++;
    return result;
}

/* Stops while a query is open but not begun, and while it is between its solutions. */
static __attribute__((noinline)) foreign_t each_solution(term_t goal) {
    qid_t query = PL_open_query(NULL, PL_Q_NORMAL, PL_predicate("call", 1, "system"), goal);
    here(goal);
    if (PL_next_solution(query))
        here(goal);
    PL_close_query(query);
    return TRUE;
}

static __attribute__((noinline)) foreign_t with_handles(term_t term) {
    term_t first = PL_new_term_ref();
    volatile atom_t name = PL_new_atom("two words");
    volatile functor_t pair = PL_new_functor(name, 2);
    foreign_t result = PL_get_arg(1, term, first) && here(first);
    return result && pair;
}

static __attribute__((noinline)) foreign_t crash(term_t reason) {
    *(volatile term_t *)8 = reason; /* NOLINT */
    return TRUE;
}

install_t install(void) {
    PL_register_foreign("here", 1, here, 0);
    PL_register_foreign("via_c", 1, via_c, PL_FA_META, "0");
    PL_register_foreign("each_solution", 1, each_solution, PL_FA_META, "0");
    PL_register_foreign("with_handles", 1, with_handles, 0);
    PL_register_foreign("crash", 1, crash, 0);
}
