/* Functions, and the other objects that hold code. */
#include "repr.h"

static void write_name(cpy_printer *p, vmg_word object, cpy_constant field) {
    cpy_append_string(&p->r, p->text, cpy_get(&p->r, object, field));
}

static void write_type_and_address(cpy_printer *p, vmg_word object) {
    cpy_require(&p->r, cpy_is_object(&p->r, object));
    cpy_write_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    vmg_print(p->text, " object at 0x%llx", object);
}

void cpy_write_function(cpy_printer *p, vmg_word object) {
    cpy_put(p, "<function ");
    write_name(p, object, CPY_FUNCTION_NAME);
    vmg_print(p->text, " at 0x%llx>", object);
}

void cpy_write_method(cpy_printer *p, vmg_word object) {
    vmg_word function = cpy_get(&p->r, object, CPY_METHOD_FUNCTION);
    cpy_put(p, "<bound method ");
    if (cpy_is_exactly(&p->r, function, CPY_FUNCTION))
        write_name(p, function, CPY_FUNCTION_NAME);
    else
        cpy_put(p, "?");
    cpy_put(p, " of ");
    p->write_part(p, cpy_get(&p->r, object, CPY_METHOD_SELF));
    cpy_put(p, ">");
}

void cpy_write_unmade_method(cpy_printer *p, vmg_word object) {
    cpy_put(p, "<bound method ");
    write_name(p, object, CPY_FUNCTION_NAME);
    cpy_put(p, ">");
}

void cpy_write_builtin(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    vmg_word self = cpy_get(r, object, CPY_BUILTIN_SELF);
    vmg_word name = cpy_get(r, cpy_get(r, object, CPY_BUILTIN_DEFINITION), CPY_DEFINITION_NAME);
    bool is_method = self && !cpy_is_instance(r, self, CPY_MODULE);
    cpy_put(p, is_method ? "<built-in method " : "<built-in function ");
    vmg_get_string(r, name, p->text);
    if (is_method) {
        cpy_put(p, " of ");
        write_type_and_address(p, self);
    }
    cpy_put(p, ">");
}

void cpy_write_generator(cpy_printer *p, vmg_word object) {
    cpy_put(p, "<");
    cpy_write_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    cpy_put(p, " object ");
    write_name(p, object, CPY_GENERATOR_NAME);
    vmg_print(p->text, " at 0x%llx>", object);
}

void cpy_write_code(cpy_printer *p, vmg_word object) {
    long long line = cpy_get_signed(&p->r, object, CPY_CODE_FIRST_LINE);
    cpy_put(p, "<code object ");
    write_name(p, object, CPY_CODE_NAME);
    vmg_print(p->text, " at 0x%llx, file \"", object);
    write_name(p, object, CPY_CODE_FILE);
    vmg_print(p->text, "\", line %lld>", line ? line : -1);
}

void cpy_write_cell(cpy_printer *p, vmg_word object) {
    vmg_word contents = cpy_get(&p->r, object, CPY_CELL_CONTENTS);
    vmg_print(p->text, "<cell at 0x%llx: ", object);
    if (contents)
        write_type_and_address(p, contents);
    cpy_put(p, contents ? ">" : "empty>");
}

/* Where it came from is left out: repr asks the import system for that. */
void cpy_write_module(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    vmg_word dict = cpy_get(r, object, CPY_MODULE_DICT);
    vmg_word name = dict ? cpy_look_up(r, cpy_open_dict(r, dict), "__name__") : 0;
    cpy_put(p, "<module '");
    if (cpy_is_instance(r, name, CPY_STR))
        cpy_append_string(r, p->text, name);
    else
        cpy_put(p, "?");
    cpy_put(p, "'>");
}
