/* Puts the hooks into each interpreter before it runs its first frame.
 *
 * A preloaded library starts before Python does, and allocators that it set then would be replaced
 * under PYTHONMALLOC or -X dev. The arena allocator is never replaced, and every thread state asks
 * it for a chunk of datastack, with the GIL held, before it can push a frame. */
#include "hooks.h"

VMG_DEFINE_HOOKS("cpython", VMG_EVENT_BIT(CALL) | VMG_EVENT_BIT(PROCEED) | VMG_EVENT_BIT(FAIL),
                 "raw", "mem", "object");

__thread cpy_thread cpy_self = {.stack_reserve = CPY_STACK_UNMEASURED};

static PyObjectArenaAllocator arenas;

static void *allocate_arena(void *context, size_t size) {
    PyThreadState *thread = _PyThreadState_UncheckedGet();
    cpy_wrap_allocators();
    if (thread && thread->interp->co_extra_user_count == CPY_NAMES_SLOT) {
        _PyEval_RequestCodeExtraIndex(free);
        _PyInterpreterState_SetEvalFrameFunc(thread->interp, cpy_evaluate);
    }
    return arenas.alloc(context, size);
}

static bool is_supported_python(void) {
    static const char series[] = "3.11.";
    return Py_GetVersion && strncmp(Py_GetVersion(), series, sizeof(series) - 1) == 0;
}

/* Runs before the recorders read the environment, which they do only for a named runtime. */
__attribute__((constructor(101))) static void install(void) {
    if (!is_supported_python()) {
        vmg_setup_.runtime = NULL;
    } else if (Py_IsInitialized()) {
        /* Code that has already run may call functions in ways that the hooks cannot see. */
        fputs("vmglass: the hooks work only when preloaded; nothing will be recorded\n", stderr);
        vmg_setup_.runtime = NULL;
    } else {
        PyObject_GetArenaAllocator(&arenas);
        PyObject_SetArenaAllocator(
            &(PyObjectArenaAllocator){arenas.ctx, allocate_arena, arenas.free});
    }
}
