/* Recognises the few instructions with which ocamlopt calls, jumps and installs handlers. */
#include "ocaml.h"

enum { CALL = 0xE8, JUMP = 0xE9, SHORT_JUMP = 0xEB, INDIRECT = 0xFF, BREAKPOINT = 0xCC };
enum { CALL_SIZE = 5, TO_CALL_REGISTER = 0xD0, TO_JUMP_REGISTER = 0xE0, REGISTER_BITS = 7 };
enum { MOST_TAIL_CALLEES = 16 };

#define HIGH_REGISTER "\x41"
#define CALL_CLOSURE "\xff\x13" /* call *(%rbx) */
#define PUSH_R11 "\x41\x53"
#define END_BRANCH "\xf3\x0f\x1e\xfa"
#define BOUNDED "\xf2"
#define JUMP_THROUGH_MEMORY "\xff\x25"
#define RESERVE_FEW_BYTES "\x48\x83\xec" /* sub $n, %rsp */
#define RESERVE_MANY_BYTES "\x48\x81\xec"
#define SET_UP_FRAME_POINTER "\x55\x48\x89\xe5"
#define FIND_STACK_NEED "\x4c\x8d\x94\x24" /* lea -n(%rsp), %r10 */
#define JUMP_IF_BELOW_NEARBY "\x72"

/* From inside the process, the first byte may be hidden by the debugger's breakpoint. */
bool ocaml_code_is(vmg_reader *r, vmg_word address, const char *bytes) {
    for (size_t i = 0; bytes[i]; i++) {
        vmg_word byte = vmg_get_unsigned(r, address + i, 1);
        if (byte != (unsigned char)bytes[i] && (i > 0 || byte != BREAKPOINT))
            return false;
    }
    return true;
}

vmg_word ocaml_skip_end_branch(vmg_reader *r, vmg_word code) {
    return code + (ocaml_code_is(r, code, END_BRANCH) ? 4 : 0);
}

vmg_word ocaml_relative_operand(vmg_reader *r, vmg_word operand, unsigned size) {
    return operand + size + (vmg_word)vmg_get_signed(r, operand, size);
}

static bool goes_through_register(vmg_reader *r, vmg_word pc, unsigned operation) {
    static const char opcode[] = {(char)INDIRECT, 0};
    return ocaml_code_is(r, pc, opcode) &&
           (vmg_get_unsigned(r, pc + 1, 1) & ~(vmg_word)REGISTER_BITS) == operation;
}

/* caml_runstack calls through memory, in as many bytes. */
static bool is_indirect_call(vmg_reader *r, vmg_word pc) {
    return goes_through_register(r, pc, TO_CALL_REGISTER) || ocaml_code_is(r, pc, CALL_CLOSURE);
}

/* The target of a direct call or jump at `pc`, or 0. */
static vmg_word target_of(vmg_reader *r, vmg_word pc, unsigned opcode) {
    const char bytes[] = {(char)opcode, 0};
    if (!ocaml_code_is(r, pc, bytes))
        return 0;
    vmg_word target = ocaml_relative_operand(r, pc + 1, opcode == SHORT_JUMP ? 1 : 4);
    return vmg_is_code(r->session, target) ? target : 0;
}

bool ocaml_is_jump(vmg_reader *r, vmg_word pc) {
    return target_of(r, pc, JUMP) || target_of(r, pc, SHORT_JUMP) ||
           goes_through_register(r, pc + ocaml_code_is(r, pc, HIGH_REGISTER), TO_JUMP_REGISTER);
}

ocaml_call ocaml_call_at(vmg_reader *r, vmg_word pc) {
    ocaml_call call = {.callee = target_of(r, pc, CALL)};
    if (!call.callee) {
        pc += !is_indirect_call(r, pc) && ocaml_code_is(r, pc, HIGH_REGISTER);
        call.return_address = is_indirect_call(r, pc) ? pc + 2 : 0;
        return call;
    }
    call.return_address = pc + CALL_SIZE;
    call.code = ocaml_code_at(r, call.callee);
    if (call.code != OCAML_IN_C)
        return call;
    vmg_word stub = ocaml_skip_end_branch(r, call.callee);
    stub += ocaml_code_is(r, stub, BOUNDED JUMP_THROUGH_MEMORY);
    call.is_through_stub = ocaml_code_is(r, stub, JUMP_THROUGH_MEMORY);
    if (call.is_through_stub) {
        call.callee = vmg_get_word(r, ocaml_relative_operand(r, stub + 2, 4));
        call.code = ocaml_code_at(r, call.callee);
    }
    return call;
}

