/* Decides whether a pointer may be followed, before anything is read through it. */
#include "multicore.h"

enum { WHITE = 0, GREY = 0x100, FREE_COLOUR = 0x200, BLACK = 0x300 };
enum { ATOM_COUNT = 256, LARGEST_YOUNG_BLOCK = 256 };

static bool is_table_of_atoms(vmg_reader *probe, vmg_word address) {
    return vmg_get_word(probe, address) == BLACK && ocaml_field(probe, address, 1) == BLACK + 1;
}

static vmg_word first_atom(vmg_reader *r) {
    return ocaml_has_domains(r->session) ? ocaml_static(r, OCAML_USES_ATOMS, is_table_of_atoms)
                                         : ocaml_variable(r, OCAML_ATOMS);
}

/* A header in a pool may only start a slot; elsewhere `slot` is that header. */
typedef struct extent {
    vmg_word slot;
    vmg_word end;
} extent;

static ocaml_area domains_area_of(vmg_reader *r, vmg_word header, extent *room) {
    ocaml_pool pool;
    room->end = ocaml_variable(r, OCAML_MINOR_HEAPS_END);
    if (header >= ocaml_variable(r, OCAML_MINOR_HEAPS_START) && header < room->end)
        return OCAML_MINOR;
    if (!ocaml_pool_at(r, header, &pool))
        return OCAML_OUTSIDE;
    room->slot = header < pool.first ? pool.first : header - (header - pool.first) % pool.slot_size;
    room->end = room->slot + pool.slot_size;
    return OCAML_MAJOR;
}

static ocaml_area area_of(vmg_reader *r, vmg_word header, extent *room) {
    vmg_segment segment;
    ocaml_range unit;
    room->slot = header;
    if (vmg_segment_at(r->session, NULL, header, &segment) && header < segment.end) {
        room->end = segment.end;
        return vmg_same(segment.zone, "minor") ? OCAML_MINOR : OCAML_MAJOR;
    }
    vmg_word atoms = first_atom(r);
    room->end = atoms + ATOM_COUNT * OCAML_WORD;
    if (atoms && header >= atoms && header < room->end)
        return OCAML_STATIC;
    if (!ocaml_unit_at(r, OCAML_DATA_SEGMENTS, header, &unit))
        return ocaml_has_domains(r->session) ? domains_area_of(r, header, room) : OCAML_OUTSIDE;
    room->end = unit.end;
    return OCAML_STATIC;
}

ocaml_area ocaml_area_of(vmg_reader *r, vmg_word header) {
    extent room;
    return area_of(r, header, &room);
}

/* Only the selected engine's young_ptr is at hand. */
static bool is_unallocated(vmg_session *s, vmg_word header) {
    const vmg_slot *young_ptr = vmg_register_named(s, "young_ptr");
    vmg_segment own;
    return young_ptr && !young_ptr->missing && !(young_ptr->flags & VMG_SLOT_IS_GUESS) &&
           header < young_ptr->word && vmg_segment_at(s, "minor", header, &own);
}

/* A minor collection clears the header of each young block that it moves, and fills in the copy
 * later. A copy cannot be told from an old block. */
static bool may_be_moving(vmg_reader *r, ocaml_area where, vmg_word header) {
    return ocaml_is_compacting(r) || ocaml_memo_of(r->session)->is_replacing_minor_heap ||
           (ocaml_is_in_minor_collection(r) &&
            (where == OCAML_MAJOR ||
             (where == OCAML_MINOR && !(header & ~(vmg_word)OCAML_COLOUR))));
}

/* Young blocks are small and white, static ones are black, and in OCaml 4 none is grey. */
static bool suits_area(vmg_session *s, vmg_word header, ocaml_area where) {
    vmg_word colour = header & OCAML_COLOUR, size = header >> OCAML_SIZE_SHIFT;
    if (where == OCAML_STATIC)
        return colour == BLACK;
    return size && (where == OCAML_MINOR ? colour == WHITE && size <= LARGEST_YOUNG_BLOCK
                                         : colour != GREY || ocaml_has_domains(s));
}

/* The size in an infix header is the way back to the closure that holds it. */
static bool is_in_closure(vmg_reader *r, const ocaml_block *infix) {
    vmg_word at = infix->address - (infix->size + 1) * OCAML_WORD;
    extent room;
    ocaml_area where = area_of(r, at, &room);
    vmg_word header = where == OCAML_OUTSIDE ? 0 : vmg_get_word(r, at);
    return ((header & 0xFF) == OCAML_CLOSURE_TAG && header >> OCAML_SIZE_SHIFT > infix->size) ||
           may_be_moving(r, where, header);
}

static ocaml_block troubled(ocaml_block block, const char *trouble, bool is_damaged) {
    block.trouble = trouble;
    block.is_damaged = is_damaged;
    return block;
}

static bool is_freed(vmg_reader *r, vmg_word header) {
    if (ocaml_has_domains(r->session))
        return !header || (header & OCAML_COLOUR) == ocaml_colour(r, OCAML_GARBAGE);
    return (header & OCAML_COLOUR) == FREE_COLOUR;
}

/* OCaml 4 lets a value be any C pointer. OCaml 5 needs a black header before it. */
static ocaml_block outsider(vmg_reader *r, ocaml_block block) {
    vmg_reader probe = vmg_probing(r->session);
    if (!ocaml_has_domains(r->session))
        return troubled(block, "outside the heap", false);
    vmg_word header = vmg_get_word(&probe, block.address - OCAML_WORD);
    if (ocaml_is_world_stopping(r))
        return troubled(block, "being collected", false);
    if ((header & 0xFF) == OCAML_INFIX_TAG) { /* of a large block, which only its start reveals */
        block.tag = OCAML_INFIX_TAG;
        block.size = header >> OCAML_SIZE_SHIFT;
        if (is_in_closure(r, &block))
            return block;
    }
    return troubled(block, "outside the heap", (header & OCAML_COLOUR) != BLACK);
}

ocaml_block ocaml_block_at(vmg_reader *r, vmg_word pointer) {
    ocaml_block block = {.address = pointer};
    vmg_word at = pointer - OCAML_WORD;
    extent room;
    ocaml_area where = area_of(r, at, &room);
    if (where == OCAML_OUTSIDE && !r->failed)
        return outsider(r, block);
    if (pointer % OCAML_WORD)
        return troubled(block, "misaligned", true);
    vmg_word header = vmg_get_word(r, at);
    bool is_moving = may_be_moving(r, where, header);
    if (r->failed)
        return troubled(block, "unreadable", false);
    if (is_moving)
        return troubled(block, "being collected", false);
    if (where == OCAML_MINOR && is_unallocated(r->session, at))
        return troubled(block, "in the free part of the minor heap", true);
    block.tag = header & 0xFF;
    block.size = header >> OCAML_SIZE_SHIFT;
    if (block.tag == OCAML_INFIX_TAG)
        return is_in_closure(r, &block) ? block : troubled(block, "bad header", true);
    if (at != room.slot)
        return troubled(block, "inside a block", true);
    if (where == OCAML_MAJOR && is_freed(r, header))
        return troubled(block, "freed", true);
    if (block.size > (room.end - pointer) / OCAML_WORD || !suits_area(r->session, header, where))
        return troubled(block, "bad header", true);
    return block;
}
