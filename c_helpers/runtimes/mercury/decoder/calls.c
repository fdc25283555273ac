/* The chain of calls, which runs through both stacks.
 *
 * Layouts, or else its code, say which stack each procedure uses. Without those the det stack is
 * scanned for return addresses, and those in nondet frames can be merged in only where the grade
 * records sp there. Otherwise the two are listed one after the other, since any order would be
 * invented. */
#include "code.h"

enum { TABLE_DETFR = 5 }; /* the minimal-model slot of an ordinary frame */

typedef enum phase {
    NEWEST,
    CALLERS,        /* pc is a return address */
    BEYOND_C,       /* the frame of the procedure that called C */
    DET_RETURNS,    /* from here on, return addresses only: those on the det stack, */
    NONDET_HEADING, /* a separator, */
    NONDET_RETURNS, /* and those on the nondet stack */
    CHOICE_CALLERS, /* the same, from a choice point, where sp is not known */
    DAMAGED,
    FINISHED
} phase;

/* Lives in the cursor's data. */
typedef struct walk {
    mercury_position at;
    mercury_damage damage;
    vmg_word anchor;          /* in the C frame that runs these calls */
    vmg_word choice_identity; /* of a choice point that resumes in the runtime's code */
    phase phase;
    bool is_guessing;
    bool
        is_at_alternative; /* of the running procedure, which may not have stored what that needs */
    bool may_stray; /* from a wrong guess at the newest frame, which would look like damage */
} walk;
_Static_assert(sizeof(walk) <= sizeof(((vmg_cursor *)0)->data), "a walk must fit in a cursor");

/* A frame is listed even when the way to its caller is damaged; the next step reports that. */
static void continue_with(walk *w, bool ok, phase next) {
    w->phase = ok ? next : DAMAGED;
}

static bool leave_nondet(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_word curfr = w->at.curfr;
    if (mercury_leave_nondet(s, &w->at, frame, &w->damage))
        return true;
    w->may_stray |= mercury_may_be_half_built(s, curfr);
    return false;
}

static bool records_sp(vmg_session *s) {
    return vmg_constant(s, MERCURY_FIXED_SIZE) > TABLE_DETFR;
}

static bool order_is_known(vmg_session *s, const walk *w) {
    return records_sp(s) || mercury_is_bottom_frame(s, w->at.curfr);
}

static bool owns_nondet_frame(vmg_session *s, const walk *w) {
    return !mercury_is_bottom_frame(s, w->at.curfr) &&
           mercury_nondet_slot(s, w->at.curfr, TABLE_DETFR) == w->at.sp;
}

static void leave_without_layout(vmg_session *s, walk *w, vmg_frame *frame) {
    w->is_guessing = true;
    if (!order_is_known(s, w))
        w->phase = DET_RETURNS;
    else if (owns_nondet_frame(s, w))
        continue_with(w, leave_nondet(s, w, frame), CALLERS);
    else
        continue_with(w, mercury_leave_by_scan(s, &w->at, frame, &w->damage), CALLERS);
}

/* A procedure that has not saved succip has its caller only there. But succip may also be left over
 * from a call that has returned, and only the label can tell. */
static bool succip_is_unsaved(vmg_session *s, const walk *w, vmg_word succip) {
    mercury_position caller = w->at;
    vmg_frame frame = {0};
    mercury_damage damage;
    if (!(mercury_class_at(s, w->at.pc) & MERCURY_BEFORE_ANY_CALL) && w->at.pc &&
        !mercury_has(s, MERCURY_HAS_ASM_LABELS))
        return false;
    if (!mercury_is_return_address(s, succip) || mercury_is_last_return(s, succip) ||
        succip == vmg_constant(s, MERCURY_POP_DET_SEGMENT) ||
        succip == mercury_nondet_slot(s, w->at.curfr, MERCURY_SUCCIP))
        return false;
    if (mercury_leave_by_scan(s, &caller, &frame, &damage) && caller.pc == succip)
        return false;
    vmg_word own_entry = mercury_point_at(s, w->at.pc).entry;
    return !own_entry || own_entry != mercury_point_at(s, succip).entry;
}

