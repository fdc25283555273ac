/* Which Lua this is, and what differs between versions. */
#include "lua.h"

static const char ident_start[] = "$LuaVersion: ";

void vlua_locate(vmg_session *s) {
    vmg_word start;
    vmg_word end;
    vmg_word byte;
    if (!vmg_section(s, ".rodata", 0, &start, &end))
        return;
    for (size_t matched = 0; start < end && vmg_read_unsigned(s, start++, 1, &byte);) {
        matched = byte == (unsigned char)ident_start[matched] ? matched + 1 : byte == '$';
        if (matched == sizeof ident_start - 1) {
            vmg_offer_symbol(s, "lua_ident", start - matched);
            return;
        }
    }
}

/* Such as "5.4.4"; empty if the program does not say. */
static bool read_version(vmg_session *s, vmg_text *version) {
    char ident[32] = "";
    vmg_text text = VMG_TEXT(ident);
    vmg_word address = vmg_constant(s, LUA_IDENT);
    if (address && !vmg_read_string(s, address, &text))
        return vmg_refuse(s, "Cannot read which Lua this is, at 0x%llx.", address);
    const char *rest =
        vmg_after(ident, "$Lua: ") ? vmg_after(ident, "$Lua: ") : vmg_after(ident, ident_start);
    for (rest = rest ? vmg_after(rest, "Lua ") : NULL; rest && *rest > ' '; rest++)
        vmg_append(version, rest, 1);
    return true;
}

/* Rows are stepped through by these. A description from before the heap lacks the last two. */
static bool has_sound_sizes(vmg_session *s) {
    enum { LARGEST_ROW = 256 };
    static const unsigned rows[] = {LUA_SIZE_value, LUA_SIZE_local, LUA_SIZE_capture, LUA_SIZE_node,
                                    LUA_SIZE_line_mark};
    size_t count = sizeof rows / sizeof *rows - (vmg_constant(s, LUA_SIZE_universe) ? 0 : 2);
    for (size_t i = 0; i < count; i++)
        if (vmg_constant(s, rows[i]) - 1 >= LARGEST_ROW)
            return vmg_refuse(s, "The program's description of Lua is damaged.");
    return true;
}

bool vlua_start(vmg_session *s) {
    char version[16];
    vmg_text text = VMG_TEXT(version);
    if (!read_version(s, &text) || !has_sound_sizes(s))
        return false;
    vmg_word minor = vmg_constant(s, LUA_NEW_MINOR);
    const char *patch = vmg_after(version, "5.4.");
    bool is_5_4 = patch && *patch >= '3' && *patch <= '8' && !patch[1];
    if (!*version)
        return vmg_refuse(s, "This program does not say which Lua it has. Link it with "
                             "-Wl,-u,lua_ident, or with `vmglass flags lua`.");
    if (!is_5_4 && !vmg_same(version, "5.5.0"))
        return vmg_refuse(s, "This is Lua %s; the adapter reads only 5.4.3 to 5.4.8, and 5.5.0.",
                          version);
    return is_5_4 == !minor || vmg_refuse(s,
                                          "This is Lua %s, with the description of another "
                                          "version. Link it with `vmglass flags %s`.",
                                          version, is_5_4 ? "lua" : "lua-5.5");
}

vmg_word vlua_call_status(vmg_reader *r, vmg_word address) {
#define ITSELF(name) name
    static const unsigned char bits[] = {LUA_CALL_BITS(ITSELF)};
#undef ITSELF
    if (!vmg_constant(r->session, LUA_BIT_CALL_IS_C))
        return LUA_NUMBER(r, address, call, status);
    vmg_word stored = vmg_get_unsigned(r, LUA_AT(r, address, call, status), 4);
    vmg_word status = 0;
    for (unsigned i = 0; i < sizeof bits; i++)
        status |= stored & vmg_constant(r->session, LUA_BIT_CALL_IS_C + i) ? bits[i] : 0;
    return status;
}

vmg_word vlua_main_thread(vmg_reader *r, vmg_word shared) {
    vmg_word address = LUA_AT(r, shared, universe, main_thread);
    return vmg_constant(r->session, LUA_NEW_HOLDS_MAIN_THREAD) ? address : vmg_get_word(r, address);
}

vmg_word vlua_text_of(vmg_reader *r, vmg_word address) {
    bool is_apart = vmg_constant(r->session, LUA_NEW_HAS_TEXT_APART) &&
                    LUA_NUMBER(r, address, string, kind) != LUA_STRING;
    return is_apart ? LUA_WORD(r, address, string, text) : LUA_AT(r, address, string, text);
}

void vlua_summary(vmg_session *s, vmg_text *text) {
    vmg_print(text, "Lua ");
    read_version(s, text);
}

/* LUA_32BITS changes no layout, so only a number whose value is known can show it. */
void vlua_check_numbers(vmg_session *s) {
    enum { SINGLE_PI = 0x40490fdb };
    unsigned shift = vmg_is_big_endian(s) ? 32 : 0;
    vmg_slot math;
    vmg_slot number;
    if (!vlua_loaded_module(s, "math", &math))
        return;
    if ((vlua_field(s, &math, "maxinteger", &number) &&
         (uint32_t)(number.word >> shift) == INT32_MAX && number.word != INT64_MAX) ||
        (vlua_field(s, &math, "pi", &number) && (uint32_t)(number.word >> shift) == SINGLE_PI))
        vmg_refuse(s, "This Lua was built with numbers of 32 bits, which the adapter cannot read.");
}
