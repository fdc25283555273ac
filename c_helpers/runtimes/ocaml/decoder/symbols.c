/* The symbols of OCaml functions: how they are spelt, and what code they cover. */
#include "ocaml.h"

enum { LONGEST_SYMBOL = sizeof((vmg_symbol){0}).name - 1 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_plain(char c) {
    return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_';
}

int ocaml_hex_digit(char c) {
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool ocaml_is_generic_function(const char *name) {
    static const char stems[][16] = {"caml_apply", "caml_curry", "caml_send", "caml_tuplify"};
    for (unsigned i = 0; i < sizeof stems / sizeof stems[0]; i++) {
        const char *arity = vmg_after(name, stems[i]);
        if (arity && is_digit(*arity))
            return true;
    }
    return vmg_same(name, "caml_program");
}

static void unescape(const char *from, const char *end, vmg_text *text) {
    for (; from < end; from++) {
        char c = *from;
        if (c == '$' && end - from > 2 && ocaml_hex_digit(from[1]) >= 0 &&
            ocaml_hex_digit(from[2]) >= 0) {
            c = (char)(ocaml_hex_digit(from[1]) * 16 + ocaml_hex_digit(from[2]));
            from += 2;
        }
        vmg_append(text, &c, 1);
    }
}

/* Where the number that makes a function's symbol unique begins, or null. */
static const char *stamp_of(const char *name) {
    const char *end = name + vmg_length(name), *digits = end;
    while (digits > name && is_digit(digits[-1]))
        digits--;
    return digits < end && digits > name + 1 && digits[-1] == '_' ? digits - 1 : NULL;
}

const char *ocaml_separator(const vmg_session *s) {
    return ocaml_has_domains(s) ? "." : "__";
}

/* A unit's name may hold a separator too, but then a capital follows, except in the name that dune
 * gives to the units of an executable. A functor's name has a capital as well. */
static const char *end_of_unit(const char *unit) {
    const char *gap = unit;
    while (*gap && !(*gap == '.' && !is_upper(gap[1]) && !vmg_after("...", gap)))
        gap++;
    const char *past_dune = vmg_after(unit, "Dune__exe"), *last = gap;
    for (const char *at = past_dune ? past_dune : unit; !*gap && *at; at++) {
        if (vmg_after(at, "__") && !is_upper(at[2]))
            gap = at;
        else if ((vmg_after(at, "__") && *last != '.') || (*at == '.' && is_upper(at[1])))
            last = at;
    }
    return *gap || !stamp_of(unit) ? gap : last;
}

bool ocaml_split_symbol(const char *symbol, ocaml_symbol *parts) {
    const char *unit = vmg_after(symbol, "caml");
    if (!unit || !(is_upper(*unit) || *unit == '$'))
        return false;
    const char *gap = end_of_unit(unit);
    if (!*gap)
        return false;
    vmg_text unit_text = VMG_TEXT(parts->unit), name_text = VMG_TEXT(parts->name);
    const char *name = gap + (*gap == '.' ? 1 : 2), *stamp = stamp_of(name);
    unescape(unit, gap, &unit_text);
    if (vmg_length(symbol) == LONGEST_SYMBOL) { /* it may have lost its end */
        unescape(name, symbol + LONGEST_SYMBOL - 3, &name_text);
        vmg_print(&name_text, "...");
        return true;
    }
    if (!stamp)
        return vmg_same(name, "entry");
    bool is_bracketed = *name == '$' || (stamp == name + 3 && vmg_after(name, "fun"));
    vmg_print(&name_text, "%s", is_bracketed ? "(" : "");
    unescape(name, stamp, &name_text);
    vmg_print(&name_text, "%s", is_bracketed ? ")" : "");
    return true;
}

bool ocaml_is_function_symbol(const char *name) {
    ocaml_symbol parts;
    return ocaml_is_generic_function(name) || ocaml_split_symbol(name, &parts);
}

static void escape(const char *name, char end, vmg_text *text) {
    for (; *name && *name != end && (*name != '#' || end != '.'); name++)
        if (is_plain(*name))
            vmg_append(text, name, 1);
        else if (*name != '(')
            vmg_print(text, "$%02x", (unsigned char)*name);
}

void ocaml_symbol_fragment(vmg_session *s, const char *path, const char *last, vmg_text *fragment) {
    if (last > path && (is_upper(*path) || !is_plain(*path))) {
        /* Any function of the unit may be meant: a method's symbol does not hold its name. */
        escape(path, '.', fragment);
        vmg_print(fragment, "%s", ocaml_separator(s));
    } else {
        escape(last, ')', fragment);
    }
}

vmg_word ocaml_function_at(vmg_session *s, vmg_word address) {
    vmg_symbol symbol;
    return vmg_symbol_at(s, address, &symbol) ? symbol.address : 0;
}

/* Symbols come without sizes, so this gallops out of the function and then halves its way back. */
vmg_word ocaml_function_end(vmg_session *s, vmg_word address) {
    vmg_word entry = ocaml_function_at(s, address), step = OCAML_FUNCTION_ALIGNMENT;
    if (!entry)
        return address;
    vmg_word inside = address & ~(step - 1);
    for (; vmg_is_code(s, inside + step) && ocaml_function_at(s, inside + step) == entry; step *= 2)
        inside += step;
    while ((step /= 2) >= OCAML_FUNCTION_ALIGNMENT)
        if (vmg_is_code(s, inside + step) && ocaml_function_at(s, inside + step) == entry)
            inside += step;
    return inside + OCAML_FUNCTION_ALIGNMENT;
}
