/* A machine with an interpreter and "compiled" code for a small register processor, which call each
 * other. The compiled methods and their stack maps are what a compiler would emit. */
#ifndef TIERED_MACHINE_H
#define TIERED_MACHINE_H

#include "vmglass_compiled.h"

typedef enum operation {
    SET,        /* r[a] = b */
    SET_FLOAT,  /* f[a] = b / 4.0 */
    SET_OBJECT, /* r[a] = the one object */
    SPILL,      /* the 32 bits at sp + b = r[a] */
    SHOW,       /* prints r[a] */
    SHOW_SPILLED,
    SHOW_FLOAT,
    SHOW_PAIR,         /* r[a] and r[b], as the halves of 64 bits */
    SHOW_SPILLED_PAIR, /* likewise at sp + a and sp + b */
    CALL,              /* compiled method a */
    INTERPRET,
    INSTRUMENT, /* replaces the return addresses of this fragment's frames */
    STOP,
    RETURN,
    TRAMPOLINE
} operation;

typedef struct instruction {
    operation operation;
    int a, b;
    const char *text;
} instruction;

typedef struct processor {
    uintptr_t r[6];
    double f[2];
} processor;

typedef struct interpreter_frame {
    struct interpreter_frame *caller;
    const char *name;
    const char *file;
    int line;
    int count;
    intptr_t locals[2];
} interpreter_frame;

/* One entry from C, on the C stack. */
typedef struct fragment {
    struct fragment *older;
    interpreter_frame *interpreted;
    char *sp;
    const instruction *pc;
    processor saved; /* while it has called out */
} fragment;

typedef struct patch {
    const instruction *real;
    char *frame;
} patch;

enum { OUTER, MIDDLE, INNER, METHODS };

extern const vmg_method methods[METHODS];
extern const instruction trampoline[1];
extern processor cpu;
extern fragment *newest;
extern uintptr_t stack[256];
extern patch side_stack[8];
extern int side_stack_depth;

#endif
