/* The decoder of Lua's heap. */
#include "census.h"

static void name_lua_type(vmg_session *s, vmg_word type, vmg_text *name) {
    static const char *const kinds[LUA_KINDS_] = {
        [LUA_STRING] = "string",        [LUA_TABLE] = "table",
        [LUA_CLOSURE] = "function",     [LUA_C_CLOSURE] = "C closure",
        [LUA_USERDATA] = "userdata",    [LUA_THREAD] = "thread",
        [LUA_UPVALUE] = "upvalue",      [LUA_PROTOTYPE] = "prototype",
        [LUA_UNIVERSE] = "shared state"};
    vmg_reader r = vmg_probing(s);
    if (type < LUA_KINDS_) {
        vmg_print(name, "%s", kinds[type] ? kinds[type] : "<damaged>");
        return;
    }
    vmg_print(name, "%s ", type & 1 ? "table" : "userdata");
    if (!vmg_get_string(&r, vlua_text_of(&r, type & ~1ULL), name))
        vmg_note(s, "a metatable's __name has been freed, or else is damaged");
}

static void lua_value_of(vmg_session *s, const vmg_object *object, vmg_slot *slot) {
    vmg_reader r = vmg_probing(s);
    slot->type = VMG_TYPE_OBJECT;
    slot->word = object->address;
    if (object->type == LUA_UNIVERSE || !object->bytes)
        slot->missing = "no value";
    else if (object->type == LUA_UPVALUE)
        vmg_load_value(s, slot, LUA_WORD(&r, object->address, upvalue, location));
}

/* Lua 5.5 keeps an array's values below its address, and their tags above. */
static bool give_table_part(vmg_session *s, const vmg_object *object, unsigned number,
                            vmg_object_part *part) {
    vmg_reader r = vmg_probing(s);
    if (number > 1 || object->type == LUA_UNIVERSE || !object->bytes ||
        LUA_NUMBER(&r, object->address, string, kind) != LUA_TABLE)
        return false;
    vlua_table parts = vlua_open_table(&r, object->address);
    vmg_word count = parts.array_count;
    if (number)
        *part = (vmg_object_part){parts.nodes, parts.node_count * vmg_constant(s, LUA_SIZE_node),
                                  "hash part"};
    else if (count && vmg_constant(s, LUA_NEW_MINOR))
        *part = (vmg_object_part){parts.array - count * sizeof(payload),
                                  count * (sizeof(payload) + 1) + sizeof(unsigned), "array part"};
    else
        *part =
            (vmg_object_part){parts.array, count * vmg_constant(s, LUA_SIZE_value), "array part"};
    return !r.failed;
}

/* Every object is on a list. */
static bool discover_nothing(vmg_session *s, vmg_word address, vmg_object *object) {
    (void)s, (void)address, (void)object;
    return false;
}

static const vmg_heap_decoder heap_decoder = {
    .size = sizeof(vmg_heap_decoder),
    .objects = vlua_add_objects,
    .discover = discover_nothing,
    .references = vlua_refer_from,
    .roots = vlua_refer_from_roots,
    .type_name = name_lua_type,
    .value = lua_value_of,
    .part = give_table_part,
};

VMG_HEAP_DECODER("lua", heap_decoder);
