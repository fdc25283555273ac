/* The names that people type for the predicates that implement built-ins and control constructs. */
#include "code.h"

enum { CONSTRUCTS = 3 };

/* By how the runtime's name starts. The first that fits is taken. */
static const struct {
    char start[22];
    char typed[22];
} familiar[] = {
    {"'$throw_internal'/", "throw/1"},
    {"'$catch_internal'/", "catch/3"},
    {"'$call'/", "call/1"},
    {"'$throw", "throw/1"},
    {"'$unwind'", "throw/1"},
    {"'$catch", "catch/3"},
    {"'$call_internal", "call/1"},
    {"'$call1'", "call/1"},
    {"'$append_alt'", "append/3"},
    {"'$atom_concat_alt'", "atom_concat/3"},
    {"'$between_alt'", "between/3"},
    {"'$current_op_alt'", "current_op/3"},
    {"'$current_predicate_a", "current_predicate/1"},
    {"'$current_prolog_flag", "current_prolog_flag/2"},
    {"'$indomain_alt'", "fd_labeling/2"},
    {"'$length_alt'", "length/2"},
    {"'$member_alt'", "member/2"},
    {"'$reverse_alt'", "reverse/2"},
    {"'$sub_atom_alt'", "sub_atom/5"},
};

static const char *among_first(size_t count, const char *procedure) {
    for (size_t i = 0; i < count; i++)
        if (vmg_after(procedure, familiar[i].start))
            return familiar[i].typed;
    return NULL;
}

const char *gp_familiar_name(const char *procedure) {
    return among_first(sizeof familiar / sizeof *familiar, procedure);
}

const char *gp_construct_entered_at(const char *procedure) {
    return among_first(CONSTRUCTS, procedure);
}
