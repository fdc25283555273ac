/* Resolves the names in a descriptor, and reports its author's mistakes. */
#include "description/description.h"

static bool has_room(vmg_session *s, const item *added, unsigned count, unsigned limit) {
    if (count < limit)
        return true;
    char complaint[64];
    vmg_text text = VMG_TEXT(complaint);
    vmg_print(&text, "is one too many of its kind: the limit is %u", limit);
    return vmg_mistake(s, added, complaint, NULL);
}

static void add_zone(vmg_session *s, const item *described) {
    descriptor *d = s->described;
    const item *like = vmg_part(described, VMG_PART_LIKE);
    if (vmg_zone_index(s, described->name) >= 0)
        vmg_mistake(s, described, "is described twice", NULL);
    if (like && vmg_zone_index(s, like->name) < 0)
        vmg_mistake(s, described, "is like the unknown zone", like->name);
    if (described->broken || !has_room(s, described, d->zone_count, MAX_ZONES))
        return;
    const item *area = d->zones[d->zone_count++] = described;
    if (!vmg_zone_part(s, area, VMG_PART_START) ||
        !(vmg_zone_part(s, area, VMG_PART_END) || vmg_zone_part(s, area, VMG_PART_SIZE)))
        vmg_mistake(s, described, "needs a start, and an end or a size", NULL);
    if (vmg_zone_part(s, area, VMG_PART_OLDER) &&
        !(vmg_zone_part(s, area, VMG_PART_NEXT) && vmg_zone_part(s, area, VMG_PART_NODE_SEGMENT)))
        vmg_mistake(s, described, "has older segments but no VMG_NEXT", NULL);
}

static void link_zone_name(vmg_session *s, item *described) {
    if (described->kind == VMG_ITEM_STACK || described->kind == VMG_ITEM_PART ||
        described->kind == VMG_ITEM_OPCODE || described->kind == VMG_ITEM_OPERAND ||
        vmg_names_object(described))
        return;
    described->zone = (int8_t)(*described->refers ? vmg_zone_index(s, described->refers) : -1);
    bool needs_zone = described->kind != VMG_ITEM_TAG &&
                      (described->type == VMG_TYPE_OFFSET || described->type == VMG_TYPE_SEGMENT ||
                       described->type == VMG_TYPE_SEGMENT_LIST);
    if (described->zone < 0 && (*described->refers || needs_zone))
        vmg_mistake(s, described, "names the unknown zone", described->refers);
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
    vmg_mistake(s, user, "names the unknown register", name);
    return -1;
}

static const item *link_slot(vmg_session *s, const layout *kind, const char *name) {
    for (const item *slot = kind->item; slot < kind->end; slot++)
        if (slot->kind == VMG_ITEM_SLOT && vmg_same(slot->name, name))
            return slot;
    vmg_mistake(s, kind->item, "names the unknown slot", name);
    return NULL;
}

static void check_stride(vmg_session *s, const item *row) {
    if (row->flags & VMG_INSIDE_ELEMENT_)
        vmg_mistake(s, row, "step by one member of each element: use VMG_ARRAY and VMG_HOLDS",
                    NULL);
    if (row->flags & VMG_INSIDE_STRUCT_)
        vmg_note(s,
                 "descriptor of %s: slots \"%s\" step by %u bytes through a larger struct. For an "
                 "array of those use VMG_ARRAY; for words after one, VMG_THROUGH_OFFSET",
                 s->described->record->name, row->name, row->place.size);
}

