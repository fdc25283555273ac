/* Whether the program is laid out as the description says. */
#include "data.h"

static void do_without_alert(sw_program *program) {
    for (sw_constant member = SW_EXCEPTION; member <= SW_REARRANGING; member++)
        program->constant[member] -= program->constant[SW_ALERT_SIZE];
}

/* The main thread and its engine lead to each other, by members that lie far into both. */
static bool fits(vmg_session *s, vmg_word user) {
    sw_program *program = sw_program_of(s);
    vmg_reader r = vmg_probing(s);
    vmg_word info = vmg_get_word(&r, sw_global_word(&r, SW_THREADS) + SW_WORD);
    vmg_word engine = vmg_get_word(&r, info + sw_number(s, SW_INFO_ENGINE));
    if (vmg_get_word(&r, engine + sw_number(s, SW_INFO)) != info)
        do_without_alert(program);
    return vmg_get_word(&r, engine + sw_number(s, SW_INFO)) == info &&
           sw_atom_is(&r, vmg_get_word(&r, user), "user") && !r.failed;
}

static void print_version(vmg_text *text, vmg_word version) {
    vmg_print(text, "SWI-Prolog %llu.%llu.%llu", version / 10000, version / 100 % 100,
              version % 100);
}

static bool is_expected_version(vmg_session *s) {
    char name[48];
    vmg_text text = VMG_TEXT(name);
    vmg_reader r = vmg_reading(s, "SWI-Prolog's version");
    vmg_word address = sw_number(s, SW_FOUND_VERSION);
    vmg_word found = address ? vmg_get_unsigned(&r, address, 4) : 0;
    print_version(&text, found);
    return !found || found == sw_number(s, SW_VERSION) || vmg_refuse(s, "This is %s.", name);
}

bool sw_start(vmg_session *s) {
    sw_program *program = sw_program_of(s);
    vmg_reader r = vmg_reading(s, "SWI-Prolog's global data");
    if (vmg_word_size(s) != SW_WORD || vmg_is_big_endian(s))
        return vmg_refuse(s, "SWI-Prolog is supported on x86-64 only.");
    for (unsigned i = 0; i < SW_CONSTANT_COUNT; i++)
        program->constant[i] = vmg_constant(s, i);
    if (!is_expected_version(s))
        return false;
    /* The profile lacks symbols, and the walker says which. */
    if (!sw_number(s, SW_GLOBAL_DATA))
        return true;
    vmg_word user = sw_global_word(&r, SW_USER_MODULE);
    program->atom_count = sw_global_word(&r, SW_ATOM_COUNT);
    program->functor_count = sw_global_word(&r, SW_FUNCTOR_COUNT);
    program->has_started = user && (uint32_t)sw_global_word(&r, SW_CLEANING) != SW_FREEING_DATA;
    if (r.failed)
        return vmg_refuse(s, "SWI-Prolog's global data is unreadable.");
    return !program->has_started || !vmg_is_profile(s) || fits(s, user) ||
           vmg_refuse(s, "This SWI-Prolog was configured otherwise than its profile, or its tables "
                         "are damaged or unreadable. `vmglass make-profile` makes a profile from "
                         "its source tree.");
}

void sw_summary(vmg_session *s, vmg_text *text) {
    print_version(text, sw_number(s, SW_VERSION));
}
