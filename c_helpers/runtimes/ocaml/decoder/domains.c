/* Domains and their system threads. Both tables are private, so their layout is pinned to 5.3. */
#include "multicore.h"

enum { MOST_DOMAINS = 4096 };
enum { THREAD_TABLE_ROW = 144, THREAD_TABLE_IS_SET_UP = 8 };
/* Words of struct caml_thread_struct. */
enum {
    SAVED_FIBER = 4,
    SAVED_C_STACK,
    SAVED_LOCAL_ROOTS,
    SAVED_REGISTERS = 10,
    SAVED_HANDLER = 12
};
/* Offsets in stw_request. */
enum { DOMAINS_STILL_BUSY = 16, DOMAINS_TAKING_PART = 56 };
enum { BACKUP_STANDS_IN = 0 };

/* Rows come into use in order, and keep their state for good. */
static bool has_been_used(vmg_reader *r, vmg_word row, vmg_word number) {
    vmg_word state = vmg_get_word(r, row + OCAML_DOMAIN_STATE);
    return state && vmg_get_unsigned(r, row, 4) == number &&
           vmg_get_word(r, row + OCAML_DOMAIN_INTERRUPT_WORD) == state;
}

static bool is_table_of_domains(vmg_reader *probe, vmg_word variable) {
    return has_been_used(probe, vmg_get_word(probe, variable), 0);
}

static vmg_word first_domain(vmg_reader *r) {
    vmg_word variable = ocaml_static(r, OCAML_USES_DOMAINS, is_table_of_domains);
    return variable ? vmg_get_word(r, variable) : 0;
}

bool ocaml_next_domain(vmg_reader *r, ocaml_domain *domain) {
    for (vmg_word first = first_domain(r); first && domain->count < MOST_DOMAINS;) {
        domain->row = first + domain->count * OCAML_DOMAIN_SIZE;
        if (!has_been_used(r, domain->row, domain->count++))
            break;
        domain->state = vmg_get_word(r, domain->row + OCAML_DOMAIN_STATE);
        if (vmg_get_unsigned(r, domain->row + OCAML_DOMAIN_IS_RUNNING, 4))
            return true;
    }
    return false;
}

bool ocaml_is_domain_state(vmg_reader *r, vmg_word address) {
    vmg_reader probe = vmg_probing(r->session);
    vmg_word number = vmg_get_unsigned(&probe, address + vmg_constant(r->session, OCAML_AT_ID), 4);
    vmg_word row = first_domain(r) + number * OCAML_DOMAIN_SIZE;
    return number < MOST_DOMAINS && vmg_get_word(&probe, row + OCAML_DOMAIN_STATE) == address &&
           !probe.failed;
}

static bool is_table_of_threads(vmg_reader *probe, vmg_word variable) {
    return vmg_get_unsigned(probe, vmg_get_word(probe, variable) + THREAD_TABLE_IS_SET_UP, 4) == 1;
}

vmg_word ocaml_threads_row(vmg_reader *r, const ocaml_domain *domain) {
    vmg_word variable = ocaml_static(r, OCAML_USES_THREADS, is_table_of_threads);
    return variable ? vmg_get_word(r, variable) + (domain->count - 1) * THREAD_TABLE_ROW : 0;
}

vmg_word ocaml_active_thread(vmg_reader *r, const ocaml_domain *domain) {
    vmg_word row = ocaml_threads_row(r, domain);
    return row ? vmg_get_word(r, row) : 0;
}

bool ocaml_is_world_stopping(vmg_reader *r) {
    vmg_word member = ocaml_static(r, OCAML_USES_STOP_REQUEST, NULL);
    return member && vmg_get_word(r, member - DOMAINS_TAKING_PART + DOMAINS_STILL_BUSY);
}

static unsigned saved_at(unsigned member) {
    return member == OCAML_AT_CURRENT_STACK ? SAVED_FIBER
           : member == OCAML_AT_C_STACK     ? SAVED_C_STACK
           : member == OCAML_AT_LOCAL_ROOTS ? SAVED_LOCAL_ROOTS
           : member == OCAML_AT_GC_REGS     ? SAVED_REGISTERS
                                            : SAVED_HANDLER;
}

vmg_word ocaml_engine_variable(vmg_reader *r, const vmg_engine *engine, unsigned member) {
    return engine->context != engine->context_copy
               ? engine->context + saved_at(member) * OCAML_WORD
               : engine->address + vmg_constant(r->session, member);
}

