/* The decoders that the host has: those built in, and those that the user has loaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "host/host.h"
#include "host/memory.h"

extern const vmg_record __start_vmglass[] __attribute__((weak, visibility("hidden")));
extern const vmg_record __stop_vmglass[] __attribute__((weak, visibility("hidden")));

typedef struct loaded_record {
    const vmg_record *record;
    const void *library;
} loaded_record;

static ARRAY_OF(loaded_record) loaded;

static bool is_record(const vmg_record *entry) {
    static const unsigned char magic[] = {VMG_MAGIC_BYTES};
    return memcmp(entry->magic, magic, sizeof magic) == 0 && entry->self == (uintptr_t)entry;
}

static bool is_named(const vmg_record *entry, unsigned kind, const char *name) {
    return is_record(entry) && entry->kind == kind && strcmp(entry->name, name) == 0;
}

static const void *built_in(unsigned kind, const char *name) {
    for (const vmg_record *entry = __start_vmglass; entry < __stop_vmglass; entry++)
        if (is_named(entry, kind, name))
            return (const void *)entry->payload;
    return NULL;
}

/* An extension shares its decoder's state, so both must come from one library. */
const void *vmg_host_extension(unsigned kind, const char *decoder) {
    for (size_t i = loaded.count; i-- > 0;) {
        if (!is_named(loaded.items[i].record, VMG_RECORD_DECODER, decoder))
            continue;
        FOR_EACH(each, loaded)
            if (each->library == loaded.items[i].library && is_named(each->record, kind, decoder))
                return (const void *)each->record->payload;
        return NULL;
    }
    return built_in(kind, decoder);
}

const vmg_decoder *vmg_host_decoder(const char *name) {
    return vmg_host_extension(VMG_RECORD_DECODER, name);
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
            if (is_record((const vmg_record *)at))
                PUSH(loaded) = (loaded_record){(const vmg_record *)at, library};
    }
    return 1;
}

/* A file in memory with the same bytes, or -1. */
static int copy_of(const char *path) {
    int original = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    int copy = original < 0 ? -1 : memfd_create("vmglass-decoder", MFD_CLOEXEC);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, original, NULL, 1 << 20);
    if (original >= 0)
        close(original);
    if (sent < 0 && copy >= 0)
        close(copy);
    return sent < 0 ? -1 : copy;
}

/* The loader gives the library that it already has for a name or a file, and code that is mapped
 * from a file changes with it. So a copy is loaded, which stays open to keep its name its own. */
static void *open_afresh(const char *path, vmg_text *failure) {
    char name[32];
    int copy = copy_of(path);
    snprintf(name, sizeof name, "/proc/self/fd/%d", copy);
    void *library = copy < 0 ? NULL : dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    if (copy >= 0)
        close(copy);
    /* The file itself may load, as when it needs $ORIGIN; if not, the error names it. */
    void *stale = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (stale) {
        dlclose(stale);
        vmg_print(failure, "%s is loaded already, and only a new GDB can load it again", path);
    } else if (!(library = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
        const char *reason = dlerror();
        vmg_add(failure, reason ? reason : "unknown error");
    }
    return library;
}

/* The first release's struct ended before `locate`, and a later one may be longer than ours. */
static bool has_possible_size(const vmg_record *entry, vmg_text *failure) {
    enum { LARGEST = 4096 };
    size_t size = ((const vmg_decoder *)entry->payload)->size;
    if (size >= offsetof(vmg_decoder, locate) && size <= LARGEST && size % sizeof(void *) == 0)
        return true;
    vmg_print(failure,
              "the decoder \"%s\" has a .size of %llu; give it `.size = sizeof(vmg_decoder)`",
              entry->name, (vmg_word)size);
    return false;
}

bool vmg_host_load_decoders(const char *path, char *message, size_t size) {
    vmg_text text = vmg_text_over(message, size);
    struct link_map *map;
    size_t before = loaded.count;
    void *library = open_afresh(path, &text);
    if (!library)
        return false;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0)
        dl_iterate_phdr(collect, map);
    bool is_sound = true;
    for (size_t i = before; is_sound && i < loaded.count; i++)
        is_sound = loaded.items[i].record->kind != VMG_RECORD_DECODER ||
                   has_possible_size(loaded.items[i].record, &text);
    unsigned decoders = 0;
    for (size_t i = before; is_sound && i < loaded.count; i++)
        if (loaded.items[i].record->kind == VMG_RECORD_DECODER)
            vmg_print(&text, "%s%s", decoders++ ? ", " : "", loaded.items[i].record->name);
    if (decoders)
        return true;
    if (is_sound)
        vmg_print(&text, "%s has no VMG_DECODER", path);
    loaded.count = before;
    dlclose(library);
    return false;
}
