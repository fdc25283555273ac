/* Where a query lies in the C stack. Each call of the interpreter has a target for PL_throw()
 * there, and so have a few built-ins, whose targets resume elsewhere than the oldest does. */
#include "frames.h"

static vmg_word resumes_at(vmg_reader *r, vmg_word target) {
    return vmg_get_word(r, target + sw_number(r->session, SW_THROW_RESUMES));
}

static vmg_word interpreters_target(vmg_reader *r, vmg_word first, vmg_word interpreter) {
    for (vmg_list targets = vmg_list_from(r, first, 0); vmg_list_next(&targets);)
        if (resumes_at(r, targets.node) == interpreter)
            return targets.node;
    return 0;
}

static bool has_returned(vmg_reader *r, vmg_word query) {
    return vmg_get_word(r, query + SW_QUERY_RETURNED);
}

void sw_begin_anchors(vmg_session *s, vmg_cursor *cursor) {
    const sw_engine *engine = sw_selected_engine(s);
    vmg_reader r = vmg_reading(s, "the interpreter's calls");
    vmg_word interpreter = 0, calls = 0, queries = 0;
    if (!vmg_wants_anchors(s) || vmg_selected_engine(s)->is_suspended)
        return;
    vmg_word newest = vmg_get_word(&r, engine->address + sw_number(s, SW_THROW_TARGET));
    for (vmg_list targets = vmg_list_from(&r, newest, 0); vmg_list_next(&targets);)
        interpreter = resumes_at(&r, targets.node);
    for (vmg_list targets = vmg_list_from(&r, newest, 0); vmg_list_next(&targets);)
        calls += resumes_at(&r, targets.node) == interpreter;
    for (vmg_list open = vmg_list_from(&r, engine->query, SW_QUERY_PARENT); vmg_list_next(&open);)
        queries += !has_returned(&r, open.node);
    /* The newest query may be open, and not yet have been run. */
    if (queries - calls > 1)
        return;
    cursor->data[SW_SKIPS_QUERY] = queries > calls ? engine->query : 0;
    cursor->data[SW_INTERPRETER] = interpreter;
    cursor->data[SW_THROW] = interpreters_target(&r, newest, interpreter);
}

/* The frames of a query that is not being run go with those of the next that is. */
void sw_leave_query(vmg_session *s, vmg_cursor *cursor, vmg_word query) {
    vmg_reader r = vmg_reading(s, "the interpreter's calls");
    vmg_word *data = cursor->data;
    if (data[SW_THROW] && query != data[SW_SKIPS_QUERY] && query <= sw_selected_engine(s)->query &&
        !has_returned(&r, query))
        data[SW_THROW] =
            interpreters_target(&r, vmg_get_word(&r, data[SW_THROW]), data[SW_INTERPRETER]);
}
