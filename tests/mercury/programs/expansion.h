/* A term as the runtime takes it apart for mdb, in JSON: its functor in hexadecimal, then its
 * arguments. */
#include "mercury_deconstruct.h"

static void print_expansion(FILE *file, MR_TypeInfo type, MR_Word value) {
    MR_ExpandFunctorOnlyInfo top;
    MR_expand_functor_only(type, &value, MR_NONCANON_CC, &top);
    fprintf(file, "[\"");
    for (const char *byte = top.functor_only; *byte; byte++)
        fprintf(file, "%02x", (unsigned char)*byte);
    fprintf(file, "\"");
    for (int i = 0; i < top.arity; i++) {
        MR_ExpandChosenArgOnlyInfo argument;
        MR_expand_chosen_arg_only(type, &value, MR_NONCANON_CC, i, &argument);
        fprintf(file, ", ");
        print_expansion(file, argument.chosen_arg_type_info, argument.chosen_arg_term);
    }
    fprintf(file, "]");
}
