/* Works out a callee's name from the instructions that fetched it. */
#include "../opcodes.h"
#include "lua.h"

#define OPCODE_NAME(name, operands) OP_##name
/* These are 5.4's numbers. 5.5 only swaps two shifts, and adds two opcodes after OP_VARARG. The
 * first writes register A, and those from 5.4's OP_EXTRAARG on fetch no callee. */
enum { LUA_OPCODES(OPCODE_NAME) };
enum { MOST_INSTRUCTIONS = 1 << 24, JUMP_BIAS = (1 << 24) - 1 };

typedef struct instruction {
    unsigned opcode, a, b, c;
    bool has_constant_key; /* of OP_SELF */
    vmg_word bits;
} instruction;

static instruction instruction_at(vmg_reader *r, vmg_word code, vmg_word offset) {
    vmg_word bits = vmg_get_unsigned(r, LUA_WORD(r, code, prototype, code) + 4 * offset, 4);
    return (instruction){bits & 127,
                         bits >> 7 & 255,
                         bits >> 16 & 255,
                         (unsigned)(bits >> 24),
                         bits >> 15 & 1 || vmg_constant(r->session, LUA_NEW_SELF_IS_CONSTANT),
                         bits};
}

static bool writes(const instruction *i, unsigned target) {
    if (i->opcode == OP_LOADNIL)
        return target >= i->a && target <= i->a + i->b;
    if (i->opcode == OP_CALL || i->opcode == OP_TAILCALL || i->opcode == OP_TFORCALL)
        return target >= i->a + (i->opcode == OP_TFORCALL ? 2 : 0);
    bool only_reads =
        i->opcode == OP_SETUPVAL || (i->opcode >= OP_SETTABUP && i->opcode <= OP_SETFIELD) ||
        (i->opcode >= OP_MMBIN && i->opcode <= OP_MMBINK) ||
        (i->opcode >= OP_CLOSE && i->opcode <= OP_TEST) ||
        (i->opcode >= OP_RETURN && i->opcode <= OP_RETURN1) || i->opcode == OP_TFORPREP ||
        i->opcode == OP_SETLIST || i->opcode >= OP_EXTRAARG;
    return !only_reads && target == i->a;
}

/* Moves back to the last instruction that wrote the register; false if a jump may have passed it.
 */
static bool find_writer(vmg_reader *r, vmg_word code, unsigned target, vmg_word *offset) {
    vmg_word use = *offset;
    instruction i;
    do {
        if (!*offset || r->failed)
            return false;
        i = instruction_at(r, code, --*offset);
    } while (!writes(&i, target));
    for (vmg_word at = 0; at < *offset && !r->failed; at++) {
        i = instruction_at(r, code, at);
        vmg_word lands = at + 1 + (i.bits >> 7) - JUMP_BIAS;
        if (i.opcode == OP_JMP && lands > *offset && lands <= use)
            return false;
    }
    return true;
}

static bool add_string(vmg_reader *r, vmg_word address, vmg_text *name) {
    return address && vmg_get_string(r, vlua_text_of(r, address), name);
}

static bool add_constant(vmg_reader *r, vmg_word code, vmg_word index, vmg_text *name) {
    vmg_word address = LUA_ROW(r, LUA_WORD(r, code, prototype, constants), value, index);
    return index < LUA_NUMBER(r, code, prototype, constant_count) &&
           (LUA_NUMBER(r, address, value, tag) & 15) == LUA_STRING &&
           add_string(r, vmg_get_word(r, address), name);
}

/* The name of the variable that is live in a register, or 0. */
static vmg_word variable_in(vmg_reader *r, vmg_word code, vmg_word offset, unsigned target) {
    vmg_word count = LUA_NUMBER(r, code, prototype, local_count);
    for (vmg_word i = 0; i < count && i < MOST_INSTRUCTIONS && !r->failed; i++) {
        vmg_word row = LUA_ROW(r, LUA_WORD(r, code, prototype, locals), local, i);
        if (LUA_NUMBER(r, row, local, from) <= offset && offset < LUA_NUMBER(r, row, local, to) &&
            !target--)
            return vmg_get_word(r, row);
    }
    return 0;
}

