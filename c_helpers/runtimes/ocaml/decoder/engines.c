/* System threads as engines. The runtime keeps no thread handles, so they are found in glibc. */
#include "ocaml.h"

enum { HANDLE_ALIGNMENT = 64, MOST_THREAD_LOCAL_BYTES = 1 << 20 };

/* A pthread_t is the address of a control block whose first and third words point to itself. */
static bool is_handle(vmg_reader *probe, vmg_word block) {
    return ocaml_field(probe, block, 0) == block && ocaml_field(probe, block, 1) != block &&
           ocaml_field(probe, block, 2) == block;
}

/* The block of each thread but the process's first lies above its stack. */
static vmg_word handle_above(vmg_session *s, vmg_word top) {
    vmg_reader probe = vmg_probing(s);
    for (vmg_word block = top & ~(vmg_word)(HANDLE_ALIGNMENT - 1);
         top && block < top + MOST_THREAD_LOCAL_BYTES && !probe.failed; block += HANDLE_ALIGNMENT)
        if (is_handle(&probe, block))
            return block;
    return 0;
}

static bool is_on_initial_stack(vmg_reader *r, vmg_word top) {
    vmg_word variable;
    return vmg_symbol_named(r->session, "__libc_stack_end", &variable) &&
           vmg_get_word(r, variable) - top < MOST_THREAD_LOCAL_BYTES;
}

/* Since 2.34 glibc publishes, for debuggers, where it lists the threads whose stacks it did not
 * make. The last is the process's first. Each offset is the third int of its description. */
static vmg_word initial_handle(vmg_session *s) {
    vmg_reader probe = vmg_probing(s);
    vmg_word globals, list, link;
    if (!vmg_symbol_named(s, "__nptl_rtld_global", &globals) ||
        !vmg_symbol_named(s, "_thread_db_rtld_global__dl_stack_user", &list) ||
        !vmg_symbol_named(s, "_thread_db_pthread_list", &link))
        return 0;
    vmg_word head = vmg_get_word(&probe, globals) + vmg_get_unsigned(&probe, list + 8, 4);
    vmg_word block = ocaml_field(&probe, head, 1) - vmg_get_unsigned(&probe, link + 8, 4);
    return is_handle(&probe, block) ? block : 0;
}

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
    engine->thread_handle = is_main && is_on_initial_stack(r, top) ? 0 : handle_above(s, top);
    if (!engine->thread_handle && is_main)
        engine->thread_handle = vmg_constant(s, OCAML_MAIN_THREAD)
                                    ? ocaml_variable(r, OCAML_MAIN_THREAD)
                                    : initial_handle(s);
    if (engine->thread_handle)
        return;
    vmg_word in_use =
        ocaml_saved(r, record, record ? OCAML_AT_BOTTOM_OF_STACK : OCAML_AT_EXCEPTION_POINTER);
    engine->thread_stack = in_use ? in_use : top;
}

/* A thread that C is registering has no descriptor yet, and a collector may be moving one. */
static void name_thread(vmg_session *s, vmg_engine *engine) {
    vmg_reader r = vmg_reading(s, "a thread's descriptor");
    vmg_text name = VMG_TEXT(engine->name);
    vmg_word descriptor = ocaml_field(&r, engine->address, OCAML_THREAD_DESCRIPTOR);
    vmg_word identifier =
        descriptor & 1 || ocaml_is_compacting(&r) ? 0 : vmg_get_word(&r, descriptor);
    if (identifier & 1)
        vmg_print(&name, "Thread.id %llu", identifier >> 1);
}

static bool offer_thread(vmg_reader *r, vmg_word thread) {
    /* Damage further round the ring must not hide the threads before it. */
    vmg_reader own = vmg_reading(r->session, r->what);
    bool is_owner = ocaml_owns_state(&own, thread);
    vmg_engine engine = {.address = thread};
    vmg_text state = VMG_TEXT(engine.state);
    vmg_print(&state, "%s", is_owner ? "last to run OCaml" : "outside the runtime");
    tie_to_thread(r, is_owner ? 0 : thread, &engine);
    name_thread(r->session, &engine);
    return vmg_offer_engine(r->session, &engine);
}

void ocaml_offer_threads(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    /* New threads go in anywhere; the order only has to be the same for each query. */
    vmg_list ring = ocaml_threads_from(&r, ocaml_first_thread(&r));
    bool has_one = false;
    for (; ocaml_next_thread(&ring); has_one = true)
        if (!offer_thread(&r, ring.node))
            return;
    if (!has_one)
        vmg_offer_engine(s, &(vmg_engine){.state = "running"});
}
