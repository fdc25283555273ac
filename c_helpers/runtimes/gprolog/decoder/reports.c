/* Names slots, and reports those that are wrong. */
#include "base.h"

void gp_name_slot(vmg_slot *slot, const char *prefix, unsigned number, unsigned type,
                  unsigned role) {
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "%s%u", prefix, number);
    slot->type = type;
    slot->role = role;
}

vmg_step gp_damaged(vmg_session *s, vmg_word frame, const char *slot, unsigned type, vmg_word word,
                    const char *complaint) {
    char place[64], value[128];
    vmg_text place_text = VMG_TEXT(place), value_text = VMG_TEXT(value);
    vmg_print_word(s, &value_text, type, word);
    if (!frame) {
        vmg_problem(s, word, "register %s is %s, which %s", slot, value, complaint);
        return VMG_STEP_DAMAGED;
    }
    vmg_print_address(s, &place_text, frame);
    vmg_problem(s, frame, "%s of the frame at %s is %s, which %s", slot, place, value, complaint);
    return VMG_STEP_DAMAGED;
}

void gp_not_a_term(vmg_session *s, vmg_word frame, const char *prefix, unsigned number,
                   vmg_word word) {
    char name[16];
    vmg_text text = VMG_TEXT(name);
    vmg_print(&text, "%s%u", prefix, number);
    gp_damaged(s, frame, name, VMG_TYPE_RAW, word, "is not a term");
}
