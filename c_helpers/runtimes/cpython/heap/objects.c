/* Finding objects, and reading their headers. */
#include "census.h"

/* The counts of static and immortal objects start far above this. */
#define IMMORTAL (1LL << 29)
/* In a str's state, after its kind and two flags. */
enum { STATIC_TEXT_BIT = 5 };

/* Without a GIL, an object's owner counts in one field and the other threads in another. */
static long long count_references(vmg_reader *r, vmg_word object, bool *is_immortal) {
    vmg_word own = cpy_get(r, object, CPY_OBJECT_REFERENCES) &
                   ~0ULL >> cpy_number(r, CPY_REFERENCES_FLAG_BITS) % 64;
    *is_immortal = own >= IMMORTAL;
    if (!cpy_has(r, CPY_OBJECT_SHARED_REFERENCES) || *is_immortal)
        return (long long)own;
    return (long long)own + (cpy_get_signed(r, object, CPY_OBJECT_SHARED_REFERENCES) >>
                             cpy_number(r, CPY_SHARED_REFERENCES_SHIFT) % 8);
}

/* From 3.12, a str that was interned while the program ran may be immortal too. */
static bool is_static_text(vmg_reader *r, vmg_word object) {
    vmg_word bit = cpy_number(r, CPY_STR_KIND_BIT) + STATIC_TEXT_BIT;
    vmg_word state = vmg_get_unsigned(r, object + cpy_number(r, CPY_STR_STATE) + bit / 8, 1);
    return cpy_minor_version(r) == 11 ||
           state >> (vmg_is_big_endian(r->session) ? 7 - bit % 8 : bit % 8) & 1;
}

static bool is_static(vmg_reader *r, const cpy_layout *layout, vmg_word object, bool is_immortal) {
    static const cpy_constant singletons[] = {CPY_NONE, CPY_TRUE, CPY_FALSE, CPY_ELLIPSIS,
                                              CPY_NOT_IMPLEMENTED};
    if (layout->shape == SHAPE_CLASS)
        return !(cpy_get(r, object, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE);
    if (is_immortal)
        return layout->shape != SHAPE_STR || is_static_text(r, object);
    for (size_t i = 0; i < sizeof singletons / sizeof *singletons; i++)
        if (object == cpy_number(r, singletons[i]))
            return true;
    return false;
}

/* One whose size makes no sense is still an object. Tracing it will say what is wrong. */
static const cpy_layout *describe(vmg_reader *r, vmg_word address, bool is_tracked,
                                  vmg_object *object) {
    bool is_immortal;
    long long references = count_references(r, address, &is_immortal);
    const cpy_layout *layout = cpy_layout_of(r->session, cpy_get(r, address, CPY_OBJECT_TYPE));
    vmg_reader parts = vmg_probing(r->session);
    *object = (vmg_object){.address = address,
                           .type = layout ? layout->type : CPY_NO_CLASS,
                           .bytes = cpy_number(r, CPY_OBJECT_HEAD_SIZE),
                           .flags = VMG_OBJECT_IS_COUNTED | (references > 0 ? 0 : CPY_IS_DYING),
                           .references = references > 0 ? (vmg_word)references : 0};
    if (layout && !is_tracked && is_static(r, layout, address, is_immortal))
        object->flags |= VMG_OBJECT_IS_STATIC;
    if (layout)
        cpy_measure(&parts, layout, object);
    object->flags |= parts.failed ? CPY_IS_UNMEASURED : 0;
    return layout;
}

static bool add_tracked(vmg_reader *r, vmg_word address, void *unused) {
    vmg_object object;
    (void)unused;
    describe(r, address, true, &object);
    return r->failed || vmg_heap_add(r->session, &object);
}

void cpy_add_tracked(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    cpy_census *census = cpy_census_of(s);
    if (!cpy_has(&r, CPY_TYPE_WEAK_OFFSET)) {
        vmg_refuse(s, "The adapter that this program preloads is too old to describe the heap. "
                      "Preload this version's, or none.");
        return;
    }
    census->is_gil_held = cpy_is_gil_held(s);
    vmg_list interpreters = cpy_interpreters(&r);
    while (vmg_list_next(&interpreters))
        census->is_collecting |= cpy_get(&r, interpreters.node, CPY_INTERPRETER_COLLECTING) != 0;
    if (!interpreters.count && !r.failed)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_OBJECTS,
                       "there is no interpreter: Python has not started, or has been finalised, "
                       "and what it left cannot be found");
    if (census->is_collecting)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_GARBAGE,
                       "garbage that the collector has set aside is neither counted nor checked");
    if (cpy_has(&r, CPY_OBJECT_SHARED_REFERENCES) && !vmg_heap_is_checking(s))
        vmg_note(s, "a free-threaded build defers the counts of classes, functions and modules, so "
                    "those and all that they hold are taken to be live");
    cpy_visit_heap(s, add_tracked, NULL);
}

bool cpy_discover(vmg_session *s, vmg_word address, vmg_object *object) {
    vmg_reader r = vmg_probing(s);
    return cpy_is_live(&r, address) && describe(&r, address, false, object) && !r.failed &&
           !cpy_is_in_fast_bin(s, object);
}

bool cpy_include(vmg_session *s, vmg_word address) {
    vmg_object object;
    return vmg_heap_find(s, address, &object) ||
           (cpy_discover(s, address, &object) && vmg_heap_add(s, &object));
}

/* Without a GIL, the bytes before its collector's bits are flags and a lock. */
static bool looks_untracked(vmg_reader *r, const cpy_layout *layout, vmg_word object) {
    if (cpy_has(r, CPY_OBJECT_GC_BITS))
        return !vmg_get_unsigned(r, object + cpy_words(r, 1), 3) &&
               !(cpy_get(r, object, CPY_OBJECT_GC_BITS) & cpy_number(r, CPY_IS_TRACKED));
    return !layout->is_collected ||
           !cpy_get(r, object - cpy_number(r, CPY_GC_HEAD_SIZE), CPY_GC_NEXT);
}

/* A C struct of two classes looks like a header, but for the size of its count. An object that so
 * many hold is found by another of them. */
bool cpy_add_if_object(vmg_session *s, vmg_word word) {
    enum { FIRST_ADDRESS = 1 << 16 };
    vmg_reader r = vmg_probing(s);
    vmg_object object;
    if (word < FIRST_ADDRESS || word % vmg_word_size(s))
        return false;
    if (vmg_heap_find(s, word, &object))
        return true;
    const cpy_layout *layout = cpy_is_live(&r, word) ? describe(&r, word, false, &object) : NULL;
    if (!layout || object.references >= FIRST_ADDRESS || !looks_untracked(&r, layout, word) ||
        cpy_is_in_fast_bin(s, &object))
        return false;
    object.flags |= VMG_OBJECT_MAY_DANGLE;
    if (r.failed)
        return vmg_note(s, "a word of a C type points to no object, or else is damaged");
    return vmg_heap_add(s, &object);
}
