/* Frame descriptors and source positions, as ocamlopt emits them. */
#include "ocaml.h"

enum { HAS_POSITIONS = 1, IS_ALLOCATION = 2, ENTRY_FROM_C = 0xFFFF };
enum { MOST_PROBES = 4096 };
enum { POSITION_SIZE = 8, POSITION_IS_INLINED = 1, POSITION_NAME_OFFSET = 0x3FFFFFC };
enum { LAST_LINE = 0xFFFFF, LAST_FIRST_CHARACTER = 0xFF, LAST_END_CHARACTER = 0x3FF };

static vmg_word align_up(vmg_word address, vmg_word unit) {
    return (address + unit - 1) & ~(unit - 1);
}

/* Allocations that were merged have a position each, or a zero. The runtime shows the first. */
static bool read_first_position(vmg_session *s, vmg_word offsets, vmg_word count,
                                vmg_word *position) {
    for (vmg_word at = offsets; at != offsets + 4 * count && !*position; at += 4) {
        vmg_word offset;
        if (!vmg_read_unsigned(s, at, 4, &offset))
            return false;
        *position = offset ? at + offset : 0;
    }
    return true;
}

bool ocaml_read_descriptor(vmg_session *s, vmg_word address, ocaml_descriptor *descriptor) {
    ocaml_descriptor found = {.address = address, .live = address + OCAML_WORD + 4};
    vmg_word counts, positions = 1;
    if (!vmg_read_word(s, address, &found.return_address) ||
        !vmg_read_unsigned(s, address + OCAML_WORD, 4, &counts))
        return false;
    found.is_entry_from_c = (counts & 0xFFFF) == ENTRY_FROM_C;
    vmg_word size_and_flags = found.is_entry_from_c ? 0 : counts & 0xFFFF;
    found.size = size_and_flags & ~3ULL;
    found.is_allocation = size_and_flags & IS_ALLOCATION;
    found.live_count = counts >> 16;
    vmg_word at = found.live + 2 * found.live_count;
    if (found.is_allocation) {
        if (!vmg_read_unsigned(s, at, 1, &positions))
            return false;
        at += 1 + positions;
    }
    if (size_and_flags & HAS_POSITIONS) {
        at = align_up(at, 4);
        if (!read_first_position(s, at, positions, &found.position))
            return false;
        at += 4 * positions;
    }
    found.end = align_up(at, OCAML_WORD);
    *descriptor = found;
    return true;
}

bool ocaml_find_descriptor(vmg_session *s, vmg_word return_address, ocaml_descriptor *descriptor) {
    ocaml_memo *memo = ocaml_memo_of(s);
    if (!memo->descriptors) {
        memo->descriptors = ocaml_variable(s, OCAML_DESCRIPTORS);
        memo->mask = ocaml_variable(s, OCAML_DESCRIPTOR_MASK);
    }
    for (vmg_word probe = 0; memo->descriptors && return_address && probe < MOST_PROBES; probe++) {
        vmg_word bucket = ((return_address >> 3) + probe) & memo->mask;
        vmg_word address = ocaml_word_or_zero(s, memo->descriptors + bucket * OCAML_WORD);
        if (!address)
            break;
        if (ocaml_word_or_zero(s, address) == return_address)
            return ocaml_read_descriptor(s, address, descriptor);
    }
    return false;
}

vmg_word ocaml_outer_position(vmg_session *s, vmg_word position) {
    bool is_inlined = position && (ocaml_word_or_zero(s, position) & POSITION_IS_INLINED);
    return is_inlined ? position + POSITION_SIZE : 0;
}

bool ocaml_read_position(vmg_session *s, vmg_word position, vmg_site *site) {
    vmg_word packed;
    long long file_offset;
    if (!vmg_read_word(s, position, &packed))
        return false;
    vmg_word names = position + (packed & POSITION_NAME_OFFSET);
    vmg_text procedure = VMG_TEXT(site->procedure), file = VMG_TEXT(site->file);
    if (!vmg_read_signed(s, names, 4, &file_offset) || !vmg_read_string(s, names + 4, &procedure) ||
        !vmg_read_string(s, names + (vmg_word)file_offset, &file)) {
        site->procedure[0] = site->file[0] = '\0';
        return false;
    }
    /* The compiler stores the largest number that fits in place of any larger one. */
    vmg_word line = packed >> 44;
    vmg_word first = packed >> 36 & LAST_FIRST_CHARACTER, end = packed >> 26 & LAST_END_CHARACTER;
    vmg_text detail = VMG_TEXT(site->detail);
    site->line = line == LAST_LINE ? 0 : (long long)line;
    if (first != LAST_FIRST_CHARACTER && end != LAST_END_CHARACTER)
        vmg_print(&detail, "characters %llu-%llu", first, end);
    return true;
}
