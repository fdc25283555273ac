/* The decoder of CPython's heap. */
#include "census.h"

/* 0 if it has none. Its dict may be halfway through a change, which is no damage. */
static vmg_word module_of(vmg_session *s, vmg_word type) {
    vmg_reader r = vmg_probing(s);
    bool is_on_heap = cpy_get(&r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE;
    vmg_word dict = is_on_heap ? cpy_get(&r, type, CPY_TYPE_DICT) : 0;
    vmg_word module = dict ? cpy_look_up(&r, cpy_open_dict(&r, dict), "__module__") : 0;
    bool is_text = cpy_is_instance(&r, module, CPY_STR);
    if (r.failed_at)
        vmg_unreadable(s, r.failed_at, "the module of a class");
    return is_text ? module : 0;
}

static void append_class_name(vmg_reader *r, vmg_word type, vmg_text *name) {
    vmg_word module = module_of(r->session, type);
    if (!module) {
        vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), name);
        return;
    }
    if (!cpy_string_equals(r, module, "builtins") && !cpy_string_equals(r, module, "__main__")) {
        cpy_append_string(r, name, module);
        vmg_print(name, ".");
    }
    cpy_append_string(r, name, cpy_get(r, type, CPY_TYPE_QUALIFIED_NAME));
}

/* Part of a name could be another class's whole name, and would be counted with that. */
static void name_class(vmg_session *s, vmg_word type, vmg_text *name) {
    vmg_reader r = vmg_reading(s, "the name of a class");
    vmg_text empty = *name;
    if (type == CPY_NO_CLASS) {
        vmg_print(name, "<damaged object>");
        return;
    }
    append_class_name(&r, type, name);
    if (cpy_complain(&r, type, "the name of a class is damaged"))
        return;
    *name = empty;
    vmg_print(name, "<class at 0x%llx>", type);
}

static void give_value(vmg_session *s, const vmg_object *object, vmg_slot *slot) {
    (void)s;
    slot->type = VMG_TYPE_VALUE;
    slot->word = object->address;
    if (object->type == CPY_NO_CLASS || object->flags & CPY_IS_DYING)
        slot->missing = "no value";
}

static const vmg_heap_decoder heap_decoder = {
    .size = sizeof(vmg_heap_decoder),
    .objects = cpy_add_tracked,
    .discover = cpy_discover,
    .references = cpy_refer_from,
    .roots = cpy_refer_from_roots,
    .follow = cpy_follow,
    .type_name = name_class,
    .value = give_value,
    .part = cpy_give_part,
    .is_changing = cpy_is_worked_on,
    .leaves_out = "strings, numbers and other untracked objects that only C code holds, and the "
                  "buffers of extensions other than array and NumPy",
};

VMG_HEAP_DECODER("cpython", heap_decoder);
