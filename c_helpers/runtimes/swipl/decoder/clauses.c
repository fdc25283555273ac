/* Predicates and clauses: telling them from damage, and naming them. */
#include "code.h"

enum { MOST_CELLS = 1 << 20, LONGEST_CODE = 1 << 24, SEARCHED_WORDS = 1 << 16, COUNTED = 4096 };

bool sw_read_predicate(vmg_reader *r, vmg_word address, sw_predicate *predicate) {
    sw_functor functor;
    if (!address || address % SW_WORD)
        return false;
    predicate->functor = vmg_get_word(r, vmg_get_word(r, address) + SW_FUNCTOR_WORD);
    predicate->module = vmg_get_word(r, address + SW_PREDICATE_MODULE);
    predicate->body = vmg_get_word(r, address + SW_PREDICATE_BODY);
    predicate->flags = vmg_get_word(r, address + SW_PREDICATE_FLAGS);
    if (!sw_read_functor(r, predicate->functor, &functor))
        return false;
    predicate->arity = functor.arity;
    return functor.arity <= MOST_CELLS;
}

static bool has_sizes_of_clause(vmg_reader *r, vmg_word address, sw_clause *clause) {
    vmg_word length = vmg_get_word(r, address + SW_CLAUSE_LENGTH);
    *clause = (sw_clause){address,
                          vmg_get_word(r, address),
                          address + SW_CLAUSE_CODE,
                          address + SW_CLAUSE_CODE + length * SW_WORD,
                          (unsigned)vmg_get_unsigned(r, address + SW_CLAUSE_CELLS, 4),
                          (unsigned)vmg_get_unsigned(r, address + SW_CLAUSE_VARIABLES, 4),
                          (unsigned)vmg_get_unsigned(r, address + SW_CLAUSE_FLAGS, 4)};
    return length && length <= LONGEST_CODE && clause->variables <= clause->cells &&
           clause->cells <= MOST_CELLS;
}

bool sw_read_clause(vmg_reader *r, vmg_word address, sw_clause *clause) {
    sw_instruction first;
    return address && address % SW_WORD == 0 && has_sizes_of_clause(r, address, clause) &&
           sw_decode(r, clause->code, &first);
}

/* No table leads from code to its clause. But the header lies before the code, and ends in the
 * code's length, which is followed by an instruction and preceded by a predicate. */
bool sw_find_clause(vmg_reader *r, vmg_word address, sw_clause *clause) {
    sw_predicate predicate;
    vmg_word unreadable = 0;
    for (vmg_word back = 1; back <= SEARCHED_WORDS && !r->failed; back++) {
        vmg_word at = address - back * SW_WORD, length = vmg_get_word(r, at);
        vmg_reader probe = vmg_probing(r->session);
        if (length >= back && length <= LONGEST_CODE &&
            sw_read_clause(&probe, at - SW_CLAUSE_LENGTH, clause) &&
            sw_read_predicate(&probe, clause->predicate, &predicate))
            return true;
        unreadable = probe.failed && !unreadable ? probe.failed_at : unreadable;
    }
    /* What could not be read may have been its header. */
    if (unreadable)
        vmg_get_word(r, unreadable);
    return false;
}

void sw_print_predicate(vmg_reader *r, vmg_text *text, vmg_word address) {
    sw_predicate predicate;
    if (!sw_read_predicate(r, address, &predicate))
        return;
    if (predicate.module && predicate.module != sw_global_word(r, SW_USER_MODULE) &&
        predicate.module != sw_global_word(r, SW_SYSTEM_MODULE)) {
        sw_print_atom(r, text, vmg_get_word(r, predicate.module));
        vmg_print(text, ":");
    }
    sw_print_functor(r, text, predicate.functor);
    vmg_mark_cut(text);
}

/* As nth_clause/3 counts; 0 if it is not among the first of its predicate. */
static vmg_word number_of(vmg_reader *r, const sw_clause *clause) {
    sw_predicate predicate;
    vmg_word number = 0;
    if (!sw_read_predicate(r, clause->predicate, &predicate) ||
        predicate.flags & (SW_PREDICATE_IS_FOREIGN | SW_PREDICATE_IS_PER_THREAD))
        return 0;
    vmg_word reference = predicate.body;
    for (unsigned i = 0; reference && i < COUNTED; i++, reference = vmg_get_word(r, reference)) {
        vmg_word other = vmg_get_word(r, reference + SW_REFERENCE_CLAUSE);
        number += !(vmg_get_unsigned(r, other + SW_CLAUSE_FLAGS, 4) & SW_CLAUSE_IS_ERASED);
        if (other == clause->address)
            return number;
    }
    return 0;
}

static void describe_source(vmg_reader *r, vmg_word clause, vmg_site *site) {
    vmg_text file = VMG_TEXT(site->file);
    vmg_word index = vmg_get_unsigned(r, clause + SW_CLAUSE_FILE, 4);
    vmg_word record = index && index < sw_global_word(r, SW_FILE_COUNT)
                          ? vmg_get_word(r, sw_row(r, SW_FILE_BLOCKS, index, SW_WORD))
                          : 0;
    if (record && sw_print_text(r, &file, vmg_get_word(r, record)))
        site->line = (long long)vmg_get_unsigned(r, clause + SW_CLAUSE_LINE, 4);
    vmg_mark_cut(&file);
}

void sw_describe(vmg_reader *r, vmg_word predicate, vmg_word address, const char *before,
                 vmg_site *site) {
    vmg_text name = VMG_TEXT(site->procedure);
    vmg_text detail = VMG_TEXT(site->detail);
    sw_clause clause;
    sw_print_predicate(r, &name, predicate);
    vmg_print(&detail, "%s", before);
    if (!sw_read_clause(r, address, &clause) || clause.flags & SW_CLAUSE_IS_GOAL)
        return;
    describe_source(r, address, site);
    vmg_word number = clause.flags & SW_CLAUSE_IS_ERASED ? 0 : number_of(r, &clause);
    if (number)
        vmg_print(&detail, "%sclause %llu", *before ? " in " : "", number);
    else if (clause.flags & SW_CLAUSE_IS_ERASED)
        vmg_print(&detail, "%san erased clause", *before ? " in " : "");
}
