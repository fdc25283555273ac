/* Whether something that looks wrong may only be halfway through a change. */
#include "library.h"
#include "threads.h"

#define SMALL_C_FRAME 128

static bool has_attached_thread(vmg_reader *r, vmg_word interpreter) {
    if (cpy_has_gil(r, interpreter))
        return cpy_gil_holder(r, interpreter);
    for (vmg_list threads = cpy_threads(r, interpreter); vmg_list_next(&threads);)
        if (cpy_is_attached(r, threads.node))
            return true;
    return false;
}

bool cpy_is_gil_held(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the holder of the GIL");
    if (cpy_has(&r, CPY_RUNTIME_GIL_HOLDER))
        return cpy_runtime_field(&r, CPY_RUNTIME_GIL_HOLDER);
    for (vmg_list interpreters = cpy_interpreters(&r); vmg_list_next(&interpreters);)
        if (has_attached_thread(&r, interpreters.node))
            return true;
    return false;
}

/* Without a GIL, no one thread accounts for every change. */
bool cpy_selected_holds_gil(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the holder of the GIL");
    vmg_word thread = vmg_selected_engine(s)->address;
    return thread && cpy_has_gil(&r, cpy_get(&r, thread, CPY_THREAD_INTERPRETER)) &&
           cpy_is_attached(&r, thread);
}

/* A large C frame has room for too many stale words. */
static bool is_spilled(vmg_session *s, unsigned level, vmg_word sp, vmg_word object) {
    vmg_reader r = vmg_probing(s);
    vmg_native_frame caller;
    if (!vmg_native_frame_at(s, level + 1, &caller) || caller.sp - sp > SMALL_C_FRAME)
        return false;
    while (sp < caller.sp && vmg_get_word(&r, sp) != object)
        sp += vmg_word_size(s);
    return sp < caller.sp;
}

bool cpy_is_in_hand(vmg_session *s, vmg_word object) {
    vmg_native_frame native;
    vmg_word word;
    vmg_reader r = vmg_reading(s, "the holder of the GIL");
    vmg_word thread = vmg_selected_engine(s)->address;
    if (!thread || !cpy_is_attached(&r, thread))
        return false;
    for (unsigned level = 0; level < CPY_WORKING_CALLS && vmg_native_frame_at(s, level, &native);
         level++) {
        for (unsigned number = 0; number < CPY_GENERAL_REGISTERS; number++)
            if (vmg_machine_register(s, level, number, &word) && word == object)
                return true;
        if (is_spilled(s, level, native.sp, object))
            return true;
    }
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
    vmg_word type = cpy_get(&r, object, CPY_OBJECT_TYPE);
    return cpy_get(&r, type, CPY_TYPE_DICT_OFFSET) != 0 || cpy_c_base(&r, type, CPY_DEQUE);
}

bool cpy_is_changing(vmg_session *s, vmg_word object, bool was_unreadable) {
    return cpy_is_mutable(s, object) && (!was_unreadable || cpy_is_in_hand(s, object));
}

bool cpy_may_hold_stale_items(vmg_session *s, vmg_word holder, bool was_unreadable) {
    return cpy_is_mutable(s, holder) &&
           (cpy_selected_holds_gil(s) ? cpy_is_in_hand(s, holder) : !was_unreadable);
}
