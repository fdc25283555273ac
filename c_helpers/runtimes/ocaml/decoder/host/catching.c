/* Every handler receives every exception, and raises it again if no pattern matches. The tests are
 * a few loads and comparisons, so they are run here, on the exception that is about to be raised.
 */
#include "stops.h"

enum { RAX = 0, RSP = 4, REGISTERS = 16, MOST_STEPS = 512, MOST_STORES = 16 };
enum {
    COMPARE_TO = 0x39,
    COMPARE_FROM = 0x3b,
    SHORT_EQUAL = 0x74,
    SHORT_UNEQUAL = 0x75,
    WITH_BYTE = 0x83,
    STORE = 0x89,
    LOAD = 0x8b,
    ADDRESS = 0x8d,
    CONSTANT = 0xc7,
    CALL = 0xe8,
    JUMP = 0xe9,
    SHORT_JUMP = 0xeb,
    ESCAPE = 0x0f,
    COMPARES = 7 /* in the middle field of WITH_BYTE */
};

typedef struct known {
    vmg_word word;
    bool is_known;
} known;

typedef struct emulator {
    vmg_reader r;
    vmg_word pc;
    known registers[REGISTERS];
    known is_equal;
    struct {
        vmg_word address;
        known value;
    } stores[MOST_STORES];
    unsigned store_count;
} emulator;

typedef struct operands {
    unsigned middle; /* a register, or more of the opcode */
    int direct;      /* the other register, or -1 for memory */
    known address;
} operands;

static long long take(emulator *e, unsigned size) {
    e->pc += size;
    return vmg_get_signed(&e->r, e->pc - size, size);
}

/* An index register, or an address from pc with a constant after it, is not needed here. */
static operands take_operands(emulator *e, unsigned prefix) {
    unsigned form = (uint8_t)take(e, 1), mode = form >> 6, base = form & 7;
    operands found = {(form >> 3 & 7) | (prefix & 4) << 1, -1, {0, false}};
    if (mode == 3) {
        found.direct = (int)(base | (prefix & 1) << 3);
    } else if (mode == 0 && base == 5) {
        long long distance = take(e, 4);
        found.address = (known){e->pc + (vmg_word)distance, true};
    } else {
        bool is_plain = base != RSP || (uint8_t)take(e, 1) == 0x24;
        found.address = e->registers[base | (prefix & 1) << 3];
        found.address.word += mode ? (vmg_word)take(e, mode == 1 ? 1 : 4) : 0;
        e->r.failed |= !is_plain;
    }
    return found;
}

static known value_of(emulator *e, const operands *o) {
    if (o->direct >= 0 || !o->address.is_known)
        return o->direct >= 0 ? e->registers[o->direct] : o->address;
    for (unsigned i = e->store_count; i--;)
        if (e->stores[i].address == o->address.word)
            return e->stores[i].value;
    return (known){vmg_get_word(&e->r, o->address.word), true};
}

static bool assign(emulator *e, const operands *o, known value) {
    if (o->direct >= 0) {
        e->registers[o->direct] = value;
    } else if (o->address.is_known && e->store_count < MOST_STORES) {
        e->stores[e->store_count].address = o->address.word;
        e->stores[e->store_count++].value = value;
    } else {
        return false;
    }
    return true;
}

static void compare(emulator *e, known a, known b) {
    e->is_equal = (known){a.word == b.word, a.is_known && b.is_known};
}

static bool run_wide(emulator *e, unsigned prefix) {
    unsigned opcode = (uint8_t)take(e, 1);
    operands o = take_operands(e, prefix);
    if (opcode == LOAD || opcode == ADDRESS)
        e->registers[o.middle] = opcode == LOAD ? value_of(e, &o) : o.address;
    else if (opcode == COMPARE_TO || opcode == COMPARE_FROM)
        compare(e, e->registers[o.middle], value_of(e, &o));
    else if (opcode == WITH_BYTE && o.middle == COMPARES && o.direct >= 0)
        compare(e, value_of(e, &o), (known){(vmg_word)take(e, 1), true});
    else if (opcode == CONSTANT && o.direct >= 0)
        return assign(e, &o, (known){(vmg_word)take(e, 4), true});
    else
        return opcode == STORE && assign(e, &o, e->registers[o.middle]);
    return true;
}

static bool run_one(emulator *e) {
    unsigned opcode = (uint8_t)take(e, 1), size = opcode == ESCAPE || opcode == JUMP ? 4 : 1;
    if ((opcode & 0xf8) == 0x48)
        return run_wide(e, opcode);
    if (opcode == ESCAPE)
        opcode = (uint8_t)(take(e, 1) - 0x10);
    bool is_jump = opcode == JUMP || opcode == SHORT_JUMP;
    if (!is_jump && !((opcode == SHORT_EQUAL || opcode == SHORT_UNEQUAL) && e->is_equal.is_known))
        return false;
    long long distance = take(e, size);
    if (is_jump || e->is_equal.word == (opcode == SHORT_EQUAL))
        e->pc += (vmg_word)distance;
    return true;
}

/* Without -g a raise is not a call: it loads the stack pointer from the runtime's state. */
static bool is_at_raise(emulator *e) {
    if (vmg_get_unsigned(&e->r, e->pc, 1) == CALL)
        return ocaml_call_at(&e->r, e->pc).code == OCAML_IN_RAISE;
    return ocaml_code_is(&e->r, e->pc, "\x49\x8b\x66");
}

bool ocaml_handler_declines(vmg_session *s, const vmg_frame *handler, vmg_word exception) {
    emulator e = {.r = vmg_probing(s), .pc = handler->pc}; /* a wrong path may read anything */
    e.registers[RAX] = (known){exception, true};
    e.registers[RSP] = (known){handler->address + OCAML_HANDLER_SIZE, true};
    for (unsigned i = 0; i < MOST_STEPS && !e.r.failed; i++) {
        if (is_at_raise(&e))
            return e.registers[RAX].is_known && e.registers[RAX].word == exception;
        if (!run_one(&e))
            break;
    }
    return false;
}
