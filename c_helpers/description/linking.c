/* Resolves the names in a descriptor, and reports its author's mistakes. */
#include "description/description.h"

static bool mistake(vmg_session *s, const item *culprit, const char *complaint, const char *other) {
    static const char *const nouns[VMG_ITEM_KINDS_] = {
        [VMG_ITEM_ZONE] = "zone",         [VMG_ITEM_LABELS] = "label table",
        [VMG_ITEM_REGISTER] = "register", [VMG_ITEM_REGISTERS] = "registers",
        [VMG_ITEM_STACK] = "stack",       [VMG_ITEM_FRAME] = "frame",
        [VMG_ITEM_RECORD] = "record",     [VMG_ITEM_SLOT] = "slot",
        [VMG_ITEM_SLOTS] = "slots",       [VMG_ITEM_TAG] = "tag",
        [VMG_ITEM_PRINTER] = "printer"};
    descriptor *d = s->described;
    d->items[culprit - d->items].broken = true;
    return vmg_problem(s, 0, "descriptor of %s: %s \"%s\" %s%s%s%s", d->record->name,
                       nouns[culprit->kind] ? nouns[culprit->kind] : "item", culprit->name,
                       complaint, other ? " \"" : "", other ? other : "", other ? "\"" : "");
}

static bool has_room(vmg_session *s, const item *added, unsigned count, unsigned limit) {
    if (count < limit)
        return true;
    char complaint[64];
    vmg_text text = VMG_TEXT(complaint);
    vmg_print(&text, "is one too many of its kind: the limit is %u", limit);
    return mistake(s, added, complaint, NULL);
}

static void add_zone(vmg_session *s, const item *described) {
    descriptor *d = s->described;
    const item *like = vmg_part(described, VMG_PART_LIKE);
    if (vmg_zone_index(s, described->name) >= 0)
        mistake(s, described, "is described twice", NULL);
    if (like && vmg_zone_index(s, like->name) < 0)
        mistake(s, described, "is like the unknown zone", like->name);
    if (described->broken || !has_room(s, described, d->zone_count, MAX_ZONES))
        return;
    const item *area = d->zones[d->zone_count++] = described;
    if (!vmg_zone_part(s, area, VMG_PART_START) ||
        !(vmg_zone_part(s, area, VMG_PART_END) || vmg_zone_part(s, area, VMG_PART_SIZE)))
        mistake(s, described, "needs a start, and an end or a size", NULL);
    if (vmg_zone_part(s, area, VMG_PART_OLDER) &&
        !(vmg_zone_part(s, area, VMG_PART_NEXT) && vmg_zone_part(s, area, VMG_PART_NODE_SEGMENT)))
        mistake(s, described, "has older segments but no VMG_NEXT", NULL);
}

static void link_zone_name(vmg_session *s, item *described) {
    if (described->kind == VMG_ITEM_STACK || described->kind == VMG_ITEM_PART)
        return;
    described->zone = (int8_t)(*described->refers ? vmg_zone_index(s, described->refers) : -1);
    bool needs_zone = described->kind != VMG_ITEM_TAG &&
                      (described->type == VMG_TYPE_OFFSET || described->type == VMG_TYPE_SEGMENT ||
                       described->type == VMG_TYPE_SEGMENT_LIST);
    if (described->zone < 0 && (*described->refers || needs_zone))
        mistake(s, described, "names the unknown zone", described->refers);
}

static void add_register(vmg_session *s, const item *described) {
    descriptor *d = s->described;
    if (!has_room(s, described, d->register_count, MAX_REGISTERS))
        return;
    if (described->kind == VMG_ITEM_REGISTER && described->role == VMG_PC)
        d->pc_register = (int)d->register_count;
    d->registers[d->register_count++] = described;
}

static int link_register(vmg_session *s, const item *user, const char *name) {
    const descriptor *d = s->described;
    for (unsigned i = 0; i < d->register_count; i++)
        if (d->registers[i]->kind == VMG_ITEM_REGISTER && vmg_same(d->registers[i]->name, name))
            return (int)i;
    mistake(s, user, "names the unknown register", name);
    return -1;
}

