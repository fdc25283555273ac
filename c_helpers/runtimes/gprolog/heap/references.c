/* What each word of a term leads to, and what is wrong with it if it leads nowhere. */
#include "terms.h"

typedef struct verdict {
    vmg_word target;
    const char *fault; /* of the word */
} verdict;

static verdict wrong(const char *fault) {
    return (verdict){0, fault};
}

static bool is_newest(const gp_heap *heap, vmg_word address) {
    return heap->is_building &&
           address + GP_NEWEST_BYTES - heap->used.end <= 2ULL * GP_NEWEST_BYTES;
}

static verdict judge_outsider(const gp_heap *heap, vmg_word word, vmg_word address) {
    const gp_state *state = gp_state_of(heap->s);
    bool is_unbound = word == address && gp_is_cell(heap, address);
    if (is_unbound || ((word & GP_TAG_MASK) == GP_FDV && gp_holds(state->cstr, address)))
        return (verdict){0, NULL};
    return wrong(gp_holds(state->global, address) ? "points above H, the top of the global stack"
                 : word == address                ? "is a reference to no cell of any stack"
                                                  : "points outside the global stack");
}

static verdict judge_pointer(gp_heap *heap, vmg_word word, unsigned *how) {
    static const gp_shape shapes[] = {[GP_REF] = GP_LONE_CELL,
                                      [GP_LST] = GP_LIST_CELL,
                                      [GP_STC] = GP_STRUCTURE,
                                      [GP_FLT] = GP_FLOAT,
                                      [GP_FDV] = GP_DOMAIN};
    vmg_word tag = word & GP_TAG_MASK, address = word - tag;
    if (!gp_holds(heap->used, address))
        return judge_outsider(heap, word, address);
    gp_shape found = gp_shape_at(heap, address);
    bool is_in_live_term = *gp_mark_of(heap, address) & GP_IN_LIVE_TERM;
    if (found == shapes[tag])
        return (verdict){address, NULL};
    /* An unbound variable inside a term needs its own cell, and not the term. */
    if (tag == GP_REF) {
        *how |= VMG_REFERENCE_IS_INTERIOR | VMG_REFERENCE_IS_WEAK;
        return (verdict){address, NULL};
    }
    if (is_in_live_term && !found)
        return (verdict){address, NULL}; /* into its middle, as the caller will find */
    return wrong(tag == GP_STC && !is_in_live_term
                     ? "points to a structure with a bad functor"
                     : "points to a term of another kind than its tag");
}

static verdict judge(gp_heap *heap, vmg_word *word, unsigned *how) {
    if (!gp_resolve(heap, word))
        return wrong("is in a loop of references");
    switch (*word & GP_TAG_MASK) {
    case GP_INT:
        return (verdict){0, NULL};
    case GP_ATM:
        return wrong(gp_is_atom(heap, *word >> GP_TAG_BITS) ? NULL
                                                            : "is an atom that does not exist");
    case GP_NO_TAG:
        return wrong("has a tag of no kind");
    default:
        return judge_pointer(heap, *word, how);
    }
}

/* To copy a term, C binds its variables to the copy's; acyclic_term/1 marks it with a null list. */
static bool may_be_passing(const gp_heap *heap, vmg_word word) {
    return heap->is_in_c &&
           (word == GP_LST || ((word & GP_TAG_MASK) == GP_REF && !gp_holds(heap->used, word) &&
                               vmg_read_word(heap->s, word, &(vmg_word){0})));
}

vmg_word gp_target_of(gp_heap *heap, vmg_word word, unsigned *how) {
    vmg_word first = word;
    verdict found = judge(heap, &word, how);
    vmg_word address = word & ~(vmg_word)GP_TAG_MASK;
    if (!found.fault) {
        *how |= is_newest(heap, address) && found.target && !gp_shape_at(heap, address)
                    ? VMG_REFERENCE_IS_WEAK
                    : 0;
        return found.target;
    }
    if (*how & GP_UNJUDGED || is_newest(heap, address))
        return 0;
    *how |= may_be_passing(heap, word) ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0;
    vmg_heap_suspect(heap->s, "%s 0x%llx, which %s", first == word ? "is" : "leads to", word,
                     found.fault);
    return 0;
}

bool gp_refer_to_variable(gp_heap *heap, vmg_word word, unsigned how) {
    return (word & GP_TAG_MASK) == GP_REF && gp_holds(heap->used, word) &&
           gp_shape_at(heap, word) == GP_LONE_CELL && gp_heap_word(heap, word) != word &&
           vmg_heap_refer(heap->s, word, how);
}

static void name_part(vmg_session *s, gp_shape shape, vmg_word number) {
    if (shape == GP_LONE_CELL)
        vmg_heap_name(s, "<binding>");
    else if (shape == GP_LIST_CELL && number == 2)
        vmg_heap_name(s, VMG_STEP_TO_TAIL);
    else
        vmg_heap_name(s, "[%llu]", number);
}

/* A variable's binding is judged where it is used, so that the fault is named once, and well. */
void gp_term_references(vmg_session *s, const vmg_object *object) {
    gp_heap *heap = gp_heap_of(s);
    gp_shape shape = gp_shape_at(heap, object->address);
    bool is_judged = *gp_mark_of(heap, object->address) & GP_IN_LIVE_TERM;
    vmg_word at = object->address + (shape == GP_STRUCTURE ? GP_WORD : 0), number = 1;
    if (shape != GP_STRUCTURE && shape != GP_LIST_CELL && shape != GP_LONE_CELL)
        return;
    for (; at < object->address + object->bytes; at += GP_WORD, number++) {
        vmg_word word = gp_heap_word(heap, at);
        if (word == at || (word & GP_TAG_MASK) == GP_INT)
            continue;
        if (gp_refer_to_variable(heap, word, 0))
            name_part(s, shape, number);
        unsigned how = is_judged && !gp_may_be_unwritten(heap, at) ? 0 : VMG_REFERENCE_IS_GUESS;
        vmg_word target = gp_target_of(heap, word, &how);
        bool is_sound = !(how & VMG_REFERENCE_IS_GUESS) || (target && gp_shape_at(heap, target));
        if (vmg_heap_refer(s, target, is_sound ? how & ~(unsigned)VMG_REFERENCE_IS_GUESS : how))
            name_part(s, shape, number);
    }
}
