/* A hash table of pages, filled as they are asked for. */
#define _GNU_SOURCE
#include "cli/dump/snapshot.h"

#include <sys/mman.h>

enum {
    PAGE = VMG_PAGE_SIZE,
    FIRST_BLOCK = 64 * PAGE,
    LARGEST_BLOCK = 512 * PAGE,
    LONGEST_RUN = 16
};

typedef struct kept_page {
    vmg_word key; /* its number, plus one */
    char *bytes;
    bool is_readable;
    unsigned char run; /* how many pages were fetched with it */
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
static void keep_page(snapshot *kept, vmg_word page, bool is_readable, size_t run) {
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
    *slot_for(kept, page) = (kept_page){page + 1, kept->room, is_readable, (unsigned char)run};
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

static size_t run_at(const snapshot *kept, vmg_word page) {
    const kept_page *found = find_page(kept, page);
    return found && found->is_readable ? found->run : 0;
}

/* Next to pages that were fetched, it fetches more than those, which follows a scan either way. */
static void fetch_page(snapshot *kept, vmg_word page) {
    size_t above = run_at(kept, page + 1);
    size_t wanted = kept->is_sealed ? 1 : 1 + (above ? above : run_at(kept, page - 1));
    size_t count = 1;
    while (count < wanted && count < LONGEST_RUN && count <= page &&
           (count + 1) * PAGE <= kept->room_left &&
           !find_page(kept, above ? page - count : page + count))
        count++;
    vmg_word first = above ? page + 1 - count : page;
    if (count > 1 && vmg_program_read(kept->program, first * PAGE, kept->room, count * PAGE))
        for (size_t i = 0; i < count; i++)
            keep_page(kept, first + i, true, count);
    else
        keep_page(kept, page, vmg_program_read(kept->program, page * PAGE, kept->room, PAGE), 1);
}

static __attribute__((noinline)) const kept_page *add_page(snapshot *kept, vmg_word address) {
    kept->has_missed |= kept->is_sealed && !vmg_touches_code(kept->program, address, 1);
    if (make_room(kept))
        fetch_page(kept, address / PAGE);
    return find_page(kept, address / PAGE);
}

const unsigned char *vmg_snapshot_page(snapshot *kept, vmg_word address) {
    const kept_page *page = find_page(kept, address / PAGE);
    page = page ? page : add_page(kept, address);
    return page && page->is_readable ? (const unsigned char *)page->bytes : NULL;
}

void vmg_plan_page(snapshot *kept, vmg_word address) {
    if (!find_page(kept, address / PAGE) && make_room(kept))
        keep_page(kept, address / PAGE, false, 0);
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
    const unsigned char *page =
        address % PAGE + size <= PAGE ? vmg_snapshot_page(kept, address) : NULL;
    if (page)
        return memcpy(buffer, page + address % PAGE, size);
    if (address % PAGE + size > PAGE) {
        size_t part = PAGE - (size_t)(address % PAGE);
        return address + part && vmg_snapshot_read(kept, address, buffer, part) &&
               vmg_snapshot_read(kept, address + part, (char *)buffer + part, size - part);
    }
    /* A core may be cut inside a page. */
    return (kept->program->core || kept->overflowed) &&
           vmg_program_read(kept->program, address, buffer, size);
}

void vmg_clear_snapshot(snapshot *kept) {
    FOR_EACH(block, kept->blocks)
        munmap(block->memory, block->size);
    free(kept->blocks.items);
    free(kept->pages);
    free(kept->addresses.items);
    *kept = (snapshot){.program = kept->program};
}
