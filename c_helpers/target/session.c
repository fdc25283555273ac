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
    vmg_answer caveat;
    for (vmg_word i = 0; vmg_ask(s, VMG_ASK_CAVEAT, i, 0, NULL, &caveat); i++) {
        if (caveat.number[0] == VMG_CAVEAT_IS_NOTE)
            vmg_note(s, "%s", caveat.text);
        else
            vmg_problem(s, 0, "%s", caveat.text);
    }
    s->found.caveat_count = s->found.problem_count;
}

void *vmg_scratch(vmg_session *s, size_t size) {
    return vmg_allocate(&s->environment->scratch, size);
}
