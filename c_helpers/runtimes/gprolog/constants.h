/* What the descriptor and the decoder agree on. Binaries keep these numbers: only append. */
#ifndef VMGLASS_GPROLOG_CONSTANTS_H
#define VMGLASS_GPROLOG_CONSTANTS_H

/* Indexes into VMG_CONSTANTS. Each is an address, or 0 if that part of the runtime is not linked.
 */
enum {
    GP_VERSION,
    GP_BANK_VARIABLE,
    GP_ATOM_TABLE,
    GP_ATOM_LIMIT,
    GP_PREDICATE_TABLE,
    GP_OPERATOR_TABLE,
    GP_FD_VECTOR_WORDS,
    GP_CONSTRUCTORS,
    GP_CONSTRUCTORS_END,
    GP_ALLOCATE,
    GP_DEALLOCATE,
    /* Each family is the function that takes a count, then those for 0 to 4 arguments. */
    GP_CREATE_CHOICE,
    GP_UPDATE_CHOICE = GP_CREATE_CHOICE + 6,
    GP_DELETE_CHOICE = GP_UPDATE_CHOICE + 6,
    GP_FOREIGN_UPDATE_CHOICE = GP_DELETE_CHOICE + 6,
    GP_OPEN_UNDOABLE,     /* follows the functions that create; it creates too */
    GP_UNTRAIL,           /* follows that one */
    GP_UNDO,              /* follows the functions that delete */
    GP_FIRST_INSTRUCTION, /* the functions that implement WAM instructions lie between these two */
    GP_LAST_INSTRUCTION,
    GP_CALL_PROLOG,
    GP_CALL_PROLOG_AGAIN,
    GP_CALL_COMPILED,
    GP_SCAN_CLAUSES,
    GP_SCAN_CLAUSES_END,
    GP_EMULATOR_END,
    GP_EMULATOR_RESUME,
    GP_BYTECODE_RETURN,
    GP_META_CALL,
    GP_QUERY_ALTERNATIVE,
    GP_WRAPPERS, /* of the hooks: see wrappers.h */
    GP_WRAPPERS_END,
    GP_WRAPPED,
    GP_EXTEND_TABLE,
    GP_NOTICE_YEARS, /* of a profile, if the program does not name its version */
    GP_CONSTANT_COUNT
};

/* No program has these two symbols: the decoder finds them for a profile. */
#define GP_VERSION_SYMBOL "gp_version_text"
#define GP_YEARS_SYMBOL "gp_notice_years"
/* '$bc_emulate_cont'/0, '$call'/4 and '$pl_query_recover_alt'/0 */
#define GP_BYTECODE_RETURN_SYMBOL "X1_2462635F656D756C6174655F636F6E74__a0"
#define GP_META_CALL_SYMBOL "X1_2463616C6C__a4"
#define GP_QUERY_ALTERNATIVE_SYMBOL "X1_24706C5F71756572795F7265636F7665725F616C74__a0"

/* The bank holds the X registers, then these. */
enum { GP_X_REGISTERS = 256 };
enum { GP_HB1 = GP_X_REGISTERS, GP_CP, GP_E, GP_CS, GP_S, GP_STAMP, GP_BCI };

/* A frame pointer is just past its frame. These count words back from it. */
enum { GP_ENV_CP = 1, GP_ENV_BCI, GP_ENV_E, GP_ENV_WORDS = GP_ENV_E };
enum {
    GP_CHOICE_ALT = 1,
    GP_CHOICE_CP,
    GP_CHOICE_BCI,
    GP_CHOICE_E,
    GP_CHOICE_B,
    GP_CHOICE_H,
    GP_CHOICE_TR,
    GP_CHOICE_CS,
    GP_CHOICE_WORDS = GP_CHOICE_CS
};

/* Numbers for VMG_DECODED. */
enum {
    GP_TYPE_CLAUSE,
    GP_TYPE_CUT,
    GP_TYPE_BYTECODE,
    GP_TYPE_STORED, /* a term in a copy outside the stacks */
    GP_TYPE_ARRAY,  /* the address of a global variable that holds one */
    GP_TYPE_GLOBALS
};

#endif
