/* Decodes bytecode by the descriptor's table of opcodes. */
#include "machine/objects.h"
#include "values/values.h"

typedef struct code_cursor {
    bytecode code;
    vmg_word offset; /* of the next unit */
} code_cursor;

typedef struct decoding {
    code_cursor *at;
    place_scope scope;
    vmg_text operands;
    vmg_text comment;
    const item *jump;
    vmg_word distance;
} decoding;

static bool open_code(vmg_session *s, vmg_code *wanted, bytecode *code) {
    const vmg_frame *frame = wanted->frame;
    vmg_slot runs = {.missing = "unknown"};
    if (wanted->value)
        runs = *wanted->value;
    else if (frame && (unsigned)frame->layout < s->described->layout_count)
        vmg_field_of(s, s->described->layouts[frame->layout].item, frame->address, VMG_PROCEDURE,
                     &runs);
    else if (!frame)
        runs = vmg_object_slot(NULL, vmg_code_object_at(s, wanted->label));
    if (!vmg_bytecode_of(s, &runs, code))
        return false;
    vmg_bytecode_site(s, code, &wanted->site);
    return s->described->first[VMG_ITEM_OPCODE] ||
           vmg_refuse(s, "The description of %s has no VMG_OPCODE.", s->described->record->name);
}

static void describe_constant(vmg_session *s, decoding *d, vmg_word index) {
    const bytecode *code = &d->at->code;
    const item *pool = vmg_member_of(code->kind, VMG_ITEM_ROWS, VMG_ROWS_ARE_CONSTANTS);
    owned_rows row;
    vmg_slot constant;
    resolved value;
    if (!pool)
        return;
    vmg_add(&d->comment, d->comment.length ? " " : "");
    if (!vmg_open_rows(s, pool, code->object, &row) || !vmg_seek_row(s, &row, index)) {
        vmg_add(&d->comment, "<no such constant>");
        return;
    }
    vmg_fill_from_row(s, &row, VMG_PART_HOLDS, &constant);
    vmg_print_slot(s, &d->comment, &constant);
    d->scope.constant = vmg_resolve(s, &constant, &value) ? value.word : 0;
}

static void name_operand(vmg_session *s, decoding *d, const item *operand) {
    vmg_slot name;
    if (!vmg_fill_from_row(s, &(owned_rows){.rows = operand, .scope = d->scope}, VMG_PART_KEY,
                           &name))
        return;
    vmg_add(&d->comment, d->comment.length ? " " : "");
    if (!vmg_name_of(s, &name, &d->comment))
        vmg_add(&d->comment, "?");
}

static bool take_operand(vmg_session *s, decoding *d, const item *operand) {
    code_cursor *at = d->at;
    vmg_word units = operand->role;
    vmg_word number;
    d->scope.record = at->code.start + at->offset * at->code.unit;
    if ((vmg_part(operand, VMG_PART_SPAN) &&
         !vmg_part_value_in(s, operand, VMG_PART_SPAN, &d->scope, &units)) ||
        units > at->code.count - at->offset ||
        !vmg_evaluate_in(s, &operand->place, &d->scope, &number))
        return false;
    at->offset += units;
    if (operand->type == VMG_AS_FLAG)
        vmg_add(&d->operands, number ? operand->name : "");
    else if (operand->type != VMG_AS_NOTHING)
        vmg_print(&d->operands, "%s%lld", d->operands.length ? " " : "", (long long)number);
    if (operand->type == VMG_AS_CONSTANT && vmg_is_used(s, operand, &d->scope))
        describe_constant(s, d, number);
    if (operand->type >= VMG_AS_JUMP && operand->type <= VMG_AS_OFFSET) {
        d->jump = operand;
        d->distance = operand->type == VMG_AS_JUMP_BACK ? 0 - number : number;
    }
    d->scope.index = number;
    name_operand(s, d, operand);
    return true;
}

static const item *opcode_of(vmg_session *s, const place_scope *scope) {
    const item *selector = s->described->first[VMG_ITEM_OPCODE_IS];
    const item *opcode = s->described->first[VMG_ITEM_OPCODE];
    vmg_word number = scope->word;
    if (selector && !vmg_evaluate_in(s, &selector->place, scope, &number))
        return NULL;
    while (opcode && (opcode->broken || opcode->place.base != number))
        opcode = vmg_next_item(opcode);
    return opcode;
}

/* Past an instruction whose length is not known, the rest would be plausible nonsense. */
static bool decode_instruction(vmg_session *s, code_cursor *at, vmg_instruction *instruction) {
    const bytecode *code = &at->code;
    decoding d = {.at = at,
                  .scope = {.record = instruction->address, .owner = code->object},
                  .operands = VMG_TEXT(instruction->operands),
                  .comment = VMG_TEXT(instruction->comment)};
    if (!vmg_fetch(s, instruction->address, code->unit, &d.scope.word))
        return vmg_cannot_read(s, instruction->address, "bytecode");
    const item *opcode = opcode_of(s, &d.scope);
    if (!opcode)
        return vmg_problem(s, instruction->address, "no opcode is described for 0x%llx, at %lld",
                           d.scope.word, instruction->offset);
    vmg_word here = at->offset++;
    COPY(instruction->mnemonic, opcode->name);
    for (const char *letter = opcode->refers; *letter; letter++)
        if (!take_operand(s, &d, vmg_item_named(s, VMG_ITEM_OPERAND, (char[]){*letter, 0})))
            return vmg_problem(s, instruction->address,
                               "the operands of %s at %lld run past the end, or cannot be read",
                               opcode->name, instruction->offset);
    vmg_word from = !d.jump || d.jump->type == VMG_AS_OFFSET ? 0
                    : d.jump->type == VMG_AS_JUMP_FROM_HERE  ? here
                                                             : at->offset;
    if (d.jump)
        vmg_print(&d.comment, "%sto %lld", d.comment.length ? " " : "",
                  (long long)(from + d.distance + vmg_first_number(code->rows)));
    vmg_mark_cut(&d.comment);
    return true;
}

bool vmg_described_instruction(vmg_session *s, vmg_code *wanted, vmg_instruction *instruction) {
    code_cursor at;
    _Static_assert(sizeof at <= sizeof wanted->data, "the cursor must fit");
    copy_bytes(&at, wanted->data, sizeof at);
    if ((!at.code.kind && !open_code(s, wanted, &at.code)) || at.offset >= at.code.count)
        return false;
    instruction->address = at.code.start + at.offset * at.code.unit;
    instruction->offset = (long long)(at.offset + vmg_first_number(at.code.rows));
    instruction->line = vmg_line_at(s, &at.code, at.offset);
    if (!decode_instruction(s, &at, instruction))
        return false;
    instruction->is_current = wanted->frame && wanted->frame->pc >= instruction->address &&
                              wanted->frame->pc < at.code.start + at.offset * at.code.unit;
    copy_bytes(wanted->data, &at, sizeof at);
    return true;
}
