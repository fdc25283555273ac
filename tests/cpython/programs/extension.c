/* Stands for an extension module built with -g, which is where GDB meets the type PyObject. */
#include <Python.h>

int inspect(PyObject *object, PyObject *nothing);

int inspect(PyObject *object, PyObject *nothing) {
    return object == nothing;
}
