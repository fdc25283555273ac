/* Reads what the hooks recorded: rings of events, counters, and flow graphs. */
#ifndef VMG_RECORDINGS_H
#define VMG_RECORDINGS_H

#include "machine/machine.h"
#include "vmglass_recordings.h"

#define CALL_EVENTS (VMG_EVENT_BIT(CALL) | VMG_EVENT_BIT(TAIL_CALL))
#define EXIT_EVENTS                                                                                \
    (VMG_EVENT_BIT(PROCEED) | VMG_EVENT_BIT(SUCCEED) | VMG_EVENT_BIT(SUCCEED_DISCARD))
#define LEAVING_EVENTS (EXIT_EVENTS | VMG_EVENT_BIT(FAIL))
#define PORT_EVENTS (CALL_EVENTS | LEAVING_EVENTS | VMG_EVENT_BIT(REDO))
#define DEPTH_EVENTS (PORT_EVENTS | VMG_EVENT_BIT(CHOICE) | VMG_EVENT_BIT(CUT))

enum { MAX_BLOCKS = 1 << 16 }; /* and edges, in a flow graph */

/* specifications.c. The parsers return false after naming the mistake in `mistake`. */
extern const char *const vmg_event_names[VMG_EVENT_KINDS + 1];
/* Bit n for each word of a comma-separated list that is names[n]; `names` ends in null. */
bool vmg_parse_words(const char *list, const char *const *names, unsigned *bits, vmg_text *mistake);

enum { MAX_RULES = 16 };
typedef struct call_rule {
    vmg_word first; /* a range of call numbers, if `name` is empty */
    vmg_word last;
    vmg_word count; /* else this many calls after each match */
    bool is_site;
    char name[200];
} call_rule;

typedef struct call_selection {
    unsigned count;
    call_rule rules[MAX_RULES];
} call_selection;
bool vmg_parse_selection(const char *specification, call_selection *parsed, vmg_text *mistake);

/* depth.c: follows the depth of calls through backtracking. Start with zeros. */
typedef struct depth_tracker {
    long long depth;
    bool lost; /* the last event was a redo of a choice point from before the start */
    unsigned top;
    unsigned count;
    struct {
        vmg_word choice;
        long long depth;
    } choices[256];
} depth_tracker;
/* The depth of the call that the event belongs to. */
long long vmg_track_depth(depth_tracker *tracker, const vmg_event *event);

/* store.c */
/* The open runtime's recorder, or 0. */
vmg_word vmg_recorder_address(vmg_session *s);
/* The 64-bit member at `offset`; 0 after reporting that it cannot be read. */
vmg_word vmg_member(vmg_session *s, vmg_word base, size_t offset);
#define FIELD(s, base, type, name) vmg_member(s, base, offsetof(type, name))
/* Fills a struct that has only 64-bit members, or reports that `what` cannot be read. */
bool vmg_read_members(vmg_session *s, const char *what, vmg_word address, void *members,
                      size_t size);
/* Refuses if the program has no hooks. */
bool vmg_require_recorder(vmg_session *s);
bool vmg_is_switched_on(vmg_session *s, unsigned switches);
/* A counter, less what it was at `vm allocs mark` if the request says so. */
vmg_word vmg_counter(vmg_session *s, vmg_word address);
/* Labels that were kept with the recordings. */
bool vmg_recorded_label(vmg_session *s, vmg_word address, vmg_label *label);
/* One address for all those of a procedure. */
vmg_word vmg_procedure_key(vmg_session *s, vmg_word address);
/* Whether the procedure is one that `name` means. An empty name means all. */
bool vmg_is_named(vmg_session *s, vmg_word procedure, const char *name);
/* Each thread's record in turn, oldest first. Start with zeros. */
typedef struct record_cursor {
    vmg_word record;
    vmg_word count;
    vmg_word index;
    vmg_word *newest_first;
} record_cursor;
bool vmg_next_thread_record(vmg_session *s, record_cursor *cursor);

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

