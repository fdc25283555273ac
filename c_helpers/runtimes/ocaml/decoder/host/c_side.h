/* What a thread does and holds in C, for the heap and for waits. */
#ifndef VMGLASS_OCAML_C_SIDE_H
#define VMGLASS_OCAML_C_SIDE_H

#include "../multicore.h"
#include "vmglass_tasks.h"

/* ---- c_calls.c ---- */

enum {
    OCAML_RUNS_C = 1,
    OCAML_RUNS_RUNTIME = 2,  /* it was stopped in what may be a function of the runtime */
    OCAML_RESHAPES_HEAP = 4, /* headers and lists of blocks may be half written */
    OCAML_COMPACTS = 8,
    OCAML_MARKS_OR_SWEEPS = 16,
    OCAML_IS_IN_BARRIER = 32, /* a store may not yet be in the remembered set */
    OCAML_TAKES_RUNTIME_LOCK = 64
};

typedef struct ocaml_c_calls {
    unsigned work;
    unsigned count; /* of the C frames above the newest of OCaml's */
} ocaml_c_calls;

/* Of the thread whose native frames are at hand. */
ocaml_c_calls ocaml_calls_in_c(vmg_session *s);
/* The function of the newest C frames that has an address in its frame. */
bool ocaml_function_holding(vmg_session *s, vmg_word address, vmg_symbol *function);
/* The address of an exported symbol, or 0. */
vmg_word ocaml_symbol_address(vmg_session *s, const char *name);

/* ---- local_roots.c ---- */

/* for (ocaml_local_roots each = ocaml_local_roots_of(r); ocaml_next_local_root(&each);) gives what
 * CAMLparam and CAMLlocal have registered in the selected engine, newest first. */
typedef struct ocaml_local_roots {
    vmg_word address; /* of the variable */
    vmg_list blocks;
    vmg_word count, row, index;
} ocaml_local_roots;

ocaml_local_roots ocaml_local_roots_of(vmg_reader *r);
bool ocaml_next_local_root(ocaml_local_roots *roots);

/* ---- runtime_lock.c: for the selected engine ---- */

const char *ocaml_held_lock(vmg_session *s);
bool ocaml_waits_for_runtime(vmg_reader *r, vmg_word futex, vmg_wait *wait);

#endif
