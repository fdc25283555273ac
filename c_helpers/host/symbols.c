/* A binary's symbols, by name and by address.
 *
 * GDB's own lookups prefer an enclosing function to a nearer label of size 0, which is how
 * compilers that emit C with gotos mark their procedures. The choice between symbols must match
 * process/symbols.c, so that every dump reads alike. */
#define _GNU_SOURCE
#include "host/binary.h"

#include <libiberty/hashtab.h>

#include "host/memory.h"

/* Most modules are asked for too few names to repay an index. */
enum { SEARCHES_BEFORE_HASHING = 12 };

/* Without a section table, a symbol's segment stands for its section. */
static bool section_of(const binary *file, const GElf_Sym *symbol, GElf_Shdr *section) {
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
        return false;
    if (vmg_has_sections(file))
        return gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), section) != NULL;
    clear(section);
    for (const GElf_Phdr *load = file->segments; load < file->segments + file->segment_count;
         load++)
        if (load->p_type == PT_LOAD && symbol->st_value - load->p_vaddr < load->p_memsz)
            *section = (GElf_Shdr){.sh_flags = load->p_flags & PF_X ? SHF_EXECINSTR : 0,
                                   .sh_addr = load->p_vaddr,
                                   .sh_size = load->p_memsz};
    return true;
}

static void load(const binary *file, symbol_table *table, Elf_Data *symbols,
                 const Elf_Data *names) {
    if (!symbols || !symbols->d_buf || !names || !names->d_buf || !names->d_size ||
        symbols->d_type != ELF_T_SYM || ((const char *)names->d_buf)[names->d_size - 1])
        return;
    size_t count = symbols->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
    table->names = names->d_buf;
    table->names_size = names->d_size;
    table->count = count > 1 && count < INT32_MAX ? count : 0;
    table->entries = symbols->d_buf;
    if (gelf_getclass(file->elf) == ELFCLASS64 && (uintptr_t)symbols->d_buf % 8 == 0)
        return;
    table->entries = table->copied = xcalloc(table->count, sizeof *table->copied);
    for (size_t i = 0; i < table->count; i++)
        gelf_getsym(symbols, (int)i, &table->copied[i]);
}

static bool is_defined(const symbol_table *table, const Elf64_Sym *entry) {
    return entry->st_shndx != SHN_UNDEF && entry->st_name && entry->st_name < table->names_size;
}

elf_symbol vmg_symbol_in_table(const symbol_table *table, size_t index) {
    const Elf64_Sym *entry = &table->entries[index];
    GElf_Shdr section;
    if (!is_defined(table, entry) || !section_of(table->file, entry, &section))
        return (elf_symbol){.name = NULL};
    elf_symbol symbol = {table->names + entry->st_name, entry->st_value, entry->st_size,
                         .info = entry->st_info, .is_code = section.sh_flags & SHF_EXECINSTR};
    if (GELF_ST_TYPE(symbol.info) <= STT_FUNC && (symbol.size || symbol.is_code) &&
        *symbol.name != '$')
        symbol.end = symbol.size ? symbol.address + symbol.size : section.sh_addr + section.sh_size;
    return symbol;
}

static Elf_Data *loaded_bytes(const binary *file, vmg_word address, vmg_word size, Elf_Type type) {
    address -= address >= file->image_bias ? file->image_bias : 0;
    for (const GElf_Phdr *load = file->segments; load < file->segments + file->segment_count;
         load++)
        if (load->p_type == PT_LOAD && address - load->p_vaddr < load->p_filesz)
            return elf_getdata_rawchunk(
                file->elf, (int64_t)(load->p_offset + address - load->p_vaddr), size, type);
    return NULL;
}

/* No entry says how many symbols there are, but the next table begins where they end. */
static void load_from_dynamic_segment(const binary *file, symbol_table *table) {
    const GElf_Phdr *segment = vmg_find_segment(file, PT_DYNAMIC);
    Elf_Data *entries = segment ? elf_getdata_rawchunk(file->elf, (int64_t)segment->p_offset,
                                                       segment->p_filesz, ELF_T_DYN)
                                : NULL;
    vmg_word value[DT_NUM] = {0};
    GElf_Dyn entry;
    for (int i = 0; entries && gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag > 0 && entry.d_tag < DT_NUM)
            value[entry.d_tag] = entry.d_un.d_val;
    vmg_word end = value[DT_STRTAB];
    for (int i = 0; entries && gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++)
        if ((entry.d_tag == DT_VERSYM || entry.d_tag == DT_GNU_HASH || entry.d_tag == DT_HASH) &&
            entry.d_un.d_val > value[DT_SYMTAB] && entry.d_un.d_val < end)
            end = entry.d_un.d_val;
    if (value[DT_SYMTAB] && value[DT_SYMTAB] < end)
        load(file, table, loaded_bytes(file, value[DT_SYMTAB], end - value[DT_SYMTAB], ELF_T_SYM),
             loaded_bytes(file, value[DT_STRTAB], value[DT_STRSZ], ELF_T_BYTE));
}

static bool was_overwritten(const binary *file) {
    struct stat now;
    return file->fd >= 0 &&
           (fstat(file->fd, &now) != 0 || now.st_mtim.tv_sec != file->status.st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != file->status.st_mtim.tv_nsec);
}

