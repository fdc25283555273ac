/* An ELF executable or library on the host. All of it may be damaged. */
#ifndef VMG_BINARY_H
#define VMG_BINARY_H

#include <gelf.h>
#include <sys/stat.h>

#include "base/base.h"
#include "host/memory.h"

typedef struct elf_symbol {
    const char *name; /* null if there is no such symbol */
    vmg_word address; /* before the module's bias */
    vmg_word size;
    vmg_word end; /* of what it may name; 0 if it names no address */
    unsigned char info;
    bool is_code;
    bool has_namesake; /* at another address, if it was found by name */
} elf_symbol;

typedef struct symbol_table {
    const struct binary *file; /* null until it is loaded */
    const Elf64_Sym *entries;
    size_t count;
    Elf64_Sym *copied; /* the entries, if the file's own cannot be used as they are */
    const char *names;
    size_t names_size;
    unsigned name_searches;
    /* Chains of entries: `count` words that each start one, and as many that go on with them. */
    uint32_t *by_name;
    uint32_t *by_address;
    unsigned address_shift;
} symbol_table;

typedef struct line_row {
    vmg_word address; /* before the module's bias */
    const char *file;
    unsigned line, column;
    size_t order; /* in its unit's table */
} line_row;

typedef struct binary {
    Elf *elf;
    int fd;              /* -1 if it was rebuilt from memory */
    char *image;         /* if it was */
    vmg_word image_bias; /* which the loader has added to its dynamic section */
    bool is_partial;     /* of such an image, only the headers can be trusted */
    struct stat status;
    GElf_Ehdr header;
    GElf_Phdr *segments;
    size_t segment_count;
    const unsigned char *build_id;
    size_t build_id_size;
    vmg_word build_id_address;
    symbol_table exported;
    symbol_table own;
    struct binary *debug; /* its separate debug file */
    bool debug_was_sought;
    struct Dwarf *dwarf;
    bool dwarf_was_sought;
    bool dwarf_is_unusable;
    ARRAY_OF(line_row) rows; /* by address */
    bool rows_were_read;
    unsigned references;
    struct binary *next;
} binary;

/* binary.c */
/* Mapping is faster, but a file that is cut meanwhile then kills the process, which GDB's must not.
 */
extern bool vmg_maps_binaries;
/* -1, with errno set, for anything but a regular file: a device or a pipe is not even opened. */
int vmg_open_regular(const char *path, struct stat *status);
/* Null if it is not an ELF file. A file that is open already is shared. */
binary *vmg_open_binary(const char *path);
/* Takes over `image`, which is from malloc. */
binary *vmg_binary_of_image(char *image, size_t size);
void vmg_close_binary(binary *file);
/* Moves `at`, which starts as null, and gives the section's name; null after the last. */
const char *vmg_next_section(const binary *file, Elf_Scn **at, GElf_Shdr *section);
bool vmg_find_section(const binary *file, const char *name, GElf_Shdr *section);
bool vmg_has_sections(const binary *file);
const GElf_Phdr *vmg_find_segment(const binary *file, unsigned type);
/* Where the file's first byte is, and where its last segment ends, before any bias. */
vmg_word vmg_binary_start(const binary *file);
vmg_word vmg_binary_end(const binary *file);
bool vmg_same_build(const binary *a, const binary *b);
/* Looks under `root` by build ID, once. Null if there is none. */
binary *vmg_debug_file(binary *file, const char *root);

/* symbols.c */
/* The table with the most symbols, of the file or of its debug file. */
symbol_table *vmg_fullest_table(binary *file);
symbol_table *vmg_symbol_table(binary *file, bool exported);
/* Its name is null if the entry defines nothing. */
elf_symbol vmg_symbol_in_table(const symbol_table *table, size_t index);
elf_symbol vmg_symbol_by_name(symbol_table *table, const char *name);
elf_symbol vmg_symbol_by_address(symbol_table *table, vmg_word address);

#endif
