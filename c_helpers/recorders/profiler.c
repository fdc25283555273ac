/* Counts by procedure and call site. A shadow of the machine's own stacks says who the caller is
 * and how deep the recursion goes, and is put back on a redo as the machine's are. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/mman.h>

#include "recorders/recorder.h"

static __attribute__((noinline)) vmg_profile_row *claim_profile_row(local *self,
                                                                    vmg_profile_table *table,
                                                                    vmg_profile_row *row,
                                                                    vmg_profile_row key) {
    /* A quarter stays free, so that probes stay short and always end. */
    if (table->used >= table->capacity - (table->capacity + 3) / 4)
        return NULL;
    vmg_keep_name(self, (uintptr_t)key.procedure);
    vmg_keep_name(self, (uintptr_t)key.site);
    table->used++;
    *row = (vmg_profile_row){.procedure = key.procedure, .caller = key.caller, .site = key.site};
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    row->kind = key.kind;
    return row;
}

/* The row with this key, or the unused one where it belongs. */
static inline vmg_profile_row *probe_profile(const vmg_profile_table *table, unsigned kind,
                                             uintptr_t procedure, uintptr_t caller,
                                             uintptr_t site) {
    for (size_t i = vmg_hash(procedure + 3 * caller + 7 * site + kind);; i++) {
        vmg_profile_row *row =
            (vmg_profile_row *)(uintptr_t)table->rows + (i & (table->capacity - 1));
        if ((row->procedure == procedure && row->caller == caller && row->site == site &&
             row->kind == kind) ||
            !row->kind)
            return row;
    }
}

static inline vmg_profile_row *find_profile_row(local *self, vmg_profile_table *table,
                                                unsigned kind, uintptr_t procedure,
                                                uintptr_t caller, uintptr_t site) {
    if (!table->rows) {
        table->capacity = vmg_configuration.table_rows;
        if (!(table->rows = (uintptr_t)vmg_take_store(vmg_configuration.table_rows *
                                                      sizeof(vmg_profile_row))))
            return NULL;
    }
    vmg_profile_row *row = probe_profile(table, kind, procedure, caller, site);
    return row->kind
               ? row
               : claim_profile_row(
                     self, table, row,
                     (vmg_profile_row){
                         .kind = kind, .procedure = procedure, .caller = caller, .site = site});
}

static vmg_profile_row *procedure_row(local *self, uintptr_t procedure) {
    return find_profile_row(self, &self->record->profile, VMG_ROW_PROCEDURE, procedure, 0, 0);
}

static __attribute__((noinline)) bool double_mapping(void **memory, size_t *size) {
    int saved_errno = errno;
    size_t larger = *size ? 2 * *size : 1 << 16;
    void *moved = *size ? mremap(*memory, *size, larger, MREMAP_MAYMOVE) : vmg_map_private(larger);
    errno = saved_errno;
    if (!moved || moved == MAP_FAILED)
        return false;
    *memory = moved;
    *size = larger;
    return true;
}

/* A procedure's row keeps the number of its activations in `own`. */
static inline void activate(const activation *a) {
    uint64_t active = a->procedure ? ++a->procedure->own : 0;
    if (a->site && active > a->site->depth)
        a->site->depth = active;
}

static inline uint32_t deactivate(const activation *a) {
    if (a->procedure)
        a->procedure->own--;
    return a->caller;
}

static inline void count(local *self, const activation *a, uintptr_t procedure, unsigned which) {
    vmg_profile_row *row = a && a->site ? a->site : procedure_row(self, procedure);
    if (row)
        row->counts[which]++;
    if (!row || (a && !a->site))
        self->record->profile.dropped++;
}

static inline activation *current_activation(const shadow_stack *shadow) {
    return shadow->current ? &shadow->activations[shadow->current] : NULL;
}

static inline uint32_t top(const shadow_stack *shadow) {
    uint32_t kept = shadow->choice_count ? shadow->choices[shadow->choice_count - 1].top : 0;
    return kept > shadow->current ? kept : shadow->current;
}

static vmg_profile_row *count_stack(local *self, const activation *caller, uintptr_t procedure) {
    vmg_profile_table *table = &self->record->stacks;
    /* Below a caller that found no room, a stack would be cut off from its root. */
    vmg_profile_row *row = caller && !caller->stack
                               ? NULL
                               : find_profile_row(self, table, VMG_ROW_STACK, procedure,
                                                  caller ? (uintptr_t)caller->stack : 0, 0);
    ++*(row ? &row->counts[VMG_CALL_COUNT] : &table->dropped);
    return row;
}

static inline void call(local *self, uintptr_t procedure, uintptr_t site, bool is_tail) {
    shadow_stack *shadow = &self->shadow;
    uintptr_t caller = shadow->current ? current_activation(shadow)->identity : 0;
    if (is_tail && shadow->current)
        shadow->current = deactivate(current_activation(shadow));
    uint32_t index = top(shadow) + 1;
    if ((index + 1) * sizeof(activation) > shadow->activation_bytes &&
        !double_mapping((void **)&shadow->activations, &shadow->activation_bytes)) {
        vmg_forget_activations(self);
        self->record->profile.dropped++;
        return;
    }
    activation *a = &shadow->activations[index];
    a->site = find_profile_row(self, &self->record->profile, VMG_ROW_SITE, procedure, caller, site);
    /* A site's row keeps its procedure's row in `own`. */
    a->procedure = a->site && a->site->own ? (vmg_profile_row *)(uintptr_t)a->site->own
                                           : procedure_row(self, procedure);
    if (a->site)
        a->site->own = (uintptr_t)a->procedure;
    a->stack = self->switches & VMG_STACKS
                   ? count_stack(self, current_activation(shadow), procedure)
                   : NULL;
    a->identity = procedure;
    a->caller = shadow->current;
    shadow->current = index;
    activate(a);
    count(self, a, procedure, VMG_CALL_COUNT);
}

