/* What every part of the decoder for GNU Prolog 1.4.5 on x86-64 shares.
 *
 * The machine stores neither the size of a frame nor which of its slots are set. Both follow from
 * the code that the frame belongs to, so much of the decoder reads native code and bytecode.
 *
 * Each header builds on the one before: base, database, code and running; on running, frames,
 * cells and unprepared; writer on cells; and host/source on frames. A file calls only those that
 * its header, or an earlier one, lists before it. */
#ifndef VMGLASS_GPROLOG_BASE_H
#define VMGLASS_GPROLOG_BASE_H

#include "../constants.h"
#include "vmglass_decoder.h"

#define GP_WORD 8ULL

enum { GP_REF, GP_LST, GP_STC, GP_ATM, GP_FLT, GP_FDV, GP_NO_TAG, GP_INT, GP_TAG_MASK = 7 };
enum { GP_TAG_BITS = 3, GP_ARITY_SHIFT = 54, GP_NIL = 256 };

static inline vmg_word gp_atom_of(vmg_word functor) {
    return functor & ((1ULL << GP_ARITY_SHIFT) - 1);
}

static inline unsigned gp_arity_of(vmg_word functor) {
    return (unsigned)(functor >> GP_ARITY_SHIFT);
}

static inline uint32_t gp_u32(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline vmg_word gp_u64(const unsigned char *bytes) {
    return gp_u32(bytes) | (vmg_word)gp_u32(bytes + 4) << 32;
}

typedef struct gp_range {
    vmg_word start;
    vmg_word end;
} gp_range;

static inline bool gp_holds(gp_range range, vmg_word address) {
    return address >= range.start && address < range.end;
}

/* For pointers to a top, which may be just past the end. */
static inline bool gp_reaches(gp_range range, vmg_word address) {
    return address >= range.start && address <= range.end && address % GP_WORD == 0;
}

/* One word, or 0 and a problem. */
static inline vmg_word gp_word_at(vmg_session *s, vmg_word address, const char *what) {
    vmg_reader reader = vmg_reading(s, what);
    return vmg_get_word(&reader, address);
}

/* ---- index.c ---- */

typedef struct gp_indexed {
    vmg_word code;
    vmg_word element; /* in the predicate table */
    unsigned clause;
} gp_indexed;

/* A list kept only to save reading the target again. */
typedef struct gp_index {
    vmg_word searches;
    bool has_no_room;
    size_t count;
    size_t capacity;
    gp_indexed *rows;
} gp_index;

typedef struct gp_search {
    gp_index *index;
    vmg_word address;
    gp_indexed before; /* the nearest row at or before it; else zeros */
    vmg_word after;    /* the code of the nearest row after it; else all ones */
} gp_search;

/* False if the index lacks its rows: the caller must then offer each of them. */
bool gp_search_index(gp_index *index, vmg_word address, gp_search *search);
void gp_offer_row(vmg_session *s, gp_search *search, gp_indexed row);

/* ---- views.c ---- */

/* A copy of the part of a stack that a walk is in, so that a frame's words cost no call. */
enum { GP_VIEW_WORDS = 272 }; /* enough for a choice point with every argument */

typedef struct gp_view {
    vmg_word low;
    vmg_word high;
    vmg_word *words; /* one of these two */
    vmg_word *wide;
    vmg_word narrow[GP_VIEW_WORDS];
    vmg_word floor; /* of the zone that a wide view is moving down; else 0 */
} gp_view;

/* For a walk that will go on to the bottom of a zone: lets the view take much more at a time. */
void gp_widen_view(vmg_session *s, gp_view *view, gp_range zone);
const vmg_word *gp_move_view(vmg_session *s, gp_view *view, vmg_word low, vmg_word high,
                             const char *what);

/* The words of [low, high), aligned in a zone, as [-1] and down from the result; else null. */
static inline const vmg_word *gp_in_view(const gp_view *view, vmg_word low, vmg_word high) {
    if (low < view->low || high > view->high)
        return NULL;
    return (const vmg_word *)((const char *)view->words + (high - view->low));
}

/* The same for at most GP_VIEW_WORDS, moving the view if need be. Null comes with a problem,
 * unless `what` is null. */
static inline const vmg_word *gp_words_below(vmg_session *s, gp_view *view, vmg_word high,
                                             unsigned count, const char *what) {
    vmg_word low = high - count * GP_WORD;
    const vmg_word *words = gp_in_view(view, low, high);
    return words ? words : gp_move_view(s, view, low, high, what);
}

/* ---- reports.c ---- */

/* Reports that a slot of a frame is wrong, and ends the walk. */
vmg_step gp_damaged(vmg_session *s, vmg_word frame, const char *slot, unsigned type, vmg_word word,
                    const char *complaint);
void gp_not_a_term(vmg_session *s, vmg_word frame, const char *prefix, unsigned number,
                   vmg_word word);
void gp_name_slot(vmg_slot *slot, const char *prefix, unsigned number, unsigned type,
                  unsigned role);

/* ---- What a query remembers. The state of each later header starts with this. ---- */

typedef struct gp_state {
    gp_range trail, cstr, global, local;
    vmg_word heap_top; /* H, or the end of the heap if that is unknown */
    vmg_word bank;
    vmg_word atom_table;
    vmg_word atom_limit;
    vmg_word bytecode_return;
    int environment_layout;
    int choice_layout;

    gp_view environments;
    gp_view choices; /* or the trail */
    gp_index native_index;
    gp_index bytecode_index;
    bool has_multifile;      /* known once the native index has been searched */
    vmg_word broken_clauses; /* where a list of clauses could not be followed, or 0 */
} gp_state;

static inline gp_state *gp_state_of(vmg_session *s) {
    return vmg_state(s);
}

/* Whether a word can be a term, judging by its tag and its range alone. */
static inline bool gp_may_be_term(const gp_state *state, vmg_word word) {
    vmg_word address = word & ~(vmg_word)GP_TAG_MASK;
    if ((word & GP_TAG_MASK) == GP_INT)
        return true;
    switch (word & GP_TAG_MASK) {
    case GP_ATM:
        return word >> GP_TAG_BITS < state->atom_limit;
    case GP_REF:
        return gp_holds(state->global, address) || gp_holds(state->local, address) ||
               gp_holds(state->cstr, address);
    case GP_FDV:
        return gp_holds(state->cstr, address) || gp_holds(state->global, address);
    case GP_NO_TAG:
        return false;
    default:
        return gp_holds(state->global, address);
    }
}

/* The same for each of the words below `top`. */
static inline bool gp_may_be_terms(const gp_state *state, const vmg_word *top, vmg_word count) {
    for (; count; count--)
        if (!gp_may_be_term(state, *--top))
            return false;
    return true;
}

/* An environment is often next to the choice point that keeps it, while its caller's is far off. */
static inline const vmg_word *gp_viewed_environment(const gp_state *state, vmg_word low,
                                                    vmg_word high) {
    const vmg_word *words = gp_in_view(&state->environments, low, high);
    return words ? words : gp_in_view(&state->choices, low, high);
}

#endif
