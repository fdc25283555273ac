/* A program with Python inside it. */
#include <Python.h>

#ifdef TWIN
/* As an extension that is linked in may have. */
PyTypeObject twin = {PyVarObject_HEAD_INIT(&PyType_Type, 0).tp_name = "generator"};
#endif

int main(int count, char **arguments) {
#ifdef HOME
    setenv("PYTHONHOME", HOME, 0);
#endif
    return Py_BytesMain(count, arguments);
}
