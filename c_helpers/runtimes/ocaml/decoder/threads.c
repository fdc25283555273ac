/* System threads as engines. Their records are private to the library, so the layout is pinned to
 * the release, and the list is used only if it proves to be a ring. */
#include "ocaml.h"

/* Words of struct caml_thread_struct. */
enum {
    DESCRIPTOR,
    NEXT,
    PREVIOUS,
    TOP_OF_STACK,
    BOTTOM_OF_STACK,
    LAST_RETURN_ADDRESS,
    GC_REGS,
    EXCEPTION_POINTER,
    LOCAL_ROOTS,
    EXIT_BUFFER
};

enum { HANDLE_ALIGNMENT = 64, MOST_THREAD_LOCAL_BYTES = 1 << 20 };
#define END_BRANCH "\xf3\x0f\x1e\xfa"
#define LOAD_STATIC "\x48\x8b\x05" /* mov distance(%rip), %rax */

static vmg_word field(vmg_reader *r, vmg_word thread, unsigned index) {
    return vmg_get_word(r, thread + index * OCAML_WORD);
}

/* The address of the static curr_thread, which Thread.self begins by loading. Unlike its symbol,
 * that survives strip. */
static vmg_word current_thread_variable(vmg_reader *r) {
    vmg_word code = vmg_constant(r->session, OCAML_THREAD_SELF);
    if (!code)
        return 0;
    code += ocaml_code_is(r, code, END_BRANCH) ? 4 : 0;
    return ocaml_code_is(r, code, LOAD_STATIC) ? code + 7 + (vmg_word)vmg_get_signed(r, code + 3, 4)
                                               : 0;
}

static vmg_list ring_from(vmg_reader *r, vmg_word first) {
    return vmg_list_from(r, first, PREVIOUS * OCAML_WORD);
}

static bool next_in_ring(vmg_list *ring) {
    bool more = vmg_list_next(ring);
    ring->end = ring->first;
    return more;
}

static bool is_ring(vmg_session *s, vmg_word first) {
    vmg_reader probe = vmg_probing(s);
    vmg_list ring = ring_from(&probe, first);
    while (next_in_ring(&ring))
        if (field(&probe, field(&probe, ring.node, PREVIOUS), NEXT) != ring.node)
            return false;
    return first && !probe.failed;
}

/* curr_thread dangles once its thread has ended; all_threads, declared beside it, does not. */
static vmg_word first_thread(vmg_reader *r) {
    vmg_word current = current_thread_variable(r);
    const vmg_word variables[] = {current + OCAML_WORD, current - OCAML_WORD, current};
    for (unsigned i = 0; current && i < 3; i++) {
        vmg_word thread = vmg_get_word(r, variables[i]);
        if (is_ring(r->session, thread))
            return thread;
    }
    return 0;
}

/* A thread becomes curr_thread first, and then fills Caml_state, which until then describes the
 * stack of another. */
static bool owns_state(vmg_reader *r, vmg_word thread) {
    if (thread != vmg_get_word(r, current_thread_variable(r)))
        return false;
    vmg_word top = vmg_get_word(r, ocaml_state_member(r, OCAML_AT_TOP_OF_STACK));
    vmg_word handler = vmg_get_word(r, ocaml_state_member(r, OCAML_AT_EXCEPTION_POINTER));
    for (vmg_list ring = ring_from(r, thread); next_in_ring(&ring);)
        if (ring.node != thread && (field(r, ring.node, TOP_OF_STACK) == top ||
                                    (handler && field(r, ring.node, EXCEPTION_POINTER) == handler)))
            return false;
    return true;
}

/* glibc puts a thread's control block above its stack. The block's address is the pthread_t, and
 * its first and third words point to itself. */
static vmg_word handle_above(vmg_session *s, vmg_word top) {
    vmg_reader probe = vmg_probing(s);
    for (vmg_word block = top & ~(vmg_word)(HANDLE_ALIGNMENT - 1);
         block < top + MOST_THREAD_LOCAL_BYTES && !probe.failed; block += HANDLE_ALIGNMENT)
        if (field(&probe, block, 0) == block && field(&probe, block, 1) != block &&
            field(&probe, block, 2) == block)
            return block;
    return 0;
}

static vmg_word handle_of(vmg_reader *r, vmg_word thread, bool is_owner) {
    vmg_word top = is_owner ? vmg_get_word(r, ocaml_state_member(r, OCAML_AT_TOP_OF_STACK))
                            : field(r, thread, TOP_OF_STACK);
    vmg_word handle = top ? handle_above(r->session, top) : 0;
    if (!handle &&
        field(r, thread, EXIT_BUFFER) == vmg_constant(r->session, OCAML_MAIN_EXIT_BUFFER))
        return ocaml_variable(r, OCAML_MAIN_THREAD);
    return handle;
}

static bool offer_thread(vmg_reader *r, vmg_word thread) {
    bool is_owner = owns_state(r, thread);
    vmg_engine engine = {.address = thread, .thread_handle = handle_of(r, thread, is_owner)};
    vmg_text name = VMG_TEXT(engine.name), state = VMG_TEXT(engine.state);
    vmg_reader probe = vmg_probing(r->session);
    vmg_word identifier = vmg_get_word(&probe, field(r, thread, DESCRIPTOR));
    if (identifier & 1) /* not while the collector moves it */
        vmg_print(&name, "Thread.id %llu", identifier >> 1);
    vmg_print(&state, "%s", is_owner ? "last to run OCaml" : "outside the runtime");
    return vmg_offer_engine(r->session, &engine);
}

void ocaml_offer_threads(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    vmg_word first = first_thread(&r);
    if (!first)
        vmg_offer_engine(s, &(vmg_engine){.state = "running"});
    /* New threads go in anywhere; the order only has to be the same for each query. */
    for (vmg_list ring = ring_from(&r, first); next_in_ring(&ring) && offer_thread(&r, ring.node);)
        continue;
}

bool ocaml_owns_state(vmg_reader *r) {
    vmg_word thread = vmg_selected_engine(r->session)->address;
    return !thread || owns_state(r, thread);
}

vmg_word ocaml_thread_variable(vmg_reader *r, unsigned member) {
    if (ocaml_owns_state(r))
        return ocaml_state_member(r, member);
    unsigned index = member == OCAML_AT_EXCEPTION_POINTER ? EXCEPTION_POINTER
                     : member == OCAML_AT_TOP_OF_STACK    ? TOP_OF_STACK
                     : member == OCAML_AT_BOTTOM_OF_STACK ? BOTTOM_OF_STACK
                                                          : LAST_RETURN_ADDRESS;
    return vmg_selected_engine(r->session)->address + index * OCAML_WORD;
}
