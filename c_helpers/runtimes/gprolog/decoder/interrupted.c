/* Stops inside the engine's own C functions, which leave the machine in between two states. */
#include "../wrappers.h"
#include "running.h"

enum { LONGEST_FAMILY = 0x1000, EARLY = 128, LONGEST_PUSH = 96, UNTRAIL_LENGTH = 0x150 };

enum { ALLOCATE_HAS_SET_E = 0x2e, ALLOCATE_RETURN = 0x42, DEALLOCATE_RETURN = 0x2c };

/* A C frame below a position, found by going down from it as far as the code that was stopped. */
typedef struct inner {
    vmg_native_frame frame;
    unsigned level;
    unsigned depth;
} inner;

static bool descend(vmg_session *s, inner *at) {
    at->depth++;
    return at->level > 0 && !at->frame.interrupted &&
           vmg_native_frame_at(s, --at->level, &at->frame) && !at->frame.is_signal;
}

static vmg_word machine(vmg_session *s, const inner *at, unsigned number) {
    vmg_word value;
    return vmg_machine_register(s, at->level, number, &value) ? value : 0;
}

static vmg_word stacked(vmg_session *s, const inner *at, vmg_word offset) {
    return gp_word_at(s, at->frame.sp + offset, "the C stack");
}

static bool is_between(const vmg_session *s, unsigned first, unsigned past, vmg_word address) {
    gp_range range = {vmg_constant(s, first), vmg_constant(s, past)};
    return range.end - range.start < LONGEST_FAMILY && gp_holds(range, address);
}

/* The code that has run so far, in whichever of several neighbouring functions holds the stop. */
static gp_range executed(const vmg_session *s, unsigned first, unsigned count, vmg_word pc) {
    gp_range range = {0, pc};
    for (unsigned i = 0; i < count; i++) {
        vmg_word start = vmg_constant(s, first + i);
        range.start = start <= pc && start > range.start ? start : range.start;
    }
    return range;
}

static bool has_set_b(vmg_session *s, gp_range code) {
    return gp_code_has(s, code, "49 89 c6") || gp_code_has(s, code, "49 89 d6");
}

static bool is_returning(vmg_session *s, const inner *at) {
    return at->frame.interrupted &&
           gp_code_has(s, (gp_range){at->frame.pc, at->frame.pc + 1}, "c3");
}

static void finish_instruction(vmg_session *s, gp_position *position) {
    unsigned variables;
    if (position->bytecode)
        position->bytecode = gp_bytecode_after(s, position->bytecode, &variables);
    position->in_call = false;
}

bool gp_is_known_allocate(vmg_session *s, vmg_word function) {
    return gp_code_is(s, function,
                      "49 8b 94 24 10 08 00 00 4d 8d 46 18 49 8b 8c 24 08 08 00 00 48 63 ff "
                      "48 8d 42 18 49 39 d6 49 0f 43 c0 48 8d 04 f8 49 89 84 24 10 08 00 00");
}

/* Pl_Allocate sets E before the links, and this is where a stack overflow faults. */
static void inside_allocate(vmg_session *s, const inner *at, gp_position *position) {
    vmg_word start = vmg_constant(s, GP_ALLOCATE), offset = at->frame.pc - start;
    const gp_point *point = gp_point_of(s, position->pc, position->bytecode, position->in_call);
    if (!gp_is_known_allocate(s, start)) {
        position->is_guess = true;
    } else if (offset == ALLOCATE_RETURN) {
        finish_instruction(s, position);
    } else if (offset >= ALLOCATE_HAS_SET_E && point) {
        position->is_half_built = true;
        position->note = "half built";
        position->variables = point->variables;
        if (position->bytecode)
            gp_bytecode_after(s, position->bytecode, &position->variables);
        position->environment = position->caller.e;
        position->caller.e = machine(s, at, GP_RDX);
    }
}

/* The functions that delete a choice point pop it before they copy its arguments back. */
static void inside_delete(vmg_session *s, const inner *at, gp_position *position) {
    gp_range code = executed(s, GP_DELETE_CHOICE, GP_FAMILY_SIZE, at->frame.pc);
    if (!has_set_b(s, code))
        gp_retry(s, position);
    else
        position->is_copying = !is_returning(s, at);
}

/* Pl_Call_Prolog has replaced CP, and its entry is not yet, or no longer, on the list. */
static void inside_call_prolog(vmg_session *s, const inner *at, gp_position *position) {
    vmg_word again = vmg_constant(s, GP_CALL_PROLOG_AGAIN);
    vmg_word offset = at->frame.pc - executed(s, GP_CALL_PROLOG, 2, at->frame.pc).start;
    vmg_word replaced = 0x2f, saved = at->frame.pc >= again ? 0x38 : 0x34, restored = saved + 0x12;
    vmg_word borrowed = 0x20, given_back = restored + 4;
    if (offset >= borrowed && offset < given_back) {
        gp_running_of(s)->borrowed_choice = machine(s, at, GP_RBX);
        gp_running_of(s)->borrowed_alternative = machine(s, at, GP_RBP);
    }
    if (offset >= replaced && offset < saved)
        position->caller.cp = machine(s, at, GP_RDX);
    else if (offset >= saved && offset < restored)
        position->caller.cp = stacked(s, at, GP_WORD);
}

