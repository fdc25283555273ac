/* Target memory for a walk of the whole heap, in large blocks.
 *
 * A heap that lies in the order in which it is walked needs only a few at a time. The cache grows,
 * up to a limit, only while blocks that it has dropped keep being wanted again. */
#include "heap/heap.h"

enum {
    BLOCK_PAGES = 16,
    BLOCK_SIZE = BLOCK_PAGES * VMG_PAGE_SIZE,
    FIRST_SLOTS = 128,
    MOST_SLOTS = 16384,
    LOADS_BY_PASSES = 2, /* one to enumerate its objects, and one to trace them */
    RECENT = 4096
};

typedef struct block {
    vmg_word number;
    unsigned char *bytes; /* null once it is dropped */
    uint16_t tried;       /* a bit for each page */
    uint16_t readable;
    unsigned loads;
    bool was_used;
} block;

struct heap_pages {
    vmg_environment environment;
    const vmg_environment *outer;
    vmg_session *s;
    htab_t blocks;
    ARRAY_OF(block *) slots;
    size_t hand;
    block *recent[RECENT];
};

static hashval_t hash_block(const void *each) {
    return (hashval_t)(((const block *)each)->number * 0x9e3779b97f4a7c15ULL >> 32);
}

static int is_same_block(const void *a, const void *b) {
    return ((const block *)a)->number == ((const block *)b)->number;
}

static block *block_numbered(heap_pages *p, vmg_word number) {
    block wanted = {.number = number};
    void **entry = htab_find_slot(p->blocks, &wanted, INSERT);
    if (!*entry)
        *entry = xmemdup(&wanted, sizeof wanted, sizeof wanted);
    return p->recent[number % RECENT] = *entry;
}

static void give_room(heap_pages *p, block *b) {
    if (p->slots.count < (b->loads < LOADS_BY_PASSES ? FIRST_SLOTS : MOST_SLOTS)) {
        b->bytes = xmalloc(BLOCK_SIZE);
        PUSH(p->slots) = b;
        return;
    }
    block *old;
    while (p->hand = (p->hand + 1) % p->slots.count, (old = p->slots.items[p->hand])->was_used)
        old->was_used = false;
    b->bytes = old->bytes;
    old->bytes = NULL;
    old->tried = old->readable = 0;
    p->slots.items[p->hand] = b;
}

static bool read_into(heap_pages *p, block *b, size_t offset, size_t size) {
    vmg_session *s = p->s;
    vmg_reply reply = s->aborted
                          ? VMG_ABORT
                          : p->outer->read(p->outer->context, b->number * BLOCK_SIZE + offset,
                                           b->bytes + offset, size);
    s->aborted = reply == VMG_ABORT;
    return reply == VMG_YES;
}

static __attribute__((noinline)) void load_page(heap_pages *p, block *b, unsigned page) {
    vmg_close_windows(p->s);
    if (!b->bytes) {
        bool is_thrashing = p->slots.count == MOST_SLOTS && b->loads >= LOADS_BY_PASSES;
        give_room(p, b);
        b->loads++;
        if (!is_thrashing && read_into(p, b, 0, BLOCK_SIZE)) {
            b->tried = b->readable = UINT16_MAX;
            return;
        }
    }
    b->tried |= 1U << page;
    b->readable |= (unsigned)read_into(p, b, (size_t)page * VMG_PAGE_SIZE, VMG_PAGE_SIZE) << page;
}

static const unsigned char *page_in_block(void *context, vmg_word address) {
    heap_pages *p = context;
    vmg_word number = address / BLOCK_SIZE;
    unsigned page = address / VMG_PAGE_SIZE % BLOCK_PAGES;
    block *b = p->recent[number % RECENT];
    if (!b || b->number != number)
        b = block_numbered(p, number);
    if (!(b->tried >> page & 1))
        load_page(p, b, page);
    b->was_used = true;
    return b->readable >> page & 1 ? b->bytes + (size_t)page * VMG_PAGE_SIZE : NULL;
}

static vmg_reply read_outside(void *context, vmg_word address, void *buffer, size_t size) {
    const vmg_environment *outer = ((heap_pages *)context)->outer;
    return outer->read(outer->context, address, buffer, size);
}

static vmg_reply ask_outside(void *context, const vmg_question *question, vmg_answer *answer) {
    const vmg_environment *outer = ((heap_pages *)context)->outer;
    return outer->ask(outer->context, question, answer);
}

static vmg_reply write_outside(void *context, const char *text, size_t size) {
    const vmg_environment *outer = ((heap_pages *)context)->outer;
    return outer->write(outer->context, text, size);
}

heap_pages *vmg_open_pages(vmg_session *s) {
    heap_pages *p = xcalloc(1, sizeof *p);
    p->s = s;
    p->outer = s->environment;
    p->blocks = htab_create(64, hash_block, is_same_block, free);
    p->environment = *s->environment;
    p->environment.context = p;
    p->environment.read = read_outside;
    p->environment.ask = ask_outside;
    p->environment.write = write_outside;
    p->environment.page_at = page_in_block;
    s->environment = &p->environment;
    vmg_forget_memory(s);
    return p;
}

void vmg_close_pages(heap_pages *p) {
    p->s->environment = p->outer;
    vmg_forget_memory(p->s);
    FOR_EACH(slot, p->slots)
        free((*slot)->bytes);
    free(p->slots.items);
    htab_delete(p->blocks);
    free(p);
}
