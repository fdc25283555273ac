/* Exception handlers: a list of [previous, code] pairs inside the frames that installed them. */
#include "multicore.h"

/* The use of vmg_cursor.data. The last three are OCaml 5's, where each fiber has its own list. */
enum { NEWER, NEWER_IS_ENTRY, FIBER, OLDEST_ENTRY, NEWER_ENDS_FIBER };

static bool is_on_stack(vmg_reader *r, const vmg_cursor *cursor, vmg_word handler) {
    const ocaml_newest *newest = ocaml_newest_frame(r->session);
    vmg_word fiber = cursor->data[FIBER];
    bool has_floor = newest->finding == OCAML_FOUND && !newest->is_entering && !cursor->index;
    if (fiber && !ocaml_is_in_fiber(r, fiber, handler))
        return false;
    return handler % OCAML_WORD == 0 && (!has_floor || handler >= newest->sp);
}

/* The list ends with the first entry from C, which has no OCaml caller. */
static bool may_end(vmg_reader *r, const vmg_cursor *cursor) {
    const ocaml_newest *newest = ocaml_newest_frame(r->session);
    if (!cursor->data[NEWER])
        return newest->finding != OCAML_FOUND;
    if (cursor->data[FIBER])
        return cursor->data[NEWER] + OCAML_ENTRY_WORDS * OCAML_WORD ==
               ocaml_field(r, cursor->data[FIBER], OCAML_FIBER_TOP);
    return cursor->data[NEWER_IS_ENTRY] && !vmg_get_word(r, cursor->data[NEWER] + OCAML_ENTRY_LINK);
}

static bool is_link_sound(vmg_reader *r, const vmg_cursor *cursor) {
    vmg_word newer = cursor->data[NEWER], handler = cursor->pointer[0];
    if (!handler)
        return may_end(r, cursor) ||
               vmg_problem(r->session, newer,
                           "the list of handlers misses that of the first entry from C");
    return (handler > newer && is_on_stack(r, cursor, handler)) ||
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

/* Returns whether there may be more handlers. */
static bool choose_fiber(vmg_reader *r, vmg_cursor *cursor) {
    const ocaml_newest *newest = ocaml_newest_frame(r->session);
    vmg_word *data = cursor->data;
    if (newest->finding == OCAML_UNKNOWN)
        return vmg_note(r->session, "the frames cannot be known while %s", newest->note);
    if (!cursor->index) {
        data[FIBER] = vmg_selected_engine(r->session)->context_copy;
    } else if (data[NEWER_ENDS_FIBER]) {
        data[FIBER] = ocaml_parent_fiber(r, data[FIBER], data[OLDEST_ENTRY]);
        data[NEWER] = data[OLDEST_ENTRY] = cursor->newer[0] = 0;
        cursor->pointer[0] =
            data[FIBER] ? ocaml_field(r, data[FIBER], OCAML_FIBER_EXCEPTION_POINTER) : 0;
    }
    return data[FIBER] != 0;
}

vmg_step ocaml_step_handlers(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "a handler or its code");
    ocaml_report_newest(s);
    if (ocaml_has_domains(s) && !choose_fiber(&r, cursor))
        return r.failed ? VMG_STEP_DAMAGED : VMG_STEP_END;
    vmg_word handler = cursor->pointer[0];
    if (!is_link_sound(&r, cursor) || r.failed)
        return VMG_STEP_DAMAGED;
    vmg_step step = handler ? vmg_described_step(s, cursor, frame) : VMG_STEP_END;
    if (step != VMG_STEP_FRAME)
        return step;
    cursor->data[NEWER_IS_ENTRY] = ocaml_is_entry_handler(&r, frame->pc);
    cursor->data[NEWER_ENDS_FIBER] = ocaml_is_fiber_handler(&r, frame->pc);
    if (cursor->data[NEWER_IS_ENTRY])
        cursor->data[OLDEST_ENTRY] = handler;
    if (cursor->data[NEWER_ENDS_FIBER])
        frame->identity = OCAML_EFFECT_HANDLER;
    frame->kind = cursor->data[NEWER_IS_ENTRY] || cursor->data[NEWER_ENDS_FIBER] ? VMG_TRANSITION
                                                                                 : VMG_COMPILED;
    frame->anchor = cursor->data[NEWER] = handler;
    return is_code_sound(&r, frame) && !r.failed ? step : VMG_STEP_DAMAGED;
}
