/* Each engine's global stack, and whether its thread may be changing the terms there. */
#include <stdlib.h>

#include "census.h"

static bool has_order(const sw_zone *zone) {
    return zone->base % SW_WORD == 0 && zone->top % SW_WORD == 0 && zone->base <= zone->top &&
           zone->top <= zone->end;
}

static bool read_heap(vmg_session *s, long long number, sw_heap *heap) {
    vmg_reader r = vmg_reading(s, "a choice point");
    const sw_engine *engine = sw_selected_engine(s);
    if (engine->condition == SW_COLLECTED || engine->condition == SW_MOVING)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_GARBAGE,
                       "engine %lld is collecting or moving its stacks, so its terms are left out",
                       number);
    if (engine->condition > SW_RUNNING)
        return false;
    if (!has_order(&engine->global))
        return vmg_problem(s, engine->address,
                           "the top of engine %lld's global stack is not in that stack", number);
    heap->engine = *engine;
    heap->is_at_work = sw_is_at_work(s);
    if (sw_fits_below(engine, engine->choice, SW_CHOICE_SIZE, engine->local.end))
        heap->newest_mark = vmg_get_word(&r, engine->choice + offsetof(sw_choice, global_top));
    if (heap->is_at_work)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS,
                       "an engine is at work, so the terms that it is building are not reached");
    return true;
}

static int by_base(const void *a, const void *b) {
    vmg_word first = ((const sw_heap *)a)->engine.global.base;
    vmg_word second = ((const sw_heap *)b)->engine.global.base;
    return (first > second) - (first < second);
}

bool sw_find_heaps(vmg_session *s) {
    sw_census *census = sw_census_of(s);
    long long count = 0;
    while (vmg_heap_select_engine(s, count))
        count++;
    if (!count)
        return vmg_refuse(s, "SWI-Prolog has no engine: it has not started, or has shut down.");
    if (!(census->heaps = vmg_scratch(s, (size_t)count * sizeof(sw_heap))))
        return vmg_refuse(s, "There is no memory for %lld engines.", count);
    for (long long i = 0; i < count && vmg_heap_select_engine(s, i); i++)
        census->heap_count += read_heap(s, i, &census->heaps[census->heap_count]);
    qsort(census->heaps, census->heap_count, sizeof(sw_heap), by_base);
    return true;
}

static int compare_with_heap(const void *address, const void *heap) {
    const sw_zone *global = &((const sw_heap *)heap)->engine.global;
    return *(const vmg_word *)address < global->base ? -1
                                                     : *(const vmg_word *)address >= global->end;
}

const sw_heap *sw_heap_at(vmg_session *s, vmg_word address) {
    sw_census *census = sw_census_of(s);
    if (census->heaps && (!census->recent || compare_with_heap(&address, census->recent)))
        census->recent = bsearch(&address, census->heaps, census->heap_count, sizeof(sw_heap),
                                 compare_with_heap);
    return census->recent;
}

const sw_heap *sw_selected_heap(vmg_session *s) {
    const sw_engine *engine = sw_selected_engine(s);
    const sw_heap *heap = sw_heap_at(s, engine->global.base);
    return heap && heap->engine.address == engine->address ? heap : NULL;
}
