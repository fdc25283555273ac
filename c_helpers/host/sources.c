/* Lines of the source files that a program names. */
#define _GNU_SOURCE
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "host/program.h"

enum { LARGEST_SOURCE = 64 << 20, TAB_STOP = 8, MOST_KEPT = 64 };

typedef struct source_file {
    struct source_file *next;
    char *name;
    char *text; /* null if it is not to be had */
    bool is_too_large;
    struct timespec changed;
    ARRAY_OF(size_t) line_starts; /* and the end of the last */
} source_file;

static bool load_source(source_file *file, const char *folder) {
    char *path = concat(folder, file->name, NULL);
    struct stat status;
    int fd = vmg_open_regular(path, &status);
    free(path);
    if (fd < 0)
        return false;
    file->is_too_large = status.st_size > LARGEST_SOURCE;
    size_t size = file->is_too_large ? 0 : (size_t)status.st_size;
    file->text = xmalloc(size + 1);
    file->changed = status.st_mtim;
    size = read(fd, file->text, size) == (ssize_t)size ? size : 0;
    close(fd);
    file->text[size] = '\0';
    PUSH(file->line_starts) = vmg_after(file->text, "\xef\xbb\xbf") ? 3 : 0;
    for (const char *at = file->text; (at = memchr(at, '\n', size - (size_t)(at - file->text)));
         at++)
        PUSH(file->line_starts) = (size_t)(at + 1 - file->text);
    PUSH(file->line_starts) = size;
    return true;
}

/* First as the program would find it, then as we would. */
static void find_source(const vmg_program *p, source_file *file) {
    char folder[64];
    snprintf(folder, sizeof folder, "/proc/%d/cwd/", p->pid);
    bool is_absolute = *file->name == '/';
    if (!((is_absolute ? *p->root : p->pid) && load_source(file, is_absolute ? p->root : folder)))
        load_source(file, "");
}

static const source_file *source_named(vmg_program *p, const char *name) {
    size_t count = 0;
    for (const source_file *file = p->sources; file; file = file->next, count++)
        if (strcmp(file->name, name) == 0)
            return file;
    if (count == MOST_KEPT)
        vmg_forget_sources(p);
    source_file *file = xcalloc(1, sizeof *file);
    *file = (source_file){.next = p->sources, .name = xstrdup(name)};
    find_source(p, file);
    return p->sources = file;
}

/* Machine code was compiled from its source before its own file was written. */
static bool is_newer(const vmg_program *p, const source_file *file, vmg_word pc) {
    const loaded_module *module = vmg_touches_code(p, pc, 1) ? vmg_module_holding(p, pc) : NULL;
    return (p->horizon.tv_sec && vmg_is_later(file->changed, p->horizon)) ||
           (module && module->file->fd >= 0 &&
            vmg_is_later(file->changed, module->file->status.st_mtim));
}

static bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool vmg_source_line(vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    const source_file *file = source_named(p, question->text);
    answer->number[1] = file->is_too_large ? LARGEST_SOURCE : 0;
    if (file->is_too_large)
        return true;
    if (!file->text || !question->a || question->a >= file->line_starts.count)
        return false;
    const char *start = file->text + file->line_starts.items[question->a - 1];
    const char *end = file->text + file->line_starts.items[question->a];
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    vmg_text text = VMG_TEXT(answer->text);
    for (; start < end && !text.cut; start++) {
        if (*start == '\t')
            vmg_append(&text, "        ", TAB_STOP - text.length % TAB_STOP);
        else
            vmg_append(&text, start, 1);
    }
    vmg_mark_cut(&text);
    answer->number[0] = is_newer(p, file, question->b);
    return true;
}

void vmg_forget_sources(vmg_program *p) {
    for (source_file *next; p->sources; p->sources = next) {
        next = p->sources->next;
        free(p->sources->name);
        free(p->sources->text);
        free(p->sources->line_starts.items);
        free(p->sources);
    }
}
