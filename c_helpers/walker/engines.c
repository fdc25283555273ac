/* Engines and suspended contexts: numbering them, tying them to threads, and selecting one.
 *
 * They are enumerated into a window, which is refilled when a number outside it is wanted. */
#include "walker/session.h"

enum { LARGE_WINDOW = 4096, MAX_ENGINES = 1 << 20 };

enum { EVERY_ENGINE = -1, THREADS_ENGINE = -2 };

static const item *thread_local(const vmg_session *s) {
    const item *table = s->described.first[VMG_ITEM_ENGINES];
    return table ? vmg_part(table, VMG_PART_THREAD_LOCAL) : NULL;
}

static bool stack_pointer(vmg_session *s, long long thread, vmg_word *sp) {
    vmg_answer answer;
    bool known = vmg_ask_thread(s, thread, VMG_ASK_NATIVE_FRAME, 0, 0, NULL, &answer);
    *sp = answer.number[1];
    return known;
}

/* C stacks grow down, so an address in use is just above its own thread's stack pointer. */
static bool holds_stack_address(vmg_session *s, long long thread, vmg_word address) {
    enum { LARGEST_STACK = 8 << 20 };
    vmg_answer answer;
    vmg_word own;
    vmg_word other;
    if (!address || !stack_pointer(s, thread, &own) || address - own > LARGEST_STACK)
        return false;
    for (long long i = 0; vmg_ask(s, VMG_ASK_THREAD, (vmg_word)i, 0, NULL, &answer); i++)
        if (stack_pointer(s, i, &other) && other > own && other <= address)
            return false;
    return true;
}

static bool runs_on(vmg_session *s, const vmg_engine *engine, long long thread) {
    vmg_answer answer;
    vmg_word pointer;
    if (engine->is_suspended || !vmg_ask(s, VMG_ASK_THREAD, (vmg_word)thread, 0, NULL, &answer))
        return false;
    if ((engine->thread_id && engine->thread_id == answer.number[0]) ||
        (engine->thread_handle && engine->thread_handle == answer.number[1]))
        return true;
    if (thread_local(s) &&
        vmg_ask_thread(s, thread, VMG_ASK_SYMBOL_NAMED, 0, 0, thread_local(s)->name, &answer))
        return vmg_read_word(s, answer.number[0], &pointer) && pointer == engine->address;
    return holds_stack_address(s, thread, engine->thread_stack);
}

bool vmg_listing_engines(const vmg_session *s) {
    return s->runtime.engine_wanted == EVERY_ENGINE;
}

/* A decoder's search may be slow, so it is stopped as soon as the wanted engine is there. */
bool vmg_offer_engine(vmg_session *s, const vmg_engine *engine) {
    struct per_runtime *r = &s->runtime;
    long long number = r->engines_offered++;
    if (!r->engines_end)
        return false;
    if (r->engine_wanted == THREADS_ENGINE && engine->is_suspended && r->decoder_is_offering)
        return r->engines_end = false;
    if (r->engine_wanted == THREADS_ENGINE && runs_on(s, engine, s->request->thread)) {
        r->engine_found = r->engine_wanted = r->engines_first = number;
        r->engines_count = 0;
    }
    if (number >= r->engines_first && r->engines_count < r->engines_capacity)
        r->engines[r->engines_count++] = *engine;
    if (number == r->engine_wanted ||
        (r->engine_wanted == EVERY_ENGINE && r->engines_count == r->engines_capacity))
        r->engines_end = false;
    return r->engines_end && number < MAX_ENGINES && !vmg_halted(s);
}

static void name_row(vmg_session *s, const table_cursor *cursor, vmg_engine *engine) {
    vmg_text name = VMG_TEXT(engine->name);
    vmg_part_string(s, cursor->table, VMG_PART_NAME, cursor->row, &name);
}

/* Both VMG_FIELD and VMG_ENGINE_FIELD may refer to an engine's row. */
static void read_engine(vmg_session *s, const table_cursor *cursor, vmg_engine *engine) {
    vmg_engine selected = s->selected.engine;
    *engine = s->selected.engine = (vmg_engine){.address = cursor->row};
    vmg_part_value(s, cursor->table, VMG_PART_RUNNING, cursor->row, &engine->context);
    if (engine->context)
        vmg_part_value(s, cursor->table, VMG_PART_RUNNING_COPY, cursor->row, &engine->context_copy);
    s->selected.engine = *engine;
    vmg_part_value(s, cursor->table, VMG_PART_THREAD_STACK, cursor->row, &engine->thread_stack);
    vmg_part_value(s, cursor->table, VMG_PART_THREAD_ID, cursor->row, &engine->thread_id);
    vmg_part_value(s, cursor->table, VMG_PART_THREAD_HANDLE, cursor->row, &engine->thread_handle);
    name_row(s, cursor, engine);
    COPY(engine->state,
         vmg_part(cursor->table, VMG_PART_RUNNING) && !engine->context ? "idle" : "running");
    s->selected.engine = selected;
}

static bool next_engine(vmg_session *s, table_cursor *cursor, vmg_engine *engine) {
    for (; cursor->table; *cursor = (table_cursor){.table = vmg_next_item(cursor->table)}) {
        if (vmg_next_row(s, cursor)) {
            read_engine(s, cursor, engine);
            return true;
        }
    }
    return false;
}

