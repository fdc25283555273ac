/* The executable and its libraries, from the loader's list, without taking the loader's lock. */
#define _GNU_SOURCE
#include <sys/auxv.h>

#include "process/process.h"

bool vmg_module_header(const module *m, unsigned index, ElfW(Phdr) * header) {
    return index < m->header_count &&
           vmg_peek(m->headers + index * sizeof *header, header, sizeof *header);
}

static uintptr_t loader_list(const module *m, const ElfW(Phdr) * dynamic) {
    ElfW(Dyn) entry;
    struct r_debug debug;
    for (uintptr_t at = 0;
         at < dynamic->p_memsz && vmg_peek(m->bias + dynamic->p_vaddr + at, &entry, sizeof entry);
         at += sizeof entry)
        if (entry.d_tag == DT_DEBUG)
            return vmg_peek(entry.d_un.d_ptr, &debug, sizeof debug) ? (uintptr_t)debug.r_map : 0;
    return 0;
}

static void find_executable(module *m) {
    ElfW(Phdr) header;
    ElfW(Phdr) dynamic = {.p_memsz = 0};
    struct link_map first;
    m->headers = getauxval(AT_PHDR);
    m->header_count = (unsigned)getauxval(AT_PHNUM);
    for (unsigned i = 0; vmg_module_header(m, i, &header); i++) {
        /* Its headers follow the ELF header, at the start of the first loaded page. */
        if (header.p_type == PT_LOAD && header.p_offset == 0)
            m->bias = (m->headers & ~(uintptr_t)(VMG_PAGE_SIZE - 1)) - header.p_vaddr;
        if (header.p_type == PT_DYNAMIC)
            dynamic = header;
    }
    if (vmg_peek(loader_list(m, &dynamic), &first, sizeof first))
        m->next = (uintptr_t)first.l_next;
}

bool vmg_next_module(module *m) {
    struct link_map link;
    ElfW(Ehdr) file;
    if (m->index++ == 0) {
        find_executable(m);
        return true;
    }
    if (!m->next || m->index > MAX_MODULES || !vmg_peek(m->next, &link, sizeof link))
        return false;
    bool is_elf = vmg_peek(link.l_addr, &file, sizeof file) && file.e_ident[EI_MAG0] == ELFMAG0;
    m->bias = link.l_addr;
    m->headers = is_elf ? link.l_addr + file.e_phoff : 0;
    m->header_count = is_elf ? file.e_phnum : 0;
    m->path = (uintptr_t)link.l_name;
    m->next = (uintptr_t)link.l_next;
    return true;
}

bool vmg_has_too_many_modules(void) {
    module m = {0};
    while (vmg_next_module(&m))
        continue;
    return m.next && m.index > MAX_MODULES;
}

bool vmg_module_at(uintptr_t address, module *m) {
    ElfW(Phdr) header;
    for (clear(m); vmg_next_module(m);)
        for (unsigned i = 0; vmg_module_header(m, i, &header); i++)
            if (header.p_type == PT_LOAD && address - m->bias - header.p_vaddr < header.p_memsz)
                return true;
    return false;
}

bool vmg_loaded_range(unsigned flag, vmg_word index, vmg_answer *range) {
    ElfW(Phdr) header;
    for (module m = {0}; vmg_next_module(&m);) {
        for (unsigned i = 0; vmg_module_header(&m, i, &header); i++) {
            if (header.p_type == PT_LOAD && header.p_flags & flag && index-- == 0) {
                range->number[0] = m.bias + header.p_vaddr;
                range->number[1] = range->number[0] + header.p_filesz;
                return true;
            }
        }
    }
    return false;
}
