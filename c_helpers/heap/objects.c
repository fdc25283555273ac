/* The objects of a census, their types, and finding one by its address. */
#define _GNU_SOURCE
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

/* Neighbours in the target are neighbours here, or each lookup would miss the processor's cache. */
static node_id *bucket_of(const address_index *index, vmg_word address) {
    vmg_word region = (address >> 14) * 0x9e3779b97f4a7c15ULL >> 32;
    return &index->buckets[(region + (address >> 4 & 1023)) & index->mask];
}

static void link_node(heap *h, node_id id) {
    node_id *bucket = bucket_of(&h->index, h->nodes[id].address);
    h->index.chain[id] = *bucket;
    *bucket = id;
}

static void make_index(heap *h) {
    size_t size = h->capacity * sizeof(node_id);
    free(h->index.buckets);
    h->index.buckets = memset(xmalloc(size), 0xff, size);
    h->index.chain = xrealloc(h->index.chain, size);
    h->index.mask = h->capacity - 1;
    for (node_id id = 0; id < h->count; id++)
        link_node(h, id);
}

void vmg_drop_index(heap *h) {
    free(h->index.buckets);
    free(h->index.chain);
    free(h->index.by_address);
    clear(&h->index);
}

node_id vmg_node_at(heap *h, vmg_word address) {
    if (!h->count)
        return NO_NODE;
    if (!h->index.buckets)
        make_index(h);
    node_id id = *bucket_of(&h->index, address);
    while (id != NO_NODE && h->nodes[id].address != address)
        id = h->index.chain[id];
    return id;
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
        make_index(h);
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
    link_node(h, (node_id)h->count);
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

static int compare_addresses(const void *a, const void *b, void *nodes) {
    vmg_word first = ((const node *)nodes)[*(const node_id *)a].address;
    vmg_word second = ((const node *)nodes)[*(const node_id *)b].address;
    return (first > second) - (first < second);
}

static void sort_by_address(heap *h, size_t count) {
    size_t in_order = 1;
    while (in_order < count && h->nodes[in_order - 1].address < h->nodes[in_order].address)
        in_order++;
    free(h->index.by_address);
    h->index.by_address = in_order < count ? xmalloc(count * sizeof(node_id)) : NULL;
    h->index.sorted = count;
    for (node_id id = 0; h->index.by_address && id < count; id++)
        h->index.by_address[id] = id;
    if (h->index.by_address)
        qsort_r(h->index.by_address, count, sizeof(node_id), compare_addresses, h->nodes);
}

static node_id nth_by_address(const heap *h, size_t rank) {
    return h->index.by_address ? h->index.by_address[rank] : (node_id)rank;
}

node_id vmg_node_holding(heap *h, vmg_word address, bool of_all) {
    size_t count = of_all ? h->count : h->enumerated;
    size_t below = 0;
    if (h->index.sorted < count)
        sort_by_address(h, count);
    for (size_t above = h->index.sorted; below < above;) {
        size_t middle = below + (above - below) / 2;
        const node *n = &h->nodes[nth_by_address(h, middle)];
        if (n->address - n->header <= address)
            below = middle + 1;
        else
            above = middle;
    }
    if (!below)
        return NO_NODE;
    node_id id = nth_by_address(h, below - 1);
    const node *n = &h->nodes[id];
    vmg_word offset = address - (n->address - n->header);
    return offset < (n->extent ? n->extent : (vmg_word)n->bytes) ? id : NO_NODE;
}
