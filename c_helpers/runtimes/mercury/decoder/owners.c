/* Which procedure pushed a frame of the nondet stack.
 *
 * Its redoip says so only for a while. With no alternatives left that is MR_do_fail, and a commit
 * or a disjunction in a later call may borrow it. */
#include "code.h"

typedef struct choice_maker {
    vmg_word address; /* in the procedure; 0 if unknown */
    bool is_guess;
} choice_maker;

static bool is_in_nondet_procedure(vmg_session *s, vmg_word pc) {
    return (mercury_class_at(s, pc) & MERCURY_ON_NONDET_STACK) != 0;
}

static bool is_borrowed(vmg_session *s, vmg_word frame) {
    vmg_word redoip = mercury_nondet_slot(s, frame, MERCURY_REDOIP);
    return mercury_nondet_slot(s, frame, MERCURY_REDOFR) != frame ||
           (!mercury_is_runtime_label(s, redoip) &&
            mercury_class_at(s, redoip) & MERCURY_ON_DET_STACK);
}

/* A det procedure must first push a frame or borrow a redoip, so it cannot have made such a call.
 */
static vmg_word caller_of_frame_above(vmg_session *s, vmg_word frame, vmg_word newer) {
    vmg_frame above = {0};
    mercury_damage damage;
    if (!newer || !mercury_nondet_frame(s, newer, &above, &damage) ||
        above.data[0] != MERCURY_ORDINARY || mercury_may_be_half_built(s, newer) ||
        mercury_nondet_slot(s, newer, MERCURY_SUCCFR) != frame)
        return 0;
    vmg_word succip = mercury_nondet_slot(s, newer, MERCURY_SUCCIP);
    return !is_borrowed(s, frame) || is_in_nondet_procedure(s, succip) ? succip : 0;
}

/* A procedure that has not pushed its frame yet runs with its caller's curfr. */
static vmg_word running_owner(vmg_session *s, vmg_word frame) {
    const mercury_native *newest = &mercury_state_of(s)->newest;
    vmg_word curfr = 0;
    return !newest->interrupted && vmg_register_word(s, "curfr", &curfr) && curfr == frame &&
                   is_in_nondet_procedure(s, newest->pc) &&
                   mercury_frame_at(s, newest->pc + 1) == MERCURY_PRESENT
               ? newest->pc
               : 0;
}

static choice_maker callee_returning_to(vmg_session *s, vmg_word label) {
    struct mercury_callee *known = &mercury_state_of(s)->callees[label / 4 % MERCURY_OWNERS];
    if (known->label != label) {
        *known = (struct mercury_callee){.label = label};
        known->address = mercury_nondet_callee(s, label, &known->may_pass_on);
    }
    return (choice_maker){known->address, known->may_pass_on};
}

static choice_maker maker_of_ordinary(vmg_session *s, vmg_word frame, vmg_word newer) {
    vmg_word redoip = mercury_nondet_slot(s, frame, MERCURY_REDOIP);
    if (!mercury_is_runtime_label(s, redoip) && !is_borrowed(s, frame))
        return (choice_maker){redoip, false};
    if (frame ==
        mercury_variable(s, MERCURY_BOTTOM_FRAME)) /* just after it, in MR_do_interpreter */
        return (choice_maker){mercury_variable(s, MERCURY_BOTTOM_IP) + 1, false};
    vmg_word address = caller_of_frame_above(s, frame, newer);
    if (address || (address = running_owner(s, frame)))
        return (choice_maker){address, false};
    return callee_returning_to(s, mercury_nondet_slot(s, frame, MERCURY_SUCCIP));
}

static bool is_running_in(vmg_session *s, vmg_word frame) {
    vmg_word curfr = 0;
    return !vmg_register_word(s, "curfr", &curfr) || curfr == frame;
}

void mercury_name_choice(vmg_session *s, vmg_frame *frame, vmg_word newer) {
    mercury_shape shape = (mercury_shape)frame->data[0];
    vmg_word redofr = mercury_nondet_slot(s, frame->address, MERCURY_REDOFR);
    bool is_runtimes = mercury_is_runtime_label(s, frame->pc);
    choice_maker maker = {frame->pc, false};
    if (shape == MERCURY_ORDINARY) {
        maker = maker_of_ordinary(s, frame->address, newer);
        frame->note = is_borrowed(s, frame->address) ? "redoip borrowed" : NULL;
    } else if (shape == MERCURY_TEMP && is_runtimes) {
        maker = maker_of_ordinary(s, redofr, 0);
    } else if (shape == MERCURY_DET_TEMP ? is_runtimes : shape != MERCURY_TEMP && !is_runtimes) {
        maker.address = 0;
    }
    frame->identity =
        maker.address == frame->pc
            ? mercury_identity(0, MERCURY_BY_PC, shape)
            : mercury_identity(maker.address,
                               maker.is_guess ? MERCURY_BY_LIKELY_OWNER : MERCURY_BY_OWNER, shape);
    /* What an alternative needs is stored by the time that its procedure calls or succeeds. */
    if (shape == MERCURY_ORDINARY && maker.address == frame->pc &&
        !is_running_in(s, frame->address))
        frame->data[MERCURY_RESUMES_AT] = frame->pc;
}