symbol_table *vmg_symbol_table(binary *file, bool exported) {
    symbol_table *table = exported ? &file->exported : &file->own;
    GElf_Shdr section;
    if (table->file || file->is_partial || was_overwritten(file))
        return table;
    table->file = file;
    if (exported && !vmg_has_sections(file))
        load_from_dynamic_segment(file, table);
    for (Elf_Scn *next = NULL; !table->entries && (next = elf_nextscn(file->elf, next));)
        if (gelf_getshdr(next, &section) && section.sh_type == (exported ? SHT_DYNSYM : SHT_SYMTAB))
            load(file, table, elf_getdata(next, NULL),
                 elf_getdata(elf_getscn(file->elf, section.sh_link), NULL));
    return table;
}

symbol_table *vmg_fullest_table(binary *file) {
    if (file->debug && vmg_symbol_table(file->debug, false)->count)
        return &file->debug->own;
    return vmg_symbol_table(file, !vmg_symbol_table(file, false)->count);
}

/* A global symbol is preferred to a static one. */
static void consider_name(const symbol_table *table, size_t index, elf_symbol *found) {
    elf_symbol next = vmg_symbol_in_table(table, index);
    if (!next.name)
        return;
    next.has_namesake = found->name && (found->has_namesake || found->address != next.address);
    if (!found->name ||
        (GELF_ST_BIND(found->info) == STB_LOCAL && GELF_ST_BIND(next.info) != STB_LOCAL))
        *found = next;
    found->has_namesake = next.has_namesake;
}

static uint32_t *chain_of(const symbol_table *table, const char *name) {
    return &table->by_name[htab_hash_string(name) % table->count];
}

static void hash_names(symbol_table *table) {
    table->by_name = xcalloc(2 * table->count, sizeof *table->by_name);
    for (size_t i = table->count; --i;) {
        if (!is_defined(table, &table->entries[i]))
            continue;
        uint32_t *first = chain_of(table, table->names + table->entries[i].st_name);
        table->by_name[table->count + i] = *first;
        *first = (uint32_t)i;
    }
}

/* Most names are in no table at all, which a search of its text shows soonest. */
elf_symbol vmg_symbol_by_name(symbol_table *table, const char *name) {
    elf_symbol found = {.name = NULL};
    size_t size = strlen(name) + 1;
    if (!table->count || size == 1)
        return found;
    if (!table->by_name && table->name_searches++ == SEARCHES_BEFORE_HASHING)
        hash_names(table);
    if (table->by_name) {
        for (size_t i = *chain_of(table, name); i; i = table->by_name[table->count + i])
            if (strcmp(table->names + table->entries[i].st_name, name) == 0)
                consider_name(table, i, &found);
        return found;
    }
    if (!memmem(table->names, table->names_size, name, size))
        return found;
    for (size_t i = 1; i < table->count; i++)
        if (is_defined(table, &table->entries[i]) &&
            table->names[table->entries[i].st_name] == *name &&
            strcmp(table->names + table->entries[i].st_name, name) == 0)
            consider_name(table, i, &found);
    return found;
}

/* Nearer, then with a size, then global, then earlier in the table. */
static bool is_preferred(const Elf64_Sym *a, const Elf64_Sym *b) {
    if (a->st_value != b->st_value)
        return a->st_value > b->st_value;
    if (!a->st_size != !b->st_size)
        return a->st_size;
    bool is_global = GELF_ST_BIND(a->st_info) == STB_GLOBAL;
    return is_global != (GELF_ST_BIND(b->st_info) == STB_GLOBAL) ? is_global : a < b;
}

static size_t stretch_of(const symbol_table *table, vmg_word start, vmg_word address) {
    vmg_word stretch = address < start ? 0 : (address - start) >> table->address_shift;
    return stretch < table->count ? (size_t)stretch : table->count - 1;
}

/* A chain for each equal stretch of the file takes one pass, where a sort would outlast a dump. */
static void chain_addresses(symbol_table *table, vmg_word start) {
    vmg_word size = vmg_binary_end(table->file) - start;
    while (size >> table->address_shift >= table->count)
        table->address_shift++;
    table->by_address = xcalloc(2 * table->count, sizeof *table->by_address);
    for (size_t i = 1; i < table->count; i++) {
        uint32_t *first = &table->by_address[stretch_of(table, start, table->entries[i].st_value)];
        table->by_address[table->count + i] = *first;
        *first = (uint32_t)i;
    }
}

elf_symbol vmg_symbol_by_address(symbol_table *table, vmg_word address) {
    const elf_symbol none = {.name = NULL};
    elf_symbol found = none;
    const Elf64_Sym *best = NULL;
    if (!table->count)
        return none;
    vmg_word start = vmg_binary_start(table->file);
    if (!table->by_address)
        chain_addresses(table, start);
    for (size_t stretch = stretch_of(table, start, address) + 1; !best && stretch-- > 0;) {
        for (size_t i = table->by_address[stretch]; i; i = table->by_address[table->count + i]) {
            const Elf64_Sym *entry = &table->entries[i];
            if (entry->st_value > address || (best && !is_preferred(entry, best)))
                continue;
            elf_symbol next = vmg_symbol_in_table(table, i);
            best = next.end ? entry : best;
            found = next.end ? next : found;
        }
    }
    return address < found.end ? found : none;
}
