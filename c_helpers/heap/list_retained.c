/* vm heap -retained: the objects whose freeing would free the most. */
#define _GNU_SOURCE
#include "heap/heap.h"

enum { OWNERS_SHOWN = 15, MOSTLY_PERCENT = 70 };

typedef struct ownership {
    heap *h;
    dominator_tree tree;
    vmg_word *bytes; /* by position in the tree, as the next are */
    uint32_t *objects;
    node_id *heaviest; /* of those that it alone dominates; 0 if none */
} ownership;

static node_id next_root(const heap *h, uint32_t *cursor) {
    while (*cursor < h->roots.count) {
        uint32_t edge = h->roots.items[(*cursor)++];
        if (!(edge & VMG_REFERENCE_IS_WEAK) &&
            (!(edge & VMG_REFERENCE_IS_GUESS) ||
             h->nodes[edge >> EDGE_SHIFT].marks & IS_REACHED_BY_GUESS))
            return edge >> EDGE_SHIFT;
    }
    while (*cursor - h->roots.count < h->count) {
        node_id id = (node_id)((*cursor)++ - h->roots.count);
        if (vmg_is_held_outside(&h->nodes[id]))
            return id;
    }
    return NO_NODE;
}

/* A word that may be stale shares no ownership with a reference that is certain. */
static node_id next_owned(void *context, node_id from, uint32_t *cursor) {
    const heap *h = context;
    if (from == h->count)
        return next_root(h, cursor);
    for (size_t first = h->nodes[from].first_edge; first + *cursor < vmg_end_of_edges(h, from);) {
        uint32_t edge = h->edges.items[first + (*cursor)++];
        bool is_unsure =
            edge & VMG_REFERENCE_IS_GUESS || h->nodes[from].marks & IS_REACHED_BY_GUESS;
        if (!(edge & VMG_REFERENCE_IS_WEAK) &&
            (!is_unsure || h->nodes[edge >> EDGE_SHIFT].marks & IS_REACHED_BY_GUESS))
            return edge >> EDGE_SHIFT;
    }
    return NO_NODE;
}

static bool heap_goes_on(void *context) {
    return vmg_goes_on(context);
}

static void add_up(ownership *o) {
    o->bytes = xcalloc(o->tree.count, sizeof *o->bytes);
    o->objects = xcalloc(o->tree.count, sizeof *o->objects);
    o->heaviest = xcalloc(o->tree.count, sizeof *o->heaviest);
    for (node_id at = o->tree.count - 1; at > 0; at--) {
        const node *object = &o->h->nodes[o->tree.node[at]];
        node_id above = o->tree.dominator[at];
        o->bytes[at] += vmg_is_in_census(object) ? (vmg_word)object->bytes : 0;
        o->objects[at] += vmg_is_in_census(object);
        o->bytes[above] += o->bytes[at];
        o->objects[above] += o->objects[at];
        if (!o->heaviest[above] || o->bytes[at] > o->bytes[o->heaviest[above]])
            o->heaviest[above] = at;
    }
}

/* Where its bytes spread out. Along a linked list that is the first link, not one of many alike. */
static node_id bulk_of(const ownership *o, node_id owner) {
    node_id at = owner;
    for (node_id next;
         (next = o->heaviest[at]) && o->bytes[next] >= o->bytes[owner] / 100 * MOSTLY_PERCENT &&
         o->bytes[next] > o->bytes[owner] / 2;
         at = next) {
        node_id beyond = o->heaviest[next];
        uint32_t type = o->h->nodes[o->tree.node[at]].type;
        if (beyond && type == o->h->nodes[o->tree.node[next]].type &&
            type == o->h->nodes[o->tree.node[beyond]].type)
            break;
    }
    return at;
}

static int by_retained(const void *a, const void *b, void *context) {
    const vmg_word *bytes = context;
    node_id first = *(const node_id *)a;
    node_id second = *(const node_id *)b;
    if (bytes[first] != bytes[second])
        return bytes[first] < bytes[second] ? 1 : -1;
    return (first > second) - (first < second);
}

