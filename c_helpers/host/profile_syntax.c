/* Writes a profile as text. docs/profiles.md gives the syntax. */
#include "host/profile.h"

const char *const vmg_clause_words[VMG_CLAUSE_KINDS_ + 1] = {"",
                                                             "title",
                                                             "recognised-by-symbol",
                                                             "recognised-by-section",
                                                             "recognised-by-text",
                                                             "expect",
                                                             "expect-size",
                                                             "expect-no-symbol",
                                                             "expect-text"};
const char *const vmg_item_words[VMG_ITEM_KINDS_ + 1] = {
    "",           "part",       "decoder",   "constants", "zone",      "engines",    "contexts",
    "labels",     "register",   "registers", "stack",     "frame",     "record",     "slot",
    "slots",      "tag",        "printer",   "methods",   "fragments", "side-stack", "values",
    "value-kind", "object-tag", "object",    "rows",      "globals",   "heap",       "opcode-is",
    "opcode",     "operand",    "root"};
const char *const vmg_part_words[VMG_PARTS_ + 1] = {"",
                                                    "start",
                                                    "end",
                                                    "size",
                                                    "origin",
                                                    "guard",
                                                    "guard-size",
                                                    "used",
                                                    "segment",
                                                    "older",
                                                    "node-segment",
                                                    "like",
                                                    "next",
                                                    "count",
                                                    "stride",
                                                    "name",
                                                    "thread-id",
                                                    "thread-handle",
                                                    "thread-local",
                                                    "running",
                                                    "file",
                                                    "line",
                                                    "class",
                                                    "frame-slots",
                                                    "suspended",
                                                    "equals",
                                                    "stop",
                                                    "when-size",
                                                    "when-slot",
                                                    "when-class",
                                                    "on-register",
                                                    "transition",
                                                    "restores",
                                                    "interpreted",
                                                    "compiled-sp",
                                                    "compiled-pc",
                                                    "general-registers",
                                                    "float-registers",
                                                    "trampoline",
                                                    "real-return",
                                                    "patched-frame",
                                                    "anchor",
                                                    "running-copy",
                                                    "thread-stack",
                                                    "let",
                                                    "operation",
                                                    "tag",
                                                    "payload",
                                                    "stands-for",
                                                    "default-name",
                                                    "extra-bytes",
                                                    "parameters",
                                                    "holds",
                                                    "key",
                                                    "used-when",
                                                    "chain",
                                                    "first-number",
                                                    "line-step",
                                                    "span",
                                                    "from",
                                                    "to",
                                                    "cell",
                                                    "when",
                                                    "lags",
                                                    "window",
                                                    "window-top",
                                                    "window-floor",
                                                    "older-window",
                                                    "registers",
                                                    "interpreter",
                                                    "resumer",
                                                    "searched",
                                                    "first-resumer",
                                                    "resumed",
                                                    "notation"};
const char *const vmg_origin_words[] = {"absolute", "record", "engine",   "context", "machine",
                                        "word",     "index",  "constant", NULL};

static void write_text(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(out, *c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\%02x" : "%c", *c);
    fputc('"', out);
}

static void write_word(FILE *out, const profile_word *word) {
    if (word->form != PLAIN_WORD) {
        fputs(word->form == REQUIRED_SYMBOL ? "&" : word->form == OPTIONAL_SYMBOL ? "?" : "", out);
        write_text(out, word->name);
    }
    if (word->form == PLAIN_WORD || word->number)
        fprintf(out, word->form == PLAIN_WORD ? "%lld" : "%+lld", (long long)word->number);
}

static void write_field(FILE *out, const char *key, long long value, long long usual) {
    if (value != usual)
        fprintf(out, " %s=%lld", key, value);
}

static void write_item(FILE *out, const profile_item *each) {
    const vmg_item *fixed = &each->fixed;
    const char *refers = fixed->text + strlen(fixed->text) + 1;
    bool is_part = fixed->kind == VMG_ITEM_PART;
    fprintf(out, is_part ? "  part %s" : "%s",
            is_part ? vmg_part_words[fixed->role] : vmg_item_words[fixed->kind]);
    if (*fixed->text) {
        fputs(" name=", out);
        write_text(out, fixed->text);
    }
    if (refers < fixed->text + sizeof fixed->text && *refers) {
        fputs(" refers=", out);
        write_text(out, refers);
    }
    write_field(out, "type", fixed->type, 0);
    write_field(out, "role", is_part ? 0 : fixed->role, 0);
    write_field(out, "flags", fixed->flags, 0);
    if (fixed->place.origin >= VMG_ORIGIN_NAMED)
        fprintf(out, " from-step=%d", fixed->place.origin - VMG_ORIGIN_NAMED);
    else if (fixed->place.origin)
        fprintf(out, " origin=%s", vmg_origin_words[fixed->place.origin]);
    if (each->base.form != PLAIN_WORD || each->base.number) {
        fputs(" base=", out);
        write_word(out, &each->base);
    }
    write_field(out, "offset", fixed->place.offset, 0);
    write_field(out, "steps", fixed->place.steps, 0);
    write_field(out, "size", fixed->place.size, 0);
    write_field(out, "scale", fixed->place.scale, 1);
    fputc('\n', out);
}

void vmg_write_profile(const runtime_profile *described, FILE *out) {
    fprintf(out,
            "vmglass-profile %d\n# Made by `vmglass make-profile`. Change the description, not "
            "this.\nruntime ",
            PROFILE_FORMAT);
    write_text(out, described->runtime);
    fprintf(out, " machine=%u word-size=%u big-endian=%d\n", described->elf_machine,
            described->word_size, described->big_endian);
    FOR_EACH(clause, described->clauses) {
        fprintf(out, "%s ", vmg_clause_words[clause->kind]);
        write_text(out, clause->text);
        write_field(out, "size", (long long)clause->size, 0);
        write_field(out, "mask", (long long)clause->mask, 0);
        write_field(out, "value", (long long)clause->value, 0);
        fputc('\n', out);
    }
    FOR_EACH(each, described->items)
        write_item(out, each);
    FOR_EACH(constant, described->constants) {
        fprintf(out, "constant %td ", constant - described->constants.items);
        write_word(out, constant);
        fputc('\n', out);
    }
}
