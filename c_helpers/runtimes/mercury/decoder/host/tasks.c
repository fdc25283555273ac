/* Contexts as tasks. Mercury records what one waits for, but never who is to supply it. */
#include "../mercury.h"
#include "vmglass_heap.h"
#include "vmglass_tasks.h"

/* An MR_SyncTerm, in the frame of a procedure that has begun a parallel conjunction. */
enum { SYNC_CONTEXT, SYNC_PARENT_SP, SYNC_COUNT, SYNC_WORDS };

static void add_mercury_contexts(vmg_session *s, vmg_survey *survey) {
    for (long long number = 0; vmg_heap_select_engine(s, number); number++) {
        const vmg_engine *engine = vmg_selected_engine(s);
        vmg_reader reader = vmg_reading(s, "a context's name");
        vmg_task task = {.id = engine->context, .engine.context = engine->context};
        vmg_text name = VMG_TEXT(task.name);
        vmg_text state = VMG_TEXT(task.state);
        vmg_word id = mercury_member(&reader, engine->context, MERCURY_CONTEXT_ID);
        vmg_print(&state, "%s", engine->is_suspended ? engine->state : "running");
        if (engine->is_suspended) {
            task.engine = *engine;
            vmg_print(&name, "%s", engine->name);
        } else if (id) {
            vmg_get_string(&reader, id, &name);
        }
        if (task.id && !survey->add_task(survey, &task))
            return;
    }
}

/* One that has ended has a count of 0. */
static vmg_word unfinished_conjunction(vmg_session *s, vmg_word context, vmg_word sp) {
    vmg_segment segment;
    vmg_word resume = mercury_state_of(s)->newest.pc;
    vmg_word size = mercury_point_at(s, resume).frame_slots;
    if (!vmg_segment_at(s, "det", sp, &segment))
        return 0;
    mercury_begin_reading(s);
    for (vmg_word below = SYNC_WORDS - 1; below < size; below++) {
        vmg_word term = sp - mercury_words(s, below);
        if (mercury_stack_word(s, &segment, term) == context &&
            mercury_stack_word(s, &segment, term + mercury_words(s, SYNC_PARENT_SP)) == sp &&
            mercury_stack_word(s, &segment, term + mercury_words(s, SYNC_COUNT)))
            return term;
    }
    return 0;
}

static void add_context_wait(vmg_session *s, vmg_survey *survey, const vmg_task *task) {
    vmg_reader reader = vmg_reading(s, "what a context waits for");
    vmg_wait wait = {.object = 0};
    vmg_text kind = VMG_TEXT(wait.kind);
    vmg_word sp = 0;
    if (!vmg_after(task->state, "waiting") || !vmg_register_word(s, "sp", &sp))
        return;
    mercury_wait reason = mercury_wait_at(s, mercury_state_of(s)->newest.pc);
    if (reason == MERCURY_FOR_FUTURE) {
        vmg_print(&kind, "future");
        wait.object = vmg_get_word(&reader, sp);
    } else if (reason == MERCURY_FOR_SEMAPHORE) {
        vmg_print(&kind, "semaphore");
    } else if ((wait.object = unfinished_conjunction(s, task->id, sp))) {
        vmg_print(&kind, "parallel conjunction");
    }
    if (kind.length)
        survey->add_wait(survey, &wait);
}

static const vmg_task_decoder decoder = {.size = sizeof(vmg_task_decoder),
                                         .tasks = add_mercury_contexts,
                                         .task_waits = add_context_wait};

VMG_TASK_DECODER("mercury", decoder);
