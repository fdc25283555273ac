/* Parses what users type to choose events and calls, in the environment, in C or in GDB. */
#include "recordings/recordings.h"

const char *const vmg_event_names[VMG_EVENT_KINDS + 1] = {
    "call", "tail-call", "proceed", "succeed", "succeed-discard",
    "fail", "redo",      "cut",     "choice",  "push",
    "pop",  "goto",      "heap",    "log",     "watch"};

/* Copies the next comma-separated piece without its outer spaces; returns what follows, or null. */
static const char *next_piece(const char *list, vmg_text *piece) {
    while (*list == ' ')
        list++;
    const char *end = list;
    while (*end && *end != ',')
        end++;
    size_t length = (size_t)(end - list);
    while (length && list[length - 1] == ' ')
        length--;
    vmg_append(piece, list, length);
    return *end ? end + 1 : NULL;
}

bool vmg_parse_words(const char *list, const char *const *names, unsigned *bits,
                     vmg_text *mistake) {
    bool valid = true;
    for (*bits = 0; list;) {
        char word[64];
        vmg_text piece = VMG_TEXT(word);
        unsigned index = 0;
        list = next_piece(list, &piece);
        while (names[index] && !vmg_same(names[index], word))
            index++;
        *bits |= names[index] ? 1U << index : 0;
        if (names[index] || !*word || !valid)
            continue;
        valid = false;
        vmg_print(mistake, "\"%s\" is not one of ", word);
        for (index = 0; names[index]; index++)
            vmg_print(mistake, "%s%s", index ? ", " : "", names[index]);
    }
    return valid;
}

/* Digits only, and at least 1. */
static const char *parse_number(const char *text, vmg_word *number) {
    for (*number = 0; *text >= '0' && *text <= '9'; text++) {
        if (*number >= 1000000000000000000ULL)
            return NULL;
        *number = *number * 10 + (vmg_word)(*text - '0');
    }
    return *number ? text : NULL;
}

static const char *parse_range(const char *text, call_rule *rule) {
    text = parse_number(text, &rule->first);
    rule->last = rule->first;
    if (text && vmg_same(text, "-")) {
        rule->last = ~0ULL;
        return NULL;
    }
    if (text && *text == '-')
        text = parse_number(text + 1, &rule->last);
    if (!text)
        return "needs call numbers from 1 to 10^19 - 1";
    if (*text)
        return "is not FIRST-LAST, FIRST-, NAME:COUNT or @SITE:COUNT";
    return rule->last < rule->first ? "ends before it begins" : NULL;
}

static const char *parse_rule(const char *text, size_t length, call_rule *rule) {
    size_t colon = length;
    clear(rule);
    while (colon && text[colon] != ':')
        colon--;
    if (!length)
        return "is empty";
    if (text[colon] != ':')
        return (*text >= '0' && *text <= '9') || *text == '-' ? parse_range(text, rule)
                                                              : "needs :COUNT after the name";
    const char *end = parse_number(text + colon + 1, &rule->count);
    rule->is_site = *text == '@';
    if (!end || *end)
        return "needs a count of 1 or more after the colon";
    if (colon == rule->is_site)
        return "needs a name before the colon";
    if (colon - rule->is_site >= sizeof rule->name)
        return "has too long a name";
    copy_bytes(rule->name, text + rule->is_site, colon - rule->is_site);
    return NULL;
}

bool vmg_parse_selection(const char *specification, call_selection *parsed, vmg_text *mistake) {
    parsed->count = 0;
    if (vmg_length(specification) >= sizeof(((vmg_recorder *)0)->selection)) {
        vmg_add(mistake, "the selection is longer than 511 bytes");
        return false;
    }
    for (const char *rest = *specification ? specification : NULL; rest; parsed->count++) {
        char text[512];
        vmg_text piece = VMG_TEXT(text);
        rest = next_piece(rest, &piece);
        const char *complaint = parsed->count == MAX_RULES
                                    ? "is one more than the limit of 16"
                                    : parse_rule(text, piece.length, &parsed->rules[parsed->count]);
        if (complaint) {
            vmg_print(mistake, "part %u, \"%s\", %s", parsed->count + 1, text, complaint);
            parsed->count = 0;
            return false;
        }
    }
    return true;
}
