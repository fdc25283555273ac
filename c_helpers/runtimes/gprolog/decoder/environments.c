/* The names and the slots of the continuation's frames. */
#include "frames.h"

static const gp_point *point_of(vmg_session *s, const vmg_frame *frame) {
    if (frame->data[0] == GP_UNKNOWN_CLAUSE)
        return NULL;
    return gp_point_of(s, frame->pc, frame->identity, frame->data[GP_CLAUSE_FLAGS] & GP_IN_CALL);
}

void gp_call_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_text detail = VMG_TEXT(site->detail);
    if (frame->kind == VMG_TRANSITION) {
        vmg_text name = VMG_TEXT(site->procedure);
        vmg_print(&name, "<called from C>");
        return;
    }
    const gp_point *point = point_of(s, frame);
    if (!point)
        return;
    gp_describe(s, &point->procedure, site);
    bool is_undecided = !frame->identity && frame->pc == point->procedure.entry;
    site->line_is_of_procedure = point->clause != 1 && !is_undecided;
    if (point->clause && !is_undecided && !point->procedure.is_directive)
        vmg_print(&detail, "clause %u", point->clause);
    else if (gp_familiar_name(site->procedure))
        vmg_print(&detail, "%s", gp_familiar_name(site->procedure));
    /* Running bytecode is inside the instruction that a waiting clause would be just before. */
    vmg_word bytecode = frame->identity + (frame->data[0] == GP_CURRENT_CLAUSE);
    if (!is_undecided && gp_refine_line)
        gp_refine_line(s, point, frame->identity ? bytecode : frame->pc, site);
}

/* At its entry a predicate has chosen no clause, unless it has only one. */
void gp_call_variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot,
                      vmg_text *name) {
    const gp_point *point = point_of(s, frame);
    if (point && (frame->identity || frame->pc != point->procedure.entry ||
                  gp_has_one_clause(s, &point->procedure)))
        gp_name_variable(s, point, slot, name);
}

/* Arguments are shown until the clause's first call, which is when the machine gives them up. */
static unsigned argument_count(const vmg_frame *frame, const gp_point *point) {
    bool are_at_hand = frame->data[GP_CLAUSE_FLAGS] & GP_OWNS_REGISTERS;
    return point && are_at_hand && !point->has_called
               ? gp_arity_of(point->procedure.predicate.functor)
               : 0;
}

/* How many of a clause's arguments are in the choice point that it is restoring. */
static unsigned saved_arguments(vmg_session *s, const gp_point *point, vmg_word choice) {
    vmg_word alternative = gp_word_at(s, choice - GP_CHOICE_ALT * GP_WORD, "a choice point");
    gp_restore restore;
    return gp_holds((gp_range){point->procedure.entry, point->procedure.limit}, alternative) &&
                   gp_restore_at(s, alternative, &restore)
               ? restore.arguments
               : 0;
}

static void load_argument(vmg_session *s, const vmg_frame *frame, const gp_point *point,
                          unsigned index, vmg_slot *slot) {
    vmg_word retried = frame->data[GP_RETRIED];
    bool is_saved = retried && index < saved_arguments(s, point, retried);
    gp_name_slot(slot, "A", index + 1, VMG_TYPE_VALUE, VMG_ARGUMENT);
    vmg_load_slot(s, slot,
                  is_saved ? retried - (GP_CHOICE_WORDS + 1 + index) * GP_WORD
                           : gp_state_of(s)->bank + index * GP_WORD,
                  GP_WORD);
    if (!is_saved) {
        vmg_text place = VMG_TEXT(slot->place);
        vmg_print(&place, "register");
    }
    if (frame->data[GP_CLAUSE_FLAGS] & GP_IS_COPYING)
        slot->missing = "being restored";
    else if (gp_bit(point->x_written, index))
        slot->missing = "overwritten";
    else if ((point->has_called_c && !is_saved) || frame->flags & VMG_FRAME_IS_GUESS)
        slot->flags |= VMG_SLOT_IS_GUESS;
}

static void load_variable(vmg_session *s, const vmg_frame *frame, const gp_point *point,
                          unsigned index, vmg_slot *slot) {
    gp_name_slot(slot, "Y", index, VMG_TYPE_VALUE, VMG_PLAIN);
    vmg_load_slot(s, slot, frame->address - (GP_ENV_WORDS + 1ULL + index) * GP_WORD, GP_WORD);
    if (frame->flags & VMG_FRAME_IS_PARTIAL ||
        (point && index < GP_TRACKED_VARIABLES && !gp_bit(point->y_set, index)))
        slot->missing = "unset";
    else if (!point || index >= GP_TRACKED_VARIABLES || frame->flags & VMG_FRAME_IS_GUESS)
        slot->flags |= VMG_SLOT_IS_GUESS;
}

bool gp_call_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    unsigned links = frame->address ? GP_ENV_WORDS : 0;
    if (index < links) {
        vmg_described_slot(s, frame, index, slot);
        if (frame->flags & VMG_FRAME_IS_PARTIAL)
            slot->missing = "being saved";
        return true;
    }
    const gp_point *point = point_of(s, frame);
    unsigned arguments = argument_count(frame, point);
    index -= links;
    if (index < arguments)
        load_argument(s, frame, point, index, slot);
    else if (index - arguments < frame->data[GP_VARIABLES])
        load_variable(s, frame, point, index - arguments, slot);
    else
        return false;
    return true;
}

static bool is_set(vmg_session *s, const vmg_frame *frame, unsigned index) {
    if (frame->data[0] == GP_WAITING_CLAUSE && index < 64) {
        vmg_word address = frame->identity ? frame->identity : frame->pc;
        return gp_return_at(s, address, frame->identity != 0)->first_set >> index & 1;
    }
    const gp_point *point = point_of(s, frame);
    return point && index < GP_TRACKED_VARIABLES && gp_bit(point->y_set, index);
}

static __attribute__((noinline)) void check_variables(vmg_session *s, const vmg_frame *frame) {
    vmg_reader reader = vmg_reading(s, "an environment");
    if (frame->flags & (VMG_FRAME_IS_PARTIAL | VMG_FRAME_IS_GUESS))
        return;
    if (frame->data[0] == GP_UNKNOWN_CLAUSE)
        gp_word_at(s, frame->identity, "the bytecode that an environment returns to");
    if (frame->data[GP_VARIABLES] > GP_TRACKED_VARIABLES)
        vmg_note(s, "only the first %d variables of an environment are checked",
                 GP_TRACKED_VARIABLES);
    for (unsigned i = 0; i < frame->data[GP_VARIABLES] && !reader.failed; i++) {
        vmg_word word = vmg_get_word(&reader, frame->address - (GP_ENV_WORDS + 1ULL + i) * GP_WORD);
        if (!reader.failed && !gp_may_be_term(gp_state_of(s), word) && is_set(s, frame, i))
            gp_not_a_term(s, frame->address, "Y", i, word);
    }
}

/* Which variables are set matters only if one of them holds no term. */
void gp_check_environment(vmg_session *s, const vmg_frame *frame) {
    const gp_state *state = gp_state_of(s);
    const vmg_word *e = frame->data[0] == GP_WAITING_CLAUSE
                            ? gp_viewed_environment(state, frame->low, frame->high)
                            : NULL;
    if (!e || !gp_may_be_terms(state, e - GP_ENV_WORDS, frame->data[GP_VARIABLES]))
        check_variables(s, frame);
}
