/* A runtime's heap as a graph, which lasts for one query. Objects are numbered as they are met. */
#ifndef VMG_HEAP_LAYER_H
#define VMG_HEAP_LAYER_H

#include "heap/dominators.h"
#include "host/memory.h"
#include "listings/walker.h"
#include "vmglass_heap.h"

#include <libiberty/hashtab.h>

enum { MAX_OBJECTS = (1 << 28) - 1, MAX_TYPES = 1 << 24 };
#define MAX_EDGES 0xfffffff0U
/* As the parent of an object on its path: none reaches it, a root does, or its reference count
 * alone. */
#define UNREACHED NO_NODE
#define FROM_ROOT (NO_NODE - 1)
#define FROM_OUTSIDE (NO_NODE - 2)

/* An edge is an object's number above the VMG_REFERENCE_ flags that paths depend on. */
enum { EDGE_SHIFT = 3, EDGE_FLAGS = (1 << EDGE_SHIFT) - 1 };

enum {
    HAS_FAULT = 1,
    IS_REACHED_BY_GUESS = 2,
    PATH_IS_WANTED = 4,
    GUESSES_ARE_RIGHT = 8,
    HAS_GUESS = 16,
    IS_GARBAGE_BY_GUESS = 32,
    IS_BROKEN = 64 /* its fault is its own, and it should have stayed whole */
};

typedef struct node {
    vmg_word address;
    vmg_word bytes : 48;
    vmg_word header : 8;
    vmg_word flags : 8;
    uint32_t type : 24;
    uint32_t marks : 8;
    uint32_t extent; /* 0 if it is `bytes` */
    int32_t surplus; /* its reference count, less the references found */
    uint32_t first_edge;
} node;

typedef struct heap_type {
    vmg_word key;
    uint32_t number;
    char *name;
} heap_type;

/* A reference or a root, as it is given again to be named. */
typedef struct reference {
    vmg_word address;
    node_id target;
    unsigned how;
    bool is_of_object; /* no reference, but a fault of the holder itself */
    char name[400];
    char explanation[400];
    char fault[240];
} reference;

typedef struct heap heap;
typedef struct listener {
    bool (*wants)(heap *h, const reference *r, void *context); /* before it has its names */
    void (*hear)(heap *h, const reference *r, void *context);
    void *context;
} listener;

enum { PARTS_OF_PAGE = 64 };
typedef struct page_parts {
    node_id first[PARTS_OF_PAGE];
} page_parts;

typedef struct address_index {
    struct indexed_page *pages; /* a hash table */
    size_t mask;
    size_t page_count;
    ARRAY_OF(page_parts) parts;
    node_id *next; /* in each object's chain */
    size_t count;
    size_t capacity;
    node_id *by_address; /* null if the objects came in that order */
    size_t sorted;       /* how many objects that order covers */
} address_index;

struct heap {
    vmg_session *s;
    vmg_heap_decoder decoder;
    void *decoder_state;
    bool is_checking;
    unsigned doubts;
    bool is_damaged;
    bool roots_have_fault;
    bool has_marked_fault;
    vmg_word faulty_objects;
    unsigned steps;
    const char *work;

    node *nodes;
    size_t count;
    size_t capacity;
    size_t enumerated;
    address_index index;
    ARRAY_OF(heap_type *) types;
    htab_t types_by_key;
    heap_type *recent_types[64];

    ARRAY_OF(uint32_t) edges;
    ARRAY_OF(uint32_t) roots;
    ARRAY_OF(uint32_t) guesses; /* counted objects, above a bit for a reference that would count */
    node_id *parents;
    htab_t step_names;
    struct held_words *in_hand;

    /* While a callback runs. */
    node_id holder; /* FROM_ROOT among the roots */
    bool is_suspected;
    const listener *listening;
    bool is_pending;
    char suspicion[sizeof((reference *)0)->fault];
    reference pending;
};

static inline const char *vmg_type_of(const heap *h, node_id id) {
    return h->types.items[h->nodes[id].type]->name;
}

static inline bool vmg_is_in_census(const node *object) {
    return !(object->flags & (VMG_OBJECT_IS_STATIC | VMG_OBJECT_IS_FREE));
}

static inline size_t vmg_end_of_edges(const heap *h, node_id id) {
    return id + 1 < h->count ? h->nodes[id + 1].first_edge : h->edges.count;
}

/* Whether its references must be sound, once the parents are found. */
static inline bool vmg_is_judged(const heap *h, node_id id) {
    const node *object = &h->nodes[id];
    bool is_live = h->parents[id] != UNREACHED && !(object->marks & IS_REACHED_BY_GUESS);
    return is_live || !(object->flags & VMG_OBJECT_MAY_DANGLE);
}

static inline bool vmg_has_faults(const heap *h) {
    return h->faulty_objects || h->roots_have_fault;
}

