/* The variables of a frame that lie outside it: the cells of its window, and its rows. */
#include "stacks/described.h"

static bool is_of_registers(const layout *kind) {
    return vmg_member_of(kind->item, VMG_ITEM_PART, VMG_PART_REGISTERS) != NULL;
}

static vmg_word cell_count(const vmg_session *s, const vmg_frame *frame) {
    return (frame->data[WINDOW_END] - frame->data[WINDOW_BASE]) / vmg_value_size(s);
}

static void load_cell(vmg_session *s, const vmg_frame *frame, const variable_cursor *c,
                      vmg_word cell, vmg_slot *slot) {
    const layout *kind = &s->described->layouts[frame->layout];
    vmg_text name = VMG_TEXT(slot->name);
    vmg_load_value(s, slot, frame->data[WINDOW_BASE] + cell * vmg_value_size(s));
    vmg_print(&name, "%s%llu", kind->window->name, cell);
    slot->role = cell - c->first_parameter < c->parameters ? VMG_ARGUMENT : VMG_PLAIN;
}

static void open_window(vmg_session *s, const vmg_frame *frame, variable_cursor *c) {
    const layout *kind = &s->described->layouts[frame->layout];
    bytecode code;
    *c = (variable_cursor){.frame = frame->address, .pc = frame->pc, .kind = kind};
    c->in_window = kind->window && frame->data[WINDOW_BASE];
    c->cell = kind->window ? vmg_first_number(kind->window) : 0;
    if (!c->in_window || !vmg_runs_bytecode(s, frame))
        return;
    if (!frame->pc || !vmg_frames_bytecode(s, frame, &code)) {
        c->in_window = false;
        return;
    }
    const item *parameters = vmg_member_of(code.kind, VMG_ITEM_PART, VMG_PART_PARAMETERS);
    const item *locals = vmg_member_of(code.kind, VMG_ITEM_ROWS, VMG_ROWS_ARE_LOCALS);
    if (parameters && vmg_evaluate(s, &parameters->place, code.object, &c->parameters))
        c->first_parameter = parameters->type;
    c->offset = (frame->pc - code.start) / code.unit;
    if (locals) {
        vmg_open_rows(s, locals, code.object, &c->rows);
        c->cell = vmg_first_number(locals);
    }
}

static bool is_live(vmg_session *s, const variable_cursor *c) {
    const owned_rows *row = &c->rows;
    vmg_word bound;
    return (!vmg_part_value_in(s, row->rows, VMG_PART_FROM, &row->scope, &bound) ||
            bound <= c->offset) &&
           (!vmg_part_value_in(s, row->rows, VMG_PART_TO, &row->scope, &bound) ||
            c->offset < bound);
}

/* Keeps the name that the slot has, if the row has no key or a null one. */
static void name_by_key(vmg_session *s, const owned_rows *row, vmg_slot *slot) {
    char name[sizeof slot->name];
    vmg_text text = VMG_TEXT(name);
    vmg_slot key;
    if (vmg_fill_from_row(s, row, VMG_PART_KEY, &key) && vmg_string_of(s, &key, &text) && *name)
        COPY(slot->name, name);
}

static bool next_local(vmg_session *s, const vmg_frame *frame, variable_cursor *c, vmg_slot *slot) {
    while (vmg_next_used_row(s, &c->rows)) {
        vmg_word cell;
        if (!is_live(s, c))
            continue;
        if (!vmg_part_value_in(s, c->rows.rows, VMG_PART_CELL, &c->rows.scope, &cell))
            cell = c->cell;
        c->cell = cell < c->cell ? c->cell : cell + 1;
        /* On a stack machine, it has not been pushed yet. */
        if (cell >= (is_of_registers(c->kind) ? MAX_SLOTS : cell_count(s, frame)))
            continue;
        load_cell(s, frame, c, cell, slot);
        name_by_key(s, &c->rows, slot);
        slot->flags |= VMG_SLOT_IS_SCOPED | (frame->flags & VMG_FRAME_LAGS ? VMG_SLOT_IS_GUESS : 0);
        return true;
    }
    return false;
}

