/* Tells the library's classes and functions from a program's own of the same names. */
#include "library.h"

#define MOST_NAMES 64

vmg_word cpy_c_base(vmg_reader *r, vmg_word type, const char *name) {
    if (!cpy_number(r, CPY_OBJECT_HEAD_SIZE)) /* an old description */
        return 0;
    for (vmg_list bases = cpy_list(r, type, CPY_TYPE_BASE); vmg_list_next(&bases);)
        if (cpy_is_static_type(r, bases.node, name))
            return bases.node;
    return 0;
}

vmg_word cpy_globals_of(vmg_reader *r, vmg_word function) {
    return cpy_body_word(r, function, 0);
}

bool cpy_is_function_of(vmg_reader *r, vmg_word function, const char *module, const char *name) {
    char home[32];
    if (function == CPY_COMPUTED || !cpy_is_exactly(r, function, CPY_FUNCTION))
        return false;
    vmg_word code = cpy_get(r, function, CPY_FUNCTION_CODE);
    if (!cpy_string_equals(r, cpy_get(r, code, CPY_CODE_QUALIFIED_NAME), name))
        return false;
    if (!module)
        return true;
    vmg_word own = cpy_look_up(r, cpy_open_dict(r, cpy_globals_of(r, function)), "__name__");
    if (!cpy_is_instance(r, own, CPY_STR))
        return false;
    cpy_copy_string(r, home, sizeof home, own);
    const char *rest = vmg_after(home, module);
    return rest && (!*rest || *rest == '.');
}

vmg_word cpy_name_used_by(vmg_reader *r, vmg_word function, const char *name) {
    vmg_word names = cpy_get(r, cpy_get(r, function, CPY_FUNCTION_CODE), CPY_CODE_NAMES);
    vmg_word count = cpy_get_count(r, names, CPY_OBJECT_SIZE);
    for (vmg_word i = 0; i < count && i < MOST_NAMES; i++)
        if (cpy_string_equals(r, cpy_tuple_item(r, names, i), name))
            return cpy_tuple_item(r, names, i);
    return 0;
}
