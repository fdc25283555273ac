/* The start of a query. */
#include "target/session.h"

void vmg_init_session(vmg_session *s, const vmg_environment *environment,
                      const vmg_request *request) {
    clear_until(s, cache);
    s->environment = environment;
    s->request = request;
    s->thread = request->thread;
    vmg_forget_memory(s);
    vmg_forget_findings(s);
    vmg_set_format(s, 8, false);
    vmg_ask_caveats(s);
    s->found.caveat_count = s->found.problem_count;
}

void vmg_ask_caveats(vmg_session *s) {
    vmg_answer answer;
    for (; vmg_ask(s, VMG_ASK_CAVEAT, s->caveats_asked, 0, NULL, &answer); s->caveats_asked++) {
        if (answer.number[0] == VMG_CAVEAT_IS_NOTE)
            vmg_note(s, "%s", answer.text);
        else
            vmg_problem(s, 0, "%s", answer.text);
    }
}

void *vmg_scratch(vmg_session *s, size_t size) {
    return vmg_allocate(&s->environment->scratch, size);
}
