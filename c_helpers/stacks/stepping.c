/* One step along a stack of frames that the descriptor describes. */
#include "stacks/described.h"

/* A frame being tried against one kind. */
typedef struct attempt {
    const layout *kind;
    vmg_word address;
    vmg_word link;
    zone *area;
    vmg_word start; /* of its segment */
    vmg_word end;
    vmg_word origin;
} attempt;

static bool read_slot(vmg_session *s, const item *slot, vmg_word frame, vmg_word *value) {
    if (!vmg_evaluate(s, &slot->place, frame, value))
        return vmg_cannot_read(s, frame, "slot %s of a frame", slot->name);
    if (slot->type == VMG_TYPE_OFFSET)
        *value = vmg_as_address(s, slot, *value);
    return true;
}

static vmg_word fixed_size(const layout *kind) {
    return (vmg_word)kind->item->place.offset;
}

void vmg_set_slot_count(vmg_session *s, vmg_frame *frame, unsigned count) {
    if (frame->layout < 0 || (unsigned)frame->layout >= s->described->layout_count)
        return;
    const layout *kind = &s->described->layouts[frame->layout];
    frame->low = (frame->address + kind->item->place.base) & s->word_mask;
    frame->high = frame->low + fixed_size(kind);
    if (kind->row && count > MAX_SLOTS)
        vmg_problem(s, frame->address, "a %s has %u slots; the limit is %d", kind->item->name,
                    count, MAX_SLOTS);
    frame->slot_count = kind->row ? (count < MAX_SLOTS ? count : MAX_SLOTS) : 0;
    if (!frame->slot_count || kind->row->place.steps ||
        kind->row->place.origin != VMG_ORIGIN_RECORD)
        return;
    vmg_word size = kind->row->place.size;
    vmg_word first = (frame->address + kind->row->place.base) & s->word_mask;
    vmg_word low =
        kind->row->flags & VMG_GROWS_DOWN ? first - (frame->slot_count - 1) * size : first;
    vmg_word high = low + frame->slot_count * size;
    frame->low = low < frame->low ? low : frame->low;
    frame->high = high > frame->high ? high : frame->high;
}

static __attribute__((cold)) vmg_step bad_pointer(vmg_session *s, const vmg_cursor *cursor,
                                                  const attempt *a, const char *complaint) {
    char target[128];
    char source[128];
    vmg_text target_text = VMG_TEXT(target);
    vmg_text source_text = VMG_TEXT(source);
    vmg_word newer = cursor->newer[a->kind->pointer];
    vmg_print_address(s, &target_text, a->address);
    vmg_add(&source_text, newer ? "the link of the frame at " : "the frame pointer");
    if (newer)
        vmg_print_address(s, &source_text, newer);
    vmg_problem(s, newer ? newer : a->address, "stack %s: %s is %s, which %s %s", cursor->stack,
                source, target, complaint, a->kind->item->refers);
    return VMG_STEP_DAMAGED;
}

static bool is_older(vmg_session *s, const attempt *a, unsigned number, vmg_word newer) {
    if (newer < a->start || newer > a->end) {
        const vmg_segment *other = vmg_segment_in(s, a->area, newer);
        return !other || other->number > number;
    }
    return a->area->grows_down ? a->address > newer : a->address < newer;
}

