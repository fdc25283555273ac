/* Preloaded into GDB. Linux takes a thread's extended registers only whole, and GDB before 14 knows
 * too few of them on a processor with AMX, so it cannot call a function in the program there. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

/* It comes first in LD_PRELOAD, and GDB's programs must not inherit it. */
__attribute__((constructor)) static void leave_environment(void) {
    const char *list = getenv("LD_PRELOAD");
    const char *others = list ? strchr(list, ':') : NULL;
    if (strncmp(program_invocation_short_name, "gdb", 3) != 0)
        return;
    if (others && others[1])
        setenv("LD_PRELOAD", others + 1, 1);
    else
        unsetenv("LD_PRELOAD");
}

long ptrace(enum __ptrace_request request, ...) {
    static char state[1 << 16];
    long (*real)(enum __ptrace_request, ...) = dlsym(RTLD_NEXT, "ptrace");
    struct iovec whole = {state, sizeof state};
    va_list arguments;
    va_start(arguments, request);
    pid_t thread = va_arg(arguments, pid_t);
    void *kind = va_arg(arguments, void *);
    struct iovec *given = va_arg(arguments, struct iovec *);
    va_end(arguments);
    if (request != PTRACE_SETREGSET || (long)kind != NT_X86_XSTATE ||
        real(PTRACE_GETREGSET, thread, kind, &whole) != 0 || whole.iov_len <= given->iov_len)
        return real(request, thread, kind, given);
    memcpy(state, given->iov_base, given->iov_len);
    return real(request, thread, kind, &whole);
}
