/* A report under way: its sections, and what they have found. */
#ifndef VMG_SECTIONS_H
#define VMG_SECTIONS_H

#include "cli/dump/dump.h"

#define TORN_CONTEXTS                                                                              \
    "some suspended contexts changed while they were read, or are damaged; --hold tells which"

typedef struct finding {
    char *message;
    vmg_word address;
    bool is_note;
    bool was_shown;
} finding;

typedef struct report {
    view *view;
    const dump_options *options;
    vmg_request request;
    vmg_session *session;
    bool *thread_was_shown;
    bool has_problems;
    bool saw_torn_context;
    ARRAY_OF(finding *) findings; /* distinct, and in order */
    struct htab *known_findings;
} report;

/* sections.c */
void vmg_begin_report(report *r, view *v, const dump_options *options);
void vmg_end_report(report *r);
void vmg_read_from(report *r, snapshot *memory);
/* Moves what the session has found into the report; in text, also shows it. */
void vmg_end_section(report *r);
/* The same without showing it, in case no section finds it again. Returns whether all was well. */
bool vmg_keep_findings(report *r);
/* A titled listing, whose JSON is the array `key`. If `listing` is null, that is empty. */
void vmg_section_of(report *r, const char *title, const char *key, lister *listing, uint64_t flags);
/* In JSON, all of them; in text, those that have not been shown. */
void vmg_list_findings(report *r);

/* groups.c */
typedef struct member {
    vmg_word key; /* 0 if it is like no other */
    size_t next;  /* of its group; 0 for the last */
    size_t followers;
    bool is_follower;
} member;
/* Links the members that have equal keys, in their order. */
void vmg_group(member *members, size_t count);
/* Equal for engines that differ only in their values. */
vmg_word vmg_key_of_engine(report *r);
vmg_word vmg_key_of_thread(const report *r, size_t thread);
/* The line that stands for a leader's followers. `name` shows one of them. */
void vmg_show_followers(report *r, const member *members, size_t leader,
                        void (*name)(report *r, size_t index, const void *context),
                        const void *context);

/* engines.c: the open runtime's engines, its check and its trace. */
void vmg_report_engines(report *r);

/* waits.c */
void vmg_report_waits(report *r);
/* Its JSON keys, for a runtime that cannot be read. */
void vmg_report_no_waits(report *r);
/* All that --tasks shows of a runtime. */
void vmg_report_tasks(report *r);

/* heaps.c: returns whether the runtime has one. */
bool vmg_report_heap(report *r, bool is_open);

/* threads.c */
/* The signal that ended the program, if one did. */
void vmg_report_fault(report *r);
void vmg_report_thread(report *r, size_t thread);
/* In JSON, every thread; in text, those that have not been shown. */
void vmg_report_threads(report *r);

#endif
