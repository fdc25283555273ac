/* The callbacks of the heap. */
#include "terms.h"

/* A term is whole at a call and at a return. Anywhere else one may be under construction. */
static void judge_position(gp_heap *heap) {
    const gp_position *at = gp_newest_position(heap->s);
    const gp_point *point = at->pc ? gp_point_of(heap->s, at->pc, at->bytecode, at->in_call) : NULL;
    bool is_known = point && !at->is_guess;
    heap->is_in_c = !is_known || (at->in_call && !gp_is_wam_instruction(heap->s, point->callee));
    heap->is_writing = !is_known || at->in_call || at->bytecode;
    heap->is_building = heap->is_writing || !(point->is_return || at->pc == point->procedure.entry);
    if (heap->is_in_c)
        vmg_note(heap->s, "the program is in C code: terms that only C holds count as garbage");
}

static void objects(vmg_session *s) {
    gp_heap *heap = gp_heap_of(s);
    const gp_state *state = gp_state_of(s);
    vmg_word top;
    bool has_top = vmg_register_word(s, "H", &top);
    if (gp_running_of(s)->condition != GP_AT_WORK || !has_top || top < state->global.start) {
        vmg_heap_doubt(s, VMG_HEAP_LACKS_OBJECTS | VMG_HEAP_LACKS_ROOTS,
                       "the top of the global stack is not known here, so no term was counted");
        return;
    }
    heap->s = s;
    heap->reader = vmg_reading(s, "the global stack");
    heap->used = (gp_range){state->global.start, state->heap_top};
    vmg_word words = (heap->used.end - heap->used.start) / GP_WORD;
    heap->atoms = vmg_scratch(s, state->atom_limit + 1);
    heap->marks = heap->atoms ? vmg_scratch(s, (words + 1) * sizeof *heap->marks) : NULL;
    if (!heap->marks) {
        vmg_refuse(s, "A global stack of %llu words is past the limit of a census.", words);
        return;
    }
    judge_position(heap);
    heap->phase = GP_MARKING_ROOTS;
    gp_visit_roots(heap);
    gp_sweep(heap);
}

static bool discover(vmg_session *s, vmg_word address, vmg_object *object) {
    (void)s, (void)address, (void)object;
    return false;
}

static void roots(vmg_session *s) {
    gp_heap *heap = gp_heap_of(s);
    if (!heap->marks)
        return;
    heap->phase = GP_GIVING_ROOTS;
    gp_visit_roots(heap);
}

static void type_name(vmg_session *s, vmg_word type, vmg_text *name) {
    static const char names[][12] = {[GP_LIST_CELL] = "list cell",
                                     [GP_FLOAT] = "float",
                                     [GP_LONE_CELL] = "variable",
                                     [GP_DOMAIN] = "FD variable",
                                     [GP_OTHER_WORDS] = "other words"};
    if (gp_arity_of(type))
        gp_print_functor(s, name, type);
    else
        vmg_print(name, "%s", names[type]);
}

static void value(vmg_session *s, const vmg_object *object, vmg_slot *slot) {
    static const unsigned char tags[GP_OTHER_WORDS + 1] = {
        [GP_STRUCTURE] = GP_STC, [GP_LIST_CELL] = GP_LST, [GP_FLOAT] = GP_FLT};
    gp_shape shape = gp_shape_at(gp_heap_of(s), object->address);
    slot->type = VMG_TYPE_VALUE;
    slot->word = object->address + tags[shape];
    slot->missing = shape == GP_OTHER_WORDS ? "no term" : NULL;
}

/* What may be passing is said of each reference. */
static bool is_changing(vmg_session *s, const vmg_object *object) {
    (void)s, (void)object;
    return false;
}

static const vmg_heap_decoder terms = {
    .size = sizeof terms,
    .objects = objects,
    .discover = discover,
    .references = gp_term_references,
    .roots = roots,
    .follow = gp_follow_slot,
    .type_name = type_name,
    .value = value,
    .is_changing = is_changing,
    .hold = gp_hold,
};
VMG_HEAP_DECODER("gprolog", terms);