static void add_slot(vmg_session *s, layout *kind, const item *slot) {
    const place *where = &slot->place;
    vmg_word size = where->steps & VMG_PLACE_INDIRECT ? s->word_size : where->size;
    vmg_word extent = (uint32_t)kind->item->place.offset;
    vmg_word offset = where->base - kind->item->place.base;
    if (slot->kind == VMG_ITEM_SLOTS) {
        if (kind->row || !where->size)
            vmg_mistake(s, slot, "are a second row, or have no size, in frame", kind->item->name);
        check_stride(s, slot);
        kind->row = slot;
    } else {
        if (where->origin == VMG_ORIGIN_RECORD && (offset > extent || size > extent - offset))
            vmg_mistake(s, slot, "lies outside its frame", kind->item->name);
        if (!kind->by_role[slot->role])
            kind->by_role[slot->role] = slot;
        kind->fixed_slots++;
        kind->names_itself |= slot->role >= VMG_PROCEDURE && slot->role <= VMG_LINE;
        kind->has_objects |= slot->type > VMG_TYPE_SEGMENT_LIST && slot->type < VMG_TYPE_DECODED;
        kind->has_objects |= slot->role == VMG_PROCEDURE && slot->type >= VMG_TYPE_CODE &&
                             slot->type <= VMG_TYPE_VALUE;
    }
}

static void link_pointer(vmg_session *s, stack *chain, layout *kind, const char *name) {
    int index = link_register(s, kind->item, name);
    while (kind->pointer < chain->pointer_count && chain->registers[kind->pointer] != index)
        kind->pointer++;
    if (kind->pointer == VMG_CURSOR_POINTERS) {
        kind->pointer = 0;
        vmg_mistake(s, kind->item, "needs too many registers with", name);
    } else if (kind->pointer == chain->pointer_count) {
        chain->registers[chain->pointer_count++] = index;
    }
}

static bool is_read_where_used(const item *part) {
    const item *last = part;
    while (last->kind == VMG_ITEM_PART && last->role != VMG_PART_WINDOW)
        last--;
    if (vmg_is_part_of_rows(part->role))
        return last->kind == VMG_ITEM_ROWS ||
               (last->kind == VMG_ITEM_PART && part->role == VMG_PART_FIRST_NUMBER);
    return (part->role >= VMG_PART_LET && part->role <= VMG_PART_TAG) ||
           (part->role >= VMG_PART_LAGS && part->role <= VMG_PART_REGISTERS);
}

static void add_layout_part(vmg_session *s, stack *chain, layout *kind, const item *part) {
    if (part->role == VMG_PART_WHEN_SLOT)
        kind->marker = link_slot(s, kind, part->name);
    if ((part->role >= VMG_PART_WHEN_SIZE && part->role <= VMG_PART_WHEN_CLASS) ||
        part->role == VMG_PART_WHEN) {
        if (kind->when)
            vmg_mistake(s, kind->item, "has two VMG_WHEN parts", NULL);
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
    } else if (part->role == VMG_PART_WINDOW) {
        kind->window = part;
        kind->has_objects = true;
    } else if (!is_read_where_used(part)) {
        vmg_mistake(s, kind->item, "has a part that frames cannot have", NULL);
    }
}

static void add_rows(vmg_session *s, layout *kind, const item *rows) {
    kind->has_objects = true;
    if (rows->role != VMG_ROWS_ARE_CHILDREN)
        vmg_mistake(s, rows, "belongs to a kind of object, which VMG_RUNS then leads to", NULL);
    else if (!*rows->name && !vmg_part(rows, VMG_PART_KEY))
        vmg_mistake(s, rows, "need a name, or VMG_KEYED_BY", NULL);
    else
        vmg_check_rows(s, rows);
}

static bool has_position(const descriptor *d, const layout *kind) {
    const item *position = kind->by_role[VMG_PC] ? kind->by_role[VMG_PC]
                           : d->pc_register >= 0 ? d->registers[d->pc_register]
                                                 : NULL;
    const item *runs = kind->by_role[VMG_PROCEDURE];
    return position && vmg_is_position(position) && runs && runs->type != VMG_TYPE_CODE &&
           kind->has_objects;
}

