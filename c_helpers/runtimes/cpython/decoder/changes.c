/* Whether something that looks wrong may only be halfway through a change. */
#include "threads.h"

/* From a container's own code down to the bottom of realloc. */
#define WORKING_CALLS 8

static vmg_word gil_holder(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the holder of the GIL");
    return cpy_runtime_field(&r, CPY_RUNTIME_GIL_HOLDER);
}

bool cpy_is_gil_held(vmg_session *s) {
    return gil_holder(s) != 0;
}

bool cpy_selected_holds_gil(vmg_session *s) {
    return cpy_is_gil_held(s) && gil_holder(s) == vmg_selected_engine(s)->address;
}

bool cpy_is_in_hand(vmg_session *s, vmg_word object) {
    vmg_native_frame native;
    vmg_word word;
    if (!cpy_selected_holds_gil(s))
        return false;
    for (unsigned level = 0; level < WORKING_CALLS && vmg_native_frame_at(s, level, &native);
         level++)
        for (unsigned number = 0; number < CPY_GENERAL_REGISTERS; number++)
            if (vmg_machine_register(s, level, number, &word) && word == object)
                return true;
    return false;
}

bool cpy_is_mutable(vmg_session *s, vmg_word object) {
    static const cpy_constant types[] = {CPY_LIST, CPY_DICT, CPY_SET, CPY_BYTEARRAY};
    vmg_reader r = vmg_probing(s);
    if (!cpy_is_object(&r, object))
        return false;
    for (size_t i = 0; i < sizeof(types) / sizeof(types[0]); i++)
        if (cpy_is_instance(&r, object, types[i]))
            return true;
    return cpy_get(&r, cpy_get(&r, object, CPY_OBJECT_TYPE), CPY_TYPE_DICT_OFFSET) != 0;
}

bool cpy_is_changing(vmg_session *s, vmg_word object, bool was_unreadable) {
    return cpy_is_mutable(s, object) && (!was_unreadable || cpy_is_in_hand(s, object));
}

bool cpy_may_hold_stale_items(vmg_session *s, vmg_word holder, bool was_unreadable) {
    return cpy_is_mutable(s, holder) &&
           (cpy_selected_holds_gil(s) ? cpy_is_in_hand(s, holder) : !was_unreadable);
}
