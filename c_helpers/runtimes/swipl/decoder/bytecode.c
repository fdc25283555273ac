/* Reads instructions by the runtime's own table of them. */
#include "code.h"

enum { INDEX_MASK = 511, SAVED_INSTRUCTION_AT = 16, FIRST_VARIABLE = SW_FRAME_SIZE / SW_WORD };

static vmg_word opcode_row(vmg_session *s, unsigned opcode) {
    return sw_number(s, SW_OPCODE_TABLE) + (vmg_word)opcode * SW_OPCODE_SIZE;
}

void sw_print_mnemonic(vmg_reader *r, vmg_text *text, unsigned opcode) {
    vmg_get_string(r, vmg_get_word(r, opcode_row(r->session, opcode)), text);
}

static sw_effect effect_of(vmg_reader *r, unsigned opcode) {
    static const struct {
        char name[15];
        unsigned char effect;
    } special[] = {{"d_break", SW_BREAKS},          {"i_exit", SW_EXITS},
                   {"i_exitfact", SW_EXITS},        {"c_jmp", SW_JUMPS},
                   {"l_nolco", SW_JUMPS},           {"c_var_n", SW_CLEARS_SEVERAL},
                   {"i_fredo", SW_REDOES_FOREIGN},  {"s_nextclause", SW_TRIES_NEXT_CLAUSE},
                   {"t_trie_gen2", SW_ENTERS_TRIE}, {"t_trie_gen3", SW_ENTERS_TRIE},
                   {"s_virgin", SW_CHOOSES_CODE}};
    char name[24];
    vmg_text text = VMG_TEXT(name);
    sw_print_mnemonic(r, &text, opcode);
    for (size_t i = 0; i < sizeof special / sizeof *special; i++)
        if (vmg_same(name, special[i].name))
            return special[i].effect;
    return vmg_after(name, "s_") || vmg_after(name, "i_fopen") ? SW_BEGINS_CALL : SW_ORDINARY;
}

static unsigned bucket_of(vmg_word encoded) {
    return (unsigned)(encoded * 0x9e3779b97f4a7c15ULL >> 55);
}

static void load_opcodes(vmg_session *s, sw_opcodes *table) {
    vmg_reader r = vmg_reading(s, "the table of instructions");
    vmg_word addresses = sw_number(s, SW_OPCODE_ADDRESSES), count = sw_number(s, SW_OPCODE_COUNT);
    table->is_loaded = true;
    for (unsigned i = 0; i < count && i < SW_MOST_OPCODES; i++) {
        table->encoded[i] = addresses ? vmg_get_word(&r, addresses + (vmg_word)i * SW_WORD) : i;
        table->effect[i] = effect_of(&r, i);
        if (!vmg_get_bytes(&r, opcode_row(s, i) + SW_OPCODE_OPERANDS, table->operands[i],
                           SW_OPERANDS))
            return;
        unsigned bucket = bucket_of(table->encoded[i]);
        while (table->index[bucket])
            bucket = (bucket + 1) & INDEX_MASK;
        table->index[bucket] = (unsigned char)(i + 1);
    }
}

static bool find_opcode(const sw_opcodes *table, vmg_word encoded, unsigned *opcode) {
    for (unsigned at = bucket_of(encoded); table->index[at]; at = (at + 1) & INDEX_MASK)
        if (table->encoded[ *opcode = table->index[at] - 1U] == encoded)
            return true;
    return false;
}

bool sw_begins_call(vmg_session *s, vmg_word routine) {
    sw_opcodes *table = &sw_code_of(s)->opcodes;
    unsigned opcode;
    if (!table->is_loaded)
        load_opcodes(s, table);
    return find_opcode(table, routine, &opcode) && table->effect[opcode] == SW_BEGINS_CALL;
}

vmg_word sw_operand_words(vmg_reader *r, unsigned kind, vmg_word address) {
    bool has_header = kind >= SW_A_STRING && kind <= SW_A_RATIONAL;
    return 1 + (has_header ? sw_indirect_words(vmg_get_word(r, address)) : 0);
}

bool sw_decode(vmg_reader *r, vmg_word address, sw_instruction *instruction) {
    sw_opcodes *table = &sw_code_of(r->session)->opcodes;
    unsigned opcode;
    if (!table->is_loaded)
        load_opcodes(r->session, table);
    if (address % SW_WORD || !find_opcode(table, vmg_get_word(r, address), &opcode))
        return false;
    if (table->effect[opcode] == SW_BREAKS) {
        vmg_word point = sw_look_up(r, sw_global_word(r, SW_BREAKPOINTS), address);
        if (!point || !find_opcode(table, vmg_get_word(r, point + SAVED_INSTRUCTION_AT), &opcode))
            return false;
    }
    *instruction =
        (sw_instruction){opcode, table->effect[opcode], table->operands[opcode], address + SW_WORD};
    for (unsigned i = 0; i < SW_OPERANDS && instruction->operands[i]; i++)
        instruction->next +=
            sw_operand_words(r, instruction->operands[i], instruction->next) * SW_WORD;
    return !r->failed && instruction->next > address;
}

vmg_word sw_instruction_before(vmg_reader *r, const sw_clause *clause, vmg_word pc) {
    sw_instruction each;
    if (pc < clause->code || pc > clause->end)
        return 0;
    for (vmg_word at = clause->code; at < clause->end && sw_decode(r, at, &each); at = each.next)
        if (each.next >= pc)
            return at;
    return 0;
}

static void mark_new_variables(vmg_reader *r, vmg_word address, const sw_instruction *each,
                               uint64_t *unset) {
    for (unsigned i = 0; i < SW_OPERANDS && each->operands[i]; i++) {
        if (each->operands[i] != SW_A_NEW_VARIABLE)
            continue;
        vmg_word variable = vmg_get_word(r, address + (i + 1ULL) * SW_WORD) - FIRST_VARIABLE;
        vmg_word count =
            each->effect == SW_CLEARS_SEVERAL ? vmg_get_word(r, each->next - SW_WORD) : 1;
        for (; count && variable < SW_TRACKED_VARIABLES; count--, variable++)
            unset[variable / 64] |= 1ULL << variable % 64;
    }
}

/* Every way to the end of a clause sets all of its variables, so any one way shows which are left.
 * Until then a variable holds whatever an earlier frame left there. */
const uint64_t *sw_unset_variables(vmg_reader *r, const sw_clause *clause, vmg_word pc) {
    sw_code_state *state = sw_code_of(r->session);
    sw_instruction each = {.effect = SW_ORDINARY};
    if (state->unset_at == pc)
        return state->unset;
    state->unset_at = 0;
    for (size_t i = 0; i < SW_TRACKED_VARIABLES / 64; i++)
        state->unset[i] = 0;
    for (vmg_word at = pc; at < clause->end && each.effect != SW_EXITS; at = each.next) {
        if (!sw_decode(r, at, &each))
            return NULL;
        mark_new_variables(r, at, &each, state->unset);
        if (each.effect == SW_JUMPS)
            each.next += (uint32_t)vmg_get_word(r, at + SW_WORD) * (vmg_word)SW_WORD;
    }
    state->unset_at = r->failed ? 0 : pc;
    return r->failed ? NULL : state->unset;
}
