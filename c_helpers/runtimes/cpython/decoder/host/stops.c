/* Chooses the watchpoints that the goals need, within the debug registers that there are. */
#include "stops.h"

typedef struct pursuit {
    cpy_watch watched;
    vmg_word fetched; /* the instruction for whose sake it is watched, until it has moved once */
    vmg_word thread;  /* that last held the GIL */
    vmg_word evaluator;
    vmg_word thread_makers[2];
    bool expects_threads;
} pursuit;
_Static_assert(sizeof(pursuit) <= sizeof((vmg_plan *)0)->data, "the pursuit must fit");

/* A trap's tag. Any other is the code object of an instruction that has been fetched. */
enum { CHANGE, AWAITED, NEW_CODE, NEW_THREAD };

typedef struct needs {
    vmg_goal *step;
    unsigned places;
    bool has_breakpoints, has_overflowed;
} needs;

static bool is_place(const vmg_goal *goal) {
    return goal->kind == VMG_GOAL_PROCEDURE || goal->kind == VMG_GOAL_LINE;
}

static needs needs_of(vmg_reader *r, const vmg_plan *plan) {
    needs found = {0};
    VMG_EACH_GOAL(goal, plan) {
        const cpy_places *places = is_place(goal) ? cpy_places_of(r, goal) : NULL;
        found.step = goal->kind >= VMG_GOAL_STEP ? goal : found.step;
        found.places += places ? places->count : 0;
        found.has_overflowed |= places && places->has_overflowed;
        found.has_breakpoints |= places != NULL;
    }
    return found;
}

/* 0 if it has none, or is between two. */
static vmg_word newest_frame(vmg_session *s, vmg_word thread) {
    vmg_reader r = vmg_probing(s); /* a link is published before it is filled in */
    vmg_word frame = thread ? vmg_get_word(&r, cpy_newest_link(&r, thread)) : 0;
    return frame && !cpy_is_shim(&r, frame) && cpy_code_at(&r, cpy_frame_code(&r, frame)) ? frame
                                                                                          : 0;
}

/* The thread, of any interpreter, that is executing this frame or else this code. */
static vmg_word thread_in(vmg_session *s, const vmg_goal *step, vmg_word frame, vmg_word code) {
    vmg_reader r = vmg_probing(s);
    vmg_word stepped = step ? ((const cpy_step_state *)step->data)->thread : 0;
    if (frame && newest_frame(s, stepped) == frame)
        return stepped;
    for (vmg_list interpreters = cpy_interpreters(&r); vmg_list_next(&interpreters);) {
        vmg_word thread = cpy_gil_holder(&r, interpreters.node), newest = newest_frame(s, thread);
        if (newest && (frame ? newest == frame : cpy_frame_code(&r, newest) == code))
            return thread;
    }
    return 0;
}

/* Judges a frame's change of position, if it has made one. */
static bool notice_move(vmg_session *s, vmg_plan *plan, vmg_goal *step, cpy_watch before) {
    vmg_reader r = vmg_probing(s); /* the frame may be gone */
    cpy_watch now = before.frame ? cpy_watch_on(&r, before.frame) : before;
    if (now.position == before.position && now.code == before.code)
        return false;
    const cpy_code *code = now.code == before.code ? cpy_code_at(&r, now.code) : NULL;
    vmg_word thread = code ? thread_in(s, step, now.frame, 0) : 0;
    if (!thread || !(code = cpy_code_at(&r, now.code)))
        return true;
    cpy_move move = {now.frame, *code, before.position, now.position};
    r = vmg_reading(s, "a frame that has moved");
    VMG_EACH_GOAL(goal, plan)
        if (is_place(goal))
            cpy_judge_place(&r, goal, &move);
    if (step && thread == ((cpy_step_state *)step->data)->thread)
        cpy_judge_step(&r, step, &move);
    return true;
}

/* A short instruction may fetch its successor before it records its own position. */
static void keep_watching_if_early(vmg_reader *r, pursuit *own) {
    cpy_watch now = cpy_watch_on(r, own->watched.frame);
    bool is_early = own->fetched && now.code == own->watched.code && now.position != own->fetched;
    own->watched = is_early ? now : (cpy_watch){0};
    own->fetched = 0;
}

