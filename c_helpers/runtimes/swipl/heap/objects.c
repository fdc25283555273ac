/* Goes up each global stack, as the collector does when it compacts one. */
#include "census.h"

typedef struct scan {
    vmg_reader r;
    const sw_heap *heap;
    vmg_word top;
    vmg_word ignored; /* bits of a cell */
} scan;

bool sw_arity_of(vmg_reader *r, vmg_word word, vmg_word *arity) {
    sw_census *census = sw_census_of(r->session);
    size_t place = (word >> 12) % (sizeof census->functors / sizeof *census->functors);
    sw_functor functor;
    if ((word & SW_LOW_MASK) != SW_FUNCTOR)
        return false;
    if (census->functors[place].word != word) {
        if (!sw_read_functor(r, word, &functor))
            return false;
        census->functors[place].word = word;
        census->functors[place].arity = functor.arity;
    }
    *arity = census->functors[place].arity;
    return true;
}

static vmg_word cell_at(scan *k, vmg_word address) {
    return address < k->top ? vmg_get_word(&k->r, address) & ~k->ignored : SW_MARKS;
}

static bool take_indirect(scan *k, vmg_word header, vmg_object *object) {
    vmg_word words = sw_indirect_words(header), tag = header & SW_TAG_MASK;
    if ((header & SW_LOW_MASK & ~(vmg_word)SW_TAG_MASK) != SW_ON_LOCAL || tag < SW_FLOAT ||
        tag > SW_STRING || !words || words >= (k->top - object->address) / SW_WORD ||
        cell_at(k, object->address + (words + 1) * SW_WORD) != header)
        return false;
    object->bytes = (words + 2) * SW_WORD;
    object->type = tag == SW_FLOAT    ? SW_IS_FLOAT
                   : tag == SW_STRING ? SW_IS_STRING
                   : words > 1 && vmg_get_word(&k->r, object->address + SW_WORD) & 1
                       ? SW_IS_RATIONAL
                       : SW_IS_INTEGER;
    return true;
}

static bool begins_object(scan *k, vmg_word address, vmg_word word) {
    vmg_word arity;
    return sw_arity_of(&k->r, word, &arity) ||
           take_indirect(k, word, &(vmg_object){.address = address});
}

/* One whose functor claims too much ends where the next object begins. What garbage points to may
 * be gone, but each of its cells has the form of a term. */
static bool take_compound(scan *k, vmg_word functor, vmg_object *object) {
    vmg_word arity, end = object->address + SW_WORD;
    if (!sw_arity_of(&k->r, functor, &arity))
        return false;
    for (; arity && end < k->top && !k->r.failed; arity--, end += SW_WORD) {
        vmg_word word = cell_at(k, end);
        if (sw_has_form_of_term(word))
            continue;
        if (begins_object(k, end, word))
            break;
        object->flags = 0;
    }
    object->flags = arity ? 0 : object->flags;
    object->type = functor;
    object->bytes = end - object->address;
    return true;
}

/* A link to the one made before, the variable itself, and the cell that has its attributes. */
static bool take_attributed(scan *k, vmg_word link, vmg_object *object) {
    vmg_word variable = object->address + SW_WORD;
    if (link && (link & SW_LOW_MASK) != (SW_ON_GLOBAL | SW_REFERENCE))
        return false;
    vmg_word word = cell_at(k, variable);
    if ((word & SW_LOW_MASK) != (SW_ON_GLOBAL | SW_ATTRIBUTED) ||
        sw_target(&k->heap->engine, word) != variable + SW_WORD ||
        !sw_has_form_of_term(cell_at(k, variable + SW_WORD)))
        return false;
    *object =
        (vmg_object){variable, SW_IS_ATTRIBUTED, 3ULL * SW_WORD, 0, SW_WORD, object->flags, 0};
    return true;
}

/* It runs to the next compound, number or string, since what lies between may be a string's text.
 */
static void take_damage(scan *k, vmg_object *object) {
    vmg_word end = object->address + SW_WORD;
    while (end < k->top && !k->r.failed && !begins_object(k, end, cell_at(k, end)))
        end += SW_WORD;
    *object = (vmg_object){object->address, SW_IS_DAMAGE, end - object->address, 0, 0, 0, 0};
}

static void add_terms(vmg_session *s, const sw_heap *heap) {
    scan k = {vmg_reading(s, "the global stack"), heap, heap->engine.global.top,
              heap->is_at_work ? SW_MARKS : 0};
    for (vmg_word at = heap->engine.global.base; at < k.top;) {
        vmg_object object = {at, SW_IS_CELL, SW_WORD, .flags = VMG_OBJECT_MAY_DANGLE};
        vmg_word word = cell_at(&k, at);
        if (!take_compound(&k, word, &object) && !take_indirect(&k, word, &object) &&
            !take_attributed(&k, word, &object) && !sw_has_form_of_term(word))
            take_damage(&k, &object);
        /* Room is taken before it is filled. */
        if (heap->is_at_work)
            object.flags = VMG_OBJECT_MAY_DANGLE;
        if (k.r.failed || !vmg_heap_add(s, &object))
            return;
        at += object.bytes;
    }
}

void sw_add_objects(vmg_session *s) {
    sw_census *census = sw_census_of(s);
    if (!sw_find_heaps(s))
        return;
    for (size_t i = 0; i < census->heap_count; i++)
        add_terms(s, &census->heaps[i]);
}
