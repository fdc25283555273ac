/* Finds the slot or register that a request names. */
#include "stacks/described.h"

static bool find_in_scope(vmg_session *s, const vmg_frame *frame, const char *name,
                          vmg_slot *found) {
    vmg_slot slot;
    bool has_one = false;
    for (unsigned i = 0; vmg_slot_at(s, frame, i, &slot); i++) {
        bool is_scoped = slot.flags & VMG_SLOT_IS_SCOPED;
        if (!vmg_is_variable(&slot) || !vmg_same(slot.name, name) || (has_one && !is_scoped))
            continue;
        *found = slot;
        has_one = true;
        if (!is_scoped)
            break;
    }
    return has_one;
}

/* Of several slots that hold one variable, the first that has a value. */
static bool find_by_source_name(vmg_session *s, const vmg_frame *frame, const char *name,
                                vmg_slot *found) {
    vmg_slot slot;
    bool has_one = false;
    for (unsigned i = 0; s->machine->decoder.variable && vmg_slot_at(s, frame, i, &slot); i++) {
        if (!vmg_same(vmg_source_name(s, frame, &slot).text, name) || (has_one && slot.missing))
            continue;
        *found = slot;
        has_one = true;
        if (!slot.missing)
            break;
    }
    return has_one;
}

/* A program may call a variable Y1, and the user means that one. */
static bool find_either_name(vmg_session *s, const vmg_frame *frame, const char *name,
                             vmg_slot *found) {
    return find_by_source_name(s, frame, name, found) || find_in_scope(s, frame, name, found);
}

static bool find_slot(vmg_session *s, const vmg_frame *frame, const char *name, vmg_slot *slot) {
    for (unsigned i = 0; vmg_slot_at(s, frame, i, slot); i++)
        if (vmg_same(slot->name, name))
            return true;
    for (unsigned i = 0; vmg_same(name, "return") && vmg_slot_at(s, frame, i, slot); i++)
        if (slot->role == VMG_RETURN)
            return true;
    return false;
}

/* Variable number n counts from 0, in the order that `vm locals` lists them. */
static bool find_numbered(vmg_session *s, const vmg_frame *frame, vmg_word number, vmg_slot *slot) {
    for (unsigned i = 0; vmg_slot_at(s, frame, i, slot); i++)
        if (vmg_is_variable(slot) && number-- == 0)
            return true;
    return false;
}

bool vmg_reach_frame(vmg_session *s, walk *w) {
    /* A register can be named without any frame, whatever is wrong with the stack. */
    unsigned quiet = !vmg_wants(s, VMG_SLOT_ONLY);
    s->found.quiet += quiet;
    bool reached =
        vmg_start_requested_walk(s, w, NULL) && vmg_walk_to(s, w, s->request->frame, "frame");
    s->found.quiet -= quiet;
    return reached;
}

/* Without its frame, a global could not be told from a variable that hides it. */
static bool find_as_global(vmg_session *s, const char *name, global_finder *find_global,
                           const walk *w, found_variable *found) {
    if (!*name || vmg_wants(s, VMG_REGISTER_ONLY | VMG_SLOT_ONLY) ||
        (!found->has_frame && (w->damaged || s->request->frame)))
        return false;
    s->refused = false;
    const item *globals = s->described->first[VMG_ITEM_GLOBALS];
    vmg_slot own;
    bool has_own = globals && *globals->name && found->has_frame &&
                   find_in_scope(s, &w->frame, globals->name, &own);
    found->is_global = find_global(s, found->has_frame ? &w->frame : NULL, has_own ? &own : NULL,
                                   name, &found->slot);
    if (found->is_global && globals && *globals->name && !has_own && found->has_frame &&
        vmg_runs_bytecode(s, &w->frame))
        vmg_note(s,
                 "the frame has no %s, so that is from the usual globals, which may not be its own",
                 globals->name);
    return found->is_global;
}

bool vmg_find_variable(vmg_session *s, const char *name, global_finder *find_global,
                       found_variable *found) {
    const vmg_request *request = s->request;
    vmg_slot *slot = &found->slot;
    walk w = {.ended = true};
    clear(found);
    bool has_frame = !vmg_wants(s, VMG_REGISTER_ONLY) && vmg_reach_frame(s, &w);
    found->has_frame = has_frame;
    found->frame = w.frame;
    found->frame_is_guess = has_frame && w.frame.flags & VMG_FRAME_IS_GUESS;
    if (has_frame && (*name ? find_either_name(s, &w.frame, name, slot)
                            : find_numbered(s, &w.frame, request->word, slot)))
        return true;
    if (find_as_global(s, name, find_global, &w, found) ||
        (has_frame && *name && find_slot(s, &w.frame, name, slot)))
        return true;
    if (vmg_wants(s, VMG_SLOT_ONLY))
        return *name ? vmg_refuse(s, "Frame %lld has no slot \"%s\".", (long long)request->frame,
                                  name)
                     : vmg_refuse(s, "Frame %lld has no slot %lld.", (long long)request->frame,
                                  (long long)request->word);
    /* Beside an older frame, a register's name would be taken for that frame's value of it. */
    if (!vmg_wants(s, VMG_REGISTER_ONLY) && (request->frame || request->choice >= 0)) {
        if (has_frame && request->choice >= 0 && !request->frame &&
            find_slot(s, &w.choice, name, slot))
            return true;
        if (vmg_find_register(s, name, slot))
            return vmg_refuse(
                s, "The selected frame has no slot %s. For the live register, add -register.",
                name);
    }
    s->refused = found->frame_is_guess = false;
    found->is_register = true;
    return vmg_find_register(s, name, slot) ||
           vmg_refuse(s, "There is no %s named \"%s\".",
                      has_frame ? "slot or register" : "register", name);
}

/* A stack with segments or a guard stays where it is, as does one that pinned registers point into.
 */
static vmg_word base_pointer_of(vmg_session *s, const zone *area, vmg_word address) {
    const item *start = vmg_zone_part(s, area->item, VMG_PART_START);
    vmg_location base;
    vmg_segment segment;
    if (vmg_zone_part(s, area->item, VMG_PART_NEXT) ||
        vmg_zone_part(s, area->item, VMG_PART_SEGMENT) ||
        vmg_zone_part(s, area->item, VMG_PART_GUARD) ||
        vmg_zone_part(s, area->item, VMG_PART_GUARD_SIZE) || vmg_selection(s)->has_machine_level ||
        !vmg_read_segment(s, area, 0, &segment) || address < segment.start ||
        address >= segment.end)
        return 0;
    return vmg_locate(s, &start->place, 0, &base) && base.storage == VMG_IN_MEMORY &&
                   base.size == s->word_size
               ? base.at
               : 0;
}

vmg_word vmg_moves_with(vmg_session *s, const found_variable *found) {
    vmg_word pointer = 0;
    vmg_word context = vmg_enter_context(s, &found->frame);
    for (unsigned i = 0;
         !pointer && found->slot.where.storage == VMG_IN_MEMORY && i < s->described->zone_count;
         i++)
        pointer = base_pointer_of(s, &s->machine->zones[i], found->slot.where.at);
    s->described->origins.context = context;
    return pointer;
}
