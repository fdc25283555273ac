/* Decides whether a pointer may be followed, before anything is read through it. */
#include "ocaml.h"

enum { COLOUR = 0x300, WHITE = 0, GREY = 0x100, FREE_COLOUR = 0x200, BLACK = 0x300 };
enum { SIZE_SHIFT = 10, ATOM_COUNT = 256, LARGEST_YOUNG_BLOCK = 256 };

typedef enum area { OUTSIDE, MINOR, MAJOR, STATIC } area;

static area area_of(vmg_reader *r, vmg_word header, vmg_word *end) {
    vmg_segment segment;
    ocaml_range unit;
    if (vmg_segment_at(r->session, NULL, header, &segment) && header < segment.end) {
        *end = segment.end;
        return vmg_same(segment.zone, "minor") ? MINOR : MAJOR;
    }
    vmg_word atoms = ocaml_variable(r, OCAML_ATOMS);
    *end = atoms + ATOM_COUNT * OCAML_WORD;
    if (atoms && header >= atoms && header < *end)
        return STATIC;
    if (!ocaml_unit_at(r, OCAML_DATA_SEGMENTS, header, &unit))
        return OUTSIDE;
    *end = unit.end;
    return STATIC;
}

static bool is_unallocated(vmg_session *s, vmg_word header) {
    const vmg_slot *young_ptr = vmg_register_named(s, "young_ptr");
    return young_ptr && !young_ptr->missing && !(young_ptr->flags & VMG_SLOT_IS_GUESS) &&
           header < young_ptr->word;
}

/* A minor collection clears the header of each young block that it moves, and fills in the copy
 * later. A copy cannot be told from an old block. */
static bool may_be_moving(vmg_reader *r, area where, vmg_word header) {
    return ocaml_is_compacting(r) || ocaml_memo_of(r->session)->is_replacing_minor_heap ||
           (ocaml_is_in_minor_collection(r) && (where == MAJOR || (where == MINOR && !header)));
}

/* Young blocks are small and white, static ones are black, and no block is grey. */
static bool suits_area(vmg_word header, area where) {
    vmg_word colour = header & COLOUR, size = header >> SIZE_SHIFT;
    if (where == STATIC)
        return colour == BLACK;
    return size &&
           (where == MINOR ? colour == WHITE && size <= LARGEST_YOUNG_BLOCK : colour != GREY);
}

/* The size in an infix header is the way back to the closure that holds it. */
static bool is_in_closure(vmg_reader *r, const ocaml_block *infix) {
    vmg_word end, at = infix->address - (infix->size + 1) * OCAML_WORD;
    area where = area_of(r, at, &end);
    vmg_word header = where == OUTSIDE ? 0 : vmg_get_word(r, at);
    return ((header & 0xFF) == OCAML_CLOSURE_TAG && header >> SIZE_SHIFT > infix->size) ||
           may_be_moving(r, where, header);
}

static ocaml_block troubled(ocaml_block block, const char *trouble, bool is_damaged) {
    block.trouble = trouble;
    block.is_damaged = is_damaged;
    return block;
}

ocaml_block ocaml_block_at(vmg_reader *r, vmg_word pointer) {
    ocaml_block block = {.address = pointer};
    vmg_word at = pointer - OCAML_WORD, end;
    area where = area_of(r, at, &end);
    if (where == OUTSIDE && !r->failed) /* this release lets a value be any C pointer */
        return troubled(block, "outside the heap", false);
    if (pointer % OCAML_WORD)
        return troubled(block, "misaligned", true);
    vmg_word header = vmg_get_word(r, at);
    bool is_moving = may_be_moving(r, where, header);
    if (r->failed)
        return troubled(block, "unreadable", false);
    if (is_moving)
        return troubled(block, "being collected", false);
    if (where == MINOR && is_unallocated(r->session, at))
        return troubled(block, "in the free part of the minor heap", true);
    block.tag = header & 0xFF;
    block.size = header >> SIZE_SHIFT;
    if (block.tag == OCAML_INFIX_TAG)
        return is_in_closure(r, &block) ? block : troubled(block, "bad header", true);
    if (where == MAJOR && (header & COLOUR) == FREE_COLOUR)
        return troubled(block, "freed", true);
    if (block.size > (end - pointer) / OCAML_WORD || !suits_area(header, where))
        return troubled(block, "bad header", true);
    return block;
}
