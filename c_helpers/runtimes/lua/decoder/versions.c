/* Which Lua this is. */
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

bool vlua_start(vmg_session *s) {
    char version[16];
    vmg_text text = VMG_TEXT(version);
    if (!read_version(s, &text))
        return false;
    const char *patch = vmg_after(version, "5.4.");
    if (!*version)
        return vmg_refuse(s, "This program does not say which Lua it has. Link it with "
                             "-Wl,-u,lua_ident, or with `vmglass flags lua`.");
    return (patch && *patch >= '3' && *patch <= '8' && !patch[1]) ||
           vmg_refuse(s, "This is Lua %s; the adapter reads only 5.4.3 to 5.4.8.", version);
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
