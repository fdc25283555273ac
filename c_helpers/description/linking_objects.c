/* Checks the items of vmglass_objects.h, and resolves the names in them. */
#include "description/description.h"

static bool has_type(const item *each) {
    switch (each->kind) {
    case VMG_ITEM_PART:
        return each->role == VMG_PART_HOLDS || each->role == VMG_PART_KEY ||
               each->role == VMG_PART_STANDS_FOR;
    case VMG_ITEM_REGISTER:
    case VMG_ITEM_REGISTERS:
    case VMG_ITEM_SLOT:
    case VMG_ITEM_SLOTS:
    case VMG_ITEM_PRINTER:
    case VMG_ITEM_VALUE_KIND:
    case VMG_ITEM_GLOBALS:
    case VMG_ITEM_ROOT:
        return true;
    default:
        return false;
    }
}

bool vmg_names_object(const item *each) {
    return each->type == VMG_TYPE_OBJECT && has_type(each);
}

static void check_type(vmg_session *s, const item *each) {
    const item *values = s->described->first[VMG_ITEM_VALUES];
    bool is_row = each->kind == VMG_ITEM_SLOTS || each->kind == VMG_ITEM_REGISTERS;
    bool is_kind = each->kind == VMG_ITEM_VALUE_KIND;
    bool is_address = each->place.steps & VMG_PLACE_ADDRESS && !each->place.operation_count;
    if (vmg_names_object(each) && *each->refers &&
        !vmg_item_named(s, VMG_ITEM_OBJECT, each->refers))
        vmg_mistake(s, each, "names the unknown kind of object", each->refers);
    else if (vmg_names_object(each) && !*each->refers && !s->described->first[VMG_ITEM_OBJECT_TAG])
        vmg_mistake(s, each, "is a VMG_OBJECT: add VMG_OBJECT_TAG, or use VMG_OBJECT_OF", NULL);
    else if (is_kind && (each->type == VMG_TYPE_VALUE || each->type == VMG_TYPE_TAGGED))
        vmg_mistake(s, each, "cannot be shown as VMG_VALUE: say what its payload is", NULL);
    else if (!is_kind && each->type == VMG_TYPE_NAME_ONLY)
        vmg_mistake(s, each, "is VMG_NAME_ONLY, which only a kind of value can be", NULL);
    else if (is_row && (each->type == VMG_TYPE_VALUE_AT
                            ? is_address
                            : each->type == VMG_TYPE_VALUE && vmg_has_tagged_values(s)))
        vmg_mistake(s, each, "cannot step over structs: use VMG_ARRAY", NULL);
    else if (each->type == VMG_TYPE_VALUE && vmg_has_tagged_values(s) && !vmg_tag_after(each))
        vmg_mistake(s, each, "is a VMG_VALUE with no tag: use VMG_VALUE_AT, or add VMG_TAGGED_BY",
                    NULL);
    else if (each->type == VMG_TYPE_VALUE && values && !vmg_has_tagged_values(s) &&
             each->place.size && !each->place.operation_count &&
             each->place.size != values->place.base)
        vmg_mistake(s, each, "is not as wide as VMG_WORD_VALUES says that a value is", NULL);
}

bool vmg_is_part_of_rows(unsigned part) {
    switch (part) {
    case VMG_PART_START:
    case VMG_PART_END:
    case VMG_PART_COUNT:
    case VMG_PART_NEXT:
    case VMG_PART_LINE:
        return true;
    default:
        return part >= VMG_PART_HOLDS && part <= VMG_PART_CELL;
    }
}

static bool reaches_past_row(const item *rows) {
    for (const item *part = rows + 1; part->kind == VMG_ITEM_PART; part++) {
        const place *where = &part->place;
        bool is_of_row = part->role == VMG_PART_LINE ||
                         (part->role >= VMG_PART_HOLDS && part->role <= VMG_PART_CELL);
        if (is_of_row && where->origin == VMG_ORIGIN_RECORD &&
            where->base + where->size > rows->place.base && where->base <= INT32_MAX)
            return true;
    }
    return false;
}

