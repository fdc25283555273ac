/* Embeds SWI-Prolog, and stops before it starts, between queries, and after it has shut down. */
#include <SWI-Prolog.h>

static const char *volatile moment;

static __attribute__((noinline)) void pause_at(const char *name) {
    moment = name;
}

int main(int argc, char **argv) {
    char *options[] = {argv[0], "-q", "-f", "none", "--no-packs", NULL};
    PL_engine_t first;
    (void)argc;
    pause_at("before");
    if (!PL_initialise(5, options))
        return 1;
    term_t goal = PL_new_term_ref();
    if (!PL_chars_to_term("member(X, [one(1), two(2)])", goal))
        return 1;
    pause_at("idle");
    qid_t query = PL_open_query(NULL, PL_Q_NORMAL, PL_predicate("call", 1, "system"), goal);
    pause_at("open");
    if (!PL_next_solution(query))
        return 1;
    pause_at("solved");
    PL_engine_t second = PL_create_engine(NULL);
    PL_set_engine(second, &first);
    pause_at("switched");
    PL_set_engine(first, NULL);
    PL_destroy_engine(second);
    PL_close_query(query);
    PL_cleanup(0);
    pause_at("after");
    return 0;
}
