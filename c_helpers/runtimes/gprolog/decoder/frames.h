/* The frames of the three stacks: the continuation, the choice points and the trail. */
#ifndef VMGLASS_GPROLOG_FRAMES_H
#define VMGLASS_GPROLOG_FRAMES_H

#include "running.h"

/* What a frame is, in its data[0]. */
typedef enum gp_frame_sort {
    GP_DESCRIBED_FRAME, /* made by the walker, not by the decoder */
    GP_CURRENT_CLAUSE,
    GP_WAITING_CLAUSE,
    GP_UNKNOWN_CLAUSE,
    GP_ENTRY_FROM_C,
    GP_CHOICE,
    GP_TRAIL_ENTRY
} gp_frame_sort;

/* The rest of data[]: for a clause, for a choice point, for a trail entry. */
enum { GP_VARIABLES = 1, GP_CLAUSE_FLAGS, GP_RETRIED };
enum { GP_IN_CALL = 1, GP_OWNS_REGISTERS = 2, GP_IS_COPYING = 4 };
enum { GP_EXTRA_WORDS = 1, GP_OWN_ALTERNATIVE, GP_OLDER_CHOICE };

/* The top of a choice point that scans clauses, in bytes from its start. */
enum { GP_SCAN_SIZE = 80, GP_SCAN_WORDS = GP_SCAN_SIZE / 8, GP_SCAN_NEXT = 72 };

/* ---- calls.c, environments.c ---- */

enum { AT_START, AT_POSITION, AT_CONTINUATION, AT_END };
enum { IS_GUESS = 1, IS_RAISING = 2, IS_ON_CHOICE = 4, IS_NEWEST = 8 };

/* A place in the continuation: the data of its cursor. */
typedef struct gp_chain {
    vmg_word phase;
    vmg_word flags;
    vmg_word entry; /* that runs these frames */
    vmg_word anchor;
    vmg_word level; /* the native frame to search on from */
    gp_continuation next;
    vmg_word newer; /* the frame that `next` came from, or 0 for the registers */
    vmg_word limit; /* no older environment is above this */
} gp_chain;

typedef struct gp_junction {
    vmg_word entry;
    gp_chain within;
    gp_chain after;
} gp_junction;

vmg_step gp_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void gp_call_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
void gp_call_variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot, vmg_text *name);
void gp_check_environment(vmg_session *s, const vmg_frame *frame);
bool gp_call_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);

/* ---- choices.c, choice_slots.c ---- */

enum { NEXT, NEWER, LIMIT, HAS_STARTED }; /* a cursor's data */

/* Sets a frame's size and identity from its scan of clauses; false if that is damaged. */
bool gp_measure_scan(vmg_reader *reader, unsigned sort, vmg_frame *frame);
/* The identity of a scan is the bytecode of its next clause; or if that has none, this. */
vmg_word gp_scanned_functor(vmg_session *s, const vmg_frame *frame);
vmg_step gp_step_choices(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void gp_choice_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
bool gp_choice_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void gp_choice_variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot,
                        vmg_text *name);
void gp_check_choice(vmg_session *s, const vmg_frame *frame);

/* ---- trail.c ---- */

unsigned gp_skim_trail(vmg_session *s, vmg_cursor *cursor, unsigned most);
vmg_step gp_step_trail(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void gp_trail_site(const vmg_frame *frame, vmg_site *site);
bool gp_trail_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);

/* ---- skim.c ---- */

unsigned gp_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most);

/* ---- What a query remembers of this ---- */

typedef struct gp_frames_state {
    gp_running_state below;
    gp_junction junction; /* the last one found */
    gp_entry maker;       /* of the choice points up to newest_made */
    vmg_word newest_made;
    vmg_word scanned_clause; /* the last one whose predicate was read */
    vmg_word scanned_predicate;
} gp_frames_state;

static inline gp_frames_state *gp_frames_of(vmg_session *s) {
    return vmg_state(s);
}

#endif
