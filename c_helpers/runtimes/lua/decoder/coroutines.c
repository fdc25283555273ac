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

vmg_word vlua_resumer(vmg_session *s, vmg_word context) {
    const vlua_states *found = vlua_find_states(s, false);
    const vlua_state *end = found->all + found->count;
    const vlua_state *state = found->all;
    vmg_reader r = vmg_reading(s, "a Lua state");
    while (state < end && state->thread != context)
        state++;
    if (state == end || context == vlua_main_thread(&r, state->universe))
        return 0;
    for (const vlua_state *older = state + 1; older < end; older++)
        if (run_together(older, state))
            return older->is_in_lua ? 0 : older->thread;
    return 0;
}

vmg_word vlua_resumed_by(vmg_session *s, vmg_word context) {
    const vlua_states *found = vlua_find_states(s, false);
    for (const vlua_state *state = found->all; state < found->all + found->count; state++)
        if (state->is_active && vlua_resumer(s, state->thread) == context)
            return state->thread;
    return 0;
}

static bool offer(vmg_reader *r, vmg_engine engine, const char *state) {
    vmg_text name = VMG_TEXT(engine.name);
    vmg_text doing = VMG_TEXT(engine.state);
    vmg_word shared = LUA_WORD(r, engine.context, thread, universe);
    bool is_main = engine.context == vlua_main_thread(r, shared);
    vmg_print(&name, "%s 0x%llx", is_main ? "main" : "coroutine", engine.context);
    vmg_print(&doing, "%s", state);
    return vmg_offer_engine(r->session, &engine);
}

/* Those that have calls to show, in the words of coroutine.status(). */
static bool offer_coroutine(vmg_reader *r, const vlua_states *found, vmg_word address) {
    for (const vlua_state *state = found->all; state < found->all + found->count; state++)
        if (state->thread == address && is_running(found, state))
            return true;
    vmg_word status = LUA_NUMBER(r, address, thread, status);
    vmg_word newest = LUA_WORD(r, address, thread, call);
    return !newest || newest == LUA_AT(r, address, thread, base_call) ||
           offer(r, (vmg_engine){.context = address, .is_suspended = true},
                 !status                    ? "normal"
                 : status == STATUS_YIELDED ? "suspended"
                                            : "dead, by an error");
}

static bool offer_coroutines(vmg_reader *r, const vlua_states *found, const vlua_state *first) {
    bool passed_main = false;
    for (vmg_list objects = vmg_list_from(r, LUA_WORD(r, first->universe, universe, objects), 0);
         vmg_list_next(&objects);) {
        passed_main |= objects.node == first->thread;
        if (LUA_NUMBER(r, objects.node, string, kind) == LUA_THREAD &&
            !offer_coroutine(r, found, objects.node))
            return false;
    }
    return passed_main || offer_coroutine(r, found, first->thread);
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
        if ((is_running(found, state) || is_idle(found, state)) &&
            !offer(&r, engine, state->is_active ? "running" : "idle"))
            return;
    }
    for (const vlua_state *state = found->all; state < end && vmg_wants_suspended(s); state++)
        if (state->thread == vlua_main_thread(&r, state->universe) &&
            !offer_coroutines(&r, found, state))
            return;
}