/* A key in a register names the callee only if it is a constant. */
static bool name_register(vmg_reader *r, vmg_word code, vmg_word offset, unsigned target,
                          vmg_text *name) {
    for (bool is_key = false; !r->failed;) {
        vmg_word variable = variable_in(r, code, offset, target);
        if (variable || !find_writer(r, code, target, &offset))
            return !is_key && add_string(r, variable, name);
        instruction i = instruction_at(r, code, offset);
        if (i.opcode == OP_LOADK || i.opcode == OP_LOADKX)
            return add_constant(
                r, code,
                i.opcode == OP_LOADK ? i.bits >> 15 : instruction_at(r, code, offset + 1).bits >> 7,
                name);
        if (i.opcode == OP_MOVE && i.b < i.a) {
            target = i.b;
        } else if (is_key) {
            return false;
        } else if (i.opcode == OP_GETTABLE || (i.opcode == OP_SELF && !i.has_constant_key)) {
            target = i.c;
            is_key = true;
        } else if (i.opcode == OP_GETUPVAL) {
            return i.b < LUA_NUMBER(r, code, prototype, capture_count) &&
                   add_string(r,
                              vmg_get_word(r, LUA_ROW(r, LUA_WORD(r, code, prototype, captures),
                                                      capture, i.b)),
                              name);
        } else {
            return (i.opcode == OP_GETTABUP || i.opcode == OP_GETFIELD || i.opcode == OP_SELF) &&
                   add_constant(r, code, i.c, name);
        }
    }
    return false;
}

static const char *event_of(const instruction *i) {
    enum { FIRST_BINARY_EVENT = 6 };
    static const char binary[][5] = {"add",  "sub",  "mul", "mod",  "pow", "div",
                                     "idiv", "band", "bor", "bxor", "shl", "shr"};
    static const char others[][9] = {[OP_GETTABUP] = "index",
                                     [OP_GETTABLE] = "index",
                                     [OP_GETI] = "index",
                                     [OP_GETFIELD] = "index",
                                     [OP_SELF] = "index",
                                     [OP_SETTABUP] = "newindex",
                                     [OP_SETTABLE] = "newindex",
                                     [OP_SETI] = "newindex",
                                     [OP_SETFIELD] = "newindex",
                                     [OP_UNM] = "unm",
                                     [OP_BNOT] = "bnot",
                                     [OP_LEN] = "len",
                                     [OP_CONCAT] = "concat",
                                     [OP_CLOSE] = "close",
                                     [OP_RETURN] = "close",
                                     [OP_EQ] = "eq",
                                     [OP_LT] = "lt",
                                     [OP_LTI] = "lt",
                                     [OP_GTI] = "lt",
                                     [OP_LE] = "le",
                                     [OP_LEI] = "le",
                                     [OP_GEI] = "le"};
    if (i->opcode >= OP_MMBIN && i->opcode <= OP_MMBINK)
        return i->c - FIRST_BINARY_EVENT < sizeof binary / sizeof *binary
                   ? binary[i->c - FIRST_BINARY_EVENT]
                   : "";
    return i->opcode < sizeof others / sizeof *others ? others[i->opcode] : "";
}

vlua_callee vlua_name_callee(vmg_reader *r, vmg_word code, vmg_word offset, vmg_text *name) {
    if (offset >= LUA_NUMBER(r, code, prototype, code_size) || offset >= MOST_INSTRUCTIONS)
        return VLUA_UNNAMED;
    instruction i = instruction_at(r, code, offset);
    if (i.opcode == OP_CALL || i.opcode == OP_TAILCALL)
        return name_register(r, code, offset, i.a, name) ? VLUA_NAMED : VLUA_UNNAMED;
    vmg_print(name, "%s", i.opcode == OP_TFORCALL ? "for iterator" : event_of(&i));
    return i.opcode == OP_TFORCALL ? VLUA_NAMED : name->length ? VLUA_METAMETHOD : VLUA_UNNAMED;
}
