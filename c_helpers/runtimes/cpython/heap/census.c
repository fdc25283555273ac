/* The decoder of CPython's heap. */
#include "census.h"

static void name_class(vmg_session *s, vmg_word type, vmg_text *name) {
    vmg_reader r = vmg_probing(s);
    vmg_word module = 0;
    if (type == CPY_NO_CLASS) {
        vmg_print(name, "<damaged object>");
        return;
    }
    if (cpy_get(&r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE)
        module = cpy_look_up(&r, cpy_open_dict(&r, cpy_get(&r, type, CPY_TYPE_DICT)), "__module__");
    bool has_module = cpy_is_instance(&r, module, CPY_STR);
    r = vmg_probing(s);
    if (!has_module) {
        vmg_get_string(&r, cpy_get(&r, type, CPY_TYPE_NAME), name);
        return;
    }
    if (!cpy_string_equals(&r, module, "builtins") && !cpy_string_equals(&r, module, "__main__")) {
        cpy_append_string(&r, name, module);
        vmg_print(name, ".");
    }
    cpy_append_string(&r, name, cpy_get(&r, type, CPY_TYPE_QUALIFIED_NAME));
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
