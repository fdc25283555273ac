/* The clause at a native or bytecode address, and its name. */
#include "code.h"

const gp_point *gp_point_of(vmg_session *s, vmg_word pc, vmg_word bytecode, bool in_call) {
    gp_code_state *state = gp_code_of(s);
    vmg_word address = bytecode ? bytecode : pc;
    if (!state->has_point || state->point_address != address || state->point_in_call != in_call) {
        state->point_is_found = bytecode ? gp_bytecode_point(s, bytecode, &state->point)
                                         : gp_native_point(s, pc, in_call, &state->point);
        state->has_point = true;
        state->point_address = address;
        state->point_in_call = in_call;
    }
    return state->point_is_found ? &state->point : NULL;
}

/* The bytecode of a compiled dynamic clause only jumps to its machine code. */
const gp_point *gp_start_of_clause(vmg_session *s, vmg_word code, unsigned *number) {
    gp_bytecode first;
    const gp_point *point = gp_point_of(s, 0, code, false);
    *number = point ? point->clause : 0;
    if (!point || !gp_decode_bytecode(s, code, &first) ||
        first.opcode->operand != GP_NATIVE_OPERAND)
        return point;
    point = gp_point_of(s, gp_word_at(s, code + 2ULL * GP_UNIT, "bytecode"), 0, false);
    return point && gp_is_auxiliary(s, point->procedure.predicate.functor)
               ? point
               : gp_point_of(s, 0, code, false);
}

void gp_describe(vmg_session *s, const gp_procedure *procedure, vmg_site *site) {
    vmg_text name = VMG_TEXT(site->procedure), file = VMG_TEXT(site->file);
    if (procedure->is_directive)
        vmg_print(&name, "<directive>");
    else
        gp_print_functor(s, &name, procedure->predicate.functor);
    vmg_mark_cut(&name);
    gp_print_name(s, &file, procedure->predicate.file);
    site->line = file.length ? procedure->predicate.line : 0;
    site->line_is_of_procedure = true;
}
