/* vm where: the engine, zone, frame and slot that hold an address. */
#include "listings/listings.h"

static bool search_walk(vmg_session *s, walk *w, vmg_word address, bool exactly, visited *shared) {
    while (vmg_walk_next(s, w)) {
        const vmg_frame *frame = &w->frame;
        if (frame->kind == VMG_INLINED || !frame->address)
            continue;
        if (exactly ? frame->address == address : address >= frame->low && address < frame->high)
            return true;
        if (shared && vmg_visit(s, shared, frame->address))
            break;
    }
    return false;
}

bool vmg_find_frame(vmg_session *s, vmg_word address, bool exactly, found_frame *found) {
    visited calls;
    walk choices;
    vmg_init_visited(&calls);
    found->choice = -1;
    for (const stack *chain = s->described.stacks;
         chain < s->described.stacks + s->described.stack_count; chain++) {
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
        s->quiet++;
        bool is_there = search_walk(s, &found->walk, address, exactly, &calls);
        s->quiet--;
        if (is_there)
            return true;
    }
    return false;
}

static bool covers(const vmg_location *where, vmg_word address) {
    return where->storage == VMG_IN_MEMORY && address - where->at < where->size;
}

typedef struct owner {
    bool in_zone;
    bool in_frame;
    bool in_slot;
    bool in_register;
    found_frame frame;
    vmg_slot slot;
} owner;

static bool search_engine(vmg_session *s, vmg_word address, bool only_zones, owner *o) {
    vmg_segment segment;
    o->in_zone = vmg_segment_at(s, NULL, address, &segment) && address < segment.end;
    if (only_zones && !o->in_zone)
        return false;
    o->in_frame = vmg_find_frame(s, address, false, &o->frame);
    for (unsigned i = 0;
         o->in_frame && !o->in_slot && vmg_slot_at(s, &o->frame.walk.frame, i, &o->slot); i++)
        o->in_slot = covers(&o->slot.where, address) || covers(&o->slot.where_high, address);
    for (unsigned i = 0; !o->in_frame && !o->in_register && vmg_register_at(s, i, true, &o->slot);
         i++)
        o->in_register = covers(&o->slot.where, address);
    return o->in_zone || o->in_frame || o->in_register;
}

/* Zones are cheap to test, so every engine's are tried before any stack is walked in vain. */
static bool search_engines(vmg_session *s, vmg_word address, owner *o) {
    for (int only_zones = 1; only_zones >= 0; only_zones--) {
        if (vmg_select_requested_engine(s, false) && search_engine(s, address, only_zones, o))
            return true;
        for (long long number = 0; !vmg_halted(s) && vmg_select_engine(s, number); number++)
            if (search_engine(s, address, only_zones, o))
                return true;
    }
    return false;
}

static void json_owner(vmg_session *s, vmg_word address, bool owned, owner *o) {
    const walk *w = &o->frame.walk;
    columns widths = {0};
    vmg_json_position(s, address);
    vmg_json_optional(s, "engine", owned, s->selected.number);
    vmg_json_string(s, "stack", o->in_frame ? w->cursor.stack : NULL);
    vmg_json_optional(s, "choice", o->in_frame && o->frame.choice >= 0, o->frame.choice);
    vmg_begin_list(s, "frames");
    if (o->in_frame)
        vmg_list_frame(s, &w->frame, &w->cursor, w->cursor.index - 1, &widths, BRIEF);
    vmg_end_list(s);
    vmg_json_string(s, "slot", o->in_slot ? o->slot.name : NULL);
    vmg_json_string(s, "register", o->in_register ? o->slot.name : NULL);
    vmg_json_string(s, "label", owned ? NULL : vmg_label_at(s, address)->name);
}

static void show_owner(vmg_session *s, vmg_word address, owner *o) {
    const walk *w = &o->frame.walk;
    char position[384];
    vmg_text text = VMG_TEXT(position);
    columns widths = {.index = 4};
    vmg_print_address(s, &text, address);
    vmg_say(s, "%s, of ", position);
    vmg_show_engine(s);
    if (o->in_frame) {
        vmg_say(s, "in stack %s", w->cursor.stack);
        vmg_line(s, o->frame.choice >= 0 ? ", kept for choice point %lld:" : ":", o->frame.choice);
        vmg_list_frame(s, &w->frame, &w->cursor, w->cursor.index - 1, &widths, BRIEF);
    } else if (!o->in_register) {
        vmg_line(s, "in no live frame");
    }
    if (o->in_slot || o->in_register) {
        vmg_say(s, "%s %s = ", o->in_slot ? "slot" : "register", o->slot.name);
        vmg_show_slot_value(s, &o->slot);
        vmg_end_line(s);
    }
}

void vmg_list_owner(vmg_session *s) {
    vmg_word address = s->request->word & s->word_mask;
    owner o = {.in_zone = false};
    bool is_label = vmg_label_kind_at(s, address) >= VMG_LABEL_INTERNAL;
    bool owned = !is_label && search_engines(s, address, &o);
    if (s->refused)
        return;
    vmg_begin_document(s);
    if (vmg_json(s))
        json_owner(s, address, owned, &o);
    else if (owned)
        show_owner(s, address, &o);
    else if (is_label)
        vmg_line(s, "code at %s", vmg_label_at(s, address)->name);
    else
        vmg_line(s, "0x%llx is in no zone, frame or register of %s.", address,
                 s->described.record->name);
}