/* No direct call reaches far enough to end in the bytes of an indirect one. */
ocaml_call ocaml_call_before(vmg_reader *r, vmg_word return_address) {
    ocaml_call call = ocaml_call_at(
        r, return_address - (is_indirect_call(r, return_address - 2) ? 2 : CALL_SIZE));
    return call.return_address == return_address ? call : (ocaml_call){0};
}

typedef struct callees {
    vmg_word entries[MOST_TAIL_CALLEES];
    unsigned count;
} callees;

/* Returns false if the jump may lead anywhere. */
static bool add_callee(vmg_reader *r, callees *found, vmg_word entry) {
    for (unsigned i = 0; i < found->count; i++)
        if (found->entries[i] == entry)
            return true;
    if (found->count == MOST_TAIL_CALLEES || ocaml_code_at(r, entry) != OCAML_IN_OCAML)
        return false;
    found->entries[found->count++] = entry;
    return true;
}

/* Every byte is tried as an instruction. That finds jumps that are not there, but misses none, so
 * a false answer is certain. */
bool ocaml_may_lead_to(vmg_reader *r, vmg_word entry, vmg_word address) {
    vmg_word wanted = ocaml_function_at(r->session, address);
    callees found = {{entry}, 1};
    for (unsigned i = 0; i < found.count; i++) {
        vmg_word start = found.entries[i], own = ocaml_function_at(r->session, start);
        if (!wanted || !own || own == wanted)
            return true;
        vmg_word end = ocaml_function_end(r->session, start);
        for (vmg_word pc = start; pc < end && !r->failed; pc++) {
            vmg_word near = target_of(r, pc, SHORT_JUMP), far = target_of(r, pc, JUMP);
            vmg_word target = far ? far : near % OCAML_FUNCTION_ALIGNMENT ? 0 : near;
            if (goes_through_register(r, pc, TO_JUMP_REGISTER) ||
                (target && (target < start || target >= end) && !add_callee(r, &found, target)))
                return true;
        }
    }
    return r->failed;
}

/* A `try` loads the address of its handler into r11, relative to the pc or not, and pushes it. The
 * handler follows the body. */
bool ocaml_may_be_handler(vmg_reader *r, vmg_word address) {
    vmg_word entry = ocaml_function_at(r->session, address);
    for (vmg_word pc = address - 2; entry && pc >= entry + 4 && !r->failed; pc--)
        if (ocaml_code_is(r, pc, PUSH_R11) && (ocaml_relative_operand(r, pc - 4, 4) == address ||
                                               vmg_get_unsigned(r, pc - 4, 4) == address))
            return true;
    return !entry || r->failed;
}

/* In OCaml 5 a function may first see whether its fiber has room: lea, cmp and jb. */
static vmg_word skip_stack_check(vmg_reader *r, vmg_word pc) {
    if (!ocaml_code_is(r, pc, FIND_STACK_NEED))
        return pc;
    pc += 12;
    return pc + (ocaml_code_is(r, pc, JUMP_IF_BELOW_NEARBY) ? 2 : 6);
}

vmg_word ocaml_fixed_frame_size(vmg_reader *r, vmg_word address) {
    vmg_word entry = ocaml_function_at(r->session, address);
    if (!entry)
        return 0;
    vmg_word pc = skip_stack_check(r, entry);
    bool has_frame_pointer = ocaml_code_is(r, pc, SET_UP_FRAME_POINTER);
    vmg_word linkage = (1 + has_frame_pointer) * OCAML_WORD;
    pc += has_frame_pointer ? sizeof SET_UP_FRAME_POINTER - 1 : 0;
    if (ocaml_code_is(r, pc, RESERVE_FEW_BYTES))
        return linkage + vmg_get_unsigned(r, pc + 3, 1);
    if (ocaml_code_is(r, pc, RESERVE_MANY_BYTES))
        return linkage + vmg_get_unsigned(r, pc + 3, 4);
    /* In OCaml 5 a noalloc call needs no aligned frame, nor any. */
    return ocaml_has_domains(r->session) ? linkage : 0;
}
