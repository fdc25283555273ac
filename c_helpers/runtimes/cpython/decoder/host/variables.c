/* The variables in which the standard library keeps its tasks and locks. */
#include "tasks.h"

static vmg_word unless_none(const vmg_reader *r, vmg_word object) {
    return object == cpy_number(r, CPY_NONE) ? 0 : object;
}

static vmg_word entry_of(vmg_reader *r, vmg_word dict, const char *key) {
    return cpy_is_instance(r, dict, CPY_DICT) ? cpy_look_up(r, cpy_open_dict(r, dict), key) : 0;
}

vmg_word cpy_module_named(vmg_reader *r, vmg_word interpreter, const char *name) {
    vmg_word found = entry_of(r, cpy_get(r, interpreter, CPY_INTERPRETER_MODULES), name);
    return cpy_is_instance(r, found, CPY_MODULE) ? found : 0;
}

vmg_word cpy_own_attribute(vmg_reader *r, vmg_word object, const char *name) {
    return object ? unless_none(r, cpy_look_up(r, cpy_open_attributes(r, object), name)) : 0;
}

/* The number of variables, if it has none of this name. */
static unsigned variable_named(vmg_reader *r, const cpy_code *code, const char *name) {
    vmg_word names = cpy_get(r, code->address, CPY_CODE_VARIABLE_NAMES);
    unsigned index = 0;
    while (index < code->variables && !r->failed &&
           !cpy_string_equals(r, cpy_tuple_item(r, names, index), name))
        index++;
    return index;
}

static vmg_word contents_of(vmg_reader *r, vmg_word cell) {
    return cpy_is_exactly(r, cell, CPY_CELL) ? cpy_get(r, cell, CPY_CELL_CONTENTS) : 0;
}

vmg_word cpy_local_named(vmg_reader *r, vmg_word frame, const char *name) {
    const cpy_code *code = cpy_code_at(r, cpy_frame_code(r, frame));
    unsigned index = code ? variable_named(r, code, name) : 0;
    if (!code || index == code->variables)
        return 0;
    vmg_word object = cpy_frame_word(r, frame, index);
    bool is_in_cell = cpy_variable_kind(r, code, index) & (CPY_IS_CELL | CPY_IS_FREE);
    return unless_none(r, is_in_cell ? contents_of(r, object) : object);
}

vmg_word cpy_captured_by(vmg_reader *r, vmg_word object, const char *function, const char *name) {
    if (!cpy_is_function_of(r, object, NULL, function))
        return 0;
    const cpy_code *code = cpy_code_at(r, cpy_get(r, object, CPY_FUNCTION_CODE));
    unsigned index = code ? variable_named(r, code, name) : 0;
    if (!code || index == code->variables || !(cpy_variable_kind(r, code, index) & CPY_IS_FREE))
        return 0;
    vmg_word cells = cpy_get(r, object, CPY_FUNCTION_CLOSURE);
    vmg_word position = cpy_get_count(r, cells, CPY_OBJECT_SIZE) - (code->variables - index);
    return unless_none(r, contents_of(r, cpy_tuple_item(r, cells, position)));
}

bool cpy_runs_library(vmg_reader *r, vmg_word frame, const char *module, const char *function) {
    vmg_word code = frame ? cpy_frame_code(r, frame) : 0;
    if (!cpy_is_exactly(r, code, CPY_CODE) ||
        !cpy_string_equals(r, cpy_get(r, code, CPY_CODE_QUALIFIED_NAME), function))
        return false;
    vmg_word name = entry_of(r, cpy_get(r, frame, CPY_FRAME_GLOBALS), "__name__");
    return name && cpy_string_equals(r, name, module);
}

bool cpy_is_class_named(vmg_reader *r, vmg_word type, const char *name) {
    return !cpy_is_built_in(r, type) && cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE &&
           cpy_string_equals(r, cpy_get(r, type, CPY_TYPE_QUALIFIED_NAME), name);
}

vmg_word cpy_receiver(vmg_reader *r, vmg_word object) {
    if (cpy_is_exactly(r, object, CPY_METHOD))
        return cpy_get(r, object, CPY_METHOD_SELF);
    return cpy_is_object(r, object) && cpy_is_instance(r, object, CPY_BUILTIN)
               ? cpy_get(r, object, CPY_BUILTIN_SELF)
               : object;
}

vmg_word cpy_unsigned_value(vmg_reader *r, vmg_word object) {
    unsigned bits = cpy_number(r, CPY_INT_DIGIT_BITS) % 32;
    vmg_word value = 0;
    long long digits = cpy_is_exactly(r, object, CPY_INT) && bits ? cpy_int_size(r, object) : 0;
    while (digits-- > 0 && !r->failed) {
        if (value >> (64 - bits) || digits * bits >= 64)
            return 0;
        value = value << bits |
                cpy_get(r, object + digits * cpy_field_size(r, CPY_INT_DIGIT), CPY_INT_DIGIT);
    }
    return value;
}