static void leave_unsure(vmg_session *s, walk *w, vmg_word succip, vmg_frame *frame) {
    bool is_named = mercury_has_layout(s, w->at.pc);
    /* Every state of a det frame is tried. But success and failure move curfr with no trace. */
    bool is_det = (mercury_class_at(s, w->at.pc) & MERCURY_ON_DET_STACK) != 0;
    mercury_finding found = mercury_knows_frames(s) ? mercury_leave_newest(s, &w->at, succip, frame)
                                                    : MERCURY_NO_CALLER;
    if (w->phase == NEWEST && mercury_state_of(s)->newest.interrupted && mercury_knows_frames(s))
        w->may_stray = !is_det || found == MERCURY_RIVAL_CALLERS;
    if (found != MERCURY_NO_CALLER) {
        frame->flags = VMG_FRAME_IS_GUESS | VMG_FRAME_IS_PARTIAL;
        frame->note = is_named ? "not at a call: may be half built" : NULL;
        w->is_guessing |= !is_named || found != MERCURY_ONLY_CALLER || w->may_stray;
        w->phase = CALLERS;
    } else if (succip && succip_is_unsaved(s, w, succip)) {
        w->is_guessing = true;
        continue_with(w, mercury_return_to(s, &w->at, succip, 0, &w->damage), CALLERS);
    } else {
        leave_without_layout(s, w, frame);
    }
}

/* The runtime's own labels are jumped to, with whatever succip last held. */
static bool was_just_called(vmg_session *s, vmg_word pc) {
    const vmg_label *label = vmg_label_at(s, pc);
    return label->kind == VMG_LABEL_ENTRY && (label->frame_class & MERCURY_BEFORE_ANY_CALL) &&
           !vmg_after(label->site.procedure, "MR_");
}

/* At a REDO event the runtime's code runs on behalf of a procedure that has succeeded. */
static bool event_frame(vmg_session *s, walk *w, vmg_frame *frame) {
    bool is_redo = false;
    vmg_word layout = mercury_current_event(s, w->at.curfr, &is_redo);
    if (!layout || (!is_redo && !mercury_has_layout(s, w->at.pc)))
        return false;
    frame->pc = is_redo ? 0 : w->at.pc;
    if (is_redo)
        w->at.curfr = mercury_nondet_slot(s, w->at.curfr, MERCURY_REDOFR);
    continue_with(w,
                  is_redo ? leave_nondet(s, w, frame)
                          : mercury_leave_by_layout(s, &w->at, frame, &w->damage),
                  CALLERS);
    frame->identity = mercury_identity(layout, MERCURY_BY_EVENT, 0);
    frame->data[MERCURY_EVENT_LAYOUT] = layout;
    return true;
}

/* At the jump that makes a call, the frame is as it will be during that call. */
static bool calling_frame(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_word pc = w->at.pc;
    vmg_word label = mercury_state_of(s)->newest.interrupted ? mercury_call_at(s, pc) : 0;
    if (!label || !mercury_can_leave(s, &w->at) || mercury_is_switching(s))
        return false;
    continue_with(w, mercury_leave_by_layout(s, &w->at, frame, &w->damage), CALLERS);
    frame->pc = pc;
    frame->identity = mercury_identity(label, MERCURY_BY_LABEL, 0);
    frame->note = "about to call";
    frame->data[MERCURY_RESUMES_AT] = label;
    return true;
}

