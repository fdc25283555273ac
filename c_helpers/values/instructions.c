/* The instructions of bytecode, whoever knows them. */
#include "values/values.h"

bool vmg_next_instruction(vmg_session *s, vmg_code *code, vmg_instruction *instruction) {
    const vmg_decoder *decoder = &s->machine->decoder;
    clear(instruction);
    if (vmg_halted(s) || !(decoder->instruction ? decoder->instruction
                                                : vmg_described_instruction)(s, code, instruction))
        return false;
    return code->count++ < MAX_INSTRUCTIONS ||
           vmg_problem(s, 0, "instructions past the limit of %d are not listed", MAX_INSTRUCTIONS);
}
