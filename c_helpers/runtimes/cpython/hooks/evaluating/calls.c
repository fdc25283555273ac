/* Call events, from the frame evaluation function of PEP 523.
 *
 * A C profile function gives the same events, but merely having one costs most of what cProfile
 * does. It also allocates an object for every frame, and the program's own profiler displaces it.
 */
#include "../hooks.h"

enum { RESUMABLE = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR };

/* Calling a generator function only copies its frame into the new generator. */
static inline bool only_makes_generator(const _PyInterpreterFrame *frame) {
    return frame->f_code->co_flags & RESUMABLE && frame->owner != FRAME_OWNED_BY_GENERATOR;
}

/* Then the interpreter raises RecursionError in the caller, and the frame never starts. */
static inline bool is_too_deep(const PyThreadState *thread) {
    return thread->recursion_remaining <= 0 && !thread->recursion_headroom &&
           thread->recursion_limit - thread->recursion_remaining >=
               thread->interp->ceval.recursion_limit;
}

/* GDB may stop in a hook and must find the frame there, but the interpreter links it only while it
 * runs. So each hook links it in the same way. */
static inline void link_frame(PyThreadState *thread, _PyInterpreterFrame *frame, _PyCFrame *link) {
    *link = (_PyCFrame){thread->cframe->use_tracing, frame, thread->cframe};
    frame->previous = thread->cframe->current_frame;
    frame->is_entry = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->cframe = link;
}

static inline void report_call(PyThreadState *thread, _PyInterpreterFrame *frame,
                               uintptr_t procedure) {
    _PyCFrame link;
    link_frame(thread, frame, &link);
    VMG_HOOK_CALL(procedure, cpy_site_of(frame->previous));
    thread->cframe = link.previous;
}

static inline void report_end(PyThreadState *thread, _PyInterpreterFrame *frame,
                              uintptr_t procedure, bool has_raised) {
    _PyCFrame link;
    link_frame(thread, frame, &link);
    if (has_raised)
        VMG_HOOK_FAIL(procedure);
    else
        VMG_HOOK_PROCEED(procedure);
    thread->cframe = link.previous;
}

PyObject *cpy_evaluate(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    if (cpy_stack_is_short(__builtin_frame_address(0)))
        return cpy_evaluate_with_room(thread, frame, throwing);
    if (only_makes_generator(frame) || is_too_deep(thread))
        return _PyEval_EvalFrameDefault(thread, frame, throwing);
    uintptr_t procedure = cpy_procedure_of(frame->f_code);
    uintptr_t caller = cpy_self.running;
    cpy_self.running = procedure;
    cpy_notice_settings(thread);
    report_call(thread, frame, procedure);
    PyObject *result = _PyEval_EvalFrameDefault(thread, frame, throwing);
    if (VMG_HOOK_WANTED(VMG_EVENT_BIT(PROCEED) | VMG_EVENT_BIT(FAIL)))
        report_end(thread, frame, procedure, !result);
    cpy_self.running = caller;
    return result;
}

/* Code that has been running unseen may have short cuts past the evaluation function. */
PyObject *cpy_wake(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    thread->interp->eval_frame = cpy_evaluate;
    for (PyThreadState *each = thread->interp->threads.head; each; each = each->next)
        for (_PyInterpreterFrame *running = each->cframe->current_frame; running;
             running = running->previous)
            cpy_prepare_code(running->f_code);
    cpy_fit_to_settings(thread);
    return cpy_evaluate(thread, frame, throwing);
}

void cpy_sleep(PyThreadState *thread) {
    if (thread->interp->eval_frame == cpy_evaluate)
        thread->interp->eval_frame = NULL;
}
