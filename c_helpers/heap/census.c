/* Takes a census, and frees it. */
#include "heap/heap.h"

static bool counts_as_faulty(const heap *h, node_id id) {
    unsigned marks = h->nodes[id].marks;
    return marks & IS_BROKEN || (marks & HAS_FAULT && vmg_is_judged(h, id));
}

bool vmg_take_census(heap *h, bool with_graph) {
    vmg_session *s = h->s;
    /* A problem counts only once, so one that the query has already met may be the heap's. */
    vmg_word damage = s->found.caveat_count + s->found.failed_reads;
    h->work = "Finding objects";
    h->holder = NO_NODE;
    h->decoder.objects(s);
    h->enumerated = h->count;
    /* What lies past the damage would otherwise be reported once for each reference to it. */
    h->is_damaged = damage != s->found.problems_seen + s->found.failed_reads;
    h->doubts |= h->is_damaged ? VMG_HEAP_LACKS_OBJECTS : 0;
    if (vmg_halted(s) || !vmg_select_requested_engine(s, false) || !with_graph)
        return !vmg_halted(s);
    vmg_trace_heap(h);
    if (!vmg_halted(s) && h->guesses.count)
        vmg_confirm_guesses(h);
    if (!vmg_halted(s))
        vmg_find_parents(h);
    if (!vmg_halted(s))
        vmg_doubt_garbage(h);
    h->is_damaged = damage != s->found.problems_seen + s->found.failed_reads;
    for (node_id id = 0; h->has_marked_fault && id < h->count && !vmg_halted(s); id++) {
        if (counts_as_faulty(h, id))
            h->faulty_objects++;
        else if (h->nodes[id].marks & HAS_FAULT)
            h->nodes[id].marks &= ~HAS_FAULT;
    }
    return !vmg_halted(s);
}

void vmg_free_census(heap *h) {
    void *owned[] = {h->decoder_state, h->nodes,   h->types.items, h->edges.items,
                     h->roots.items,   h->parents, h->in_hand,     h->guesses.items};
    for (size_t i = 0; i < LENGTH(owned); i++)
        free(owned[i]);
    if (h->types_by_key)
        htab_delete(h->types_by_key);
    if (h->step_names)
        htab_delete(h->step_names);
    vmg_drop_index(h);
}
