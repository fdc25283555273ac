/* Heaps: what a runtime tells `vm heap`, `vm why`, `vm referrers` and `vm check -heap`.
 *
 * A machine that is described with vmglass_objects.h needs none of this. Others give their objects,
 * the references in each, and their roots; vmglass builds the graph and does the rest.
 *
 * This code runs only on the host, so keep it out of the target: in an adapter it goes in `heap/`,
 * beside `decoder/`, whose functions it may call. The rules of vmglass_decoder.h hold, but
 * vmg_scratch() is always there. Callbacks are called again to put names to what was found, and
 * must then do the same things in the same order. */
#ifndef VMGLASS_HEAP_H
#define VMGLASS_HEAP_H

#include "vmglass_decoder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Objects ---- */

enum {
    VMG_OBJECT_IS_STATIC = 1, /* outside the heap: it is followed, but not counted, nor garbage */
    VMG_OBJECT_IS_FREE = 2,   /* a free block: not counted, and wrong to refer to */
    VMG_OBJECT_IS_DOOMED = 4, /* marking has ended without it, so it must not be reachable */
    /* If no root leads to it, its references are not judged: a sweep may have freed them. */
    VMG_OBJECT_MAY_DANGLE = 8,
    VMG_OBJECT_IS_COUNTED = 16, /* `references` is its reference count */
    /* With MAY_DANGLE: it is intact until it is freed, so vmg_heap_fault() still counts. */
    VMG_OBJECT_STAYS_WHOLE = 32,
    VMG_OBJECT_OWN_FLAG = 64 /* this bit and the next are the decoder's own */
};

typedef struct vmg_object {
    vmg_word address; /* as references give it */
    vmg_word type;    /* any key, for `type_name`. Keys with the same name are counted together */
    vmg_word bytes;   /* with whatever else only it owns, such as a list's array */
    vmg_word extent;  /* of its own block, header included; 0 if that is `bytes` */
    unsigned header;  /* bytes of that block that lie before `address`; below 256 */
    unsigned flags;
    /* What this exceeds the references found by is held from outside, and makes it a root. It is
     * 0 when the object is handed back to a callback. */
    vmg_word references;
} vmg_object;

/* A block apart from an object's own, which only that object has. */
typedef struct vmg_object_part {
    vmg_word address;
    vmg_word bytes;
    const char *name; /* it completes "16 bytes into the ... of the list": "items" */
} vmg_object_part;

/* Adds an object, unless one has that address. Returns false when no more are wanted. */
VMG_API bool vmg_heap_add(vmg_session *s, const vmg_object *object);
/* The object that has been added at exactly this address. */
VMG_API bool vmg_heap_find(vmg_session *s, vmg_word address, vmg_object *object);

/* ---- References and roots ----
 *
 *     if (vmg_heap_refer(s, item, 0))
 *         vmg_heap_name(s, "[%llu]", index);
 */

enum {
    VMG_REFERENCE_IS_WEAK = 1, /* it keeps nothing alive, and may dangle */
    /* A word that may be stale or no pointer. It is not judged, and keeps an object alive only for
     * want of a better reason. It is taken as certain if its object is counted, and the count has
     * room for every such guess. */
    VMG_REFERENCE_IS_GUESS = 2,
    /* A root of the runtime's own, or a choice point's: `vm why` prefers the program's. */
    VMG_REFERENCE_IS_INTERNAL = 4,
    VMG_REFERENCE_IS_BORROWED = 8,  /* the object's reference count leaves it out */
    VMG_REFERENCE_IS_INTERIOR = 16, /* it may point anywhere inside an object */
    /* To a table of the holder's fields: `.__dict__` and then `["x"]` are shown as `.x`. */
    VMG_REFERENCE_IS_TO_FIELDS = 32,
    VMG_REFERENCE_IS_TO_BOX = 64, /* such as a variable's cell: a path leaves out the step after */
    VMG_REFERENCE_MAY_BE_HALF_WRITTEN = 128, /* so a fault in it is only a note */
    VMG_REFERENCE_MAY_BE_MEANT = 256         /* its fault is odd but allowed, and so a note too */
};

/* In `references` it gives one of the object's, and in `roots` a root. Address 0 is none. One that
 * leads to no object is a fault. It returns whether the name is wanted, which is seldom. */
VMG_API bool vmg_heap_refer(vmg_session *s, vmg_word address, unsigned how);
/* Appends to the name of the last reference: a step, as in `vm print` (".next", "[2]"), or else in
 * angle brackets ("<key>"). For a root it is the variable, if there is one. */
VMG_API void vmg_heap_name(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);
/* From one cell of a list to the next. A path shows two of these and then "[1]" as "[3]". */
#define VMG_STEP_TO_TAIL "<tail>"
/* The step to the value under a key: ["text"], [12]. With `as_member`, .text if that is a name. */
VMG_API void vmg_heap_name_key(vmg_session *s, const vmg_slot *key, const char *text,
                               bool as_member);
/* Appends to what the last root is: "a global of module Foo", "the trail". */
VMG_API void vmg_heap_explain(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);

