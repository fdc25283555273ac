/* What the walks of frames and choice points share. */
#include "frames.h"

/* A wrapped or thread-local predicate runs as a copy of itself. A table's answers are a clause. */
static bool is_clause_of(vmg_reader *r, const sw_clause *clause, const sw_predicate *predicate) {
    sw_predicate own;
    sw_instruction first;
    return (sw_read_predicate(r, clause->predicate, &own) && own.functor == predicate->functor) ||
           (sw_decode(r, clause->code, &first) && first.effect == SW_ENTERS_TRIE);
}

static sw_fault examine(vmg_reader *r, sw_activation *a) {
    sw_predicate predicate;
    sw_instruction instruction;
    sw_clause clause;
    if (!sw_read_predicate(r, a->predicate, &predicate))
        return SW_NO_PREDICATE;
    a->cells = a->variables = a->arity = (unsigned)predicate.arity;
    /* A foreign predicate keeps its own state in place of a clause. */
    a->is_foreign = predicate.flags & SW_PREDICATE_IS_FOREIGN;
    if (!a->is_foreign && a->reference) {
        if (!sw_read_clause(r, vmg_get_word(r, a->reference + SW_REFERENCE_CLAUSE), &clause))
            return SW_NO_CLAUSE;
        if (!is_clause_of(r, &clause, &predicate))
            return SW_OTHERS_CLAUSE;
        a->clause = clause.address;
        a->variables = clause.variables > a->arity ? clause.variables : a->arity;
        a->cells = clause.cells > a->arity ? clause.cells : a->arity;
        a->is_in_clause = a->pc >= clause.code && a->pc < clause.end;
    }
    if (a->pc && !sw_decode(r, a->pc, &instruction))
        return SW_NO_INSTRUCTION;
    vmg_reader search = vmg_probing(r->session);
    /* Outside its clause it may be at one of the runtime's own instructions, as in a wakeup. */
    return a->pc && a->clause && !a->is_in_clause && instruction.effect != SW_TRIES_NEXT_CLAUSE &&
                   sw_find_clause(&search, a->pc, &clause)
               ? SW_OTHERS_INSTRUCTION
               : SW_SOUND;
}

sw_fault sw_activation_of(vmg_session *s, vmg_word pc, vmg_word reference, vmg_word predicate,
                          sw_activation *found) {
    sw_activation *known = sw_memo_for(sw_frames_of(s), pc, reference, predicate);
    if (sw_is_memo_of(known, pc, reference, predicate)) {
        *found = *known;
        return SW_SOUND;
    }
    *found = (sw_activation){.pc = pc, .reference = reference, .predicate = predicate};
    vmg_reader r = vmg_probing(s);
    sw_fault fault = examine(&r, found);
    found->unreadable = r.failed_at;
    if (r.failed)
        return fault == SW_NO_INSTRUCTION ? SW_UNREADABLE_CODE : SW_UNREADABLE_OWNER;
    if (!fault)
        *known = *found;
    return fault;
}

static const char *fault_text(sw_fault fault) {
    static const char *const texts[] = {
        [SW_NO_PREDICATE] = "names no predicate",
        [SW_NO_CLAUSE] = "names no clause",
        [SW_OTHERS_CLAUSE] = "names a clause of another predicate",
        [SW_UNREADABLE_OWNER] = "names a predicate or clause that is unreadable",
        [SW_UNREADABLE_CODE] = "resumes in unreadable memory",
        [SW_NO_INSTRUCTION] = "resumes at no instruction",
        [SW_OTHERS_INSTRUCTION] = "resumes in another clause than its frame runs"};
    return texts[fault];
}

static const char *return_fault_text(sw_fault fault) {
    return fault == SW_OTHERS_INSTRUCTION ? "returns into another clause than its parent runs"
           : fault == SW_UNREADABLE_CODE  ? "returns into unreadable memory"
                                          : "returns to no instruction";
}

vmg_step sw_damaged(vmg_session *s, const char *what, vmg_word address, const char *complaint) {
    char place[64];
    vmg_text text = VMG_TEXT(place);
    vmg_print_address(s, &text, address);
    vmg_problem(s, address, "the %s at %s %s", what, place, complaint);
    return VMG_STEP_DAMAGED;
}

vmg_step sw_faulty(vmg_session *s, const char *what, vmg_word address, sw_fault fault,
                   const sw_activation *a, bool returns) {
    sw_damaged(s, what, address, (returns ? return_fault_text : fault_text)(fault));
    if (fault == SW_UNREADABLE_OWNER || fault == SW_UNREADABLE_CODE)
        vmg_unreadable(s, a->unreadable, "that memory");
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
