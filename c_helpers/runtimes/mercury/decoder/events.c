/* The debugger's events, at which a layout describes the newest frame exactly. */
#include "code.h"

enum { REDO_LAYOUT_FRAMEVAR = 4, REDO_PORT = 2 };

vmg_word mercury_redo_layout(vmg_session *s, vmg_word frame) {
    vmg_word below = vmg_constant(s, MERCURY_FIXED_SIZE) - 1 + REDO_LAYOUT_FRAMEVAR;
    vmg_word layout = mercury_nondet_slot(s, frame, (unsigned)below);
    vmg_reader reader = vmg_reading(s, "the layout of a REDO event");
    return layout && mercury_field_number(&reader, layout, MERCURY_LABEL_PORT, 1) == REDO_PORT
               ? layout
               : 0;
}

/* The two labels share a C function where they are not functions themselves. */
static bool is_in_redo_code(vmg_session *s, vmg_word pc) {
    mercury_function function = {0};
    vmg_word entry = mercury_point_at(s, pc).entry;
    mercury_function_at(s, pc, &function);
    for (unsigned i = MERCURY_REDO_DEEP; i <= MERCURY_REDO_SHALLOW; i++)
        if (vmg_constant(s, i) &&
            (entry == vmg_constant(s, i) || mercury_function_holds(&function, vmg_constant(s, i))))
            return true;
    return false;
}

vmg_word mercury_current_event(vmg_session *s, vmg_word curfr, bool *is_redo) {
    const mercury_native *newest = &mercury_state_of(s)->newest;
    if (!newest->sp || !newest->pc || !mercury_has(s, MERCURY_HAS_RECORDS))
        return 0;
    *is_redo = newest->interrupted ? newest->pc == vmg_constant(s, MERCURY_REDO_DEEP) ||
                                         newest->pc == vmg_constant(s, MERCURY_REDO_SHALLOW)
                                   : is_in_redo_code(s, newest->pc);
    if (*is_redo)
        return mercury_redo_layout(s, mercury_nondet_slot(s, curfr, MERCURY_REDOFR));
    vmg_word layout = mercury_event_at(s, newest->pc);
    vmg_reader reader = vmg_reading(s, "the layout of an event");
    vmg_word entry = mercury_layout_entry(s, mercury_element(&reader, layout, 0));
    return entry && entry == mercury_point_at(s, newest->pc).entry ? layout : 0;
}

/* mdb puts the registers aside, and may have run Mercury code of its own since. */
bool mercury_debugger_is_running(vmg_session *s) {
    vmg_native_frame frame;
    vmg_symbol symbol;
    for (unsigned i = 0; i < mercury_state_of(s)->newest.level && vmg_native_frame_at(s, i, &frame);
         i++)
        if (vmg_symbol_at(s, frame.pc - 1, &symbol) && vmg_after(symbol.name, "MR_trace_event"))
            return true;
    return false;
}