/* vmg_heap_refer() for what a slot holds, by the `follow` callback. */
VMG_API bool vmg_heap_refer_to_slot(vmg_session *s, const vmg_slot *slot, unsigned how);
/* Refers to all that the selected engine's registers and stacks hold, and names it. */
VMG_API void vmg_heap_refer_from_engine(vmg_session *s);
/* The same for each running engine in turn, and if `with_suspended`, each context. */
VMG_API void vmg_heap_refer_from_engines(vmg_session *s, bool with_suspended);
/* The same for the frames of a coroutine that is itself an object, from its `references`. */
VMG_API void vmg_heap_refer_from_context(vmg_session *s, const vmg_engine *context);
/* Names the last reference after the slot at `address` in a context's newest frames, if one is. */
VMG_API bool vmg_heap_name_slot_at(vmg_session *s, const vmg_engine *context, vmg_word address);
/* Selects engine or context `number`, for its zones and registers; false past the last. Each
 * callback begins with the current thread's, or any, selected; `references` must leave it so. */
VMG_API bool vmg_heap_select_engine(vmg_session *s, long long number);

/* ---- Faults and doubts ---- */

/* In `references`: the object is damaged. It completes "the list at 0x10 ...": "has no class". */
VMG_API void vmg_heap_fault(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);
/* The next reference or root, whose address may be 0, is at fault. It completes "[2] of the list at
 * 0x10 ...": "has a tag of no kind". */
VMG_API void vmg_heap_suspect(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);
/* Whether faults are the question, so that slow checks are worth their time. */
VMG_API bool vmg_heap_is_checking(const vmg_session *s);

enum {
    VMG_HEAP_LACKS_OBJECTS = 1, /* a reference to no object is then no fault */
    VMG_HEAP_LACKS_ROOTS = 2,   /* what was not reached may not be garbage */
    /* Objects are being moved or changed. Of faults, only the decoder's own are then reported. */
    VMG_HEAP_IS_UNSETTLED = 4,
    VMG_HEAP_LACKS_GARBAGE = 8 /* objects that nothing refers to may be missing */
};
/* A note, as vmg_note() makes, of why the census of a healthy program is incomplete. Damage is for
 * vmg_problem(), which makes it incomplete too. */
VMG_API void vmg_heap_doubt(vmg_session *s, unsigned doubts, const char *format, ...)
    VMG_PRINTF_(3);

/* ---- The heap's decoder ---- */

/* Zeroed memory for one query. Each call gives the same, so ask for the same size. */
VMG_API void *vmg_heap_state(vmg_session *s, size_t size);

/* A callback that is null does as the description says. */
typedef struct vmg_heap_decoder {
    size_t size; /* sizeof(vmg_heap_decoder) */
    /* Adds every object that can be enumerated. It runs once, first, and may refuse. */
    void (*objects)(vmg_session *s);
    /* Describes what a reference leads to, if that was not added: an untracked or static object.
     * It returns false if there is none, and reports nothing. Guesses discover nothing. */
    bool (*discover)(vmg_session *s, vmg_word address, vmg_object *object);
    /* This is the hot path. */
    void (*references)(vmg_session *s, const vmg_object *object);
    void (*roots)(vmg_session *s);
    /* Turns a slot into the address for vmg_heap_refer(), or 0, and may add to `how`. It may call
     * vmg_heap_suspect(), unless `how` says that the slot is a guess. */
    vmg_word (*follow)(vmg_session *s, const vmg_slot *slot, unsigned *how);
    void (*type_name)(vmg_session *s, vmg_word type, vmg_text *name);
    /* The slot that shows an object. Set `missing` if it is no value of the language. */
    void (*value)(vmg_session *s, const vmg_object *object, vmg_slot *slot);
    /* Whether a thread may be halfway through changing it, so that its fault is only a note. By
     * default: whether the newest C frames of a thread have its address in a register. */
    bool (*is_changing)(vmg_session *s, const vmg_object *object);
    /* The VMG_REFERENCE_ flags to add for a slot of a frame: VMG_REFERENCE_IS_WEAK for a variable
     * that the collector passes over, because the code will not use it again. It may clear
     * `missing`, where the collector traces a word that the program cannot see. */
    unsigned (*hold)(vmg_session *s, const vmg_frame *frame, vmg_slot *slot);
    /* What no census of this runtime can count, if anything. It completes "Not counted: ". */
    const char *leaves_out;
    /* Gives part `number` of an object, which may be empty; false past the last. */
    bool (*part)(vmg_session *s, const vmg_object *object, unsigned number, vmg_object_part *part);
} vmg_heap_decoder;

/* Those defaults, to build on. There an object's `type` is the number of its kind. */
VMG_API const vmg_heap_decoder *vmg_described_heap(void);

/* Publishes it under the runtime's VMG_USES_DECODER name. `vm decoder FILE` loads it with that
 * decoder. */
#define VMG_HEAP_DECODER(name, decoder) VMG_RECORD_(VMG_RECORD_HEAP_DECODER, name, &(decoder), 1)

#ifdef __cplusplus
}
#endif

#endif
