/* Walks a stack of fragments, restoring callee-saved registers frame by frame. */
#include "stacks/methods.h"

enum { MAX_INLINING = 256 };
/* A cursor's data. */
enum { PHASE, FRAGMENT, FRAGMENTS_LEFT, ANCHOR, SP, PC, SCOPE, INLINED, PATCHED_COUNT };
enum { UNSTARTED, ENTERING, INTERPRETING, IN_COMPILED_CODE };

static const unsigned bank_parts[BANKS] = {VMG_PART_GENERAL_REGISTERS, VMG_PART_FLOAT_REGISTERS};

static void point_homes(vmg_session *s, unsigned bank, const item *part, vmg_word row) {
    vmg_location first = {VMG_NOWHERE, 0, 0, 0};
    if (part && !vmg_locate(s, &part->place, row, &first))
        first.storage = VMG_NOWHERE;
    for (unsigned i = 0; i < VMG_MAX_SAVED_REGISTERS; i++) {
        s->stacks->caller_homes[bank][i] = first;
        s->stacks->caller_homes[bank][i].at +=
            first.storage == VMG_IN_MACHINE ? i : (vmg_word)i * first.size;
    }
}

static void find_registers(vmg_session *s, const item *fragments, vmg_word fragment, bool newest) {
    const item *methods = s->described->first[VMG_ITEM_METHODS];
    for (unsigned bank = 0; bank < BANKS; bank++) {
        const item *live = newest && methods ? vmg_part(methods, bank_parts[bank]) : NULL;
        point_homes(s, bank, live ? live : vmg_part(fragments, bank_parts[bank]), fragment);
    }
}

static bool enter_fragment(vmg_session *s, const item *fragments, vmg_cursor *cursor, bool newest) {
    vmg_word *data = cursor->data;
    vmg_word fragment = data[FRAGMENT];
    bool interpreted =
        vmg_part_value(s, fragments, VMG_PART_INTERPRETED, fragment, &cursor->pointer[0]);
    bool compiled = vmg_part_value(s, fragments, VMG_PART_COMPILED_SP, fragment, &data[SP]) &&
                    vmg_part_value(s, fragments, VMG_PART_COMPILED_PC, fragment, &data[PC]);
    if (!interpreted && !compiled)
        return vmg_unreadable(s, fragment, "a stack fragment");
    if (cursor->pointer[0] && data[SP])
        return vmg_problem(s, fragment, "a fragment has both interpreted and compiled frames");
    if (!vmg_part_value(s, fragments, VMG_PART_ANCHOR, fragment, &data[ANCHOR]))
        data[ANCHOR] = fragment;
    data[PHASE] = data[SP] ? IN_COMPILED_CODE : INTERPRETING;
    cursor->unknown = 0;
    cursor->newer[0] = 0;
    cursor->pc = newest ? cursor->pc : 0;
    find_registers(s, fragments, fragment, newest);
    return true;
}

static bool next_patch(vmg_session *s, table_cursor *cursor, vmg_word *frame) {
    return cursor->table && vmg_next_row(s, cursor) &&
           vmg_part_value(s, cursor->table, VMG_PART_PATCHED_FRAME, cursor->row, frame);
}

/* Points the frame's return slot at the side stack's entry for it. */
static bool find_real_return(vmg_session *s, vmg_frame *frame, vmg_word *address) {
    const item *side = s->described->first[VMG_ITEM_SIDE_STACK];
    const item *real = vmg_part(side, VMG_PART_REAL_RETURN);
    table_cursor cursor = {.table = side};
    vmg_word patched;
    vmg_location where;
    /* Entries are usually in the order of their frames, so resume beside the last one found. */
    vmg_word hint = s->stacks->side_stack_hint;
    for (int pass = 0; pass < 2; pass++, cursor = (table_cursor){.table = side}) {
        if (pass == 0 && hint > 2 && vmg_part(side, VMG_PART_STRIDE) &&
            next_patch(s, &cursor, &patched))
            cursor.index = hint - 2;
        while (next_patch(s, &cursor, &patched)) {
            if (patched != frame->address || !real ||
                !vmg_locate(s, &real->place, cursor.row, &where))
                continue;
            s->stacks->side_stack_hint = cursor.index;
            frame->data[FRAME_RETURN_SLOT] = where.at;
            frame->data[FRAME_WAS_PATCHED] = true;
            frame->note = "instrumented";
            return vmg_fetch_word(s, where.at, address);
        }
    }
    return vmg_problem(
        s, frame->address,
        "a return address was replaced, but the side stack has no entry for its frame");
}

