/* The parts of the decoder for GNU Prolog 1.4.5 on x86-64.
 *
 * The machine stores neither the size of a frame nor which of its slots are set. Both follow from
 * the code that the frame belongs to, so much of the decoder reads native code and bytecode. */
#ifndef VMGLASS_GPROLOG_DECODER_H
#define VMGLASS_GPROLOG_DECODER_H

#include "../constants.h"
#include "vmglass_decoder.h"

#define GP_WORD 8ULL

enum { GP_REF, GP_LST, GP_STC, GP_ATM, GP_FLT, GP_FDV, GP_NO_TAG, GP_INT, GP_TAG_MASK = 7 };
enum { GP_TAG_BITS = 3, GP_ARITY_SHIFT = 54, GP_NIL = 256 };

static inline vmg_word gp_atom_of(vmg_word functor) {
    return functor & ((1ULL << GP_ARITY_SHIFT) - 1);
}

static inline unsigned gp_arity_of(vmg_word functor) {
    return (unsigned)(functor >> GP_ARITY_SHIFT);
}

static inline uint32_t gp_u32(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline vmg_word gp_u64(const unsigned char *bytes) {
    return gp_u32(bytes) | (vmg_word)gp_u32(bytes + 4) << 32;
}

typedef struct gp_range {
    vmg_word start;
    vmg_word end;
} gp_range;

static inline bool gp_holds(gp_range range, vmg_word address) {
    return address >= range.start && address < range.end;
}

/* For pointers to a top, which may be just past the end. */
static inline bool gp_reaches(gp_range range, vmg_word address) {
    return address >= range.start && address <= range.end && address % GP_WORD == 0;
}

/* ---- atoms.c ---- */

typedef enum gp_atom_class { GP_IDENTIFIER, GP_GRAPHIC, GP_SOLO, GP_OTHER_ATOM } gp_atom_class;
typedef enum gp_fixity { GP_PREFIX, GP_POSTFIX, GP_INFIX } gp_fixity;

typedef struct gp_atom {
    vmg_word number;
    vmg_word name;
    unsigned length;
    unsigned fixities; /* a bit for each gp_fixity that it is an operator of */
    gp_atom_class class;
    bool needs_quotes;
    bool needs_escapes;
} gp_atom;

typedef struct gp_operator {
    int priority;
    int left;
    int right;
} gp_operator;

bool gp_read_atom(vmg_session *s, vmg_word number, gp_atom *atom);
bool gp_atom_is(vmg_session *s, const gp_atom *atom, const char *name);
bool gp_find_atom(vmg_reader *table, const char *name, vmg_word *number);
void gp_print_atom(vmg_session *s, vmg_text *text, const gp_atom *atom);
void gp_print_quoted(vmg_text *text, const char *name);
/* Removes the quotes of 'a name'. Returns what follows it, or null if it is malformed. */
const char *gp_unquote(const char *typed, vmg_text *name);
/* The bare text of an atom; nothing if there is no such atom. */
void gp_print_name(vmg_session *s, vmg_text *text, vmg_word number);
void gp_print_functor(vmg_session *s, vmg_text *text, vmg_word functor);
bool gp_find_operator(vmg_session *s, const gp_atom *atom, gp_fixity fixity, gp_operator *found);

/* ---- terms.c, domains.c, encode.c ---- */

bool gp_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
void gp_print_domain(vmg_session *s, vmg_text *text, vmg_word variable);
bool gp_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word);

/* ---- tables.c ---- */

typedef struct gp_predicate {
    vmg_word element; /* its place in the table */
    vmg_word functor;
    vmg_word file; /* an atom */
    unsigned line;
    unsigned properties;
    vmg_word code;    /* 0 unless it is native */
    vmg_word clauses; /* 0 unless it is dynamic or consulted */
} gp_predicate;

enum { GP_IS_DYNAMIC = 2, GP_IS_BUILT_IN = 8 };

/* Returns false to stop. */
typedef bool gp_visitor(vmg_session *s, const gp_predicate *predicate, void *context);

