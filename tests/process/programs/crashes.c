/* crashes HOW: a one-frame runtime that dies in one of several ways, with the crash handler on. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "vmglass.h"

typedef struct frame {
    struct frame *caller;
    const char *name;
} frame;

static frame frames[4] = {{NULL, "oldest"}, {&frames[0], "newest"}};
#if defined(__x86_64__) && !defined(__clang__)
register frame *fp __asm__("r14");
#define FRAME_POINTER VMG_MACHINE(VMG_X86_64_R14)
#else
static frame *fp;
#define FRAME_POINTER VMG_VARIABLE(fp)
#endif

static vmg_item items[] = {
    VMG_ARRAY_ZONE("frames", frames),
    VMG_REGISTER("fp", VMG_POINTER_TO("frames"), VMG_TOP, FRAME_POINTER),
    VMG_STACK("calls", VMG_CALLS, "fp"),
    VMG_FRAME("frame", "frames", frame),
    VMG_SLOT("caller", VMG_POINTER_TO("frames"), VMG_LINK, VMG_FIELD(frame, caller)),
    VMG_SLOT("name", VMG_STRING, VMG_PROCEDURE, VMG_FIELD(frame, name)),
};
VMG_RUNTIME("crashes", items);

/* Foreign code: it saves r14, leaves a plausible frame pointer in it, and calls back. */
void borrow_register(void (*callback)(void), frame *plausible);
#ifdef __x86_64__
__asm__(".text\n.type borrow_register, @function\nborrow_register:\n.cfi_startproc\n"
        "push %r14\n.cfi_def_cfa_offset 16\n.cfi_offset r14, -16\nmov %rsi, %r14\ncall *%rdi\n"
        "pop %r14\n.cfi_def_cfa_offset 8\nret\n.cfi_endproc\n.size borrow_register, "
        ".-borrow_register\n");
#endif

static void earlier_handler(int number) {
    _exit(write(STDERR_FILENO, "earlier handler\n", 16) > 0 ? number : 1);
}

static void dumping_handler(int number) {
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): that it is safe here is the test */
    _exit(vmg_dump_backtrace(STDOUT_FILENO) == 0 ? 0 : number);
}

static void signal_self(void) {
    raise(SIGUSR1);
}

static int overflow(volatile const char *previous) {
    volatile char room[512] = {*previous};
    return room[0] ? overflow(room) + room[1] : 0;
}

static int dump_each_part(void) {
    errno = EDOM;
    int results = vmg_dump_zones(1) | vmg_dump_registers(1) | vmg_dump_frame(1, 1);
    return results || errno != EDOM || vmg_dump_choices(1) != 1 || vmg_dump(-1) != -1;
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    frame *saved = fp;
    int status = 0;
    fp = &frames[1];
    if (strcmp(how, "chain") == 0)
        signal(SIGSEGV, earlier_handler);
    signal(SIGUSR1, dumping_handler);
    vmg_install_crash_handler(STDERR_FILENO);
    if (strcmp(how, "corrupt") == 0)
        frames[1] = (frame){(frame *)24, (const char *)8};
    if (strcmp(how, "abort") == 0 || strcmp(how, "handler") == 0)
        borrow_register(*how == 'a' ? abort : signal_self, &frames[0]);
    else if (strcmp(how, "overflow") == 0)
        status = overflow("x");
    else if (strcmp(how, "parts") == 0)
        status = dump_each_part();
    else
        *(volatile int *)8 = 0; /* NOLINT(clang-analyzer-core.NullDereference): on purpose */
    fp = saved;
    return status;
}
