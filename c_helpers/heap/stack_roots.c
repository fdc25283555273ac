/* The references that registers and stacks hold, named as `vm bt` and `vm choices` name them. */
#include "heap/heap.h"

typedef struct stack_place {
    const walk *frames; /* null among the registers */
    long long choice;   /* that keeps the frame, or -1 */
    const vmg_frame *choice_frame;
    unsigned how;
} stack_place;

static void explain_site(vmg_session *s, const vmg_frame *frame) {
    const vmg_site *site = &vmg_site_of(s, frame)->site;
    const char *base = strrchr(site->file, '/');
    if (*site->procedure && *site->file && site->line)
        vmg_heap_explain(s, " (%s at %s:%lld)", site->procedure, base ? base + 1 : site->file,
                         site->line);
    else if (*site->procedure)
        vmg_heap_explain(s, " (%s)", site->procedure);
}

static void explain_place(vmg_session *s, const stack_place *at, const char *noun) {
    const vmg_cursor *cursor = at->frames ? &at->frames->cursor : NULL;
    const selection *selected = vmg_selection(s);
    if (!cursor)
        vmg_heap_explain(s, "a register");
    else if (cursor->role == VMG_OTHER)
        vmg_heap_explain(s, "in entry %llu of the %s", cursor->index - 1, cursor->stack);
    else
        vmg_heap_explain(s, "%s of %s %llu", noun,
                         cursor->role == VMG_CALLS ? "frame" : "choice point", cursor->index - 1);
    if (cursor && cursor->role != VMG_OTHER)
        explain_site(s, &at->frames->frame);
    if (at->choice >= 0) {
        vmg_heap_explain(s, ", which only choice point %lld", at->choice);
        explain_site(s, at->choice_frame);
        vmg_heap_explain(s, " keeps");
    }
    if (selected->number > 0 || s->machine->now.window.offered > 1)
        vmg_heap_explain(s, ", in engine %lld", selected->number);
}

/* Its name in the source, if it has one. */
static void name_slot(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot) {
    source_name own = frame ? vmg_source_name(s, frame, slot) : (source_name){""};
    vmg_heap_name(s, "%s", *own.text ? own.text : slot->name);
}

static void name_as_step(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot) {
    const char *procedure = frame ? vmg_site_of(s, frame)->site.procedure : "";
    vmg_heap_name(s, "<");
    name_slot(s, frame, slot);
    vmg_heap_name(s, *procedure ? " in %s>" : "%s>", procedure);
}

static void refer_from_slot(vmg_session *s, const stack_place *at, vmg_slot *slot,
                            bool is_operand) {
    const vmg_frame *frame = at->frames ? &at->frames->frame : NULL;
    bool is_own = vmg_is_variable(slot) && !is_operand && frame;
    bool is_newest = !frame || at->frames->cursor.index == 1;
    unsigned how = at->how | (is_own ? 0 : VMG_REFERENCE_IS_INTERNAL);
    if (is_newest && slot->type == VMG_TYPE_TAGGED && !vmg_selection(s)->engine.is_suspended)
        how |= VMG_REFERENCE_MAY_BE_HALF_WRITTEN;
    if (frame && s->heap->decoder.hold && vmg_is_value(slot))
        how |= s->heap->decoder.hold(s, frame, slot);
    if (!vmg_heap_refer_to_slot(s, slot, how))
        return;
    if (s->heap->holder != FROM_ROOT) {
        name_as_step(s, frame, slot);
        return;
    }
    name_slot(s, frame, slot);
    explain_place(s, at, is_operand ? "an operand" : is_own ? "a variable" : "a slot");
}

static void refer_from_frame(vmg_session *s, stack_place at) {
    const vmg_frame *frame = &at.frames->frame;
    vmg_slot slot;
    at.how |=
        frame->flags & (VMG_FRAME_IS_GUESS | VMG_FRAME_IS_PARTIAL) ? VMG_REFERENCE_IS_GUESS : 0;
    for (unsigned i = 0; !vmg_halted(s) && vmg_slot_at(s, frame, i, &slot); i++)
        refer_from_slot(s, &at, &slot, false);
    /* That an operand stack's depth is unknown is not what was asked. */
    vmg_word notes = s->found.notes_seen;
    for (unsigned i = 0; !vmg_halted(s) && vmg_operand_at(s, frame, i, &slot); i++)
        refer_from_slot(s, &at, &slot, true);
    s->found.notes_seen = notes;
}

