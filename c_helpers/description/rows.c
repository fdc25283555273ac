/* The rows that an object or a frame owns: an array, a list, or an array of lists. */
#include "description/description.h"

static const char *noun_of(const item *rows) {
    static const char *const nouns[] = {"rows",      "characters", "bytecode",
                                        "constants", "lines",      "local names"};
    return nouns[rows->role];
}

bool vmg_open_rows(vmg_session *s, const item *rows, vmg_word owner, owned_rows *cursor) {
    vmg_word stride = rows->place.base;
    vmg_word end;
    *cursor = (owned_rows){.rows = rows, .scope = {.record = owner, .owner = owner}};
    if (rows->broken || !vmg_part_value(s, rows, VMG_PART_START, owner, &cursor->first))
        return false;
    cursor->first &= s->word_mask;
    if (!stride)
        cursor->node = cursor->first;
    else if (vmg_part_value(s, rows, VMG_PART_END, owner, &end))
        cursor->count = (end - cursor->first) / stride;
    else
        vmg_part_value(s, rows, VMG_PART_COUNT, owner, &cursor->count);
    if (cursor->count <= INT32_MAX && (cursor->first || !cursor->count))
        return true;
    vmg_problem(s, owner, "%lld %s at 0x%llx are impossible", (long long)cursor->count,
                noun_of(rows), cursor->first);
    cursor->count = 0;
    return false;
}

static bool enter_row(vmg_session *s, owned_rows *cursor, vmg_word address) {
    vmg_word byte;
    cursor->scope.record = address & s->word_mask;
    if (vmg_fetch(s, cursor->scope.record, 1, &byte))
        return true;
    cursor->count = cursor->node = 0;
    return vmg_cannot_read(s, cursor->scope.record, "the %s of what is at 0x%llx",
                           noun_of(cursor->rows), cursor->scope.owner);
}

bool vmg_seek_row(vmg_session *s, owned_rows *cursor, vmg_word index) {
    cursor->scope.index = index;
    cursor->next = index + 1;
    return index < cursor->count &&
           enter_row(s, cursor, cursor->first + index * cursor->rows->place.base);
}

static bool enter_node(vmg_session *s, owned_rows *cursor) {
    vmg_word node = cursor->node;
    if (node == cursor->landmark) {
        cursor->count = cursor->node = 0;
        return vmg_problem(s, node, "the rows of what is at 0x%llx loop", cursor->scope.owner);
    }
    cursor->landmark = cursor->nodes & (cursor->nodes - 1) ? cursor->landmark : node;
    cursor->scope.index = cursor->nodes++;
    if (!enter_row(s, cursor, node))
        return false;
    vmg_part_value_in(s, cursor->rows, VMG_PART_NEXT, &cursor->scope, &cursor->node);
    return true;
}

static bool next_candidate(vmg_session *s, owned_rows *cursor) {
    while (!cursor->node) {
        if (!vmg_seek_row(s, cursor, cursor->next))
            return false;
        if (!vmg_part(cursor->rows, VMG_PART_CHAIN))
            return true;
        vmg_part_value_in(s, cursor->rows, VMG_PART_CHAIN, &cursor->scope, &cursor->node);
    }
    return enter_node(s, cursor);
}

bool vmg_next_used_row(vmg_session *s, owned_rows *cursor) {
    while (!vmg_halted(s) && next_candidate(s, cursor)) {
        if (cursor->next + cursor->nodes > MAX_ROWS)
            return vmg_problem(s, cursor->scope.owner,
                               "rows past the limit of %d were not looked at", MAX_ROWS);
        if (vmg_is_used(s, cursor->rows, &cursor->scope))
            return true;
    }
    return false;
}
