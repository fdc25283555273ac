/* Describes the CPython whose headers are included, as a profile or from a preloaded library. */
#include "internals.h"

#include "decoder/layout.h"
#include "vmglass_profile.h"

#define SINCE(minor, kind) FROM(minor, kind, ABSENT)
#define BEFORE(minor, kind) FROM(minor, ABSENT, kind)
#define FREE_THREADED(kind) IF_FREE_THREADED(kind, ABSENT)
#define WITH_GIL(kind) IF_FREE_THREADED(ABSENT, kind)

#define CHECK_NUMBER(name, number, original) _Static_assert((number) == (original), #original);
CPY_NUMBERS(CHECK_NUMBER)

VMG_PROFILE_TITLE("CPython " CPY_SERIES_NAME);
VMG_RECOGNISED_BY_SECTION(".PyRuntime");
VMG_RECOGNISED_BY_SYMBOL("Py_GetVersion");
VMG_RECOGNISED_BY_TEXT("Objects/dictobject.c");
#if PY_MINOR_VERSION == 11
VMG_EXPECT_SIZE(_PyRuntime);
#else
/* The series, and the bit that only a release or a candidate has. */
VMG_EXPECT_BITS(Py_Version, 0xffff0040, PY_VERSION_HEX & 0xffff0040);
#endif
#if PY_MINOR_VERSION >= 13 && !defined(Py_GIL_DISABLED)
VMG_EXPECT_NO_SYMBOL("_Py_DecRefShared");
#endif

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
#define ABSENT(...)
CPY_LAYOUT(ABSENT, ABSENT, ABSENT, WEAKEN)
#undef ABSENT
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
#define ABSENT(...) 0,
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

    VMG_REGISTER(
        "frame", VMG_POINTER, VMG_PLAIN,
        FROM(13, THREAD(current_frame), VMG_THROUGH(THREAD(cframe), _PyCFrame, current_frame))),
    VMG_SUSPENDED(VMG_ADDRESS_OF(VMG_CONTEXT_FIELD(PyGenObject, gi_iframe))),
#if PY_MINOR_VERSION < 13
    VMG_REGISTER("cframe", VMG_RAW, VMG_PLAIN, THREAD(cframe)),
#endif
    VMG_REGISTER("datastack_top", VMG_POINTER_TO("datastack"), VMG_TOP, THREAD(datastack_top)),
#if PY_MINOR_VERSION >= 12
    VMG_REGISTER("py_recursion_remaining", VMG_INTEGER, VMG_PLAIN, THREAD(py_recursion_remaining)),
    VMG_REGISTER("current_exception", REFERENCE, VMG_PLAIN, THREAD(current_exception)),
#else
    VMG_REGISTER("recursion_remaining", VMG_INTEGER, VMG_PLAIN, THREAD(recursion_remaining)),
    VMG_REGISTER("curexc_type", REFERENCE, VMG_PLAIN, THREAD(curexc_type)),
    VMG_REGISTER("curexc_value", REFERENCE, VMG_PLAIN, THREAD(curexc_value)),
#endif
    VMG_REGISTER("exc_value", REFERENCE, VMG_PLAIN,
                 VMG_THROUGH(THREAD(exc_info), _PyErr_StackItem, exc_value)),
    VMG_SUSPENDED(VMG_CONTEXT_FIELD(PyGenObject, gi_exc_state.exc_value)),

    VMG_STACK("calls", VMG_CALLS, "frame"),
    VMG_FRAME("frame", "", _PyInterpreterFrame),
    VMG_SLOT(FROM(12, "f_funcobj", "f_func"), REFERENCE, VMG_SAVED,
             FRAME(FROM(12, f_funcobj, f_func))),
    VMG_SLOT("f_globals", VMG_RAW, VMG_SAVED, FRAME(f_globals)),
    VMG_SLOT("previous", VMG_POINTER, VMG_LINK, FRAME(previous)),
#ifdef Py_GIL_DISABLED /* it points into a thread's own copy of the bytecode */
    VMG_SLOT("instr_ptr", VMG_RAW, VMG_SAVED, FRAME(instr_ptr)),
#else
    VMG_SLOT(FROM(13, "instr_ptr", "prev_instr"), VMG_CODE, VMG_PC,
             FRAME(FROM(13, instr_ptr, prev_instr))),
#endif

    VMG_PRINT_AS("PyObject *", VMG_VALUE),
    VMG_PRINT_FRAME("_PyInterpreterFrame"),
    VMG_PRINT_SEGMENT("_PyStackChunk", "datastack"),
};

VMG_RUNTIME("cpython", items);
