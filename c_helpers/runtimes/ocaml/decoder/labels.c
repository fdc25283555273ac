/* Names functions as Printexc does. A symbol such as camlProg__area_83 gives the unit and the last
 * name; the modules and functions between them come from the position of a call in the function. */
#include "ocaml.h"

enum { MOST_UNITS = 1 << 16, MOST_DESCRIPTORS = 1 << 20, MOST_INLINED = 4096 };
enum { FIRST_CALL_WITHIN = 4096 }; /* bytes of a function's entry */

typedef struct symbol_parts {
    char unit[128];
    char name[128]; /* as it is written in a path; empty for a unit's top level */
} symbol_parts;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_plain(char c) {
    return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_';
}

static int hex_digit(char c) {
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static bool is_generic_function(const char *name) {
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
        if (c == '$' && end - from > 2 && hex_digit(from[1]) >= 0 && hex_digit(from[2]) >= 0) {
            c = (char)(hex_digit(from[1]) * 16 + hex_digit(from[2]));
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

static bool split_symbol(const char *symbol, symbol_parts *parts) {
    const char *unit = vmg_after(symbol, "caml");
    if (!unit || !(is_upper(*unit) || *unit == '$'))
        return false;
    /* A unit's name may hold "__" too, but then a capital follows. */
    const char *gap = unit;
    while (*gap && !(vmg_after(gap, "__") && !is_upper(gap[2])))
        gap++;
    if (!*gap)
        return false;
    vmg_text unit_text = VMG_TEXT(parts->unit), name_text = VMG_TEXT(parts->name);
    const char *name = gap + 2, *stamp = stamp_of(name);
    unescape(unit, gap, &unit_text);
    if (!stamp)
        return vmg_same(name, "entry");
    bool is_bracketed = *name == '$' || (stamp == name + 3 && vmg_after(name, "fun"));
    vmg_print(&name_text, "%s", is_bracketed ? "(" : "");
    unescape(name, stamp, &name_text);
    vmg_print(&name_text, "%s", is_bracketed ? ")" : "");
    return true;
}

bool ocaml_is_function_symbol(const char *name) {
    symbol_parts parts;
    return is_generic_function(name) || split_symbol(name, &parts);
}

/* What follows the last dot or # of a path, outside the brackets of an operator. */
static const char *last_name(const char *path) {
    const char *last = path;
    for (; *path && *last != '('; path++)
        if (*path == '.' || *path == '#')
            last = path + 1;
    return last;
}

/* A local function that became a jump lends its name to calls in another's code. Methods and some
 * named functions have anonymous symbols. */
static bool may_name(const char *path, const symbol_parts *parts) {
    const char *last = last_name(path);
    bool is_method = last > path && last[-1] == '#';
    return vmg_same(last, parts->name) || (is_method && vmg_same(parts->name, "(fun)"));
}

static bool read_outermost(vmg_reader *r, vmg_word position, vmg_site *site) {
    for (unsigned i = 0; i < MOST_INLINED && ocaml_outer_position(r, position); i++)
        position = ocaml_outer_position(r, position);
    return position && ocaml_read_position(r, position, site);
}

/* The unit's own table, which unlike the hash table is there before the program starts. */
static vmg_word frame_table_of(vmg_reader *r, const ocaml_range *unit) {
    for (vmg_word i = 0; i < MOST_UNITS; i++) {
        vmg_word table =
            vmg_get_word(r, vmg_constant(r->session, OCAML_FRAME_TABLES) + i * OCAML_WORD);
        vmg_word call = table && vmg_get_word(r, table) ? vmg_get_word(r, table + OCAML_WORD) : 0;
        if (!table || (call > unit->start && call <= unit->end))
            return table;
    }
    return 0;
}

static bool is_call_in(vmg_session *s, vmg_word return_address, vmg_word entry) {
    vmg_symbol symbol;
    return vmg_symbol_at(s, return_address - 1, &symbol) && symbol.address == entry;
}

static bool name_from_calls(vmg_reader *r, vmg_word entry, const symbol_parts *parts,
                            vmg_site *site) {
    ocaml_range unit;
    if (!ocaml_unit_at(r, OCAML_CODE_SEGMENTS, entry, &unit))
        return false;
    vmg_word table = frame_table_of(r, &unit), count = table ? vmg_get_word(r, table) : 0;
    ocaml_descriptor call = {.end = table + OCAML_WORD}, first = {0};
    vmg_word limit = entry + FIRST_CALL_WITHIN;
    for (vmg_word i = 0; i < count && i < MOST_DESCRIPTORS; i++) {
        if (!ocaml_read_descriptor(r, call.end, &call))
            break;
        if (call.return_address > entry && call.return_address < limit &&
            read_outermost(r, call.position, site) &&
            (!parts->name[0] || may_name(site->procedure, parts))) {
            first = call;
            limit = call.return_address;
        }
    }
    return first.address && is_call_in(r->session, first.return_address, entry) &&
           read_outermost(r, first.position, site);
}

static void name_function(vmg_reader *r, vmg_word entry, const symbol_parts *parts,
                          vmg_site *site) {
    bool has_call = name_from_calls(r, entry, parts, site);
    if (!has_call)
        site->file[0] = '\0';
    site->line = 0;
    site->detail[0] = '\0';
    if (!has_call || !parts->name[0]) {
        vmg_text procedure = VMG_TEXT(site->procedure);
        vmg_print(&procedure, "%s%s%s", parts->unit, parts->name[0] ? "." : "", parts->name);
    }
}

static bool label_symbol(vmg_session *s, const vmg_symbol *symbol, vmg_label *label) {
    symbol_parts parts;
    label->entry = symbol->address;
    if (is_generic_function(symbol->name)) {
        vmg_text procedure = VMG_TEXT(label->site.procedure);
        vmg_print(&procedure, "%s", symbol->name);
        return true;
    }
    if (!split_symbol(symbol->name, &parts))
        return false;
    vmg_reader r = vmg_reading(s, "a frame table");
    name_function(&r, symbol->address, &parts, &label->site);
    return true;
}

bool ocaml_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_symbol symbol;
    vmg_reader r = vmg_reading(s, "the table of units");
    if (ocaml_code_at(&r, address) != OCAML_IN_OCAML)
        return false;
    if (vmg_symbol_at(s, address, &symbol) && label_symbol(s, &symbol, label))
        label->kind = address == label->entry ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
    else
        *label = (vmg_label){.kind = VMG_LABEL_UNNAMED};
    return true;
}

static void escape(const char *name, vmg_text *text) {
    for (; *name && *name != ')'; name++)
        if (is_plain(*name))
            vmg_append(text, name, 1);
        else if (*name != '(')
            vmg_print(text, "$%02x", (unsigned char)*name);
}

static void offer_matching(vmg_session *s, const char *fragment) {
    vmg_symbol symbol;
    for (unsigned i = 0; vmg_symbol_search(s, fragment, i, &symbol); i++) {
        vmg_label label = {0};
        if (label_symbol(s, &symbol, &label) &&
            !vmg_offer_label(s, label.site.procedure, symbol.address))
            return;
    }
}

void ocaml_offer_labels(vmg_session *s, const char *typed) {
    char buffer[400];
    vmg_text fragment = VMG_TEXT(buffer);
    const char *last = last_name(typed);
    if (last > typed && (is_upper(*typed) || !is_plain(*typed))) {
        /* Any function of the unit may be meant: a method's symbol does not hold its name. */
        char unit[128];
        vmg_text unit_text = VMG_TEXT(unit);
        for (; typed < last - 1 && *typed != '.'; typed++)
            vmg_append(&unit_text, typed, 1);
        escape(unit, &fragment);
        vmg_print(&fragment, "__");
    } else {
        escape(last, &fragment);
    }
    offer_matching(s, fragment.length ? buffer : "caml");
}
