/* Describes OCaml's native runtime. Beside any release but 4.13, 4.14 and 5.3 it still
 * compiles and links, so that the decoder can say which release it refuses. */
#define CAML_INTERNALS
#define CAML_NAME_SPACE
#include <caml/mlvalues.h>
#include <caml/version.h>

#include "decoder/constants.h"
#include "vmglass_profile.h"

/* Only the address is wanted, whatever type the headers give the symbol, if they declare it. */
#define SYMBOL(name) extern char name##_symbol[] __asm__(#name) __attribute__((weak))
#define ADDRESS(name) ((uintptr_t)name##_symbol)

#define RELEASE (OCAML_VERSION / 100)

#if RELEASE == 413 || RELEASE == 414
#define HAS_ONE_HEAP
#include <caml/major_gc.h>

#define STATE(member)                                                                              \
    VMG_THROUGH(VMG_MEMORY(Caml_state_symbol, sizeof(void *)), caml_domain_state, member)
/* A chunk of the major heap is known by its first word, and its header lies before that. */
#define CHUNK(member)                                                                              \
    VMG_BYTES((intptr_t)offsetof(heap_chunk_head, member) - (intptr_t)sizeof(heap_chunk_head),     \
              sizeof(void *))

#define IS_WORD(member, index) (offsetof(caml_domain_state, member) == (index) * sizeof(uint64_t))
_Static_assert(IS_WORD(young_ptr, OCAML_STATE_YOUNG_PTR) &&
                   IS_WORD(young_alloc_start, OCAML_STATE_MINOR_START) &&
                   IS_WORD(young_alloc_end, OCAML_STATE_MINOR_START + 1) &&
                   IS_WORD(ref_table, OCAML_STATE_REMEMBERED_SET) &&
                   IS_WORD(local_roots, OCAML_STATE_LOCAL_ROOTS),
               "the decoder's idea of Caml_state");
_Static_assert(sizeof(void *) != 8 ||
                   (sizeof(heap_chunk_head) == OCAML_CHUNK_HEADER_SIZE(OCAML_VERSION) &&
                    offsetof(heap_chunk_head, size) == OCAML_CHUNK_SIZE &&
                    offsetof(heap_chunk_head, next) == OCAML_CHUNK_NEXT),
               "its idea of a chunk");
#elif RELEASE == 503
#define HAS_DOMAINS
#include <caml/fiber.h>

/* An engine's address is its domain's state, and its context is its newest fiber. */
#define STATE(member) VMG_ENGINE_FIELD(caml_domain_state, member)
#endif

SYMBOL(caml_log2);
SYMBOL(caml_terminate_signals);
SYMBOL(caml_num_domains_running);
SYMBOL(Caml_state);
SYMBOL(caml_frame_descriptors);
SYMBOL(caml_frame_descriptors_mask);
SYMBOL(caml_frametable);
SYMBOL(caml_code_segments);
SYMBOL(caml_data_segments);
SYMBOL(caml_atom_table);
SYMBOL(caml_heap_start);
SYMBOL(caml_termination_jmpbuf);
SYMBOL(caml_call_gc);
SYMBOL(caml_start_program);
SYMBOL(caml_raise_exn);
SYMBOL(caml_raise_exception);
SYMBOL(caml_stack_overflow);
SYMBOL(caml_callback_asm);
SYMBOL(caml_ml_array_bound_error);
SYMBOL(caml_system__code_end);
SYMBOL(caml_compact_heap);
SYMBOL(caml_thread_self);
SYMBOL(caml_fl_cur_wsz);
SYMBOL(caml_gc_phase);
SYMBOL(caml_process_pending_actions_res);
SYMBOL(caml_atomic_load_field);
SYMBOL(caml_minor_heaps_start);
SYMBOL(caml_minor_heaps_end);
SYMBOL(caml_global_heap_state);
SYMBOL(caml_call_realloc_stack);
SYMBOL(caml_c_call);
SYMBOL(caml_perform);
SYMBOL(caml_try_realloc_stack);
SYMBOL(caml_init_domain_self);
SYMBOL(caml_get_frame_descrs);
SYMBOL(caml_atom);
SYMBOL(caml_global_barrier_num_participating);
SYMBOL(caml_accum_orphan_heap_stats);

