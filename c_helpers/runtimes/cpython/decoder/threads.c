/* The lists of interpreters and thread states. A new member of either becomes the head before it is
 * filled in, and hides the others until then. */
#include "threads.h"

vmg_word cpy_runtime_field(vmg_reader *r, cpy_constant field) {
    return cpy_get(r, cpy_number(r, CPY_RUNTIME), field);
}

/* The main interpreter is always the last. */
static vmg_word older_interpreter(vmg_reader *r, const void *unused, vmg_word interpreter) {
    (void)unused;
    vmg_word older = cpy_get(r, interpreter, CPY_INTERPRETER_NEXT);
    vmg_word oldest = cpy_runtime_field(r, CPY_RUNTIME_MAIN);
    return older || interpreter == oldest ? older : oldest;
}

vmg_list cpy_interpreters(vmg_reader *r) {
    vmg_word newest = cpy_runtime_field(r, CPY_RUNTIME_INTERPRETERS);
    vmg_word oldest = cpy_runtime_field(r, CPY_RUNTIME_MAIN);
    if (newest != oldest && (!newest || !cpy_get(r, newest, CPY_INTERPRETER_NEXT)))
        vmg_note(r->session, "an interpreter is being made or deleted, and may hide others");
    vmg_list interpreters = vmg_list_from(r, newest ? newest : oldest, 0);
    interpreters.follow = older_interpreter;
    return interpreters;
}

bool cpy_is_shim(vmg_reader *r, vmg_word frame) {
    return cpy_has(r, CPY_OWNED_BY_C) &&
           cpy_get(r, frame, CPY_FRAME_OWNER) >= cpy_number(r, CPY_OWNED_BY_C);
}

vmg_word cpy_base_frame(vmg_reader *r, vmg_word thread) {
    return cpy_has(r, CPY_THREAD_BASE_FRAME) ? cpy_get(r, thread, CPY_THREAD_BASE_FRAME) : 0;
}

vmg_word cpy_shim_below(vmg_session *s, vmg_word thread, vmg_word frame) {
    vmg_reader r = vmg_probing(s); /* the walk of these frames reports what is wrong with them */
    vmg_list frames = cpy_list(&r, frame, CPY_FRAME_PREVIOUS);
    frames.end = cpy_base_frame(&r, thread);
    while (vmg_list_next(&frames))
        if (cpy_is_shim(&r, frames.node))
            return frames.node;
    return 0;
}

bool cpy_is_running(vmg_reader *r, vmg_word thread) {
    return cpy_has(r, CPY_THREAD_FRAME)
               ? cpy_get(r, thread, CPY_THREAD_FRAME) != cpy_base_frame(r, thread)
               : cpy_stack_position(r, thread) != 0;
}

vmg_word cpy_stack_position(vmg_reader *r, vmg_word thread) {
    if (cpy_has(r, CPY_THREAD_FRAME))
        return cpy_shim_below(r->session, thread, cpy_get(r, thread, CPY_THREAD_FRAME));
    vmg_word cframe = cpy_get(r, thread, CPY_THREAD_CFRAME);
    return cframe == thread + cpy_number(r, CPY_THREAD_ROOT_CFRAME) ? 0 : cframe;
}

static bool is_member(vmg_reader *r, vmg_word interpreter, vmg_word thread) {
    return thread && cpy_get(r, thread, CPY_THREAD_INTERPRETER) == interpreter;
}

/* From 3.12 a thread state is filled in first. */
static bool is_being_made(vmg_reader *r, vmg_word thread) {
    return thread && cpy_minor_version(r) == 11 &&
           thread != cpy_runtime_field(r, CPY_RUNTIME_GIL_HOLDER) &&
           !(cpy_get(r, thread, CPY_THREAD_CFRAME) && cpy_get(r, thread, CPY_THREAD_HANDLERS)) &&
           !cpy_get(r, thread, CPY_THREAD_CHUNK);
}

/* A way into the list that avoids its head, or 0. */
static vmg_word other_member(vmg_reader *r, vmg_word interpreter, vmg_word head) {
    vmg_word holder = cpy_runtime_field(r, CPY_RUNTIME_GIL_HOLDER);
    vmg_word first = interpreter + cpy_number(r, CPY_INTERPRETER_FIRST_THREAD);
    if (is_member(r, interpreter, holder))
        return holder;
    if (first != interpreter && first != head && is_member(r, interpreter, first) &&
        cpy_get(r, first, CPY_THREAD_CHUNK))
        return first;
    return cpy_get(r, head, CPY_THREAD_NEXT);
}

/* A state that is being deleted leaves the forward links first. */
static bool links_back(vmg_reader *r, vmg_word thread, vmg_word newer) {
    vmg_word previous = cpy_get(r, thread, CPY_THREAD_PREVIOUS);
    return previous == newer || (previous && cpy_get(r, previous, CPY_THREAD_NEXT) == thread &&
                                 cpy_get(r, previous, CPY_THREAD_PREVIOUS) == newer);
}

/* Also finds whether the GIL's holder, which is always a member while it runs Python, is missing.
 */
static vmg_word oldest_thread(vmg_session *s, vmg_word interpreter, vmg_word start) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    vmg_reader probe = vmg_probing(s); /* from 3.12 the last holder may have been freed */
    vmg_word holder = cpy_gil_holder(&r, interpreter);
    bool lacks_holder =
        is_member(&probe, interpreter, holder) && cpy_is_running(&probe, holder) && !probe.failed;
    vmg_word newer = 0;
    for (vmg_list threads = cpy_list(&r, start, CPY_THREAD_NEXT); vmg_list_next(&threads);) {
        lacks_holder &= threads.node != holder;
        if (cpy_require(&r, is_member(&r, interpreter, threads.node) &&
                                (!newer || links_back(&r, threads.node, newer))))
            newer = threads.node;
    }
    cpy_require(&r, !lacks_holder);
    cpy_complain(&r, newer ? newer : interpreter, "the list of threads is broken");
    return newer;
}

/* The head's own link back is stale while the state before it is deleted. */
static vmg_word newer_thread(vmg_reader *r, const void *unused, vmg_word thread) {
    (void)unused;
    vmg_word interpreter = cpy_get(r, thread, CPY_THREAD_INTERPRETER);
    if (thread == cpy_get(r, interpreter, CPY_INTERPRETER_THREADS))
        return 0;
    return cpy_get(r, thread, CPY_THREAD_PREVIOUS);
}

vmg_list cpy_threads(vmg_reader *r, vmg_word interpreter) {
    vmg_word head = cpy_get(r, interpreter, CPY_INTERPRETER_THREADS);
    vmg_word unmade = is_being_made(r, head) ? head : 0;
    vmg_word start = unmade ? other_member(r, interpreter, head) : head;
    if (unmade && !start && cpy_get(r, interpreter, CPY_INTERPRETER_MODULES) &&
        head == interpreter + cpy_number(r, CPY_INTERPRETER_FIRST_THREAD))
        vmg_problem(r->session, head, "the first thread state is blank");
    else if (unmade)
        vmg_note(r->session, "a thread state is being made, and %s",
                 start ? "is not listed" : "hides any others");
    vmg_list threads = vmg_list_from(r, oldest_thread(r->session, interpreter, start), 0);
    threads.follow = newer_thread;
    threads.end = unmade;
    return threads;
}
