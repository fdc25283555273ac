/* vmglass make-profile: compiles a description, and reads it back out of the object file. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>

#include "cli/cli.h"
#include "description/description.h"
#include "host/profile.h"

static const char usage[] =
    "usage: vmglass make-profile SOURCE.c [COMPILER OPTIONS] >NAME.profile\n\n"
    "Compiles a runtime's description with $CC, and prints it as a profile. Give it the headers "
    "and\n"
    "options that the program was built with. Then use `vmglass dump --profile NAME.profile`, or "
    "in\n"
    "GDB `vm runtime -profile NAME.profile`.\n";

typedef struct object_file {
    Elf *elf;
    Elf_Data *symbols;
    size_t names;
    runtime_profile *described;
} object_file;

typedef struct object_place {
    size_t section;
    vmg_word offset;
} object_place;

static _Noreturn void give_up(const char *reason) {
    exit(vmg_say_error("cannot make a profile: %s", reason));
}

static const char *bytes_at(const object_file *o, object_place at, size_t size) {
    static const char zeros[8];
    const Elf_Data *data = elf_getdata(elf_getscn(o->elf, at.section), NULL);
    if (!data || at.offset > data->d_size || size > data->d_size - at.offset ||
        (!data->d_buf && size > sizeof zeros))
        give_up("its items and its constants must be initialised arrays in this file");
    return data->d_buf ? (const char *)data->d_buf + at.offset : zeros;
}

static vmg_word number_at(const object_file *o, object_place at, size_t offset, unsigned size) {
    at.offset += offset;
    return vmg_decode_number(bytes_at(o, at, size), size, o->described->big_endian);
}

/* False if the word is a plain number, which is then the addend. */
static bool relocation_at(const object_file *o, object_place at, GElf_Sym *symbol,
                          vmg_word *addend) {
    unsigned size = o->described->word_size;
    GElf_Shdr header;
    *addend = (vmg_word)vmg_sign_extend(number_at(o, at, 0, size), size);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(o->elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_info != at.section ||
            (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
            continue;
        Elf_Data *entries = elf_getdata(section, NULL);
        GElf_Rela entry = {.r_addend = (GElf_Sxword)*addend};
        GElf_Rel plain;
        for (int i = 0; header.sh_type == SHT_RELA ? !!gelf_getrela(entries, i, &entry)
                                                   : !!gelf_getrel(entries, i, &plain);
             i++) {
            if (header.sh_type == SHT_RELA)
                plain = (GElf_Rel){entry.r_offset, entry.r_info};
            if (plain.r_offset == at.offset) {
                *addend = (vmg_word)entry.r_addend;
                return gelf_getsym(o->symbols, (int)GELF_R_SYM(plain.r_info), symbol) != NULL;
            }
        }
    }
    return false;
}

static object_place pointee(const object_file *o, object_place at, size_t offset) {
    GElf_Sym symbol = {.st_shndx = SHN_UNDEF};
    vmg_word addend;
    at.offset += offset;
    relocation_at(o, at, &symbol, &addend);
    return (object_place){symbol.st_shndx, symbol.st_value + addend};
}

static bool is_named(const GElf_Sym *symbol) {
    return symbol->st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol->st_info) == STT_OBJECT ||
           GELF_ST_TYPE(symbol->st_info) == STT_FUNC;
}

/* The assembler refers to a static variable by its section, which holds nothing else. */
static profile_word word_at(const object_file *o, object_place at, size_t offset) {
    GElf_Sym symbol;
    GElf_Sym other;
    vmg_word addend;
    at.offset += offset;
    if (!relocation_at(o, at, &symbol, &addend))
        return (profile_word){PLAIN_WORD, NULL, addend};
    for (int i = 0; !is_named(&symbol) && gelf_getsym(o->symbols, i, &other); i++) {
        if (other.st_shndx == symbol.st_shndx && is_named(&other)) {
            addend += symbol.st_value - other.st_value;
            symbol = other;
        }
    }
    if (!is_named(&symbol))
        return (profile_word){
            LITERAL_TEXT,
            xstrdup(bytes_at(o, (object_place){symbol.st_shndx, symbol.st_value + addend}, 1)), 0};
    return (profile_word){GELF_ST_BIND(symbol.st_info) == STB_WEAK ? OPTIONAL_SYMBOL
                                                                   : REQUIRED_SYMBOL,
                          xstrdup(elf_strptr(o->elf, o->names, symbol.st_name)), addend};
}

static void read_item(const object_file *o, object_place at) {
    enum { PLACE_AT = offsetof(vmg_item, place) };
    unsigned word = o->described->word_size;
    profile_item *each = &PUSH(o->described->items);
    const char *bytes = bytes_at(o, at, PLACE_AT + word + 8);
    const uint8_t *tail = (const uint8_t *)bytes + PLACE_AT + word + 4;
    clear(each);
    memcpy(&each->fixed, bytes, PLACE_AT);
    each->fixed.place = (vmg_place){
        0, (int32_t)number_at(o, at, PLACE_AT + word, 4), tail[0], tail[1], tail[2], tail[3]};
    if (!each->fixed.kind || each->fixed.kind >= VMG_ITEM_KINDS_)
        give_up("an item is not one that vmglass.h makes");
    if (each->fixed.kind != VMG_ITEM_CONSTANTS) {
        each->base = word_at(o, at, PLACE_AT);
        return;
    }
    if (each->fixed.place.offset > MAX_CONSTANTS)
        give_up("it has more than the limit of 512 constants");
    for (int i = 0; i < each->fixed.place.offset; i++)
        PUSH(o->described->constants) = word_at(o, pointee(o, at, PLACE_AT), (size_t)i * word);
}