static uintptr_t constants[OCAML_CONSTANT_COUNT] = {
    [OCAML_HEADER_VERSION] = OCAML_VERSION,
#if defined(__x86_64__) && (!defined(WITH_FRAME_POINTERS) || defined(HAS_DOMAINS))
    [OCAML_IS_PLAIN_AMD64] = 1,
#endif
    [OCAML_SINCE_4_13] = ADDRESS(caml_log2),
    [OCAML_SINCE_4_14] = ADDRESS(caml_terminate_signals),
    [OCAML_SINCE_5] = ADDRESS(caml_num_domains_running),
#if defined(HAS_ONE_HEAP) || defined(HAS_DOMAINS)
    [OCAML_FRAME_TABLES] = ADDRESS(caml_frametable),
    [OCAML_CODE_SEGMENTS] = ADDRESS(caml_code_segments),
    [OCAML_DATA_SEGMENTS] = ADDRESS(caml_data_segments),
    [OCAML_CALL_GC] = ADDRESS(caml_call_gc),
    [OCAML_START_PROGRAM] = ADDRESS(caml_start_program),
    [OCAML_RAISE_EXN] = ADDRESS(caml_raise_exn),
    [OCAML_RAISE_EXCEPTION] = ADDRESS(caml_raise_exception),
    [OCAML_CALLBACK] = ADDRESS(caml_callback_asm),
    [OCAML_BOUND_ERROR] = ADDRESS(caml_ml_array_bound_error),
    [OCAML_ASSEMBLY_END] = ADDRESS(caml_system__code_end),
    [OCAML_THREAD_SELF] = ADDRESS(caml_thread_self),
    [OCAML_COLLECTOR_PHASE] = ADDRESS(caml_gc_phase),
#endif
#ifdef HAS_ONE_HEAP
    [OCAML_STATE] = ADDRESS(Caml_state),
    [OCAML_DESCRIPTORS] = ADDRESS(caml_frame_descriptors),
    [OCAML_DESCRIPTOR_MASK] = ADDRESS(caml_frame_descriptors_mask),
    [OCAML_ATOMS] = ADDRESS(caml_atom_table),
    [OCAML_MAIN_EXIT_BUFFER] = ADDRESS(caml_termination_jmpbuf),
    [OCAML_STACK_OVERFLOW] = ADDRESS(caml_stack_overflow),
    [OCAML_COMPACT_HEAP] = ADDRESS(caml_compact_heap),
    [OCAML_AT_EXCEPTION_POINTER] = offsetof(caml_domain_state, exception_pointer),
    [OCAML_AT_TOP_OF_STACK] = offsetof(caml_domain_state, top_of_stack),
    [OCAML_AT_BOTTOM_OF_STACK] = offsetof(caml_domain_state, bottom_of_stack),
    [OCAML_AT_LAST_RETURN_ADDRESS] = offsetof(caml_domain_state, last_return_address),
    [OCAML_AT_IN_MINOR_COLLECTION] = offsetof(caml_domain_state, in_minor_collection),
    [OCAML_FREE_WORDS] = ADDRESS(caml_fl_cur_wsz),
    [OCAML_AT_MINOR_END] = offsetof(caml_domain_state, young_alloc_end),
#endif
#ifdef HAS_DOMAINS
    [OCAML_SINCE_5_3] = ADDRESS(caml_process_pending_actions_res),
    [OCAML_SINCE_5_4] = ADDRESS(caml_atomic_load_field),
    [OCAML_MINOR_HEAPS_START] = ADDRESS(caml_minor_heaps_start),
    [OCAML_MINOR_HEAPS_END] = ADDRESS(caml_minor_heaps_end),
    [OCAML_COLOURS] = ADDRESS(caml_global_heap_state),
    [OCAML_GROW_STACK] = ADDRESS(caml_call_realloc_stack),
    [OCAML_C_CALL] = ADDRESS(caml_c_call),
    [OCAML_PERFORM] = ADDRESS(caml_perform),
    [OCAML_MOVE_STACK] = ADDRESS(caml_try_realloc_stack),
    [OCAML_USES_DOMAINS] = ADDRESS(caml_init_domain_self),
    [OCAML_USES_DESCRIPTORS] = ADDRESS(caml_get_frame_descrs),
    [OCAML_USES_ATOMS] = ADDRESS(caml_atom),
    [OCAML_USES_STOP_REQUEST] = ADDRESS(caml_global_barrier_num_participating),
    [OCAML_USES_ORPHANED_POOLS] = ADDRESS(caml_accum_orphan_heap_stats),
    [OCAML_USES_THREADS] = ADDRESS(caml_thread_self),
    [OCAML_AT_EXCEPTION_POINTER] = offsetof(caml_domain_state, exn_handler),
    [OCAML_AT_YOUNG_PTR] = offsetof(caml_domain_state, young_ptr),
    [OCAML_AT_MINOR_START] = offsetof(caml_domain_state, young_start),
    [OCAML_AT_MINOR_END] = offsetof(caml_domain_state, young_end),
    [OCAML_AT_CURRENT_STACK] = offsetof(caml_domain_state, current_stack),
    [OCAML_AT_C_STACK] = offsetof(caml_domain_state, c_stack),
    [OCAML_AT_GC_REGS] = offsetof(caml_domain_state, gc_regs),
    [OCAML_AT_LOCAL_ROOTS] = offsetof(caml_domain_state, local_roots),
    [OCAML_AT_POOLS] = offsetof(caml_domain_state, shared_heap),
    [OCAML_AT_ID] = offsetof(caml_domain_state, id),
    [OCAML_AT_MINOR_TABLES] = offsetof(caml_domain_state, minor_tables),
    [OCAML_AT_FINALISERS] = offsetof(caml_domain_state, final_info),
    [OCAML_AT_EPHEMERONS] = offsetof(caml_domain_state, ephe_info),
#endif
};

