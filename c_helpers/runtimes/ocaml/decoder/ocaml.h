/* What the files of the decoder for native OCaml on x86-64 share. */
#ifndef VMGLASS_OCAML_H
#define VMGLASS_OCAML_H

#include "constants.h"
#include "vmglass_decoder.h"

#define OCAML_WORD 8ULL
#define OCAML_HANDLER_SIZE (2 * OCAML_WORD)
/* An entry from C pushes a handler below a copy of what Caml_state recorded. */
#define OCAML_ENTRY_LINK OCAML_HANDLER_SIZE
#define OCAML_FUNCTION_ALIGNMENT 16ULL
#define OCAML_ITS_STATE "the runtime's state"
/* The offset in glibc's pthread_mutex_t of the id of the thread that holds it. */
#define OCAML_MUTEX_OWNER 8

/* ---- build.c and locate.c ---- */

/* Whether the program has none of the symbols that every release does. */
bool ocaml_lacks_symbols(vmg_session *s);
void ocaml_locate(vmg_session *s);
bool ocaml_accept_build(vmg_session *s);
void ocaml_summary(vmg_session *s, vmg_text *text);

/* ---- statics.c ---- */

/* The first address that a function's code refers to and that suits; `suits` may be null. */
vmg_word ocaml_static_in(vmg_reader *r, vmg_word function,
                         bool (*suits)(vmg_reader *probe, vmg_word address));
/* The same, remembered, for a function that OCAML_USES_... names. */
vmg_word ocaml_static(vmg_reader *r, unsigned function,
                      bool (*suits)(vmg_reader *probe, vmg_word address));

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
/* The position of the call that this one was inlined at, or 0. It is the `count`th of its chain. */
vmg_word ocaml_outer_position(vmg_reader *r, vmg_word position, vmg_word count);
bool ocaml_read_position(vmg_reader *r, vmg_word position, vmg_site *site);

/* ---- symbols.c ---- */

typedef struct ocaml_symbol {
    char unit[256];
    char name[256]; /* as it is written in a path; empty for a unit's top level */
} ocaml_symbol;

int ocaml_hex_digit(char c); /* -1 if it is none */
bool ocaml_split_symbol(const char *symbol, ocaml_symbol *parts);
bool ocaml_is_generic_function(const char *name);
bool ocaml_is_function_symbol(const char *name);
/* What the symbol contains of any function that a path, whose last name is at `last`, may mean. */
void ocaml_symbol_fragment(vmg_session *s, const char *path, const char *last, vmg_text *fragment);
/* What stands between a unit and a name in a symbol. */
const char *ocaml_separator(const vmg_session *s);
/* The entry of the function that holds an address, or 0; and its end, with the padding. */
vmg_word ocaml_function_at(vmg_session *s, vmg_word address);
vmg_word ocaml_function_end(vmg_session *s, vmg_word address);

/* ---- code.c: whose code an address is in ---- */

typedef enum ocaml_code {
    OCAML_IN_C,
    OCAML_IN_OCAML,
    OCAML_IN_CALL_GLUE,  /* on the way to the collector or to C */
    OCAML_IN_ENTRY_GLUE, /* on the way from C */
    OCAML_IN_RAISE,
    OCAML_IN_RAISE_FROM_C,
    OCAML_IN_STACK_OVERFLOW,
    OCAML_IN_SWITCH /* from one fiber to another */
} ocaml_code;

typedef struct ocaml_range {
    vmg_word start;
    vmg_word end;
} ocaml_range;

/* Reports an index past the limit of a table with a row for each unit. */
bool ocaml_may_be_unit(vmg_reader *r, unsigned table, vmg_word index);
/* Looks in caml_code_segments or caml_data_segments, given by its constant. */
bool ocaml_unit_at(vmg_reader *r, unsigned table, vmg_word address, ocaml_range *unit);
ocaml_code ocaml_code_at(vmg_reader *r, vmg_word address);

/* ---- instructions.c, witnesses.c and unwind.c ---- */

typedef struct ocaml_call {
    vmg_word return_address; /* 0 if there is no call */
    vmg_word callee;         /* 0 if it goes through a register */
    ocaml_code code;         /* the callee's */
    bool is_through_stub;    /* of the dynamic linker */
} ocaml_call;

