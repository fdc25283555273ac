/* What the threads are in the middle of, which decides what can be counted and judged. */
#include "census.h"

/* From a primitive's own code down to the bottom of memmove. */
enum { WORKING_CALLS = 4, MOST_ROOTS_IN_HAND = 32 };

static bool count_engine(vmg_session *s, const vmg_engine *engine, vmg_word record, void *count) {
    (void)s, (void)engine, (void)record;
    ++*(long long *)count;
    return true;
}

static ocaml_minor_heap minor_heap_at(vmg_reader *r, vmg_word state) {
    if (ocaml_has_domains(r->session))
        return (ocaml_minor_heap){.state = state,
                                  .start = ocaml_domain_member(r, state, OCAML_AT_MINOR_START),
                                  .young_ptr = ocaml_domain_member(r, state, OCAML_AT_YOUNG_PTR),
                                  .end = ocaml_domain_member(r, state, OCAML_AT_MINOR_END)};
    return (ocaml_minor_heap){.state = state,
                              .start = ocaml_field(r, state, OCAML_STATE_MINOR_START),
                              .young_ptr = ocaml_field(r, state, OCAML_STATE_YOUNG_PTR),
                              .end = ocaml_field(r, state, OCAML_STATE_MINOR_START + 1)};
}

static bool find_minor_heaps(vmg_reader *r, ocaml_census *c) {
    vmg_session *s = r->session;
    size_t count = !ocaml_has_domains(s) && ocaml_variable(r, OCAML_ATOMS);
    for (ocaml_domain each = {0}; ocaml_has_domains(s) && ocaml_next_domain(r, &each);)
        count++;
    if (!count || !(c->minor_heaps = vmg_scratch(s, count * sizeof *c->minor_heaps)))
        return !r->failed && vmg_refuse(s, "OCaml's runtime has not started, so it has no heap.");
    if (!ocaml_has_domains(s)) {
        c->minor_heaps[c->minor_heap_count++] = minor_heap_at(r, ocaml_variable(r, OCAML_STATE));
        c->young = (ocaml_range){c->minor_heaps->start, c->minor_heaps->end};
        c->engine_count = VMG_LIST_LIMIT;
        return !r->failed;
    }
    for (ocaml_domain each = {0}; c->minor_heap_count < count && ocaml_next_domain(r, &each);) {
        c->minor_heaps[c->minor_heap_count++] = minor_heap_at(r, each.state);
        ocaml_each_thread(r, &each, count_engine, &c->engine_count);
    }
    c->young = (ocaml_range){ocaml_variable(r, OCAML_MINOR_HEAPS_START),
                             ocaml_variable(r, OCAML_MINOR_HEAPS_END)};
    return !r->failed;
}

static void take_in_hand(vmg_session *s, ocaml_census *c, ocaml_minor_heap *heap, unsigned calls) {
    vmg_reader probe = vmg_probing(s);
    vmg_word word;
    for (unsigned level = 0; level < calls && level < WORKING_CALLS; level++)
        for (unsigned number = 0; number < OCAML_REGISTERS; number++)
            if (vmg_machine_register(s, level, number, &word))
                ocaml_put(s, &c->in_hand, word, true);
    ocaml_local_roots each = ocaml_local_roots_of(&probe);
    for (unsigned i = 0; i < MOST_ROOTS_IN_HAND && ocaml_next_local_root(&each); i++) {
        word = vmg_get_word(&probe, each.address);
        ocaml_put(s, &c->in_hand, word, true);
        heap->newest_is_local_root |= word == heap->young_ptr + OCAML_WORD;
    }
}

/* Compiled code fills in all that it has allocated before it makes a call. */
static bool is_at_call(vmg_session *s, const ocaml_newest *newest) {
    vmg_reader probe = vmg_probing(s);
    ocaml_descriptor call;
    if (newest->descriptor.address)
        return !newest->descriptor.is_allocation;
    return ocaml_function_at(s, newest->pc) == newest->pc ||
           (ocaml_find_descriptor(&probe, newest->pc, &call) && !call.is_allocation);
}

/* For the thread whose words are in the state. */
static void survey_owner(vmg_session *s, ocaml_census *c, ocaml_minor_heap *heap) {
    const ocaml_newest *newest = ocaml_newest_frame(s);
    ocaml_c_calls calls = ocaml_calls_in_c(s);
    vmg_register_word(s, "young_ptr", &heap->young_ptr);
    c->work |= calls.work;
    heap->may_lag = newest->young == OCAML_YOUNG_UNSURE;
    heap->may_be_filling = calls.count && newest->young == OCAML_YOUNG_IN_STATE;
    heap->may_be_allocating = heap->may_lag || calls.work & OCAML_RUNS_RUNTIME ||
                              newest->finding == OCAML_UNKNOWN ||
                              ((newest->is_interrupted || !calls.count) && !is_at_call(s, newest));
    if (c->is_moving && c->minor_heap_count == 1)
        heap->may_be_allocating = false;
    if (calls.count)
        take_in_hand(s, c, heap, calls.count);
}

