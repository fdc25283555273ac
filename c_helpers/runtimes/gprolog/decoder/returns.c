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

static __attribute__((noinline)) void learn(vmg_session *s, vmg_word address, bool is_bytecode,
                                            gp_return *row) {
    const gp_point *point = gp_point_of(s, address, is_bytecode ? address : 0, false);
    *row = (gp_return){.address = address};
    if (point && point->is_boundary && point->is_return && point->has_environment) {
        row->first_set = point->y_set[0];
        row->variables = point->variables;
        row->sort = gp_raises_errors(s, &point->procedure) ? GP_RAISING_RETURN : GP_CLAUSE_RETURN;
    }
}

const gp_return *gp_return_at(vmg_session *s, vmg_word address, bool is_bytecode) {
    gp_code_state *state = gp_code_of(s);
    gp_return *pair = &state->returns[gp_memo_row(state, address) & ~(size_t)1];
    if (pair[0].address == address)
        return &pair[0];
    if (pair[1].address != address) {
        pair[1] = pair[0];
        learn(s, address, is_bytecode, &pair[0]);
        return &pair[0];
    }
    return &pair[1];
}
