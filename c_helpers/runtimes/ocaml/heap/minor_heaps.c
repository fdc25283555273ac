/* The young blocks, which lie end to end from young_ptr up. */
#include "census.h"

/* One allocation, which compiled code may share among several blocks. */
#define LARGEST_ALLOCATION ((OCAML_LARGEST_YOUNG_BLOCK + 1) * OCAML_WORD)

/* Obj.truncate may leave an abstract block of no words. */
bool ocaml_is_young_header(vmg_word header) {
    return !(header & OCAML_COLOUR) && ocaml_size_in(header) <= OCAML_LARGEST_YOUNG_BLOCK &&
           ocaml_tag_in(header) != OCAML_INFIX_TAG &&
           (ocaml_size_in(header) || ocaml_tag_in(header) == OCAML_ABSTRACT_TAG);
}

typedef struct young_block {
    vmg_word header; /* 0 if there is no block */
    vmg_word copy;
    vmg_word next;
} young_block;

/* A block that has moved has lost its header, and its first field leads to the copy. */
static young_block young_block_at(vmg_reader *r, const ocaml_census *c, vmg_word at, vmg_word end) {
    young_block block = {vmg_get_word(r, at), 0, 0};
    if (!block.header && c->is_moving) {
        vmg_reader probe = vmg_probing(r->session);
        block.copy = vmg_get_word(r, at + OCAML_WORD);
        block.header = vmg_get_word(&probe, block.copy - OCAML_WORD) & ~(vmg_word)OCAML_COLOUR;
    }
    block.next = at + (ocaml_size_in(block.header) + 1) * OCAML_WORD;
    if (!ocaml_is_young_header(block.header) || block.next > end)
        block.header = 0;
    return block;
}

static bool blocks_follow_from(vmg_reader *r, const ocaml_census *c, vmg_word at, vmg_word end) {
    enum { ENOUGH = 1024 };
    for (unsigned count = 0; at < end && count < ENOUGH; count++) {
        young_block block = young_block_at(r, c, at, end);
        if (!block.header)
            return false;
        at = block.next;
    }
    return true;
}

/* An allocation moves young_ptr before it writes any header, over what the last round left. */
static vmg_word first_block(vmg_reader *r, const ocaml_census *c, const ocaml_minor_heap *heap,
                            vmg_word from) {
    for (vmg_word at = from; heap->may_be_allocating && at <= from + LARGEST_ALLOCATION;
         at += OCAML_WORD)
        if (blocks_follow_from(r, c, at, heap->end))
            return at;
    return from;
}

static bool is_sound(const ocaml_minor_heap *heap) {
    return heap->start <= heap->end && heap->young_ptr <= heap->end &&
           heap->young_ptr + LARGEST_ALLOCATION >= heap->start && heap->young_ptr % OCAML_WORD == 0;
}

/* Leftovers that look like a block may hide real ones, so near young_ptr a pointer is believed. */
static vmg_word distrust_newest(vmg_session *s, ocaml_census *c, const ocaml_minor_heap *heap,
                                vmg_word from) {
    vmg_word end =
        from + 2 * LARGEST_ALLOCATION < heap->end ? from + 2 * LARGEST_ALLOCATION : heap->end;
    if (!heap->may_be_allocating)
        return from;
    if (heap->may_lag)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_GARBAGE,
                       "young_ptr is not known here, so the newest garbage may be missing");
    ocaml_add_range(s, &c->unlisted, heap->may_lag ? heap->start : from, end);
    return end;
}

void ocaml_add_young_blocks(vmg_session *s, ocaml_census *c, const ocaml_minor_heap *heap) {
    vmg_reader r = ocaml_heap_reader(s, "the minor heap");
    if (!is_sound(heap)) {
        if (r.what)
            vmg_problem(s, heap->state, "young_ptr is outside the minor heap");
        return;
    }
    vmg_word from = heap->young_ptr < heap->start ? heap->start : heap->young_ptr;
    vmg_word sure_from = distrust_newest(s, c, heap, from);
    for (vmg_word at = first_block(&r, c, heap, from); at < heap->end;) {
        young_block block = young_block_at(&r, c, at, heap->end);
        if (!block.header) {
            if (!r.failed)
                ocaml_add_damaged(s, c, at, heap->end);
            return;
        }
        if (block.copy) {
            ocaml_put(s, &c->copies, at + OCAML_WORD, block.copy);
            ocaml_put(s, &c->originals, block.copy, at + OCAML_WORD);
        } else if (ocaml_size_in(block.header)) {
            /* No cycle starts until this heap is empty, so even its garbage cannot dangle. */
            vmg_object object = ocaml_object_at(s, c, at + OCAML_WORD, block.header);
            object.flags = OCAML_IS_YOUNG | (at < sure_from ? VMG_OBJECT_MAY_DANGLE : 0);
            if (!vmg_heap_add(s, &object))
                return;
        }
        at = block.next;
    }
    c->knows_every_young_block = c->minor_heap_count == 1 && from < heap->end && !heap->may_lag;
}
