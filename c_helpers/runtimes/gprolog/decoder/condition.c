/* Whether the machine has stacks to walk. Variables that are zero may mean that it has not started,
 * or that they were overwritten or left out of a core. */
#include "running.h"

enum { PAGE = 4096, LEVELS_SEARCHED = 64 };
#define PROGRAM_REACH (1ULL << 31)

/* The zones lie in the order of these registers, and the bank starts a page before the heap. Only
 * the program's own code is sure to leave the four alone. */
static bool holds_machine_registers(vmg_session *s, unsigned level, vmg_word pc) {
    vmg_word bank, trail, choice, heap;
    return pc - vmg_constant(s, GP_ALLOCATE) + PROGRAM_REACH / 2 < PROGRAM_REACH &&
           vmg_machine_register(s, level, VMG_X86_64_R12, &bank) &&
           vmg_machine_register(s, level, VMG_X86_64_R13, &trail) &&
           vmg_machine_register(s, level, VMG_X86_64_R14, &choice) &&
           vmg_machine_register(s, level, VMG_X86_64_R15, &heap) && bank % PAGE == 0 && trail &&
           trail < bank && bank < heap && heap < choice;
}

static gp_condition broken(vmg_session *s, vmg_word address, const char *what) {
    vmg_problem(s, address, "GNU Prolog has started, but %s: its data is overwritten or missing",
                what);
    return GP_BROKEN;
}

static gp_condition without_bank(vmg_session *s) {
    vmg_reader data = vmg_reading(s, "the variables of GNU Prolog");
    vmg_reader stack = vmg_reading(s, "the C stack");
    vmg_word variable = vmg_constant(s, GP_BANK_VARIABLE);
    bool has_started = gp_state_of(s)->atom_table || gp_newest_entry(s);
    vmg_native_frame frame;
    vmg_get_word(&data, variable);
    if (vmg_native_frame_at(s, 0, &frame))
        vmg_get_word(&stack, frame.sp);
    if (data.failed || stack.failed)
        return GP_BROKEN;
    for (unsigned i = 0; !has_started && i < LEVELS_SEARCHED && vmg_native_frame_at(s, i, &frame);
         i++)
        has_started = holds_machine_registers(s, i, frame.pc);
    if (has_started)
        return broken(s, variable, "it has no register bank");
    vmg_note(s, "GNU Prolog has not started");
    return GP_IDLE;
}

/* C code that runs outside any query, as `main` does, may still have choice points. */
static gp_condition without_entry(vmg_session *s) {
    unsigned level;
    vmg_native_frame frame;
    if (!vmg_machine_level(s, &level)) {
        vmg_note(s, "GNU Prolog is not running: no native frame holds its registers");
        return GP_IDLE;
    }
    if (vmg_native_frame_at(s, level, &frame) && gp_point_of(s, frame.pc, 0, false))
        return broken(s, gp_the_engine(s)->newest_entry, "it has no record of a call from C");
    return GP_AT_WORK;
}

gp_condition gp_judge_condition(vmg_session *s) {
    const gp_state *state = gp_state_of(s);
    if (!state->bank)
        return without_bank(s);
    if (!state->trail.end || !state->cstr.end || !state->global.end || !state->local.end)
        return broken(s, 0, "one of its zones has no memory");
    bool has_entry = gp_newest_entry(s) != 0;
    vmg_word predicates = vmg_constant(s, GP_PREDICATE_TABLE);
    if (has_entry && !state->atom_limit)
        return broken(s, vmg_constant(s, GP_ATOM_TABLE), "it has no atoms");
    if (has_entry && !gp_word_at(s, predicates, "the table of predicates"))
        return broken(s, predicates, "it has no predicates");
    if (!has_entry && gp_the_engine(s)->is_known)
        return without_entry(s);
    return gp_has_predicates(s) ? GP_AT_WORK : GP_IDLE;
}
