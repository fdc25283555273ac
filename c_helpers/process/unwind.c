/* Unwinds our own C stack by .eh_frame, to recover registers that libc has borrowed.
 *
 * libgcc's unwinder would be a dependency, may take a lock, and faults on a wrecked stack. */
#include "process/process.h"

/* A position in the tables. After a failed read, it gives zeros. */
typedef struct stream {
    uintptr_t at;
    uintptr_t buffered; /* the address of `bytes`, or 0 */
    bool failed;
    unsigned char bytes[64];
} stream;

typedef enum rule_kind { SAME, UNDEFINED, AT_OFFSET, IN_REGISTER, AT_EXPRESSION } rule_kind;

typedef struct rules {
    uintptr_t base_register;
    intptr_t base_offset;
    uintptr_t base_expression;
    unsigned char kind[MACHINE_REGISTERS];
    intptr_t operand[MACHINE_REGISTERS];
} rules;

typedef struct program {
    stream code;
    uintptr_t code_factor;
    intptr_t data_factor;
    uintptr_t return_register;
    unsigned pointer_encoding;
    bool is_signal_frame;
    uintptr_t position;
    rules now;
    rules initial;
    rules remembered[2];
    unsigned depth;
} program;

static unsigned next_byte(stream *in) {
    uintptr_t block = in->at & ~(sizeof in->bytes - 1);
    if (block != in->buffered)
        in->failed |= !vmg_peek(block, in->bytes, sizeof in->bytes);
    in->buffered = block;
    return in->failed ? 0 : in->bytes[in->at++ - block];
}

static intptr_t next_fixed(stream *in, unsigned size) {
    vmg_word value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (vmg_word)next_byte(in)
                 << 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 - i : i);
    return (intptr_t)vmg_sign_extend(value, size);
}

static intptr_t next_leb(stream *in, bool is_signed) {
    vmg_word value = 0;
    unsigned shift = 0;
    unsigned byte;
    do {
        byte = next_byte(in);
        value |= (vmg_word)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 63);
    return (intptr_t)(is_signed && byte & 0x40 ? value | ~0ULL << shift : value);
}

static uintptr_t next_pointer(stream *in, unsigned encoding) {
    enum { PC_RELATIVE = 0x10 };
    uintptr_t origin = (encoding & 0x70) == PC_RELATIVE ? in->at : 0;
    unsigned form = encoding & 7;
    in->failed |= form == 1 || form > 4;
    return origin +
           (uintptr_t)next_fixed(in, form >= 2 && form <= 4 ? 1U << (form - 1) : sizeof(void *));
}

