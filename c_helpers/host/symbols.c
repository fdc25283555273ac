/* A binary's symbols, by name and by address.
 *
 * GDB's own lookups prefer an enclosing function to a nearer label of size 0, which is how
 * compilers that emit C with gotos mark their procedures. The choice between symbols must match
 * process/symbols.c, so that every dump reads alike. */
#define _GNU_SOURCE
#include "host/binary.h"

#include <libiberty/hashtab.h>

#include "host/memory.h"

/* A short dump looks up too little to repay an index. */
enum { SEARCHES_BEFORE_HASHING = 12, SEARCHES_BEFORE_SORTING = 128 };

typedef struct placed_symbol {
    vmg_word address;
    const Elf64_Sym *entry;
} placed_symbol;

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

/* The first half of the index starts a chain for each hash, and the second half goes on with it. */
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
static int by_preference(const void *one, const void *other) {
    const Elf64_Sym *a = ((const placed_symbol *)one)->entry;
    const Elf64_Sym *b = ((const placed_symbol *)other)->entry;
    if (a->st_value != b->st_value)
        return a->st_value < b->st_value ? -1 : 1;
    if (!a->st_size != !b->st_size)
        return a->st_size ? 1 : -1;
    int global =
        (GELF_ST_BIND(a->st_info) == STB_GLOBAL) - (GELF_ST_BIND(b->st_info) == STB_GLOBAL);
    return global ? global : (a < b) - (a > b);
}

static void sort_by_address(symbol_table *table) {
    table->by_address = xmalloc(table->count * sizeof *table->by_address);
    for (size_t i = 1; i < table->count; i++)
        if (vmg_symbol_in_table(table, i).end)
            table->by_address[table->placed_count++] =
                (placed_symbol){table->entries[i].st_value, &table->entries[i]};
    qsort(table->by_address, table->placed_count, sizeof *table->by_address, by_preference);
}

static placed_symbol scan_for_address(const symbol_table *table, vmg_word address) {
    placed_symbol best = {0, NULL};
    vmg_word distance = address;
    for (const Elf64_Sym *entry = table->entries, *end = entry + table->count; entry < end;
         entry++) {
        if (address - entry->st_value > distance)
            continue;
        placed_symbol next = {entry->st_value, entry};
        if ((!best.entry || by_preference(&next, &best) > 0) &&
            vmg_symbol_in_table(table, (size_t)(entry - table->entries)).end) {
            best = next;
            distance = address - next.address;
        }
    }
    return best;
}

elf_symbol vmg_symbol_by_address(symbol_table *table, vmg_word address) {
    placed_symbol best = {0, NULL};
    if (table->count && !table->by_address && table->address_searches++ == SEARCHES_BEFORE_SORTING)
        sort_by_address(table);
    size_t below = vmg_count_up_to(table->by_address, table->placed_count, sizeof best, address);
    if (below)
        best = table->by_address[below - 1];
    else if (table->count && !table->by_address)
        best = scan_for_address(table, address);
    elf_symbol found = best.entry
                           ? vmg_symbol_in_table(table, (size_t)(best.entry - table->entries))
                           : (elf_symbol){.name = NULL};
    return address < found.end ? found : (elf_symbol){.name = NULL};
}
