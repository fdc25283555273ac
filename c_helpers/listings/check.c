/* vm check: every link, size, zone and label of every stack of every engine. */
#include "listings/listings.h"

enum { MOST_CHECKED_SLOTS = 16 };

/* The slots of one frame kind that can be wrong, laid out for the inner loop. */
typedef struct checklist {
    int layout;
    unsigned count;
    struct checked_slot {
        const item *item;
        vmg_word low; /* words in [low, low + span) are known to be good */
        vmg_word span;
    } slots[MOST_CHECKED_SLOTS];
} checklist;

typedef struct checker {
    vmg_word choices;
    vmg_word frames;
    vmg_word others;
    visited calls;
    checklist lists[4];
} checker;

static bool can_be_wrong(const item *slot) {
    return slot->kind == VMG_ITEM_SLOT && (slot->type == VMG_TYPE_CODE || slot->zone >= 0);
}

static checklist *checklist_for(const vmg_session *s, checker *c, int index) {
    checklist *list = &c->lists[(unsigned)index % LENGTH(c->lists)];
    if (list->layout == index)
        return list;
    const layout *kind = &s->described.layouts[index];
    *list = (checklist){.layout = index};
    for (const item *slot = kind->item; slot < kind->end && list->count < MOST_CHECKED_SLOTS;
         slot++)
        if (can_be_wrong(slot) && slot->role != VMG_LINK)
            list->slots[list->count++].item = slot;
    return list;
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
    zone *area = &s->described.zones[index];
    const vmg_segment *segment = vmg_segment_in(s, area, address);
    return segment ? segment : vmg_segment_in(s, area, address + s->word_size);
}

static __attribute__((noinline)) void check_word(vmg_session *s, const vmg_frame *frame,
                                                 struct checked_slot *slot, vmg_word word) {
    const item *described = slot->item;
    if (described->type == VMG_TYPE_CODE) {
        if (word && vmg_label_kind_at(s, word) == VMG_LABEL_UNKNOWN)
            report_word(s, frame, "slot", described->name, word, NULL);
        else
            *slot = (struct checked_slot){described, word, 1};
        return;
    }
    vmg_word address = vmg_as_address(s, described, word);
    const vmg_segment *segment = address ? segment_near(s, described->zone, address) : NULL;
    if (address && !segment)
        report_word(s, frame, "slot", described->name, address, described->refers);
    else if (segment && address == word)
        *slot = (struct checked_slot){described, segment->start, segment->end - segment->start + 1};
}

static void check_frame(vmg_session *s, checker *c, const walk *w) {
    const vmg_frame *frame = &w->frame;
    if (frame->layout >= 0 && frame->address && !(frame->flags & VMG_FRAME_IS_PARTIAL)) {
        checklist *list = checklist_for(s, c, frame->layout);
        for (struct checked_slot *slot = list->slots; slot < list->slots + list->count; slot++) {
            vmg_word word;
            if (!vmg_evaluate(s, &slot->item->place, frame->address, &word))
                vmg_problem(s, frame->address, "cannot read slot %s of a frame", slot->item->name);
            else if (word - slot->low >= slot->span)
                check_word(s, frame, slot, word);
        }
    }
    if (frame->layout == MAPPED_LAYOUT)
        vmg_check_compiled(s, frame, w->cursor.index == 1);
    if (s->runtime.decoder.check)
        s->runtime.decoder.check(s, frame);
}

static void check_registers(vmg_session *s) {
    vmg_load_registers(s);
    for (unsigned i = 0; i < s->described.register_count; i++) {
        const item *described = s->described.registers[i];
        const vmg_slot *slot = &s->registers[i];
        if (described->kind != VMG_ITEM_REGISTER || slot->missing || !slot->word ||
            slot->flags & VMG_SLOT_IS_GUESS)
            continue;
        if (slot->zone && described->zone >= 0 && !segment_near(s, described->zone, slot->word))
            report_word(s, NULL, "register", slot->name, slot->word, slot->zone);
        if (described->role == VMG_PC && slot->type == VMG_TYPE_CODE &&
            vmg_label_kind_at(s, slot->word) == VMG_LABEL_UNKNOWN)
            report_word(s, NULL, "register", slot->name, slot->word, NULL);
    }
}

