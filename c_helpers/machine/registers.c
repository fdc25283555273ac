/* The selected engine's registers, including those pinned to machine registers. */
#include "machine/machine.h"

enum { MAX_LEVELS = 1024, LEVELS_PAST_VALID = 32 };

static bool is_pinned(const item *described) {
    return described->place.origin == VMG_ORIGIN_MACHINE;
}

static bool passes_checks(vmg_session *s, const item *described) {
    const item *equals = vmg_part(described, VMG_PART_EQUALS);
    bool in_zone = described->zone >= 0 && !described->place.steps;
    vmg_word value;
    vmg_word expected;
    if (!is_pinned(described) || described->kind != VMG_ITEM_REGISTER || (!equals && !in_zone))
        return true;
    /* In a foreign frame the register may hold anything. */
    s->found.probing++;
    bool known = vmg_evaluate(s, &described->place, 0, &value);
    s->found.probing--;
    if (!known)
        return false;
    if (equals && (!vmg_evaluate(s, &equals->place, 0, &expected) || value != expected))
        return false;
    return !in_zone || vmg_segment_in(s, &s->machine->zones[described->zone],
                                      vmg_as_address(s, described, value));
}

static bool valid_at(vmg_session *s, unsigned level) {
    vmg_selection(s)->has_machine_level = true;
    vmg_selection(s)->machine_level = level;
    for (unsigned i = 0; i < s->described->register_count; i++)
        if (!passes_checks(s, s->described->registers[i]))
            return false;
    return true;
}

static bool is_runtime_code(vmg_session *s, const vmg_native_frame *frame) {
    const vmg_label *label = vmg_label_at(s, frame->pc);
    return label->kind >= VMG_LABEL_INTERNAL && !label->is_foreign;
}

/* Foreign code may leave a plausible value in one register and the rest untouched. But it saves
 * what it changes, and the runtime's own code saves nothing. So unwinding further is never worse,
 * up to the language's own code or the last frame of the first run of valid ones. */
static bool find_machine_level(vmg_session *s) {
    long long best = -1;
    vmg_native_frame frame;
    for (unsigned level = 0; vmg_native_frame_at(s, level, &frame); level++) {
        if (level == MAX_LEVELS) {
            if (best < 0)
                vmg_problem(s, 0,
                            "the pinned registers are in none of the newest %d C frames, "
                            "which is as far as they are looked for",
                            MAX_LEVELS);
            break;
        }
        bool valid = valid_at(s, level);
        bool own_code = is_runtime_code(s, &frame);
        /* In the language's own code, invalid registers are damage for the walk to report. */
        if (valid ? best < 0 || best == level - 1LL || own_code : best < 0 && own_code)
            best = level;
        if (own_code || (best >= 0 && level > best + LEVELS_PAST_VALID))
            break;
    }
    vmg_selection(s)->machine_level = best < 0 ? 0 : (unsigned)best;
    return vmg_selection(s)->has_machine_level = best >= 0;
}

static void find_pinned_registers(vmg_session *s) {
    long long current = s->thread;
    vmg_answer answer;
    if (find_machine_level(s) || !vmg_selection(s)->thread_is_assumed)
        return;
    for (s->thread = 0; vmg_ask(s, VMG_ASK_THREAD, (vmg_word)s->thread, 0, NULL, &answer);
         s->thread++)
        if (s->thread != current && find_machine_level(s))
            return;
    s->thread = current;
}

const place *vmg_saved_place(const item *described) {
    const item *saved = vmg_part(described, VMG_PART_SUSPENDED);
    return saved                                           ? &saved->place
           : described->place.origin == VMG_ORIGIN_CONTEXT ? &described->place
                                                           : NULL;
}

static const place *place_of(const vmg_session *s, const item *described) {
    return vmg_selection(s)->engine.is_suspended ? vmg_saved_place(described) : &described->place;
}

static void fill_register(vmg_session *s, const item *described, unsigned index, vmg_slot *slot) {
    const place *where = place_of(s, described);
    clear(slot);
    vmg_fill_slot(s, described, where ? where : &described->place, 0,
                  where ? (long long)index * where->size : 0, slot);
    if (!where) {
        slot->where.storage = VMG_NOWHERE;
        slot->word = 0;
        slot->missing = "not saved";
    } else if (where->origin == VMG_ORIGIN_MACHINE && !vmg_selection(s)->has_machine_level) {
        slot->missing = "not valid in any native frame";
    }
}

