/* The records of system threads. They are private to the library, so the layout is pinned to the
 * release. Each thread's copy of Caml_state is there, unless it was the last to run OCaml. */
#include "ocaml.h"

#define LOAD_STATIC "\x48\x8b\x05" /* mov distance(%rip), %rax */

/* The address of the static curr_thread, which Thread.self begins by loading. Unlike its symbol,
 * that survives strip. */
static vmg_word current_thread_variable(vmg_reader *r) {
    vmg_word code = vmg_constant(r->session, OCAML_THREAD_SELF);
    code = code ? ocaml_skip_end_branch(r, code) : 0;
    return code && ocaml_code_is(r, code, LOAD_STATIC) ? ocaml_relative_operand(r, code + 3, 4) : 0;
}

vmg_list ocaml_threads_from(vmg_reader *r, vmg_word first) {
    return vmg_list_from(r, first, OCAML_THREAD_PREVIOUS * OCAML_WORD);
}

/* While a thread joins or leaves the ring, the forward link beside it is one thread out. */
static bool is_linked(vmg_reader *r, vmg_word thread) {
    vmg_word previous = ocaml_field(r, thread, OCAML_THREAD_PREVIOUS);
    vmg_word back = previous ? ocaml_field(r, previous, OCAML_THREAD_NEXT) : 0;
    return back == thread || (back && (back == ocaml_field(r, thread, OCAML_THREAD_NEXT) ||
                                       ocaml_field(r, back, OCAML_THREAD_NEXT) == thread));
}

bool ocaml_next_thread(vmg_list *ring) {
    vmg_reader *r = ring->reader;
    if (!vmg_list_next(ring))
        return false;
    ring->end = ring->first;
    if (is_linked(r, ring->node))
        return true;
    if (r->what && !r->failed)
        vmg_problem(r->session, ring->node, "the list of threads is not a ring");
    r->failed = true;
    return false;
}

static bool is_ring(vmg_session *s, vmg_word first) {
    vmg_reader probe = vmg_probing(s);
    for (vmg_list ring = ocaml_threads_from(&probe, first); ocaml_next_thread(&ring);)
        continue;
    return first && !probe.failed;
}

/* curr_thread dangles once its thread has ended; all_threads does not. GCC puts it just after, and
 * another compiler may put it just before. */
vmg_word ocaml_first_thread(vmg_reader *r) {
    vmg_word current = current_thread_variable(r);
    if (!current)
        return 0;
    vmg_word after = vmg_get_word(r, current + OCAML_WORD);
    if (is_ring(r->session, after))
        return after;
    vmg_word before = vmg_get_word(r, current - OCAML_WORD), last = vmg_get_word(r, current);
    if (is_ring(r->session, before))
        return before;
    return after || !is_ring(r->session, last) ? after : last;
}

/* A thread becomes curr_thread first, and then fills Caml_state, which until then describes the
 * stack of another. */
bool ocaml_owns_state(vmg_reader *r, vmg_word thread) {
    if (!thread)
        return true;
    if (thread != vmg_get_word(r, current_thread_variable(r)))
        return false;
    vmg_word top = vmg_get_word(r, ocaml_state_member(r, OCAML_AT_TOP_OF_STACK));
    vmg_word handler = vmg_get_word(r, ocaml_state_member(r, OCAML_AT_EXCEPTION_POINTER));
    for (vmg_list ring = ocaml_threads_from(r, thread); ocaml_next_thread(&ring);)
        if (ring.node != thread &&
            (ocaml_field(r, ring.node, OCAML_THREAD_TOP_OF_STACK) == top ||
             (handler && ocaml_field(r, ring.node, OCAML_THREAD_EXCEPTION_POINTER) == handler)))
            return false;
    return true;
}

vmg_word ocaml_thread_variable(vmg_reader *r, vmg_word record, unsigned member) {
    if (!record)
        return ocaml_state_member(r, member);
    unsigned index = member == OCAML_AT_EXCEPTION_POINTER ? OCAML_THREAD_EXCEPTION_POINTER
                     : member == OCAML_AT_TOP_OF_STACK    ? OCAML_THREAD_TOP_OF_STACK
                     : member == OCAML_AT_BOTTOM_OF_STACK ? OCAML_THREAD_BOTTOM_OF_STACK
                                                          : OCAML_THREAD_LAST_RETURN_ADDRESS;
    return record + index * OCAML_WORD;
}
