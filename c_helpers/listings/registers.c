/* vm regs. */
#include "listings/listings.h"

static void show_register(vmg_session *s, const vmg_slot *slot, size_t name_width) {
    vmg_show_styled(s, VMG_STYLE_VARIABLE, slot->name);
    vmg_pad_to(s, name_width);
    vmg_put(s, " = ");
    vmg_show_slot_value(s, slot);
    if (slot->where.storage == VMG_IN_MACHINE || *slot->place) {
        char place_name[80];
        vmg_text text = VMG_TEXT(place_name);
        vmg_print_place(s, &text, slot);
        vmg_say(s, "   [%s]", place_name);
    }
    vmg_end_line(s);
}

void vmg_list_registers(vmg_session *s) {
    bool all = vmg_wants(s, VMG_ALL);
    vmg_slot slot;
    size_t name_width = 0;
    for (unsigned i = 0; vmg_register_at(s, i, all, &slot); i++)
        if ((all || slot.role != VMG_HIDDEN) && vmg_width_of(slot.name) > name_width)
            name_width = vmg_width_of(slot.name);
    vmg_begin_list(s, "registers");
    for (unsigned i = 0; vmg_register_at(s, i, all, &slot); i++) {
        if (slot.role == VMG_HIDDEN && !all)
            continue;
        if (vmg_json(s)) {
            vmg_json_open(s, NULL, "{");
            vmg_json_slot(s, &slot);
            vmg_json_close(s, "}");
        } else {
            show_register(s, &slot, name_width);
        }
    }
    vmg_end_list(s);
    if (!name_width && !vmg_json(s))
        vmg_line(s, "No registers.");
}
