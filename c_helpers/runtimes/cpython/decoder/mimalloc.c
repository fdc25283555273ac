/* The tracked objects of a free-threaded build, found as its collector finds them: in the pages of
 * each thread's mimalloc heaps, and in the segments that ended threads have abandoned. */
#include "threads.h"

#define GREATEST_BLOCKS 4096 /* a page of 64 KB, in blocks of 16 bytes */
#define GREATEST_SLICES 1024
/* Before an object: its managed dict and weak references, and what the debug allocator adds. */
enum { PREFIX_WORDS = 2, DEBUG_WORDS = 2 };
/* A page's tag, which names its heap, follows three other bit fields. */
enum { TAG_SHIFT = 3, TAG_MASK = 15 };

typedef struct page_walk {
    vmg_session *session;
    cpy_visitor *visit;
    void *argument;
    vmg_word debug_bytes;
} page_walk;

/* Small blocks start a little way into their page, to spread them over the cache. */
static vmg_word first_block(const vmg_reader *r, vmg_word page, vmg_word size) {
    vmg_word segment = page & ~cpy_number(r, CPY_SEGMENT_MASK);
    vmg_word stride = cpy_number(r, CPY_PAGE_STRIDE);
    vmg_word slice = stride ? (page - segment - cpy_number(r, CPY_SEGMENT_PAGES)) / stride : 0;
    return segment + slice * cpy_number(r, CPY_SLICE_SIZE) +
           (size <= 64    ? 3 * size
            : size <= 512 ? size
                          : 0);
}

/* An attached thread may be moving a page or taking a block. */
static void explain_failure(const vmg_reader *r, vmg_word address) {
    if (r->failed && !r->failed_at && cpy_is_gil_held(r->session))
        vmg_note(r->session, "a page of the heap is unsettled, and its objects are left out");
    else
        cpy_complain(r, address, "a page of the heap is damaged");
}

/* A block that has been freed is marked as untracked, but one that was never used may hold
 * anything. */
static void mark_unused(vmg_reader *r, vmg_word page, vmg_word first, vmg_word size, vmg_word count,
                        uint8_t *unused) {
    vmg_word block = cpy_get(r, page, CPY_PAGE_FREE);
    for (; block && cpy_require(r, (block - first) % size == 0 && (block - first) / size < count);
         block = vmg_get_word(r, block)) {
        vmg_word index = (block - first) / size;
        cpy_require(r, !(unused[index / 8] >> index % 8 & 1));
        unused[index / 8] |= 1 << index % 8;
    }
}

static bool visit_page(const page_walk *walk, vmg_word page, vmg_word heap) {
    vmg_reader r = vmg_reading(walk->session, "a page of the heap");
    uint8_t unused[GREATEST_BLOCKS / 8] = {0};
    vmg_word size = cpy_get(&r, page, CPY_PAGE_BLOCK_SIZE);
    vmg_word count = cpy_get(&r, page, CPY_PAGE_BLOCKS);
    vmg_word first = first_block(&r, page, size);
    vmg_word offset =
        walk->debug_bytes +
        (heap == cpy_number(&r, CPY_GC_HEAP_WITH_PREFIX) ? cpy_words(&r, PREFIX_WORDS) : 0);
    if (cpy_require(&r, size && count <= GREATEST_BLOCKS) && size)
        mark_unused(&r, page, first, size, count, unused);
    for (vmg_word i = 0; i < count && !r.failed; i++) {
        vmg_word object = first + i * size + offset;
        vmg_reader own = vmg_reading(walk->session, "an object that the collector tracks");
        if (unused[i / 8] >> i % 8 & 1 ||
            !(cpy_get(&r, object, CPY_OBJECT_GC_BITS) & cpy_number(&r, CPY_IS_TRACKED)))
            continue;
        if (!walk->visit(&own, object, walk->argument))
            return false;
    }
    explain_failure(&r, page);
    return true;
}

