/* Where the machine is: the calls from C, and the clause that each of them is running. */
#ifndef VMGLASS_GPROLOG_RUNNING_H
#define VMGLASS_GPROLOG_RUNNING_H

#include "code.h"

/* ---- entries.c ---- */

/* Where the private parts of the engine are, if its machine code is as expected. */
typedef struct gp_engine {
    bool is_known;
    vmg_word fail;    /* Call_Prolog_Fail */
    vmg_word succeed; /* Call_Prolog_Success */
    vmg_word call_next;
    vmg_word newest_entry; /* the variable */
    gp_range emulator;
} gp_engine;

/* A call from C into Prolog that has not returned. */
typedef struct gp_entry {
    vmg_word address;     /* the stack pointer of its Call_Next */
    vmg_word older;       /* the next entry, or 0 */
    vmg_word sp;          /* of the Prolog code that it runs */
    vmg_word choice;      /* the choice point that it borrowed, */
    vmg_word alternative; /* and that one's own alternative */
    vmg_word cp;          /* of its caller */
    bool is_running;      /* it has got as far as Pl_Call_Compiled */
} gp_entry;

bool gp_is_known_build(vmg_session *s, vmg_word call_prolog, vmg_word call_compiled);
const gp_engine *gp_the_engine(vmg_session *s);
vmg_word gp_newest_entry(vmg_session *s);
bool gp_read_entry(vmg_session *s, vmg_word address, gp_entry *entry);
/* A choice point's alternative, whether or not an entry has borrowed it; 0 if unknown. */
vmg_word gp_own_alternative(vmg_session *s, vmg_word choice, vmg_word alternative);
/* Whether an address is in Call_Prolog_Fail or Call_Prolog_Success. */
bool gp_is_exit(const gp_engine *engine, vmg_word address);
bool gp_unwind(vmg_session *s, vmg_unwind *frame);

/* ---- labels.c ---- */

bool gp_label(vmg_session *s, vmg_word address, vmg_label *label);
void gp_labels(vmg_session *s, const char *typed);

/* ---- continuations.c ---- */

/* Where to go on: a return address, with the bytecode and the environment that go with it. */
typedef struct gp_continuation {
    vmg_word cp;
    vmg_word bci;
    vmg_word e;
} gp_continuation;

/* The clause that one entry from C is executing. */
typedef struct gp_position {
    vmg_word pc;       /* 0 if no clause is running */
    vmg_word bytecode; /* 0 in native code */
    unsigned level;    /* of its native frame; those below it are C that it has called */
    bool in_call;      /* the call before `pc` has not finished */
    bool is_guess;
    bool is_half_built;   /* its environment has no links yet */
    bool is_copying;      /* its arguments are on their way back from a deleted choice point */
    vmg_word retried;     /* the choice point that it is restoring, or 0 */
    vmg_word environment; /* its own, or 0 */
    unsigned variables;
    gp_continuation caller;
    const char *note;
} gp_position;

gp_continuation gp_continuation_registers(vmg_session *s);
bool gp_environment_links(vmg_session *s, vmg_word environment, gp_continuation *links);
bool gp_saved_continuation(vmg_session *s, vmg_word choice, gp_continuation *saved);
/* Makes the position one in which the newest choice point is being restored. */
void gp_retry(vmg_session *s, gp_position *position);
/* Makes it the newest alternative, which a failure is on its way to. */
void gp_fail(vmg_session *s, gp_position *position);
bool gp_newest_alternative(vmg_session *s, vmg_word *alternative);

/* ---- interrupted.c ---- */

bool gp_is_known_allocate(vmg_session *s, vmg_word function);
/* Allows for what the C functions that a position has called have done so far. */
void gp_look_inside(vmg_session *s, bool is_newest, gp_position *position);
/* Whether the newest choice point is still being written; if so, gives the one before it. */
bool gp_choice_is_half_built(vmg_session *s, const gp_position *newest, vmg_word *older);
/* Whether the entries that are newer than the newest choice point may be incomplete. */
bool gp_trail_is_changing(vmg_session *s, const gp_position *newest, vmg_word top);
/* Whether the stop is in the function that creates a scan of clauses, and then fills it. */
bool gp_is_starting_scan(vmg_session *s, const gp_position *newest);

/* ---- position.c ---- */

/* `position` arrives with CP, BCI and E in `caller`, and the first native level to search. */
void gp_find_position(vmg_session *s, const gp_entry *entry, bool is_newest, gp_position *position);
const gp_position *gp_newest_position(vmg_session *s);

/* ---- condition.c ---- */

typedef enum gp_condition {
    GP_AT_WORK,
    GP_IDLE,  /* there is nothing to walk, and a note or a problem says why */
    GP_BROKEN /* a problem says how */
} gp_condition;

gp_condition gp_judge_condition(vmg_session *s);

/* ---- registers.c ---- */

void gp_registers(vmg_session *s);
/* B or TR. C code may have saved them where no unwind table tells of it, and then a note says so.
 */
bool gp_top_register(vmg_session *s, const char *name, vmg_word *word);
/* Whether an address is an X register that is listed, but that the clause has not set. */
bool gp_is_unset_register(vmg_session *s, vmg_word address);

/* ---- What a query remembers of this ---- */

typedef struct gp_running_state {
    gp_code_state below;
    gp_condition condition;
    unsigned live_registers;
    bool has_engine;
    gp_engine engine;
    bool has_position;
    gp_position position;
    /* Of an entry that is starting or ending, and so has these only in machine registers. */
    vmg_word borrowed_choice;
    vmg_word borrowed_alternative;
} gp_running_state;

static inline gp_running_state *gp_running_of(vmg_session *s) {
    return vmg_state(s);
}

#endif
