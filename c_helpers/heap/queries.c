/* The heap's queries by name. */
#include "heap/queries.h"

#include "heap/heap.h"

static const struct {
    const char *name;
    lister *listing;
} heap_queries[] = {
    {"heap", vmg_list_census},
    {"instances", vmg_list_instances},
    {"where", vmg_list_holder},
    {"why", vmg_list_why},
    {"referrers", vmg_list_referrers},
    {"referents", vmg_list_referents},
    {"retained", vmg_list_retained},
    {"check-heap", vmg_list_heap_checks},
    {"heap-snapshot", vmg_write_heap_snapshot},
};

typedef struct heap_query {
    heap heap;
    lister *listing;
} heap_query;

#define OR_DESCRIBED(callback) own.callback ? own.callback : vmg_described_heap()->callback

static const vmg_heap_decoder *own_decoder(vmg_session *s) {
    const item *named = s->described->first[VMG_ITEM_DECODER];
    return named ? s->environment->find_extension(VMG_RECORD_HEAP_DECODER, named->name) : NULL;
}

bool vmg_has_heap(vmg_session *s) {
    return own_decoder(s) || vmg_describes_heap(s);
}

static void list_with_decoder(vmg_session *s) {
    heap_query *query = (heap_query *)s->heap;
    const vmg_heap_decoder *found = own_decoder(s);
    vmg_heap_decoder own = {.size = 0};
    if (!vmg_has_heap(s)) {
        if (query->listing == vmg_list_holder)
            vmg_list_owner(s);
        else
            vmg_refuse(s, "Runtime %s does not describe its heap.", s->described->record->name);
        return;
    }
    if (found)
        copy_bytes(&own, found, found->size < sizeof own ? found->size : sizeof own);
    s->heap->decoder = (vmg_heap_decoder){sizeof own,
                                          OR_DESCRIBED(objects),
                                          OR_DESCRIBED(discover),
                                          OR_DESCRIBED(references),
                                          OR_DESCRIBED(roots),
                                          OR_DESCRIBED(follow),
                                          OR_DESCRIBED(type_name),
                                          OR_DESCRIBED(value),
                                          OR_DESCRIBED(is_changing),
                                          own.hold,
                                          own.leaves_out,
                                          own.part};
    heap_pages *pages = vmg_open_pages(s);
    query->listing(s);
    vmg_close_pages(pages);
}

bool vmg_run_heap_query(vmg_session *s, vmg_status *status) {
    for (size_t i = 0; i < LENGTH(heap_queries); i++) {
        if (!vmg_same(s->request->query, heap_queries[i].name))
            continue;
        heap_query query = {{.s = s}, heap_queries[i].listing};
        s->heap = &query.heap;
        *status = vmg_run_listing(s, list_with_decoder, PREFERS_ENGINE);
        vmg_free_census(&query.heap);
        s->heap = NULL;
        return true;
    }
    return false;
}

void vmg_list_heap(vmg_session *s) {
    heap_query query = {{.s = s}, vmg_list_census};
    s->heap = &query.heap;
    if (vmg_select_requested_engine(s, false))
        list_with_decoder(s);
    vmg_free_census(&query.heap);
    s->heap = NULL;
}
