/* Bytecode, as `dis` lists it. */
#include "callbacks.h"
#include "code.h"
#include "repr.h"
#include "series.h"

typedef struct position {
    cpy_code code;
    cpy_lines lines;
    vmg_word at;
    vmg_word current; /* 0 if no frame runs this code */
    uint32_t prefix;  /* from EXTENDED_ARG */
} position;
_Static_assert(sizeof(position) <= sizeof((vmg_code *)0)->data, "the position is too large");

static vmg_word item_of(vmg_reader *r, const position *p, cpy_constant tuple, uint32_t index) {
    return cpy_tuple_item(r, cpy_get(r, p->code.address, tuple), index);
}

/* The print settings are for values; a listing is cut only by its room. */
static void write_constant(vmg_reader *r, vmg_text *text, vmg_word object) {
    vmg_limits limits = {.elements = UINT32_MAX, .depth = CPY_GREATEST_DEPTH};
    if (!r->failed)
        cpy_write_value(r->session, &(vmg_slot){.type = VMG_TYPE_VALUE, .word = object}, limits,
                        text);
}

static void write_variable(vmg_reader *r, const position *p, vmg_text *text, uint32_t index) {
    cpy_append_string(r, text, item_of(r, p, CPY_CODE_VARIABLE_NAMES, index));
}

static void write_choice(vmg_reader *r, vmg_text *text, const char *words, uint32_t choice,
                         vmg_word name) {
    for (; *words && choice; words++)
        choice -= *words == ';';
    for (; cpy_require(r, !choice) && *words && *words != ';'; words++)
        if (*words == '$')
            cpy_append_string(r, text, name);
        else
            vmg_append(text, words, 1);
}

/* A jump counts from the end of its caches. */
static void explain(vmg_reader *r, const position *p, const cpy_opcode *opcode, uint32_t argument,
                    vmg_text *text) {
    long long next = (long long)(p->at - p->code.start) + (1LL + opcode->caches) * CPY_UNIT;
    long long distance = (long long)argument * CPY_UNIT;
    uint32_t high = argument >> opcode->shift;
    switch (opcode->meaning) {
    case CPY_MEANS_CONSTANT:
        write_constant(r, text, item_of(r, p, CPY_CODE_CONSTANTS, argument));
        break;
    case CPY_MEANS_NAME:
        write_choice(r, text, opcode->words, argument - (high << opcode->shift),
                     item_of(r, p, CPY_CODE_NAMES, high));
        break;
    case CPY_MEANS_CHOICE:
        write_choice(r, text, opcode->words, high, 0);
        break;
    case CPY_MEANS_VARIABLE:
        write_variable(r, p, text, argument);
        break;
    case CPY_MEANS_TWO_VARIABLES:
        write_variable(r, p, text, argument >> 4);
        vmg_print(text, ", ");
        write_variable(r, p, text, argument & 15);
        break;
    case CPY_MEANS_FORWARD:
    case CPY_MEANS_BACKWARD:
        vmg_print(text, "%s %lld", opcode->words,
                  next + (opcode->meaning == CPY_MEANS_FORWARD ? distance : -distance));
        break;
    default:
        break;
    }
    vmg_mark_cut(text);
}

/* Before 3.13, a frame in a call that stays in the interpreter points at its last cache. */
static bool read_instruction(vmg_reader *r, position *p, vmg_instruction *instruction) {
    unsigned low = 0;
    const cpy_opcode *opcode = cpy_compiled_instruction(r, p->code.address, p->at, &low);
    uint32_t argument = p->prefix | low;
    if (!opcode)
        return cpy_require(r, false);
    vmg_word end = p->at + (vmg_word)(1 + opcode->caches) * CPY_UNIT;
    vmg_text mnemonic = VMG_TEXT(instruction->mnemonic);
    vmg_text operands = VMG_TEXT(instruction->operands);
    vmg_text comment = VMG_TEXT(instruction->comment);
    instruction->address = p->at;
    instruction->offset = (long long)(p->at - p->code.start);
    instruction->line = cpy_seek_line(r, &p->lines, p->at);
    instruction->is_current = p->current >= p->at && p->current < end;
    vmg_print(&mnemonic, "%s", opcode->name);
    if (opcode->has_argument)
        vmg_print(&operands, "%d", (int32_t)argument);
    explain(r, p, opcode, argument, &comment);
    if (!cpy_require(r, end <= p->code.end))
        return false;
    p->prefix = opcode->forms[0] == cpy_number(r, CPY_OP_EXTENDED_ARG) ? argument << 8 : 0;
    p->at = end;
    return true;
}

/* The code object that a value runs, or 0 if it has none. */
static vmg_word code_of_value(vmg_reader *r, vmg_word object, vmg_word *current) {
    if (cpy_is_exactly(r, object, CPY_METHOD))
        object = cpy_get(r, object, CPY_METHOD_FUNCTION);
    if (cpy_is_exactly(r, object, CPY_FUNCTION))
        return cpy_get(r, object, CPY_FUNCTION_CODE);
    if (!cpy_is_live(r, object) || !cpy_generator_kind(r, object))
        return cpy_is_exactly(r, object, CPY_CODE) ? object : 0;
    if (cpy_generator_state(r, object) != CPY_FINISHED)
        *current = cpy_frame_instruction(r, object + cpy_number(r, CPY_GENERATOR_FRAME));
    return cpy_generator_code(r, object);
}

static vmg_word code_to_list(vmg_reader *r, const vmg_code *listing, vmg_word *current) {
    if (listing->frame) {
        *current = listing->frame->pc;
        return listing->frame->identity;
    }
    if (listing->value)
        return code_of_value(r, listing->value->word, current);
    if (vmg_is_code(r->session, listing->label))
        return 0;
    vmg_word entry = vmg_label_at(r->session, listing->label)->entry;
    return entry ? entry - cpy_number(r, CPY_CODE_BYTECODE) : 0;
}

static bool begin_listing(vmg_reader *r, vmg_code *listing, position *p) {
    vmg_word address = code_to_list(r, listing, &p->current);
    if (!address)
        return false;
    if (cpy_minor_version(r) != cpy_series_of(r)->minor)
        return vmg_refuse(r->session, "The instructions of CPython 3.%u are not known.",
                          cpy_minor_version(r));
    if (!cpy_number(r, CPY_CODE_NAMES))
        return vmg_refuse(r->session, "The program's adapter or profile is older than "
                                      "`vm disassemble`, and does not describe co_names.");
    const cpy_code *code = cpy_code_at(r, address);
    if (code) {
        p->code = *code;
        p->at = code->start;
        p->lines = cpy_open_lines(r, code);
        cpy_describe_site(r, code, address, &listing->site);
    }
    cpy_require(r, code);
    return cpy_complain(r, address, "a code object is damaged");
}

bool cpy_instruction(vmg_session *s, vmg_code *listing, vmg_instruction *instruction) {
    vmg_reader r = vmg_reading(s, "bytecode");
    position *p = (position *)listing->data;
    if (!listing->count && !begin_listing(&r, listing, p))
        return false;
    return p->at < p->code.end &&
           (read_instruction(&r, p, instruction) ||
            cpy_complain(&r, p->at, "an instruction, or what it refers to, is damaged"));
}
