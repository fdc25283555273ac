/* The instructions of consulted code. Each is one or more units, and starts with its opcode. */
#include "code.h"

/* Short names, for the table alone. */
enum { NONE = GP_NO_OPERAND, X = GP_X_OPERAND, Y = GP_Y_OPERAND };
enum { NUMBER = GP_SHORT_NUMBER, ATOM = GP_SHORT_ATOM };
enum { GET = GP_HAS_ARGUMENT, PUT = GP_HAS_ARGUMENT | GP_SETS_ARGUMENT, SET = GP_SETS_OPERAND };

/* By opcode, with the names that pl2wam gives them. */
static const gp_opcode opcodes[] = {
    {"get_variable", X, GET | SET},
    {"get_variable", Y, GET | SET},
    {"get_value", X, GET},
    {"get_value", Y, GET},
    {"get_atom", ATOM, GET},
    {"get_atom", GP_LONG_ATOM, GET},
    {"get_integer", NUMBER, GET},
    {"get_integer", GP_LONG_NUMBER, GET},
    {"get_float", GP_FLOAT_OPERAND, GET},
    {"get_nil", NONE, GET},
    {"get_list", NONE, GET},
    {"get_structure", GP_FUNCTOR_OPERAND, GET},
    {"put_variable", X, PUT | SET},
    {"put_variable", Y, PUT | SET},
    {"put_void", NONE, PUT},
    {"put_value", X, PUT},
    {"put_value", Y, PUT},
    {"put_unsafe_value", Y, PUT},
    {"put_atom", ATOM, PUT},
    {"put_atom", GP_LONG_ATOM, PUT},
    {"put_integer", NUMBER, PUT},
    {"put_integer", GP_LONG_NUMBER, PUT},
    {"put_float", GP_FLOAT_OPERAND, PUT},
    {"put_nil", NONE, PUT},
    {"put_list", NONE, PUT},
    {"put_structure", GP_FUNCTOR_OPERAND, PUT},
    {"math_load_value", X, PUT},
    {"math_load_value", Y, PUT},
    {"unify_variable", X, SET},
    {"unify_variable", Y, SET},
    {"unify_void", NUMBER, 0},
    {"unify_value", X, 0},
    {"unify_value", Y, 0},
    {"unify_local_value", X, 0},
    {"unify_local_value", Y, 0},
    {"unify_atom", ATOM, 0},
    {"unify_atom", GP_LONG_ATOM, 0},
    {"unify_integer", NUMBER, 0},
    {"unify_integer", GP_LONG_NUMBER, 0},
    {"unify_nil", NONE, 0},
    {"unify_list", NONE, 0},
    {"unify_structure", GP_FUNCTOR_OPERAND, 0},
    {"allocate", NUMBER, GP_ALLOCATES},
    {"deallocate", NONE, GP_DEALLOCATES},
    {"call", GP_PREDICATE_OPERAND, GP_CALLS},
    {"call", GP_NATIVE_OPERAND, GP_CALLS},
    {"execute", GP_PREDICATE_OPERAND, GP_ENDS_CLAUSE},
    {"execute", GP_NATIVE_OPERAND, GP_ENDS_CLAUSE},
    {"proceed", NONE, GP_ENDS_CLAUSE},
    {"fail", NONE, GP_ENDS_CLAUSE},
    {"get_current_choice", X, SET},
    {"get_current_choice", Y, SET},
    {"cut", X, 0},
    {"cut", Y, 0},
    {"soft_cut", X, 0},
    {"soft_cut", Y, 0},
};

static const unsigned char later_units[] = {
    [GP_LONG_ATOM] = 1,     [GP_FUNCTOR_OPERAND] = 1,   [GP_LONG_NUMBER] = 2,
    [GP_FLOAT_OPERAND] = 2, [GP_PREDICATE_OPERAND] = 2, [GP_NATIVE_OPERAND] = 3};

bool gp_decode_bytecode(vmg_session *s, vmg_word address, gp_bytecode *found) {
    vmg_reader code = vmg_reading(s, "the bytecode of a clause");
    unsigned first = (unsigned)vmg_get_unsigned(&code, address, GP_UNIT);
    if (code.failed || (first & 0xff) >= sizeof opcodes / sizeof *opcodes)
        return false;
    const gp_opcode *opcode = &opcodes[first & 0xff];
    *found = (gp_bytecode){
        .opcode = opcode,
        .argument = first >> 8 & 0xff,
        .field = first >> (opcode->effects & GP_HAS_ARGUMENT ? 16 : 8),
        .next = address + GP_UNIT * (1ULL + later_units[opcode->operand]),
    };
    return true;
}
