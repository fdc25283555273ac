/* Two lists that the collector keeps of the heap: its ephemerons, and the remembered set. */
#include "census.h"

/* Words of struct caml_ephe_info, and of struct caml_ref_table. */
enum { EPHEMERONS_TO_DO, LIVE_EPHEMERONS };
enum { TABLE_BASE, TABLE_END, TABLE_NEXT = 3 };

/* The collector relinks this list as it goes. One that is missed passes for an abstract block. */
static void add_ephemerons(vmg_reader *r, ocaml_census *c, vmg_word first) {
    for (vmg_list each = vmg_list_from(r, first, 0); vmg_list_next(&each);)
        ocaml_put(r->session, &c->ephemerons, each.node, true);
}

void ocaml_find_ephemerons(vmg_session *s, ocaml_census *c) {
    vmg_reader r = vmg_reading(
        s, c->work & OCAML_RUNS_RUNTIME || !ocaml_is_settled(c) ? NULL : "the list of ephemerons");
    vmg_word head = ocaml_has_domains(s) ? 0 : ocaml_symbol_address(s, "caml_ephe_list_head");
    if (head)
        add_ephemerons(&r, c, vmg_get_word(&r, head));
    for (size_t i = 0; ocaml_has_domains(s) && i < c->minor_heap_count; i++) {
        vmg_word lists = ocaml_domain_member(&r, c->minor_heaps[i].state, OCAML_AT_EPHEMERONS);
        add_ephemerons(&r, c, ocaml_field(&r, lists, EPHEMERONS_TO_DO));
        add_ephemerons(&r, c, ocaml_field(&r, lists, LIVE_EPHEMERONS));
    }
}

static bool remember_table(vmg_reader *r, ocaml_census *c, vmg_word table) {
    vmg_word base = ocaml_field(r, table, TABLE_BASE), next = ocaml_field(r, table, TABLE_NEXT);
    if (next < base || next > ocaml_field(r, table, TABLE_END))
        return r->what && !r->failed &&
               vmg_problem(r->session, table, "the remembered set's bounds are out of order");
    for (vmg_word at = base; at < next && !r->failed; at += OCAML_WORD)
        ocaml_put(r->session, &c->remembered, vmg_get_word(r, at), true);
    return !r->failed;
}

/* A field is remembered by whichever domain wrote it. */
void ocaml_read_remembered_set(vmg_session *s, ocaml_census *c) {
    vmg_reader r = vmg_reading(s, c->work & OCAML_IS_IN_BARRIER ? NULL : "the remembered set");
    for (size_t i = 0; i < c->minor_heap_count; i++) {
        vmg_word state = c->minor_heaps[i].state;
        if (!remember_table(&r, c,
                            ocaml_has_domains(s)
                                ? ocaml_domain_member(&r, state, OCAML_AT_MINOR_TABLES)
                                : ocaml_field(&r, state, OCAML_STATE_REMEMBERED_SET))) {
            vmg_note(s, "pointers from old to young were not judged");
            return;
        }
    }
    c->knows_remembered = true;
}
