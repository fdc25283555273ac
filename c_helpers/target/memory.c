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
    vmg_close_windows(s);
}

unsigned vmg_word_size(const vmg_session *s) {
    return s->word_size;
}

bool vmg_is_big_endian(const vmg_session *s) {
    return s->big_endian;
}

void vmg_close_windows(vmg_session *s) {
    for (size_t i = 0; i < LENGTH(s->cache.windows); i++)
        s->cache.windows[i].size = s->cache.windows[i].word_ends = 0;
}

void vmg_forget_memory(vmg_session *s) {
    s->cache.filled = s->cache.next = 0;
    vmg_close_windows(s);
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
    vmg_close_windows(s);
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

/* The bytes from the address to the end of its page, or null. */
static const unsigned char *bytes_at(vmg_session *s, vmg_word address) {
    const vmg_environment *host = s->environment;
    page_window *window = (page_window *)vmg_window_for(s, address);
    vmg_word offset = address % VMG_PAGE_SIZE;
    if (address - window->start < window->size)
        return window->bytes + offset;
    const unsigned char *page = host->page_at ? host->page_at(host->context, address)
                                              : cached_page(s, address / VMG_PAGE_SIZE);
    if (!page)
        return NULL;
    *window = (page_window){address - offset, page, VMG_PAGE_SIZE,
                            s->native_words ? VMG_PAGE_SIZE - 7 : 0};
    return page + offset;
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
        const unsigned char *bytes = bytes_at(s, address);
        if (bytes)
            copy_bytes(next, bytes, part);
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

/* Eight bytes of our own order must be there, whatever the size, which is 1 to 8. */
static inline vmg_word load_native(const unsigned char *bytes, unsigned size) {
    vmg_word word;
    copy_bytes(&word, bytes, 8);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word >> (64 - 8 * size)
                                                  : word & ~0ULL >> (64 - 8 * size);
}

typedef struct read_result {
    vmg_word value;
    bool is_read;
} read_result;

static __attribute__((noinline)) read_result read_slowly(vmg_session *s, vmg_word address,
                                                         unsigned size) {
    unsigned char copy[8];
    if (size > sizeof copy)
        return (read_result){0, false};
    bool is_in_one_page = address % VMG_PAGE_SIZE <= VMG_PAGE_SIZE - 8 && address <= s->word_mask;
    const unsigned char *bytes = is_in_one_page ? bytes_at(s, address) : NULL;
    if (bytes && s->native_words && size)
        return (read_result){load_native(bytes, size), true};
    if (!bytes && !vmg_read(s, address, copy, size))
        return (read_result){0, false};
    return (read_result){vmg_unpack(s, bytes ? bytes : copy, size), true};
}

inline bool vmg_read_unsigned(vmg_session *s, vmg_word address, unsigned size, vmg_word *value) {
    const page_window *window = vmg_window_for(s, address);
    vmg_word offset = address - window->start;
    if (__builtin_expect(offset < window->word_ends && size - 1 < 8, true)) {
        *value = load_native(window->bytes + offset, size);
        return true;
    }
    read_result result = read_slowly(s, address, size);
    *value = result.value;
    return result.is_read;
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
