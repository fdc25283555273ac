/* The nondet stack: frames linked by prevfr, whose kind is told by their size. */
#include "mercury.h"

enum { TEMP_SIZE = 3, DET_TEMP_SIZE = 4 };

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

bool mercury_link_is_sound(vmg_session *s, const vmg_frame *frame, unsigned index,
                           mercury_damage *damage) {
    static const char complaints[][40] = {
        [MERCURY_REDOIP] = "redoip is not a code address",
        [MERCURY_REDOFR] = "redofr is not an ordinary nondet frame",
        [MERCURY_SUCCIP] = "succip is not a code address",
        [MERCURY_SUCCFR] = "succfr is not an ordinary nondet frame",
    };
    mercury_shape shape = (mercury_shape)frame->data[0];
    bool is_temporary = shape == MERCURY_TEMP || shape == MERCURY_DET_TEMP;
    if (shape != MERCURY_ORDINARY && !(is_temporary && index <= MERCURY_REDOFR))
        return true;
    vmg_word word = mercury_nondet_slot(s, frame->address, index);
    vmg_frame target = {0};
    bool is_sound = index == MERCURY_REDOIP || index == MERCURY_SUCCIP
                        ? vmg_is_code(s, word)
                        : mercury_nondet_frame(s, word, &target, damage) &&
                              target.data[0] != MERCURY_TEMP && target.data[0] != MERCURY_DET_TEMP;
    return is_sound ||
           mercury_damaged(damage, frame->address - mercury_words(s, index), complaints[index]);
}
