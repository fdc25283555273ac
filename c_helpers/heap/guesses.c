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
