/* The names that the threading module has given to threads. */
#include "objects.h"

vmg_word cpy_active_threads(vmg_reader *r, vmg_word interpreter) {
    vmg_word modules = cpy_get(r, interpreter, CPY_INTERPRETER_MODULES);
    vmg_word module = cpy_look_up(r, cpy_open_dict(r, modules), "threading");
    if (!cpy_is_instance(r, module, CPY_MODULE))
        return 0;
    return cpy_look_up(r, cpy_open_dict(r, cpy_get(r, module, CPY_MODULE_DICT)), "_active");
}

static bool int_equals(vmg_reader *r, vmg_word object, vmg_word number) {
    if (!cpy_is_exactly(r, object, CPY_INT))
        return false;
    unsigned bits = cpy_number(r, CPY_INT_DIGIT_BITS) % 32;
    long long digits = 0;
    for (; number && bits; number >>= bits) {
        vmg_word at = object + digits++ * cpy_field_size(r, CPY_INT_DIGIT);
        if (cpy_get(r, at, CPY_INT_DIGIT) != (number & ((1ULL << bits) - 1)))
            return false;
    }
    return cpy_get_signed(r, object, CPY_OBJECT_SIZE) == digits;
}

vmg_word cpy_thread_name(vmg_reader *r, vmg_word active_threads, vmg_word handle) {
    cpy_dict threads = cpy_open_dict(r, active_threads);
    cpy_entry entry;
    while (cpy_next_entry(r, &threads, &entry))
        if (int_equals(r, entry.key, handle))
            return cpy_look_up(r, cpy_open_attributes(r, entry.value), "_name");
    return 0;
}