static void describe_owner(const ownership *o, node_id at, const char *before) {
    vmg_session *s = o->h->s;
    node_id id = o->tree.node[at];
    char path[768];
    vmg_text text = VMG_TEXT(path);
    vmg_print_path(o->h, &text, id);
    if (vmg_json(s)) {
        vmg_json_node(o->h, id);
        vmg_json_count(s, "retained_bytes", o->bytes[at]);
        vmg_json_count(s, "retained_count", o->objects[at]);
        vmg_json_string(s, "path", path);
    } else {
        vmg_line(s, "%13llu %10u  %s%s at 0x%llx: %s", o->bytes[at], o->objects[at], before,
                 vmg_type_of(o->h, id), o->h->nodes[id].address, path);
    }
}

static void list_owner(const ownership *o, node_id at) {
    vmg_session *s = o->h->s;
    node_id bulk = bulk_of(o, at);
    if (vmg_json(s))
        vmg_json_open(s, NULL, "{");
    describe_owner(o, at, "");
    if (bulk != at && vmg_json(s))
        vmg_json_open(s, "mostly_in", "{");
    if (bulk != at)
        describe_owner(o, bulk, "  mostly in the ");
    if (vmg_json(s))
        vmg_json_close(s, bulk != at ? "}}" : "}");
}

static void list_owned_by(const ownership *o, node_id top) {
    vmg_session *s = o->h->s;
    ARRAY_OF(node_id) owners = {NULL, 0};
    for (node_id at = top + 1; at < o->tree.count; at++)
        if (o->tree.dominator[at] == top && o->bytes[at])
            PUSH(owners) = at;
    if (owners.count)
        qsort_r(owners.items, owners.count, sizeof *owners.items, by_retained, o->bytes);
    size_t most = s->request->count > 0 || vmg_wants(s, VMG_ALL) ? owners.count : OWNERS_SHOWN;
    size_t shown = vmg_rows_to_show(s, most < owners.count ? most : owners.count, OWNERS_SHOWN);
    s->output->omitted = owners.count - shown;
    for (size_t i = 0; i < shown && i < owners.count; i++) {
        vmg_expect_path(o->h, o->tree.node[owners.items[i]]);
        vmg_expect_path(o->h, o->tree.node[bulk_of(o, owners.items[i])]);
    }
    vmg_begin_document(s);
    if (!vmg_json(s))
        vmg_line(s, "     Retained    Objects  Owner");
    else if (top)
        vmg_json_open(s, "object", "{");
    if (top)
        describe_owner(o, top, "all of the ");
    if (top && vmg_json(s))
        vmg_json_close(s, "}");
    vmg_begin_list(s, "owners");
    for (size_t i = 0; i < shown && i < owners.count && vmg_goes_on(o->h); i++)
        list_owner(o, owners.items[i]);
    vmg_end_list(s);
    vmg_show_omitted(s, owners.count - shown);
    free(owners.items);
}

void vmg_list_retained(vmg_session *s) {
    heap *h = s->heap;
    node_id subject = NO_NODE;
    node_id top = 0;
    bool has_subject = *s->request->name || vmg_wants(s, VMG_HAS_WORD);
    if (!(has_subject ? vmg_census_with_subject(h, &subject) : vmg_take_census(h, true)))
        return;
    if (has_subject && h->parents[subject] == UNREACHED) {
        vmg_refuse(s, "No root leads to it, so it retains nothing.");
        return;
    }
    h->work = "Finding owners";
    vmg_drop_index(h);
    ownership o = {
        .h = h, .tree = vmg_dominators(&(digraph){(node_id)h->count, next_owned, heap_goes_on, h})};
    if (!o.tree.count)
        return;
    add_up(&o);
    while (has_subject && top + 1 < o.tree.count && o.tree.node[top] != subject)
        top++;
    list_owned_by(&o, top);
    vmg_list_completeness(h);
    void *owned[] = {o.tree.node, o.tree.dominator, o.bytes, o.objects, o.heaviest};
    for (size_t i = 0; i < LENGTH(owned); i++)
        free(owned[i]);
}
