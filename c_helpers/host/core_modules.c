/* The files behind a core: finding the right ones, and reading from them what the core leaves out.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "host/core.h"

typedef struct file_search {
    const char *executable; /* as the user named it, or null */
    const char *const *others;
    bool has_executable;
} file_search;

typedef struct found_file {
    binary *file;
    file_verdict verdict;
    char path[PATH_MAX];
} found_file;

/* Keeps the best so far, and returns this one's verdict. */
static file_verdict consider(vmg_program *p, found_file *best, const char *path, vmg_word start) {
    if (best->verdict == FILE_IS_RIGHT)
        return FILE_IS_MISSING;
    binary *file = vmg_open_binary(path);
    file_verdict verdict = vmg_judge_file(p, file, start);
    if (verdict <= best->verdict) {
        vmg_close_binary(file);
        return verdict;
    }
    vmg_close_binary(best->file);
    best->file = file;
    COPY(best->path, path);
    return best->verdict = verdict;
}

static void search_usual_places(vmg_program *p, const file_search *search, const char *name,
                                vmg_word start, found_file *best) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", p->root, name);
    char *mark = strstr(path, " (deleted)");
    if (mark && !mark[strlen(" (deleted)")])
        *mark = '\0';
    consider(p, best, path, start);
    /* GDB knows a library by a link to it, whose name ends sooner. */
    for (const char *const *other = search->others; other && *other; other++)
        if (strncmp(lbasename(*other), lbasename(path), strcspn(lbasename(path), ".-")) == 0)
            consider(p, best, *other, start);
}

static binary *accept_file(vmg_program *p, found_file *best) {
    if (best->verdict == FILE_IS_UNCHECKED)
        vmg_add_caveat(
            p, true, "no build ID ties %s to the core; it is used because it fits and is no newer",
            best->path);
    if (best->verdict >= FILE_IS_UNCHECKED)
        return best->file;
    vmg_close_binary(best->file);
    return NULL;
}

static binary *find_executable(vmg_program *p, file_search *search, const char *name,
                               vmg_word start) {
    found_file best = {.verdict = FILE_IS_MISSING};
    const char *given = search->executable;
    file_verdict verdict = given ? consider(p, &best, given, start) : FILE_IS_MISSING;
    if (verdict < FILE_IS_UNCHECKED && name)
        search_usual_places(p, search, name, start, &best);
    bool is_wrong = given && (verdict == FILE_DIFFERS || access(given, F_OK) == 0);
    const char *fault = is_wrong ? "is not the one that made this core" : "is missing";
    search->has_executable = true;
    if (best.verdict < FILE_IS_UNCHECKED)
        vmg_add_caveat(
            p, false, "the executable %s, so its symbols and constants are unknown; it was %s%s",
            fault, name ? name : "not named",
            !is_wrong && best.verdict == FILE_DIFFERS ? ", which is now another build" : "");
    else if (given && verdict < FILE_IS_UNCHECKED)
        vmg_add_caveat(p, !is_wrong, "the executable %s; %s is used in place of %s", fault,
                       best.path, given);
    return accept_file(p, &best);
}

static binary *find_file(vmg_program *p, const mapping *first, void *context) {
    const mapping *executable = vmg_mapping_at(p, p->core->executable_headers);
    if (executable && strcmp(executable->path, first->path) == 0)
        return find_executable(p, context, first->path, first->start);
    found_file best = {.verdict = FILE_IS_MISSING};
    char magic[SELFMAG];
    search_usual_places(p, context, first->path, first->start, &best);
    /* Without its first page in the core, a mapping may be of any kind of file. */
    bool is_library =
        p->read_own(p, first->start, magic, sizeof magic) || strstr(lbasename(first->path), ".so");
    if (best.verdict < FILE_IS_UNCHECKED && is_library)
        vmg_add_caveat(
            p, true, "the library %s %s, so its code and symbols are unknown", first->path,
            best.verdict == FILE_DIFFERS ? "is not the build that the program ran" : "is missing");
    return accept_file(p, &best);
}

/* A core that names no files still says where the executable's headers were. */
static void place_executable(vmg_program *p, file_search *search) {
    vmg_word start = p->core->executable_headers & ~(vmg_word)(VMG_PAGE_SIZE - 1);
    binary *file = start ? find_executable(p, search, NULL, start) : NULL;
    if (file && !vmg_module_holding(p, start)) {
        vmg_add_module(p, search->executable, start, file);
        vmg_sort(p->modules.items, p->modules.count, sizeof(loaded_module), vmg_by_first_word,
                 NULL);
    } else {
        vmg_close_binary(file);
    }
    if (!start)
        vmg_add_caveat(p, false,
                       "the core does not say where the executable was loaded, so its symbols and "
                       "constants are unknown");
}