/* Without the debugger, the optimiser pushes a frame as late as it can and pops it as early. */
static mercury_presence presence_of_newest(vmg_session *s, const walk *w, vmg_word succip) {
    const mercury_native *newest = &mercury_state_of(s)->newest;
    vmg_word class = mercury_class_at(s, w->at.pc);
    if (class & (MERCURY_IS_FRAMELESS | MERCURY_IS_READ_FROM_CODE) && mercury_is_switching(s))
        return MERCURY_MAYBE;
    if (class & MERCURY_IS_FRAMELESS)
        return MERCURY_ABSENT;
    if (newest->interrupted || !mercury_can_leave(s, &w->at))
        return MERCURY_MAYBE;
    if (class & MERCURY_IS_READ_FROM_CODE && newest->sp)
        return mercury_frame_at(s, w->at.pc + 1);
    return mercury_frame_is_whole(s, w->at, succip) ? MERCURY_PRESENT : MERCURY_MAYBE;
}

/* Or has yet to be called. Either way succip is stale, and MR_do_interpreter has no caller. */
static bool has_main_returned(vmg_session *s, const walk *w) {
    vmg_word bottom = mercury_variable(s, MERCURY_BOTTOM_IP);
    vmg_word entry = mercury_point_at(s, w->at.pc).entry;
    return bottom && entry && mercury_has(s, MERCURY_HAS_ASM_LABELS) &&
           entry == mercury_point_at(s, bottom + 1).entry;
}

static void newest_frame(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_word pc = w->at.pc;
    vmg_word succip = 0;
    vmg_register_word(s, "succip", &succip);
    if (event_frame(s, w, frame) || calling_frame(s, w, frame))
        return;
    mercury_presence presence = presence_of_newest(s, w, succip);
    if (mercury_is_last_return(s, pc) || has_main_returned(s, w)) {
        w->phase = FINISHED;
    } else if (was_just_called(s, pc)) {
        frame->note = "at its entry";
        if (mercury_wait_at(s, pc) == MERCURY_FOR_FUTURE)
            w->at.sp -= vmg_word_size(s);
        continue_with(w, mercury_return_to(s, &w->at, succip, 0, &w->damage), CALLERS);
    } else if (presence == MERCURY_ABSENT) {
        continue_with(w, mercury_return_to(s, &w->at, succip, 0, &w->damage), CALLERS);
    } else if (presence == MERCURY_PRESENT) {
        continue_with(w, mercury_leave_by_layout(s, &w->at, frame, &w->damage), CALLERS);
        frame->data[MERCURY_RESUMES_AT] = mercury_state_of(s)->newest.sp ? 0 : pc;
    } else {
        leave_unsure(s, w, succip, frame);
    }
    frame->pc = pc;
}

/* The procedure that called C left its return address on the C stack. */
static void frame_beyond_c(vmg_session *s, walk *w, vmg_frame *frame) {
    mercury_native native = {0};
    if (w->anchor && mercury_native_above(s, w->anchor, 0, &native))
        w->anchor = native.sp;
    w->at.pc = native.pc;
    if (mercury_can_leave(s, &w->at))
        continue_with(w, mercury_leave_by_layout(s, &w->at, frame, &w->damage), CALLERS);
    else
        leave_unsure(s, w, 0, frame);
    frame->pc = native.pc;
}

static void caller_frame(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_word pc = w->at.pc;
    vmg_word class = mercury_class_at(s, pc);
    if (w->is_guessing && !w->at.pc_found_at && !mercury_has_layout(s, pc))
        frame->note = "from succip, which may be stale";
    if (class & MERCURY_LEAVES_ENGINE) {
        frame->kind = VMG_TRANSITION;
        frame->note = "called from C";
        w->at.pc = 0;
        w->phase = BEYOND_C;
    } else if (mercury_can_leave(s, &w->at)) {
        /* After a wrong guess, a frame's known size leads to a word that is no return address. */
        w->may_stray |= w->is_guessing && class & MERCURY_IS_READ_FROM_CODE;
        continue_with(w, mercury_leave_by_layout(s, &w->at, frame, &w->damage), CALLERS);
        frame->data[MERCURY_RESUMES_AT] = w->is_at_alternative ? 0 : pc;
    } else {
        leave_without_layout(s, w, frame);
    }
    frame->pc = pc;
}

