/* The least that any user of the C profile interface can cost. */
#include <Python.h>

void set_empty_profile_function(void);

static int ignore(PyObject *object, PyFrameObject *frame, int event, PyObject *argument) {
    (void)object, (void)frame, (void)event, (void)argument;
    return 0;
}

void set_empty_profile_function(void) {
    PyEval_SetProfile(ignore, NULL);
}
