/* The decoders that the host has: those built in, and those that the user has loaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "host/host.h"
#include "host/memory.h"

extern const vmg_record __start_vmglass[] __attribute__((weak, visibility("hidden")));
extern const vmg_record __stop_vmglass[] __attribute__((weak, visibility("hidden")));

static ARRAY_OF(const vmg_record *) loaded;

static bool is_decoder(const vmg_record *entry) {
    static const unsigned char magic[] = {VMG_MAGIC_BYTES};
    return memcmp(entry->magic, magic, sizeof magic) == 0 && entry->self == (uintptr_t)entry &&
           entry->kind == VMG_RECORD_DECODER;
}

const vmg_decoder *vmg_host_decoder(const char *name) {
    for (size_t i = loaded.count; i-- > 0;)
        if (strcmp(loaded.items[i]->name, name) == 0)
            return (const vmg_decoder *)loaded.items[i]->payload;
    for (const vmg_record *entry = __start_vmglass; entry < __stop_vmglass; entry++)
        if (is_decoder(entry) && strcmp(entry->name, name) == 0)
            return (const vmg_decoder *)entry->payload;
    return NULL;
}

static int collect(struct dl_phdr_info *module, size_t size, void *library) {
    (void)size;
    if (module->dlpi_addr != ((struct link_map *)library)->l_addr)
        return 0;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
         part++) {
        uintptr_t start = module->dlpi_addr + part->p_vaddr;
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_W))
            continue;
        for (uintptr_t at = (start + 7) & ~(uintptr_t)7;
             at + sizeof(vmg_record) <= start + part->p_filesz; at += 8)
            if (is_decoder((const vmg_record *)at))
                PUSH(loaded) = (const vmg_record *)at;
    }
    return 1;
}

bool vmg_host_load_decoders(const char *path, char *message, size_t size) {
    vmg_text text = vmg_text_over(message, size);
    struct link_map *map;
    size_t before = loaded.count;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) {
        const char *reason = dlerror();
        vmg_add(&text, reason ? reason : "unknown error");
        return false;
    }
    dl_iterate_phdr(collect, map);
    for (size_t i = before; i < loaded.count; i++)
        vmg_print(&text, "%s%s", i > before ? ", " : "", loaded.items[i]->name);
    if (loaded.count == before) {
        vmg_print(&text, "%s has no VMG_DECODER", path);
        dlclose(library);
    }
    return loaded.count > before;
}
