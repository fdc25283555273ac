/* Stepping by line, and out of a call. */
#include "stops.h"

_Static_assert(sizeof(cpy_step_state) <= sizeof((vmg_goal *)0)->data, "a step must fit");

vmg_word cpy_newest_link(vmg_reader *r, vmg_word thread) {
    return cpy_has(r, CPY_THREAD_FRAME)
               ? cpy_field_address(r, thread, CPY_THREAD_FRAME)
               : cpy_field_address(r, cpy_get(r, thread, CPY_THREAD_CFRAME), CPY_CFRAME_FRAME);
}

cpy_watch cpy_watch_on(vmg_reader *r, vmg_word frame) {
    return (cpy_watch){frame, cpy_frame_code(r, frame), cpy_frame_instruction(r, frame)};
}

bool cpy_is_entered_from_c(vmg_reader *r, vmg_word frame) {
    vmg_word caller = cpy_get(r, frame, CPY_FRAME_PREVIOUS);
    return !caller || (cpy_has(r, CPY_FRAME_IS_ENTRY) ? cpy_get(r, frame, CPY_FRAME_IS_ENTRY)
                                                      : cpy_is_shim(r, caller));
}

static bool is_called_by(vmg_reader *r, vmg_word frame, vmg_word older) {
    vmg_reader probe = vmg_probing(r->session); /* the newest frame may be half linked */
    for (vmg_list frames = cpy_list(&probe, frame, CPY_FRAME_PREVIOUS); vmg_list_next(&frames);)
        if (frames.node == older)
            return frames.count > 1;
    return false;
}

bool cpy_is_stepped_over(vmg_reader *r, const cpy_step_state *step, vmg_word frame) {
    return step->awaited.frame && is_called_by(r, frame, step->awaited.frame);
}

/* To finish, it is cheapest to wait for the caller; but C may call many times before it returns. */
static void await_return(vmg_reader *r, const vmg_goal *goal, cpy_step_state *step,
                         vmg_word newest) {
    vmg_word awaited = step->frame;
    if (goal->kind == VMG_GOAL_FINISH && !cpy_is_entered_from_c(r, step->frame))
        awaited = cpy_get(r, step->frame, CPY_FRAME_PREVIOUS);
    step->awaited = awaited == newest ? (cpy_watch){0} : cpy_watch_on(r, awaited);
}

typedef struct frame_search {
    long long index;
    vmg_word newest;
    vmg_frame found;
} frame_search;

static bool take_frame(vmg_session *s, const vmg_frame *frame, void *context) {
    frame_search *search = context;
    (void)s;
    search->newest = search->newest ? search->newest : frame->address;
    search->found = *frame;
    return search->index-- > 0;
}

void cpy_begin_step(vmg_session *s, vmg_goal *goal) {
    vmg_reader r = vmg_reading(s, "a frame");
    cpy_step_state *step = (cpy_step_state *)goal->data;
    frame_search search = {.index = goal->number};
    if (step->thread)
        return;
    vmg_each_frame(s, NULL, take_frame, &search);
    const cpy_code *code = search.index < 0 ? cpy_code_of(s, &search.found) : NULL;
    if (!code) {
        vmg_refuse(s, "This thread is in no Python call. Use `vm break` to stop in one.");
        return;
    }
    step->thread = vmg_selected_engine(s)->address;
    if (goal->kind == VMG_GOAL_STEP)
        return;
    step->frame = search.found.address;
    step->code = code->address;
    step->is_in_prologue = search.found.pc <= code->body;
    await_return(&r, goal, step, search.newest);
}

/* A later call may have its frame at the same address, but that begins with a prologue. */
static bool is_own_move(cpy_step_state *step, const cpy_move *move) {
    if (move->frame != step->frame || move->code.address != step->code ||
        (move->from <= move->code.body && !step->is_in_prologue))
        return false;
    step->is_in_prologue = move->to <= move->code.body;
    return true;
}

static void end_finish(vmg_reader *r, vmg_goal *goal, const cpy_move *move) {
    cpy_step_state *step = (cpy_step_state *)goal->data;
    if (move->frame == step->yielder && move->to == move->from + CPY_UNIT) {
        step->yielder = 0;
        return;
    }
    step->has_raised |= vmg_same(cpy_operation_at(r, &move->code, move->to).name, "PUSH_EXC_INFO");
    if (move->to > move->code.body && cpy_line_at(r, &move->code, move->to))
        vmg_reach_goal(goal, step->has_raised ? "The call was left by an exception." : "");
}

void cpy_judge_step(vmg_reader *r, vmg_goal *goal, const cpy_move *move) {
    cpy_step_state *step = (cpy_step_state *)goal->data;
    bool is_finish = goal->kind == VMG_GOAL_FINISH;
    step->awaited = (cpy_watch){0};
    if (step->frame && is_called_by(r, move->frame, step->frame)) {
        await_return(r, goal, step, move->frame);
        return;
    }
    if (step->frame && !is_own_move(step, move)) {
        step->frame = is_finish ? 0 : move->frame;
        step->code = move->code.address;
        step->is_in_prologue = move->to <= move->code.body;
    }
    if (!is_finish) {
        if (cpy_line_begun(r, move))
            vmg_reach_goal(goal, "");
    } else if (!step->frame) {
        end_finish(r, goal, move);
    } else if (vmg_same(cpy_operation_at(r, &move->code, move->to).name, "YIELD_VALUE")) {
        step->frame = 0;
        step->yielder = move->frame;
    } else {
        await_return(r, goal, step, move->frame);
    }
}
