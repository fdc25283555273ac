/* Lists the bytecode of a predicate's clauses, in the words of pl2wam. */
#include "frames.h"
#include "writer.h"

typedef struct listing {
    vmg_reader reader;
    gp_clauses clauses;
    vmg_word at;      /* 0 between clauses */
    vmg_word running; /* the start of the frame's clause */
    vmg_word asserted, first_asserted;
} listing;

_Static_assert(sizeof(listing) <= sizeof((vmg_code){0}.data), "a listing must fit in its cursor");

static bool find_predicate(vmg_session *s, const vmg_code *code, gp_procedure *found) {
    const vmg_frame *frame = code->frame;
    if (!frame)
        return code->label && gp_interpreted_at(s, code->label, &found->predicate);
    if (frame->kind != VMG_INTERPRETED)
        return false;
    const gp_point *point =
        frame->identity ? gp_point_of(s, frame->pc, frame->identity, false) : NULL;
    if (point)
        *found = point->procedure;
    return point || vmg_refuse(s, "This frame runs a consulted clause that cannot be found.");
}

static bool begin(vmg_session *s, vmg_code *code, listing *list) {
    gp_procedure procedure = {0};
    if (!find_predicate(s, code, &procedure))
        return false;
    gp_describe(s, &procedure, &code->site);
    list->running = procedure.entry;
    list->reader = vmg_reading(s, "the clauses of a predicate");
    list->clauses = gp_clauses_of(&list->reader, &procedure.predicate);
    return true;
}

static bool end(vmg_session *s, const vmg_code *code, const listing *list) {
    if (list->reader.failed)
        return false;
    if (!code->count && list->asserted)
        return vmg_refuse(s, "%s has no bytecode: its clauses were asserted, and run as terms.",
                          code->site.procedure);
    if (!code->count)
        return vmg_refuse(s, "%s has no clauses.", code->site.procedure);
    return list->asserted &&
           vmg_note(s, "asserted clauses have no bytecode: %llu left out, from clause %llu on",
                    list->asserted, list->first_asserted);
}

/* An erased clause is listed only for the frame that still runs it. */
static bool enter_clause(listing *list) {
    const gp_clauses *clause = &list->clauses;
    while (!list->at && gp_next_clause(&list->clauses)) {
        if (clause->number || clause->code == list->running)
            list->at = clause->code;
        if (clause->number && !clause->code && !list->asserted++)
            list->first_asserted = clause->number;
    }
    return list->at;
}

static void put_atom(writer *out, vmg_word number, role place) {
    gp_atom atom;
    if (gp_read_atom(out->cells.s, number, &atom)) {
        gp_put_atom(out, &atom, place);
        return;
    }
    gp_put_fault(out, "no atom", number);
    vmg_problem(out->cells.s, 0, "bytecode names atom %llu, which cannot be found", number);
}

static void put_operand(writer *out, vmg_reader *reader, const gp_bytecode *now, vmg_word later) {
    switch (now->opcode->operand) {
    case GP_NO_OPERAND:
        break;
    case GP_X_OPERAND:
    case GP_Y_OPERAND:
        vmg_print(out->text, now->opcode->operand == GP_X_OPERAND ? "x(%u)" : "y(%u)", now->field);
        break;
    case GP_SHORT_NUMBER:
        gp_put_integer(out, now->field);
        break;
    case GP_LONG_NUMBER:
        gp_put_integer(out, vmg_get_signed(reader, later, GP_WORD));
        break;
    case GP_FLOAT_OPERAND:
        gp_put_float(out, vmg_get_word(reader, later));
        break;
    case GP_SHORT_ATOM:
        put_atom(out, now->field, ALONE);
        break;
    case GP_LONG_ATOM:
        put_atom(out, vmg_get_unsigned(reader, later, GP_UNIT), ALONE);
        break;
    default:
        put_atom(out, vmg_get_unsigned(reader, later, GP_UNIT), OPERAND);
        gp_begin_token(out, '/', SYMBOLS);
        vmg_print(out->text, "/%u", now->field);
    }
}

static void print_operands(listing *list, const gp_bytecode *now, vmg_text text) {
    writer out = {.cells.s = list->reader.session, .text = &text};
    put_operand(&out, &list->reader, now, list->at + GP_UNIT);
    if (now->opcode->effects & GP_HAS_ARGUMENT)
        vmg_print(&text, text.length ? ",%u" : "%u", now->argument);
    vmg_mark_cut(&text);
}

/* A compiled dynamic clause is one jump, which bears its predicate's name but leads to another. */
static void print_destination(listing *list, const gp_bytecode *now, vmg_text *text) {
    vmg_session *s = list->reader.session;
    vmg_word atom = vmg_get_unsigned(&list->reader, list->at + GP_UNIT, GP_UNIT);
    vmg_word code = vmg_get_word(&list->reader, list->at + 2ULL * GP_UNIT);
    gp_predicate named;
    if (gp_find_predicate(s, atom | (vmg_word)now->field << GP_ARITY_SHIFT, &named) &&
        named.code == code)
        return;
    vmg_print(text, "to ");
    vmg_print_word(s, text, VMG_TYPE_CODE, code);
    vmg_print(text, list->at == list->clauses.code ? ", for " : "");
}

static void print_comment(listing *list, const gp_bytecode *now, vmg_text text) {
    const gp_clauses *clause = &list->clauses;
    if (now->opcode->operand == GP_NATIVE_OPERAND)
        print_destination(list, now, &text);
    if (list->at == clause->code) {
        vmg_print(&text, clause->number ? "clause %u: " : "erased clause: ", clause->number);
        vmg_print_word(list->reader.session, &text, VMG_TYPE_DECODED + GP_TYPE_CLAUSE,
                       clause->nodes.node);
    }
    vmg_mark_cut(&text);
}

/* A clause that waits has saved the address after its call. */
static bool is_current(const vmg_frame *frame, const listing *list, const gp_bytecode *now) {
    return frame && list->clauses.code == list->running &&
           frame->identity == (frame->data[0] == GP_WAITING_CLAUSE ? now->next : list->at);
}

bool gp_list_bytecode(vmg_session *s, vmg_code *code, vmg_instruction *instruction) {
    listing *list = (listing *)code->data;
    vmg_text mnemonic = VMG_TEXT(instruction->mnemonic);
    gp_bytecode now;
    if (!code->count && !begin(s, code, list))
        return false;
    if (!enter_clause(list))
        return end(s, code, list);
    if (!gp_is_within_limit(s, list->clauses.code, list->at))
        return false;
    if (!gp_decode_bytecode(s, list->at, &now))
        return vmg_problem(s, list->at, "the bytecode of %s has no instruction here",
                           code->site.procedure);
    instruction->address = list->at;
    instruction->offset = (long long)(list->at - list->clauses.code);
    instruction->is_current = is_current(code->frame, list, &now);
    vmg_print(&mnemonic, "%s", now.opcode->name);
    print_operands(list, &now, VMG_TEXT(instruction->operands));
    print_comment(list, &now, VMG_TEXT(instruction->comment));
    list->at = now.opcode->effects & GP_ENDS_CLAUSE ? 0 : now.next;
    return !list->reader.failed;
}
