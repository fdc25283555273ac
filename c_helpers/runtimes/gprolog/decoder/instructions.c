/* Decodes the few x86-64 instructions that ma2asm emits. X registers are addressed from r12, Y
 * variables from rbx and the newest choice point from r14. */
#include "code.h"

enum { LONGEST = 12, BREAKPOINT = 0xcc, LONGEST_SEARCH = 512 };
/* Registers as instructions encode them. */
enum { RCX = 1, RDX = 2, RBX = 3, RSI = 6, RDI = 7, R10 = 10, R12 = 12, R14 = 14, RIP, DIRECT };

typedef struct operand {
    unsigned reg;
    unsigned rm;
    unsigned base; /* a register, RIP, or DIRECT when `rm` is the operand itself */
    long long offset;
    unsigned length;
} operand;

static long long signed32(const unsigned char *bytes) {
    return (int32_t)gp_u32(bytes);
}

static long long signed8(unsigned char byte) {
    return byte < 0x80 ? byte : byte - 0x100;
}

static operand read_operand(const unsigned char *bytes, unsigned rex) {
    unsigned mode = bytes[0] >> 6, low = bytes[0] & 7;
    operand found = {(bytes[0] >> 3 & 7) | (rex & 4) << 1, low | (rex & 1) << 3, DIRECT, 0, 1};
    if (mode == 3)
        return found;
    found.base = mode == 0 && low == 5 ? RIP : found.rm;
    found.length += low == 4;
    if (mode == 1) {
        found.offset = signed8(bytes[found.length]);
        found.length += 1;
    } else if (mode == 2 || found.base == RIP) {
        found.offset = signed32(bytes + found.length);
        found.length += 4;
    }
    return found;
}

static unsigned argument_in(unsigned reg) {
    return reg == RDI ? 0 : reg == RSI ? 1 : reg == RDX ? 2 : reg == RCX ? 3 : GP_NO_ARGUMENT;
}

static bool is(gp_instruction *instruction, gp_operation operation, vmg_word value) {
    instruction->operation = operation;
    instruction->value = value;
    return true;
}

static bool is_slot(gp_instruction *instruction, operand at, gp_operation x, gp_operation y) {
    if (at.base == R12 && at.offset >= 0 && at.offset < GP_X_REGISTERS * 8LL)
        return is(instruction, x, (vmg_word)at.offset / GP_WORD);
    if (at.base == RBX && at.offset < -GP_ENV_WORDS * 8LL)
        return is(instruction, y, (vmg_word)-at.offset / GP_WORD - GP_ENV_WORDS - 1);
    return true;
}

static bool decode_load(operand from, gp_instruction *instruction) {
    instruction->argument = argument_in(from.reg);
    if (from.base == RIP)
        return is(instruction, GP_OP_LINKED, instruction->next + from.offset);
    if (from.base == from.reg)
        return is(instruction, GP_OP_DEREFERENCE, from.offset);
    return is_slot(instruction, from, GP_OP_LOAD_X, GP_OP_LOAD_Y);
}

static bool decode_address(operand of, gp_instruction *instruction) {
    instruction->argument = argument_in(of.reg);
    if (of.base != RIP)
        return is_slot(instruction, of, GP_OP_ADDRESS_X, GP_OP_ADDRESS_Y);
    return is(instruction, of.reg == R10 ? GP_OP_CONTINUATION : GP_OP_CONSTANT,
              instruction->next + of.offset);
}

