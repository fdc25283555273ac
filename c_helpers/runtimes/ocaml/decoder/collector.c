/* What the collector is doing, as any thread can see it. */
#include "multicore.h"

enum { IDLE_PHASE = 3 };

static vmg_word address_of(vmg_session *s, unsigned constant, const char *name) {
    vmg_word address = vmg_constant(s, constant);
    return address || vmg_symbol_named(s, name, &address) ? address : 0;
}

/* No flag says so. But a compaction runs between cycles, begins by emptying the free list, and
 * refills it only when every block is in place. A heap that is full to its last word looks the
 * same, as it does for a moment while its only free block is split. */
bool ocaml_is_compacting(vmg_reader *r) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    if (!memo->knows_compaction && !ocaml_has_domains(r->session)) {
        vmg_word free = address_of(r->session, OCAML_FREE_WORDS, "caml_fl_cur_wsz");
        vmg_word phase = address_of(r->session, OCAML_COLLECTOR_PHASE, "caml_gc_phase");
        memo->is_compacting = free && phase && !vmg_get_word(r, free) &&
                              vmg_get_unsigned(r, phase, 4) == IDLE_PHASE &&
                              !ocaml_is_in_minor_collection(r);
        memo->knows_compaction = !r->failed;
    }
    return memo->is_compacting;
}

/* In OCaml 5 this covers a compaction too, which leaves forwarding pointers in the same way. */
bool ocaml_is_in_minor_collection(vmg_reader *r) {
    if (ocaml_has_domains(r->session))
        return ocaml_is_world_stopping(r);
    return vmg_get_word(r, ocaml_state_member(r, OCAML_AT_IN_MINOR_COLLECTION)) != 0;
}