/* rings.c */
typedef struct traced_event {
    vmg_event event;
    vmg_event_extra extra;
    vmg_word sequence;
    long long depth;
} traced_event;

/* The events of one thread that a request wants: of these kinds, and of its procedure. */
typedef struct ring {
    vmg_word events;
    vmg_word extras;
    vmg_word mask;
    vmg_word first;
    vmg_word next;
    vmg_word end;
    unsigned kinds;
    vmg_word overwritten;
    vmg_word matching;
    long long shallowest;
    depth_tracker depths;
} ring;
/* Counts the matching events. False if the thread has recorded none at all. */
bool vmg_open_ring(vmg_session *s, vmg_word thread, unsigned kinds, ring *r);
/* Oldest first, with depths from the shallowest. */
bool vmg_next_event(vmg_session *s, ring *r, traced_event *traced);
/* Zone offsets in a thread's events are those of its engine. Without one, selects the first. */
bool vmg_select_engine_of(vmg_session *s, vmg_word thread_id);

/* allocations.c */
enum { ALLOCATION_COUNT, ALLOCATED_BYTES }; /* among the counts of an allocator's row */
typedef struct histogram {
    vmg_word buckets[VMG_BUCKETS];
    vmg_word count;
    vmg_word total;
} histogram;

typedef struct allocation_kind {
    char name[32];
    histogram of[2]; /* sizes, and times */
} allocation_kind;

typedef struct allocation_report {
    allocation_kind kinds[VMG_ALLOCATION_KINDS];
    unsigned count;
    vmg_word total;
    tally procedures; /* by procedure and kind, the most bytes first */
    vmg_word unattributed;
} allocation_report;

/* Summed over all threads, in scratch memory; null after a refusal. */
const allocation_report *vmg_sum_allocations(vmg_session *s);
/* The bucket that holds the value which `percent` of all are at or below. */
unsigned vmg_percentile(const histogram *h, unsigned percent);

/* profile.c */
enum { CALLEE, CALLER, SITE }; /* the keys of a profile's rows */
typedef struct profile {
    tally procedures;
    tally sites;
    vmg_word dropped;
} profile;

void vmg_sum_profile(vmg_session *s, profile *p);
/* Whether the runtime reports the events behind that count. If not, zero would be a claim. */
bool vmg_is_reported(vmg_session *s, unsigned which);

typedef struct row_cursor {
    record_cursor threads;
    vmg_profile_table table;
    vmg_word index;
    vmg_word address;
    vmg_word dropped;
    vmg_profile_row row;
} row_cursor;

/* Each used row of the table at `offset` in every thread's record. Start with zeros. */
bool vmg_next_profile_row(vmg_session *s, size_t offset, row_cursor *c);

/* flow.c */
typedef struct flow_block {
    vmg_block_record record;
    long long entered;
    long long live;
    long long abandoned; /* negative if resumed more often than left */
    long long calls;
    unsigned first_edge; /* of those that leave it, plus one; 0 for none */
    /* The solver's own. */
    long long staying[2]; /* abandoned or live, before its call and after */
    long long surplus;    /* known flow in, less known flow out and what stays */
    unsigned open_count;
    unsigned
        open_edges; /* the exclusive or of its unsolved edges: the last one, when it is alone */
} flow_block;

typedef struct flow_graph {
    vmg_word address;
    vmg_word left; /* in the list of graphs */
    vmg_graph_record header;
    flow_block *blocks; /* and one more for the outside */
    vmg_edge_record *edges;
    unsigned *next_edge; /* that leaves the same block, plus one; 0 for none */
    bool balanced;
} flow_graph;

/* Where the live calls are. */
typedef struct positions {
    tally at;
    bool complete;
} positions;
bool vmg_add_position(vmg_session *s, void *live, vmg_word address);
void vmg_order_positions(positions *live);
/* The next graph of a procedure that `name` means. Start with zeros. */
bool vmg_next_graph(vmg_session *s, const char *name, flow_graph *g);
/* Reads its counters, and infers the other counts. */
bool vmg_solve_graph(vmg_session *s, const positions *live, flow_graph *g);

#endif
