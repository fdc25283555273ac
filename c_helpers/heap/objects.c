/* The objects of a census, and their types. */
#include "heap/heap.h"

static hashval_t hash_type(const void *type) {
    return (hashval_t)vmg_hash(((const heap_type *)type)->key);
}

static int is_same_type(const void *a, const void *b) {
    return ((const heap_type *)a)->key == ((const heap_type *)b)->key;
}

static void free_type(void *type) {
    free(((heap_type *)type)->name);
    free(type);
}

static heap_type *find_type(heap *h, vmg_word key) {
    heap_type wanted = {key, (uint32_t)h->types.count, NULL};
    if (!h->types_by_key)
        h->types_by_key = htab_create(64, hash_type, is_same_type, free_type);
    void **entry = htab_find_slot(h->types_by_key, &wanted, INSERT);
    if (!*entry) {
        char name[256];
        vmg_text text = VMG_TEXT(name);
        h->decoder.type_name(h->s, key, &text);
        vmg_mark_cut(&text);
        wanted.name = xstrdup(*name ? name : "<unknown>");
        *entry = PUSH(h->types) = xmemdup(&wanted, sizeof wanted, sizeof wanted);
    }
    return *entry;
}

static uint32_t number_of_type(heap *h, vmg_word key) {
    heap_type **recent = &h->recent_types[vmg_hash(key) % LENGTH(h->recent_types)];
    if (!*recent || (*recent)->key != key)
        *recent = find_type(h, key);
    return (*recent)->number;
}

node_id vmg_add_node(heap *h, const vmg_object *object) {
    if (h->count == MAX_OBJECTS || h->types.count == MAX_TYPES) {
        h->doubts |= VMG_HEAP_LACKS_OBJECTS;
        vmg_problem(h->s, 0, "objects past the limit of %d, or of %d types, were not looked at",
                    MAX_OBJECTS, MAX_TYPES);
        return NO_NODE;
    }
    if (h->count == h->capacity) {
        h->capacity = h->capacity ? 2 * h->capacity : 4096;
        h->nodes = xrealloc(h->nodes, h->capacity * sizeof *h->nodes);
    }
    vmg_word references = object->flags & VMG_OBJECT_IS_COUNTED ? object->references : 0;
    h->nodes[h->count] = (node){
        .address = object->address,
        .bytes = object->bytes,
        .header = object->header,
        .flags = object->flags,
        .type = number_of_type(h, object->type),
        .extent = object->extent < UINT32_MAX ? (uint32_t)object->extent : UINT32_MAX,
        .surplus = references < INT32_MAX ? (int32_t)references : INT32_MAX,
    };
    return (node_id)h->count++;
}

bool vmg_heap_add(vmg_session *s, const vmg_object *object) {
    heap *h = s->heap;
    return vmg_goes_on(h) &&
           (h->listening || h->parents || vmg_node_at(h, object->address) != NO_NODE ||
            vmg_add_node(h, object) != NO_NODE);
}

vmg_object vmg_object_of(const heap *h, node_id id) {
    const node *n = &h->nodes[id];
    return (vmg_object){
        n->address, h->types.items[n->type]->key, n->bytes, n->extent, n->header, n->flags, 0};
}

bool vmg_heap_find(vmg_session *s, vmg_word address, vmg_object *object) {
    node_id id = vmg_node_at(s->heap, address);
    if (id != NO_NODE)
        *object = vmg_object_of(s->heap, id);
    return id != NO_NODE;
}