static bool read_return(vmg_session *s, const method *m, vmg_frame *frame, vmg_word *address) {
    const item *side = s->described->first[VMG_ITEM_SIDE_STACK];
    vmg_word trampoline;
    frame->data[FRAME_RETURN_SLOT] = frame->low + METHOD(m, return_offset);
    if (!vmg_read_word(s, frame->data[FRAME_RETURN_SLOT], address))
        return vmg_unreadable(s, frame->data[FRAME_RETURN_SLOT], "a return address");
    bool replaced = side && vmg_part_value(s, side, VMG_PART_TRAMPOLINE, 0, &trampoline) &&
                    *address == trampoline;
    return !replaced || find_real_return(s, frame, address);
}

/* Returns the offset just past the saved registers. */
static vmg_word restore_saved(vmg_session *s, const method *m, vmg_word sp) {
    vmg_word offset = METHOD(m, saved_offset);
    for (unsigned bank = 0; bank < BANKS; bank++) {
        vmg_word mask = bank == GENERAL ? METHOD(m, saved_general) : METHOD(m, saved_floating);
        unsigned size = bank == GENERAL ? s->word_size : 8;
        for (unsigned i = 0; i < VMG_MAX_SAVED_REGISTERS && mask >> i; i++) {
            if (mask >> i & 1) {
                s->stacks->caller_homes[bank][i] =
                    (vmg_location){VMG_IN_MEMORY, size, SAVED_BY_CALLEE, sp + offset};
                offset += size;
            }
        }
    }
    return offset;
}

static bool fits(vmg_session *s, const item *fragments, const method *m, vmg_word sp) {
    vmg_word size = METHOD(m, frame_size);
    if (size < s->word_size || size % s->word_size ||
        METHOD(m, return_offset) > size - s->word_size || sp + size < sp)
        return vmg_problem(s, m->row, "a method has the impossible frame size %llu", size);
    const vmg_segment *segment =
        fragments->zone < 0 ? NULL : vmg_segment_in(s, &s->machine->zones[fragments->zone], sp);
    if (fragments->zone >= 0 && (!segment || size > segment->end - sp))
        return vmg_problem(s, sp, "a compiled frame of %llu bytes is outside zone %s", size,
                           fragments->refers);
    return true;
}

static vmg_step compiled_step(vmg_session *s, const item *fragments, vmg_word *data,
                              vmg_frame *frame) {
    method m;
    vmg_word outer = 0;
    if (!vmg_method_at(s, data[PC], &m)) {
        vmg_problem(s, data[SP], "a compiled frame's address 0x%llx lies in no method", data[PC]);
        return VMG_STEP_DAMAGED;
    }
    if (!fits(s, fragments, &m, data[SP]))
        return VMG_STEP_DAMAGED;
    if (!data[INLINED]) {
        data[SCOPE] = vmg_scope_at(s, &m, data[PC]);
        copy_bytes(s->stacks->homes, s->stacks->caller_homes, sizeof s->stacks->homes);
    }
    if ((data[SCOPE] &&
         !vmg_fetch_word(s, data[SCOPE] + MEMBER(vmg_scope, inlined_into) * s->word_size,
                         &outer)) ||
        data[INLINED] > MAX_INLINING) {
        vmg_problem(s, data[SCOPE],
                    "a stack map's chain of inlined calls is unreadable, loops, or is longer than "
                    "the limit of %d",
                    MAX_INLINING);
        return VMG_STEP_DAMAGED;
    }
    *frame = (vmg_frame){.kind = outer ? VMG_INLINED : VMG_COMPILED,
                         .address = data[SP],
                         .low = data[SP],
                         .high = data[SP] + METHOD(&m, frame_size),
                         .pc = data[PC],
                         .identity = data[SCOPE],
                         .layout = MAPPED_LAYOUT,
                         .note = data[SCOPE] ? NULL : "no stack map",
                         .data = {m.row}};
    data[SCOPE] = outer;
    data[INLINED] = outer ? data[INLINED] + 1 : 0;
    if (outer)
        return VMG_STEP_FRAME;
    if (restore_saved(s, &m, data[SP]) > METHOD(&m, frame_size)) {
        vmg_problem(s, m.row, "a method saves registers outside its frame");
        return VMG_STEP_DAMAGED;
    }
    /* The frame itself is sound even when its return address is lost. */
    if (!read_return(s, &m, frame, &data[PC]))
        data[PC] = data[FRAGMENTS_LEFT] = 0;
    data[PATCHED_COUNT] += frame->data[FRAME_WAS_PATCHED];
    data[SP] = frame->high;
    return VMG_STEP_FRAME;
}

