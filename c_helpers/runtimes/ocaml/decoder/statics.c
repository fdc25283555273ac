/* Finds the runtime's static variables, whose symbols strip removes, in the code of exported
 * functions that use them. */
#include "ocaml.h"

enum { SEARCHED_BYTES = 192, RELATIVE_MASK = 0xC7, RELATIVE = 0x05 };
enum { ADD = 0x03, STORE = 0x89, LOAD = 0x8B, LOAD_ADDRESS = 0x8D };

vmg_word ocaml_static_in(vmg_reader *r, vmg_word function,
                         bool (*suits)(vmg_reader *probe, vmg_word address)) {
    for (vmg_word pc = function; function && pc < function + SEARCHED_BYTES && !r->failed; pc++) {
        vmg_word opcode = vmg_get_unsigned(r, pc, 1);
        if ((opcode != ADD && opcode != STORE && opcode != LOAD && opcode != LOAD_ADDRESS) ||
            (vmg_get_unsigned(r, pc + 1, 1) & RELATIVE_MASK) != RELATIVE)
            continue;
        vmg_reader probe = vmg_probing(r->session);
        vmg_word address = ocaml_relative_operand(r, pc + 2, 4);
        vmg_get_unsigned(&probe, address, 1);
        if ((!suits || suits(&probe, address)) && !probe.failed && !r->failed)
            return address;
    }
    return 0;
}

vmg_word ocaml_static(vmg_reader *r, unsigned function,
                      bool (*suits)(vmg_reader *probe, vmg_word address)) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    unsigned index = function - OCAML_USES_DOMAINS;
    if (!(memo->sought_statics >> index & 1)) {
        memo->statics[index] = ocaml_static_in(r, vmg_constant(r->session, function), suits);
        memo->sought_statics |= (unsigned)!r->failed << index;
    }
    return memo->statics[index];
}
