#include "host/units.h"

#include <dwarf.h>

/* Debian 12's libdw reads on past a table of strings that does not end. */
static bool strings_end(Elf *elf) {
    size_t names = 0;
    GElf_Shdr section;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        const char *name =
            gelf_getshdr(each, &section) ? elf_strptr(elf, names, section.sh_name) : NULL;
        bool is_table = name && (strstr(name, "debug_line_str") || strstr(name, "debug_str")) &&
                        !strstr(name, "_offsets");
        Elf_Data *bytes = is_table ? elf_getdata(each, NULL) : NULL;
        if (bytes && bytes->d_buf && bytes->d_size && ((char *)bytes->d_buf)[bytes->d_size - 1])
            return false;
    }
    return true;
}

/* Opening it decompresses its sections, so they are checked afterwards. */
static Dwarf *open_dwarf(Elf *elf) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!dwarf || strings_end(elf))
        return dwarf;
    dwarf_end(dwarf);
    return NULL;
}

bool vmg_find_unit(binary *file, vmg_word address, Dwarf_Die *unit) {
    GElf_Shdr section;
    if (!file->dwarf_was_sought && vmg_find_section(file, ".debug_info", &section))
        file->dwarf = open_dwarf(file->elf);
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
