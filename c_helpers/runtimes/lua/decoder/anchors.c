/* Where a Lua call lies in the C stack: in its call of the interpreter, if symbols show that, and
 * otherwise in the outermost protected call of its coroutine. */
#include "lua.h"

/* What a cursor's data holds. */
enum { HAS_BEGUN, HANDLER, END, NATIVE_LEVEL, LAST_ANCHOR, IS_SHARED };

static vmg_word outermost_handler(vmg_reader *r, vmg_word state) {
    vmg_word outermost = 0;
    for (vmg_list handlers = vmg_list_from(r, state ? LUA_WORD(r, state, thread, handler) : 0, 0);
         vmg_list_next(&handlers);)
        outermost = handlers.node;
    return outermost;
}

static vmg_word next_interpreter(vmg_session *s, vmg_word *data) {
    vmg_native_frame native;
    vmg_symbol symbol;
    while (data[END] && vmg_native_frame_at(s, (unsigned)data[NATIVE_LEVEL], &native) &&
           native.sp < data[END]) {
        data[NATIVE_LEVEL]++;
        if (native.sp > data[LAST_ANCHOR] &&
            vmg_symbol_at(s, native.pc - !native.interrupted, &symbol) &&
            vmg_after(symbol.name, "luaV_execute"))
            return native.sp;
    }
    return data[HANDLER] > data[LAST_ANCHOR] ? data[HANDLER] : data[LAST_ANCHOR];
}

vmg_word vlua_anchor(vmg_reader *r, vmg_cursor *cursor, vmg_word status) {
    vmg_session *s = r->session;
    vmg_word state = vmg_current_context(s);
    vmg_word *data = cursor->data;
    if (!data[HAS_BEGUN]++) {
        data[HANDLER] = outermost_handler(r, state);
        /* A yield drops a coroutine's C frames, so it may have fewer than its calls need. */
        data[END] = data[HANDLER] && vlua_resumer(s, state) ? data[HANDLER] : ~0ULL;
        /* Unwinding is slow, and in a stripped program would find nothing. */
        vmg_symbol interpreter;
        if (!vmg_symbol_named(s, "luaV_execute", &interpreter.address) &&
            !vmg_symbol_search(s, "luaV_execute", 0, &interpreter))
            data[END] = 0;
        data[LAST_ANCHOR] = outermost_handler(r, vlua_resumed_by(s, state));
    }
    if (!data[IS_SHARED])
        data[LAST_ANCHOR] = next_interpreter(s, data);
    data[IS_SHARED] = !(status & CALL_IS_FRESH);
    return data[LAST_ANCHOR];
}
