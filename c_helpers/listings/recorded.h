/* The listings of recordings. */
#ifndef VMG_RECORDED_H
#define VMG_RECORDED_H

#include "listings/listings.h"
#include "walker/events.h"

/* tally.c: rows summed by key over all threads, in scratch memory. */
typedef struct tally_row {
    vmg_word key[3];
    vmg_word counts[VMG_COUNTS];
    vmg_word depth;
    vmg_word address; /* of one of the records that were summed */
    bool used;
} tally_row;

typedef struct tally {
    tally_row *rows;
    size_t capacity;
    size_t count;
} tally;
/* Null, after a problem has been reported, if memory has run out. */
tally_row *vmg_tally(vmg_session *s, tally *t, vmg_word a, vmg_word b, vmg_word c);
/* Gathers the rows at the front, by falling counts[first] and then the others. No more can be
 * added. */
void vmg_sort_tally(tally *t, unsigned first);
/* One address for all those of a procedure. */
vmg_word vmg_procedure_key(vmg_session *s, vmg_word address);
/* Never empty. Valid until the next call. */
const char *vmg_procedure_name(vmg_session *s, vmg_word address);
/* Refuses if the program has no hooks. */
bool vmg_require_recorder(vmg_session *s);
/* A counter, less what it was at `vm allocs mark` if the request says so. */
vmg_word vmg_counter(vmg_session *s, vmg_word address);
/* Rows to show of `count`. The rest are counted as omitted, and vmg_show_omitted() says so. */
size_t vmg_rows_to_show(vmg_session *s, size_t count, size_t usual);
void vmg_show_omitted(vmg_session *s, size_t count);

/* event.c */
typedef struct traced_event {
    vmg_event event;
    vmg_event_extra extra;
    vmg_word sequence;
    long long depth;
} traced_event;
void vmg_list_event(vmg_session *s, const traced_event *traced, bool with_extras);

/* trace.c: the first `count` of each thread's events, or the last -`count`; all if 0. */
void vmg_list_events(vmg_session *s, long long count);

/* Queries. */
void vmg_list_trace(vmg_session *s);
void vmg_list_recorder(vmg_session *s);
void vmg_list_allocations(vmg_session *s);
void vmg_list_profile(vmg_session *s);
/* flow.c: the graphs of the procedures that `name` means, or all if it is empty. */
bool vmg_has_graph(vmg_session *s, const char *name);
void vmg_list_graphs(vmg_session *s, const char *name);

#endif
