/* Marks the words that live terms start at. It judges nothing, and passes over what is wrong. */
#include "terms.h"

enum { PENDING = 1 << 14 };

/* Words that are still to be followed, in blocks that are kept for the next root. */
struct gp_pending {
    struct gp_pending *older;
    struct gp_pending *newer;
    unsigned count;
    vmg_word words[PENDING];
};

static unsigned mark_for(vmg_word word) {
    unsigned tag = word & GP_TAG_MASK;
    return tag <= GP_STC ? 1U << tag : tag == GP_FLT ? GP_LIVE_FLOAT : 0;
}

static void postpone(gp_heap *heap, vmg_word word) {
    struct gp_pending *top = heap->pending;
    if (!mark_for(word))
        return;
    if (!top || top->count == PENDING) {
        struct gp_pending *next =
            top && top->newer ? top->newer : vmg_scratch(heap->s, sizeof *top);
        if (!next) {
            vmg_refuse(heap->s, "The terms of the global stack are nested too deeply to follow.");
            return;
        }
        next->older = top;
        if (top)
            top->newer = next;
        heap->pending = top = next;
    }
    top->words[top->count++] = word;
}

static bool take_next(gp_heap *heap, vmg_word *word) {
    struct gp_pending *top = heap->pending;
    if (top && !top->count && top->older)
        heap->pending = top = top->older;
    if (!top || !top->count)
        return false;
    *word = top->words[--top->count];
    return true;
}

static void mark(gp_heap *heap, vmg_word word) {
    vmg_word address = word & ~(vmg_word)GP_TAG_MASK;
    unsigned bit = mark_for(word), parts = bit == GP_LIVE_LIST ? 2 : bit == GP_LIVE_CELL;
    if (!gp_holds(heap->used, address)) {
        vmg_word end = word;
        if (bit == GP_LIVE_CELL && gp_resolve(heap, &end) && end != word)
            postpone(heap, end);
        return;
    }
    uint16_t *marks = gp_mark_of(heap, address);
    if (*marks & bit || (bit == GP_LIVE_STRUCTURE &&
                         !(parts = gp_functor_arity(heap, gp_heap_word(heap, address)))))
        return;
    *marks |= bit | (bit == GP_LIVE_CELL && *marks ? 0 : heap->marked_as);
    address += bit == GP_LIVE_STRUCTURE ? GP_WORD : 0;
    /* The last part goes in first, so that a long list waits as one word. */
    for (vmg_word at = address + parts * GP_WORD; (at -= GP_WORD) >= address;)
        if (at < heap->used.end)
            (gp_may_be_unwritten(heap, at) ? gp_take_hint : postpone)(heap, gp_heap_word(heap, at));
}

void gp_mark_from(gp_heap *heap, vmg_word word) {
    for (postpone(heap, word); take_next(heap, &word);)
        mark(heap, word);
}

void gp_take_hint(gp_heap *heap, vmg_word word) {
    vmg_word address = word & ~(vmg_word)GP_TAG_MASK;
    if (gp_holds(heap->used, address))
        *gp_mark_of(heap, address) |= mark_for(word) << GP_HINT_SHIFT;
}
