/* The object that a request is about: what a variable or a path holds, or what is at an address. */
#include "heap/heap.h"

static node_id followed(heap *h, const vmg_slot *slot) {
    unsigned how = VMG_REFERENCE_IS_GUESS;
    vmg_word address =
        slot->missing || !vmg_is_value(slot) ? 0 : h->decoder.follow(h->s, slot, &how);
    node_id id = address ? vmg_node_at(h, address) : NO_NODE;
    return id == NO_NODE && how & VMG_REFERENCE_IS_INTERIOR ? vmg_node_holding(h, address, true)
                                                            : id;
}

static bool find_by_slot(heap *h, const vmg_slot *slot, node_id *subject) {
    char value[80];
    vmg_text text = VMG_TEXT(value);
    *subject = vmg_is_value(slot) || slot->missing ? followed(h, slot)
                                                   : vmg_node_holding(h, slot->word, true);
    if (*subject != NO_NODE)
        return true;
    vmg_print_slot(h->s, &text, slot);
    return vmg_refuse(h->s, "%s is %s, which is no object of the heap.", h->s->request->name,
                      value);
}

node_id vmg_node_with_part_at(heap *h, vmg_word address, vmg_object_part *part) {
    h->work = "Searching objects' parts";
    for (node_id id = 0; h->decoder.part && id < h->count && vmg_goes_on(h); id++) {
        vmg_object object = vmg_object_of(h, id);
        for (unsigned i = 0;
             !(object.flags & VMG_OBJECT_IS_FREE) && h->decoder.part(h->s, &object, i, part); i++)
            if (address - part->address < part->bytes)
                return id;
    }
    part->name = NULL;
    return NO_NODE;
}

node_id vmg_node_meant_by(heap *h, vmg_word word) {
    vmg_slot value = {.type = VMG_TYPE_VALUE, .word = word, .where = {.size = h->s->word_size}};
    node_id id = vmg_node_at(h, word);
    id = id == NO_NODE ? vmg_node_holding(h, word, true) : id;
    return id == NO_NODE && !vmg_has_tagged_values(h->s) ? followed(h, &value) : id;
}

static bool find_by_word(heap *h, vmg_word word, node_id *subject) {
    vmg_session *s = h->s;
    *subject = vmg_node_meant_by(h, word);
    if (*subject == NO_NODE)
        *subject = vmg_node_with_part_at(h, word, &(vmg_object_part){0});
    return *subject != NO_NODE ||
           vmg_refuse(s, "0x%llx is in no object of the heap%s.", word,
                      h->doubts || !vmg_knows_garbage(h) ? " that could be found" : "");
}

bool vmg_census_with_subject(heap *h, node_id *subject) {
    vmg_session *s = h->s;
    found_variable found;
    bool is_named = !vmg_wants(s, VMG_HAS_WORD);
    if ((is_named && !vmg_find_named(s, &found)) || !vmg_take_census(h, true) ||
        !(is_named ? find_by_slot(h, &found.slot, subject)
                   : find_by_word(h, s->request->word, subject)))
        return false;
    return !(h->nodes[*subject].flags & VMG_OBJECT_IS_FREE) ||
           vmg_refuse(s, "That is in the free block at 0x%llx.", h->nodes[*subject].address);
}