bool gp_find_element(vmg_reader *reader, unsigned table, vmg_word key, vmg_word *element);
void gp_each_predicate(vmg_session *s, gp_visitor *visit, void *context);
bool gp_read_predicate(vmg_session *s, vmg_word element, gp_predicate *predicate);
bool gp_find_predicate(vmg_session *s, vmg_word functor, gp_predicate *predicate);
/* The native predicate that starts nearest before an address, and where the next one starts. */
bool gp_predicate_before(vmg_session *s, vmg_word address, gp_predicate *predicate, vmg_word *next);

/* ---- instructions.c ---- */

enum { GP_RAX, GP_RDX, GP_RCX, GP_RBX }; /* DWARF numbers */
enum { GP_RDI = 5, GP_RBP };

typedef enum gp_operation {
    GP_OP_OTHER,
    GP_OP_CONSTANT,    /* argument register = value */
    GP_OP_LINKED,      /* argument register = the word at value */
    GP_OP_DEREFERENCE, /* argument register = the word at itself + value */
    GP_OP_FLOAT,       /* loads the constant at value */
    GP_OP_COMPARE,
    GP_OP_LOAD_X,
    GP_OP_STORE_X,
    GP_OP_STORE_Y,
    GP_OP_ADDRESS_X,
    GP_OP_ADDRESS_Y,
    GP_OP_CONTINUATION, /* loads the address that the next instruction stores in CP */
    GP_OP_CALL,
    GP_OP_BRANCH,
    GP_OP_JUMP,
    GP_OP_JUMP_TO_RESULT,
    GP_OP_PROCEED,
    GP_OP_FAIL
} gp_operation;

enum { GP_ARGUMENT_REGISTERS = 4, GP_NO_ARGUMENT = GP_ARGUMENT_REGISTERS };

typedef struct gp_instruction {
    gp_operation operation;
    unsigned argument; /* which argument of a C call its register is, or GP_NO_ARGUMENT */
    vmg_word value;    /* a constant, a target or a slot's number */
    vmg_word next;
} gp_instruction;

/* False for anything that ma2asm does not emit. `limit` is past the end of the procedure. */
bool gp_decode(vmg_session *s, vmg_word address, vmg_word limit, gp_instruction *instruction);
/* Follows the constant arguments of the next C call; 0 stands for any other. */
void gp_track_arguments(vmg_session *s, const gp_instruction *instruction,
                        vmg_word arguments[GP_ARGUMENT_REGISTERS]);
/* Whether code matches a pattern of hexadecimal bytes, in which ".." is any byte. */
bool gp_code_is(vmg_session *s, vmg_word address, const char *pattern);
/* Whether a pattern starts anywhere in a short stretch of code. */
bool gp_code_has(vmg_session *s, gp_range range, const char *pattern);
/* What the 32-bit displacement that ends at an address refers to; 0 if it is not in code. */
vmg_word gp_displacement(vmg_session *s, vmg_word end);

/* ---- procedures.c, native.c, bytecode.c ---- */

typedef struct gp_procedure {
    gp_predicate predicate; /* a directive has only its file and line */
    bool is_directive;
    vmg_word entry;
    vmg_word limit; /* it ends at or before this */
} gp_procedure;

enum { GP_TRACKED_VARIABLES = 1024 };

/* The state of a clause just before one of its instructions. */
typedef struct gp_point {
    gp_procedure procedure;
    unsigned clause;   /* from 1; 0 in indexing code */
    bool is_boundary;  /* the address starts an instruction */
    bool is_return;    /* a call to a predicate returns here */
    bool has_called;   /* the clause has called a predicate, so its arguments are gone */
    bool has_called_c; /* since then, C code that may reuse the X registers */
    bool has_environment;
    unsigned variables; /* in the environment */
    vmg_word callee;    /* of the C call that returns here, or 0 */
    uint64_t y_set[GP_TRACKED_VARIABLES / 64];
    uint64_t x_set[GP_X_REGISTERS / 64];
    uint64_t x_written[GP_X_REGISTERS / 64];
} gp_point;

static inline bool gp_bit(const uint64_t *bits, vmg_word index) {
    return bits[index / 64] >> index % 64 & 1;
}

void gp_begin_clause(gp_point *point);
void gp_note_x(gp_point *point, vmg_word index);
void gp_note_y(gp_point *point, vmg_word index);
void gp_note_return(gp_point *point);

