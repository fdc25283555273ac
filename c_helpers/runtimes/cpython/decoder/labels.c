/* Labels: a function's entry is the first byte of its bytecode, which ends its code object. */
#include "callbacks.h"
#include "code.h"

#define GREATEST_CODE_SIZE (1U << 20)
#define GREATEST_NESTING 16

static bool has_names(vmg_reader *r, vmg_word code) {
    return cpy_is_instance(r, cpy_get(r, code, CPY_CODE_NAME), CPY_STR) &&
           cpy_is_instance(r, cpy_get(r, code, CPY_CODE_FILE), CPY_STR) &&
           cpy_is_instance(r, cpy_get(r, code, CPY_CODE_LINES), CPY_BYTES);
}

/* Objects do not overlap, so only the nearest live code object below an address can hold it. */
static const cpy_code *seek_code_around(vmg_session *s, vmg_word address) {
    vmg_reader r = vmg_probing(s);
    vmg_word word = vmg_word_size(s);
    vmg_word code_type = cpy_number(&r, CPY_CODE);
    for (vmg_word at = address - address % word; address - at < GREATEST_CODE_SIZE; at -= word) {
        vmg_word type = cpy_get(&r, at, CPY_OBJECT_TYPE);
        if (r.failed)
            break;
        const cpy_code *code = type == code_type && has_names(&r, at) ? cpy_code_at(&r, at) : NULL;
        if (code)
            return address < code->end ? code : NULL;
    }
    return NULL;
}

bool cpy_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_reader r = vmg_reading(s, "a code object");
    const cpy_code *code = cpy_known_code_around(s, address);
    if (!code && !vmg_is_code(s, address))
        code = seek_code_around(s, address);
    if (!code)
        return false;
    cpy_describe_site(&r, code, address, &label->site);
    label->kind = address == code->start ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
    label->entry = code->start;
    if (address < code->start) {
        vmg_text name = VMG_TEXT(label->name);
        if (address == code->address)
            vmg_print(&name, "code object of %s", label->site.procedure);
        else
            vmg_print(&name, "%s-%llu", label->site.procedure, code->start - address);
    }
    return true;
}

__attribute__((noinline)) static bool offer_name(vmg_reader *r, vmg_word code, cpy_constant field) {
    char name[256];
    cpy_copy_string(r, name, sizeof(name), cpy_get(r, code, field));
    return !name[0] || vmg_offer_label(r->session, name, code + cpy_number(r, CPY_CODE_BYTECODE));
}

/* Functions that have not been made yet are among the constants of those that will make them. */
static bool offer_code(vmg_session *s, vmg_word code, unsigned nesting, unsigned *budget) {
    vmg_reader r = vmg_reading(s, "a code object");
    if (nesting > GREATEST_NESTING || !cpy_is_exactly(&r, code, CPY_CODE))
        return true;
    if (!offer_name(&r, code, CPY_CODE_NAME))
        return false;
    if (cpy_get(&r, code, CPY_CODE_NAME) != cpy_get(&r, code, CPY_CODE_QUALIFIED_NAME) &&
        !offer_name(&r, code, CPY_CODE_QUALIFIED_NAME))
        return false;
    vmg_word constants = cpy_get(&r, code, CPY_CODE_CONSTANTS);
    for (vmg_word i = 0; *budget && !r.failed; i++) {
        --*budget;
        if (!offer_code(s, cpy_tuple_item(&r, constants, i), nesting + 1, budget))
            return false;
    }
    return true;
}

static bool offer_if_function(vmg_reader *r, vmg_word object, const void *unused) {
    (void)unused;
    unsigned budget = 1U << 16; /* damaged constants may lead back to their own code */
    return !cpy_is_exactly(r, object, CPY_FUNCTION) ||
           offer_code(r->session, cpy_get(r, object, CPY_FUNCTION_CODE), 0, &budget);
}

void cpy_labels(vmg_session *s, const char *typed) {
    (void)typed;
    cpy_visit_heap(s, offer_if_function, NULL);
}
