/* Puts the layers together for a query. */
#include "listings/walker.h"

/* What the machine layer gets from those above it, in the order in which they name an address. */
static const feature features[] = {
    {.forget = vmg_forget_frames, .label = vmg_method_label, .offer_labels = vmg_offer_methods},
    {.label = vmg_recorded_label},
    {.forget = vmg_forget_procedures,
     .label = vmg_procedure_label,
     .offer_labels = vmg_offer_procedures},
};

vmg_session *vmg_begin(vmg_walker *walker, const vmg_environment *environment,
                       const vmg_request *request) {
    vmg_session *s = &walker->session;
    vmg_init_session(s, environment, request);
    s->described = &walker->described;
    s->stacks = &walker->stacks;
    s->output = &walker->output;
    clear_until(s->described, items);
    clear_until(s->output, buffer);
    vmg_init_machine(s, &walker->machine, features, LENGTH(features));
    vmg_init_values(s, &walker->values);
    vmg_find_records(s, &walker->registry);
    return s;
}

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

vmg_status vmg_run_listing(vmg_session *s, lister *listing, needs need) {
    if (prepare(s, need) && (!vmg_wants(s, VMG_OWN_THREAD) || s->thread == s->request->thread ||
                             vmg_refuse(s, "No engine runs on this thread."))) {
        /* Nobody should take another thread's stack for this one's. */
        if (need == NEEDS_ENGINE && !vmg_json(s) && !vmg_wants(s, VMG_EVERY_ENGINE) &&
            s->request->engine < 0 && s->thread != s->request->thread)
            vmg_show_engine(s);
        listing(s);
    }
    return vmg_finish(s);
}
