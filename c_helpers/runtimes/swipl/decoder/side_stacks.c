/* The frames that hold C code's term_t handles, and the trail. */
#include "frames.h"

vmg_step sw_step_handles(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(s);
    vmg_reader r = vmg_reading(s, "a frame of handles");
    vmg_word address = cursor->pointer[0];
    if ((!cursor->data[SW_LIMIT] && !sw_begin_walk(s, cursor)) || !address)
        return VMG_STEP_END;
    if (!sw_fits_below(engine, address, SW_HANDLES_SIZE, cursor->data[SW_LIMIT]))
        return sw_damaged(s, "frame of handles", address, "is no older part of the local stack");
    vmg_word count = vmg_get_unsigned(&r, address + sw_number(s, SW_HANDLES_COUNT), 4);
    vmg_word size = SW_HANDLES_SIZE + count * SW_WORD;
    if (!sw_fits_below(engine, address, size, cursor->data[SW_LIMIT]))
        return sw_damaged(s, "frame of handles", address, "has more than there is room for");
    *frame = (vmg_frame){.flags = VMG_FRAME_IS_ORDERED,
                         .address = address,
                         .low = address,
                         .high = address + size,
                         .layout = -1,
                         .slot_count = (unsigned)count,
                         .name = "handles",
                         .data = {SW_HANDLES}};
    if (engine->condition != SW_AT_REST)
        frame->flags |= VMG_FRAME_IS_PARTIAL;
    cursor->data[SW_LIMIT] = address;
    cursor->pointer[0] = vmg_get_word(&r, address + SW_HANDLES_PARENT);
    return r.failed ? VMG_STEP_DAMAGED : VMG_STEP_FRAME;
}

/* An entry is the address of a cell. For an assignment, a second one follows: that of the old
 * value, plus one. The frame's SW_OWNER is the cell, and SW_ITS_CLAUSE the old value's. */
vmg_step sw_step_trail(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(s);
    vmg_reader r = vmg_reading(s, "the trail");
    vmg_word top = cursor->pointer[0], address = top - SW_WORD, old = 0;
    bool is_first = !cursor->data[SW_LIMIT];
    if ((is_first && !sw_begin_walk(s, cursor)) || engine->condition == SW_COLLECTED ||
        top <= engine->trail.base || top > engine->trail.end)
        return VMG_STEP_END;
    vmg_word cell = vmg_get_word(&r, address);
    if (cell & 1 && address > engine->trail.base) {
        old = cell - 1;
        cell = vmg_get_word(&r, address -= SW_WORD);
    }
    if (r.failed)
        return VMG_STEP_DAMAGED;
    *frame = (vmg_frame){.flags = VMG_FRAME_IS_ORDERED,
                         .address = address,
                         .low = address,
                         .high = top,
                         .identity = old != 0,
                         .layout = -1,
                         .slot_count = old ? 3 : 2,
                         .name = old ? "assignment" : "binding",
                         .data = {SW_TRAIL_ENTRY, 0, old, cell}};
    cursor->pointer[0] = address;
    if (!(cell & 1) && sw_may_be_trailed(engine, cell) && (!old || sw_may_be_trailed(engine, old)))
        return VMG_STEP_FRAME;
    /* The top is raised before the entries are written, of which a binding makes three at most. */
    if (engine->trail.top - top >= 3ULL * SW_WORD)
        return sw_damaged(s, "trail entry", address, "points outside the stacks");
    vmg_note(s, "one of the newest trail entries is being written, or is damaged");
    cursor->pointer[0] = frame->low = frame->address = top - SW_WORD;
    frame->flags |= VMG_FRAME_IS_PARTIAL;
    frame->slot_count = 0;
    frame->note = "half made";
    return VMG_STEP_FRAME;
}

bool sw_side_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name);
    if (index >= frame->slot_count)
        return false;
    if (frame->data[SW_SORT] == SW_HANDLES) {
        vmg_word cell = frame->address + SW_HANDLES_SIZE + (vmg_word)index * SW_WORD;
        vmg_print(&name, "t%llu", (cell - sw_selected_engine(s)->local.base) / SW_WORD);
        sw_load_term(s, slot, cell);
    } else if (!index) {
        vmg_print(&name, "cell");
        slot->type = VMG_TYPE_POINTER;
        slot->flags = VMG_SLOT_IS_READ_ONLY;
        vmg_load_slot(s, slot, frame->address, SW_WORD);
    } else {
        vmg_print(&name, "%s", index == 1 ? "now" : "before");
        sw_load_term(s, slot, frame->data[index == 1 ? SW_OWNER : SW_ITS_CLAUSE]);
        /* A cell of a frame that has since been left is reused. */
        if (slot->where.at >= sw_selected_engine(s)->local.base)
            slot->flags |= VMG_SLOT_IS_GUESS;
    }
    return true;
}
