/* vm where: the engine, zone, frame and slot that hold an address. */
#include "listings/listings.h"

static void json_owner(vmg_session *s, vmg_word address, const found_owner *o) {
    const walk *w = &o->frame.walk;
    columns widths = {0};
    vmg_json_position(s, address);
    vmg_json_optional(s, "engine", o->in_engine, vmg_selection(s)->number);
    vmg_json_string(s, "stack", o->in_frame ? w->cursor.stack : NULL);
    vmg_json_optional(s, "choice", o->in_frame && o->frame.choice >= 0, o->frame.choice);
    vmg_begin_list(s, "frames");
    if (o->in_frame)
        vmg_list_frame(s, &w->frame, &w->cursor, w->cursor.index - 1, &widths, BRIEF);
    vmg_end_list(s);
    vmg_json_string(s, "slot", o->in_slot ? o->slot.name : NULL);
    vmg_json_string(s, "register", o->in_register ? o->slot.name : NULL);
    vmg_json_string(s, "label", o->in_engine ? NULL : vmg_label_at(s, address)->name);
}

static void show_owner(vmg_session *s, vmg_word address, const found_owner *o) {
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

void vmg_list_found_owner(vmg_session *s, vmg_word address, const found_owner *o) {
    vmg_begin_document(s);
    if (vmg_json(s))
        json_owner(s, address, o);
    else if (o->in_engine)
        show_owner(s, address, o);
    else if (o->is_label)
        vmg_line(s, "code at %s", vmg_label_at(s, address)->name);
    else
        vmg_line(s, "0x%llx is in no zone, frame or register of %s%s.", address,
                 s->described->record->name, vmg_met_damage(s) ? " that could be read" : "");
}

void vmg_list_owner(vmg_session *s) {
    vmg_word address = s->request->word & s->word_mask;
    found_owner o;
    vmg_find_owner(s, address, &o);
    if (!s->refused)
        vmg_list_found_owner(s, address, &o);
}
