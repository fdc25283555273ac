#include "host/units.h"

#include <dwarf.h>

bool vmg_find_unit(binary *file, vmg_word address, Dwarf_Die *unit) {
    GElf_Shdr section;
    if (!file->dwarf_was_sought && vmg_find_section(file, ".debug_info", &section))
        file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    file->dwarf_was_sought = true;
    if (!file->dwarf || dwarf_addrdie(file->dwarf, address, unit))
        return file->dwarf != NULL;
    /* clang writes no index of addresses. */
    for (Dwarf_CU *next = NULL;
         dwarf_get_units(file->dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
        if (unit->addr && dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

const char *vmg_unit_folder(Dwarf_Die *unit) {
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return folder && *folder == '/' ? folder : NULL;
}
