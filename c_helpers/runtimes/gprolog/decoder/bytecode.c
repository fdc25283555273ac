/* Finds the consulted clause that holds a bytecode address, and its state there. */
#include "code.h"

enum { UNIT = 4, LONGEST_CLAUSE = 1 << 22, MOST_CLAUSES = 1 << 26, CLAUSE_ERASED_AT = 64 };

/* Two characters for each opcode, in order: its length in units, and what it does.
 *   a  sets the X register in its second byte      x, y  sets the X or Y in its upper half
 *   b, c  as a, and also as x or y                 X, Y  sets the X or Y in its upper three bytes
 *   [, ]  allocates, deallocates                   >  calls      .  ends the clause */
static const char opcodes[] = "1x1y1-1-1-2-1-3-3-1-1-2-"     /* get */
                              "1b1c1a1a1a1a1a2a1a3a3a1a1a2a" /* put */
                              "1a1a"                         /* load for arithmetic */
                              "1X1Y1-1-1-1-1-1-2-1-3-1-1-2-" /* unify */
                              "1[1]3>4>3.4.1.1."             /* control */
                              "1X1Y1-1-1-1-";                /* cut */

typedef struct instruction {
    uint32_t word;
    char effect;
    vmg_word next;
} instruction;

static bool decode(vmg_session *s, vmg_word address, instruction *found) {
    vmg_reader code = vmg_reading(s, "the bytecode of a clause");
    vmg_word word = vmg_get_unsigned(&code, address, UNIT);
    if (code.failed || (word & 0xff) >= sizeof opcodes / 2)
        return false;
    const char *row = opcodes + 2 * (word & 0xff);
    *found = (instruction){(uint32_t)word, row[1], address + UNIT * (vmg_word)(row[0] - '0')};
    return true;
}

static void apply_to_registers(const instruction *now, gp_point *point) {
    char effect = now->effect;
    if (effect == 'a' || effect == 'b' || effect == 'c')
        gp_note_x(point, now->word >> 8 & 0xff);
    if (effect == 'x' || effect == 'b' || effect == 'X')
        gp_note_x(point, now->word >> (effect == 'X' ? 8 : 16));
}

static void apply(const instruction *now, gp_point *point) {
    char effect = now->effect;
    point->is_return = false;
    apply_to_registers(now, point);
    if (effect == 'y' || effect == 'c' || effect == 'Y')
        gp_note_y(point, now->word >> (effect == 'Y' ? 8 : 16));
    if (effect == '[')
        point->variables = now->word >> 8;
    if (effect == '[' || effect == ']')
        point->has_environment = effect == '[';
    if (effect == '>')
        gp_note_return(point);
}

vmg_word gp_bytecode_after(vmg_session *s, vmg_word address, unsigned *variables) {
    instruction now;
    if (!decode(s, address, &now))
        return address;
    if (now.effect == '[')
        *variables = now.word >> 8;
    return now.next;
}

typedef struct clause_search {
    gp_search nearest;
    vmg_word budget;
} clause_search;

/* Erased clauses may still be running, but they have no number. A predicate or a clause is linked
 * in before it is filled, so a fault here counts only when some clause is then not found. */
static bool index_clauses(vmg_session *s, const gp_predicate *predicate, void *context) {
    clause_search *search = context;
    vmg_reader probe = vmg_probing(s);
    vmg_word ends[2];
    unsigned number = 0;
    if (!predicate->clauses)
        return true;
    vmg_get_words(&probe, predicate->clauses, ends, 2);
    vmg_list clauses = vmg_list_from(&probe, ends[0], 0);
    for (clauses.limit = search->budget; clauses.node != ends[1] && vmg_list_next(&clauses);) {
        bool is_erased = vmg_get_word(&probe, clauses.node + CLAUSE_ERASED_AT) != ~0ULL;
        vmg_word code = vmg_get_word(&probe, clauses.node + GP_CLAUSE_BYTECODE);
        gp_offer_row(s, &search->nearest,
                     (gp_indexed){code, predicate->element, is_erased ? 0 : ++number});
    }
    search->budget -= clauses.count;
    if (probe.failed)
        gp_state_of(s)->broken_clauses = probe.failed_at;
    return true;
}

/* The emulator may be anywhere in an instruction, so what that writes is neither old nor new. */
static void forget_outputs(vmg_session *s, vmg_word address, gp_point *point) {
    gp_point outputs = {0};
    instruction now;
    if (decode(s, address, &now))
        apply_to_registers(&now, &outputs);
    for (unsigned i = 0; i < GP_X_REGISTERS / 64; i++) {
        point->x_written[i] |= outputs.x_written[i];
        point->x_set[i] &= ~outputs.x_written[i];
    }
}

static bool replay(vmg_session *s, gp_indexed clause, vmg_word address, gp_point *point) {
    *point = (gp_point){.clause = clause.clause, .procedure.entry = clause.code};
    if (!clause.code || !gp_read_predicate(s, clause.element, &point->procedure.predicate))
        return false;
    gp_begin_clause(point);
    instruction now = {.next = clause.code};
    while (now.next < address) {
        if (now.next - clause.code > LONGEST_CLAUSE)
            return vmg_problem(s, clause.code,
                               "a clause's bytecode is longer than the limit of %d bytes",
                               LONGEST_CLAUSE);
        if (!decode(s, now.next, &now) || now.effect == '.')
            return false;
        apply(&now, point);
    }
    return point->is_boundary = now.next == address;
}

bool gp_bytecode_point(vmg_session *s, vmg_word address, gp_point *point) {
    gp_state *state = gp_state_of(s);
    clause_search search = {.budget = MOST_CLAUSES};
    if (!address || address % UNIT)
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
