/* Hooks: tell vmglass what the machine does, for `vm trace`, `break`, `step`, `allocs` and
 * `profile`.
 *
 * They compile to nothing, and do not evaluate their arguments, unless VMG_HOOKS is defined. Then
 * link libvmglass.a, and put one VMG_DEFINE_HOOKS in the same executable or library. Everything is
 * off until the environment, a call or GDB switches it on. Hooks keep errno, may be used from any
 * thread, and take no lock. A thread maps its buffers at its first recorded event.
 *
 * A `procedure` is any address that the descriptor or decoder can label, or one from
 * vmg_procedure(). Arguments may be pointers or integers.
 */
#ifndef VMGLASS_HOOKS_H
#define VMGLASS_HOOKS_H

#include "vmglass.h"
#include "vmglass_recordings.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Events ----
 *
 * GDB may stop inside a hook, so the stacks must be walkable there. Report a call once its frame is
 * the newest, and the end of a call while its frame still is. Report a redo once the choice point's
 * state is restored. An exception is a fail for each frame that it unwinds, or a redo. */

/* `site` is the code address of the call, or 0. Each of these two raises the thread's call number,
 * even while nothing is recorded, so that a call has the same number in every run. */
#define VMG_HOOK_CALL(procedure, site) VMG_CALL_HOOK_(CALL, procedure, site)
#define VMG_HOOK_TAIL_CALL(procedure, site) VMG_CALL_HOOK_(TAIL_CALL, procedure, site)
/* A deterministic return; one that keeps its frame for a redo; one that discards it; a failure. */
#define VMG_HOOK_PROCEED(procedure) VMG_HOOK_(PROCEED, procedure, 0, 0, 0)
#define VMG_HOOK_SUCCEED(procedure) VMG_HOOK_(SUCCEED, procedure, 0, 0, 0)
#define VMG_HOOK_SUCCEED_DISCARD(procedure) VMG_HOOK_(SUCCEED_DISCARD, procedure, 0, 0, 0)
#define VMG_HOOK_FAIL(procedure) VMG_HOOK_(FAIL, procedure, 0, 0, 0)
/* A new choice point at address `choice`, of a VMG_CHOICE_ kind. */
#define VMG_HOOK_CHOICE(procedure, choice, alternative, kind)                                      \
    VMG_HOOK_(CHOICE, procedure, choice, alternative, kind)
/* Backtracking into it drops all newer ones. `next` is its new alternative, or 0 if it goes too. */
#define VMG_HOOK_REDO(procedure, choice, next) VMG_HOOK_(REDO, procedure, choice, next, 0)
/* Every choice point newer than `choice` has been dropped. */
#define VMG_HOOK_CUT(procedure, choice) VMG_HOOK_(CUT, procedure, choice, 0, 0)
/* Only `choice` is dropped; newer ones stay. It is a cut event, whose `b` is 1. */
#define VMG_HOOK_SOFT_CUT(procedure, choice) VMG_HOOK_(CUT, procedure, choice, 1, 0)
#define VMG_HOOK_PUSH(procedure, frame, words) VMG_HOOK_(PUSH, procedure, frame, words, 0)
#define VMG_HOOK_POP(procedure, frame) VMG_HOOK_(POP, procedure, frame, 0, 0)
#define VMG_HOOK_GOTO(procedure, target) VMG_HOOK_(GOTO, procedure, target, 0, 0)
/* A new heap cell, already filled in: its first two words are recorded. */
#define VMG_HOOK_HEAP(procedure, cell, words) VMG_HOOK_(HEAP, procedure, cell, words, 0)
/* A message, formatted as by printf and cut to 127 bytes. */
#define VMG_HOOK_LOG(...) VMG_WHEN_(VMG_EVENT_BIT(LOG), vmg_log_(__VA_ARGS__))

/* ---- Allocations ---- */

/* `kind` indexes the names given to VMG_DEFINE_HOOKS. `procedure` may be 0. */
#define VMG_HOOK_ALLOCATION(kind, bytes, procedure)                                                \
    VMG_WHEN_(VMG_ALLOCS, vmg_allocation_(kind, bytes, (uintptr_t)(procedure)))
/* To record latency too, read this before allocating; it is 0 unless timing is on. */
#define VMG_HOOK_CLOCK() (VMG_WANTS_(VMG_TIME) ? vmg_clock_() : 0)
#define VMG_HOOK_TIMED_ALLOCATION(kind, bytes, procedure, started)                                 \
    VMG_WHEN_(VMG_ALLOCS,                                                                          \
              (started) ? vmg_allocation_slowly_(kind, bytes, (uintptr_t)(procedure), started)     \
                        : vmg_allocation_(kind, bytes, (uintptr_t)(procedure)))

