/* Described values and objects as text. */
#include "machine/objects.h"
#include "values/values.h"

/* Each level has a child and a cursor on the C stack, of which a dump has little. */
enum { DEEPEST_OBJECT = 12 };

typedef struct object_printer {
    vmg_session *s;
    vmg_text *text;
    unsigned elements;
    unsigned depth;
    unsigned level;
    vmg_word open[DEEPEST_OBJECT];
} object_printer;

static void print_described(object_printer *p, const vmg_slot *slot);

static void print_quoted(object_printer *p, const described_text *string, const item *notation) {
    vmg_word limit = vmg_value_limits(p->s).elements;
    vmg_word byte = 1;
    vmg_word i = 0;
    bool is_readable = true;
    vmg_add(p->text, notation ? notation->name : "\"");
    for (; i < string->count && !p->text->cut; i++) {
        is_readable = vmg_fetch(p->s, string->first + i, 1, &byte);
        if (!is_readable || i == limit || (!byte && string->count == ~0ULL))
            break;
        vmg_print_quoted_byte(p->text, (unsigned char)byte);
    }
    vmg_add(p->text, notation ? notation->refers : "\"");
    if (!is_readable)
        vmg_print(p->text, "<unreadable 0x%llx>", string->first + i);
    else if (i < string->count && (byte || string->count != ~0ULL))
        vmg_add(p->text, "...");
}

/* How an object is written follows from its kind: '[' with elements alone, else '{'; or 0. */
static char bracket_of(const item *kind) {
    char bracket = vmg_member_of(kind, VMG_ITEM_SLOT, VMG_PLAIN) ? '{' : 0;
    for (const item *rows = kind;
         (rows = vmg_member_of(rows, VMG_ITEM_ROWS, VMG_ROWS_ARE_CHILDREN));)
        if (!*rows->name)
            bracket = bracket == '{' || vmg_part(rows, VMG_PART_KEY) ? '{' : '[';
    return bracket;
}

static void print_child(object_printer *p, const vmg_child *child, long long *next_index) {
    bool is_plain = child->kind == VMG_CHILD_FIELD ||
                    (child->kind == VMG_CHILD_TEXT_KEY && vmg_is_plain_name(child->value.name));
    if (is_plain) {
        vmg_print(p->text, "%s = ", child->value.name);
    } else if (child->kind != VMG_CHILD_ELEMENT) {
        vmg_add(p->text, "[");
        print_described(p, &child->key);
        vmg_add(p->text, "] = ");
    } else if (child->index == *next_index) {
        ++*next_index;
    } else {
        vmg_print(p->text, "[%lld] = ", child->index);
    }
    print_described(p, &child->value);
}

static bool may_open(const object_printer *p, vmg_word address) {
    for (unsigned i = 0; i < p->level; i++)
        if (p->open[i] == address)
            return false;
    return p->level < p->depth && p->level < DEEPEST_OBJECT;
}

static long long first_index_of(const item *kind) {
    const item *rows = kind;
    while ((rows = vmg_member_of(rows, VMG_ITEM_ROWS, VMG_ROWS_ARE_CHILDREN)) &&
           (*rows->name || vmg_part(rows, VMG_PART_KEY)))
        continue;
    return rows ? (long long)vmg_first_number(rows) : 0;
}

static void print_children(object_printer *p, const vmg_slot *slot, const resolved *object) {
    vmg_child child;
    const char *separator = "";
    long long next_index = first_index_of(object->object);
    vmg_word problems = p->s->found.problems_seen;
    p->open[p->level++] = object->word;
    for (vmg_children each = {.parent = slot};
         !p->text->cut && vmg_next_child(p->s, &each, &child);) {
        if (child.flags & VMG_CHILD_IS_INTERNAL)
            continue;
        vmg_add(p->text, separator);
        separator = ", ";
        if (!p->elements) {
            vmg_add(p->text, "...");
            problems = p->s->found.problems_seen;
            break;
        }
        p->elements--;
        print_child(p, &child, &next_index);
        problems = p->s->found.problems_seen;
    }
    if (problems != p->s->found.problems_seen)
        vmg_print(p->text, "%s<damaged>", separator);
    p->level--;
}

static bool name_by_position(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    bytecode code;
    vmg_site site;
    if (!vmg_bytecode_of(s, slot, &code))
        return false;
    vmg_bytecode_site(s, &code, &site);
    if (*site.file)
        vmg_print(text, site.line ? "%s:%lld" : "%s", site.file, site.line);
    return *site.file;
}

