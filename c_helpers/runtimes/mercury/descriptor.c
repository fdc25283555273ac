/* Describes Mercury's low-level abstract machine. Registers, stacks and structures all depend on
 * the grade, so compile this file with the program's own grade flags. */
#ifndef MERCURY_UNKNOWN_GRADE
#include "mercury_imp.h"

#include "mercury_deep_profiling.h"
#include "mercury_grade.h"
#include "mercury_ho_call.h"
#include "mercury_mm_own_stacks.h"
#include "mercury_stack_trace.h"
#include "mercury_trace_base.h"
#endif

#include "constants.h"
#include "vmglass_profile.h"

#ifdef VMG_MAKING_PROFILE
#define GRADE MR_GRADE_OPT
#else
static char grade[] = MR_GRADE_OPT; /* writable, so that a core has it */
#define GRADE grade
#endif

#ifdef MERCURY_UNKNOWN_GRADE

/* The profile that is tried last, so that the decoder can refuse any other grade by name. */
extern const char MR_runtime_grade;
VMG_PROFILE_TITLE("Mercury, in a grade with no profile");
VMG_RECOGNISED_BY_SYMBOL("MR_runtime_grade");
static uintptr_t constants[] = {[MERCURY_GRADE_SYMBOL] = (uintptr_t)&MR_runtime_grade};
static vmg_item items[] = {VMG_USES_DECODER("mercury"), VMG_CONSTANTS(constants)};

#elif defined(MR_HIGHLEVEL_CODE) || !defined(MR_STATIC_CODE_ADDRESSES)

/* Just enough for the decoder to refuse the grade by name. */
static uintptr_t constants[] = {
    [MERCURY_GRADE] = (uintptr_t)GRADE,
#ifdef MR_HIGHLEVEL_CODE
    [MERCURY_FEATURES] = MERCURY_HAS_HIGH_LEVEL_CODE,
#endif
};
static vmg_item items[] = {VMG_USES_DECODER("mercury"), VMG_CONSTANTS(constants)};

#else

/* The symbol has the version of the runtime's binary interface, and all that the grade changes. */
VMG_PROFILE_TITLE("Mercury, grade " MR_GRADE_OPT);
VMG_RECOGNISED_BY_SYMBOL(MR_STRINGIFY(MR_GRADE_VAR));
#define EXPECT_ZERO(variable) VMG_EXPECT(variable, 0)
EXPECT_ZERO(MR_GRADE_VAR);
#ifndef MR_THREAD_SAFE
VMG_EXPECT_SIZE(MR_engine_base);
#endif

/* ---- Where this grade keeps its registers ---- */

#if MR_NUM_REAL_REGS == 0
#define FIRST_MACHINE_REGISTER 0
#elif defined(__x86_64__)
#define FIRST_MACHINE_REGISTER VMG_X86_64_R12
#elif defined(__i386__)
#define FIRST_MACHINE_REGISTER VMG_I386_ESI
#elif defined(__aarch64__)
#define FIRST_MACHINE_REGISTER 19
#else
#error "vmglass does not know Mercury's global registers on this architecture"
#endif

/* The place of MR_mrN: a machine register for the first few, else a slot of the engine. */
#define IS_REAL(n) ((n) < MR_NUM_REAL_REGS)
#define MR_PLACE(n)                                                                                \
    (IS_REAL(n) ? FIRST_MACHINE_REGISTER + (n)                                                     \
                : offsetof(MercuryEngine, MR_eng_fake_reg) + (n) * sizeof(MR_Word),                \
     0, IS_REAL(n) ? VMG_ORIGIN_MACHINE : VMG_ORIGIN_ENGINE, 0, sizeof(MR_Word), 1)
/* General registers are numbered around hp, curfr and maxfr, and are consecutive from r6 to r32. */
#define R1_SLOT (MR_SI_SLOT + 1)
#define R4_SLOT (MR_HP_SLOT + 1)
#define R6_SLOT (MR_MF_SLOT + 1)

#define IN_ENGINE(member) VMG_ENGINE_FIELD(MercuryEngine, member)
#define IN_CONTEXT(member) VMG_CONTEXT_FIELD(MR_Context, member)
#define IN_ZONE(member) VMG_FIELD(MR_MemoryZone, member)
#define OLDER_ZONES(head) VMG_OLDER_SEGMENTS(head, VMG_FIELD(MR_MemoryZones, MR_zones_head))
#define PORT_COUNT(name, member)                                                                   \
    VMG_SLOT(name, VMG_UNSIGNED, VMG_PLAIN, VMG_FIELD(MR_CallSiteDynamic, MR_csd_own.member))