bool ocaml_code_is(vmg_reader *r, vmg_word address, const char *bytes);
vmg_word ocaml_skip_end_branch(vmg_reader *r, vmg_word code);
/* The address that the last operand of an instruction gives as a distance. */
vmg_word ocaml_relative_operand(vmg_reader *r, vmg_word operand, unsigned size);
bool ocaml_is_jump(vmg_reader *r, vmg_word pc);
ocaml_call ocaml_call_at(vmg_reader *r, vmg_word pc);
ocaml_call ocaml_call_before(vmg_reader *r, vmg_word return_address);
/* Whether a call of `entry` may, through tail calls, come to run at `address`. */
bool ocaml_may_lead_to(vmg_reader *r, vmg_word entry, vmg_word address);
bool ocaml_may_be_handler(vmg_reader *r, vmg_word address);
/* Of the function at an address, without handlers and outgoing arguments; 0 if unknown. */
vmg_word ocaml_fixed_frame_size(vmg_reader *r, vmg_word address);

/* `newer_code` is where the newer frame runs, or 0 if the call left OCaml through the runtime, or
 * OCAML_ANOTHER_FIBER. */
#define OCAML_ANOTHER_FIBER 1
bool ocaml_may_have_called(vmg_reader *r, vmg_word return_address, vmg_word newer_code);
bool ocaml_is_entry_handler(vmg_reader *r, vmg_word code);
bool ocaml_is_try_handler(vmg_reader *r, vmg_word code);

/* Whether a raise has cut the stack, or lost its own address, and not yet reached the handler. */
bool ocaml_is_mid_raise(vmg_reader *r, ocaml_code code, vmg_word pc);
bool ocaml_unwind(vmg_session *s, vmg_unwind *frame);

/* ---- findings.c and newest.c: where the selected thread's OCaml stack begins ---- */

typedef enum ocaml_finding {
    OCAML_NO_FRAMES,
    OCAML_FOUND,
    OCAML_GUESSED,
    OCAML_UNKNOWN, /* in a healthy program, for the reason in `note` */
    OCAML_LOST
} ocaml_finding;

/* Where a frame that called the collector has its registers. OCaml 5 saves all or none of them, in
 * an array at `saved_from`. */
typedef struct ocaml_spill {
    vmg_word saved_from; /* those that caml_call_gc saves at or above this address are there */
    vmg_word level;      /* one more than the native frame that has the others; 0 if none does */
} ocaml_spill;

typedef struct ocaml_newest {
    ocaml_finding finding;
    vmg_word pc;
    vmg_word sp;
    vmg_word anchor;             /* its place in the C stack, if that is not sp */
    vmg_word size;               /* 0 if unknown */
    ocaml_descriptor descriptor; /* its address is 0 if none applies */
    ocaml_spill spill;
    const char *note;
    const char *complaint; /* about the damage at `damage`, or null */
    vmg_word damage;
    vmg_word record; /* that holds the thread's state; 0 if Caml_state does */
    bool is_interrupted;
    bool is_entering;          /* an entry from C is being made or unmade below sp */
    bool left_through_runtime; /* so Caml_state is up to date */
    enum { OCAML_YOUNG_IN_STATE, OCAML_YOUNG_IN_R15, OCAML_YOUNG_UNSURE } young;
    unsigned young_level;
} ocaml_newest;

typedef struct ocaml_c_frame {
    vmg_native_frame native;
    unsigned level;
    ocaml_code code;
} ocaml_c_frame;

#define OCAML_MID_RAISE "an exception is between its raise and its handler"
#define OCAML_UNREACHED "the C stack does not lead here; this is the last call that OCaml recorded"