static __attribute__((noinline)) void print_title(object_printer *p, const vmg_slot *slot,
                                                  const resolved *object, char bracket) {
    char name[256];
    vmg_text text = VMG_TEXT(name);
    bool is_named = vmg_name_of(p->s, slot, &text) || name_by_position(p->s, slot, &text);
    if (!bracket && is_named)
        vmg_print(p->text, "<%s %s>", object->object->name, name);
    else if (!bracket)
        vmg_print(p->text, "<%s 0x%llx>", object->object->name, object->word);
    else if (is_named || vmg_member_of(object->object, VMG_ITEM_SLOT, VMG_PLAIN))
        vmg_add(p->text, is_named ? name : object->object->name);
}

/* Written out, they would bury every frame that has a variable for them. */
static __attribute__((noinline)) bool stands_for_globals(const object_printer *p,
                                                         const vmg_slot *slot, vmg_word address) {
    const item *globals = p->s->described->first[VMG_ITEM_GLOBALS];
    vmg_slot scope;
    resolved value;
    return globals && *globals->name && (p->level || vmg_same(slot->name, globals->name)) &&
           vmg_globals_at(p->s, NULL, 0, &scope) && vmg_resolve(p->s, &scope, &value) &&
           value.word == address;
}

static void print_object(object_printer *p, const vmg_slot *slot, const resolved *object) {
    described_text string;
    char bracket = bracket_of(object->object);
    const item *notation = vmg_notation_of(object->object);
    if (vmg_find_text(p->s, object, &string)) {
        print_quoted(p, &string, notation);
        return;
    }
    if (bracket && stands_for_globals(p, slot, object->word)) {
        vmg_add(p->text, "<globals>");
        return;
    }
    print_title(p, slot, object, bracket);
    if (!bracket)
        return;
    vmg_add(p->text, notation ? notation->name : bracket == '[' ? "[" : "{");
    if (may_open(p, object->word))
        print_children(p, slot, object);
    else
        vmg_add(p->text, "...");
    vmg_add(p->text, notation ? notation->refers : bracket == '[' ? "]" : "}");
}

static __attribute__((noinline)) void print_scalar(object_printer *p, const resolved *value) {
    vmg_slot payload = {.type = value->type, .word = value->word, .where = {.size = value->size}};
    bool is_opaque = value->kind && (value->type == VMG_TYPE_RAW || value->type == VMG_TYPE_CODE ||
                                     value->type == VMG_TYPE_POINTER);
    if (value->type == VMG_TYPE_NAME_ONLY && value->kind) {
        vmg_add(p->text, value->kind->name);
    } else if (value->type == VMG_TYPE_OBJECT) {
        vmg_add(p->text, "null");
    } else if (is_opaque) {
        vmg_print(p->text, "<%s ", value->kind->name);
        if (value->type != VMG_TYPE_CODE || !vmg_name_of(p->s, &payload, p->text))
            vmg_print(p->text, "0x%llx", value->word);
        vmg_add(p->text, ">");
    } else {
        size_t start = p->text->length;
        vmg_print_plainly(p->s, p->text, &payload);
        if (value->type == VMG_TYPE_FLOAT && vmg_notation_of(value->kind) && !p->text->cut &&
            p->text->length > start + 2 && vmg_same(p->text->data + p->text->length - 2, ".0"))
            p->text->data[p->text->length -= 2] = '\0';
    }
}

static void print_described(object_printer *p, const vmg_slot *slot) {
    resolved value;
    if (slot->missing)
        vmg_print(p->text, "<%s>", slot->missing);
    else if (p->level && vmg_print_by_decoder(p->s, p->text, slot))
        return;
    else if (vmg_resolve(p->s, slot, &value) && value.object)
        print_object(p, slot, &value);
    else if (value.state == IS_SOUND && value.type < VMG_TYPE_DECODED)
        print_scalar(p, &value);
    else if (value.state <= IS_UNDESCRIBED)
        vmg_print_tagged(p->s, p->text, value.word);
    else if (value.state == HAS_BAD_TAG)
        vmg_print(p->text, "<bad tag 0x%llx>", value.tag);
    else if (value.state == HAS_BAD_HEADER)
        vmg_print(p->text, "<bad object 0x%llx, tag 0x%llx>", value.word, value.tag);
    else
        vmg_print(p->text, "<unreadable 0x%llx>", value.word);
}

void vmg_print_described(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    vmg_limits limits = vmg_value_limits(s);
    print_described(
        &(object_printer){.s = s, .text = text, .elements = limits.elements, .depth = limits.depth},
        slot);
}
