/* Tells OCaml code, the runtime's assembly and C apart. */
#include "ocaml.h"

enum { MOST_UNITS = 1 << 16 };

bool ocaml_may_be_unit(vmg_reader *r, unsigned table, vmg_word index) {
    return index < MOST_UNITS ||
           vmg_problem(r->session, vmg_constant(r->session, table),
                       "a table of units is longer than the limit of %d", MOST_UNITS);
}

bool ocaml_unit_at(vmg_reader *r, unsigned table, vmg_word address, ocaml_range *unit) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    ocaml_range *last =
        table == OCAML_CODE_SEGMENTS ? &memo->last_code_unit : &memo->last_data_unit;
    vmg_word row = vmg_constant(r->session, table);
    *unit = *last;
    for (unsigned i = 0; address < unit->start || address >= unit->end; i++) {
        unit->start = vmg_get_word(r, row);
        unit->end = vmg_get_word(r, row + OCAML_WORD);
        if (!unit->start || r->failed || !ocaml_may_be_unit(r, table, i))
            return false;
        row += 2 * OCAML_WORD;
    }
    *last = *unit;
    return true;
}

/* The assembly is in this order. A release lacks some of these, and OCAML_IN_C ends it. */
static ocaml_code assembly_at(vmg_session *s, vmg_word address) {
    static const struct {
        unsigned char symbol, code;
    } parts[] = {{OCAML_GROW_STACK, OCAML_IN_CALL_GLUE},
                 {OCAML_CALL_GC, OCAML_IN_CALL_GLUE},
                 {OCAML_START_PROGRAM, OCAML_IN_ENTRY_GLUE},
                 {OCAML_RAISE_EXN, OCAML_IN_RAISE},
                 {OCAML_RAISE_EXCEPTION, OCAML_IN_RAISE_FROM_C},
                 {OCAML_STACK_OVERFLOW, OCAML_IN_STACK_OVERFLOW},
                 {OCAML_CALLBACK, OCAML_IN_ENTRY_GLUE},
                 {OCAML_PERFORM, OCAML_IN_SWITCH},
                 {OCAML_BOUND_ERROR, OCAML_IN_CALL_GLUE},
                 {OCAML_ASSEMBLY_END, OCAML_IN_C}};
    for (unsigned i = sizeof parts / sizeof *parts; i--;) {
        vmg_word start = vmg_constant(s, parts[i].symbol);
        if (start && address >= start)
            return (ocaml_code)parts[i].code;
    }
    return OCAML_IN_C;
}

/* Units that Dynlink loaded are in no table that can be found, but they always have symbols. */
static bool is_plugin_code(vmg_session *s, vmg_word address) {
    vmg_symbol symbol;
    return vmg_is_code(s, address) && vmg_symbol_at(s, address, &symbol) &&
           ocaml_is_function_symbol(symbol.name);
}

ocaml_code ocaml_code_at(vmg_reader *r, vmg_word address) {
    ocaml_range unit;
    ocaml_code assembly = assembly_at(r->session, address);
    if (assembly != OCAML_IN_C)
        return assembly;
    if (ocaml_unit_at(r, OCAML_CODE_SEGMENTS, address, &unit) ||
        is_plugin_code(r->session, address))
        return OCAML_IN_OCAML;
    return OCAML_IN_C;
}
