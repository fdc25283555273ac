/* Evaluates places, and fills slots from them. */
#include "walker/session.h"

static bool machine_value(vmg_session *s, vmg_word number, vmg_word *value) {
    *value = 0;
    vmg_load_registers(s);
    return s->selected.has_machine_level &&
           vmg_machine_register(s, s->selected.machine_level, (unsigned)number, value);
}

/* A place that is an address, not a location, comes out as a constant. */
bool vmg_locate(vmg_session *s, const place *where, vmg_word row, vmg_location *location) {
    const vmg_engine *engine = &s->selected.engine;
    bool indirect = where->steps & VMG_PLACE_INDIRECT;
    vmg_word address = where->base;
    *location = (vmg_location){VMG_NOWHERE, where->size, 0, 0};
    if (where->origin == VMG_ORIGIN_MACHINE) {
        if (!indirect) {
            vmg_load_registers(s);
            *location =
                (vmg_location){VMG_IN_MACHINE, where->size, s->selected.machine_level, address};
            return s->selected.has_machine_level;
        }
        if (!machine_value(s, where->base, &address))
            return false;
    } else {
        vmg_word origin = where->origin == VMG_ORIGIN_RECORD   ? row
                          : where->origin == VMG_ORIGIN_ENGINE ? engine->address
                          : where->origin == VMG_ORIGIN_CONTEXT
                              ? (engine->context_copy ? engine->context_copy : engine->context)
                              : 0;
        if (!origin && where->origin != VMG_ORIGIN_ABSOLUTE)
            return false;
        address = (origin + address) & s->word_mask;
        if (indirect && !vmg_read_word(s, address, &address))
            return false;
    }
    if (indirect && !address)
        return false;
    location->storage = where->steps & VMG_PLACE_ADDRESS ? VMG_IN_CONSTANT : VMG_IN_MEMORY;
    location->at = (address + (vmg_word)(indirect ? where->offset : 0)) & s->word_mask;
    return true;
}

static bool value_at(vmg_session *s, const vmg_location *location, vmg_word *value) {
    if (location->storage == VMG_IN_MEMORY)
        return vmg_read_unsigned(s, location->at, location->size, value);
    if (location->storage == VMG_IN_MACHINE)
        return machine_value(s, location->at, value);
    *value = location->at;
    return true;
}

static __attribute__((noinline)) bool evaluate_slowly(vmg_session *s, const place *where,
                                                      vmg_word row, vmg_word *value) {
    vmg_location location;
    *value = 0;
    return vmg_locate(s, where, row, &location) && value_at(s, &location, value);
}

bool vmg_evaluate(vmg_session *s, const place *where, vmg_word row, vmg_word *value) {
    bool plain_field = where->origin == VMG_ORIGIN_RECORD && !where->steps && row;
    bool known = plain_field
                     ? vmg_read_unsigned(s, (row + where->base) & s->word_mask, where->size, value)
                     : evaluate_slowly(s, where, row, value);
    *value *= where->scale;
    return known;
}

bool vmg_part_value(vmg_session *s, const item *owner, unsigned part, vmg_word row,
                    vmg_word *value) {
    const item *found = vmg_part(owner, part);
    *value = 0;
    return found && vmg_evaluate(s, &found->place, row, value);
}

void vmg_read_name(vmg_session *s, vmg_word address, char *buffer, size_t size) {
    vmg_text text = vmg_text_over(buffer, size);
    if (address && !vmg_read_string(s, address, &text))
        vmg_unreadable(s, address, "a name");
    vmg_mark_cut(&text);
}

void vmg_part_string(vmg_session *s, const item *owner, unsigned part, vmg_word row,
                     vmg_text *text) {
    vmg_word address;
    if (!vmg_part_value(s, owner, part, row, &address))
        return;
    vmg_read_name(s, address, text->data, text->capacity);
    text->length = vmg_length(text->data);
}

vmg_word vmg_as_address(vmg_session *s, const item *described, vmg_word word) {
    if (described->type != VMG_TYPE_OFFSET || described->zone < 0)
        return word;
    zone *area = &s->described.zones[described->zone];
    segment_cursor newest;
    if (!vmg_first_segment(s, area, &newest))
        return 0;
    /* An index of -1 is a common null. */
    vmg_word scale = described->place.scale;
    if (vmg_sign_extend(word / scale, described->place.size) == -1 || word == 0 - scale)
        return 0;
    return (newest.segment.origin + (area->grows_down ? 0 - word : word)) & s->word_mask;
}

void vmg_load_slot(vmg_session *s, vmg_slot *slot, vmg_word address, unsigned size) {
    slot->where = (vmg_location){VMG_IN_MEMORY, size, 0, address};
    slot->missing = vmg_read_unsigned(s, address, size, &slot->word) ? NULL : "unreadable";
}

void vmg_fill_slot(vmg_session *s, const item *described, const place *where, vmg_word row,
                   long long skip, vmg_slot *slot) {
    COPY(slot->name, described->name);
    slot->type = described->type == VMG_TYPE_OFFSET ? VMG_TYPE_POINTER : described->type;
    slot->role = described->role;
    slot->zone = described->zone >= 0 ? described->refers : NULL;
    slot->missing = NULL;
    if (described->broken || !vmg_locate(s, where, row, &slot->where)) {
        slot->where.storage = VMG_NOWHERE;
        slot->missing = "unknown";
        return;
    }
    slot->where.at = (slot->where.at + (vmg_word)skip) & s->word_mask;
    if (!value_at(s, &slot->where, &slot->word))
        slot->missing = "unreadable";
    slot->word = slot->missing ? 0 : vmg_as_address(s, described, slot->word * where->scale);
    /* Writing back what is shown would store the wrong number. */
    if (where->scale != 1 || described->type == VMG_TYPE_OFFSET)
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
}
