/* Symbols, read from the module's file a little at a time. The choice between symbols must match
 * host/symbols.c, so that a dump reads like GDB's listing. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "process/process.h"

typedef struct symbol_file {
    int fd;
    ElfW(Ehdr) header;
    ElfW(Shdr) symbols;
    ElfW(Shdr) names;
    ElfW(Sym) batch[64];
    size_t next;
} symbol_file;

static bool read_at(const symbol_file *file, size_t offset, void *buffer, size_t size) {
    return pread(file->fd, buffer, size, (off_t)offset) > 0;
}

static bool read_section(const symbol_file *file, unsigned index, ElfW(Shdr) * section) {
    return index < file->header.e_shnum &&
           read_at(file, file->header.e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool open_symbols(const module *m, symbol_file *file) {
    ElfW(Shdr) section;
    clear(file);
    /* The kernel checks the path pointer for us. */
    file->fd =
        open(m->path ? (const char *)m->path : "/proc/self/exe", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->fd < 0)
        return false;
    read_at(file, 0, &file->header, sizeof file->header);
    for (unsigned i = 0; read_section(file, i, &section); i++)
        if (section.sh_type == SHT_SYMTAB ||
            (section.sh_type == SHT_DYNSYM && !file->symbols.sh_size))
            file->symbols = section;
    read_section(file, file->symbols.sh_link, &file->names);
    return true;
}

static const ElfW(Sym) * next_symbol(symbol_file *file) {
    size_t index = file->next++;
    size_t offset = index * sizeof(ElfW(Sym));
    if (offset >= file->symbols.sh_size ||
        (index % LENGTH(file->batch) == 0 &&
         !read_at(file, file->symbols.sh_offset + offset, file->batch, sizeof file->batch)))
        return NULL;
    return &file->batch[index % LENGTH(file->batch)];
}

static void read_symbol_name(const symbol_file *file, const ElfW(Sym) * symbol,
                             vmg_answer *answer) {
    clear(&answer->text);
    read_at(file, file->names.sh_offset + symbol->st_name, answer->text, sizeof answer->text - 1);
}

/* Nearer, then with a size, then global. */
static bool is_better(const ElfW(Sym) * symbol, const ElfW(Sym) * best) {
    if (!best->st_name || symbol->st_value != best->st_value)
        return symbol->st_value >= best->st_value;
    if (!symbol->st_size != !best->st_size)
        return symbol->st_size != 0;
    return ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL &&
           ELF64_ST_BIND(best->st_info) != STB_GLOBAL;
}

bool vmg_own_symbol_at(uintptr_t address, vmg_answer *answer) {
    module m;
    symbol_file file;
    ElfW(Shdr) section = {.sh_flags = 0};
    ElfW(Sym) best = {.st_name = 0};
    unsigned index = 0;
    if (!vmg_module_at(address, &m) || !open_symbols(&m, &file))
        return false;
    address -= m.bias;
    while (read_section(&file, ++index, &section))
        if ((section.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC &&
            address - section.sh_addr < section.sh_size)
            break;
    for (const ElfW(Sym) * symbol; (symbol = next_symbol(&file));) {
        if (symbol->st_shndx != index || symbol->st_value > address || !symbol->st_name ||
            ELF64_ST_TYPE(symbol->st_info) > STT_FUNC ||
            !(symbol->st_size || section.sh_flags & SHF_EXECINSTR) || !is_better(symbol, &best))
            continue;
        read_symbol_name(&file, symbol, answer);
        if (answer->text[0] != '$')
            best = *symbol;
    }
    read_symbol_name(&file, &best, answer);
    close(file.fd);
    answer->number[0] = m.bias + best.st_value;
    return best.st_name && (!best.st_size || address - best.st_value < best.st_size);
}

/* Only the executable's own block lies at a known distance from the thread pointer. */
static uintptr_t thread_local_block(const module *m) {
#if defined(__x86_64__) || defined(__i386__)
    ElfW(Phdr) header;
    for (unsigned i = 0; !m->path && vmg_module_header(m, i, &header); i++)
        if (header.p_type == PT_TLS && header.p_align)
            return (uintptr_t)pthread_self() -
                   ((header.p_memsz + header.p_align - 1) & ~(header.p_align - 1));
#endif
    (void)m;
    return 0;
}

bool vmg_own_symbol_named(const char *name, vmg_answer *answer) {
    symbol_file file;
    for (module m = {0}; vmg_next_module(&m);) {
        const ElfW(Sym) *symbol = NULL;
        if (!open_symbols(&m, &file))
            continue;
        while ((symbol = next_symbol(&file))) {
            read_symbol_name(&file, symbol, answer);
            if (symbol->st_shndx != SHN_UNDEF && vmg_same(answer->text, name))
                break;
        }
        close(file.fd);
        if (symbol) {
            bool thread_local = ELF64_ST_TYPE(symbol->st_info) == STT_TLS;
            uintptr_t base = thread_local ? thread_local_block(&m) : m.bias;
            answer->number[0] = base + symbol->st_value;
            return base || !thread_local;
        }
    }
    return false;
}
