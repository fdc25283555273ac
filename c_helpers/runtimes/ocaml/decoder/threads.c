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

enum { MOST_THREADS = 1 << 16, HANDLE_ALIGNMENT = 64, MOST_THREAD_LOCAL_BYTES = 1 << 20 };
#define END_BRANCH "\xf3\x0f\x1e\xfa"
#define LOAD_STATIC "\x48\x8b\x05" /* mov distance(%rip), %rax */

static vmg_word field(vmg_session *s, vmg_word thread, unsigned index) {
    return ocaml_word_or_zero(s, thread + index * OCAML_WORD);
}

/* The address of the static curr_thread, which Thread.self begins by loading. Unlike its symbol,
 * that survives strip. */
static vmg_word current_thread_variable(vmg_session *s) {
    vmg_word code = vmg_constant(s, OCAML_THREAD_SELF);
    long long distance;
    if (!code)
        return 0;
    code += ocaml_code_is(s, code, END_BRANCH) ? 4 : 0;
    if (!ocaml_code_is(s, code, LOAD_STATIC) || !vmg_read_signed(s, code + 3, 4, &distance))
        return 0;
    return code + 7 + (vmg_word)distance;
}

static bool is_ring(vmg_session *s, vmg_word first) {
    vmg_word thread = first;
    for (unsigned i = 0; thread && i < MOST_THREADS; i++) {
        vmg_word next = field(s, thread, NEXT);
        if (!next || field(s, next, PREVIOUS) != thread)
            return false;
        if (next == first)
            return true;
        thread = next;
    }
    return false;
}

/* curr_thread dangles once its thread has ended; all_threads, declared beside it, does not. */
static vmg_word first_thread(vmg_session *s) {
    vmg_word current = current_thread_variable(s);
    const vmg_word variables[] = {current + OCAML_WORD, current - OCAML_WORD, current};
    for (unsigned i = 0; current && i < 3; i++) {
        vmg_word thread = ocaml_word_or_zero(s, variables[i]);
        if (is_ring(s, thread))
            return thread;
    }
    return 0;
}

/* A thread becomes curr_thread first, and then fills Caml_state, which until then describes the
 * stack of another. */
static bool owns_state(vmg_session *s, vmg_word thread) {
    if (thread != ocaml_word_or_zero(s, current_thread_variable(s)))
        return false;
    vmg_word top = ocaml_word_or_zero(s, ocaml_state_member(s, OCAML_AT_TOP_OF_STACK));
    vmg_word handler = ocaml_word_or_zero(s, ocaml_state_member(s, OCAML_AT_EXCEPTION_POINTER));
    vmg_word other = field(s, thread, NEXT);
    for (unsigned i = 0; other && other != thread && i < MOST_THREADS; i++) {
        if (field(s, other, TOP_OF_STACK) == top ||
            (handler && field(s, other, EXCEPTION_POINTER) == handler))
            return false;
        other = field(s, other, NEXT);
    }
    return true;
}

/* glibc puts a thread's control block above its stack. The block's address is the pthread_t, and
 * its first and third words point to itself. */
static vmg_word handle_above(vmg_session *s, vmg_word top) {
    vmg_word block = top & ~(vmg_word)(HANDLE_ALIGNMENT - 1), word;
    for (; block < top + MOST_THREAD_LOCAL_BYTES && vmg_read_word(s, block, &word);
         block += HANDLE_ALIGNMENT)
        if (word == block && field(s, block, 1) != block && field(s, block, 2) == block)
            return block;
    return 0;
}

static vmg_word handle_of(vmg_session *s, vmg_word thread, bool is_owner) {
    vmg_word top = is_owner ? ocaml_word_or_zero(s, ocaml_state_member(s, OCAML_AT_TOP_OF_STACK))
                            : field(s, thread, TOP_OF_STACK);
    vmg_word handle = top ? handle_above(s, top) : 0;
    if (!handle && field(s, thread, EXIT_BUFFER) == vmg_constant(s, OCAML_MAIN_EXIT_BUFFER))
        return ocaml_variable(s, OCAML_MAIN_THREAD);
    return handle;
}

static bool offer_thread(vmg_session *s, vmg_word thread) {
    bool is_owner = owns_state(s, thread);
    vmg_engine engine = {.address = thread, .thread_handle = handle_of(s, thread, is_owner)};
    vmg_text name = VMG_TEXT(engine.name), state = VMG_TEXT(engine.state);
    vmg_word identifier = ocaml_word_or_zero(s, field(s, thread, DESCRIPTOR));
    if (identifier & 1) /* not while the collector moves it */
        vmg_print(&name, "Thread.id %llu", identifier >> 1);
    vmg_print(&state, "%s", is_owner ? "last to run OCaml" : "outside the runtime");
    return vmg_offer_engine(s, &engine);
}

void ocaml_offer_threads(vmg_session *s) {
    vmg_word first = first_thread(s), thread = first;
    if (!first)
        vmg_offer_engine(s, &(vmg_engine){.state = "running"});
    /* New threads go in anywhere; the order only has to be the same for each query. */
    for (unsigned i = 0; thread && i < MOST_THREADS && offer_thread(s, thread); i++) {
        thread = field(s, thread, PREVIOUS);
        if (thread == first)
            return;
    }
}

bool ocaml_owns_state(vmg_session *s) {
    vmg_word thread = vmg_selected_engine(s)->address;
    return !thread || owns_state(s, thread);
}

vmg_word ocaml_thread_variable(vmg_session *s, unsigned member) {
    if (ocaml_owns_state(s))
        return ocaml_state_member(s, member);
    unsigned index = member == OCAML_AT_EXCEPTION_POINTER ? EXCEPTION_POINTER
                     : member == OCAML_AT_TOP_OF_STACK    ? TOP_OF_STACK
                     : member == OCAML_AT_BOTTOM_OF_STACK ? BOTTOM_OF_STACK
                                                          : LAST_RETURN_ADDRESS;
    return vmg_selected_engine(s)->address + index * OCAML_WORD;
}