/* A thread becomes the active one first, and then replaces another's words in the state. */
static bool is_taking_over(vmg_reader *r, vmg_word state, vmg_word active) {
    static const unsigned members[] = {OCAML_AT_CURRENT_STACK, OCAML_AT_C_STACK,
                                       OCAML_AT_LOCAL_ROOTS, OCAML_AT_GC_REGS,
                                       OCAML_AT_EXCEPTION_POINTER};
    for (vmg_list ring = ocaml_threads_from(r, active); ocaml_next_thread(&ring);)
        for (unsigned i = 0; ring.node != active && i < sizeof members / sizeof *members; i++) {
            vmg_word word = ocaml_domain_member(r, state, members[i]);
            if (word && word == ocaml_field(r, ring.node, saved_at(members[i])))
                return true;
        }
    return false;
}

/* A thread that has not entered OCaml has no C stack on record, and its fiber may be a freed one.
 */
static vmg_engine engine_of(vmg_reader *r, const ocaml_domain *domain, vmg_word saved_in) {
    vmg_engine engine = {.address = domain->state, .context = saved_in};
    vmg_word c_stack = vmg_get_word(r, ocaml_engine_variable(r, &engine, OCAML_AT_C_STACK));
    vmg_word fiber = vmg_get_word(r, ocaml_engine_variable(r, &engine, OCAML_AT_CURRENT_STACK));
    engine.context_copy = c_stack ? fiber : 0;
    engine.context = saved_in && c_stack ? saved_in : engine.context_copy;
    engine.thread_handle = c_stack ? ocaml_handle_of_stack(r, c_stack) : 0;
    engine.thread_stack = engine.thread_handle ? 0 : c_stack;
    if (!engine.thread_handle && !saved_in &&
        vmg_get_word(r, domain->row + OCAML_DOMAIN_BACKUP_MESSAGE) != BACKUP_STANDS_IN)
        engine.thread_id =
            vmg_get_unsigned(r, domain->row + OCAML_DOMAIN_LOCK + OCAML_MUTEX_OWNER, 4);
    return engine;
}

/* The ring has no first thread, and the active one changes. */
static vmg_word lowest_record(vmg_session *s, vmg_word active) {
    vmg_reader probe = vmg_probing(s);
    vmg_word lowest = active;
    for (vmg_list ring = ocaml_threads_from(&probe, active); ocaml_next_thread(&ring);)
        lowest = ring.node < lowest ? ring.node : lowest;
    return probe.failed ? active : lowest;
}

bool ocaml_each_thread(vmg_reader *r, const ocaml_domain *domain,
                       bool (*see)(vmg_session *, const vmg_engine *, vmg_word record, void *),
                       void *context) {
    vmg_session *s = r->session;
    vmg_reader threads = vmg_reading(s, "the list of threads"), probe = vmg_probing(s);
    vmg_word active = ocaml_active_thread(r, domain);
    if (!active) {
        vmg_engine engine = engine_of(r, domain, 0);
        return see(s, &engine, 0, context);
    }
    vmg_word owner = is_taking_over(&probe, domain->state, active) ? 0 : active;
    for (vmg_list ring = ocaml_threads_from(&threads, lowest_record(s, active));
         ocaml_next_thread(&ring);) {
        vmg_engine engine = engine_of(r, domain, ring.node == owner ? 0 : ring.node);
        vmg_text state = VMG_TEXT(engine.state);
        vmg_print(&state, "%s", ring.node == owner ? "last to run OCaml" : "outside the runtime");
        if (!see(s, &engine, ring.node, context))
            return false;
    }
    return true;
}

static bool offer_domains_thread(vmg_session *s, const vmg_engine *found, vmg_word record,
                                 void *domain) {
    vmg_reader r = vmg_reading(s, "a domain");
    vmg_engine engine = *found;
    vmg_text name = VMG_TEXT(engine.name);
    vmg_print(&name, "domain %llu",
              vmg_get_word(&r, ((const ocaml_domain *)domain)->row + OCAML_DOMAIN_UNIQUE_ID));
    if (record)
        ocaml_name_thread(s, record, &name);
    return vmg_offer_engine(s, &engine);
}

bool ocaml_offer_domains(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the table of domains");
    bool has_one = false;
    for (ocaml_domain each = {0}; ocaml_next_domain(&r, &each); has_one = true)
        if (!ocaml_each_thread(&r, &each, offer_domains_thread, &each))
            return false;
    if (has_one)
        return true;
    if (ocaml_variable(&r, OCAML_SINCE_5))
        vmg_problem(s, 0, "domains are running, but the table of them is empty or was not found");
    vmg_offer_engine(s, &(vmg_engine){.state = "not started"});
    return false;
}
