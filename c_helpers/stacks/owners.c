/* The engine, frame and slot that hold an address. */
#include "stacks/described.h"

static bool search_walk(vmg_session *s, walk *w, vmg_word address, bool exactly, visited *shared) {
    while (vmg_walk_next(s, w)) {
        const vmg_frame *frame = &w->frame;
        if (frame->kind == VMG_INLINED || !frame->address)
            continue;
        if (exactly ? frame->address == address : address >= frame->low && address < frame->high)
            return true;
        if (shared && vmg_visit(shared, frame->address))
            break;
    }
    return false;
}

bool vmg_find_frame(vmg_session *s, vmg_word address, bool exactly, found_frame *found) {
    visited calls;
    walk choices;
    vmg_init_visited(&calls, &s->environment->scratch);
    found->choice = -1;
    for (const stack *chain = s->described->stacks;
         chain < s->described->stacks + s->described->stack_count; chain++) {
        vmg_start_walk(s, &found->walk, chain, NULL);
        if (search_walk(s, &found->walk, address, exactly,
                        chain->item->role == VMG_CALLS ? &calls : NULL))
            return true;
    }
    vmg_start_walk(s, &choices, vmg_stack_with_role(s, VMG_CHOICES), NULL);
    while (vmg_walk_next(s, &choices)) {
        found->choice++;
        found->walk.choice = choices.frame;
        vmg_start_choice_walk(s, &found->walk, &found->walk.choice, NULL);
        /* Where a choice point does not keep every register, its chain ends early. */
        s->found.quiet++;
        bool is_there = search_walk(s, &found->walk, address, exactly, &calls);
        s->found.quiet--;
        if (is_there)
            return true;
    }
    return false;
}

static bool covers(const vmg_location *where, vmg_word address) {
    return where->storage == VMG_IN_MEMORY && address - where->at < where->size;
}

static bool is_in_window(const vmg_session *s, const vmg_frame *frame, vmg_word address) {
    return vmg_object_layout(s, frame) && address >= frame->data[WINDOW_BASE] &&
           address < frame->data[WINDOW_END];
}

/* Slots that lie outside their frames. A stack whose newest frames have none is taken to have none.
 */
static bool search_windows(vmg_session *s, vmg_word address, found_owner *o) {
    enum { FRAMES_TRIED = 64 };
    walk *w = &o->frame.walk;
    bool has_windows = false;
    o->frame.choice = -1;
    vmg_start_walk(s, w, vmg_stack_with_role(s, VMG_CALLS), NULL);
    while ((has_windows || w->cursor.index < FRAMES_TRIED) && vmg_walk_next(s, w)) {
        bool is_own = is_in_window(s, &w->frame, address);
        bool has_window = vmg_object_layout(s, &w->frame) && w->frame.data[WINDOW_BASE];
        has_windows |= has_window;
        for (unsigned i = 0; (is_own || !has_window) && vmg_slot_at(s, &w->frame, i, &o->slot);
             i++) {
            const vmg_location *where = &o->slot.where;
            has_windows |= where->storage == VMG_IN_MEMORY &&
                           (where->at < w->frame.low || where->at >= w->frame.high);
            if (covers(where, address) || covers(&o->slot.where_high, address))
                return o->in_slot = true;
        }
        if (is_own)
            return true;
    }
    return false;
}

static bool search_engine(vmg_session *s, vmg_word address, bool only_zones, found_owner *o) {
    vmg_segment segment;
    bool in_zone = vmg_segment_at(s, NULL, address, &segment) && address < segment.end;
    if (only_zones && !in_zone)
        return false;
    o->in_frame = vmg_find_frame(s, address, false, &o->frame);
    for (unsigned i = 0;
         o->in_frame && !o->in_slot && vmg_slot_at(s, &o->frame.walk.frame, i, &o->slot); i++)
        o->in_slot = covers(&o->slot.where, address) || covers(&o->slot.where_high, address);
    for (unsigned i = 0; !o->in_frame && !o->in_register && vmg_register_at(s, i, true, &o->slot);
         i++)
        o->in_register = covers(&o->slot.where, address);
    o->in_frame = o->in_frame || (!o->in_register && search_windows(s, address, o));
    return in_zone || o->in_frame || o->in_register;
}

/* Zones are cheap to test, so every engine's are tried before any stack is walked in vain. */
static bool search_engines(vmg_session *s, vmg_word address, found_owner *o) {
    for (int only_zones = 1; only_zones >= 0; only_zones--) {
        if (vmg_select_requested_engine(s, false) && search_engine(s, address, only_zones, o))
            return true;
        for (long long number = 0; vmg_select_engine(s, number); number++)
            if (search_engine(s, address, only_zones, o))
                return true;
    }
    return false;
}

void vmg_find_owner(vmg_session *s, vmg_word address, found_owner *found) {
    clear(found);
    found->is_label = vmg_label_kind_at(s, address) >= VMG_LABEL_INTERNAL;
    found->in_engine = !found->is_label && search_engines(s, address, found);
}
