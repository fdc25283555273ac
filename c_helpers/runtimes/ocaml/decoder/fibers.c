/* Fibers: the stacks of OCaml 5. Each effect handler starts one, whose parent waits for it. */
#include "multicore.h"

#define SET_FRAME_POINTER "\x48\x89\xe5"       /* after push %rbp */
#define FIND_FIBERS_TOP "\x4c\x8d\x5c\x24\x10" /* lea 16(%rsp), %r11 */

/* Words of struct caml__roots_block. */
enum { FIRST_TABLE = 3 };

vmg_word ocaml_call_size(vmg_reader *r) {
    bool has_frame_pointers =
        ocaml_code_is(r, vmg_constant(r->session, OCAML_CALL_GC) + 1, SET_FRAME_POINTER);
    return (1 + has_frame_pointers) * OCAML_WORD;
}

bool ocaml_is_in_fiber(vmg_reader *r, vmg_word fiber, vmg_word address) {
    return address >= fiber + OCAML_FIBER_WORDS * OCAML_WORD &&
           address < ocaml_field(r, fiber, OCAML_FIBER_TOP);
}

bool ocaml_is_fiber_handler(vmg_reader *r, vmg_word code) {
    return ocaml_code_at(r, code) == OCAML_IN_SWITCH && ocaml_code_is(r, code, FIND_FIBERS_TOP);
}

/* So that effects cannot cross C, a callback takes the fiber's parent away. It keeps it in a
 * continuation, which is the last local root that it registers. */
static vmg_word parent_kept_by_callback(vmg_reader *r, vmg_word entry) {
    vmg_word c_stack = ocaml_field(r, entry, OCAML_ENTRY_C_STACK);
    vmg_word newest = vmg_get_word(
        r, ocaml_engine_variable(r, vmg_selected_engine(r->session), OCAML_AT_LOCAL_ROOTS));
    for (vmg_list roots = vmg_list_from(r, newest, 0); vmg_list_next(&roots);) {
        if (roots.node < c_stack)
            continue;
        vmg_word block = vmg_get_word(r, ocaml_field(r, roots.node, FIRST_TABLE));
        if (block & 1)
            break;
        if (!(vmg_get_word(r, block) & 1)) /* the collector has moved it */
            block = vmg_get_word(r, block);
        bool is_one = (vmg_get_word(r, block - OCAML_WORD) & 0xFF) == OCAML_CONTINUATION_TAG;
        return is_one && ocaml_field(r, block, 1) == 1 ? vmg_get_word(r, block) - 1 : 0;
    }
    return 0;
}

vmg_word ocaml_parent_fiber(vmg_reader *r, vmg_word fiber, vmg_word entry) {
    vmg_word parent = ocaml_field(r, ocaml_field(r, fiber, OCAML_FIBER_TOP), OCAML_PARENT);
    if (parent || vmg_selected_engine(r->session)->is_suspended)
        return parent;
    parent = entry ? parent_kept_by_callback(r, entry) : 0;
    if (!parent && !r->failed)
        vmg_note(r->session, "the frames beyond the last effect handler cannot be known: a "
                             "callback from C has cut the link to them");
    return parent;
}