static void read_records(const object_file *o, size_t section, vmg_word size) {
    size_t word = o->described->word_size;
    size_t self_at = offsetof(vmg_record, self);
    for (object_place at = {section, 0}; at.offset < size;
         at.offset += (self_at + 3 * word + 7) / 8 * 8) {
        if (number_at(o, at, offsetof(vmg_record, kind), 1) != VMG_RECORD_RUNTIME)
            continue;
        if (o->described->items.count)
            give_up("it describes more than one runtime");
        COPY(o->described->runtime, bytes_at(o, at, self_at) + offsetof(vmg_record, name));
        object_place items = pointee(o, at, self_at + word);
        vmg_word count = number_at(o, at, self_at + 2 * word, (unsigned)word);
        if (count > MAX_ITEMS)
            give_up("it has more than the limit of 512 items");
        for (; count--; items.offset += offsetof(vmg_item, place) + word + 8)
            read_item(o, items);
    }
}

static void read_clauses(const object_file *o, size_t section, vmg_word size) {
    for (object_place at = {section, 0}; at.offset < size; at.offset += sizeof(vmg_clause_)) {
        vmg_clause_ *clause = &PUSH(o->described->clauses);
        *clause = (vmg_clause_){number_at(o, at, 0, 8), number_at(o, at, 8, 8),
                                number_at(o, at, 16, 8), number_at(o, at, 24, 8), ""};
        COPY(clause->text, bytes_at(o, at, sizeof *clause) + offsetof(vmg_clause_, text));
    }
}

static void read_object(int fd, runtime_profile *described) {
    GElf_Ehdr header;
    GElf_Shdr section;
    size_t section_names;
    elf_version(EV_CURRENT);
    object_file o = {.elf = elf_begin(fd, ELF_C_READ, NULL), .described = described};
    if (!gelf_getehdr(o.elf, &header) || elf_getshdrstrndx(o.elf, &section_names) != 0)
        give_up("the compiler did not write an ELF object");
    described->elf_machine = header.e_machine;
    described->word_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    described->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    for (Elf_Scn *next = NULL; (next = elf_nextscn(o.elf, next)) && gelf_getshdr(next, &section);) {
        if (section.sh_type == SHT_SYMTAB) {
            o.symbols = elf_getdata(next, NULL);
            o.names = section.sh_link;
        }
    }
    for (Elf_Scn *next = NULL; (next = elf_nextscn(o.elf, next)) && gelf_getshdr(next, &section);) {
        const char *name = elf_strptr(o.elf, section_names, section.sh_name);
        if (vmg_same(name, "vmglass"))
            read_records(&o, elf_ndxscn(next), section.sh_size);
        if (vmg_same(name, "vmglass_profile"))
            read_clauses(&o, elf_ndxscn(next), section.sh_size);
    }
    if (!described->items.count)
        give_up("it has no VMG_RUNTIME");
    elf_end(o.elf);
}

/* Unoptimised, the data keeps its names and its order. */
static bool compile(int count, char **arguments, int object) {
    static const char *const options[] = {"-c",
                                          "-O0",
                                          "-fno-lto",
                                          "-fno-common",
                                          "-fdata-sections",
                                          "-ffunction-sections",
                                          "-DVMG_MAKING_PROFILE",
                                          "-I"};
    ARRAY_OF(const char *) words = {NULL, 0};
    const char *compiler = getenv("CC");
    for (char **word = buildargv(compiler && *compiler ? compiler : "cc"); *word; word++)
        PUSH(words) = *word;
    for (int i = 1; i < count; i++)
        PUSH(words) = arguments[i];
    for (size_t i = 0; i < LENGTH(options); i++)
        PUSH(words) = options[i];
    PUSH(words) = vmg_installed("include");
    PUSH(words) = xasprintf("-o/proc/%d/fd/%d", (int)getpid(), object);
    PUSH(words) = NULL;
    return vmg_run_command((char *const *)words.items, STDIN_FILENO, STDERR_FILENO) == 0;
}

int vmg_make_profile_command(int count, char **arguments) {
    runtime_profile described = {.path = NULL};
    if (count < 2 || vmg_same(arguments[1], "--help") || vmg_same(arguments[1], "-h")) {
        fputs(usage, count < 2 ? stderr : stdout);
        return vmg_finish_output(count < 2 ? EXIT_NO_REPORT : EXIT_SUCCESS);
    }
    int object = vmg_temporary_file();
    if (object < 0 || !compile(count, arguments, object))
        give_up("the description was not compiled");
    read_object(object, &described);
    vmg_write_profile(&described, stdout);
    return vmg_finish_output(EXIT_SUCCESS);
}
