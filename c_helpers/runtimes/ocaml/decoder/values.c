/* Shows values by their representation, since types are gone at run time. Recursion is bounded by
 * the depth limit, and cycles by the limit on elements. */
#include "multicore.h"

typedef struct printer {
    vmg_reader *r;
    vmg_text *text;
    unsigned elements; /* still allowed */
} printer;

static void print_value(printer *p, vmg_word word, unsigned depth);

static bool read_field(printer *p, const ocaml_block *block, vmg_word index, vmg_word *word) {
    *word = index < block->size ? vmg_get_word(p->r, block->address + index * OCAML_WORD) : 0;
    if (index >= block->size)
        vmg_print(p->text, "<0x%llx: bad header>", block->address);
    return index < block->size && !p->r->failed;
}

static bool take_element(printer *p) {
    if (!p->elements || p->text->cut || p->r->failed) {
        vmg_print(p->text, "...");
        return false;
    }
    p->elements--;
    return true;
}

static void print_float(printer *p, vmg_word bits) {
    char buffer[40];
    vmg_text digits = VMG_TEXT(buffer);
    vmg_print_double(&digits, bits);
    if (digits.length > 2 && vmg_same(buffer + digits.length - 2, ".0"))
        buffer[digits.length - 1] = '\0';
    const char *infinite = vmg_same(buffer, "inf")    ? "infinity"
                           : vmg_same(buffer, "-inf") ? "neg_infinity"
                                                      : NULL;
    vmg_print(p->text, "%s", infinite ? infinite : buffer);
}

/* The last byte of a string's block says how many before it are padding. */
static bool string_length(printer *p, const ocaml_block *block, vmg_word *length) {
    vmg_word last = block->size * OCAML_WORD - 1;
    vmg_word padding = block->size ? vmg_get_unsigned(p->r, block->address + last, 1) : OCAML_WORD;
    *length = last - padding;
    return padding < OCAML_WORD;
}