#ifdef MR_USE_ASM_LABELS
#define ASM_LABELS MERCURY_HAS_ASM_LABELS
#else
#define ASM_LABELS 0
#endif
#ifdef MR_STACK_TRACE
#define LAYOUTS MERCURY_HAS_LAYOUTS
#else
#define LAYOUTS 0
#endif
#if defined(__x86_64__) && !defined(__ILP32__)
#define X86_64_CODE MERCURY_HAS_X86_64_CODE
#else
#define X86_64_CODE 0
#endif
#ifdef MR_BOXED_FLOAT
#define BOXED_FLOATS MERCURY_HAS_BOXED_FLOATS
#else
#define BOXED_FLOATS 0
#endif
#ifdef MR_BOXED_INT64S
#define BOXED_INT64S MERCURY_HAS_BOXED_INT64S
#else
#define BOXED_INT64S 0
#endif

MR_declare_entry(MR_do_trace_redo_fail_deep);
MR_declare_entry(MR_do_trace_redo_fail_shallow);

/* The linker's, whose names are reserved in C. */
extern char vmg_own_functions_[] __asm__("__GNU_EH_FRAME_HDR")
    __attribute__((weak, visibility("hidden")));
extern char vmg_data_start_[] __asm__("__data_start") __attribute__((weak));
extern char vmg_data_end_[] __asm__("_edata") __attribute__((weak));

