/* The decoder's entry points. */
#include "multicore.h"

_Static_assert(sizeof(ocaml_memo) <= VMG_STATE_SIZE, "the memo must fit in the query's state");

static vmg_step step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    return cursor->role == VMG_CHOICES ? ocaml_step_handlers(s, cursor, frame)
                                       : ocaml_step_calls(s, cursor, frame);
}

static bool offer_continuation(vmg_session *s, const vmg_engine *engine, vmg_word block) {
    (void)block;
    return vmg_offer_engine(s, engine);
}

static void offer_ocaml_engines(vmg_session *s) {
    if (!ocaml_has_domains(s)) {
        ocaml_offer_threads(s);
        return;
    }
    if (ocaml_offer_domains(s) && vmg_wants_suspended(s))
        ocaml_each_continuation(s, offer_continuation);
}

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .start = ocaml_accept_build,
    .summary = ocaml_summary,
    .engines = offer_ocaml_engines,
    .registers = ocaml_correct_registers,
    .step = step,
    .site = ocaml_site,
    .slot = ocaml_slot,
    .check = ocaml_check,
    .label = ocaml_label,
    .labels = ocaml_offer_labels,
    .value = ocaml_print_value,
    .encode = ocaml_encode,
    .unwind = ocaml_unwind,
    .locate = ocaml_locate,
    .child = ocaml_child,
    .globals = ocaml_globals,
};

VMG_DECODER("ocaml", decoder);
