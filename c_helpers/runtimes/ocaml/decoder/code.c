/* Tells OCaml code, the runtime's assembly and C apart, and knows the few instructions at which
 * the unwind tables that OCaml emits are wrong. */
#include "ocaml.h"

enum { MOST_UNITS = 1 << 16 };
enum { CALL = 0xE8, BREAKPOINT = 0xCC, CALL_SIZE = 5, REX_B = 0x41 };

#define POP_HANDLER "\x41\x8f\x46\x10" /* pop exception_pointer(%r14) */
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

bool ocaml_unit_at(vmg_reader *r, unsigned table, vmg_word address, ocaml_range *unit) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    ocaml_range *last =
        table == OCAML_CODE_SEGMENTS ? &memo->last_code_unit : &memo->last_data_unit;
    vmg_word row = vmg_constant(r->session, table);
    *unit = *last;
    for (unsigned i = 0; address < unit->start || address >= unit->end; i++) {
        unit->start = vmg_get_word(r, row);
        unit->end = vmg_get_word(r, row + OCAML_WORD);
        if (!unit->start || i == MOST_UNITS)
            return false;
        row += 2 * OCAML_WORD;
    }
    *last = *unit;
    return true;
}

static ocaml_code assembly_at(vmg_session *s, vmg_word address) {
    static const ocaml_code from_each_symbol[] = {
        OCAML_IN_CALL_GLUE,      OCAML_IN_ENTRY_GLUE, OCAML_IN_RAISE,    OCAML_IN_RAISE_FROM_C,
        OCAML_IN_STACK_OVERFLOW, OCAML_IN_ENTRY_GLUE, OCAML_IN_CALL_GLUE};
    for (unsigned symbol = OCAML_CALL_GC; symbol < OCAML_ASSEMBLY_END; symbol++)
        if (address >= vmg_constant(s, symbol) && address < vmg_constant(s, symbol + 1))
            return from_each_symbol[symbol - OCAML_CALL_GC];
    return OCAML_IN_C;
}

/* Units that Dynlink loaded are in no table that can be found, but they always have symbols. */
static bool is_plugin_code(vmg_session *s, vmg_word address) {
    vmg_symbol symbol;
    return vmg_is_code(s, address) && vmg_symbol_at(s, address, &symbol) &&
           ocaml_is_function_symbol(symbol.name);
}

ocaml_code ocaml_code_at(vmg_reader *r, vmg_word address) {
    ocaml_range unit;
    ocaml_code assembly = assembly_at(r->session, address);
    if (assembly != OCAML_IN_C)
        return assembly;
    if (ocaml_unit_at(r, OCAML_CODE_SEGMENTS, address, &unit) ||
        is_plugin_code(r->session, address))
        return OCAML_IN_OCAML;
    return OCAML_IN_C;
}

/* From inside the process, the first byte may be hidden by the debugger's breakpoint. */
bool ocaml_code_is(vmg_reader *r, vmg_word address, const char *bytes) {
    for (size_t i = 0; bytes[i]; i++) {
        vmg_word byte = vmg_get_unsigned(r, address + i, 1);
        if (byte != (unsigned char)bytes[i] && (i > 0 || byte != BREAKPOINT))
            return false;
    }
    return true;
}

static vmg_word direct_callee(vmg_reader *r, vmg_word pc) {
    vmg_word opcode = vmg_get_unsigned(r, pc, 1);
    vmg_word callee = pc + CALL_SIZE + (vmg_word)vmg_get_signed(r, pc + 1, 4);
    return opcode == CALL || (opcode == BREAKPOINT && vmg_is_code(r->session, callee)) ? callee : 0;
}

static bool calls_register(vmg_reader *r, vmg_word pc) {
    return ocaml_code_is(r, pc, "\xff") && (vmg_get_unsigned(r, pc + 1, 1) & 0xF8) == 0xD0;
}

vmg_word ocaml_after_call(vmg_reader *r, vmg_word pc) {
    static const char high_register[] = {REX_B, 0};
    if (direct_callee(r, pc))
        return pc + CALL_SIZE;
    if (calls_register(r, pc))
        return pc + 2;
    return ocaml_code_is(r, pc, high_register) && calls_register(r, pc + 1) ? pc + 3 : 0;
}

bool ocaml_calls_bound_error(vmg_reader *r, vmg_word pc) {
    return direct_callee(r, pc) == vmg_constant(r->session, OCAML_BOUND_ERROR);
}

static bool has_moved_stack(const raise_code *raise, vmg_word offset) {
    return offset > raise->recording_moves_stack ||
           (offset > raise->plain_moves_stack && offset < raise->recording_starts);
}

bool ocaml_is_mid_raise(vmg_reader *r, ocaml_code code, vmg_word pc) {
    vmg_word raise = vmg_constant(r->session, OCAML_RAISE_EXN);
    switch (code) {
    case OCAML_IN_OCAML: /* raise_notrace; a tail call through r11 does not follow a pop */
        return ocaml_code_is(r, pc, POP_HANDLER POP_R11) ||
               ocaml_code_is(r, pc, POP_R11 JUMP_R11) ||
               (ocaml_code_is(r, pc, JUMP_R11) && ocaml_code_is(r, pc - 6, POP_HANDLER POP_R11));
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

/* Calls to the collector and to the bounds error come after a function's body, where its unwind
 * table leaves out any `try` that is open. GDB is right about the rest, and must be left to it:
 * `next` goes astray if two unwinders name one frame differently. */
bool ocaml_unwind(vmg_session *s, vmg_unwind *frame) {
    ocaml_descriptor descriptor;
    vmg_reader r = vmg_reading(s, "a frame to unwind");
    if (!ocaml_find_descriptor(&r, frame->pc, &descriptor) ||
        !may_have_handler(&r, frame->sp, descriptor.size))
        return false;
    /* The address after a bounds error may also be the entry of the next function. */
    vmg_symbol symbol;
    bool is_bound_error = ocaml_calls_bound_error(&r, frame->pc - CALL_SIZE) &&
                          !(vmg_symbol_at(s, frame->pc, &symbol) && symbol.address == frame->pc);
    if (!descriptor.is_allocation && !is_bound_error)
        return false;
    frame->pc = vmg_get_word(&r, frame->sp + descriptor.size - OCAML_WORD);
    frame->sp += descriptor.size;
    return !r.failed;
}