/* Whether what nothing reaches is known to be garbage. A damaged object may have held it. */
static inline bool vmg_knows_garbage(const heap *h) {
    return !h->is_damaged && !vmg_has_faults(h) && !(h->doubts & ~(unsigned)VMG_HEAP_LACKS_GARBAGE);
}

/* pages.c: a cache of target memory for walks that span the heap. */
typedef struct heap_pages heap_pages;
/* The session reads through it until it is closed. */
heap_pages *vmg_open_pages(vmg_session *s);
void vmg_close_pages(heap_pages *pages);

/* progress.c */
void vmg_tell_progress(heap *h);
/* For each step of a long loop. False once the user has interrupted it. */
static inline bool vmg_goes_on(heap *h) {
    if (!(++h->steps & 0xffff))
        vmg_tell_progress(h);
    return !vmg_halted(h->s);
}

/* objects.c */
node_id vmg_add_node(heap *h, const vmg_object *object);
vmg_object vmg_object_of(const heap *h, node_id id);

/* addresses.c */
node_id vmg_node_at(heap *h, vmg_word address);
/* Whose block holds the address. Among the enumerated objects only, unless `of_all`. */
node_id vmg_node_holding(heap *h, vmg_word address, bool of_all);
/* It is made again when it is next needed. */
void vmg_drop_index(heap *h);

/* references.c */
void vmg_trace_heap(heap *h);
/* Gives the references of an object, or with FROM_ROOT the roots, again. */
void vmg_listen(heap *h, node_id holder, const listener *to);

/* guesses.c */
/* Makes certain the guessed references that their objects' counts bear out. */
void vmg_confirm_guesses(heap *h);
/* Marks the garbage that would be live if those references were borrowed. */
void vmg_doubt_garbage(heap *h);

/* in_hand.c */
/* Whether the newest C frames of a thread have the address in a register. */
bool vmg_is_in_hand(vmg_session *s, vmg_word address);

/* described.c */
bool vmg_describes_heap(const vmg_session *s);

/* reach.c */
void vmg_find_parents(heap *h);
static inline bool vmg_is_held_outside(const node *object) {
    return !(object->flags & VMG_OBJECT_IS_FREE) &&
           (object->surplus > 0 || object->flags & VMG_OBJECT_IS_STATIC);
}

/* census.c */
/* Enumerates the objects; and if `with_graph`, traces them and finds their paths. Or it refuses. */
bool vmg_take_census(heap *h, bool with_graph);
void vmg_free_census(heap *h);

/* steps.c */
typedef struct last_step {
    node_id target;
    unsigned how;
    char name[sizeof((reference *)0)->name];
    char explanation[sizeof((reference *)0)->explanation];
} last_step;
/* Says that its path will be wanted, so that one pass over a holder names the steps of many. */
void vmg_expect_path(heap *h, node_id id);
/* Of an object on an expected path, whose parent is an object or FROM_ROOT. */
last_step vmg_last_step(heap *h, node_id id);

/* paths.c */
typedef struct hop {
    node_id target;
    vmg_word repeats; /* of the same step to the same type; `target` is the last */
    char *step;
} hop;
typedef struct heap_path {
    ARRAY_OF(hop) hops;
    char *root; /* what the first hop starts from, in words */
    vmg_word length;
    vmg_word left_out; /* references, before hop `gap` */
    size_t gap;
    bool is_guess;
} heap_path;
/* No hops if nothing reaches it. Unless `is_whole`, the middle of a long one is left out. */
heap_path vmg_path_to(heap *h, node_id id, bool is_whole);
void vmg_free_path(heap_path *path);
void vmg_print_expression(vmg_text *text, const heap_path *path);
/* On one line: the expression, and its root. */
void vmg_print_path(heap *h, vmg_text *text, node_id id);

/* rows.c: an object in a listing. */
void vmg_print_node(heap *h, vmg_text *text, node_id id);
void vmg_json_node(heap *h, node_id id);
void vmg_show_node_heading(heap *h, const char *last);
void vmg_show_node(heap *h, node_id id);
void vmg_show_node_value(heap *h, node_id id);
/* The key `complete`, or a line if it is not; and a problem for faults that were not listed. */
void vmg_list_completeness(heap *h);

/* subject.c */
/* The object that has the address in a block apart from its own. */
node_id vmg_node_with_part_at(heap *h, vmg_word address, vmg_object_part *part);
/* The object at or around an address, or else the one that the word refers to as a value. */
node_id vmg_node_meant_by(heap *h, vmg_word word);
/* Takes the census, and finds the object that the request means. Or it refuses. */
bool vmg_census_with_subject(heap *h, node_id *subject);

/* Queries. */
void vmg_list_census(vmg_session *s);
void vmg_list_instances(vmg_session *s);
void vmg_list_holder(vmg_session *s);
void vmg_list_why(vmg_session *s);
void vmg_list_referrers(vmg_session *s);
void vmg_list_referents(vmg_session *s);
void vmg_list_retained(vmg_session *s);
void vmg_list_heap_checks(vmg_session *s);
void vmg_write_heap_snapshot(vmg_session *s);

#endif
