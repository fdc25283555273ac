/* Reads a profile's text, which may be anything. */
#define _GNU_SOURCE
#include <errno.h>
#include <unistd.h>

#include "description/description.h"
#include "host/profile.h"

enum { LONGEST_LINE = 2048, MOST_CLAUSES = 64 };

/* A position in a line. After a complaint, it gives empty tokens and zeros. */
typedef struct line_cursor {
    char *at;
    const char *complaint;
    char token[512];
} line_cursor;

static void complain(line_cursor *c, const char *complaint) {
    c->complaint = c->complaint ? c->complaint : complaint;
    c->at += strlen(c->at);
}

static bool has_more(line_cursor *c) {
    c->at += strspn(c->at, " \t\r\n");
    return *c->at && *c->at != '#';
}

static const char *next_token(line_cursor *c) {
    size_t length = has_more(c) ? strcspn(c->at, " \t\r\n=") : 0;
    vmg_text token = VMG_TEXT(c->token);
    vmg_append(&token, c->at, length);
    c->at += length + (c->at[length] == '=');
    return c->token;
}

static int index_among(const char *word, const char *const *words) {
    for (int i = 0; *word && words[i]; i++)
        if (*word == *words[i] && strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static uint8_t next_choice(line_cursor *c, const char *const *words, const char *complaint) {
    int index = index_among(next_token(c), words);
    if (index < 0)
        complain(c, complaint);
    return index < 0 ? 0 : (uint8_t)index;
}

static long long next_number(line_cursor *c, long long least, long long most) {
    long long number = 0;
    if (!vmg_parse_integer(next_token(c), &number) || number < least || number > most)
        complain(c, "a number is missing or out of range");
    return c->complaint ? 0 : number;
}

static const char *next_text(line_cursor *c, size_t capacity) {
    size_t length = 0;
    bool is_quoted = has_more(c) && *c->at++ == '"';
    for (; is_quoted && *c->at && *c->at != '"' && length + 1 < capacity; length++) {
        bool is_escape = *c->at == '\\' && strspn(c->at + 1, "0123456789abcdef") >= 2;
        c->token[length] =
            is_escape ? (char)strtol((char[]){c->at[1], c->at[2], 0}, NULL, 16) : *c->at;
        c->at += is_escape ? 3 : 1;
    }
    c->token[length] = '\0';
    if (is_quoted && *c->at == '"')
        c->at++;
    else
        complain(c, "quoted text is missing or too long");
    return c->token;
}

static void read_word(line_cursor *c, profile_word *word) {
    free(word->name);
    clear(word);
    has_more(c);
    word->form = *c->at == '&'   ? REQUIRED_SYMBOL
                 : *c->at == '?' ? OPTIONAL_SYMBOL
                 : *c->at == '"' ? LITERAL_TEXT
                                 : PLAIN_WORD;
    c->at += word->form == REQUIRED_SYMBOL || word->form == OPTIONAL_SYMBOL;
    if (word->form != PLAIN_WORD)
        word->name = xstrdup(next_text(c, sizeof c->token));
    if (word->form == PLAIN_WORD || *c->at == '+' || *c->at == '-')
        word->number = (vmg_word)next_number(c, INT64_MIN, INT64_MAX);
}

static void read_item_field(line_cursor *c, profile_item *each, char *refers) {
    static const char *const bytes[] = {"type", "role", "flags", "steps", "size", "scale", NULL};
    vmg_item *fixed = &each->fixed;
    uint8_t *const places[] = {&fixed->type,        &fixed->role,       &fixed->flags,
                               &fixed->place.steps, &fixed->place.size, &fixed->place.scale};
    const char *key = next_token(c);
    int byte = index_among(key, bytes);
    char *text = vmg_same(key, "name") ? fixed->text : vmg_same(key, "refers") ? refers : NULL;
    if (byte >= 0)
        *places[byte] = (uint8_t)next_number(c, 0, UINT8_MAX);
    else if (text)
        vmg_copy(text, sizeof fixed->text, next_text(c, sizeof fixed->text));
    else if (vmg_same(key, "origin"))
        fixed->place.origin = next_choice(c, vmg_origin_words, "the origin is unknown");
    else if (vmg_same(key, "from-step"))
        fixed->place.origin = (uint8_t)(VMG_ORIGIN_NAMED + next_number(c, 0, MAX_NAMED_STEPS - 1));
    else if (vmg_same(key, "base"))
        read_word(c, &each->base);
    else if (vmg_same(key, "offset"))
        fixed->place.offset = (int32_t)next_number(c, INT32_MIN, INT32_MAX);
    else
        complain(c, "an item has no such field");
}

static void read_item(line_cursor *c, runtime_profile *described, int kind) {
    profile_item *each = &PUSH(described->items);
    char refers[sizeof each->fixed.text] = "";
    *each = (profile_item){.fixed = {.kind = (uint8_t)kind, .place = {.scale = 1}}};
    if (kind == VMG_ITEM_PART)
        each->fixed.role = next_choice(c, vmg_part_words, "the part is unknown");
    while (has_more(c))
        read_item_field(c, each, refers);
    size_t used = strlen(each->fixed.text) + 1;
    if (*refers && used + strlen(refers) >= sizeof refers)
        complain(c, "an item's names are too long");
    else if (used < sizeof refers)
        vmg_copy(each->fixed.text + used, sizeof refers - used, refers);
    if (described->items.count > MAX_ITEMS)
        complain(c, "there are more than the limit of 512 items");
}

static void read_clause(line_cursor *c, runtime_profile *described, int kind) {
    static const char *const keys[] = {"size", "mask", "value", NULL};
    vmg_clause_ *clause = &PUSH(described->clauses);
    uint64_t *const places[] = {&clause->size, &clause->mask, &clause->value};
    *clause = (vmg_clause_){.kind = (uint64_t)kind};
    COPY(clause->text, next_text(c, sizeof clause->text));
    while (has_more(c)) {
        uint64_t *field = places[next_choice(c, keys, "a check has no such field")];
        *field = (uint64_t)next_number(c, INT64_MIN, INT64_MAX);
    }
    if (kind == VMG_CLAUSE_VALUE && (clause->size < 1 || clause->size > 8))
        complain(c, "only a variable of 1 to 8 bytes can be expected to have a value");
    if (described->clauses.count > MOST_CLAUSES)
        complain(c, "there are more than the limit of 64 checks");
}

static void read_runtime(line_cursor *c, runtime_profile *described) {
    static const char *const keys[] = {"machine", "word-size", "big-endian", NULL};
    long long values[3] = {0};
    COPY(described->runtime, next_text(c, sizeof described->runtime));
    while (has_more(c)) {
        long long *value = &values[next_choice(c, keys, "a runtime has no such field")];
        *value = next_number(c, 0, UINT16_MAX);
    }
    described->elf_machine = (unsigned)values[0];
    described->word_size = (unsigned)values[1];
    described->big_endian = values[2] != 0;
    if (described->word_size != 4 && described->word_size != 8)
        complain(c, "the word size is not 4 or 8");
}

static void read_constant(line_cursor *c, runtime_profile *described) {
    if (next_number(c, 0, MAX_CONSTANTS - 1) != (long long)described->constants.count)
        complain(c, "the constants are out of order");
    profile_word *constant = &PUSH(described->constants);
    clear(constant);
    read_word(c, constant);
}

static void read_line(line_cursor *c, runtime_profile *described) {
    const char *keyword = next_token(c);
    int kind;
    if (vmg_same(keyword, "constant"))
        read_constant(c, described);
    else if ((kind = index_among(keyword, vmg_clause_words)) > 0)
        read_clause(c, described, kind);
    else if ((kind = index_among(keyword, vmg_item_words)) > 0)
        read_item(c, described, kind);
    else if (vmg_same(keyword, "runtime"))
        read_runtime(c, described);
    else if (*keyword)
        complain(c, "the first word is unknown");
    if (has_more(c))
        complain(c, "there is more than expected");
}

static void read_first_line(line_cursor *c) {
    c->at += vmg_after(c->at, "\xef\xbb\xbf") ? 3 : 0;
    if (!vmg_same(next_token(c), "vmglass-profile"))
        complain(c, "this is not a profile in UTF-8, as `vmglass make-profile` writes them");
    if (next_number(c, 0, INT32_MAX) != PROFILE_FORMAT)
        complain(c, "this vmglass reads only profiles of format 1");
}

static runtime_profile *parse(FILE *in, const char *path, bool only_heading, vmg_text *mistake) {
    runtime_profile *described = xcalloc(1, sizeof *described);
    char line[LONGEST_LINE];
    line_cursor c = {.complaint = NULL};
    unsigned number = 0;
    described->path = xstrdup(path);
    while (!c.complaint && !(only_heading && described->items.count) &&
           (c.at = fgets(line, sizeof line, in))) {
        if (!number++)
            read_first_line(&c);
        else if (!strchr(line, '\n'))
            complain(&c, "it is cut off, or longer than the limit of 2,047 bytes");
        else
            read_line(&c, described);
    }
    FOR_EACH(each, described->items)
        if (!c.complaint && !only_heading && each->fixed.kind == VMG_ITEM_CONSTANTS &&
            (size_t)each->fixed.place.offset != described->constants.count)
            c.complaint = "some constants are missing";
    if (!c.complaint && (!*described->runtime || !described->items.count))
        c.complaint = "it describes no runtime";
    if (!c.complaint)
        return described;
    vmg_print(mistake, "%s, line %u: %s", path, number, c.complaint);
    vmg_free_profile(described);
    return NULL;
}

runtime_profile *vmg_parse_profile(FILE *in, const char *path, vmg_text *mistake) {
    return parse(in, path, false, mistake);
}

static runtime_profile *read_file(const char *path, bool only_heading, vmg_text *mistake) {
    struct stat status;
    int fd = vmg_open_regular(path, &status);
    FILE *in = fd < 0 ? NULL : fdopen(fd, "r");
    if (!in) {
        vmg_print(mistake, "%s: %s", path, strerror(errno));
        return NULL;
    }
    runtime_profile *described = parse(in, path, only_heading, mistake);
    fclose(in);
    return described;
}

runtime_profile *vmg_read_profile(const char *path, vmg_text *mistake) {
    return read_file(path, false, mistake);
}

runtime_profile *vmg_read_profile_heading(const char *path, vmg_text *mistake) {
    return read_file(path, true, mistake);
}

void vmg_free_profile(runtime_profile *described) {
    FOR_EACH(each, described->items)
        free(each->base.name);
    FOR_EACH(constant, described->constants)
        free(constant->name);
    free(described->items.items);
    free(described->constants.items);
    free(described->clauses.items);
    free(described->path);
    free(described);
}
