/* Turns mercury__[fn__]MODULE__NAME_ARITY_MODE[_iN] into module.name/arity-mode. */
#include "mercury.h"

enum { MOST_DIGITS = 9, LAST_CODE_POINT = 0x10ffff };

/* Part of a string. */
typedef struct span {
    const char *start;
    const char *end;
} span;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool take_prefix(span *text, const char *prefix) {
    const char *rest = vmg_after(text->start, prefix);
    if (!rest || rest > text->end)
        return false;
    text->start = rest;
    return true;
}

static bool take_leading_number(span *text, unsigned *number) {
    const char *first = text->start;
    *number = 0;
    while (text->start < text->end && is_digit(*text->start) && text->start - first < MOST_DIGITS)
        *number = *number * 10 + (unsigned)(*text->start++ - '0');
    return text->start > first;
}

/* Takes `marker` and a number off the end. */
static bool take_trailing_number(span *text, const char *marker, unsigned *number) {
    span digits = {text->end, text->end};
    while (digits.start > text->start && is_digit(digits.start[-1]))
        digits.start--;
    size_t length = vmg_length(marker);
    if ((size_t)(digits.start - text->start) <= length)
        return false;
    const char *end = digits.start - length;
    if (!vmg_after(end, marker) || !take_leading_number(&digits, number) ||
        digits.start != digits.end)
        return false;
    text->end = end;
    return true;
}

/* The compiler numbers internal labels, and hand-written code may name them: _i3, _iFromTable. */
static bool take_label_suffix(span *text, mercury_name *name) {
    const char *suffix = text->end;
    while (suffix > text->start && *suffix != '_')
        suffix--;
    const char *rest = vmg_after(suffix, "_i");
    vmg_text out = VMG_TEXT(name->suffix);
    if (!rest || !*rest)
        return false;
    vmg_print(&out, "%s", suffix);
    text->end = suffix;
    return true;
}

/* A name that is no C identifier is spelt as f_CODE_CODE... */
static bool decode_characters(span text, vmg_text *out) {
    if (!take_prefix(&text, "f") || text.start == text.end)
        return false;
    while (text.start < text.end) {
        unsigned code = 0;
        if (!take_prefix(&text, "_") || !take_leading_number(&text, &code) || code == 0 ||
            code > LAST_CODE_POINT)
            return false;
        vmg_append_code_point(out, code);
    }
    return true;
}

static bool decode_operator(span text, vmg_text *out) {
    static const char table[][24] = {"not_equal \\=",
                                     "greater_or_equal >=",
                                     "less_or_equal =<",
                                     "equal =",
                                     "less_than <",
                                     "greater_than >",
                                     "minus -",
                                     "plus +",
                                     "times *",
                                     "slash /",
                                     "comma ,",
                                     "semicolon ;",
                                     "cut !",
                                     "tuple {}",
                                     "cons [|]",
                                     "nil []"};
    if (!take_prefix(&text, "f_"))
        return false;
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        const char *spelt = table[i];
        const char *at = text.start;
        while (at < text.end && *at == *spelt && *spelt != ' ')
            at++, spelt++;
        if (at == text.end && *spelt == ' ') {
            vmg_print(out, "%s", spelt + 1);
            return true;
        }
    }
    return false;
}

static void unescape(span text, vmg_text *out) {
    if (decode_operator(text, out) || decode_characters(text, out))
        return;
    *out = vmg_text_over(out->data, out->capacity);
    if (take_prefix(&text, "f__"))
        vmg_print(out, "f_");
    vmg_append(out, text.start, (size_t)(text.end - text.start));
}

/* The compiler marks a specialised copy of a procedure with __ho1, __ua0 or __uab0. */
static bool is_specialisation(const char *text) {
    static const char marks[][4] = {"ho", "ua", "uab"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        const char *rest = vmg_after(text, marks[i]);
        if (!rest || !is_digit(*rest))
            continue;
        while (is_digit(*rest))
            rest++;
        if (!*rest || vmg_after(rest, "__"))
            return true;
    }
    return false;
}

/* Such as IntroducedFrom__pred__main__31__1. Most begin with a capital. */
static bool is_made_up(const char *name) {
    static const char passes[][12] = {"loop_inv__", "tupling__", "untupling__", "ctgc__"};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
        const char *rest = vmg_after(name, passes[i]);
        if (rest && (vmg_after(rest, "pred__") || vmg_after(rest, "func__")))
            return true;
    }
    return *name >= 'A' && *name <= 'Z';
}

/* Each __ is a module qualifier, until a name that the compiler made up, with its own parts. */
static void print_qualified(const char *text, vmg_text *out) {
    const char *part = text;
    for (const char *c = text; *c && !is_made_up(part); c++) {
        const char *next = vmg_after(c, "__");
        if (c <= part || !next || !*next)
            continue;
        if (is_specialisation(next) && part != text)
            break;
        vmg_print(out, "%.*s.", (int)(c - part), part);
        part = next;
    }
    vmg_print(out, "%s", part);
}

/* Unification, comparison and index predicates are named after their type. */
static bool take_special_predicate(span *text, vmg_text *out) {
    static const char names[][16] = {"__Unify___", "__Compare___", "__CompareRep___", "__Index___"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (take_prefix(text, names[i]))
            vmg_print(out, "%.*s for ", (int)vmg_length(names[i]) - 1, names[i]);
    return out->length > 0;
}

/* Its type's name is spelt apart from the modules before it. */
static void take_modules_of_type(span *text, vmg_text *out) {
    for (const char *c = text->start + 1; c < text->end; c++) {
        if (vmg_after(c, "__f_") && !vmg_after(c, "__f___") && c + 4 < text->end) {
            char modules[128];
            vmg_text plain = VMG_TEXT(modules);
            vmg_append(&plain, text->start, (size_t)(c - text->start));
            print_qualified(modules, out);
            vmg_print(out, ".");
            text->start = c + 2;
            return;
        }
    }
}

/* A type-specialised name takes four bytes a character, and is often longer than a symbol may be.
 */
bool mercury_demangle_start(const char *label, mercury_name *name) {
    span text = {label, label + vmg_length(label)};
    char plain[sizeof name->procedure];
    vmg_text plain_text = VMG_TEXT(plain);
    vmg_text out = VMG_TEXT(name->procedure);
    if (!take_prefix(&text, "mercury__"))
        return false;
    name->is_function = take_prefix(&text, "fn__");
    while (text.end > text.start && *--text.end != '_')
        continue;
    if (!decode_characters(text, &plain_text))
        return false;
    print_qualified(plain, &out);
    vmg_print(&out, "...");
    return true;
}

bool mercury_demangle(const char *label, mercury_name *name) {
    span text = {label, label + vmg_length(label)};
    unsigned arity = 0;
    unsigned mode = 0;
    if (!take_prefix(&text, "mercury__"))
        return false;
    name->is_internal = take_label_suffix(&text, name);
    name->entry_length = (size_t)(text.end - label);
    if (!take_trailing_number(&text, "_", &mode) || !take_trailing_number(&text, "_", &arity))
        return false;
    name->is_function = take_prefix(&text, "fn__");

    char plain[sizeof name->procedure];
    vmg_text plain_text = VMG_TEXT(plain);
    vmg_text out = VMG_TEXT(name->procedure);
    if (take_special_predicate(&text, &out))
        take_modules_of_type(&text, &out);
    unescape(text, &plain_text);
    print_qualified(plain, &out);
    vmg_print(&out, "/%u-%u", arity, mode);
    return plain_text.length > 0 && !out.cut;
}
