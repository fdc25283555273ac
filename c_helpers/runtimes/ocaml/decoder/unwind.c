/* The few instructions at which the unwind tables that OCaml emits are wrong. */
#include "ocaml.h"

#define POP_TO_STATE "\x41\x8f\x46" /* pop n(%r14), which is only ever the newest handler */
#define POP_R11 "\x41\x5b"
#define JUMP_R11 "\x41\xff\xe3"

/* Offsets in caml_raise_exn and caml_raise_exception. Each has a plain path and then one that
 * records a backtrace, and on both it comes to move the stack pointer without saying so. */
typedef struct raise_code {
    vmg_word plain_moves_stack;
    vmg_word recording_starts;
    vmg_word recording_moves_stack;
} raise_code;

static const raise_code raise_from_ocaml = {13, 22, 28}, raise_from_c = {19, 32, 56};

/* The handler of an entry from C ends caml_start_program; it is 6 bytes, and 3 of padding. */
enum { ENTRY_HANDLER_SIZE = 9 };

static bool has_moved_stack(const raise_code *raise, vmg_word offset) {
    return offset > raise->recording_moves_stack ||
           (offset > raise->plain_moves_stack && offset < raise->recording_starts);
}

static bool pops_handler(vmg_reader *r, vmg_word pc) {
    return ocaml_code_is(r, pc, POP_TO_STATE) && ocaml_code_is(r, pc + 4, POP_R11);
}

bool ocaml_is_mid_raise(vmg_reader *r, ocaml_code code, vmg_word pc) {
    vmg_word raise = vmg_constant(r->session, OCAML_RAISE_EXN);
    switch (code) {
    case OCAML_IN_OCAML: /* raise_notrace; a tail call through r11 does not follow a pop */
        return pops_handler(r, pc) || ocaml_code_is(r, pc, POP_R11 JUMP_R11) ||
               (ocaml_code_is(r, pc, JUMP_R11) && pops_handler(r, pc - 6));
    case OCAML_IN_RAISE:
        return has_moved_stack(&raise_from_ocaml, pc - raise);
    case OCAML_IN_RAISE_FROM_C:
        return has_moved_stack(&raise_from_c, pc - vmg_constant(r->session, OCAML_RAISE_EXCEPTION));
    case OCAML_IN_ENTRY_GLUE:
        return pc < raise && pc >= raise - ENTRY_HANDLER_SIZE;
    default:
        return code == OCAML_IN_STACK_OVERFLOW;
    }
}

/* A handler lies at the bottom of its frame. To mistake a slot for one does no harm. */
static bool may_have_handler(vmg_reader *r, vmg_word sp, vmg_word size) {
    return size >= 4 * OCAML_WORD && vmg_get_word(r, sp) > sp &&
           ocaml_code_at(r, vmg_get_word(r, sp + OCAML_WORD)) == OCAML_IN_OCAML;
}

/* On the way to record a backtrace, the table still counts a pop of the plain path. */
static bool is_a_word_out(vmg_session *s, const raise_code *raise, unsigned symbol, vmg_word pc) {
    vmg_word offset = pc - vmg_constant(s, symbol);
    return !ocaml_has_domains(s) && offset >= raise->recording_starts &&
           offset <= raise->recording_moves_stack;
}

/* Calls to the collector and to the bounds error come after a function's body, where its unwind
 * table leaves out any `try` that is open. GDB is right about the rest, and must be left to it:
 * `next` goes astray if two unwinders name one frame differently. */
static vmg_word size_if_miscounted(vmg_reader *r, vmg_unwind *frame) {
    vmg_session *s = r->session;
    ocaml_descriptor descriptor;
    if (is_a_word_out(s, &raise_from_ocaml, OCAML_RAISE_EXN, frame->pc) ||
        is_a_word_out(s, &raise_from_c, OCAML_RAISE_EXCEPTION, frame->pc))
        return OCAML_WORD;
    frame->saved_count = VMG_LEFT_AT_ANY_SP;
    if (!ocaml_find_descriptor(r, frame->pc, &descriptor))
        return 0;
    /* The address after a bounds error may also be the entry of the next function. */
    bool is_bound_error =
        ocaml_call_before(r, frame->pc).callee == vmg_constant(s, OCAML_BOUND_ERROR) &&
        ocaml_function_at(s, frame->pc) != frame->pc;
    if (!descriptor.is_allocation && !is_bound_error)
        return 0;
    frame->saved_count = 0;
    return may_have_handler(r, frame->sp, descriptor.size) ? descriptor.size : 0;
}

bool ocaml_unwind(vmg_session *s, vmg_unwind *frame) {
    vmg_reader r = vmg_reading(s, "a frame to unwind");
    vmg_word size = size_if_miscounted(&r, frame);
    if (!size)
        return false;
    frame->pc = vmg_get_word(&r, frame->sp + size - OCAML_WORD);
    frame->sp += size;
    return !r.failed;
}
