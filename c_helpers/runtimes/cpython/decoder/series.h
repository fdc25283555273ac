/* What each series' own Python says of it, and its headers do not. */
#ifndef VMGLASS_CPYTHON_SERIES_H
#define VMGLASS_CPYTHON_SERIES_H

#include "objects.h"

#pragma GCC visibility push(hidden)

/* What an instruction's argument means, where `dis` explains it. */
typedef enum cpy_meaning {
    CPY_MEANS_NUMBER,
    CPY_MEANS_CONSTANT,
    CPY_MEANS_NAME,   /* its low `shift` bits choose words, in which $ stands for the name */
    CPY_MEANS_CHOICE, /* its other bits choose words */
    CPY_MEANS_VARIABLE,
    CPY_MEANS_TWO_VARIABLES,
    CPY_MEANS_FORWARD,
    CPY_MEANS_BACKWARD,
    /* These stand in the place of an instruction, which is kept elsewhere. */
    CPY_MEANS_LINE_HOOK,
    CPY_MEANS_INSTRUCTION_HOOK,
    CPY_MEANS_EXECUTOR
} cpy_meaning;

typedef struct cpy_opcode {
    const char *name;
    const char *words;    /* separated by semicolons */
    const uint8_t *forms; /* its own number, those that it may become, and 0 */
    bool has_argument;
    uint8_t caches; /* the units that follow it */
    uint8_t meaning;
    uint8_t shift;
} cpy_opcode;

typedef struct cpy_series {
    unsigned minor;
    const cpy_opcode *opcodes;
    size_t opcode_count;
    const uint32_t *printable; /* where it starts or ceases to differ from 3.11, and then the end */
} cpy_series;

/* That of the interpreter, or else the newest. */
const cpy_series *cpy_series_of(const vmg_reader *r);

/* ---- opcodes.c ---- */

/* The instruction that the compiler wrote at an address, whatever it has become; or null. */
const cpy_opcode *cpy_compiled_instruction(vmg_reader *r, vmg_word code, vmg_word address,
                                           unsigned *argument);

#pragma GCC visibility pop

#endif
