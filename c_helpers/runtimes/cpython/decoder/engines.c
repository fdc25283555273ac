/* Thread states, as engines. */
#include "callbacks.h"
#include "code.h"
#include "threads.h"

/* Two for each thread. Only a dump, which has no scratch, is held to this. */
#define LANDMARKS 256

/* The first word of the oldest chunk is never used. */
static bool uses_datastack(vmg_reader *r, vmg_word thread) {
    vmg_word chunk = cpy_get(r, thread, CPY_THREAD_CHUNK);
    return chunk && cpy_get(r, thread, CPY_THREAD_TOP) >
                        chunk + cpy_number(r, CPY_CHUNK_DATA) + cpy_words(r, 1);
}

static const char *activity(vmg_reader *r, vmg_word thread) {
    bool has_gil = cpy_has_gil(r, cpy_get(r, thread, CPY_THREAD_INTERPRETER));
    if (cpy_is_attached(r, thread))
        return has_gil ? "holds the GIL" : "attached";
    if (!cpy_is_running(r, thread) && !uses_datastack(r, thread))
        return "idle";
    return has_gil ? "without the GIL" : "detached";
}

/* A new thread's state has its parent's ids until it attaches. A subinterpreter's threads are named
 * after it. */
static bool offer_thread(vmg_session *s, cpy_nesting *nesting, vmg_word names, vmg_word listed) {
    vmg_reader r = vmg_reading(s, "a thread state");
    vmg_word host = 0;
    vmg_word thread = cpy_next_nested(&r, nesting, listed, &host);
    vmg_word interpreter = cpy_get(&r, thread, CPY_THREAD_INTERPRETER);
    bool is_main = interpreter == cpy_runtime_field(&r, CPY_RUNTIME_MAIN);
    vmg_engine engine = {.address = thread};
    vmg_text name = VMG_TEXT(engine.name);
    vmg_text state = VMG_TEXT(engine.state);
    if (is_main && (cpy_is_running(&r, thread) || cpy_get(&r, thread, CPY_THREAD_ATTACHMENTS)))
        host = thread;
    if (host) {
        engine.thread_id = cpy_get(&r, host, CPY_THREAD_ID);
        engine.thread_handle = cpy_get(&r, host, CPY_THREAD_HANDLE);
    }
    if (!is_main)
        vmg_print(&name, "interpreter %lld", cpy_get_signed(&r, interpreter, CPY_INTERPRETER_ID));
    else if (names)
        cpy_name_thread(s, names, &engine);
    vmg_print(&state, "%s", activity(&r, thread));
    return vmg_offer_engine(s, &engine);
}

/* Oldest first in each interpreter, so that a thread keeps its number when others start. */
static __attribute__((noinline)) bool offer_threads(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    cpy_landmark room[LANDMARKS];
    cpy_nesting nesting = {room, 0, LANDMARKS};
    vmg_word oldest = cpy_runtime_field(&r, CPY_RUNTIME_MAIN);
    vmg_word names = oldest && vmg_listing_engines(s) ? cpy_active_threads(s, oldest) : 0;
    cpy_survey_nesting(s, &nesting);
    for (vmg_list interpreters = cpy_interpreters(&r); vmg_list_next(&interpreters);) {
        vmg_reader own = vmg_reading(s, "the list of threads");
        for (vmg_list threads = cpy_threads(&own, interpreters.node); vmg_list_next(&threads);)
            if (!offer_thread(s, &nesting, names, threads.node))
                return false;
    }
    return true;
}

void cpy_engines(vmg_session *s) {
    if (offer_threads(s) && vmg_wants_suspended(s))
        cpy_offer_generators(s);
}
