/* What `vm check` asks of a call frame, beyond what walking it proves. */
#include "multicore.h"

static void check_values(vmg_reader *r, const vmg_frame *frame) {
    for (unsigned index = 0;; index++) {
        vmg_slot slot = {0};
        if (!ocaml_slot(r->session, frame, index, &slot) || slot.type != VMG_TYPE_VALUE)
            return;
        if (slot.missing || slot.word & 1)
            continue;
        ocaml_block block = ocaml_block_at(r, slot.word);
        if (block.is_damaged && !r->failed)
            vmg_problem(r->session,
                        slot.where.storage == VMG_IN_MEMORY ? slot.where.at : frame->address,
                        "live slot %s holds 0x%llx: %s", slot.name, slot.word, block.trouble);
    }
}

static bool resumes_in(vmg_reader *r, const vmg_frame *frame, vmg_word code) {
    if (frame->kind == VMG_TRANSITION)
        return ocaml_code_at(r, code) == ocaml_code_at(r, frame->pc);
    vmg_word own = vmg_label_at(r->session, frame->data[OCAML_FRAME_CODE])->entry;
    return vmg_label_at(r->session, code)->entry == own;
}

/* A handler that the list skips still points to the next that it has. Handlers lie below the fixed
 * part of a frame, whose unused slots may hold anything. */
static void find_skipped(vmg_reader *r, const vmg_frame *frame, vmg_word from, vmg_word next) {
    if (!frame->data[OCAML_FRAME_DESCRIPTOR])
        return;
    for (vmg_word at = from; at < next && at + OCAML_HANDLER_SIZE < frame->high;
         at += OCAML_HANDLER_SIZE) {
        if (vmg_get_word(r, at) != next)
            continue;
        vmg_word fixed = ocaml_fixed_frame_size(r, frame->data[OCAML_FRAME_CODE]);
        if (fixed && at + OCAML_HANDLER_SIZE + fixed <= frame->high &&
            ocaml_is_try_handler(r, vmg_get_word(r, at + OCAML_WORD)))
            vmg_problem(r->session, at, "the list of handlers misses this one");
    }
}

/* Frames and handlers both come newest first, so one pass pairs them. The walk of the handlers
 * reports a broken list. */
static void check_handlers(vmg_reader *r, const vmg_frame *frame) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    if (!memo->has_checked_a_frame)
        vmg_register_word(r->session, ocaml_handler_register(r->session), &memo->unchecked_handler);
    bool is_entering = !memo->has_checked_a_frame && ocaml_newest_frame(r->session)->is_entering;
    bool has_one = false;
    memo->has_checked_a_frame = true;
    find_skipped(r, frame, frame->low, memo->unchecked_handler);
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
        if (handler >= frame->low)
            find_skipped(r, frame, handler + OCAML_HANDLER_SIZE, memo->unchecked_handler);
    }
    if (frame->kind == VMG_TRANSITION && !has_one)
        vmg_problem(r->session, frame->address, "the list of handlers misses that of this %s",
                    frame->name);
    if (frame->kind == VMG_TRANSITION && frame->data[OCAML_FRAME_PARENT])
        memo->unchecked_handler =
            ocaml_field(r, frame->data[OCAML_FRAME_PARENT], OCAML_FIBER_EXCEPTION_POINTER);
}

void ocaml_check(vmg_session *s, const vmg_frame *frame) {
    if (frame->layout >= 0 || frame->kind == VMG_INLINED || frame->flags & VMG_FRAME_IS_PARTIAL)
        return;
    if (frame->flags & VMG_FRAME_IS_GUESS) {
        vmg_note(s, "the slots and handlers of guessed frames were not checked");
        return;
    }
    vmg_reader values = vmg_reading(s, "a value"), handlers = vmg_reading(s, "a handler");
    if (ocaml_is_compacting(&values) || ocaml_is_in_minor_collection(&values))
        vmg_note(s, "values that the collector may be moving were not checked");
    check_values(&values, frame);
    check_handlers(&handlers, frame);
}
