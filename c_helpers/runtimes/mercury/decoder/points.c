/* Remembers what walks need of each label. Finding that can mean reading a procedure's code. */
#include "mercury.h"

enum { MANY_POINTS = 1 << 14 };

bool mercury_is_runtime_label(vmg_session *s, vmg_word address) {
    for (unsigned i = MERCURY_DO_FAIL; address && i <= MERCURY_POP_NONDET_SEGMENT; i++)
        if (address == vmg_constant(s, i))
            return true;
    return address && (address == vmg_constant(s, MERCURY_REDO_DEEP) ||
                       address == vmg_constant(s, MERCURY_REDO_SHALLOW));
}

mercury_point mercury_point_at(vmg_session *s, vmg_word address) {
    mercury_state *state = mercury_state_of(s);
    if (!state->points) {
        mercury_point *many = vmg_scratch(s, MANY_POINTS * sizeof *many);
        state->points = many ? many : state->own_points;
        state->point_mask = (many ? MANY_POINTS : MERCURY_OWN_POINTS) - 1;
    }
    /* Each has two places, so that a pair of hot labels cannot evict each other. */
    mercury_point *pair =
        state->points + ((address * 0x9e3779b97f4a7c15ULL >> 40) & state->point_mask & ~1U);
    if (pair[0].address == address)
        return pair[0];
    if (pair[1].address == address)
        return pair[1];
    const vmg_label *label = vmg_label_at(s, address);
    pair[1] = pair[0];
    pair[0] = (mercury_point){address, label->entry, (uint32_t)label->frame_class,
                              (uint16_t)label->frame_slots, (uint8_t)label->kind};
    return pair[0];
}
