/* What a frame runs, where it is in that, and the bounds of its window. */
#include "stacks/described.h"

/* No stack with a window has this many registers, so the cursor keeps there where the next
 * window ends, and where it begins if that is known. */
enum { NEWER_BASE = VMG_CURSOR_POINTERS - 1 };

static bool load_runs(vmg_session *s, const vmg_frame *frame, unsigned role, vmg_slot *slot) {
    return vmg_field_of(s, s->described->layouts[frame->layout].item, frame->address, role, slot);
}

bool vmg_frames_bytecode(vmg_session *s, const vmg_frame *frame, bytecode *code) {
    vmg_slot runs;
    return load_runs(s, frame, VMG_PROCEDURE, &runs) && vmg_bytecode_of(s, &runs, code);
}

/* The newest frame may be in the making, and then is no sign of damage. */
static bool is_unsound(vmg_session *s, const vmg_cursor *cursor, vmg_frame *frame, bool may_be_new,
                       const char *complaint) {
    frame->flags |= VMG_FRAME_IS_PARTIAL | VMG_FRAME_IS_GUESS;
    frame->note = may_be_new ? "unsettled" : "damaged";
    if (may_be_new)
        vmg_note(s, "frame %llu %s: a call is under way, or it is damaged", cursor->index,
                 complaint);
    else
        vmg_problem(s, frame->address, "stack %s: frame %llu %s", cursor->stack, cursor->index,
                    complaint);
    return false;
}

static bool place_in_bytecode(vmg_session *s, const vmg_cursor *cursor, const item *position,
                              vmg_frame *frame) {
    bytecode code;
    vmg_word kept = frame->pc;
    frame->pc = 0;
    if (!vmg_frames_bytecode(s, frame, &code))
        return is_unsound(s, cursor, frame, !cursor->index, "runs nothing that has bytecode");
    bool is_address = position->type <= VMG_TYPE_NEXT_ADDRESS;
    bool is_advanced =
        position->type == VMG_TYPE_NEXT_ADDRESS || position->type == VMG_TYPE_NEXT_OFFSET;
    vmg_word offset = is_address ? (kept - code.start) / code.unit : kept;
    offset -= is_advanced && offset;
    frame->identity = code.object;
    if (offset >= code.count || (is_address && (kept - code.start) % code.unit))
        return is_unsound(s, cursor, frame, !cursor->index, "has a position outside its bytecode");
    frame->pc = code.start + offset * code.unit;
    return true;
}

/* The interpreter's own pointer, if the newest C frames' registers agree on one into the code. */
static vmg_word position_in_registers(vmg_session *s, const vmg_frame *frame, bytecode code) {
    enum { LEVELS = 8 };
    vmg_native_frame native;
    vmg_word lowest = ~0ULL;
    vmg_word found = 0;
    vmg_word word;
    for (unsigned level = 0; level < LEVELS && vmg_native_frame_at(s, level, &native); level++) {
        for (unsigned number = 0; number < GENERAL_REGISTERS; number++) {
            if (!vmg_machine_register(s, level, number, &word) ||
                word - code.start > code.count * code.unit)
                continue;
            lowest = word < lowest ? word : lowest;
            found = word > found ? word : found;
        }
    }
    /* Optimised code keeps the pointer both before and after a fetch. */
    bool agree = found > code.start && found - lowest <= code.unit;
    return agree && (found - code.start) % code.unit == 0 && lowest != frame->pc + code.unit ? found
                                                                                             : 0;
}

static void mark_as_lagging(vmg_session *s, const item *position, vmg_frame *frame) {
    bool is_advanced_address = frame->pc && position && position->type == VMG_TYPE_NEXT_ADDRESS;
    bytecode code;
    bool has_code = is_advanced_address && vmg_frames_bytecode(s, frame, &code);
    vmg_word live = has_code ? position_in_registers(s, frame, code) : 0;
    frame->flags |= VMG_FRAME_LAGS;
    frame->note = "position as last saved";
    if (live && live - code.unit != frame->pc) {
        frame->pc = live - code.unit;
        frame->note = "position guessed from a register";
    }
}