static bool det_stack_is_empty(vmg_session *s, const walk *w) {
    vmg_segment segment;
    return vmg_segment_at(s, "det", w->at.sp, &segment) && segment.number == 0 &&
           w->at.sp == segment.origin;
}

static void return_address_frame(vmg_session *s, const walk *w, vmg_frame *frame) {
    frame->pc = w->at.pc;
    frame->name = "return address";
    frame->data[0] = MERCURY_RETURN_ADDRESS;
    frame->data[1] = w->at.pc_found_at;
    frame->address = w->at.pc_found_at;
    if (mercury_class_at(s, frame->pc) & MERCURY_LEAVES_ENGINE)
        frame->kind = VMG_TRANSITION;
}

static bool next_det_return(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_frame skipped = {0};
    if (!mercury_leave_by_scan(s, &w->at, &skipped, &w->damage))
        w->phase = DAMAGED;
    else if (!w->at.pc || mercury_is_last_return(s, w->at.pc))
        w->phase = NONDET_HEADING;
    else
        return_address_frame(s, w, frame);
    return w->phase == DET_RETURNS;
}

static bool next_nondet_return(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_frame skipped = {0};
    w->at.sp = 0;
    if (mercury_is_bottom_frame(s, w->at.curfr)) {
        w->phase = FINISHED;
        return false;
    }
    if (!leave_nondet(s, w, &skipped)) {
        w->phase = DAMAGED;
        return false;
    }
    return_address_frame(s, w, frame);
    return !mercury_is_last_return(s, w->at.pc);
}

/* Backtracking restores curfr but not sp, so the chain is exact only as far as it is known to stay
 * on the nondet stack. */
static bool choice_caller(vmg_session *s, walk *w, vmg_frame *frame) {
    vmg_word pc = w->at.pc;
    if (w->choice_identity) {
        continue_with(w, leave_nondet(s, w, frame), CHOICE_CALLERS);
        frame->identity = w->choice_identity;
        frame->pc = pc;
        w->choice_identity = 0;
        return true;
    }
    if (mercury_is_last_return(s, pc)) {
        w->phase = FINISHED;
        return false;
    }
    if (mercury_class_at(s, pc) & MERCURY_ON_NONDET_STACK) {
        continue_with(w, leave_nondet(s, w, frame), CHOICE_CALLERS);
        frame->data[MERCURY_RESUMES_AT] = w->is_at_alternative ? 0 : pc;
    } else {
        frame->note = "callers saved on the det stack are left out from here";
        w->phase = NONDET_RETURNS;
    }
    frame->pc = pc;
    return true;
}

static void start_at_choice(vmg_session *s, const vmg_frame *choice, walk *w) {
    vmg_word address = choice->address;
    w->at.pc = choice->pc;
    w->at.pc_found_at = address - mercury_words(s, MERCURY_REDOIP);
    w->at.curfr = mercury_nondet_slot(s, address, MERCURY_REDOFR);
    w->phase = CHOICE_CALLERS;
    vmg_word curfr = 0;
    vmg_word sp = 0;
    vmg_register_word(s, "curfr", &curfr);
    vmg_register_word(s, "sp", &sp);
    w->is_at_alternative = w->at.curfr == curfr;
    if (choice->data[0] == MERCURY_DET_TEMP) {
        w->at.sp = mercury_nondet_slot(s, address, MERCURY_SUCCIP);
        w->is_at_alternative = w->at.sp == sp;
        w->phase = CALLERS;
    } else if (choice->data[0] != MERCURY_ORDINARY && choice->data[0] != MERCURY_TEMP) {
        w->phase = FINISHED;
    } else if (mercury_is_runtime_label(s, choice->pc) &&
               !mercury_is_bottom_frame(s, w->at.curfr)) {
        w->choice_identity = choice->identity;
    }
}

