/* The part of hooks.h for 3.11, whose calls are seen by a frame evaluation function. */

static inline bool cpy_find_requester(unsigned domain, uintptr_t *procedure) {
    (void)domain;
    *procedure = cpy_self.running;
    return true;
}

/* calls.c */
PyObject *cpy_evaluate(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing);

/* deep_stacks.c */
static inline bool cpy_stack_is_short(const void *position) {
    return (uintptr_t)position - cpy_self.stack_end < cpy_self.stack_reserve;
}

PyObject *cpy_evaluate_with_room(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing);