static const char *fault_of_rows(const vmg_session *s, const item *rows) {
    bool is_array = rows->place.base != 0;
    bool is_linked = !is_array || vmg_part(rows, VMG_PART_CHAIN);
    bool holds_values = rows->role == VMG_ROWS_ARE_CHILDREN || rows->role == VMG_ROWS_ARE_CONSTANTS;
    if (!vmg_part(rows, VMG_PART_START) || (!is_array && rows->role != VMG_ROWS_ARE_CHILDREN) ||
        (rows->role == VMG_ROWS_ARE_BYTECODE && rows->place.base > 8))
        return "is damaged";
    if (is_array && rows->role != VMG_ROWS_ARE_TEXT && !vmg_part(rows, VMG_PART_COUNT) &&
        !vmg_part(rows, VMG_PART_END))
        return "must be followed by VMG_COUNT or VMG_END";
    if (is_linked != (vmg_part(rows, VMG_PART_NEXT) != NULL))
        return is_linked ? "must be followed by VMG_NEXT"
                         : "has VMG_NEXT: use VMG_LIST or VMG_CHAIN";
    if (holds_values && !vmg_part(rows, VMG_PART_HOLDS) &&
        (is_linked || rows->place.base < vmg_value_size(s)))
        return "must say with VMG_HOLDS what a row holds, since a row is not just a value";
    if (holds_values && !vmg_part(rows, VMG_PART_HOLDS) && rows->place.base > vmg_value_size(s))
        return "has rows wider than a value: add VMG_HOLDS, or VMG_TAGGED_VALUES";
    if (!is_linked && reaches_past_row(rows))
        return "has a part that lies outside a row: check the type of its rows";
    if (rows->role == VMG_ROWS_ARE_LOCALS && !vmg_part(rows, VMG_PART_KEY))
        return "must give each name with VMG_KEYED_BY";
    if (rows->role != VMG_ROWS_ARE_LINES)
        return NULL;
    if (!vmg_part(rows, VMG_PART_LINE) == !vmg_part(rows, VMG_PART_LINE_STEP))
        return "must have one of VMG_LINE_IS and VMG_LINE_ADDS";
    return vmg_part(rows, VMG_PART_FROM) &&
                   (vmg_part(rows, VMG_PART_SPAN) || vmg_part(rows, VMG_PART_LINE_STEP))
               ? "has VMG_STARTS_AT, which goes only with VMG_LINE_IS"
               : NULL;
}

void vmg_check_rows(vmg_session *s, const item *rows) {
    const char *fault = fault_of_rows(s, rows);
    if (fault)
        vmg_mistake(s, rows, fault, NULL);
    for (const item *part = rows + 1; part->kind == VMG_ITEM_PART; part++)
        s->described->items[rows - s->described->items].broken |= part->broken;
}

static bool suits_object(const item *part, const item *last) {
    switch (part->role) {
    case VMG_PART_LET:
    case VMG_PART_OPERATION:
    case VMG_PART_TAG:
    case VMG_PART_STANDS_FOR:
    case VMG_PART_DEFAULT_NAME:
    case VMG_PART_EXTRA_BYTES:
    case VMG_PART_PARAMETERS:
    case VMG_PART_NOTATION:
        return true;
    default:
        return last->kind == VMG_ITEM_ROWS && vmg_is_part_of_rows(part->role);
    }
}

static bool have_one_tag(const item *kind, const item *other) {
    const item *a = vmg_tag_after(kind);
    const item *b = vmg_tag_after(other);
    return a && b && a->place.steps == VMG_PLACE_ADDRESS && b->place.steps == VMG_PLACE_ADDRESS &&
           a->place.origin == VMG_ORIGIN_ABSOLUTE && b->place.origin == VMG_ORIGIN_ABSOLUTE &&
           a->place.base == b->place.base && a->place.base < VMG_PAGE_SIZE;
}

static void check_object(vmg_session *s, const item *kind) {
    const item *last = kind;
    bool has_code = vmg_member_of(kind, VMG_ITEM_ROWS, VMG_ROWS_ARE_BYTECODE) != NULL;
    if (vmg_item_named(s, VMG_ITEM_OBJECT, kind->name) != kind)
        vmg_mistake(s, kind, "is described twice", NULL);
    if (vmg_tag_after(kind) && !s->described->first[VMG_ITEM_OBJECT_TAG])
        vmg_mistake(s, kind, "has a tag, but no VMG_OBJECT_TAG says where tags are", NULL);
    for (const item *other = vmg_next_item(kind); other; other = vmg_next_item(other))
        if (have_one_tag(kind, other))
            vmg_mistake(s, other, "has the same tag as", kind->name);
    for (const item *member = kind + 1; vmg_is_member(member); member++) {
        last = member->kind == VMG_ITEM_PART ? last : member;
        if (member->kind == VMG_ITEM_SLOTS)
            vmg_mistake(s, member, "cannot be in an object: use VMG_ARRAY", NULL);
        else if (member->kind == VMG_ITEM_PART && !suits_object(member, last))
            vmg_mistake(s, kind, "has a part that belongs after rows, a frame or a table", NULL);
        else if (member->kind == VMG_ITEM_ROWS && member->role >= VMG_ROWS_ARE_LINES && !has_code)
            vmg_mistake(s, member, "needs VMG_BYTECODE in the same kind", NULL);
        else if (member->kind == VMG_ITEM_ROWS)
            vmg_check_rows(s, member);
    }
}

