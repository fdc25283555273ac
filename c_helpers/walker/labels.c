/* From a code address to its label: the descriptor's tables, then the decoder, then symbols. */
#include "walker/session.h"

bool vmg_row_bounds(vmg_session *s, const item *table, vmg_word row, vmg_word *start,
                    vmg_word *end) {
    if (!vmg_part_value(s, table, VMG_PART_START, row, start))
        return false;
    if (vmg_part_value(s, table, VMG_PART_END, row, end))
        return true;
    bool sized = vmg_part_value(s, table, VMG_PART_SIZE, row, end);
    *end += *start;
    return sized;
}

bool vmg_next_label_range(vmg_session *s, table_cursor *cursor, label_range *range) {
    while (cursor->table) {
        if (!vmg_next_row(s, cursor)) {
            *cursor = (table_cursor){.table = vmg_next_item(cursor->table)};
            continue;
        }
        *range = (label_range){.row = cursor->row, .table = cursor->table};
        if (vmg_row_bounds(s, cursor->table, cursor->row, &range->start, &range->end) &&
            range->start < range->end)
            return true;
    }
    return false;
}

/* Of nested ranges, the narrowest. */
static bool find_range(vmg_session *s, vmg_word address, label_range *found) {
    if (!s->runtime.label_index_tried && s->environment->scratch)
        vmg_index_labels(s);
    if (s->runtime.label_index)
        return vmg_search_label_index(s, address, found);
    table_cursor cursor = {.table = s->described.first[VMG_ITEM_LABELS]};
    label_range range;
    *found = (label_range){.end = ~0ULL};
    while (vmg_next_label_range(s, &cursor, &range))
        if (address >= range.start && address < range.end &&
            range.end - range.start < found->end - found->start)
            *found = range;
    return found->table != NULL;
}

static bool label_from_tables(vmg_session *s, vmg_word address, vmg_label *label) {
    label_range range;
    if (!s->described.first[VMG_ITEM_LABELS] || !find_range(s, address, &range))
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

static void look_up(vmg_session *s, vmg_word address, vmg_label *label) {
    clear(label);
    if (!address)
        return;
    if (!label_from_tables(s, address, label) &&
        !(vmg_method_label && vmg_method_label(s, address, label)) &&
        !(vmg_recorded_label && vmg_recorded_label(s, address, label)) &&
        !(s->runtime.decoder.label && s->runtime.decoder.label(s, address, label)))
        label_from_symbols(s, address, label);
    if (*label->name || !*label->site.procedure)
        return;
    vmg_text name = VMG_TEXT(label->name);
    vmg_add(&name, label->site.procedure);
    if (label->entry && address != label->entry)
        vmg_print(&name, "+%llu", address - label->entry);
}

const vmg_label *vmg_label_at(vmg_session *s, vmg_word address) {
    for (unsigned i = 0; i < LABEL_MEMO; i++)
        if (s->runtime.label_keys[i].address == address && s->runtime.label_keys[i].valid)
            return &s->labels[i];
    unsigned slot = s->runtime.next_label++ % LABEL_MEMO;
    s->runtime.label_keys[slot].valid = false;
    look_up(s, address, &s->labels[slot]);
    s->runtime.label_keys[slot].address = address;
    s->runtime.label_keys[slot].valid = true;
    return &s->labels[slot];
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
    label_summary *pair = &s->runtime.summaries[vmg_hash(address) % (KIND_MEMO / 2) * 2];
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
