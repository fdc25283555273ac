/* Engines and coroutines. Lua does not record who resumed whom, but each coroutine's error handler
 * lies deeper in the C stack than its resumer's. */
#include "lua.h"

enum { STATUS_YIELDED = 1 };

static bool run_together(const vlua_state *a, const vlua_state *b) {
    return a->is_active && b->is_active && a->universe == b->universe &&
           a->thread_id == b->thread_id;
}

/* One that waits does so in a C function. Of the others, the deepest runs. */
static bool is_running(const vlua_states *found, const vlua_state *state) {
    for (const vlua_state *other = found->all; other < found->all + found->count; other++)
        if (other != state && run_together(other, state) &&
            (other->is_in_lua != state->is_in_lua ? other->is_in_lua : other < state))
            return false;
    return state->is_active;
}

static bool is_idle(const vlua_states *found, const vlua_state *state) {
    for (const vlua_state *other = found->all; other < found->all + found->count; other++)
        if (other->is_active && other->universe == state->universe)
            return false;
    return true;
}

static const vlua_state *state_of(const vlua_states *found, vmg_word context) {
    for (const vlua_state *state = found->all; state < found->all + found->count; state++)
        if (state->thread == context)
            return state;
    return NULL;
}

static bool is_main(vmg_session *s, const vlua_state *state) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    return state->thread == vlua_main_thread(&r, state->universe);
}

vmg_word vlua_resumer(vmg_session *s, vmg_word context) {
    const vlua_states *found = vlua_find_states(s, false);
    const vlua_state *state = state_of(found, context);
    if (!state || is_main(s, state))
        return 0;
    for (const vlua_state *older = state + 1; older < found->all + found->count; older++)
        if (run_together(older, state))
            return older->is_in_lua ? 0 : older->thread;
    return 0;
}

vmg_word vlua_resumed_by(vmg_session *s, vmg_word context) {
    const vlua_states *found = vlua_find_states(s, false);
    const vlua_state *state = state_of(found, context);
    for (const vlua_state *newer = state; state && !state->is_in_lua && newer > found->all;)
        if (run_together(--newer, state))
            return is_main(s, newer) ? 0 : newer->thread;
    return 0;
}

static void describe(vmg_reader *r, vmg_engine *engine, const char *state) {
    vmg_text name = VMG_TEXT(engine->name);
    vmg_text doing = VMG_TEXT(engine->state);
    vmg_word shared = LUA_WORD(r, engine->context, thread, universe);
    vmg_print(&name, "%s 0x%llx",
              engine->context == vlua_main_thread(r, shared) ? "main" : "coroutine",
              engine->context);
    vmg_print(&doing, "%s", state);
}

static vmg_engine read_coroutine(vmg_reader *r, const vlua_states *found, vmg_word address) {
    vmg_word status = LUA_NUMBER(r, address, thread, status);
    vmg_word newest = LUA_WORD(r, address, thread, call);
    bool has_calls = newest && newest != LUA_AT(r, address, thread, base_call);
    const vlua_state *state = has_calls && !status ? state_of(found, address) : NULL;
    bool runs = state && is_running(found, state);
    vmg_engine engine = {.context = address, .is_suspended = has_calls && !runs};
    describe(r, &engine,
             !has_calls                 ? ""
             : runs                     ? "running"
             : !status                  ? "normal"
             : status == STATUS_YIELDED ? "suspended"
                                        : "dead, by an error");
    return engine;
}

/* A coroutine heads the list of objects before its fields are filled in. */
static bool is_being_made(vmg_session *s, vmg_word newest, vmg_word shared) {
    if (vlua_universe_of(s, newest) == shared)
        return false;
    vmg_note(s, "coroutine 0x%llx is being made, or else is damaged", newest);
    return true;
}

static bool visit_universe(vmg_reader *r, const vlua_states *found, const vlua_state *first,
                           vlua_visitor *visit, void *argument) {
    bool passed_main = false;
    vmg_word newest = LUA_WORD(r, first->universe, universe, objects);
    for (vmg_list objects = vmg_list_from(r, newest, 0); vmg_list_next(&objects);) {
        passed_main |= objects.node == first->thread;
        if (LUA_NUMBER(r, objects.node, string, kind) == LUA_THREAD &&
            !(objects.node == newest && is_being_made(r->session, newest, first->universe)) &&
            !visit(r, read_coroutine(r, found, objects.node), argument))
            return false;
    }
    return passed_main || visit(r, read_coroutine(r, found, first->thread), argument);
}

void vlua_visit_coroutines(vmg_session *s, vlua_visitor *visit, void *argument) {
    const vlua_states *found = vlua_find_states(s, true);
    vmg_reader r = vmg_reading(s, "Lua's objects");
    for (const vlua_state *state = found->all; state < found->all + found->count; state++)
        if (is_main(s, state) && !visit_universe(&r, found, state, visit, argument))
            return;
}

static bool offer_if_suspended(vmg_reader *r, vmg_engine coroutine, void *unused) {
    (void)unused;
    return !coroutine.is_suspended || vmg_offer_engine(r->session, &coroutine);
}

void vlua_engines(vmg_session *s) {
    const vlua_states *found =
        vlua_find_states(s, vmg_wants_suspended(s) || vmg_listing_engines(s));
    const vlua_state *end = found->all + found->count;
    vmg_reader r = vmg_reading(s, "Lua's objects");
    if (!found->count)
        vmg_note(s, "no thread, and no variable of the executable, refers to a Lua state");
    for (const vlua_state *state = found->all; state < end; state++) {
        vmg_engine engine = {.address = state->universe, .context = state->thread};
        engine.thread_id = state->is_active ? state->thread_id : 0;
        if (!is_running(found, state) && !is_idle(found, state))
            continue;
        describe(&r, &engine, state->is_active ? "running" : "idle");
        if (!vmg_offer_engine(s, &engine))
            return;
    }
    if (vmg_wants_suspended(s))
        vlua_visit_coroutines(s, offer_if_suspended, NULL);
}
