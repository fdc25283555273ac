/* The programs, and their assembly. Arguments and results are in r0 and up. */
#include "machine.h"

enum { BETWEEN, SAFE, PLACE, QUEENS, FIRST, PICK, SUM, DEEP, FIB, APPLY };

#define OP(op, x, y, z)                                                                            \
    { .operation = (op), .a = (x), .b = (y), .c = (z) }
#define DO(op) OP(op, 0, 0, 0)
#define TO(op, c) OP(op, 0, 0, c)
#define SET(r, n) OP(CONSTANT, r, INTEGER(n), 0)
#define GET(r, slot) OP(LOAD, r, slot, 0)
#define PUT(r, slot) OP(STORE, r, slot, 0)

/* clang-format off */
/* Each of r0 to r1 in turn. A nondet procedure ends in the FAIL that is its default alternative. */
static instruction between[] = {
    OP(IF_LESS, 1, 0, 3), OP(IF_EQUAL, 0, 1, 2), PUT(0, 0), PUT(1, 1), TO(TRY, 1), DO(SUCCEED),
    TO(LABEL, 1), GET(0, 0), GET(1, 1), OP(INCREASE, 0, 0, 1), TO(TRY, 3), TO(CALL, BETWEEN), DO(SUCCEED),
    TO(LABEL, 2), DO(SUCCEED_DISCARD),
    TO(LABEL, 3), DO(FAIL)};
/* r3 is whether queen r0 is safe from the list r1, whose head is r2 columns away. */
static instruction safe[] = {
    OP(CONSTANT, 4, NIL, 0), OP(IF_EQUAL, 1, 4, 1), OP(HEAD, 3, 1, 0), OP(IF_EQUAL, 3, 0, 2),
    OP(SUBTRACT, 4, 3, 0), OP(IF_EQUAL, 4, 2, 2), OP(SUBTRACT, 4, 0, 3), OP(IF_EQUAL, 4, 2, 2),
    OP(TAIL, 1, 1, 0), OP(INCREASE, 2, 2, 1), TO(TAIL_CALL, SAFE),
    TO(LABEL, 1), SET(3, 1), TO(JUMP, 3),
    TO(LABEL, 2), SET(3, 0),
    TO(LABEL, 3), DO(PROCEED)};
/* Adds r0 more queens, each from 1 to r1, to the list r2. */
static instruction place[] = {
    PUT(0, 0), PUT(1, 1), PUT(2, 2), SET(3, 0), OP(IF_EQUAL, 0, 3, 1),
    SET(0, 1), TO(CALL, BETWEEN), PUT(0, 3), GET(1, 2), SET(2, 1), TO(CALL, SAFE),
    SET(4, 0), OP(IF_EQUAL, 3, 4, 2),
    GET(2, 2), OP(CONS, 2, 0, 2), GET(0, 0), OP(INCREASE, 0, 0, -1), GET(1, 1), TO(CALL, PLACE), DO(SUCCEED),
    TO(LABEL, 1), DO(STOP), GET(0, 2), DO(SUCCEED_DISCARD),
    TO(LABEL, 2), DO(REDO),
    DO(FAIL)};
/* How many ways there are to place r0 queens. */
static instruction queens[] = {
    SET(1, 0), PUT(1, 0), TO(PUSH_TEMP, 1), OP(INCREASE, 1, 0, 0), OP(CONSTANT, 2, NIL, 0), TO(CALL, PLACE),
    GET(0, 0), OP(INCREASE, 0, 0, 1), PUT(0, 0), DO(REDO),
    TO(LABEL, 1), DO(POP_TEMP), GET(0, 0), DO(PRINT), DO(PROCEED)};
/* The last queen of the first solution, or 0. */
static instruction first[] = {
    OP(MARK, 0, 0, 0), TO(PUSH_TEMP, 1), OP(INCREASE, 1, 0, 0), OP(CONSTANT, 2, NIL, 0), TO(CALL, PLACE),
    OP(CUT, 0, 0, 0), OP(HEAD, 0, 0, 0), DO(PROCEED),
    TO(LABEL, 1), DO(POP_TEMP), SET(0, 0), DO(PROCEED)};
