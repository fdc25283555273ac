/* The roots that have been registered with the runtime: global roots, and finalisers. */
#include "census.h"

/* Words of a skip list's cell, and of struct named_value. */
enum { CELL_KEY, CELL_NEXT = 2 };
enum { NAMED_NEXT = 1, NAMED_TEXT, NAMED_BUCKETS = 13 };
/* Words of struct final, struct finalisable, a batch that is due, and struct caml_final_info. */
enum { FINALISER_FUNCTION, FINALISER_VALUE, FINALISER_WORDS = 3 };
enum { SET_TABLE, SET_OLD, SET_COUNT, SET_WORDS = 4 };
enum { BATCH_NEXT, BATCH_COUNT, BATCH_ITEMS };
enum { FIRST_SET = 0, LAST_SET = 5, FIRST_BATCH = 10 };

static bool is_named_value(vmg_session *s, vmg_word table, vmg_word root) {
    vmg_reader probe = vmg_probing(s);
    for (unsigned bucket = 0; bucket < NAMED_BUCKETS; bucket++)
        for (vmg_list each =
                 vmg_list_from(&probe, ocaml_field(&probe, table, bucket), NAMED_NEXT * OCAML_WORD);
             vmg_list_next(&each);)
            if (each.node == root)
                return true;
    return false;
}

static bool holds_sought_root(vmg_reader *probe, vmg_word table) {
    return is_named_value(probe->session, table, ocaml_census_of(probe->session)->sought_root);
}

static void name_global_root(vmg_session *s, vmg_word root) {
    vmg_reader probe = vmg_probing(s);
    vmg_symbol symbol;
    char name[128];
    vmg_text text = VMG_TEXT(name);
    ocaml_census_of(s)->sought_root = root;
    if (ocaml_static_in(&probe, ocaml_symbol_address(s, "caml_named_value"), holds_sought_root) &&
        vmg_get_string(&probe, root + NAMED_TEXT * OCAML_WORD, &text))
        vmg_heap_explain(s, "what Callback.register named \"%s\"", name);
    else if (vmg_symbol_at(s, root, &symbol) && symbol.address == root)
        vmg_heap_explain(s, "the global root %s", symbol.name);
    else
        vmg_heap_explain(s, "the global root at 0x%llx", root);
}

static void refer_from_global_roots(vmg_session *s, ocaml_census *c, const char *list,
                                    bool are_old) {
    vmg_reader r = ocaml_heap_reader(s, "a list of global roots");
    vmg_word head = ocaml_symbol_address(s, list);
    for (vmg_list cells =
             vmg_list_from(&r, head ? vmg_get_word(&r, head) : 0, CELL_NEXT * OCAML_WORD);
         vmg_list_next(&cells);) {
        unsigned how = 0;
        vmg_word root = ocaml_field(&r, cells.node, CELL_KEY), value = vmg_get_word(&r, root);
        vmg_word target = value ? ocaml_object_meant_by(s, c, value, &how) : 0;
        if (are_old && c->knows_remembered && ocaml_is_young(c, target))
            vmg_heap_suspect(s,
                             "points from old to young, to 0x%llx: it was written without "
                             "caml_modify_generational_global_root",
                             value);
        if (vmg_heap_refer(s, target, how))
            name_global_root(s, root);
    }
}

static void refer_from_finalisers(vmg_reader *r, ocaml_census *c, vmg_word table, vmg_word count,
                                  bool are_due) {
    vmg_session *s = r->session;
    for (vmg_word i = 0; i < count; i++) {
        vmg_word words[FINALISER_WORDS];
        if (!vmg_get_words(r, table + i * sizeof words, words, FINALISER_WORDS))
            return;
        if (ocaml_refer(s, c, words[FINALISER_FUNCTION], VMG_REFERENCE_IS_INTERNAL))
            vmg_heap_explain(s, "a function given to Gc.finalise");
        if (ocaml_refer(s, c, words[FINALISER_VALUE],
                        are_due ? VMG_REFERENCE_IS_INTERNAL : VMG_REFERENCE_IS_WEAK))
            vmg_heap_explain(s, are_due ? "a value whose finaliser is due"
                                        : "a value with a finaliser");
    }
}

static void refer_from_set(vmg_reader *r, ocaml_census *c, vmg_word set) {
    refer_from_finalisers(r, c, ocaml_field(r, set, SET_TABLE), ocaml_field(r, set, SET_COUNT),
                          false);
}

static void refer_from_batches(vmg_reader *r, ocaml_census *c, vmg_word first) {
    for (vmg_list each = vmg_list_from(r, first, BATCH_NEXT * OCAML_WORD); vmg_list_next(&each);)
        refer_from_finalisers(r, c, each.node + BATCH_ITEMS * OCAML_WORD,
                              vmg_get_unsigned(r, each.node + BATCH_COUNT * OCAML_WORD, 4), true);
}

static bool is_outside_known_sets(vmg_reader *probe, vmg_word address) {
    const vmg_word *sets = ocaml_census_of(probe->session)->finalisers;
    return address - sets[0] >= SET_WORDS * OCAML_WORD &&
           address - sets[1] >= SET_WORDS * OCAML_WORD;
}

/* All three are static. caml_final_empty_young begins by loading each set's count. */
static void refer_from_static_finalisers(vmg_reader *r, ocaml_census *c) {
    vmg_session *s = r->session;
    vmg_word emptier = ocaml_symbol_address(s, "caml_final_empty_young");
    if (!emptier)
        return;
    c->finalisers[0] = c->finalisers[1] = 0;
    for (unsigned i = 0; i < 2; i++) {
        vmg_word count = ocaml_static_in(r, emptier, is_outside_known_sets);
        c->finalisers[i] = count ? count - SET_COUNT * OCAML_WORD : 0;
    }
    vmg_word batches =
        ocaml_static_in(r, ocaml_symbol_address(s, "caml_final_do_roots"), is_outside_known_sets);
    if (!c->finalisers[1] || !batches) {
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS, "the tables of finalisers were not found");
        return;
    }
    refer_from_set(r, c, c->finalisers[0]);
    refer_from_set(r, c, c->finalisers[1]);
    refer_from_batches(r, c, vmg_get_word(r, batches));
}

static void refer_from_domains_finalisers(vmg_reader *r, ocaml_census *c, vmg_word state) {
    vmg_word tables = ocaml_domain_member(r, state, OCAML_AT_FINALISERS);
    refer_from_set(r, c, tables + FIRST_SET * OCAML_WORD);
    refer_from_set(r, c, tables + LAST_SET * OCAML_WORD);
    refer_from_batches(r, c, ocaml_field(r, tables, FIRST_BATCH));
}

void ocaml_refer_from_registries(vmg_session *s, ocaml_census *c) {
    vmg_reader r = ocaml_heap_reader(s, "the table of finalisers");
    refer_from_global_roots(s, c, "caml_global_roots", false);
    refer_from_global_roots(s, c, "caml_global_roots_young", false);
    refer_from_global_roots(s, c, "caml_global_roots_old", true);
    if (!ocaml_has_domains(s))
        refer_from_static_finalisers(&r, c);
    for (size_t i = 0; ocaml_has_domains(s) && i < c->minor_heap_count; i++)
        refer_from_domains_finalisers(&r, c, c->minor_heaps[i].state);
}
