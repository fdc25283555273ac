/* A wrapper for each function in wrapped.inc. They are in assembly so that the decoder can tell, at
 * any instruction, whether the wrapped function has yet to run or has returned. */
#include "../wrappers.h"

.macro HOOK function
    mov %r12, GP_CALL_BANK(%rsp)
    mov %r14, GP_CALL_NEWEST(%rsp)
    mov %rsp, %rdi
    call \function
.endm

.macro SAVE_ARGUMENTS
    .set offset, GP_CALL_ARGUMENTS
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    mov %\register, offset(%rsp)
    .set offset, offset + 8
    .endr
.endm

/* Pl_Scan_Dynamic_Pred takes two more on the stack. */
.macro LOAD_ARGUMENTS
    .set offset, GP_CALL_ARGUMENTS
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    mov offset(%rsp), %\register
    .set offset, offset + 8
    .endr
    movups GP_CALL_SITE + 8(%rsp), %xmm0
    movups %xmm0, (%rsp)
.endm

.macro WRAP name, before, after
    .globl __wrap_\name
    .type __wrap_\name, @function
__wrap_\name:
    .cfi_startproc
    cmpl $0, vmg_recorder_(%rip)
    jne 1f
    movb $1, gp_has_missed_events(%rip)
    jmp __real_\name
1:  sub $GP_CALL_SITE, %rsp
    .cfi_adjust_cfa_offset GP_CALL_SITE
    SAVE_ARGUMENTS
    HOOK \before
    LOAD_ARGUMENTS
    call __real_\name
2:  mov %rax, GP_CALL_RESULT(%rsp)
    HOOK \after
    mov GP_CALL_RESULT(%rsp), %rax
    add $GP_CALL_SITE, %rsp
    .cfi_adjust_cfa_offset -GP_CALL_SITE
    ret
    .cfi_endproc
    .size __wrap_\name, . - __wrap_\name
    .org __wrap_\name + GP_WRAPPER_SIZE, 0xcc
    .pushsection .data
    .quad __real_\name, 2b
    .popsection
.endm

    .globl gp_wrapped, gp_wrappers, gp_wrappers_end
    .data
    .balign 8
gp_wrapped:

    .text
    .balign 64
gp_wrappers:
#include "wrapped.inc"
gp_wrappers_end:
    int3

    .section .note.GNU-stack, "", @progbits
