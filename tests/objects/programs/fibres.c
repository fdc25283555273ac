/* A machine of another design than the textbook's, stopped in a fibre that another resumed. Its
 * state is a local of main; with an argument, that many states are. */
#include <stdlib.h>

#include "vmglass_objects.h"

typedef struct class {
    const char *name;
} class;
static class boxes, maps, pairs, routines;

typedef struct box {
    const class *class;
    double number;
} box;
typedef struct pair {
    const class *class;
    uintptr_t head, tail;
} pair;
typedef struct binding {
    const char *name;
    uintptr_t value;
    struct binding *next;
} binding;
typedef struct map {
    const class *class;
    binding *buckets[2];
} map;
typedef struct routine {
    const class *class;
    const char *name;
    uint16_t code[4], lines[4];
} routine;
typedef struct call {
    routine *routine;
    int next;
    binding *variables;
} call;
typedef struct fibre {
    struct fibre *resumer, *next, *resumed;
    const char *name;
    map *globals;
    int depth;
    call calls[2];
} fibre;
typedef struct state {
    uint32_t magic;
    fibre *running, *fibres;
    fibre *outermost;
} state;

enum { MAGIC = 0x5eedf00d };
#define SMALL(n) ((uintptr_t)(n) << 1 | 1)
#define F VMG_FIELD

/* clang-format off */
static vmg_item items[] = {
  VMG_VALUE_KIND("integer", VMG_INTEGER, 1, 1), VMG_SIGNED_BITS(1, 63),
  VMG_VALUE_KIND("object", VMG_OBJECT, 1, 0), VMG_OBJECT_TAG(F(box, class)),
  VMG_OBJECT_KIND("box", box, &boxes), VMG_STANDS_FOR(VMG_FLOAT, F(box, number)),
  VMG_OBJECT_KIND("pair", pair, &pairs),
    VMG_MEMBER("head", VMG_VALUE, F(pair, head)), VMG_MEMBER("tail", VMG_VALUE, F(pair, tail)),
  VMG_OBJECT_KIND("map", map, &maps),
    VMG_ARRAY("", binding *, VMG_INLINE(map, buckets)), VMG_COUNT(VMG_NUMBER(2)),
      VMG_CHAIN(VMG_ROW(binding *)), VMG_NEXT(F(binding, next)),
      VMG_KEYED_BY(VMG_STRING, F(binding, name)), VMG_HOLDS(VMG_VALUE, F(binding, value)),
  VMG_OBJECT_KIND("routine", routine, &routines), VMG_CALLED("name", VMG_STRING, F(routine, name)),
    VMG_BYTECODE(uint16_t, VMG_INLINE(routine, code)), VMG_COUNT(VMG_NUMBER(4)),
    VMG_LINES(uint16_t, VMG_INLINE(routine, lines)), VMG_COUNT(VMG_NUMBER(4)),
      VMG_LINE_IS(VMG_ROW(uint16_t)),
  VMG_OPCODE_IS(VMG_THE_WORD), VMG_BITS(8, 8), VMG_NEXT_OP(NOP, ""), VMG_NEXT_OP(GO, "t"),
    VMG_OPERAND("t", VMG_AS_OFFSET, 0, VMG_THE_WORD), VMG_BITS(0, 8),
  VMG_FOUND_ENGINES, VMG_USED_WHEN(F(state, magic)), VMG_IS(VMG_NUMBER(MAGIC)),
    VMG_RUNNING(F(state, running)),
#ifdef INWARD
    VMG_RESUMING(F(state, outermost), VMG_CONTEXT_FIELD(fibre, resumed)),
#else
    VMG_RESUMED_BY(VMG_CONTEXT_FIELD(fibre, resumer)),
  VMG_CONTEXTS("waiting", VMG_ENGINE_FIELD(state, fibres)), VMG_NEXT(F(fibre, next)),
    VMG_NAMED(F(fibre, name)),
#endif
  VMG_GLOBALS("", VMG_OBJECT, VMG_CONTEXT_FIELD(fibre, globals)),
  VMG_STACK("calls", VMG_CALLS, ""),
    VMG_FRAME_ARRAY(call, VMG_ADDRESS_OF(VMG_CONTEXT_FIELD(fibre, calls))),
    VMG_COUNT(VMG_CONTEXT_FIELD(fibre, depth)),
  VMG_FRAME("call", "", call), VMG_RUNS(VMG_OBJECT, F(call, routine)),
    VMG_POSITION(VMG_NEXT_OFFSET, F(call, next)),
    VMG_LIST("", F(call, variables)), VMG_NEXT(F(binding, next)),
      VMG_KEYED_BY(VMG_STRING, F(binding, name)), VMG_HOLDS(VMG_VALUE, F(binding, value)),
};
/* clang-format on */
VMG_RUNTIME("fibres", items);

static box half = {&boxes, 0.5};
static pair ring = {&pairs, SMALL(-3), (uintptr_t)&ring};
static binding third = {"ring", (uintptr_t)&ring, NULL},
               second = {"half", (uintptr_t)&half, &third}, first = {"two words", SMALL(2), NULL};
static map globals = {&maps, {&first, &second}};
static binding scope = {"scope", (uintptr_t)&globals, NULL}, counter = {"n", SMALL(7), &scope};
static routine outer = {&routines, "outer", {0, 0x103, 0, 0}, {10, 11, 11, 12}},
               inner = {&routines, "inner", {0}, {20, 21, 22, 23}};
static fibre parked = {NULL, NULL, NULL, "parked", &globals, 1, {{&inner, 4, &counter}}};
static binding own = {"half", SMALL(50), NULL};
static map roots_globals = {&maps, {&own}};
static fibre worker;
static fibre root = {
    NULL, &parked, &worker, "root", &roots_globals, 2, {{&outer, 2, NULL}, {&inner, 1, &counter}}};
static fibre worker = {&root, &root, NULL, "worker", &globals, 1, {{&inner, 3, &scope}}};

__attribute__((noinline)) static void checkpoint(state *states) {
    __asm__ volatile("" : : "r"(states) : "memory");
}

int main(int argc, char **argv) {
    int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    state states[count];
    for (int i = 0; i < count; i++)
        states[i] = (state){MAGIC, &worker, &worker, &root};
    checkpoint(states);
    return 0;
}
