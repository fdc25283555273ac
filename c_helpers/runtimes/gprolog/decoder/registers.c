/* Corrects the registers that the walker has read, and says how many X registers are live. */
#include "running.h"

/* Call_Next gets stale registers from longjmp, and then reloads the true ones from its frame. */
enum { AFTER_SETJMP = 0x6f, AFTER_RELOAD = 0x83, SAVED_REGISTERS = 0x30, LEVELS_IN_LONGJMP = 4 };

static gp_range zone(vmg_session *s, const char *name) {
    vmg_segment segment;
    return vmg_newest_segment(s, name, &segment) ? (gp_range){segment.start, segment.end}
                                                 : (gp_range){0, 0};
}

static bool is_reloading(vmg_session *s, vmg_word entry) {
    vmg_word call_next = gp_the_engine(s)->call_next;
    vmg_native_frame frame;
    for (unsigned level = 0; entry && level < LEVELS_IN_LONGJMP; level++) {
        if (!vmg_native_frame_at(s, level, &frame))
            return false;
        if (gp_holds((gp_range){call_next + AFTER_SETJMP, call_next + AFTER_RELOAD}, frame.pc))
            return true;
    }
    return false;
}

static void reload(vmg_session *s, vmg_word entry) {
    static const char names[][3] = {"TR", "B", "H"};
    for (unsigned i = 0; i < 3; i++) {
        vmg_slot *slot = vmg_register_named(s, names[i]);
        if (!slot)
            continue;
        slot->missing = NULL;
        vmg_load_slot(s, slot, entry + SAVED_REGISTERS + (i + 1) * GP_WORD, GP_WORD);
    }
}

bool gp_top_register(vmg_session *s, const char *name, vmg_word *word) {
    return vmg_register_word(s, name, word) ||
           vmg_note(s, "register %s is not valid in any native frame, so its stack was not read",
                    name);
}

static const gp_point *current_point(vmg_session *s) {
    const gp_position *position = gp_newest_position(s);
    return position->pc ? gp_point_of(s, position->pc, position->bytecode, position->in_call)
                        : NULL;
}

static void count_live_registers(vmg_session *s) {
    const gp_position *position = gp_newest_position(s);
    const gp_point *point = position->retried || position->is_copying ? NULL : current_point(s);
    unsigned count = point ? GP_X_REGISTERS : 0;
    while (count && !gp_bit(point->x_set, count - 1))
        count--;
    gp_running_of(s)->live_registers = count;
    vmg_set_live_registers(s, "A", count, !position->is_guess && !(point && point->has_called_c));
}

bool gp_is_unset_register(vmg_session *s, vmg_word address) {
    const gp_running_state *state = gp_running_of(s);
    vmg_word index = (address - gp_state_of(s)->bank) / GP_WORD;
    const gp_point *point = index < state->live_registers ? current_point(s) : NULL;
    return point && !gp_bit(point->x_set, index);
}

void gp_registers(vmg_session *s) {
    gp_state *state = gp_state_of(s);
    state->trail = zone(s, "trail");
    state->cstr = zone(s, "cstr");
    state->global = zone(s, "global");
    state->local = zone(s, "local");
    if (state->bank && is_reloading(s, gp_newest_entry(s)))
        reload(s, gp_newest_entry(s));
    if (!vmg_register_word(s, "H", &state->heap_top) || !gp_reaches(state->global, state->heap_top))
        state->heap_top = state->global.end;
    gp_running_of(s)->condition = gp_judge_condition(s);
    if (gp_running_of(s)->condition == GP_AT_WORK)
        count_live_registers(s);
    else
        vmg_set_live_registers(s, "A", 0, true);
}
