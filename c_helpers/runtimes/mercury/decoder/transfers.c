/* Recognises the instruction that reports an event, whose layout is only an argument of MR_trace,
 * and the one that calls a procedure. */
#include "code.h"

/* Until it is first called, a function of another file has no address, but a stub in this one. */
static bool may_be_unbound(mercury_sweep *sweep, vmg_word callee) {
    mercury_function own, other;
    vmg_session *s = sweep->reader.session;
    return callee != mercury_constant_in(&sweep->target) &&
           mercury_function_at(s, sweep->at, &own) && mercury_function_at(s, callee, &other) &&
           own.table == other.table;
}

static bool is_layout_of_own_label(mercury_sweep *sweep, vmg_word layout) {
    vmg_session *s = sweep->reader.session;
    vmg_reader probe = vmg_probing(s);
    vmg_word entry = mercury_element(&probe, mercury_element(&probe, layout, 0), 0);
    return entry && entry == mercury_point_at(s, sweep->at).entry;
}

vmg_word mercury_event_of(mercury_sweep *sweep) {
    vmg_session *s = sweep->reader.session;
    vmg_word layout = mercury_constant_in(&sweep->registers[MERCURY_RDI]);
    if (sweep->effect != MERCURY_CALLS || !layout || !vmg_constant(s, MERCURY_TRACE))
        return 0;
    vmg_word callee = mercury_destination(sweep);
    bool is_event = callee == vmg_constant(s, MERCURY_TRACE) ||
                    callee == vmg_constant(s, MERCURY_USER_TRACE) ||
                    (may_be_unbound(sweep, callee) && is_layout_of_own_label(sweep, layout));
    return is_event ? layout : 0;
}

/* A jump within the module is a call only if it is to the entry. */
vmg_word mercury_call_of(mercury_sweep *sweep, const mercury_function *module) {
    vmg_word target = mercury_constant_in(&sweep->target);
    return sweep->effect == MERCURY_JUMPS && mercury_function_holds(module, sweep->returns_to) &&
                   (!mercury_function_holds(module, target) ||
                    target == mercury_point_at(sweep->reader.session, sweep->at).entry)
               ? sweep->returns_to
               : 0;
}

static bool sweep_up_to(vmg_session *s, vmg_word pc, mercury_function *function,
                        mercury_sweep *sweep) {
    if (!mercury_function_at(s, pc, function))
        return false;
    mercury_begin_sweep(s, sweep, function->start, function->end);
    while (sweep->next <= pc)
        if (!mercury_sweep_next(sweep))
            return false;
    return true;
}

/* The C compiler may let several events share one call. */
static bool is_joined_between(vmg_session *s, const mercury_function *function, vmg_word after,
                              vmg_word last) {
    mercury_sweep sweep;
    mercury_begin_sweep(s, &sweep, function->start, function->end);
    while (mercury_sweep_next(&sweep)) {
        vmg_word target = mercury_constant_in(&sweep.target);
        if ((sweep.effect == MERCURY_JUMPS || sweep.effect == MERCURY_BRANCHES) && target > after &&
            target <= last)
            return true;
    }
    return sweep.next != function->end;
}

vmg_word mercury_event_at(vmg_session *s, vmg_word pc) {
    mercury_function function;
    mercury_sweep sweep;
    vmg_word layout = sweep_up_to(s, pc, &function, &sweep) ? mercury_event_of(&sweep) : 0;
    return layout && !is_joined_between(s, &function, sweep.registers[MERCURY_RDI].since, sweep.at)
               ? layout
               : 0;
}

/* Whichever way it was reached, succip now says where this call returns. */
vmg_word mercury_call_at(vmg_session *s, vmg_word pc) {
    mercury_function function;
    mercury_sweep sweep;
    vmg_word succip = 0;
    return vmg_constant(s, MERCURY_SP_REGISTER) && vmg_register_word(s, "succip", &succip) &&
                   sweep_up_to(s, pc, &function, &sweep) &&
                   mercury_call_of(&sweep, &function) == succip
               ? succip
               : 0;
}
