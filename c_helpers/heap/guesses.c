/* Settles guessed references by reference counts. */
#include "heap/heap.h"

static void confirm_edges(const heap *h, uint32_t *edges, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (edges[i] & VMG_REFERENCE_IS_GUESS &&
            h->nodes[edges[i] >> EDGE_SHIFT].marks & GUESSES_ARE_RIGHT)
            edges[i] &= ~(uint32_t)VMG_REFERENCE_IS_GUESS;
}

/* If a count has no room for them all, nothing says which are right. */
void vmg_confirm_guesses(heap *h) {
    FOR_EACH(guess, h->guesses) {
        node *object = &h->nodes[*guess >> 1];
        object->surplus -= *guess & 1 && object->surplus > INT32_MIN;
    }
    FOR_EACH(guess, h->guesses)
        if (h->nodes[*guess >> 1].surplus >= 0)
            h->nodes[*guess >> 1].marks |= GUESSES_ARE_RIGHT;
    FOR_EACH(guess, h->guesses) {
        node *object = &h->nodes[*guess >> 1];
        object->surplus += *guess & 1 && !(object->marks & GUESSES_ARE_RIGHT);
    }
    confirm_edges(h, h->edges.items, h->edges.count);
    confirm_edges(h, h->roots.items, h->roots.count);
}

static bool doubt(heap *h, node_id id) {
    bool is_new = h->parents[id] == UNREACHED && !(h->nodes[id].marks & IS_GARBAGE_BY_GUESS);
    h->nodes[id].marks |= is_new ? IS_GARBAGE_BY_GUESS : 0;
    return is_new;
}

/* A child's borrowed pointer to a parent that only C code holds looks just like a cycle. */
void vmg_doubt_garbage(heap *h) {
    ARRAY_OF(node_id) pending = {NULL, 0};
    FOR_EACH(guess, h->guesses)
        if (*guess & 1 && doubt(h, *guess >> 1))
            PUSH(pending) = *guess >> 1;
    for (size_t i = 0; i < pending.count && vmg_goes_on(h); i++) {
        node_id id = pending.items[i];
        for (size_t at = h->nodes[id].first_edge; at < vmg_end_of_edges(h, id); at++) {
            uint32_t edge = h->edges.items[at];
            if (!(edge & VMG_REFERENCE_IS_WEAK) && doubt(h, edge >> EDGE_SHIFT))
                PUSH(pending) = edge >> EDGE_SHIFT;
        }
    }
    free(pending.items);
}
