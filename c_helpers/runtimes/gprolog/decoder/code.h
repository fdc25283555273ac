/* What native code and bytecode say about the clauses and frames that they belong to. */
#ifndef VMGLASS_GPROLOG_CODE_H
#define VMGLASS_GPROLOG_CODE_H

#include "database.h"

/* ---- wrappers.c ---- */

typedef struct gp_wrapper {
    vmg_word function;
    vmg_word resumes; /* where that returns to */
} gp_wrapper;

/* The hooks' wrapper that holds an address. */
bool gp_wrapper_at(vmg_session *s, vmg_word address, gp_wrapper *wrapper);
/* The function that a call to `callee` stands for. */
vmg_word gp_unwrap(vmg_session *s, vmg_word callee);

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
    GP_OP_LOAD_Y,
    GP_OP_STORE_X,
    GP_OP_STORE_Y,
    GP_OP_STORE_GLOBAL, /* at the last constant + value */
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
/* Whether a short stretch of C code may hold an instruction that moves the top of the trail. */
bool gp_code_sets_tr(vmg_session *s, gp_range range);
/* What the 32-bit displacement that ends at an address refers to; 0 if it is not in code. */
vmg_word gp_displacement(vmg_session *s, vmg_word end);
/* The function that the instruction before `end` calls, or 0. */
vmg_word gp_called_before(vmg_session *s, vmg_word end);
/* The body of a C function that ma2asm has made; 0 for any other. */
vmg_word gp_after_prologue(vmg_session *s, vmg_word function);
/* Runs up to the next C call. Returns the address after it, or 0. */
vmg_word gp_next_call(vmg_session *s, vmg_word at, vmg_word arguments[GP_ARGUMENT_REGISTERS]);

/* ---- opcodes.c ---- */

enum { GP_UNIT = 4 };

/* Registers and short operands are in the first unit. The last three kinds have their arity there,
 * then their name, then a caller's name or an address. */
enum {
    GP_NO_OPERAND,
    GP_X_OPERAND,
    GP_Y_OPERAND,
    GP_SHORT_NUMBER,
    GP_SHORT_ATOM,
    GP_LONG_NUMBER,
    GP_LONG_ATOM,
    GP_FLOAT_OPERAND,
    GP_FUNCTOR_OPERAND,
    GP_PREDICATE_OPERAND,
    GP_NATIVE_OPERAND
};

enum {
    GP_HAS_ARGUMENT = 1, /* the number of an X register, after its operand */
    GP_SETS_ARGUMENT = 2,
    GP_SETS_OPERAND = 4,
    GP_ALLOCATES = 8,
    GP_DEALLOCATES = 16,
    GP_CALLS = 32,
    GP_ENDS_CLAUSE = 64
};

typedef struct gp_opcode {
    char name[22];
    unsigned char operand;
    unsigned char effects;
} gp_opcode;

typedef struct gp_bytecode {
    const gp_opcode *opcode;
    unsigned argument;
    unsigned field; /* what the first unit holds of the operand */
    vmg_word next;
} gp_bytecode;

bool gp_decode_bytecode(vmg_session *s, vmg_word address, gp_bytecode *found);

/* ---- points.c ---- */

typedef struct gp_procedure {
    gp_predicate predicate; /* a directive has only its file and line */
    bool is_directive;
    bool is_declaration; /* a directive such as op/3, which runs before those of the program */
    vmg_word entry;
    vmg_word limit; /* it ends at or before this */
} gp_procedure;

enum { GP_TRACKED_VARIABLES = 1024 };