/* VMG_STEP_FRAME if the address can be a frame in its zone. */
static vmg_step place_in_zone(vmg_session *s, const vmg_cursor *cursor, attempt *a) {
    a->area = &s->machine->zones[a->kind->item->zone];
    vmg_word low = (a->address + a->kind->item->place.base) & s->word_mask;
    vmg_word high = low + fixed_size(a->kind);
    bool down = a->area->grows_down;
    /* A frame's pointer may be just past it, and so at the start of another segment. */
    const vmg_segment *segment = vmg_segment_in(s, a->area, low);
    if (!segment && !(segment = vmg_segment_in(s, a->area, down ? a->address : high)) &&
        !(segment = vmg_segment_in(s, a->area, a->address)))
        return bad_pointer(s, cursor, a, "is outside zone");
    a->start = segment->start;
    a->end = segment->end;
    a->origin = segment->origin;
    unsigned number = segment->number;
    if (down ? high > a->origin : low < a->origin) {
        if (number == 0 && (a->address == a->origin || (down ? low : high) == a->origin))
            return VMG_STEP_END;
        return bad_pointer(s, cursor, a, "leaves no room for a frame in zone");
    }
    if ((a->address & (s->word_size - 1)) && !(fixed_size(a->kind) & (s->word_size - 1)) &&
        !(a->origin & (s->word_size - 1)))
        return bad_pointer(s, cursor, a, "is misaligned in zone");
    vmg_word newer = cursor->newer[a->kind->pointer];
    if (newer && !is_older(s, a, number, newer))
        return bad_pointer(s, cursor, a, "loops back to a newer part of zone");
    return VMG_STEP_FRAME;
}

/* Bytes from this frame to the one it links to, or to the origin if that is in another segment. */
static vmg_word gap(const attempt *a) {
    bool down = a->area && a->area->grows_down;
    vmg_word older = a->link;
    if (a->area && (older + fixed_size(a->kind) < a->start || older > a->end))
        older = a->origin - a->kind->item->place.base - (down ? 0 : fixed_size(a->kind));
    return down ? older - a->address : a->address - older;
}

static bool matches(vmg_session *s, const attempt *a) {
    const item *when = a->kind->when;
    vmg_word wanted;
    vmg_word marker;
    if (!when || when->role == VMG_PART_WHEN_CLASS)
        return true;
    if (when->role == VMG_PART_WHEN)
        return vmg_evaluate(s, &when->place, a->address, &wanted) && wanted;
    if (when->role == VMG_PART_WHEN_SIZE)
        return gap(a) == when->place.base * s->word_size;
    return vmg_evaluate(s, &when->place, a->address, &wanted) &&
           vmg_evaluate(s, &a->kind->marker->place, a->address, &marker) && marker == wanted;
}

static bool count_slots(vmg_session *s, const vmg_cursor *cursor, const attempt *a,
                        vmg_word *count) {
    const layout *kind = a->kind;
    *count = 0;
    if (!kind->row)
        return true;
    if (kind->by_role[VMG_SLOT_COUNT])
        return read_slot(s, kind->by_role[VMG_SLOT_COUNT], a->address, count);
    if (kind->when && kind->when->role == VMG_PART_WHEN_CLASS) {
        *count = vmg_label_summary(s, cursor->pc)->frame_slots;
        return true;
    }
    /* A bad link is reported by the next step, after this frame has been shown. */
    vmg_word bytes = kind->by_role[VMG_LINK] && a->area ? gap(a) : 0;
    if (bytes >= fixed_size(kind) && bytes <= a->end - a->start) {
        bytes -= fixed_size(kind);
        *count = kind->row->place.size == 8 ? bytes / 8 : bytes / kind->row->place.size;
    }
    /* With a decoder, the gap is only a first estimate. */
    if (s->machine->decoder.step && *count > MAX_SLOTS)
        *count = MAX_SLOTS;
    return true;
}

/* The item whose type says in what form the frame's position is kept. */
static const item *form_of_position(const vmg_session *s, const vmg_cursor *cursor,
                                    const layout *kind) {
    const descriptor *d = s->described;
    const item *in_register = d->pc_register < 0 ? NULL : d->registers[d->pc_register];
    if (kind->by_role[VMG_PC] && !(cursor->index == 0 && cursor->pc))
        return kind->by_role[VMG_PC];
    return cursor->newer[kind->pointer] ? kind->by_role[VMG_RETURN] : in_register;
}

