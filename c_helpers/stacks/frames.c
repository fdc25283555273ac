/* What a frame holds: its site and its slots. */
#include "stacks/described.h"
#include "stacks/methods.h"

void vmg_forget_frames(vmg_session *s) {
    clear_until(s->stacks, sites);
}

static const layout *layout_of(const vmg_session *s, const vmg_frame *frame) {
    bool described = frame->layout >= 0 && (unsigned)frame->layout < s->described->layout_count;
    return described ? &s->described->layouts[frame->layout] : NULL;
}

static void read_own_name(vmg_session *s, const vmg_frame *frame, const item *slot, char *buffer,
                          size_t size) {
    vmg_word address;
    if (!slot)
        return;
    if (!vmg_evaluate(s, &slot->place, frame->address, &address))
        vmg_cannot_read(s, frame->address, "slot %s of a frame", slot->name);
    vmg_read_name(s, address, buffer, size);
}

void vmg_described_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    const layout *kind = layout_of(s, frame);
    vmg_word line;
    if (frame->layout == MAPPED_LAYOUT) {
        vmg_compiled_site(s, frame, site);
        return;
    }
    if (kind && kind->has_objects) {
        vmg_activation_site(s, frame, site);
        return;
    }
    *site = vmg_label_at(s, frame->pc)->site;
    if (!kind)
        return;
    read_own_name(s, frame, kind->by_role[VMG_PROCEDURE], site->procedure, sizeof site->procedure);
    read_own_name(s, frame, kind->by_role[VMG_FILE], site->file, sizeof site->file);
    site->line_is_of_procedure &= !kind->by_role[VMG_LINE];
    if (kind->by_role[VMG_LINE])
        site->line = vmg_evaluate(s, &kind->by_role[VMG_LINE]->place, frame->address, &line)
                         ? (long long)line
                         : 0;
}

const named_site *vmg_site_of(vmg_session *s, const vmg_frame *frame) {
    struct site_key key = {frame->pc, frame->identity, frame->layout, (int)frame->kind + 1};
    for (unsigned i = 0; i < SITE_MEMO; i++) {
        const struct site_key *known = &s->stacks->site_keys[i];
        if (known->pc == key.pc && known->identity == key.identity && known->layout == key.layout &&
            known->kind == key.kind)
            return &s->stacks->sites[i];
    }
    unsigned slot = s->stacks->next_site++ % SITE_MEMO;
    named_site *named = &s->stacks->sites[slot];
    s->stacks->site_keys[slot] = key;
    clear(named);
    /* This is memoised, so its problems must not be lost to a quiet caller. */
    unsigned quiet = s->found.quiet;
    s->found.quiet = 0;
    vmg_word context = vmg_enter_context(s, frame);
    (s->machine->decoder.site ? s->machine->decoder.site : vmg_described_site)(s, frame,
                                                                               &named->site);
    s->described->origins.context = context;
    s->found.quiet = quiet;
    /* An interpreted frame's pc is the interpreter's, whose age says nothing of this source. */
    vmg_find_source(s, frame->kind == VMG_INTERPRETED ? 0 : frame->pc, named);
    return named;
}

void vmg_find_source(vmg_session *s, vmg_word pc, named_site *named) {
    vmg_answer source;
    if (vmg_wants(s, VMG_WITH_SOURCE) && *named->site.file && named->site.line > 0 &&
        !named->site.line_is_of_procedure &&
        vmg_ask(s, VMG_ASK_SOURCE, (vmg_word)named->site.line, pc, named->site.file, &source)) {
        COPY(named->source, source.text);
        named->source_is_newer = source.number[0] & VMG_SOURCE_IS_NEWER;
        named->source_is_guess = source.number[0] & VMG_SOURCE_IS_GUESS;
        if (source.number[0] & VMG_SOURCE_HAS_LONE_RETURN)
            vmg_note(s,
                     "%s is not quoted from its first lone carriage return on, since languages "
                     "count such lines differently",
                     named->site.file);
        if (source.number[1])
            vmg_note(s, "%s is not quoted, since it is over the limit of %llu MB", named->site.file,
                     (vmg_word)source.number[1] >> 20);
    }
}

bool vmg_described_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    const layout *kind = layout_of(s, frame);
    if (frame->layout == MAPPED_LAYOUT)
        return vmg_compiled_slot(s, frame, index, slot);
    if (!kind)
        return false;
    for (const item *described = kind->item; index < kind->fixed_slots; described++) {
        if (described->kind == VMG_ITEM_SLOT && index-- == 0) {
            vmg_fill_slot(s, described, &described->place, frame->address, 0, slot);
            return true;
        }
    }
    const item *row = kind->row;
    index -= kind->fixed_slots;
    if (!row || index >= frame->slot_count)
        return kind->has_objects && vmg_activation_slot(s, frame, index - frame->slot_count, slot);
    long long skip = (long long)index * row->place.size;
    vmg_fill_slot(s, row, &row->place, frame->address, row->flags & VMG_GROWS_DOWN ? -skip : skip,
                  slot);
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "%s%u", row->name, row->role + index);
    slot->role = row->flags & VMG_ARE_ARGUMENTS ? VMG_ARGUMENT : VMG_PLAIN;
    return true;
}

bool vmg_slot_at(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    clear(slot);
    vmg_word context = vmg_enter_context(s, frame);
    bool found =
        !vmg_halted(s) && (s->machine->decoder.slot ? s->machine->decoder.slot
                                                    : vmg_described_slot)(s, frame, index, slot);
    s->described->origins.context = context;
    if (!found)
        return false;
    return index < MAX_SLOTS + MAX_ITEMS ||
           vmg_problem(s, frame->address, "a frame has more than the limit of %d slots", MAX_SLOTS);
}

source_name vmg_source_name(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot) {
    source_name name = {""};
    if (!s->machine->decoder.variable || !vmg_is_variable(slot) || vmg_halted(s))
        return name;
    vmg_text text = VMG_TEXT(name.text);
    vmg_word context = vmg_enter_context(s, frame);
    s->machine->decoder.variable(s, frame, slot, &text);
    s->described->origins.context = context;
    vmg_mark_cut(&text);
    return name;
}

bool vmg_operand_at(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    const vmg_decoder *decoder = &s->machine->decoder;
    clear(slot);
    vmg_word context = vmg_enter_context(s, frame);
    bool found = !vmg_halted(s) &&
                 (decoder->operand
                      ? decoder->operand(s, frame, index, slot)
                      : vmg_object_layout(s, frame) && vmg_window_operand(s, frame, index, slot));
    s->described->origins.context = context;
    if (!found)
        return false;
    return index < MAX_SLOTS ||
           vmg_problem(s, frame->address, "a frame has more than the limit of %d operands",
                       MAX_SLOTS);
}

vmg_frame vmg_record_frame(vmg_session *s, int index, vmg_word address) {
    const layout *kind = &s->described->layouts[index];
    vmg_frame frame = {.address = address, .layout = index, .name = kind->item->name};
    vmg_word count = 0;
    if (kind->by_role[VMG_SLOT_COUNT])
        vmg_evaluate(s, &kind->by_role[VMG_SLOT_COUNT]->place, address, &count);
    vmg_set_slot_count(s, &frame, count < UINT32_MAX ? (unsigned)count : UINT32_MAX);
    return frame;
}
