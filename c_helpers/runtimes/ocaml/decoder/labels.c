/* Names functions as Printexc does. A symbol such as camlProg__area_83 gives the unit and the last
 * name; the modules and functions between them come from the position of a call in the function. */
#include "ocaml.h"

enum { MOST_DESCRIPTORS = 1 << 24 };

const char *ocaml_last_name(const char *path) {
    const char *last = path;
    for (; *path && *last != '('; path++)
        if (*path == '.' || *path == '#')
            last = path + 1;
    return last;
}

/* A local function that became a jump lends its name to calls in another's code. Methods and some
 * named functions have anonymous symbols, and the body of one with a default argument a suffix. */
static bool may_name(const char *path, const ocaml_symbol *parts) {
    const char *last = ocaml_last_name(path);
    bool is_method = last > path && last[-1] == '#';
    const char *suffix = vmg_after(parts->name, last);
    return (suffix && (!*suffix || vmg_same(suffix, "_inner"))) ||
           (is_method && vmg_same(parts->name, "(fun)"));
}

static bool read_outermost(vmg_reader *r, vmg_word position, vmg_site *site) {
    unsigned count = 0;
    for (vmg_word outer; (outer = ocaml_outer_position(r, position, ++count));)
        position = outer;
    return position && ocaml_read_position(r, position, site);
}

/* The unit's own table, which unlike the hash table is there before the program starts. */
static vmg_word frame_table_of(vmg_reader *r, const ocaml_range *unit) {
    for (vmg_word i = 0; ocaml_may_be_unit(r, OCAML_FRAME_TABLES, i); i++) {
        vmg_word table =
            vmg_get_word(r, vmg_constant(r->session, OCAML_FRAME_TABLES) + i * OCAML_WORD);
        vmg_word call = table && vmg_get_word(r, table) ? vmg_get_word(r, table + OCAML_WORD) : 0;
        if (!table || (call > unit->start && call <= unit->end))
            return table;
    }
    return 0;
}

static bool name_from_calls(vmg_reader *r, vmg_word entry, const ocaml_symbol *parts,
                            vmg_site *site) {
    ocaml_range unit;
    if (!ocaml_unit_at(r, OCAML_CODE_SEGMENTS, entry, &unit))
        return false;
    vmg_word table = frame_table_of(r, &unit), count = table ? vmg_get_word(r, table) : 0;
    ocaml_descriptor call = {.end = table + OCAML_WORD}, first = {0};
    vmg_word limit = ocaml_function_end(r->session, entry) + 1;
    if (count > MOST_DESCRIPTORS)
        return vmg_problem(r->session, table, "a frame table has more than the limit of %d calls",
                           MOST_DESCRIPTORS);
    for (vmg_word i = 0; i < count; i++) {
        if (!ocaml_read_descriptor(r, call.end, &call))
            break;
        if (call.return_address > entry && call.return_address < limit &&
            read_outermost(r, call.position, site) &&
            (!parts->name[0] || may_name(site->procedure, parts))) {
            first = call;
            limit = call.return_address;
        }
    }
    return first.address && ocaml_function_at(r->session, first.return_address - 1) == entry &&
           read_outermost(r, first.position, site);
}

static void name_function(vmg_reader *r, vmg_word entry, const ocaml_symbol *parts,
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
    ocaml_symbol parts;
    label->entry = symbol->address;
    if (ocaml_is_generic_function(symbol->name)) {
        vmg_text procedure = VMG_TEXT(label->site.procedure);
        vmg_print(&procedure, "%s", symbol->name);
        return true;
    }
    if (!ocaml_split_symbol(symbol->name, &parts))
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

void ocaml_unwrap_name(const char *path, vmg_text *dotted) {
    bool is_in_unit = true;
    for (; *path; path++) {
        is_in_unit &= *path != '.';
        bool is_gap = is_in_unit && vmg_after(path, "__");
        vmg_append(dotted, is_gap ? "." : path, 1);
        path += is_gap;
    }
}

static void offer_matching(vmg_session *s, const char *fragment) {
    vmg_symbol symbol;
    for (unsigned i = 0; vmg_symbol_search(s, fragment, i, &symbol); i++) {
        vmg_label label = {0};
        char name[sizeof label.site.procedure];
        vmg_text dotted = VMG_TEXT(name);
        if (!label_symbol(s, &symbol, &label))
            continue;
        ocaml_unwrap_name(label.site.procedure, &dotted);
        if (!vmg_offer_label(s, label.site.procedure, symbol.address) ||
            !vmg_offer_label(s, name, symbol.address))
            return;
    }
}

void ocaml_offer_labels(vmg_session *s, const char *typed) {
    char buffer[400];
    vmg_text fragment = VMG_TEXT(buffer);
    ocaml_symbol_fragment(s, typed, ocaml_last_name(typed), &fragment);
    offer_matching(s, fragment.length ? buffer : "caml");
    /* What was taken for a unit may be a module inside one, or a library around it. */
    const char *last = ocaml_last_name(typed);
    fragment = VMG_TEXT(buffer);
    ocaml_symbol_fragment(s, last, last, &fragment);
    if (last > typed && fragment.length > 1 && !vmg_same(last, "(fun)"))
        offer_matching(s, buffer);
}