static void survey_engine(vmg_session *s, ocaml_census *c, vmg_word *states_in_use) {
    const vmg_engine *engine = vmg_selected_engine(s);
    ocaml_minor_heap *heap = c->minor_heaps;
    vmg_register_named(s, "young_ptr"); /* forgets the last engine's newest frame */
    if (!ocaml_has_domains(s)) {
        if (!ocaml_newest_frame(s)->record)
            survey_owner(s, c, heap);
        return;
    }
    while (heap < c->minor_heaps + c->minor_heap_count - 1 && heap->state != engine->address)
        heap++;
    if (engine->context && engine->context == engine->context_copy)
        survey_owner(s, c, heap);
    if (engine->context && states_in_use[0] != engine->address) {
        states_in_use[0] = engine->address;
        states_in_use[1]++;
    }
}

static void say_what_is_unsettled(vmg_session *s, const ocaml_census *c) {
    enum { UNSURE = VMG_HEAP_IS_UNSETTLED | VMG_HEAP_LACKS_GARBAGE };
    if (c->work & OCAML_COMPACTS)
        vmg_heap_doubt(s, UNSURE | VMG_HEAP_LACKS_OBJECTS | VMG_HEAP_LACKS_ROOTS,
                       "the heap is being compacted: no block can be counted or judged");
    else if (c->is_moving)
        vmg_heap_doubt(s, UNSURE,
                       "%s: counts are approximate, and of faults at most young pointers that "
                       "lead to no block are found",
                       ocaml_has_domains(s) ? "all domains are stopping for the collector"
                                            : "a minor collection is moving blocks");
    else if (!ocaml_is_settled(c))
        vmg_heap_doubt(s, UNSURE,
                       "the runtime may be changing headers or its own tables: counts are "
                       "approximate, and nothing was judged");
}

bool ocaml_survey_threads(vmg_session *s, ocaml_census *c) {
    vmg_reader r = vmg_reading(s, OCAML_ITS_STATE);
    vmg_word states_in_use[2] = {0, 0}; /* the last, and how many */
    if (!find_minor_heaps(&r, c))
        return false;
    c->is_moving = ocaml_is_in_minor_collection(&r);
    long long number = 0;
    for (; number < c->engine_count && vmg_heap_select_engine(s, number); number++)
        survey_engine(s, c, states_in_use);
    c->engine_count = number;
    /* A domain that has no OCaml frames is being set up or torn down. */
    if (ocaml_has_domains(s) && (states_in_use[1] != c->minor_heap_count ||
                                 ocaml_variable(&r, OCAML_SINCE_5) != c->minor_heap_count))
        c->work |= OCAML_RESHAPES_HEAP;
    if (ocaml_is_compacting(&r))
        c->work |= OCAML_COMPACTS;
    say_what_is_unsettled(s, c);
    return !(c->work & OCAML_COMPACTS);
}

void ocaml_note_as_stored(ocaml_census *c, vmg_word address) {
    for (size_t i = 0; ocaml_is_young(c, address) && i < c->minor_heap_count; i++)
        c->minor_heaps[i].newest_is_stored |= address == c->minor_heaps[i].young_ptr + OCAML_WORD;
}

/* C gets a block from caml_alloc_small or caml_alloc_shr before its fields are set, and may
 * run the collector before it fills one that has no values. */
bool ocaml_is_changing(vmg_session *s, const vmg_object *object) {
    const ocaml_census *c = ocaml_census_of(s);
    bool only_collector_runs =
        c->work & OCAML_MARKS_OR_SWEEPS && c->minor_heap_count == 1 && !c->is_moving;
    if (object->type == OCAML_DAMAGED_TYPE ||
        (only_collector_runs && ocaml_tag_in(object->type) < OCAML_ABSTRACT_TAG))
        return false;
    if (!(object->flags & OCAML_IS_YOUNG))
        return ocaml_get(&c->in_hand, object->address) &&
               !ocaml_get(&c->originals, object->address);
    for (size_t i = 0; i < c->minor_heap_count && !c->is_moving; i++) {
        const ocaml_minor_heap *heap = &c->minor_heaps[i];
        if (heap->may_be_filling && heap->young_ptr + OCAML_WORD == object->address)
            return heap->newest_is_local_root || heap->may_be_allocating || !heap->newest_is_stored;
    }
    return false;
}
