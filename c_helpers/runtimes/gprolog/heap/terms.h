/* The global stack as objects.
 *
 * It has no headers and no collector: a list cell and a float are known only by the pointers to
 * them, and the runtime leaves a few words unwritten. So what the roots lead to is marked first,
 * and only the gaps between those terms are read by what they look like. */
#ifndef VMGLASS_GPROLOG_HEAP_TERMS_H
#define VMGLASS_GPROLOG_HEAP_TERMS_H

#include "../decoder/cells.h"
#include "../decoder/frames.h"
#include "vmglass_heap.h"

/* What starts at a word. All but a structure, whose key is its functor, are keys of types too. */
typedef enum gp_shape {
    GP_NO_SHAPE,
    GP_STRUCTURE,
    GP_LIST_CELL,
    GP_FLOAT,
    GP_LONE_CELL, /* a cell that is no part of a term, bound or not */
    GP_DOMAIN,
    GP_OTHER_WORDS
} gp_shape;

/* What is known of a word. The first four are the tags of the pointers to it from live terms. */
enum {
    GP_LIVE_CELL = 1 << GP_REF,
    GP_LIVE_LIST = 1 << GP_LST,
    GP_LIVE_STRUCTURE = 1 << GP_STC,
    GP_LIVE_FLOAT = 1 << 3,
    GP_HINT_SHIFT = 4, /* the same four, from anywhere else */
    GP_SHAPE_SHIFT = 8,
    GP_SHAPE_MASK = 7,
    GP_IN_LIVE_TERM = 1 << 11,
    GP_IN_TERM = 1 << 12,
    GP_HELD_BY_TRAIL = 1 << 13 /* and by nothing else */
};

enum { GP_UNJUDGED = VMG_REFERENCE_IS_GUESS | VMG_REFERENCE_IS_WEAK };
enum { GP_BLOCK_WORDS = 512, GP_BLOCKS = 256, GP_REMEMBERED_RETURNS = 1024 };

typedef struct gp_heap {
    vmg_session *s;
    vmg_reader reader;
    gp_range used;
    uint16_t *marks;
    unsigned char *atoms; /* 1 if it exists, 2 if not, 0 until asked */
    uint32_t *chain_ends; /* of long chains of references, as a word's number + 1 */
    bool is_building;     /* the newest term may be half written */
    bool is_writing;      /* and a C function may be at work on it */
    bool is_in_c;         /* which may have bound variables to a copy, or marked a term */
    enum { GP_NO_ROOTS, GP_MARKING_ROOTS, GP_GIVING_ROOTS } phase;
    unsigned marked_as; /* 0, or GP_HELD_BY_TRAIL */
    struct gp_pending *pending;
    struct gp_needs {
        vmg_word address;
        uint64_t variables; /* which of the first 64 the clause reads after it */
    } needs[GP_REMEMBERED_RETURNS];
    vmg_word cached[GP_BLOCKS];
    vmg_word blocks[GP_BLOCKS][GP_BLOCK_WORDS];
} gp_heap;

static inline gp_heap *gp_heap_of(vmg_session *s) {
    return vmg_heap_state(s, sizeof(gp_heap));
}

static inline uint16_t *gp_mark_of(const gp_heap *heap, vmg_word address) {
    return &heap->marks[(address - heap->used.start) / GP_WORD];
}

static inline gp_shape gp_shape_at(const gp_heap *heap, vmg_word address) {
    return *gp_mark_of(heap, address) >> GP_SHAPE_SHIFT & GP_SHAPE_MASK;
}

/* The engine moves H, writes a term's words and binds a variable to it in any order. */
enum { GP_NEWEST_BYTES = 2 * 8 };

static inline bool gp_may_be_unwritten(const gp_heap *heap, vmg_word address) {
    return heap->is_writing && address + GP_NEWEST_BYTES >= heap->used.end;
}

/* ---- words.c ---- */

void gp_load_block(gp_heap *heap, vmg_word block);

/* A word of the used part. */
static inline vmg_word gp_heap_word(gp_heap *heap, vmg_word address) {
    vmg_word index = (address - heap->used.start) / GP_WORD, block = index / GP_BLOCK_WORDS;
    if (heap->cached[block % GP_BLOCKS] != block + 1)
        gp_load_block(heap, block);
    return heap->blocks[block % GP_BLOCKS][index % GP_BLOCK_WORDS];
}

bool gp_is_atom(gp_heap *heap, vmg_word number);
/* 0 if the word is no functor. */
unsigned gp_functor_arity(gp_heap *heap, vmg_word word);
/* Follows references as far as they are sound. It ends at one only if that is unbound or wrong;
 * false if they go round in a loop. */
bool gp_resolve(gp_heap *heap, vmg_word *word);
bool gp_is_cell(const gp_heap *heap, vmg_word address);
vmg_word gp_cell_content(gp_heap *heap, vmg_word address);

/* ---- marking.c ---- */

/* Marks all that a root leads to. */
void gp_mark_from(gp_heap *heap, vmg_word word);
/* Notes what a word that may be stale points to. */
void gp_take_hint(gp_heap *heap, vmg_word word);

/* ---- sweeping.c ---- */

/* Divides the used part into objects, and adds them. */
void gp_sweep(gp_heap *heap);

/* ---- references.c ---- */

/* The address for vmg_heap_refer(). Unless `how` is a guess, it reports a word that is wrong. */
vmg_word gp_target_of(gp_heap *heap, vmg_word word, unsigned *how);
/* Refers to the bound variable that a word passes through, if that is an object. */
bool gp_refer_to_variable(gp_heap *heap, vmg_word word, unsigned how);
void gp_term_references(vmg_session *s, const vmg_object *object);

/* ---- needs.c ---- */

unsigned gp_hold(vmg_session *s, const vmg_frame *frame, vmg_slot *slot);

/* ---- roots.c ---- */

vmg_word gp_follow_slot(vmg_session *s, const vmg_slot *slot, unsigned *how);
void gp_visit_roots(gp_heap *heap);

#endif
