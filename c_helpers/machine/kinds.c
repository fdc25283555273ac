/* The kind of a described value, and of the object that it points to. */
#include "machine/objects.h"

enum { MOST_BOXES = 8 };

static bool ends_as(resolved *found, value_state state) {
    found->state = state;
    return state == IS_SOUND;
}

static bool resolve_tag(vmg_session *s, const vmg_slot *slot, resolved *found) {
    bool is_tagged = slot->type == VMG_TYPE_TAGGED;
    const item *kind = s->described->first[VMG_ITEM_VALUE_KIND];
    vmg_location payload;
    found->tag = slot->word;
    if (s->described->bad_tags || is_tagged != vmg_has_tagged_values(s))
        return ends_as(found, IS_UNDESCRIBED);
    if (is_tagged && !vmg_value_at(s, &slot->where_high, &found->tag))
        return ends_as(found, IS_UNREADABLE);
    while (kind && (found->tag & vmg_wide_number(kind)) != vmg_wide_number(vmg_tag_after(kind)))
        kind = vmg_next_item(kind);
    if (!kind)
        return ends_as(found, s->described->first[VMG_ITEM_TAG] ? IS_UNDESCRIBED : HAS_BAD_TAG);
    place_scope scope = {.word = is_tagged ? slot->word : slot->word & ~vmg_wide_number(kind),
                         .word_size = slot->where.size};
    found->kind = kind;
    found->type = kind->type;
    if (!vmg_locate_in(s, &vmg_part(kind, VMG_PART_PAYLOAD)->place, &scope, &payload) ||
        !vmg_value_at(s, &payload, &found->word))
        return ends_as(found, IS_UNREADABLE);
    found->size = payload.size;
    return true;
}

static bool has_tag(vmg_session *s, const item *kind, vmg_word tag) {
    const item *own = vmg_tag_after(kind);
    vmg_word wanted;
    return own && !kind->broken && vmg_evaluate(s, &own->place, 0, &wanted) && wanted == tag;
}

static bool resolve_header(vmg_session *s, const char *name, resolved *found) {
    const item *header = s->described->first[VMG_ITEM_OBJECT_TAG];
    const item *kind = name && *name ? vmg_item_named(s, VMG_ITEM_OBJECT, name) : NULL;
    found->word &= s->word_mask;
    if (!found->word)
        return true;
    if (kind ? kind->broken : !header)
        return ends_as(found, IS_UNDESCRIBED);
    if (!kind || vmg_tag_after(kind)) {
        vmg_word failed_reads = s->found.failed_reads;
        if (!vmg_evaluate(s, &header->place, found->word, &found->tag))
            return ends_as(found,
                           failed_reads == s->found.failed_reads ? HAS_BAD_HEADER : IS_UNREADABLE);
        if (kind && !has_tag(s, kind, found->tag))
            return ends_as(found, HAS_BAD_HEADER);
    }
    for (const item *next = s->described->first[VMG_ITEM_OBJECT]; next && !kind;
         next = vmg_next_item(next))
        kind = has_tag(s, next, found->tag) ? next : NULL;
    found->object = kind;
    return ends_as(found, kind ? IS_SOUND : HAS_BAD_HEADER);
}

bool vmg_resolve_once(vmg_session *s, const vmg_slot *slot, resolved *found) {
    const descriptor *d = s->described;
    bool is_value = slot->type == VMG_TYPE_VALUE || slot->type == VMG_TYPE_TAGGED;
    *found = (resolved){.type = slot->type, .size = slot->where.size, .word = slot->word};
    if (slot->missing)
        return ends_as(found, IS_UNREADABLE);
    if (is_value && !d->first[VMG_ITEM_VALUE_KIND]) {
        if (!d->first[VMG_ITEM_OBJECT_TAG] || d->first[VMG_ITEM_TAG])
            return ends_as(found, IS_UNDESCRIBED);
        found->type = VMG_TYPE_OBJECT;
        return resolve_header(s, NULL, found);
    }
    return (!is_value || resolve_tag(s, slot, found)) &&
           (found->type != VMG_TYPE_OBJECT ||
            resolve_header(s, is_value ? found->kind->refers : slot->zone, found));
}

bool vmg_resolve(vmg_session *s, const vmg_slot *slot, resolved *found) {
    vmg_slot inner;
    for (unsigned boxes = 0; vmg_resolve_once(s, slot, found); boxes++, slot = &inner) {
        const item *content =
            found->object ? vmg_member_of(found->object, VMG_ITEM_PART, VMG_PART_STANDS_FOR) : NULL;
        if (found->type == VMG_TYPE_VALUE_AT) {
            clear(&inner);
            vmg_load_value(s, &inner, found->word);
        } else if (content) {
            clear(&inner);
            vmg_fill_slot(s, content, &content->place, found->word, 0, &inner);
        }
        if ((!content && found->type != VMG_TYPE_VALUE_AT) || boxes == MOST_BOXES)
            return true;
    }
    return false;
}

bool vmg_field_of(vmg_session *s, const item *kind, vmg_word address, unsigned role,
                  vmg_slot *slot) {
    const item *field = vmg_member_of(kind, VMG_ITEM_SLOT, role);
    clear(slot);
    if (field)
        vmg_fill_slot(s, field, &field->place, address, 0, slot);
    return field && !slot->missing;
}

bool vmg_called_by(vmg_session *s, resolved *object) {
    vmg_slot name;
    return object->object && vmg_field_of(s, object->object, object->word, VMG_PROCEDURE, &name) &&
           vmg_resolve(s, &name, object);
}

vmg_word vmg_object_size(vmg_session *s, const resolved *object) {
    const item *extra = vmg_member_of(object->object, VMG_ITEM_PART, VMG_PART_EXTRA_BYTES);
    vmg_word bytes = 0;
    if (extra)
        vmg_evaluate(s, &extra->place, object->word, &bytes);
    return (uint32_t)object->object->place.offset + bytes;
}

const char *vmg_object_kind(vmg_session *s, const vmg_slot *value, vmg_word *address) {
    resolved found;
    bool is_object = vmg_resolve(s, value, &found) && found.object;
    *address = is_object ? found.word : 0;
    return is_object ? found.object->name : "";
}

bool vmg_object_field(vmg_session *s, const vmg_slot *value, const char *name, vmg_slot *field) {
    resolved found;
    clear(field);
    if (!vmg_resolve(s, value, &found) || !found.object)
        return false;
    for (const item *member = found.object + 1; vmg_is_member(member); member++) {
        if (member->kind == VMG_ITEM_SLOT && vmg_same(member->name, name)) {
            vmg_fill_slot(s, member, &member->place, found.word, 0, field);
            return !field->missing;
        }
    }
    return false;
}