/* ---- Edge counts ---- */

typedef struct vmg_block {
    uintptr_t start; /* its code is [start, end); block 0 is the entry */
    uintptr_t end;
    uintptr_t call_at; /* the address of its one direct call, or 0 */
    uintptr_t callee;
} vmg_block;

#define VMG_OUTSIDE ((unsigned)-1)

typedef struct vmg_edge {
    unsigned from;     /* a block, or VMG_OUTSIDE for the way in */
    unsigned to;       /* a block, or VMG_OUTSIDE for a return */
    unsigned weight;   /* how often it is expected to run: the heaviest get no counter */
    uint64_t *counter; /* set by vmg_plan_counters(); null if the edge is inferred */
} vmg_edge;

typedef struct vmg_graph vmg_graph;

/* Chooses a spanning tree, gives every other edge a counter, and keeps a copy of the graph for the
 * reader. Call it before the procedure first runs. Null if the graph is malformed or memory is
 * short. A frame's position is the instruction that it will run next, or for a caller its return
 * address. */
vmg_graph *vmg_plan_counters(uintptr_t procedure, const vmg_block *blocks, unsigned block_count,
                             vmg_edge *edges, unsigned edge_count);
/* On taking an edge. Counters are always on, and like gcov's are not atomic. */
#define VMG_HOOK_EDGE(counter) VMG_EDGE_HOOK_(counter, 1)
/* A frame is abandoned by backtracking or an exception, or comes back to life. The counter is that
 * of its position, or for a caller of its return address less one; null if no block holds that. */
uint64_t *vmg_position_counter(vmg_graph *graph, uintptr_t position);
#define VMG_HOOK_ABANDON(counter) VMG_EDGE_HOOK_(counter, 1)
#define VMG_HOOK_RESUME(counter) VMG_EDGE_HOOK_(counter, -1)

/* ---- Setting up ---- */

/* Use once, at file scope. `runtime` is the VMG_RUNTIME's name, and `events` the VMG_EVENT_BITs
 * that it reports. Up to VMG_ALLOCATION_KINDS names of kinds of allocation follow; give "" for
 * none. */
#ifdef VMG_HOOKS
#define VMG_DEFINE_HOOKS(runtime, events, ...)                                                     \
    vmg_hook_setup vmg_setup_ = {runtime, events, {__VA_ARGS__}};                                  \
    VMG_RECORD_(VMG_RECORD_RECORDER, runtime, &vmg_recorder_, sizeof(vmg_recorder))
#else
#define VMG_DEFINE_HOOKS(runtime, events, ...) struct vmg_hooks_are_compiled_out_
#endif

/* Switches VMG_TRACE, VMG_ALLOCS, VMG_PROFILE and their options on or off. */
void vmg_switch_on(unsigned switches);
void vmg_switch_off(unsigned switches);
/* Whether a hook for any of these event bits or switches would do anything. */
#define VMG_HOOK_WANTED(bits) VMG_WANTS_(bits)
/* For hooks that take themselves out of the runtime while nothing is wanted, and so have
 * VMG_MAY_SLEEP among their events. Whatever changes a setting, GDB too, then stores `value` in
 * `*word` if that is 0, which must make the runtime put them back. */
void vmg_wake_by(uintptr_t *word, uintptr_t value);
/* Which VMG_EVENT_BITs are traced; all, at first. */
void vmg_trace_kinds(unsigned kinds);
/* Traces only some calls: "100-200,5000-", "NAME:N" for the N calls after each entry to a
 * procedure,
 * "@SITE:N" for those after a call site, or "" for all. A bad one changes nothing: it returns -1,
 * and names the mistake in `message`. */
int vmg_trace_select(const char *specification, char *message, size_t size);
/* Also writes each traced event to `fd` as text; -1 stops that. */
void vmg_trace_stream(int fd);
/* Writes the allocation and profile reports. Neither is async-signal-safe. The second replaces the
 * file atomically, in JSON if its name ends in .json; on failure it says why on stderr, leaves the
 * old file, and returns -1. */
int vmg_report(int fd);
int vmg_save_report(const char *path);
/* A lasting name for code that may be freed or has no label; 0 if there is no more room. The same
 * three arguments always give the same number. It hashes them, so keep the result. */
uintptr_t vmg_procedure(const char *name, const char *file, unsigned line);

/* ---- Private from here on ---- */

#define VMG_HIDDEN_ __attribute__((visibility("hidden")))
#if defined(__PIC__) && !defined(__PIE__)
#define VMG_TLS_MODEL_ __attribute__((tls_model("initial-exec")))
#else
#define VMG_TLS_MODEL_ __attribute__((tls_model("local-exec")))
#endif

