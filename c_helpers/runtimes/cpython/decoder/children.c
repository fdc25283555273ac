/* The children of a value, which are its contents and then its attributes; and a frame's globals.
 */
#include "attributes.h"
#include "callbacks.h"
#include "code.h"
#include "threads.h"

typedef struct position {
    enum { IN_CONTENTS, IN_ATTRIBUTES, AT_END } stage;
    bool is_writable;
    union {
        cpy_contents contents;
        cpy_attributes attributes;
    };
} position;
_Static_assert(sizeof(position) <= sizeof((vmg_children *)0)->data, "the position is too large");

static bool is_container_type(vmg_reader *r, vmg_word type) {
    return type == cpy_number(r, CPY_TUPLE) || type == cpy_number(r, CPY_LIST) ||
           type == cpy_number(r, CPY_DICT);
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
    return !definer || is_container_type(r, definer) ||
           vmg_note(r->session, "the items of a class with its own __getitem__ are not listed");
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
                     cpy_is_instance(r, object, CPY_DICT);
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
    if (p->stage == IN_CONTENTS) {
        if (!cursor->count)
            open_contents(r, cursor->parent, p);
        if (!r->failed && next_item(r, p, cursor->count, child))
            return true;
        if (r->failed || cursor->parent->type == VMG_TYPE_DECODED + CPY_UNMADE_DICT)
            return false;
        *p = (position){.stage = IN_ATTRIBUTES, .attributes = {0}};
    }
    return cpy_next_attribute(r, cursor->parent->word, &p->attributes, child);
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

bool cpy_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_reader r = vmg_probing(s); /* explain_failure reports it */
    position *p = (position *)cursor->data;
    if (!cursor->parent->word || p->stage == AT_END ||
        cursor->parent->type == VMG_TYPE_DECODED + CPY_UNMADE_METHOD)
        return false;
    if (next_child(&r, cursor, p, child) && !r.failed) {
        if (cursor->parent->type == VMG_TYPE_DECODED + CPY_INTERNAL_REFERENCE)
            child->value.flags |= VMG_SLOT_IS_READ_ONLY;
        return true;
    }
    if (r.failed)
        explain_failure(&r, cursor->parent);
    p->stage = AT_END;
    return false;
}

/* Whether a name that its entries lack is surely not in a namespace, so that the search goes on. */
static bool is_known_in_full(vmg_session *s, vmg_word names) {
    vmg_reader r = vmg_reading(s, "a frame's dict of names");
    vmg_word type = cpy_get(&r, names, CPY_OBJECT_TYPE);
    if (type != cpy_number(&r, CPY_DICT) &&
        (!cpy_number(&r, CPY_TYPE_ORDER) || cpy_definer(&r, type, "__missing__") ||
         cpy_definer(&r, type, "__getitem__") != cpy_number(&r, CPY_DICT)))
        return vmg_note(s,
                        "names are not sought beyond a namespace that may run code to find them");
    cpy_entry entry;
    for (cpy_dict dict = cpy_open_dict(&r, names); cpy_next_entry(&r, &dict, &entry);)
        if (cpy_require(&r, cpy_is_object(&r, entry.key)) &&
            cpy_is_instance(&r, entry.key, CPY_STR))
            cpy_open_string(&r, entry.key);
    return !r.failed || vmg_note(s, "names are not sought beyond a dict that cannot be read whole");
}

/* The names of a module or class body are among the frame's slots, and so are searched already. */
bool cpy_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope) {
    vmg_reader r = vmg_reading(s, "a frame's globals");
    const cpy_code *code = frame && level < 2 ? cpy_code_at(&r, frame->identity) : NULL;
    if (!code)
        return false;
    vmg_word globals = cpy_get(&r, frame->address, CPY_FRAME_GLOBALS);
    vmg_word inner = level ? globals : 0;
    if (!level && !(cpy_get(&r, code->address, CPY_CODE_FLAGS) & CPY_HAS_FAST_LOCALS))
        inner = cpy_get(&r, frame->address, CPY_FRAME_NAMESPACE);
    if (r.failed || (inner && (level || inner != globals) && !is_known_in_full(s, inner)))
        return false;
    if (level && !cpy_number(&r, CPY_FRAME_BUILTINS))
        return vmg_note(s, "builtins are not searched: the program's adapter or profile is too "
                           "old to describe f_builtins");
    cpy_constant field = level ? CPY_FRAME_BUILTINS : CPY_FRAME_GLOBALS;
    cpy_give_reference(&r, scope, cpy_field_address(&r, frame->address, field), false);
    return !r.failed;
}
