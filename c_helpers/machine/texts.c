/* The text of described strings, and the names of objects. */
#include "machine/objects.h"

enum { LONGEST_CHAIN_OF_NAMES = 8 };

bool vmg_find_text(vmg_session *s, const resolved *value, described_text *found) {
    const item *rows =
        value->object ? vmg_member_of(value->object, VMG_ITEM_ROWS, VMG_ROWS_ARE_TEXT) : NULL;
    owned_rows cursor;
    *found = (described_text){value->word & s->word_mask, ~0ULL};
    if (!rows)
        return value->type == VMG_TYPE_STRING && value->word;
    bool is_counted = vmg_part(rows, VMG_PART_COUNT) || vmg_part(rows, VMG_PART_END);
    if (!vmg_open_rows(s, rows, value->word, &cursor))
        return false;
    *found = (described_text){cursor.first, is_counted ? cursor.count : ~0ULL};
    return cursor.first || is_counted;
}

static bool copy_text(vmg_session *s, const resolved *value, vmg_text *text) {
    described_text found;
    vmg_word byte;
    if (!vmg_find_text(s, value, &found))
        return false;
    for (vmg_word i = 0; i < found.count && !text->cut; i++) {
        if (!vmg_fetch(s, found.first + i, 1, &byte))
            return vmg_cannot_read(s, found.first + i, "a name");
        if (!byte && found.count == ~0ULL)
            break;
        vmg_append(text, byte ? (char[]){(char)byte} : "...", byte ? 1 : 3);
        text->cut |= !byte;
    }
    vmg_mark_cut(text);
    return true;
}

bool vmg_string_of(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    resolved value;
    return vmg_resolve(s, slot, &value) && copy_text(s, &value, text);
}

/* The nearest symbol of a stripped program would be some other function's. */
static bool name_c_function(vmg_session *s, vmg_word address, vmg_text *text) {
    const vmg_label *label = vmg_is_code(s, address) ? vmg_label_at(s, address) : NULL;
    if (label && label->kind == VMG_LABEL_ENTRY)
        vmg_add(text, label->site.procedure);
    return label && label->kind == VMG_LABEL_ENTRY;
}

bool vmg_name_of(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    const item *otherwise = NULL;
    vmg_word failed_reads = s->found.failed_reads;
    resolved value;
    bool has_followed = false;
    bool has_more = vmg_resolve(s, slot, &value);
    for (unsigned i = 0; has_more && i < LONGEST_CHAIN_OF_NAMES; i++) {
        if (value.type == VMG_TYPE_CODE && name_c_function(s, value.word, text))
            return true;
        if (copy_text(s, &value, text))
            return true;
        if (value.object)
            otherwise = vmg_member_of(value.object, VMG_ITEM_PART, VMG_PART_DEFAULT_NAME);
        has_followed = true;
        has_more = vmg_called_by(s, &value);
    }
    if (value.state == HAS_BAD_HEADER && has_followed)
        vmg_note(
            s, "a name at 0x%llx is no object: it is damaged, or VMG_CALLED should say VMG_STRING",
            value.word);
    if (!otherwise || has_more || value.state != IS_SOUND || failed_reads != s->found.failed_reads)
        return false;
    vmg_add(text, otherwise->name);
    return true;
}
