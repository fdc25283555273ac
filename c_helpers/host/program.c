/* What every kind of program has: its mappings, modules and caveats. */
#include "host/program.h"

#include <stdarg.h>

vmg_program *vmg_new_program(const char *root) {
    vmg_program *p = xcalloc(1, sizeof *p);
    p->root = xstrdup(root ? root : "");
    return p;
}

const char *vmg_program_error(const vmg_program *p) {
    return p->error;
}

bool vmg_fail_program(vmg_program *p, const char *format, ...) {
    vmg_text text = VMG_TEXT(p->error);
    va_list arguments;
    va_start(arguments, format);
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
    vmg_mark_cut(&text);
    return false;
}

void vmg_add_caveat(vmg_program *p, bool is_note, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    /* The same file is usually met several times running. */
    for (size_t i = p->caveats.count; i > 0 && i + 64 > p->caveats.count; i--) {
        if (strcmp(p->caveats.items[i - 1].text, text) == 0) {
            free(text);
            return;
        }
    }
    PUSH(p->caveats) = (caveat){text, is_note};
}

/* For sorted rows that begin with an address_range's members. */
static void *row_holding(const void *rows, size_t count, size_t size, vmg_word address) {
    size_t below = vmg_count_up_to(rows, count, size, address);
    vmg_word *row = below ? (vmg_word *)((char *)rows + (below - 1) * size) : NULL;
    return row && address < row[1] ? row : NULL;
}

const mapping *vmg_mapping_at(const vmg_program *p, vmg_word address) {
    return row_holding(p->mappings.items, p->mappings.count, sizeof(mapping), address);
}

loaded_module *vmg_module_holding(const vmg_program *p, vmg_word address) {
    return row_holding(p->modules.items, p->modules.count, sizeof(loaded_module), address);
}

loaded_module *vmg_executable(const vmg_program *p) {
    FOR_EACH(module, p->modules)
        if (module->is_executable)
            return module;
    return NULL;
}

bool vmg_touches_code(const vmg_program *p, vmg_word address, size_t size) {
    size_t below =
        vmg_count_up_to(p->code.items, p->code.count, sizeof(address_range), address + size - 1);
    return below && p->code.items[below - 1].end > address;
}

bool vmg_is_later(struct timespec a, struct timespec b) {
    return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec);
}
