/* Frame descriptors and source positions, as ocamlopt emits them. */
#include "ocaml.h"

enum { HAS_POSITIONS = 1, IS_ALLOCATION = 2, ENTRY_FROM_C = 0xFFFF };
enum { MOST_BUCKETS = 1 << 28, MOST_INLINED = 4096 };
enum { POSITION_SIZE = 8, POSITION_IS_INLINED = 1, POSITION_NAME_OFFSET = 0x3FFFFFC };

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
    if (!memo->descriptors && ocaml_has_domains(r->session)) {
        vmg_word table = ocaml_static(r, OCAML_USES_DESCRIPTORS, NULL); /* count, mask, buckets */
        memo->mask = vmg_get_unsigned(r, table + 4, 4);
        memo->descriptors = vmg_get_word(r, table + OCAML_WORD);
    } else if (!memo->descriptors) {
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

/* The compiler stores the largest number that fits in place of any larger one. */
typedef struct span {
    vmg_word line, first, end;
    vmg_word last_line;
    bool has_characters;
    vmg_word name; /* its offset from the record of names */
} span;

static span unpack_4(vmg_word packed) {
    span at = {packed >> 44, packed >> 36 & 0xFF, packed >> 26 & 0x3FF, 0xFFFFF, true, 4};
    at.has_characters = at.first != 0xFF && at.end != 0x3FF;
    return at;
}

/* What does not fit in the word is in the record of names. Both ends count from the first line. */
static span unpack_5(vmg_reader *r, vmg_word packed, vmg_word names) {
    if (!(packed >> 63))
        return (span){packed >> 51,
                      packed >> 42 & 0x3F,
                      (packed >> 35 & 0x7F) + (packed >> 26 & 0x1FF),
                      0x7FFFF,
                      true,
                      4};
    span at = {packed >> 44 & 0x7FFFF,
               vmg_get_unsigned(r, names + 4, 2),
               vmg_get_unsigned(r, names + 8, 4),
               0x7FFFF,
               true,
               12};
    at.has_characters = at.first != 0xFFFF && at.end < 0x3FFFFFFF;
    return at;
}

bool ocaml_read_position(vmg_reader *r, vmg_word position, vmg_site *site) {
    vmg_word packed = vmg_get_word(r, position);
    vmg_word names = position + (packed & POSITION_NAME_OFFSET);
    span at = ocaml_has_domains(r->session) ? unpack_5(r, packed, names) : unpack_4(packed);
    vmg_text procedure = VMG_TEXT(site->procedure), file = VMG_TEXT(site->file);
    vmg_get_string(r, names + at.name, &procedure);
    if (!vmg_get_string(r, names + (vmg_word)vmg_get_signed(r, names, 4), &file)) {
        site->procedure[0] = site->file[0] = '\0';
        return false;
    }
    vmg_text detail = VMG_TEXT(site->detail);
    site->line = at.line == at.last_line ? 0 : (long long)at.line;
    if (at.line == at.last_line)
        vmg_print(&detail, "line %llu or later", at.line);
    else if (at.has_characters)
        vmg_print(&detail, "characters %llu-%llu", at.first, at.end);
    return true;
}