static void check_window_and_position(vmg_session *s, const stack *chain, const layout *kind) {
    const descriptor *d = s->described;
    const item *engines = d->first[VMG_ITEM_ENGINES];
    const item *runs = kind->by_role[VMG_PROCEDURE];
    const item *position = kind->by_role[VMG_PC];
    if (!kind->window != !vmg_member_of(kind->item, VMG_ITEM_PART, VMG_PART_WINDOW_TOP))
        vmg_mistake(s, kind->item, "needs both VMG_WINDOW and VMG_WINDOW_TOP", NULL);
    if (kind->window && (!chain || chain->pointer_count == VMG_CURSOR_POINTERS))
        vmg_mistake(s, kind->item, "has a window, so it must be on a stack of at most 3 registers",
                    NULL);
    if (position && vmg_is_position(position) && !runs)
        vmg_mistake(s, kind->item, "has a position in bytecode, so VMG_RUNS must say whose", NULL);
    if (position && !vmg_is_position(position) && runs && runs->type != VMG_TYPE_CODE &&
        runs->type > VMG_TYPE_STRING && runs->type < VMG_TYPE_DECODED)
        vmg_mistake(s, position, "is in an object's bytecode: use VMG_POSITION", NULL);
    if (chain && *kind->item->refers && engines &&
        (vmg_part(engines, VMG_PART_RESUMER) || vmg_part(engines, VMG_PART_RESUMED)))
        vmg_mistake(s, kind->item, "may be another coroutine's, so its zone must be \"\"", NULL);
}

/* Without a decoder, the description itself must say how to get from frame to frame. */
static void check_walkable(vmg_session *s, const stack *chain, const layout *kind) {
    if (s->described->first[VMG_ITEM_DECODER] || kind->item->kind != VMG_ITEM_FRAME)
        return;
    bool linked = kind->by_role[VMG_LINK] || (chain && chain->is_array);
    bool zone_down =
        kind->item->zone >= 0 && s->described->zones[kind->item->zone]->flags & VMG_GROWS_DOWN;
    bool toward_newer = kind->row && (kind->row->flags & VMG_GROWS_DOWN) == zone_down;
    bool counted =
        kind->by_role[VMG_SLOT_COUNT] || (kind->when && kind->when->role == VMG_PART_WHEN_CLASS);
    if (!linked && (kind->item->zone < 0 || toward_newer ||
                    (kind->when && kind->when->role == VMG_PART_WHEN_SIZE)))
        vmg_mistake(s, kind->item, "needs a VMG_LINK slot", NULL);
    else if (kind->row && !counted && (!linked || toward_newer || kind->item->zone < 0))
        vmg_mistake(s, kind->item, "needs a VMG_SLOT_COUNT slot for", kind->row->name);
}

