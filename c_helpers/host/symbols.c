/* A binary's symbols, by name and by address.
 *
 * GDB's own lookups prefer an enclosing function to a nearer label of size 0, which is how
 * compilers that emit C with gotos mark their procedures. The choice between symbols must match
 * process/symbols.c, so that every dump reads alike. */
#define _GNU_SOURCE
#include "host/binary.h"
#include "host/memory.h"

/* A short dump looks up too few addresses to repay a sort. */
enum { SEARCHES_BEFORE_SORTING = 64 };

typedef struct placed_symbol {
    vmg_word address;
    const elf_symbol *symbol;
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
    if (!symbols || !names || !names->d_buf || !names->d_size || symbols->d_type != ELF_T_SYM ||
        ((const char *)names->d_buf)[names->d_size - 1])
        return;
    size_t count = symbols->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
    table->names = names->d_buf;
    table->names_size = names->d_size;
    table->symbols = xmalloc(count * sizeof *table->symbols);
    GElf_Sym raw;
    GElf_Shdr section;
    bool has_section = false;
    for (size_t i = 0, last = SHN_UNDEF; i < count && gelf_getsym(symbols, (int)i, &raw); i++) {
        if (raw.st_shndx != last || !vmg_has_sections(file))
            has_section = section_of(file, &raw, &section);
        last = raw.st_shndx;
        if (!has_section || !raw.st_name || raw.st_name >= names->d_size)
            continue;
        elf_symbol *symbol = &table->symbols[table->count++];
        *symbol = (elf_symbol){raw.st_value,
                               raw.st_size,
                               0,
                               table->names + raw.st_name,
                               raw.st_info,
                               (section.sh_flags & SHF_EXECINSTR) != 0};
        if (GELF_ST_TYPE(raw.st_info) <= STT_FUNC && (raw.st_size || symbol->is_code))
            symbol->end =
                raw.st_size ? raw.st_value + raw.st_size : section.sh_addr + section.sh_size;
    }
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
    if (table->is_loaded || file->is_partial || was_overwritten(file))
        return table;
    table->is_loaded = true;
    if (exported && !vmg_has_sections(file))
        load_from_dynamic_segment(file, table);
    for (Elf_Scn *next = NULL; !table->symbols && (next = elf_nextscn(file->elf, next));)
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

/* Most names are in no table at all, which a search of its text shows soonest. */
const elf_symbol *vmg_symbol_by_name(const symbol_table *table, const char *name) {
    const char *end = table->names ? table->names + table->names_size : NULL;
    size_t size = strlen(name) + 1;
    const elf_symbol *found = NULL;
    for (const char *at = table->names;
         at && size > 1 && (at = memmem(at, (size_t)(end - at), name, size)); at += size)
        for (const elf_symbol *symbol = table->symbols; symbol < table->symbols + table->count;
             symbol++)
            if (symbol->name == at && (!found || (GELF_ST_BIND(found->info) == STB_LOCAL &&
                                                  GELF_ST_BIND(symbol->info) != STB_LOCAL)))
                found = symbol;
    return found;
}

static bool names_addresses(const elf_symbol *symbol) {
    return symbol->end && *symbol->name != '$';
}

/* Nearer, then with a size, then global, then earlier in the table. */
static int by_preference(const void *one, const void *other) {
    const elf_symbol *a = ((const placed_symbol *)one)->symbol;
    const elf_symbol *b = ((const placed_symbol *)other)->symbol;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (!a->size != !b->size)
        return a->size ? 1 : -1;
    int global = (GELF_ST_BIND(a->info) == STB_GLOBAL) - (GELF_ST_BIND(b->info) == STB_GLOBAL);
    return global ? global : (a < b) - (a > b);
}

static void sort_by_address(symbol_table *table) {
    table->by_address = xmalloc(table->count * sizeof *table->by_address);
    for (const elf_symbol *symbol = table->symbols; symbol < table->symbols + table->count;
         symbol++)
        if (names_addresses(symbol))
            table->by_address[table->placed_count++] = (placed_symbol){symbol->address, symbol};
    qsort(table->by_address, table->placed_count, sizeof *table->by_address, by_preference);
}

const elf_symbol *vmg_symbol_by_address(symbol_table *table, vmg_word address) {
    placed_symbol best = {0, NULL};
    if (!table->count)
        return NULL;
    if (!table->by_address && table->searches++ == SEARCHES_BEFORE_SORTING)
        sort_by_address(table);
    if (table->by_address) {
        size_t below =
            vmg_count_up_to(table->by_address, table->placed_count, sizeof best, address);
        best = below ? table->by_address[below - 1] : best;
    }
    for (size_t i = 0; !table->by_address && i < table->count; i++) {
        placed_symbol next = {table->symbols[i].address, &table->symbols[i]};
        if (next.address <= address && next.address >= best.address &&
            names_addresses(next.symbol) && (!best.symbol || by_preference(&next, &best) > 0))
            best = next;
    }
    return best.symbol && address < best.symbol->end ? best.symbol : NULL;
}
