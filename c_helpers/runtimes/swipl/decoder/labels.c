/* From an instruction's address to its clause, and from a predicate's name to its first. */
#include "code.h"

bool sw_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_reader r = vmg_reading(s, "a clause");
    vmg_text name = VMG_TEXT(label->name);
    sw_instruction instruction;
    sw_clause clause;
    if (!sw_program_of(s)->has_started || vmg_is_code(s, address) ||
        !sw_decode(&r, address, &instruction) || !sw_find_clause(&r, address, &clause))
        return false;
    label->kind = address == clause.code ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
    label->entry = clause.code;
    sw_describe(&r, clause.predicate, clause.address, "", &label->site);
    vmg_print(&name, "%s+%llu", label->site.procedure, (address - clause.code) / SW_WORD);
    return true;
}

/* Its C function, or the code of its first clause; or 0. */
static vmg_word entry_of(vmg_reader *r, const sw_predicate *predicate) {
    if (predicate->flags & SW_PREDICATE_IS_FOREIGN)
        return predicate->body;
    vmg_word first = predicate->flags & SW_PREDICATE_IS_PER_THREAD ? 0 : predicate->body;
    for (vmg_list references = vmg_list_from(r, first, 0); vmg_list_next(&references);) {
        vmg_word clause = vmg_get_word(r, references.node + SW_REFERENCE_CLAUSE);
        if (!(vmg_get_unsigned(r, clause + SW_CLAUSE_FLAGS, 4) & SW_CLAUSE_IS_ERASED))
            return clause + SW_CLAUSE_CODE;
    }
    return 0;
}

void sw_each_predicate(vmg_reader *r, sw_predicate_visitor *visit, void *context) {
    if (!sw_program_of(r->session)->has_started)
        return;
    sw_table modules = sw_table_at(r, sw_global_word(r, SW_MODULES));
    while (sw_next_entry(r, &modules)) {
        sw_table procedures = sw_table_at(r, vmg_get_word(r, modules.value + SW_MODULE_PROCEDURES));
        while (sw_next_entry(r, &procedures)) {
            vmg_word address = vmg_get_word(r, procedures.value);
            sw_predicate predicate;
            if (sw_read_predicate(r, address, &predicate) && predicate.module == modules.value &&
                !visit(r, address, &predicate, context))
                return;
        }
    }
}

static bool offer_predicate(vmg_reader *r, vmg_word address, const sw_predicate *predicate,
                            void *context) {
    char name[256];
    vmg_text text = VMG_TEXT(name);
    vmg_word entry = entry_of(r, predicate);
    (void)context;
    sw_print_predicate(r, &text, address);
    return !entry || vmg_offer_label(r->session, name, entry);
}

void sw_labels(vmg_session *s, const char *typed) {
    vmg_reader r = vmg_reading(s, "the table of predicates");
    (void)typed;
    sw_each_predicate(&r, offer_predicate, NULL);
}