/* Each of 1 to r0, and then 100. */
static instruction pick[] = {
    TO(PUSH_TEMP, 1), OP(INCREASE, 1, 0, 0), SET(0, 1), TO(CALL, BETWEEN), DO(SUCCEED),
    TO(LABEL, 1), DO(POP_TEMP), SET(0, 100), DO(SUCCEED_DISCARD),
    DO(FAIL)};
static instruction sum[] = {
    SET(1, 0), PUT(1, 0), TO(PUSH_TEMP, 1), TO(CALL, PICK), DO(STOP),
    GET(1, 0), OP(ADD, 1, 1, 0), PUT(1, 0), DO(REDO),
    TO(LABEL, 1), DO(POP_TEMP), GET(0, 0), DO(PROCEED)};
/* 1 + 2 + ... + r0, by recursion, with a stop at the bottom. */
static instruction deep[] = {
    PUT(0, 0), SET(1, 0), OP(IF_EQUAL, 0, 1, 1),
    OP(INCREASE, 0, 0, -1), TO(CALL, DEEP), GET(1, 0), OP(ADD, 0, 0, 1), PUT(0, 0), DO(PROCEED),
    TO(LABEL, 1), DO(STOP), DO(PROCEED)};
static instruction fib[] = {
    SET(1, 2), OP(IF_LESS, 0, 1, 1), PUT(0, 0), OP(INCREASE, 0, 0, -1), TO(CALL, FIB), PUT(0, 1),
    GET(0, 0), OP(INCREASE, 0, 0, -2), TO(CALL, FIB), GET(1, 1), OP(ADD, 0, 0, 1),
    TO(LABEL, 1), DO(PROCEED)};
/* Calls deep, then fib, on r0, from one site. */
static instruction apply[] = {
    PUT(0, 0), SET(2, DEEP),
    TO(LABEL, 1), PUT(2, 1), GET(0, 0), OP(CALL_INDIRECT, 2, 0, 0),
    GET(2, 1), OP(INCREASE, 2, 2, 1), SET(3, APPLY), OP(IF_LESS, 2, 3, 1), DO(PROCEED)};
/* clang-format on */

instruction machinery[3] = {DO(POP_DET_SEGMENT), DO(POP_NONDET_SEGMENT), DO(HALT)};

#define PROCEDURE(name, class, slots, code)                                                        \
    { name, class, slots, code, (code) + sizeof(code) / sizeof *(code), NULL }

procedure procedures[] = {
    PROCEDURE("between/3", NONDET, 2, between),
    PROCEDURE("safe/4", DET, 0, safe),
    PROCEDURE("place/4", NONDET, 4, place),
    PROCEDURE("queens/2", DET, 1, queens),
    PROCEDURE("first/2", DET, 1, first),
    PROCEDURE("pick/2", NONDET, 0, pick),
    PROCEDURE("sum/2", DET, 1, sum),
    PROCEDURE("deep/2", DET, 1, deep),
    PROCEDURE("fib/2", DET, 2, fib),
    PROCEDURE("apply/2", DET, 2, apply),
    {"pop_det_segment", SENTINEL, 0, POP_DET_CODE, POP_DET_CODE + 1, NULL},
    {"pop_nondet_segment", MACHINERY, 0, POP_NONDET_CODE, POP_NONDET_CODE + 1, NULL},
    {"halt", MACHINERY, 0, HALT_CODE, HALT_CODE + 1, NULL},
};
int procedure_count = sizeof procedures / sizeof *procedures;

static void resolve_labels(procedure *p) {
    instruction *labels[4] = {NULL};
    instruction *kept = p->start;
    for (const instruction *next = p->start; next < p->end; next++) {
        if (next->operation == LABEL)
            labels[next->c] = kept;
        else
            *kept++ = *next;
    }
    p->end = kept;
    for (instruction *at = p->start; at < p->end; at++) {
        bool jumps = at->operation == TRY || at->operation == PUSH_TEMP ||
                     (at->operation >= IF_EQUAL && at->operation <= JUMP);
        at->procedure = p;
        at->target = jumps ? labels[at->c] : NULL;
    }
}

void assemble(void) {
    for (procedure *p = procedures; p < procedures + procedure_count; p++) {
        resolve_labels(p);
        if (p->frame_class <= NONDET)
            plan_counters(p);
    }
}
