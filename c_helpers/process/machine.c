/* The only code that knows each architecture's registers. */
#define _GNU_SOURCE
#include <ucontext.h>

#include "process/process.h"

/* Ends with the state of the caller, whose frame outlives this one. */
__attribute__((noinline)) void vmg_capture_state(machine_state *state) {
    bool was_signal_frame;
    clear(state);
#if defined(__x86_64__)
    __asm__ volatile("mov %%rbx, 24(%1); mov %%rbp, 48(%1); mov %%rsp, 56(%1); mov %%r12, 96(%1)\n"
                     "mov %%r13, 104(%1); mov %%r14, 112(%1); mov %%r15, 120(%1); lea 0(%%rip), %0"
                     : "=&a"(state->pc)
                     : "D"(state->value)
                     : "memory");
    state->known = 0xf0c8;
#elif defined(__aarch64__)
    register uintptr_t *values __asm__("x9") = state->value;
    register uintptr_t pc __asm__("x10");
    __asm__ volatile("stp x19, x20, [%1, 152]\n stp x21, x22, [%1, 168]\n stp x23, x24, [%1, 184]\n"
                     "stp x25, x26, [%1, 200]\n stp x27, x28, [%1, 216]\n stp x29, x30, [%1, 232]\n"
                     "mov %0, sp\n str %0, [%1, 248]\n adr %0, ."
                     : "=&r"(pc)
                     : "r"(values)
                     : "memory");
    state->pc = pc;
    state->known = 0xfff80000;
#endif
    state->interrupted = true;
    if (!vmg_unwind_once(state, &was_signal_frame))
        state->interrupted = false;
}

void vmg_state_from_signal(machine_state *state, const void *context) {
    const ucontext_t *saved = context;
    *state =
        (machine_state){.known = (uint32_t)((1ULL << MACHINE_REGISTERS) - 1), .interrupted = true};
#if defined(__x86_64__) || defined(__i386__)
#if defined(__x86_64__)
    static const unsigned char order[MACHINE_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
#else
    static const unsigned char order[MACHINE_REGISTERS] = {
        REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP, REG_EBP, REG_ESI, REG_EDI, REG_EIP};
#endif
    for (unsigned i = 0; i < MACHINE_REGISTERS; i++)
        state->value[i] = (uintptr_t)saved->uc_mcontext.gregs[order[i]];
    state->pc = state->value[MACHINE_REGISTERS - 1];
#elif defined(__aarch64__)
    for (unsigned i = 0; i < STACK_POINTER; i++)
        state->value[i] = saved->uc_mcontext.regs[i];
    state->value[STACK_POINTER] = saved->uc_mcontext.sp;
    state->pc = saved->uc_mcontext.pc;
#else
    (void)saved;
#endif
}
