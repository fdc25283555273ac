/* The machine's libmer_rt.so. Its label tables are never filled. */
#include "machine.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(GRADE)
const char GRADE = 0;
#elif defined(DEBUG)
const char MR_grade_v19_asm_fast_gc_tags3_ubf_debug12_stseg_ubi64 = 0;
#else
const char MR_grade_v19_asm_fast_gc_tags3_ubf_ubi64 = 0;
#endif
const char MR_runtime_grade = 0;

struct engine MR_engine_base;
void *MR_stack_trace_bottom_ip, *MR_program_entry_point;
word *MR_nondet_stack_trace_bottom_fr;
word MR_debug_flag_info = 1, MR_runqueue_head, MR_pending_contexts, MR_thread_barrier_context,
     MR_thread_barrier_count;
char *GC_least_plausible_heap_addr, *GC_greatest_plausible_heap_addr;

static volatile int effect;

__attribute__((noipa)) void *identity(void *label) {
    return label;
}

void MR_insert_internal_label(const char *name, void *label, const void *layout) {
    effect = name && label && layout;
}

void stop_here(void) {
    __asm__ volatile("int3; nop");
}

void *MR_trace(const void *layout) {
    stop_here();
    effect = layout != NULL;
    return NULL;
}

void *MR_user_trace(const void *layout) {
    return MR_trace(layout);
}

/* The collector's heap has a hole, and then the contexts. */
struct context *new_context(const char *name, word stack_words) {
    enum { PART = 1 << 18 };
    static struct context *next;
    if (!next) {
        char *heap =
            mmap(NULL, 3 * PART, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        GC_least_plausible_heap_addr = heap;
        GC_greatest_plausible_heap_addr = heap + 3 * PART;
        next = (struct context *)(heap + 2 * PART);
        munmap(heap + PART, PART);
    }
    struct zone *zones = calloc(2, sizeof *zones);
    for (int i = 0; i < 2; i++) {
        word *words = calloc(stack_words, sizeof(word));
        zones[i] = (struct zone){.name = i ? "nondetstack" : "detstack",
                                 .bottom = words,
                                 .top = words + stack_words,
                                 .min = words,
                                 .guard = words + stack_words};
    }
    struct context *context = next;
    next = (struct context *)((char *)next + 128);
    *context = (struct context){.name = name, .det = zones, .nondet = zones + 1, .mutables = 1};
    return context;
}

static jmp_buf *leaving;

/* clang-format off */
DECLARE(MR_do_interpreter);
DECLARE(MR_do_not_reached);

MODULE(fail) CODE(MR_do_fail);
    maxfr = (word *)maxfr[PREVFR];
    JUMP(ENTRY(MR_do_redo));
END

MODULE(redo) CODE(MR_do_redo);
    curfr = (word *)maxfr[REDOFR];
    JUMP((void *)maxfr[REDOIP]);
END

/* Like the runtime's, these two share a C function. */
MODULE(trace) KEEP(&&shallow); CODE(MR_do_trace_redo_fail_deep);
    MR_trace((void *)((word *)curfr[REDOFR])[-8]);
    JUMP(ENTRY(MR_do_fail));
shallow:
    __asm__ volatile(".globl _entry_MR_do_trace_redo_fail_shallow\n"
                     ".type _entry_MR_do_trace_redo_fail_shallow, @function\n"
                     "_entry_MR_do_trace_redo_fail_shallow:");
    JUMP(ENTRY(MR_do_fail));
END

MODULE(idle) CODE(MR_do_idle);
    MR_engine_base.context->succip = succip;
    MR_engine_base.context->sp = sp;
    MR_engine_base.context->saved_curfr = curfr;
    MR_engine_base.context->saved_maxfr = maxfr;
    longjmp(*leaving, 1);
END

MODULE(interpreter) CODE(MR_do_interpreter);
    sp += 4;
    PUSH_NONDET(1, &&failed);
    MR_stack_trace_bottom_ip = succip = &&succeeded;
    MR_nondet_stack_trace_bottom_fr = maxfr;
    JUMP(MR_program_entry_point);
failed:
    exit(1);
succeeded:
    exit(0);
END

#define UNREACHED(name) MODULE(name) CODE(name); exit(__LINE__); END
UNREACHED(MR_do_not_reached)
UNREACHED(MR_exception_handler_do_fail)
UNREACHED(MR_pop_detstack_segment)
UNREACHED(MR_pop_nondetstack_segment)
UNREACHED(mercury__par_builtin__wait_resume)
UNREACHED(mercury__thread__semaphore__nop)
/* clang-format on */

/* Every procedure runs in this frame, which has room for their locals. */
static __attribute__((noipa)) void call_engine_inner(void *entry) {
    KEEP(__builtin_alloca(1024));
    __asm__ volatile("jmp *%0" ::"r"(entry) : "memory");
}

void run_context(struct context *context, void *entry) {
    jmp_buf buffer;
    MR_engine_base.context = context;
    MR_engine_base.copy = *context;
    MR_engine_base.jump_buffer = leaving = &buffer;
    if (setjmp(buffer))
        return;
    sp = context->det->min;
    curfr = maxfr = context->nondet->min + 4;
    succip = ENTRY(MR_do_not_reached);
    maxfr[REDOIP] = maxfr[SUCCIP] = (word)succip;
    call_engine_inner(entry);
}

void run_main(word stack_words) {
    run_context(new_context("main", stack_words), ENTRY(MR_do_interpreter));
}
