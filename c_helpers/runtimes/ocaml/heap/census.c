/* The decoder of OCaml's heap. */
#include "census.h"

static void add_blocks(vmg_session *s) {
    ocaml_census *c = ocaml_census_of(s);
    if (!ocaml_survey_threads(s, c))
        return;
    ocaml_find_ephemerons(s, c);
    ocaml_add_old_blocks(s, c);
    for (size_t i = 0; i < c->minor_heap_count; i++)
        ocaml_add_young_blocks(s, c, &c->minor_heaps[i]);
    if (vmg_heap_is_checking(s) && ocaml_is_settled(c))
        ocaml_read_remembered_set(s, c);
}

static vmg_word follow_value(vmg_session *s, const vmg_slot *slot, unsigned *how) {
    ocaml_census *c = ocaml_census_of(s);
    if (slot->type != VMG_TYPE_VALUE)
        return 0;
    ocaml_note_as_stored(c, slot->word);
    return ocaml_object_meant_by(s, c, slot->word, how);
}

static void value_of_block(vmg_session *s, const vmg_object *object, vmg_slot *slot) {
    (void)s;
    slot->type = VMG_TYPE_VALUE;
    slot->word = object->address;
}

static const vmg_heap_decoder heap_decoder = {
    .size = sizeof(vmg_heap_decoder),
    .objects = add_blocks,
    .discover = ocaml_discover,
    .references = ocaml_refer_from_block,
    .roots = ocaml_refer_from_roots,
    .follow = follow_value,
    .type_name = ocaml_name_type,
    .value = value_of_block,
    .is_changing = ocaml_is_changing,
    .leaves_out = "stacks, and what blocks own outside the heap, such as a bigarray's data",
};

VMG_HEAP_DECODER("ocaml", heap_decoder);
