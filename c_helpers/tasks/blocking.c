/* The futex that a thread sleeps on, from the registers of its system call on x86-64. */
#include "tasks/tasks.h"

enum { RAX = 0, RDX = 1, RCX = 2, RSI = 4, RDI = 5, R10 = 10 };
enum { FUTEX_CALL = 202, RESTART_CALL = 219, SYSCALL_SIZE = 2 };
/* What the kernel leaves in rax when a stop or a signal breaks into the sleep. */
enum { RESTARTS = -512, RESTARTS_WITH_TIMEOUT = -516 };
/* On a busy machine, a thread that polls for a lock has mostly timed out and not yet run. */
enum { TIMED_OUT = -110 };
enum { FUTEX_WAIT = 0, FUTEX_WAIT_BITSET = 9, FUTEX_FLAGS = 0x180 };
enum { MUTEX_CONTENDED = 2, MUTEX_OWNER_AT = 8, MUTEX_CALLS = 3 };

static vmg_word register_word(vmg_session *s, unsigned number) {
    vmg_word word;
    return vmg_machine_register(s, 0, number, &word) ? word : 0;
}

/* The syscall instruction leaves its own end in rcx. A thread that has just been resumed is about
 * to make the call again. */
static bool is_asleep(vmg_session *s) {
    vmg_answer name;
    vmg_native_frame frame;
    if (s->thread < 0 || !vmg_ask(s, VMG_ASK_REGISTER_NAME, RDI, 0, NULL, &name) ||
        !vmg_same(name.text, "rdi"))
        return false;
    long long result = (long long)register_word(s, RAX);
    bool has_called = result == RESTARTS || result == RESTARTS_WITH_TIMEOUT || result == TIMED_OUT;
    return (has_called || result == FUTEX_CALL || result == RESTART_CALL) &&
           vmg_native_frame_at(s, 0, &frame) &&
           register_word(s, RCX) == frame.pc + (has_called ? 0 : SYSCALL_SIZE);
}

static bool is_locking_mutex(vmg_session *s) {
    vmg_native_frame frame;
    vmg_symbol symbol;
    for (unsigned level = 0; level < MUTEX_CALLS && vmg_native_frame_at(s, level, &frame); level++)
        if (vmg_symbol_at(s, frame.pc - 1, &symbol) &&
            vmg_contains(symbol.name, "pthread_mutex_lock"))
            return true;
    return false;
}

vmg_blocking vmg_find_blocking(vmg_session *s) {
    vmg_blocking found = {.futex = 0};
    if (!is_asleep(s))
        return found;
    uint32_t operation = (uint32_t)register_word(s, RSI) & ~(uint32_t)FUTEX_FLAGS;
    vmg_word address = register_word(s, RDI);
    if ((operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) || address < VMG_PAGE_SIZE)
        return found;
    found.futex = address;
    found.is_timed = register_word(s, R10) != 0;
    found.is_mutex = operation == FUTEX_WAIT &&
                     (uint32_t)register_word(s, RDX) == MUTEX_CONTENDED && is_locking_mutex(s);
    if (found.is_mutex) {
        vmg_reader r = vmg_reading(s, "a mutex");
        found.mutex_owner = vmg_get_unsigned(&r, address + MUTEX_OWNER_AT, 4);
    }
    return found;
}
