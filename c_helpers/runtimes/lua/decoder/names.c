/* Names a call as debug.getinfo() does, or failing that as a traceback does. */
#include "lua.h"

enum { CHUNK_TEXT_SHOWN = 45 };

vmg_word vlua_prototype_of(vmg_reader *r, vmg_word address) {
    vmg_word function = LUA_WORD(r, address, call, function);
    bool is_lua = LUA_NUMBER(r, function, value, tag) == (LUA_CLOSURE | LUA_COLLECTED);
    return is_lua ? LUA_WORD(r, vmg_get_word(r, function), closure, prototype) : 0;
}

vlua_callee vlua_name_by_caller(vmg_reader *r, vmg_word address, vmg_text *name) {
    vmg_word caller = LUA_WORD(r, address, call, previous);
    vmg_word status = vlua_call_status(r, caller);
    if (vlua_call_status(r, address) & CALL_IS_TAIL || status & CALL_IS_HOOKED)
        return VLUA_UNNAMED;
    if (status & CALL_FINALISES) {
        vmg_print(name, "__gc");
        return VLUA_METAMETHOD;
    }
    vmg_word code = status & CALL_IS_C ? 0 : vlua_prototype_of(r, caller);
    if (!code)
        return VLUA_UNNAMED;
    vmg_word next = (LUA_WORD(r, caller, call, saved_pc) - LUA_WORD(r, code, prototype, code)) / 4;
    return vlua_name_callee(r, code, next - 1, name);
}

/* A chunk that came from no file has its own name after '=', or else is called by its text. */
void vlua_name_chunk(vmg_reader *r, vmg_word code, vmg_text *file) {
    char source[2 * CHUNK_TEXT_SHOWN];
    vmg_text text = VMG_TEXT(source);
    vmg_word address = LUA_WORD(r, code, prototype, source);
    int length = 0;
    if (!address || !vmg_get_string(r, vlua_text_of(r, address), &text))
        return;
    while (source[length] && source[length] != '\n' && length < CHUNK_TEXT_SHOWN)
        length++;
    if (*source == '=')
        vmg_print(file, "%s", source + 1);
    else
        vmg_print(file, "[string \"%.*s%s\"]", length, source,
                  source[length] || length == CHUNK_TEXT_SHOWN ? "..." : "");
}

static void name_by_itself(vmg_reader *r, vmg_word address, vmg_word code, const vmg_site *site,
                           vmg_text *name) {
    vmg_slot function = {.word = 0};
    vmg_word line = code ? LUA_NUMBER(r, code, prototype, first_line) : 0;
    vmg_load_value(r->session, &function, LUA_WORD(r, address, call, function));
    if (r->failed)
        return;
    if (code && !line)
        vmg_print(name, "main chunk");
    else if (!vlua_name_in_modules(r->session, &function, name) && code)
        vmg_print(name, "function <%s:%llu>", *site->file ? site->file : "?", line);
}

void vlua_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_reader r = vmg_reading(s, "the name of a Lua function");
    char name[sizeof site->procedure];
    vmg_text text = VMG_TEXT(name);
    if (frame->layout < 0)
        return;
    vmg_described_site(s, frame, site);
    vmg_word code = vlua_prototype_of(&r, frame->address);
    if (code && !*site->file) {
        vmg_text file = VMG_TEXT(site->file);
        vlua_name_chunk(&r, code, &file);
    }
    vlua_callee callee = vlua_name_by_caller(&r, frame->address, &text);
    if (callee == VLUA_UNNAMED)
        name_by_itself(&r, frame->address, code, site, &text);
    if (!r.failed && text.length) {
        vmg_mark_cut(&text);
        text = VMG_TEXT(site->procedure);
        vmg_print(&text, "%s", name);
    }
    if (callee == VLUA_METAMETHOD) {
        text = (vmg_text){site->detail, vmg_length(site->detail), sizeof site->detail, false};
        vmg_print(&text, "%smetamethod", text.length ? ", " : "");
    }
}
