/* What the files of the decoder for OCaml 4.13 on x86-64 share. */
#ifndef VMGLASS_OCAML_H
#define VMGLASS_OCAML_H

#include "constants.h"
#include "vmglass_decoder.h"

#define OCAML_WORD 8ULL
#define OCAML_ITS_STATE "the runtime's state"

/* ---- tables.c: the compiler's frame tables ---- */

/* What is known at one return address. */
typedef struct ocaml_descriptor {
    vmg_word address;
    vmg_word return_address;
    vmg_word size; /* of the frame, with its return address */
    vmg_word live_count;
    vmg_word live;     /* an array of 16-bit entries: a stack offset, or 2 * register + 1 */
    vmg_word position; /* the innermost source position, or 0 */
    vmg_word end;
    bool is_allocation;
    bool is_entry_from_c;
} ocaml_descriptor;

bool ocaml_read_descriptor(vmg_reader *r, vmg_word address, ocaml_descriptor *descriptor);
bool ocaml_find_descriptor(vmg_reader *r, vmg_word return_address, ocaml_descriptor *descriptor);
/* The position of the call that this one was inlined at, or 0. */
vmg_word ocaml_outer_position(vmg_reader *r, vmg_word position);
bool ocaml_read_position(vmg_reader *r, vmg_word position, vmg_site *site);

/* ---- code.c: whose code an address is in ---- */

typedef enum ocaml_code {
    OCAML_IN_C,
    OCAML_IN_OCAML,
    OCAML_IN_CALL_GLUE,  /* on the way to the collector or to C */
    OCAML_IN_ENTRY_GLUE, /* on the way from C */
    OCAML_IN_RAISE,
    OCAML_IN_RAISE_FROM_C,
    OCAML_IN_STACK_OVERFLOW
} ocaml_code;

typedef struct ocaml_range {
    vmg_word start;
    vmg_word end;
} ocaml_range;

/* Looks in caml_code_segments or caml_data_segments, given by its constant. */
bool ocaml_unit_at(vmg_reader *r, unsigned table, vmg_word address, ocaml_range *unit);
ocaml_code ocaml_code_at(vmg_reader *r, vmg_word address);
bool ocaml_code_is(vmg_reader *r, vmg_word address, const char *bytes);
/* The address after the call instruction at `pc`, or 0 if it is none. */
vmg_word ocaml_after_call(vmg_reader *r, vmg_word pc);
bool ocaml_calls_bound_error(vmg_reader *r, vmg_word pc);
/* Whether a raise has cut the stack, or lost its own address, and not yet reached the handler. */
bool ocaml_is_mid_raise(vmg_reader *r, ocaml_code code, vmg_word pc);
bool ocaml_unwind(vmg_session *s, vmg_unwind *frame);

/* ---- newest.c: where the selected thread's OCaml stack begins ---- */

typedef enum ocaml_finding {
    OCAML_NO_FRAMES,
    OCAML_FOUND,
    OCAML_GUESSED,
    OCAML_MID_RAISE,
    OCAML_LOST,
    OCAML_UNREADABLE /* at pc */
} ocaml_finding;

/* Where a frame that called the collector has its registers. */
typedef struct ocaml_spill {
    vmg_word saved_from; /* those that caml_call_gc saves at or above this address are there */
    vmg_word level;      /* one more than the native frame that has the others; 0 if none does */
} ocaml_spill;

typedef struct ocaml_newest {
    ocaml_finding finding;
    vmg_word pc;
    vmg_word sp;
    vmg_word size;               /* 0 if unknown */
    ocaml_descriptor descriptor; /* its address is 0 if none applies */
    ocaml_spill spill;
    const char *note;
    bool size_is_guess;
    bool is_interrupted;
    bool is_compacting;
    bool is_entering;          /* an entry from C is being made or unmade below sp */
    bool left_through_runtime; /* so Caml_state is up to date */
    enum { OCAML_YOUNG_IN_STATE, OCAML_YOUNG_IN_R15, OCAML_YOUNG_UNSURE } young;
    unsigned young_level;
} ocaml_newest;

const ocaml_newest *ocaml_newest_frame(vmg_session *s);

/* ---- threads.c and registers.c ---- */

void ocaml_offer_threads(vmg_session *s);
/* Where the selected thread keeps the member of Caml_state that an OCAML_AT_ constant names. */
vmg_word ocaml_thread_variable(vmg_reader *r, unsigned member);
/* Whether Caml_state is the selected thread's. */
bool ocaml_owns_state(vmg_reader *r);
void ocaml_correct_registers(vmg_session *s);

/* ---- frames.c, handlers.c and slots.c ---- */

/* The use of vmg_frame.data. A frame's identity is its source position. */
enum { OCAML_FRAME_DESCRIPTOR, OCAML_FRAME_SAVED_FROM, OCAML_FRAME_LEVEL, OCAML_FRAME_CODE };

vmg_step ocaml_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step ocaml_step_handlers(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void ocaml_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
bool ocaml_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void ocaml_check(vmg_session *s, const vmg_frame *frame);

/* ---- labels.c ---- */

bool ocaml_is_function_symbol(const char *name);
bool ocaml_label(vmg_session *s, vmg_word address, vmg_label *label);
void ocaml_offer_labels(vmg_session *s, const char *typed);

/* ---- heap.c, values.c and encode.c ---- */

enum {
    OCAML_LAZY_TAG = 246,
    OCAML_CLOSURE_TAG,
    OCAML_OBJECT_TAG,
    OCAML_INFIX_TAG,
    OCAML_FORWARD_TAG,
    OCAML_ABSTRACT_TAG,
    OCAML_STRING_TAG,
    OCAML_DOUBLE_TAG,
    OCAML_DOUBLE_ARRAY_TAG,
    OCAML_CUSTOM_TAG
};

typedef struct ocaml_block {
    vmg_word address;
    vmg_word size; /* in words */
    unsigned tag;
    const char *trouble; /* why it cannot be shown, or null */
    bool is_damaged;     /* no correct program holds such a pointer */
} ocaml_block;

ocaml_block ocaml_block_at(vmg_reader *r, vmg_word pointer);
bool ocaml_print_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
bool ocaml_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word);

/* ---- What one query remembers ---- */

typedef struct ocaml_memo {
    vmg_word descriptors; /* the runtime's hash table, and its mask */
    vmg_word mask;
    ocaml_range last_code_unit;
    ocaml_range last_data_unit;
    /* These belong to one engine, and are cleared when its registers are read. */
    bool has_newest;
    ocaml_newest newest;
    bool has_checked_a_frame;
    vmg_word unchecked_handler;
} ocaml_memo;

static inline ocaml_memo *ocaml_memo_of(vmg_session *s) {
    return vmg_state(s);
}

static inline vmg_word ocaml_variable(vmg_reader *r, unsigned constant) {
    return vmg_get_word(r, vmg_constant(r->session, constant));
}

static inline vmg_word ocaml_state_member(vmg_reader *r, unsigned member) {
    return ocaml_variable(r, OCAML_STATE) + vmg_constant(r->session, member);
}

#endif
