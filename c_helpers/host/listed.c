/* A program that only GDB can read: on a remote target, or not yet started. */
#include "host/program.h"

static bool read_through_gdb(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    return p->remote(address, buffer, size) == VMG_YES;
}

static void relocate_in(const loaded_module *module, vmg_word address, char *buffer, size_t size) {
    Elf *elf = module->file->elf;
    size_t word = gelf_getclass(elf) == ELFCLASS64 ? 8 : 4;
    GElf_Shdr header;
    GElf_Rela entry;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        bool has_addends = gelf_getshdr(section, &header) && header.sh_type == SHT_RELA;
        Elf_Data *data = has_addends ? elf_getdata(section, NULL) : NULL;
        for (int i = 0; data && gelf_getrela(data, i, &entry); i++) {
            vmg_word at = entry.r_offset + module->bias - address;
            vmg_word moved = (vmg_word)entry.r_addend + module->bias;
            if (!GELF_R_SYM(entry.r_info) && at < size && size - at >= word &&
                !memcmp(buffer + at, &entry.r_addend, word))
                memcpy(buffer + at, &moved, word);
        }
    }
}

/* After a run GDB keeps the files where they were loaded, but reads their pointers as linked. */
static bool read_relocating(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    if (!read_through_gdb(p, address, buffer, size))
        return false;
    const loaded_module *module = vmg_module_holding(p, address);
    if (module && module->bias && !vmg_touches_code(p, address, size))
        relocate_in(module, address, buffer, size);
    return true;
}

void vmg_program_has_no_process(vmg_program *p) {
    p->read = read_relocating;
}

/* False if the file is not here, or is not the one that GDB sees. */
static bool add_file(vmg_program *p, const listed_section *text, bool is_executable) {
    /* The remote target's file may well be here too, and its build ID will tell. */
    const char *remote = vmg_after(text->path, "target:");
    binary *file = vmg_open_binary(remote ? remote : text->path);
    GElf_Shdr section;
    bool has_text = file && vmg_find_section(file, ".text", &section);
    vmg_word start = has_text ? text->start - section.sh_addr + vmg_binary_start(file) : 0;
    if (has_text && section.sh_size == text->end - text->start &&
        vmg_judge_file(p, file, start) >= (remote ? FILE_IS_RIGHT : FILE_IS_UNCHECKED)) {
        vmg_add_module(p, text->path, start, file)->is_executable = is_executable;
        return true;
    }
    if (file && !remote)
        vmg_add_caveat(
            p, true, "%s is not the build that GDB has loaded, so only GDB's own symbols are used",
            text->path);
    vmg_close_binary(file);
    return false;
}

static bool is_code_section(const char *name) {
    return vmg_after(name, ".text") || vmg_after(name, ".plt") || vmg_after(name, ".iplt") ||
           vmg_same(name, ".init") || vmg_same(name, ".fini");
}

static void add_sections(vmg_program *p, const listed_section *first, const listed_section *end,
                         bool is_executable) {
    for (const listed_section *section = first; section < end; section++)
        if (vmg_same(section->name, ".text") && add_file(p, section, is_executable))
            return;
    for (const listed_section *section = first; section < end; section++) {
        if (is_code_section(section->name))
            PUSH(p->code) = (address_range){section->start, section->end};
        if (vmg_same(section->name, "vmglass"))
            PUSH(p->registries) =
                (registry_range){section->start, section->end, VMG_RANGE_IS_REGISTRY};
    }
}

vmg_program *vmg_open_listed(const listed_section *sections, size_t count, vmg_memory_reader read) {
    vmg_program *p = vmg_new_program(NULL);
    p->remote = read;
    p->read = p->read_own = read_through_gdb;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && vmg_same(sections[end].path, sections[first].path))
            end++;
        add_sections(p, sections + first, sections + end, first == 0);
    }
    vmg_sort(p->modules.items, p->modules.count, sizeof(loaded_module), vmg_by_first_word, NULL);
    vmg_survey_modules(p);
    return p;
}
