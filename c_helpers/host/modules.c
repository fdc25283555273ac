/* Finds a program's modules, checks their files against its memory, and surveys them. */
#define _GNU_SOURCE
#include <unistd.h>

#include "host/program.h"

enum { LARGEST_IMAGE = 1 << 30, CODE_GAP = 64 };

/* A separate debug file has the same build ID and headers, but none of the contents. */
static bool holds_its_segments(const binary *file) {
    vmg_word size = (vmg_word)file->status.st_size;
    for (const GElf_Phdr *load = file->segments; load < file->segments + file->segment_count;
         load++)
        if (load->p_type == PT_LOAD &&
            (load->p_offset > size || load->p_filesz > size - load->p_offset ||
             (load->p_flags & PF_X && !(load->p_flags & PF_W) && load->p_filesz < load->p_memsz)))
            return false;
    return vmg_find_segment(file, PT_LOAD) != NULL;
}

file_verdict vmg_judge_file(vmg_program *p, const binary *file, vmg_word start) {
    unsigned char loaded[VMG_PAGE_SIZE];
    unsigned char stored[VMG_PAGE_SIZE];
    if (!file)
        return FILE_IS_MISSING;
    if (!holds_its_segments(file))
        return FILE_DIFFERS;
    vmg_word bias = start - vmg_binary_start(file);
    if (file->build_id &&
        p->read_own(p, file->build_id_address + bias, loaded, file->build_id_size))
        return memcmp(loaded, file->build_id, file->build_id_size) == 0 ? FILE_IS_RIGHT
                                                                        : FILE_DIFFERS;
    /* The headers give every segment's size, but strip changes the first of them. */
    vmg_word headers_end = file->header.e_phoff + file->segment_count * file->header.e_phentsize;
    size_t skip = file->header.e_ehsize;
    if (headers_end <= sizeof loaded && skip < headers_end &&
        p->read_own(p, start, loaded, headers_end) &&
        (pread(file->fd, stored, headers_end, 0) != (ssize_t)headers_end ||
         memcmp(loaded + skip, stored + skip, headers_end - skip) != 0))
        return FILE_DIFFERS;
    return p->horizon.tv_sec && vmg_is_later(file->status.st_mtim, p->horizon) ? FILE_DIFFERS
                                                                               : FILE_IS_UNCHECKED;
}

static binary *headers_in_memory(vmg_program *p, vmg_word start) {
    char *page = xmalloc(VMG_PAGE_SIZE);
    if (!p->read_own(p, start, page, VMG_PAGE_SIZE)) {
        free(page);
        return NULL;
    }
    binary *headers = vmg_binary_of_image(page, VMG_PAGE_SIZE);
    if (headers)
        headers->is_partial = true;
    return headers;
}

binary *vmg_binary_in_memory(vmg_program *p, vmg_word start) {
    binary *headers = headers_in_memory(p, start);
    if (!headers)
        return NULL;
    const GElf_Phdr *end = headers->segments + headers->segment_count;
    vmg_word bias = start - vmg_binary_start(headers);
    vmg_word size = VMG_PAGE_SIZE;
    char last;
    for (const GElf_Phdr *load = headers->segments; load < end; load++) {
        if (load->p_type != PT_LOAD || !load->p_filesz)
            continue;
        if (load->p_offset > LARGEST_IMAGE || load->p_filesz > LARGEST_IMAGE ||
            !p->read_own(p, bias + load->p_vaddr + load->p_filesz - 1, &last, 1))
            return headers;
        size = load->p_offset + load->p_filesz > size ? load->p_offset + load->p_filesz : size;
    }
    char *image = calloc(1, size);
    bool whole = image != NULL;
    for (const GElf_Phdr *load = headers->segments; whole && load < end; load++)
        whole = load->p_type != PT_LOAD || !load->p_filesz ||
                p->read_own(p, bias + load->p_vaddr, image + load->p_offset, load->p_filesz);
    if (!whole) {
        free(image);
        return headers;
    }
    vmg_close_binary(headers);
    /* The section table is not loaded, so the header must not point to it. */
    bool wide = image[EI_CLASS] == ELFCLASS64;
    memset(image + (wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff)), 0,
           wide ? 8 : 4);
    memset(image + (wide ? offsetof(Elf64_Ehdr, e_shnum) : offsetof(Elf32_Ehdr, e_shnum)), 0, 4);
    binary *rebuilt = vmg_binary_of_image(image, size);
    if (rebuilt)
        rebuilt->image_bias = bias;
    return rebuilt;
}

loaded_module *vmg_add_module(vmg_program *p, const char *path, vmg_word start, binary *file) {
    vmg_word bias = start - vmg_binary_start(file);
    loaded_module *added = &PUSH(p->modules);
    *added = (loaded_module){start, vmg_binary_end(file) + bias, bias, xstrdup(path), file, false};
    return added;
}

/* A program that only reads an ELF file maps it in one piece, and a loader in several. */
static bool may_begin_module(const vmg_program *p, const mapping *first) {
    const mapping *next = first + 1;
    const loaded_module *last = p->modules.count ? &p->modules.items[p->modules.count - 1] : NULL;
    if (first->offset || (last && first->start < last->end))
        return false;
    return *first->path == '[' ||
           (next < p->mappings.items + p->mappings.count && strcmp(next->path, first->path) == 0);
}

