/* Where the engines are executing. */
#include "stacks/stacks.h"

bool vmg_each_position(vmg_session *s, bool (*take)(vmg_session *, void *, vmg_word),
                       void *context) {
    walk w;
    visited seen;
    bool complete = true;
    for (long long number = 0; vmg_select_engine(s, number); number++) {
        vmg_start_walk(s, &w, vmg_stack_with_role(s, VMG_CALLS), &seen);
        for (bool newest = true; vmg_walk_next(s, &w); newest = false) {
            if (w.frame.pc && w.frame.kind != VMG_TRANSITION && w.frame.kind != VMG_INLINED)
                complete &=
                    take(s, context, w.frame.pc - (!newest && !vmg_runs_bytecode(s, &w.frame)));
            complete &= !(w.frame.flags & VMG_FRAME_IS_GUESS);
        }
        complete &= !w.damaged;
    }
    return complete;
}

/* Damage is for `vm bt` to report; here it only leaves the procedure unknown. */
const char *vmg_newest_procedure(vmg_session *s) {
    walk w;
    s->found.quiet++;
    vmg_start_walk(s, &w, s->machine->decoder_missing ? NULL : vmg_stack_with_role(s, VMG_CALLS),
                   NULL);
    bool found = vmg_walk_next(s, &w);
    s->found.quiet--;
    return found ? vmg_site_of(s, &w.frame)->site.procedure : "";
}
