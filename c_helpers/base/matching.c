/* Whether a name, as a person types it, means a procedure. */
#include "base/base.h"

enum { SAME_STEM = 1, SAME_TAIL, SAME_NAME };

static const char *skip_quotes(const char *text) {
    while (*text == '\'' || *text == '"')
        text++;
    return text;
}

/* What is left of `name` after `typed`, ignoring quotes; null if they differ. */
static const char *after_typed(const char *typed, const char *name) {
    for (typed = skip_quotes(typed); *typed; typed = skip_quotes(typed + 1)) {
        name = skip_quotes(name);
        if (*name++ != *typed)
            return NULL;
    }
    return skip_quotes(name);
}

/* An arity or a mode, as in sel/3 or append/3-0, and nothing else. */
static bool is_suffix(const char *rest) {
    if (*rest != '/' && *rest != '-')
        return false;
    while (*rest == '/' || *rest == '-' || (*rest >= '0' && *rest <= '9'))
        rest++;
    return !*rest;
}

int vmg_name_match(const char *typed, const char *name) {
    int best = 0;
    for (const char *start = name; *start && *typed; start++) {
        bool after_qualifier = start > name && (start[-1] == '.' || start[-1] == ':');
        const char *rest = start == name || after_qualifier ? after_typed(typed, start) : NULL;
        int match = !rest             ? 0
                    : !*rest          ? (start == name ? SAME_NAME : SAME_TAIL)
                    : is_suffix(rest) ? SAME_STEM
                                      : 0;
        best = match > best ? match : best;
    }
    return best;
}

/* Whether a dotted name spells the last folders or stem of a path, which ends at `end`. */
static bool spells_path(const char *dotted, size_t length, const char *path, const char *end) {
    for (; length; length--)
        if (end == path || *--end != (dotted[length - 1] == '.' ? '/' : dotted[length - 1]))
            return false;
    return end == path || end[-1] == '/';
}

bool vmg_module_match(const char *typed, const char *name, const char *path) {
    const char *folder_end = path, *stem_end = NULL;
    for (const char *c = path; *c; c++) {
        folder_end = *c == '/' ? c : folder_end;
        stem_end = *c == '.' ? c : *c == '/' ? NULL : stem_end;
    }
    for (size_t length = 1; *typed && stem_end && typed[length]; length++) {
        int match = typed[length] == '.' ? vmg_name_match(typed + length + 1, name) : 0;
        if ((match && spells_path(typed, length, path, stem_end)) ||
            (match == SAME_NAME && spells_path(typed, length, path, folder_end)))
            return true;
    }
    return false;
}

static const char *without_dot_folders(const char *path) {
    for (const char *rest; (rest = vmg_after(path, "./")) || (rest = vmg_after(path, "../"));)
        path = rest;
    return path;
}

static bool ends_with_path(const char *whole, const char *tail) {
    size_t length = vmg_length(whole), wanted = vmg_length(tail);
    return wanted && wanted <= length && vmg_same(whole + length - wanted, tail) &&
           (wanted == length || whole[length - wanted - 1] == '/');
}

bool vmg_file_match(const char *typed, const char *path) {
    typed = without_dot_folders(typed);
    path = without_dot_folders(path);
    return ends_with_path(path, typed) || ends_with_path(typed, path);
}

static bool is_name_character(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' ||
           c & 0x80;
}

const char *vmg_name_end(const char *text) {
    const char *end = text;
    while (is_name_character(*end) || (end > text && (*end == '\'' || *end == '$')))
        end++;
    return end;
}

bool vmg_is_plain_name(const char *text) {
    return *text && !(*text >= '0' && *text <= '9') && !*vmg_name_end(text);
}
