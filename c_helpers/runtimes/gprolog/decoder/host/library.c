/* The runtime's own predicates. */
#include "control.h"

typedef struct library_search {
    gp_wanted *wanted;
    size_t count;
} library_search;

static bool compare_names(vmg_session *s, const gp_predicate *predicate, void *context) {
    const library_search *search = context;
    char name[48];
    vmg_text text = VMG_TEXT(name);
    if (!(predicate->properties & GP_IS_BUILT_IN))
        return true;
    gp_print_functor(s, &text, predicate->functor);
    for (size_t i = 0; i < search->count; i++)
        if (vmg_same(name, search->wanted[i].name))
            search->wanted[i].code = predicate->code;
    return true;
}

void gp_find_library(vmg_session *s, gp_wanted *wanted, size_t count) {
    if (gp_state_of(s)->bank)
        gp_each_predicate(s, compare_names, &(library_search){wanted, count});
}

/* An auxiliary predicate has no properties of its own, and follows the one that it is made of. */
bool gp_is_library(vmg_session *s, gp_predicate predicate) {
    gp_predicate before;
    vmg_word next;
    while (predicate.code && gp_is_auxiliary(s, predicate.functor) &&
           gp_predicate_before(s, predicate.code - 1, &before, &next) &&
           before.file == predicate.file && before.code < predicate.code)
        predicate = before;
    return predicate.properties & GP_IS_BUILT_IN;
}

vmg_word gp_x_register(vmg_session *s, unsigned index) {
    return gp_word_at(s, gp_state_of(s)->bank + index * GP_WORD, "the register bank");
}
