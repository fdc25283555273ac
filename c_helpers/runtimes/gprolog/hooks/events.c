/* Turns the wrapped calls into events and allocations. */
#include "hooks.h"

enum { CHOICE_POINT, ENVIRONMENT };
enum { TAG_BITS = 3, CATCH_PROLOGUE = 64 };

VMG_DEFINE_HOOKS("gprolog",
                 VMG_EVENT_BIT(CHOICE) | VMG_EVENT_BIT(REDO) | VMG_EVENT_BIT(CUT) |
                     VMG_EVENT_BIT(PUSH) | VMG_EVENT_BIT(POP),
                 "choice point", "environment");

_Static_assert(offsetof(vmg_recorder, wanted) == 0, "the wrappers test this word");
_Static_assert(offsetof(gp_call, result) == GP_CALL_RESULT &&
                   offsetof(gp_call, arguments) == GP_CALL_ARGUMENTS &&
                   offsetof(gp_call, bank) == GP_CALL_BANK &&
                   offsetof(gp_call, newest) == GP_CALL_NEWEST &&
                   offsetof(gp_call, site) == GP_CALL_SITE,
               "a gp_call is a wrapper's frame");

extern uintptr_t *pl_query_top_b;
/* '$catch_internal1'/5, which starts by creating the catch frame. */
extern char catch_code[] __asm__("X1_2463617463685F696E7465726E616C31__a5") __attribute__((weak));

bool gp_has_missed_events;
/* The newest choice point, going by the events so far. */
static uintptr_t *reported;
static bool is_making_foreign_choice;

/* Reports the choice points that C code has dropped with no call that the linker could wrap. They
 * are still intact, because every hook that comes before a push starts here. */
void gp_settle(gp_call *call) {
    uintptr_t *dropped = reported;
    reported = call->newest;
    if (gp_has_missed_events) {
        gp_has_missed_events = is_making_foreign_choice = false;
        gp_forget_owners();
    } else if ((uintptr_t)call->newest < (uintptr_t)dropped) {
        VMG_HOOK_CUT(gp_choice_owner(call, dropped), call->newest);
    }
}

void gp_before_allocation(gp_call *call) {
    gp_settle(call);
    call->choice = call->newest;
    call->started = VMG_HOOK_CLOCK();
}

void gp_after_push(gp_call *call) {
    size_t words = GP_ENV_WORDS + (size_t)(int)call->arguments[0];
    gp_note_environment(call);
    uintptr_t owner = gp_call_owner(call);
    VMG_HOOK_TIMED_ALLOCATION(ENVIRONMENT, words * sizeof(uintptr_t), owner, call->started);
    VMG_HOOK_PUSH(owner, call->bank[GP_E], words);
}

void gp_before_pop(gp_call *call) {
    gp_settle(call);
    VMG_HOOK_POP(gp_call_owner(call), call->bank[GP_E]);
}

void gp_before_resuming(gp_call *call) {
    gp_settle(call);
    gp_note_resuming(call);
}

static void report_choice(const gp_call *call, unsigned kind) {
    uintptr_t *choice = reported = call->newest;
    uintptr_t older = choice[-GP_CHOICE_B], environment = choice[-GP_CHOICE_E];
    uintptr_t bytes = (uintptr_t)choice - (older > environment ? older : environment);
    uintptr_t owner = gp_choice_owner(call, choice);
    VMG_HOOK_TIMED_ALLOCATION(CHOICE_POINT, bytes, owner, call->started);
    VMG_HOOK_CHOICE(owner, choice, choice[-GP_CHOICE_ALT], kind);
}

void gp_after_create(gp_call *call) {
    unsigned kind = is_making_foreign_choice                              ? VMG_CHOICE_FOREIGN
                    : !call->newest[-GP_CHOICE_ALT]                       ? VMG_CHOICE_TEMP
                    : call->site - (uintptr_t)catch_code < CATCH_PROLOGUE ? VMG_CHOICE_CATCH
                                                                          : VMG_CHOICE_ORDINARY;
    is_making_foreign_choice = false;
    /* A scan has yet to fill in its choice point. */
    if (!gp_is_scan(call->newest))
        report_choice(call, kind);
}

void gp_before_foreign_choice(gp_call *call) {
    gp_settle(call);
    is_making_foreign_choice = true;
}

void gp_after_scan(gp_call *call) {
    int atom = (int)call->arguments[0];
    gp_note_running((gp_indicator){atom, (short)call->arguments[1], atom >= 0});
    if (call->newest != call->choice)
        report_choice(call, VMG_CHOICE_ORDINARY);
}

void gp_before_redo(gp_call *call) {
    gp_settle(call);
    gp_note_running(gp_scan_owner(call->newest));
    call->choice = call->newest;
    call->procedure = gp_choice_owner(call, call->choice);
}

void gp_after_update(gp_call *call) {
    VMG_HOOK_REDO(call->procedure, call->choice, call->choice[-GP_CHOICE_ALT]);
}

void gp_after_delete(gp_call *call) {
    reported = call->newest;
    VMG_HOOK_REDO(call->procedure, call->choice, 0);
}

void gp_after_cut(gp_call *call) {
    reported = call->newest;
    VMG_HOOK_CUT(gp_call_owner(call), call->newest);
}

static bool is_linked(const gp_call *call, const uintptr_t *choice) {
    const uintptr_t *at = call->newest;
    while (at > choice)
        at = gp_pointer_in(at, -GP_CHOICE_B);
    return at == choice;
}

/* Each further solution of a condition repeats its soft cut, which then finds nothing to drop. */
void gp_before_soft_cut(gp_call *call) {
    uintptr_t *choice =
        gp_pointer_in(call->bank, GP_LOCAL_START) + (call->arguments[0] >> TAG_BITS);
    gp_settle(call);
    call->choice = is_linked(call, choice) ? choice : NULL;
}

void gp_after_soft_cut(gp_call *call) {
    reported = call->newest;
    if (call->choice)
        VMG_HOOK_SOFT_CUT(gp_call_owner(call), call->choice);
}

void gp_before_query_end(gp_call *call) {
    gp_settle(call);
    call->choice = pl_query_top_b;
}

/* A query that keeps its alternatives for Prolog unlinks its own choice point from below them. */
void gp_after_query_end(gp_call *call) {
    gp_settle(call);
    if (call->newest > call->choice && !is_linked(call, call->choice))
        VMG_HOOK_SOFT_CUT(gp_choice_owner(call, call->choice), call->choice);
}
