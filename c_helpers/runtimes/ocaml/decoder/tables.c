/* Frame descriptors and source positions, as ocamlopt emits them. */
#include "ocaml.h"

enum { HAS_POSITIONS = 1, IS_ALLOCATION = 2, ENTRY_FROM_C = 0xFFFF };
enum { MOST_BUCKETS = 1 << 28, MOST_INLINED = 4096 };
enum { POSITION_SIZE = 8, POSITION_IS_INLINED = 1, POSITION_NAME_OFFSET = 0x3FFFFFC };
enum { LAST_LINE = 0xFFFFF, LAST_FIRST_CHARACTER = 0xFF, LAST_END_CHARACTER = 0x3FF };

static vmg_word align_up(vmg_word address, vmg_word unit) {
    return (address + unit - 1) & ~(unit - 1);
}

/* Allocations that were merged have a position each, or a zero. The runtime shows the first. */
static vmg_word first_position(vmg_reader *r, vmg_word offsets, vmg_word count) {
    for (vmg_word at = offsets; at != offsets + 4 * count; at += 4) {
        vmg_word offset = vmg_get_unsigned(r, at, 4);
        if (offset)
            return at + offset;
    }
    return 0;
}

bool ocaml_read_descriptor(vmg_reader *r, vmg_word address, ocaml_descriptor *descriptor) {
    ocaml_descriptor found = {.address = address, .live = address + OCAML_WORD + 4};
    found.return_address = vmg_get_word(r, address);
    vmg_word counts = vmg_get_unsigned(r, address + OCAML_WORD, 4), positions = 1;
    found.is_entry_from_c = (counts & 0xFFFF) == ENTRY_FROM_C;
    vmg_word size_and_flags = found.is_entry_from_c ? 0 : counts & 0xFFFF;
    found.size = size_and_flags & ~3ULL;
    found.is_allocation = size_and_flags & IS_ALLOCATION;
    found.live_count = counts >> 16;
    vmg_word at = found.live + 2 * found.live_count;
    if (found.is_allocation) {
        positions = vmg_get_unsigned(r, at, 1);
        at += 1 + positions;
    }
    if (size_and_flags & HAS_POSITIONS) {
        at = align_up(at, 4);
        found.position = first_position(r, at, positions);
        at += 4 * positions;
    }
    found.end = align_up(at, OCAML_WORD);
    *descriptor = r->failed ? (ocaml_descriptor){0} : found;
    return !r->failed;
}

bool ocaml_find_descriptor(vmg_reader *r, vmg_word return_address, ocaml_descriptor *descriptor) {
    ocaml_memo *memo = ocaml_memo_of(r->session);
    if (!memo->descriptors) {
        memo->mask = ocaml_variable(r, OCAML_DESCRIPTOR_MASK);
        memo->descriptors = ocaml_variable(r, OCAML_DESCRIPTORS);
    }
    if (!memo->descriptors || !return_address || memo->mask >= MOST_BUCKETS)
        return false;
    for (vmg_word probe = 0; probe <= memo->mask; probe++) {
        vmg_word bucket = ((return_address >> 3) + probe) & memo->mask;
        vmg_word address = vmg_get_word(r, memo->descriptors + bucket * OCAML_WORD);
        if (!address)
            break;
        if (vmg_get_word(r, address) == return_address)
            return ocaml_read_descriptor(r, address, descriptor);
    }
    return false;
}

vmg_word ocaml_outer_position(vmg_reader *r, vmg_word position, vmg_word count) {
    bool is_inlined = position && (vmg_get_word(r, position) & POSITION_IS_INLINED);
    if (is_inlined && count > MOST_INLINED) {
        r->failed = true;
        return vmg_problem(r->session, position,
                           "a chain of inlined calls is longer than the limit of %d", MOST_INLINED);
    }
    return is_inlined ? position + POSITION_SIZE : 0;
}

bool ocaml_read_position(vmg_reader *r, vmg_word position, vmg_site *site) {
    vmg_word packed = vmg_get_word(r, position);
    vmg_word names = position + (packed & POSITION_NAME_OFFSET);
    vmg_text procedure = VMG_TEXT(site->procedure), file = VMG_TEXT(site->file);
    vmg_get_string(r, names + 4, &procedure);
    if (!vmg_get_string(r, names + (vmg_word)vmg_get_signed(r, names, 4), &file)) {
        site->procedure[0] = site->file[0] = '\0';
        return false;
    }
    /* The compiler stores the largest number that fits in place of any larger one. */
    vmg_word line = packed >> 44;
    vmg_word first = packed >> 36 & LAST_FIRST_CHARACTER, end = packed >> 26 & LAST_END_CHARACTER;
    vmg_text detail = VMG_TEXT(site->detail);
    site->line = line == LAST_LINE ? 0 : (long long)line;
    if (line == LAST_LINE)
        vmg_print(&detail, "line %d or later", LAST_LINE);
    else if (first != LAST_FIRST_CHARACTER && end != LAST_END_CHARACTER)
        vmg_print(&detail, "characters %llu-%llu", first, end);
    return true;
}
