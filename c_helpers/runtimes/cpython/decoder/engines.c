/* Thread states, as engines. */
#include "callbacks.h"
#include "code.h"

static vmg_word runtime_field(vmg_reader *r, cpy_constant field) {
    return cpy_get(r, cpy_number(r, CPY_RUNTIME), field);
}

/* Where on the C stack a thread state's newest call is, or 0 if it has none. */
static vmg_word stack_position(vmg_reader *r, vmg_word thread) {
    vmg_word cframe = cpy_get(r, thread, CPY_THREAD_CFRAME);
    return cframe == thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME) ? 0 : cframe;
}

/* A subinterpreter's state names the thread that made it, but any thread may borrow it. That
 * thread's own state has the nearest call above this one, on the same C stack. A pthread_t marks
 * the top of a stack, so a state whose own is nearer still has not been borrowed. */
static vmg_word state_of_running_thread(vmg_reader *r, vmg_word thread) {
    vmg_word position = stack_position(r, thread);
    vmg_word handle = cpy_get(r, thread, CPY_THREAD_HANDLE);
    vmg_word nearest = handle > position ? handle : ~0ULL;
    vmg_word newest = cpy_get(r, runtime_field(r, CPY_RUNTIME_MAIN), CPY_INTERPRETER_THREADS);
    for (vmg_list others = cpy_list(r, newest, CPY_THREAD_NEXT); vmg_list_next(&others);) {
        vmg_word above = stack_position(r, others.node);
        if (above > position && above < nearest) {
            nearest = above;
            thread = others.node;
        }
    }
    return thread;
}

/* The state whose ids are those of the thread that runs this one, or 0 if no thread does. A new
 * thread's state has its parent's ids until it attaches. */
static vmg_word state_with_ids(vmg_reader *r, vmg_word thread, bool is_main_interpreter) {
    bool is_running = stack_position(r, thread) != 0;
    if (is_main_interpreter)
        return is_running || cpy_get(r, thread, CPY_THREAD_ATTACHMENTS) ? thread : 0;
    return is_running ? state_of_running_thread(r, thread) : 0;
}

static const char *activity(vmg_reader *r, vmg_word thread) {
    if (thread == runtime_field(r, CPY_RUNTIME_GIL_HOLDER))
        return "holds the GIL";
    return stack_position(r, thread) ? "without the GIL" : "idle";
}

/* A subinterpreter's threads are named after it. */
static void name_thread(vmg_reader *r, vmg_word interpreter, vmg_word names, vmg_engine *engine) {
    long long id = cpy_get_signed(r, interpreter, CPY_INTERPRETER_ID);
    vmg_text text = VMG_TEXT(engine->name);
    if (id)
        vmg_print(&text, "interpreter %lld", id);
    else if (names)
        cpy_copy_string(r, engine->name, sizeof(engine->name),
                        cpy_thread_name(r, names, engine->thread_handle));
}

static bool offer_thread(vmg_session *s, vmg_word interpreter, vmg_word names, vmg_word thread) {
    vmg_reader r = vmg_reading(s, "a thread state");
    vmg_engine engine = {.address = thread};
    vmg_text state = VMG_TEXT(engine.state);
    vmg_word ids = state_with_ids(&r, thread, interpreter == runtime_field(&r, CPY_RUNTIME_MAIN));
    if (ids) {
        engine.thread_id = cpy_get(&r, ids, CPY_THREAD_ID);
        engine.thread_handle = cpy_get(&r, ids, CPY_THREAD_HANDLE);
    }
    name_thread(&r, interpreter, names, &engine);
    vmg_print(&state, "%s", activity(&r, thread));
    return vmg_offer_engine(s, &engine);
}

/* The oldest state that can be reached soundly. */
static vmg_word oldest_thread(vmg_session *s, vmg_word interpreter, vmg_word head) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    vmg_word newer = 0;
    for (vmg_list threads = cpy_list(&r, head, CPY_THREAD_NEXT); vmg_list_next(&threads);)
        if (cpy_require(&r,
                        cpy_get(&r, threads.node, CPY_THREAD_INTERPRETER) == interpreter &&
                            (!newer || cpy_get(&r, threads.node, CPY_THREAD_PREVIOUS) == newer)))
            newer = threads.node;
    cpy_complain(&r, newer ? newer : interpreter, "the list of threads is broken");
    return newer;
}

/* Oldest first, so that a thread keeps its number when others start. */
static bool offer_threads(vmg_session *s, vmg_word interpreter) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    vmg_reader module = vmg_reading(s, "the names of threads");
    vmg_word names = vmg_listing_engines(s) ? cpy_active_threads(&module, interpreter) : 0;
    vmg_word head = cpy_get(&r, interpreter, CPY_INTERPRETER_THREADS);
    vmg_list threads = cpy_list(&r, oldest_thread(s, interpreter, head), CPY_THREAD_PREVIOUS);
    while (threads.node != head && vmg_list_next(&threads))
        if (!offer_thread(s, interpreter, names, threads.node))
            return false;
    return true;
}

/* Interpreters come newest first, so a thread's first state is that of its innermost one. */
void cpy_engines(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    vmg_word newest = runtime_field(&r, CPY_RUNTIME_INTERPRETERS);
    for (vmg_list all = cpy_list(&r, newest, CPY_INTERPRETER_NEXT); vmg_list_next(&all);)
        if (!offer_threads(s, all.node))
            return;
    cpy_offer_generators(s);
}
