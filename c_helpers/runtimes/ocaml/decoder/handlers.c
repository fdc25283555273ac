/* Exception handlers: a list of [previous, code] pairs inside the frames that installed them. */
#include "ocaml.h"

/* The use of vmg_cursor.data. */
enum { NEWER, NEWER_IS_ENTRY };

static bool is_on_stack(vmg_session *s, vmg_word handler) {
    const ocaml_newest *newest = ocaml_newest_frame(s);
    bool has_floor = newest->finding == OCAML_FOUND && !newest->is_entering;
    return handler % OCAML_WORD == 0 && (!has_floor || handler >= newest->sp);
}

/* The list ends with the first entry from C, which has no OCaml caller. */
static bool may_end(vmg_reader *r, const vmg_cursor *cursor) {
    const ocaml_newest *newest = ocaml_newest_frame(r->session);
    if (!cursor->data[NEWER])
        return newest->finding != OCAML_FOUND;
    return cursor->data[NEWER_IS_ENTRY] && !vmg_get_word(r, cursor->data[NEWER] + OCAML_ENTRY_LINK);
}

static bool is_link_sound(vmg_reader *r, const vmg_cursor *cursor) {
    vmg_word newer = cursor->data[NEWER], handler = cursor->pointer[0];
    if (!handler)
        return may_end(r, cursor) ||
               vmg_problem(r->session, newer,
                           "the list of handlers misses that of the first entry from C");
    return (handler > newer && is_on_stack(r->session, handler)) ||
           vmg_problem(r->session, newer, "the next handler, 0x%llx, is not further up the stack",
                       handler);
}

static bool is_code_sound(vmg_reader *r, const vmg_frame *frame) {
    ocaml_code code = ocaml_code_at(r, frame->pc);
    bool is_ocaml = code == OCAML_IN_OCAML || code == OCAML_IN_ENTRY_GLUE;
    return frame->kind == VMG_TRANSITION || ocaml_is_try_handler(r, frame->pc) ||
           (!r->failed &&
            vmg_problem(r->session, frame->address + OCAML_WORD, "handler 0x%llx is %s", frame->pc,
                        is_ocaml ? "not one that its function installs" : "not OCaml code"));
}

vmg_step ocaml_step_handlers(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "a handler or its code");
    vmg_word handler = cursor->pointer[0];
    ocaml_report_newest(s);
    if (!is_link_sound(&r, cursor) || r.failed)
        return VMG_STEP_DAMAGED;
    vmg_step step = handler ? vmg_described_step(s, cursor, frame) : VMG_STEP_END;
    if (step != VMG_STEP_FRAME)
        return step;
    cursor->data[NEWER_IS_ENTRY] = ocaml_is_entry_handler(&r, frame->pc);
    frame->kind = cursor->data[NEWER_IS_ENTRY] ? VMG_TRANSITION : VMG_COMPILED;
    frame->anchor = cursor->data[NEWER] = handler;
    return is_code_sound(&r, frame) && !r.failed ? step : VMG_STEP_DAMAGED;
}
