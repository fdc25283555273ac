/* The decoder's entry points. */
#include "ocaml.h"

_Static_assert(sizeof(ocaml_memo) <= VMG_STATE_SIZE, "the memo must fit in the query's state");

static vmg_step step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    return cursor->role == VMG_CHOICES ? ocaml_step_handlers(s, cursor, frame)
                                       : ocaml_step_calls(s, cursor, frame);
}

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .start = ocaml_accept_build,
    .summary = ocaml_summary,
    .engines = ocaml_offer_threads,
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
