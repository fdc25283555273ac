/* The children of a value: its contents, and then its attributes. */
#include "callbacks.h"
#include "library.h"
#include "threads.h"

typedef struct position {
    enum { IN_CONTENTS, IN_ARRAY, IN_ATTRIBUTES, AT_END } stage;
    bool is_writable;
    union {
        cpy_contents contents;
        cpy_attributes attributes;
    };
} position;
_Static_assert(sizeof(position) <= sizeof((vmg_children *)0)->data, "the position is too large");

static bool is_container_type(vmg_reader *r, vmg_word type) {
    return type == cpy_number(r, CPY_TUPLE) || type == cpy_number(r, CPY_LIST) ||
           type == cpy_number(r, CPY_DICT) || (type && type == cpy_number(r, CPY_FROZENDICT));
}

/* Whether x[key] is what is stored under that key. */
static bool is_indexed_as_usual(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (is_container_type(r, type) || type == cpy_number(r, CPY_SET) ||
        type == cpy_number(r, CPY_FROZENSET))
        return true;
    if (!cpy_number(r, CPY_TYPE_ORDER))
        return vmg_note(r->session, "the items of subclasses are not listed: the program's "
                                    "adapter or profile is too old to describe tp_mro");
    vmg_word definer = cpy_definer(r, type, "__getitem__");
    return !definer || is_container_type(r, definer) || cpy_is_static_type(r, definer, CPY_DEQUE) ||
           cpy_is_static_type(r, definer, CPY_ARRAY);
}

/* Said only after the last child, so that a path which leads to one is not burdened with it. */
static void note_what_code_could_add(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (cpy_stores_no_attributes(r, type) || !cpy_number(r, CPY_TYPE_ORDER))
        return;
    if (!is_indexed_as_usual(r, object))
        vmg_note(r->session, "the items of a class with its own __getitem__ are not listed");
    if (cpy_definer(r, type, "__getattr__") ||
        (cpy_is_instance(r, object, CPY_MODULE) &&
         cpy_look_up(r, cpy_open_attributes(r, object), "__getattr__")))
        vmg_note(r->session, "the attributes that __getattr__ would compute are not listed");
}

static bool is_shape(const vmg_slot *slot) {
    return slot->type == VMG_TYPE_DECODED + CPY_ARRAY_SHAPE;
}

static void open_contents(vmg_reader *r, const vmg_slot *parent, position *p) {
    vmg_word object = parent->word;
    bool is_unmade_dict = parent->type == VMG_TYPE_DECODED + CPY_UNMADE_DICT;
    if (!cpy_require(r, cpy_is_object(r, object)))
        return;
    p->contents = is_unmade_dict ? cpy_open_entries(cpy_open_attributes(r, object))
                                 : cpy_open_contents(r, object);
    if (!is_unmade_dict && p->contents.left && !is_indexed_as_usual(r, object))
        p->contents = cpy_open_row(0, 0);
    p->is_writable = is_unmade_dict || cpy_is_instance(r, object, CPY_LIST) ||
                     cpy_is_instance(r, object, CPY_DICT) || p->contents.shape == CPY_BLOCKS;
    if (!is_unmade_dict && cpy_c_base(r, cpy_get(r, object, CPY_OBJECT_TYPE), CPY_ARRAY) &&
        (is_shape(parent) || is_indexed_as_usual(r, object)))
        p->stage = IN_ARRAY;
}

static bool next_item(vmg_reader *r, position *p, vmg_word index, vmg_child *child) {
    cpy_entry entry;
    if (!cpy_next_content(r, &p->contents, &entry))
        return false;
    cpy_give_reference(r, &child->value, entry.value_address, p->is_writable);
    if (!entry.key) {
        child->kind = VMG_CHILD_ELEMENT;
        child->index = (long long)index;
        return true;
    }
    cpy_require(r, cpy_is_object(r, entry.key));
    child->key.type = VMG_TYPE_VALUE;
    child->key.word = entry.key;
    child->key.flags = VMG_SLOT_IS_REFERENCE | VMG_SLOT_IS_READ_ONLY;
    child->kind = cpy_is_plain_text(r, entry.key) ? VMG_CHILD_TEXT_KEY : VMG_CHILD_OTHER_KEY;
    if (child->kind == VMG_CHILD_TEXT_KEY)
        cpy_copy_string(r, child->value.name, sizeof child->value.name, entry.key);
    return true;
}

static bool next_child(vmg_reader *r, const vmg_children *cursor, position *p, vmg_child *child) {
    if (p->stage != IN_ATTRIBUTES) {
        if (!cursor->count)
            open_contents(r, cursor->parent, p);
        if (!r->failed &&
            (p->stage == IN_ARRAY ? cpy_array_child(r, cursor->parent, cursor->count, child)
                                  : next_item(r, p, cursor->count, child)))
            return true;
        if (r->failed || is_shape(cursor->parent) ||
            cursor->parent->type == VMG_TYPE_DECODED + CPY_UNMADE_DICT)
            return false;
        *p = (position){.stage = IN_ATTRIBUTES, .attributes = {0}};
    }
    if (cpy_next_attribute(r, cursor->parent->word, &p->attributes, child))
        return true;
    if (!r->failed)
        note_what_code_could_add(r, cursor->parent->word);
    return false;
}

static void explain_failure(const vmg_reader *r, const vmg_slot *parent) {
    vmg_session *s = r->session;
    bool may_dangle = parent->flags & VMG_SLOT_IS_GUESS;
    if (cpy_is_gil_held(s) &&
        (may_dangle || !r->failed_at || cpy_is_changing(s, parent->word, true)))
        vmg_note(s, "children are left out of a value that is halfway through a change, or else "
                    "is damaged");
    else if (r->failed_at)
        vmg_unreadable(s, r->failed_at, "the children of a value");
    else
        vmg_problem(s, parent->word, "a value or its class is damaged");
}

/* A child is printed without its holder, whose change may be why it dangles. */
static bool is_stale(vmg_session *s, vmg_word holder, const vmg_slot *child) {
    vmg_reader r = vmg_probing(s);
    return child->flags & VMG_SLOT_IS_REFERENCE && !cpy_is_object(&r, child->word) &&
           cpy_is_gil_held(s) && cpy_may_hold_stale_items(s, holder, r.failed_at);
}

bool cpy_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_reader r = vmg_probing(s); /* explain_failure reports it */
    position *p = (position *)cursor->data;
    if (!cursor->parent->word || p->stage == AT_END ||
        cursor->parent->type == VMG_TYPE_DECODED + CPY_UNMADE_METHOD ||
        cursor->parent->type == VMG_TYPE_DECODED + CPY_ARRAY_ELEMENT ||
        cursor->parent->type == VMG_TYPE_DECODED + CPY_ARRAY_INDEX)
        return false;
    if (next_child(&r, cursor, p, child) && !r.failed) {
        if (cursor->parent->type == VMG_TYPE_DECODED + CPY_INTERNAL_REFERENCE)
            child->value.flags |= VMG_SLOT_IS_READ_ONLY;
        if (is_stale(s, cursor->parent->word, &child->value))
            child->value.flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
        return true;
    }
    if (r.failed)
        explain_failure(&r, cursor->parent);
    p->stage = AT_END;
    return false;
}
