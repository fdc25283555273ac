/* Reads a descriptor's items out of the target. */
#include "description/description.h"

enum { PLACE_OFFSET = offsetof(vmg_item, place), PLACE_TAIL = 8 };

static void decode_item(const vmg_session *s, const unsigned char *bytes, item *decoded) {
    *decoded =
        (item){.kind = bytes[0], .type = bytes[1], .role = bytes[2], .flags = bytes[3], .zone = -1};
    copy_bytes(decoded->name, bytes + offsetof(vmg_item, text), sizeof(((vmg_item *)0)->text));
    decoded->refers = decoded->name + vmg_length(decoded->name) + 1;
    const unsigned char *tail = bytes + PLACE_OFFSET + s->word_size;
    place *where = &decoded->place;
    *where = (place){.base = vmg_unpack(s, bytes + PLACE_OFFSET, s->word_size),
                     .offset = (int32_t)vmg_sign_extend(vmg_unpack(s, tail, 4), 4),
                     .origin = tail[4],
                     .steps = tail[5],
                     .size = tail[6],
                     .scale = tail[7]};
    bool is_layout = decoded->kind == VMG_ITEM_FRAME || decoded->kind == VMG_ITEM_RECORD;
    if (where->origin != VMG_ORIGIN_ABSOLUTE || is_layout)
        where->base = (vmg_word)vmg_sign_extend(where->base, s->word_size);
}

static bool has_known_numbers(const item *decoded) {
    unsigned origin = decoded->place.origin;
    bool is_part = decoded->kind == VMG_ITEM_PART;
    return (origin <= VMG_ORIGIN_CONSTANT || origin - VMG_ORIGIN_NAMED < MAX_NAMED_STEPS) &&
           (decoded->kind != VMG_ITEM_ROWS || decoded->role <= VMG_ROWS_ARE_LOCALS) &&
           (decoded->kind != VMG_ITEM_OPERAND || decoded->type <= VMG_AS_NOTHING) &&
           (!is_part || decoded->role != VMG_PART_LET || decoded->type < MAX_NAMED_STEPS) &&
           (!is_part || decoded->role != VMG_PART_OPERATION || decoded->type < VMG_OPS_);
}

static bool is_well_formed(const item *decoded) {
    const place *where = &decoded->place;
    bool has_role = decoded->kind == VMG_ITEM_SLOT || decoded->kind == VMG_ITEM_REGISTER;
    return decoded->kind && decoded->kind < VMG_ITEM_KINDS_ && where->size <= 8 && where->scale &&
           has_known_numbers(decoded) && where->steps <= (VMG_PLACE_INDIRECT | VMG_PLACE_ADDRESS) &&
           (!has_role || decoded->role < VMG_ROLES_) &&
           (decoded->kind != VMG_ITEM_PART || (decoded->role && decoded->role < VMG_PARTS_));
}

/* After damage, keeps what cannot have lost a part or a slot to it. */
static unsigned whole_items(const item *items, unsigned count) {
    while (count && (vmg_is_member(&items[count - 1]) || items[count - 1].kind == VMG_ITEM_FRAME ||
                     items[count - 1].kind == VMG_ITEM_FRAGMENTS ||
                     items[count - 1].kind == VMG_ITEM_SIDE_STACK))
        count--;
    return count ? count - 1 : 0;
}

static unsigned read_items(vmg_session *s, const record *entry) {
    size_t size = PLACE_OFFSET + s->word_size + PLACE_TAIL;
    item *items = s->described->items;
    for (unsigned i = 0; i < entry->count; i++) {
        unsigned char bytes[PLACE_OFFSET + 8 + PLACE_TAIL];
        vmg_word address = entry->payload + i * size;
        bool readable = vmg_read(s, address, bytes, size);
        if (readable)
            decode_item(s, bytes, &items[i]);
        if (!readable || !is_well_formed(&items[i])) {
            vmg_problem(s, address, "the descriptor of %s is %s from item %u on", entry->name,
                        readable ? "damaged" : "unreadable", i);
            return whole_items(items, i);
        }
    }
    return (unsigned)entry->count;
}

static bool read_constants(vmg_session *s) {
    descriptor *d = s->described;
    const item *constants = d->first[VMG_ITEM_CONSTANTS];
    if (!constants)
        return true;
    if (constants->place.offset < 0 || constants->place.offset > MAX_CONSTANTS)
        return vmg_refuse(s, "The descriptor of %s has %d constants; the limit is %d.",
                          d->record->name, constants->place.offset, MAX_CONSTANTS);
    d->constant_count = (unsigned)constants->place.offset;
    for (unsigned i = 0; i < d->constant_count; i++)
        if (!vmg_read_word(s, constants->place.base + (vmg_word)i * s->word_size, &d->constants[i]))
            return vmg_refuse(s, "Cannot read the constants of %s at 0x%llx.", d->record->name,
                              constants->place.base);
    return true;
}

bool vmg_load_descriptor(vmg_session *s, const record *entry) {
    descriptor *d = s->described;
    clear_until(d, items);
    d->record = entry;
    d->items[0].kind = 0;
    if (entry->count > MAX_ITEMS)
        return vmg_refuse(s, "The descriptor of %s has %llu items; the limit is %d.", entry->name,
                          entry->count, MAX_ITEMS);
    d->item_count = read_items(s, entry);
    d->items[d->item_count].kind = 0;
    if (!d->item_count)
        return vmg_refuse(s, "The descriptor of %s is damaged or unreadable at 0x%llx.",
                          entry->name, entry->payload);
    for (unsigned i = d->item_count; i-- > 0;)
        d->first[d->items[i].kind] = &d->items[i];
    vmg_link_descriptor(s);
    return read_constants(s);
}
