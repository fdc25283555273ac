/* With assembler labels, the compiler gives each procedure a C function of its own, a "module".
 * What that does with sp and succip says what a layout would. */
#include "code.h"

enum { PROLOGUE = 16, LONGEST_PATH = 4000, MOST_HOPS = 4 }; /* the first two in instructions */

/* It begins by passing one of its own labels to a function, so that gcc keeps the others. */
bool mercury_is_module(vmg_session *s, const mercury_function *function) {
    mercury_sweep sweep;
    mercury_begin_sweep(s, &sweep, function->start, function->end);
    for (unsigned i = 0; i < PROLOGUE && mercury_sweep_next(&sweep); i++) {
        vmg_word argument = mercury_constant_in(&sweep.registers[MERCURY_RDI]);
        if (sweep.effect == MERCURY_CALLS)
            return argument > function->start && argument < function->end;
    }
    return false;
}

bool mercury_module_at(vmg_session *s, vmg_word address, mercury_function *module) {
    return mercury_has(s, MERCURY_HAS_ASM_LABELS) && mercury_function_at(s, address, module) &&
           mercury_is_module(s, module);
}

static bool fills_nondet_frame(const mercury_sweep *sweep) {
    return sweep->effect == MERCURY_SAVES_SUCCIP && sweep->target.origin == MERCURY_FROM_ANYWHERE &&
           sweep->target.number == -mercury_words(sweep->reader.session, MERCURY_SUCCIP);
}

/* As MR_save_registers does, around a call to C. */
static bool saves_in_engine(const mercury_sweep *sweep) {
    vmg_session *s = sweep->reader.session;
    vmg_word slot =
        vmg_constant(s, MERCURY_SP_REGISTER) + 1 - vmg_constant(s, MERCURY_FIRST_MACHINE_REGISTER);
    return sweep->target.origin == MERCURY_FROM_ANYWHERE
               ? sweep->target.number == mercury_words(s, slot)
               : sweep->target.origin != MERCURY_FROM_SP;
}

/* As MR_save_context does. A nondet frame that is addressed from the one below may look the same.
 */
static bool may_save_in_context(const mercury_sweep *sweep) {
    vmg_session *s = sweep->reader.session;
    return sweep->effect == MERCURY_SAVES_SUCCIP && sweep->target.origin == MERCURY_FROM_ANYWHERE &&
           sweep->target.number == vmg_constant(s, MERCURY_CONTEXT_DET_ZONE) - vmg_word_size(s);
}

static long long sp_change(const mercury_sweep *sweep) {
    bool is_known = sweep->effect == MERCURY_MOVES_SP && sweep->target.origin == MERCURY_FROM_SP;
    return is_known ? (long long)sweep->target.number : 0;
}

/* Hand-written modules hold several procedures, which give conflicting evidence. */
void mercury_module_frame(vmg_session *s, const mercury_function *module, vmg_label *label) {
    vmg_word word = vmg_word_size(s);
    vmg_word size = 0;
    vmg_word size_by_succip = 0;
    bool saves_on_det = false, saves_on_nondet = false, conflicts = false, may_save = false;
    mercury_sweep sweep;
    for (mercury_begin_sweep(s, &sweep, module->start, module->end); mercury_sweep_next(&sweep);) {
        may_save |= sweep.returns_to || sweep.effect == MERCURY_USES_SUCCIP;
        if (sp_change(&sweep)) {
            vmg_word change = sp_change(&sweep) < 0 ? -sweep.target.number : sweep.target.number;
            conflicts |= size && size != change;
            size = change;
        } else if (fills_nondet_frame(&sweep)) {
            saves_on_nondet = true;
        } else if (may_save_in_context(&sweep)) {
            may_save = true;
        } else if (sweep.effect == MERCURY_SAVES_SUCCIP && !saves_in_engine(&sweep)) {
            /* It goes in a frame's lowest word, which is just above sp if that has yet to move. */
            vmg_word implied = word - sweep.target.number;
            conflicts |= sweep.target.origin != MERCURY_FROM_SP ||
                         (implied && size_by_succip && size_by_succip != implied);
            size_by_succip = implied ? implied : size_by_succip;
            saves_on_det = true;
        }
    }
    if (conflicts || sweep.next != module->end || (size_by_succip && size_by_succip != size))
        return;
    if (saves_on_nondet && !saves_on_det && !size) {
        label->frame_class |= MERCURY_ON_NONDET_STACK | MERCURY_IS_READ_FROM_CODE;
    } else if (saves_on_det && !saves_on_nondet && size && size % word == 0 &&
               size / word <= MERCURY_LARGEST_FRAME) {
        label->frame_slots = size / word;
        label->frame_class |= MERCURY_ON_DET_STACK | MERCURY_IS_READ_FROM_CODE |
                              label->frame_slots << MERCURY_SUCCIP_SHIFT;
    } else if (!saves_on_det && !saves_on_nondet && !size && !may_save) {
        label->frame_class |= MERCURY_IS_FRAMELESS;
    }
}

