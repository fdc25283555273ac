/* The procedures of module walk, one to a C function as the compiler lays them out:
 *
 *   main -> descend (DEPTH + 1 times) -> once -> choose (WIDTH + 1 times) -> middle -> pick ->
 * probe
 *
 * choose, side and pick are nondet. probe reports and stops, as the scenario says. */
#include "driver.h"

#include "mercury_mm_own_stacks.h"
#include "mercury_par_builtin.h"

#include "walk_layouts.h"

/* clang-format off */
#define ENTRY(procedure) MR_ENTRY(mercury__##procedure)
#define LABEL(procedure, n) MR_LABEL(LABEL_NAME(procedure, n))
#define CALL(callee, procedure, n) MR_noprof_call(ENTRY(callee), LABEL(procedure, n))
#define BEGIN(procedure) MR_BEGIN_MODULE(procedure##_module) MR_init_entry(mercury__##procedure);
#define CODE(procedure) MR_BEGIN_CODE MR_define_entry(mercury__##procedure)
#define AT(procedure, n) MR_define_label(LABEL_NAME(procedure, n))

/* Unused stackvars are cleared, so that a scan finds nothing left over from earlier calls. */
#define PUSH_FRAME(size) \
    MR_incr_sp(size); \
    MR_stackvar(size) = MR_succip_word; \
    for (int i = 1; i < (size); i++) \
        MR_stackvar(i) = 0

static int *volatile nowhere;
static int has_thrown;
void *awaited;

BEGIN(walk__main_2_0)
    INIT_LABEL(walk__main_2_0, 1);
CODE(walk__main_2_0);
    PUSH_FRAME(1);
    MR_r1 = depth;
    CALL(walk__descend_1_0, walk__main_2_0, 1);
AT(walk__main_2_0, 1);
    MR_decr_sp_and_return(1);
MR_END_MODULE

/* Where a thread, a context, a generator or a callback begins. Each goes less deep than the last. */
BEGIN(walk__worker_0_0)
    INIT_LABEL(walk__worker_0_0, 1);
CODE(walk__worker_0_0);
    PUSH_FRAME(2);
    depth /= 2;
    width /= 2;
    MR_r1 = depth;
    CALL(walk__descend_1_0, walk__worker_0_0, 1);
AT(walk__worker_0_0, 1);
    MR_decr_sp_and_return(2);
MR_END_MODULE

BEGIN(walk__descend_1_0)
    INIT_LABEL(walk__descend_1_0, 1);
    INIT_LABEL(walk__descend_1_0, 2);
CODE(walk__descend_1_0);
    PUSH_FRAME(7);
    MR_stackvar(1) = MR_r1;
    if (MR_r1 > 0) {
        MR_r1 = MR_r1 - 1;
        CALL(walk__descend_1_0, walk__descend_1_0, 1);
    }
    if (IS("det"))
        CALL(walk__probe_0_0, walk__descend_1_0, 2);
    CALL(walk__once_0_0, walk__descend_1_0, 2);
AT(walk__descend_1_0, 1);
    MR_r1 = MR_r1 + MR_stackvar(1);
    MR_decr_sp_and_return(7);
AT(walk__descend_1_0, 2);
    MR_r1 = 0;
    MR_decr_sp_and_return(7);
MR_END_MODULE

/* Commits to the first solution of choose. */
BEGIN(walk__once_0_0)
    INIT_LABEL(walk__once_0_0, 1);
    INIT_LABEL(walk__once_0_0, 2);
    INIT_LABEL(walk__once_0_0, 3);
CODE(walk__once_0_0);
    PUSH_FRAME(3);
    MR_save_maxfr(MR_stackvar(1));
    MR_mkdettempframe(LABEL(walk__once_0_0, 2));
    MR_r1 = width;
    if (IS("throw"))
        CALL(walk__guard_0_0, walk__once_0_0, 1);
    CALL(walk__choose_1_0, walk__once_0_0, 1);
AT(walk__once_0_0, 1);
    MR_restore_maxfr(MR_stackvar(1));
    CALL(walk__probe_0_0, walk__once_0_0, 3);
AT(walk__once_0_0, 2);
    MR_restore_maxfr(MR_stackvar(1));
    MR_r1 = MR_FALSE;
    MR_decr_sp_and_return(3);
AT(walk__once_0_0, 3);
    MR_r1 = MR_TRUE;
    MR_decr_sp_and_return(3);
MR_END_MODULE

BEGIN(walk__choose_1_0)
    INIT_LABEL(walk__choose_1_0, 1);
    INIT_LABEL(walk__choose_1_0, 2);
    INIT_LABEL(walk__choose_1_0, 3);
    INIT_LABEL(walk__choose_1_0, 4);
