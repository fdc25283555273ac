/* A hand-made stand-in for a Mercury program: labels, two stacks and a descriptor, with no runtime.
 * FEATURES selects the kind of grade. */
#include "constants.h"
#include "vmglass.h"

#ifndef FEATURES
#define GRADE "none"
#define FEATURES MERCURY_HAS_STACKS
#endif

enum { STACK_WORDS = 64, FIXED_SIZE = 5 };

static volatile int effect;

#define LABEL(name)                                                                                \
    void name(void);                                                                               \
    void name(void) {                                                                              \
        effect = __LINE__;                                                                         \
    }

LABEL(do_fail)
LABEL(do_not_reached)
LABEL(mercury__main_2_0)
LABEL(mercury__main_2_0_i1)
LABEL(mercury__list__append_3_1)
LABEL(mercury__list__append_3_1_i12)
LABEL(mercury__list__member_2_0_i3)
LABEL(mercury__list__member_2_0_i4)
LABEL(mercury__table__next_2_0_iFromTable)
LABEL(mercury__fn__list__length_1_0)
LABEL(mercury__parse_tree__prog_io__read_2_items_4_0)
LABEL(mercury__queens__IntroducedFrom__pred__solve__41__1_2_0)
LABEL(mercury__queens__map__ho3_3_0)
LABEL(mercury__queens__hold__ua0_2_0)
LABEL(mercury__queens__ho1_1_0)
LABEL(mercury__queens___hidden_0_0)
LABEL(mercury__fn__f_105_110_116_95_95_43_2_0)
LABEL(mercury__f_109_95_95_955_1_0)
LABEL(mercury__f__util__go_1_0)
LABEL(mercury____Unify___tree234__tree234_2_0)
LABEL(mercury____Compare___a__b__t_0_0_i7)
LABEL(mercury__do_call_closure_0)
LABEL(mercury__m__p_99999999999_0)
LABEL(not_mercury_1_0)
LABEL(mercury__f_cut_0_0)
LABEL(mercury____Unify___m__f_43_43_2_0)
LABEL(mercury____Unify___m__f_plus_2_0)
LABEL(mercury__m__loop_inv__pred__sum__12__1_0_3_0)
LABEL(mercury__fn__m__ClassMethod_for_m__shape____m__box__arity0______m__area_1_1_0)

/* m__T[aaa..., with too many character codes for a symbol's name to be read whole. */
#define TEN_TIMES(text) text text text text text text text text text text
void specialised(void) __asm__("mercury__f_109_95_95_84_91" TEN_TIMES(TEN_TIMES("_97")) "_1_0");
LABEL(specialised)
void (*specialised_address)(void) = specialised;

/* Modules of an asm_fast grade: entries are symbols of size 0 inside a C function. */
__asm__(".text\n"
        ".type lone_module, %function\n"
        "lone_module: .fill 16\n"
        ".type _entry_mercury__m__lone_1_0, %function\n"
        "_entry_mercury__m__lone_1_0: .fill 32\n"
        ".size lone_module, 48\n"
        ".type shared_module, %function\n"
        "shared_module: .fill 16\n"
        ".type _entry_mercury__m__first_1_0, %function\n"
        "_entry_mercury__m__first_1_0: .fill 16\n"
        ".type _entry_mercury__m__second_1_0, %function\n"
        "_entry_mercury__m__second_1_0: .fill 16\n"
        ".size shared_module, 48\n"
        /* As after strip: an exported C function, then an entry whose module has no symbol. */
        ".type exported, %function\n"
        "exported: .fill 16\n"
        ".size exported, 16\n"
        ".fill 16\n"
        ".type _entry_mercury__m__orphan_1_0, %function\n"
        "_entry_mercury__m__orphan_1_0: .fill 16\n");

uintptr_t det[STACK_WORDS];
uintptr_t nondet[STACK_WORDS];

static struct engine {
    uintptr_t *sp;
    uintptr_t *curfr;
    uintptr_t *maxfr;
    void *jump_buffer;
} engine;

static char grade[] = GRADE;
static uintptr_t constants[MERCURY_CONSTANTS] = {
    [MERCURY_GRADE] = (uintptr_t)grade,
    [MERCURY_FEATURES] = FEATURES,
    [MERCURY_TAG_BITS] = 2,
    [MERCURY_FIXED_SIZE] = FIXED_SIZE,
    [MERCURY_DO_FAIL] = (uintptr_t)do_fail,
    [MERCURY_DO_NOT_REACHED] = (uintptr_t)do_not_reached,
    [MERCURY_RUNTIME_DATA] = (uintptr_t)grade,
    [MERCURY_ENGINE_JMP_BUF] = offsetof(struct engine, jump_buffer),
};

static vmg_item items[] = {
    VMG_USES_DECODER("mercury"),
    VMG_CONSTANTS(constants),
    VMG_ENGINES(VMG_ADDRESS(&engine)),
    VMG_RUNNING(VMG_ADDRESS(&engine)),
    VMG_ARRAY_ZONE("det", det),
    VMG_ARRAY_ZONE("nondet", nondet),
    VMG_REGISTER("sp", VMG_POINTER_TO("det"), VMG_TOP, VMG_VARIABLE(engine.sp)),
    VMG_REGISTER("curfr", VMG_POINTER_TO("nondet"), VMG_PLAIN, VMG_VARIABLE(engine.curfr)),
    VMG_REGISTER("maxfr", VMG_POINTER_TO("nondet"), VMG_TOP, VMG_VARIABLE(engine.maxfr)),
    VMG_STACK("calls", VMG_CALLS, ""),
    VMG_STACK("nondet", VMG_CHOICES, ""),
    VMG_STACK("det", VMG_OTHER, ""),
};
VMG_RUNTIME("mercury", items);

static void push_det(int size, void (*succip)(void)) {
    engine.sp[1] = (uintptr_t)succip;
    engine.sp += size;
}

static uintptr_t *push_nondet(int size, void (*redoip)(void)) {
    uintptr_t *frame = engine.maxfr + size;
    frame[0] = (uintptr_t)engine.maxfr;
    frame[-1] = (uintptr_t)redoip;
    frame[-2] = (uintptr_t)engine.curfr;
    engine.maxfr = frame;
    return frame;
}

LABEL(stop_here)

int main(void) {
    engine.sp = det;
    engine.curfr = engine.maxfr = nondet + FIXED_SIZE - 1;
    engine.maxfr[-1] = (uintptr_t)do_not_reached;
    push_det(1, do_not_reached);
    push_nondet(4, do_fail)[-3] = (uintptr_t)engine.sp;

    uintptr_t *frame = push_nondet(FIXED_SIZE + 2, mercury__list__member_2_0_i3);
    frame[-2] = (uintptr_t)frame;
    frame[-3] = (uintptr_t)mercury__main_2_0_i1;
    frame[-4] = (uintptr_t)engine.curfr;
    frame[-5] = 42;
    frame[-6] = (uintptr_t)&det[1];
    engine.curfr = frame;
    push_nondet(3, do_fail);

    push_det(3, mercury__list__member_2_0_i4);
    engine.sp[0] = (uintptr_t)mercury__list__append_3_1; /* an entry is no return address */
    push_det(2, mercury__list__append_3_1_i12);
    stop_here();
    return 0;
}