bool ocaml_read_c_frame(vmg_reader *r, unsigned level, ocaml_c_frame *frame);
void ocaml_give_up(ocaml_newest *newest, vmg_word address, const char *complaint);
/* For a moment in a healthy program at which nothing says where the frames are. */
void ocaml_withhold(ocaml_newest *newest, const ocaml_c_frame *frame, const char *reason);
void ocaml_take_young_ptr_from(vmg_reader *r, const ocaml_c_frame *frame, ocaml_newest *newest);
void ocaml_describe_interrupted(vmg_reader *r, const ocaml_c_frame *frame, ocaml_newest *newest);
const ocaml_newest *ocaml_newest_frame(vmg_session *s);
/* Reports any damage that the search met, and returns whether its finding can be used. */
bool ocaml_report_newest(vmg_session *s);

/* ---- threads.c, handles.c, engines.c, collector.c and registers.c ---- */

/* Words of struct caml_thread_struct. */
enum {
    OCAML_THREAD_DESCRIPTOR,
    OCAML_THREAD_NEXT,
    OCAML_THREAD_PREVIOUS,
    OCAML_THREAD_TOP_OF_STACK,
    OCAML_THREAD_BOTTOM_OF_STACK,
    OCAML_THREAD_LAST_RETURN_ADDRESS,
    OCAML_THREAD_GC_REGS,
    OCAML_THREAD_EXCEPTION_POINTER,
    OCAML_THREAD_LOCAL_ROOTS,
    OCAML_THREAD_EXIT_BUFFER
};

/* 0 if the program has no threads, or none yet. */
vmg_word ocaml_first_thread(vmg_reader *r);
vmg_list ocaml_threads_from(vmg_reader *r, vmg_word first);
bool ocaml_next_thread(vmg_list *ring);
bool ocaml_owns_state(vmg_reader *r, vmg_word thread);
/* Where a thread's record, or Caml_state if that is 0, has the member that OCAML_AT_... names. */
vmg_word ocaml_thread_variable(vmg_reader *r, vmg_word record, unsigned member);
/* The pthread_t of the thread whose C stack holds an address, or of the process's first; or 0. */
vmg_word ocaml_handle_above(vmg_session *s, vmg_word address);
vmg_word ocaml_initial_handle(vmg_session *s);
bool ocaml_is_on_initial_stack(vmg_reader *r, vmg_word address);
vmg_word ocaml_handle_of_stack(vmg_reader *r, vmg_word address);
/* Appends "Thread.id N", if that can be known. */
void ocaml_name_thread(vmg_session *s, vmg_word record, vmg_text *name);
vmg_engine ocaml_thread_as_engine(vmg_reader *r, vmg_word thread);
void ocaml_offer_threads(vmg_session *s);
bool ocaml_is_compacting(vmg_reader *r);
bool ocaml_is_in_minor_collection(vmg_reader *r);
void ocaml_correct_registers(vmg_session *s);

/* ---- frames.c, handlers.c and slots.c ---- */

/* The use of vmg_frame.data. A frame's identity is its source position. */
enum { OCAML_FRAME_DESCRIPTOR, OCAML_FRAME_SAVED_FROM, OCAML_FRAME_LEVEL, OCAML_FRAME_CODE };
/* An effect handler's frame has its fiber's parent here. */
enum { OCAML_FRAME_PARENT = OCAML_FRAME_SAVED_FROM };
/* Identities that are no position. */
enum { OCAML_UNKNOWN_FRAMES = 1, OCAML_EFFECT_HANDLER };

