/* Looks things up in a descriptor. */
#include "description/description.h"

vmg_word vmg_constant(const vmg_session *s, unsigned index) {
    return index < s->described->constant_count ? s->described->constants[index] : 0;
}

void vmg_set_constant(vmg_session *s, unsigned index, vmg_word value) {
    descriptor *d = s->described;
    if (index >= MAX_CONSTANTS)
        return;
    while (d->constant_count <= index)
        d->constants[d->constant_count++] = 0;
    d->constants[index] = value;
}

const item *vmg_part(const item *owner, unsigned part) {
    for (const item *next = owner + 1; next->kind == VMG_ITEM_PART; next++)
        if (next->role == part)
            return next;
    return NULL;
}

const item *vmg_next_item(const item *previous) {
    for (const item *next = previous + 1; next->kind; next++)
        if (next->kind == previous->kind)
            return next;
    return NULL;
}

const item *vmg_item_named(const vmg_session *s, unsigned kind, const char *name) {
    const item *each = s->described->first[kind];
    while (each && !vmg_same(each->name, name))
        each = vmg_next_item(each);
    return each;
}

const item *vmg_member_of(const item *owner, unsigned kind, unsigned role) {
    for (const item *next = owner + 1; vmg_is_member(next); next++)
        if (next->kind == kind && next->role == role && !next->broken)
            return next;
    return NULL;
}

const item *vmg_tag_after(const item *each) {
    const item *next = each + 1 + each->place.operation_count;
    return next->kind == VMG_ITEM_PART && next->role == VMG_PART_TAG ? next : NULL;
}

bool vmg_has_tagged_values(const vmg_session *s) {
    const item *values = s->described->first[VMG_ITEM_VALUES];
    return values && vmg_part(values, VMG_PART_PAYLOAD) && vmg_part(values, VMG_PART_TAG);
}

vmg_word vmg_value_size(const vmg_session *s) {
    const item *values = s->described->first[VMG_ITEM_VALUES];
    return values && !values->broken ? values->place.base : s->word_size;
}

vmg_word vmg_first_number(const item *owner) {
    const item *first = vmg_part(owner, VMG_PART_FIRST_NUMBER);
    return first ? first->place.base : 0;
}

int vmg_zone_index(const vmg_session *s, const char *name) {
    for (unsigned i = 0; i < s->described->zone_count; i++)
        if (vmg_same(s->described->zones[i]->name, name))
            return (int)i;
    return -1;
}

const stack *vmg_stack_with_role(const vmg_session *s, unsigned role) {
    for (unsigned i = 0; i < s->described->stack_count; i++)
        if (s->described->stacks[i].item->role == role)
            return &s->described->stacks[i];
    return NULL;
}

int vmg_layout_named(const vmg_session *s, const char *name) {
    for (unsigned i = 0; i < s->described->layout_count; i++)
        if (vmg_same(s->described->layouts[i].item->name, name))
            return (int)i;
    return -1;
}

const item *vmg_zone_part(const vmg_session *s, const item *area, unsigned part) {
    /* Linking admits only likenesses to earlier zones, so this ends. */
    for (;;) {
        const item *found = vmg_part(area, part);
        const item *like = vmg_part(area, VMG_PART_LIKE);
        if (found || !like)
            return found;
        area = s->described->zones[vmg_zone_index(s, like->name)];
    }
}
