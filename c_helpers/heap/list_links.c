/* vm why and vm referrers, and the references that vm graph draws from an object. */
#include "heap/heap.h"

enum { LINKS_SHOWN = 20, STEP_COLUMN = 30 };

static void show_hop(heap *h, const hop *each) {
    vmg_session *s = h->s;
    vmg_show_node(h, each->target);
    vmg_show_styled(s, VMG_STYLE_VARIABLE, each->step);
    if (each->repeats > 1)
        vmg_say(s, ", %llu times", each->repeats);
    vmg_put(s, *each->step ? " = " : "");
    vmg_show_node_value(h, each->target);
    vmg_end_line(s);
}

static void list_hop(heap *h, const heap_path *path, const hop *each) {
    vmg_session *s = h->s;
    vmg_word skipped = each == path->hops.items + path->gap ? path->left_out : 0;
    if (!vmg_json(s)) {
        vmg_show_omitted(s, skipped);
        show_hop(h, each);
        return;
    }
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "step", each->step);
    vmg_json_count(s, "repeats", each->repeats);
    vmg_json_count(s, "skipped", skipped);
    vmg_json_node(h, each->target);
    vmg_json_close(s, "}");
}

static void show_root(heap *h, const heap_path *path, node_id subject, const char *expression) {
    vmg_session *s = h->s;
    if (!path->hops.count) {
        vmg_line(s, "%s the %s at 0x%llx%s.",
                 vmg_knows_garbage(h) ? "Nothing live refers to" : "No known root leads to",
                 vmg_type_of(h, subject), h->nodes[subject].address,
                 vmg_knows_garbage(h) ? ": it is garbage" : "");
        if (path->is_guess)
            vmg_line(s, "This is a guess: a word of a C type was taken for a counted reference. If "
                        "it is borrowed, C code holds the object. If the collector does not see "
                        "it, the object has leaked.");
        return;
    }
    const char *variable = path->hops.items->step;
    if (*variable)
        vmg_line(s, "%s", expression);
    vmg_line(s, "%s is %s.", *variable ? variable : "The first object", path->root);
    if (path->is_guess)
        vmg_line(s, "This is a guess: a word on the path may be stale.");
    vmg_show_node_heading(h, "Step");
}

void vmg_list_why(vmg_session *s) {
    heap *h = s->heap;
    node_id subject;
    char expression[2048];
    vmg_text text = VMG_TEXT(expression);
    if (!vmg_census_with_subject(h, &subject))
        return;
    heap_path path = vmg_path_to(h, subject, vmg_wants(s, VMG_ALL));
    vmg_print_expression(&text, &path);
    s->output->omitted = path.left_out;
    vmg_begin_list(s, "path");
    if (!vmg_json(s))
        show_root(h, &path, subject, expression);
    FOR_EACH(each, path.hops)
        list_hop(h, &path, each);
    vmg_end_list(s);
    if (vmg_json(s)) {
        vmg_json_string(s, "root", path.root);
        vmg_json_string(s, "expression", expression);
        vmg_json_bool(s, "guess", path.is_guess);
        vmg_json_open(s, "object", "{");
        vmg_json_node(h, subject);
        vmg_json_close(s, "}");
    }
    vmg_list_completeness(h);
    vmg_free_path(&path);
}

typedef struct link_list {
    node_id subject;
    node_id holder;
    size_t seen;
    size_t most;
} link_list;

static bool leads_to_subject(heap *h, const reference *r, void *context) {
    link_list *links = context;
    (void)h;
    return r->target == links->subject && links->seen++ < links->most;
}

static bool leads_anywhere(heap *h, const reference *r, void *context) {
    link_list *links = context;
    (void)h;
    return r->target != NO_NODE && links->seen++ < links->most;
}

static const char *strength_of(const reference *r) {
    return r->how & VMG_REFERENCE_IS_WEAK    ? "weak"
           : r->how & VMG_REFERENCE_IS_GUESS ? "guess"
                                             : "strong";
}

