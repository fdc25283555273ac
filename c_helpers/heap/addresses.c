/* Finds an object by its address, or by one inside it.
 *
 * Objects are chained by page, and in a crowded page by the part of it. A search so meets only an
 * object's neighbours, which the processor's cache is likely to hold. */
#define _GNU_SOURCE
#include "heap/heap.h"

enum { MOST_IN_ONE_CHAIN = 8, PART_SIZE = VMG_PAGE_SIZE / PARTS_OF_PAGE, FIRST_PAGES = 1024 };

typedef struct indexed_page {
    vmg_word key;   /* its number, plus one */
    uint32_t count; /* of objects, until it is crowded */
    uint32_t first; /* of its chain; or if it is crowded, the number of its parts */
} indexed_page;

static bool is_crowded(const indexed_page *page) {
    return page->count > MOST_IN_ONE_CHAIN;
}

/* Its own entry, or the free one that it would take. */
static inline indexed_page *entry_for(const address_index *index, vmg_word key) {
    size_t at = key * 0x9e3779b97f4a7c15ULL >> 32;
    while (index->pages[at & index->mask].key != key && index->pages[at & index->mask].key)
        at++;
    return &index->pages[at & index->mask];
}

static void make_room_for_pages(address_index *index) {
    indexed_page *old = index->pages;
    size_t old_count = old ? index->mask + 1 : 0;
    index->mask = (old ? 2 * old_count : FIRST_PAGES) - 1;
    index->pages = xcalloc(index->mask + 1, sizeof *old);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key)
            *entry_for(index, old[i].key) = old[i];
    free(old);
}

static node_id *chain_for(const address_index *index, indexed_page *page, vmg_word address) {
    return is_crowded(page)
               ? &index->parts.items[page->first].first[address % VMG_PAGE_SIZE / PART_SIZE]
               : &page->first;
}

static void link_node(heap *h, indexed_page *page, node_id id) {
    node_id *first = chain_for(&h->index, page, h->nodes[id].address);
    h->index.next[id] = *first;
    *first = id;
}

static void divide_page(heap *h, indexed_page *page) {
    node_id id = page->first;
    page->first = (uint32_t)h->index.parts.count;
    memset(&PUSH(h->index.parts), 0xff, sizeof(page_parts));
    for (node_id next; id != NO_NODE; id = next) {
        next = h->index.next[id];
        link_node(h, page, id);
    }
}

static void index_node(heap *h, node_id id) {
    address_index *index = &h->index;
    vmg_word key = h->nodes[id].address / VMG_PAGE_SIZE + 1;
    if (!index->pages || 4 * index->page_count >= 3 * index->mask)
        make_room_for_pages(index);
    indexed_page *page = entry_for(index, key);
    if (!page->key) {
        *page = (indexed_page){key, 0, NO_NODE};
        index->page_count++;
    }
    if (!is_crowded(page) && ++page->count > MOST_IN_ONE_CHAIN)
        divide_page(h, page);
    link_node(h, page, id);
}

static void index_new_nodes(heap *h) {
    if (h->index.capacity < h->count) {
        h->index.capacity = h->capacity;
        h->index.next = xrealloc(h->index.next, h->capacity * sizeof(node_id));
    }
    while (h->index.count < h->count)
        index_node(h, (node_id)h->index.count++);
}

void vmg_drop_index(heap *h) {
    void *owned[] = {h->index.pages, h->index.parts.items, h->index.next, h->index.by_address};
    for (size_t i = 0; i < LENGTH(owned); i++)
        free(owned[i]);
    clear(&h->index);
}

node_id vmg_node_at(heap *h, vmg_word address) {
    if (h->index.count < h->count)
        index_new_nodes(h);
    if (!h->index.pages)
        return NO_NODE;
    indexed_page *page = entry_for(&h->index, address / VMG_PAGE_SIZE + 1);
    node_id id = page->key ? *chain_for(&h->index, page, address) : NO_NODE;
    while (id != NO_NODE && h->nodes[id].address != address)
        id = h->index.next[id];
    return id;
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
