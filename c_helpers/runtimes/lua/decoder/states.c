/* Finds Lua's states. No variable holds them, but each that is active has a call on a C stack. */
#include "lua.h"

/* Any word may be tried, so an unreadable page means nothing. A hole in a readable one is damage.
 */
vmg_word vlua_peek(vmg_reader *r, vmg_word address, unsigned size) {
    vmg_word beside;
    bool had_failed = r->failed;
    vmg_word number = vmg_get_unsigned(r, address, size);
    if (r->failed && !had_failed && vmg_read_word(r->session, (address & ~7ULL) ^ 16, &beside))
        vmg_unreadable(r->session, address, "what may be a Lua state");
    return number;
}

/* A state and its universe lead to each other. A closed universe has no strings left. */
vmg_word vlua_universe_of(vmg_session *s, vmg_word address) {
    vmg_reader r = vmg_probing(s);
    unsigned size = vmg_word_size(s);
    if (address < 4096 || address % size || address >> 48 & 0xff ||
        vlua_peek(&r, LUA_AT(&r, address, string, kind), 1) != LUA_THREAD)
        return 0;
    vmg_word shared = vlua_peek(&r, LUA_AT(&r, address, thread, universe), size);
    vmg_word first = LUA_AT(&r, shared, universe, main_thread);
    bool holds_first = vmg_constant(s, LUA_NEW_HOLDS_MAIN_THREAD);
    first = holds_first ? first : vlua_peek(&r, first, size);
    bool is_sound = (holds_first || shared - first < 512) &&
                    vlua_peek(&r, LUA_AT(&r, first, string, kind), 1) == LUA_THREAD &&
                    vlua_peek(&r, LUA_AT(&r, first, thread, universe), size) == shared &&
                    vlua_peek(&r, LUA_AT(&r, shared, universe, string_count), 4);
    vmg_word base = LUA_AT(&r, address, thread, base_call);
    if (!is_sound || vlua_peek(&r, LUA_AT(&r, base, call, previous), size))
        return 0;
    vlua_peek(&r, LUA_AT(&r, base, call, status), 2); /* reports a hole there */
    return vlua_call_status(&r, base) & CALL_IS_C ? shared : 0;
}

static bool add_state(vmg_session *s, vlua_states *found, vmg_word address, vmg_word shared,
                      const vmg_sighting *seen) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    for (unsigned i = 0; i < found->count; i++)
        if (found->all[i].thread == address)
            return true;
    vlua_state state = {address,         shared, LUA_WORD(&r, address, thread, handler),
                        seen->thread_id, false,  false};
    vmg_word newest = LUA_WORD(&r, address, thread, call);
    bool is_main = address == vlua_main_thread(&r, shared);
    bool has_calls = newest && newest != LUA_AT(&r, address, thread, base_call);
    state.is_active = has_calls && !LUA_NUMBER(&r, address, thread, status);
    state.is_in_lua =
        state.is_active && !(vlua_call_status(&r, newest) & (CALL_IS_C | CALL_IS_HOOKED));
    /* One that lua_call runs has no handler, but its calls have saved it in the C stack. */
    if (state.is_active && !state.handler && !is_main && seen->thread_id) {
        if (!seen->at)
            return true;
        state.handler = seen->at;
        vmg_note(
            s,
            "coroutine 0x%llx was called and not resumed, so its place among the others is a guess",
            address);
    }
    state.handler = state.handler && state.is_active ? state.handler : ~0ULL;
    if (!is_main && !state.is_active)
        return true;
    if (found->count == found->capacity)
        return vmg_problem(s, address, "Lua states past the limit of %u are not listed",
                           found->capacity);
    unsigned at = found->count++;
    for (; at && (found->all[at - 1].handler > state.handler ||
                  found->all[at - 1].is_active < state.is_active);
         at--)
        found->all[at] = found->all[at - 1];
    found->all[at] = state;
    return true;
}

/* Another thread may refer to a state too, but only its own has its handler. */
static void leave_stack(vlua_states *found) {
    for (vlua_state *each = found->all; each < found->all + found->count; each++)
        if (found->first.at && each->handler >= found->first.at && each->handler <= found->last.at)
            each->thread_id = found->last.thread_id;
    found->first.at = 0;
}

static bool see_word(vmg_session *s, const vmg_sighting *seen, void *context) {
    vlua_states *found = context;
    if (seen->thread_id != found->last.thread_id)
        leave_stack(found);
    found->first = found->first.at ? found->first : *seen;
    found->last = *seen;
    vmg_word *tried = &found->no_states[seen->word * 0x9e3779b97f4a7c15ULL >> 57];
    vmg_word shared = *tried == seen->word ? 0 : vlua_universe_of(s, seen->word);
    if (!shared) {
        *tried = seen->word;
        return true;
    }
    vmg_reader r = vmg_reading(s, "a Lua state");
    return add_state(s, found, seen->word, shared, seen) &&
           add_state(s, found, vlua_main_thread(&r, shared), shared, seen);
}

const vlua_states *vlua_find_states(vmg_session *s, bool in_data_too) {
    vlua_states *found = vmg_state(s);
    _Static_assert(sizeof *found <= VMG_STATE_SIZE, "the states must fit");
    if (!found->all) {
        found->all = vmg_scratch(s, VLUA_MAX_STATES * sizeof *found->all);
        found->capacity = found->all ? VLUA_MAX_STATES : VLUA_FEW_STATES;
        found->all = found->all ? found->all : found->few;
        vmg_search_memory(s, VMG_IN_THREADS, see_word, found);
        leave_stack(found);
    }
    if ((in_data_too || !found->count) && !found->has_searched_data) {
        found->has_searched_data = true;
        vmg_search_memory(s, VMG_IN_DATA, see_word, found);
    }
    return found;
}
