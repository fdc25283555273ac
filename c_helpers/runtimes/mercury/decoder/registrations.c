/* Nothing in a program's data ties a label to its layout. Each module has code that would enter the
 * pair in the label tables, and it seldom has run. So the arguments of its calls are read from it.
 */
#include "code.h"

enum { FARTHEST_MODULE = 2048 }; /* in functions, where each label is one */

/* MR_insert_internal_label(name, label, layout), or the like for an entry. The search ends after
 * so many branches. */
static bool next_registration(mercury_sweep *sweep, unsigned branches, vmg_word *label,
                              vmg_word *layout) {
    while (mercury_sweep_next(sweep) && (sweep->effect != MERCURY_BRANCHES || branches--)) {
        *label = mercury_constant_in(&sweep->registers[MERCURY_RSI]);
        *layout = mercury_constant_in(&sweep->registers[MERCURY_RDX]);
        if ((sweep->effect == MERCURY_CALLS || sweep->effect == MERCURY_JUMPS) && *label && *layout)
            return true;
    }
    return false;
}

/* A label's layout begins with its procedure's, and that with the procedure's entry. */
static mercury_row registered(vmg_session *s, vmg_word label, vmg_word layout) {
    vmg_reader reader = vmg_reading(s, "a Mercury layout");
    vmg_word first = mercury_element(&reader, layout, 0);
    if (first == label)
        return (mercury_row){.address = label, .procedure_layout = layout, .is_entry = true};
    if (!vmg_is_code(s, mercury_element(&reader, first, 0)))
        return (mercury_row){0};
    return (mercury_row){.address = label, .layout = layout, .procedure_layout = first};
}

/* A module's prologue passes the label at which its registrations begin. */
static void begin_at_registrations(vmg_session *s, mercury_sweep *sweep,
                                   const mercury_function *module) {
    mercury_begin_sweep(s, sweep, module->start, module->end);
    while (mercury_sweep_next(sweep) && sweep->effect != MERCURY_CALLS)
        continue;
    vmg_word start = mercury_constant_in(&sweep->registers[MERCURY_RDI]);
    mercury_begin_sweep(s, sweep, start, mercury_function_holds(module, start) ? module->end : 0);
}

static void search_module(vmg_session *s, const mercury_function *module, vmg_word address,
                          mercury_row *row) {
    mercury_sweep sweep;
    vmg_word label = 0, layout = 0, procedure = 0;
    bool is_shared = false;
    begin_at_registrations(s, &sweep, module);
    while (next_registration(&sweep, 0, &label, &layout) && mercury_function_holds(module, label)) {
        mercury_row found = registered(s, label, layout);
        if (label == address && found.address) {
            *row = found;
            return;
        }
        is_shared |= procedure && procedure != found.procedure_layout;
        procedure = found.procedure_layout;
    }
    row->procedure_layout = is_shared ? 0 : procedure;
}

static bool function_registers(vmg_session *s, const mercury_function *own, vmg_word index,
                               mercury_row *row) {
    mercury_function other;
    mercury_sweep sweep;
    vmg_word label = 0, layout = 0;
    if (!mercury_function_numbered(s, own->table, index, &other))
        return false;
    mercury_begin_sweep(s, &sweep, other.start, other.end);
    /* They may have been inlined after a test of whether they have been made. */
    while (next_registration(&sweep, 1, &label, &layout)) {
        if (label == own->start) {
            *row = registered(s, label, layout);
            return true;
        }
    }
    return false;
}

void mercury_registered_row(vmg_session *s, vmg_word address, mercury_row *row) {
    mercury_function own;
    if (mercury_module_at(s, address, &own))
        search_module(s, &own, address, row);
    if (mercury_has(s, MERCURY_HAS_ASM_LABELS) || !mercury_has(s, MERCURY_HAS_LAYOUTS) ||
        !mercury_function_at(s, address, &own))
        return;
    for (vmg_word distance = 1; distance <= FARTHEST_MODULE; distance++)
        if (function_registers(s, &own, own.index - distance, row) ||
            function_registers(s, &own, own.index + distance, row))
            break;
    if (address != own.start)
        *row = (mercury_row){.procedure_layout = row->procedure_layout};
}

void mercury_visit_registered(vmg_session *s, const mercury_function *module,
                              void (*visit)(vmg_session *, const mercury_row *, void *),
                              void *context) {
    mercury_sweep sweep;
    vmg_word label = 0, layout = 0;
    begin_at_registrations(s, &sweep, module);
    while (next_registration(&sweep, 0, &label, &layout) && mercury_function_holds(module, label)) {
        mercury_row row = registered(s, label, layout);
        if (row.layout)
            visit(s, &row, context);
    }
}
