/* An extension module whose types derive from the built-in ones, statically and on the heap. */
#include <Python.h>

enum { MOST_STATIC_TYPES = 32 };

/* Types of fixed size also get a field of their own. */
static int extended_size(const PyTypeObject *base) {
    return (int)base->tp_basicsize + (base->tp_itemsize ? 0 : 16);
}

static PyObject *derive_statically(PyObject *module, PyObject *base) {
    static PyTypeObject types[MOST_STATIC_TYPES];
    static int count;
    (void)module;
    if (count == MOST_STATIC_TYPES)
        return PyErr_NoMemory();
    PyTypeObject *type = &types[count++];
    Py_SET_REFCNT(type, 1);
    type->tp_name = "subtypes.Static";
    type->tp_base = (PyTypeObject *)base;
    type->tp_basicsize = extended_size(type->tp_base);
    type->tp_flags = Py_TPFLAGS_BASETYPE;
    return PyType_Ready(type) ? NULL : Py_NewRef(type);
}

static PyObject *derive_on_heap(PyObject *module, PyObject *base) {
    PyType_Slot slots[] = {{0, NULL}};
    PyType_Spec spec = {"subtypes.Heap", extended_size((PyTypeObject *)base), 0,
                        Py_TPFLAGS_BASETYPE, slots};
    return PyType_FromModuleAndSpec(module, &spec, base);
}

static PyObject *half_filled(PyObject *module, PyObject *item) {
    PyObject *tuple = PyTuple_New(2);
    PyObject *list = PyList_New(2);
    (void)module;
    PyTuple_SET_ITEM(tuple, 0, Py_NewRef(item));
    PyList_SET_ITEM(list, 0, Py_NewRef(item));
    return Py_BuildValue("NN", tuple, list);
}

static PyMethodDef functions[] = {{"derive_statically", derive_statically, METH_O, NULL},
                                  {"derive_on_heap", derive_on_heap, METH_O, NULL},
                                  {"half_filled", half_filled, METH_O, NULL},
                                  {NULL, NULL, 0, NULL}};

PyMODINIT_FUNC PyInit_subtypes(void);

PyMODINIT_FUNC PyInit_subtypes(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "subtypes",
                                 .m_methods = functions};
    return PyModule_Create(&module);
}
