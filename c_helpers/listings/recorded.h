/* The listings of recordings. */
#ifndef VMG_RECORDED_H
#define VMG_RECORDED_H

#include "listings/listings.h"
#include "recordings/recordings.h"

/* rows.c */
/* Never empty. Valid until the next call. */
const char *vmg_procedure_name(vmg_session *s, vmg_word address);
/* Rows to show of `count`. The rest are counted as omitted, and vmg_show_omitted() says so. */
size_t vmg_rows_to_show(vmg_session *s, size_t count, size_t usual);
void vmg_show_omitted(vmg_session *s, size_t count);

/* event.c */
void vmg_list_event(vmg_session *s, const traced_event *traced, bool with_extras);

/* trace.c: the first `count` of each thread's events, or the last -`count`; all if 0. */
void vmg_list_events(vmg_session *s, long long count);

/* flow.c: the graphs of the procedures that `name` means, or all if it is empty. */
void vmg_list_graphs(vmg_session *s, const char *name);

/* Queries. */
void vmg_list_trace(vmg_session *s);
void vmg_list_recorder(vmg_session *s);
void vmg_list_allocations(vmg_session *s);
void vmg_list_profile(vmg_session *s);

#endif