typedef struct vmg_hook_setup {
    const char *runtime;
    unsigned events;
    const char *kinds[VMG_ALLOCATION_KINDS];
} vmg_hook_setup;

extern VMG_HIDDEN_ vmg_hook_setup vmg_setup_;
extern VMG_HIDDEN_ vmg_recorder vmg_recorder_;
extern VMG_HIDDEN_ VMG_TLS_MODEL_ __thread uint64_t vmg_calls_;
/* Until the thread has its own, a record with no ring and no rows. */
extern VMG_HIDDEN_ VMG_TLS_MODEL_ __thread vmg_thread_record *vmg_thread_;
/* That record's `ring_mask`, in bytes. */
extern VMG_HIDDEN_ VMG_TLS_MODEL_ __thread uint64_t vmg_ring_mask_;

VMG_HIDDEN_ void vmg_event_slowly_(unsigned kind, uintptr_t procedure, uintptr_t a, uintptr_t b,
                                   uintptr_t c);
VMG_HIDDEN_ void vmg_allocation_slowly_(unsigned kind, uint64_t bytes, uintptr_t procedure,
                                        uint64_t started);
VMG_HIDDEN_ void vmg_log_(const char *format, ...) __attribute__((format(printf, 1, 2)));
VMG_HIDDEN_ uint64_t vmg_clock_(void);

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define VMG_PORTABLE_
#endif
#endif
#if defined(__x86_64__) && defined(__LP64__) && defined(__GCC_ASM_FLAG_OUTPUTS__) &&               \
    !defined(__SANITIZE_THREAD__) && !defined(VMG_PORTABLE_)
/* A relaxed atomic load, less the instruction that compilers spend on loading it. */
#define VMG_TEST_(word, bits)                                                                      \
    __extension__({                                                                                \
        unsigned char vmg_set_;                                                                    \
        __asm__ volatile("testl %2, %1" : "=@ccnz"(vmg_set_) : "m"(word), "ir"((unsigned)(bits))); \
        vmg_set_;                                                                                  \
    })
#define VMG_ASSEMBLY_
#define VMG_ROW_DIFFERS_(thread, offset, key)                                                      \
    __extension__({                                                                                \
        unsigned char vmg_differs_;                                                                \
        __asm__("cmpq %1, %c4(%2,%3)"                                                              \
                : "=@ccnz"(vmg_differs_)                                                           \
                : "r"(key), "r"(thread), "r"(offset),                                              \
                  "i"(offsetof(vmg_thread_record, allocators)), "m"((thread)->allocators));        \
        vmg_differs_;                                                                              \
    })
static inline uint64_t vmg_bucket_(uint64_t value) {
    uint64_t highest = ~(uint64_t)0;
    if (__builtin_constant_p(value))
        return value ? 64 - (uint64_t)__builtin_clzll(value) : 0;
    __asm__("bsrq %1, %0" : "+r"(highest) : "r"(value) : "cc");
    return highest + 1;
}
#else
#define VMG_TEST_(word, bits) (__atomic_load_n(&(word), __ATOMIC_RELAXED) & (bits))
static inline uint64_t vmg_bucket_(uint64_t value) {
    return value ? 64 - (uint64_t)__builtin_clzll(value) : 0;
}
#endif

#ifdef VMG_HOOKS
#define VMG_WANTS_(bits) __builtin_expect(VMG_TEST_(vmg_recorder_.wanted, bits) != 0, 0)
#define VMG_COUNT_CALL_() (void)++vmg_calls_
#define VMG_EDGE_HOOK_(counter, step) ((counter) ? (void)(*(counter) += (uint64_t)(step)) : (void)0)
#else
/* Arguments are still type-checked, and still count as used. */
#define VMG_WANTS_(bits) 0
#define VMG_COUNT_CALL_() (void)0
#define VMG_EDGE_HOOK_(counter, step) ((void)sizeof(counter))
#endif
#define VMG_WHEN_(bits, action) (VMG_WANTS_(bits) ? (action) : (void)0)
#define VMG_HOOK_(kind, procedure, a, b, c)                                                        \
    VMG_WHEN_(VMG_EVENT_BIT(kind), vmg_event_(VMG_EVENT_##kind, (uintptr_t)(procedure),            \
                                              (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c)))
#define VMG_CALL_HOOK_(kind, procedure, site)                                                      \
    (VMG_COUNT_CALL_(), VMG_HOOK_(kind, procedure, site, 0, 0))

