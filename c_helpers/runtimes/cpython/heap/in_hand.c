/* The objects that threads are working on.
 *
 * The interpreter's loop keeps some in its registers throughout, and the functions that it calls
 * inherit them. Those count only while the loop itself is the newest frame. */
#include "census.h"

static void keep_word(vmg_session *s, vmg_word word) {
    cpy_census *census = cpy_census_of(s);
    if (census->held_count < CPY_MOST_IN_HAND)
        census->held[census->held_count] = word;
    census->held_count++;
}

static void gather_from_thread(vmg_session *s, vmg_word loop_position) {
    vmg_native_frame native;
    unsigned loop = 0;
    while (loop < CPY_WORKING_CALLS && vmg_native_frame_at(s, loop + 1, &native) &&
           (!loop_position || native.sp <= loop_position))
        loop++;
    bool inherits = loop_position && loop && loop < CPY_WORKING_CALLS;
    for (unsigned number = 0; number < CPY_GENERAL_REGISTERS; number++) {
        vmg_word newer = 0;
        vmg_word inherited = 0;
        vmg_word word;
        if (inherits)
            vmg_machine_register(s, loop, number, &inherited);
        for (unsigned level = 0; level <= loop; level++) {
            if (!vmg_machine_register(s, level, number, &word))
                continue;
            if (word != inherited && word != newer && vmg_heap_find(s, word, &(vmg_object){0}))
                keep_word(s, word);
            newer = word;
        }
    }
}

static void gather(vmg_session *s) {
    for (long long number = 0; vmg_heap_select_engine(s, number); number++) {
        vmg_reader r = vmg_probing(s);
        const vmg_engine *engine = vmg_selected_engine(s);
        if (engine->is_suspended)
            return;
        if (cpy_is_attached(&r, engine->address))
            gather_from_thread(s, cpy_stack_position(&r, engine->address));
    }
}

bool cpy_is_worked_on(vmg_session *s, const vmg_object *object) {
    cpy_census *census = cpy_census_of(s);
    if (census->is_gil_held && !census->knows_held)
        gather(s);
    census->knows_held = true;
    for (size_t i = 0; i < census->held_count; i++)
        if (i == CPY_MOST_IN_HAND || census->held[i] == object->address)
            return true;
    return false;
}
