/* Values whose tags the descriptor describes. */
#include "values/values.h"

typedef struct printer {
    vmg_session *s;
    vmg_text *text;
    unsigned elements;
} printer;

static vmg_word mask_of(const item *tag) {
    return (uint32_t)tag->place.offset >> 16;
}

static vmg_word bits_of(const item *tag) {
    return (uint32_t)tag->place.offset & 0xffff;
}

static const item *first_tag(const vmg_session *s) {
    return s->described->bad_tags ? NULL : s->described->first[VMG_ITEM_TAG];
}

static const item *tag_of(const vmg_session *s, vmg_word word) {
    const item *tag = first_tag(s);
    while (tag && (word & mask_of(tag)) != bits_of(tag))
        tag = vmg_next_item(tag);
    return tag;
}

/* Stops at a reference that is unbound, unreadable or part of a loop. */
static const item *dereference(vmg_session *s, vmg_word *word) {
    const item *tag = tag_of(s, *word);
    vmg_word next;
    vmg_word landmark = *word;
    for (vmg_word steps = 1; tag && tag->type == VMG_TAG_IS_REFERENCE &&
                             vmg_fetch_word(s, *word & ~mask_of(tag), &next) && next != *word &&
                             next != landmark && !vmg_halted(s);
         steps++) {
        tag = tag_of(s, *word = next);
        landmark = steps & (steps - 1) ? landmark : next;
    }
    return tag;
}

static bool read_symbol(vmg_session *s, const item *tag, vmg_word index, vmg_text *text) {
    vmg_word count;
    vmg_word name;
    return vmg_part_value(s, tag, VMG_PART_COUNT, 0, &count) && index < count &&
           vmg_fetch_word(s, tag->place.base + index * s->word_size, &name) && name &&
           (vmg_read_string(s, name, text) || vmg_missed(s, name));
}

static bool is_empty_list(vmg_session *s, const item *tag, vmg_word word) {
    char name[4];
    vmg_text text = VMG_TEXT(name);
    if (tag && tag->type == VMG_TAG_IS_SYMBOL)
        read_symbol(s, tag, word >> tag->role, &text);
    return tag && vmg_same(tag->type == VMG_TAG_IS_CONSTANT ? tag->name : name, "[]");
}

static void print_value(printer *p, vmg_word word, unsigned depth);

static void print_list(printer *p, const item *tag, vmg_word word, unsigned depth) {
    for (char separator = '['; tag && tag->type == VMG_TAG_IS_PAIR; separator = ',') {
        vmg_word cell = word & ~mask_of(tag);
        vmg_word head;
        vmg_print(p->text, "%c", separator);
        if (!p->elements || !depth || p->text->cut) {
            vmg_add(p->text, "...]");
            return;
        }
        if (!vmg_fetch_word(p->s, cell, &head) ||
            !vmg_fetch_word(p->s, cell + p->s->word_size, &word)) {
            vmg_print(p->text, "<unreadable 0x%llx>]", cell);
            return;
        }
        p->elements--;
        print_value(p, head, depth - 1);
        tag = dereference(p->s, &word);
    }
    if (!is_empty_list(p->s, tag, word)) {
        vmg_add(p->text, "|");
        print_value(p, word, 0);
    }
    vmg_add(p->text, "]");
}

static void print_tagged_pointer(printer *p, const item *tag, vmg_word word) {
    vmg_word address = word & ~mask_of(tag);
    vmg_word content = word;
    if (tag->type == VMG_TAG_IS_REFERENCE && !vmg_fetch_word(p->s, address, &content)) {
        vmg_print(p->text, "<unreadable 0x%llx>", address);
        return;
    }
    vmg_print(p->text, "%s(",
              content != word                     ? "<looping reference>"
              : tag->type == VMG_TAG_IS_REFERENCE ? "_"
                                                  : tag->name);
    vmg_print_address(p->s, p->text, address);
    vmg_add(p->text, ")");
}

