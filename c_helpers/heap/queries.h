/* The heap's queries, which only the host can run. */
#ifndef VMG_HEAP_QUERIES_H
#define VMG_HEAP_QUERIES_H

#include "listings/walker.h"

/* Runs the session's request, if it is one of them. */
bool vmg_run_heap_query(vmg_session *s, vmg_status *status);
/* For the runtime that is open. */
bool vmg_has_heap(vmg_session *s);
/* Its census, as a part of a larger listing. */
void vmg_list_heap(vmg_session *s);

#endif
