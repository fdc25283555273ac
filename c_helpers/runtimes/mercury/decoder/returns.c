/* Single steps from a procedure to its caller: by a layout, a nondet frame's links, or a scan. */
#include "mercury.h"

enum { START_UP_WORDS = 4 }; /* the frame of MR_do_interpreter */

bool mercury_is_last_return(vmg_session *s, vmg_word pc) {
    return pc && (pc == mercury_variable(s, MERCURY_BOTTOM_IP) ||
                  pc == vmg_constant(s, MERCURY_DO_NOT_REACHED));
}

bool mercury_has_layout(vmg_session *s, vmg_word pc) {
    return (mercury_class_at(s, pc) & (MERCURY_ON_DET_STACK | MERCURY_ON_NONDET_STACK)) != 0;
}

bool mercury_is_return_address(vmg_session *s, vmg_word word) {
    if (!vmg_is_code(s, word))
        return false;
    if (word == vmg_constant(s, MERCURY_POP_DET_SEGMENT) || mercury_is_last_return(s, word))
        return true;
    mercury_point label = mercury_point_at(s, word);
    return (label.kind == VMG_LABEL_UNNAMED && !label.frame_class) ||
           (label.frame_class & MERCURY_IS_RETURN_POINT);
}

static bool det_segment(vmg_session *s, vmg_word sp, vmg_segment *segment, mercury_damage *damage) {
    if (sp % vmg_word_size(s) == 0 && vmg_segment_at(s, "det", sp, segment) &&
        sp >= segment->origin)
        return true;
    return mercury_damaged(damage, sp, "a stack pointer is not in the det stack");
}

static bool cross_segment(vmg_session *s, mercury_position *at, mercury_damage *damage) {
    vmg_segment segment;
    vmg_segment older;
    vmg_word link = at->sp;
    if (!det_segment(s, link, &segment, damage))
        return false;
    if (segment.number == 0 || link != mercury_floor_of(s, &segment))
        return mercury_damaged(damage, at->pc_found_at,
                               "a return to MR_pop_detstack_segment is not at a segment's start");
    at->sp = mercury_stack_word(s, &segment, link);
    at->pc_found_at = link - mercury_words(s, 1);
    at->pc = mercury_stack_word(s, &segment, at->pc_found_at);
    if (!vmg_segment_at(s, "det", at->sp, &older) || older.number + 1 != segment.number)
        return mercury_damaged(damage, link, "a saved sp is not in the previous det segment");
    return true;
}

bool mercury_starts_later_segment(vmg_session *s, vmg_word sp) {
    vmg_segment segment;
    return vmg_segment_at(s, "det", sp, &segment) && segment.number > 0 &&
           sp == mercury_floor_of(s, &segment);
}

bool mercury_return_to(vmg_session *s, mercury_position *at, vmg_word pc, vmg_word found_at,
                       mercury_damage *damage) {
    at->pc = pc;
    at->pc_found_at = found_at;
    vmg_word pop = vmg_constant(s, MERCURY_POP_DET_SEGMENT);
    while (at->pc == pop && at->sp) /* each turn is in an older segment */
        if (!cross_segment(s, at, damage))
            return false;
    return vmg_is_code(s, at->pc) ||
           mercury_damaged(damage, at->pc_found_at, "a saved succip is not a code address");
}

static bool return_through(vmg_session *s, mercury_position *at, const vmg_segment *segment,
                           vmg_word slot, mercury_damage *damage) {
    return mercury_return_to(s, at, mercury_stack_word(s, segment, slot), slot, damage);
}

bool mercury_leave_nondet(vmg_session *s, mercury_position *at, vmg_frame *frame,
                          mercury_damage *damage) {
    vmg_word curfr = at->curfr;
    if (!mercury_nondet_frame(s, curfr, frame, damage))
        return false;
    if (frame->data[0] != MERCURY_ORDINARY)
        return mercury_damaged(damage, curfr, "a procedure's nondet frame is not an ordinary one");
    frame->name = "nondet";
    vmg_word link = curfr - mercury_words(s, MERCURY_SUCCFR);
    vmg_segment own;
    vmg_segment older;
    at->curfr = mercury_nondet_slot(s, curfr, MERCURY_SUCCFR);
    if (!vmg_segment_at(s, "nondet", curfr, &own) ||
        !vmg_segment_at(s, "nondet", at->curfr, &older) || older.number > own.number ||
        (older.number == own.number && at->curfr >= curfr))
        return mercury_damaged(damage, link, "succfr is not an older nondet frame");
    return return_through(s, at, &own, curfr - mercury_words(s, MERCURY_SUCCIP), damage);
}

