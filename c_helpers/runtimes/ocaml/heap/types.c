/* What kind of block an object is. Types are gone at run time, so the census goes by tag and size,
 * by a closure's code, and by a custom block's operations. Those lie above the tag in its key. */
#include "census.h"

enum { KEY_SHIFT = 8, MOST_ARGUMENTS = 128 };
enum { NO_CODE = 1, OWN_CODE, CURRYING_CODE };
#define IS_PARTLY_APPLIED ((vmg_word)1 << 63)

static vmg_word kind_of_code(vmg_session *s, ocaml_census *c, vmg_word code) {
    vmg_word kind = ocaml_get(&c->code_kinds, code);
    vmg_symbol symbol;
    if (kind)
        return kind;
    kind = !vmg_is_code(s, code)                                                     ? NO_CODE
           : vmg_symbol_at(s, code, &symbol) && vmg_after(symbol.name, "caml_curry") ? CURRYING_CODE
                                                                                     : OWN_CODE;
    ocaml_put(s, &c->code_kinds, code, kind);
    return kind;
}

/* Each argument that is given to a curried function makes a closure that ends in the last one. */
static vmg_word closure_key(vmg_session *s, ocaml_census *c, vmg_word closure) {
    for (unsigned given = 0; given < MOST_ARGUMENTS && closure; given++) {
        /* What a dead closure refers to may be gone. */
        vmg_reader r = given ? vmg_probing(s) : vmg_reading(s, "a closure");
        vmg_word code = ocaml_closure_code(&r, &(ocaml_block){.address = closure});
        vmg_word kind = kind_of_code(s, c, code);
        if (kind != CURRYING_CODE)
            return kind == NO_CODE ? 0 : code << KEY_SHIFT | (given ? IS_PARTLY_APPLIED : 0);
        vmg_word size = ocaml_size_in(vmg_get_word(&r, closure - OCAML_WORD));
        closure = vmg_get_word(&r, closure + (size - 1) * OCAML_WORD);
    }
    return 0;
}

static vmg_word type_of(vmg_session *s, ocaml_census *c, vmg_word address, vmg_word header) {
    vmg_reader r = vmg_reading(s, "a custom block");
    unsigned tag = ocaml_tag_in(header);
    if (tag == OCAML_CLOSURE_TAG)
        return closure_key(s, c, address) | tag;
    if (tag == OCAML_CUSTOM_TAG)
        return vmg_get_word(&r, address) << KEY_SHIFT | tag;
    if (tag == OCAML_ABSTRACT_TAG && ocaml_get(&c->ephemerons, address))
        return OCAML_EPHEMERON_TYPE;
    return tag < OCAML_LAZY_TAG || tag == OCAML_OBJECT_TAG
               ? ocaml_size_in(header) << KEY_SHIFT | tag
               : tag;
}

vmg_object ocaml_object_at(vmg_session *s, ocaml_census *c, vmg_word address, vmg_word header) {
    return (vmg_object){.address = address,
                        .type = type_of(s, c, address, header),
                        .bytes = (ocaml_size_in(header) + 1) * OCAML_WORD,
                        .header = OCAML_WORD};
}

static void name_closure(vmg_session *s, vmg_word type, vmg_text *name) {
    vmg_word code = (type & ~IS_PARTLY_APPLIED) >> KEY_SHIFT;
    const char *procedure = code ? vmg_label_at(s, code)->site.procedure : "";
    vmg_print(name, "closure");
    if (*procedure)
        vmg_print(name, " %s", procedure);
    else if (code)
        vmg_print(name, " of code 0x%llx", code);
    vmg_print(name, "%s", type & IS_PARTLY_APPLIED ? " (partly applied)" : "");
}

/* Operations begin with their identifier. */
static bool read_identifier(vmg_session *s, vmg_word type, vmg_text *identifier) {
    vmg_reader probe = vmg_probing(s);
    return vmg_get_string(&probe, vmg_get_word(&probe, type >> KEY_SHIFT), identifier) ||
           vmg_note(s, "a custom block is being made, or else is damaged");
}

