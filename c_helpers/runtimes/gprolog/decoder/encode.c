/* Words for `vm set`: the terms that need no memory, which are integers and existing atoms. */
#include "writer.h"

#define LARGEST_INTEGER ((1LL << 60) - 1)

static bool is_integer(const char *typed) {
    typed += *typed == '-';
    do {
        if (*typed < '0' || *typed > '9')
            return false;
    } while (*++typed);
    return true;
}

static bool read_name(const char *typed, vmg_text *name) {
    if (*typed == '\'') {
        const char *rest = gp_unquote(typed, name);
        return rest && !*rest && !name->cut;
    }
    gp_print_quoted(name, typed);
    return vmg_same(name->data, typed);
}

bool gp_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word) {
    char name[1024];
    vmg_text text = VMG_TEXT(name);
    long long value;
    if (slot->type != VMG_TYPE_VALUE)
        return slot->type >= VMG_TYPE_DECODED &&
               vmg_refuse(s, "%s is the engine's own bookkeeping, and cannot be set.", slot->name);
    bool is_number = vmg_parse_integer(typed, &value);
    if (is_number && value <= LARGEST_INTEGER && value >= -LARGEST_INTEGER - 1) {
        *word = (vmg_word)value << GP_TAG_BITS | GP_INT;
        return true;
    }
    if (is_number || is_integer(typed))
        return vmg_refuse(s, "%s does not fit in the 61 bits of an integer.", typed);
    if (!read_name(typed, &text))
        return vmg_refuse(s, "Only an integer or an atom can be set: other terms need the heap.");
    vmg_reader table = vmg_reading(s, "the table of atoms");
    if (!gp_find_atom(&table, name, word))
        return table.failed
                   ? vmg_refuse(s, "Cannot read the atoms at 0x%llx.", table.failed_at)
                   : vmg_refuse(s, "The program has no atom %s, and making one would allocate.",
                                typed);
    *word = *word << GP_TAG_BITS | GP_ATM;
    return true;
}