/* In these, instruction->next starts as the instruction's own address. */
static bool decode_wide(const unsigned char *bytes, gp_instruction *instruction) {
    unsigned opcode = bytes[1];
    if (opcode == 0x3d || opcode == 0x05) {
        instruction->next += 6;
        return is(instruction, opcode == 0x3d ? GP_OP_COMPARE : GP_OP_OTHER, 0);
    }
    if ((opcode & 0xf8) == 0xb8) {
        instruction->next += 10;
        instruction->argument = argument_in((opcode & 7) | (bytes[0] & 1) << 3);
        return is(instruction, GP_OP_CONSTANT, gp_u64(bytes + 2));
    }
    operand found = read_operand(bytes + 2, bytes[0]);
    instruction->next += 2 + found.length;
    switch (opcode) {
    case 0x8b:
        return decode_load(found, instruction);
    case 0x8d:
        return decode_address(found, instruction);
    case 0x89:
        if (found.base == R10)
            return is(instruction, GP_OP_STORE_GLOBAL, found.offset);
        return is_slot(instruction, found, GP_OP_STORE_X, GP_OP_STORE_Y);
    case 0xc7:
        instruction->next += 4;
        instruction->argument = found.base == DIRECT ? argument_in(found.rm) : GP_NO_ARGUMENT;
        return is(instruction, GP_OP_CONSTANT, signed32(bytes + 2 + found.length));
    case 0x81:
    case 0x83:
        instruction->next += opcode == 0x81 ? 4 : 1;
        return is(instruction, found.reg == 7 ? GP_OP_COMPARE : GP_OP_OTHER, 0);
    case 0x39:
        return is(instruction, GP_OP_COMPARE, 0);
    default:
        return opcode == 0x85;
    }
}

static bool decode_float(const unsigned char *bytes, gp_instruction *instruction) {
    unsigned rex = (bytes[1] & 0xf0) == 0x40 ? bytes[1] : 0;
    unsigned at = rex ? 2 : 1;
    if (bytes[at] != 0x0f ||
        (bytes[at + 1] != 0x10 && bytes[at + 1] != 0x11 && bytes[at + 1] != 0xd6))
        return false;
    operand found = read_operand(bytes + at + 2, rex);
    instruction->next += at + 2 + found.length;
    return found.base != RIP || is(instruction, GP_OP_FLOAT, instruction->next + found.offset);
}

static bool decode_indirect(const unsigned char *bytes, gp_instruction *instruction) {
    operand found = read_operand(bytes + 2, bytes[0]);
    instruction->next += 2 + found.length;
    if (bytes[1] != 0xff || found.reg != 4)
        return false;
    if (found.base == R12 && found.offset == GP_CP * 8LL)
        return is(instruction, GP_OP_PROCEED, 0);
    return found.base == R14 && found.offset == -8 && is(instruction, GP_OP_FAIL, 0);
}

static bool goes(gp_instruction *instruction, gp_operation how, unsigned length, long long by) {
    instruction->next += length;
    return is(instruction, how, instruction->next + by);
}

static bool decode_bytes(vmg_session *s, vmg_word address, const unsigned char *bytes,
                         gp_instruction *instruction) {
    *instruction = (gp_instruction){GP_OP_OTHER, GP_NO_ARGUMENT, 0, address};
    switch (bytes[0]) {
    case 0x48:
    case 0x49:
    case 0x4c:
    case 0x4d:
        return decode_wide(bytes, instruction);
    case 0x41:
        return decode_indirect(bytes, instruction);
    case 0x66:
    case 0xf2:
        return decode_float(bytes, instruction);
    case 0xe8:
        instruction->next += 5;
        return is(instruction, GP_OP_CALL, gp_unwrap(s, instruction->next + signed32(bytes + 1)));
    case 0xe9:
        return goes(instruction, GP_OP_JUMP, 5, signed32(bytes + 1));
    case 0xeb:
        return goes(instruction, GP_OP_JUMP, 2, signed8(bytes[1]));
    case 0x74:
    case 0x7f:
        return goes(instruction, GP_OP_BRANCH, 2, signed8(bytes[1]));
    case 0x0f:
        return (bytes[1] == 0x84 || bytes[1] == 0x8f) &&
               goes(instruction, GP_OP_BRANCH, 6, signed32(bytes + 2));
    case 0xff:
        return bytes[1] == 0xe0 && goes(instruction, GP_OP_JUMP_TO_RESULT, 2, 0);
    default:
        return false;
    }
}