/* A tail call or a return comes after the frame is popped. A det procedure backtracks only into a
 * commit of its own. The scheduler's labels are jumped to with or without a frame. */
static mercury_presence presence_at_exit(mercury_sweep *sweep, bool is_nondet) {
    vmg_session *s = sweep->reader.session;
    mercury_function other;
    vmg_word target = mercury_destination(sweep);
    if (is_nondet || mercury_is_runtime_label(s, target))
        return MERCURY_PRESENT;
    return sweep->target.origin == MERCURY_FROM_SUCCIP ||
                   (mercury_module_at(s, target, &other) &&
                    !vmg_after(vmg_label_at(s, target)->site.procedure, "MR_"))
               ? MERCURY_ABSENT
               : MERCURY_MAYBE;
}

/* Takes one branch in every `period`. */
static mercury_presence presence_on_path(vmg_session *s, const mercury_function *module,
                                         vmg_word pc, unsigned period) {
    mercury_sweep sweep;
    bool is_nondet = mercury_class_at(s, pc - 1) & MERCURY_ON_NONDET_STACK;
    unsigned branches = 0;
    mercury_begin_sweep(s, &sweep, pc, module->end);
    for (unsigned i = 0; i < LONGEST_PATH && mercury_sweep_next(&sweep); i++) {
        vmg_word target = mercury_constant_in(&sweep.target);
        if (sp_change(&sweep) > 0 || fills_nondet_frame(&sweep))
            return MERCURY_ABSENT;
        if (sp_change(&sweep) < 0 || mercury_function_holds(module, sweep.returns_to))
            return MERCURY_PRESENT;
        if (mercury_function_holds(module, target) &&
            (sweep.effect == MERCURY_JUMPS ||
             (sweep.effect == MERCURY_BRANCHES && ++branches % period == 0)))
            mercury_sweep_to(&sweep, target);
        else if (sweep.effect == MERCURY_JUMPS)
            return presence_at_exit(&sweep, is_nondet);
        else if (sweep.effect == MERCURY_RETURNS)
            break;
    }
    return MERCURY_MAYBE;
}

/* The optimiser delays a frame on paths that need none, and pops it before a procedure's last work.
 * Every path agrees, so follow a few until one tells. */
mercury_presence mercury_frame_at(vmg_session *s, vmg_word pc) {
    static const unsigned short periods[] = {LONGEST_PATH, 3, 2, 1};
    mercury_function module;
    mercury_presence found = MERCURY_MAYBE;
    if (!mercury_module_at(s, pc - 1, &module))
        return found;
    for (size_t i = 0; found == MERCURY_MAYBE && i < sizeof periods / sizeof *periods; i++)
        found = presence_on_path(s, &module, pc, periods[i]);
    return found;
}

/* Goes through frameless procedures that only pass a call on. */
static vmg_word nondet_push_from(vmg_session *s, vmg_word target) {
    mercury_function module;
    mercury_sweep sweep;
    for (unsigned hop = 0; hop < MOST_HOPS && mercury_module_at(s, target, &module); hop++) {
        bool has_branched = false;
        mercury_begin_sweep(s, &sweep, target, module.end);
        while (mercury_sweep_next(&sweep) && sweep.effect != MERCURY_JUMPS) {
            if (fills_nondet_frame(&sweep))
                return sweep.at;
            has_branched |= sweep.effect == MERCURY_BRANCHES;
        }
        bool passes_on = sweep.effect == MERCURY_JUMPS && !has_branched && !sweep.returns_to;
        target = passes_on ? mercury_destination(&sweep) : 0;
    }
    return 0;
}

static bool makes_tail_calls(vmg_session *s, vmg_word address) {
    mercury_function module, other;
    mercury_sweep sweep;
    if (!mercury_module_at(s, address, &module))
        return true;
    for (mercury_begin_sweep(s, &sweep, module.start, module.end); mercury_sweep_next(&sweep);) {
        if ((sweep.effect != MERCURY_JUMPS && sweep.effect != MERCURY_BRANCHES) ||
            sweep.returns_to || mercury_function_holds(&module, mercury_constant_in(&sweep.target)))
            continue;
        vmg_word target = mercury_destination(&sweep);
        if (!mercury_is_runtime_label(s, target) && mercury_module_at(s, target, &other))
            return true;
    }
    return sweep.next != module.end;
}

vmg_word mercury_nondet_callee(vmg_session *s, vmg_word label, bool *may_pass_on) {
    mercury_function module;
    mercury_sweep sweep;
    vmg_word callee = 0;
    if (!mercury_module_at(s, label, &module))
        return 0;
    for (mercury_begin_sweep(s, &sweep, module.start, module.end); mercury_sweep_next(&sweep);) {
        if (sweep.returns_to != label || sweep.effect != MERCURY_JUMPS)
            continue;
        vmg_word entered = nondet_push_from(s, mercury_destination(&sweep));
        if (!entered || (callee && callee != entered))
            return 0;
        callee = entered;
    }
    *may_pass_on = callee && makes_tail_calls(s, callee);
    return callee;
}
