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
    MERCURY_CONSTANTS
};

enum {
    MERCURY_HAS_STACKS = 1, /* a low-level grade whose labels are link-time constants */
    MERCURY_HAS_HIGH_LEVEL_CODE = 2,
    MERCURY_HAS_ASM_LABELS = 4, /* else each label is a C function */
    MERCURY_HAS_LAYOUTS = 8
};

/* The decoder's own types, for VMG_DECODED. */
enum { MERCURY_CALLEE, MERCURY_FINISHED_CALLS };

#endif
