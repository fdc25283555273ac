/* The names that the threading module has given to threads. */
#include "threads.h"

static void explain_failure(const vmg_reader *r, vmg_word address) {
    if (r->failed && !r->failed_at && cpy_is_gil_held(r->session))
        vmg_note(r->session, "the names of threads are unsettled, and some are left out");
    else
        cpy_complain(r, address, "the names of threads are damaged");
}

static vmg_word look_up_in(vmg_reader *r, vmg_word dict, const char *key) {
    return dict && cpy_is_instance(r, dict, CPY_DICT) ? cpy_look_up(r, cpy_open_dict(r, dict), key)
                                                      : 0;
}

vmg_word cpy_active_threads(vmg_session *s, vmg_word interpreter) {
    vmg_reader r = vmg_reading(s, "the names of threads");
    vmg_word module =
        look_up_in(&r, cpy_get(&r, interpreter, CPY_INTERPRETER_MODULES), "threading");
    vmg_word active = cpy_is_instance(&r, module, CPY_MODULE)
                          ? look_up_in(&r, cpy_get(&r, module, CPY_MODULE_DICT), "_active")
                          : 0;
    active = cpy_is_instance(&r, active, CPY_DICT) ? active : 0;
    explain_failure(&r, interpreter);
    return active;
}

static bool int_equals(vmg_reader *r, vmg_word object, vmg_word number) {
    if (!cpy_is_exactly(r, object, CPY_INT))
        return false;
    unsigned bits = cpy_number(r, CPY_INT_DIGIT_BITS) % 32;
    long long digits = cpy_int_size(r, object);
    for (; digits > 0 && number && bits; digits--, number >>= bits) {
        if (cpy_get(r, object, CPY_INT_DIGIT) != (number & ((1ULL << bits) - 1)))
            return false;
        object += cpy_field_size(r, CPY_INT_DIGIT);
    }
    return !digits && !number;
}

void cpy_name_thread(vmg_session *s, vmg_word active_threads, vmg_engine *engine) {
    vmg_reader r = vmg_reading(s, "the names of threads");
    vmg_word modulus = vmg_word_size(s) == 8 ? (1ULL << 61) - 1 : INT32_MAX; /* of an int's hash */
    cpy_dict threads = cpy_open_dict(&r, active_threads);
    vmg_word thread =
        cpy_find(&r, &threads, engine->thread_handle % modulus, int_equals, engine->thread_handle)
            .value;
    vmg_word name = thread ? cpy_look_up(&r, cpy_open_attributes(&r, thread), "_name") : 0;
    if (cpy_is_instance(&r, name, CPY_STR))
        cpy_copy_string(&r, engine->name, sizeof(engine->name), name);
    explain_failure(&r, active_threads);
}
