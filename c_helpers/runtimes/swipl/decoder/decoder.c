/* The SWI-Prolog decoder's callbacks. */
#include "frames.h"

_Static_assert(sizeof(sw_frames_state) <= VMG_STATE_SIZE, "the state must fit in a query");

static bool start(vmg_session *s) {
    sw_frames_state *state = sw_frames_of(s);
    state->frame_layout = vmg_layout_named(s, "frame");
    state->choice_layout = vmg_layout_named(s, "choice point");
    sw_activation *many = vmg_scratch(s, SW_MANY_ACTIVATIONS * sizeof *many);
    state->activations = many ? many : state->few;
    state->activation_mask = (many ? SW_MANY_ACTIVATIONS : SW_FEW_ACTIVATIONS) - 1;
    return sw_start(s);
}

static vmg_step step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    if (cursor->role == VMG_OTHER)
        return (vmg_same(cursor->stack, "trail") ? sw_step_trail : sw_step_handles)(s, cursor,
                                                                                    frame);
    return (cursor->role == VMG_CALLS ? sw_step_calls : sw_step_choices)(s, cursor, frame);
}

static void site(vmg_session *s, const vmg_frame *frame, vmg_site *named) {
    vmg_reader r = vmg_reading(s, "a predicate");
    vmg_word sort = frame->data[SW_SORT], clause = frame->data[SW_ITS_CLAUSE];
    bool says_type = sort == SW_CHOICE_POINT && !(clause && vmg_same(frame->name, "clause"));
    if (sort != SW_DESCRIBED && sort <= SW_CHOICE_POINT)
        sw_describe(&r, frame->data[SW_PREDICATE], clause, says_type ? frame->name : "", named);
}

static const vmg_decoder decoder = {
    .size = sizeof decoder,
    .locate = sw_locate,
    .start = start,
    .summary = sw_summary,
    .engines = sw_engines,
    .registers = sw_registers,
    .step = step,
    .site = site,
    .slot = sw_slot,
    .check = sw_check,
    .skim = sw_skim,
    .label = sw_label,
    .labels = sw_labels,
    .value = sw_value,
    .child = sw_child,
    .globals = sw_globals,
    .instruction = sw_list_instruction,
};

VMG_DECODER("swipl", decoder);
