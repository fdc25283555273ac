/* Describes CPython 3.11, as a profile or from a preloaded library. */
#define Py_BUILD_CORE 1
#include <Python.h>

#include <internal/pycore_code.h>
#include <internal/pycore_dict.h>
#include <internal/pycore_frame.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_moduleobject.h>
#include <internal/pycore_runtime.h>
#include <opcode.h>
#include <structmember.h>

#include "decoder/layout.h"
#include "vmglass_profile.h"

#if PY_MAJOR_VERSION != 3 || PY_MINOR_VERSION != 11
#error "CPYTHON_INCLUDE must name the headers of CPython 3.11"
#endif

#define CHECK_NUMBER(name, number, original) _Static_assert((number) == (original), #original);
CPY_NUMBERS(CHECK_NUMBER)

VMG_PROFILE_TITLE("CPython 3.11");
VMG_RECOGNISED_BY_SECTION(".PyRuntime");
VMG_RECOGNISED_BY_SYMBOL("Py_GetVersion");
VMG_RECOGNISED_BY_TEXT("Objects/dictobject.c");
VMG_EXPECT_SIZE(_PyRuntime);

#ifdef VMG_MAKING_PROFILE
/* The decoder does without these, since it cannot locate them in a stripped program. */
#pragma weak Py_Version
#pragma weak _PyEval_EvalFrameDefault
#pragma weak _PySet_Dummy
#pragma weak PyExc_BaseException
#define running_version NULL
#else
/* Children inherit LD_PRELOAD, and must start whether or not they define these symbols. */
#define PRAGMA(text) _Pragma(#text)
#define WEAKEN(name, symbol) PRAGMA(weak symbol)
#define IGNORE(...)
CPY_LAYOUT(IGNORE, IGNORE, IGNORE, WEAKEN)
#pragma weak Py_GetVersion

/* A copy, because a core omits the read-only original. */
static char running_version[CPY_VERSION_SIZE];

extern vmg_record __start_vmglass[] __attribute__((visibility("hidden")));
extern vmg_record __stop_vmglass[] __attribute__((visibility("hidden")));

/* A child that is not Python may have a runtime of its own, which this one must not hide. */
static void withdraw_records(void) {
    for (vmg_record *record = __start_vmglass; record != __stop_vmglass; record++)
        memset(record->magic, 0, sizeof(record->magic));
}

/* Py_GetVersion is in every CPython, and may be called before the interpreter is initialised.
 * This runs early because the recorders may fork a watcher, which needs the version too. */
__attribute__((constructor(101))) static void identify_interpreter(void) {
    if (!Py_GetVersion) {
        withdraw_records();
        return;
    }
    const char *version = Py_GetVersion();
    for (size_t i = 0; i + 1 < sizeof(running_version) && version[i] > ' '; i++)
        running_version[i] = version[i];
}
#endif

#define FIELD(name, type, member)                                                                  \
    offsetof(type, member) << CPY_SIZE_BITS | sizeof(((type *)0)->member),
#define OFFSET(name, type, member) offsetof(type, member),
#define NUMBER(name, number) (uintptr_t)(number),
#define ADDRESS(name, symbol) (uintptr_t)(&(symbol)),
static uintptr_t constants[] = {CPY_LAYOUT(FIELD, OFFSET, NUMBER, ADDRESS)};

#define THREAD(member) VMG_ENGINE_FIELD(PyThreadState, member)
#define CHUNK(member) VMG_FIELD(_PyStackChunk, member)
#define FRAME(member) VMG_FIELD(_PyInterpreterFrame, member)
#define REFERENCE VMG_DECODED(CPY_INTERNAL_REFERENCE)

static vmg_item items[] = {
    VMG_USES_DECODER("cpython"),
    VMG_CONSTANTS(constants),

    /* The decoder offers the engines: a thread has a state in each interpreter that it enters. */
    VMG_ZONE("datastack", VMG_GROWS_UP),
    VMG_SEGMENT(THREAD(datastack_chunk)),
    VMG_NEXT(CHUNK(previous)),
    VMG_START(VMG_ADDRESS_OF(CHUNK(previous))),
    VMG_SIZE(CHUNK(size)),
    VMG_ORIGIN(VMG_ADDRESS_OF(CHUNK(data))),
    VMG_USED(VMG_TIMES(CHUNK(top), sizeof(PyObject *))),

    VMG_REGISTER("frame", VMG_POINTER, VMG_PLAIN,
                 VMG_THROUGH(THREAD(cframe), _PyCFrame, current_frame)),
    VMG_SUSPENDED(VMG_ADDRESS_OF(VMG_CONTEXT_FIELD(PyGenObject, gi_iframe))),
    VMG_REGISTER("cframe", VMG_RAW, VMG_PLAIN, THREAD(cframe)),
    VMG_REGISTER("datastack_top", VMG_POINTER_TO("datastack"), VMG_TOP, THREAD(datastack_top)),
    VMG_REGISTER("recursion_remaining", VMG_INTEGER, VMG_PLAIN, THREAD(recursion_remaining)),
    VMG_REGISTER("curexc_type", REFERENCE, VMG_PLAIN, THREAD(curexc_type)),
    VMG_REGISTER("curexc_value", REFERENCE, VMG_PLAIN, THREAD(curexc_value)),
    VMG_REGISTER("exc_value", REFERENCE, VMG_PLAIN,
                 VMG_THROUGH(THREAD(exc_info), _PyErr_StackItem, exc_value)),
    VMG_SUSPENDED(VMG_CONTEXT_FIELD(PyGenObject, gi_exc_state.exc_value)),

    VMG_STACK("calls", VMG_CALLS, "frame"),
    VMG_FRAME("frame", "", _PyInterpreterFrame),
    VMG_SLOT("f_func", REFERENCE, VMG_SAVED, FRAME(f_func)),
    VMG_SLOT("f_globals", VMG_RAW, VMG_SAVED, FRAME(f_globals)),
    VMG_SLOT("previous", VMG_POINTER, VMG_LINK, FRAME(previous)),
    VMG_SLOT("prev_instr", VMG_CODE, VMG_PC, FRAME(prev_instr)),

    VMG_PRINT_AS("PyObject *", VMG_VALUE),
    VMG_PRINT_FRAME("_PyInterpreterFrame"),
    VMG_PRINT_SEGMENT("_PyStackChunk", "datastack"),
};

VMG_RUNTIME("cpython", items);
