/* The heap in the .heapsnapshot format of Chrome's DevTools.
 *
 * Its first node is the root of all, and its second holds the roots. DevTools reads the keys in the
 * order that they have here, and takes the file's last bracket for the end of the strings. */
#include "heap/heap.h"

enum { NODE_FIELDS = 6, SYNTHETIC_NODES = 2 };
enum { NODE_HIDDEN = 0, NODE_OBJECT = 3, NODE_SYNTHETIC = 9 };
enum { EDGE_ELEMENT = 1, EDGE_PROPERTY = 2, EDGE_INTERNAL = 3, EDGE_WEAK = 6 };

static const char meta[] =
    "\"meta\": {\"node_fields\": [\"type\", \"name\", \"id\", \"self_size\", \"edge_count\", "
    "\"trace_node_id\"], \"node_types\": [[\"hidden\", \"array\", \"string\", \"object\", "
    "\"code\", \"closure\", \"regexp\", \"number\", \"native\", \"synthetic\"], \"string\", "
    "\"number\", \"number\", \"number\", \"number\"], \"edge_fields\": [\"type\", "
    "\"name_or_index\", \"to_node\"], \"edge_types\": [[\"context\", \"element\", \"property\", "
    "\"internal\", \"hidden\", \"shortcut\", \"weak\"], \"string_or_number\", \"node\"], "
    "\"trace_function_info_fields\": [], \"trace_node_fields\": [], "
    "\"location_fields\": [\"object_index\", \"script_id\", \"line\", \"column\"]}";

typedef struct numbered_text {
    size_t number;
    char text[];
} numbered_text;

typedef struct snapshot {
    heap *h;
    htab_t known;
    ARRAY_OF(numbered_text *) texts;
    vmg_word written; /* edges */
    size_t due;       /* of the node that is being written */
} snapshot;

static hashval_t hash_numbered(const void *each) {
    return htab_hash_string(((const numbered_text *)each)->text);
}

static int has_text(const void *each, const void *text) {
    return vmg_same(((const numbered_text *)each)->text, text);
}

static vmg_word number_of_text(snapshot *w, const char *text) {
    void **entry = htab_find_slot_with_hash(w->known, text, htab_hash_string(text), INSERT);
    if (!*entry) {
        size_t size = vmg_length(text) + 1;
        numbered_text *added = xmalloc(sizeof *added + size);
        added->number = w->texts.count;
        copy_bytes(added->text, text, size);
        *entry = PUSH(w->texts) = added;
    }
    return ((numbered_text *)*entry)->number;
}

static void write_edge(snapshot *w, unsigned type, vmg_word name, size_t to) {
    if (!w->due)
        return;
    w->due--;
    vmg_say(w->h->s, w->written++ ? ",%u,%llu,%llu" : "%u,%llu,%llu", type, name,
            (vmg_word)to * NODE_FIELDS);
}

static bool has_target(heap *h, const reference *r, void *context) {
    (void)h, (void)context;
    return r->target != NO_NODE;
}

static void write_reference(heap *h, const reference *r, void *context) {
    char name[sizeof r->name + sizeof r->explanation + 4];
    vmg_text text = VMG_TEXT(name);
    char *end = NULL;
    bool is_weak = r->how & VMG_REFERENCE_IS_WEAK;
    bool is_numbered = r->name[0] == '[' && r->name[1] >= '0' && r->name[1] <= '9';
    unsigned long index = is_numbered ? strtoul(r->name + 1, &end, 10) : 0;
    size_t to = r->target + SYNTHETIC_NODES;
    (void)h;
    if (is_numbered && vmg_same(end, "]") && index <= INT32_MAX && !is_weak) {
        write_edge(context, EDGE_ELEMENT, index, to);
        return;
    }
    vmg_print(&text, *r->name && *r->explanation ? "%s, %s" : "%s%s", r->name + (*r->name == '.'),
              r->explanation);
    unsigned type = is_weak ? EDGE_WEAK : *r->name == '<' ? EDGE_INTERNAL : EDGE_PROPERTY;
    write_edge(context, type, number_of_text(context, name), to);
}

static size_t count_edges(const heap *h, node_id id) {
    return vmg_end_of_edges(h, id) - h->nodes[id].first_edge;
}