/* The slot is claimed first and committed last, so a stop in between shows as a torn record. */
static inline vmg_event *vmg_claim_(vmg_thread_record *thread, uint64_t *commit) {
    uint64_t sequence = thread->next_sequence;
    *commit = thread->next_sequence = sequence + 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return (vmg_event *)(uintptr_t)thread->ring + (sequence & thread->ring_mask);
}

/* The same, or false if the thread has no ring: then both its sequence and its ring are 0. */
static inline __attribute__((always_inline)) int vmg_try_claim_(vmg_event **event,
                                                                uint64_t *commit) {
    vmg_thread_record *thread = vmg_thread_;
#ifdef VMG_ASSEMBLY_
    uint64_t slot;
    unsigned char lacks_ring;
    __asm__("imulq %2, %3, %0; andq %4, %0; addq %5, %0"
            : "=&r"(slot), "=@ccz"(lacks_ring)
            : "i"(sizeof(vmg_event)), "m"(thread->next_sequence), "m"(vmg_ring_mask_),
              "m"(thread->ring));
    if (__builtin_expect(lacks_ring, 0))
        return 0;
    __asm__ volatile("incq %1; movq %1, %0" : "=r"(*commit), "+m"(thread->next_sequence) : : "cc");
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    *event = (vmg_event *)(uintptr_t)slot;
#else
    if (!thread->ring)
        return 0;
    *event = vmg_claim_(thread, commit);
#endif
    return 1;
}

/* No reader looks at the `b` of the other kinds, or at the `c` of any but a choice. */
#define VMG_KINDS_WITH_B_                                                                          \
    (VMG_EVENT_BIT(CHOICE) | VMG_EVENT_BIT(REDO) | VMG_EVENT_BIT(CUT) | VMG_EVENT_BIT(PUSH))

static inline __attribute__((always_inline)) void
vmg_event_(unsigned kind, uintptr_t procedure, uintptr_t a, uintptr_t b, uintptr_t c) {
    vmg_event *event;
    uint64_t commit;
    if (kind == VMG_EVENT_HEAP || VMG_TEST_(vmg_recorder_.slow, 1U << kind) ||
        !vmg_try_claim_(&event, &commit)) {
        vmg_event_slowly_(kind, procedure, a, b, c);
        return;
    }
    event->kind = kind;
    event->call = vmg_calls_;
    event->procedure = procedure;
    event->a = a;
    if (VMG_KINDS_WITH_B_ >> kind & 1)
        event->b = b;
    if (kind == VMG_EVENT_CHOICE)
        event->c = c;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    event->commit = commit;
}

static inline uint64_t vmg_allocator_key_(unsigned kind, uintptr_t procedure) {
    return (uint64_t)procedure * 32 + kind * 2 + 1;
}

static inline uint32_t vmg_allocator_index_(uint64_t key) {
    return (uint32_t)key * 0x61c88647U >> (32 - VMG_ALLOCATOR_BITS);
}

static inline __attribute__((always_inline)) void vmg_allocation_(unsigned kind, uint64_t bytes,
                                                                  uintptr_t procedure) {
    vmg_thread_record *thread = vmg_thread_;
#ifdef VMG_ASSEMBLY_
    /* Compilers spend an instruction on copying the procedure, and one on the row's address. */
    uint64_t key = (uint64_t)procedure * 32;
    if (!__builtin_constant_p(procedure))
        __asm__("imulq $32, %1, %0" : "=r"(key) : "r"((uint64_t)procedure) : "cc");
    key += vmg_allocator_key_(kind, 0);
    uint64_t offset = vmg_allocator_index_(key) * sizeof(vmg_allocator_row);
    if (__builtin_expect(kind >= VMG_ALLOCATION_KINDS || VMG_ROW_DIFFERS_(thread, offset, key),
                         0)) {
        vmg_allocation_slowly_(kind, bytes, procedure, 0);
        return;
    }
    __asm__("incq %c3+8(%1,%2); addq %4, %c3+16(%1,%2)"
            : "+m"(thread->allocators)
            : "r"(thread), "r"(offset), "i"(offsetof(vmg_thread_record, allocators)), "er"(bytes)
            : "cc");
#else
    uint64_t key = vmg_allocator_key_(kind, procedure);
    vmg_allocator_row *row = thread->allocators + vmg_allocator_index_(key);
    if (__builtin_expect(kind >= VMG_ALLOCATION_KINDS || row->key != key, 0)) {
        vmg_allocation_slowly_(kind, bytes, procedure, 0);
        return;
    }
    row->count++;
    row->bytes += bytes;
#endif
    thread->allocations[kind].sizes[vmg_bucket_(bytes)]++;
}

#ifdef __cplusplus
}
#endif

#endif
