/* A backtracking machine with a deterministic and a nondeterministic stack, both in segments. */
#ifndef TWOSTACK_MACHINE_H
#define TWOSTACK_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vmglass_hooks.h"

/* The low two bits: 0 an integer, 1 a pair, 2 the empty list. */
typedef intptr_t value;
#define INTEGER(n) ((value)(n)*4)
enum { PAIR = 1, NIL = 2 };

typedef enum operation {
    LABEL, /* only before assembly */
    CONSTANT,
    LOAD,
    STORE,
    ADD,
    SUBTRACT,
    INCREASE,
    CONS,
    HEAD,
    TAIL,
    PRINT,
    STOP,
    TRY,
    PUSH_TEMP,
    POP_TEMP,
    MARK,
    CUT,
    CALL,
    CALL_INDIRECT,
    /* The rest end a block. */
    IF_EQUAL,
    IF_LESS,
    JUMP,
    TAIL_CALL,
    PROCEED,
    SUCCEED,
    SUCCEED_DISCARD,
    FAIL,
    REDO,
    POP_DET_SEGMENT,
    POP_NONDET_SEGMENT,
    HALT
} operation;

typedef struct instruction {
    operation operation;
    int a, b, c; /* c is a label, a procedure or a third register */
    struct instruction *target;
    struct procedure *procedure;
    uint64_t *taken; /* counters of the edges that leave here */
    uint64_t *not_taken;
    uint64_t *here;  /* and of frames that are abandoned or resumed here, */
    uint64_t *waits; /* or while they wait for the call before this */
} instruction;

typedef enum frame_class { DET = 1, NONDET, SENTINEL, MACHINERY } frame_class;

typedef struct procedure {
    const char *name;
    frame_class frame_class;
    int slots;
    instruction *start;
    instruction *end;
    uint64_t *entry;
} procedure;

typedef struct segment {
    struct segment *older;
    size_t size; /* in words */
    value words[];
} segment;

/* A det frame ends just below sp. A nondet frame's pointer is to its top word. */
enum { RETURN_ADDRESS = -1, FIRST_DET_SLOT = -2, OLD_SP = -2 };
enum {
    PREVFR = 0,
    REDOIP = -1,
    REDOFR = -2,
    SUCCIP = -3,
    DETFR = -3,
    SUCCFR = -4,
    DEPTH = -5,
    FIRST_NONDET_SLOT = -6
};
enum {
    TEMP_SIZE = 3,
    DET_TEMP_SIZE = 4,
    NONDET_SIZE = 6,
    REGISTERS = 5,
    HEAP_WORDS = 1 << 16,
    MAX_ENGINES = 64
};

typedef struct registers {
    instruction *pc;
    value *sp;
    value *curfr;
    value *maxfr;
    value *hp;
    value r[REGISTERS];
} registers;

typedef struct context {
    const char *name;
    struct context *next;
    segment *det;
    segment *nondet;
    value *heap;
    registers saved;
} context;

typedef struct engine {
    registers now;
    context *context;
    long thread_id;
} engine;

enum { CELL_ALLOCATION, SEGMENT_ALLOCATION };

/* programs.c */
extern procedure procedures[];
extern int procedure_count;
extern instruction machinery[3];
#define POP_DET_CODE (&machinery[0])
#define POP_NONDET_CODE (&machinery[1])
#define HALT_CODE (&machinery[2])
void assemble(void);

/* flow.c. With COUNT_EVERY_EDGE, the machine keeps its own count of each edge too. */
void plan_counters(procedure *p);
void note_edge(const instruction *from, const instruction *to);
void print_edge_counts(void);

/* machine.c */
extern size_t segment_words;
context *new_context(const char *name);
void start(engine *e, context *c, procedure *p, value argument);
/* Runs to a STOP, and returns true; or to the end. */
bool run(engine *e);
void print_stacks(const engine *e);

/* main.c */
extern engine *engines[MAX_ENGINES];
extern context *suspended;
extern _Thread_local engine *this_engine;

#endif
