/* CPython's heap: the objects that its collector tracks, and all that those and the frames hold. */
#ifndef VMGLASS_CPYTHON_CENSUS_H
#define VMGLASS_CPYTHON_CENSUS_H

#include "../decoder/code.h"
#include "../decoder/threads.h"
#include "vmglass_heap.h"

#pragma GCC visibility push(hidden)

/* An object's `type` is the address of its class, or this. */
#define CPY_NO_CLASS 0
/* Its count is 0: a thread is freeing it, or it is damaged. */
#define CPY_IS_DYING VMG_OBJECT_OWN_FLAG
#define CPY_IS_UNMEASURED (VMG_OBJECT_OWN_FLAG << 1)

/* ---- layouts.c: how the instances of a class are laid out ---- */

typedef enum cpy_shape {
    SHAPE_OTHER,
    SHAPE_LEAF,
    SHAPE_INT,
    SHAPE_STR,
    SHAPE_BYTEARRAY,
    SHAPE_TUPLE,
    SHAPE_LIST,
    SHAPE_DICT,
    SHAPE_ORDERED_DICT,
    SHAPE_SET,
    SHAPE_DEQUE,
    SHAPE_ARRAY,
    SHAPE_PLAIN_ARRAY, /* array.array; the other is NumPy's */
    SHAPE_CLASS,
    SHAPE_CODE,
    SHAPE_GENERATOR,
    SHAPE_FRAME,
    SHAPE_WEAK_REFERENCE
} cpy_shape;

/* A word that holds a reference; or with neither name, that may. */
typedef struct cpy_field {
    unsigned offset;
    unsigned how;
    const char *step;
    vmg_word member_name; /* in the target */
} cpy_field;

typedef struct cpy_layout {
    vmg_word type;
    vmg_word basic_size;
    vmg_word item_size;
    vmg_word flags;
    vmg_word shared_keys; /* how many attribute names its instances share */
    cpy_shape shape;
    unsigned header; /* the bytes before an instance */
    bool is_collected;
    bool is_on_heap; /* the class, to which each instance then holds a reference */
    bool has_dict;
    unsigned field_count;
    cpy_field *fields;
} cpy_layout;

#define CPY_MOST_IN_HAND 4096
#define CPY_RECENT_LAYOUTS 64

typedef struct cpy_census {
    const cpy_layout *recent[CPY_RECENT_LAYOUTS];
    const cpy_layout **layouts; /* a hash table */
    size_t capacity;
    size_t count;
    bool is_collecting;
    bool is_gil_held;
    bool knows_held;
    size_t held_count;
    vmg_word held[CPY_MOST_IN_HAND];
} cpy_census;

static inline cpy_census *cpy_census_of(vmg_session *s) {
    return vmg_heap_state(s, sizeof(cpy_census));
}

/* Null if that is no class. */
const cpy_layout *cpy_look_up_layout(vmg_session *s, vmg_word type);
static inline const cpy_layout *cpy_layout_of(vmg_session *s, vmg_word type) {
    const cpy_layout **recent = &cpy_census_of(s)->recent[type / 32 % CPY_RECENT_LAYOUTS];
    return *recent && (*recent)->type == type ? *recent : (*recent = cpy_look_up_layout(s, type));
}

/* ---- sizes.c ---- */

/* Sets its bytes, as sys.getsizeof counts them, and its extent. */
void cpy_measure(vmg_reader *r, const cpy_layout *layout, vmg_object *object);
vmg_word cpy_keys_size(vmg_reader *r, vmg_word keys);
vmg_object_part cpy_plain_array_items(vmg_reader *r, vmg_word array);

/* ---- parts.c ---- */

bool cpy_give_part(vmg_session *s, const vmg_object *object, unsigned number,
                   vmg_object_part *part);

/* ---- freed.c ---- */

/* Whether malloc has it back, though its header looks sound. */
bool cpy_is_in_fast_bin(vmg_session *s, const vmg_object *object);
/* Whether a word that may be anything points to the remains of an object. */
bool cpy_was_object(vmg_session *s, vmg_word word);

/* ---- objects.c ---- */

void cpy_add_tracked(vmg_session *s);
bool cpy_discover(vmg_session *s, vmg_word address, vmg_object *object);
/* Adds what a pointer leads to, unless that is damaged; returns whether it is in the census. */
bool cpy_include(vmg_session *s, vmg_word address);
/* The same for a word that may be anything. */
bool cpy_add_if_object(vmg_session *s, vmg_word word);

/* ---- references.c, containers.c and frames.c ---- */

void cpy_refer_from(vmg_session *s, const vmg_object *object);
void cpy_refer_to_contents(vmg_reader *r, const cpy_layout *layout, vmg_word object, unsigned how);
/* Appends the step to the value under a key. */
void cpy_name_entry(vmg_session *s, vmg_word key);
/* That one does not count its references. */
bool cpy_is_table_of_interned(vmg_session *s, vmg_word dict);
/* From a generator or a frame object, to what its own frame holds. */
void cpy_refer_from_frame(vmg_reader *r, const cpy_layout *layout, vmg_word object);

/* ---- in_hand.c ---- */

bool cpy_is_worked_on(vmg_session *s, const vmg_object *object);

/* ---- roots.c ---- */

void cpy_refer_from_roots(vmg_session *s);
vmg_word cpy_follow(vmg_session *s, const vmg_slot *slot, unsigned *how);

#pragma GCC visibility pop

#endif
