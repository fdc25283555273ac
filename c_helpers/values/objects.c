/* The children of described objects. */
#include "machine/objects.h"
#include "values/values.h"

typedef struct object_cursor {
    const item *member; /* the last one begun */
    vmg_word address;
    owned_rows rows;
} object_cursor;

static void name_entry(vmg_session *s, vmg_child *child) {
    char name[sizeof child->value.name];
    vmg_text text = VMG_TEXT(name);
    bool is_text = vmg_string_of(s, &child->key, &text) && !text.cut;
    resolved key;
    bool is_plain = is_text && vmg_resolve(s, &child->key, &key) && !vmg_notation_of(key.object);
    child->kind = is_plain ? VMG_CHILD_TEXT_KEY : VMG_CHILD_OTHER_KEY;
    child->flags = is_text ? VMG_CHILD_IS_MEMBER : 0;
    COPY(child->value.name, is_text ? name : "");
}

void vmg_describe_row(vmg_session *s, const owned_rows *row, vmg_child *child) {
    child->kind = VMG_CHILD_ELEMENT;
    child->index = (long long)(row->scope.index + vmg_first_number(row->rows));
    char numbered[sizeof child->value.name];
    COPY(numbered, child->value.name);
    if (vmg_fill_from_row(s, row, VMG_PART_KEY, &child->key))
        name_entry(s, child);
    if (!*row->rows->name)
        return;
    if (!*child->value.name)
        COPY(child->value.name, numbered);
    child->kind = VMG_CHILD_FIELD;
    child->flags = row->rows->flags & VMG_ROWS_ARE_CAPTURED ? 0 : VMG_CHILD_IS_INTERNAL;
}

static bool holds_values(const item *member) {
    return member->kind == VMG_ITEM_ROWS &&
           (member->role == VMG_ROWS_ARE_CHILDREN || member->role == VMG_ROWS_ARE_CONSTANTS);
}

static bool next_member(vmg_session *s, object_cursor *c, vmg_child *child) {
    while (!c->rows.rows || !vmg_next_used_row(s, &c->rows)) {
        c->rows.rows = NULL;
        if (!vmg_is_member(c->member + 1))
            return false;
        const item *member = ++c->member;
        if (member->kind == VMG_ITEM_SLOT) {
            vmg_fill_slot(s, member, &member->place, c->address, 0, &child->value);
            child->flags = member->role == VMG_PLAIN ? 0 : VMG_CHILD_IS_INTERNAL;
            return true;
        }
        if (holds_values(member))
            vmg_open_rows(s, member, c->address, &c->rows);
    }
    vmg_fill_from_row(s, &c->rows, VMG_PART_HOLDS, &child->value);
    vmg_describe_row(s, &c->rows, child);
    return true;
}

bool vmg_described_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    object_cursor c;
    resolved parent;
    _Static_assert(sizeof c <= sizeof cursor->data, "the cursor must fit");
    if (!s->described->first[VMG_ITEM_OBJECT] ||
        (!vmg_resolve(s, cursor->parent, &parent) && parent.state == IS_UNDESCRIBED))
        return cursor->parent->type == VMG_TYPE_VALUE && vmg_tagged_child(s, cursor, child);
    copy_bytes(&c, cursor->data, sizeof c);
    if (!c.member)
        c = (object_cursor){.member = parent.object, .address = parent.word};
    bool found = parent.state == IS_SOUND && c.member && next_member(s, &c, child);
    copy_bytes(cursor->data, &c, sizeof c);
    return found;
}
