/* What the walker asks its environment: symbols, threads and native frames. */
#include "target/session.h"

bool vmg_ask_thread(vmg_session *s, long long thread, unsigned kind, vmg_word a, vmg_word b,
                    const char *text, vmg_answer *answer) {
    vmg_question question;
    question.kind = kind;
    question.thread = thread;
    question.a = a;
    question.b = b;
    question.text[0] = answer->text[0] = '\0';
    if (text)
        COPY(question.text, text);
    clear(&answer->number);
    if (s->aborted)
        return false;
    vmg_reply reply = s->environment->ask(s->environment->context, &question, answer);
    s->aborted = reply == VMG_ABORT;
    answer->text[sizeof answer->text - 1] = '\0';
    return reply == VMG_YES;
}

bool vmg_ask(vmg_session *s, unsigned kind, vmg_word a, vmg_word b, const char *text,
             vmg_answer *answer) {
    return vmg_ask_thread(s, -1, kind, a, b, text, answer);
}

bool vmg_is_code(vmg_session *s, vmg_word address) {
    code_memo *memo = &s->code;
    if (address >= memo->code.start && address < memo->code.end)
        return true;
    for (unsigned i = 0; i < LENGTH(memo->gaps); i++)
        if (address >= memo->gaps[i].start && address < memo->gaps[i].end)
            return false;
    vmg_answer range;
    struct extent gap = {0, ~0ULL};
    for (vmg_word i = 0; vmg_ask(s, VMG_ASK_CODE_RANGE, i, 0, NULL, &range); i++) {
        if (address >= range.number[0] && address < range.number[1]) {
            memo->code = (struct extent){range.number[0], range.number[1]};
            return true;
        }
        if (range.number[1] <= address && range.number[1] > gap.start)
            gap.start = range.number[1];
        if (range.number[0] > address && range.number[0] < gap.end)
            gap.end = range.number[0];
    }
    memo->gaps[memo->next_gap++ % LENGTH(memo->gaps)] = gap;
    return false;
}

static bool ask_symbol(vmg_session *s, unsigned kind, vmg_word a, const char *text,
                       vmg_symbol *symbol) {
    vmg_answer answer;
    bool found = vmg_ask(s, kind, a, 0, text, &answer);
    symbol->address = answer.number[0];
    COPY(symbol->name, answer.text);
    return found;
}

bool vmg_symbol_at(vmg_session *s, vmg_word address, vmg_symbol *symbol) {
    return ask_symbol(s, VMG_ASK_SYMBOL_AT, address, NULL, symbol);
}

bool vmg_symbol_search(vmg_session *s, const char *fragment, unsigned index, vmg_symbol *symbol) {
    return ask_symbol(s, VMG_ASK_SYMBOL_SEARCH, index, fragment, symbol);
}

bool vmg_symbol_named(vmg_session *s, const char *name, vmg_word *address) {
    vmg_answer answer;
    bool found = vmg_ask_thread(s, s->thread, VMG_ASK_SYMBOL_NAMED, 0, 0, name, &answer);
    *address = answer.number[0];
    return found;
}

static bool ask_about_level(vmg_session *s, unsigned kind, unsigned level, unsigned number,
                            vmg_answer *answer) {
    clear(&answer->number);
    if (s->thread < 0 || !vmg_ask_thread(s, s->thread, kind, level, number, NULL, answer))
        return false;
    return level < MAX_NATIVE_FRAMES ||
           vmg_problem(s, 0, "the C stack has more than the limit of %d frames", MAX_NATIVE_FRAMES);
}

bool vmg_native_frame_at(vmg_session *s, unsigned level, vmg_native_frame *frame) {
    vmg_answer answer;
    bool found = ask_about_level(s, VMG_ASK_NATIVE_FRAME, level, 0, &answer);
    *frame = (vmg_native_frame){answer.number[0], answer.number[1],
                                (answer.number[2] & VMG_NATIVE_INTERRUPTED) != 0,
                                (answer.number[2] & VMG_NATIVE_SIGNAL) != 0};
    return found;
}

bool vmg_machine_register(vmg_session *s, unsigned level, unsigned number, vmg_word *value) {
    vmg_answer answer;
    bool found = ask_about_level(s, VMG_ASK_REGISTER, level, number, &answer);
    *value = answer.number[0];
    return found;
}

bool vmg_section(vmg_session *s, const char *name, vmg_word beside, vmg_word *start,
                 vmg_word *end) {
    vmg_answer answer;
    bool found = vmg_ask(s, VMG_ASK_SECTION, beside, 0, name, &answer);
    *start = answer.number[0];
    *end = answer.number[1];
    return found;
}

bool vmg_read_source(vmg_session *s, vmg_source *source) {
    vmg_answer answer;
    bool found = vmg_wants(s, VMG_WITH_SOURCE) && *source->file &&
                 vmg_ask(s, VMG_ASK_SOURCE_TEXT, source->line | (vmg_word)source->skip << 32,
                         source->pc, source->file, &answer);
    clear(&source->text);
    if (found)
        copy_bytes(source->text, answer.text, vmg_length(answer.text));
    source->is_newer = found && answer.number[0] & VMG_SOURCE_IS_NEWER;
    return found;
}

void vmg_offer_symbol(vmg_session *s, const char *name, vmg_word address) {
    vmg_answer ignored;
    vmg_ask(s, VMG_TELL_SYMBOL, address, 0, name, &ignored);
}
