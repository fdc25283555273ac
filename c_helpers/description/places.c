/* Evaluates places. */
#include "description/description.h"

static bool machine_value(vmg_session *s, vmg_word number, vmg_word *value) {
    unsigned level;
    *value = 0;
    return s->described->origins.machine_level(s, &level) &&
           vmg_machine_register(s, level, (unsigned)number, value);
}

/* A place that is an address, not a location, comes out as a constant. */
bool vmg_locate(vmg_session *s, const place *where, vmg_word row, vmg_location *location) {
    const origins *from = &s->described->origins;
    bool indirect = where->steps & VMG_PLACE_INDIRECT;
    vmg_word address = where->base;
    if (where->steps & PLACE_IS_COMPUTED)
        return vmg_locate_in(s, where, &(place_scope){.record = row, .owner = row}, location);
    *location = (vmg_location){VMG_NOWHERE, where->size, 0, 0};
    if (where->origin == VMG_ORIGIN_MACHINE) {
        if (!indirect) {
            *location = (vmg_location){VMG_IN_MACHINE, where->size, 0, address};
            return from->machine_level(s, &location->level);
        }
        if (!machine_value(s, where->base, &address))
            return false;
    } else {
        vmg_word origin = where->origin == VMG_ORIGIN_RECORD    ? row
                          : where->origin == VMG_ORIGIN_ENGINE  ? from->engine
                          : where->origin == VMG_ORIGIN_CONTEXT ? from->context
                                                                : 0;
        if (!origin && where->origin != VMG_ORIGIN_ABSOLUTE)
            return false;
        address = (origin + address) & s->word_mask;
        if (indirect && !vmg_fetch_word(s, address, &address))
            return false;
    }
    if (indirect && !address)
        return false;
    location->storage = where->steps & VMG_PLACE_ADDRESS ? VMG_IN_CONSTANT : VMG_IN_MEMORY;
    location->at = (address + (vmg_word)(indirect ? where->offset : 0)) & s->word_mask;
    return true;
}

bool vmg_value_at(vmg_session *s, const vmg_location *location, vmg_word *value) {
    if (location->storage == VMG_IN_MEMORY)
        return vmg_fetch(s, location->at, location->size, value);
    if (location->storage == VMG_IN_MACHINE)
        return machine_value(s, location->at, value);
    *value = location->at;
    return true;
}

static __attribute__((noinline)) bool evaluate_slowly(vmg_session *s, const place *where,
                                                      vmg_word row, vmg_word *value) {
    vmg_location location;
    *value = 0;
    return vmg_locate(s, where, row, &location) && vmg_value_at(s, &location, value);
}

bool vmg_evaluate(vmg_session *s, const place *where, vmg_word row, vmg_word *value) {
    bool plain_field = where->origin == VMG_ORIGIN_RECORD && !where->steps && row;
    bool known = plain_field ? vmg_fetch(s, (row + where->base) & s->word_mask, where->size, value)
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

void vmg_part_string(vmg_session *s, const item *owner, unsigned part, vmg_word row,
                     vmg_text *text) {
    vmg_word address;
    if (!vmg_part_value(s, owner, part, row, &address))
        return;
    vmg_read_name(s, address, text->data, text->capacity);
    text->length = vmg_length(text->data);
}