static void start(vmg_session *s, const vmg_cursor *cursor, walk *w) {
    w->at.pc = mercury_state_of(s)->newest.pc;
    w->anchor = mercury_state_of(s)->newest.sp;
    if (cursor->choice)
        start_at_choice(s, cursor->choice, w);
    else if (!vmg_register_word(s, "sp", &w->at.sp) || !vmg_register_word(s, "curfr", &w->at.curfr))
        continue_with(w, mercury_damaged(&w->damage, 0, "sp or curfr is not known"), NEWEST);
    else if (!w->at.pc && det_stack_is_empty(s, w) && mercury_is_bottom_frame(s, w->at.curfr))
        w->phase = FINISHED;
}

/* Gives a frame, or else moves to a later phase. */
static bool advance(vmg_session *s, walk *w, vmg_frame *frame) {
    switch (w->phase) {
    case NEWEST:
        newest_frame(s, w, frame);
        return true;
    case CALLERS:
        if (!w->at.pc || mercury_is_last_return(s, w->at.pc))
            break;
        caller_frame(s, w, frame);
        return true;
    case BEYOND_C:
        if (det_stack_is_empty(s, w) && mercury_is_bottom_frame(s, w->at.curfr))
            break;
        frame_beyond_c(s, w, frame);
        return true;
    case DET_RETURNS:
        return next_det_return(s, w, frame);
    case NONDET_HEADING:
        frame->kind = VMG_TRANSITION;
        frame->name = "nondet callers";
        frame->note = "these lie among the frames above, in an order that is not recorded";
        w->phase = NONDET_RETURNS;
        return true;
    case NONDET_RETURNS:
        return next_nondet_return(s, w, frame);
    default:
        return choice_caller(s, w, frame);
    }
    w->phase = FINISHED;
    return false;
}

vmg_step mercury_call_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    walk w;
    __builtin_memcpy(&w, cursor->data, sizeof w);
    if (cursor->index == 0)
        start(s, cursor, &w);
    do {
        if (w.phase == DAMAGED || mercury_read_failed(s))
            return w.may_stray ? mercury_cannot_judge(s, &w.damage) : mercury_report(s, &w.damage);
        if (w.phase == FINISHED)
            return VMG_STEP_END;
        *frame = (vmg_frame){.kind = VMG_COMPILED, .layout = -1};
    } while (!advance(s, &w, frame));
    if (mercury_read_failed(s))
        continue_with(&w, mercury_damaged(&w.damage, 0, NULL), DAMAGED);
    frame->anchor = w.anchor;
    w.is_at_alternative = false;
    if (w.is_guessing)
        frame->flags |= VMG_FRAME_IS_GUESS;
    __builtin_memcpy(cursor->data, &w, sizeof w);
    return VMG_STEP_FRAME;
}

bool mercury_walk_position(const vmg_cursor *cursor, mercury_position *at) {
    walk w;
    __builtin_memcpy(&w, cursor->data, sizeof w);
    *at = w.at;
    return w.phase == CALLERS && !w.is_guessing;
}

void mercury_move_walk(vmg_cursor *cursor, const mercury_position *at) {
    __builtin_memcpy((char *)cursor->data + offsetof(walk, at), at, sizeof *at);
}

/* The det stack alone, cut at each return address, whoever owns the pieces. */
vmg_step mercury_det_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    mercury_position at = {.sp = cursor->data[0]};
    mercury_damage damage;
    if (cursor->index == 0 && !vmg_register_word(s, "sp", &at.sp))
        return mercury_report(s, &(mercury_damage){0, "sp is not known"});
    do {
        if (!mercury_leave_by_scan(s, &at, frame, &damage))
            return mercury_report(s, &damage);
    } while (!frame->address && at.pc);
    cursor->data[0] = at.sp;
    frame->kind = VMG_COMPILED;
    frame->flags = VMG_FRAME_IS_GUESS;
    return frame->address ? VMG_STEP_FRAME : VMG_STEP_END;
}
