/* The terms on every engine's global stack. An object's `type` is its functor, or a SW_IS_ kind. */
#ifndef VMG_SWIPL_CENSUS_H
#define VMG_SWIPL_CENSUS_H

#include "../decoder/frames.h"
#include "vmglass_heap.h"

#pragma GCC visibility push(hidden)

enum {
    SW_IS_CELL, /* one that is no compound's argument */
    SW_IS_ATTRIBUTED,
    SW_IS_FLOAT,
    SW_IS_INTEGER,
    SW_IS_RATIONAL,
    SW_IS_STRING,
    SW_IS_DAMAGE,
    SW_KINDS
};
/* Built-in predicates set these bits of a cell while they go through a term. */
enum { SW_MARKS = SW_LOW_MASK & ~SW_KIND_MASK };

typedef struct sw_heap {
    sw_engine engine;
    bool is_at_work;      /* so any term may be marked, linked to another, or half made */
    vmg_word newest_mark; /* the top of the global stack when the newest choice point was made */
} sw_heap;

typedef struct sw_uses {
    vmg_word pc;
    bool is_everything;
    uint64_t used[SW_TRACKED_VARIABLES / 64];
} sw_uses;

typedef struct sw_census {
    sw_heap *heaps; /* of the engines that can be read, by address */
    size_t heap_count;
    const sw_heap *recent;
    bool is_tracing;
    uint64_t *was_set; /* a bit for each cell of the local stack whose roots are being given */
    size_t was_set_size;
    struct {
        vmg_word word, arity;
    } functors[1024];
    vmg_word atoms[4096]; /* that are known to be live */
    signed char implied[SW_MOST_OPCODES];
    sw_uses uses[64];
} sw_census;

static inline sw_census *sw_census_of(vmg_session *s) {
    return vmg_heap_state(s, sizeof(sw_census));
}

/* heaps.c */
/* False if it has refused. */
bool sw_find_heaps(vmg_session *s);
/* Whose global stack has the address, or null. */
const sw_heap *sw_heap_at(vmg_session *s, vmg_word address);
const sw_heap *sw_selected_heap(vmg_session *s);

/* objects.c */
void sw_add_objects(vmg_session *s);
/* False if the word is no functor. */
bool sw_arity_of(vmg_reader *r, vmg_word word, vmg_word *arity);

/* references.c */
void sw_refer_from(vmg_session *s, const vmg_object *object);
void sw_refer_from_roots(vmg_session *s);
vmg_word sw_follow(vmg_session *s, const vmg_slot *slot, unsigned *how);
bool sw_is_changing(vmg_session *s, const vmg_object *object);

/* liveness.c */
/* Before the selected engine's frames are given to sw_hold(), newest first. */
void sw_begin_holds(vmg_session *s);
unsigned sw_hold(vmg_session *s, const vmg_frame *frame, vmg_slot *slot);

#pragma GCC visibility pop

#endif
