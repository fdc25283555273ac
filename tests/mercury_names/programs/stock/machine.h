/* A hand-made asm_fast machine for x86-64, with the symbols and offsets that the installed profiles
 * expect. With DEBUG it is asm_fast.gc.debug.stseg, and otherwise asm_fast.gc. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stddef.h>
#include <stdint.h>

typedef uintptr_t word;

register word *sp __asm__("r12");
register void *succip __asm__("r13");
register word r1 __asm__("r14");
register word r2 __asm__("r15");

struct zone {
    word next;
    const char *name;
    word unused[4];
    word *bottom, *top, *min;
    word more[3];
    word *guard;
};

struct context {
    const char *name;
    word size;
    struct context *next;
    void *resume, *succip;
    struct zone *det;
    word older_det;
    word *sp;
    struct zone *nondet;
    word older_nondet;
    word *saved_maxfr, *saved_curfr;
    word unused[2];
    word mutables;
};

extern struct engine {
    word registers[1044];
    struct context *context;
    struct context copy;
    void *jump_buffer;
    word unused;
} MR_engine_base;

#define curfr (((word **)MR_engine_base.registers)[8])
#define maxfr (((word **)MR_engine_base.registers)[9])
#define r6 (MR_engine_base.registers[10])
#define STACKVAR(n) sp[1 - (n)]
#define FRAMEVAR(n) curfr[-4 - (n)]
enum { PREVFR = 0, REDOIP = -1, REDOFR = -2, SUCCIP = -3, SUCCFR = -4, DETFR = -3 };

/* A procedure is a label in a C function of its own. Calling that function only registers labels.
 */
void *identity(void *label);
#define KEEP(address) __asm__ volatile("" ::"g"(address))
#define ENTRY(name) ((void *)entry_##name)
#define DECLARE(name) extern void entry_##name(void) __asm__("_entry_" #name)
#define MODULE(name)                                                                               \
    __attribute__((used)) static void module_##name(void) {                                        \
        goto *identity(&&registrations);                                                           \
    registrations:
#define CODE(name)                                                                                 \
    KEEP(&&name);                                                                                  \
    return;                                                                                        \
    name:                                                                                          \
    __asm__ volatile(".globl _entry_" #name "\n.type _entry_" #name ", @function\n_entry_" #name   \
                     ":")
#define END }

#define JUMP(address)                                                                              \
    do {                                                                                           \
        void *target = (address);                                                                  \
        __asm__ volatile("" : "+r"(target));                                                       \
        goto *target;                                                                              \
    } while (0)
#define CALL(name, label)                                                                          \
    do {                                                                                           \
        succip = &&label;                                                                          \
        JUMP(ENTRY(name));                                                                         \
    } while (0)
#define PUSH_DET(size) (sp += (size), STACKVAR(size) = (word)succip)
#define POP_AND_RETURN(size)                                                                       \
    do {                                                                                           \
        succip = (void *)STACKVAR(size);                                                           \
        sp -= (size);                                                                              \
        JUMP(succip);                                                                              \
    } while (0)
#define PUSH_CHOICE(size, alternative)                                                             \
    do {                                                                                           \
        word *older = maxfr;                                                                       \
        maxfr = older + (size);                                                                    \
        maxfr[PREVFR] = (word)older;                                                               \
        maxfr[REDOIP] = (word)(alternative);                                                       \
        maxfr[REDOFR] = (word)curfr;                                                               \
    } while (0)
#define PUSH_NONDET(variables, alternative)                                                        \
    do {                                                                                           \
        PUSH_CHOICE(5 + (variables), alternative);                                                 \
        maxfr[SUCCIP] = (word)succip;                                                              \
        maxfr[SUCCFR] = (word)curfr;                                                               \
        curfr = maxfr;                                                                             \
        curfr[REDOFR] = (word)curfr;                                                               \
    } while (0)
#define SUCCEED()                                                                                  \
    do {                                                                                           \
        word *own = curfr;                                                                         \
        curfr = (word *)own[SUCCFR];                                                               \
        JUMP((void *)own[SUCCIP]);                                                                 \
    } while (0)

DECLARE(MR_do_fail);
DECLARE(MR_do_redo);
DECLARE(MR_do_trace_redo_fail_deep);
DECLARE(MR_do_idle);
DECLARE(mercury__par_builtin__wait_resume);
DECLARE(mercury__thread__semaphore__nop);

extern void *MR_program_entry_point;
extern word MR_thread_barrier_count;
void MR_insert_internal_label(const char *name, void *label, const void *layout);
void *MR_trace(const void *layout);
void stop_here(void);
struct context *new_context(const char *name, word stack_words);
/* Runs a context from `entry` until it idles, or main/2 returns. */
void run_context(struct context *context, void *entry);
void run_main(word stack_words);

#endif
