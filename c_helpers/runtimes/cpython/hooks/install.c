/* Decides when the hooks are in the interpreter. While nothing is wanted they are not, and Python
 * runs as it would without them. A change of settings makes cpy_wake its evaluation function.
 *
 * A preloaded library starts before Python does, and allocators that it set then would be replaced
 * under PYTHONMALLOC or -X dev. The arena allocator is never replaced, and every thread state asks
 * it for a chunk of datastack, while attached, before it can push a frame. */
#include "hooks.h"

VMG_DEFINE_HOOKS("cpython", VMG_EVENT_BIT(CALL) | VMG_EVENT_BIT(PROCEED) | VMG_EVENT_BIT(FAIL),
                 "raw", "mem", "object");

__thread cpy_thread cpy_self = {.stack_reserve = CPY_STACK_UNMEASURED};
unsigned cpy_served;

static PyObjectArenaAllocator arenas;

static bool may_sleep(void) {
    return vmg_setup_.events & VMG_MAY_SLEEP;
}

/* The main interpreter's state is never freed, so only that one can be given a bell. */
static bool sleeps_when_unwanted(const PyInterpreterState *interpreter) {
    return may_sleep() && interpreter == PyInterpreterState_Main();
}

static void hang_bell(PyInterpreterState *interpreter) {
    vmg_wake_by((uintptr_t *)&interpreter->eval_frame, (uintptr_t)cpy_wake);
}

void cpy_fit_to_settings(PyThreadState *thread) {
    unsigned wanted = __atomic_load_n(&vmg_recorder_.wanted, __ATOMIC_SEQ_CST);
    __atomic_store_n(&cpy_served, wanted, __ATOMIC_RELAXED);
    cpy_wrap_allocators(wanted & VMG_ALLOCS || !may_sleep());
    if (!wanted && sleeps_when_unwanted(thread->interp)) {
        cpy_sleep(thread);
        hang_bell(thread->interp); /* which rings, if something has been wanted meanwhile */
    }
}

static void *allocate_arena(void *context, size_t size) {
    static bool has_begun;
    PyThreadState *thread = PyThreadState_GetUnchecked();
    if (!has_begun) {
        has_begun = true;
        cpy_wrap_allocators(VMG_HOOK_WANTED(VMG_ALLOCS) || !may_sleep());
    }
    if (thread && thread->interp->co_extra_user_count == CPY_NAMES_SLOT) {
        PyUnstable_Eval_RequestCodeExtraIndex(free);
        if (sleeps_when_unwanted(thread->interp))
            hang_bell(thread->interp);
        else
            thread->interp->eval_frame = cpy_wake;
    }
    return arenas.alloc(context, size);
}

static bool is_described_series(void) {
    static const char series[] = "3." Py_STRINGIFY(PY_MINOR_VERSION) ".";
    return Py_GetVersion && strncmp(Py_GetVersion(), series, sizeof(series) - 1) == 0;
}

/* The hooks write to an interpreter's state, whose fields move between the releases of a series. */
static bool has_described_layout(void) {
#if PY_MINOR_VERSION >= 13
    const _Py_DebugOffsets *published = &_PyRuntime.debug_offsets;
    return published->free_threaded == IF_FREE_THREADED(1, 0) &&
           published->interpreter_state.imports_modules ==
               offsetof(PyInterpreterState, imports.modules) &&
           published->interpreter_state.gil_runtime_state == offsetof(PyInterpreterState, _gil);
#else
    return true;
#endif
}

/* There the hooks never sleep, so that a call has the same number in every run. */
static bool is_under_debugger(void) {
    char line[64];
    bool is_traced = false;
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "TracerPid:\t", strlen("TracerPid:\t")) == 0)
            is_traced = strcmp(line, "TracerPid:\t0\n") != 0;
    if (status)
        fclose(status);
    return is_traced;
}

/* Why a Python of the right series gets no hooks, or null. */
static const char *obstacle(void) {
    if (Py_IsInitialized())
        return "work only when preloaded";
    return has_described_layout() ? NULL
                                  : "were built for Python " PY_VERSION
                                    ", which is laid out differently";
}

/* Runs before the recorders read the environment, which they do only for a named runtime. */
__attribute__((constructor(101))) static void install(void) {
    int saved_errno = errno;
    if (!is_described_series()) {
        vmg_setup_.runtime = NULL;
    } else if (obstacle()) {
        fprintf(stderr, "vmglass: the hooks %s; nothing will be recorded\n", obstacle());
        vmg_setup_.runtime = NULL;
    } else {
        vmg_setup_.events |= is_under_debugger() ? 0 : VMG_MAY_SLEEP;
        PyObject_GetArenaAllocator(&arenas);
        PyObject_SetArenaAllocator(
            &(PyObjectArenaAllocator){arenas.ctx, allocate_arena, arenas.free});
    }
    errno = saved_errno;
}
