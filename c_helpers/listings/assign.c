/* vm set: what would be written where. GDB does the writing. */
#include "listings/listings.h"

static void json_write(vmg_session *s, const vmg_location *where, vmg_word word) {
    vmg_json_open(s, NULL, "{");
    vmg_json_location(s, where);
    vmg_json_word(s, "word", word & ~0ULL >> (64 - 8 * where->size));
    vmg_json_close(s, "}");
}

void vmg_list_assignment(vmg_session *s) {
    found_variable found;
    const vmg_slot *slot = &found.slot;
    vmg_word words[2];
    if (!vmg_find_named(s, &found) || !vmg_encode_for(s, slot, words))
        return;
    if (s->found.failed_reads) {
        vmg_refuse(s, "Nothing is written, because some of the way to %s is unreadable.",
                   slot->name);
        return;
    }
    if (found.frame_is_guess && !vmg_wants(s, VMG_RAW_WORD)) {
        vmg_refuse(s, "This frame is a guess. `vm set -raw` writes to it anyway.");
        return;
    }
    vmg_begin_list(s, "writes");
    json_write(s, &slot->where, words[0]);
    if (slot->where_high.size)
        json_write(s, &slot->where_high, words[1]);
    vmg_end_list(s);
}
