/* Opens ELF files, and finds their sections, segments and debug files. */
#define _GNU_SOURCE
#include <elfutils/libdw.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/binary.h"
#include "host/memory.h"

bool vmg_maps_binaries;
static binary *open_binaries;

int vmg_open_regular(const char *path, struct stat *status) {
    if (stat(path, status) != 0)
        return -1;
    errno = S_ISDIR(status->st_mode) ? EISDIR : ESPIPE;
    int fd = S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd >= 0)
        fstat(fd, status);
    return fd;
}

static void find_build_id(binary *file, const GElf_Phdr *segment) {
    Elf_Data *notes = elf_getdata_rawchunk(file->elf, (int64_t)segment->p_offset, segment->p_filesz,
                                           segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
    GElf_Nhdr note;
    size_t name;
    size_t value;
    for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &value));) {
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && note.n_descsz >= 2 &&
            note.n_descsz <= 64 && memcmp((char *)notes->d_buf + name, "GNU", 4) == 0) {
            file->build_id = (unsigned char *)notes->d_buf + value;
            file->build_id_size = note.n_descsz;
            file->build_id_address = segment->p_vaddr + value;
        }
    }
}

static binary *read_headers(binary *file) {
    enum { MOST_SEGMENTS = 1024 };
    file->references = 1;
    if (!file->elf || !gelf_getehdr(file->elf, &file->header) || file->header.e_type == ET_CORE ||
        elf_getphdrnum(file->elf, &file->segment_count) != 0 ||
        file->segment_count > MOST_SEGMENTS) {
        vmg_close_binary(file);
        return NULL;
    }
    file->segments = xcalloc(file->segment_count, sizeof *file->segments);
    for (size_t i = 0; i < file->segment_count; i++)
        if (gelf_getphdr(file->elf, (int)i, &file->segments[i]) &&
            file->segments[i].p_type == PT_NOTE)
            find_build_id(file, &file->segments[i]);
    return file;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

binary *vmg_open_binary(const char *path) {
    struct stat status;
    int fd = vmg_open_regular(path, &status);
    if (fd < 0)
        return NULL;
    for (binary *known = open_binaries; known; known = known->next) {
        if (is_same_file(&known->status, &status)) {
            close(fd);
            known->references++;
            return known;
        }
    }
    elf_version(EV_CURRENT);
    binary *file = xcalloc(1, sizeof *file);
    *file = (binary){.elf = elf_begin(fd, vmg_maps_binaries ? ELF_C_READ_MMAP : ELF_C_READ, NULL),
                     .fd = fd,
                     .status = status,
                     .next = open_binaries};
    return read_headers(open_binaries = file);
}

binary *vmg_binary_of_image(char *image, size_t size) {
    elf_version(EV_CURRENT);
    binary *file = xcalloc(1, sizeof *file);
    *file = (binary){.elf = elf_memory(image, size), .fd = -1, .image = image};
    file->status.st_size = (off_t)size;
    return read_headers(file);
}

void vmg_close_binary(binary *file) {
    if (!file || --file->references)
        return;
    for (binary **link = &open_binaries; *link; link = &(*link)->next) {
        if (*link == file) {
            *link = file->next;
            break;
        }
    }
    vmg_close_binary(file->debug);
    free(file->rows.items);
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
    for (int exported = 0; exported < 2; exported++) {
        symbol_table *table = exported ? &file->exported : &file->own;
        free(table->copied);
        free(table->by_name);
        free(table->by_address);
    }
    free(file->segments);
    free(file->image);
    free(file);
}

bool vmg_has_sections(const binary *file) {
    return !file->is_partial && elf_nextscn(file->elf, NULL);
}

const char *vmg_next_section(const binary *file, Elf_Scn **at, GElf_Shdr *section) {
    size_t names;
    if (!vmg_has_sections(file) || elf_getshdrstrndx(file->elf, &names) != 0 ||
        !(*at = elf_nextscn(file->elf, *at)))
        return NULL;
    const char *name =
        gelf_getshdr(*at, section) ? elf_strptr(file->elf, names, section->sh_name) : NULL;
    return name ? name : "";
}

bool vmg_find_section(const binary *file, const char *name, GElf_Shdr *section) {
    Elf_Scn *at = NULL;
    for (const char *own; (own = vmg_next_section(file, &at, section));)
        if (*own && strcmp(own, name) == 0)
            return true;
    return false;
}

const GElf_Phdr *vmg_find_segment(const binary *file, unsigned type) {
    for (size_t i = 0; i < file->segment_count; i++)
        if (file->segments[i].p_type == type)
            return &file->segments[i];
    return NULL;
}

vmg_word vmg_binary_start(const binary *file) {
    const GElf_Phdr *first = vmg_find_segment(file, PT_LOAD);
    return first ? first->p_vaddr - first->p_offset : 0;
}

vmg_word vmg_binary_end(const binary *file) {
    vmg_word end = 0;
    for (const GElf_Phdr *load = file->segments; load < file->segments + file->segment_count;
         load++)
        if (load->p_type == PT_LOAD && load->p_vaddr + load->p_memsz > end)
            end = load->p_vaddr + load->p_memsz;
    return end;
}

bool vmg_same_build(const binary *a, const binary *b) {
    return a->build_id && a->build_id_size == b->build_id_size &&
           memcmp(a->build_id, b->build_id, a->build_id_size) == 0;
}

binary *vmg_debug_file(binary *file, const char *root) {
    if (file->debug || file->debug_was_sought || !file->build_id)
        return file->debug;
    file->debug_was_sought = true;
    char path[PATH_MAX];
    vmg_text text = VMG_TEXT(path);
    vmg_print(&text, "%s/usr/lib/debug/.build-id/", root);
    for (size_t i = 0; i < file->build_id_size; i++)
        vmg_print(&text, i ? "%02x" : "%02x/", file->build_id[i]);
    vmg_add(&text, ".debug");
    binary *found = vmg_open_binary(path);
    if (found && found != file && vmg_same_build(found, file))
        return file->debug = found;
    vmg_close_binary(found);
    return NULL;
}
