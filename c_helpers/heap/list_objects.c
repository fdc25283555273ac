/* vm heap TYPE. */
#define _GNU_SOURCE
#include "heap/heap.h"

enum { INSTANCES_SHOWN = 20 };

/* By its whole name, or failing that by the end of one: Node for tree.Node. */
static size_t choose_types(const heap *h, const char *typed, bool *is_chosen) {
    size_t chosen = 0;
    for (int exactly = 1; exactly >= 0 && !chosen; exactly--) {
        for (size_t i = 0; i < h->types.count; i++) {
            const char *name = h->types.items[i]->name;
            is_chosen[i] = exactly ? vmg_same(typed, name) : vmg_name_match(typed, name) != 0;
            chosen += is_chosen[i];
        }
    }
    return chosen;
}

static int by_bytes(const void *a, const void *b, void *nodes) {
    const node *first = (const node *)nodes + *(const node_id *)a;
    const node *second = (const node *)nodes + *(const node_id *)b;
    if (first->bytes != second->bytes)
        return first->bytes < second->bytes ? 1 : -1;
    return (first->address > second->address) - (first->address < second->address);
}

static void list_instance(heap *h, node_id id) {
    if (vmg_json(h->s)) {
        vmg_json_open(h->s, NULL, "{");
        vmg_json_node(h, id);
        vmg_json_close(h->s, "}");
    } else {
        vmg_show_node(h, id);
        vmg_show_node_value(h, id);
        vmg_end_line(h->s);
    }
}

void vmg_list_instances(vmg_session *s) {
    heap *h = s->heap;
    ARRAY_OF(node_id) found = {NULL, 0};
    if (!vmg_take_census(h, true))
        return;
    bool *is_chosen = xcalloc(h->types.count + 1, sizeof *is_chosen);
    choose_types(h, s->request->name, is_chosen);
    for (node_id id = 0; id < h->count; id++)
        if (is_chosen[h->nodes[id].type] && vmg_is_in_census(&h->nodes[id]))
            PUSH(found) = id;
    free(is_chosen);
    if (found.count)
        qsort_r(found.items, found.count, sizeof *found.items, by_bytes, h->nodes);
    size_t shown = vmg_rows_to_show(s, found.count, INSTANCES_SHOWN);
    vmg_begin_list(s, "objects");
    if (!vmg_json(s) && found.count)
        vmg_show_node_heading(h, "Value");
    else if (!vmg_json(s))
        vmg_line(s, "No object has the type %s. `vm heap -all` lists the types.", s->request->name);
    for (size_t i = 0; i < shown && i < found.count && vmg_goes_on(h); i++)
        list_instance(h, found.items[i]);
    vmg_end_list(s);
    vmg_show_omitted(s, found.count - shown);
    vmg_list_completeness(h);
    free(found.items);
}
