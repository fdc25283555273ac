/* From a name, as a person types it, to the labels that it may mean. */
#include "walker/session.h"

enum { SAME_STEM = 1, SAME_TAIL, SAME_NAME };

static const char *skip_quotes(const char *text) {
    while (*text == '\'' || *text == '"')
        text++;
    return text;
}

/* What is left of `name` after `typed`, ignoring quotes; null if they differ. */
static const char *after_typed(const char *typed, const char *name) {
    for (typed = skip_quotes(typed); *typed; typed = skip_quotes(typed + 1)) {
        name = skip_quotes(name);
        if (*name++ != *typed)
            return NULL;
    }
    return skip_quotes(name);
}

/* An arity or a mode, as in sel/3 or append/3-0, and nothing else. */
static bool is_suffix(const char *rest) {
    if (*rest != '/' && *rest != '-')
        return false;
    while (*rest == '/' || *rest == '-' || (*rest >= '0' && *rest <= '9'))
        rest++;
    return !*rest;
}

int vmg_name_match(const char *typed, const char *name) {
    int best = 0;
    for (const char *start = name; *start && *typed; start++) {
        bool after_qualifier = start > name && (start[-1] == '.' || start[-1] == ':');
        const char *rest = start == name || after_qualifier ? after_typed(typed, start) : NULL;
        int match = !rest             ? 0
                    : !*rest          ? (start == name ? SAME_NAME : SAME_TAIL)
                    : is_suffix(rest) ? SAME_STEM
                                      : 0;
        best = match > best ? match : best;
    }
    return best;
}

static void add_candidate(candidates *found, vmg_word address) {
    for (unsigned i = 0; i < found->count && i < MAX_CANDIDATES; i++)
        if (found->address[i] == address)
            return;
    if (found->count < MAX_CANDIDATES)
        found->address[found->count] = address;
    found->count++;
}

bool vmg_offer_label(vmg_session *s, const char *name, vmg_word address) {
    candidates *found = s->runtime.wanted_labels;
    if (!found)
        return false;
    int match = found->completing ? vmg_after(name, found->typed) != NULL
                                  : vmg_name_match(found->typed, name);
    if (match > found->best) {
        found->best = match;
        found->count = 0;
    }
    if (match && match == found->best)
        add_candidate(found, address);
    return !vmg_halted(s);
}

static void offer_tables(vmg_session *s) {
    for (const item *table = s->described.first[VMG_ITEM_LABELS]; table;
         table = vmg_next_item(table)) {
        table_cursor cursor = {.table = table};
        while (vmg_next_row(s, &cursor)) {
            char name[256];
            vmg_text text = VMG_TEXT(name);
            vmg_word start;
            vmg_word end;
            vmg_part_string(s, table, VMG_PART_NAME, cursor.row, &text);
            if (vmg_row_bounds(s, table, cursor.row, &start, &end) && start < end)
                vmg_offer_label(s, name, start);
        }
    }
}

static void search(vmg_session *s, const char *typed, candidates *found) {
    found->typed = typed;
    found->count = 0;
    found->best = 0;
    s->runtime.wanted_labels = found;
    offer_tables(s);
    vmg_offer_methods(s);
    if (s->runtime.decoder.labels)
        s->runtime.decoder.labels(s, typed);
    s->runtime.wanted_labels = NULL;
    vmg_word address;
    if (!found->count && !found->completing && vmg_symbol_named(s, typed, &address) &&
        vmg_is_code(s, address))
        add_candidate(found, address);
}

void vmg_find_labels(vmg_session *s, const char *typed, candidates *found) {
    search(s, typed, found);
    /* A label reads back as it is shown: procedure+offset. */
    size_t plus = vmg_length(typed);
    while (plus && typed[plus] != '+')
        plus--;
    long long offset;
    char procedure[512];
    if (found->count || !plus || plus >= sizeof procedure ||
        !vmg_parse_integer(typed + plus, &offset))
        return;
    vmg_copy(procedure, plus + 1, typed);
    search(s, procedure, found);
    found->typed = typed;
    for (unsigned i = 0; i < found->count && i < MAX_CANDIDATES; i++)
        found->address[i] += (vmg_word)offset;
}