/* The length of the well-formed, printable UTF-8 sequence that starts these bytes, or 0. */
static unsigned sequence_length(const unsigned char *bytes) {
    static const uint32_t smallest[] = {0, 0, 0xA0, 0x800, 0x10000};
    unsigned length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    uint32_t code = bytes[0] & (0xFFU >> length);
    for (unsigned i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool is_valid = code >= smallest[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11;
    return bytes[0] >= 0xC0 && is_valid ? length : 0;
}

/* Returns how many bytes the character took. */
static unsigned print_character(printer *p, const unsigned char *bytes) {
    static const char special[] = "\"\\\n\t\r\b", escaped[] = "\"\\ntrb";
    for (unsigned i = 0; special[i]; i++)
        if (bytes[0] == (unsigned char)special[i]) {
            vmg_print(p->text, "\\%c", escaped[i]);
            return 1;
        }
    unsigned length = bytes[0] >= ' ' && bytes[0] <= '~' ? 1 : sequence_length(bytes);
    if (length)
        vmg_append(p->text, (const char *)bytes, length);
    else
        vmg_print(p->text, "\\%03u", bytes[0]);
    return length ? length : 1;
}

static void print_string(printer *p, const ocaml_block *block, const char *quote) {
    vmg_word length, at = 0;
    if (!string_length(p, block, &length)) {
        vmg_print(p->text, "<bad string 0x%llx>", block->address);
        return;
    }
    vmg_print(p->text, "%s", quote);
    for (; at < length && p->elements && !p->text->cut; p->elements--) {
        unsigned char bytes[4] = {0};
        if (!vmg_get_bytes(p->r, block->address + at, bytes, length - at < 4 ? length - at : 4))
            break;
        at += print_character(p, bytes);
    }
    vmg_print(p->text, "%s%s", quote, at < length ? "..." : "");
}

static void print_fields(printer *p, const ocaml_block *block, unsigned depth) {
    ocaml_fields fields = ocaml_fields_of(p->r, block, p->elements);
    bool is_tuple = !fields.is_list && !fields.are_floats;
    if (block->tag && is_tuple)
        vmg_print(p->text, "#%u", block->tag);
    vmg_print(p->text, "%s", is_tuple ? "(" : fields.is_list ? "[" : "[|");
    for (vmg_word at; (at = ocaml_next_field(p->r, &fields));) {
        vmg_print(p->text, "%s", fields.index == 1 ? "" : is_tuple ? ", " : "; ");
        if (!take_element(p))
            break;
        vmg_word word = vmg_get_word(p->r, at);
        if (fields.are_floats)
            print_float(p, word);
        else
            print_value(p, word, depth - 1);
    }
    vmg_print(p->text, "%s", fields.odd_end ? "; ..." : "");
    vmg_print(p->text, "%s", is_tuple ? ")" : fields.is_list ? "]" : "|]");
}

static void print_closure(printer *p, const ocaml_block *block) {
    const vmg_label *label = vmg_label_at(p->r->session, ocaml_closure_code(p->r, block));
    if (label->kind != VMG_LABEL_ENTRY)
        vmg_print(p->text, "<fun>");
    else if (vmg_after(label->site.procedure, "caml_curry"))
        vmg_print(p->text, "<fun, partly applied>");
    else
        vmg_print(p->text, "<fun %s>", label->site.procedure);
}

/* An exception's constructor is an object whose first field is its name, not a table of methods. */
static void print_object(printer *p, const ocaml_block *block) {
    vmg_word first, identifier;
    if (!read_field(p, block, 0, &first) || !read_field(p, block, 1, &identifier))
        return;
    ocaml_block name = ocaml_block_at(p->r, first);
    if (block->size == 2 && !name.trouble && name.tag == OCAML_STRING_TAG)
        print_string(p, &name, "");
    else
        vmg_print(p->text, "<object %lld>", (long long)identifier >> 1);
}

static void print_custom(printer *p, const ocaml_block *block) {
    char identifier[64];
    vmg_text text = VMG_TEXT(identifier);
    vmg_word operations, word;
    if (!read_field(p, block, 0, &operations))
        return;
    if (!vmg_get_string(p->r, vmg_get_word(p->r, operations), &text) || !text.length) {
        vmg_print(p->text, "<custom 0x%llx>", block->address);
        return;
    }
    const char *suffix = vmg_same(identifier, "_j")   ? "L"
                         : vmg_same(identifier, "_i") ? "l"
                         : vmg_same(identifier, "_n") ? "n"
                                                      : NULL;
    if (!suffix)
        vmg_print(p->text, "<custom %s>", identifier);
    else if (read_field(p, block, 1, &word))
        vmg_print(p->text, "%lld%s", *suffix == 'l' ? (int32_t)word : (long long)word, suffix);
}

static void print_container(printer *p, const ocaml_block *block, unsigned depth) {
    vmg_word forced;
    if (!block->size && !block->tag) {
        vmg_print(p->text, "[||]");
    } else if (!depth) {
        vmg_print(p->text, "...");
    } else if (block->tag == OCAML_FORWARD_TAG) {
        vmg_print(p->text, "lazy ");
        if (read_field(p, block, 0, &forced))
            print_value(p, forced, depth - 1);
    } else {
        print_fields(p, block, depth);
    }
}

static void print_continuation(printer *p, const ocaml_block *block) {
    vmg_reader probe = vmg_probing(p->r->session);
    vmg_word fiber = block->size == 2 ? ocaml_continuations_fiber(p->r, block->address) : 0;
    vmg_word number = ocaml_field(&probe, fiber, OCAML_FIBER_NUMBER);
    if (!probe.failed)
        vmg_print(p->text, "<continuation of fiber %llu>", number);
    else
        vmg_print(p->text, "<continuation%s>",
                  vmg_get_word(p->r, block->address) == 1 ? ", resumed" : "");
}

static void print_block(printer *p, const ocaml_block *block, unsigned depth) {
    vmg_word bits;
    switch (block->tag < OCAML_LAZY_TAG && !ocaml_has_domains(p->r->session) ? 0 : block->tag) {
    case OCAML_CONTINUATION_TAG:
        print_continuation(p, block);
        break;
    case OCAML_FORCING_TAG:
        vmg_print(p->text, "<lazy, being forced>");
        break;
    case OCAML_LAZY_TAG:
        vmg_print(p->text, "<lazy>");
        break;
    case OCAML_CLOSURE_TAG:
    case OCAML_INFIX_TAG:
        print_closure(p, block);
        break;
    case OCAML_OBJECT_TAG:
        print_object(p, block);
        break;
    case OCAML_ABSTRACT_TAG:
        vmg_print(p->text, "<abstract>");
        break;
    case OCAML_STRING_TAG:
        print_string(p, block, "\"");
        break;
    case OCAML_DOUBLE_TAG:
        if (read_field(p, block, 0, &bits))
            print_float(p, bits);
        break;
    case OCAML_CUSTOM_TAG:
        print_custom(p, block);
        break;
    default:
        print_container(p, block, depth);
    }
}

static void print_value(printer *p, vmg_word word, unsigned depth) {
    if (word & 1) {
        vmg_print(p->text, "%lld", (long long)word >> 1);
        return;
    }
    ocaml_block block = ocaml_block_at(p->r, word);
    if (block.trouble)
        vmg_print(p->text, "<0x%llx: %s>", word, block.trouble);
    else
        print_block(p, &block, depth);
}

bool ocaml_print_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_limits limits = vmg_value_limits(s);
    vmg_reader r = vmg_reading(s, "a value");
    printer p = {&r, text, limits.elements};
    size_t before = text->length;
    if (slot->type == OCAML_TYPE_FLOAT)
        print_float(&p, slot->word);
    else if (slot->type == OCAML_TYPE_UNIT)
        ocaml_print_unit(&r, slot->word, text);
    else
        print_value(&p, slot->word, limits.depth);
    if (r.failed) { /* what was printed may have been made of the reader's zeros */
        text->length = before;
        vmg_print(text, "<unreadable 0x%llx>", r.failed_at);
    }
    return true;
}
