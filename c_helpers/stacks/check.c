/* Checks every link, size, zone and label of every stack of an engine. */
#include "stacks/described.h"
#include "stacks/methods.h"

/* The bytes of a frame that hold the slots to check, if all of those are plain words. */
typedef struct stretch {
    vmg_word offset;
    vmg_word size; /* more than a page if they are not */
} stretch;

typedef struct vmg_checker {
    check_counts *counts;
    visited calls;
    vmg_word frames_before; /* of other engines */
    bool is_deep;
    /* Layout n's slots that can be wrong are those from first[n] to first[n + 1]. */
    checked_slot *first[MAX_LAYOUTS + 1];
    stretch stretches[MAX_LAYOUTS];
} checker;

static bool can_be_wrong(const item *slot) {
    return slot->type == VMG_TYPE_CODE || slot->zone >= 0;
}

static stretch stretch_of(const vmg_session *s, const checked_slot *slot, const checked_slot *end) {
    long long low = INT32_MAX, high = INT32_MIN;
    for (; slot < end; slot++) {
        const place *where = &slot->item->place;
        long long offset = (long long)where->base;
        if (!s->native_words || where->origin != VMG_ORIGIN_RECORD || where->steps ||
            where->size != sizeof(vmg_word) || where->scale != 1 || offset != (int32_t)offset)
            return (stretch){0, VMG_PAGE_SIZE + 1};
        low = offset < low ? offset : low;
        high = offset > high ? offset : high;
    }
    return (stretch){(vmg_word)low, (vmg_word)(high - low) + sizeof(vmg_word)};
}

static void list_checked_slots(vmg_session *s, checker *c) {
    checked_slot *next = c->first[0] = s->stacks->checked;
    for (unsigned i = 0; i < s->described->layout_count; i++) {
        const layout *kind = &s->described->layouts[i];
        for (const item *slot = kind->item; slot < kind->end; slot++)
            if (slot->kind == VMG_ITEM_SLOT && can_be_wrong(slot) && slot->role != VMG_LINK)
                *next++ = (checked_slot){.item = slot};
        c->first[i + 1] = next;
        c->stretches[i] = stretch_of(s, c->first[i], next);
    }
}

static __attribute__((cold)) void report_word(vmg_session *s, const vmg_frame *frame,
                                              const char *what, const char *name, vmg_word word,
                                              const char *zone_name) {
    char owner[160];
    vmg_text text = VMG_TEXT(owner);
    if (frame) {
        vmg_print(&text, " of the %s at ", frame->name ? frame->name : "frame");
        vmg_print_address(s, &text, frame->address);
    }
    vmg_problem(s, frame ? frame->address : word, "%s %s%s is 0x%llx, which is %s%s", what, name,
                owner, word, zone_name ? "outside zone " : "not a label",
                zone_name ? zone_name : "");
}

/* An empty stack's pointer may rest one word before its zone. */
static const vmg_segment *segment_near(vmg_session *s, int index, vmg_word address) {
    zone *area = &s->machine->zones[index];
    const vmg_segment *segment = vmg_segment_in(s, area, address);
    return segment ? segment : vmg_segment_in(s, area, address + s->word_size);
}

static __attribute__((noinline)) void check_word(vmg_session *s, const vmg_frame *frame,
                                                 checked_slot *slot, vmg_word word) {
    const item *described = slot->item;
    if (described->type == VMG_TYPE_CODE) {
        if (word && vmg_label_kind_at(s, word) == VMG_LABEL_UNKNOWN)
            report_word(s, frame, "slot", described->name, word, NULL);
        else
            *slot = (checked_slot){described, word, 1};
        return;
    }
    vmg_word address = vmg_as_address(s, described, word);
    const vmg_segment *segment = address ? segment_near(s, described->zone, address) : NULL;
    if (address && !segment)
        report_word(s, frame, "slot", described->name, address, described->refers);
    else if (segment && address == word)
        *slot = (checked_slot){described, segment->start, segment->end - segment->start + 1};
}

