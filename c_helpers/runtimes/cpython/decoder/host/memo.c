/* Answers that hold for a whole query. */
#include "tasks.h"

enum { MEMO_BITS = 10 };

struct cpy_answer {
    cpy_question *question;
    vmg_word subject;
    vmg_word answer;
};

vmg_word cpy_recall(vmg_reader *r, cpy_question *ask, vmg_word subject, vmg_word sample) {
    cpy_state *state = vmg_state(r->session);
    if (!state->answers)
        state->answers = vmg_scratch(r->session, sizeof *state->answers << MEMO_BITS);
    if (!state->answers)
        return ask(r, subject, sample);
    struct cpy_answer *kept =
        &state->answers[(subject ^ (uintptr_t)ask) * 0x9e3779b97f4a7c15ULL >> (64 - MEMO_BITS)];
    if (kept->question == ask && kept->subject == subject)
        return kept->answer;
    vmg_word answer = ask(r, subject, sample);
    if (!r->failed)
        *kept = (struct cpy_answer){ask, subject, answer};
    return answer;
}
