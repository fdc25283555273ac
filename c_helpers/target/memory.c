/* Target memory, through a cache of pages that lasts for one query.
 *
 * Pages are stored in a ring, so that a run of them can be fetched at once. A miss next to a cached
 * page fetches twice that page's run, which follows any number of scans in either direction. */
#include "target/session.h"

enum { MAX_RUN = 64, LARGE_READ = 32 * VMG_PAGE_SIZE };
#define NOT_CACHED VMG_MAX_PAGES

void vmg_set_format(vmg_session *s, unsigned word_size, bool big_endian) {
    s->word_size = word_size;
    s->big_endian = big_endian;
    s->native_words = word_size == 8 && big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    s->word_mask = word_size == 8 ? ~0ULL : 0xffffffffULL;
}

unsigned vmg_word_size(const vmg_session *s) {
    return s->word_size;
}

bool vmg_is_big_endian(const vmg_session *s) {
    return s->big_endian;
}

void vmg_forget_memory(vmg_session *s) {
    s->cache.filled = s->cache.next = 0;
    s->cache.window_size = 0;
}

static bool read_from_host(vmg_session *s, vmg_word address, void *buffer, size_t size) {
    if (s->aborted)
        return false;
    vmg_reply reply = s->environment->read(s->environment->context, address, buffer, size);
    s->aborted = reply == VMG_ABORT;
    return reply == VMG_YES;
}

static uint16_t *hint_for(vmg_session *s, vmg_word page) {
    return &s->cache.hints[page % LENGTH(s->cache.hints)];
}

static unsigned hinted_slot(vmg_session *s, vmg_word page) {
    unsigned slot = *hint_for(s, page);
    return slot < s->cache.filled && s->cache.page[slot] == page + 1 ? slot : NOT_CACHED;
}

static unsigned run_of(vmg_session *s, vmg_word page) {
    unsigned slot = hinted_slot(s, page);
    return slot == NOT_CACHED ? 0 : s->cache.run[slot];
}

/* Claims `count` slots, and returns the first. They are marked unreadable if the read fails. */
static unsigned load_run(vmg_session *s, vmg_word first, unsigned count) {
    memory_cache *cache = &s->cache;
    unsigned slot = cache->next + count <= s->environment->page_count ? cache->next : 0;
    s->cache.window_size = 0;
    bool readable = read_from_host(s, first * VMG_PAGE_SIZE,
                                   s->environment->pages + (size_t)slot * VMG_PAGE_SIZE,
                                   (size_t)count * VMG_PAGE_SIZE);
    for (unsigned i = 0; i < count; i++) {
        /* A failed run says nothing about any one of its pages. */
        cache->page[slot + i] = readable || count == 1 ? first + i + 1 : 0;
        cache->run[slot + i] = readable ? (uint8_t)count : 0;
        if (cache->page[slot + i])
            *hint_for(s, first + i) = (uint16_t)(slot + i);
    }
    cache->next = slot + (readable ? count : 1);
    if (slot + count > cache->filled)
        cache->filled = slot + count;
    return slot;
}

static unsigned load(vmg_session *s, vmg_word page) {
    unsigned above = run_of(s, page + 1);
    unsigned below = run_of(s, page - 1);
    unsigned count = above && below ? 1 : 2 * (above | below);
    unsigned most = s->environment->page_count / 4;
    most = most < MAX_RUN ? most : MAX_RUN;
    count = count < most ? count : most;
    vmg_word last_page = s->word_mask / VMG_PAGE_SIZE;
    for (; count > 1; count /= 4) {
        vmg_word first = above ? page - (count - 1) : page;
        if (first > page || first + count - 1 > last_page)
            continue;
        unsigned slot = load_run(s, first, count);
        if (s->cache.run[slot])
            return slot + (unsigned)(page - first);
    }
    return load_run(s, page, 1);
}

static unsigned slot_of(vmg_session *s, vmg_word page) {
    unsigned slot = hinted_slot(s, page);
    if (slot != NOT_CACHED)
        return slot;
    for (slot = 0; slot < s->cache.filled; slot++) {
        if (s->cache.page[slot] == page + 1) {
            *hint_for(s, page) = (uint16_t)slot;
            return slot;
        }
    }
    return load(s, page);
}

