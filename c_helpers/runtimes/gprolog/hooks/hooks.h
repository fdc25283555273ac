/* The hooks of GNU Prolog. The engine has one thread, so their state is global. */
#ifndef VMGLASS_GPROLOG_HOOKS_H
#define VMGLASS_GPROLOG_HOOKS_H

#include <stdbool.h>

#include "../constants.h"
#include "../wrappers.h"
#include "vmglass_hooks.h"

/* A wrapper's frame. */
typedef struct gp_call {
    uintptr_t stack_arguments[2];
    uintptr_t result;
    uintptr_t arguments[6];
    uintptr_t *bank;
    uintptr_t *newest; /* register B, as it is when the hook runs */
    /* What the hook before the call leaves for the one after it. */
    uintptr_t procedure;
    uintptr_t *choice;
    uint64_t started;
    uintptr_t unused;
    uintptr_t site; /* the return address */
} gp_call;

enum { GP_LOCAL_START = GP_BCI + 1 }; /* in the bank */

static inline uintptr_t *gp_pointer_in(const uintptr_t *words, ptrdiff_t index) {
    return (uintptr_t *)words[index];
}

#pragma GCC visibility push(hidden)

/* events.c. A wrapper sets the flag when nothing wants its hooks. */
extern bool gp_has_missed_events;
typedef void gp_hook(gp_call *call);
gp_hook gp_settle, gp_before_allocation, gp_after_push, gp_before_pop, gp_before_resuming;
gp_hook gp_after_create, gp_before_foreign_choice, gp_after_scan;
gp_hook gp_before_redo, gp_after_update, gp_after_delete;
gp_hook gp_after_cut, gp_before_soft_cut, gp_after_soft_cut;
gp_hook gp_before_query_end, gp_after_query_end;

/* owners.c: which predicate an event belongs to. */
typedef struct gp_indicator {
    int atom;
    short arity;
    bool is_known;
} gp_indicator;

bool gp_is_scan(const uintptr_t *choice);
/* The predicate whose clauses the choice point scans, if it is a scan. */
gp_indicator gp_scan_owner(uintptr_t *choice);
uintptr_t gp_choice_owner(const gp_call *call, uintptr_t *choice);
/* The predicate that has made the call. */
uintptr_t gp_call_owner(const gp_call *call);
/* The emulator is about to start a clause of this predicate. */
void gp_note_running(gp_indicator predicate);
/* Register E has just been pushed, or its clause is about to go on in the emulator. */
void gp_note_environment(const gp_call *call);
void gp_note_resuming(const gp_call *call);
void gp_forget_owners(void);

#pragma GCC visibility pop

#endif