static bool is_in_call_prolog(const vmg_session *s, vmg_word pc) {
    return pc - vmg_constant(s, GP_CALL_PROLOG) < 0x51 ||
           pc - vmg_constant(s, GP_CALL_PROLOG_AGAIN) < 0x55;
}

static bool is_bytecode(vmg_session *s, vmg_word address) {
    return address && gp_point_of(s, 0, address, false);
}

static bool has_just_called(vmg_session *s, vmg_word pc, unsigned function) {
    for (vmg_word end = pc - 4; end <= pc; end += 4)
        if (gp_called_before(s, end) == vmg_constant(s, function))
            return true;
    return false;
}

/* The instruction before `next`, in the same clause. */
static vmg_word bytecode_before(vmg_session *s, vmg_word next) {
    vmg_word at = gp_point_of(s, 0, next, false)->procedure.entry, before = at;
    for (unsigned variables; at < next && (at = gp_bytecode_after(s, at, &variables)) > before;)
        before = at < next ? at : before;
    return before;
}

/* The emulator has its instruction in rbx. Some instructions reuse rbx, and have the next one in
 * rcx, which they save in one of two stack slots around a call. */
static vmg_word emulated_instruction(vmg_session *s, const inner *at) {
    vmg_word pc = at->frame.pc, current = machine(s, at, GP_RBX) & ~1ULL, next[3] = {0};
    unsigned variables;
    if (pc - gp_the_engine(s)->emulator.start < 0x0c)
        return machine(s, at, GP_RDI);
    if (at->frame.interrupted && gp_code_is(s, pc, "48 89 cb"))
        return machine(s, at, GP_RCX);
    if (is_bytecode(s, current)) {
        bool is_done = at->frame.interrupted && (has_just_called(s, pc, GP_ALLOCATE) ||
                                                 has_just_called(s, pc, GP_DEALLOCATE));
        return is_done ? gp_bytecode_after(s, current, &variables) : current;
    }
    next[0] = at->frame.interrupted ? machine(s, at, GP_RCX) : 0;
    next[1] = stacked(s, at, 0);
    next[2] = stacked(s, at, GP_WORD);
    for (int i = 0; i < 3; i++)
        if (is_bytecode(s, next[i]))
            return bytecode_before(s, next[i]);
    return 0;
}

static bool is_leaving_emulator(vmg_session *s, const inner *at) {
    return at->frame.interrupted &&
           (gp_code_has(s, (gp_range){at->frame.pc, at->frame.pc + 1}, "5d c3") ||
            is_returning(s, at));
}

static void inside_emulator(vmg_session *s, const inner *at, gp_position *position) {
    vmg_word address = emulated_instruction(s, at);
    if (is_bytecode(s, address)) {
        position->bytecode = address;
        position->in_call = false;
    } else {
        position->is_guess = true;
        position->note = "in a consulted clause that cannot be identified";
    }
}

/* The emulator and the functions around it fail by returning the newest alternative. */
static bool is_returning_failure(vmg_session *s, const inner *at) {
    gp_range around = {gp_the_engine(s)->emulator.start,
                       vmg_constant(s, GP_EMULATOR_RESUME) + 0x50};
    vmg_word alternative;
    return around.start && at->frame.interrupted && gp_holds(around, at->frame.pc) &&
           gp_newest_alternative(s, &alternative) && machine(s, at, GP_RAX) == alternative;
}

static bool has_called_restore(vmg_session *s, gp_range code) {
    for (vmg_word end = code.start + 5; end <= code.end; end++)
        if (is_between(s, GP_UPDATE_CHOICE, GP_UNDO, gp_called_before(s, end)))
            return true;
    return false;
}

/* At the start of a C function that is about to restore the newest choice point. */
static bool is_before_restore(vmg_session *s, const inner *at, const gp_position *position) {
    const gp_point *point = gp_point_of(s, position->pc, 0, true);
    vmg_word alternative;
    if (!point || at->frame.pc - point->callee >= EARLY)
        return false;
    gp_range code = {point->callee, at->frame.pc};
    if (point->callee == vmg_constant(s, GP_FOREIGN_UPDATE_CHOICE))
        return true;
    return gp_newest_alternative(s, &alternative) && alternative == point->procedure.entry &&
           !has_called_restore(s, code);
}

