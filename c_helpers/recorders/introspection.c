/* The walker, run by a thread on its own machine: for names, snapshots and the stream. */
#include <errno.h>

#include "recorders/recorder.h"

bool vmg_open_own_runtime(workspace *w) {
    vmg_session *s = vmg_begin(&w->walker, &w->environment, &w->request);
    const record *entry;
    for (unsigned index = 0; (entry = vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index)); index++)
        if (vmg_same(entry->name, vmg_setup_.runtime))
            return vmg_open_runtime(s, index) && vmg_require_decoder(s);
    return vmg_refuse(s, "No runtime named %s is described.", vmg_setup_.runtime);
}

/* The session stays open, because finding the descriptor costs more than most uses of it. */
static workspace *workspace_of(local *self, const machine_state *newest) {
    workspace *w = self->workspace;
    if (w) {
        w->frame = w->newest = *newest;
        w->level = 0;
        return w->walker.session.refused ? NULL : w;
    }
    w = self->workspace = vmg_map_private(sizeof *w);
    if (!w)
        return NULL;
    vmg_init_workspace(w, -1, newest);
    w->request.flags = VMG_ALL;
    if (vmg_open_own_runtime(w))
        return w;
    vmg_complain("%s", w->walker.session.found.refusal);
    return NULL;
}

static bool searches_stack(const workspace *w) {
    const item *engines = w->walker.described.first[VMG_ITEM_ENGINES];
    return engines && vmg_part(engines, VMG_PART_SEARCHED);
}

/* The machine state is the caller's, whose frame is still there while the session is used. */
__attribute__((noinline)) vmg_session *vmg_introspect(local *self, bool with_engine) {
    machine_state newest = {.pc = 0};
    bool was_signal_frame;
    int saved_errno = errno;
    if (!self->workspace || (with_engine && self->pins_registers) ||
        searches_stack(self->workspace)) {
        vmg_capture_state(&newest);
        if (!vmg_unwind_once(&newest, &was_signal_frame))
            newest.pc = 0;
    }
    workspace *w = workspace_of(self, &newest);
    vmg_session *s = w ? &w->walker.session : NULL;
    if (s) {
        vmg_forget_target(s);
        self->pins_registers = false;
        for (unsigned i = 0; i < s->described->register_count; i++)
            self->pins_registers |= s->described->registers[i]->place.origin == VMG_ORIGIN_MACHINE;
        s->described->origins.engine = s->described->origins.context = 0;
        if (with_engine)
            vmg_select_requested_engine(s, false);
    }
    errno = saved_errno;
    return s;
}

static void match(local *self, uintptr_t address, uint32_t *procedures, uint32_t *sites) {
    vmg_session *s = vmg_introspect(self, false);
    *procedures = *sites = 0;
    if (!s)
        return;
    const vmg_label *label = vmg_label_at(s, address);
    for (unsigned i = 0; i < self->selection.count; i++) {
        *procedures |=
            (uint32_t)(vmg_name_match(self->selection.rules[i].name, label->site.procedure) > 0)
            << i;
        *sites |= (uint32_t)(vmg_name_match(self->selection.rules[i].name, label->name) > 0) << i;
    }
    for (unsigned i = 0; i < VMG_BREAKS; i++) {
        const char *typed = vmg_recorder_.breaks[i].procedure;
        if (vmg_name_match(typed, label->site.procedure) ||
            vmg_module_match(typed, label->site.procedure, label->site.file))
            *procedures |= 1U << (MAX_RULES + i);
    }
}

uint32_t vmg_matches(local *self, uintptr_t address, bool as_site) {
    size_t slot = vmg_hash(address) % LENGTH(self->matches);
    /* A miss costs a label lookup, so a few neighbours are tried before anything is evicted. */
    for (int tries = 0;
         tries < 8 && self->matches[slot].address && self->matches[slot].address != address;
         tries++)
        slot = (slot + 1) % LENGTH(self->matches);
    if (!address)
        return 0;
    if (self->matches[slot].address != address) {
        self->matches[slot].address = address;
        match(self, address, &self->matches[slot].procedures, &self->matches[slot].sites);
    }
    return as_site ? self->matches[slot].sites : self->matches[slot].procedures;
}
