/* Code objects: their extent, names and lines. */
#include "code.h"

#define GREATEST_FRAME_WORDS (1U << 24)
#define ENTRY_MARK 0x80

static bool read_code(vmg_reader *r, vmg_word address, cpy_code *code) {
    if (!cpy_is_exactly(r, address, CPY_CODE))
        return false;
    vmg_word units = cpy_get_count(r, address, CPY_OBJECT_SIZE);
    vmg_word prologue = cpy_get_count(r, address, CPY_CODE_PROLOGUE);
    vmg_word variables = cpy_get_count(r, address, CPY_CODE_VARIABLES);
    vmg_word stack_size = cpy_get_count(r, address, CPY_CODE_STACK_SIZE);
    if (!cpy_require(r, units && units <= INT32_MAX && prologue <= units + 1 &&
                            variables + stack_size < GREATEST_FRAME_WORDS))
        return false;
    *code = (cpy_code){.address = address};
    code->start = address + cpy_number(r, CPY_CODE_BYTECODE);
    code->body = code->start + prologue * CPY_UNIT;
    code->end = code->start + units * CPY_UNIT;
    code->frame_size = cpy_number(r, CPY_FRAME_SLOTS) + cpy_words(r, variables + stack_size);
    if (cpy_has(r, CPY_CODE_FRAME_WORDS)) /* a trampoline's frame is not of the usual size */
        code->frame_size =
            cpy_words(r, cpy_get(r, address, CPY_CODE_FRAME_WORDS) % GREATEST_FRAME_WORDS);
    code->variables = variables;
    code->stack_size = stack_size;
    return true;
}

cpy_code *cpy_code_at(vmg_reader *r, vmg_word address) {
    cpy_code *cache = ((cpy_state *)vmg_state(r->session))->codes;
    cpy_code *code = &cache[(address >> 4 ^ address >> 11) % CPY_CACHED_CODES];
    return address && (code->address == address || read_code(r, address, code)) ? code : NULL;
}

cpy_code *cpy_code_of(vmg_session *s, const vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "a code object");
    return cpy_code_at(&r, frame->identity);
}

const cpy_code *cpy_known_code_around(vmg_session *s, vmg_word address) {
    const cpy_code *cache = ((cpy_state *)vmg_state(s))->codes;
    for (unsigned i = 0; i < CPY_CACHED_CODES; i++)
        if (address >= cache[i].address && address < cache[i].end)
            return &cache[i];
    return NULL;
}

unsigned cpy_variable_kind(vmg_reader *r, const cpy_code *code, unsigned index) {
    vmg_word kinds = cpy_get(r, code->address, CPY_CODE_VARIABLE_KINDS);
    if (!cpy_require(r, cpy_is_exactly(r, kinds, CPY_BYTES)) ||
        !cpy_require(r, index < cpy_get_count(r, kinds, CPY_OBJECT_SIZE)))
        return 0;
    return vmg_get_unsigned(r, kinds + cpy_number(r, CPY_BYTES_DATA) + index, 1);
}

/* Six bits a byte, lowest first, with the sign in the lowest bit of all. */
static long long signed_varint(vmg_reader *r, vmg_word at) {
    vmg_word bits = 0;
    for (unsigned shift = 0; cpy_require(r, shift < 36); shift += 6) {
        vmg_word byte = vmg_get_unsigned(r, at++, 1);
        bits |= (byte & 0x3f) << shift;
        if (!(byte & 0x40))
            break;
    }
    return bits & 1 ? -(long long)(bits >> 1) : (long long)(bits >> 1);
}

static long long line_change(vmg_reader *r, unsigned form, vmg_word operands) {
    if (form < CPY_LINES_ONE_LINE || form == CPY_LINES_NONE)
        return 0;
    return form < CPY_LINES_NO_COLUMNS ? form - CPY_LINES_ONE_LINE : signed_varint(r, operands);
}

cpy_lines cpy_open_lines(vmg_reader *r, const cpy_code *code) {
    vmg_word table = cpy_get(r, code->address, CPY_CODE_LINES);
    cpy_require(r, cpy_is_instance(r, table, CPY_BYTES));
    cpy_lines lines = {.at = table + cpy_number(r, CPY_BYTES_DATA), .covered = code->start};
    lines.end = lines.at + cpy_get_count(r, table, CPY_OBJECT_SIZE);
    lines.line = cpy_get_signed(r, code->address, CPY_CODE_FIRST_LINE);
    return lines;
}

/* Only the first byte of an entry has ENTRY_MARK. It also holds a form and a length in units. */
long long cpy_seek_line(vmg_reader *r, cpy_lines *lines, vmg_word instruction) {
    for (unsigned operands = 0; instruction >= lines->covered; operands++) {
        if (lines->at >= lines->end || !cpy_require(r, operands <= 24))
            return 0;
        unsigned first = vmg_get_unsigned(r, lines->at++, 1);
        if (!(first & ENTRY_MARK))
            continue;
        operands = 0;
        lines->form = first >> 3 & 15;
        lines->line += line_change(r, lines->form, lines->at);
        lines->covered += ((first & 7) + 1) * CPY_UNIT;
    }
    return r->failed || lines->form == CPY_LINES_NONE || lines->line < 0 ? 0 : lines->line;
}

/* A frame that is being entered is shown at its definition. */
long long cpy_line_at(vmg_reader *r, const cpy_code *code, vmg_word instruction) {
    if (instruction < code->start)
        return cpy_get_signed(r, code->address, CPY_CODE_FIRST_LINE);
    cpy_lines lines = cpy_open_lines(r, code);
    long long line = cpy_seek_line(r, &lines, instruction);
    bool is_in_prologue = instruction < code->body && instruction < lines.covered;
    return is_in_prologue && !r->failed && lines.line > 0 ? lines.line : line;
}

void cpy_describe_site(vmg_reader *r, const cpy_code *code, vmg_word instruction, vmg_site *site) {
    vmg_reader lines = *r;
    site->line = cpy_line_at(&lines, code, instruction);
    vmg_word name = cpy_get(r, code->address, CPY_CODE_NAME);
    vmg_word qualified = cpy_get(r, code->address, CPY_CODE_QUALIFIED_NAME);
    cpy_copy_string(r, site->procedure, sizeof(site->procedure), name);
    cpy_copy_string(r, site->file, sizeof(site->file), cpy_get(r, code->address, CPY_CODE_FILE));
    if (qualified != name)
        cpy_copy_string(r, site->detail, sizeof(site->detail), qualified);
    if (vmg_same(site->detail, site->procedure))
        site->detail[0] = '\0';
    if (lines.failed)
        *r = lines;
}