/* Returns whether deeper frames still matter. */
static bool allow_for(vmg_session *s, const inner *at, bool is_newest, gp_position *position) {
    vmg_word pc = at->frame.pc;
    if (is_in_call_prolog(s, pc)) {
        if (is_newest && gp_the_engine(s)->is_known)
            inside_call_prolog(s, at, position);
    } else if (gp_holds(gp_the_engine(s)->emulator, pc) && !is_leaving_emulator(s, at)) {
        inside_emulator(s, at, position);
        return true;
    } else if (pc - vmg_constant(s, GP_ALLOCATE) <= ALLOCATE_RETURN) {
        inside_allocate(s, at, position);
    } else if (pc - vmg_constant(s, GP_DEALLOCATE) <= DEALLOCATE_RETURN) {
        if (is_returning(s, at))
            finish_instruction(s, position);
    } else if (is_between(s, GP_DELETE_CHOICE, GP_UNDO, pc)) {
        inside_delete(s, at, position);
    } else if (is_between(s, GP_UPDATE_CHOICE, GP_DELETE_CHOICE, pc) ||
               (at->depth == 1 && is_before_restore(s, at, position))) {
        gp_retry(s, position);
    } else if (is_returning_failure(s, at)) {
        gp_fail(s, position);
    } else {
        return true;
    }
    return false;
}

static vmg_word wrapped_result(vmg_session *s, const inner *at, const gp_wrapper *wrapper) {
    if (at->frame.pc == wrapper->resumes || is_returning(s, at))
        return machine(s, at, GP_RAX);
    return stacked(s, at, GP_CALL_RESULT);
}

static void after_wrapped(vmg_session *s, const inner *at, const gp_wrapper *wrapper,
                          gp_position *position) {
    vmg_word function = wrapper->function, alternative;
    bool runs_clauses = function == vmg_constant(s, GP_SCAN_CLAUSES_END) ||
                        function == vmg_constant(s, GP_EMULATOR_RESUME);
    if (function == vmg_constant(s, GP_ALLOCATE) || function == vmg_constant(s, GP_DEALLOCATE))
        finish_instruction(s, position);
    else if (runs_clauses && gp_newest_alternative(s, &alternative) &&
             wrapped_result(s, at, wrapper) == alternative)
        gp_fail(s, position);
}

/* A stop in a wrapper, or in its hooks, is a stop at the start or the end of what it wraps. */
static bool allow_for_wrapper(vmg_session *s, inner *at, const gp_wrapper *wrapper, bool is_newest,
                              gp_position *position) {
    if (at->frame.pc == wrapper->resumes && !at->frame.interrupted) {
        at->depth--;
        return true;
    }
    if (at->frame.pc >= wrapper->resumes) {
        after_wrapped(s, at, wrapper, position);
    } else if (wrapper->function != vmg_constant(s, GP_EMULATOR_RESUME)) {
        at->frame.pc = wrapper->function;
        at->frame.interrupted = true;
        allow_for(s, at, is_newest, position);
    }
    return false;
}

void gp_look_inside(vmg_session *s, bool is_newest, gp_position *position) {
    inner at = {.level = position->level};
    gp_wrapper wrapper;
    for (bool goes_on = true; goes_on && descend(s, &at);)
        goes_on = gp_wrapper_at(s, at.frame.pc, &wrapper)
                      ? allow_for_wrapper(s, &at, &wrapper, is_newest, position)
                      : allow_for(s, &at, is_newest, position);
}

/* The functions that create a choice point set B early, and keep the old one in rcx. */
static bool is_creating(vmg_session *s, const inner *at, vmg_word *older) {
    vmg_word pc = at->frame.pc, open = vmg_constant(s, GP_OPEN_UNDOABLE);
    gp_range code =
        pc >= open ? (gp_range){open, pc} : executed(s, GP_CREATE_CHOICE, GP_FAMILY_SIZE, pc);
    if (!is_between(s, GP_CREATE_CHOICE, GP_UNTRAIL, pc) || !has_set_b(s, code) ||
        is_returning(s, at))
        return false;
    if (!gp_code_has(s, code, "48 89 48 d8") && !gp_code_has(s, code, "48 89 4a d8"))
        *older = machine(s, at, GP_RCX);
    return true;
}

/* With no clause running, C code may still use the engine: then only the newest frame is known. */
static inner start_below(const gp_position *newest) {
    return (inner){.level = newest->pc ? newest->level : 1};
}

bool gp_choice_is_half_built(vmg_session *s, const gp_position *newest, vmg_word *older) {
    for (inner at = start_below(newest); descend(s, &at);)
        if (is_creating(s, &at, older))
            return true;
    return false;
}

/* The engine moves TR before it writes an entry, and in several steps while it undoes one. */
bool gp_trail_is_changing(vmg_session *s, const gp_position *newest, vmg_word top) {
    for (inner at = start_below(newest); descend(s, &at);) {
        vmg_word pc = at.frame.pc;
        if (pc - vmg_constant(s, GP_UNTRAIL) < UNTRAIL_LENGTH ||
            (at.frame.interrupted && machine(s, &at, VMG_X86_64_R13) == top &&
             gp_code_sets_tr(s, (gp_range){pc - LONGEST_PUSH, pc})))
            return true;
    }
    return false;
}

bool gp_is_starting_scan(vmg_session *s, const gp_position *newest) {
    inner at = {.level = newest->level};
    while (descend(s, &at))
        if (is_between(s, GP_SCAN_CLAUSES, GP_SCAN_CLAUSES_END, at.frame.pc))
            return true;
    return false;
}