static void check_slot(vmg_session *s, const vmg_frame *frame, const item *described,
                       const vmg_slot *slot, bool is_label) {
    const char *what = frame ? "slot" : "register";
    if (slot->missing || !slot->word || slot->flags & VMG_SLOT_IS_GUESS)
        return;
    if (slot->zone && described->zone >= 0 && !segment_near(s, described->zone, slot->word))
        report_word(s, frame, what, slot->name, slot->word, slot->zone);
    if (is_label && slot->type == VMG_TYPE_CODE &&
        vmg_label_kind_at(s, slot->word) == VMG_LABEL_UNKNOWN)
        report_word(s, frame, what, slot->name, slot->word, NULL);
}

static __attribute__((noinline)) void check_row(vmg_session *s, const vmg_frame *frame,
                                                const layout *kind) {
    for (unsigned i = 0; i < frame->slot_count && !vmg_halted(s); i++) {
        vmg_slot slot = {.word = 0};
        vmg_described_slot(s, frame, kind->fixed_slots + i, &slot);
        check_slot(s, frame, kind->row, &slot, true);
    }
}

static __attribute__((noinline)) void check_slots(vmg_session *s, const vmg_frame *frame,
                                                  checked_slot *slot, const checked_slot *end) {
    for (; slot < end; slot++) {
        vmg_word word;
        if (!vmg_evaluate(s, &slot->item->place, frame->address, &word))
            vmg_cannot_read(s, frame->address, "slot %s of a frame", slot->item->name);
        else if (word - slot->low >= slot->span)
            check_word(s, frame, slot, word);
    }
}

/* Passes over the slots that are in a page just read, and in the range known to be good. */
static checked_slot *first_doubtful(const vmg_session *s, const checker *c,
                                    const vmg_frame *frame) {
    checked_slot *slot = c->first[frame->layout], *end = c->first[frame->layout + 1];
    stretch bytes = c->stretches[frame->layout];
    const page_window *window = vmg_window_for(s, frame->address + bytes.offset);
    vmg_word within = frame->address - window->start;
    if (bytes.size > window->size || within + bytes.offset > window->size - bytes.size)
        return slot;
    for (vmg_word word; slot < end; slot++) {
        copy_bytes(&word, window->bytes + (within + slot->item->place.base), sizeof word);
        if (word - slot->low >= slot->span)
            break;
    }
    return slot;
}

static void check_frame(vmg_session *s, checker *c, const walk *w) {
    const vmg_frame *frame = &w->frame;
    if ((unsigned)frame->layout < s->described->layout_count && frame->address &&
        !(frame->flags & VMG_FRAME_IS_PARTIAL)) {
        const layout *kind = &s->described->layouts[frame->layout];
        checked_slot *doubtful = first_doubtful(s, c, frame), *end = c->first[frame->layout + 1];
        if (doubtful < end)
            check_slots(s, frame, doubtful, end);
        if (kind->row && can_be_wrong(kind->row))
            check_row(s, frame, kind);
        if (kind->has_objects)
            vmg_check_values(s, frame,
                             w->cursor.index == 1 && !vmg_selection(s)->engine.is_suspended);
    }
    if (frame->layout == MAPPED_LAYOUT)
        vmg_check_compiled(s, frame, w->cursor.index == 1);
    if (s->machine->decoder.check)
        s->machine->decoder.check(s, frame);
}

static void check_registers(vmg_session *s) {
    unsigned index = 0;
    vmg_load_registers(s);
    for (unsigned i = 0; i < s->described->register_count; i++) {
        const item *described = s->described->registers[i];
        unsigned end = index + s->machine->register_rows[i].live;
        vmg_slot slot;
        for (; can_be_wrong(described) && index < end && vmg_register_at(s, index, false, &slot);
             index++)
            check_slot(s, NULL, described, &slot,
                       described->kind == VMG_ITEM_REGISTER && described->role == VMG_PC);
        index = end;
    }
}

bool vmg_was_checked(vmg_checker *c, vmg_word frame) {
    return vmg_was_visited(&c->calls, frame);
}

void vmg_count_as_checked(vmg_checker *c, vmg_word frame) {
    vmg_visit(&c->calls, frame);
    c->counts->frames++;
}

