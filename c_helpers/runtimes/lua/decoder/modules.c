/* The modules that are loaded, as `package.loaded` has them. */
#include "lua.h"

/* These searches only add a name or a check, so a huge table must not make them slow. */
enum { ENTRIES_TRIED = 4096 };

static bool next_named(vmg_session *s, vmg_children *each, vmg_child *child) {
    while (each->count < ENTRIES_TRIED && vmg_next_child(s, each, child))
        if (child->kind == VMG_CHILD_TEXT_KEY)
            return true;
    return false;
}

bool vlua_field(vmg_session *s, const vmg_slot *owner, const char *name, vmg_slot *field) {
    vmg_child child;
    for (vmg_children each = {.parent = owner}; next_named(s, &each, &child);) {
        if (vmg_same(child.value.name, name)) {
            *field = child.value;
            return true;
        }
    }
    return false;
}

static bool find_modules(vmg_session *s, vmg_slot *modules) {
    vmg_reader r = vmg_reading(s, "Lua's registry");
    vmg_slot registry = {.word = 0};
    vmg_word shared = LUA_WORD(&r, vmg_current_context(s), thread, universe);
    vmg_load_value(s, &registry, LUA_AT(&r, shared, universe, registry));
    return !r.failed && vlua_field(s, &registry, "_LOADED", modules);
}

bool vlua_loaded_module(vmg_session *s, const char *name, vmg_slot *module) {
    vmg_slot modules;
    return find_modules(s, &modules) && vlua_field(s, &modules, name, module);
}

static bool is_same_value(vmg_session *s, const vmg_slot *a, const vmg_slot *b) {
    vmg_reader r = vmg_reading(s, "a value's tag");
    return !a->missing && a->word == b->word &&
           vmg_get_unsigned(&r, a->where_high.at, 1) == vmg_get_unsigned(&r, b->where_high.at, 1);
}

bool vlua_name_in_modules(vmg_session *s, const vmg_slot *function, vmg_text *name) {
    vmg_slot modules;
    vmg_child module;
    vmg_child member;
    if (!find_modules(s, &modules))
        return false;
    for (vmg_children each = {.parent = &modules}; next_named(s, &each, &module);) {
        bool is_global = vmg_same(module.value.name, "_G");
        for (vmg_children members = {.parent = &module.value}; next_named(s, &members, &member);) {
            if (is_same_value(s, &member.value, function)) {
                vmg_print(name, "%s%s%s", is_global ? "" : module.value.name, is_global ? "" : ".",
                          member.value.name);
                return true;
            }
        }
    }
    return false;
}