static vmg_step leave_fragment(vmg_session *s, const item *fragments, vmg_word *data,
                               vmg_frame *frame) {
    frame->kind = VMG_TRANSITION;
    frame->name =
        data[PHASE] == INTERPRETING ? "entry to the interpreter" : "entry to compiled code";
    frame->identity = data[PHASE];
    if (data[FRAGMENTS_LEFT] <= 1)
        return VMG_STEP_END;
    data[FRAGMENTS_LEFT]--;
    data[PHASE] = ENTERING;
    vmg_part_value(s, fragments, VMG_PART_NEXT, data[FRAGMENT], &data[FRAGMENT]);
    return VMG_STEP_FRAME;
}

vmg_step vmg_fragment_step(vmg_session *s, const stack *chain, vmg_cursor *cursor,
                           vmg_frame *frame) {
    const item *fragments = chain->fragments;
    vmg_word *data = cursor->data;
    bool newest = data[PHASE] == UNSTARTED;
    if (newest) {
        const item *next = vmg_part(fragments, VMG_PART_NEXT);
        if (fragments->broken || !vmg_evaluate(s, &fragments->place, 0, &data[FRAGMENT]) ||
            !data[FRAGMENT])
            return VMG_STEP_END;
        data[FRAGMENTS_LEFT] =
            next ? vmg_list_length(s, &next->place, data[FRAGMENT], MAX_ROWS, "fragments") : 1;
    }
    if (data[PHASE] <= ENTERING && !enter_fragment(s, fragments, cursor, newest))
        return VMG_STEP_DAMAGED;
    vmg_step step = data[PHASE] == INTERPRETING ? vmg_linked_step(s, chain, cursor, frame)
                    : data[PC]                  ? compiled_step(s, fragments, data, frame)
                                                : VMG_STEP_END;
    if (step == VMG_STEP_END)
        step = leave_fragment(s, fragments, data, frame);
    frame->anchor = frame->anchor ? frame->anchor : data[ANCHOR];
    return step;
}

void vmg_check_compiled(vmg_session *s, const vmg_frame *frame, bool is_newest) {
    vmg_slot slot;
    if (!frame->identity && !is_newest)
        vmg_problem(s, frame->address, "return address %s has no stack map",
                    vmg_label_at(s, frame->pc)->name);
    /* Reading a variable is what finds a bad home. */
    for (unsigned i = 0; vmg_slot_at(s, frame, i, &slot);)
        i++;
}

void vmg_check_side_stack(vmg_session *s, const vmg_cursor *finished) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_SIDE_STACK]};
    vmg_word entries = 0;
    while (cursor.table && vmg_next_row(s, &cursor))
        entries++;
    if (cursor.table && entries != finished->data[PATCHED_COUNT])
        vmg_problem(s, cursor.first,
                    "the side stack has %llu entries, but %llu frames return to its trampoline",
                    entries, finished->data[PATCHED_COUNT]);
}
