/* Finds the caller of the newest frame. A layout describes a procedure only while it is calling:
 * at other moments its frame may be missing or half built, and the procedure itself may be unknown.
 * So each possibility is tried, and judged by how far layouts can walk from the caller it gives. */
#include "mercury.h"

enum { TRIAL_FRAMES = 256, BORNE_OUT = TRIAL_FRAMES, LIKELY = 2 };

typedef enum attempt {
    WHOLE,
    UNSAVED,
    FRAMELESS,
    POPPED,
    SCANNED,
    ON_NONDET_STACK,
    ATTEMPTS
} attempt;

/* How many return addresses in a row are sound. Ending where the stacks do is as good as any. */
static unsigned try_walk(vmg_session *s, mercury_position at) {
    for (unsigned sound = 0; sound < TRIAL_FRAMES; sound++) {
        vmg_frame frame = {0};
        mercury_damage damage;
        if (mercury_is_last_return(s, at.pc))
            return mercury_is_bottom_frame(s, at.curfr) ? BORNE_OUT : sound;
        if (!mercury_is_return_address(s, at.pc))
            return sound;
        if (!mercury_has_layout(s, at.pc) || !mercury_leave_by_layout(s, &at, &frame, &damage))
            return sound + 1;
    }
    return BORNE_OUT;
}

/* sp has moved, but succip is not yet in the frame: where a det stack overflow stops. */
static bool leave_unsaved(vmg_session *s, mercury_position *at, vmg_word succip, vmg_frame *frame,
                          mercury_damage *damage) {
    mercury_point label = mercury_point_at(s, at->pc);
    if (!(label.frame_class & MERCURY_ON_DET_STACK))
        return false;
    frame->address = at->sp;
    at->sp -= mercury_words(s, label.frame_slots);
    if (mercury_starts_later_segment(s, at->sp))
        succip = vmg_constant(s, MERCURY_POP_DET_SEGMENT);
    return mercury_return_to(s, at, succip, 0, damage);
}

/* sp has moved back, and the jump to the caller is next. */
static bool leave_popped(vmg_session *s, mercury_position *at, mercury_damage *damage) {
    mercury_point label = mercury_point_at(s, at->pc);
    vmg_frame popped = {0};
    if (!(label.frame_class & MERCURY_ON_DET_STACK) || !mercury_state_of(s)->newest.interrupted)
        return false;
    at->sp += mercury_words(s, label.frame_slots);
    return mercury_leave_by_layout(s, at, &popped, damage);
}

static bool leave(vmg_session *s, attempt how, mercury_position *at, vmg_word succip,
                  vmg_frame *frame) {
    mercury_damage damage;
    bool has_layout = mercury_has_layout(s, at->pc);
    switch (how) {
    case WHOLE:
        return has_layout && mercury_leave_by_layout(s, at, frame, &damage);
    case UNSAVED:
        return leave_unsaved(s, at, succip, frame, &damage);
    case FRAMELESS:
        return mercury_return_to(s, at, succip, 0, &damage);
    case POPPED:
        return leave_popped(s, at, &damage);
    case SCANNED:
        return !has_layout && mercury_leave_by_scan(s, at, frame, &damage);
    default:
        return !has_layout && mercury_leave_nondet(s, at, frame, &damage);
    }
}

/* succip is set a few instructions before the jump to the callee. */
static bool may_be_calling(vmg_session *s, vmg_word pc, vmg_word succip) {
    vmg_word own_entry = mercury_point_at(s, pc).entry;
    return mercury_state_of(s)->newest.interrupted &&
           own_entry == mercury_point_at(s, succip).entry;
}

/* Until a procedure makes a call, succip holds its return address. */
static bool contradicts_succip(vmg_session *s, vmg_word pc, vmg_word caller, vmg_word succip) {
    return succip && (mercury_class_at(s, pc) & MERCURY_BEFORE_ANY_CALL) && caller != succip &&
           succip != vmg_constant(s, MERCURY_POP_DET_SEGMENT) && !may_be_calling(s, pc, succip);
}

/* For a procedure that is calling C, which it does before its frame is whole only to get a segment.
 */
bool mercury_frame_is_whole(vmg_session *s, mercury_position at, vmg_word succip) {
    vmg_word pc = at.pc;
    vmg_frame frame = {0};
    if (!mercury_has_layout(s, pc))
        return false;
    leave(s, WHOLE, &at, succip, &frame);
    return !contradicts_succip(s, pc, at.pc, succip);
}

static bool same_position(const mercury_position *a, const mercury_position *b) {
    return a->pc == b->pc && a->sp == b->sp && a->curfr == b->curfr;
}

mercury_finding mercury_leave_newest(vmg_session *s, mercury_position *at, vmg_word succip,
                                     vmg_frame *frame) {
    mercury_position start = *at;
    unsigned best = LIKELY - 1;
    bool has_rival = false;
    for (attempt how = WHOLE; how < ATTEMPTS; how++) {
        mercury_position caller = start;
        vmg_frame left = {.kind = VMG_COMPILED, .layout = -1};
        if (!leave(s, how, &caller, succip, &left) ||
            contradicts_succip(s, start.pc, caller.pc, succip))
            continue;
        unsigned sound = try_walk(s, caller);
        has_rival |= sound == BORNE_OUT && best == BORNE_OUT && !same_position(at, &caller);
        if (sound > best) {
            best = sound;
            *at = caller;
            *frame = left;
        }
    }
    if (best < LIKELY)
        return MERCURY_NO_CALLER;
    if (has_rival)
        return MERCURY_RIVAL_CALLERS;
    return best == BORNE_OUT ? MERCURY_ONLY_CALLER : MERCURY_LIKELY_CALLER;
}
