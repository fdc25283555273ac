/* The bytes that Lua has allocated for an object, as collectgarbage("count") adds them up. */
#include "census.h"

#define SIZE(type) vmg_constant(r->session, LUA_SIZE_##type)

static vmg_word string_bytes(vmg_reader *r, vmg_word address, bool is_long) {
    enum { FIXED_TEXT = 0xfe, HOSTS_TEXT = 0xfd };
    vmg_word form = LUA_NUMBER(r, address, string, short_length);
    vmg_word header = LUA_AT(r, 0, string, text);
    vmg_word word = vmg_word_size(r->session);
    if (!is_long)
        return header + form + 1;
    vmg_word text = LUA_WORD(r, address, string, long_length) + 1;
    if (!vmg_constant(r->session, LUA_NEW_HAS_TEXT_APART))
        return header + text;
    return header + word + (form == FIXED_TEXT ? 0 : form == HOSTS_TEXT ? 2 * word : text);
}

static vmg_word table_parts(vmg_reader *r, vmg_word address) {
    enum { LEAST_WITH_FREE_POINTER = 8 };
    vlua_table parts = vlua_open_table(r, address);
    vmg_word nodes = parts.node_count * SIZE(node);
    if (!vmg_constant(r->session, LUA_NEW_MINOR))
        return nodes + parts.array_count * SIZE(value);
    return nodes + (parts.node_count >= LEAST_WITH_FREE_POINTER ? sizeof(payload) : 0) +
           (parts.array_count ? parts.array_count * (sizeof(payload) + 1) + sizeof(unsigned) : 0);
}

static vmg_word prototype_parts(vmg_reader *r, vmg_word address) {
    enum { CODE_IS_FIXED = 4 };
#define COUNT(member) LUA_NUMBER(r, address, prototype, member)
    bool is_fixed = vmg_constant(r->session, LUA_NEW_MINOR) && COUNT(is_vararg) & CODE_IS_FIXED;
    vmg_word code = COUNT(code_size) * sizeof(uint32_t) + COUNT(step_count) +
                    COUNT(mark_count) * SIZE(line_mark);
    return (is_fixed ? 0 : code) + COUNT(inner_count) * vmg_word_size(r->session) +
           COUNT(constant_count) * SIZE(value) + COUNT(local_count) * SIZE(local) +
           COUNT(capture_count) * SIZE(capture);
#undef COUNT
}

static vmg_word thread_parts(vmg_reader *r, vmg_word address) {
    vmg_word stack = LUA_WORD(r, address, thread, stack);
    if (!stack)
        return 0;
    vmg_list calls =
        vmg_list_from(r, LUA_WORD(r, LUA_AT(r, address, thread, base_call), call, next),
                      (long long)LUA_AT(r, 0, call, next));
    while (vmg_list_next(&calls))
        continue;
    return LUA_WORD(r, address, thread, stack_end) - stack + SPARE_STACK_CELLS * SIZE(value) +
           calls.count * SIZE(call);
}

static vmg_word own_block(vmg_reader *r, vmg_word address, vmg_word kind) {
    vmg_word word = vmg_word_size(r->session);
    vmg_word count = kind == LUA_USERDATA ? LUA_NUMBER(r, address, userdata, count)
                                          : LUA_NUMBER(r, address, closure, count);
    switch (kind) {
    case LUA_STRING:
    case LUA_LONG_STRING:
        return string_bytes(r, address, kind == LUA_LONG_STRING);
    case LUA_TABLE:
        return SIZE(table);
    case LUA_CLOSURE:
        return LUA_AT(r, 0, closure, upvalues) + count * word;
    case LUA_C_CLOSURE:
        return LUA_AT(r, 0, c_closure, upvalues) + count * SIZE(value);
    case LUA_USERDATA:
        return LUA_WORD(r, address, userdata, size) +
               (count ? LUA_AT(r, 0, userdata, values) + count * SIZE(value)
                      : LUA_AT(r, 0, userdata, grey));
    case LUA_THREAD:
        return word + SIZE(thread);
    case LUA_UPVALUE:
        return LUA_AT(r, 0, upvalue, closed) + SIZE(value);
    case LUA_PROTOTYPE:
        return SIZE(prototype);
    default:
        return 0;
    }
}

vmg_word vlua_bytes_of(vmg_reader *r, vmg_word address, vmg_word *extent) {
    vmg_word kind = LUA_NUMBER(r, address, string, kind);
    *extent = own_block(r, address, kind);
    return *extent + (kind == LUA_TABLE       ? table_parts(r, address)
                      : kind == LUA_PROTOTYPE ? prototype_parts(r, address)
                      : kind == LUA_THREAD    ? thread_parts(r, address)
                                              : 0);
}