/* A few thousand frames at a time, so that an ordinary step notices an interrupt or a limit. */
static unsigned skim(vmg_session *s, checker *c, walk *w) {
    if (!s->machine->decoder.skim || w->cursor.choice)
        return 0;
    unsigned passed = s->machine->decoder.skim(s, c, &w->cursor, 4096);
    vmg_segment deep;
    if (!c->is_deep && c->counts->frames - c->frames_before > 4096 &&
        vmg_segment_at(s, NULL, w->frame.address, &deep)) {
        c->is_deep = true;
        vmg_expect_visits(&c->calls, deep.start, deep.end);
    }
    w->cursor.index += passed;
    return passed;
}

/* It stands for frames that cannot be known, so nothing of it can be checked. */
static bool is_placeholder(const vmg_frame *frame) {
    return frame->kind == VMG_TRANSITION && frame->flags & VMG_FRAME_IS_PARTIAL && !frame->address;
}

/* Chains share their older frames, so each is followed only until it joins one that was checked. */
static void check_calls(vmg_session *s, checker *c, walk *w) {
    while (vmg_walk_next(s, w)) {
        const vmg_frame *frame = &w->frame;
        bool has_record =
            frame->address && frame->kind != VMG_INLINED && frame->kind != VMG_TRANSITION;
        if (has_record && vmg_visit(&c->calls, frame->address) && w->cursor.choice)
            return;
        c->counts->frames += has_record || (!w->cursor.choice && !is_placeholder(frame));
        check_frame(s, c, w);
        skim(s, c, w);
    }
}

/* Where a choice point does not keep every register, its chain is known only in part. */
static bool restores_calls(const vmg_session *s, const walk *restored) {
    return !restored->ended && (!restored->cursor.unknown ||
                                (s->machine->decoder.step && restored->cursor.choice->layout >= 0));
}

static void check_stack(vmg_session *s, checker *c, const stack *chain) {
    walk w;
    walk restored;
    visited seen;
    vmg_word last_restored = 0;
    vmg_start_walk(s, &w, chain, &seen);
    if (chain->item->role == VMG_CALLS) {
        /* A resumer that is listed as a context is checked in its own turn. */
        w.crosses = !s->described->first[VMG_ITEM_CONTEXTS] && !s->machine->decoder.engines;
        check_calls(s, c, &w);
        if (chain->fragments && !w.damaged)
            vmg_check_side_stack(s, &w.cursor);
        return;
    }
    while (vmg_walk_next(s, &w)) {
        check_frame(s, c, &w);
        vmg_word key = chain->item->role == VMG_CHOICES ? vmg_restored_frame(s, &w.frame) : 0;
        if (key && key != last_restored) {
            last_restored = key;
            vmg_start_choice_walk(s, &restored, &w.frame, NULL);
            if (restores_calls(s, &restored))
                check_calls(s, c, &restored);
        }
        *(chain->item->role == VMG_CHOICES ? &c->counts->choices : &c->counts->others) +=
            1 + skim(s, c, &w);
    }
}

void vmg_check_engine(vmg_session *s, check_counts *counts) {
    const descriptor *d = s->described;
    segment_cursor newest;
    checker c;
    c.counts = counts;
    c.frames_before = counts->frames;
    c.is_deep = false;
    counts->engines++;
    list_checked_slots(s, &c);
    vmg_init_visited(&c.calls, &s->environment->scratch);
    for (unsigned i = 0; i < d->zone_count; i++)
        vmg_first_segment(s, &s->machine->zones[i], &newest);
    if (!vmg_selection(s)->is_idle)
        check_registers(s);
    for (unsigned role = VMG_CALLS; role <= VMG_OTHER; role++)
        for (const stack *chain = d->stacks; chain < d->stacks + d->stack_count; chain++)
            if (chain->item->role == role)
                check_stack(s, &c, chain);
}

check_counts vmg_check_every_engine(vmg_session *s) {
    check_counts counts = {.engines = 0};
    while (vmg_select_engine(s, counts.engines))
        vmg_check_engine(s, &counts);
    return counts;
}