static const item *link_slot(vmg_session *s, const layout *kind, const char *name) {
    for (const item *slot = kind->item; slot < kind->end; slot++)
        if (slot->kind == VMG_ITEM_SLOT && vmg_same(slot->name, name))
            return slot;
    mistake(s, kind->item, "names the unknown slot", name);
    return NULL;
}

static void add_slot(vmg_session *s, layout *kind, const item *slot) {
    const place *where = &slot->place;
    vmg_word size = where->steps & VMG_PLACE_INDIRECT ? s->word_size : where->size;
    vmg_word extent = (uint32_t)kind->item->place.offset;
    vmg_word offset = where->base - kind->item->place.base;
    if (slot->kind == VMG_ITEM_SLOTS) {
        if (kind->row || !where->size)
            mistake(s, slot, "are a second row, or have no size, in frame", kind->item->name);
        kind->row = slot;
    } else {
        if (where->origin == VMG_ORIGIN_RECORD && (offset > extent || size > extent - offset))
            mistake(s, slot, "lies outside its frame", kind->item->name);
        if (!kind->by_role[slot->role])
            kind->by_role[slot->role] = slot;
        kind->fixed_slots++;
        kind->names_itself |= slot->role >= VMG_PROCEDURE && slot->role <= VMG_LINE;
    }
}

static void link_pointer(vmg_session *s, stack *chain, layout *kind, const char *name) {
    int index = link_register(s, kind->item, name);
    while (kind->pointer < chain->pointer_count && chain->registers[kind->pointer] != index)
        kind->pointer++;
    if (kind->pointer == VMG_CURSOR_POINTERS) {
        kind->pointer = 0;
        mistake(s, kind->item, "needs too many registers with", name);
    } else if (kind->pointer == chain->pointer_count) {
        chain->registers[chain->pointer_count++] = index;
    }
}

static void add_layout_part(vmg_session *s, stack *chain, layout *kind, const item *part) {
    if (part->role == VMG_PART_WHEN_SLOT)
        kind->marker = link_slot(s, kind, part->name);
    if (part->role >= VMG_PART_WHEN_SIZE && part->role <= VMG_PART_WHEN_CLASS) {
        if (kind->when)
            mistake(s, kind->item, "has two VMG_WHEN parts", NULL);
        kind->when = part;
    } else if (part->role == VMG_PART_TRANSITION) {
        kind->is_transition = true;
    } else if (part->role == VMG_PART_REGISTER && chain) {
        link_pointer(s, chain, kind, part->name);
    } else if (part->role == VMG_PART_STOP && chain) {
        chain->stop = part;
    } else if (part->role == VMG_PART_RESTORES) {
        if (!has_room(s, kind->item, kind->restore_count, LENGTH(kind->restores)))
            return;
        kind->restores[kind->restore_count].register_index =
            link_register(s, kind->item, part->name);
        kind->restores[kind->restore_count++].slot = link_slot(s, kind, part->refers);
    } else {
        mistake(s, kind->item, "has a part that frames cannot have", NULL);
    }
}

/* Without a decoder, the description itself must say how to get from frame to frame. */
static void check_walkable(vmg_session *s, const layout *kind) {
    if (s->described->first[VMG_ITEM_DECODER] || kind->item->kind != VMG_ITEM_FRAME)
        return;
    bool linked = kind->by_role[VMG_LINK] != NULL;
    bool zone_down =
        kind->item->zone >= 0 && s->described->zones[kind->item->zone]->flags & VMG_GROWS_DOWN;
    bool toward_newer = kind->row && (kind->row->flags & VMG_GROWS_DOWN) == zone_down;
    bool counted =
        kind->by_role[VMG_SLOT_COUNT] || (kind->when && kind->when->role == VMG_PART_WHEN_CLASS);
    if (!linked && (kind->item->zone < 0 || toward_newer ||
                    (kind->when && kind->when->role == VMG_PART_WHEN_SIZE)))
        mistake(s, kind->item, "needs a VMG_LINK slot", NULL);
    else if (kind->row && !counted && (!linked || toward_newer || kind->item->zone < 0))
        mistake(s, kind->item, "needs a VMG_SLOT_COUNT slot for", kind->row->name);
}