/* The state of a clause just before one of its instructions. */
typedef struct gp_point {
    gp_procedure procedure;
    unsigned clause; /* from 1; 0 in indexing code */
    vmg_word start;  /* of that clause's code, or 0 */
    bool is_bytecode;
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

/* ---- native.c, procedures.c, bytecode.c ---- */

/* The point at a native address. If `in_call`, the call that returns there is still running. */
bool gp_native_point(vmg_session *s, vmg_word address, bool in_call, gp_point *point);
/* The start of each clause in turn, and then 0. Both ends of `read` begin as the entry. */
vmg_word gp_next_native_clause(vmg_session *s, const gp_procedure *procedure, gp_range *read);
bool gp_has_one_clause(vmg_session *s, const gp_procedure *procedure);
bool gp_is_wam_instruction(const vmg_session *s, vmg_word function);
/* Whether the code from an address runs a built-in inline before it leaves for a predicate. */
bool gp_runs_c_next(vmg_session *s, vmg_word address);
bool gp_is_dynamic_entry(vmg_session *s, vmg_word entry);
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
enum { GP_FAMILY_SIZE = GP_UPDATE_CHOICE - GP_CREATE_CHOICE };
/* Which function of a family such as GP_CREATE_CHOICE starts at an address, or -1. */
int gp_family_member(const vmg_session *s, unsigned family, vmg_word address);

/* The predicate with clauses in the database that a label, or the entry of a dynamic one, means. */
bool gp_interpreted_at(vmg_session *s, vmg_word address, gp_predicate *predicate);

/* Reports an address too far into a clause's bytecode. */
bool gp_is_within_limit(vmg_session *s, vmg_word start, vmg_word address);
void gp_print_bytecode_address(vmg_session *s, vmg_text *text, vmg_word word);
bool gp_bytecode_point(vmg_session *s, vmg_word address, gp_point *point);
/* The instruction after this one, and the size that it allocates if it does so. */
vmg_word gp_bytecode_after(vmg_session *s, vmg_word address, unsigned *variables);

/* ---- familiar.c ---- */

/* The built-in, such as "throw/1", that one of the runtime's own predicates is part of; or null. */
const char *gp_familiar_name(const char *procedure);
/* The same, but only for the predicate that every call of a control construct enters. */
const char *gp_construct_entered_at(const char *procedure);

/* ---- clauses.c ---- */

/* Null if the address is in no clause. Valid until the next call. */
const gp_point *gp_point_of(vmg_session *s, vmg_word pc, vmg_word bytecode, bool in_call);
/* The same for the clause of the database that has this bytecode. */
const gp_point *gp_start_of_clause(vmg_session *s, vmg_word code, unsigned *number);
void gp_describe(vmg_session *s, const gp_procedure *procedure, vmg_site *site);

/* ---- host/: these know the source, and are null in the target ---- */

#define GP_ON_HOST __attribute__((weak, visibility("hidden")))

/* Gives a site the line of the goal at an address; or with 0, the line of the clause. */
GP_ON_HOST void gp_refine_line(vmg_session *s, const gp_point *point, vmg_word address,
                               vmg_site *site);
GP_ON_HOST void gp_name_variable(vmg_session *s, const gp_point *point, const vmg_slot *slot,
                                 vmg_text *name);
/* Whether compiled code runs a built-in, such as "is/2", with no call. */
GP_ON_HOST bool gp_runs_inline(const char *procedure);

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

/* Makes it the first of a pair in the memo; see gp_return_at(). */
void gp_learn_return(vmg_session *s, vmg_word address, bool is_bytecode, gp_return row[2]);
bool gp_raises_errors(vmg_session *s, const gp_procedure *procedure);

/* ---- alternatives.c ---- */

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

/* Makes it the first of a pair in the memo; see gp_alternative_at(). */
void gp_learn_alternative(vmg_session *s, vmg_word address, gp_alternative row[2]);
/* A letter for each word of a built-in's choice point: a term, an integer or raw. */
const char *gp_built_in_words(const gp_alternative *alternative);

/* ---- What a query remembers of this ---- */

enum { GP_SMALL_MEMO = 32, GP_LARGE_MEMO = 2048 };

typedef struct gp_code_state {
    gp_state below;
    bool has_point; /* the last one asked for, since each slot of a frame asks again */
    vmg_word point_address;
    bool point_in_call;
    bool point_is_found;
    gp_point point;
    struct gp_originals *originals; /* see host/source.h */
    size_t memo_mask;
    gp_return *returns;
    gp_alternative *alternatives;
    gp_return few_returns[GP_SMALL_MEMO];
    gp_alternative few_alternatives[GP_SMALL_MEMO];
} gp_code_state;

static inline gp_code_state *gp_code_of(vmg_session *s) {
    return vmg_state(s);
}

static inline size_t gp_memo_pair(const gp_code_state *state, vmg_word address) {
    return (size_t)(address * 0x9e3779b97f4a7c15ULL >> 40) & state->memo_mask;
}

static inline const gp_return *gp_remembered_return(const gp_code_state *state, vmg_word address) {
    const gp_return *pair = &state->returns[gp_memo_pair(state, address)];
    return pair[0].address == address ? &pair[0] : pair[1].address == address ? &pair[1] : NULL;
}

static inline const gp_return *gp_return_at(vmg_session *s, vmg_word address, bool is_bytecode) {
    gp_code_state *state = gp_code_of(s);
    const gp_return *remembered = gp_remembered_return(state, address);
    gp_return *pair = &state->returns[gp_memo_pair(state, address)];
    if (!remembered)
        gp_learn_return(s, address, is_bytecode, pair);
    return remembered ? remembered : pair;
}

static inline const gp_alternative *gp_alternative_at(vmg_session *s, vmg_word address) {
    gp_code_state *state = gp_code_of(s);
    gp_alternative *pair = &state->alternatives[gp_memo_pair(state, address)];
    if (pair[0].address != address && pair[1].address == address)
        return &pair[1];
    if (pair[0].address != address)
        gp_learn_alternative(s, address, pair);
    return pair;
}

#endif