static vmg_item items[] = {
    VMG_USES_DECODER("ocaml"),
    VMG_CONSTANTS(constants),
#ifdef HAS_ONE_HEAP
    VMG_ZONE("minor", VMG_GROWS_DOWN),
    VMG_START(STATE(young_alloc_start)),
    /* While Gc.set replaces this heap, young_alloc_end may lie before the start. */
    VMG_SIZE(VMG_TIMES(STATE(minor_heap_wsz), sizeof(value))),

    VMG_ZONE("major", VMG_GROWS_UP),
    VMG_SEGMENT(VMG_MEMORY(caml_heap_start_symbol, sizeof(void *))),
    VMG_NEXT(CHUNK(next)),
    VMG_START(VMG_ADDRESS_OF(VMG_WORD(0))),
    VMG_SIZE(CHUNK(size)),

    VMG_REGISTER("young_ptr", VMG_POINTER_TO("minor"), VMG_TOP, STATE(young_ptr)),
    VMG_REGISTER("young_limit", VMG_POINTER, VMG_PLAIN, STATE(young_limit)),
    VMG_REGISTER("exception_pointer", VMG_POINTER, VMG_PLAIN, STATE(exception_pointer)),
    VMG_REGISTER("top_of_stack", VMG_POINTER, VMG_PLAIN, STATE(top_of_stack)),
    VMG_REGISTER("bottom_of_stack", VMG_POINTER, VMG_PLAIN, STATE(bottom_of_stack)),
    VMG_REGISTER("last_return_address", VMG_CODE, VMG_PLAIN, STATE(last_return_address)),
#define HANDLER "exception_pointer"
#endif

#ifdef HAS_DOMAINS
    VMG_ZONE("minor", VMG_GROWS_DOWN),
    VMG_START(STATE(young_start)),
    VMG_SIZE(VMG_TIMES(STATE(minor_heap_wsz), sizeof(value))),

    VMG_REGISTER("young_ptr", VMG_POINTER_TO("minor"), VMG_TOP, STATE(young_ptr)),
    VMG_REGISTER("young_limit", VMG_POINTER, VMG_PLAIN, STATE(young_limit)),
    VMG_REGISTER("exn_handler", VMG_POINTER, VMG_PLAIN, STATE(exn_handler)),
    VMG_SUSPENDED(VMG_CONTEXT_FIELD(struct stack_info, exception_ptr)),
    VMG_REGISTER("current_stack", VMG_POINTER, VMG_PLAIN, STATE(current_stack)),
    VMG_SUSPENDED(VMG_ADDRESS_OF(VMG_CONTEXT_FIELD(struct stack_info, sp))),
    VMG_REGISTER("c_stack", VMG_POINTER, VMG_PLAIN, STATE(c_stack)),
#define HANDLER "exn_handler"
#endif

#ifdef HANDLER
    VMG_STACK("calls", VMG_CALLS, ""),

    VMG_STACK("handlers", VMG_CHOICES, HANDLER),
    VMG_FRAME_WORDS("handler", "", 0, 2),
    VMG_SLOT("previous", VMG_POINTER, VMG_LINK, VMG_WORD(0)),
    VMG_SLOT("handler", VMG_CODE, VMG_ALTERNATIVE, VMG_WORD(1)),
    VMG_RESTORES(HANDLER, "previous"),

    VMG_PRINT_AS("value", VMG_VALUE),
#endif
};

VMG_RUNTIME("ocaml", items);

/* The runtime holds no version number, so the decoder's `start` makes the self-checks. These only
 * pass a later release on to the next profile. */
#if RELEASE == 413
VMG_PROFILE_TITLE("OCaml 4.13, native code");
VMG_EXPECT_NO_SYMBOL("caml_terminate_signals");
#elif RELEASE == 414
VMG_PROFILE_TITLE("OCaml 4.14, native code");
#else
VMG_PROFILE_TITLE("OCaml 5.3, native code");
#endif
#ifndef HAS_DOMAINS
VMG_EXPECT_NO_SYMBOL("caml_num_domains_running");
#endif
VMG_RECOGNISED_BY_SYMBOL("caml_start_program");
VMG_RECOGNISED_BY_SYMBOL("caml_main");
VMG_RECOGNISED_BY_TEXT("Fatal error: exception %s");
