/* What stands in for an object that cannot be written. */
#include "repr.h"
#include "threads.h"

static bool may_be_changing(const cpy_printer *p, vmg_word object, bool was_unreadable) {
    vmg_session *s = p->r.session;
    vmg_word holder = p->depth ? p->path[p->depth - 1] : 0;
    if (!cpy_is_gil_held(s))
        return false;
    if (!holder && (p->is_guess || (p->is_internal && !was_unreadable)))
        return true;
    if (cpy_is_changing(s, object, was_unreadable))
        return true;
    return cpy_may_hold_stale_items(s, holder, was_unreadable);
}

void cpy_write_failure(cpy_printer *p, vmg_word object) {
    vmg_session *s = p->r.session;
    vmg_word failed_at = p->r.failed_at;
    bool is_unsettled = may_be_changing(p, object, failed_at != 0);
    if (is_unsettled)
        vmg_note(s, "an unsettled value is halfway through a change, or else is damaged");
    else if (failed_at)
        vmg_unreadable(s, failed_at, "a value");
    p->r = vmg_probing(s);
    vmg_word type = cpy_get(&p->r, object, CPY_OBJECT_TYPE);
    const char *verdict = p->r.failed ? "unreadable" : "no object";
    if (!cpy_is_instance(&p->r, type, CPY_TYPE) || object % vmg_word_size(s)) {
        vmg_print(p->text, "<%s at 0x%llx>", is_unsettled ? "unsettled value" : verdict, object);
        return;
    }
    cpy_put(p, is_unsettled ? "<unsettled " : cpy_is_live(&p->r, object) ? "<damaged " : "<freed ");
    cpy_write_type_name(p, type);
    vmg_print(p->text, " at 0x%llx>", object);
}