static const unsigned char *cached_page(vmg_session *s, vmg_word page) {
    unsigned slot = slot_of(s, page);
    return s->cache.run[slot] ? s->environment->pages + (size_t)slot * VMG_PAGE_SIZE : NULL;
}

static bool move_window(vmg_session *s, vmg_word address) {
    const vmg_environment *host = s->environment;
    const unsigned char *page = host->page_at ? host->page_at(host->context, address)
                                              : cached_page(s, address / VMG_PAGE_SIZE);
    if (!page)
        return false;
    s->cache.window = page;
    s->cache.window_start = address - address % VMG_PAGE_SIZE;
    s->cache.window_size = VMG_PAGE_SIZE;
    return true;
}

bool vmg_read(vmg_session *s, vmg_word address, void *buffer, size_t size) {
    if (size && (address > s->word_mask || size - 1 > s->word_mask - address))
        return false;
    /* So much would only push everything else out of the cache. */
    if (size >= LARGE_READ && read_from_host(s, address, buffer, size))
        return true;
    unsigned char *next = buffer;
    while (size) {
        size_t offset = (size_t)(address % VMG_PAGE_SIZE);
        size_t part = size < VMG_PAGE_SIZE - offset ? size : VMG_PAGE_SIZE - offset;
        __asm__("" : "+r"(part)); /* or gcc, knowing its bound, copies with a slow `rep movs` */
        if (address - s->cache.window_start < s->cache.window_size || move_window(s, address))
            copy_bytes(next, s->cache.window + offset, part);
        /* Sections of a file, and cut cores, can end inside a page. */
        else if (!read_from_host(s, address, next, part))
            return false;
        address += part;
        next += part;
        size -= part;
    }
    return true;
}

vmg_word vmg_unpack(const vmg_session *s, const unsigned char *bytes, unsigned size) {
    vmg_word value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | bytes[s->big_endian ? i : size - 1 - i];
    return value;
}

/* Eight bytes must be there, whatever the size. */
static inline vmg_word unpack_from_page(const vmg_session *s, const unsigned char *bytes,
                                        unsigned size) {
    vmg_word word;
    if (!s->native_words || !size)
        return vmg_unpack(s, bytes, size);
    copy_bytes(&word, bytes, 8);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word >> (64 - 8 * size)
                                                  : word & ~0ULL >> (64 - 8 * size);
}

static __attribute__((noinline)) bool read_slowly(vmg_session *s, vmg_word address, unsigned size,
                                                  vmg_word *value) {
    unsigned char bytes[8];
    *value = 0;
    if (size > sizeof bytes)
        return false;
    if (address % VMG_PAGE_SIZE <= VMG_PAGE_SIZE - 8 && address <= s->word_mask &&
        move_window(s, address))
        *value = unpack_from_page(s, s->cache.window + address % VMG_PAGE_SIZE, size);
    else if (vmg_read(s, address, bytes, size))
        *value = vmg_unpack(s, bytes, size);
    else
        return false;
    return true;
}

bool vmg_read_unsigned(vmg_session *s, vmg_word address, unsigned size, vmg_word *value) {
    vmg_word offset = address - s->cache.window_start;
    if (offset >= s->cache.window_size || offset > VMG_PAGE_SIZE - 8 || size > 8)
        return read_slowly(s, address, size, value);
    *value = unpack_from_page(s, s->cache.window + offset, size);
    return true;
}

bool vmg_read_word(vmg_session *s, vmg_word address, vmg_word *word) {
    return vmg_read_unsigned(s, address, s->word_size, word);
}

bool vmg_read_signed(vmg_session *s, vmg_word address, unsigned size, long long *value) {
    vmg_word word;
    bool readable = vmg_read_unsigned(s, address, size, &word);
    *value = vmg_sign_extend(word, size);
    return readable;
}

bool vmg_read_string(vmg_session *s, vmg_word address, vmg_text *text) {
    for (; !text->cut; address++) {
        vmg_word byte;
        if (!vmg_read_unsigned(s, address, 1, &byte))
            return false;
        if (!byte)
            break;
        char character = (char)byte;
        vmg_append(text, &character, 1);
    }
    return true;
}
