/* A frame's arguments and variables, numbered as prolog_frame_attribute/3 numbers them. */
#include "frames.h"

static vmg_word arity_of(vmg_session *s, const vmg_frame *frame) {
    sw_activation a;
    sw_fault fault = sw_activation_of(s, 0, 0, frame->data[SW_PREDICATE], &a);
    if (fault)
        sw_faulty(s, "frame", frame->data[SW_OWNER], fault, &a, false);
    return a.arity;
}

/* Why a variable that is no argument cannot be shown, or null. */
static const char *why_missing(vmg_session *s, const vmg_frame *frame, unsigned index) {
    vmg_reader r = vmg_reading(s, "a clause");
    sw_clause clause;
    if (frame->data[SW_SORT] == SW_UNPOSITIONED)
        return "not known to be set";
    if (index >= SW_TRACKED_VARIABLES)
        return "past the limit of 4096 variables";
    const uint64_t *unset = sw_read_clause(&r, frame->data[SW_ITS_CLAUSE], &clause)
                                ? sw_unset_variables(&r, &clause, frame->pc)
                                : NULL;
    if (!unset) {
        sw_damaged(s, "frame", frame->address, "runs a clause whose code is damaged");
        return "not known to be set";
    }
    return unset[index / 64] >> index % 64 & 1 ? SW_UNSET : NULL;
}

static void load_variable(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name);
    bool is_argument = index < arity_of(s, frame);
    vmg_print(&name, "%c%u", is_argument ? 'A' : 'V', index + 1);
    slot->role = is_argument ? VMG_ARGUMENT : VMG_PLAIN;
    sw_load_term(s, slot, frame->data[SW_OWNER] + SW_FRAME_SIZE + (vmg_word)index * SW_WORD);
    if (frame->flags & VMG_FRAME_IS_PARTIAL)
        slot->flags |= VMG_SLOT_IS_GUESS;
    if (!is_argument && !slot->missing)
        slot->missing = why_missing(s, frame, index);
}

bool sw_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    if (frame->data[SW_SORT] == SW_DESCRIBED)
        return vmg_described_slot(s, frame, index, slot);
    if (frame->data[SW_SORT] >= SW_HANDLES)
        return sw_side_slot(s, frame, index, slot);
    if (index >= frame->slot_count)
        return vmg_described_slot(s, frame, index - frame->slot_count, slot);
    load_variable(s, frame, index, slot);
    return true;
}

void sw_check(vmg_session *s, const vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(s);
    vmg_word sort = frame->data[SW_SORT];
    /* C code may store a term in its own cells before it has raised the top. */
    vmg_word end = sort == SW_HANDLES || frame->address == engine->frame ? engine->global.end
                                                                         : engine->terms_end;
    if (frame->flags & VMG_FRAME_IS_PARTIAL || sort == SW_TRAIL_ENTRY || sort == SW_CHOICE_POINT)
        return;
    for (unsigned i = 0; i < frame->slot_count; i++) {
        char complaint[160];
        vmg_slot slot = {0};
        sw_slot(s, frame, i, &slot);
        if (slot.missing || sw_is_term(s, engine, slot.word, end))
            continue;
        if (frame->address >= engine->frame && !sw_has_form_of_term(slot.word) &&
            sw_is_at_work(s)) {
            vmg_note(s,
                     "unless a built-in predicate has marked it, %s of the newest call is no term",
                     slot.name);
            return;
        }
        vmg_text text = VMG_TEXT(complaint);
        vmg_print(&text, "has 0x%llx in %s, which is no term", slot.word, slot.name);
        sw_damaged(s, sort == SW_HANDLES ? "frame of handles" : "frame", frame->address, complaint);
        return;
    }
}
