/* What the files that read OCaml's heap share. */
#ifndef VMGLASS_OCAML_CENSUS_H
#define VMGLASS_OCAML_CENSUS_H

#include "../decoder/host/c_side.h"
#include "vmglass_heap.h"

enum { OCAML_LARGEST_YOUNG_BLOCK = 256, OCAML_REGISTERS = 16 };
enum { OCAML_IS_YOUNG = VMG_OBJECT_OWN_FLAG };

static inline unsigned ocaml_tag_in(vmg_word header) {
    return header & 0xFF;
}

static inline vmg_word ocaml_size_in(vmg_word header) {
    return header >> OCAML_SIZE_SHIFT;
}

/* ---- containers.c: in the query's scratch memory. When that runs out, it refuses. ---- */

/* From words other than 0. */
typedef struct ocaml_map {
    ocaml_pair *rows;
    size_t capacity, count;
} ocaml_map;

void ocaml_put(vmg_session *s, ocaml_map *map, vmg_word key, vmg_word value);
/* 0 if it is absent. */
vmg_word ocaml_get(const ocaml_map *map, vmg_word key);

typedef struct ocaml_ranges {
    ocaml_range *items;
    size_t capacity, count;
    bool is_sorted;
} ocaml_ranges;

/* They must not overlap. */
void ocaml_add_range(vmg_session *s, ocaml_ranges *ranges, vmg_word start, vmg_word end);
bool ocaml_is_in_ranges(ocaml_ranges *ranges, vmg_word address);

/* ---- What one census knows ---- */

typedef struct ocaml_minor_heap {
    vmg_word state; /* Caml_state, or a domain's */
    vmg_word start, young_ptr, end;
    bool may_be_allocating; /* so the newest headers and fields may not be written yet */
    bool may_be_filling;    /* C may not have set the newest block's fields */
    bool newest_is_local_root, newest_is_stored;
    bool may_lag; /* the true young_ptr may be lower */
} ocaml_minor_heap;

typedef struct ocaml_census {
    ocaml_minor_heap *minor_heaps;
    size_t minor_heap_count;
    ocaml_range young; /* covers them all */
    long long engine_count;
    unsigned work;  /* of ocaml_c_calls, in any thread that may run OCaml */
    bool is_moving; /* in a minor collection, or a pause of all domains */
    bool knows_every_young_block;
    bool may_lack_large_blocks;
    ocaml_map in_hand;   /* words that C code is working with */
    ocaml_map copies;    /* of the young blocks that have been moved */
    ocaml_map originals; /* the other way round */
    ocaml_map ephemerons;
    ocaml_map remembered;
    bool knows_remembered;
    ocaml_ranges unlisted; /* in which a block is known only by a pointer to it */
    ocaml_ranges large_blocks;
    ocaml_map code_kinds;
    ocaml_map list_verdicts;
    ocaml_map units;
    bool knows_units;
    vmg_word finalisers[2], sought_root,
        passed_over; /* for the tests that ocaml_static_in() is given */
    ocaml_map wild_fields;
} ocaml_census;

static inline ocaml_census *ocaml_census_of(vmg_session *s) {
    return vmg_heap_state(s, sizeof(ocaml_census));
}

static inline bool ocaml_is_young(const ocaml_census *c, vmg_word pointer) {
    return pointer > c->young.start && pointer < c->young.end;
}

static inline bool ocaml_is_settled(const ocaml_census *c) {
    return !c->is_moving && !(c->work & (OCAML_RESHAPES_HEAP | OCAML_COMPACTS));
}

/* While the heap is unsettled, a healthy program may have a wild pointer in any table. */
static inline vmg_reader ocaml_heap_reader(vmg_session *s, const char *what) {
    return vmg_reading(s, ocaml_is_settled(ocaml_census_of(s)) ? what : NULL);
}

/* ---- activity.c ---- */

/* Finds the minor heaps, and what each thread is doing. False if nothing can be read. */
bool ocaml_survey_threads(vmg_session *s, ocaml_census *c);
/* A block that a field or an OCaml frame refers to is taken for finished. */
void ocaml_note_as_stored(ocaml_census *c, vmg_word address);
bool ocaml_is_changing(vmg_session *s, const vmg_object *object);

/* ---- types.c ---- */

/* The low byte of a type is the tag, or one of these. */
enum { OCAML_DAMAGED_TYPE = OCAML_INFIX_TAG };
#define OCAML_EPHEMERON_TYPE ((vmg_word)1 << 8 | OCAML_ABSTRACT_TAG)
#define OCAML_OUTSIDER_TYPE ((vmg_word)2 << 8 | OCAML_ABSTRACT_TAG)

vmg_object ocaml_object_at(vmg_session *s, ocaml_census *c, vmg_word address, vmg_word header);
void ocaml_name_type(vmg_session *s, vmg_word type, vmg_text *name);
/* Reports what is wrong with the words of a block that are no values. */
void ocaml_check_contents(vmg_session *s, const vmg_object *object);

/* ---- minor_heaps.c and major_heap.c ---- */

bool ocaml_is_young_header(vmg_word header);
/* For a header that is none. Its block is added as damaged, and hides the rest up to `end`. */
void ocaml_add_damaged(vmg_session *s, ocaml_census *c, vmg_word header, vmg_word end);
void ocaml_add_young_blocks(vmg_session *s, ocaml_census *c, const ocaml_minor_heap *heap);
void ocaml_add_old_blocks(vmg_session *s, ocaml_census *c);

/* ---- pointers.c, references.c, collectors_lists.c, roots.c and registries.c ---- */

/* The object that a value refers to, for vmg_heap_refer(). */
vmg_word ocaml_object_meant_by(vmg_session *s, ocaml_census *c, vmg_word value, unsigned *how);
/* In OCaml 4: whether it leads to no memory at all. */
bool ocaml_is_wild(vmg_session *s, vmg_word value);
bool ocaml_refer(vmg_session *s, ocaml_census *c, vmg_word value, unsigned how);
bool ocaml_discover(vmg_session *s, vmg_word address, vmg_object *object);
void ocaml_refer_from_block(vmg_session *s, const vmg_object *object);
void ocaml_find_ephemerons(vmg_session *s, ocaml_census *c);
void ocaml_read_remembered_set(vmg_session *s, ocaml_census *c);
void ocaml_refer_from_roots(vmg_session *s);
void ocaml_refer_from_registries(vmg_session *s, ocaml_census *c);

#endif