/* Returns the last item that belongs to the layout. */
static const item *add_layout(vmg_session *s, stack *chain, const item *described) {
    descriptor *d = s->described;
    const item *end = described + 1;
    while (end->kind == VMG_ITEM_PART || end->kind == VMG_ITEM_SLOT || end->kind == VMG_ITEM_SLOTS)
        end++;
    if (described->kind == VMG_ITEM_FRAME && !chain)
        mistake(s, described, "does not follow a VMG_STACK", NULL);
    if (described->place.offset <= 0)
        mistake(s, described, "has no size", NULL);
    if (has_room(s, described, d->layout_count, MAX_LAYOUTS)) {
        layout *kind = &d->layouts[d->layout_count++];
        *kind = (layout){.item = described, .end = end};
        for (const item *member = described + 1; member < end; member++)
            if (member->kind == VMG_ITEM_PART)
                add_layout_part(s, chain, kind, member);
            else
                add_slot(s, kind, member);
        check_walkable(s, kind);
        if (chain)
            chain->layout_count++;
    }
    for (const item *member = described; member < end; member++) {
        d->items[described - d->items].broken |= member->broken;
        if (chain)
            chain->broken |= member->broken;
    }
    return end - 1;
}

static stack *add_stack(vmg_session *s, const item *described) {
    descriptor *d = s->described;
    if (!has_room(s, described, d->stack_count, MAX_STACKS))
        return NULL;
    stack *chain = &d->stacks[d->stack_count++];
    *chain = (stack){.item = described,
                     .stop = vmg_part(described, VMG_PART_STOP),
                     .first_layout = d->layout_count,
                     .pointer_count = 1,
                     .registers = {-1}};
    if (*described->refers)
        chain->registers[0] = link_register(s, described, described->refers);
    chain->broken = described->broken;
    return chain;
}

static void check_tag(vmg_session *s, const item *tag) {
    uint32_t mask = (uint32_t)tag->place.offset >> 16;
    if (tag->type > VMG_TAG_IS_CONSTANT || tag->role >= 8 * s->word_size)
        mistake(s, tag, "has an impossible form or shift", NULL);
    for (const item *other = vmg_next_item(tag); other; other = vmg_next_item(other)) {
        uint32_t shared = mask & (uint32_t)other->place.offset >> 16;
        if ((((uint32_t)tag->place.offset ^ (uint32_t)other->place.offset) & shared) == 0)
            mistake(s, tag, "overlaps tag", other->name);
    }
    s->described->bad_tags |= tag->broken;
}

static void check_labels(vmg_session *s, const item *table) {
    if (!vmg_part(table, VMG_PART_NAME) || !vmg_part(table, VMG_PART_START) ||
        !(vmg_part(table, VMG_PART_END) || vmg_part(table, VMG_PART_SIZE)))
        mistake(s, table, "needs VMG_NAMED, VMG_START, and VMG_END or VMG_SIZE", NULL);
}

static void link_the_rest(vmg_session *s) {
    stack *chain = NULL;
    for (const item *next = s->described->items; next->kind; next++) {
        if (next->kind == VMG_ITEM_STACK)
            chain = add_stack(s, next);
        else if (next->kind == VMG_ITEM_FRAME || next->kind == VMG_ITEM_RECORD)
            /* A stack's layouts are consecutive, so a record ends them. */
            next = add_layout(s, chain = next->kind == VMG_ITEM_FRAME ? chain : NULL, next);
        else if (next->kind == VMG_ITEM_SLOT || next->kind == VMG_ITEM_SLOTS)
            mistake(s, next, "does not follow a frame or a record", NULL);
        else if (next->kind == VMG_ITEM_FRAGMENTS && chain)
            chain->fragments = next;
        else if (next->kind == VMG_ITEM_TAG)
            check_tag(s, next);
        else if (next->kind == VMG_ITEM_LABELS)
            check_labels(s, next);
    }
}

void vmg_link_descriptor(vmg_session *s) {
    descriptor *d = s->described;
    d->pc_register = -1;
    for (const item *area = d->first[VMG_ITEM_ZONE]; area; area = vmg_next_item(area))
        add_zone(s, area);
    for (item *next = d->items; next->kind; next++) {
        link_zone_name(s, next);
        if (next->kind == VMG_ITEM_REGISTER || next->kind == VMG_ITEM_REGISTERS)
            add_register(s, next);
    }
    link_the_rest(s);
}
