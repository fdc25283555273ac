/* Breakpoints and steps in a stock CPython, with nothing written to it.
 *
 * A frame records each instruction as it starts it. So a watchpoint on that field sees a line
 * begin, just as sys.settrace would, and every verdict comes from one. The rest only decides which
 * frame to watch: either a watchpoint sees the interpreter fetch a wanted instruction, which costs
 * nothing elsewhere; or, short of debug registers, watchpoints see every call and return. */
#ifndef VMGLASS_CPYTHON_STOPS_H
#define VMGLASS_CPYTHON_STOPS_H

#include "../code.h"
#include "../threads.h"
#include "vmglass_stops.h"

#pragma GCC visibility push(hidden)

/* ---- bytecode.c ---- */

typedef struct cpy_operation {
    const char *name; /* as the compiler wrote it; empty if there is none */
    vmg_word next;
    vmg_word target; /* of a jump; else 0 */
    uint32_t argument;
    uint32_t name_index; /* in co_names, if it has a name */
} cpy_operation;

/* An EXTENDED_ARG is taken with the instruction that it belongs to. */
cpy_operation cpy_operation_at(vmg_reader *r, const cpy_code *code, vmg_word address);
/* Where an exception at this instruction goes within its code; or 0. */
vmg_word cpy_handler_of(vmg_reader *r, const cpy_code *code, vmg_word address);

/* A frame has gone from one instruction to another. */
typedef struct cpy_move {
    vmg_word frame;
    cpy_code code;
    vmg_word from, to;
} cpy_move;

/* The line that begins with this move, or 0. */
long long cpy_line_begun(vmg_reader *r, const cpy_move *move);

/* ---- places.c: procedures and lines ---- */

enum { CPY_MOST_PLACES = 16 };
typedef struct cpy_places {
    vmg_word was_sought, is_described, has_overflowed, count;
    struct cpy_place {
        vmg_word code, end; /* which tell whether it still exists */
        vmg_word instruction;
    } each[CPY_MOST_PLACES];
} cpy_places;

/* Of a goal; those whose code has been freed are dropped. */
const cpy_places *cpy_places_of(vmg_reader *r, vmg_goal *goal);
void cpy_find_places(vmg_session *s, const vmg_plan *plan, vmg_goal *goal);
/* Searches a module's code, as it is about to run. */
void cpy_add_places(vmg_session *s, vmg_goal *goal, vmg_word code);
bool cpy_concerns(vmg_reader *r, const vmg_goal *goal, vmg_word code);
void cpy_judge_place(vmg_reader *r, vmg_goal *goal, const cpy_move *move);

/* ---- steps.c ---- */

typedef struct cpy_watch {
    vmg_word frame, code;
    vmg_word position; /* as it was last seen */
} cpy_watch;

typedef struct cpy_step_state {
    vmg_word thread;
    vmg_word frame; /* whose calls are stepped over; 0 if any frame will do */
    vmg_word code;
    cpy_watch awaited; /* the frame that will run when such a call is over; 0 if there is none */
    vmg_word yielder;  /* the frame, if it is at a yield, where it may yet move once */
    bool is_in_prologue;
    bool has_raised;
} cpy_step_state;

/* Where a thread state has the address of its newest frame. */
vmg_word cpy_newest_link(vmg_reader *r, vmg_word thread);
cpy_watch cpy_watch_on(vmg_reader *r, vmg_word frame);
/* Whether C called a frame. */
bool cpy_is_entered_from_c(vmg_reader *r, vmg_word frame);
void cpy_begin_step(vmg_session *s, vmg_goal *goal);
bool cpy_is_stepped_over(vmg_reader *r, const cpy_step_state *step, vmg_word frame);
void cpy_judge_step(vmg_reader *r, vmg_goal *goal, const cpy_move *move);

/* ---- raising.c and catching.c ---- */

void cpy_find_raises(vmg_session *s, vmg_plan *plan, vmg_goal *goal);
void cpy_name_exception(vmg_session *s, const vmg_slot *global, vmg_text *name);
bool cpy_confirm_raise(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text);

typedef enum cpy_fate { CPY_IS_CAUGHT, CPY_MAY_BE_CAUGHT, CPY_ESCAPES } cpy_fate;
/* Of an exception of this class in the current thread's newest frame. CPY_IS_CAUGHT may prove
 * wrong, so ask again in each older frame that it reaches. */
cpy_fate cpy_foresee(vmg_session *s, vmg_word type);

#pragma GCC visibility pop

#endif
