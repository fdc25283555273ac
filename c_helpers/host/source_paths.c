/* Which file a program means by a source's name, and whether that is still the one that it ran. */
#define _GNU_SOURCE
#include <stdio.h>
#include <unistd.h>

#include "host/program.h"
#include "host/units.h"

static const loaded_module *module_of_code(const vmg_program *p, vmg_word pc) {
    return vmg_touches_code(p, pc, 1) ? vmg_module_holding(p, pc) : NULL;
}

/* First as the program would find it, then as we would. */
static source_path existing(const char *root, const char *name) {
    char *path = concat(root, name, NULL);
    if (access(path, F_OK) == 0)
        return (source_path){path, strlen(root), false};
    free(path);
    return (source_path){xstrdup(name), 0, *name != '/'};
}

const char *vmg_build_folder(vmg_program *p, vmg_word pc) {
    const loaded_module *module = module_of_code(p, pc);
    Dwarf_Die unit;
    if (!module || !vmg_open_debug_info(p, module, module->file))
        return NULL;
    return vmg_find_unit(module->file, pc - module->bias, &unit) ? vmg_unit_folder(&unit) : NULL;
}

/* Its path is null if the folder that the code was compiled in is unknown, or is not here. */
static source_path beside_build(vmg_program *p, const char *name, vmg_word pc) {
    const char *folder = vmg_build_folder(p, pc);
    if (!folder)
        return (source_path){NULL, 0, false};
    source_path found = existing(p->root, folder);
    char *path = access(found.path, F_OK) == 0 ? concat(found.path, "/", name, NULL) : NULL;
    free(found.path);
    found.path = path;
    return found;
}

source_path vmg_locate_source(vmg_program *p, const char *name, vmg_word pc) {
    if (*name == '/')
        return existing(p->root, name);
    source_path found = beside_build(p, name, pc);
    if (found.path)
        return found;
    char folder[64];
    snprintf(folder, sizeof folder, "/proc/%d/cwd/", p->pid);
    found = existing(p->pid ? folder : "", name);
    /* Only what a process has read for itself is named from its own folder. */
    found.is_guess |= module_of_code(p, pc) || !p->pid;
    return found;
}

/* A folder's ctime also follows its entries, but then equals its mtime. */
static bool has_moved(const struct stat *status, struct timespec since) {
    return vmg_is_later(status->st_ctim, since) &&
           (!S_ISDIR(status->st_mode) || vmg_is_later(status->st_ctim, status->st_mtim));
}

/* A deploy may move an older file, a folder or a link into place, which only ctime tells. */
static bool was_replaced(const source_path *source, struct timespec since) {
    char *path = xstrdup(source->path);
    bool replaced = false;
    for (char *end = path + strlen(path); end && end > path + source->root_length && !replaced;
         end = strrchr(path, '/')) {
        struct stat status;
        *end = '\0';
        replaced = (lstat(path, &status) == 0 && has_moved(&status, since)) ||
                   (stat(path, &status) == 0 && has_moved(&status, since));
    }
    free(path);
    return replaced;
}

bool vmg_source_is_newer(const vmg_program *p, const source_path *source, struct timespec written,
                         vmg_word pc) {
    const loaded_module *module = module_of_code(p, pc);
    /* Machine code was compiled from its source before its own file was written. */
    if (module && module->file->fd >= 0 && vmg_is_later(written, module->file->status.st_mtim))
        return true;
    /* A core is often read beside copies, whose ctime says nothing. */
    return p->horizon.tv_sec && (vmg_is_later(written, p->horizon) ||
                                 (p->pid && !module && was_replaced(source, p->horizon)));
}
