/* Coroutines as tasks. Only one that has resumed another is known to wait for anything. */
#include "../lua.h"
#include "vmglass_tasks.h"

/* As coroutine.status() tells it from one that has returned: its function is on its stack. */
static bool is_unstarted(vmg_reader *r, vmg_word state) {
    vmg_word bottom = LUA_WORD(r, LUA_AT(r, state, thread, base_call), call, function);
    return !LUA_NUMBER(r, state, thread, status) &&
           LUA_WORD(r, state, thread, top) > LUA_ROW(r, bottom, value, 1);
}

static bool add_coroutine(vmg_reader *r, vmg_engine coroutine, void *argument) {
    vmg_survey *survey = argument;
    vmg_task task = {.id = coroutine.context};
    vmg_text name = VMG_TEXT(task.name);
    vmg_text state = VMG_TEXT(task.state);
    bool has_calls = *coroutine.state;
    if (!coroutine.is_suspended &&
        (task.id == vlua_main_thread(r, LUA_WORD(r, task.id, thread, universe)) ||
         !(has_calls || is_unstarted(r, task.id))))
        return true;
    if (has_calls)
        task.engine = coroutine;
    vmg_print(&name, "%s", coroutine.name);
    vmg_print(&state, "%s", has_calls ? coroutine.state : "not started");
    return survey->add_task(survey, &task);
}

static void add_coroutines(vmg_session *s, vmg_survey *survey) {
    vlua_visit_coroutines(s, add_coroutine, survey);
}

static void add_resumed(vmg_session *s, vmg_survey *survey, const vmg_task *task) {
    vmg_word resumed = vmg_same(task->state, "normal") ? vlua_resumed_by(s, task->id) : 0;
    if (resumed)
        survey->add_wait(survey,
                         &(vmg_wait){.kind = "resume", .object = resumed, .owner = resumed});
}

static const vmg_task_decoder decoder = {
    .size = sizeof(vmg_task_decoder), .tasks = add_coroutines, .task_waits = add_resumed};

VMG_TASK_DECODER("lua", decoder);
