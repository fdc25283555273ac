/* Labels: a function's entry is the first byte of its bytecode, which ends its code object. */
#include "callbacks.h"
#include "code.h"

/* The size of an arena, and more than nearly any code object's. */
#define VICINITY (1U << 20)
#define GREATEST_NESTING 64
#define GREATEST_NESTED_CODES (1U << 20)

typedef struct code_search {
    bool (*visit)(vmg_reader *r, struct code_search *search, vmg_word code);
    unsigned budget; /* damaged constants may lead to the same code by many ways */
    /* In a search by address. */
    vmg_word address;
    bool has_scanned;
    const cpy_code *found;
} code_search;

/* Functions that have not been made yet are among the constants of those that will make them. */
static bool visit_code(vmg_reader *r, code_search *search, vmg_word code, unsigned nesting) {
    if (!cpy_is_exactly(r, code, CPY_CODE))
        return true;
    if (nesting > GREATEST_NESTING || !search->budget--) {
        vmg_problem(r->session, code,
                    "functions nested over %d deep, or %u in one, are not searched",
                    GREATEST_NESTING, GREATEST_NESTED_CODES);
        r->failed = true;
        r->failed_at = code;
        return true;
    }
    if (!search->visit(r, search, code))
        return false;
    vmg_word constants = cpy_get(r, code, CPY_CODE_CONSTANTS);
    vmg_word count = cpy_get_count(r, constants, CPY_OBJECT_SIZE);
    for (vmg_word i = 0; i < count && !r->failed; i++)
        if (!visit_code(r, search, cpy_tuple_item(r, constants, i), nesting + 1))
            return false;
    cpy_complain(r, code, "a code object's names or constants are damaged");
    return true;
}

static bool visit_if_function(vmg_reader *r, vmg_word object, void *argument) {
    code_search *search = argument;
    search->budget = GREATEST_NESTED_CODES;
    return !cpy_is_exactly(r, object, CPY_FUNCTION) ||
           visit_code(r, search, cpy_get(r, object, CPY_FUNCTION_CODE), 0);
}

static bool has_names(vmg_reader *r, vmg_word code) {
    return cpy_is_instance(r, cpy_get(r, code, CPY_CODE_NAME), CPY_STR) &&
           cpy_is_instance(r, cpy_get(r, code, CPY_CODE_FILE), CPY_STR) &&
           cpy_is_instance(r, cpy_get(r, code, CPY_CODE_LINES), CPY_BYTES);
}

/* Objects do not overlap, so only the nearest live code object below an address can hold it.
 * Returns whether that settles the search. */
static bool scan_below(vmg_session *s, code_search *search) {
    vmg_reader r = vmg_probing(s);
    vmg_word address = search->address;
    vmg_word word = vmg_word_size(s);
    search->has_scanned = true;
    for (vmg_word at = address - address % word; address - at < VICINITY && !r.failed; at -= word) {
        const cpy_code *code =
            cpy_is_exactly(&r, at, CPY_CODE) && has_names(&r, at) ? cpy_code_at(&r, at) : NULL;
        if (code) {
            search->found = address < code->end ? code : NULL;
            return true;
        }
    }
    return false;
}

static bool lacks_address(vmg_reader *r, code_search *search, vmg_word object) {
    const cpy_code *code = object <= search->address ? cpy_code_at(r, object) : NULL;
    search->found = code && search->address < code->end ? code : NULL;
    return !search->found;
}

/* A scan is quick, and also finds code that no function holds. But reading below a C stack makes it
 * grow, so only an address that proves to be among Python's objects is scanned. */
static bool seek_address(vmg_reader *r, vmg_word object, void *argument) {
    code_search *search = argument;
    bool is_near = object - search->address + VICINITY < 2ULL * VICINITY;
    if (is_near && !search->has_scanned && scan_below(r->session, search))
        return false;
    return visit_if_function(r, object, search);
}

bool cpy_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_reader r = vmg_reading(s, "a code object");
    code_search search = {
        .visit = lacks_address, .address = address, .found = cpy_known_code_around(s, address)};
    if (!search.found && !vmg_is_code(s, address))
        cpy_visit_heap(s, seek_address, &search);
    const cpy_code *code = search.found;
    if (!code)
        return false;
    cpy_describe_site(&r, code, address, &label->site);
    cpy_complain(&r, code->address, "a code object's names or lines are damaged");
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

static bool offer_names(vmg_reader *r, code_search *search, vmg_word code) {
    (void)search;
    return offer_name(r, code, CPY_CODE_NAME) &&
           (cpy_get(r, code, CPY_CODE_NAME) == cpy_get(r, code, CPY_CODE_QUALIFIED_NAME) ||
            offer_name(r, code, CPY_CODE_QUALIFIED_NAME));
}

void cpy_labels(vmg_session *s, const char *typed) {
    code_search search = {.visit = offer_names};
    (void)typed;
    cpy_visit_heap(s, visit_if_function, &search);
}
