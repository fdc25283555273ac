/* Finds where an engine is executing, and the native frame that holds its machine registers.
 *
 * C code may reuse any of those registers and leave the others alone, so a sound sp says nothing
 * of succip or r1. They are all right only in Mercury's own frame and in the engine's below it. */
#include "code.h"

enum { R6_AFTER_MAXFR = 1, REGISTERS_IN_ROW = 27 };

/* In the order in which they get machine registers. Only threaded grades have the first. */
static const char register_names[][7] = {"engine", "sp", "succip", "r1", "r2"};
enum { REGISTER_NAMES = sizeof register_names / sizeof *register_names };

static void load_from_frame(vmg_session *s, vmg_slot *slot, unsigned index, unsigned level) {
    unsigned number = (unsigned)vmg_constant(s, MERCURY_FIRST_MACHINE_REGISTER) + index;
    slot->missing = vmg_machine_register(s, level, number, &slot->word) ? NULL : "not saved";
    slot->where = (vmg_location){VMG_IN_MACHINE, vmg_word_size(s), level, number};
}

/* Outside MR_call_engine the machine registers are C's, and Mercury's are saved in the engine. */
static void load_from_engine(vmg_session *s, vmg_slot *slot, unsigned index, vmg_word engine) {
    slot->missing = NULL;
    vmg_load_slot(s, slot, engine + mercury_words(s, index), vmg_word_size(s));
}

static void correct_machine_registers(vmg_session *s, vmg_word engine) {
    vmg_reader reader = vmg_reading(s, "a Mercury engine");
    vmg_word jump_buffer = mercury_member(&reader, engine, MERCURY_ENGINE_JMP_BUF);
    mercury_native *newest = &mercury_state_of(s)->newest;
    bool found = jump_buffer && mercury_native_above(s, 0, jump_buffer, newest);
    unsigned index = 0;
    for (unsigned i = 0; i < REGISTER_NAMES && index < vmg_constant(s, MERCURY_MACHINE_REGISTERS);
         i++) {
        vmg_slot *slot = vmg_register_named(s, register_names[i]);
        if (!slot)
            continue;
        if (!jump_buffer && !reader.failed)
            load_from_engine(s, slot, index, engine);
        else if (found)
            load_from_frame(s, slot, index, newest->level);
        else
            slot->flags |= VMG_SLOT_IS_GUESS;
        index++;
    }
}

/* Nothing says which of r6 to r32 are live, so list them as far as the last that was ever set. */
static void trim_register_row(vmg_session *s) {
    const vmg_slot *maxfr = vmg_register_named(s, "maxfr");
    unsigned count = REGISTERS_IN_ROW;
    if (!maxfr || maxfr->where.storage != VMG_IN_MEMORY || !vmg_register_named(s, "r5"))
        return;
    vmg_reader reader = vmg_reading(s, "a Mercury engine");
    while (count > 0 && !mercury_element(&reader, maxfr->where.at, R6_AFTER_MAXFR + count - 1))
        count--;
    vmg_set_live_registers(s, "r", count, true);
}

/* While a segment or a context is replaced, the zones change before the registers do. */
static void doubt_stray_pointers(vmg_session *s) {
    static const char names[][6] = {"sp", "curfr", "maxfr"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        vmg_slot *slot = vmg_register_named(s, names[i]);
        vmg_segment segment;
        if (slot && !vmg_segment_at(s, slot->zone, slot->word, &segment) && mercury_is_switching(s))
            slot->flags |= VMG_SLOT_IS_GUESS;
    }
}

void mercury_registers(vmg_session *s) {
    const vmg_engine *engine = vmg_selected_engine(s);
    mercury_native *newest = &mercury_state_of(s)->newest;
    *newest = (mercury_native){0};
    mercury_state_of(s)->newest_stretch = NULL;
    if (engine->is_suspended) {
        vmg_reader reader = vmg_reading(s, "a Mercury context");
        newest->pc = mercury_member(&reader, engine->context, MERCURY_CONTEXT_RESUME);
    } else if (engine->context) {
        correct_machine_registers(s, engine->address);
        /* Nothing is half built at the instruction that reports an event. */
        if (newest->interrupted && newest->pc && mercury_event_at(s, newest->pc))
            newest->interrupted = false;
        trim_register_row(s);
        doubt_stray_pointers(s);
    }
}