/* A callee's index is above its caller's, so the two chains meet when their indexes do. */
static void switch_to(shadow_stack *shadow, uint32_t target) {
    uint32_t leaving = shadow->current;
    for (uint32_t entering = target; leaving != entering;) {
        if (leaving > entering) {
            leaving = deactivate(&shadow->activations[leaving]);
        } else {
            activation *a = &shadow->activations[entering];
            if (a->procedure)
                a->procedure->own++;
            entering = a->caller;
        }
    }
    shadow->current = target;
}

void vmg_forget_activations(local *self) {
    vmg_profile_table *table = &self->record->profile;
    self->shadow.current = self->shadow.choice_count = 0;
    for (size_t i = 0; table->rows && i < table->capacity; i++) {
        vmg_profile_row *row = (vmg_profile_row *)(uintptr_t)table->rows + i;
        if (row->kind == VMG_ROW_PROCEDURE)
            row->own = 0;
    }
}

static bool drop_saved_choices(shadow_stack *shadow, uintptr_t choice) {
    while (shadow->choice_count && shadow->choices[shadow->choice_count - 1].address != choice)
        shadow->choice_count--;
    return shadow->choice_count != 0;
}

static void push_choice(shadow_stack *shadow, uintptr_t choice) {
    if ((shadow->choice_count + 1) * sizeof(saved_choice) > shadow->choice_bytes &&
        !double_mapping((void **)&shadow->choices, &shadow->choice_bytes))
        return;
    saved_choice saved = {choice, shadow->current, top(shadow)};
    shadow->choices[shadow->choice_count++] = saved;
}

static __attribute__((noinline)) void other_event(local *self, unsigned kind, uintptr_t procedure,
                                                  uintptr_t choice, bool is_last) {
    shadow_stack *shadow = &self->shadow;
    bool has_calls = vmg_setup_.events & CALL_EVENTS;
    if (kind == VMG_EVENT_CHOICE && has_calls) {
        push_choice(shadow, choice);
    } else if (kind == VMG_EVENT_CUT) {
        drop_saved_choices(shadow, choice);
        return;
    } else if (kind == VMG_EVENT_REDO) {
        bool known = drop_saved_choices(shadow, choice);
        switch_to(shadow, known ? shadow->choices[shadow->choice_count - 1].activation : 0);
        shadow->choice_count -= known && is_last;
    }
    const activation *a = current_activation(shadow);
    count(self, a && a->identity == procedure ? a : NULL, procedure,
          kind == VMG_EVENT_REDO     ? VMG_REDO_COUNT
          : kind == VMG_EVENT_CHOICE ? VMG_CHOICE_COUNT
                                     : VMG_FRAME_COUNT);
}

void vmg_profile_event(local *self, unsigned kind, uintptr_t procedure, uintptr_t a, uintptr_t b) {
    shadow_stack *shadow = &self->shadow;
    if (kind <= VMG_EVENT_TAIL_CALL) {
        call(self, procedure, a, kind == VMG_EVENT_TAIL_CALL);
    } else if (kind <= VMG_EVENT_FAIL) {
        count(self, current_activation(shadow), procedure,
              kind == VMG_EVENT_FAIL ? VMG_FAIL_COUNT : VMG_EXIT_COUNT);
        shadow->current = shadow->current ? deactivate(current_activation(shadow)) : 0;
    } else if (kind != VMG_EVENT_CUT || !b) {
        other_event(self, kind, procedure, a, !b);
    }
}

static __attribute__((noinline)) void enter_and_profile(uintptr_t procedure, uintptr_t site,
                                                        unsigned kind) {
    local *self = vmg_enter();
    if (!self)
        return;
    if (self->profiled)
        vmg_profile_event(self, kind, procedure, site, 0);
    vmg_leave(self);
}

/* The usual call: from a known caller, at a site seen before, with no choice point. */
static inline bool repeat_call(local *self, uintptr_t procedure, uintptr_t site) {
    shadow_stack *shadow = &self->shadow;
    const vmg_profile_table *table = &self->record->profile;
    size_t index = shadow->current;
    if (!index || !table->rows || shadow->choice_count || self->switches & VMG_STACKS ||
        (index + 2) * sizeof(activation) > shadow->activation_bytes)
        return false;
    activation *caller = &shadow->activations[index];
    vmg_profile_row *row = probe_profile(table, VMG_ROW_SITE, procedure, caller->identity, site);
    if (!row->own)
        return false;
    caller[1] = (activation){(vmg_profile_row *)(uintptr_t)row->own, row, NULL, procedure,
                             shadow->current++};
    activate(&caller[1]);
    row->counts[VMG_CALL_COUNT]++;
    return true;
}

/* These two call nothing in the usual case, so they save few registers. */
void vmg_only_profile_call(local *self, uintptr_t procedure, uintptr_t site) {
    if (self->busy)
        return;
    self->busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    bool is_counted = repeat_call(self, procedure, site);
    vmg_leave(self);
    if (!is_counted)
        enter_and_profile(procedure, site, VMG_EVENT_CALL);
}

void vmg_only_profile_leaving(local *self, uintptr_t procedure, unsigned kind) {
    if (self->busy)
        return;
    self->busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    const activation *a = current_activation(&self->shadow);
    bool has_site = a && a->site;
    if (has_site) {
        a->site->counts[kind == VMG_EVENT_FAIL ? VMG_FAIL_COUNT : VMG_EXIT_COUNT]++;
        self->shadow.current = deactivate(a);
    }
    vmg_leave(self);
    if (!has_site)
        enter_and_profile(procedure, 0, kind);
}