static size_t count_held_outside(const heap *h) {
    size_t count = 0;
    for (node_id id = 0; id < h->count; id++)
        count += vmg_is_held_outside(&h->nodes[id]);
    return count;
}

/* The nodes have promised how many there are, whatever the decoder says the second time. */
static void write_named(snapshot *w, node_id holder, const uint32_t *edges, size_t count) {
    w->due = count;
    if (count)
        vmg_listen(w->h, holder, &(listener){has_target, write_reference, w});
    while (w->due)
        write_edge(w, EDGE_INTERNAL, number_of_text(w, "<unnamed>"),
                   (edges[count - w->due] >> EDGE_SHIFT) + SYNTHETIC_NODES);
}

static void write_edges(snapshot *w) {
    heap *h = w->h;
    w->due = 1;
    write_edge(w, EDGE_PROPERTY, number_of_text(w, "roots"), 1);
    write_named(w, FROM_ROOT, h->roots.items, h->roots.count);
    w->due = h->count;
    for (node_id id = 0; id < h->count; id++)
        if (vmg_is_held_outside(&h->nodes[id]))
            write_edge(w, EDGE_INTERNAL, number_of_text(w, "static, or held by C code"),
                       id + SYNTHETIC_NODES);
    for (node_id id = 0; id < h->count && vmg_goes_on(h); id++)
        if (count_edges(h, id))
            write_named(w, id, h->edges.items + h->nodes[id].first_edge, count_edges(h, id));
}

/* Ids are odd, as V8's own are. An address would not fit in their 32 bits. */
static void write_node(snapshot *w, size_t position, unsigned type, const char *name,
                       vmg_word bytes, vmg_word edges) {
    vmg_say(w->h->s, "%s%u,%llu,%llu,%llu,%llu,0", position ? "," : "", type,
            number_of_text(w, name), 2 * (vmg_word)position + 1,
            bytes < UINT32_MAX ? bytes : UINT32_MAX, edges);
}

static void write_nodes(snapshot *w, size_t roots) {
    heap *h = w->h;
    write_node(w, 0, NODE_SYNTHETIC, "", 0, 1);
    write_node(w, 1, NODE_OBJECT, "(roots)", 0, roots);
    for (node_id id = 0; id < h->count && vmg_goes_on(h); id++) {
        const node *object = &h->nodes[id];
        bool is_free = object->flags & VMG_OBJECT_IS_FREE;
        write_node(w, id + SYNTHETIC_NODES, is_free ? NODE_HIDDEN : NODE_OBJECT,
                   is_free ? "(free)" : vmg_type_of(h, id),
                   vmg_is_in_census(object) ? (vmg_word)object->bytes : 0, count_edges(h, id));
    }
}

static void write_header(heap *h, size_t roots) {
    vmg_session *s = h->s;
    vmg_begin_document(s);
    vmg_json_open(s, "snapshot", "{");
    vmg_json_close(s, meta);
    vmg_json_count(s, "node_count", h->count + SYNTHETIC_NODES);
    vmg_json_count(s, "edge_count", 1 + roots + h->edges.count);
    vmg_json_count(s, "trace_function_count", 0);
    vmg_json_close(s, "}");
}

/* The findings follow the strings, for the caller to cut off. */
void vmg_write_heap_snapshot(vmg_session *s) {
    heap *h = s->heap;
    if (!vmg_take_census(h, true))
        return;
    snapshot w = {.h = h, .known = htab_create(1024, hash_numbered, has_text, free)};
    size_t roots = h->roots.count + count_held_outside(h);
    h->work = "Writing the snapshot";
    write_header(h, roots);
    vmg_begin_list(s, "nodes");
    write_nodes(&w, roots);
    vmg_end_list(s);
    vmg_begin_list(s, "edges");
    write_edges(&w);
    vmg_end_list(s);
    vmg_begin_list(s, "locations");
    vmg_end_list(s);
    vmg_begin_list(s, "strings");
    FOR_EACH(each, w.texts)
        vmg_json_text(s, NULL, (*each)->text, vmg_length((*each)->text));
    vmg_end_list(s);
    vmg_list_completeness(h);
    htab_delete(w.known);
    free(w.texts.items);
}
