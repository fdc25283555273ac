/* What identifies a system thread. The runtime keeps no handles, so they are found in glibc. */
#include "ocaml.h"

enum { HANDLE_ALIGNMENT = 64, MOST_THREAD_LOCAL_BYTES = 1 << 20 };

/* A pthread_t is the address of a control block whose first and third words point to itself. */
static bool is_handle(vmg_reader *probe, vmg_word block) {
    return ocaml_field(probe, block, 0) == block && ocaml_field(probe, block, 1) != block &&
           ocaml_field(probe, block, 2) == block;
}

/* The block of each thread but the process's first lies above its stack. */
vmg_word ocaml_handle_above(vmg_session *s, vmg_word top) {
    vmg_reader probe = vmg_probing(s);
    for (vmg_word block = top & ~(vmg_word)(HANDLE_ALIGNMENT - 1);
         top && block < top + MOST_THREAD_LOCAL_BYTES && !probe.failed; block += HANDLE_ALIGNMENT)
        if (is_handle(&probe, block))
            return block;
    return 0;
}

bool ocaml_is_on_initial_stack(vmg_reader *r, vmg_word top) {
    vmg_word variable;
    return vmg_symbol_named(r->session, "__libc_stack_end", &variable) &&
           vmg_get_word(r, variable) - top < MOST_THREAD_LOCAL_BYTES;
}

/* Since 2.34 glibc publishes, for debuggers, where it lists the threads whose stacks it did not
 * make. The last is the process's first. Each offset is the third int of its description. */
vmg_word ocaml_initial_handle(vmg_session *s) {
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

vmg_word ocaml_handle_of_stack(vmg_reader *r, vmg_word address) {
    return ocaml_is_on_initial_stack(r, address) ? ocaml_initial_handle(r->session)
                                                 : ocaml_handle_above(r->session, address);
}

/* A thread that C is registering has no descriptor yet, and a collector may be moving one. */
void ocaml_name_thread(vmg_session *s, vmg_word record, vmg_text *name) {
    vmg_reader r = vmg_reading(s, "a thread's descriptor");
    vmg_word descriptor = ocaml_field(&r, record, OCAML_THREAD_DESCRIPTOR);
    vmg_word identifier =
        descriptor & 1 || ocaml_is_compacting(&r) ? 0 : vmg_get_word(&r, descriptor);
    if (identifier & 1)
        vmg_print(name, "%sThread.id %llu", name->length ? ", " : "", identifier >> 1);
}
