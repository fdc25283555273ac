/* Fills a slot or a register from its place. */
#include "machine/machine.h"

vmg_word vmg_as_address(vmg_session *s, const item *described, vmg_word word) {
    if (described->type != VMG_TYPE_OFFSET || described->zone < 0)
        return word;
    zone *area = &s->machine->zones[described->zone];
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
    slot->missing = vmg_fetch(s, address, size, &slot->word) ? NULL : "unreadable";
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
    if (!vmg_value_at(s, &slot->where, &slot->word))
        slot->missing = "unreadable";
    slot->word = slot->missing ? 0 : vmg_as_address(s, described, slot->word * where->scale);
    /* Writing back what is shown would store the wrong number. */
    if (where->scale != 1 || described->type == VMG_TYPE_OFFSET)
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
}