void vmg_load_registers(vmg_session *s) {
    const descriptor *d = s->described;
    if (vmg_selection(s)->registers_loaded)
        return;
    vmg_selection(s)->registers_loaded = true;
    bool pinned = false;
    for (unsigned i = 0; i < d->register_count; i++) {
        pinned |= is_pinned(d->registers[i]);
        s->machine->registers[i] = (vmg_slot){.missing = "unknown"};
    }
    if (pinned && !vmg_selection(s)->engine.is_suspended)
        find_pinned_registers(s);
    for (unsigned i = 0; i < d->register_count; i++) {
        vmg_word count = 1;
        if (d->registers[i]->kind == VMG_ITEM_REGISTERS) {
            vmg_part_value(s, d->registers[i], VMG_PART_COUNT, 0, &count);
            count = place_of(s, d->registers[i]) ? count : 0;
            if (count > MAX_ROW_REGISTERS)
                vmg_problem(s, 0, "there are %llu registers %sN; the limit is %d", count,
                            d->registers[i]->name, MAX_ROW_REGISTERS);
            count = count < MAX_ROW_REGISTERS ? count : MAX_ROW_REGISTERS;
        }
        s->machine->register_rows[i] = (register_row){(unsigned)count, (unsigned)count, true};
        fill_register(s, d->registers[i], 0, &s->machine->registers[i]);
    }
    if (s->machine->decoder.registers)
        s->machine->decoder.registers(s);
}

bool vmg_machine_level(vmg_session *s, unsigned *level) {
    vmg_load_registers(s);
    *level = vmg_selection(s)->machine_level;
    return vmg_selection(s)->has_machine_level;
}

static int index_of(vmg_session *s, const char *name, unsigned kind) {
    vmg_load_registers(s);
    for (unsigned i = 0; i < s->described->register_count; i++)
        if (s->described->registers[i]->kind == kind &&
            vmg_same(s->described->registers[i]->name, name))
            return (int)i;
    return -1;
}

vmg_slot *vmg_register_named(vmg_session *s, const char *name) {
    int index = index_of(s, name, VMG_ITEM_REGISTER);
    return index < 0 ? NULL : &s->machine->registers[index];
}

bool vmg_register_word(vmg_session *s, const char *name, vmg_word *word) {
    const vmg_slot *slot = vmg_register_named(s, name);
    *word = slot && !slot->missing ? slot->word : 0;
    return slot && !slot->missing;
}

void vmg_set_live_registers(vmg_session *s, const char *prefix, unsigned count, bool certain) {
    int index = index_of(s, prefix, VMG_ITEM_REGISTERS);
    if (index < 0)
        return;
    register_row *row = &s->machine->register_rows[index];
    row->live = count < row->count ? count : row->count;
    row->certain = certain;
}

bool vmg_register_at(vmg_session *s, unsigned index, bool whole_rows, vmg_slot *slot) {
    vmg_load_registers(s);
    for (unsigned i = 0; i < s->described->register_count; i++) {
        const item *described = s->described->registers[i];
        const register_row *row = &s->machine->register_rows[i];
        unsigned count = whole_rows ? row->count : row->live;
        if (index >= count) {
            index -= count;
            continue;
        }
        if (described->kind == VMG_ITEM_REGISTER) {
            *slot = s->machine->registers[i];
            return true;
        }
        fill_register(s, described, index, slot);
        vmg_text name = VMG_TEXT(slot->name);
        vmg_print(&name, "%s%u", described->name, described->role + index);
        slot->role = VMG_ARGUMENT;
        slot->flags |= row->certain && index < row->live ? 0 : VMG_SLOT_IS_GUESS;
        return true;
    }
    return false;
}

bool vmg_find_register(vmg_session *s, const char *name, vmg_slot *slot) {
    for (unsigned i = 0; vmg_register_at(s, i, true, slot); i++)
        if (vmg_same(slot->name, name))
            return true;
    return false;
}
