/* What the parts of CPython's hooks share. */
#ifndef CPY_HOOKS_H
#define CPY_HOOKS_H

#define Py_BUILD_CORE 1
#define NDEBUG /* Python's inline assertions refer to symbols that other programs lack */
#include <Python.h>

#include <internal/pycore_frame.h>
#include <internal/pycore_interp.h>
#include <stdbool.h>

#include "vmglass_hooks.h"

/* Children inherit LD_PRELOAD, and must start whether or not they define these symbols. */
#pragma weak PyCode_Addr2Line
#pragma weak PyErr_NoMemory
#pragma weak PyMem_GetAllocator
#pragma weak PyMem_SetAllocator
#pragma weak PyObject_GetArenaAllocator
#pragma weak PyObject_SetArenaAllocator
#pragma weak Py_GetVersion
#pragma weak Py_IsInitialized
#pragma weak _PyCode_GetExtra
#pragma weak _PyCode_SetExtra
#pragma weak _PyEval_EvalFrameDefault
#pragma weak _PyEval_RequestCodeExtraIndex
#pragma weak _PyInterpreterState_SetEvalFrameFunc
#pragma weak _PyThreadState_UncheckedGet

#pragma GCC visibility push(hidden)

typedef struct cpy_thread {
    uintptr_t running;    /* the procedure of the newest frame, or 0 */
    bool is_allocating;   /* so any further request is the allocator's own, or ours */
    uintptr_t stack_end;  /* the lowest address of the C stack in use */
    size_t stack_reserve; /* no frame starts within this many bytes of it */
} cpy_thread;

extern __attribute__((tls_model("initial-exec"))) __thread cpy_thread cpy_self;

/* calls.c */
PyObject *cpy_evaluate(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing);

/* allocators.c */
void cpy_wrap_allocators(void);

/* code_names.c. The names are from vmg_procedure(), so they outlive the code object. */
typedef struct cpy_names {
    uintptr_t procedure;
    uintptr_t sites[]; /* for each instruction; 0 until it has made a call */
} cpy_names;

/* Code objects of frozen modules are shared by interpreters, so all must use the same slot. */
enum { CPY_NAMES_SLOT = 0 };

/* Null if memory is short. */
cpy_names *cpy_name_code(PyCodeObject *code);
uintptr_t cpy_name_site(PyCodeObject *code, int instruction);

/* Null until the code has been named. */
static inline cpy_names *cpy_names_of(PyCodeObject *code) {
    void *names;
    return _PyCode_GetExtra((PyObject *)code, CPY_NAMES_SLOT, &names) == 0 ? names : NULL;
}

/* deep_stacks.c */
#define CPY_STACK_UNMEASURED SIZE_MAX

static inline bool cpy_stack_is_short(const void *position) {
    return (uintptr_t)position - cpy_self.stack_end < cpy_self.stack_reserve;
}

PyObject *cpy_evaluate_with_room(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing);

#pragma GCC visibility pop

#endif
