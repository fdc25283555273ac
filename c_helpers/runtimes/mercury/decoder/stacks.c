/* Reads the words of the two stacks, and reports what is wrong with them. */
#include "mercury.h"

void mercury_begin_reading(vmg_session *s) {
    mercury_state_of(s)->stacks = vmg_reading(s, "a Mercury stack");
}

/* An overflow leaves a frame in its first or last pages. An older descriptor does not say where it
 * begins. */
static bool in_guard_area(vmg_session *s, const vmg_segment *segment, vmg_word address) {
    if (!segment->record)
        return false;
    vmg_word reach = mercury_words(s, MERCURY_LARGEST_FRAME);
    bool is_near_end = segment->end - address <= reach;
    if (!vmg_constant(s, MERCURY_ZONE_GUARD))
        return is_near_end;
    vmg_reader *reader = &mercury_state_of(s)->stacks;
    vmg_word guard = mercury_member(reader, segment->record, MERCURY_ZONE_GUARD);
    return address >= guard && (is_near_end || address - guard <= reach);
}

vmg_word mercury_stack_word(vmg_session *s, const vmg_segment *segment, vmg_word address) {
    if (address < segment->start || address >= segment->end || mercury_read_failed(s))
        return 0;
    vmg_reader probe = vmg_probing(s);
    vmg_word word = vmg_get_word(&probe, address);
    if (!probe.failed || in_guard_area(s, segment, address))
        return word;
    return vmg_get_word(&mercury_state_of(s)->stacks, address);
}

vmg_word mercury_nondet_slot(vmg_session *s, vmg_word frame, unsigned slot) {
    vmg_segment segment;
    return vmg_segment_at(s, "nondet", frame, &segment)
               ? mercury_stack_word(s, &segment, frame - mercury_words(s, slot))
               : 0;
}

vmg_step mercury_cannot_judge(vmg_session *s, const mercury_damage *damage) {
    if (!damage->what || mercury_read_failed(s))
        return VMG_STEP_DAMAGED;
    vmg_note(s,
             "the engine may have been changing its stacks, so this is not judged: %s (at 0x%llx)",
             damage->what, damage->address);
    return VMG_STEP_END;
}

/* The zeros that follow a failed read are no evidence of damage. */
vmg_step mercury_report(vmg_session *s, const mercury_damage *damage) {
    if (!damage->what || mercury_read_failed(s) || mercury_is_switching(s))
        return mercury_cannot_judge(s, damage);
    vmg_problem(s, damage->address, "%s", damage->what);
    return VMG_STEP_DAMAGED;
}
