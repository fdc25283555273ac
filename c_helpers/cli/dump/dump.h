/* vmglass dump. */
#ifndef VMG_DUMP_H
#define VMG_DUMP_H

#include <stdio.h>

#include "cli/cli.h"
#include "cli/dump/c_names.h"
#include "cli/dump/c_stacks.h"
#include "host/host.h"

typedef struct dump_options {
    bool json;
    bool locals;
    bool all;
    bool children;
    bool hold;
    bool tasks;
    bool heap;
    bool debug_info;
    int pid; /* 0 for a core */
    const char *executable;
    const char *core;
    const char *sysroot;
    ARRAY_OF(const char *) profiles;
} dump_options;

/* options.c: exits after --help, or a mistake. */
dump_options vmg_parse_dump_options(int count, char **arguments);

/* pause.c: lists the program's threads, with their registers, and calls `work` while they are all
 * stopped. False if they cannot be, for the reason in the program's error. */
bool vmg_while_paused(vmg_program *p, int pid, void (*work)(void *context), void *context);

/* view.c: a program as the walker's target. */
typedef struct view {
    vmg_program *program;
    int pid;
    snapshot paused;
    /* Suspended contexts can take a search of the whole heap, which is not worth a pause. */
    bool reads_contexts_later;
    snapshot later;
    snapshot *memory;  /* one of those two; null to read the program itself */
    size_t page_limit; /* of that snapshot, past which a query is aborted; 0 for none */
    bool is_muted;     /* a rehearsal, which only reads what the report will need */
    bool aborts_at_miss;
    FILE *out;
    vmg_word written;
    long long progress_due;
    bool shows_progress;
    c_stacks *stacks;
    c_names *names;
    vmg_host *host;
} view;

void vmg_open_view(view *v, vmg_program *p, int pid, bool uses_debug_files);
/* Forgets the threads and their stacks, for another pause. */
void vmg_forget_threads(view *v);
void vmg_close_view(view *v);

/* progress.c */
void vmg_show_progress(view *v, const char *work, vmg_word objects);
void vmg_end_progress(view *v);

/* signature.c */
enum { SIGNATURE_SIZE = 17 };
/* Null for a signal that has no name. */
const char *vmg_signal_name(int number);
/* Of the first thread and its engines. It leaves the session's findings to be forgotten. */
void vmg_find_signature(const view *v, vmg_session *s, char signature[SIGNATURE_SIZE]);

/* report.c: writes it, unless the view is muted, and returns the exit status. JSON is left open. */
int vmg_report(view *v, const dump_options *options);

/* capture.c: the same for a live process, after `separator`; or EXIT_NO_REPORT, for the reason in
 * the program's error. */
int vmg_report_on_process(view *v, const dump_options *options, const char *separator);

#endif
