/* Call events, from sys.monitoring. From 3.12 a frame evaluation function returns only once its
 * frame has been cleared, too late to stop in it. So one is used only to wake the hooks. */
#include "../hooks.h"

#include <internal/pycore_instruments.h>

#define TOOL_NAME "vmglass"
/* Those that Python has not given to a kind of tool. */
enum { FIRST_TOOL = 4, LAST_TOOL = 3 };

/* Each is given the code object first, and its frame is the thread's newest. */
#define CALLBACK(name)                                                                             \
    static PyObject *name(PyObject *self __attribute__((unused)), PyObject *const *arguments,      \
                          size_t count __attribute__((unused)),                                    \
                          PyObject *names __attribute__((unused)))

CALLBACK(on_call) {
    PyThreadState *thread = PyThreadState_GetUnchecked();
    cpy_notice_settings(thread);
    /* Always, since an allocation cannot name the code that asks for it. */
    uintptr_t procedure = cpy_procedure_of((PyCodeObject *)arguments[0]);
    VMG_HOOK_CALL(procedure,
                  cpy_site_of(_PyFrame_GetFirstComplete(cpy_newest_frame(thread)->previous)));
    return Py_None;
}

CALLBACK(on_proceed) {
    VMG_HOOK_PROCEED(cpy_procedure_of((PyCodeObject *)arguments[0]));
    return Py_None;
}

CALLBACK(on_fail) {
    VMG_HOOK_FAIL(cpy_procedure_of((PyCodeObject *)arguments[0]));
    return Py_None;
}

static const struct {
    int event;
    vectorcallfunc callback;
} callbacks[] = {
    {PY_MONITORING_EVENT_PY_START, on_call},    {PY_MONITORING_EVENT_PY_RESUME, on_call},
    {PY_MONITORING_EVENT_PY_THROW, on_call},    {PY_MONITORING_EVENT_PY_RETURN, on_proceed},
    {PY_MONITORING_EVENT_PY_YIELD, on_proceed}, {PY_MONITORING_EVENT_PY_UNWIND, on_fail},
};

static bool succeeded(PyObject *result) {
    if (!result)
        PyErr_Clear();
    Py_DecRef(result);
    return result;
}

/* Its number, or -1. Several threads may be doing this at once. */
static int claim_tool(PyObject *monitoring) {
    for (int tool = FIRST_TOOL; tool >= LAST_TOOL; tool--) {
        succeeded(PyObject_CallMethod(monitoring, "use_tool_id", "is", tool, TOOL_NAME));
        PyObject *name = PyObject_CallMethod(monitoring, "get_tool", "i", tool);
        bool is_ours =
            name && PyUnicode_Check(name) && PyUnicode_CompareWithASCIIString(name, TOOL_NAME) == 0;
        if (succeeded(name) && is_ours)
            return tool;
    }
    return -1;
}

/* A built-in function, less the checks with which one is usually entered. */
static bool register_callback(PyObject *monitoring, int tool, int event, vectorcallfunc callback) {
    static PyMethodDef definition = {TOOL_NAME, NULL, METH_FASTCALL, NULL};
    PyObject *function = PyCMethod_New(&definition, NULL, NULL, NULL);
    if (!function)
        return succeeded(NULL);
    ((PyCFunctionObject *)function)->vectorcall = callback;
    return succeeded(
        PyObject_CallMethod(monitoring, "register_callback", "iiN", tool, 1 << event, function));
}

static bool switch_events(bool is_on) {
    PyObject *monitoring = PySys_GetObject("monitoring");
    int tool = monitoring ? claim_tool(monitoring) : -1;
    int events = 0;
    for (size_t i = 0; is_on && tool >= 0 && i < sizeof callbacks / sizeof *callbacks; i++) {
        if (!register_callback(monitoring, tool, callbacks[i].event, callbacks[i].callback))
            return false;
        events |= 1 << callbacks[i].event;
    }
    return tool >= 0 &&
           succeeded(PyObject_CallMethod(monitoring, "set_events", "ii", tool, events));
}

/* An audit hook may run Python in here, which must not start it again. */
static void switch_unseen(bool is_on) {
    int saved_errno = errno;
    PyObject *raised = PyErr_GetRaisedException();
    cpy_self.is_allocating = true;
    if (!switch_events(is_on) && is_on)
        fputs("vmglass: sys.monitoring refuses the hooks; no calls will be seen\n", stderr);
    cpy_self.is_allocating = false;
    PyErr_SetRaisedException(raised);
    errno = saved_errno;
}

/* The bell is silenced last, so that no other thread's call passes unseen meanwhile. */
PyObject *cpy_wake(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    if (!cpy_self.is_allocating) {
        switch_unseen(true);
        __atomic_store_n(&thread->interp->eval_frame, NULL, __ATOMIC_SEQ_CST);
        cpy_fit_to_settings(thread);
    }
    return _PyEval_EvalFrameDefault(thread, frame, throwing);
}

void cpy_sleep(PyThreadState *thread) {
    (void)thread;
    if (!cpy_self.is_allocating)
        switch_unseen(false);
}

void cpy_prepare_code(PyCodeObject *code) {
    (void)code;
}

int cpy_site_instruction(PyCodeObject *code, int instruction) {
    (void)code;
    return instruction;
}