static void describe_det(vmg_session *s, vmg_frame *frame, vmg_word sp, vmg_word size,
                         vmg_word succip_stackvar) {
    frame->name = "det";
    frame->address = sp;
    frame->high = sp + mercury_words(s, 1);
    frame->low = frame->high - mercury_words(s, size);
    frame->data[0] = MERCURY_DET;
    frame->data[1] = succip_stackvar;
}

bool mercury_leave_by_layout(vmg_session *s, mercury_position *at, vmg_frame *frame,
                             mercury_damage *damage) {
    mercury_point label = mercury_point_at(s, at->pc);
    if (label.frame_class & MERCURY_ON_NONDET_STACK)
        return mercury_leave_nondet(s, at, frame, damage);
    vmg_word size = label.frame_slots;
    vmg_word stackvar = label.frame_class >> MERCURY_SUCCIP_SHIFT;
    vmg_word sp = at->sp;
    vmg_segment segment;
    if (!det_segment(s, sp, &segment, damage))
        return false;
    if (sp < mercury_floor_of(s, &segment) + mercury_words(s, size))
        return mercury_damaged(damage, sp, "a det frame is larger than the rest of its segment");
    describe_det(s, frame, sp, size, stackvar);
    at->sp = sp - mercury_words(s, size);
    return return_through(s, at, &segment, sp - mercury_words(s, stackvar - 1), damage);
}

/* A parallel conjunct runs its procedure's code in a context that does not hold the frame. */
bool mercury_can_leave(vmg_session *s, const mercury_position *at) {
    mercury_point label = mercury_point_at(s, at->pc);
    vmg_segment segment;
    if (!(label.frame_class & MERCURY_IS_READ_FROM_CODE) ||
        !vmg_segment_at(s, "det", at->sp, &segment))
        return mercury_has_layout(s, at->pc);
    return at->sp >= mercury_floor_of(s, &segment) + mercury_words(s, label.frame_slots);
}

static bool is_nondet_frame_at(vmg_session *s, const vmg_segment *segment, vmg_word slot) {
    vmg_frame frame = {0};
    mercury_damage damage;
    return mercury_nondet_frame(s, mercury_stack_word(s, segment, slot), &frame, &damage);
}

/* A commit borrows a frame's redoip, and keeps the old one, the old redofr and maxfr in a row. */
static bool holds_saved_redoip(vmg_session *s, const vmg_segment *segment, vmg_word slot) {
    return is_nondet_frame_at(s, segment, slot - mercury_words(s, 1)) &&
           is_nondet_frame_at(s, segment, slot - mercury_words(s, 2));
}

/* The compiler saves succip in a det frame's last stackvar, which is its lowest word. */
bool mercury_leave_by_scan(vmg_session *s, mercury_position *at, vmg_frame *frame,
                           mercury_damage *damage) {
    vmg_word word_size = vmg_word_size(s);
    vmg_word sp = at->sp;
    vmg_segment segment;
    if (!det_segment(s, sp, &segment, damage))
        return false;
    vmg_word floor = mercury_floor_of(s, &segment);
    for (vmg_word slot = sp; slot > floor; slot -= word_size) {
        vmg_word word = mercury_stack_word(s, &segment, slot);
        if (mercury_read_failed(s))
            return mercury_damaged(damage, slot, NULL);
        bool is_stale_pop =
            word == vmg_constant(s, MERCURY_POP_DET_SEGMENT) && slot != floor + word_size;
        if (is_stale_pop || !mercury_is_return_address(s, word) ||
            (!mercury_is_last_return(s, word) && holds_saved_redoip(s, &segment, slot)))
            continue;
        vmg_word size = (sp - slot) / word_size + 1;
        describe_det(s, frame, sp, size, size);
        at->sp = slot - word_size;
        return mercury_return_to(s, at, word, slot, damage);
    }
    if (segment.number == 0 && sp > floor + mercury_words(s, START_UP_WORDS))
        vmg_note(s, "the oldest %llu words of the det stack hold no return address",
                 (sp - floor) / word_size);
    if (sp > floor)
        describe_det(s, frame, sp, (sp - floor) / word_size, 0);
    at->sp = floor;
    at->pc = 0;
    return segment.number == 0 ||
           mercury_return_to(s, at, vmg_constant(s, MERCURY_POP_DET_SEGMENT), 0, damage);
}
