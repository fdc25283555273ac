/* What `vm check` asks of a call frame, beyond what walking it proves. */
#include "ocaml.h"

static void check_values(vmg_reader *r, const vmg_frame *frame) {
    for (unsigned index = 0;; index++) {
        vmg_slot slot = {0};
        if (!ocaml_slot(r->session, frame, index, &slot) || slot.type != VMG_TYPE_VALUE)
            return;
        if (slot.missing || slot.word & 1)
            continue;
        ocaml_block block = ocaml_block_at(r, slot.word);
        if (block.is_damaged)
            vmg_problem(r->session,
                        slot.where.storage == VMG_IN_MEMORY ? slot.where.at : frame->address,
                        "live slot %s holds 0x%llx: %s", slot.name, slot.word, block.trouble);
    }
}

static bool resumes_in(vmg_reader *r, const vmg_frame *frame, vmg_word code) {
    if (frame->kind == VMG_TRANSITION)
        return ocaml_code_at(r, code) == OCAML_IN_ENTRY_GLUE;
    vmg_word own = vmg_label_at(r->session, frame->data[OCAML_FRAME_CODE])->entry;
    return vmg_label_at(r->session, code)->entry == own;
}

/* Frames and handlers both come newest first, so one pass pairs them. The walk of the handlers
 * reports a broken list. */
static void check_handlers(vmg_reader *r, const vmg_frame *frame) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    if (!memo->has_checked_a_frame)
        vmg_register_word(r->session, "exception_pointer", &memo->unchecked_handler);
    bool is_entering = !memo->has_checked_a_frame && ocaml_newest_frame(r->session)->is_entering;
    bool has_one = false;
    memo->has_checked_a_frame = true;
    while (memo->unchecked_handler && memo->unchecked_handler < frame->high) {
        vmg_word handler = memo->unchecked_handler;
        vmg_word code = vmg_get_word(r, handler + OCAML_WORD);
        /* An entry from C that is being made or unmade is no frame yet, but has its handler. */
        bool is_passing = is_entering && ocaml_code_at(r, code) == OCAML_IN_ENTRY_GLUE;
        if (handler < frame->low && !is_passing)
            vmg_problem(r->session, handler, "this handler is in no OCaml frame");
        else if (handler >= frame->low && !resumes_in(r, frame, code))
            vmg_problem(r->session, handler + OCAML_WORD,
                        "handler 0x%llx is outside the function whose frame holds it", code);
        has_one |= handler >= frame->low;
        vmg_word previous = vmg_get_word(r, handler);
        memo->unchecked_handler = previous > handler ? previous : 0;
    }
    if (frame->kind == VMG_TRANSITION && !has_one)
        vmg_problem(r->session, frame->address,
                    "the list of handlers misses that of this entry from C");
}

void ocaml_check(vmg_session *s, const vmg_frame *frame) {
    if (frame->layout >= 0 || frame->kind == VMG_INLINED || frame->flags & VMG_FRAME_IS_GUESS)
        return;
    vmg_reader values = vmg_reading(s, "a value"), handlers = vmg_reading(s, "a handler");
    check_values(&values, frame);
    check_handlers(&handlers, frame);
}
