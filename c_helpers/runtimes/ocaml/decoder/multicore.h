/* What OCaml 5.3 adds: domains, fibers, and a major heap made of pools. */
#ifndef VMGLASS_OCAML_MULTICORE_H
#define VMGLASS_OCAML_MULTICORE_H

#include "ocaml.h"

/* ---- domains.c ---- */

/* Offsets in the private struct dom_internal, with glibc's locks. */
enum {
    OCAML_DOMAIN_STATE = 8,
    OCAML_DOMAIN_INTERRUPT_WORD = 16,
    OCAML_DOMAIN_IS_RUNNING = 112,
    OCAML_DOMAIN_UNIQUE_ID = 120,
    OCAML_DOMAIN_BACKUP_THREAD = 144,
    OCAML_DOMAIN_BACKUP_MESSAGE = 152,
    OCAML_DOMAIN_LOCK = 160,
    OCAML_DOMAIN_SIZE = 264
};

/* for (ocaml_domain each = {0}; ocaml_next_domain(r, &each);) gives those that are running. */
typedef struct ocaml_domain {
    vmg_word row;
    vmg_word state;
    vmg_word count; /* of rows passed */
} ocaml_domain;

bool ocaml_next_domain(vmg_reader *r, ocaml_domain *domain);
/* A domain's state outlives it. */
bool ocaml_is_domain_state(vmg_reader *r, vmg_word address);
/* Its row in the threads library's table; 0 without that library. */
vmg_word ocaml_threads_row(vmg_reader *r, const ocaml_domain *domain);
/* The record of the system thread that ran OCaml last in a domain; 0 if it has none. */
vmg_word ocaml_active_thread(vmg_reader *r, const ocaml_domain *domain);
/* Whether domains have been asked to stop together, as for any collection that moves blocks. */
bool ocaml_is_world_stopping(vmg_reader *r);
/* Where a running engine has the member that OCAML_AT_... names: in its record, or its domain. */
vmg_word ocaml_engine_variable(vmg_reader *r, const vmg_engine *engine, unsigned member);
/* Gives each thread of a domain as an engine, while `see` returns true. The engine's address is the
 * domain's state, and its context_copy its newest fiber. Its context is that too, or else the
 * record that holds its part of the state while another thread runs. */
bool ocaml_each_thread(vmg_reader *r, const ocaml_domain *domain,
                       bool (*see)(vmg_session *, const vmg_engine *, vmg_word record, void *),
                       void *context);
/* Returns whether more engines are wanted. */
bool ocaml_offer_domains(vmg_session *s);

/* ---- fibers.c ---- */

/* Words of struct stack_info, and of the struct stack_handler at its stack's top. */
enum { OCAML_FIBER_SP, OCAML_FIBER_EXCEPTION_POINTER, OCAML_FIBER_TOP };
enum { OCAML_FIBER_NUMBER = 6, OCAML_FIBER_WORDS };
enum { OCAML_ON_VALUE, OCAML_ON_EXCEPTION, OCAML_ON_EFFECT, OCAML_PARENT };
/* Words of the frame that an entry from C or an effect handler starts with. */
enum { OCAML_ENTRY_C_STACK = 2, OCAML_ENTRY_REGISTERS, OCAML_ENTRY_WORDS };

/* The return address of a call out of OCaml, and the frame pointer if there is one. */
vmg_word ocaml_call_size(vmg_reader *r);
bool ocaml_is_in_fiber(vmg_reader *r, vmg_word fiber, vmg_word address);
bool ocaml_is_fiber_handler(vmg_reader *r, vmg_word code);
/* The fiber that the selected engine's stack goes on in, or 0. `entry` is the frame of the oldest
 * entry from C in this fiber, or 0. */
vmg_word ocaml_parent_fiber(vmg_reader *r, vmg_word fiber, vmg_word entry);

/* ---- newest_in_fiber.c ---- */

void ocaml_search_fiber(vmg_reader *r, const vmg_engine *engine, ocaml_newest *newest);
/* Returns whether it is certain; if not, it is what the domain's state last held. */
bool ocaml_domains_young_ptr(vmg_reader *r, const ocaml_domain *domain, vmg_word *young_ptr);

/* ---- pools.c ---- */

enum { OCAML_POOL_SIZE = 4096 * OCAML_WORD, OCAML_ANY_SIZE = 0, OCAML_CONTINUATION_CLASS = 2 };

/* Slots of one size, from `first` to `end`. A large block is a pool of one slot. */
typedef struct ocaml_pool {
    vmg_word first;
    vmg_word end;
    vmg_word slot_size;
} ocaml_pool;

/* The pool that holds a header; a large block is found only by its own header. */
bool ocaml_pool_at(vmg_reader *r, vmg_word header, ocaml_pool *pool);
/* Shows `see` the pools of one size class, or all and the large blocks, while it returns true. */
bool ocaml_each_pool(vmg_reader *r, unsigned size_class,
                     bool (*see)(vmg_reader *, const ocaml_pool *, void *), void *context);
/* How many pools and large blocks the runtime has counted. */
vmg_word ocaml_counted_pools(vmg_reader *r);

/* The three colours swap their meanings with each cycle. */
enum { OCAML_MARKED, OCAML_UNMARKED, OCAML_GARBAGE };
static inline vmg_word ocaml_colour(vmg_reader *r, unsigned meaning) {
    return ocaml_field(r, vmg_constant(r->session, OCAML_COLOURS), meaning);
}

/* ---- continuations.c ---- */

/* The newest fiber of a continuation that can still be resumed; else 0. */
vmg_word ocaml_continuations_fiber(vmg_reader *r, vmg_word continuation);
/* False unless it is suspended. */
bool ocaml_continuation_as_engine(vmg_reader *r, vmg_word continuation, vmg_engine *engine);
void ocaml_each_continuation(vmg_session *s,
                             bool (*see)(vmg_session *, const vmg_engine *, vmg_word block));

static inline vmg_word ocaml_domain_member(vmg_reader *r, vmg_word state, unsigned member) {
    return vmg_get_word(r, state + vmg_constant(r->session, member));
}

#endif