static void on_trap(vmg_session *s, vmg_plan *plan, vmg_goal *step, const vmg_trap *hit) {
    vmg_word tag = hit->tag;
    vmg_reader r = vmg_probing(s);
    pursuit *own = (pursuit *)plan->data;
    cpy_step_state *state = step ? (cpy_step_state *)step->data : NULL;
    cpy_watch awaited = state && tag == AWAITED ? state->awaited : (cpy_watch){0};
    vmg_word code;
    if (awaited.frame)
        state->awaited.frame = 0;
    if (awaited.frame != own->watched.frame)
        notice_move(s, plan, step, awaited);
    if (notice_move(s, plan, step, own->watched))
        keep_watching_if_early(&r, own);
    own->expects_threads |= tag == NEW_THREAD;
    if (tag == NEW_CODE && vmg_c_argument(s, 0, &code)) {
        VMG_EACH_GOAL(goal, plan)
            if (is_place(goal))
                cpy_add_places(s, goal, code);
    } else if (tag > NEW_THREAD) {
        vmg_word frame = newest_frame(s, thread_in(s, NULL, 0, tag));
        own->watched = frame ? cpy_watch_on(&r, frame) : own->watched;
        own->fetched = frame ? hit->address : own->fetched;
    }
}

static void watch_word(vmg_reader *r, vmg_plan *plan, vmg_trap_kind kind, vmg_word address) {
    vmg_word tag = kind == VMG_TRAP_ACCESS ? AWAITED : CHANGE;
    vmg_add_trap(plan, (vmg_trap){kind, vmg_word_size(r->session), address, tag});
}

static void watch_position(vmg_reader *r, vmg_plan *plan, vmg_trap_kind kind, vmg_word frame) {
    if (frame)
        watch_word(r, plan, kind, cpy_field_address(r, frame, CPY_FRAME_INSTRUCTION));
}

static void watch_gil(vmg_reader *r, vmg_plan *plan, vmg_word interpreter) {
    vmg_word holder =
        cpy_has(r, CPY_RUNTIME_GIL_HOLDER)
            ? cpy_field_address(r, cpy_number(r, CPY_RUNTIME), CPY_RUNTIME_GIL_HOLDER)
            : cpy_field_address(r, cpy_get(r, interpreter, CPY_INTERPRETER_GIL), CPY_GIL_HOLDER);
    watch_word(r, plan, VMG_TRAP_WRITE, holder);
}

static void watch_fetches(vmg_reader *r, vmg_plan *plan) {
    VMG_EACH_GOAL(goal, plan) {
        const cpy_places *places = is_place(goal) ? cpy_places_of(r, goal) : NULL;
        for (vmg_word i = 0; places && i < places->count; i++)
            vmg_add_trap(plan, (vmg_trap){VMG_TRAP_ACCESS, CPY_UNIT, places->each[i].instruction,
                                          places->each[i].code});
    }
    watch_position(r, plan, VMG_TRAP_WRITE, ((pursuit *)plan->data)->watched.frame);
}

static bool is_of_interest(vmg_reader *r, const vmg_plan *plan, vmg_word thread, vmg_word frame) {
    VMG_EACH_GOAL(goal, plan) {
        const cpy_step_state *step = (const cpy_step_state *)goal->data;
        if (goal->kind >= VMG_GOAL_STEP
                ? step->thread == thread && !cpy_is_stepped_over(r, step, frame)
                : cpy_concerns(r, goal, cpy_frame_code(r, frame)))
            return true;
    }
    return false;
}

static unsigned registers_for_calls(vmg_reader *r) {
    return cpy_has(r, CPY_THREAD_FRAME) ? 2 : 3;
}

static void watch_calls(vmg_reader *r, vmg_plan *plan, vmg_word thread) {
    pursuit *own = (pursuit *)plan->data;
    vmg_word frame = newest_frame(r->session, thread);
    vmg_reader probe = vmg_probing(r->session); /* that may be a stale frame */
    own->watched = frame && is_of_interest(&probe, plan, thread, frame) ? cpy_watch_on(r, frame)
                                                                        : (cpy_watch){0};
    watch_position(r, plan, VMG_TRAP_WRITE, own->watched.frame);
    watch_word(r, plan, VMG_TRAP_WRITE, cpy_newest_link(r, thread));
    if (!cpy_has(r, CPY_THREAD_FRAME))
        watch_word(r, plan, VMG_TRAP_WRITE, cpy_field_address(r, thread, CPY_THREAD_CFRAME));
}

/* With no register left for the GIL, it is enough to know that there is no second thread. */
static bool stays_alone(vmg_reader *r, vmg_plan *plan, vmg_word thread) {
    const pursuit *own = (const pursuit *)plan->data;
    for (unsigned i = 0; i < 2 && own->thread_makers[i]; i++)
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_CODE, 0, own->thread_makers[i], NEW_THREAD});
    return own->thread_makers[1] && !own->expects_threads && !cpy_get(r, thread, CPY_THREAD_NEXT) &&
           !cpy_get(r, thread, CPY_THREAD_PREVIOUS);
}