static int hex_digit(char c) {
    return c <= '9' ? c - '0' : c - 'a' + 10;
}

static int pattern_byte(const char *pattern) {
    return hex_digit(pattern[0]) * 16 + hex_digit(pattern[1]);
}

/* Each ends with a space or the NUL. */
static const char *next_byte(const char *pattern) {
    return pattern + (pattern[2] ? 3 : 2);
}

static bool rest_matches(const unsigned char *bytes, const char *pattern) {
    for (pattern = next_byte(pattern); *pattern; pattern = next_byte(pattern))
        if (*++bytes != pattern_byte(pattern) && *pattern != '.')
            return false;
    return true;
}

/* Enough of each instruction to tell what its first byte was. */
static const char *const shapes[] = {
    "48 c7 c7",          "48 c7 c6",    "48 c7 c2",    "48 c7 c1",          "49 c7 c0",
    "49 8b 9c 24",       "49 8b 3c 24", "49 8b 7c 24", "49 8b bc 24",       "49 8b 34 24",
    "49 8b 74 24",       "49 8b b4 24", "49 8b 14 24", "49 8b 54 24",       "49 8b 94 24",
    "49 89 04 24",       "49 89 44 24", "49 89 84 24", "49 89 14 24",       "49 89 54 24",
    "4d 89 94 24 08 08", "49 89 94 24", "49 8d 34 24", "49 8d 74 24",       "4c 8d 15",
    "48 8d 3d",          "48 8d 7b",    "48 8d bb",    "48 8b 3f",          "48 8b 7f",
    "48 8b bf",          "48 8b 7b",    "48 8b bb",    "48 8b 73",          "48 8b 53",
    "48 8b 93",          "48 89 53",    "48 89 93",    "48 89 43",          "48 89 83",
    "48 85 c0",          "48 83 f8",    "48 83 c6",    "49 c7 c2",          "49 89 02",
    "41 ff a4 24",       "41 ff 66 f8", "f2 0f 10",    "0f 84 .. .. ff ff",
};

static bool is_entry(vmg_session *s, vmg_word address) {
    gp_predicate predicate;
    vmg_word next;
    return gp_predicate_before(s, address, &predicate, &next) && predicate.code == address;
}

/* Inside the target, a breakpoint hides the first byte of its instruction. */
static unsigned char hidden_byte(vmg_session *s, vmg_word address, vmg_word limit,
                                 const unsigned char *bytes) {
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (rest_matches(bytes, shapes[i]))
            return (unsigned char)pattern_byte(shapes[i]);
    vmg_word target = address + 5 + signed32(bytes + 1);
    if (vmg_is_code(s, target)) {
        bool is_within = target > address && target < limit && target - address < 1 << 16;
        return is_entry(s, target) || (is_within && gp_code_is(s, address - 5, "e8")) ? 0xe9 : 0xe8;
    }
    if (bytes[1] == 0xe0 && gp_code_is(s, address - 5, "e8"))
        return 0xff;
    return gp_code_is(s, address - 3, "48 85 c0") || gp_code_is(s, address - 4, "48 83 f8") ? 0x74
                                                                                            : 0xeb;
}

/* Callers try addresses that may not be code, and an instruction may be the last of its section.
 * So this reads only as far as there is code, and returns how far that is. */
static unsigned get_code(vmg_session *s, vmg_word address, unsigned char *bytes, unsigned size) {
    vmg_reader code = vmg_reading(s, "machine code");
    if (!vmg_is_code(s, address))
        return 0;
    while (!vmg_is_code(s, address + size - 1))
        size--;
    return vmg_get_bytes(&code, address, bytes, size) ? size : 0;
}

