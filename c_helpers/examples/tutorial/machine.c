/* Finds two numbers from 1 to 6 whose digits, side by side, make a multiple of 23. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

static const instruction solve[] = {{CALL, 1}, {CALL, 1}, {CALL, 2}, {HALT, 0}};
static const instruction digit[] = {{BIND, 0}, {TRY, 2}, {RETURN, 0}, {NEXT, -2}};
static const instruction check[] = {{TEST, 23}, {RETURN, 0}};

const procedure procedures[3] = {
    {"solve/0", solve, solve + 4}, {"digit/1", digit, digit + 4}, {"check/1", check, check + 2}};
frame frames[64] = {{.argument = 1}};
choice choices[64];
const instruction *pc = solve;
frame *fp = frames;
choice *cp;
term accumulator = 1;

static frame *frame_top = frames;

static void backtrack(void) {
    if (!cp)
        exit(1);
    pc = cp->retry;
    fp = cp->fp;
    frame_top = cp->frame_top;
    accumulator = cp->accumulator;
    cp = cp == choices ? NULL : cp - 1;
}

__attribute__((noinline)) static int divides(int divisor, term number) {
    return number / 2 % divisor == 0;
}

static void step(void) {
    switch (pc->operation) {
    case CALL:
        *++frame_top = (frame){fp, pc + 1, accumulator};
        fp = frame_top;
        pc = procedures[pc->operand].start;
        break;
    case RETURN:
        pc = fp->resume;
        fp = fp->caller;
        break;
    case BIND:
        accumulator = (accumulator / 2 * 10 + 1) * 2 + 1;
        pc++;
        break;
    case TRY:
        if (accumulator / 2 % 10 < 6) {
            cp = cp ? cp + 1 : choices;
            *cp = (choice){pc + pc->operand, fp, frame_top, accumulator};
        }
        pc++;
        break;
    case NEXT:
        accumulator += 2;
        pc += pc->operand;
        break;
    default:
        if (divides(pc->operand, accumulator))
            pc++;
        else
            backtrack();
    }
}

int main(void) {
    while (pc->operation != HALT)
        step();
    printf("%d\n", (int)(accumulator / 2));
    return 0;
}