static void name_custom(vmg_session *s, vmg_word type, vmg_text *name) {
    char identifier[64];
    vmg_text text = VMG_TEXT(identifier);
    if (!read_identifier(s, type, &text))
        vmg_print(name, "custom block");
    else if (vmg_same(identifier, "_j") || vmg_same(identifier, "_i"))
        vmg_print(name, "int%d", identifier[1] == 'j' ? 64 : 32);
    else
        vmg_print(name, vmg_same(identifier, "_n") ? "nativeint" : "custom %s", identifier);
}

void ocaml_name_type(vmg_session *s, vmg_word type, vmg_text *name) {
    static const char *const names[256] = {[OCAML_FORCING_TAG] = "lazy value being forced",
                                           [OCAML_CONTINUATION_TAG] = "continuation",
                                           [OCAML_LAZY_TAG] = "lazy value",
                                           [OCAML_DAMAGED_TYPE] = "damaged block",
                                           [OCAML_FORWARD_TAG] = "forced lazy value",
                                           [OCAML_ABSTRACT_TAG] = "abstract block",
                                           [OCAML_STRING_TAG] = "string",
                                           [OCAML_DOUBLE_TAG] = "float",
                                           [OCAML_DOUBLE_ARRAY_TAG] = "float array"};
    unsigned tag = ocaml_tag_in(type);
    if (type == OCAML_EPHEMERON_TYPE)
        vmg_print(name, "weak array or ephemeron");
    else if (type == OCAML_OUTSIDER_TYPE)
        vmg_print(name, "block outside the heap");
    else if (tag == OCAML_CLOSURE_TAG)
        name_closure(s, type, name);
    else if (tag == OCAML_CUSTOM_TAG)
        name_custom(s, type, name);
    else if (tag == OCAML_OBJECT_TAG)
        vmg_print(name, "object (size %llu)", type >> KEY_SHIFT);
    else if (names[tag] && (tag >= OCAML_LAZY_TAG || ocaml_has_domains(s)))
        vmg_print(name, "%s", names[tag]);
    else
        vmg_print(name, "block (tag %u, size %llu)", tag, type >> KEY_SHIFT);
}

/* The last byte says how many before it are padding, and the first of those is NUL. */
static bool has_sound_padding(vmg_reader *r, const vmg_object *string) {
    vmg_word last = vmg_get_word(r, string->address + string->bytes - 2 * OCAML_WORD);
    vmg_word padding = last >> 56;
    return padding < OCAML_WORD && !(last >> (56 - 8 * padding) & 0xFF);
}

void ocaml_check_contents(vmg_session *s, const vmg_object *object) {
    vmg_reader r = vmg_reading(s, "a block");
    char identifier[2];
    vmg_text text = VMG_TEXT(identifier);
    vmg_word size = object->bytes / OCAML_WORD - 1;
    unsigned tag = ocaml_tag_in(object->type);
    if (!size)
        return;
    if (tag == OCAML_STRING_TAG && !has_sound_padding(&r, object) && !r.failed)
        vmg_heap_fault(s, "has a bad last word, as after a write past its end");
    else if ((tag == OCAML_DOUBLE_TAG || tag == OCAML_FORWARD_TAG) && size != 1)
        vmg_heap_fault(s, "has a bad header: its tag does not suit its size of %llu words", size);
    else if (tag == OCAML_CUSTOM_TAG && !read_identifier(s, object->type, &text))
        vmg_heap_fault(s, "has no table of operations, but 0x%llx",
                       vmg_get_word(&r, object->address));
    /* The stand-in for a recursive definition has () for its code. */
    else if (object->type == OCAML_CLOSURE_TAG && vmg_get_word(&r, object->address) != 1 &&
             kind_of_code(s, ocaml_census_of(s), vmg_get_word(&r, object->address)) !=
                 CURRYING_CODE)
        vmg_heap_fault(s, "has no code, but 0x%llx", vmg_get_word(&r, object->address));
}
