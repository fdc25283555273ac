/* Who holds the GIL. 3.11 has one. Later versions give each interpreter its own or a shared one. */
#include "threads.h"

bool cpy_has_gil(vmg_reader *r, vmg_word interpreter) {
    if (!cpy_has(r, CPY_GIL_ENABLED))
        return true;
    vmg_word gil = cpy_get(r, interpreter, CPY_INTERPRETER_GIL);
    return gil && cpy_get(r, gil, CPY_GIL_ENABLED);
}

/* The lock remembers its last holder, and is taken just before the next one is recorded. */
vmg_word cpy_gil_holder(vmg_reader *r, vmg_word interpreter) {
    if (cpy_has(r, CPY_RUNTIME_GIL_HOLDER))
        return cpy_get(r, cpy_number(r, CPY_RUNTIME), CPY_RUNTIME_GIL_HOLDER);
    vmg_word gil = cpy_get(r, interpreter, CPY_INTERPRETER_GIL);
    if (!gil || !cpy_has_gil(r, interpreter) || cpy_get_signed(r, gil, CPY_GIL_LOCKED) <= 0)
        return 0;
    return cpy_get(r, gil, CPY_GIL_HOLDER);
}

bool cpy_is_attached(vmg_reader *r, vmg_word thread) {
    if (cpy_has(r, CPY_THREAD_STATE))
        return cpy_get(r, thread, CPY_THREAD_STATE) == cpy_number(r, CPY_ATTACHED);
    return thread == cpy_gil_holder(r, cpy_get(r, thread, CPY_THREAD_INTERPRETER));
}
