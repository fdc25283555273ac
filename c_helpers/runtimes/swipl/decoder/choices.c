/* Steps through the choice points of every open query. */
#include "frames.h"

static vmg_step bad_older_choice(vmg_session *s, const vmg_cursor *cursor, const char *what) {
    char complaint[160];
    vmg_text text = VMG_TEXT(complaint);
    vmg_word newer = cursor->data[SW_NEWER];
    if (!newer)
        return sw_damaged(s, "newest choice point", cursor->pointer[0], what);
    vmg_print(&text, "has as its parent ");
    vmg_print_address(s, &text, cursor->pointer[0]);
    vmg_print(&text, ", which %s", what);
    return sw_damaged(s, "choice point", newer, complaint);
}

/* A foreign predicate is redone by a jump, and so in rare cases is a clause. */
static const char *type_of(vmg_session *s, const sw_choice *choice, const sw_activation *a) {
    static const char *const types[] = {"jump", "clause", "top", "catch", "debug"};
    vmg_reader r = vmg_reading(s, "a choice point's alternative");
    sw_instruction next;
    if (choice->type != SW_JUMP || a->is_in_clause)
        return types[choice->type];
    if (a->is_foreign)
        return "foreign";
    return a->pc && sw_decode(&r, a->pc, &next) && next.effect == SW_TRIES_NEXT_CLAUSE ? "clause"
                                                                                       : "jump";
}

static sw_fault read_alternative(vmg_session *s, const sw_choice *choice, const sw_frame *owner,
                                 sw_activation *a) {
    if (choice->type == SW_CLAUSE && !choice->alternative)
        return SW_NO_CLAUSE;
    return sw_activation_of(s, choice->type == SW_JUMP ? choice->alternative : 0,
                            choice->type == SW_CLAUSE ? choice->alternative
                            : choice->type == SW_TOP  ? 0
                                                      : owner->clause,
                            owner->predicate, a);
}

static bool read_owner(vmg_reader *r, vmg_word address, const sw_choice *choice, sw_frame *owner) {
    const sw_engine *engine = sw_selected_engine(r->session);
    return (choice->type == SW_TOP
                ? choice->frame - SW_QUERY_TOP_FRAME == address - SW_QUERY_CHOICE
                : sw_fits_below(engine, choice->frame, sizeof *owner, address)) &&
           vmg_get_bytes(r, choice->frame, owner, sizeof *owner) && sw_has_magic(owner->flags);
}

vmg_step sw_step_choices(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(s);
    vmg_reader r = vmg_reading(s, "a choice point");
    vmg_word address = cursor->pointer[0];
    bool is_first = !cursor->data[SW_LIMIT];
    sw_choice choice;
    sw_frame owner;
    sw_activation a;
    if ((is_first && !sw_begin_walk(s, cursor)) || !address)
        return VMG_STEP_END;
    if (!sw_fits_below(engine, address, sizeof choice, cursor->data[SW_LIMIT]))
        return bad_older_choice(s, cursor,
                                is_first ? "is not in the local stack"
                                         : "is no older part of the local stack");
    if (!vmg_get_bytes(&r, address, &choice, sizeof choice))
        return VMG_STEP_DAMAGED;
    if (choice.type > SW_DEBUG)
        return bad_older_choice(s, cursor, "has no type of choice point");
    if (!read_owner(&r, address, &choice, &owner))
        return sw_damaged(s, "choice point", address, "belongs to no frame");
    if (!choice.parent && choice.type != SW_TOP)
        return sw_damaged(s, "choice point", address, "has no parent, and begins no query");
    /* The interpreter publishes a choice point before it gives it an alternative. */
    bool is_unsettled = is_first && engine->condition == SW_RUNNING && choice.type <= SW_CLAUSE;
    sw_fault fault = read_alternative(s, &choice, &owner, &a);
    bool is_half_made = is_unsettled && (fault || (a.pc && !a.is_in_clause && !a.is_foreign));
    if (is_half_made)
        fault = sw_activation_of(s, 0, 0, owner.predicate, &a);
    if (fault)
        return sw_faulty(s, "choice point", address, fault, &a, false);
    *frame = (vmg_frame){.flags = VMG_FRAME_IS_ORDERED,
                         .address = address,
                         .low = address,
                         .high = address + sizeof choice,
                         .pc = a.is_in_clause ? a.pc : 0,
                         .identity = (a.predicate * 31 + a.clause) * 8 + choice.type,
                         .layout = sw_frames_of(s)->choice_layout,
                         .slot_count = a.arity,
                         .name = type_of(s, &choice, &a),
                         .note = is_half_made ? "half made" : NULL,
                         .data = {SW_CHOICE_POINT, a.predicate, a.clause, choice.frame}};
    if (choice.type == SW_CLAUSE && a.clause)
        frame->pc = a.clause + SW_CLAUSE_CODE;
    if (is_unsettled || engine->condition == SW_COLLECTED)
        frame->flags |= VMG_FRAME_IS_PARTIAL;
    if (is_unsettled && choice.frame == engine->frame)
        frame->flags |= VMG_FRAME_IS_GUESS;
    cursor->data[SW_NEWER] = cursor->data[SW_LIMIT] = address;
    cursor->pointer[0] = choice.type == SW_TOP
                             ? vmg_get_word(&r, address - SW_QUERY_CHOICE + SW_QUERY_OUTER_CHOICE)
                             : choice.parent;
    return VMG_STEP_FRAME;
}
