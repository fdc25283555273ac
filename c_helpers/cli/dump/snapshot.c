/* A hash table of pages, filled as they are asked for. */
#define _GNU_SOURCE
#include "cli/dump/snapshot.h"

#include <sys/mman.h>

enum { PAGE = VMG_PAGE_SIZE, FIRST_BLOCK = 64 * PAGE, LARGEST_BLOCK = 512 * PAGE };

typedef struct kept_page {
    vmg_word key; /* its number, plus one */
    char *bytes;
    bool is_readable;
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

/* It takes the next page of the room. */
static void keep_page(snapshot *kept, vmg_word page, bool is_readable) {
    if (2 * kept->addresses.count >= kept->capacity) {
        kept_page *old = kept->pages;
        size_t old_capacity = kept->capacity;
        kept->capacity = old_capacity ? 4 * old_capacity : 256;
        kept->pages = xcalloc(kept->capacity, sizeof *kept->pages);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].key)
                *slot_for(kept, old[i].key - 1) = old[i];
        free(old);
    }
    *slot_for(kept, page) = (kept_page){page + 1, kept->room, is_readable};
    PUSH(kept->addresses) = page * PAGE;
    kept->room += PAGE;
    kept->room_left -= PAGE;
}

/* Filling a block's page table at once is several times quicker than a fault for each page. */
static bool make_room(snapshot *kept) {
    size_t size = FIRST_BLOCK + kept->addresses.count * PAGE / 4 / FIRST_BLOCK * FIRST_BLOCK;
    if (kept->room_left)
        return true;
    size = size < LARGEST_BLOCK ? size : LARGEST_BLOCK;
    void *memory = kept->addresses.count >= LARGEST_SNAPSHOT / PAGE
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
    bool is_readable = vmg_program_read(kept->program, first * PAGE, kept->room, count * PAGE);
    for (size_t i = 0; i < count && (is_readable || count == 1); i++)
        keep_page(kept, first + i, is_readable);
}

void vmg_plan_page(snapshot *kept, vmg_word address) {
    if (!find_page(kept, address / PAGE) && make_room(kept))
        keep_page(kept, address / PAGE, false);
}

void vmg_refresh_snapshot(snapshot *kept) {
    char *buffers[MOST_PAGES_AT_ONCE];
    size_t batch = MOST_PAGES_AT_ONCE;
    for (size_t done = 0; done < kept->addresses.count;) {
        const vmg_word *next = kept->addresses.items + done;
        size_t count = kept->addresses.count - done < batch ? kept->addresses.count - done : batch;
        for (size_t i = 0; i < count; i++) {
            kept_page *page = slot_for(kept, next[i] / PAGE);
            page->is_readable = true;
            buffers[i] = page->bytes;
        }
        size_t got = vmg_read_pages(kept->program, next, buffers, count);
        /* The page that it stopped at may be a profile's. */
        if (got < count)
            slot_for(kept, next[got] / PAGE)->is_readable =
                vmg_program_read(kept->program, next[got], buffers[got], PAGE);
        done += got + (got < count);
        batch = 2 * got + 16 < MOST_PAGES_AT_ONCE ? 2 * got + 16 : MOST_PAGES_AT_ONCE;
    }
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
            kept->has_missed |= kept->is_sealed && !vmg_touches_code(kept->program, address, 1);
            if (!make_room(kept))
                return vmg_program_read(kept->program, address, next, size);
            fetch_pages(kept, address / PAGE, (address + size - 1) / PAGE);
            page = find_page(kept, address / PAGE);
        }
        if (page && page->is_readable)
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
    free(kept->addresses.items);
    *kept = (snapshot){.program = kept->program};
}
