/* Names the reference by which an object's parent, or a root, holds it.
 *
 * That takes a pass over the parent. A wide one is passed over once for all the paths that are
 * expected, and the names are kept. */
#include "heap/heap.h"

enum { WIDEST_SEARCHED_AGAIN = 32, NO_RANK = 3 };

typedef struct kept_step {
    node_id target;
    unsigned rank; /* of the best reference so far: lower is better */
    unsigned how;
    char *name;
    char *explanation;
} kept_step;

static hashval_t hash_step(const void *step) {
    return ((const kept_step *)step)->target;
}

static int is_same_step(const void *a, const void *b) {
    return ((const kept_step *)a)->target == ((const kept_step *)b)->target;
}

static void free_step(void *step) {
    free(((kept_step *)step)->name);
    free(((kept_step *)step)->explanation);
    free(step);
}

static kept_step *kept_for(heap *h, node_id id) {
    kept_step wanted = {.target = id, .rank = NO_RANK};
    if (!h->step_names)
        h->step_names = htab_create(64, hash_step, is_same_step, free_step);
    void **entry = htab_find_slot(h->step_names, &wanted, INSERT);
    if (!*entry)
        *entry = xmemdup(&wanted, sizeof wanted, sizeof wanted);
    return *entry;
}

static unsigned rank_of(const reference *r) {
    return r->how & VMG_REFERENCE_IS_WEAK       ? NO_RANK
           : r->how & VMG_REFERENCE_IS_GUESS    ? 2
           : r->how & VMG_REFERENCE_IS_INTERNAL ? 1
                                                : 0;
}

/* `only` is the one target that is wanted, or null for all that are expected. */
static bool is_better_step(heap *h, const reference *r, void *only) {
    if (r->target == NO_NODE || (only && r->target != *(node_id *)only))
        return false;
    return h->nodes[r->target].marks & PATH_IS_WANTED && h->parents[r->target] == h->holder &&
           rank_of(r) < kept_for(h, r->target)->rank;
}

static void keep_step(heap *h, const reference *r, void *only) {
    kept_step *step = kept_for(h, r->target);
    (void)only;
    free(step->name);
    free(step->explanation);
    *step = (kept_step){r->target, rank_of(r), r->how, xstrdup(r->name), xstrdup(r->explanation)};
}

void vmg_expect_path(heap *h, node_id id) {
    for (; id < FROM_OUTSIDE && !(h->nodes[id].marks & PATH_IS_WANTED); id = h->parents[id])
        h->nodes[id].marks |= PATH_IS_WANTED;
}

last_step vmg_last_step(heap *h, node_id id) {
    node_id parent = h->parents[id];
    bool is_wide =
        parent == FROM_ROOT ||
        vmg_end_of_edges(h, parent) - h->nodes[parent].first_edge > WIDEST_SEARCHED_AGAIN;
    const kept_step *kept = kept_for(h, id);
    if (!kept->name)
        vmg_listen(h, parent, &(listener){is_better_step, keep_step, is_wide ? NULL : &id});
    last_step step = {.target = id, .how = kept->how};
    COPY(step.name, kept->name ? kept->name : "");
    COPY(step.explanation, kept->name ? kept->explanation : "");
    if (!is_wide)
        htab_remove_elt(h->step_names, &(kept_step){.target = id});
    return step;
}