static void print_value(printer *p, vmg_word word, unsigned depth) {
    const item *tag = dereference(p->s, &word);
    if (!tag)
        vmg_print(p->text, first_tag(p->s) ? "<bad tag 0x%llx>" : "0x%llx", word);
    else if (tag->type == VMG_TAG_IS_INTEGER)
        vmg_print(p->text, "%lld", vmg_sign_extend(word, p->s->word_size) >> tag->role);
    else if (tag->type == VMG_TAG_IS_CONSTANT)
        vmg_add(p->text, tag->name);
    else if (tag->type == VMG_TAG_IS_PAIR)
        print_list(p, tag, word, depth);
    else if (tag->type != VMG_TAG_IS_SYMBOL)
        print_tagged_pointer(p, tag, word);
    else if (!read_symbol(p->s, tag, word >> tag->role, p->text))
        vmg_print(p->text, "<bad %s %llu>", tag->name, word >> tag->role);
}

void vmg_print_tagged(vmg_session *s, vmg_text *text, vmg_word word) {
    vmg_limits limits = vmg_value_limits(s);
    printer p = {s, text, limits.elements};
    print_value(&p, word, limits.depth);
}

bool vmg_print_shallowly(vmg_session *s, vmg_text *text, vmg_word word) {
    const item *tag = tag_of(s, word);
    if (tag && tag->type >= VMG_TAG_IS_REFERENCE && tag->type <= VMG_TAG_IS_POINTER) {
        vmg_print(text, "%s(", tag->name);
        vmg_print_address(s, text, word & ~mask_of(tag));
        vmg_add(text, ")");
    } else if (tag) {
        vmg_print_tagged(s, text, word);
    }
    return tag != NULL;
}

/* A list's elements. What it ends in, if that is not [], is its field "tail". */
bool vmg_tagged_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    enum { NEXT, LANDMARK, ENDED };
    vmg_word word = cursor->count ? cursor->data[NEXT] : cursor->parent->word;
    const item *tag = cursor->data[ENDED] ? NULL : dereference(s, &word);
    bool is_pair = tag && tag->type == VMG_TAG_IS_PAIR;
    if (!tag || (!is_pair && (!cursor->count || is_empty_list(s, tag, word))))
        return false;
    child->value.type = VMG_TYPE_VALUE;
    if (!is_pair) {
        COPY(child->value.name, "tail");
        child->value.word = word;
        child->value.where.size = s->word_size;
        return (cursor->data[ENDED] = true);
    }
    vmg_word cell = word & ~mask_of(tag);
    if (cursor->count && word == cursor->data[LANDMARK])
        return vmg_note(s, "the list at 0x%llx is circular", cell);
    if (!(cursor->count & (cursor->count - 1)))
        cursor->data[LANDMARK] = word;
    child->kind = VMG_CHILD_ELEMENT;
    child->index = (long long)cursor->count;
    vmg_load_slot(s, &child->value, cell, s->word_size);
    cursor->data[ENDED] = !vmg_fetch_word(s, cell + s->word_size, &cursor->data[NEXT]);
    return true;
}

static bool encode_symbol(vmg_session *s, const item *tag, const char *typed, vmg_word *word) {
    vmg_word count;
    vmg_part_value(s, tag, VMG_PART_COUNT, 0, &count);
    for (vmg_word i = 0; i < count && i < MAX_ROWS; i++) {
        char name[256];
        vmg_text text = VMG_TEXT(name);
        *word = i << tag->role | bits_of(tag);
        if (read_symbol(s, tag, i, &text) && vmg_same(name, typed))
            return true;
    }
    return false;
}

bool vmg_encode_tagged(vmg_session *s, const char *typed, vmg_word *word) {
    long long number;
    for (const item *tag = first_tag(s); tag; tag = vmg_next_item(tag)) {
        *word = bits_of(tag);
        if (tag->type == VMG_TAG_IS_INTEGER && vmg_parse_integer(typed, &number)) {
            *word = ((vmg_word)number << tag->role | bits_of(tag)) & s->word_mask;
            return vmg_sign_extend(*word, s->word_size) >> tag->role == number ||
                   vmg_refuse(s, "%s does not fit in an integer of %u bits.", typed,
                              8 * s->word_size - tag->role);
        }
        if (tag->type == VMG_TAG_IS_CONSTANT
                ? vmg_same(tag->name, typed)
                : tag->type == VMG_TAG_IS_SYMBOL && encode_symbol(s, tag, typed, word))
            return true;
    }
    return false;
}