CODE(walk__choose_1_0);
    MR_mkframe("choose", 2, LABEL(walk__choose_1_0, 1));
    MR_framevar(1) = MR_r1;
    MR_framevar(2) = -7;
    if (MR_framevar(1) % 3 == 0)
        MR_mktempframe(LABEL(walk__choose_1_0, 2));
    if (MR_framevar(1) % 4 == 1)
        CALL(walk__side_0_0, walk__choose_1_0, 3);
AT(walk__choose_1_0, 3);
    if (MR_framevar(1) > 0) {
        MR_r1 = MR_framevar(1) - 1;
        CALL(walk__choose_1_0, walk__choose_1_0, 4);
    }
    if (IS("fail"))
        MR_fail();
    if (IS("commit"))
        MR_succeed();
    CALL(fn__walk__middle_0_0, walk__choose_1_0, 4);
AT(walk__choose_1_0, 4);
    MR_succeed();
AT(walk__choose_1_0, 1);
    MR_r1 = 1;
    MR_fail();
AT(walk__choose_1_0, 2);
    MR_r1 = 2;
    MR_fail();
MR_END_MODULE

/* Succeeds, and leaves a frame that is in no chain of calls. */
BEGIN(walk__side_0_0)
    INIT_LABEL(walk__side_0_0, 1);
CODE(walk__side_0_0);
    MR_mkframe("side", 0, LABEL(walk__side_0_0, 1));
    MR_succeed();
AT(walk__side_0_0, 1);
    if (width > 8) /* or the search would be exponential */
        MR_fail();
    MR_succeed_discard();
MR_END_MODULE

BEGIN(fn__walk__middle_0_0)
    INIT_LABEL(fn__walk__middle_0_0, 1);
    INIT_LABEL(fn__walk__middle_0_0, 2);
CODE(fn__walk__middle_0_0);
    PUSH_FRAME(4);
    MR_save_maxfr(MR_stackvar(1));
    MR_mkdettempframe(LABEL(fn__walk__middle_0_0, 2));
    CALL(walk__pick_0_0, fn__walk__middle_0_0, 1);
AT(fn__walk__middle_0_0, 1);
    MR_restore_maxfr(MR_stackvar(1));
    MR_decr_sp_and_return(4);
AT(fn__walk__middle_0_0, 2);
    MR_fatal_error("pick failed");
MR_END_MODULE

BEGIN(walk__pick_0_0)
    INIT_LABEL(walk__pick_0_0, 1);
CODE(walk__pick_0_0);
    MR_mkframe("pick", 1, MR_ENTRY(MR_do_fail));
    MR_framevar(1) = 99;
    CALL(walk__probe_0_0, walk__pick_0_0, 1);
AT(walk__pick_0_0, 1);
    MR_succeed();
MR_END_MODULE

/* Catches what choose throws. */
BEGIN(walk__guard_0_0)
    INIT_LABEL(walk__guard_0_0, 1);
CODE(walk__guard_0_0);
    MR_create_exception_handler("guard", MR_MODEL_NON_HANDLER, 0, MR_ENTRY(MR_do_fail));
    CALL(walk__choose_1_0, walk__guard_0_0, 1);
AT(walk__guard_0_0, 1);
    MR_succeed();
MR_END_MODULE

/* Stands in for the library's: resets the registers one by one, and returns from the handler. */
MR_define_extern_entry(mercury__exception__builtin_throw_1_0);
BEGIN(exception__builtin_throw_1_0)
CODE(exception__builtin_throw_1_0);
    while (MR_redoip_slot(MR_curfr) != MR_ENTRY(MR_exception_handler_do_fail))
        MR_curfr_word = MR_succfr_slot_word(MR_curfr);
    MR_sp_word = (MR_Word)MR_EXCEPTION_STRUCT->MR_excp_stack_ptr;
    MR_succeed_discard();
MR_END_MODULE

/* Stand-ins for the library's, where a context resumes after a semaphore or a future. */
MR_define_extern_entry(mercury__thread__semaphore__nop);
BEGIN(thread__semaphore__nop)
CODE(thread__semaphore__nop);
    MR_proceed();
MR_END_MODULE

MR_define_extern_entry(mercury__par_builtin__wait_resume);
BEGIN(par_builtin__wait_resume)
CODE(par_builtin__wait_resume);
    MR_decr_sp(1);
    MR_proceed();
MR_END_MODULE

/* Starts a worker as thread.spawn would, and waits on no list of the scheduler's. */
MR_define_extern_entry(mercury__walk__wait_0_0);
BEGIN(walk__wait_0_0)
CODE(walk__wait_0_0);
    MR_Context *worker = MR_create_context("worker", MR_CONTEXT_SIZE_REGULAR, NULL);
    worker->MR_ctxt_resume = ENTRY(walk__worker_0_0);
    worker->MR_ctxt_thread_local_mutables = MR_THREAD_LOCAL_MUTABLES;
    MR_thread_barrier_count++;
    MR_schedule_context(worker);
