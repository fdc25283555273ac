/* What is read from x86-64 machine code, because Mercury records it nowhere else: which layout
 * belongs to which label, and in a grade with no layouts, how large a frame is. */
#ifndef VMGLASS_MERCURY_CODE_H
#define VMGLASS_MERCURY_CODE_H

#include "mercury.h"

/* ---- functions.c: C functions, from the unwind tables, which strip leaves ---- */

typedef struct mercury_function {
    vmg_word start;
    vmg_word end;
    vmg_word table; /* the .eh_frame_hdr that lists it */
    vmg_word index;
} mercury_function;

bool mercury_function_at(vmg_session *s, vmg_word address, mercury_function *function);
bool mercury_function_numbered(vmg_session *s, vmg_word table, vmg_word index,
                               mercury_function *function);

static inline bool mercury_function_holds(const mercury_function *function, vmg_word address) {
    return function->start <= address && address < function->end;
}

/* ---- x86.c: one instruction at a time, with what is known of the registers ---- */

typedef enum mercury_origin {
    MERCURY_FROM_ANYWHERE, /* plus `number` */
    MERCURY_FROM_CONSTANT,
    MERCURY_FROM_MEMORY, /* the word at address `number` */
    MERCURY_FROM_SP,     /* Mercury's, as it is now, plus `number` */
    MERCURY_FROM_SUCCIP,
    MERCURY_FROM_C_STACK
} mercury_origin;

typedef struct mercury_operand {
    mercury_origin origin;
    vmg_word number;
    vmg_word since; /* the instruction that first gave a constant */
} mercury_operand;

typedef enum mercury_effect {
    MERCURY_NO_EFFECT,
    MERCURY_CALLS, /* each of these three goes to `target` */
    MERCURY_JUMPS,
    MERCURY_BRANCHES,
    MERCURY_RETURNS,
    MERCURY_SAVES_SUCCIP, /* at `target` */
    MERCURY_USES_SUCCIP,  /* in a way that is not followed */
    MERCURY_MOVES_SP      /* to `target`, which is in terms of the old sp */
} mercury_effect;

enum { MERCURY_RDX = 2, MERCURY_RSI = 6, MERCURY_RDI = 7, MERCURY_X86_REGISTERS = 16 };

typedef struct mercury_sweep {
    vmg_reader reader;
    vmg_word at; /* of the instruction just given */
    vmg_word next;
    vmg_word end;
    mercury_effect effect;
    mercury_operand target;
    mercury_operand registers[MERCURY_X86_REGISTERS]; /* at a call or jump: just before it */
    vmg_word returns_to;                              /* the constant in succip, or 0 */
} mercury_sweep;

void mercury_begin_sweep(vmg_session *s, mercury_sweep *sweep, vmg_word start, vmg_word end);
/* False at the end, and short of it at bytes that cannot be read or decoded. */
bool mercury_sweep_next(mercury_sweep *sweep);
/* Takes the jump or branch just given. */
void mercury_sweep_to(mercury_sweep *sweep, vmg_word target);
/* Where the call or jump just given arrives, past any stub of the dynamic linker; 0 if unknown. */
vmg_word mercury_destination(mercury_sweep *sweep);

static inline vmg_word mercury_constant_in(const mercury_operand *operand) {
    return operand->origin == MERCURY_FROM_CONSTANT ? operand->number : 0;
}

/* ---- modules.c: with assembler labels, the C function that holds a procedure ---- */

bool mercury_is_module(vmg_session *s, const mercury_function *function);
bool mercury_module_at(vmg_session *s, vmg_word address, mercury_function *module);
/* Adds the stack and the size of frame that its code uses, if that is beyond doubt. */
void mercury_module_frame(vmg_session *s, const mercury_function *module, vmg_label *label);

typedef enum mercury_presence { MERCURY_MAYBE, MERCURY_ABSENT, MERCURY_PRESENT } mercury_presence;
/* Whether a procedure has its frame when it is about to execute `pc`. */
mercury_presence mercury_frame_at(vmg_session *s, vmg_word pc);
/* An address in the nondet procedure that the call which returns to `label` entered; or 0. That
 * one `may_pass_on` its place on the stack to another, by a tail call. */
vmg_word mercury_nondet_callee(vmg_session *s, vmg_word label, bool *may_pass_on);

/* ---- symbols.c ---- */

/* The entries that a module's symbols show: the last at or before `address`, or else the first. */
bool mercury_symbol_in_module(vmg_session *s, const mercury_function *module, vmg_word address,
                              mercury_symbol *symbol);

/* ---- registrations.c: what the runtime would be told of labels ---- */

/* The row that the label tables would have. For other code, only a `procedure_layout`. */
void mercury_registered_row(vmg_session *s, vmg_word address, mercury_row *row);
/* Gives each label that a module registers, with its layout. */
void mercury_visit_registered(vmg_session *s, const mercury_function *module,
                              void (*visit)(vmg_session *, const mercury_row *, void *), void *);

/* ---- transfers.c: the instructions that report an event or make a call ---- */

/* The layout that the instruction just given passes to MR_trace, or 0. */
vmg_word mercury_event_of(mercury_sweep *sweep);
/* The label that the call which the instruction just given makes will return to, or 0. */
vmg_word mercury_call_of(mercury_sweep *sweep, const mercury_function *module);
/* One of those, for the instruction that holds `pc`. An event is given only if it is certain. */
vmg_word mercury_event_at(vmg_session *s, vmg_word pc);
vmg_word mercury_call_at(vmg_session *s, vmg_word pc);

#endif
