/* What the descriptor tells the decoder about one grade of Mercury: indexes of VMG_CONSTANTS.
 * Only ever append. An entry is 0 where the grade has no such thing. */
#ifndef VMGLASS_MERCURY_CONSTANTS_H
#define VMGLASS_MERCURY_CONSTANTS_H

enum {
    MERCURY_GRADE,    /* the address of its name */
    MERCURY_FEATURES, /* MERCURY_HAS_... */
    MERCURY_TAG_BITS,
    MERCURY_FIXED_SIZE, /* the words of an ordinary nondet frame before its variables */

    /* The runtime's own labels. */
    MERCURY_DO_FAIL,
    MERCURY_DO_REDO,
    MERCURY_DO_NOT_REACHED,
    MERCURY_HANDLER_DO_FAIL,
    MERCURY_POP_DET_SEGMENT,
    MERCURY_POP_NONDET_SEGMENT,

    /* Addresses of variables. */
    MERCURY_BOTTOM_IP,
    MERCURY_BOTTOM_FRAME,
    MERCURY_RUNTIME_DATA, /* any initialised variable of the runtime */
    MERCURY_GC_LOW,
    MERCURY_GC_HIGH,
    MERCURY_RUN_QUEUE,
    MERCURY_PENDING_CONTEXTS,
    MERCURY_BARRIER_CONTEXT,
    MERCURY_MAIN_CONTEXT,
    MERCURY_THIS_CONTEXT,
    MERCURY_GENERATOR_CONTEXTS,
    MERCURY_NEW_GENERATOR,
    MERCURY_RETURNING_GENERATOR,

    /* Offsets of members, by struct. */
    MERCURY_ENGINE_JMP_BUF,
    MERCURY_CONTEXT_ID,
    MERCURY_CONTEXT_NEXT,
    MERCURY_CONTEXT_RESUME,
    MERCURY_CONTEXT_GENERATOR,
    MERCURY_GENERATOR_CONTEXT,
    MERCURY_GENERATOR_PREDICATE,
    MERCURY_GENERATOR_LEADER,
    MERCURY_GENERATOR_FOLLOWERS,
    MERCURY_GENERATOR_CONSUMERS,
    MERCURY_CONSUMER_CONTAINER,
    MERCURY_LABEL_GOAL_PATH,
    MERCURY_PROC_SUCCIP,
    MERCURY_PROC_SLOTS,
    MERCURY_PROC_DETISM,
    MERCURY_PROC_ID,
    MERCURY_PROC_TRACE,
    MERCURY_TRACE_MODULE,
    MERCURY_MODULE_STRINGS_SIZE,
    MERCURY_MODULE_STRINGS,
    MERCURY_MODULE_FILE_COUNT,
    MERCURY_MODULE_FILES,

    MERCURY_FIRST_MACHINE_REGISTER, /* the DWARF number of MR_mr0; the others follow in order */
    MERCURY_MACHINE_REGISTERS,      /* how many */

    MERCURY_ZONE_GUARD, /* the offset of the member that says where a zone's guard area begins */
    MERCURY_DATA_START, /* the program's initialised data */
    MERCURY_DATA_END,

    MERCURY_OWN_FUNCTIONS, /* the .eh_frame_hdr of the file that holds the descriptor */
    MERCURY_SP_REGISTER,   /* its number in x86-64 instructions; succip's is the next */
    MERCURY_TRACE,         /* the two functions that take an event's layout */
    MERCURY_USER_TRACE,
    MERCURY_REDO_DEEP, /* the two labels that report a REDO event */
    MERCURY_REDO_SHALLOW,
    MERCURY_MAIN_ENTRY,   /* the variable that holds main/2's address */
    MERCURY_GRADE_SYMBOL, /* in a program of an unknown grade: the symbol beside its name */

    /* For finding the contexts that are on no list. */
    MERCURY_THREAD_COUNT,   /* the variable that counts those that were spawned */
    MERCURY_ENGINES,        /* the engine; or the variable that points to an array of them, */
    MERCURY_ENGINE_COUNT,   /* and the one that says how long that is */
    MERCURY_ENGINE_CONTEXT, /* offsets. The engine's own copy of its context follows this one */
    MERCURY_CONTEXT_DET_ZONE,
    MERCURY_CONTEXT_MUTABLES,
    MERCURY_ZONE_BOTTOM,
    MERCURY_CONSTANTS
};

