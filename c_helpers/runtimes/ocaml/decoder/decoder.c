/* The decoder's entry points, and its refusal of releases that it was not written for. */
#include "ocaml.h"

_Static_assert(sizeof(ocaml_memo) <= VMG_STATE_SIZE, "the memo must fit in the query's state");

enum { SUPPORTED_RELEASE = 413 };
#define SUPPORTED "vmglass reads only OCaml 4.13 for x86-64."

/* The program may have been compiled by another ocamlopt than the descriptor was built for. */
static const char *other_linked_release(vmg_session *s) {
    if (vmg_constant(s, OCAML_SINCE_5))
        return "5";
    if (vmg_constant(s, OCAML_SINCE_4_14))
        return "4.14";
    return vmg_constant(s, OCAML_SINCE_4_13) ? NULL : "4.12 or older";
}

static bool start(vmg_session *s) {
    vmg_word release = vmg_constant(s, OCAML_HEADER_VERSION) / 100;
    if (release != SUPPORTED_RELEASE)
        return vmg_refuse(s,
                          "This program's descriptor was built for OCaml %llu.%02llu; " SUPPORTED,
                          release / 100, release % 100);
    if (other_linked_release(s))
        return vmg_refuse(s, "This program runs OCaml %s; " SUPPORTED, other_linked_release(s));
    if (!vmg_constant(s, OCAML_IS_PLAIN_AMD64))
        return vmg_refuse(
            s, "This OCaml has frame pointers, or is not for x86-64; neither is supported.");
    if (!vmg_constant(s, OCAML_CALL_GC))
        return vmg_refuse(s, "This is OCaml's bytecode runtime; vmglass reads the native one.");
    return true;
}

static void summary(vmg_session *s, vmg_text *text) {
    vmg_word version = vmg_constant(s, OCAML_HEADER_VERSION);
    vmg_print(text, "OCaml %llu.%llu.%llu, native code%s", version / 10000, version / 100 % 100,
              version % 100, vmg_constant(s, OCAML_THREAD_SELF) ? ", with system threads" : "");
}

static vmg_step step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    return cursor->role == VMG_CHOICES ? ocaml_step_handlers(s, cursor, frame)
                                       : ocaml_step_calls(s, cursor, frame);
}

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .start = start,
    .summary = summary,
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
};

VMG_DECODER("ocaml", decoder);
