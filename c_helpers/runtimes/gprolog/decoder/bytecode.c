/* Finds the consulted clause that holds a bytecode address, and its state there. */
#include "decoder.h"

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
    vmg_word word;
    if (!vmg_read_unsigned(s, address, UNIT, &word) || (word & 0xff) >= sizeof opcodes / 2)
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

typedef struct search {
    vmg_word address;
    gp_indexed before;
    vmg_word budget;
} search;

static void consider(search *nearest, gp_indexed row) {
    if (row.code <= nearest->address && row.code > nearest->before.code)
        nearest->before = row;
}

/* Erased clauses may still be running, but they have no number. */
static bool visit_clauses(vmg_session *s, vmg_word element, void *context) {
    search *nearest = context;
    gp_predicate predicate;
    unsigned char clause[GP_CLAUSE_BYTECODE + GP_WORD];
    vmg_word at, previous = 0;
    unsigned number = 0;
    if (!gp_read_predicate(s, element, &predicate) || !predicate.clauses ||
        !vmg_read_word(s, predicate.clauses, &at))
        return true;
    /* Checking each back link also rules out a loop. */
    while (at && nearest->budget && vmg_read(s, at, clause, sizeof clause) &&
           gp_u64(clause + GP_WORD) == previous) {
        bool is_erased = gp_u64(clause + CLAUSE_ERASED_AT) != ~0ULL;
        gp_indexed row = {gp_u64(clause + GP_CLAUSE_BYTECODE), element, is_erased ? 0 : ++number};
        if (row.code) {
            gp_add_to_index(s, &gp_state_of(s)->bytecode_index, row);
            consider(nearest, row);
        }
        nearest->budget--;
        previous = at;
        at = gp_u64(clause);
    }
    return nearest->budget != 0;
}

static gp_indexed clause_before(vmg_session *s, vmg_word address) {
    gp_index *index = &gp_state_of(s)->bytecode_index;
    search nearest = {.address = address, .budget = MOST_CLAUSES};
    if (index->is_built && index->rows) {
        for (size_t i = 0; i < index->count; i++)
            consider(&nearest, index->rows[i]);
    } else {
        gp_each_predicate(s, visit_clauses, &nearest);
        index->is_built = true;
    }
    return nearest.before;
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

bool gp_bytecode_point(vmg_session *s, vmg_word address, gp_point *point) {
    if (!address || address % UNIT)
        return false;
    gp_indexed clause = clause_before(s, address);
    *point = (gp_point){.clause = clause.clause, .procedure.entry = clause.code};
    if (!clause.code || address - clause.code > LONGEST_CLAUSE ||
        !gp_read_predicate(s, clause.element, &point->procedure.predicate))
        return false;
    gp_begin_clause(point);
    instruction now = {.next = clause.code};
    while (now.next < address) {
        if (!decode(s, now.next, &now) || now.effect == '.')
            return false;
        apply(&now, point);
    }
    forget_outputs(s, address, point);
    point->is_boundary = now.next == address;
    return point->is_boundary;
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
