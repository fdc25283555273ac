/* Names for code: from the predicate table, or from symbols before the program has filled it.
 * A symbol is X0_name__aN, or X1_<the name in hexadecimal>__aN. */
#include "running.h"

enum { LONGEST_NAME = 256, MOST_SYMBOLS = 1 << 20 };

static bool append_hexadecimal(vmg_text *name, const char *digits, size_t length) {
    for (size_t i = 0; i < length; i += 2) {
        char pair[] = {'0', 'x', digits[i], digits[i + 1], '\0'};
        long long code;
        if (length % 2 || !vmg_parse_integer(pair, &code) || !code)
            return false;
        vmg_print(name, "%c", (char)code);
    }
    return true;
}

/* The compiler encodes a name as it would be written in a C string. */
static void undo_escapes(char *name) {
    static const char letters[] = "abtnvfr"; /* for the codes from 7 */
    const char *from = name;
    for (; *from; name++) {
        *name = *from++;
        if (*name != '\\' || !*from)
            continue;
        unsigned code = 0, digits = 0;
        for (; digits < 3 && *from >= '0' && *from <= '7'; digits++)
            code = code * 8 + (unsigned)(*from++ - '0');
        *name = digits ? (char)code : *from++;
        for (int i = 0; !digits && letters[i]; i++)
            *name = *name == letters[i] ? (char)('\a' + i) : *name;
    }
    *name = '\0';
}

static bool demangle(const char *symbol, vmg_text *procedure) {
    char buffer[LONGEST_NAME];
    vmg_text name = VMG_TEXT(buffer);
    bool is_plain = vmg_after(symbol, "X0_");
    if (!is_plain && !vmg_after(symbol, "X1_"))
        return false;
    const char *start = symbol + 3, *end = symbol + vmg_length(symbol);
    while (end > start && !vmg_after(end, "__a"))
        end--;
    long long arity;
    if (!vmg_after(end, "__a") || !vmg_parse_integer(end + 3, &arity))
        return false;
    if (is_plain)
        vmg_append(&name, start, (size_t)(end - start));
    else if (!append_hexadecimal(&name, start, (size_t)(end - start)))
        return false;
    undo_escapes(buffer);
    gp_print_quoted(procedure, buffer);
    vmg_print(procedure, "/%lld", arity);
    return true;
}

static bool named(vmg_label *label, vmg_word address, vmg_word entry) {
    label->entry = entry;
    label->kind = address == entry ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
    return true;
}

/* Local labels lie between a predicate's symbol and the address. */
static bool label_from_symbols(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_text name = VMG_TEXT(label->site.procedure);
    vmg_symbol symbol;
    for (vmg_word at = address; vmg_symbol_at(s, at, &symbol) && symbol.address - 1 < at;
         at = symbol.address - 1)
        if (!vmg_after(symbol.name, "Lpred"))
            return demangle(symbol.name, &name) && named(label, address, symbol.address);
    return false;
}

/* These two are static functions, and continuations and alternatives lead to them. */
static bool label_of_exit(vmg_session *s, vmg_word address, vmg_label *label) {
    const gp_engine *engine = gp_the_engine(s);
    vmg_text name = VMG_TEXT(label->site.procedure);
    if (!engine->is_known || (address != engine->fail && address != engine->succeed))
        return false;
    vmg_print(&name, address == engine->fail ? "Call_Prolog_Fail" : "Call_Prolog_Success");
    label->is_foreign = true;
    return named(label, address, address);
}

static bool label_of_predicate(vmg_session *s, vmg_word address, vmg_label *label) {
    gp_point point;
    if (!gp_state_of(s)->bank || !gp_native_point(s, address, false, &point))
        return vmg_is_code(s, address) && label_from_symbols(s, address, label);
    gp_describe(s, &point.procedure, &label->site);
    return named(label, address, point.procedure.entry);
}

static bool label_of_clauses(vmg_session *s, vmg_word address, vmg_label *label) {
    gp_procedure procedure = {0};
    vmg_text detail = VMG_TEXT(label->site.detail);
    if (vmg_is_code(s, address) || !gp_predicate_labelled(s, address, &procedure.predicate))
        return false;
    gp_describe(s, &procedure, &label->site);
    vmg_print(&detail, procedure.predicate.properties & GP_IS_DYNAMIC ? "dynamic" : "consulted");
    return named(label, address, address);
}

