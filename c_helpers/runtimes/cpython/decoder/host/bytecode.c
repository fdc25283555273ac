/* What breakpoints need to know of bytecode: jumps, handlers, and where a line begins. */
#include "../series.h"
#include "stops.h"

enum { MOST_PREFIXES = 3, VARINT_GOES_ON = 0x40, LONGEST_VARINT = 6 };

cpy_operation cpy_operation_at(vmg_reader *r, const cpy_code *code, vmg_word address) {
    cpy_operation found = {.name = "", .next = code->end};
    for (unsigned i = 0; i <= MOST_PREFIXES && address >= code->start && address < code->end; i++) {
        unsigned low = 0;
        const cpy_opcode *opcode = cpy_compiled_instruction(r, code->address, address, &low);
        if (!opcode)
            break;
        found.argument = found.argument << 8 | low;
        address += (1ULL + opcode->caches) * CPY_UNIT;
        if (vmg_same(opcode->name, "EXTENDED_ARG"))
            continue;
        vmg_word distance = (vmg_word)found.argument * CPY_UNIT;
        found.name = opcode->name;
        found.next = address;
        found.name_index = found.argument >> opcode->shift;
        found.target = opcode->meaning == CPY_MEANS_FORWARD    ? address + distance
                       : opcode->meaning == CPY_MEANS_BACKWARD ? address - distance
                                                               : 0;
        break;
    }
    return found;
}

/* Six bits a byte, highest first. */
static vmg_word next_number(vmg_reader *r, vmg_word *at) {
    vmg_word number = 0, byte = VARINT_GOES_ON;
    for (unsigned i = 0; byte & VARINT_GOES_ON && cpy_require(r, i < LONGEST_VARINT); i++) {
        byte = vmg_get_unsigned(r, (*at)++, 1);
        number = number << 6 | (byte & (VARINT_GOES_ON - 1));
    }
    return number;
}

vmg_word cpy_handler_of(vmg_reader *r, const cpy_code *code, vmg_word address) {
    vmg_word table = cpy_get(r, code->address, CPY_CODE_HANDLERS);
    vmg_word at = table + cpy_number(r, CPY_BYTES_DATA);
    vmg_word end = at + cpy_get_count(r, table, CPY_OBJECT_SIZE);
    while (at < end && !r->failed) {
        vmg_word first = next_number(r, &at), length = next_number(r, &at);
        vmg_word target = next_number(r, &at);
        next_number(r, &at); /* the depth of the stack */
        if ((address - code->start) / CPY_UNIT - first < length)
            return code->start + target * CPY_UNIT;
    }
    return 0;
}

/* RERAISE first puts back the position at which the exception was raised. */
static bool is_restored(vmg_reader *r, const cpy_move *move) {
    cpy_operation last = cpy_operation_at(r, &move->code, move->from);
    return vmg_same(last.name, "RERAISE") && last.argument && move->to != last.next &&
           move->to != cpy_handler_of(r, &move->code, move->from);
}

/* In 3.12 a generator that ends puts its loop just before the loop's exit. */
static bool is_before_exit(vmg_reader *r, const cpy_move *move) {
    cpy_operation loop = cpy_operation_at(r, &move->code, move->from - CPY_UNIT);
    return cpy_minor_version(r) == 12 && vmg_same(loop.name, "FOR_ITER") &&
           loop.target == move->to + CPY_UNIT;
}

/* An `await` jumps back to its SEND each time that it is resumed, and that is no new line. Nor is
 * the tidying after a generator has ended. */
long long cpy_line_begun(vmg_reader *r, const cpy_move *move) {
    const cpy_code *code = &move->code;
    long long line = move->to > code->body ? cpy_line_at(r, code, move->to) : 0;
    if (!line || move->from <= code->body)
        return line;
    const char *name = cpy_operation_at(r, code, move->to).name;
    if (is_restored(r, move) || is_before_exit(r, move) || vmg_same(name, "END_FOR") ||
        vmg_same(name, "END_SEND"))
        return 0;
    if (line != cpy_line_at(r, code, move->from))
        return line;
    return move->to < move->from && !vmg_same(name, "SEND") ? line : 0;
}