static uintptr_t constants[MERCURY_CONSTANTS] = {
    [MERCURY_GRADE] = (uintptr_t)GRADE,
    [MERCURY_FEATURES] = MERCURY_HAS_STACKS | MERCURY_HAS_RECORDS | ASM_LABELS | LAYOUTS |
                         X86_64_CODE | BOXED_FLOATS | BOXED_INT64S,
    [MERCURY_TAG_BITS] = MR_TAGBITS,
    [MERCURY_FIXED_SIZE] = MR_NONDET_FIXED_SIZE,
    [MERCURY_FIRST_MACHINE_REGISTER] = FIRST_MACHINE_REGISTER,
    [MERCURY_MACHINE_REGISTERS] = MR_NUM_REAL_REGS,
    [MERCURY_SP_REGISTER] = IS_REAL(MR_SI_SLOT) ? FIRST_MACHINE_REGISTER + MR_SP_SLOT : 0,

    [MERCURY_DO_FAIL] = (uintptr_t)MR_ENTRY(MR_do_fail),
    [MERCURY_DO_REDO] = (uintptr_t)MR_ENTRY(MR_do_redo),
    [MERCURY_DO_NOT_REACHED] = (uintptr_t)MR_ENTRY(MR_do_not_reached),
    [MERCURY_HANDLER_DO_FAIL] = (uintptr_t)MR_ENTRY(MR_exception_handler_do_fail),
    [MERCURY_POP_DET_SEGMENT] = (uintptr_t)MR_ENTRY(MR_pop_detstack_segment),
    [MERCURY_POP_NONDET_SEGMENT] = (uintptr_t)MR_ENTRY(MR_pop_nondetstack_segment),
    [MERCURY_REDO_DEEP] = (uintptr_t)MR_ENTRY(MR_do_trace_redo_fail_deep),
    [MERCURY_REDO_SHALLOW] = (uintptr_t)MR_ENTRY(MR_do_trace_redo_fail_shallow),
    [MERCURY_TRACE] = (uintptr_t)MR_trace,
    [MERCURY_USER_TRACE] = (uintptr_t)MR_user_trace,
    [MERCURY_MAIN_ENTRY] = (uintptr_t)&MR_program_entry_point,

    [MERCURY_BOTTOM_IP] = (uintptr_t)&MR_stack_trace_bottom_ip,
    [MERCURY_BOTTOM_FRAME] = (uintptr_t)&MR_nondet_stack_trace_bottom_fr,
    [MERCURY_RUNTIME_DATA] = (uintptr_t)MR_debug_flag_info,
#ifndef VMG_MAKING_PROFILE
    [MERCURY_OWN_FUNCTIONS] = (uintptr_t)vmg_own_functions_,
    [MERCURY_DATA_START] = (uintptr_t)vmg_data_start_,
    [MERCURY_DATA_END] = (uintptr_t)vmg_data_end_,
#endif
#ifdef MR_BOEHM_GC
    [MERCURY_GC_LOW] = (uintptr_t)&GC_least_plausible_heap_addr,
    [MERCURY_GC_HIGH] = (uintptr_t)&GC_greatest_plausible_heap_addr,
#endif
    [MERCURY_RUN_QUEUE] = (uintptr_t)&MR_runqueue_head,
    [MERCURY_PENDING_CONTEXTS] = (uintptr_t)&MR_pending_contexts,
    [MERCURY_BARRIER_CONTEXT] = (uintptr_t)&MR_thread_barrier_context,

    [MERCURY_ENGINE_JMP_BUF] = offsetof(MercuryEngine, MR_eng_jmp_buf),
    [MERCURY_ZONE_GUARD] = offsetof(MR_MemoryZone, MR_zone_end),
    [MERCURY_CONTEXT_ID] = offsetof(MR_Context, MR_ctxt_id),
    [MERCURY_CONTEXT_NEXT] = offsetof(MR_Context, MR_ctxt_next),
    [MERCURY_CONTEXT_RESUME] = offsetof(MR_Context, MR_ctxt_resume),
    [MERCURY_CONTEXT_DET_ZONE] = offsetof(MR_Context, MR_ctxt_detstack_zone),
    [MERCURY_CONTEXT_MUTABLES] = offsetof(MR_Context, MR_ctxt_thread_local_mutables),
    [MERCURY_ZONE_BOTTOM] = offsetof(MR_MemoryZone, MR_zone_bottom),
    [MERCURY_ENGINE_CONTEXT] = offsetof(MercuryEngine, MR_eng_this_context),
    [MERCURY_THREAD_COUNT] = (uintptr_t)&MR_thread_barrier_count,
#ifdef MR_THREAD_SAFE
    [MERCURY_ENGINES] = (uintptr_t)&MR_all_engine_bases,
    [MERCURY_ENGINE_COUNT] = (uintptr_t)&MR_max_engines,
#else
    [MERCURY_ENGINES] = (uintptr_t)&MR_engine_base,
#endif
#ifdef MR_USE_MINIMAL_MODEL_OWN_STACKS
    [MERCURY_MAIN_CONTEXT] = (uintptr_t)&MR_engine_base.MR_eng_main_context,
    [MERCURY_THIS_CONTEXT] = (uintptr_t)&MR_engine_base.MR_eng_this_context,
    [MERCURY_GENERATOR_CONTEXTS] = (uintptr_t)&MR_engine_base.MR_eng_gen_contexts,
    [MERCURY_NEW_GENERATOR] = (uintptr_t)&MR_mmos_new_generator,
    [MERCURY_RETURNING_GENERATOR] = (uintptr_t)&MR_mmos_returning_generator,
    [MERCURY_CONTEXT_GENERATOR] = offsetof(MR_Context, MR_ctxt_owner_generator),
    [MERCURY_GENERATOR_CONTEXT] = offsetof(MR_Generator, MR_gen_context),
    [MERCURY_GENERATOR_PREDICATE] = offsetof(MR_Generator, MR_gen_pred_id),
    [MERCURY_GENERATOR_LEADER] = offsetof(MR_Generator, MR_gen_leader),
    [MERCURY_GENERATOR_FOLLOWERS] = offsetof(MR_Generator, MR_gen_led_generators),
    [MERCURY_GENERATOR_CONSUMERS] = offsetof(MR_Generator, MR_gen_consumers),
    [MERCURY_CONSUMER_CONTAINER] = offsetof(MR_Consumer, MR_cons_containing_generator),
#endif

    [MERCURY_LABEL_GOAL_PATH] = offsetof(MR_LabelLayout, MR_sll_goal_path),
    [MERCURY_PROC_SUCCIP] = offsetof(MR_ProcLayout, MR_sle_succip_locn),
    [MERCURY_PROC_SLOTS] = offsetof(MR_ProcLayout, MR_sle_stack_slots),
    [MERCURY_PROC_DETISM] = offsetof(MR_ProcLayout, MR_sle_detism),
    [MERCURY_PROC_ID] = offsetof(MR_ProcLayout, MR_sle_proc_id),
    [MERCURY_PROC_TRACE] = offsetof(MR_ProcLayout, MR_sle_exec_trace),
    [MERCURY_TRACE_MODULE] = offsetof(MR_ExecTrace, MR_exec_module_layout),
    [MERCURY_MODULE_STRINGS_SIZE] = offsetof(MR_ModuleLayout, MR_ml_string_table_size),
    [MERCURY_MODULE_STRINGS] = offsetof(MR_ModuleLayout, MR_ml_string_table),
    [MERCURY_MODULE_FILE_COUNT] = offsetof(MR_ModuleLayout, MR_ml_filename_count),
    [MERCURY_MODULE_FILES] = offsetof(MR_ModuleLayout, MR_ml_module_file_layout),
};

