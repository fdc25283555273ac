#include "host/units.h"

#include <dwarf.h>

/* Debian 12's libdw reads on past a table of strings that does not end. */
static bool strings_end(const binary *file) {
    Elf_Scn *at = NULL;
    GElf_Shdr section;
    for (const char *name; (name = vmg_next_section(file, &at, &section));) {
        bool is_table = (strstr(name, "debug_line_str") || strstr(name, "debug_str")) &&
                        !strstr(name, "_offsets");
        Elf_Data *bytes = is_table ? elf_getdata(at, NULL) : NULL;
        if (bytes && bytes->d_buf && bytes->d_size && ((char *)bytes->d_buf)[bytes->d_size - 1])
            return false;
    }
    return true;
}

bool vmg_open_debug_info(vmg_program *p, const loaded_module *module, binary *file) {
    GElf_Shdr section;
    if (!file->dwarf_was_sought && vmg_find_section(file, ".debug_info", &section)) {
        /* Opening it decompresses its sections, so they are checked afterwards. */
        file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
        file->dwarf_is_unusable = !file->dwarf || !strings_end(file);
    }
    file->dwarf_was_sought = true;
    if (file->dwarf_is_unusable)
        vmg_add_caveat(p, true,
                       "the debug info of %s is damaged, or of an unknown form, and is left out",
                       module->path);
    return file->dwarf && !file->dwarf_is_unusable;
}

bool vmg_find_unit(const binary *file, vmg_word address, Dwarf_Die *unit) {
    if (dwarf_addrdie(file->dwarf, address, unit))
        return true;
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
