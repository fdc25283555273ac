/* Exception handlers: a list of [previous, code] pairs inside the frames that installed them. */
#include "ocaml.h"

static bool is_on_stack(vmg_session *s, vmg_word handler) {
    const ocaml_newest *newest = ocaml_newest_frame(s);
    bool has_floor = newest->finding == OCAML_FOUND && !newest->is_entering;
    return handler % OCAML_WORD == 0 && (!has_floor || handler >= newest->sp);
}

vmg_step ocaml_step_handlers(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_word newer = cursor->data[0], handler = cursor->pointer[0];
    if (handler && (handler <= newer || !is_on_stack(s, handler))) {
        vmg_problem(s, newer, "the next handler, 0x%llx, is not further up the stack", handler);
        return VMG_STEP_DAMAGED;
    }
    vmg_step step = vmg_described_step(s, cursor, frame);
    if (step != VMG_STEP_FRAME)
        return step;
    vmg_reader r = vmg_reading(s, "the table of units");
    ocaml_code code = ocaml_code_at(&r, frame->pc);
    if (code != OCAML_IN_OCAML && code != OCAML_IN_ENTRY_GLUE) {
        vmg_problem(s, handler + OCAML_WORD, "handler 0x%llx is not OCaml code", frame->pc);
        return VMG_STEP_DAMAGED;
    }
    frame->kind = code == OCAML_IN_OCAML ? VMG_COMPILED : VMG_TRANSITION;
    frame->anchor = cursor->data[0] = handler;
    return step;
}
