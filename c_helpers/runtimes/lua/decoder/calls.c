/* Adds to the description's walk: calls that are half made, and what a call's name depends on. */
#include "lua.h"

/* Lua publishes a call before it fills it in, and puts results over the function before it ends. */
static bool is_settled(vmg_session *s, vmg_word address) {
    vmg_reader r = vmg_reading(s, "a Lua call");
    vmg_reader guess = vmg_probing(s);
    vmg_word function = LUA_WORD(&r, address, call, function);
    vmg_word tag = vlua_peek(&guess, LUA_AT(&r, function, value, tag), 1);
    bool is_c = vlua_call_status(&r, address) & CALL_IS_C;
    vmg_word kind = is_c ? LUA_C_CLOSURE : LUA_CLOSURE;
    if (tag != (kind | LUA_COLLECTED))
        return is_c && tag == LUA_LIGHT_FUNCTION;
    vmg_word object = vlua_peek(&guess, function, vmg_word_size(s));
    return vlua_peek(&guess, LUA_AT(&r, object, string, kind), 1) == kind;
}

/* From 5.4.6, pointers into a stack are offsets while it is reallocated: the state's top becomes
 * one first, and the base call's function is the last to be restored. Before, they are moved in
 * turn. */
static bool is_moving(vmg_reader *r, vmg_word address) {
    enum { GREATEST_OFFSET = 1 << 24 };
    vmg_word state = vmg_current_context(r->session);
    vmg_word bottom = LUA_WORD(r, state, thread, stack);
    vmg_word top = LUA_WORD(r, state, thread, top);
    if (!LUA_WORD(r, LUA_AT(r, state, thread, base_call), call, function))
        return true;
    return top < bottom && (top < GREATEST_OFFSET || LUA_WORD(r, address, call, function) < bottom);
}

vmg_step vlua_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "a Lua call");
    vmg_word address = cursor->pointer[0];
    if (cursor->unknown || !address ||
        address == LUA_AT(&r, vmg_current_context(s), thread, base_call))
        return vmg_described_step(s, cursor, frame);
    vmg_word status = vlua_call_status(&r, address);
    vmg_word caller = LUA_WORD(&r, address, call, previous);
    bool may_change = !vmg_selected_engine(s)->is_suspended;
    if (is_moving(&r, address) || (may_change && !cursor->index && !is_settled(s, address))) {
        vmg_note(s, "a Lua call is beginning or ending, or its stack is moving; or it is damaged");
        *frame = (vmg_frame){.flags = VMG_FRAME_IS_GUESS | VMG_FRAME_IS_PARTIAL,
                             .address = address,
                             .layout = -1,
                             .note = "unsettled"};
        cursor->pointer[0] = caller;
        return r.failed ? VMG_STEP_DAMAGED : VMG_STEP_FRAME;
    }
    vmg_step step = r.failed ? VMG_STEP_DAMAGED : vmg_described_step(s, cursor, frame);
    if (step != VMG_STEP_FRAME)
        return step;
    if (may_change && vmg_wants_anchors(s))
        frame->anchor = vlua_anchor(&r, cursor, status);
    if (status & CALL_IS_TAIL && !frame->note)
        frame->note = "after a tail call";
    /* Its name depends on all of these. */
    vmg_word callers_status = vlua_call_status(&r, caller);
    vmg_word facts[] = {vmg_get_word(&r, LUA_WORD(&r, address, call, function)),
                        status & CALL_IS_TAIL,
                        callers_status & (CALL_IS_C | CALL_IS_HOOKED | CALL_FINALISES),
                        callers_status & CALL_IS_C ? 0 : LUA_WORD(&r, caller, call, saved_pc)};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        frame->identity = (frame->identity ^ facts[i]) * 0x9e3779b97f4a7c15ULL + 1;
    return step;
}
