/* The scheduler's lists of contexts. */
#include "mercury.h"

enum { PENDING_NEXT, PENDING_CONTEXT };

vmg_list mercury_run_queue(vmg_reader *reader) {
    vmg_session *s = reader->session;
    return vmg_list_from(reader, mercury_variable(s, MERCURY_RUN_QUEUE),
                         (long long)vmg_constant(s, MERCURY_CONTEXT_NEXT));
}

bool mercury_visit_listed_contexts(vmg_session *s, mercury_context_visitor *visit, void *argument) {
    vmg_reader reader = vmg_reading(s, "a list of contexts");
    for (vmg_list queue = mercury_run_queue(&reader); vmg_list_next(&queue);)
        if (!visit(s, queue.node, "runnable", argument))
            return false;
    reader = vmg_reading(s, "a list of contexts");
    vmg_word first = mercury_variable(s, MERCURY_PENDING_CONTEXTS);
    for (vmg_list pending = vmg_list_from(&reader, first, PENDING_NEXT); vmg_list_next(&pending);)
        if (!visit(s, mercury_element(&reader, pending.node, PENDING_CONTEXT), "waiting for I/O",
                   argument))
            return false;
    return visit(s, mercury_variable(s, MERCURY_BARRIER_CONTEXT), "waiting for threads", argument);
}
