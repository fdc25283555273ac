/* The whole walker, which is the same in GDB, in `vmglass dump` and in the target. */
#ifndef VMG_WALKER_H
#define VMG_WALKER_H

#include "listings/recorded.h"

/* Room for every layer's state. It needs no initialisation. */
typedef struct vmg_walker {
    vmg_session session;
    registry registry;
    descriptor described;
    machine machine;
    stacks_state stacks;
    values_state values;
    output_state output;
} vmg_walker;

typedef void lister(vmg_session *s);
typedef enum needs {
    NEEDS_NOTHING,
    NEEDS_RUNTIME,
    NEEDS_DECODER,
    PREFERS_ENGINE,
    NEEDS_ENGINE
} needs;

/* walker.c */
/* Joins the layers, and finds the target's records. */
vmg_session *vmg_begin(vmg_walker *walker, const vmg_environment *environment,
                       const vmg_request *request);
/* Opens as much as a listing needs, runs it and finishes it. */
vmg_status vmg_run_listing(vmg_session *s, lister *listing, needs need);

/* query.c: runs the request, by its name. After VMG_REFUSED, the reason is in the findings. */
vmg_status vmg_run_query(vmg_session *session);

#endif
