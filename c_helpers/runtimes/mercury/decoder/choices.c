/* The walk down the nondet stack, and what `vm check` asks of its frames.
 *
 * maxfr moves before its frame is filled in, so in a procedure that was stopped at just any
 * instruction that frame may hold zeros, or what older frames left there. */
#include "mercury.h"

enum { SMALLEST_FRAME = 3 };

bool mercury_may_be_half_built(vmg_session *s, vmg_word frame) {
    vmg_word maxfr = 0;
    return mercury_state_of(s)->newest.interrupted && vmg_register_word(s, "maxfr", &maxfr) &&
           frame == maxfr;
}

static vmg_word older_frame(vmg_session *s, vmg_word address) {
    bool is_last = address == mercury_variable(s, MERCURY_BOTTOM_FRAME);
    return is_last ? 0 : mercury_nondet_slot(s, address, MERCURY_PREVFR);
}

static bool is_whole(vmg_session *s, vmg_word address, mercury_damage *damage) {
    vmg_frame frame = {0};
    bool is_sound = mercury_nondet_frame(s, address, &frame, damage);
    for (unsigned index = MERCURY_REDOIP; is_sound && index <= MERCURY_SUCCFR; index++)
        is_sound = mercury_link_is_sound(s, &frame, index, damage);
    return is_sound;
}

/* What is left of a popped frame may look whole, but seldom leads to another that does. */
static bool is_borne_out(vmg_session *s, vmg_word address, mercury_damage *damage) {
    return is_whole(s, address, damage) &&
           (!older_frame(s, address) || is_whole(s, older_frame(s, address), damage));
}

static vmg_word highest_frame_under(vmg_session *s, vmg_word maxfr) {
    vmg_segment segment;
    mercury_damage damage;
    if (maxfr % vmg_word_size(s) || !vmg_segment_at(s, "nondet", maxfr, &segment))
        return 0;
    for (vmg_word size = SMALLEST_FRAME; size <= MERCURY_LARGEST_FRAME; size++) {
        vmg_word candidate = maxfr - mercury_words(s, size);
        if (candidate < segment.origin || mercury_read_failed(s))
            break;
        if (is_borne_out(s, candidate, &damage))
            return candidate;
    }
    return 0;
}

static vmg_step step_to(vmg_session *s, vmg_cursor *cursor, vmg_word address, vmg_frame *frame) {
    mercury_damage damage;
    if (!mercury_nondet_frame(s, address, frame, &damage))
        return mercury_report(s, &damage);
    frame->pc = mercury_nondet_slot(s, address, MERCURY_REDOIP);
    frame->note = frame->name;
    mercury_name_choice(s, frame, cursor->data[MERCURY_LAST_CHOICE]);
    cursor->data[MERCURY_LAST_CHOICE] = address;
    frame->flags = cursor->data[MERCURY_CHOICE_IS_GUESS] ? VMG_FRAME_IS_GUESS : 0;
    cursor->data[MERCURY_CHOICE_IS_GUESS] = false;
    cursor->data[MERCURY_NEXT_CHOICE] = older_frame(s, address);
    return mercury_read_failed(s) ? VMG_STEP_DAMAGED : VMG_STEP_FRAME;
}

static vmg_step step_to_unsure(vmg_session *s, vmg_cursor *cursor, vmg_word maxfr,
                               vmg_frame *frame) {
    mercury_damage damage;
    bool looks_whole = is_borne_out(s, maxfr, &damage);
    vmg_word under = highest_frame_under(s, maxfr);
    vmg_word prevfr = mercury_nondet_slot(s, maxfr, MERCURY_PREVFR);
    if (!under)
        return step_to(s, cursor, maxfr, frame);
    vmg_step step = VMG_STEP_FRAME;
    if (looks_whole || (under == prevfr && mercury_nondet_frame(s, maxfr, frame, &damage))) {
        step = step_to(s, cursor, maxfr, frame);
    } else {
        *frame = (vmg_frame){.kind = VMG_COMPILED, .address = maxfr, .layout = -1};
        cursor->data[MERCURY_NEXT_CHOICE] = under;
    }
    frame->flags = VMG_FRAME_IS_GUESS | VMG_FRAME_IS_PARTIAL;
    frame->data[MERCURY_RESUMES_AT] = 0;
    cursor->data[MERCURY_CHOICE_IS_GUESS] = under != prevfr;
    if (!looks_whole) {
        frame->note = "half built";
        frame->identity = 0;
        frame->pc = vmg_is_code(s, frame->pc) ? frame->pc : 0;
        mercury_cannot_judge(s, &damage);
    }
    return step;
}

vmg_step mercury_choice_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_word address = cursor->data[MERCURY_NEXT_CHOICE];
    if (cursor->index > 0)
        return address ? step_to(s, cursor, address, frame) : VMG_STEP_END;
    if (!vmg_register_word(s, "maxfr", &address))
        return mercury_report(s, &(mercury_damage){0, "maxfr is not known"});
    return mercury_may_be_half_built(s, address) ? step_to_unsure(s, cursor, address, frame)
                                                 : step_to(s, cursor, address, frame);
}

/* A wrong guess at a caller may lead to a popped frame. Each live one is also a choice point. */
void mercury_check(vmg_session *s, const vmg_frame *frame) {
    if ((frame->flags & VMG_FRAME_IS_GUESS) && mercury_state_of(s)->newest.interrupted)
        return;
    mercury_begin_reading(s);
    mercury_damage damage;
    for (unsigned index = MERCURY_REDOIP; index <= MERCURY_SUCCFR; index++)
        if (!mercury_link_is_sound(s, frame, index, &damage))
            mercury_report(s, &damage);
}
