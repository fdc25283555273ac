/* Steps through x86-64 code. It knows the length of what a C compiler emits, and the meaning of
 * moves, additions and jumps. Any other instruction makes the registers that it names unknown. */
#include "code.h"

enum { LONGEST = 15, STUB_SIZE = 16, RAX = 0, RBX = 3, RSP = 4, RBP = 5, R12 = 12 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };
enum { ESCAPED = 0x100, ESCAPED_TWICE = 0x200 };
enum { GROUP_ADD = 0, GROUP_CALL = 2, GROUP_JUMP = 4, GROUP_SUB = 5, GROUP_CMP = 7 };

/* What follows each opcode. m: a ModRM byte. b, z, v: an immediate of one byte, of up to four, of
 * up to eight. B, Z: both. t: ModRM, and an immediate for `test`. p: a prefix. x: not known. */
static const char forms[2][257] = {"mmmmbzxxmmmmbzxx"
                                   "mmmmbzxxmmmmbzxx"
                                   "mmmmbzpxmmmmbzpx"
                                   "mmmmbzpxmmmmbzpx"
                                   "xxxxxxxxxxxxxxxx"
                                   "................"
                                   "xxxmppppzZbB...."
                                   "bbbbbbbbbbbbbbbb"
                                   "BZxBmmmmmmmmmmmm"
                                   "..........x....."
                                   "xxxx....bz......"
                                   "bbbbbbbbvvvvvvvv"
                                   "BBx.xxBZx.xx.bxx"
                                   "mmmmxxx.mmmmmmmm"
                                   "bbbbbbbbzzxb...."
                                   "pxpp..tt......mm",

                                   "mmmmx.....x.xmxx"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmxxxxmmmmmmmm"
                                   "......x.mxBxxxxx"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "BBBBmmm.mmxxmmmm"
                                   "zzzzzzzzzzzzzzzz"
                                   "mmmmmmmmmmmmmmmm"
                                   "...mBmxx...mBmmm"
                                   "mmmmmmmmmmBmmmmm"
                                   "mmBmBBBm........"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"};

typedef struct x86_instruction {
    unsigned char bytes[2 * LONGEST]; /* zeros follow those that were read */
    unsigned length;
    unsigned opcode;
    unsigned rex;
    bool is_narrow;  /* 16-bit operands */
    bool is_strange; /* in how it makes an address */
    bool has_modrm;
    bool in_memory; /* `base` holds the address, and is not the operand itself */
    bool is_relative;
    unsigned reg;
    unsigned base;
    vmg_word displacement;
    vmg_word immediate;
} x86_instruction;

static vmg_word take_bytes(x86_instruction *i, unsigned size) {
    vmg_word value = 0;
    for (unsigned n = 0; n < size && i->length < sizeof i->bytes; n++)
        value |= (vmg_word)i->bytes[i->length++] << 8 * n;
    vmg_word sign = size ? 1ULL << (8 * size - 1) : 0;
    return (value ^ sign) - sign;
}

static unsigned take_byte(x86_instruction *i) {
    return take_bytes(i, 1) & 0xff;
}

static char take_opcode(x86_instruction *i) {
    unsigned byte = take_byte(i);
    for (; forms[0][byte] == 'p'; byte = take_byte(i)) {
        i->is_narrow |= byte == 0x66;
        i->is_strange |= byte == 0x64 || byte == 0x65 || byte == 0x67;
    }
    if (byte >> 4 == 4) {
        i->rex = byte;
        byte = take_byte(i);
    }
    i->opcode = byte;
    unsigned map = byte == 0x0f;
    if (byte == 0xc4 || byte == 0xc5) { /* VEX */
        unsigned first = take_byte(i);
        i->rex = (~first >> 5) & (byte == 0xc4 ? REX_R | REX_X | REX_B : REX_R);
        map = byte == 0xc4 ? first & 31 : 1;
        i->length += byte == 0xc4;
    }
    if (!map)
        return forms[0][byte];
    byte = map == 1 ? take_byte(i) : map == 2 ? 0x38 : 0x3a;
    i->opcode = ESCAPED | byte;
    if (byte == 0x38 || byte == 0x3a)
        i->opcode = ESCAPED_TWICE | take_byte(i);
    return forms[1][byte];
}

static void take_modrm(x86_instruction *i) {
    unsigned byte = take_byte(i);
    unsigned mode = byte >> 6;
    unsigned base = byte & 7;
    i->has_modrm = true;
    i->in_memory = mode != 3;
    i->is_relative = mode == 0 && base == RBP;
    i->reg = (byte >> 3 & 7) | (i->rex & REX_R ? 8 : 0);
    if (i->in_memory && base == RSP) {
        unsigned scaled = take_byte(i);
        base = scaled & 7;
        i->is_strange |= (scaled >> 3 & 7) != RSP || i->rex & REX_X || (mode == 0 && base == RBP);
    }
    i->displacement = take_bytes(i, mode == 1                                 ? 1
                                    : mode == 2 || (mode == 0 && base == RBP) ? 4
                                                                              : 0);
    i->base = base | (i->rex & REX_B ? 8 : 0);
}

static bool decode_instruction(x86_instruction *i) {
    char form = take_opcode(i);
    if (form == 'm' || form == 'B' || form == 'Z' || form == 't')
        take_modrm(i);
    if (form == 't' && i->reg % 8 < 2)
        form = i->opcode & 1 ? 'z' : 'b';
    if (form == 'b' || form == 'B')
        i->immediate = take_bytes(i, 1);
    else if (form == 'v' && i->rex & REX_W)
        i->immediate = take_bytes(i, 8);
    else if (form == 'z' || form == 'Z' || form == 'v')
        i->immediate = take_bytes(i, i->is_narrow && !(i->rex & REX_W) ? 2 : 4);
    return form != 'x' && form != 'p';
}

/* ---- What an instruction does ---- */

static const mercury_operand anything = {MERCURY_FROM_ANYWHERE, 0, 0};

static unsigned sp_register(const mercury_sweep *sweep) {
    return (unsigned)vmg_constant(sweep->reader.session, MERCURY_SP_REGISTER);
}

static bool is_succip_register(const mercury_sweep *sweep, unsigned number) {
    return sp_register(sweep) && number == sp_register(sweep) + 1;
}

static mercury_operand known_number(const mercury_sweep *sweep, vmg_word number) {
    return (mercury_operand){MERCURY_FROM_CONSTANT, number, sweep->at};
}

static mercury_operand register_value(const mercury_sweep *sweep, unsigned number) {
    if (number && number == sp_register(sweep))
        return (mercury_operand){MERCURY_FROM_SP, 0, 0};
    if (is_succip_register(sweep, number))
        return (mercury_operand){MERCURY_FROM_SUCCIP, 0, 0};
    return number == RSP ? (mercury_operand){MERCURY_FROM_C_STACK, 0, 0} : sweep->registers[number];
}

static mercury_operand operand_plus(mercury_operand value, vmg_word amount) {
    if (value.origin == MERCURY_FROM_MEMORY || value.origin == MERCURY_FROM_SUCCIP)
        value = anything;
    value.number += amount;
    return value;
}

static void assign_register(mercury_sweep *sweep, unsigned number, mercury_operand value) {
    if (is_succip_register(sweep, number) && value.origin != MERCURY_FROM_SUCCIP)
        sweep->returns_to = mercury_constant_in(&value);
    sweep->registers[number] = value;
    if (!number || number != sp_register(sweep))
        return;
    sweep->effect = MERCURY_MOVES_SP;
    sweep->target = value;
    for (mercury_operand *other = sweep->registers;
         other < sweep->registers + MERCURY_X86_REGISTERS; other++)
        if (other->origin == MERCURY_FROM_SP)
            *other =
                value.origin == MERCURY_FROM_SP ? operand_plus(*other, -value.number) : anything;
}

static mercury_operand address_in(const mercury_sweep *sweep, const x86_instruction *i) {
    if (i->is_strange)
        return anything;
    if (i->is_relative)
        return known_number(sweep, sweep->next + i->displacement);
    /* Grades with machine registers keep the frame pointer. */
    return operand_plus(register_value(sweep, i->base == RBP ? RSP : i->base), i->displacement);
}

static mercury_operand source_of(const mercury_sweep *sweep, const x86_instruction *i) {
    if (!i->in_memory)
        return register_value(sweep, i->base);
    mercury_operand address = address_in(sweep, i);
    return i->is_relative && !i->is_strange
               ? (mercury_operand){MERCURY_FROM_MEMORY, address.number, 0}
               : anything;
}

static bool transfers_control(mercury_sweep *sweep, const x86_instruction *i) {
    unsigned op = i->opcode;
    sweep->target = known_number(sweep, sweep->next + i->immediate);
    if (op == 0xff && (i->reg % 8 == GROUP_CALL || i->reg % 8 == GROUP_JUMP)) {
        sweep->effect = i->reg % 8 == GROUP_CALL ? MERCURY_CALLS : MERCURY_JUMPS;
        sweep->target = source_of(sweep, i);
    } else if (op == 0xe8) {
        sweep->effect = MERCURY_CALLS;
    } else if (op == 0xe9 || op == 0xeb) {
        sweep->effect = MERCURY_JUMPS;
    } else if (op >> 4 == 7 || op >> 4 == (ESCAPED | 0x80) >> 4) {
        sweep->effect = MERCURY_BRANCHES;
    } else if (op == 0xc3 || op == (ESCAPED | 0x0b)) {
        sweep->effect = MERCURY_RETURNS;
    }
    return sweep->effect != MERCURY_NO_EFFECT;
}

static bool moves_a_word(mercury_sweep *sweep, const x86_instruction *i) {
    unsigned op = i->opcode;
    unsigned group = i->reg % 8;
    if (op == 0x89 && i->in_memory) {
        sweep->target = address_in(sweep, i);
        if (register_value(sweep, i->reg).origin == MERCURY_FROM_SUCCIP)
            sweep->effect = MERCURY_SAVES_SUCCIP;
    } else if (op == 0x89) {
        assign_register(sweep, i->base, register_value(sweep, i->reg));
    } else if (op == 0x8b || op == 0x8d) {
        assign_register(sweep, i->reg, op == 0x8b ? source_of(sweep, i) : address_in(sweep, i));
    } else if (op == 0xc7 && !i->in_memory) {
        assign_register(sweep, i->base, known_number(sweep, i->immediate));
    } else if (op == 0x05 || op == 0x2d ||
               ((op == 0x81 || op == 0x83) && !i->in_memory &&
                (group == GROUP_ADD || group == GROUP_SUB))) {
        vmg_word amount = op == 0x2d || group == GROUP_SUB ? -i->immediate : i->immediate;
        assign_register(sweep, i->base, operand_plus(register_value(sweep, i->base), amount));
    } else {
        return false;
    }
    return true;
}

static bool writes_no_register(const x86_instruction *i) {
    unsigned op = i->opcode;
    bool is_group = op >= 0x80 && op <= 0x83;
    return (op >= 0x38 && op <= 0x3d) || op == 0x84 || op == 0x85 || op >> 3 == 0x50 >> 3 ||
           (op == 0x90 && !i->rex) || op == (ESCAPED | 0x1e) || op == (ESCAPED | 0x1f) ||
           (is_group && i->reg % 8 == GROUP_CMP) ||
           (i->in_memory && (is_group || op == 0x88 || op == 0x89 || op == 0xc6 || op == 0xc7));
}

static void forget_register(mercury_sweep *sweep, unsigned number) {
    sweep->registers[number] = anything;
    if (is_succip_register(sweep, number))
        sweep->returns_to = 0;
}

static void forget_what_it_names(mercury_sweep *sweep, const x86_instruction *i) {
    forget_register(sweep, i->has_modrm ? i->reg : i->opcode % 8 | (i->rex & REX_B ? 8 : 0));
    if (i->has_modrm && !i->in_memory)
        forget_register(sweep, i->base);
    if (i->has_modrm && !i->in_memory && is_succip_register(sweep, i->base))
        sweep->effect = MERCURY_USES_SUCCIP;
    /* Without REX, a byte register 4 to 7 is part of register 0 to 3. */
    if (!i->rex || !i->has_modrm || i->opcode == 0xf7 || i->opcode == (ESCAPED | 0xb1))
        for (unsigned number = RAX; number <= RBX; number++)
            forget_register(sweep, number);
    if (!i->has_modrm && i->opcode >> 4 == 0xa) {
        forget_register(sweep, MERCURY_RSI);
        forget_register(sweep, MERCURY_RDI);
    }
}

static void execute_instruction(mercury_sweep *sweep, const x86_instruction *i) {
    bool is_wide = i->rex & REX_W;
    if (transfers_control(sweep, i) || (is_wide && moves_a_word(sweep, i)) || writes_no_register(i))
        return;
    if (i->opcode >> 3 == 0x58 >> 3 || i->opcode == 0xc9) /* pop, leave */
        forget_register(sweep, i->opcode == 0xc9 ? RBP : i->opcode % 8 | (i->rex & REX_B ? 8 : 0));
    else if (i->opcode >> 3 == 0xb8 >> 3 && !i->is_narrow)
        assign_register(sweep, i->opcode % 8 | (i->rex & REX_B ? 8 : 0),
                        known_number(sweep, is_wide ? i->immediate : (uint32_t)i->immediate));
    else if (i->opcode == 0x31 && !i->in_memory && !i->is_narrow && i->reg == i->base)
        assign_register(sweep, i->reg, known_number(sweep, 0));
    else
        forget_what_it_names(sweep, i);
}

/* ---- The sweep ---- */

void mercury_begin_sweep(vmg_session *s, mercury_sweep *sweep, vmg_word start, vmg_word end) {
    *sweep = (mercury_sweep){.reader = vmg_reading(s, "machine code"), .next = start, .end = end};
}

void mercury_sweep_to(mercury_sweep *sweep, vmg_word target) {
    sweep->next = target;
    sweep->effect = MERCURY_NO_EFFECT;
}

bool mercury_sweep_next(mercury_sweep *sweep) {
    bool is_new_path = sweep->effect == MERCURY_JUMPS || sweep->effect == MERCURY_RETURNS;
    for (unsigned number = 0; number < MERCURY_X86_REGISTERS; number++)
        if (is_new_path ||
            (sweep->effect == MERCURY_CALLS && number < R12 && number != RBX && number != RBP))
            forget_register(sweep, number);
    if (sweep->next >= sweep->end)
        return false;
    x86_instruction instruction = {.length = 0};
    vmg_word room = sweep->end - sweep->next < LONGEST ? sweep->end - sweep->next : LONGEST;
    if (!vmg_get_bytes(&sweep->reader, sweep->next, instruction.bytes, (size_t)room) ||
        !decode_instruction(&instruction) || instruction.length > room)
        return false;
    sweep->at = sweep->next;
    sweep->next += instruction.length;
    sweep->effect = MERCURY_NO_EFFECT;
    execute_instruction(sweep, &instruction);
    return true;
}

vmg_word mercury_destination(mercury_sweep *sweep) {
    vmg_session *s = sweep->reader.session;
    if (sweep->target.origin == MERCURY_FROM_MEMORY)
        return vmg_get_word(&sweep->reader, sweep->target.number);
    vmg_word target = mercury_constant_in(&sweep->target);
    if (!vmg_is_code(s, target) || !vmg_is_code(s, target + STUB_SIZE / 2 - 1))
        return 0;
    mercury_sweep stub;
    mercury_begin_sweep(s, &stub, target,
                        target + STUB_SIZE / (vmg_is_code(s, target + STUB_SIZE - 1) ? 1 : 2));
    /* Only an endbr64 may come before its jump. */
    while (mercury_sweep_next(&stub) && stub.at <= target + 4)
        if (stub.effect == MERCURY_JUMPS && stub.target.origin == MERCURY_FROM_MEMORY)
            return vmg_get_word(&sweep->reader, stub.target.number);
    return target;
}
