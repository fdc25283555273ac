/* The system threads of OCaml 4, as engines. */
#include "ocaml.h"

/* The record of a thread in a blocking call is good, even if Caml_state is half its own and half
 * that of a thread that has ended. The main thread's holds rubbish until its first such call. */
static bool records_a_call(vmg_reader *r, vmg_word thread) {
    vmg_reader probe = vmg_probing(r->session);
    vmg_word sp = ocaml_saved(r, thread, OCAML_AT_BOTTOM_OF_STACK);
    vmg_word pc = ocaml_saved(r, thread, OCAML_AT_LAST_RETURN_ADDRESS);
    return vmg_is_code(r->session, pc) && sp < ocaml_saved(r, thread, OCAML_AT_TOP_OF_STACK) &&
           vmg_get_word(&probe, sp - OCAML_WORD) == pc;
}

/* Without a handle, an address in use on its stack ties an engine to its thread. */
static void tie_to_thread(vmg_reader *r, vmg_word record, vmg_engine *engine) {
    vmg_session *s = r->session;
    vmg_word thread = engine->address;
    vmg_word top =
        ocaml_saved(r, record || records_a_call(r, thread) ? thread : 0, OCAML_AT_TOP_OF_STACK);
    bool is_main =
        ocaml_field(r, thread, OCAML_THREAD_EXIT_BUFFER) == vmg_constant(s, OCAML_MAIN_EXIT_BUFFER);
    engine->thread_handle =
        is_main && ocaml_is_on_initial_stack(r, top) ? 0 : ocaml_handle_above(s, top);
    if (!engine->thread_handle && is_main)
        engine->thread_handle = vmg_constant(s, OCAML_MAIN_THREAD)
                                    ? ocaml_variable(r, OCAML_MAIN_THREAD)
                                    : ocaml_initial_handle(s);
    if (engine->thread_handle)
        return;
    vmg_word in_use =
        ocaml_saved(r, record, record ? OCAML_AT_BOTTOM_OF_STACK : OCAML_AT_EXCEPTION_POINTER);
    engine->thread_stack = in_use ? in_use : top;
}

vmg_engine ocaml_thread_as_engine(vmg_reader *r, vmg_word thread) {
    /* Damage further round the ring must not hide the threads before it. */
    vmg_reader own = vmg_reading(r->session, r->what);
    bool is_owner = ocaml_owns_state(&own, thread);
    vmg_engine engine = {.address = thread};
    vmg_text state = VMG_TEXT(engine.state), name = VMG_TEXT(engine.name);
    vmg_print(&state, "%s", is_owner ? "last to run OCaml" : "outside the runtime");
    tie_to_thread(r, is_owner ? 0 : thread, &engine);
    ocaml_name_thread(r->session, thread, &name);
    return engine;
}

void ocaml_offer_threads(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    /* New threads go in anywhere; the order only has to be the same for each query. */
    vmg_list ring = ocaml_threads_from(&r, ocaml_first_thread(&r));
    bool has_one = false;
    for (; ocaml_next_thread(&ring); has_one = true) {
        vmg_engine engine = ocaml_thread_as_engine(&r, ring.node);
        if (!vmg_offer_engine(s, &engine))
            return;
    }
    if (!has_one)
        vmg_offer_engine(s, &(vmg_engine){.state = "running"});
}