static bool read_position(vmg_session *s, const vmg_cursor *cursor, const layout *kind,
                          vmg_frame *frame) {
    const item *own_pc = kind->by_role[kind->by_role[VMG_ALTERNATIVE] ? VMG_ALTERNATIVE : VMG_PC];
    frame->pc = cursor->role == VMG_CALLS ? cursor->pc : 0;
    /* The newest frame's own copy lags behind the register. */
    if (own_pc && !(cursor->index == 0 && frame->pc) &&
        !read_slot(s, own_pc, frame->address, &frame->pc))
        return false;
    for (unsigned role = VMG_PROCEDURE; kind->names_itself && role <= VMG_LINE; role++) {
        vmg_word value = 0;
        if (kind->by_role[role] && !(kind->has_objects && role == VMG_PROCEDURE))
            vmg_evaluate(s, &kind->by_role[role]->place, frame->address, &value);
        frame->identity = (frame->identity ^ value) * 0x9e3779b97f4a7c15ULL + 1;
    }
    return !kind->by_role[VMG_ANCHOR] ||
           read_slot(s, kind->by_role[VMG_ANCHOR], frame->address, &frame->anchor);
}

static vmg_word adjacent_frame(const attempt *a, const vmg_frame *frame) {
    if (!a->area)
        return 0;
    vmg_word size = frame->high - frame->low;
    if (a->area->count == 1 && (a->area->grows_down ? frame->high : frame->low) == a->origin)
        return 0;
    return a->area->grows_down ? a->address + size : a->address - size;
}

/* A stack that is an array has no second register, so the cursor keeps its start there. */
enum { ARRAY_START = 1 };

static vmg_word stride_of(const stack *chain) {
    return vmg_part(chain->item, VMG_PART_STRIDE)->place.base;
}

static bool open_array(vmg_session *s, const stack *chain, vmg_cursor *cursor) {
    vmg_word *start = &cursor->pointer[ARRAY_START];
    vmg_word count;
    cursor->unknown = 0;
    if (!vmg_part_value(s, chain->item, VMG_PART_START, 0, start) ||
        !vmg_part_value(s, chain->item, VMG_PART_COUNT, 0, &count) || !count)
        return true;
    cursor->pointer[0] = (*start + (count - 1) * stride_of(chain)) & s->word_mask;
    return (*start && count <= MAX_FRAMES) ||
           vmg_problem(s, *start, "stack %s claims %llu frames at 0x%llx; the limit is %llu",
                       cursor->stack, count, *start, MAX_FRAMES);
}

static vmg_word older_frame(const stack *chain, const vmg_cursor *cursor, const attempt *a,
                            const vmg_frame *frame) {
    if (chain->is_array)
        return a->address > cursor->pointer[ARRAY_START] ? a->address - stride_of(chain) : 0;
    return a->kind->by_role[VMG_LINK] ? a->link : adjacent_frame(a, frame);
}

static vmg_step take(vmg_session *s, const stack *chain, vmg_cursor *cursor, const attempt *a,
                     vmg_frame *frame) {
    const layout *kind = a->kind;
    vmg_word count;
    frame->kind = kind->is_transition ? VMG_TRANSITION : VMG_INTERPRETED;
    frame->address = a->address;
    frame->layout = (int)(kind - s->described->layouts);
    frame->name = kind->item->name;
    if (!count_slots(s, cursor, a, &count) || !read_position(s, cursor, kind, frame))
        return VMG_STEP_DAMAGED;
    vmg_set_slot_count(s, frame, count > MAX_SLOTS ? 0 : (unsigned)count);
    bool overhangs = a->area && (frame->low < a->start || frame->high > a->end);
    if (count > MAX_SLOTS || (overhangs && !s->machine->decoder.step)) {
        vmg_problem(s, a->address, "stack %s: a %s frame of %llu slots does not fit%s",
                    cursor->stack, frame->name, count,
                    count > MAX_SLOTS ? " the limit of 2^20" : "");
        return VMG_STEP_DAMAGED;
    }
    if (kind->has_objects)
        vmg_complete_frame(s, cursor, form_of_position(s, cursor, kind), frame);
    cursor->pc = 0;
    if (kind->by_role[VMG_RETURN] &&
        !read_slot(s, kind->by_role[VMG_RETURN], a->address, &cursor->pc))
        return VMG_STEP_DAMAGED;
    cursor->pointer[kind->pointer] = older_frame(chain, cursor, a, frame);
    cursor->newer[kind->pointer] = a->address;
    s->stacks->step_was_ordered = a->area || chain->is_array;
    return VMG_STEP_FRAME;
}