/* The entry whose range may hold `pc`, from the sorted table in .eh_frame_hdr. */
static uintptr_t find_entry(uintptr_t pc) {
    module m;
    ElfW(Phdr) header = {.p_type = 0};
    struct {
        unsigned char version, frame_encoding, count_encoding, table_encoding;
        int32_t frame;
        uint32_t count;
    } index;
    int32_t pair[2];
    uintptr_t entry = 0;
    for (unsigned i = 0; (i || vmg_module_at(pc, &m)) && header.p_type != PT_GNU_EH_FRAME &&
                         vmg_module_header(&m, i, &header);)
        i++;
    if (header.p_type != PT_GNU_EH_FRAME)
        return 0;
    uintptr_t base = m.bias + header.p_vaddr;
    if (!vmg_peek(base, &index, sizeof index) || index.count_encoding != 0x03 ||
        index.table_encoding != 0x3b)
        return 0;
    for (uint32_t low = 0, high = index.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (!vmg_peek(base + sizeof index + middle * sizeof pair, pair, sizeof pair))
            return 0;
        if (base + (uintptr_t)pair[0] <= pc) {
            entry = base + (uintptr_t)pair[1];
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return entry;
}

static void set_rule(program *p, intptr_t number, rule_kind kind, intptr_t operand) {
    if ((uintptr_t)number < MACHINE_REGISTERS) {
        p->now.kind[number] = (unsigned char)kind;
        p->now.operand[number] = operand;
    }
}

static void restore_rule(program *p, intptr_t number) {
    if ((uintptr_t)number < MACHINE_REGISTERS)
        set_rule(p, number, (rule_kind)p->initial.kind[number], p->initial.operand[number]);
}

static uintptr_t skip_block(stream *in) {
    uintptr_t start = in->at;
    uintptr_t length = (uintptr_t)next_leb(in, false);
    in->at += length;
    return start;
}

/* The DW_CFA_ operations that take a register first. */
static void run_register_operation(program *p, unsigned operation) {
    stream *in = &p->code;
    intptr_t number = next_leb(in, false);
    if (operation == 0x05 || operation == 0x11) { /* offset_extended, and its signed form */
        set_rule(p, number, AT_OFFSET, next_leb(in, operation == 0x11) * p->data_factor);
    } else if (operation == 0x06) { /* restore_extended */
        restore_rule(p, number);
    } else if (operation == 0x07 || operation == 0x08) { /* undefined, same_value */
        set_rule(p, number, operation == 0x07 ? UNDEFINED : SAME, 0);
    } else if (operation == 0x09) { /* register */
        set_rule(p, number, IN_REGISTER, next_leb(in, false));
    } else if (operation == 0x10) { /* expression */
        set_rule(p, number, AT_EXPRESSION, (intptr_t)skip_block(in));
    } else { /* def_cfa, def_cfa_register */
        p->now.base_register = (uintptr_t)number;
        p->now.base_offset = operation == 0x0c ? next_leb(in, false) : p->now.base_offset;
        p->now.base_expression = 0;
    }
}

static void run_operation(program *p, unsigned operation) {
    stream *in = &p->code;
    if (operation >> 6 == 1) { /* advance_loc */
        p->position += (operation & 63) * p->code_factor;
    } else if (operation >> 6 == 2) { /* offset */
        set_rule(p, operation & 63, AT_OFFSET, next_leb(in, false) * p->data_factor);
    } else if (operation >> 6 == 3) { /* restore */
        restore_rule(p, operation & 63);
    } else if (operation >= 0x02 && operation <= 0x04) { /* advance_loc1, 2 and 4 */
        unsigned size = 1U << (operation - 2);
        p->position +=
            (uintptr_t)((vmg_word)next_fixed(in, size) & ~(~0ULL << 8 * size)) * p->code_factor;
    } else if ((operation >= 0x05 && operation <= 0x09) || operation == 0x0c || operation == 0x0d ||
               operation == 0x10 || operation == 0x11) {
        run_register_operation(p, operation);
    } else if (operation == 0x0a && p->depth < LENGTH(p->remembered)) {
        p->remembered[p->depth++] = p->now;
    } else if (operation == 0x0b && p->depth) {
        p->now = p->remembered[--p->depth];
    } else if (operation == 0x0e) { /* def_cfa_offset */
        p->now.base_offset = next_leb(in, false);
    } else if (operation == 0x0f) { /* def_cfa_expression */
        p->now.base_expression = skip_block(in);
    } else if (operation == 0x2e) { /* GNU_args_size */
        next_leb(in, false);
    } else {
        in->failed |= operation != 0;
    }
}

static void run_until(program *p, uintptr_t end, uintptr_t pc) {
    while (p->code.at < end && p->position <= pc && !p->code.failed)
        run_operation(p, next_byte(&p->code));
}

/* Runs the common entry's program; returns whether entries that use it have augmentation data. */
static bool run_common_entry(program *p) {
    stream *in = &p->code;
    char augmentation[8] = "";
    uintptr_t end = (uint32_t)next_fixed(in, 4);
    end += in->at;
    in->at += 5;
    for (size_t i = 0; i < sizeof augmentation - 1 && (augmentation[i] = (char)next_byte(in));)
        i++;
    p->code_factor = (uintptr_t)next_leb(in, false);
    p->data_factor = next_leb(in, true);
    p->return_register = next_byte(in);
    if (augmentation[0] == 'z')
        next_leb(in, false);
    for (const char *letter = augmentation; *letter; letter++) {
        unsigned encoding = *letter == 'R' || *letter == 'P' || *letter == 'L' ? next_byte(in) : 0;
        if (*letter == 'P')
            next_pointer(in, encoding);
        p->pointer_encoding = *letter == 'R' ? encoding : p->pointer_encoding;
        p->is_signal_frame |= *letter == 'S';
    }
    run_until(p, end, ~(uintptr_t)0);
    p->initial = p->now;
    return augmentation[0] == 'z';
}

static bool find_rules(program *p, uintptr_t pc) {
    stream *in = &p->code;
    uintptr_t entry = in->at = find_entry(pc);
    if (!entry)
        return false;
    uintptr_t end = entry + 4 + (uint32_t)next_fixed(in, 4);
    uintptr_t common = entry + 4 - (uint32_t)next_fixed(in, 4);
    in->at = common;
    bool augmented = run_common_entry(p);
    in->at = entry + 8;
    p->position = next_pointer(in, p->pointer_encoding);
    if (pc - p->position >= next_pointer(in, p->pointer_encoding & 0x0f))
        return false;
    if (augmented)
        skip_block(in);
    run_until(p, end, pc);
    return !in->failed;
}

static bool register_value(const machine_state *state, uintptr_t number, uintptr_t *value) {
    *value = number < MACHINE_REGISTERS ? state->value[number] : 0;
    return number < MACHINE_REGISTERS && state->known >> number & 1;
}

/* Only "a register plus an offset, then dereferences and more offsets": signal
 * frames, and realigned or switched stacks. */
static bool evaluate(const machine_state *state, uintptr_t expression, uintptr_t *value) {
    enum { FIRST_BREG = 0x70, DEREF = 0x06, PLUS_CONSTANT = 0x23 };
    stream in = {.at = expression};
    uintptr_t end = (uintptr_t)next_leb(&in, false);
    end += in.at;
    if (!register_value(state, next_byte(&in) - (uintptr_t)FIRST_BREG, value))
        return false;
    *value += (uintptr_t)next_leb(&in, true);
    while (in.at < end && !in.failed) {
        unsigned operation = next_byte(&in);
        if (operation == PLUS_CONSTANT)
            *value += (uintptr_t)next_leb(&in, false);
        else if (operation != DEREF || !vmg_peek(*value, value, sizeof *value))
            return false;
    }
    return in.at == end && !in.failed;
}

static bool recover(const machine_state *state, const rules *r, unsigned number, uintptr_t base,
                    uintptr_t *value) {
    uintptr_t operand = (uintptr_t)r->operand[number];
    if (r->kind[number] == SAME || r->kind[number] == IN_REGISTER)
        return register_value(state, r->kind[number] == SAME ? number : operand, value);
    *value = base + operand;
    return r->kind[number] != UNDEFINED &&
           (r->kind[number] == AT_OFFSET || evaluate(state, operand, value)) &&
           vmg_peek(*value, value, sizeof *value);
}

bool vmg_unwind_once(machine_state *state, bool *was_signal_frame) {
    program p = {.depth = 0};
    machine_state caller = {.known = 0};
    uintptr_t base;
    *was_signal_frame = false;
    if (!state->pc || !find_rules(&p, state->pc - !state->interrupted) ||
        !(p.now.base_expression ? evaluate(state, p.now.base_expression, &base)
                                : register_value(state, p.now.base_register, &base)))
        return false;
    base += p.now.base_expression ? 0 : (uintptr_t)p.now.base_offset;
    for (unsigned i = 0; i < MACHINE_REGISTERS; i++)
        caller.known |= (uint32_t)recover(state, &p.now, i, base, &caller.value[i]) << i;
    caller.value[STACK_POINTER] = base;
    caller.known |= 1U << STACK_POINTER;
    caller.interrupted = *was_signal_frame = p.is_signal_frame;
    if (!register_value(&caller, p.return_register, &caller.pc) || !caller.pc ||
        (!p.is_signal_frame && !state->interrupted && base <= state->value[STACK_POINTER]))
        return false;
    *state = caller;
    return true;
}
