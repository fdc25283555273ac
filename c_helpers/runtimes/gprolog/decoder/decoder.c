/* The callbacks. */
#include "frames.h"
#include "unprepared.h"
#include "writer.h"

_Static_assert(sizeof(gp_frames_state) <= VMG_STATE_SIZE, "the state must fit in a query");

static void prepare_memos(vmg_session *s) {
    gp_code_state *state = gp_code_of(s);
    state->returns = vmg_scratch(s, GP_LARGE_MEMO * sizeof *state->returns);
    state->alternatives = vmg_scratch(s, GP_LARGE_MEMO * sizeof *state->alternatives);
    state->memo_mask = GP_LARGE_MEMO - 2;
    if (!state->returns || !state->alternatives) {
        state->returns = state->few_returns;
        state->alternatives = state->few_alternatives;
        state->memo_mask = GP_SMALL_MEMO - 2;
    }
}

static bool start(vmg_session *s) {
    gp_state *state = gp_state_of(s);
    vmg_reader data = vmg_reading(s, "the variables of GNU Prolog");
    if (!gp_check_version(s))
        return false;
    if (!vmg_constant(s, GP_BANK_VARIABLE))
        return vmg_refuse(s, "This is an unfamiliar build of GNU Prolog, which needs its symbols.");
    if (vmg_word_size(s) != GP_WORD || vmg_is_big_endian(s))
        return vmg_refuse(s, "GNU Prolog is supported on x86-64 only.");
    state->bank = vmg_get_word(&data, vmg_constant(s, GP_BANK_VARIABLE));
    state->atom_table = vmg_get_word(&data, vmg_constant(s, GP_ATOM_TABLE));
    state->atom_limit = state->atom_table ? vmg_get_word(&data, vmg_constant(s, GP_ATOM_LIMIT)) : 0;
    state->bytecode_return = vmg_constant(s, GP_BYTECODE_RETURN);
    state->environment_layout = vmg_layout_named(s, "environment");
    state->choice_layout = vmg_layout_named(s, "choice point");
    prepare_memos(s);
    return true;
}

static void summary(vmg_session *s, vmg_text *text) {
    gp_print_version(s, text);
    if (!gp_the_engine(s)->is_known)
        vmg_print(text, ", an unfamiliar build: backtraces end at the newest call from C");
}

static vmg_step step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    gp_condition condition = gp_running_of(s)->condition;
    if (condition != GP_AT_WORK)
        return condition == GP_IDLE ? VMG_STEP_END : VMG_STEP_DAMAGED;
    frame->flags = VMG_FRAME_IS_ORDERED;
    if (cursor->role == VMG_CHOICES)
        return gp_step_choices(s, cursor, frame);
    return (cursor->role == VMG_CALLS ? gp_step_calls : gp_step_trail)(s, cursor, frame);
}

static void site(vmg_session *s, const vmg_frame *frame, vmg_site *named) {
    if (frame->data[0] == GP_DESCRIBED_FRAME)
        vmg_described_site(s, frame, named);
    else if (frame->data[0] == GP_TRAIL_ENTRY)
        gp_trail_site(frame, named);
    else if (frame->data[0] == GP_CHOICE)
        gp_choice_site(s, frame, named);
    else
        gp_call_site(s, frame, named);
}

static bool slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *found) {
    switch (frame->data[0]) {
    case GP_DESCRIBED_FRAME:
        return vmg_described_slot(s, frame, index, found);
    case GP_ENTRY_FROM_C:
        return false;
    case GP_TRAIL_ENTRY:
        return gp_trail_slot(s, frame, index, found);
    case GP_CHOICE:
        return gp_choice_slot(s, frame, index, found);
    default:
        return gp_call_slot(s, frame, index, found);
    }
}

static void variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *of, vmg_text *name) {
    if (!gp_name_variable)
        return;
    if (frame->data[0] == GP_CHOICE)
        gp_choice_variable(s, frame, of, name);
    else if (frame->data[0] == GP_CURRENT_CLAUSE || frame->data[0] == GP_WAITING_CLAUSE)
        gp_call_variable(s, frame, of, name);
}

static void check(vmg_session *s, const vmg_frame *frame) {
    if (frame->data[0] == GP_CHOICE)
        gp_check_choice(s, frame);
    else if (frame->layout >= 0 && frame->data[0] != GP_DESCRIBED_FRAME)
        gp_check_environment(s, frame);
}

static const vmg_decoder decoder = {
    .size = sizeof decoder,
    .start = start,
    .summary = summary,
    .registers = gp_registers,
    .step = step,
    .site = site,
    .slot = slot,
    .check = check,
    .label = gp_label,
    .labels = gp_labels,
    .value = gp_value,
    .encode = gp_encode,
    .unwind = gp_unwind,
    .locate = gp_locate,
    .skim = gp_skim,
    .child = gp_child,
    .globals = gp_globals,
    .instruction = gp_list_bytecode,
    .variable = variable,
};

VMG_DECODER("gprolog", decoder);
