/* From a value to the object that it refers to, or to what is wrong with it. */
#include "census.h"

enum { UNJUDGED = VMG_REFERENCE_IS_WEAK | VMG_REFERENCE_IS_GUESS };

static vmg_word header_before(vmg_session *s, vmg_word pointer) {
    vmg_reader probe = vmg_probing(s);
    return pointer % OCAML_WORD ? 0 : vmg_get_word(&probe, pointer - OCAML_WORD);
}

/* Functions that are defined together share one block, and all but the first point into it. */
static vmg_word start_of_closure(vmg_session *s, const ocaml_census *c, vmg_word pointer) {
    vmg_word infix = header_before(s, pointer), start = pointer - ocaml_size_in(infix) * OCAML_WORD;
    if (ocaml_tag_in(infix) != OCAML_INFIX_TAG)
        return pointer;
    vmg_word copy = ocaml_get(&c->copies, start), header = header_before(s, copy ? copy : start);
    return ocaml_tag_in(header) == OCAML_CLOSURE_TAG && ocaml_size_in(header) > ocaml_size_in(infix)
               ? start
               : pointer;
}

static bool is_in_free_part(const ocaml_census *c, vmg_word pointer) {
    for (const ocaml_minor_heap *heap = c->minor_heaps; heap < c->minor_heaps + c->minor_heap_count;
         heap++)
        if (pointer > heap->young_ptr && pointer < heap->end)
            return false;
    return true;
}

/* A block whose header has been cleared may not lead to its copy yet, which upsets the walk. */
static bool may_be_half_moved(const ocaml_census *c) {
    for (size_t i = 0; i < c->in_hand.capacity; i++)
        if (ocaml_get(&c->copies, c->in_hand.rows[i].first))
            return true;
    return false;
}

static vmg_word judge_young(vmg_session *s, ocaml_census *c, vmg_word pointer, unsigned *how) {
    if (ocaml_is_in_ranges(&c->unlisted, pointer - OCAML_WORD) || c->work & OCAML_RESHAPES_HEAP ||
        (c->is_moving && !c->knows_every_young_block))
        return pointer;
    if (is_in_free_part(c, pointer))
        vmg_heap_suspect(s,
                         "points to 0x%llx, in the free part of the minor heap: it was no root "
                         "when a minor collection moved or freed its block",
                         pointer);
    else if (c->is_moving)
        vmg_heap_suspect(s, "points to 0x%llx in the minor heap, where no block starts", pointer);
    else
        return pointer;
    *how |= c->is_moving && may_be_half_moved(c) ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0;
    return 0;
}

bool ocaml_is_wild(vmg_session *s, vmg_word value) {
    vmg_word ignored;
    return value && !ocaml_has_domains(s) && !vmg_read_unsigned(s, value, 1, &ignored);
}

static vmg_word judge_unlisted(vmg_session *s, ocaml_census *c, vmg_word pointer, unsigned *how) {
    vmg_reader r = ocaml_heap_reader(s, "the bounds of the heap");
    if (ocaml_is_young(c, pointer))
        return judge_young(s, c, pointer, how);
    ocaml_area area = ocaml_area_of(&r, pointer - OCAML_WORD);
    if (area == OCAML_OUTSIDE && !ocaml_has_domains(s))
        return 0; /* OCaml 4 lets a value be any C pointer */
    if (!ocaml_is_settled(c) || !ocaml_has_domains(s))
        return pointer;
    const char *trouble = area == OCAML_MAJOR ? ocaml_block_at(&r, pointer).trouble : NULL;
    if (!pointer)
        vmg_heap_suspect(s, "is null, which is no value");
    else if (trouble && vmg_same(trouble, "freed") && !header_before(s, pointer))
        vmg_heap_suspect(s, "points to 0x%llx, which is free memory", pointer);
    else
        return pointer;
    return 0;
}

vmg_word ocaml_object_meant_by(vmg_session *s, ocaml_census *c, vmg_word value, unsigned *how) {
    vmg_object found;
    if (value & 1)
        return 0;
    if (vmg_heap_find(s, value, &found))
        return value;
    vmg_word pointer = start_of_closure(s, c, value), copy = ocaml_get(&c->copies, pointer);
    if (copy)
        return copy;
    return *how & UNJUDGED || vmg_heap_find(s, pointer, &found)
               ? pointer
               : judge_unlisted(s, c, pointer, how);
}

bool ocaml_refer(vmg_session *s, ocaml_census *c, vmg_word value, unsigned how) {
    vmg_word address = ocaml_object_meant_by(s, c, value, &how);
    return vmg_heap_refer(s, address, how);
}

/* A pool is on no list while it is swept, or handed over by a domain that has ended. */
static bool is_in_stray_pool(vmg_reader *r, ocaml_census *c, vmg_word at) {
    ocaml_pool pool;
    return ocaml_has_domains(r->session) && ocaml_pool_at(r, at, &pool) &&
           (c->may_lack_large_blocks || pool.end - pool.first != pool.slot_size);
}

bool ocaml_discover(vmg_session *s, vmg_word address, vmg_object *object) {
    ocaml_census *c = ocaml_census_of(s);
    vmg_reader probe = vmg_probing(s);
    vmg_word at = address - OCAML_WORD, header = header_before(s, address);
    unsigned flags = VMG_OBJECT_MAY_DANGLE;
    if (!header || ocaml_tag_in(header) == OCAML_INFIX_TAG)
        return false;
    if (ocaml_is_young(c, address)) {
        if (!ocaml_is_in_ranges(&c->unlisted, at) || !ocaml_is_young_header(header))
            return false;
        flags |= OCAML_IS_YOUNG;
    } else {
        ocaml_area area = ocaml_area_of(&probe, at);
        ocaml_block block = ocaml_block_at(&probe, address);
        if (block.is_damaged || (area != OCAML_OUTSIDE && block.trouble))
            return false;
        if (area == OCAML_OUTSIDE) {
            *object = (vmg_object){address, OCAML_OUTSIDER_TYPE, .flags = VMG_OBJECT_IS_STATIC};
            return !ocaml_is_in_ranges(&c->large_blocks, at);
        }
        if (area == OCAML_STATIC)
            flags = VMG_OBJECT_IS_STATIC;
        else if (!ocaml_is_in_ranges(&c->unlisted, at) && !is_in_stray_pool(&probe, c, at))
            return false;
    }
    *object = ocaml_object_at(s, c, address, header);
    object->flags = flags;
    return true;
}
