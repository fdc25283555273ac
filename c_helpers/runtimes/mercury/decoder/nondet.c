/* The nondet stack: frames linked by prevfr, whose kind is told by their size. */
#include "mercury.h"

enum { TEMP_SIZE = 3, DET_TEMP_SIZE = 4, LARGEST_HALF_BUILT_FRAME = 4096 };
/* The cursor's data. */
enum { NEXT_FRAME, IS_GUESSING };

static const char shape_names[][9] = {
    [MERCURY_ORDINARY] = "ordinary", [MERCURY_TEMP] = "temp", [MERCURY_DET_TEMP] = "det-temp",
    [MERCURY_SENTINEL] = "sentinel", [MERCURY_BASE] = "base",
};

static bool describe(vmg_session *s, vmg_frame *frame, mercury_shape shape, vmg_word size) {
    bool is_machinery = shape == MERCURY_SENTINEL || shape == MERCURY_BASE;
    frame->kind = is_machinery ? VMG_TRANSITION : VMG_COMPILED;
    frame->name = shape_names[shape];
    frame->high = frame->address + mercury_words(s, 1);
    frame->low = frame->high - mercury_words(s, size);
    frame->data[0] = shape;
    return true;
}

/* The first frame of a later segment. Its place tells it, since its redoip can be hijacked. */
static bool describe_sentinel(vmg_session *s, const vmg_segment *segment, vmg_word prevfr,
                              vmg_frame *frame, mercury_damage *damage) {
    vmg_segment older;
    if (!vmg_segment_at(s, "nondet", prevfr, &older) || older.number >= segment->number)
        return mercury_damaged(damage, frame->address,
                               "a sentinel's prevfr is not in an older nondet segment");
    return describe(s, frame, MERCURY_SENTINEL, vmg_constant(s, MERCURY_FIXED_SIZE) + 1);
}

bool mercury_nondet_frame(vmg_session *s, vmg_word address, vmg_frame *frame,
                          mercury_damage *damage) {
    vmg_word word = vmg_word_size(s);
    vmg_word fixed = vmg_constant(s, MERCURY_FIXED_SIZE);
    vmg_segment segment;
    if (address % word || !vmg_segment_at(s, "nondet", address, &segment))
        return mercury_damaged(damage, address, "a frame pointer is not in the nondet stack");
    vmg_word prevfr = mercury_stack_word(s, &segment, address);
    frame->address = address;

    vmg_word first = segment.origin + word * (segment.number ? fixed + 1 : fixed - 1);
    if (address == first && segment.number)
        return describe_sentinel(s, &segment, prevfr, frame, damage);
    if (address == first && !prevfr)
        return describe(s, frame, MERCURY_BASE, fixed);
    if (prevfr % word || prevfr < first || prevfr >= address)
        return mercury_damaged(damage, address, "prevfr is not an older frame of this segment");

    vmg_word size = (address - prevfr) / word;
    if (size == TEMP_SIZE)
        return describe(s, frame, MERCURY_TEMP, size);
    if (size == DET_TEMP_SIZE)
        return describe(s, frame, MERCURY_DET_TEMP, size);
    if (size < fixed)
        return mercury_damaged(damage, address, "prevfr gives a size that no nondet frame has");
    return describe(s, frame, MERCURY_ORDINARY, size);
}

/* Whether a frame belongs to the runtime's start-up, and so to no call. */
bool mercury_is_bottom_frame(vmg_session *s, vmg_word address) {
    vmg_frame frame = {0};
    mercury_damage damage;
    return (address && address == mercury_variable(s, MERCURY_BOTTOM_FRAME)) ||
           (mercury_nondet_frame(s, address, &frame, &damage) && frame.data[0] == MERCURY_BASE);
}

/* maxfr moves before its frame is filled in, which is where a stack overflow stops. Look below it
 * for a word that begins a whole frame. */
static vmg_word frame_under_half_built(vmg_session *s, vmg_word maxfr) {
    for (vmg_word size = TEMP_SIZE; size < LARGEST_HALF_BUILT_FRAME; size++) {
        vmg_word candidate = maxfr - mercury_words(s, size);
        vmg_frame frame = {0};
        vmg_segment segment;
        mercury_damage damage;
        if (mercury_nondet_frame(s, candidate, &frame, &damage) &&
            vmg_is_code(s, mercury_nondet_slot(s, candidate, MERCURY_REDOIP)) &&
            (frame.data[0] == MERCURY_BASE ||
             vmg_segment_at(s, "nondet", mercury_nondet_slot(s, candidate, MERCURY_REDOFR),
                            &segment)))
            return candidate;
    }
    return 0;
}

static bool skip_half_built(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_word maxfr = cursor->data[NEXT_FRAME];
    vmg_word older = mercury_state_of(s)->newest.interrupted ? frame_under_half_built(s, maxfr) : 0;
    if (!older)
        return false;
    frame->kind = VMG_COMPILED;
    frame->address = maxfr;
    frame->flags = VMG_FRAME_IS_GUESS | VMG_FRAME_IS_PARTIAL;
    frame->note = "half built";
    cursor->data[NEXT_FRAME] = older;
    cursor->data[IS_GUESSING] = true;
    return true;
}

vmg_step mercury_choice_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    if (cursor->index == 0 && !vmg_register_word(s, "maxfr", &cursor->data[NEXT_FRAME]))
        return mercury_report(s, &(mercury_damage){0, "maxfr is not known"});
    vmg_word address = cursor->data[NEXT_FRAME];
    if (!address && cursor->index > 0)
        return VMG_STEP_END;

    mercury_damage damage;
    if (!mercury_nondet_frame(s, address, frame, &damage))
        return cursor->index == 0 && skip_half_built(s, cursor, frame) ? VMG_STEP_FRAME
                                                                       : mercury_report(s, &damage);
    frame->pc = mercury_nondet_slot(s, address, MERCURY_REDOIP);
    frame->identity = frame->data[0];
    frame->note = frame->data[0] == MERCURY_ORDINARY ? NULL : frame->name;
    frame->flags = cursor->data[IS_GUESSING] ? VMG_FRAME_IS_GUESS : 0;
    cursor->data[IS_GUESSING] = false;
    bool is_last = address == mercury_variable(s, MERCURY_BOTTOM_FRAME);
    cursor->data[NEXT_FRAME] = is_last ? 0 : mercury_nondet_slot(s, address, MERCURY_PREVFR);
    return mercury_read_failed(s) ? VMG_STEP_DAMAGED : VMG_STEP_FRAME;
}