/* The decoder reads these structs as rows of words. */
#define IS_WORD(n, type, member)                                                                   \
    _Static_assert(offsetof(type, member) == (n) * sizeof(MR_Word), #member " has moved")
IS_WORD(0, MercuryEngine, MR_eng_fake_reg);
IS_WORD(2, MR_Dlist, MR_dlist_next);
IS_WORD(1, MR_Internal, MR_internal_layout);
IS_WORD(2, MR_Internal, MR_internal_name);
IS_WORD(1, MR_Entry, MR_entry_layout);
IS_WORD(2, MR_Entry, MR_entry_name);
IS_WORD(1, MR_PendingContext, context);
IS_WORD(0, MR_LabelLayout, MR_sll_entry);
IS_WORD(0, MR_ProcDynamic, MR_pd_proc_layout);
IS_WORD(3, MR_UserProcId, MR_user_name);
_Static_assert(sizeof(MR_UserProcId) == 5 * sizeof(MR_Word), "a procedure's name has changed");
IS_WORD(4, MR_UCIProcId, MR_uci_type_arity);
IS_WORD(3, MR_ModuleFileLayout, MR_mfl_label_layout);
IS_WORD(2, MR_Closure, MR_closure_num_hidden_args_rf);
IS_WORD(3, MR_Closure_Layout, MR_closure_arg_pseudo_type_info);
IS_WORD(2, MR_ForeignEnumFunctorDesc, MR_foreign_enum_functor_value);
IS_WORD(2, MR_NotagFunctorDesc, MR_notag_functor_arg_name);

#define FOLLOWS(n, type, first, member)                                                            \
    IS_WORD(offsetof(type, first) / sizeof(MR_Word) + (n), type, member)
FOLLOWS(1, MercuryEngine, MR_eng_this_context, MR_eng_context);
FOLLOWS(1, MR_MemoryZone, MR_zone_bottom, MR_zone_top);
FOLLOWS(2, MR_Context, MR_ctxt_detstack_zone, MR_ctxt_sp);
FOLLOWS(3, MR_Context, MR_ctxt_detstack_zone, MR_ctxt_nondetstack_zone);

#define IS_FIELD(field, type, member)                                                              \
    _Static_assert(offsetof(type, member) == MERCURY_OFFSET(MERCURY_##field, sizeof(MR_Word)),     \
                   #member " has moved")
IS_FIELD(LABEL_PORT, MR_LabelLayout, MR_sll_port);
IS_FIELD(LABEL_COUNTS, MR_LabelLayout, MR_sll_var_count);
IS_FIELD(LABEL_TYPE_PLACES, MR_LabelLayout, MR_sll_tvars);
IS_FIELD(LABEL_TYPES, MR_LabelLayout, MR_sll_types);
IS_FIELD(LABEL_NUMBERS, MR_LabelLayout, MR_sll_var_nums);
IS_FIELD(LABEL_SHORT_PLACES, MR_LabelLayout, MR_sll_short_locns);
IS_FIELD(LABEL_LONG_PLACES, MR_LabelLayout, MR_sll_long_locns);
IS_FIELD(TRACE_CALL_LABEL, MR_ExecTrace, MR_exec_call_label);
IS_FIELD(TRACE_HEAD, MR_ExecTrace, MR_exec_head_var_nums);
IS_FIELD(TRACE_NAMES, MR_ExecTrace, MR_exec_used_var_names);
IS_FIELD(TRACE_HEAD_COUNT, MR_ExecTrace, MR_exec_num_head_vars);
IS_FIELD(TRACE_NAME_COUNT, MR_ExecTrace, MR_exec_max_named_var_num);
IS_FIELD(TYPE_VERSION, MR_TypeCtorInfo_Struct, MR_type_ctor_version);
IS_FIELD(TYPE_TAG_COUNT, MR_TypeCtorInfo_Struct, MR_type_ctor_num_ptags);
IS_FIELD(TYPE_REPRESENTATION, MR_TypeCtorInfo_Struct, MR_type_ctor_rep_CAST_ME);
IS_FIELD(TYPE_MODULE, MR_TypeCtorInfo_Struct, MR_type_ctor_module_name);
IS_FIELD(TYPE_NAME, MR_TypeCtorInfo_Struct, MR_type_ctor_name);
IS_FIELD(TYPE_LAYOUT, MR_TypeCtorInfo_Struct, MR_type_ctor_layout);
IS_FIELD(TYPE_FUNCTOR_COUNT, MR_TypeCtorInfo_Struct, MR_type_ctor_num_functors);
IS_FIELD(TYPE_FLAGS, MR_TypeCtorInfo_Struct, MR_type_ctor_flags);
IS_FIELD(TAG_KIND, MR_DuPtagLayout, MR_sectag_locn);
IS_FIELD(TAG_FUNCTORS, MR_DuPtagLayout, MR_sectag_alternatives);
IS_FIELD(TAG_SECOND_BITS, MR_DuPtagLayout, MR_sectag_numbits);
IS_FIELD(FUNCTOR_ARITY, MR_DuFunctorDesc, MR_du_functor_orig_arity);
IS_FIELD(FUNCTOR_SECOND_TAG, MR_DuFunctorDesc, MR_du_functor_secondary);
IS_FIELD(FUNCTOR_TYPES, MR_DuFunctorDesc, MR_du_functor_arg_types);
IS_FIELD(FUNCTOR_NAMES, MR_DuFunctorDesc, MR_du_functor_arg_names);
IS_FIELD(FUNCTOR_PLACES, MR_DuFunctorDesc, MR_du_functor_arg_locns);
IS_FIELD(FUNCTOR_EXISTS, MR_DuFunctorDesc, MR_du_functor_exist_info);
IS_FIELD(EXISTS_CLASSES, MR_DuExistInfo, MR_exist_tcis);
IS_FIELD(EXISTS_PLACES, MR_DuExistInfo, MR_exist_typeinfo_locns);
#ifdef MR_RTTI_VERSION__SUBTYPES
IS_FIELD(TAG_VALUE, MR_DuPtagLayout, MR_du_ptag);
IS_FIELD(TAG_FLAGS, MR_DuPtagLayout, MR_du_ptag_flags);
#endif
_Static_assert(sizeof(MR_DuPtagLayout) == MERCURY_OFFSET(MERCURY_TAG_SIZE, sizeof(MR_Word)) &&
                   MR_TYPECTOR_REP_TUPLE == 31 && MR_TYPECTOR_REP_UINT64 == 54 &&
                   MR_SECTAG_REMOTE_BITS == 6 && MR_PORT_USER == 15,
               "the descriptions of types have changed");

static vmg_item items[] = {
    VMG_USES_DECODER("mercury"),
    VMG_CONSTANTS(constants),

#ifdef MR_THREAD_SAFE
    VMG_ENGINES(VMG_VARIABLE(MR_all_engine_bases)),
    VMG_ROW_POINTERS(VMG_VARIABLE(MR_max_engines)),
    VMG_THREAD_LOCAL(MR_thread_engine_base),
    VMG_THREAD_STACK(IN_ENGINE(MR_eng_jmp_buf)),
#else
    VMG_ENGINES(VMG_ADDRESS(&MR_engine_base)),
#endif
    VMG_RUNNING(IN_ENGINE(MR_eng_this_context)),
    VMG_RUNNING_COPY(VMG_ADDRESS_OF(IN_ENGINE(MR_eng_context))),

    VMG_ZONE("det", VMG_GROWS_UP),
    VMG_SEGMENT(IN_CONTEXT(MR_ctxt_detstack_zone)),
    OLDER_ZONES(IN_CONTEXT(MR_ctxt_prev_detstack_zones)),
    VMG_NEXT(VMG_FIELD(MR_MemoryZones, MR_zones_tail)),
    VMG_START(IN_ZONE(MR_zone_bottom)),
    VMG_END(IN_ZONE(MR_zone_top)),
    VMG_ORIGIN(IN_ZONE(MR_zone_min)),
    VMG_GUARD(IN_ZONE(MR_zone_end)),

    VMG_ZONE("nondet", VMG_GROWS_UP),
    VMG_SEGMENT(IN_CONTEXT(MR_ctxt_nondetstack_zone)),
    OLDER_ZONES(IN_CONTEXT(MR_ctxt_prev_nondetstack_zones)),
    VMG_LIKE("det"),

#ifndef MR_CONSERVATIVE_GC
    VMG_ZONE("heap", VMG_GROWS_UP),
    VMG_SEGMENT(IN_ENGINE(MR_eng_heap_zone)),
    OLDER_ZONES(VMG_NUMBER(0)),
    VMG_LIKE("det"),
#endif

#if defined(MR_THREAD_SAFE) && MR_NUM_REAL_REGS > 0
    VMG_REGISTER("engine", VMG_RAW, VMG_HIDDEN, MR_PLACE(0)),
    VMG_EQUALS(VMG_ADDRESS_OF(IN_ENGINE(MR_eng_fake_reg))),
#endif
    VMG_REGISTER("succip", VMG_CODE, VMG_PLAIN, MR_PLACE(MR_SI_SLOT)),
    VMG_SUSPENDED(IN_CONTEXT(MR_ctxt_succip)),
    VMG_REGISTER("sp", VMG_POINTER_TO("det"), VMG_TOP, MR_PLACE(MR_SP_SLOT)),
    VMG_SUSPENDED(IN_CONTEXT(MR_ctxt_sp)),
    VMG_REGISTER("curfr", VMG_POINTER_TO("nondet"), VMG_PLAIN, MR_PLACE(MR_CF_SLOT)),
    VMG_SUSPENDED(IN_CONTEXT(MR_ctxt_curfr)),
    VMG_REGISTER("maxfr", VMG_POINTER_TO("nondet"), VMG_TOP, MR_PLACE(MR_MF_SLOT)),
    VMG_SUSPENDED(IN_CONTEXT(MR_ctxt_maxfr)),
#ifdef MR_CONSERVATIVE_GC
    VMG_REGISTER("hp", VMG_RAW, VMG_PLAIN, MR_PLACE(MR_HP_SLOT)),
#else
    VMG_REGISTER("hp", VMG_POINTER_TO("heap"), VMG_TOP, MR_PLACE(MR_HP_SLOT)),
#endif
    VMG_REGISTER("r1", VMG_VALUE, VMG_PLAIN, MR_PLACE(R1_SLOT)),
    VMG_REGISTER("r2", VMG_VALUE, VMG_PLAIN, MR_PLACE(R1_SLOT + 1)),
    VMG_REGISTER("r3", VMG_VALUE, VMG_PLAIN, MR_PLACE(R1_SLOT + 2)),
    VMG_REGISTER("r4", VMG_VALUE, VMG_PLAIN, MR_PLACE(R4_SLOT)),
    VMG_REGISTER("r5", VMG_VALUE, VMG_PLAIN, MR_PLACE(R4_SLOT + 1)),
    VMG_REGISTERS("r", 6, VMG_VALUE, MR_PLACE(R6_SLOT), VMG_NUMBER(MR_MAX_REAL_R_REG - 5)),

    VMG_STACK("calls", VMG_CALLS, ""),
    VMG_STACK("nondet", VMG_CHOICES, ""),
    VMG_STACK("det", VMG_OTHER, ""),

    VMG_PRINT_SEGMENT("MR_MemoryZone_Struct", "det"),
    VMG_PRINT_SEGMENT_LIST("MR_MemoryZones_Struct", "det"),

#ifdef MR_DEEP_PROFILING
    VMG_RECORD("MR_CallSiteDynamic_Struct", MR_CallSiteDynamic),
    VMG_SLOT("depth", VMG_UNSIGNED, VMG_PLAIN, VMG_FIELD(MR_CallSiteDynamic, MR_csd_depth_count)),
#ifdef MR_DEEP_PROFILING_EXPLICIT_CALL_COUNTS
    PORT_COUNT("calls", MR_own_calls),
#else
    VMG_SLOT("calls", VMG_DECODED(MERCURY_FINISHED_CALLS), VMG_PLAIN,
             VMG_FIELD(MR_CallSiteDynamic, MR_csd_own.MR_own_exits)),
#endif
    PORT_COUNT("exits", MR_own_exits),
    PORT_COUNT("fails", MR_own_fails),
    PORT_COUNT("redos", MR_own_redos),
    PORT_COUNT("excps", MR_own_excps),
    VMG_SLOT("callee", VMG_DECODED(MERCURY_CALLEE), VMG_PLAIN,
             VMG_FIELD(MR_CallSiteDynamic, MR_csd_callee_ptr)),
#endif
};

#endif

VMG_RUNTIME("mercury", items);