/* Returns the last item that belongs to the layout. */
static const item *add_layout(vmg_session *s, stack *chain, const item *described) {
    descriptor *d = s->described;
    const item *end = described + 1;
    while (vmg_is_member(end))
        end++;
    if (described->kind == VMG_ITEM_FRAME && !chain)
        vmg_mistake(s, described, "does not follow a VMG_STACK", NULL);
    if (described->place.offset <= 0)
        vmg_mistake(s, described, "has no size", NULL);
    if (has_room(s, described, d->layout_count, MAX_LAYOUTS)) {
        layout *kind = &d->layouts[d->layout_count++];
        *kind = (layout){.item = described, .end = end};
        for (const item *member = described + 1; member < end; member++)
            if (member->kind == VMG_ITEM_PART)
                add_layout_part(s, chain, kind, member);
            else if (member->kind == VMG_ITEM_ROWS)
                add_rows(s, kind, member);
            else
                add_slot(s, kind, member);
        kind->has_objects |= chain && chain->is_array;
        kind->runs_bytecode = has_position(d, kind);
        check_walkable(s, chain, kind);
        check_window_and_position(s, chain, kind);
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

static bool starts_at_field(const item *array) {
    const item *start = vmg_part(array, VMG_PART_START);
    return (start && start->place.origin == VMG_ORIGIN_RECORD) ||
           vmg_part(array, VMG_PART_COUNT)->place.origin == VMG_ORIGIN_RECORD;
}

static stack *add_stack(vmg_session *s, const item *described) {
    descriptor *d = s->described;
    if (!has_room(s, described, d->stack_count, MAX_STACKS))
        return NULL;
    stack *chain = &d->stacks[d->stack_count++];
    *chain = (stack){.item = described,
                     .stop = vmg_part(described, VMG_PART_STOP),
                     .is_array = vmg_part(described, VMG_PART_STRIDE) != NULL,
                     .first_layout = d->layout_count,
                     .pointer_count = 1,
                     .registers = {-1}};
    if (*described->refers)
        chain->registers[0] = link_register(s, described, described->refers);
    if (chain->is_array != (vmg_part(described, VMG_PART_COUNT) != NULL))
        vmg_mistake(s, described, "needs both VMG_FRAME_ARRAY and VMG_COUNT", NULL);
    else if (chain->is_array && *described->refers)
        vmg_mistake(s, described, "is an array, so its register must be \"\"", NULL);
    else if (chain->is_array && starts_at_field(described))
        vmg_mistake(s, described,
                    "is in no record: for VMG_FIELD use VMG_ENGINE_FIELD or VMG_CONTEXT_FIELD",
                    NULL);
    chain->broken = described->broken;
    return chain;
}

static void check_tag(vmg_session *s, const item *tag) {
    uint32_t mask = (uint32_t)tag->place.offset >> 16;
    if (tag->type > VMG_TAG_IS_CONSTANT || tag->role >= 8 * s->word_size)
        vmg_mistake(s, tag, "has an impossible form or shift", NULL);
    for (const item *other = vmg_next_item(tag); other; other = vmg_next_item(other)) {
        uint32_t shared = mask & (uint32_t)other->place.offset >> 16;
        if ((((uint32_t)tag->place.offset ^ (uint32_t)other->place.offset) & shared) == 0)
            vmg_mistake(s, tag, "overlaps tag", other->name);
    }
    s->described->bad_tags |= tag->broken;
}

static void check_labels(vmg_session *s, const item *table) {
    if (!vmg_part(table, VMG_PART_NAME) || !vmg_part(table, VMG_PART_START) ||
        !(vmg_part(table, VMG_PART_END) || vmg_part(table, VMG_PART_SIZE)))
        vmg_mistake(s, table, "needs VMG_NAMED, VMG_START, and VMG_END or VMG_SIZE", NULL);
}

static void link_the_rest(vmg_session *s) {
    stack *chain = NULL;
    for (const item *next = s->described->items; next->kind; next++) {
        if (next->kind == VMG_ITEM_STACK)
            chain = add_stack(s, next);
        else if (next->kind == VMG_ITEM_FRAME || next->kind == VMG_ITEM_RECORD)
            /* A stack's layouts are consecutive, so a record ends them. */
            next = add_layout(s, chain = next->kind == VMG_ITEM_FRAME ? chain : NULL, next);
        else if (next->kind == VMG_ITEM_OBJECT)
            while (vmg_is_member(next + 1))
                next++;
        else if (next->kind != VMG_ITEM_PART && vmg_is_member(next))
            vmg_mistake(s, next, "does not follow a frame or a record", NULL);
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
    vmg_link_places(s);
    vmg_link_objects(s);
    for (const item *area = d->first[VMG_ITEM_ZONE]; area; area = vmg_next_item(area))
        add_zone(s, area);
    for (item *next = d->items; next->kind; next++) {
        link_zone_name(s, next);
        if (next->kind == VMG_ITEM_REGISTER || next->kind == VMG_ITEM_REGISTERS)
            add_register(s, next);
    }
    link_the_rest(s);
}
