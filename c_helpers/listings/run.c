/* Prepares a session for a listing, and runs it. */
#include "listings/listings.h"

static bool prepare(vmg_session *s, needs need) {
    if (need == NEEDS_NOTHING)
        return true;
    if (!vmg_open_runtime(s, (unsigned)s->request->runtime))
        return false;
    if (need >= NEEDS_DECODER && !vmg_require_decoder(s))
        return false;
    return need < PREFERS_ENGINE ||
           vmg_select_requested_engine(s, need == NEEDS_ENGINE && !vmg_wants(s, VMG_EVERY_ENGINE));
}

vmg_status vmg_run_listing(vmg_session *s, void (*listing)(vmg_session *s), needs need) {
    if (prepare(s, need) &&
        (!vmg_wants(s, VMG_OWN_THREAD) || s->selected.thread == s->request->thread ||
         vmg_refuse(s, "No engine runs on this thread."))) {
        /* Nobody should take another thread's stack for this one's. */
        if (need == NEEDS_ENGINE && !vmg_json(s) && !vmg_wants(s, VMG_EVERY_ENGINE) &&
            s->request->engine < 0 && s->selected.thread != s->request->thread)
            vmg_show_engine(s);
        listing(s);
    }
    return vmg_finish(s);
}