vmg_step ocaml_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step ocaml_step_handlers(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void ocaml_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
bool ocaml_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void ocaml_check(vmg_session *s, const vmg_frame *frame);

/* ---- labels.c ---- */

/* What follows the last dot or # of a path, outside the brackets of an operator. */
const char *ocaml_last_name(const char *path);
/* As the source has it, where dune has wrapped its unit: Lib__Unit.f is Lib.Unit.f. */
void ocaml_unwrap_name(const char *path, vmg_text *dotted);
bool ocaml_label(vmg_session *s, vmg_word address, vmg_label *label);
void ocaml_offer_labels(vmg_session *s, const char *typed);

/* ---- heap.c, fields.c, units.c, children.c, values.c and encode.c ---- */

enum { OCAML_COLOUR = 0x300, OCAML_SIZE_SHIFT = 10 };
enum {
    OCAML_FORCING_TAG = 244, /* this and the next are constructors' before OCaml 5 */
    OCAML_CONTINUATION_TAG,
    OCAML_LAZY_TAG,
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

typedef enum ocaml_area { OCAML_OUTSIDE, OCAML_MINOR, OCAML_MAJOR, OCAML_STATIC } ocaml_area;

ocaml_area ocaml_area_of(vmg_reader *r, vmg_word header);
ocaml_block ocaml_block_at(vmg_reader *r, vmg_word pointer);

/* An unboxed float, a compilation unit's block, and the scope that holds those. */
enum { OCAML_TYPE_FLOAT = VMG_TYPE_DECODED, OCAML_TYPE_UNIT, OCAML_TYPE_UNITS };
enum { OCAML_MOST_CELLS_AHEAD = 4096 };

/* A position among the fields of a block that hold values or floats, or the elements of a list. */
typedef struct ocaml_fields {
    vmg_word block; /* of a list, the last cell that was given */
    vmg_word index; /* of the next one */
    vmg_word end;
    vmg_word odd_end; /* the address of a tail that was neither a cell nor [], or 0 */
    bool is_list;
    bool are_floats;
} ocaml_fields;

/* Pairs that chain for more than `ahead` cells are taken for a list. */
ocaml_fields ocaml_fields_of(vmg_reader *r, const ocaml_block *block, unsigned ahead);
/* Its address, or 0 past the last. */
vmg_word ocaml_next_field(vmg_reader *r, ocaml_fields *fields);
bool ocaml_load_field(vmg_reader *r, vmg_word address, vmg_slot *slot);
vmg_word ocaml_closure_code(vmg_reader *r, const ocaml_block *closure);

bool ocaml_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope);
bool ocaml_next_unit(vmg_session *s, vmg_children *cursor, vmg_child *child);
bool ocaml_next_in_unit(vmg_session *s, vmg_children *cursor, vmg_child *child);
void ocaml_print_unit(vmg_reader *r, vmg_word address, vmg_text *text);

bool ocaml_child(vmg_session *s, vmg_children *cursor, vmg_child *child);
bool ocaml_print_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
bool ocaml_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word);

/* ---- What one query remembers ---- */

enum { OCAML_REMEMBERED_PAIRS = 384 };

typedef struct ocaml_pair {
    vmg_word first, second;
} ocaml_pair;

typedef struct ocaml_memo {
    vmg_word descriptors; /* the runtime's hash table, and its mask */
    vmg_word mask;
    ocaml_range last_code_unit;
    ocaml_range last_data_unit;
    ocaml_pair borne_out[OCAML_REMEMBERED_PAIRS];
    vmg_word statics[OCAML_USES_THREADS - OCAML_USES_DOMAINS + 1];
    unsigned sought_statics;
    bool knows_compaction, is_compacting;
    bool knows_lock_holder;
    vmg_word lock_holder;
    /* These belong to one engine, and are cleared when its registers are read. */
    bool has_newest;
    ocaml_newest newest;
    bool is_replacing_minor_heap;
    bool has_checked_a_frame;
    vmg_word unchecked_handler;
} ocaml_memo;

static inline ocaml_memo *ocaml_memo_of(vmg_session *s) {
    return vmg_state(s);
}

static inline bool ocaml_has_domains(const vmg_session *s) {
    return vmg_constant(s, OCAML_HEADER_VERSION) >= 50000;
}

static inline const char *ocaml_handler_register(const vmg_session *s) {
    return ocaml_has_domains(s) ? "exn_handler" : "exception_pointer";
}

static inline vmg_word ocaml_variable(vmg_reader *r, unsigned constant) {
    return vmg_get_word(r, vmg_constant(r->session, constant));
}

static inline vmg_word ocaml_state_member(vmg_reader *r, unsigned member) {
    return ocaml_variable(r, OCAML_STATE) + vmg_constant(r->session, member);
}

static inline vmg_word ocaml_field(vmg_reader *r, vmg_word record, unsigned index) {
    return vmg_get_word(r, record + index * OCAML_WORD);
}

static inline vmg_word ocaml_saved(vmg_reader *r, vmg_word record, unsigned member) {
    return vmg_get_word(r, ocaml_thread_variable(r, record, member));
}

#endif
