/* A backtracking machine small enough to read in a minute. It knows nothing of vmglass. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdint.h>

/* An integer n is 2n + 1. */
typedef intptr_t term;

typedef struct instruction {
    enum { CALL, RETURN, TRY, BIND, NEXT, TEST, HALT } operation;
    int operand;
} instruction;

typedef struct procedure {
    const char *name;
    const instruction *start;
    const instruction *end;
} procedure;

typedef struct frame {
    struct frame *caller;
    const instruction *resume;
    term argument;
} frame;

typedef struct choice {
    const instruction *retry;
    frame *fp;
    frame *frame_top;
    term accumulator;
} choice;

extern const procedure procedures[3];
extern frame frames[64];
extern choice choices[64];
extern const instruction *pc;
extern frame *fp;
extern choice *cp;
extern term accumulator;

#endif
