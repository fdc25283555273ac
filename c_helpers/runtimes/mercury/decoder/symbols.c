/* Finds the label that covers an address, from the program's symbols.
 *
 * In none and reg grades every label is a C function. With assembler labels only entries have
 * symbols, and they lie inside a C function whose blocks the C compiler orders as it likes: a
 * procedure's code may come before its entry, or after another's. */
#include "code.h"

#define ENTRY_PREFIX "_entry_"

enum { FIRST_PROBE = 64, LAST_PROBE = 1 << 26 };

static bool is_entry(const vmg_symbol *symbol) {
    return vmg_after(symbol->name, ENTRY_PREFIX) != NULL;
}

/* Cuts .cold, .part.0 and the like off a name, and says whether there was one. */
static bool cut_suffix(char *name) {
    while (*name && *name != '.')
        name++;
    bool found = *name == '.';
    *name = '\0';
    return found;
}

/* There is only "at or before", so probe ahead for any later symbol, then come back. */
static bool next_symbol(vmg_session *s, vmg_word address, vmg_symbol *next) {
    vmg_word distance = FIRST_PROBE;
    while (!vmg_symbol_at(s, address + distance, next) || next->address <= address) {
        distance *= 2;
        if (distance > LAST_PROBE)
            return false;
    }
    vmg_symbol earlier;
    while (vmg_symbol_at(s, next->address - 1, &earlier) && earlier.address > address &&
           earlier.address < next->address)
        *next = earlier;
    return true;
}

/* Replaces the symbol of a C function, or of a piece of one, with that of its first entry. */
static bool first_entry(vmg_session *s, vmg_symbol *symbol) {
    vmg_word function = symbol->address;
    if (cut_suffix(symbol->name) && !vmg_symbol_named(s, symbol->name, &function))
        return false;
    return next_symbol(s, function, symbol) && is_entry(symbol);
}

/* An entry has no size. Where strip has left it but taken its C function, nothing bounds it. */
static bool claims_its_surroundings(vmg_session *s, vmg_word entry, bool *is_shared) {
    vmg_symbol other;
    if (!vmg_symbol_at(s, entry - 1, &other))
        return false;
    *is_shared = is_entry(&other) || !next_symbol(s, entry, &other) || is_entry(&other);
    return true;
}

bool mercury_symbol_at(vmg_session *s, vmg_word address, mercury_symbol *symbol) {
    vmg_symbol nearest;
    if (!vmg_symbol_at(s, address, &nearest))
        return false;
    bool in_module = mercury_has(s, MERCURY_HAS_ASM_LABELS);
    if (in_module && !is_entry(&nearest) && !first_entry(s, &nearest))
        return false;
    symbol->is_cut = vmg_length(nearest.name) + 1 >= sizeof nearest.name;
    bool is_piece = cut_suffix(nearest.name);
    vmg_text label = VMG_TEXT(symbol->label);
    vmg_print(&label, "%s%s", in_module ? vmg_after(nearest.name, ENTRY_PREFIX) : nearest.name,
              symbol->is_cut ? "..." : "");
    vmg_mark_cut(&label);
    symbol->address = is_piece && !symbol->is_cut ? 0 : nearest.address;
    if (in_module && address != nearest.address)
        return claims_its_surroundings(s, nearest.address, &symbol->is_guess);
    return in_module || vmg_after(symbol->label, "mercury__");
}

bool mercury_symbol_in_module(vmg_session *s, const mercury_function *module, vmg_word address,
                              mercury_symbol *symbol) {
    vmg_symbol entry;
    unsigned count = 0;
    for (vmg_word below = module->end; vmg_symbol_at(s, below - 1, &entry) && is_entry(&entry) &&
                                       entry.address > module->start && entry.address < below;
         below = entry.address) {
        if (count++ && symbol->address <= address)
            break;
        vmg_text label = VMG_TEXT(symbol->label);
        symbol->is_cut = vmg_length(entry.name) + 1 >= sizeof entry.name;
        symbol->address = entry.address;
        vmg_print(&label, "%s%s", vmg_after(entry.name, ENTRY_PREFIX), symbol->is_cut ? "..." : "");
        vmg_mark_cut(&label);
    }
    symbol->is_shared = count > 1;
    symbol->is_guess = symbol->is_shared && address != symbol->address;
    return count > 0;
}

/* MR_call_engine gives its callee a return address in one of these. */
bool mercury_is_engine_exit(vmg_session *s, vmg_word address) {
    vmg_symbol symbol;
    if (!vmg_symbol_at(s, address, &symbol))
        return false;
    cut_suffix(symbol.name);
    if (mercury_has(s, MERCURY_HAS_ASM_LABELS))
        return vmg_same(symbol.name, "call_engine_inner");
    return address == symbol.address && vmg_same(symbol.name, "engine_done");
}