static bool next_cell(vmg_session *s, const vmg_frame *frame, variable_cursor *c, vmg_slot *slot) {
    if (c->cell >= cell_count(s, frame))
        return false;
    load_cell(s, frame, c, c->cell++, slot);
    slot->flags |= is_of_registers(c->kind) && slot->role != VMG_ARGUMENT ? VMG_SLOT_IS_GUESS : 0;
    return true;
}

/* The frame's own rows, then what its closure captured. */
static bool open_next_rows(vmg_session *s, const vmg_frame *frame, variable_cursor *c) {
    const item *next = c->member ? c->member : c->kind->item;
    vmg_slot slot;
    resolved runs;
    do {
        next = vmg_member_of(next, VMG_ITEM_ROWS, VMG_ROWS_ARE_CHILDREN);
    } while (next && c->closure && !(next->flags & VMG_ROWS_ARE_CAPTURED));
    if (next) {
        vmg_open_rows(s, c->member = next, c->closure ? c->closure : frame->address, &c->rows);
        return true;
    }
    if (c->closure || !vmg_field_of(s, c->kind->item, frame->address, VMG_PROCEDURE, &slot) ||
        !vmg_resolve(s, &slot, &runs) || !runs.object)
        return false;
    c->closure = runs.word;
    c->member = runs.object;
    return open_next_rows(s, frame, c);
}

static bool next_variable(vmg_session *s, const vmg_frame *frame, variable_cursor *c,
                          vmg_slot *slot) {
    clear(slot);
    if (c->in_window && (c->rows.rows ? next_local : next_cell)(s, frame, c, slot))
        return true;
    c->in_window = false;
    while (!c->member || !vmg_next_used_row(s, &c->rows))
        if (frame->flags & VMG_FRAME_IS_PARTIAL || !open_next_rows(s, frame, c))
            return false;
    vmg_fill_from_row(s, &c->rows, VMG_PART_HOLDS, slot);
    name_by_key(s, &c->rows, slot);
    slot->flags |= frame->flags & VMG_FRAME_LAGS && !c->closure ? VMG_SLOT_IS_GUESS : 0;
    return true;
}

/* Slots are asked for in rising order, so one cursor is kept for the next. */
bool vmg_activation_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    variable_cursor *c = &s->stacks->variables;
    if (!index || c->frame != frame->address || c->pc != frame->pc || c->given > index)
        open_window(s, frame, c);
    for (; c->given <= index; c->given++)
        if (!next_variable(s, frame, c, slot))
            return false;
    return true;
}

bool vmg_window_operand(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    variable_cursor *first = &s->stacks->operands;
    if (!index || first->frame != frame->address || first->pc != frame->pc) {
        open_window(s, frame, first);
        first->in_window &= first->rows.rows != NULL;
        while (first->in_window && next_local(s, frame, first, slot))
            clear(slot);
    }
    variable_cursor c = *first;
    c.cell += index;
    return c.in_window && next_cell(s, frame, &c, slot);
}

/* In the newest frame a value may be half written, with its tag and not yet its payload. */
void vmg_check_values(vmg_session *s, const vmg_frame *frame, bool is_newest) {
    const layout *kind = &s->described->layouts[frame->layout];
    for (unsigned i = 0; !vmg_halted(s); i++) {
        vmg_slot slot = {.word = 0};
        resolved value;
        if (!vmg_activation_slot(s, frame, i, &slot))
            return;
        if (slot.missing || slot.flags & VMG_SLOT_IS_GUESS)
            continue;
        s->found.probing += is_newest;
        bool is_sound = vmg_resolve(s, &slot, &value) || value.state == IS_UNDESCRIBED;
        s->found.probing -= is_newest;
        if (!is_sound && is_newest)
            vmg_note(s, "%s of the newest frame is no value: it is being written, or is damaged",
                     slot.name);
        else if (!is_sound)
            vmg_problem(s, slot.where.at, "%s of the %s at 0x%llx %s", slot.name, kind->item->name,
                        frame->address,
                        value.state == HAS_BAD_TAG ? "has a tag of no kind"
                                                   : "points to no object of a known kind");
    }
}
