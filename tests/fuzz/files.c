/* Fuzzes the reading of cores, executables and profiles. An input is a list of edits to one of
 * each, named by CORE, EXECUTABLE and PROFILE; they are then dumped as a user's would be. */
#define _GNU_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "cli/dump/dump.h"
#include "host/core.h"
#include "host/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
const char *__lsan_default_suppressions(void);

/* elfutils loses a buffer on some damaged files. What we hold of a file would still be seen. */
const char *__lsan_default_suppressions(void) {
    return "leak:libelf\nleak:libdw\n";
}

enum { CORE, EXECUTABLE, PROFILE, FILES, END_SIZE = 4096 };

typedef struct __attribute__((packed)) edit {
    uint8_t file;
    uint8_t manner;
    uint32_t offset;
    uint8_t bytes[8];
} edit;

static struct specimen {
    char *bytes;
    size_t size;
    size_t size_left;
    int fd;
    char path[32];
} specimens[FILES];

static void load_specimens(void) {
    static const char *const variables[FILES] = {"CORE", "EXECUTABLE", "PROFILE"};
    for (int i = 0; i < FILES; i++) {
        struct specimen *each = &specimens[i];
        struct stat status;
        const char *path = getenv(variables[i]);
        int fd = path ? vmg_open_regular(path, &status) : -1;
        if (fd < 0)
            abort();
        each->size = (size_t)status.st_size;
        each->bytes = mmap(NULL, each->size, PROT_READ, MAP_PRIVATE, fd, 0);
        each->fd = memfd_create(variables[i], 0);
        snprintf(each->path, sizeof each->path, "/proc/self/fd/%d", each->fd);
    }
}

/* Headers and notes are at a file's two ends. */
static void apply(const edit *change) {
    struct specimen *file = &specimens[change->file % FILES];
    size_t end = file->size < END_SIZE ? file->size : END_SIZE;
    size_t width = (size_t)1 << change->manner % 4;
    unsigned where = change->manner / 4 % 4;
    size_t at = where == 0   ? change->offset % end
                : where == 1 ? file->size - 1 - change->offset % end
                             : change->offset % file->size;
    if (change->manner >= 250)
        file->size_left = at;
    else if (pwrite(file->fd, change->bytes, width, (off_t)(at / width * width)) < 0)
        abort();
}

static void search_symbols(vmg_program *p) {
    vmg_answer answer;
    vmg_program_ask(p, &(vmg_question){.kind = VMG_ASK_SYMBOL_SEARCH, .text = "a"}, &answer);
}

static void dump_specimens(const dump_options *options) {
    static FILE *nowhere;
    char message[512];
    view v;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    vmg_program *p = vmg_open_core(specimens[CORE].path, specimens[EXECUTABLE].path, NULL, NULL);
    if (!*p->error) {
        vmg_bind_profile(p, specimens[PROFILE].path, message, sizeof message);
        vmg_open_view(&v, p, p->core->pid, false);
        v.out = nowhere;
        vmg_report(&v, options);
        search_symbols(p);
        vmg_close_view(&v);
    }
    vmg_close_program(p);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!specimens[CORE].bytes)
        load_specimens();
    for (struct specimen *file = specimens; file < specimens + FILES; file++) {
        file->size_left = file->size;
        if (pwrite(file->fd, file->bytes, file->size, 0) < 0)
            abort();
    }
    for (size_t at = 0; at + sizeof(edit) <= size; at += sizeof(edit))
        apply((const edit *)(data + at));
    for (struct specimen *file = specimens; file < specimens + FILES; file++)
        if (ftruncate(file->fd, (off_t)file->size_left) != 0)
            abort();
    dump_specimens(&(dump_options){.json = size % 2, .locals = true});
    return 0;
}