static void check_value_kind(vmg_session *s, const item *kind) {
    const item *bits = vmg_tag_after(kind);
    if (!bits || !vmg_part(kind, VMG_PART_PAYLOAD))
        vmg_mistake(s, kind, "is damaged", NULL);
    for (const item *earlier = s->described->first[VMG_ITEM_VALUE_KIND];
         bits && !kind->broken && earlier != kind; earlier = vmg_next_item(earlier)) {
        vmg_word mask = vmg_wide_number(earlier);
        if (!earlier->broken && vmg_tag_after(earlier) && !(mask & ~vmg_wide_number(kind)) &&
            (vmg_wide_number(bits) & mask) == vmg_wide_number(vmg_tag_after(earlier)))
            vmg_mistake(s, kind, "can never apply: put it before", earlier->name);
    }
    s->described->bad_tags |= kind->broken;
}

static void link_opcode(vmg_session *s, item *opcode, const item *previous) {
    if (opcode->flags)
        opcode->place.base = previous ? previous->place.base + 1 : 0;
    for (const char *letter = opcode->refers; *letter; letter++)
        if (!vmg_item_named(s, VMG_ITEM_OPERAND, (char[]){*letter, 0}))
            vmg_mistake(s, opcode, "has no VMG_OPERAND for its letter", (char[]){*letter, 0});
}

static void check_values(vmg_session *s, const item *values) {
    bool is_tagged = vmg_part(values, VMG_PART_PAYLOAD) && vmg_part(values, VMG_PART_TAG);
    if (values != s->described->first[VMG_ITEM_VALUES])
        vmg_mistake(s, values, "are described twice", NULL);
    if (!values->place.base || (!is_tagged && values->place.base > 8))
        vmg_mistake(s, values, "have an impossible size", NULL);
}

static void check_table(vmg_session *s, const item *table) {
    if (vmg_part(table, VMG_PART_SEARCHED) && !vmg_part(table, VMG_PART_USED_WHEN))
        vmg_mistake(s, table, "are searched for, so VMG_USED_WHEN must say what one is like", NULL);
    if (table->kind == VMG_ITEM_HEAP && !vmg_part(table, VMG_PART_NEXT) &&
        !vmg_part(table, VMG_PART_COUNT))
        vmg_mistake(s, table, "must be followed by VMG_NEXT, VMG_ROWS or VMG_ROW_POINTERS", NULL);
    const item *link = vmg_part(table, VMG_PART_RESUMER) ? vmg_part(table, VMG_PART_RESUMER)
                                                         : vmg_part(table, VMG_PART_RESUMED);
    if (table->place.origin == VMG_ORIGIN_RECORD)
        vmg_mistake(s, table, "cannot start at a VMG_FIELD: use VMG_VARIABLE or VMG_ENGINE_FIELD",
                    NULL);
    if (link && link->place.origin == VMG_ORIGIN_RECORD)
        vmg_mistake(s, table, "link coroutines by a VMG_FIELD: use VMG_CONTEXT_FIELD", NULL);
    if (link && (table->kind != VMG_ITEM_ENGINES || !vmg_part(table, VMG_PART_RUNNING)))
        vmg_mistake(s, table, "has VMG_RESUMED_BY, which belongs to VMG_ENGINES with VMG_RUNNING",
                    NULL);
}

void vmg_link_objects(vmg_session *s) {
    descriptor *d = s->described;
    const item *last_opcode = NULL;
    for (const item *values = d->first[VMG_ITEM_VALUES]; values; values = vmg_next_item(values))
        check_values(s, values);
    for (const item *each = d->items; each->kind; each++)
        if (has_type(each))
            check_type(s, each);
    for (item *each = d->items; each->kind; each++) {
        if (each->kind == VMG_ITEM_OBJECT)
            check_object(s, each);
        else if (each->kind == VMG_ITEM_VALUE_KIND)
            check_value_kind(s, each);
        else if (each->kind == VMG_ITEM_OPCODE)
            link_opcode(s, each, last_opcode);
        else if (each->kind == VMG_ITEM_ENGINES || each->kind == VMG_ITEM_CONTEXTS ||
                 each->kind == VMG_ITEM_HEAP || each->kind == VMG_ITEM_ROOT)
            check_table(s, each);
        last_opcode = each->kind == VMG_ITEM_OPCODE ? each : last_opcode;
    }
}
