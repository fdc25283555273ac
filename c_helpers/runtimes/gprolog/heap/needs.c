/* A variable of a waiting clause holds its term only if the rest of the clause reads it. */
#include "terms.h"

enum { MOST_INSTRUCTIONS = 1 << 16 };
#define ALL_VARIABLES (~0ULL)

static uint64_t bit_of(vmg_word variable) {
    return variable < 64 ? 1ULL << variable : 0;
}

static uint64_t read_by_native_code(vmg_session *s, vmg_word address) {
    gp_instruction now = {.next = address};
    uint64_t read = 0;
    vmg_word continuation = 0;
    for (int i = 0; i < MOST_INSTRUCTIONS && gp_decode(s, now.next, 0, &now); i++) {
        read |= now.operation == GP_OP_LOAD_Y ? bit_of(now.value) : 0;
        continuation = now.operation == GP_OP_CONTINUATION ? now.value : continuation;
        if (now.operation > GP_OP_BRANCH && now.next != continuation)
            return read;
    }
    return ALL_VARIABLES;
}

static uint64_t read_by_bytecode(vmg_session *s, vmg_word address) {
    gp_bytecode now = {.next = address};
    uint64_t read = 0;
    for (int i = 0; i < MOST_INSTRUCTIONS && gp_decode_bytecode(s, now.next, &now); i++) {
        read |= now.opcode->operand == GP_Y_OPERAND ? bit_of(now.field) : 0;
        if (now.opcode->effects & GP_ENDS_CLAUSE)
            return read;
    }
    return ALL_VARIABLES;
}

unsigned gp_hold(vmg_session *s, const vmg_frame *frame, vmg_slot *slot) {
    vmg_word address = frame->identity ? frame->identity : frame->pc;
    if (frame->data[0] != GP_WAITING_CLAUSE || slot->role != VMG_PLAIN)
        return 0;
    struct gp_needs *known = &gp_heap_of(s)->needs[address % GP_REMEMBERED_RETURNS];
    uint64_t bit = bit_of((frame->address - slot->where.at) / GP_WORD - GP_ENV_WORDS - 1);
    if (known->address != address)
        *known = (struct gp_needs){
            address, (frame->identity ? read_by_bytecode : read_by_native_code)(s, address)};
    return bit && !(known->variables & bit) ? VMG_REFERENCE_IS_WEAK : 0;
}
