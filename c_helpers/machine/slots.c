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

/* A slot that already has a payload's place becomes a tagged value. */
static void add_tag(vmg_session *s, const item *tag, const place_scope *scope, vmg_slot *slot) {
    vmg_word ignored;
    slot->type = VMG_TYPE_TAGGED;
    if (!vmg_locate_in(s, &tag->place, scope, &slot->where_high) ||
        !vmg_value_at(s, &slot->where_high, &ignored))
        slot->missing = "unreadable";
}

void vmg_load_value(vmg_session *s, vmg_slot *slot, vmg_word address) {
    const item *values = s->described->first[VMG_ITEM_VALUES];
    slot->type = VMG_TYPE_VALUE;
    slot->zone = NULL;
    address &= s->word_mask;
    if (!address || (values && values->broken)) {
        slot->where = (vmg_location){VMG_NOWHERE, 0, 0, 0};
        slot->missing = address ? "unknown" : "unset";
    } else if (vmg_has_tagged_values(s)) {
        const place *payload = &vmg_part(values, VMG_PART_PAYLOAD)->place;
        vmg_load_slot(s, slot, address + payload->base, payload->size);
        add_tag(s, vmg_part(values, VMG_PART_TAG), &(place_scope){.record = address}, slot);
    } else {
        vmg_load_slot(s, slot, address, (unsigned)vmg_value_size(s));
    }
}

static void begin_slot(const item *described, vmg_slot *slot) {
    COPY(slot->name, described->name);
    slot->type = described->type == VMG_TYPE_OFFSET       ? VMG_TYPE_POINTER
                 : !vmg_is_position(described)            ? described->type
                 : described->type < VMG_TYPE_THIS_OFFSET ? VMG_TYPE_RAW
                                                          : VMG_TYPE_UNSIGNED;
    slot->role = described->kind == VMG_ITEM_PART ? VMG_PLAIN : described->role;
    bool names_kind = described->type == VMG_TYPE_OBJECT && *described->refers;
    slot->zone = described->zone >= 0 || names_kind ? described->refers : NULL;
    slot->missing = NULL;
}

static void end_slot(vmg_session *s, const item *described, bool is_located, vmg_word scale,
                     const place_scope *scope, vmg_slot *slot) {
    if (!is_located) {
        slot->where.storage = VMG_NOWHERE;
        slot->missing = "unknown";
        return;
    }
    if (!vmg_value_at(s, &slot->where, &slot->word))
        slot->missing = "unreadable";
    slot->word = slot->missing ? 0 : vmg_as_address(s, described, slot->word * scale);
    if (described->type == VMG_TYPE_VALUE_AT && !slot->missing)
        vmg_load_value(s, slot, slot->word);
    else if (described->type == VMG_TYPE_VALUE && vmg_tag_after(described))
        add_tag(s, vmg_tag_after(described), scope, slot);
    /* Writing back what is shown would store the wrong number. */
    else if (scale != 1 || described->type == VMG_TYPE_OFFSET)
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
}

void vmg_fill_slot(vmg_session *s, const item *described, const place *where, vmg_word row,
                   long long skip, vmg_slot *slot) {
    begin_slot(described, slot);
    bool is_located = !described->broken && vmg_locate(s, where, row, &slot->where);
    if (is_located && skip)
        slot->where.at = (slot->where.at + (vmg_word)skip) & s->word_mask;
    end_slot(s, described, is_located, where->scale, &(place_scope){.record = row, .owner = row},
             slot);
}

bool vmg_fill_from_row(vmg_session *s, const owned_rows *row, unsigned part, vmg_slot *slot) {
    const item *described = vmg_part(row->rows, part);
    if (!described && part != VMG_PART_HOLDS)
        return false;
    clear(slot);
    if (described) {
        begin_slot(described, slot);
        end_slot(s, described, vmg_locate_in(s, &described->place, &row->scope, &slot->where), 1,
                 &row->scope, slot);
    } else {
        vmg_load_value(s, slot, row->scope.record);
    }
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "%s%llu", row->rows->name, row->scope.index + vmg_first_number(row->rows));
    return true;
}
