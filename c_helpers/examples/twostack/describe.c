/* The whole machine as data: it needs no decoder. */
#include "machine.h"

#define ZONE_OF_SEGMENTS                                                                           \
    VMG_NEXT(VMG_FIELD(segment, older)),                                                           \
        VMG_START(VMG_ADDRESS_OF(VMG_BYTES(offsetof(segment, words), 0))),                         \
        VMG_SIZE(VMG_TIMES(VMG_FIELD(segment, size), sizeof(value)))
#define REGISTER(name, type, role)                                                                 \
    VMG_REGISTER(#name, type, role, VMG_ENGINE_FIELD(engine, now.name)),                           \
        VMG_SUSPENDED(VMG_CONTEXT_FIELD(context, saved.name))
#define NONDET_POINTER VMG_POINTER_TO("nondet")
#define CHOICE_SLOTS                                                                               \
    VMG_SLOT("prevfr", NONDET_POINTER, VMG_LINK, VMG_WORD(PREVFR)),                                \
        VMG_SLOT("redoip", VMG_CODE, VMG_ALTERNATIVE, VMG_WORD(REDOIP))
#define RESTORING_SLOTS                                                                            \
    CHOICE_SLOTS, VMG_SLOT("redofr", NONDET_POINTER, VMG_SAVED, VMG_WORD(REDOFR)),                 \
        VMG_RESTORES("curfr", "redofr"), VMG_RESTORES("pc", "redoip")

static vmg_item items[] = {
    VMG_ENGINES(VMG_ADDRESS(engines)),
    VMG_ROW_POINTERS(VMG_NUMBER(MAX_ENGINES)),
    VMG_RUNNING(VMG_FIELD(engine, context)),
#ifdef FIND_ENGINES_BY_SYMBOL
    VMG_THREAD_LOCAL(this_engine),
#else
    VMG_THREAD_ID(VMG_FIELD(engine, thread_id)),
#endif
    VMG_CONTEXTS("suspended", VMG_VARIABLE(suspended)),
    VMG_NEXT(VMG_FIELD(context, next)),
    VMG_NAMED(VMG_FIELD(context, name)),

    VMG_ZONE("det", VMG_GROWS_UP),
    VMG_SEGMENT(VMG_CONTEXT_FIELD(context, det)),
    ZONE_OF_SEGMENTS,
    VMG_ZONE("nondet", VMG_GROWS_UP),
    VMG_SEGMENT(VMG_CONTEXT_FIELD(context, nondet)),
    VMG_LIKE("det"),
    VMG_ZONE("heap", VMG_GROWS_UP),
    VMG_START(VMG_CONTEXT_FIELD(context, heap)),
    VMG_SIZE(VMG_NUMBER(HEAP_WORDS * sizeof(value))),

    REGISTER(pc, VMG_CODE, VMG_PC),
    REGISTER(sp, VMG_POINTER_TO("det"), VMG_TOP),
    REGISTER(curfr, NONDET_POINTER, VMG_PLAIN),
    REGISTER(maxfr, NONDET_POINTER, VMG_TOP),
    REGISTER(hp, VMG_POINTER_TO("heap"), VMG_TOP),
    VMG_REGISTERS("r", 0, VMG_VALUE, VMG_ENGINE_FIELD(engine, now.r[0]), VMG_NUMBER(REGISTERS)),
    VMG_SUSPENDED(VMG_CONTEXT_FIELD(context, saved.r[0])),

    VMG_LABELS(VMG_ADDRESS(procedures)),
    VMG_ROWS(procedure, VMG_VARIABLE(procedure_count)),
    VMG_NAMED(VMG_FIELD(procedure, name)),
    VMG_START(VMG_FIELD(procedure, start)),
    VMG_END(VMG_FIELD(procedure, end)),
    VMG_FRAME_CLASS(VMG_FIELD(procedure, frame_class)),
    VMG_FRAME_SLOTS(VMG_FIELD(procedure, slots)),

    VMG_STACK("calls", VMG_CALLS, "sp"),
    VMG_STOPS_AT(VMG_ADDRESS(HALT_CODE)),
    VMG_FRAME_WORDS("det", "det", -1, 1),
    VMG_WHEN_CLASS(DET),
    VMG_SLOT("succip", VMG_CODE, VMG_RETURN, VMG_WORD(RETURN_ADDRESS)),
    VMG_SLOTS("v", 0, VMG_VALUE, VMG_WORD(FIRST_DET_SLOT), VMG_GROWS_DOWN),
    VMG_FRAME_WORDS("det sentinel", "det", -2, 2),
    VMG_WHEN_CLASS(SENTINEL),
    VMG_IS_TRANSITION,
    VMG_SLOT("succip", VMG_CODE, VMG_RETURN, VMG_WORD(RETURN_ADDRESS)),
    VMG_SLOT("old sp", VMG_POINTER_TO("det"), VMG_LINK, VMG_WORD(OLD_SP)),
    VMG_FRAME_WORDS("nondet", "nondet", 1 - NONDET_SIZE, NONDET_SIZE),
    VMG_WHEN_CLASS(NONDET),
    VMG_ON_REGISTER("curfr"),
    VMG_SLOT("succip", VMG_CODE, VMG_RETURN, VMG_WORD(SUCCIP)),
    VMG_SLOT("succfr", NONDET_POINTER, VMG_LINK, VMG_WORD(SUCCFR)),
    VMG_SLOTS("v", 0, VMG_VALUE, VMG_WORD(FIRST_NONDET_SLOT), VMG_GROWS_DOWN),

    VMG_STACK("choices", VMG_CHOICES, "maxfr"),
    VMG_FRAME_WORDS("sentinel", "nondet", 1 - TEMP_SIZE, TEMP_SIZE),
    VMG_WHEN_SLOT("redoip", VMG_ADDRESS(POP_NONDET_CODE)),
    VMG_IS_TRANSITION,
    CHOICE_SLOTS,
    VMG_FRAME_WORDS("temp", "nondet", 1 - TEMP_SIZE, TEMP_SIZE),
    VMG_WHEN_SIZE(TEMP_SIZE),
    RESTORING_SLOTS,
    VMG_FRAME_WORDS("det-temp", "nondet", 1 - DET_TEMP_SIZE, DET_TEMP_SIZE),
    VMG_WHEN_SIZE(DET_TEMP_SIZE),
    RESTORING_SLOTS,
    VMG_SLOT("detfr", VMG_POINTER_TO("det"), VMG_SAVED, VMG_WORD(DETFR)),
    VMG_RESTORES("sp", "detfr"),
    VMG_FRAME_WORDS("ordinary", "nondet", 1 - NONDET_SIZE, NONDET_SIZE),
    RESTORING_SLOTS,
    VMG_SLOTS("v", 0, VMG_VALUE, VMG_WORD(FIRST_NONDET_SLOT), VMG_GROWS_DOWN),

    VMG_TAG_INTEGER("integer", 3, 0, 2),
    VMG_TAG_PAIR("pair", 3, PAIR),
    VMG_TAG_CONSTANT("[]", 3, NIL),
    VMG_PRINT_AS("value", VMG_VALUE),
    VMG_PRINT_AS("value *", VMG_POINTER),
    VMG_PRINT_AS("instruction *", VMG_CODE),
    VMG_PRINT_SEGMENT("segment", "det"),
    VMG_RECORD("procedure", procedure),
    VMG_SLOT("name", VMG_STRING, VMG_PLAIN, VMG_FIELD(procedure, name)),
    VMG_SLOT("slots", VMG_INTEGER, VMG_PLAIN, VMG_FIELD(procedure, slots)),
};
VMG_RUNTIME("twostack", items);
VMG_DEFINE_HOOKS("twostack", VMG_ALL_EVENTS, "cell", "segment");
