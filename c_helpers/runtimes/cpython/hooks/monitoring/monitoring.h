/* The part of hooks.h for 3.12 and later, whose calls are seen by a tool of sys.monitoring. */

static inline _PyInterpreterFrame *cpy_newest_frame(const PyThreadState *thread) {
    return FROM(13, thread->current_frame, thread->cframe->current_frame);
}

/* sys.monitoring makes an int of each event's offset. From 3.14 that comes from a free list. */
static inline bool cpy_is_making_event(const _PyInterpreterFrame *frame) {
#if PY_MINOR_VERSION < 14
    int opcode = FROM(13, frame->instr_ptr, frame->prev_instr)->op.code;
    return opcode == INSTRUMENTED_RESUME || opcode == INSTRUMENTED_RETURN_VALUE ||
           opcode == INSTRUMENTED_RETURN_CONST || opcode == INSTRUMENTED_YIELD_VALUE;
#else
    (void)frame;
    return false;
#endif
}

/* A thread may use the raw domain while it is detached. */
static inline bool cpy_find_requester(unsigned domain, uintptr_t *procedure) {
    PyThreadState *thread = PyThreadState_GetUnchecked();
    thread = thread ? thread : PyGILState_GetThisThreadState();
    _PyInterpreterFrame *frame =
        thread ? _PyFrame_GetFirstComplete(cpy_newest_frame(thread)) : NULL;
    const cpy_names *names = frame ? cpy_known_names(_PyFrame_GetCode(frame)) : NULL;
    *procedure = names ? names->procedure : 0;
    return !frame || domain != PYMEM_DOMAIN_OBJ || !cpy_is_making_event(frame);
}