static bool has_class(vmg_session *s, const vmg_cursor *cursor, const layout *kind) {
    if (!kind->when || kind->when->role != VMG_PART_WHEN_CLASS)
        return true;
    const label_summary *label = vmg_label_summary(s, cursor->pc);
    return label->kind != VMG_LABEL_UNKNOWN && !label->is_foreign &&
           label->frame_class == kind->when->place.base;
}

static __attribute__((cold)) vmg_step unknown_pointer(vmg_session *s, const stack *chain,
                                                      const vmg_cursor *cursor, unsigned pointer) {
    int index = chain->registers[pointer];
    const char *why = index < 0 ? NULL : s->machine->registers[index].missing;
    vmg_problem(s, 0, "stack %s cannot be followed further: register %s is %s", cursor->stack,
                index < 0 ? "\"\"" : s->described->registers[index]->name,
                cursor->choice ? "not saved in the choice point"
                : why          ? why
                               : "unknown");
    return VMG_STEP_DAMAGED;
}

static __attribute__((cold)) vmg_step no_kind_fits(vmg_session *s, const vmg_cursor *cursor) {
    char label[320];
    vmg_text text = VMG_TEXT(label);
    vmg_print_label(s, &text, cursor->pc);
    if (cursor->choice && !cursor->index && !cursor->pc)
        vmg_problem(s, cursor->choice->address, "that choice point saves no place to resume at");
    else if (cursor->pc)
        vmg_problem(s, cursor->pc, "stack %s: no kind of frame fits code at %s", cursor->stack,
                    label);
    else
        vmg_problem(s, cursor->pointer[0], "stack %s: no kind of frame fits", cursor->stack);
    return VMG_STEP_DAMAGED;
}

vmg_step vmg_linked_step(vmg_session *s, const stack *chain, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_word stop = 0;
    if (chain->stop)
        vmg_evaluate(s, &chain->stop->place, 0, &stop);
    if (stop && cursor->pc == stop)
        return VMG_STEP_END;
    if (chain->is_array && cursor->unknown && !open_array(s, chain, cursor))
        return VMG_STEP_DAMAGED;
    const layout *kinds = s->described->layouts + chain->first_layout;
    for (const layout *kind = kinds; kind < kinds + chain->layout_count; kind++) {
        if (!has_class(s, cursor, kind))
            continue;
        if (cursor->unknown >> kind->pointer & 1)
            return unknown_pointer(s, chain, cursor, kind->pointer);
        attempt a = {.kind = kind, .address = cursor->pointer[kind->pointer]};
        if (!a.address || a.address == stop)
            return VMG_STEP_END;
        /* A kind that is too large to fit here may yet be followed by one that is not. */
        bool may_give_way = kind->when && kind + 1 < kinds + chain->layout_count &&
                            kind->when->role != VMG_PART_WHEN_CLASS;
        s->found.quiet += may_give_way;
        vmg_step placed = kind->item->zone < 0 ? VMG_STEP_FRAME : place_in_zone(s, cursor, &a);
        s->found.quiet -= may_give_way;
        if (placed != VMG_STEP_FRAME && may_give_way)
            continue;
        if (placed != VMG_STEP_FRAME)
            return placed;
        if (kind->by_role[VMG_LINK] && !read_slot(s, kind->by_role[VMG_LINK], a.address, &a.link))
            return VMG_STEP_DAMAGED;
        if (matches(s, &a))
            return take(s, chain, cursor, &a, frame);
    }
    return !chain->layout_count || (!cursor->pc && !cursor->pointer[0] && !cursor->unknown)
               ? VMG_STEP_END
               : no_kind_fits(s, cursor);
}
