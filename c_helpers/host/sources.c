/* Lines of the source files that a program names. */
#define _GNU_SOURCE
#include <errno.h>
#include <unistd.h>

#include "host/program.h"

enum { LARGEST_SOURCE = 64 << 20, TAB_STOP = 8, MOST_KEPT = 64 };

typedef struct source_file {
    struct source_file *next;
    char *path;
    char *text; /* null if it is not to be had */
    bool is_too_large;
    int error;
    struct timespec changed;
    size_t first_lone_return;     /* which ends a line in some languages and not in others */
    ARRAY_OF(size_t) line_starts; /* and the end of the last */
} source_file;

static void load_source(source_file *file) {
    struct stat status;
    int fd = vmg_open_regular(file->path, &status);
    file->error = fd < 0 ? errno : status.st_size > LARGEST_SOURCE ? EFBIG : 0;
    if (fd < 0)
        return;
    file->is_too_large = file->error != 0;
    size_t size = file->is_too_large ? 0 : (size_t)status.st_size;
    char *text = file->text = xmalloc(size + 1);
    file->changed = status.st_mtim;
    size = read(fd, text, size) == (ssize_t)size ? size : 0;
    close(fd);
    text[size] = '\0';
    file->first_lone_return = size;
    PUSH(file->line_starts) = vmg_after(text, "\xef\xbb\xbf") ? 3 : 0;
    for (size_t at = 0; at < size; at++) {
        if (text[at] == '\n')
            PUSH(file->line_starts) = at + 1;
        if (text[at] == '\r' && text[at + 1] != '\n' && at < file->first_lone_return)
            file->first_lone_return = at + 1;
    }
    PUSH(file->line_starts) = size;
}

static const source_file *source_at(vmg_program *p, const char *path) {
    size_t count = 0;
    for (const source_file *file = p->sources; file; file = file->next, count++)
        if (strcmp(file->path, path) == 0)
            return file;
    if (count == MOST_KEPT)
        vmg_forget_sources(p);
    source_file *file = xcalloc(1, sizeof *file);
    *file = (source_file){.next = p->sources, .path = xstrdup(path)};
    load_source(file);
    return p->sources = file;
}

static bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool quote(const source_file *file, vmg_word line, vmg_answer *answer) {
    answer->number[1] = file->is_too_large ? LARGEST_SOURCE : 0;
    if (file->is_too_large)
        return true;
    if (!file->text || !line)
        return false;
    size_t last = file->line_starts.count - 1;
    if (file->first_lone_return < file->line_starts.items[line < last ? line : last]) {
        answer->number[0] = VMG_SOURCE_HAS_LONE_RETURN;
        return true;
    }
    if (line > last)
        return false;
    const char *start = file->text + file->line_starts.items[line - 1];
    const char *end = file->text + file->line_starts.items[line];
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
    return true;
}

static unsigned doubts_of(const vmg_program *p, const source_path *source, const source_file *file,
                          vmg_word pc) {
    return (source->is_guess ? VMG_SOURCE_IS_GUESS : 0) |
           (vmg_source_is_newer(p, source, file->changed, pc) ? VMG_SOURCE_IS_NEWER : 0);
}

bool vmg_source_line(vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    source_path source = vmg_locate_source(p, question->text, question->b);
    const source_file *file = source_at(p, source.path);
    bool answers = quote(file, question->a, answer);
    if (*answer->text)
        answer->number[0] |= doubts_of(p, &source, file, question->b);
    free(source.path);
    return answers;
}

void vmg_source_text(vmg_program *p, const char *name, vmg_word pc, source_text *found) {
    source_path source = vmg_locate_source(p, name, pc);
    const source_file *file = source_at(p, source.path);
    *found = (source_text){.path = file->path + source.root_length, .error = file->error};
    if (!file->error) {
        size_t last = file->line_starts.count - 1;
        while (last && file->line_starts.items[last] > file->first_lone_return)
            last--;
        found->text = file->text;
        found->size = file->line_starts.items[last];
        found->flags = doubts_of(p, &source, file, pc) |
                       (last + 1 < file->line_starts.count ? VMG_SOURCE_HAS_LONE_RETURN : 0);
    }
    free(source.path);
}

bool vmg_source_piece(vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    source_path source = vmg_locate_source(p, question->text, question->b);
    const source_file *file = source_at(p, source.path);
    size_t line = (uint32_t)question->a, skip = question->a >> 32, ends = file->line_starts.count;
    bool exists = !file->error;
    if (exists && line && line < ends) {
        size_t start = file->line_starts.items[line - 1];
        if (skip <= file->line_starts.items[ends - 1] - start)
            *stpncpy(answer->text, file->text + start + skip, sizeof answer->text - 1) = '\0';
    }
    if (exists)
        answer->number[0] = doubts_of(p, &source, file, question->b);
    free(source.path);
    return exists;
}

void vmg_forget_sources(vmg_program *p) {
    for (source_file *next; p->sources; p->sources = next) {
        next = p->sources->next;
        free(p->sources->path);
        free(p->sources->text);
        free(p->sources->line_starts.items);
        free(p->sources);
    }
}
