/* Chooses how an engine's frames are walked, and names them. */
#include "callbacks.h"
#include "walk.h"

vmg_step cpy_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    if (vmg_selected_engine(s)->is_suspended)
        return cpy_step_suspended(s, cursor, frame);
    return vmg_constant(s, CPY_OWNED_BY_C) ? cpy_step_by_shims(s, cursor, frame)
                                           : cpy_step_by_cframes(s, cursor, frame);
}

void cpy_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_reader r = vmg_reading(s, "a code object");
    const cpy_code *code = cpy_code_at(&r, frame->identity);
    if (code)
        cpy_describe_site(&r, code, frame->pc, site);
    else
        vmg_described_site(s, frame, site);
    cpy_complain(&r, frame->identity, "a code object's names or lines are damaged");
}