/* Chains share their older frames, but each chain may see other slots live in the first that it
 * shares. */
static void refer_from_calls(vmg_session *s, walk *w, stack_place at, visited *calls) {
    at.frames = w;
    while (vmg_walk_next(s, w)) {
        bool has_record =
            w->frame.address && w->frame.kind != VMG_INLINED && w->frame.kind != VMG_TRANSITION;
        bool is_shared = has_record && vmg_visit(calls, w->frame.address) && at.choice >= 0;
        refer_from_frame(s, at);
        if (is_shared)
            return;
    }
}

static void refer_from_stack(vmg_session *s, const stack *chain, visited *calls) {
    walk w;
    walk restored;
    stack_place at = {&w, -1, &w.frame, VMG_REFERENCE_IS_INTERNAL};
    vmg_start_walk(s, &w, chain, NULL);
    if (chain->item->role == VMG_CALLS) {
        refer_from_calls(s, &w, (stack_place){.choice = -1}, calls);
        return;
    }
    while (vmg_walk_next(s, &w)) {
        refer_from_frame(s, at);
        if (chain->item->role != VMG_CHOICES || !vmg_restored_frame(s, &w.frame))
            continue;
        vmg_start_choice_walk(s, &restored, &w.frame, NULL);
        /* Where a choice point does not keep every register, its chain ends early. */
        s->found.quiet++;
        refer_from_calls(s, &restored,
                         (stack_place){NULL, (long long)w.cursor.index - 1, &w.frame, at.how},
                         calls);
        s->found.quiet--;
    }
}

void vmg_heap_refer_from_engine(vmg_session *s) {
    const descriptor *d = s->described;
    visited calls;
    vmg_slot slot;
    vmg_init_visited(&calls, &s->environment->scratch);
    for (unsigned role = VMG_CALLS; role <= VMG_OTHER; role++) {
        for (const stack *chain = d->stacks; chain < d->stacks + d->stack_count; chain++)
            if (chain->item->role == role)
                refer_from_stack(s, chain, &calls);
        for (unsigned i = 0;
             role == VMG_CALLS && !vmg_selection(s)->is_idle && vmg_register_at(s, i, false, &slot);
             i++)
            refer_from_slot(s, &(stack_place){.choice = -1}, &slot, false);
    }
}

void vmg_heap_refer_from_engines(vmg_session *s, bool with_suspended) {
    for (long long number = 0;
         (with_suspended ? vmg_select_engine : vmg_select_running_engine)(s, number); number++)
        vmg_heap_refer_from_engine(s);
}

static void switch_selection(vmg_session *s, selection wanted, long long thread) {
    wanted.registers_loaded = false;
    *vmg_selection(s) = wanted;
    vmg_set_origins(s, &wanted.engine);
    vmg_forget_zones(s);
    s->thread = thread;
}

void vmg_heap_refer_from_context(vmg_session *s, const vmg_engine *context) {
    selection outer = *vmg_selection(s);
    long long thread = s->thread;
    switch_selection(s, (selection){.engine = *context, .number = -1}, -1);
    vmg_heap_refer_from_engine(s);
    switch_selection(s, outer, thread);
}

static bool name_in_newest_frames(vmg_session *s, vmg_word address) {
    enum { FRAMES_TRIED = 32 };
    walk w;
    vmg_slot slot;
    vmg_start_walk(s, &w, vmg_stack_with_role(s, VMG_CALLS), NULL);
    while (w.cursor.index < FRAMES_TRIED && vmg_walk_next(s, &w)) {
        for (unsigned i = 0; vmg_slot_at(s, &w.frame, i, &slot); i++) {
            if (slot.where.storage == VMG_IN_MEMORY && slot.where.at == address) {
                name_as_step(s, &w.frame, &slot);
                return true;
            }
        }
    }
    return false;
}

bool vmg_heap_name_slot_at(vmg_session *s, const vmg_engine *context, vmg_word address) {
    selection outer = *vmg_selection(s);
    long long thread = s->thread;
    switch_selection(s, (selection){.engine = *context, .number = -1}, -1);
    s->found.quiet++;
    s->found.probing++;
    bool is_named = name_in_newest_frames(s, address);
    s->found.quiet--;
    s->found.probing--;
    switch_selection(s, outer, thread);
    return is_named;
}

bool vmg_heap_select_engine(vmg_session *s, long long number) {
    return vmg_select_engine(s, number);
}
