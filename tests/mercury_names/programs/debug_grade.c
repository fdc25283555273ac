/* A hand-made machine that runs, as a `none` grade with layouts and stack segments would:
 *
 *   main -> descend -> descend (in a new det segment) -> choose (in a new nondet segment) -> probe
 *
 * Usage: debug_grade [QUEUED_CONTEXTS [GENERATORS [C_FRAMES [LABELS_IN_A_BUCKET]]]] */
#include "debug_grade.h"

#include <stdlib.h>

#define NEW(type) ((type *)calloc(1, sizeof(type)))
#define REGISTER(name) engine.live.name
#define LABEL(name)                                                                                \
    void name(void) {                                                                              \
        effect = __LINE__;                                                                         \
    }

static volatile int effect;
static int c_frames;

code mercury__walk__main_2_0, mercury__walk__descend_1_0, mercury__walk__choose_1_0,
    mercury__walk__probe_0_0, mercury__walk__main_2_0_i1, mercury__walk__descend_1_0_i1,
    mercury__walk__descend_1_0_i2, mercury__walk__choose_1_0_i1, do_fail, do_not_reached,
    global_success, pop_det, pop_nondet, stop_here, MR_call_engine;

static struct engine engine;
static struct context *run_queue, *barrier_context, *main_context;
static struct pending *pending_contexts;
static struct generator *new_generator;
static code *bottom_ip = global_success;
static word heap[8], *heap_low = heap, *heap_high = heap + 8;

/* ---- Layouts and label tables ---- */

static struct module_layout module, *trace = &module;

