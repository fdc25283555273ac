/* What the parts of CPython's hooks share. */
#ifndef CPY_HOOKS_H
#define CPY_HOOKS_H

#define NDEBUG /* Python's inline assertions refer to symbols that other programs lack */
#include "../internals.h"

#include <stdbool.h>

#undef CALL /* an opcode, and an event */
#include "vmglass_hooks.h"

/* Children inherit LD_PRELOAD, and must start whether or not they define these symbols. */
#pragma weak PyCMethod_New
#pragma weak PyCode_Addr2Line
#pragma weak PyErr_Clear
#pragma weak PyErr_NoMemory
#pragma weak PyGILState_GetThisThreadState
#pragma weak PyInterpreterState_Main
#pragma weak PyMem_GetAllocator
#pragma weak PyMem_SetAllocator
#pragma weak PyObject_CallMethod
#pragma weak PyObject_GetArenaAllocator
#pragma weak PyObject_SetArenaAllocator
#pragma weak PySys_GetObject
#pragma weak PyUnicode_CompareWithASCIIString
#pragma weak Py_DecRef
#pragma weak Py_GetVersion
#pragma weak Py_IsInitialized
#pragma weak _PyEval_EvalFrameDefault
#pragma weak _PyRuntime
#pragma weak _Py_NoneStruct
#if PY_MINOR_VERSION >= 13
#pragma weak PyMutex_Lock
#pragma weak PyMutex_Unlock
#pragma weak PyThreadState_GetUnchecked
#else
#pragma weak _PyThreadState_UncheckedGet
#define PyThreadState_GetUnchecked _PyThreadState_UncheckedGet
#define _PyFrame_GetCode(frame) ((frame)->f_code)
#endif
#if PY_MINOR_VERSION >= 12
#pragma weak PyErr_GetRaisedException
#pragma weak PyErr_SetRaisedException
#pragma weak PyUnstable_Code_GetExtra
#pragma weak PyUnstable_Code_SetExtra
#pragma weak PyUnstable_Eval_RequestCodeExtraIndex
#else
#pragma weak _PyCode_GetExtra
#pragma weak _PyCode_SetExtra
#pragma weak _PyEval_RequestCodeExtraIndex
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#endif

#pragma GCC visibility push(hidden)

typedef struct cpy_thread {
    bool is_allocating; /* so any further request is the allocator's own, or ours */
    /* The rest are for 3.11. */
    uintptr_t running;    /* the procedure of the newest frame, or 0 */
    uintptr_t stack_end;  /* the lowest address of the C stack in use */
    size_t stack_reserve; /* no frame starts within this many bytes of it */
} cpy_thread;

#define CPY_STACK_UNMEASURED SIZE_MAX

extern __attribute__((tls_model("initial-exec"))) __thread cpy_thread cpy_self;

/* ---- install.c ---- */

/* What was wanted when the hooks were last fitted to it. */
extern unsigned cpy_served;
void cpy_fit_to_settings(PyThreadState *thread);

/* Called at each call. */
static inline void cpy_notice_settings(PyThreadState *thread) {
    if (__builtin_expect(__atomic_load_n(&vmg_recorder_.wanted, __ATOMIC_RELAXED) !=
                             __atomic_load_n(&cpy_served, __ATOMIC_RELAXED),
                         0))
        cpy_fit_to_settings(thread);
}

/* ---- evaluating/ for 3.11, and monitoring/ for later versions ---- */

/* A frame evaluation function that puts the hooks of calls in, and then runs the frame. */
PyObject *cpy_wake(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing);
void cpy_sleep(PyThreadState *thread);
/* Whether an allocation is the program's own, and then the procedure that asks for it, or 0. */
static inline bool cpy_find_requester(unsigned domain, uintptr_t *procedure);
/* Before a code object's first event. */
void cpy_prepare_code(PyCodeObject *code);
/* The instruction that stands for a call site. */
int cpy_site_instruction(PyCodeObject *code, int instruction);

/* ---- allocators.c ---- */

void cpy_wrap_allocators(bool is_wanted);

/* ---- code_names.c. The names are from vmg_procedure(), so they outlive the code object. ---- */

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
static inline cpy_names *cpy_known_names(PyCodeObject *code) {
    void *names;
    return PyUnstable_Code_GetExtra((PyObject *)code, CPY_NAMES_SLOT, &names) == 0 ? names : NULL;
}

static inline cpy_names *cpy_names_of(PyCodeObject *code) {
    cpy_names *names = cpy_known_names(code);
    return names ? names : cpy_name_code(code);
}

static inline uintptr_t cpy_procedure_of(PyCodeObject *code) {
    const cpy_names *names = cpy_names_of(code);
    return names ? names->procedure : 0;
}

static inline uintptr_t cpy_site_of(_PyInterpreterFrame *caller) {
    cpy_names *names = caller ? cpy_names_of(_PyFrame_GetCode(caller)) : NULL;
    int instruction = names ? _PyInterpreterFrame_LASTI(caller) : -1;
    if (instruction < 0)
        return 0;
    if (!names->sites[instruction])
        names->sites[instruction] = cpy_name_site(_PyFrame_GetCode(caller), instruction);
    return names->sites[instruction];
}

#if PY_MINOR_VERSION == 11
#include "evaluating/evaluating.h"
#else
#include "monitoring/monitoring.h"
#endif

#pragma GCC visibility pop

#endif