static bool visit_heap(const page_walk *walk, vmg_word thread, cpy_constant which) {
    vmg_reader r = vmg_reading(walk->session, "a thread's heap");
    vmg_word tag = cpy_number(&r, which);
    vmg_word heap =
        thread + cpy_number(&r, CPY_THREAD_HEAPS) + tag * cpy_number(&r, CPY_HEAP_STRIDE);
    cpy_require(&r, cpy_get(&r, heap, CPY_HEAP_TAG) == tag);
    for (vmg_word i = 0; i < (uint8_t)cpy_number(&r, CPY_HEAP_QUEUES) && !r.failed; i++) {
        vmg_word first =
            cpy_get(&r, heap + i * cpy_number(&r, CPY_QUEUE_STRIDE), CPY_HEAP_FIRST_PAGE);
        for (vmg_list pages = cpy_list(&r, first, CPY_PAGE_NEXT); vmg_list_next(&pages);)
            if (!visit_page(walk, pages.node, tag))
                return false;
    }
    cpy_complain(&r, heap, "a thread's heap is damaged");
    return true;
}

static bool visit_segment(const page_walk *walk, vmg_word segment) {
    vmg_reader r = vmg_reading(walk->session, "a segment of the heap");
    vmg_word slices = cpy_get(&r, segment, CPY_SEGMENT_SLICES);
    vmg_word slice = cpy_get(&r, segment, CPY_SEGMENT_OWN_SLICES);
    while (slice < slices && cpy_require(&r, slices <= GREATEST_SLICES)) {
        vmg_word page =
            segment + cpy_number(&r, CPY_SEGMENT_PAGES) + slice * cpy_number(&r, CPY_PAGE_STRIDE);
        vmg_word tag =
            vmg_get_unsigned(&r, page + cpy_number(&r, CPY_PAGE_BITS), 1) >> TAG_SHIFT & TAG_MASK;
        vmg_word length = cpy_get(&r, page, CPY_PAGE_SLICES);
        bool is_collected =
            tag == cpy_number(&r, CPY_GC_HEAP) || tag == cpy_number(&r, CPY_GC_HEAP_WITH_PREFIX);
        if (is_collected && cpy_get(&r, page, CPY_PAGE_BLOCK_SIZE) && !visit_page(walk, page, tag))
            return false;
        cpy_require(&r, length);
        slice += length;
    }
    explain_failure(&r, segment);
    return true;
}

/* The head of a list of segments has a counter in its low bits. */
static bool visit_abandoned(const page_walk *walk, vmg_word pool, cpy_constant head) {
    vmg_reader r = vmg_reading(walk->session, "the list of abandoned segments");
    vmg_word first = cpy_get(&r, pool, head) & ~cpy_number(&r, CPY_SEGMENT_MASK);
    for (vmg_list segments = cpy_list(&r, first, CPY_SEGMENT_NEXT); vmg_list_next(&segments);)
        if (!visit_segment(walk, segments.node))
            return false;
    return true;
}

bool cpy_visit_pages(vmg_session *s, vmg_word interpreter, cpy_visitor *visit, void *argument) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    page_walk walk = {s, visit, argument, 0};
    vmg_word pool = 0;
    if (cpy_runtime_field(&r, CPY_RUNTIME_DEBUGS_MEMORY))
        walk.debug_bytes = cpy_words(&r, DEBUG_WORDS);
    for (vmg_list threads = cpy_threads(&r, interpreter); vmg_list_next(&threads);) {
        if (!cpy_get(&r, threads.node, CPY_THREAD_HAS_HEAPS))
            continue;
        pool = cpy_get(&r, threads.node, CPY_THREAD_POOL);
        if (!visit_heap(&walk, threads.node, CPY_GC_HEAP) ||
            !visit_heap(&walk, threads.node, CPY_GC_HEAP_WITH_PREFIX))
            return false;
    }
    return !pool || (visit_abandoned(&walk, pool, CPY_POOL_FIRST) &&
                     visit_abandoned(&walk, pool, CPY_POOL_FIRST_VISITED));
}
