/* A hash table of pages, filled as they are asked for. */
#define _GNU_SOURCE
#include "cli/dump/snapshot.h"

#include <sys/mman.h>

enum { PAGE = VMG_PAGE_SIZE, FIRST_BLOCK = 64 * PAGE, LARGEST_BLOCK = 512 * PAGE };

typedef struct kept_page {
    vmg_word key;      /* its number, plus one */
    const char *bytes; /* null if it is unreadable */
} kept_page;

typedef struct page_block {
    void *memory;
    size_t size;
} page_block;

static kept_page *slot_for(const snapshot *kept, vmg_word page) {
    size_t at = vmg_hash(page);
    while (kept->pages[at & (kept->capacity - 1)].key &&
           kept->pages[at & (kept->capacity - 1)].key != page + 1)
        at++;
    return &kept->pages[at & (kept->capacity - 1)];
}

static const kept_page *find_page(const snapshot *kept, vmg_word page) {
    const kept_page *found = kept->capacity ? slot_for(kept, page) : NULL;
    return found && found->key ? found : NULL;
}

static void keep_page(snapshot *kept, vmg_word page, const char *bytes) {
    if (2 * kept->count >= kept->capacity) {
        kept_page *old = kept->pages;
        size_t old_capacity = kept->capacity;
        kept->capacity = old_capacity ? 4 * old_capacity : 256;
        kept->pages = xcalloc(kept->capacity, sizeof *kept->pages);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].key)
                *slot_for(kept, old[i].key - 1) = old[i];
        free(old);
    }
    *slot_for(kept, page) = (kept_page){page + 1, bytes};
    kept->count++;
}

/* Filling a block's page table at once is several times quicker than a fault for each page. */
static bool make_room(snapshot *kept) {
    size_t size = FIRST_BLOCK + kept->count * PAGE / 4 / FIRST_BLOCK * FIRST_BLOCK;
    if (kept->room_left)
        return true;
    size = size < LARGEST_BLOCK ? size : LARGEST_BLOCK;
    void *memory = kept->count >= LARGEST_SNAPSHOT / PAGE
                       ? MAP_FAILED
                       : mmap(NULL, size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    kept->overflowed |= memory == MAP_FAILED;
    if (memory == MAP_FAILED)
        return false;
    PUSH(kept->blocks) = (page_block){memory, size};
    kept->room = memory;
    kept->room_left = size;
    return true;
}

/* Fetches the pages that are missing from `first` on, as far as `last`, in one read. */
static void fetch_pages(snapshot *kept, vmg_word first, vmg_word last) {
    size_t count = 1;
    while (first + count <= last && (count + 1) * PAGE <= kept->room_left &&
           !find_page(kept, first + count))
        count++;
    if (!vmg_program_read(kept->program, first * PAGE, kept->room, count * PAGE)) {
        if (count == 1)
            keep_page(kept, first, NULL);
        return;
    }
    for (size_t i = 0; i < count; i++, kept->room += PAGE, kept->room_left -= PAGE)
        keep_page(kept, first + i, kept->room);
}

bool vmg_snapshot_read(snapshot *kept, vmg_word address, void *buffer, size_t size) {
    /* Only the walker's reading ahead asks for more than a page, and it can do with less. */
    bool may_fetch = !kept->is_sealed || size <= PAGE || kept->overflowed;
    if (address + size < address)
        return false;
    for (char *next = buffer; size;) {
        size_t offset = (size_t)(address % PAGE);
        size_t part = size < PAGE - offset ? size : PAGE - offset;
        const kept_page *page = find_page(kept, address / PAGE);
        if (!page && may_fetch) {
            if (!make_room(kept))
                return vmg_program_read(kept->program, address, next, size);
            fetch_pages(kept, address / PAGE, (address + size - 1) / PAGE);
            page = find_page(kept, address / PAGE);
        }
        if (page && page->bytes)
            memcpy(next, page->bytes + offset, part);
        /* A core may be cut inside a page. */
        else if (!kept->program->core || !vmg_program_read(kept->program, address, next, part))
            return false;
        address += part;
        next += part;
        size -= part;
    }
    return true;
}

void vmg_clear_snapshot(snapshot *kept) {
    FOR_EACH(block, kept->blocks)
        munmap(block->memory, block->size);
    free(kept->blocks.items);
    free(kept->pages);
    *kept = (snapshot){.program = kept->program};
}
