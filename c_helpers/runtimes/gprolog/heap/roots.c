/* What keeps terms alive. The roots are visited to mark their terms, and again to give them. */
#include "terms.h"

enum { DEEPEST_ARRAY = 32 };
enum { BINDING = 1, ONE_VALUE, FUNCTION = 4 }; /* the identity of a trail entry */
enum { UNDO_SIZE = 8, UNDO_WORD = 16 };        /* in the record that a g_link/2 leaves there */

/* The address for vmg_heap_refer(); 0 while marking. */
static vmg_word visit(gp_heap *heap, vmg_word word, unsigned *how) {
    if (heap->phase == GP_MARKING_ROOTS) {
        (*how & GP_UNJUDGED ? gp_take_hint : gp_mark_from)(heap, word);
        return 0;
    }
    if (heap->phase == GP_GIVING_ROOTS &&
        gp_refer_to_variable(heap, word, *how | VMG_REFERENCE_IS_INTERNAL))
        vmg_heap_explain(heap->s,
                         "a bound variable that a stack, a register or a global refers to");
    return gp_target_of(heap, word, how);
}

static bool refer(gp_heap *heap, vmg_word word, unsigned how) {
    vmg_word target = visit(heap, word, &how);
    return vmg_heap_refer(heap->s, target, how);
}

/* A slot with no place is the trail's, whose entries are weighed below. */
vmg_word gp_follow_slot(vmg_session *s, const vmg_slot *slot, unsigned *how) {
    gp_heap *heap = gp_heap_of(s);
    bool is_skipped = slot->where.storage == VMG_NOWHERE ? heap->phase != GP_NO_ROOTS
                                                         : gp_is_unset_register(s, slot->where.at);
    return slot->type == VMG_TYPE_VALUE && heap->marks && !is_skipped ? visit(heap, slot->word, how)
                                                                      : 0;
}

/* g_assign/2 keeps its terms outside the stacks, so only those of g_link/2 are roots. */
static void visit_global(gp_heap *heap, vmg_slot *slot) {
    vmg_word arrays[DEEPEST_ARRAY], given[DEEPEST_ARRAY];
    char name[sizeof slot->name];
    unsigned depth = 0, how = heap->is_in_c ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0;
    __builtin_memcpy(name, slot->name, sizeof name);
    do {
        bool is_array = !slot->missing && slot->type == VMG_TYPE_DECODED + GP_TYPE_ARRAY;
        if (is_array && depth == DEEPEST_ARRAY) {
            vmg_heap_doubt(heap->s, VMG_HEAP_LACKS_ROOTS,
                           "global arrays are followed only to the limit of %d dimensions", depth);
            return;
        }
        if (is_array) {
            arrays[depth] = slot->word;
            given[depth++] = 0;
        } else if (!slot->missing && slot->type == VMG_TYPE_VALUE && refer(heap, slot->word, how)) {
            vmg_heap_name(heap->s, "%s", name);
            for (unsigned i = 0; i < depth; i++)
                vmg_heap_name(heap->s, "[%llu]", given[i] - 1);
            vmg_heap_explain(heap->s, "a global variable");
        }
        while (depth && !gp_array_element(heap->s, arrays[depth - 1], given[depth - 1]++, slot))
            depth--;
    } while (depth);
}

static void explain_entry(vmg_session *s, vmg_word number, vmg_word address) {
    vmg_cursor choices = {.role = VMG_CHOICES};
    vmg_frame choice = {0};
    vmg_site site = {.line = 0};
    vmg_heap_explain(s, "in entry %llu of the trail", number);
    for (; gp_step_choices(s, &choices, &choice) == VMG_STEP_FRAME;
         choices.index++, choice = (vmg_frame){0}) {
        if (gp_word_at(s, choice.address - GP_CHOICE_TR * GP_WORD, "a choice point") >= address)
            continue;
        gp_choice_site(s, &choice, &site);
        vmg_heap_explain(s, ", which backtracking to choice point %llu (%s) will undo",
                         choices.index, site.procedure);
        return;
    }
}

/* The term that an entry refers to: a bound cell, or what setarg/3 or g_link/2 has replaced. A cell
 * of the local stack may be in an environment that has gone. */
static vmg_word term_of_entry(gp_heap *heap, const vmg_frame *entry, unsigned *how) {
    vmg_slot cell = {.type = 0};
    vmg_reader record = vmg_probing(heap->s); /* other functions have other arguments */
    gp_trail_slot(heap->s, entry, 0, &cell);
    if (entry->identity == BINDING)
        return gp_holds(heap->used, cell.word) ? cell.word : GP_INT;
    vmg_word first = vmg_get_word(&heap->reader, entry->low);
    if (entry->identity == ONE_VALUE && gp_holds(heap->used, cell.word)) {
        *how |= gp_may_be_term(gp_state_of(heap->s), first) ? 0 : VMG_REFERENCE_IS_GUESS;
        return first;
    }
    if (entry->identity != FUNCTION || entry->high - entry->low != 4 * GP_WORD)
        return GP_INT;
    vmg_word size = vmg_get_unsigned(&record, first + UNDO_SIZE, 4);
    vmg_word word = vmg_get_word(&record, first + UNDO_WORD);
    return !size && !record.failed && gp_may_be_term(gp_state_of(heap->s), word) ? word : GP_INT;
}

/* An entry holds a term only if nothing else does, or it would hide the choice point that does. */
static bool is_only_holder(gp_heap *heap, vmg_word word) {
    gp_resolve(heap, &word);
    word &= ~(vmg_word)GP_TAG_MASK;
    return gp_holds(heap->used, word) && *gp_mark_of(heap, word) & GP_HELD_BY_TRAIL;
}

static void visit_trail(gp_heap *heap) {
    vmg_cursor trail = {.role = VMG_OTHER};
    vmg_frame entry = {0};
    heap->marked_as = GP_HELD_BY_TRAIL;
    for (; gp_step_trail(heap->s, &trail, &entry) == VMG_STEP_FRAME; trail.index++) {
        unsigned how = VMG_REFERENCE_IS_INTERNAL;
        vmg_word word = term_of_entry(heap, &entry, &how);
        if (heap->phase == GP_GIVING_ROOTS && !is_only_holder(heap, word)) {
            if (gp_refer_to_variable(heap, word, how))
                explain_entry(heap->s, trail.index, entry.high);
        } else if (refer(heap, word, how)) {
            explain_entry(heap->s, trail.index, entry.high);
        }
    }
}

void gp_visit_roots(gp_heap *heap) {
    vmg_slot global = {.type = 0};
    vmg_heap_refer_from_engine(heap->s);
    for (vmg_word atom = 0; gp_next_global(heap->s, &atom, &global); global = (vmg_slot){.type = 0})
        visit_global(heap, &global);
    visit_trail(heap);
    heap->phase = GP_NO_ROOTS;
}