static bool is_running(vmg_session *s, vmg_word context) {
    table_cursor cursor = {.table = s->described.first[VMG_ITEM_ENGINES]};
    vmg_engine engine;
    while (next_engine(s, &cursor, &engine))
        if (engine.context == context)
            return true;
    return false;
}

static bool offer_described(vmg_session *s) {
    table_cursor cursor = {.table = s->described.first[VMG_ITEM_ENGINES]};
    vmg_engine engine = {.state = "running"};
    if (!cursor.table && !s->runtime.decoder.engines && !vmg_offer_engine(s, &engine))
        return false;
    while (next_engine(s, &cursor, &engine))
        if (!vmg_offer_engine(s, &engine))
            return false;
    for (const item *table = s->described.first[VMG_ITEM_CONTEXTS]; table;
         table = vmg_next_item(table)) {
        for (cursor = (table_cursor){.table = table}; vmg_next_row(s, &cursor);) {
            engine = (vmg_engine){.context = cursor.row, .is_suspended = true};
            name_row(s, &cursor, &engine);
            COPY(engine.state, table->name);
            if (!is_running(s, cursor.row) && !vmg_offer_engine(s, &engine))
                return false;
        }
    }
    return true;
}

static void fill_window(vmg_session *s, long long first, long long wanted) {
    struct per_runtime *r = &s->runtime;
    if (!r->engines || (wanted == EVERY_ENGINE && first)) {
        vmg_engine *large = first && r->engines_capacity < LARGE_WINDOW
                                ? vmg_scratch(s, LARGE_WINDOW * sizeof *large)
                                : NULL;
        r->engines_capacity = large        ? LARGE_WINDOW
                              : r->engines ? r->engines_capacity
                                           : ENGINE_WINDOW;
        r->engines = large ? large : r->engines ? r->engines : s->engine_window;
    }
    r->engines_first = first;
    r->engines_count = r->engines_offered = 0;
    r->engines_end = true;
    r->engine_wanted = wanted;
    r->engine_found = -1;
    r->decoder_is_offering = false;
    if (offer_described(s) && r->decoder.engines) {
        r->decoder_is_offering = true;
        r->decoder.engines(s);
    }
}

static const vmg_engine *engine_at(vmg_session *s, long long number, bool listing) {
    struct per_runtime *r = &s->runtime;
    if (number < 0 || number >= MAX_ENGINES)
        return NULL;
    bool in_window = number >= r->engines_first && number < r->engines_first + r->engines_count;
    if (r->engines_end && number >= r->engines_offered)
        return NULL;
    if (!in_window || (listing && !vmg_listing_engines(s)))
        fill_window(s, number, listing ? EVERY_ENGINE : number);
    return number < r->engines_first + r->engines_count ? &r->engines[number - r->engines_first]
                                                        : NULL;
}

static void find_thread(vmg_session *s) {
    selection *selected = &s->selected;
    const vmg_engine *engine = &selected->engine;
    vmg_answer answer;
    selected->thread = s->request->thread;
    if (runs_on(s, engine, selected->thread))
        return;
    selected->thread_is_assumed = !engine->is_suspended && !engine->thread_id &&
                                  !engine->thread_handle && !engine->thread_stack &&
                                  !thread_local(s) && selected->number == 0;
    if (selected->thread_is_assumed)
        return;
    for (long long thread = 0;
         !engine->is_suspended && vmg_ask(s, VMG_ASK_THREAD, (vmg_word)thread, 0, NULL, &answer);
         thread++) {
        selected->thread = thread;
        if (runs_on(s, engine, thread))
            return;
    }
    selected->thread = -1;
}

static bool select_engine(vmg_session *s, long long number, bool listing) {
    const vmg_engine *engine = engine_at(s, number, listing);
    if (!engine)
        return false;
    s->selected = (selection){
        .engine = *engine, .number = number, .is_idle = vmg_same(engine->state, "idle")};
    for (unsigned i = 0; i < s->described.zone_count; i++) {
        zone *area = &s->described.zones[i];
        *area = (zone){.item = area->item, .grows_down = area->grows_down};
    }
    find_thread(s);
    return true;
}

bool vmg_select_engine(vmg_session *s, long long number) {
    return select_engine(s, number, true);
}

bool vmg_select_requested_engine(vmg_session *s, bool strictly) {
    if (s->request->engine >= 0)
        return select_engine(s, s->request->engine, false) ||
               vmg_refuse(s, "There is no engine %lld. `vm engines` lists them.",
                          (long long)s->request->engine);
    fill_window(s, 0, THREADS_ENGINE);
    if (s->runtime.engine_found >= 0)
        return select_engine(s, s->runtime.engine_found, false);
    const vmg_engine *second = engine_at(s, 1, false);
    if (strictly && second && !second->is_suspended)
        return vmg_refuse(
            s, "No engine is known to run on the current thread. Choose one with `vm engine N`.");
    if (select_engine(s, 0, false) || !strictly)
        return true;
    if (s->problem_count)
        return vmg_refuse(s, "No engine was found: %s (at 0x%llx).", s->problems[0].message,
                          s->problems[0].address);
    return vmg_refuse(s, "Runtime %s has no engine: it has not started yet, or has shut down.",
                      s->described.record->name);
}

const vmg_engine *vmg_selected_engine(const vmg_session *s) {
    return &s->selected.engine;
}