void vmg_find_modules(vmg_program *p, binary *(*find)(vmg_program *, const mapping *, void *),
                      void *context) {
    FOR_EACH(first, p->mappings) {
        char magic[SELFMAG];
        if (!may_begin_module(p, first) || (p->read_own(p, first->start, magic, sizeof magic) &&
                                            memcmp(magic, ELFMAG, SELFMAG) != 0))
            continue;
        binary *file = *first->path == '[' ? NULL : find(p, first, context);
        file = file ? file : vmg_binary_in_memory(p, first->start);
        if (file && vmg_binary_end(file) > vmg_binary_start(file))
            vmg_add_module(p, first->path, first->start, file);
        else
            vmg_close_binary(file);
    }
}

void vmg_scan_for_records(vmg_program *p, vmg_word start, vmg_word end) {
    static const unsigned char magic[] = {VMG_MAGIC_BYTES};
    enum { CHUNK = 1 << 16, MOST_FOUND = 4096 };
    char *chunk = xmalloc(CHUNK);
    for (start = (start + 7) & ~7ULL; start < end && p->registries.count <= MOST_FOUND;
         start += CHUNK) {
        size_t size = end - start < CHUNK ? (size_t)(end - start) : CHUNK;
        if (!p->read_own(p, start, chunk, size))
            break;
        for (size_t at = 0; at + sizeof magic <= size; at += sizeof magic)
            if (memcmp(chunk + at, magic, sizeof magic) == 0)
                PUSH(p->registries) =
                    (registry_range){start + at, start + at + sizeof magic, VMG_RANGE_MAY_HOLD};
    }
    if (p->registries.count > MOST_FOUND)
        vmg_add_caveat(p, false,
                       "the search for descriptors stopped at the limit of %d likely places",
                       MOST_FOUND);
    free(chunk);
}

static void survey_sections(vmg_program *p, const loaded_module *module) {
    GElf_Shdr section;
    for (Elf_Scn *next = NULL; (next = elf_nextscn(module->file->elf, next));)
        if (gelf_getshdr(next, &section) && section.sh_flags & SHF_EXECINSTR &&
            section.sh_flags & SHF_ALLOC)
            PUSH(p->code) = (address_range){section.sh_addr + module->bias,
                                            section.sh_addr + section.sh_size + module->bias};
    if (vmg_find_section(module->file, "vmglass", &section))
        PUSH(p->registries) = (registry_range){section.sh_addr + module->bias,
                                               section.sh_addr + section.sh_size + module->bias,
                                               VMG_RANGE_IS_REGISTRY};
}

static void survey_segments(vmg_program *p, const loaded_module *module) {
    const binary *file = module->file;
    for (const GElf_Phdr *load = file->segments; load < file->segments + file->segment_count;
         load++) {
        vmg_word start = load->p_vaddr + module->bias;
        if (load->p_type == PT_LOAD && load->p_flags & PF_X)
            PUSH(p->code) = (address_range){start, start + load->p_memsz};
        if (load->p_type == PT_LOAD && load->p_flags & PF_W)
            vmg_scan_for_records(p, start, start + load->p_filesz);
    }
}

static void survey_module(vmg_program *p, const loaded_module *module) {
    (vmg_has_sections(module->file) ? survey_sections : survey_segments)(p, module);
    p->machine = p->machine ? p->machine : vmg_architecture(module->file->header.e_machine);
}

/* Runtimes are numbered in this order: the executable's first, then the libraries' as they were
 * loaded, which is from the highest address down. */
void vmg_survey_modules(vmg_program *p) {
    size_t kept = 0;
    if (vmg_executable(p))
        survey_module(p, vmg_executable(p));
    for (size_t i = p->modules.count; i-- > 0;)
        if (!p->modules.items[i].is_executable)
            survey_module(p, &p->modules.items[i]);
    vmg_sort(p->code.items, p->code.count, sizeof(address_range), vmg_by_first_word, NULL);
    FOR_EACH(range, p->code) {
        address_range *last = kept ? &p->code.items[kept - 1] : NULL;
        if (!last || range->start > last->end + CODE_GAP)
            p->code.items[kept++] = *range;
        else if (range->end > last->end)
            last->end = range->end;
    }
    p->code.count = kept;
}

symbol_table *vmg_module_symbols(const vmg_program *p, const loaded_module *module) {
    if (!vmg_symbol_table(module->file, false)->count)
        vmg_debug_file(module->file, p->root);
    return vmg_fullest_table(module->file);
}

void vmg_program_offer_debug_file(vmg_program *p, const char *path) {
    binary *offered = vmg_open_binary(path);
    FOR_EACH(module, p->modules) {
        binary *file = module->file;
        if (offered && offered != file && !file->debug && !offered->debug &&
            vmg_same_build(offered, file)) {
            file->debug = offered;
            return;
        }
    }
    vmg_close_binary(offered);
}