static void list_link(heap *h, const reference *r, void *context) {
    const link_list *links = context;
    vmg_session *s = h->s;
    node_id other = links->holder == NO_NODE ? r->target : links->holder;
    bool is_root = other == FROM_ROOT;
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        if (is_root)
            vmg_json_string(s, "root", r->explanation);
        else
            vmg_json_node(h, other);
        vmg_json_string(s, "step", r->name);
        vmg_json_string(s, "strength", strength_of(r));
        vmg_json_close(s, "}");
        return;
    }
    if (is_root) {
        vmg_put(s, "root");
        vmg_pad_to(s, STEP_COLUMN);
    } else {
        vmg_show_node(h, other);
    }
    vmg_show_styled(s, VMG_STYLE_VARIABLE, r->name);
    if (r->how & (VMG_REFERENCE_IS_WEAK | VMG_REFERENCE_IS_GUESS))
        vmg_say(s, " (%s)", strength_of(r));
    vmg_put(s, !*r->name ? "" : is_root ? ", " : " of ");
    if (is_root)
        vmg_show(s, r->explanation);
    else
        vmg_show_node_value(h, other);
    vmg_end_line(s);
}

static size_t edges_to(const uint32_t *edges, size_t first, size_t end, node_id target) {
    size_t count = 0;
    for (size_t at = first; at < end; at++)
        count += edges[at] >> EDGE_SHIFT == target;
    return count;
}

static void end_links(heap *h, const link_list *links) {
    size_t left_out = links->seen > links->most ? links->seen - links->most : 0;
    vmg_end_list(h->s);
    h->s->output->omitted += left_out;
    vmg_show_omitted(h->s, left_out);
}

static size_t most_links(vmg_session *s) {
    size_t most = vmg_rows_to_show(s, SIZE_MAX, LINKS_SHOWN);
    s->output->omitted = 0;
    return most;
}

static void json_subject(heap *h, node_id subject) {
    if (!vmg_json(h->s))
        return;
    vmg_json_open(h->s, "object", "{");
    vmg_json_node(h, subject);
    vmg_json_close(h->s, "}");
}

void vmg_list_referrers(vmg_session *s) {
    heap *h = s->heap;
    link_list links = {.holder = FROM_ROOT, .most = most_links(s)};
    listener to = {leads_to_subject, list_link, &links};
    if (!vmg_census_with_subject(h, &links.subject))
        return;
    size_t from_roots = edges_to(h->roots.items, 0, h->roots.count, links.subject);
    bool is_held = from_roots || edges_to(h->edges.items, 0, h->edges.count, links.subject);
    int32_t surplus = h->nodes[links.subject].surplus;
    vmg_begin_list(s, "roots");
    if (!vmg_json(s) && is_held)
        vmg_show_node_heading(h, "Held by");
    else if (!vmg_json(s))
        vmg_line(s, "No object or root that was found refers to it.");
    if (from_roots)
        vmg_listen(h, FROM_ROOT, &to);
    end_links(h, &links);
    vmg_begin_list(s, "objects");
    for (links.holder = links.seen = 0; links.holder < h->count && vmg_goes_on(h); links.holder++) {
        size_t count = edges_to(h->edges.items, h->nodes[links.holder].first_edge,
                                vmg_end_of_edges(h, links.holder), links.subject);
        if (count && links.seen < links.most)
            vmg_listen(h, links.holder, &to);
        else
            links.seen += count;
    }
    end_links(h, &links);
    json_subject(h, links.subject);
    if (surplus > 0 && !(h->nodes[links.subject].flags & VMG_OBJECT_IS_STATIC))
        vmg_note(s,
                 "its reference count is %d more than the references found: C code holds it "
                 "too, or a layout that is not known",
                 surplus);
    vmg_list_completeness(h);
}

void vmg_list_referents(vmg_session *s) {
    heap *h = s->heap;
    link_list links = {.holder = NO_NODE, .most = most_links(s)};
    if (!vmg_census_with_subject(h, &links.subject))
        return;
    vmg_begin_list(s, "objects");
    vmg_listen(h, links.subject, &(listener){leads_anywhere, list_link, &links});
    end_links(h, &links);
    json_subject(h, links.subject);
    vmg_list_completeness(h);
}