#ifdef MR_LL_PARALLEL_CONJ
    MR_Future *future;
    MR_par_builtin_new_future(future);
    awaited = future;
    MR_par_builtin_wait_future(future, MR_r1);
#else
    awaited = MR_ENGINE(MR_eng_this_context);
    MR_save_context(MR_ENGINE(MR_eng_this_context));
    MR_ENGINE(MR_eng_this_context)->MR_ctxt_resume = ENTRY(thread__semaphore__nop);
    MR_ENGINE(MR_eng_this_context) = NULL;
    MR_idle();
#endif
    MR_proceed();
MR_END_MODULE

static void schedule_worker_then(MR_Code *resume) {
    MR_Context *own = MR_ENGINE(MR_eng_this_context);
    MR_Context *worker = MR_create_context("worker", MR_CONTEXT_SIZE_REGULAR, NULL);
    worker->MR_ctxt_resume = ENTRY(walk__worker_0_0);
    MR_save_context(own);
    own->MR_ctxt_resume = resume;
    MR_ENGINE(MR_eng_this_context) = NULL;
#ifdef MR_THREAD_SAFE
    /* Of the contexts that prefer it, an engine takes the last. */
    MR_schedule_context(own);
    MR_schedule_context(worker);
#else
    MR_schedule_context(worker);
    MR_schedule_context(own);
#endif
}

#ifdef MR_USE_MINIMAL_MODEL_OWN_STACKS
MR_declare_entry(MR_MMOS_RET_ALL_NONDET_ENTRY);

static MR_Word consume_new_generator(void) {
    MR_TrieNode node = MR_TABLE_NEW(MR_TableNode);
    MR_GeneratorPtr generator = MR_table_mmos_setup_generator(node, 0, 0, "walk.worker/0");
    generator->MR_gen_context->MR_ctxt_resume = ENTRY(walk__worker_0_0);
    return (MR_Word)MR_table_mmos_setup_consumer(generator, "walk.probe/0");
}
#endif

static __attribute__((noinline)) void fill_registers(void) {
    MR_Word cell;
    MR_tag_offset_incr_hp(cell, 1, 0, 2);
    MR_r1 = 101;
    MR_r2 = cell;
    MR_r3 = -3;
    MR_r4 = 104;
    MR_r5 = 105;
    MR_r6 = 106;
    MR_r7 = 107;
    MR_r32 = 132;
}

BEGIN(walk__probe_0_0)
    INIT_LABEL(walk__probe_0_0, 1);
CODE(walk__probe_0_0);
    PUSH_FRAME(2);
    fill_registers();
    if (IS("throw") && !has_thrown++)
        CALL(exception__builtin_throw_1_0, walk__probe_0_0, 1);
#ifdef MR_CONSERVATIVE_GC
    if (IS("collect"))
        GC_gcollect();
#endif
    if (IS("lazy"))
        foreign_call(before_tables);
    MR_stackvar(1) = write_report(LAYOUT_OF(walk__probe_0_0, 1));
    if (IS("leaf"))
        CALL(walk__leaf_0_0, walk__probe_0_0, 1);
    if (IS("abort") || IS("crash"))
        abort();
    if (IS("callback") && MR_stackvar(1) == 0) {
        MR_save_registers();
        MR_call_engine(ENTRY(walk__worker_0_0), MR_FALSE);
    }
    if (IS("wait") && MR_stackvar(1) == 0)
        CALL(walk__wait_0_0, walk__probe_0_0, 1);
    if (IS("queue") && MR_stackvar(1) == 0) {
        schedule_worker_then(LABEL(walk__probe_0_0, 1));
        MR_idle();
    }
#ifdef MR_THREAD_SAFE
    if (IS("threads"))
        foreign_call(MR_stackvar(1) == 0 ? start_thread : park_thread);
#endif
#ifdef MR_USE_MINIMAL_MODEL_OWN_STACKS
    if (IS("generators") && MR_stackvar(1) < 2) {
        MR_r1 = consume_new_generator();
        MR_noprof_call(MR_ENTRY(MR_MMOS_RET_ALL_NONDET_ENTRY), LABEL(walk__probe_0_0, 1));
    }
#endif
    foreign_call(IS("dump") ? dump_and_stop : stop_here);
AT(walk__probe_0_0, 1);
    MR_decr_sp_and_return(2);
MR_END_MODULE

/* Has no frame, and faults. */
BEGIN(walk__leaf_0_0)
CODE(walk__leaf_0_0);
    MR_r1 = *nowhere;
    MR_proceed();
MR_END_MODULE
/* clang-format on */

void init_walk(void) {
#define INIT_MODULE(procedure, ...) procedure##_module();
    PROCEDURES(INIT_MODULE)
    exception__builtin_throw_1_0_module();
    thread__semaphore__nop_module();
    par_builtin__wait_resume_module();
    walk__wait_0_0_module();
}