/* The point at a native address. If `in_call`, the call that returns there is still running. */
bool gp_is_dynamic_entry(vmg_session *s, vmg_word entry);
bool gp_native_point(vmg_session *s, vmg_word address, bool in_call, gp_point *point);
bool gp_point_in(vmg_session *s, const gp_procedure *procedure, vmg_word address, bool in_call,
                 gp_point *point);

/* How an alternative restores its choice point. */
typedef struct gp_restore {
    unsigned arguments;
    unsigned buffer; /* of a foreign predicate, in words */
    bool is_foreign;
} gp_restore;

/* False unless the code at an address, after loading constants, restores a choice point. */
bool gp_restore_at(vmg_session *s, vmg_word address, gp_restore *restore);
/* Which function of a family such as GP_CREATE_CHOICE starts at an address, or -1. */
int gp_family_member(const vmg_session *s, unsigned family, vmg_word address);

enum { GP_CLAUSE_OWNER = 32, GP_CLAUSE_BYTECODE = 80, GP_CLAUSE_HEAD = 104, GP_CLAUSE_BODY = 112 };

void gp_print_bytecode_address(vmg_session *s, vmg_text *text, vmg_word word);
bool gp_bytecode_point(vmg_session *s, vmg_word address, gp_point *point);
/* The instruction after this one, and the size that it allocates if it does so. */
vmg_word gp_bytecode_after(vmg_session *s, vmg_word address, unsigned *variables);

/* ---- labels.c ---- */

void gp_describe(vmg_session *s, const gp_procedure *procedure, vmg_site *site);
bool gp_label(vmg_session *s, vmg_word address, vmg_label *label);
void gp_labels(vmg_session *s, const char *typed);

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

const gp_engine *gp_the_engine(vmg_session *s);
vmg_word gp_newest_entry(vmg_session *s);
bool gp_read_entry(vmg_session *s, vmg_word address, gp_entry *entry);
/* A choice point's alternative, whether or not an entry has borrowed it; 0 if unknown. */
vmg_word gp_own_alternative(vmg_session *s, vmg_word choice, vmg_word alternative);
/* Whether an address is in Call_Prolog_Fail or Call_Prolog_Success. */
bool gp_is_exit(const gp_engine *engine, vmg_word address);
bool gp_unwind(vmg_session *s, vmg_unwind *frame);

/* ---- wrappers.c ---- */

typedef struct gp_wrapper {
    vmg_word function;
    vmg_word resumes; /* where that returns to */
} gp_wrapper;

/* The hooks' wrapper that holds an address. */
bool gp_wrapper_at(vmg_session *s, vmg_word address, gp_wrapper *wrapper);
/* The function that a call to `callee` stands for. */
vmg_word gp_unwrap(vmg_session *s, vmg_word callee);

/* ---- position.c, interrupted.c, registers.c ---- */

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
    bool is_untrailing;   /* down to the mark in the `retried` choice point */
    bool is_copying;      /* its arguments are on their way back from a deleted choice point */
    vmg_word retried;     /* the choice point that it is restoring, or 0 */
    vmg_word environment; /* its own, or 0 */
    unsigned variables;
    gp_continuation caller;
    const char *note;
} gp_position;

/* `position` arrives with CP, BCI and E in `caller`, and the first native level to search. */
void gp_find_position(vmg_session *s, const gp_entry *entry, bool is_newest, gp_position *position);
const gp_position *gp_newest_position(vmg_session *s);
/* Null if the address is in no clause. Valid until the next call. */
const gp_point *gp_point_of(vmg_session *s, vmg_word pc, vmg_word bytecode, bool in_call);
gp_continuation gp_continuation_registers(vmg_session *s);
bool gp_environment_links(vmg_session *s, vmg_word environment, gp_continuation *links);
bool gp_saved_continuation(vmg_session *s, vmg_word choice, gp_continuation *saved);
/* Makes the position one in which the newest choice point is being restored. */
void gp_retry(vmg_session *s, gp_position *position);
/* Makes it the newest alternative, which a failure is on its way to. */
void gp_fail(vmg_session *s, gp_position *position);
bool gp_newest_alternative(vmg_session *s, vmg_word *alternative);

