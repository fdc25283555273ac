/* The lock that a thread must hold to run OCaml. In OCaml 5 each domain has one. */
#include "c_side.h"

#define LOAD_INT "\x8b\x05" /* mov distance(%rip), %eax */

/* Offsets in OCaml 4's st_masterlock, with glibc's locks. */
enum { IS_TAKEN = 40, WAITERS = 44, MASTER_LOCK_SIZE = 96 };
/* In a row of OCaml 5's table of threads. */
enum { ROW_LOCK = 8, ROW_LOCK_END = 120 };

/* Thread.yield begins by loading the number of waiters. */
static vmg_word master_lock(vmg_reader *r) {
    vmg_word code = ocaml_symbol_address(r->session, "caml_thread_yield");
    code = code ? ocaml_skip_end_branch(r, code) : 0;
    return code && ocaml_code_is(r, code, LOAD_INT)
               ? ocaml_relative_operand(r, code + 2, 4) - WAITERS
               : 0;
}

static void count_if_taking(vmg_session *s, void *count) {
    *(vmg_word *)count += (ocaml_calls_in_c(s).work & OCAML_TAKES_RUNTIME_LOCK) != 0;
}

/* The lock records no owner. A thread makes itself the current one just after it has taken it, so
 * that says who has it only if each thread that is on its way in is still counted as a waiter. */
static vmg_word find_holder(vmg_reader *r) {
    vmg_word lock = master_lock(r), owner = 0, taking = 0;
    if (!lock || vmg_get_unsigned(r, lock, 4) || !vmg_get_unsigned(r, lock + IS_TAKEN, 4))
        return 0;
    for (vmg_list ring = ocaml_threads_from(r, ocaml_first_thread(r)); ocaml_next_thread(&ring);) {
        vmg_engine engine = ocaml_thread_as_engine(r, ring.node);
        vmg_on_thread_of(r->session, &engine, count_if_taking, &taking);
        owner = ocaml_owns_state(r, ring.node) ? ring.node : owner;
    }
    return !r->failed && taking <= vmg_get_unsigned(r, lock + WAITERS, 4) ? owner : 0;
}

static vmg_word holder(vmg_reader *r) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    if (!memo->knows_lock_holder)
        memo->lock_holder = find_holder(r);
    memo->knows_lock_holder = true;
    return memo->lock_holder;
}

static bool find_domain(vmg_reader *r, ocaml_domain *domain) {
    while (ocaml_next_domain(r, domain))
        if (domain->state == vmg_selected_engine(r->session)->address)
            return true;
    return false;
}

static vmg_word holders_thread_id(vmg_reader *r, const ocaml_domain *domain) {
    return vmg_get_unsigned(r, domain->row + OCAML_DOMAIN_LOCK + OCAML_MUTEX_OWNER, 4);
}

const char *ocaml_held_lock(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the runtime lock");
    ocaml_domain domain = {0};
    vmg_word own = ocaml_has_domains(s) ? vmg_thread_id(s) : vmg_selected_engine(s)->address;
    if (!ocaml_has_domains(s))
        return own && holder(&r) == own ? "the runtime lock" : NULL;
    return own && find_domain(&r, &domain) && holders_thread_id(&r, &domain) == own
               ? "a domain's runtime lock"
               : NULL;
}

/* The threads of a domain queue for their library's lock, whose holder then takes the domain's. */
static bool waits_for_domain(vmg_reader *r, vmg_word futex, vmg_wait *wait) {
    ocaml_domain domain = {0};
    if (!find_domain(r, &domain))
        return false;
    vmg_word row = ocaml_threads_row(r, &domain);
    wait->object = domain.row + OCAML_DOMAIN_LOCK;
    wait->owner_thread_id = holders_thread_id(r, &domain);
    return futex == wait->object || (row && futex >= row + ROW_LOCK && futex < row + ROW_LOCK_END);
}

bool ocaml_waits_for_runtime(vmg_reader *r, vmg_word futex, vmg_wait *wait) {
    *wait = (vmg_wait){.kind = "runtime lock", .flags = VMG_WAIT_IS_LOCK};
    if (ocaml_has_domains(r->session))
        return waits_for_domain(r, futex, wait);
    wait->object = master_lock(r);
    if (!wait->object || futex - wait->object >= MASTER_LOCK_SIZE)
        return false;
    wait->owner = holder(r);
    return true;
}
