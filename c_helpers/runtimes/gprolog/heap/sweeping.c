/* Divides the global stack into objects: the live ones by their marks, and the rest by hints. */
#include "terms.h"

enum { LIVE_TERM = GP_LIVE_LIST | GP_LIVE_STRUCTURE | GP_LIVE_FLOAT };
enum { DOMAIN_WORDS = 17, DOMAIN_VECTOR = 8, MANTISSA_BITS = 52 };

typedef struct piece {
    gp_shape shape;
    vmg_word words;
} piece;

static bool ends_list(vmg_word word) {
    return word == GP_EMPTY_LIST || (word & GP_TAG_MASK) == GP_LST;
}

static bool may_end_list(gp_heap *heap, vmg_word address) {
    vmg_word word = address < heap->used.end ? gp_heap_word(heap, address) : 0;
    return gp_resolve(heap, &word) && (ends_list(word) || (word & GP_TAG_MASK) == GP_REF);
}

/* A finite-domain variable that copy_term/2 or findall/3 has copied here. */
static vmg_word domain_words(gp_heap *heap, vmg_word at) {
    vmg_word size = vmg_constant(heap->s, GP_FD_VECTOR_WORDS), end = at + DOMAIN_WORDS * GP_WORD;
    bool has_vector =
        size && end < heap->used.end && gp_heap_word(heap, at + DOMAIN_VECTOR * GP_WORD) == end;
    return DOMAIN_WORDS + (has_vector ? vmg_get_unsigned(&heap->reader, size, 4) : 0);
}

/* Of two that overlap, one has a bad pointer to it: that without a functor, or without a tail. */
static piece live_piece(gp_heap *heap, vmg_word at) {
    unsigned marks = *gp_mark_of(heap, at), next = *gp_mark_of(heap, at + GP_WORD);
    if (marks & GP_LIVE_STRUCTURE)
        return (piece){GP_STRUCTURE, 1 + gp_arity_of(gp_heap_word(heap, at))};
    bool is_overlapped =
        next & GP_LIVE_STRUCTURE || (next & GP_LIVE_LIST && !may_end_list(heap, at + GP_WORD) &&
                                     may_end_list(heap, at + 2 * GP_WORD));
    if (marks & GP_LIVE_LIST && !is_overlapped)
        return (piece){GP_LIST_CELL, 2};
    return (piece){marks & GP_LIVE_FLOAT ? GP_FLOAT : GP_NO_SHAPE, 1};
}

static void place(gp_heap *heap, vmg_word at, piece found, unsigned flags) {
    *gp_mark_of(heap, at) |= found.shape << GP_SHAPE_SHIFT;
    for (vmg_word i = 0; i < found.words && at < heap->used.end; i++, at += GP_WORD)
        *gp_mark_of(heap, at) |= flags;
}

static void place_live_terms(gp_heap *heap) {
    piece found;
    for (vmg_word at = heap->used.start; at < heap->used.end; at += found.words * GP_WORD) {
        found = *gp_mark_of(heap, at) & LIVE_TERM ? live_piece(heap, at) : (piece){GP_NO_SHAPE, 1};
        if (found.shape)
            place(heap, at, found, GP_IN_LIVE_TERM | GP_IN_TERM);
        else
            gp_take_hint(heap, gp_heap_word(heap, at));
    }
}

static bool is_hinted(const gp_heap *heap, vmg_word at, unsigned as) {
    return *gp_mark_of(heap, at) >> GP_HINT_SHIFT & as;
}

static bool is_term(gp_heap *heap, vmg_word word) {
    return gp_may_be_term(gp_state_of(heap->s), word);
}

/* Whether these words are free to be the parts of a dead term. The newest may lack some. */
static bool may_be_parts(gp_heap *heap, vmg_word at, vmg_word count) {
    for (; count && at < heap->used.end; count--, at += GP_WORD)
        if (*gp_mark_of(heap, at) & GP_IN_TERM || !is_term(heap, gp_heap_word(heap, at)))
            return false;
    return true;
}

/* Nothing on the stack points to the first cell of a dead list, but its tail gives it away. */
static bool looks_like_list(gp_heap *heap, vmg_word at, vmg_word word) {
    vmg_word tail = at + GP_WORD;
    return tail < heap->used.end && word != tail + GP_LST && ends_list(gp_heap_word(heap, tail)) &&
           !is_hinted(heap, tail, GP_LIVE_LIST) && !(*gp_mark_of(heap, tail) & GP_LIVE_CELL);
}

/* No pointer and no likely integer has bits where a float has its exponent. */
static bool looks_like_float(vmg_word word) {
    return word >> MANTISSA_BITS && ~word >> MANTISSA_BITS;
}

static piece dead_piece(gp_heap *heap, vmg_word at) {
    vmg_word word = gp_heap_word(heap, at);
    unsigned arity = gp_functor_arity(heap, word);
    if (word == at + GP_FDV)
        return (piece){GP_DOMAIN, domain_words(heap, at)};
    if (arity && may_be_parts(heap, at + GP_WORD, arity) && !is_hinted(heap, at, GP_LIVE_LIST))
        return (piece){GP_STRUCTURE, 1 + arity};
    if (is_hinted(heap, at, GP_LIVE_FLOAT))
        return (piece){GP_FLOAT, 1};
    if (may_be_parts(heap, at, 2) &&
        (is_hinted(heap, at, GP_LIVE_LIST) || looks_like_list(heap, at, word)))
        return (piece){GP_LIST_CELL, 2};
    if (*gp_mark_of(heap, at) & GP_LIVE_CELL)
        return (piece){GP_LONE_CELL, 1};
    return (piece){looks_like_float(word) && !arity ? GP_FLOAT
                   : is_term(heap, word)            ? GP_LONE_CELL
                                                    : GP_OTHER_WORDS,
                   1};
}

static piece placed_piece(gp_heap *heap, vmg_word at, gp_shape shape) {
    return (piece){shape, shape == GP_STRUCTURE ? 1 + gp_arity_of(gp_heap_word(heap, at))
                                                : 1U + (shape == GP_LIST_CELL)};
}

static piece next_piece(gp_heap *heap, vmg_word at) {
    gp_shape placed = gp_shape_at(heap, at);
    if (placed)
        return placed_piece(heap, at, placed);
    piece found = dead_piece(heap, at);
    for (vmg_word i = 1; found.shape == GP_DOMAIN && i < found.words; i++)
        if (at + i * GP_WORD == heap->used.end || gp_shape_at(heap, at + i * GP_WORD))
            found.words = i;
    for (vmg_word end = at + GP_WORD;
         found.shape == GP_OTHER_WORDS && end < heap->used.end && !gp_shape_at(heap, end) &&
         dead_piece(heap, end).shape == GP_OTHER_WORDS;
         end += GP_WORD)
        found.words++;
    place(heap, at, found, GP_IN_TERM);
    return found;
}

void gp_sweep(gp_heap *heap) {
    place_live_terms(heap);
    for (vmg_word at = heap->used.start; at < heap->used.end && !heap->reader.failed;) {
        piece found = next_piece(heap, at);
        vmg_word bytes = found.words * GP_WORD, room = heap->used.end - at;
        vmg_object object = {
            .address = at,
            .type = found.shape == GP_STRUCTURE ? gp_heap_word(heap, at) : found.shape,
            .bytes = bytes < room ? bytes : room,
            .flags = VMG_OBJECT_MAY_DANGLE,
        };
        if (!vmg_heap_add(heap->s, &object))
            return;
        at += bytes;
    }
}