/* Allows for what the C functions that a position has called have done so far. */
void gp_look_inside(vmg_session *s, bool is_newest, gp_position *position);
/* Whether the newest choice point is still being written; if so, gives the one before it. */
bool gp_choice_is_half_built(vmg_session *s, vmg_word *older);
/* Whether the stop is in the function that creates a scan of clauses, and then fills it. */
bool gp_is_starting_scan(vmg_session *s);

void gp_registers(vmg_session *s);
/* Whether an address is an X register that is listed, but that the clause has not set. */
bool gp_is_unset_register(vmg_session *s, vmg_word address);

/* ---- calls.c, environments.c, choices.c, choice_slots.c, alternatives.c, trail.c ---- */

/* What a frame is, in its data[0]. */
typedef enum gp_frame_sort {
    GP_DESCRIBED_FRAME, /* made by the walker, not by the decoder */
    GP_CURRENT_CLAUSE,
    GP_WAITING_CLAUSE,
    GP_UNKNOWN_CLAUSE,
    GP_ENTRY_FROM_C,
    GP_CHOICE,
    GP_TRAIL_ENTRY
} gp_frame_sort;

/* The rest of data[]: for a clause, for a choice point, for a trail entry. */
enum { GP_VARIABLES = 1, GP_CLAUSE_FLAGS, GP_RETRIED };
enum { GP_IN_CALL = 1, GP_OWNS_REGISTERS = 2, GP_IS_COPYING = 4 };
enum { GP_EXTRA_WORDS = 1, GP_OWN_ALTERNATIVE, GP_OLDER_CHOICE };

/* The top of a choice point that scans clauses, in bytes from its start. */
enum { GP_SCAN_SIZE = 80, GP_SCAN_WORDS = GP_SCAN_SIZE / 8, GP_SCAN_NEXT = 72 };

/* A place in the continuation: the data of its cursor. */
typedef struct gp_chain {
    vmg_word phase;
    vmg_word flags;
    vmg_word entry; /* that runs these frames */
    vmg_word anchor;
    vmg_word level; /* the native frame to search on from */
    gp_continuation next;
    vmg_word newer; /* the frame that `next` came from, or 0 for the registers */
    vmg_word limit; /* no older environment is above this */
} gp_chain;

typedef struct gp_junction {
    vmg_word entry;
    gp_chain within;
    gp_chain after;
} gp_junction;

vmg_step gp_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void gp_call_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
void gp_check_environment(vmg_session *s, const vmg_frame *frame);
bool gp_call_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);

typedef enum gp_choice_sort {
    GP_NO_CHOICE, /* the address is no alternative */
    GP_CLAUSE_CHOICE,
    GP_CATCH_CHOICE,
    GP_FOREIGN_CHOICE,
    GP_BUILT_IN_CHOICE,
    GP_CALL_SCAN,    /* over the clauses of a dynamic or consulted predicate, to run them */
    GP_INSPECT_SCAN, /* likewise, for clause/2 or retract/1 */
    GP_BARE_CHOICE   /* holds no arguments: the oldest one, and those that C code undoes with */
} gp_choice_sort;

/* What an alternative says about its choice points. */
typedef struct gp_alternative {
    vmg_word address;
    uint32_t words; /* beyond the saved registers; a scan holds its own count */
    uint16_t arguments;
    uint8_t sort;
    uint8_t built_in; /* for gp_built_in_words() */
    bool raises_errors;
} gp_alternative;

const gp_alternative *gp_alternative_at(vmg_session *s, vmg_word address);
/* A letter for each word of a built-in's choice point: a term, an integer or raw. */
const char *gp_built_in_words(const gp_alternative *alternative);

