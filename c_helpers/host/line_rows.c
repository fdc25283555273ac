/* The rows of a program's line tables, for breakpoints on lines and on inlined code. */
#include "host/program.h"
#include "host/units.h"

static int by_address(const void *a, const void *b) {
    const line_row *x = a, *y = b;
    if (x->address != y->address)
        return x->address < y->address ? -1 : 1;
    return x->order < y->order ? -1 : x->order > y->order;
}

static void add_rows(binary *file, Dwarf_Die *unit) {
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        const char *name = dwarf_linesrc(line, NULL, NULL);
        Dwarf_Addr address;
        int number, column;
        bool ends;
        if (name && !dwarf_lineaddr(line, &address) && !dwarf_lineno(line, &number) &&
            !dwarf_linecol(line, &column) && !dwarf_lineendsequence(line, &ends) && !ends &&
            address && number > 0)
            PUSH(file->rows) = (line_row){address, name, (unsigned)number, (unsigned)column, i};
    }
}

static const binary *with_rows(vmg_program *p, const loaded_module *module) {
    Dwarf_Die unit;
    binary *file = module->file;
    bool is_open = vmg_open_debug_info(p, module, file);
    if (!is_open && module->is_executable && vmg_debug_file(file, p->root))
        is_open = vmg_open_debug_info(p, module, file = file->debug);
    if (file->rows_were_read || !is_open)
        return file;
    file->rows_were_read = true;
    for (Dwarf_CU *next = NULL;
         dwarf_get_units(file->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
        if (unit.addr)
            add_rows(file, &unit);
    if (file->rows.count)
        qsort(file->rows.items, file->rows.count, sizeof(line_row), by_address);
    return file;
}

static size_t first_from(const binary *file, vmg_word address) {
    size_t low = 0;
    for (size_t high = file->rows.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (file->rows.items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An ordinal is a module's index above the number of one of its rows, counted from 1. */
bool vmg_line_row_after(vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    const char *typed = question->text;
    const loaded_module *only = *typed ? NULL : vmg_module_holding(p, question->b);
    if (!*typed && !only)
        return false;
    for (size_t m = question->a >> 32; m < p->modules.count; m++) {
        const loaded_module *module = &p->modules.items[m];
        if (!*typed && module != only)
            continue;
        const binary *file = with_rows(p, module);
        size_t i = m == question->a >> 32 ? (uint32_t)question->a : 0;
        size_t least = only ? first_from(file, question->b - module->bias) : 0;
        for (i = i > least ? i : least; i < file->rows.count; i++) {
            const line_row *row = &file->rows.items[i];
            if (*typed && (row->line < question->b >> 32 || row->line > (uint32_t)question->b ||
                           !vmg_file_match(typed, row->file)))
                continue;
            *answer = (vmg_answer){{row->address + module->bias, (vmg_word)m << 32 | (i + 1),
                                    (vmg_word)row->line << 32 | row->column},
                                   ""};
            COPY(answer->text, row->file);
            return true;
        }
    }
    return false;
}
