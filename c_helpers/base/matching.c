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