static bool has_registers(vmg_session *s, const vmg_plan *plan, unsigned needed) {
    return needed <= plan->debug_registers ||
           vmg_refuse(s,
                      "Following Python needs %u debug registers here, and %u %s free. Delete a "
                      "watchpoint, or some `vm break` breakpoints.",
                      needed, plan->debug_registers, plan->debug_registers == 1 ? "is" : "are");
}

static void choose_traps(vmg_session *s, vmg_plan *plan, needs need) {
    vmg_reader r = vmg_reading(s, "a thread state");
    pursuit *own = (pursuit *)plan->data;
    const cpy_step_state *step = need.step ? (const cpy_step_state *)need.step->data : NULL;
    bool has_places = need.places || need.has_overflowed;
    bool fetches_fit = !need.has_overflowed &&
                       need.places + (need.places > 0) + (step != NULL) <= plan->debug_registers;
    if (!has_places && !step)
        return;
    vmg_word interpreter = step ? cpy_get(&r, step->thread, CPY_THREAD_INTERPRETER)
                                : cpy_runtime_field(&r, CPY_RUNTIME_MAIN);
    vmg_word holder = has_places ? cpy_gil_holder(&r, interpreter) : step->thread;
    own->thread = holder ? holder : step && !own->thread ? step->thread : own->thread;
    bool is_stepping = step && !step->awaited.frame;
    if (fetches_fit && !(is_stepping && own->thread == step->thread)) {
        watch_fetches(&r, plan);
        if (is_stepping)
            watch_gil(&r, plan, interpreter);
        else if (step)
            watch_position(&r, plan, VMG_TRAP_ACCESS, step->awaited.frame);
        return;
    }
    if (!fetches_fit && !step)
        vmg_note(s, "the breakpoints have more places than there are debug registers, so every "
                    "call is checked, and Python will run very slowly");
    bool needs_gil = has_places && (plan->debug_registers > registers_for_calls(&r) ||
                                    !own->thread || !stays_alone(&r, plan, own->thread));
    if (!has_registers(s, plan, registers_for_calls(&r) + needs_gil))
        return;
    if (needs_gil)
        watch_gil(&r, plan, interpreter);
    if (own->thread)
        watch_calls(&r, plan, own->thread);
}

static void follow(vmg_session *s, vmg_plan *plan, const vmg_trap *hit) {
    vmg_reader r = vmg_reading(s, "a code object");
    pursuit *own = (pursuit *)plan->data;
    needs need = needs_of(&r, plan);
    if (hit)
        on_trap(s, plan, need.step, hit);
    if (need.has_breakpoints)
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_CODE, 0, own->evaluator, NEW_CODE});
    choose_traps(s, plan, needs_of(&r, plan));
}

static void find(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_reader r = vmg_reading(s, "a thread state");
    pursuit *own = (pursuit *)plan->data;
    if (!cpy_has(&r, CPY_CODE_HANDLERS)) {
        vmg_refuse(s, "The program's adapter or profile is older than breakpoints without hooks.");
    } else if (goal->kind == VMG_GOAL_RAISE || goal->kind == VMG_GOAL_UNCAUGHT) {
        cpy_find_raises(s, plan, goal);
    } else if (!is_place(goal)) {
        if (has_registers(s, plan, registers_for_calls(&r)))
            cpy_begin_step(s, goal);
    } else if (cpy_has(&r, CPY_GIL_ENABLED)) {
        vmg_refuse(s, "In a free-threaded Python each thread runs its own copy of the bytecode, so "
                      "a breakpoint could be missed. `vm catch` and stepping do work.");
    } else if (!vmg_symbol_named(s, "PyEval_EvalCode", &own->evaluator)) {
        vmg_refuse(s,
                   "This program has no symbol for PyEval_EvalCode, so new code would go unseen.");
    } else if (has_registers(s, plan, 2)) {
        if (vmg_symbol_named(s, "pthread_create", &own->thread_makers[0]))
            vmg_symbol_named(s, "PyGILState_Ensure", &own->thread_makers[1]);
        cpy_find_places(s, plan, goal);
    }
}

static const vmg_stop_decoder decoder = {
    .size = sizeof(vmg_stop_decoder),
    .kinds = VMG_GOAL_BIT(PROCEDURE) | VMG_GOAL_BIT(LINE) | VMG_GOAL_BIT(RAISE) |
             VMG_GOAL_BIT(UNCAUGHT) | VMG_GOAL_BIT(STEP) | VMG_GOAL_BIT(NEXT) |
             VMG_GOAL_BIT(FINISH),
    .confirmed_kinds = VMG_GOAL_BIT(RAISE) | VMG_GOAL_BIT(UNCAUGHT),
    .find = find,
    .confirm = cpy_confirm_raise,
    .name_exception = cpy_name_exception,
    .follow = follow};

VMG_STOP_DECODER("cpython", decoder);