vmg_step gp_step_choices(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void gp_choice_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
bool gp_choice_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void gp_check_choice(vmg_session *s, const vmg_frame *frame);

vmg_step gp_step_trail(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void gp_trail_site(const vmg_frame *frame, vmg_site *site);
bool gp_trail_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);

/* ---- returns.c ---- */

typedef enum gp_return_sort {
    GP_NO_RETURN,
    GP_CLAUSE_RETURN,
    GP_RAISING_RETURN /* into the built-ins that raise an error */
} gp_return_sort;

/* What a continuation says about its environment. */
typedef struct gp_return {
    vmg_word address;   /* native or bytecode */
    uint64_t first_set; /* which of the first 64 variables are set */
    uint32_t variables;
    uint32_t sort;
} gp_return;

const gp_return *gp_return_at(vmg_session *s, vmg_word address, bool is_bytecode);
bool gp_raises_errors(vmg_session *s, const gp_procedure *procedure);

/* ---- decoder.c: what one query remembers ---- */

typedef struct gp_indexed {
    vmg_word code;
    vmg_word element; /* in the predicate table */
    unsigned clause;
} gp_indexed;

/* A list kept only to save reading the target again. */
typedef struct gp_index {
    vmg_word searches;
    bool has_no_room;
    size_t count;
    size_t capacity;
    gp_indexed *rows;
} gp_index;

typedef struct gp_search {
    gp_index *index;
    vmg_word address;
    gp_indexed before; /* the nearest row at or before it; else zeros */
    vmg_word after;    /* the code of the nearest row after it; else all ones */
} gp_search;

/* False if the index lacks its rows: the caller must then offer each of them. */
bool gp_search_index(gp_index *index, vmg_word address, gp_search *search);
void gp_offer_row(vmg_session *s, gp_search *search, gp_indexed row);

enum { GP_SMALL_MEMO = 64, GP_LARGE_MEMO = 2048 };

typedef struct gp_state {
    gp_range trail, cstr, global, local;
    vmg_word heap_top; /* H, or the end of the heap if that is unknown */
    vmg_word bank;
    unsigned live_registers;
    vmg_word atom_table;
    vmg_word atom_limit;
    vmg_word bytecode_return;
    int environment_layout;
    int choice_layout;

    bool has_engine;
    gp_engine engine;
    bool has_position;
    gp_position position;
    /* Of an entry that is starting or ending, and so has these only in machine registers. */
    vmg_word borrowed_choice;
    vmg_word borrowed_alternative;
    bool has_point; /* the last one asked for, since each slot of a frame asks again */
    vmg_word point_address;
    bool point_in_call;
    bool point_is_found;
    gp_point point;

    gp_junction junction; /* likewise */
    gp_entry maker;       /* of the choice points up to newest_made */
    vmg_word newest_made;

    gp_index native_index;
    gp_index bytecode_index;
    vmg_word broken_clauses; /* where a list of clauses could not be followed, or 0 */
    size_t memo_mask;
    gp_return *returns;
    gp_alternative *alternatives;
    gp_return few_returns[GP_SMALL_MEMO];
    gp_alternative few_alternatives[GP_SMALL_MEMO];
} gp_state;

static inline gp_state *gp_state_of(vmg_session *s) {
    return vmg_state(s);
}

/* One word, or 0 and a problem. */
static inline vmg_word gp_word_at(vmg_session *s, vmg_word address, const char *what) {
    vmg_reader reader = vmg_reading(s, what);
    return vmg_get_word(&reader, address);
}

static inline size_t gp_memo_row(const gp_state *state, vmg_word address) {
    return (size_t)(address * 0x9e3779b97f4a7c15ULL >> 40) & state->memo_mask;
}

/* Reports that a slot of a frame is wrong, and ends the walk. */
vmg_step gp_damaged(vmg_session *s, vmg_word frame, const char *slot, unsigned type, vmg_word word,
                    const char *complaint);
void gp_not_a_term(vmg_session *s, vmg_word frame, const char *prefix, unsigned number,
                   vmg_word word);
void gp_name_slot(vmg_slot *slot, const char *prefix, unsigned number, unsigned type,
                  unsigned role);

/* Whether a word can be a term, judging by its tag and its range alone. */
static inline bool gp_may_be_term(const gp_state *state, vmg_word word) {
    vmg_word address = word & ~(vmg_word)GP_TAG_MASK;
    switch (word & GP_TAG_MASK) {
    case GP_INT:
        return true;
    case GP_ATM:
        return word >> GP_TAG_BITS < state->atom_limit;
    case GP_REF:
        return gp_holds(state->global, address) || gp_holds(state->local, address) ||
               gp_holds(state->cstr, address);
    case GP_FDV:
        return gp_holds(state->cstr, address) || gp_holds(state->global, address);
    case GP_NO_TAG:
        return false;
    default:
        return gp_holds(state->global, address);
    }
}

#endif
