/* Lists a clause's instructions under the names and offsets of vm_list/1. */
#include "frames.h"

/* A listing's data. */
enum { NEXT, CODE, END, ARITY };

static void print_inline_data(vmg_reader *r, vmg_text *text, vmg_word address) {
    if (!sw_print_indirect(r, text, address, 64))
        vmg_print(text, "<invalid>");
}

static void print_operand(vmg_reader *r, const vmg_code *code, vmg_text *text, unsigned kind,
                          vmg_word address, vmg_word next) {
    vmg_word word = vmg_get_word(r, address), cell = word - SW_FRAME_SIZE / SW_WORD;
    switch (kind) {
    case SW_A_PROCEDURE:
        sw_print_predicate(r, text, vmg_get_word(r, word));
        break;
    case SW_A_FUNCTOR:
        sw_print_functor(r, text, word);
        break;
    case SW_A_CONSTANT:
        sw_write(r, text, (sw_term){word, 0});
        break;
    case SW_A_FLOAT:
        sw_print_float(text, word);
        break;
    case SW_A_STRING:
    case SW_A_LARGE_INTEGER:
    case SW_A_RATIONAL:
        print_inline_data(r, text, address);
        break;
    case SW_A_MODULE:
        sw_print_atom(r, text, vmg_get_word(r, word));
        break;
    case SW_A_VARIABLE:
    case SW_A_NEW_VARIABLE:
        vmg_print(text, "%c%llu", cell < code->data[ARITY] ? 'A' : 'V', cell + 1);
        break;
    case SW_A_CUT:
        vmg_print(text, "cell %llu", cell + 1);
        break;
    case SW_A_JUMP:
        vmg_print(text, "to %llu", (next - code->data[CODE]) / SW_WORD + word);
        break;
    case SW_AN_INTEGER:
    case SW_A_LONG_INTEGER:
    case SW_AN_EVALUABLE:
        vmg_print(text, "%lld", (long long)word);
        break;
    default:
        vmg_print(text, "0x%llx", word);
        break;
    }
}

static bool open_clause(vmg_reader *r, vmg_code *code) {
    const vmg_frame *frame = code->frame;
    sw_instruction first;
    sw_predicate predicate;
    sw_clause clause;
    bool is_found = frame ? frame->data[SW_SORT] <= SW_CHOICE_POINT &&
                                sw_read_clause(r, frame->data[SW_ITS_CLAUSE], &clause)
                          : code->label && !vmg_is_code(r->session, code->label) &&
                                sw_decode(r, code->label, &first) &&
                                sw_find_clause(r, code->label, &clause);
    if (!is_found || !sw_read_predicate(r, clause.predicate, &predicate))
        return false;
    sw_describe(r, clause.predicate, clause.address, "", &code->site);
    code->data[NEXT] = code->data[CODE] = clause.code;
    code->data[END] = clause.end;
    code->data[ARITY] = predicate.arity;
    return true;
}

bool sw_list_instruction(vmg_session *s, vmg_code *code, vmg_instruction *instruction) {
    vmg_reader r = vmg_reading(s, "a clause");
    vmg_text mnemonic = VMG_TEXT(instruction->mnemonic);
    vmg_text operands = VMG_TEXT(instruction->operands);
    sw_instruction each;
    if ((!code->count && !open_clause(&r, code)) || code->data[NEXT] >= code->data[END])
        return false;
    vmg_word address = instruction->address = code->data[NEXT], operand = address + SW_WORD;
    if (!sw_decode(&r, address, &each) || each.next > code->data[END])
        return vmg_problem(s, address, "a clause has a word that is no instruction");
    instruction->offset = (long long)((address - code->data[CODE]) / SW_WORD);
    instruction->is_current =
        code->frame &&
        code->frame->pc == (code->frame->data[SW_SORT] == SW_CALLER ? each.next : address);
    sw_print_mnemonic(&r, &mnemonic, each.opcode);
    for (unsigned i = 0; i < SW_OPERANDS && each.operands[i]; i++) {
        vmg_print(&operands, "%s", i ? ", " : "");
        print_operand(&r, code, &operands, each.operands[i], operand, each.next);
        operand += sw_operand_words(&r, each.operands[i], operand) * SW_WORD;
    }
    vmg_mark_cut(&operands);
    code->data[NEXT] = each.next;
    return true;
}