static bool read_module(const vmg_program *p, const loaded_module *module, vmg_word address,
                        char *buffer, size_t size) {
    const binary *file = module->file;
    for (const GElf_Phdr *load = file->segments;
         file->fd >= 0 && load < file->segments + file->segment_count; load++) {
        vmg_word spare = load->p_vaddr % VMG_PAGE_SIZE;
        vmg_word at = address - module->bias - (load->p_vaddr - spare);
        if (load->p_type != PT_LOAD || at >= load->p_memsz + spare)
            continue;
        /* A core with private memory holds all that was ever written; the rest is as it was loaded.
         */
        if (load->p_flags & PF_W && (p->core->lacks_private_memory || p->threads.count == 0))
            return false;
        vmg_word stored = at < load->p_filesz + spare ? load->p_filesz + spare - at : 0;
        size_t part = stored < size ? (size_t)stored : size;
        memset(buffer + part, 0, size - part);
        return pread(file->fd, buffer, part, (off_t)(load->p_offset - spare + at)) == (ssize_t)part;
    }
    return false;
}

/* Only its age can vouch for a file of data. */
static bool read_data_file(vmg_program *p, const mapping *mapped, vmg_word address, char *buffer,
                           size_t size) {
    core_file *core = p->core;
    if (core->data_path != mapped->path) {
        char *path = concat(p->root, mapped->path, NULL);
        struct stat status;
        if (core->data_fd >= 0)
            close(core->data_fd);
        core->data_path = mapped->path;
        core->data_fd = vmg_open_regular(path, &status);
        if (core->data_fd >= 0 && vmg_is_later(status.st_mtim, p->horizon)) {
            close(core->data_fd);
            core->data_fd = -1;
        }
        vmg_add_caveat(p, true,
                       core->data_fd < 0
                           ? "the mapped file %s is missing, or newer than the core"
                           : "the core leaves out the mapped file %s, which was read instead",
                       path);
        free(path);
    }
    ssize_t got =
        pread(core->data_fd, buffer, size, (off_t)(mapped->offset + address - mapped->start));
    if (got > 0)
        memset(buffer + got, 0, size - (size_t)got);
    return got > 0;
}

/* A long read is the walker's reading ahead, which is no reason to open a file and say so. */
static bool read_left_out(vmg_program *p, vmg_word address, char *buffer, size_t size,
                          bool is_long) {
    const core_segment *segment = vmg_core_segment(p->core, address);
    const loaded_module *module = vmg_module_holding(p, address);
    const mapping *mapped = vmg_mapping_at(p, address);
    if (segment && address - segment->start < segment->stored)
        return false; /* cut off */
    if (module)
        return read_module(p, module, address, buffer, size);
    return mapped && !is_long && *mapped->path == '/' && !p->core->lacks_private_memory &&
           !strstr(lbasename(mapped->path), ".so") &&
           read_data_file(p, mapped, address, buffer, size);
}

static bool read_with_files(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    if (p->read_own(p, address, buffer, size))
        return true;
    bool is_long = size > VMG_PAGE_SIZE;
    for (char *next = buffer; size;) {
        size_t part = VMG_PAGE_SIZE - (size_t)(address % VMG_PAGE_SIZE);
        part = part < size ? part : size;
        if (!p->read_own(p, address, next, part) && !read_left_out(p, address, next, part, is_long))
            return false;
        address += part;
        next += part;
        size -= part;
    }
    return true;
}

/* Where a module's headers are not to be had, the core's own flags tell its code and its data. */
static void survey_the_rest(vmg_program *p) {
    bool names_files = p->mappings.count > (p->core->vdso != 0);
    FOR_EACH(segment, p->core->segments) {
        if (vmg_module_holding(p, segment->start) ||
            (names_files && !vmg_mapping_at(p, segment->start)))
            continue;
        if (segment->flags & PF_X)
            PUSH(p->code) = (address_range){segment->start, segment->end};
        if (segment->flags & PF_W)
            vmg_scan_for_records(p, segment->start, segment->start + segment->present);
    }
    vmg_sort(p->code.items, p->code.count, sizeof(address_range), vmg_by_first_word, NULL);
}

vmg_program *vmg_open_core_at(int fd, const struct stat *status, const char *executable,
                              const char *root, const char *const *others) {
    vmg_program *p = vmg_new_program(root);
    file_search search = {executable, others, false};
    p->horizon = status->st_mtim;
    if (!vmg_load_core(p, fd))
        return p;
    vmg_find_modules(p, find_file, &search);
    if (!search.has_executable)
        place_executable(p, &search);
    loaded_module *main_module = vmg_module_holding(p, p->core->executable_headers);
    if (main_module)
        main_module->is_executable = true;
    vmg_survey_modules(p);
    survey_the_rest(p);
    p->read = read_with_files;
    return p;
}

vmg_program *vmg_open_core(const char *path, const char *executable, const char *root,
                           const char *const *others) {
    struct stat status;
    int fd = vmg_open_regular(path, &status);
    if (fd >= 0)
        return vmg_open_core_at(fd, &status, executable, root, others);
    vmg_program *p = vmg_new_program(root);
    vmg_fail_program(p, "cannot be read: %s", strerror(errno));
    return p;
}
