/* What each return address says about the environment that goes with it. */
#include "code.h"

bool gp_raises_errors(vmg_session *s, const gp_procedure *procedure) {
    char buffer[16];
    vmg_text text = VMG_TEXT(buffer);
    if (procedure->is_directive)
        return false;
    gp_print_name(s, &text, gp_atom_of(procedure->predicate.functor));
    const char *name = vmg_after(buffer, "$$") ? buffer + 1 : buffer; /* an auxiliary predicate */
    return vmg_after(name, "$pl_err") || vmg_after(name, "$throw") || vmg_same(name, "$unwind");
}

__attribute__((noinline)) void gp_learn_return(vmg_session *s, vmg_word address, bool is_bytecode,
                                               gp_return row[2]) {
    const gp_point *point = gp_point_of(s, address, is_bytecode ? address : 0, false);
    row[1] = row[0];
    *row = (gp_return){.address = address};
    if (point && point->is_boundary && point->is_return && point->has_environment) {
        row->first_set = point->y_set[0];
        row->variables = point->variables;
        row->sort = gp_raises_errors(s, &point->procedure) ? GP_RAISING_RETURN : GP_CLAUSE_RETURN;
    }
}
