/* What the walks of frames and choice points share. */
#include "frames.h"

static sw_fault examine(vmg_session *s, sw_activation *a) {
    vmg_reader r = vmg_probing(s);
    sw_predicate predicate;
    sw_instruction instruction;
    sw_clause clause;
    if (!sw_read_predicate(&r, a->predicate, &predicate))
        return SW_NO_PREDICATE;
    a->cells = a->variables = a->arity = (unsigned)predicate.arity;
    /* A foreign predicate keeps its own state in place of a clause. */
    a->is_foreign = predicate.flags & SW_PREDICATE_IS_FOREIGN;
    if (!a->is_foreign && a->reference) {
        if (!sw_read_clause(&r, vmg_get_word(&r, a->reference + SW_REFERENCE_CLAUSE), &clause))
            return SW_NO_CLAUSE;
        a->clause = clause.address;
        a->variables = clause.variables > a->arity ? clause.variables : a->arity;
        a->cells = clause.cells > a->arity ? clause.cells : a->arity;
        a->is_in_clause = a->pc >= clause.code && a->pc < clause.end;
    }
    /* Outside its clause it may be at one of the runtime's own instructions, as in a wakeup. */
    return !a->pc || sw_decode(&r, a->pc, &instruction) ? SW_SOUND : SW_NO_INSTRUCTION;
}

sw_fault sw_activation_of(vmg_session *s, vmg_word pc, vmg_word reference, vmg_word predicate,
                          sw_activation *found) {
    sw_activation *known = sw_memo_for(sw_frames_of(s), pc, reference, predicate);
    if (sw_is_memo_of(known, pc, reference, predicate)) {
        *found = *known;
        return SW_SOUND;
    }
    *found = (sw_activation){.pc = pc, .reference = reference, .predicate = predicate};
    sw_fault fault = examine(s, found);
    if (!fault)
        *known = *found;
    return fault;
}

const char *sw_fault_text(sw_fault fault) {
    return fault == SW_NO_PREDICATE ? "names no predicate"
           : fault == SW_NO_CLAUSE  ? "names no clause"
                                    : "resumes at no instruction";
}

vmg_step sw_damaged(vmg_session *s, const char *what, vmg_word address, const char *complaint) {
    char place[64];
    vmg_text text = VMG_TEXT(place);
    vmg_print_address(s, &text, address);
    vmg_problem(s, address, "the %s at %s %s", what, place, complaint);
    return VMG_STEP_DAMAGED;
}

bool sw_begin_walk(vmg_session *s, vmg_cursor *cursor) {
    const sw_engine *engine = sw_selected_engine(s);
    if (engine->condition == SW_MOVING)
        return vmg_note(s, "an engine's stacks are being moved, so they are not read");
    if (engine->condition == SW_COLLECTED)
        vmg_note(s, "an engine is collecting garbage, so its terms are not read");
    cursor->data[SW_LIMIT] = engine->local.end;
    return engine->condition != SW_UNREADABLE;
}
