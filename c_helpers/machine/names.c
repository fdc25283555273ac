/* From a name, as a person types it, to the labels that it may mean. */
#include "machine/machine.h"

static void keep_distinct(candidates *found) {
    size_t distinct = 0;
    vmg_sort(found->address, found->count, sizeof(vmg_word), vmg_by_first_word, NULL);
    for (size_t i = 0; i < found->count; i++)
        if (!distinct || found->address[i] != found->address[distinct - 1])
            found->address[distinct++] = found->address[i];
    found->count = distinct;
}

static bool add_candidate(vmg_session *s, candidates *found, vmg_word address) {
    if (found->count == found->capacity) {
        vmg_word *larger = vmg_scratch(s, 4 * found->capacity * sizeof address);
        if (!larger)
            return vmg_problem(s, 0, "there is not enough memory for every label that matches");
        found->address = copy_bytes(larger, found->address, found->count * sizeof address);
        found->capacity *= 4;
    }
    found->address[found->count++] = address;
    return true;
}

bool vmg_offer_label(vmg_session *s, const char *name, vmg_word address) {
    candidates *found = s->machine->now.labels.wanted;
    if (!found)
        return false;
    int match = found->completing ? vmg_after(name, found->typed) != NULL
                                  : vmg_name_match(found->typed, name);
    if (match > found->best) {
        found->best = match;
        found->count = 0;
    }
    return (!match || match < found->best || add_candidate(s, found, address)) && !vmg_halted(s);
}

static void offer_tables(vmg_session *s) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_LABELS]};
    label_range range;
    while (vmg_next_label_range(s, &cursor, &range)) {
        char name[256];
        vmg_text text = VMG_TEXT(name);
        vmg_part_string(s, range.table, VMG_PART_NAME, range.row, &text);
        vmg_offer_label(s, name, range.start);
    }
}

static void search(vmg_session *s, const char *typed, candidates *found) {
    machine *m = s->machine;
    *found = (candidates){.typed = typed,
                          .completing = found->completing,
                          .capacity = LENGTH(found->few),
                          .address = found->few};
    if (!*typed && !found->completing)
        return;
    m->now.labels.wanted = found;
    offer_tables(s);
    for (const feature *added = m->features; added < m->features + m->feature_count; added++)
        if (added->offer_labels)
            added->offer_labels(s);
    if (m->decoder.labels)
        m->decoder.labels(s, typed);
    m->now.labels.wanted = NULL;
    vmg_word address;
    if (!found->count && !found->completing && vmg_symbol_named(s, typed, &address) &&
        vmg_is_code(s, address))
        add_candidate(s, found, address);
    keep_distinct(found);
}

void vmg_find_labels(vmg_session *s, const char *typed, candidates *found) {
    search(s, typed, found);
    /* A label reads back as it is shown: procedure+offset. */
    size_t plus = vmg_length(typed);
    while (plus && typed[plus] != '+')
        plus--;
    long long offset;
    if (found->count || !plus || !vmg_parse_integer(typed + plus, &offset))
        return;
    char procedure[sizeof s->request->name];
    vmg_text text = VMG_TEXT(procedure);
    vmg_append(&text, typed, plus);
    search(s, procedure, found);
    found->typed = typed;
    for (size_t i = 0; i < found->count; i++)
        found->address[i] += (vmg_word)offset;
}

bool vmg_names_procedures(const vmg_session *s) {
    const item *const *first = s->described->first;
    return (first[VMG_ITEM_LABELS] || first[VMG_ITEM_METHODS] || s->machine->decoder.labels) &&
           !first[VMG_ITEM_HEAP];
}