/* Chains share their older frames, so each is followed only until it joins one that was checked. */
static void check_calls(vmg_session *s, checker *c, walk *w) {
    while (vmg_walk_next(s, w)) {
        const vmg_frame *frame = &w->frame;
        bool has_record =
            frame->address && frame->kind != VMG_INLINED && frame->kind != VMG_TRANSITION;
        if (has_record && vmg_visit(s, &c->calls, frame->address) && w->cursor.choice)
            return;
        c->frames += has_record || !w->cursor.choice;
        check_frame(s, c, w);
    }
}

/* Where a choice point does not keep every register, its chain is known only in part. */
static bool restores_calls(const vmg_session *s, const walk *restored) {
    return !restored->ended && (!restored->cursor.unknown ||
                                (s->runtime.decoder.step && restored->cursor.choice->layout >= 0));
}

static void check_stack(vmg_session *s, checker *c, const stack *chain) {
    walk w;
    walk restored;
    visited seen;
    vmg_word last_restored = 0;
    vmg_start_walk(s, &w, chain, &seen);
    if (chain->item->role == VMG_CALLS) {
        check_calls(s, c, &w);
        if (chain->fragments && !w.damaged)
            vmg_check_side_stack(s, &w.cursor);
        return;
    }
    while (vmg_walk_next(s, &w)) {
        check_frame(s, c, &w);
        ++*(chain->item->role == VMG_CHOICES ? &c->choices : &c->others);
        vmg_word key = chain->item->role == VMG_CHOICES ? vmg_restored_frame(s, &w.frame) : 0;
        if (!key || key == last_restored)
            continue;
        last_restored = key;
        vmg_start_choice_walk(s, &restored, &w.frame, NULL);
        if (restores_calls(s, &restored))
            check_calls(s, c, &restored);
    }
}

static void check_engine(vmg_session *s, checker *c) {
    descriptor *d = &s->described;
    segment_cursor newest;
    for (size_t i = 0; i < LENGTH(c->lists); i++)
        c->lists[i].layout = -1;
    vmg_init_visited(&c->calls);
    for (unsigned i = 0; i < d->zone_count; i++)
        vmg_first_segment(s, &d->zones[i], &newest);
    if (!s->selected.is_idle)
        check_registers(s);
    for (unsigned role = VMG_CALLS; role <= VMG_OTHER; role++)
        for (const stack *chain = d->stacks; chain < d->stacks + d->stack_count; chain++)
            if (chain->item->role == role)
                check_stack(s, c, chain);
}

void vmg_list_checks(vmg_session *s) {
    checker c = {.choices = 0};
    long long engines = 0;
    for (; !vmg_halted(s) && vmg_select_engine(s, engines); engines++)
        check_engine(s, &c);
    if (s->refused)
        return;
    vmg_begin_document(s);
    if (vmg_json(s)) {
        vmg_json_open(s, "checked", "{");
        vmg_json_count(s, "choices", c.choices);
        vmg_json_count(s, "frames", c.frames);
        vmg_json_count(s, "others", c.others);
        vmg_json_number(s, "engines", engines);
        vmg_json_close(s, "}");
        return;
    }
    vmg_say(s, "Checked %llu choice point%s and %llu frame%s", c.choices, c.choices == 1 ? "" : "s",
            c.frames, c.frames == 1 ? "" : "s");
    if (c.others)
        vmg_say(s, ", and %llu more of other stacks", c.others);
    if (engines != 1)
        vmg_say(s, ", in %lld engines", engines);
    vmg_line(s,
             !s->problems_seen       ? ": no problems."
             : s->problems_seen == 1 ? ": 1 problem."
                                     : ": %llu problems.",
             s->problems_seen);
}
