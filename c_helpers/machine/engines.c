/* Numbers engines and suspended contexts, and selects one.
 *
 * They are enumerated into a window, which grows where there is memory, and is otherwise refilled
 * when a number outside it is wanted. A decoder's search may be slow, so it is stopped as soon as
 * what is wanted is there. */
#include "machine/machine.h"

static engine_window *window_of(const vmg_session *s) {
    return &s->machine->now.window;
}

bool vmg_listing_engines(const vmg_session *s) {
    return window_of(s)->search >= RUNNING_ONES;
}

bool vmg_wants_suspended(const vmg_session *s) {
    return window_of(s)->search == BY_NUMBER || window_of(s)->search == EVERY_ONE;
}

static bool widen_window(vmg_session *s, engine_window *w) {
    vmg_engine *larger = vmg_scratch(s, 4 * (size_t)w->capacity * sizeof *larger);
    if (!larger)
        return false;
    w->engines = copy_bytes(larger, w->engines, (size_t)w->count * sizeof *larger);
    w->capacity *= 4;
    return true;
}

bool vmg_offer_engine(vmg_session *s, const vmg_engine *engine) {
    engine_window *w = window_of(s);
    if (w->was_stopped || vmg_halted(s) ||
        (engine->is_suspended && w->decoder_is_offering && !vmg_wants_suspended(s)))
        return false;
    if (w->offered == MAX_ENGINES)
        return vmg_problem(s, 0, "there are more than the limit of %d engines and contexts",
                           MAX_ENGINES);
    long long number = w->offered++;
    if (number < w->first ||
        (w->search == BY_THREAD && !vmg_runs_on(s, engine, s->request->thread)))
        return true;
    w->first = w->count ? w->first : number;
    w->engines[w->count++] = *engine;
    w->was_stopped = !vmg_listing_engines(s) || (w->count == w->capacity && !widen_window(s, w));
    return !w->was_stopped;
}

static void fill_window(vmg_session *s, long long first, engine_search search) {
    engine_window *w = window_of(s);
    *w = (engine_window){.engines = w->engines ? w->engines : s->machine->few_engines,
                         .capacity =
                             w->engines ? w->capacity : (long long)LENGTH(s->machine->few_engines),
                         .first = first,
                         .search = search,
                         .is_filled = true};
    if (vmg_offer_described_engines(s, vmg_wants_suspended(s), vmg_offer_engine) &&
        s->machine->decoder.engines) {
        w->decoder_is_offering = true;
        s->machine->decoder.engines(s);
    }
}

static const vmg_engine *engine_at(vmg_session *s, long long number, engine_search search) {
    engine_window *w = window_of(s);
    /* A listing has names that a search leaves out, and every engine that a narrower one has. */
    bool serves = w->is_filled && w->search >= search;
    bool is_inside = number >= w->first && number < w->first + w->count;
    bool is_past_end = !w->was_stopped && number >= w->offered &&
                       (vmg_wants_suspended(s) || search == RUNNING_ONES);
    if (number < 0 || (serves && is_past_end))
        return NULL;
    if (!serves || !is_inside)
        fill_window(s, number, search);
    return number < w->first + w->count ? &w->engines[number - w->first] : NULL;
}

void vmg_enter_engine(vmg_session *s, const vmg_engine *engine, long long number) {
    *vmg_selection(s) = (selection){
        .engine = *engine, .number = number, .is_idle = vmg_same(engine->state, "idle")};
    vmg_set_origins(s, engine);
    vmg_forget_zones(s);
    vmg_find_thread(s);
}

static bool select_engine(vmg_session *s, long long number, engine_search search) {
    const vmg_engine *engine = engine_at(s, number, search);
    if (!engine || (search == RUNNING_ONES && engine->is_suspended))
        return false;
    vmg_enter_engine(s, engine, number);
    return true;
}

bool vmg_select_engine(vmg_session *s, long long number) {
    return !vmg_halted(s) && select_engine(s, number, EVERY_ONE);
}

bool vmg_select_running_engine(vmg_session *s, long long number) {
    return !vmg_halted(s) && select_engine(s, number, RUNNING_ONES);
}

bool vmg_select_threads_engine(vmg_session *s, long long from) {
    fill_window(s, from, BY_THREAD);
    return window_of(s)->count && select_engine(s, window_of(s)->first, BY_THREAD);
}

bool vmg_select_requested_engine(vmg_session *s, bool strictly) {
    if (s->request->engine >= 0)
        return select_engine(s, s->request->engine, BY_NUMBER) ||
               vmg_refuse(s, "There is no engine %lld. `vm engines` lists them.",
                          (long long)s->request->engine);
    if (vmg_select_threads_engine(s, 0))
        return true;
    const vmg_engine *second = window_of(s)->offered > 1 ? engine_at(s, 1, BY_NUMBER) : NULL;
    if (strictly && second && !second->is_suspended)
        return vmg_refuse(
            s, "No engine is known to run on the current thread. Choose one with `vm engine N`.");
    if (select_engine(s, 0, BY_NUMBER) || !strictly)
        return true;
    if (s->found.problem_count || vmg_met_damage(s))
        return vmg_refuse(s, "No engine was found.");
    return vmg_refuse(s, "Runtime %s has no engine: it has not started yet, or has shut down.",
                      s->described->record->name);
}

const vmg_engine *vmg_selected_engine(const vmg_session *s) {
    return &vmg_selection(s)->engine;
}

vmg_word vmg_current_context(const vmg_session *s) {
    return s->described->origins.context;
}
