/* vm check -heap: each fault, with its holder and that one's path from a root. */
#include "heap/heap.h"

typedef struct fault_list {
    ARRAY_OF(reference) found;
    vmg_word beyond; /* those that there would be no room to list */
} fault_list;

static bool has_room(const vmg_session *s) {
    return s->found.problem_count < MAX_PROBLEMS;
}

static bool is_faulty(heap *h, const reference *r, void *context) {
    fault_list *faults = context;
    if (h->holder != FROM_ROOT && !r->is_of_object && !vmg_is_judged(h, h->holder))
        return false;
    bool fits = faults->found.count + h->s->found.problem_count < MAX_PROBLEMS;
    faults->beyond += *r->fault && !fits;
    return *r->fault && fits;
}

static void keep_fault(heap *h, const reference *r, void *context) {
    (void)h;
    PUSH(((fault_list *)context)->found) = *r;
}

static bool is_changing(heap *h, node_id id) {
    vmg_object object = vmg_object_of(h, id);
    long long selected = vmg_selection(h->s)->number;
    bool found = h->decoder.is_changing(h->s, &object);
    if (vmg_selection(h->s)->number != selected)
        vmg_select_requested_engine(h->s, false);
    return found;
}

/* `how` has the flags of the reference at fault. */
static void announce(vmg_session *s, vmg_word address, const char *message, unsigned how) {
    if (how & VMG_REFERENCE_MAY_BE_MEANT)
        vmg_note(s, "%s", message);
    else if (how & VMG_REFERENCE_MAY_BE_HALF_WRITTEN)
        vmg_note(s, "unless a thread is halfway through a change, %s", message);
    else
        vmg_problem(s, address, "%s", message);
}

/* `step` is the reference at fault, if one is. */
static void report(heap *h, node_id id, const char *step, const char *fault, unsigned how) {
    char message[sizeof h->s->found.problems->message];
    vmg_text text = VMG_TEXT(message);
    if (step)
        vmg_print(&text, "%s of ", *step ? step : "a reference");
    vmg_print_node(h, &text, id);
    vmg_print(&text, " %s; that is ", fault);
    vmg_print_path(h, &text, id);
    announce(h->s, h->nodes[id].address, message, how);
}

static void report_root(vmg_session *s, const reference *r) {
    char message[sizeof s->found.problems->message];
    vmg_text text = VMG_TEXT(message);
    vmg_print(&text, *r->name ? "%s, %s, %s" : "%s%s %s", r->name, r->explanation, r->fault);
    vmg_mark_cut(&text);
    announce(s, r->address, message, r->how);
}

static void report_references(heap *h, node_id holder) {
    fault_list faults = {{NULL, 0}, 0};
    bool may_be_passing = holder != FROM_ROOT && is_changing(h, holder);
    vmg_listen(h, holder, &(listener){is_faulty, keep_fault, &faults});
    FOR_EACH(r, faults.found) {
        r->how |= may_be_passing ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0;
        if (holder == FROM_ROOT)
            report_root(h->s, r);
        else
            report(h, holder, r->is_of_object ? NULL : r->name, r->fault, r->how);
        if (may_be_passing)
            break;
    }
    h->s->found.problems_seen += may_be_passing ? 0 : faults.beyond;
    free(faults.found.items);
}

static bool is_undercounted(const heap *h, node_id id) {
    return h->nodes[id].surplus < 0 && !(h->doubts & VMG_HEAP_IS_UNSETTLED);
}

/* Only the first on a path: what it holds is unmarked for the same reason. */
static bool is_left_unmarked(const heap *h, node_id id) {
    node_id parent = h->parents[id];
    return h->nodes[id].flags & VMG_OBJECT_IS_DOOMED && parent != UNREACHED &&
           !(h->nodes[id].marks & IS_REACHED_BY_GUESS) && !(h->doubts & VMG_HEAP_IS_UNSETTLED) &&
           (parent >= FROM_OUTSIDE || !(h->nodes[parent].flags & VMG_OBJECT_IS_DOOMED));
}

/* A holder that is being changed may list it twice, or not have counted it yet. */
static bool has_changing_holder(heap *h, node_id id) {
    for (node_id holder = 0; holder < h->count; holder++) {
        size_t at = h->nodes[holder].first_edge;
        size_t end = vmg_end_of_edges(h, holder);
        while (at < end && h->edges.items[at] >> EDGE_SHIFT != id)
            at++;
        if (at < end && is_changing(h, holder))
            return true;
    }
    return false;
}

static void report_object(heap *h, node_id id) {
    char fault[160];
    vmg_text text = VMG_TEXT(fault);
    if (h->nodes[id].marks & HAS_FAULT)
        report_references(h, id);
    if (is_left_unmarked(h, id))
        report(h, id, NULL, "is reachable, but was left unmarked, and will be freed", 0);
    if (!is_undercounted(h, id))
        return;
    vmg_print(&text, "has a reference count that is %lld below the references found",
              -(long long)h->nodes[id].surplus);
    bool may_be_passing = is_changing(h, id) || has_changing_holder(h, id);
    report(h, id, NULL, fault, may_be_passing ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0);
}

static bool is_suspect(const heap *h, node_id id) {
    return h->nodes[id].marks & HAS_FAULT || is_undercounted(h, id) || is_left_unmarked(h, id);
}

/* What is live comes first, since the list is cut. */
static void report_objects(heap *h) {
    enum { MOST_LOOKED_AT = 4 * MAX_PROBLEMS };
    ARRAY_OF(node_id) suspects = {NULL, 0};
    for (int is_dead = 0; is_dead <= 1; is_dead++) {
        for (node_id id = 0; id < h->count; id++) {
            if ((h->parents[id] == UNREACHED) != is_dead || !is_suspect(h, id))
                continue;
            if (suspects.count == MOST_LOOKED_AT) {
                h->s->found.problems_seen++;
                continue;
            }
            PUSH(suspects) = id;
            vmg_expect_path(h, id);
        }
    }
    FOR_EACH(id, suspects) {
        if (has_room(h->s) && !vmg_halted(h->s))
            report_object(h, *id);
        else
            h->s->found.problems_seen++;
    }
    free(suspects.items);
}

void vmg_list_heap_checks(vmg_session *s) {
    heap *h = s->heap;
    vmg_word objects = 0;
    h->is_checking = true;
    if (!vmg_select_requested_engine(s, false) || !vmg_take_census(h, true))
        return;
    check_counts counts = vmg_check_every_engine(s);
    if (s->refused || !vmg_select_requested_engine(s, false))
        return;
    h->work = "Naming faults";
    if (h->roots_have_fault)
        report_references(h, FROM_ROOT);
    report_objects(h);
    for (node_id id = 0; id < h->count; id++)
        objects += vmg_is_in_census(&h->nodes[id]);
    vmg_settle_findings(s);
    vmg_begin_document(s);
    if (vmg_json(s)) {
        vmg_json_count(s, "objects", objects);
        vmg_json_count(s, "references", h->edges.count + h->roots.count);
        vmg_list_completeness(h);
    } else {
        vmg_line(s, "The heap has %llu objects and %llu references%s.", objects,
                 (vmg_word)h->edges.count + h->roots.count,
                 h->is_damaged || h->doubts ? " that could be found" : "");
    }
    vmg_list_check_counts(s, &counts);
}