bool gp_decode(vmg_session *s, vmg_word address, vmg_word limit, gp_instruction *instruction) {
    unsigned char bytes[LONGEST] = {0};
    if (!get_code(s, address, bytes, sizeof bytes))
        return false;
    if (bytes[0] == BREAKPOINT)
        bytes[0] = hidden_byte(s, address, limit, bytes);
    return decode_bytes(s, address, bytes, instruction);
}

void gp_track_arguments(vmg_session *s, const gp_instruction *instruction,
                        vmg_word arguments[GP_ARGUMENT_REGISTERS]) {
    if (instruction->argument == GP_NO_ARGUMENT)
        return;
    vmg_reader data = vmg_reading(s, "a constant of compiled code");
    vmg_word *argument = &arguments[instruction->argument];
    if (instruction->operation == GP_OP_CONSTANT)
        *argument = instruction->value;
    else if (instruction->operation == GP_OP_LINKED)
        *argument = vmg_get_word(&data, instruction->value);
    else if (instruction->operation == GP_OP_DEREFERENCE && *argument)
        *argument = vmg_get_word(&data, *argument + instruction->value);
    else
        *argument = 0;
}

static bool matches(vmg_session *s, vmg_word address, const char *pattern, bool sees_breakpoints) {
    for (; *pattern; pattern = next_byte(pattern), address++) {
        unsigned char byte;
        if (!get_code(s, address, &byte, 1))
            return false;
        if (*pattern != '.' && byte != pattern_byte(pattern) &&
            !(sees_breakpoints && byte == BREAKPOINT))
            return false;
    }
    return true;
}

bool gp_code_is(vmg_session *s, vmg_word address, const char *pattern) {
    return matches(s, address, pattern, true);
}

bool gp_code_has(vmg_session *s, gp_range range, const char *pattern) {
    for (vmg_word at = range.start; at < range.end && at - range.start < LONGEST_SEARCH; at++)
        if (matches(s, at, pattern, false))
            return true;
    return false;
}

/* An add, a move or a lea into r13. */
static bool sets_tr(const unsigned char *bytes) {
    unsigned rex = bytes[0], opcode = bytes[1], operands = bytes[2];
    if ((rex & 0xfc) == 0x4c && (opcode == 0x8d || opcode == 0x03))
        return (operands & 0x38) == 0x28;
    if ((rex & 0xfb) == 0x49 && (opcode == 0x89 || opcode == 0x01))
        return (operands & 0xc7) == 0xc5;
    return rex == 0x49 && (opcode == 0x81 || opcode == 0x83) && operands == 0xc5;
}

bool gp_code_sets_tr(vmg_session *s, gp_range range) {
    unsigned char bytes[3];
    for (vmg_word at = range.start; at + sizeof bytes <= range.end; at++)
        if (get_code(s, at, bytes, sizeof bytes) == sizeof bytes && sets_tr(bytes))
            return true;
    return false;
}

vmg_word gp_displacement(vmg_session *s, vmg_word end) {
    unsigned char bytes[4];
    return get_code(s, end - 4, bytes, 4) == 4 ? end + signed32(bytes) : 0;
}

vmg_word gp_called_before(vmg_session *s, vmg_word end) {
    return gp_code_is(s, end - 5, "e8") ? gp_unwrap(s, gp_displacement(s, end)) : 0;
}

vmg_word gp_after_prologue(vmg_session *s, vmg_word function) {
    return gp_code_is(s, function, "53 48 81 ec 00 01 00 00") ? function + 8 : 0;
}

vmg_word gp_next_call(vmg_session *s, vmg_word at, vmg_word arguments[GP_ARGUMENT_REGISTERS]) {
    gp_instruction now;
    for (int i = 0; i < 16 && gp_decode(s, at, 0, &now); i++, at = now.next) {
        if (now.operation == GP_OP_CALL)
            return now.next;
        gp_track_arguments(s, &now, arguments);
    }
    return 0;
}
