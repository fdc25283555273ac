/* Finds the consulted clause that holds a bytecode address, and its state there. */
#include "code.h"

enum { LONGEST_CLAUSE = 1 << 22, MOST_CLAUSES = 1 << 26 };

static bool sets(const gp_bytecode *now, unsigned operand) {
    return now->opcode->effects & GP_SETS_OPERAND && now->opcode->operand == operand;
}

static void apply_to_registers(const gp_bytecode *now, gp_point *point) {
    if (now->opcode->effects & GP_SETS_ARGUMENT)
        gp_note_x(point, now->argument);
    if (sets(now, GP_X_OPERAND))
        gp_note_x(point, now->field);
}

static void apply(const gp_bytecode *now, gp_point *point) {
    unsigned effects = now->opcode->effects;
    point->is_return = false;
    apply_to_registers(now, point);
    if (sets(now, GP_Y_OPERAND))
        gp_note_y(point, now->field);
    if (effects & GP_ALLOCATES)
        point->variables = now->field;
    if (effects & (GP_ALLOCATES | GP_DEALLOCATES))
        point->has_environment = effects & GP_ALLOCATES;
    if (effects & GP_CALLS)
        gp_note_return(point);
}

vmg_word gp_bytecode_after(vmg_session *s, vmg_word address, unsigned *variables) {
    gp_bytecode now;
    if (!gp_decode_bytecode(s, address, &now))
        return address;
    if (now.opcode->effects & GP_ALLOCATES)
        *variables = now.field;
    return now.next;
}

bool gp_is_within_limit(vmg_session *s, vmg_word start, vmg_word address) {
    return address - start <= LONGEST_CLAUSE ||
           vmg_problem(s, start, "a clause's bytecode is longer than the limit of %d bytes",
                       LONGEST_CLAUSE);
}

typedef struct clause_search {
    gp_search nearest;
    vmg_word budget;
} clause_search;

/* A predicate or a clause is linked in before it is filled, so a fault here counts only when some
 * clause is then not found. */
static bool index_clauses(vmg_session *s, const gp_predicate *predicate, void *context) {
    clause_search *search = context;
    vmg_reader probe = vmg_probing(s);
    gp_clauses each = gp_clauses_of(&probe, predicate);
    for (each.nodes.limit = search->budget; gp_next_clause(&each);)
        gp_offer_row(s, &search->nearest, (gp_indexed){each.code, predicate->element, each.number});
    search->budget -= each.nodes.count;
    if (probe.failed)
        gp_state_of(s)->broken_clauses = probe.failed_at;
    return true;
}

/* The emulator may be anywhere in an instruction, so what that writes is neither old nor new. */
static void forget_outputs(vmg_session *s, vmg_word address, gp_point *point) {
    gp_point outputs = {0};
    gp_bytecode now;
    if (gp_decode_bytecode(s, address, &now))
        apply_to_registers(&now, &outputs);
    for (unsigned i = 0; i < GP_X_REGISTERS / 64; i++) {
        point->x_written[i] |= outputs.x_written[i];
        point->x_set[i] &= ~outputs.x_written[i];
    }
}

/* The table has one position for all the files of a predicate, but each clause knows its file. */
static void take_own_file(vmg_session *s, vmg_word code, gp_predicate *predicate) {
    vmg_reader reader = vmg_reading(s, "the clauses of a predicate");
    for (gp_clauses each = gp_clauses_of(&reader, predicate); gp_next_clause(&each);) {
        vmg_word file = each.code == code
                            ? vmg_get_unsigned(&reader, each.nodes.node + GP_CLAUSE_FILE, 4)
                            : predicate->file;
        if (file != predicate->file) {
            predicate->file = file;
            predicate->line = 0;
        }
    }
}

static bool replay(vmg_session *s, gp_indexed clause, vmg_word address, gp_point *point) {
    *point = (gp_point){.clause = clause.clause,
                        .start = clause.code,
                        .is_bytecode = true,
                        .procedure.entry = clause.code};
    if (!clause.code || !gp_read_predicate(s, clause.element, &point->procedure.predicate))
        return false;
    if (point->procedure.predicate.properties & GP_IS_MULTIFILE)
        take_own_file(s, clause.code, &point->procedure.predicate);
    gp_begin_clause(point);
    gp_bytecode now = {.next = clause.code};
    while (now.next < address) {
        if (!gp_is_within_limit(s, clause.code, now.next) ||
            !gp_decode_bytecode(s, now.next, &now) || now.opcode->effects & GP_ENDS_CLAUSE)
            return false;
        apply(&now, point);
    }
    return point->is_boundary = now.next == address;
}

bool gp_bytecode_point(vmg_session *s, vmg_word address, gp_point *point) {
    gp_state *state = gp_state_of(s);
    clause_search search = {.budget = MOST_CLAUSES};
    if (!address || address % GP_UNIT)
        return false;
    if (!gp_search_index(&state->bytecode_index, address, &search.nearest))
        gp_each_predicate(s, index_clauses, &search);
    if (!replay(s, search.nearest.before, address, point))
        return state->broken_clauses &&
               vmg_problem(s, state->broken_clauses,
                           "a list of clauses is unreadable, or does not end");
    forget_outputs(s, address, point);
    return true;
}

/* By name, because the address itself differs from run to run. Bit 0 is for the debugger. */
void gp_print_bytecode_address(vmg_session *s, vmg_text *text, vmg_word word) {
    vmg_word address = word & ~1ULL;
    gp_point point;
    if (!gp_bytecode_point(s, address, &point)) {
        vmg_print(text, "0x%llx", word);
        return;
    }
    gp_print_functor(s, text, point.procedure.predicate.functor);
    if (point.clause)
        vmg_print(text, " clause %u", point.clause);
    vmg_print(text, "+%llu", address - point.procedure.entry);
}
