/* From a code address to its label: the descriptor's tables, the features, the decoder, symbols. */
#include "machine/machine.h"

static bool label_from_tables(vmg_session *s, vmg_word address, vmg_label *label) {
    label_range range;
    if (!s->described->first[VMG_ITEM_LABELS] || !vmg_find_label_range(s, address, &range))
        return false;
    vmg_text procedure = VMG_TEXT(label->site.procedure);
    vmg_text file = VMG_TEXT(label->site.file);
    vmg_word line;
    vmg_part_string(s, range.table, VMG_PART_NAME, range.row, &procedure);
    vmg_part_string(s, range.table, VMG_PART_FILE, range.row, &file);
    vmg_part_value(s, range.table, VMG_PART_LINE, range.row, &line);
    vmg_part_value(s, range.table, VMG_PART_CLASS, range.row, &label->frame_class);
    vmg_part_value(s, range.table, VMG_PART_FRAME_SLOTS, range.row, &label->frame_slots);
    label->site.line = (long long)line;
    label->site.line_is_of_procedure = true;
    label->entry = range.start;
    label->kind = !procedure.length        ? VMG_LABEL_UNNAMED
                  : address == range.start ? VMG_LABEL_ENTRY
                                           : VMG_LABEL_INTERNAL;
    return true;
}

static void label_from_symbols(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_symbol symbol;
    vmg_answer demangled;
    clear(label);
    if (!vmg_is_code(s, address))
        return;
    label->kind = VMG_LABEL_UNNAMED;
    label->is_foreign = true;
    if (!vmg_symbol_at(s, address, &symbol))
        return;
    label->kind = address == symbol.address ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
    label->entry = symbol.address;
    COPY(label->site.procedure, vmg_ask(s, VMG_ASK_DEMANGLE, 0, 0, symbol.name, &demangled)
                                    ? demangled.text
                                    : symbol.name);
}

static bool label_from_features(vmg_session *s, vmg_word address, vmg_label *label) {
    const machine *m = s->machine;
    for (const feature *added = m->features; added < m->features + m->feature_count; added++)
        if (added->label && added->label(s, address, label))
            return true;
    return false;
}

static void look_up(vmg_session *s, vmg_word address, vmg_label *label) {
    clear(label);
    if (!address)
        return;
    if (!label_from_tables(s, address, label) && !label_from_features(s, address, label) &&
        !(s->machine->decoder.label && s->machine->decoder.label(s, address, label)))
        label_from_symbols(s, address, label);
    if (*label->name || !*label->site.procedure)
        return;
    vmg_text name = VMG_TEXT(label->name);
    vmg_add(&name, label->site.procedure);
    if (label->entry && address != label->entry)
        vmg_print(&name, "+%llu", address - label->entry);
}

const vmg_label *vmg_label_at(vmg_session *s, vmg_word address) {
    label_memo *memo = &s->machine->now.labels;
    for (unsigned i = 0; i < LABEL_MEMO; i++)
        if (memo->keys[i].address == address && memo->keys[i].valid)
            return &s->machine->labels[i];
    unsigned slot = memo->next++ % LABEL_MEMO;
    memo->keys[slot].valid = false;
    /* This is memoised, so its failed reads must not be lost to a caller that only probes. */
    unsigned probing = s->found.probing;
    s->found.probing = 0;
    look_up(s, address, &s->machine->labels[slot]);
    s->found.probing = probing;
    memo->keys[slot].address = address;
    memo->keys[slot].valid = true;
    return &s->machine->labels[slot];
}

/* Each address has two possible entries, so that a pair of hot labels cannot evict each other. */
static __attribute__((noinline)) const label_summary *summarise(vmg_session *s, vmg_word address,
                                                                label_summary *pair) {
    if (pair[1].address == address && pair[1].valid)
        return &pair[1];
    const vmg_label *label = vmg_label_at(s, address);
    pair[1] = pair[0];
    pair[0] = (label_summary){address,     label->frame_class, label->frame_slots,
                              label->kind, label->is_foreign,  true};
    return pair;
}

const label_summary *vmg_label_summary(vmg_session *s, vmg_word address) {
    label_memo *memo = &s->machine->now.labels;
    label_summary *pair = &memo->summaries[vmg_hash(address) % (LENGTH(memo->summaries) / 2) * 2];
    return pair->address == address && pair->valid ? pair : summarise(s, address, pair);
}

vmg_label_kind vmg_label_kind_at(vmg_session *s, vmg_word address) {
    return vmg_label_summary(s, address)->kind;
}

void vmg_print_label(vmg_session *s, vmg_text *text, vmg_word address) {
    const vmg_label *label = vmg_label_at(s, address);
    if (!address)
        vmg_add(text, "null");
    else if (!*label->name)
        vmg_print(text, "<%s 0x%llx>",
                  label->kind == VMG_LABEL_UNKNOWN ? "unknown label" : "unnamed code", address);
    else if (vmg_wants(s, VMG_RAW_ADDRESSES))
        vmg_print(text, "%s (0x%llx)", label->name, address);
    else
        vmg_add(text, label->name);
}
