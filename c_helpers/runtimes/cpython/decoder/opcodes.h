/* The instruction set. */
#ifndef VMGLASS_CPYTHON_OPCODES_H
#define VMGLASS_CPYTHON_OPCODES_H

#pragma GCC visibility push(hidden)

/* What an instruction's argument means, where `dis` explains it. */
typedef enum cpy_meaning {
    CPY_MEANS_NUMBER,
    CPY_MEANS_CONSTANT,
    CPY_MEANS_NAME,
    CPY_MEANS_GLOBAL,
    CPY_MEANS_VARIABLE,
    CPY_MEANS_FORWARD,
    CPY_MEANS_BACKWARD,
    CPY_MEANS_COMPARISON,
    CPY_MEANS_OPERATOR,
    CPY_MEANS_CONVERSION,
    CPY_MEANS_FUNCTION_PARTS
} cpy_meaning;

typedef struct cpy_opcode {
    unsigned char number;
    const char *name;
    cpy_meaning meaning;
    unsigned char caches;    /* the units that follow it */
    unsigned char forms[17]; /* the opcodes that it is specialised to */
} cpy_opcode;

/* The instruction that the compiler wrote, whatever it has become; null if there is none. */
const cpy_opcode *cpy_opcode_of(unsigned number);

#pragma GCC visibility pop

#endif
