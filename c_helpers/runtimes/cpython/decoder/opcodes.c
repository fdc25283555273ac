/* Undoes what the interpreter does to bytecode: it specialises instructions, replaces them with
 * calls of sys.monitoring's tools, and with entries to compiled traces. */
#include "series.h"

static const cpy_opcode *opcode_of(const cpy_series *series, vmg_word number) {
    for (size_t i = 0; i < series->opcode_count; i++)
        for (const uint8_t *form = series->opcodes[i].forms; *form; form++)
            if (*form == number)
                return &series->opcodes[i];
    return NULL;
}

/* A table of lines starts with the size of its entries. In the first releases of 3.12 and 3.13
 * they have two bytes, and it starts with the first, whose opcode is always 0. */
static vmg_word hidden_by_line(vmg_reader *r, vmg_word code, vmg_word unit) {
    vmg_word lines = cpy_get(r, cpy_get(r, code, CPY_CODE_MONITORING), CPY_MONITORED_LINES);
    vmg_word stride = vmg_get_unsigned(r, lines, 1);
    return vmg_get_unsigned(r, stride ? lines + 1 + unit * stride : lines + unit * 2, 1);
}

static vmg_word hidden_by_instruction(vmg_reader *r, vmg_word code, vmg_word unit) {
    vmg_word monitoring = cpy_get(r, code, CPY_CODE_MONITORING);
    return vmg_get_unsigned(r, cpy_get(r, monitoring, CPY_MONITORED_INSTRUCTIONS) + unit, 1);
}

/* Where an executor keeps the opcode that it replaced, and after it the argument. */
static vmg_word hidden_by_executor(vmg_reader *r, vmg_word code, unsigned index) {
    vmg_word executors = cpy_get(r, code, CPY_CODE_EXECUTORS) + cpy_number(r, CPY_EXECUTORS_FIRST);
    return vmg_get_word(r, executors + cpy_words(r, index)) + cpy_number(r, CPY_EXECUTOR_OPCODE);
}

const cpy_opcode *cpy_compiled_instruction(vmg_reader *r, vmg_word code, vmg_word address,
                                           unsigned *argument) {
    const cpy_series *series = cpy_series_of(r);
    vmg_word unit = (address - code - cpy_number(r, CPY_CODE_BYTECODE)) / CPY_UNIT;
    const cpy_opcode *opcode = opcode_of(series, vmg_get_unsigned(r, address, 1));
    *argument = vmg_get_unsigned(r, address + 1, 1);
    if (opcode && opcode->meaning == CPY_MEANS_EXECUTOR) {
        vmg_word kept = hidden_by_executor(r, code, *argument);
        opcode = opcode_of(series, vmg_get_unsigned(r, kept, 1));
        *argument = vmg_get_unsigned(r, kept + 1, 1);
    }
    if (opcode && opcode->meaning == CPY_MEANS_LINE_HOOK)
        opcode = opcode_of(series, hidden_by_line(r, code, unit));
    if (opcode && opcode->meaning == CPY_MEANS_INSTRUCTION_HOOK)
        opcode = opcode_of(series, hidden_by_instruction(r, code, unit));
    return opcode && opcode->meaning < CPY_MEANS_LINE_HOOK ? opcode : NULL;
}
