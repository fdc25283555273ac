/* What the recorders in the target and the listings of their recordings both need. */
#ifndef VMG_EVENTS_H
#define VMG_EVENTS_H

#include "vmglass_recordings.h"
#include "walker/session.h"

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

/* recordings.c */
/* The open runtime's recorder, or 0. */
vmg_word vmg_recorder_address(vmg_session *s);
/* The 64-bit member at `offset`; 0 after reporting that it cannot be read. */
vmg_word vmg_member(vmg_session *s, vmg_word base, size_t offset);
#define FIELD(s, base, type, name) vmg_member(s, base, offsetof(type, name))
/* Fills a struct that has only 64-bit members. */
bool vmg_read_members(vmg_session *s, vmg_word address, void *members, size_t size);
/* Each thread's record in turn, oldest first. Start with zeros. */
typedef struct record_cursor {
    vmg_word record;
    vmg_word count;
    vmg_word index;
} record_cursor;
bool vmg_next_thread_record(vmg_session *s, record_cursor *cursor);

#endif
