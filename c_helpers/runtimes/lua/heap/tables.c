/* A table's parts, and what its metatable says of it. */
#include "census.h"

enum { LARGEST_METATABLE = 1 << 12 };

vlua_table vlua_open_table(vmg_reader *r, vmg_word address) {
    enum { HAS_NO_NODES = 1 << 6, LIMIT_ROUNDS_UP = 1 << 7 };
    bool is_5_4 = !vmg_constant(r->session, LUA_NEW_MINOR);
    vmg_word flags = LUA_NUMBER(r, address, table, flags);
    vmg_word limit = LUA_NUMBER(r, address, table, limit);
    vmg_word last_free = LUA_AT(r, address, table, nodes) + vmg_word_size(r->session);
    bool has_nodes = is_5_4 ? vmg_get_word(r, last_free) != 0 : !(flags & HAS_NO_NODES);
    if (is_5_4 && flags & LIMIT_ROUNDS_UP && limit > 1)
        limit = 2ULL << (63 - __builtin_clzll(limit - 1));
    return (vlua_table){LUA_WORD(r, address, table, array), limit,
                        LUA_WORD(r, address, table, nodes),
                        has_nodes ? 1ULL << (LUA_NUMBER(r, address, table, log_nodes) & 31) : 0};
}

vmg_slot vlua_value_at(vmg_reader *r, vmg_word payload_at, vmg_word tag_at) {
    vmg_word tag = vmg_get_unsigned(r, tag_at, 1);
    unsigned size = tag & LUA_COLLECTED ? vmg_word_size(r->session) : sizeof(payload);
    return (vmg_slot){.type = VMG_TYPE_TAGGED,
                      .word = vmg_get_unsigned(r, payload_at, size),
                      .where = {VMG_IN_MEMORY, size, 0, payload_at},
                      .where_high = {VMG_IN_CONSTANT, 1, 0, tag}};
}

vmg_slot vlua_element(vmg_reader *r, const vlua_table *parts, vmg_word index) {
    vmg_word row = LUA_ROW(r, parts->array, value, index);
    return vmg_constant(r->session, LUA_NEW_MINOR)
               ? vlua_value_at(r, parts->array - (index + 1) * sizeof(payload),
                               parts->array + sizeof(unsigned) + index)
               : vlua_value_at(r, row, LUA_AT(r, row, value, tag));
}

bool vlua_entry(vmg_reader *r, const vlua_table *parts, vmg_word index, vmg_slot *key,
                vmg_slot *held) {
    vmg_word row = LUA_ROW(r, parts->nodes, node, index);
    if (!(LUA_NUMBER(r, row, value, tag) & 15))
        return false;
    *held = vlua_value_at(r, row, LUA_AT(r, row, value, tag));
    *key = vlua_value_at(r, LUA_AT(r, row, node, key), LUA_AT(r, row, node, key_tag));
    return !r->failed;
}

vmg_word vlua_object_in(const vmg_slot *held) {
    return held->where_high.at & LUA_COLLECTED ? held->word : 0;
}

bool vlua_is_string(const vmg_slot *held) {
    return (held->where_high.at & (LUA_COLLECTED | 15)) == (LUA_COLLECTED | LUA_STRING);
}

static void read_short_text(vmg_reader *r, const vmg_slot *held, vmg_text text) {
    if (vlua_is_string(held))
        vmg_get_string(r, vlua_text_of(r, held->word), &text);
}

static vlua_class read_class(vmg_session *s, vmg_word metatable) {
    vmg_reader r = vmg_probing(s);
    vlua_class found = {metatable, 0, 0};
    vlua_table parts = vlua_open_table(&r, metatable);
    vmg_slot key;
    vmg_slot held;
    if (LUA_NUMBER(&r, metatable, string, kind) != LUA_TABLE)
        return found;
    if (parts.node_count > LARGEST_METATABLE)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS,
                       "a metatable of over %d entries was not searched for __mode",
                       LARGEST_METATABLE);
    for (vmg_word i = 0; parts.node_count <= LARGEST_METATABLE && i < parts.node_count; i++) {
        char name[12] = "";
        char mode[12] = "";
        if (!vlua_entry(&r, &parts, i, &key, &held) || !vlua_is_string(&held))
            continue;
        read_short_text(&r, &key, VMG_TEXT(name));
        found.name = vmg_same(name, "__name") ? held.word : found.name;
        if (vmg_same(name, "__mode"))
            read_short_text(&r, &held, VMG_TEXT(mode));
        for (const char *letter = mode; *letter; letter++)
            found.weakness |= *letter == 'k' ? WEAK_KEYS : *letter == 'v' ? WEAK_VALUES : 0;
    }
    if (r.failed_at)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS, "a metatable is being changed, or else is damaged");
    return found;
}

vlua_class vlua_class_of(vmg_session *s, vmg_word metatable) {
    vlua_census *census = vlua_census_of(s);
    vlua_class *known = &census->classes[metatable * 0x9e3779b97f4a7c15ULL >> 56];
    if (metatable && known->metatable != metatable)
        *known = read_class(s, metatable);
    return metatable ? *known : (vlua_class){0, 0, 0};
}