static bool bound_window(vmg_session *s, vmg_cursor *cursor, const layout *kind, vmg_frame *frame) {
    vmg_word end = cursor->newer[NEWER_BASE];
    vmg_word base;
    vmg_word top;
    const item *older = vmg_member_of(kind->item, VMG_ITEM_PART, VMG_PART_OLDER_WINDOW);
    if (cursor->pointer[NEWER_BASE])
        base = cursor->pointer[NEWER_BASE];
    else
        vmg_evaluate(s, &kind->window->place, frame->address, &base);
    cursor->pointer[NEWER_BASE] = 0;
    if (older)
        vmg_evaluate_in(
            s, &older->place,
            &(place_scope){.record = frame->address, .owner = frame->address, .word = base},
            &cursor->pointer[NEWER_BASE]);
    vmg_evaluate(s, &vmg_member_of(kind->item, VMG_ITEM_PART, VMG_PART_WINDOW_TOP)->place,
                 frame->address, &top);
    bool is_newest = !cursor->index;
    /* A new frame may still have the base of the last call at its depth. */
    bool follows_stale_base = cursor->index == 1 && end < base && base <= top;
    end = end ? end : top;
    if (!base || end < base || (end - base) % vmg_value_size(s) ||
        (end - base) / vmg_value_size(s) > MAX_SLOTS) {
        char complaint[128];
        vmg_text text = VMG_TEXT(complaint);
        vmg_print(&text, "has a window from 0x%llx to 0x%llx, which is %s", base, end,
                  !base || end < base || (end - base) % vmg_value_size(s)
                      ? "impossible"
                      : "past the limit of 2^20 cells");
        return is_unsound(s, cursor, frame, is_newest || follows_stale_base, complaint);
    }
    const item *floor = vmg_member_of(kind->item, VMG_ITEM_PART, VMG_PART_WINDOW_FLOOR);
    frame->data[WINDOW_BASE] = cursor->newer[NEWER_BASE] = base;
    if (floor)
        vmg_evaluate(s, &floor->place, frame->address, &cursor->newer[NEWER_BASE]);
    frame->data[WINDOW_END] = end;
    return true;
}

void vmg_complete_frame(vmg_session *s, vmg_cursor *cursor, const item *position,
                        vmg_frame *frame) {
    const layout *kind = &s->described->layouts[frame->layout];
    const item *lags = vmg_member_of(kind->item, VMG_ITEM_PART, VMG_PART_LAGS);
    vmg_slot slot;
    resolved runs;
    vmg_word is_lagging;
    frame->data[FRAME_CONTEXT] = s->described->origins.context;
    if (kind->runs_bytecode) {
        if (position && vmg_is_position(position))
            place_in_bytecode(s, cursor, position, frame);
        else
            is_unsound(s, cursor, frame, false, "has no position");
    } else if (load_runs(s, frame, VMG_PROCEDURE, &slot) && vmg_resolve(s, &slot, &runs)) {
        frame->identity = frame->identity * 31 + runs.word;
        if ((!runs.object || vmg_called_by(s, &runs)) && runs.type == VMG_TYPE_CODE)
            frame->kind = VMG_NATIVE;
    }
    if (kind->window)
        bound_window(s, cursor, kind, frame);
    if (lags && !cursor->index && !vmg_selection(s)->engine.is_suspended && !frame->note &&
        vmg_evaluate(s, &lags->place, frame->address, &is_lagging) && is_lagging)
        mark_as_lagging(s, position, frame);
}

/* Otherwise a position may be in the middle of an instruction, and its offset would mislead. */
static bool has_one_unit_instructions(const vmg_session *s) {
    const item *operand = s->described->first[VMG_ITEM_OPERAND];
    while (operand && !operand->role && !vmg_part(operand, VMG_PART_SPAN))
        operand = vmg_next_item(operand);
    return s->described->first[VMG_ITEM_OPCODE] && !operand;
}

void vmg_activation_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_slot slot;
    bytecode code;
    if (vmg_runs_bytecode(s, frame) && vmg_frames_bytecode(s, frame, &code)) {
        vmg_word offset = (frame->pc - code.start) / code.unit;
        vmg_text detail = VMG_TEXT(site->detail);
        vmg_bytecode_site(s, &code, site);
        site->line = frame->pc ? vmg_line_at(s, &code, offset) : 0;
        if (frame->pc && has_one_unit_instructions(s))
            vmg_print(&detail, "bytecode %llu", offset + vmg_first_number(code.rows));
    } else if (!vmg_runs_bytecode(s, frame)) {
        *site = vmg_label_at(s, frame->pc)->site;
        if (load_runs(s, frame, VMG_PROCEDURE, &slot)) {
            vmg_text procedure = VMG_TEXT(site->procedure);
            vmg_name_of(s, &slot, &procedure);
        }
    }
    if (load_runs(s, frame, VMG_FILE, &slot)) {
        vmg_text file = VMG_TEXT(site->file);
        vmg_name_of(s, &slot, &file);
    }
    if (load_runs(s, frame, VMG_LINE, &slot)) {
        site->line = (long long)slot.word;
        site->line_is_of_procedure = false;
    }
}
