/* Finds each object's shortest path from the best kind of root that reaches it. */
#include "heap/heap.h"

typedef struct search {
    heap *h;
    node_id *queue;
    size_t head;
    size_t tail;
} search;

static inline void reach(search *b, node_id id, node_id parent, bool by_guess) {
    if (b->h->parents[id] != UNREACHED)
        return;
    b->h->parents[id] = parent;
    b->queue[b->tail++] = id;
    if (by_guess)
        b->h->nodes[id].marks |= IS_REACHED_BY_GUESS;
}

static void spread(search *b, unsigned ignored) {
    heap *h = b->h;
    while (b->head < b->tail && vmg_goes_on(h)) {
        node_id id = b->queue[b->head++];
        for (size_t at = h->nodes[id].first_edge, end = vmg_end_of_edges(h, id); at < end; at++)
            if (!(h->edges.items[at] & ignored))
                reach(b, h->edges.items[at] >> EDGE_SHIFT, id, !(ignored & VMG_REFERENCE_IS_GUESS));
    }
}

static void follow_guesses(search *b, size_t first, size_t end) {
    heap *h = b->h;
    for (size_t i = first; i < end; i++) {
        node_id id = b->queue[i];
        if (!(h->nodes[id].marks & HAS_GUESS))
            continue;
        for (size_t at = h->nodes[id].first_edge; at < vmg_end_of_edges(h, id); at++)
            if (!(h->edges.items[at] & VMG_REFERENCE_IS_WEAK))
                reach(b, h->edges.items[at] >> EDGE_SHIFT, id, true);
    }
}

static void start_from_roots(search *b, unsigned ignored) {
    FOR_EACH(root, b->h->roots)
        if (!(*root & ignored))
            reach(b, *root >> EDGE_SHIFT, FROM_ROOT, *root & VMG_REFERENCE_IS_GUESS);
}

static void start_from_outside(search *b, bool only_static) {
    for (node_id id = 0; id < b->h->count; id++)
        if (b->h->parents[id] == UNREACHED && vmg_is_held_outside(&b->h->nodes[id]) &&
            (!only_static || b->h->nodes[id].flags & VMG_OBJECT_IS_STATIC))
            reach(b, id, FROM_OUTSIDE, false);
}

void vmg_find_parents(heap *h) {
    enum { UNSURE = VMG_REFERENCE_IS_WEAK | VMG_REFERENCE_IS_GUESS };
    size_t size = (h->count + 1) * sizeof(node_id);
    search b = {h, xmalloc(size), 0, 0};
    h->work = "Finding paths";
    h->parents = memset(xmalloc(size), 0xff, size);
    start_from_roots(&b, UNSURE | VMG_REFERENCE_IS_INTERNAL);
    spread(&b, UNSURE);
    start_from_roots(&b, UNSURE);
    spread(&b, UNSURE);
    start_from_outside(&b, true);
    spread(&b, UNSURE);
    /* A guess says more than "C code holds it". */
    if (b.tail < h->count) {
        size_t sure = b.tail;
        start_from_roots(&b, VMG_REFERENCE_IS_WEAK);
        follow_guesses(&b, 0, sure);
        spread(&b, VMG_REFERENCE_IS_WEAK);
    }
    size_t first_outside = b.tail;
    start_from_outside(&b, false);
    spread(&b, UNSURE);
    follow_guesses(&b, first_outside, b.tail);
    spread(&b, VMG_REFERENCE_IS_WEAK);
    free(b.queue);
}