enum {
    MERCURY_HAS_STACKS = 1, /* a low-level grade whose labels are link-time constants */
    MERCURY_HAS_HIGH_LEVEL_CODE = 2,
    MERCURY_HAS_ASM_LABELS = 4, /* else each label is a C function */
    MERCURY_HAS_LAYOUTS = 8,
    MERCURY_HAS_X86_64_CODE = 16,
    MERCURY_HAS_RECORDS = 32, /* the members below are where they say */
    MERCURY_HAS_BOXED_FLOATS = 64,
    MERCURY_HAS_BOXED_INT64S = 128
};

/* Members of the records that the compiler emits, which are the same in every grade. Each lies so
 * many words and so many bytes in. */
#define MERCURY_AT(words, bytes) ((words) << 8 | (bytes))
#define MERCURY_OFFSET(member, word_size) (((member) >> 8) * (word_size) + (member) % 256)
typedef enum mercury_field {
    MERCURY_LABEL_PORT = MERCURY_AT(1, 0),
    MERCURY_LABEL_COUNTS = MERCURY_AT(2, 8),
    MERCURY_LABEL_TYPE_PLACES = MERCURY_AT(3, 8),
    MERCURY_LABEL_TYPES = MERCURY_AT(4, 8),
    MERCURY_LABEL_NUMBERS = MERCURY_AT(5, 8),
    MERCURY_LABEL_SHORT_PLACES = MERCURY_AT(6, 8),
    MERCURY_LABEL_LONG_PLACES = MERCURY_AT(7, 8),

    MERCURY_TRACE_CALL_LABEL = MERCURY_AT(0, 0),
    MERCURY_TRACE_HEAD = MERCURY_AT(5, 0),
    MERCURY_TRACE_NAMES = MERCURY_AT(6, 0),
    MERCURY_TRACE_HEAD_COUNT = MERCURY_AT(7, 0),
    MERCURY_TRACE_NAME_COUNT = MERCURY_AT(7, 2),

    MERCURY_TYPE_VERSION = MERCURY_AT(1, 0),
    MERCURY_TYPE_TAG_COUNT = MERCURY_AT(1, 1),
    MERCURY_TYPE_REPRESENTATION = MERCURY_AT(1, 2),
    MERCURY_TYPE_MODULE = MERCURY_AT(4, 0),
    MERCURY_TYPE_NAME = MERCURY_AT(5, 0),
    MERCURY_TYPE_LAYOUT = MERCURY_AT(7, 0),
    MERCURY_TYPE_FUNCTOR_COUNT = MERCURY_AT(8, 0),
    MERCURY_TYPE_FLAGS = MERCURY_AT(8, 4),

    MERCURY_TAG_KIND = MERCURY_AT(0, 4),
    MERCURY_TAG_FUNCTORS = MERCURY_AT(0, 8),
    MERCURY_TAG_SECOND_BITS = MERCURY_AT(1, 8),
    MERCURY_TAG_VALUE = MERCURY_AT(1, 9),
    MERCURY_TAG_FLAGS = MERCURY_AT(1, 10),
    MERCURY_TAG_SIZE = MERCURY_AT(2, 8),

    MERCURY_FUNCTOR_ARITY = MERCURY_AT(1, 0),
    MERCURY_FUNCTOR_SECOND_TAG = MERCURY_AT(1, 12),
    MERCURY_FUNCTOR_TYPES = MERCURY_AT(2, 16),
    MERCURY_FUNCTOR_NAMES = MERCURY_AT(3, 16),
    MERCURY_FUNCTOR_PLACES = MERCURY_AT(4, 16),
    MERCURY_FUNCTOR_EXISTS = MERCURY_AT(5, 16),

    MERCURY_EXISTS_CLASSES = MERCURY_AT(0, 4),
    MERCURY_EXISTS_PLACES = MERCURY_AT(0, 8)
} mercury_field;

/* The decoder's own types, for VMG_DECODED. */
enum { MERCURY_CALLEE, MERCURY_FINISHED_CALLS, MERCURY_TERM };

#endif