bool gp_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_text detail = VMG_TEXT(label->site.detail);
    if (label_of_exit(s, address, label) || label_of_clauses(s, address, label))
        return true;
    if (!label_of_predicate(s, address, label))
        return false;
    if (label->entry == address && gp_is_dynamic_entry(s, address))
        vmg_print(&detail, "dynamic: calls by call/1 or from consulted code do not pass here");
    else if (label->entry == address && gp_runs_inline && gp_runs_inline(label->site.procedure))
        vmg_print(&detail, "compiled code runs it inline, and does not pass here");
    else if (gp_familiar_name(label->site.procedure))
        vmg_print(&detail, "%s", gp_familiar_name(label->site.procedure));
    return true;
}

typedef struct wanted {
    const char *typed;
    const char *meaning; /* the predicate that `typed` is the symbol of, or "" */
    bool has_native;
    bool has_dynamic;
} wanted;

static bool offer(vmg_session *s, const wanted *search, const char *name, vmg_word address) {
    const char *construct = gp_construct_entered_at(name);
    if (construct && !vmg_offer_label(s, construct, address))
        return false;
    return vmg_offer_label(s, vmg_same(name, search->meaning) ? search->typed : name, address);
}

/* Whether what was typed could be the start of this name, quotes apart. */
static bool resembles(const char *typed, const char *name) {
    for (; *typed; typed++) {
        while (*name == '\'')
            name++;
        if (*typed != '\'' && *typed != *name++)
            return false;
    }
    return true;
}

/* A dynamic predicate that was compiled has an entry, which is then its one label. */
static bool has_symbol(vmg_session *s, const gp_predicate *predicate) {
    static const char digits[] = "0123456789ABCDEF";
    char name[LONGEST_NAME], plain[2 * LONGEST_NAME], encoded[4 * LONGEST_NAME];
    vmg_text text = VMG_TEXT(name), first = VMG_TEXT(plain), second = VMG_TEXT(encoded);
    unsigned arity = gp_arity_of(predicate->functor);
    vmg_word address;
    if (!(predicate->properties & (GP_IS_DYNAMIC | GP_IS_MULTIFILE)))
        return false;
    gp_print_name(s, &text, gp_atom_of(predicate->functor));
    vmg_print(&first, "X0_%s__a%u", name, arity);
    vmg_print(&second, "X1_");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        vmg_print(&second, "%s%c%c", *c == '\\' || *c == '"' ? "5C" : "", digits[*c / 16],
                  digits[*c % 16]);
    vmg_print(&second, "__a%u", arity);
    return vmg_symbol_named(s, plain, &address) || vmg_symbol_named(s, encoded, &address);
}

static bool offer_predicate(vmg_session *s, const gp_predicate *predicate, void *context) {
    wanted *search = context;
    char name[LONGEST_NAME];
    vmg_text text = VMG_TEXT(name);
    gp_print_functor(s, &text, predicate->functor);
    const char *construct = gp_construct_entered_at(name);
    if (!resembles(search->typed, name) && !vmg_same(search->meaning, name) &&
        !(construct && resembles(search->typed, construct)))
        return true;
    search->has_native |= predicate->code != 0;
    search->has_dynamic |= !predicate->code;
    if (predicate->code)
        return offer(s, search, name, predicate->code);
    return !gp_is_interpreted(predicate) || has_symbol(s, predicate) ||
           offer(s, search, name, predicate->element);
}

static void offer_symbols(vmg_session *s, const wanted *search, const char *prefix) {
    vmg_symbol symbol;
    for (unsigned i = 0; vmg_symbol_search(s, prefix, i, &symbol); i++) {
        if (i == MOST_SYMBOLS) {
            vmg_problem(s, 0, "the search ends at the limit of %d symbols", MOST_SYMBOLS);
            return;
        }
        char name[LONGEST_NAME];
        vmg_text text = VMG_TEXT(name);
        if (demangle(symbol.name, &text) && !offer(s, search, name, symbol.address))
            return;
    }
}

/* The table is filled one object at a time, and has no entry address for a dynamic predicate. */
void gp_labels(vmg_session *s, const char *typed) {
    char meaning[LONGEST_NAME];
    vmg_text text = VMG_TEXT(meaning);
    wanted search = {.typed = typed, .meaning = demangle(typed, &text) ? meaning : ""};
    gp_each_predicate(s, offer_predicate, &search);
    if (!search.has_native || search.has_dynamic || !gp_newest_entry(s)) {
        offer_symbols(s, &search, "X0_");
        offer_symbols(s, &search, "X1_");
    }
}