enum { DET = 6, NONDET = 3 };
#define STACKVAR(n) ((n) << 5 | 3)
#define LAYOUT(name) mercury_data__proc_layout__mercury__walk__##name
#define PROCEDURE(name, arity, detism, size)                                                       \
    const struct procedure_layout LAYOUT(name##_##arity##_0) = {                                   \
        mercury__walk__##name##_##arity##_0,  STACKVAR(size), size, detism,                        \
        {0, "walk", "walk", #name, arity, 0}, &trace}
PROCEDURE(main, 2, DET, 1);
PROCEDURE(descend, 1, DET, 3);
PROCEDURE(choose, 1, NONDET, 0);
PROCEDURE(probe, 0, DET, 2);

static char paths[128] = "c1;\0e;\0t;\0d2;";
static const struct label_layout labels[] = {{&LAYOUT(main_2_0), 0 << 1},
                                             {&LAYOUT(descend_1_0), 4 << 1},
                                             {&LAYOUT(descend_1_0), 7 << 1},
                                             {&LAYOUT(choose_1_0), 10 << 1}};
static const struct label_layout *label_list[] = {labels, labels + 1, labels + 2, labels + 3};
static const int16_t lines[] = {10, 21, 23, 44};
static struct file_layout file = {"walk.m", 4, lines, label_list}, *files[] = {&file};
static struct module_layout module = {sizeof paths, paths, 1, files};

static struct row rows[] = {
    {mercury__walk__main_2_0_i1, labels, "mercury__walk__main_2_0_i1"},
    {mercury__walk__descend_1_0_i1, labels + 1, NULL},
    {mercury__walk__descend_1_0_i2, labels + 2, NULL},
    {mercury__walk__choose_1_0_i1, labels + 3, NULL},
};
static struct row entries[] = {{mercury__walk__main_2_0, &LAYOUT(main_2_0), NULL}};
struct row *entry_array = entries;
int entry_array_next = 1;
static struct table internal_addr_table = {BUCKETS, NULL, {do_fail, do_fail, do_fail}};

static void prepend(struct ring **head, const void *element) {
    if (!*head) {
        *head = NEW(struct ring);
        (*head)->next = *head;
    }
    struct ring *node = NEW(struct ring);
    *node = (struct ring){element, *head, (*head)->next};
    (*head)->next = node;
}

static struct ring **bucket_of(code *address) {
    return &internal_addr_table.buckets[((word)address >> 3) % BUCKETS];
}

static void fill_tables(int crowd) {
    internal_addr_table.buckets = calloc(BUCKETS, sizeof(struct ring *));
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        prepend(bucket_of(rows[i].address), &rows[i]);
    for (int i = 1; i <= crowd; i++) {
        struct row *other = NEW(struct row);
        other->address = (code *)((word)rows[0].address + (word)i * BUCKETS * 8);
        prepend(bucket_of(other->address), other);
    }
}

/* ---- The descriptor ---- */

extern char data_start[], edata[];
static char grade[] = "none.debug.stseg";
static uintptr_t constants[MERCURY_CONSTANTS] = {
    [MERCURY_GRADE] = (word)grade,
    [MERCURY_FEATURES] = MERCURY_HAS_STACKS | MERCURY_HAS_LAYOUTS,
    [MERCURY_TAG_BITS] = 2,
    [MERCURY_FIXED_SIZE] = FIXED_SIZE,
    [MERCURY_DO_FAIL] = (word)do_fail,
    [MERCURY_DO_NOT_REACHED] = (word)do_not_reached,
    [MERCURY_POP_DET_SEGMENT] = (word)pop_det,
    [MERCURY_POP_NONDET_SEGMENT] = (word)pop_nondet,
    [MERCURY_BOTTOM_IP] = (word)&bottom_ip,
    [MERCURY_RUNTIME_DATA] = (word)grade,
    [MERCURY_DATA_START] = (word)data_start,
    [MERCURY_DATA_END] = (word)edata,
    [MERCURY_GC_LOW] = (word)&heap_low,
    [MERCURY_GC_HIGH] = (word)&heap_high,
    [MERCURY_RUN_QUEUE] = (word)&run_queue,
    [MERCURY_PENDING_CONTEXTS] = (word)&pending_contexts,
    [MERCURY_BARRIER_CONTEXT] = (word)&barrier_context,
    [MERCURY_MAIN_CONTEXT] = (word)&main_context,
    [MERCURY_THIS_CONTEXT] = (word)&engine.context,
    [MERCURY_NEW_GENERATOR] = (word)&new_generator,
    [MERCURY_ENGINE_JMP_BUF] = offsetof(struct engine, jump_buffer),
    [MERCURY_ZONE_GUARD] = offsetof(struct zone, guard),
    [MERCURY_CONTEXT_NEXT] = offsetof(struct context, next),
    [MERCURY_CONTEXT_RESUME] = offsetof(struct context, resume),
    [MERCURY_CONTEXT_GENERATOR] = offsetof(struct context, generator),
    [MERCURY_GENERATOR_PREDICATE] = offsetof(struct generator, predicate),
    [MERCURY_GENERATOR_LEADER] = offsetof(struct generator, leader),
    [MERCURY_GENERATOR_FOLLOWERS] = offsetof(struct generator, followers),
    [MERCURY_GENERATOR_CONSUMERS] = offsetof(struct generator, consumers),
    [MERCURY_LABEL_GOAL_PATH] = offsetof(struct label_layout, goal_path),
    [MERCURY_PROC_SUCCIP] = offsetof(struct procedure_layout, succip),
    [MERCURY_PROC_SLOTS] = offsetof(struct procedure_layout, slots),
    [MERCURY_PROC_DETISM] = offsetof(struct procedure_layout, detism),
    [MERCURY_PROC_ID] = offsetof(struct procedure_layout, id),
    [MERCURY_PROC_TRACE] = offsetof(struct procedure_layout, trace),
    [MERCURY_MODULE_STRINGS] = offsetof(struct module_layout, strings),
    [MERCURY_MODULE_FILE_COUNT] = offsetof(struct module_layout, file_count),
    [MERCURY_MODULE_FILES] = offsetof(struct module_layout, files),
};

#define IN_ENGINE(member) VMG_ENGINE_FIELD(struct engine, member)
#define IN_CONTEXT(member) VMG_CONTEXT_FIELD(struct context, member)
#define SEGMENTS(stack)                                                                            \
    VMG_ZONE(#stack, VMG_GROWS_UP), VMG_SEGMENT(IN_CONTEXT(stack.newest)),                         \
        VMG_OLDER_SEGMENTS(IN_CONTEXT(stack.older), VMG_FIELD(struct zones, head))
#define SAVED_REGISTER(name, type, role)                                                           \
    VMG_REGISTER(#name, type, role, IN_ENGINE(live.name)), VMG_SUSPENDED(IN_CONTEXT(saved.name))

static vmg_item items[] = {
    VMG_USES_DECODER("mercury"),
    VMG_CONSTANTS(constants),
    VMG_ENGINES(VMG_ADDRESS(&engine)),
    VMG_RUNNING(IN_ENGINE(context)),
    SEGMENTS(det),
    VMG_NEXT(VMG_FIELD(struct zones, tail)),
    VMG_START(VMG_FIELD(struct zone, bottom)),
    VMG_END(VMG_FIELD(struct zone, top)),
    VMG_ORIGIN(VMG_FIELD(struct zone, min)),
    VMG_GUARD(VMG_FIELD(struct zone, guard)),
    SEGMENTS(nondet),
    VMG_LIKE("det"),
    SAVED_REGISTER(succip, VMG_CODE, VMG_PLAIN),
    SAVED_REGISTER(sp, VMG_POINTER_TO("det"), VMG_TOP),
    SAVED_REGISTER(curfr, VMG_POINTER_TO("nondet"), VMG_PLAIN),
    SAVED_REGISTER(maxfr, VMG_POINTER_TO("nondet"), VMG_TOP),
    VMG_REGISTER("r5", VMG_VALUE, VMG_PLAIN, IN_ENGINE(r5)),
    VMG_REGISTERS("r", 6, VMG_VALUE, IN_ENGINE(r6_onwards[0]), VMG_NUMBER(27)),
    VMG_STACK("calls", VMG_CALLS, ""),
    VMG_STACK("nondet", VMG_CHOICES, ""),
    VMG_STACK("det", VMG_OTHER, ""),
};
VMG_RUNTIME("mercury", items);

/* ---- The runtime ---- */

static struct zone *new_zone(void) {
    struct zone *zone = NEW(struct zone);
    word *words = calloc(SEGMENT_WORDS, sizeof(word));
    *zone = (struct zone){words, words + SEGMENT_WORDS, words, words + SEGMENT_WORDS - GUARD_WORDS};
    return zone;
}

static struct context *new_context(const char *id) {
    struct context *context = NEW(struct context);
    *context = (struct context){.id = id, .det = {new_zone(), NULL}, .nondet = {new_zone(), NULL}};
    word *base = context->nondet.newest->min + FIXED_SIZE - 1;
    base[-1] = base[-3] = (word)do_not_reached;
    context->resume = mercury__walk__main_2_0;
    context->saved = (struct registers){do_not_reached, context->det.newest->min, base, base};
    return context;
}

static struct generator *new_generator_for(const char *predicate) {
    struct generator *generator = NEW(struct generator);
    *generator = (struct generator){.context = new_context("gen"), .predicate = predicate};
    generator->context->generator = generator;
    return generator;
}

static void suspend_contexts(int queued, int generators) {
    static struct context *model;
    model = new_context("worker");
    for (int i = 0; i < queued; i++) {
        struct context *context = NEW(struct context);
        *context = *model;
        context->next = run_queue;
        run_queue = context;
    }
    pending_contexts = NEW(struct pending);
    pending_contexts->context = new_context("reader");
    barrier_context = new_context("joiner");
    new_generator = new_generator_for("walk.path/2");
    new_generator->leader = new_generator;
    prepend(&new_generator->consumers, &new_generator->leader);
    for (int i = 1; i < generators; i++)
        prepend(&new_generator->followers, new_generator_for("walk.edge/2"));
}

/* Made in advance, so that stepping need not pass through malloc. */
static struct zone *spare_zones[2];
static struct zones nodes[2];

static word *add_segment(struct stack *stack, int number) {
    nodes[number] = (struct zones){stack->newest, stack->older};
    stack->older = &nodes[number];
    stack->newest = spare_zones[number];
    return stack->newest->min;
}

static void MR_new_detstack_segment(int size) {
    word *old = REGISTER(sp);
    REGISTER(sp) = add_segment(&engine.context->det, 0) + 2;
    REGISTER(sp)[0] = (word)old;
    REGISTER(sp)[-1] = (word)REGISTER(succip);
    REGISTER(sp) += size;
}

static word *MR_new_nondetstack_segment(void) {
    word *sentinel = add_segment(&engine.context->nondet, 1) + FIXED_SIZE + 1;
    sentinel[0] = (word)REGISTER(maxfr);
    sentinel[-1] = (word)pop_nondet;
    sentinel[-2] = (word)sentinel;
    sentinel[-3] = (word)do_not_reached;
    sentinel[-4] = (word)REGISTER(curfr);
    return sentinel;
}

static void foreign_code(int frames) {
    if (frames > 1)
        foreign_code(frames - 1);
    else
        stop_here();
}

/* ---- The program ---- */

static code *next;

#define CALL(callee, label)                                                                        \
    (REGISTER(succip) = mercury__walk__##label, next = mercury__walk__##callee)
#define PUSH_TEMPORARY(size)                                                                       \
    (older = REGISTER(maxfr), REGISTER(maxfr) += (size), REGISTER(maxfr)[0] = (word)older,         \
     REGISTER(maxfr)[-1] = (word)do_fail, REGISTER(maxfr)[-2] = (word)REGISTER(curfr))

void mercury__walk__main_2_0(void) {
    word *older;
    *++REGISTER(sp) = (word)REGISTER(succip);
    PUSH_TEMPORARY(4);
    REGISTER(maxfr)[-3] = (word)REGISTER(sp);
    CALL(descend_1_0, main_2_0_i1);
}

void mercury__walk__descend_1_0(void) {
    if (engine.r5++ == 0) {
        REGISTER(sp) += 3;
        REGISTER(sp)[-2] = (word)REGISTER(succip);
        REGISTER(sp)[0] = (word)stop_here; /* a C function is no label */
        CALL(descend_1_0, descend_1_0_i1);
    } else {
        MR_new_detstack_segment(3);
        REGISTER(succip) = pop_det;
        REGISTER(sp)[-2] = (word)REGISTER(succip);
        REGISTER(sp)[0] = (word)heap + 1;
        CALL(choose_1_0, descend_1_0_i2);
    }
}

void mercury__walk__choose_1_0(void) {
    word *older = MR_new_nondetstack_segment();
    word *caller = REGISTER(curfr);
    REGISTER(maxfr) = older + FIXED_SIZE + 1;
    REGISTER(curfr) = REGISTER(maxfr);
    REGISTER(curfr)[0] = (word)older;
    REGISTER(curfr)[-3] = (word)REGISTER(succip);
    REGISTER(curfr)[-4] = (word)caller;
    REGISTER(curfr)[-2] = (word)REGISTER(curfr);
    REGISTER(curfr)[-1] = (word)mercury__walk__choose_1_0_i1;
    REGISTER(curfr)[-5] = 42;
    PUSH_TEMPORARY(3);
    CALL(probe_0_0, choose_1_0_i1);
}

void mercury__walk__probe_0_0(void) {
    REGISTER(sp) += 2;
    REGISTER(sp)[-1] = (word)REGISTER(succip);
    engine.r6_onwards[1] = 7;
    foreign_code(c_frames);
    next = NULL;
}

LABEL(mercury__walk__main_2_0_i1)
LABEL(mercury__walk__descend_1_0_i1)
LABEL(mercury__walk__descend_1_0_i2)
LABEL(mercury__walk__choose_1_0_i1)
LABEL(do_fail)
LABEL(do_not_reached)
LABEL(global_success)
LABEL(pop_det)
LABEL(pop_nondet)
LABEL(stop_here)

/* A label of 300 characters. */
#define TEN_TIMES(text) text text text text text text text text text text
code long_label __asm__("mercury__walk__" TEN_TIMES(TEN_TIMES("abc")) "_0_0_i1");
LABEL(long_label)
code *long_address = long_label;

static void call_engine_inner(void) {
    for (next = mercury__walk__main_2_0; next;)
        next();
}

void MR_call_engine(void) {
    word jump_buffer = 0;
    engine.jump_buffer = &jump_buffer;
    call_engine_inner();
    engine.jump_buffer = NULL;
}

static int argument(int argc, char **argv, int index, int usual) {
    return index < argc ? (int)strtol(argv[index], NULL, 10) : usual;
}

int main(int argc, char **argv) {
    suspend_contexts(argument(argc, argv, 1, 2), argument(argc, argv, 2, 2));
    c_frames = argument(argc, argv, 3, 1);
    fill_tables(argument(argc, argv, 4, 1));
    spare_zones[0] = new_zone();
    spare_zones[1] = new_zone();
    engine.context = main_context = new_context("main");
    engine.live = main_context->saved;
    REGISTER(succip) = global_success;
    MR_call_engine();
    return 0;
}
