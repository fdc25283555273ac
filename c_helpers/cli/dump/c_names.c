/* The function, file and line of an address, through inlined calls. */
#include "cli/dump/c_names.h"

#include <dwarf.h>
#include <libiberty/hashtab.h>
#include <unistd.h>

#include "host/host.h"
#include "host/units.h"

enum { DEEPEST_SCOPE = 256 };

struct c_names {
    vmg_program *program;
    bool uses_debug_files;
    htab_t sites;
};

static hashval_t hash_site(const void *site) {
    return (hashval_t)vmg_hash(*(const vmg_word *)site);
}

static int same_site(const void *a, const void *b) {
    return *(const vmg_word *)a == *(const vmg_word *)b;
}

static void free_site(void *memory) {
    c_site *site = memory;
    void *parts[] = {site->outer.function, site->outer.file, site->inner.function, site->inner.file,
                     site};
    for (size_t i = 0; i < LENGTH(parts); i++)
        free(parts[i]);
}

c_names *vmg_new_c_names(vmg_program *p, bool uses_debug_files) {
    c_names *names = xmalloc(sizeof *names);
    *names = (c_names){p, uses_debug_files, htab_create(61, hash_site, same_site, free_site)};
    return names;
}

void vmg_free_c_names(c_names *names) {
    htab_delete(names->sites);
    free(names);
}

static binary *file_with_debug_info(const c_names *names, const loaded_module *module) {
    GElf_Shdr section;
    if (module->file->dwarf || vmg_find_section(module->file, ".debug_info", &section))
        return module->file;
    return names->uses_debug_files ? vmg_debug_file(module->file, names->program->root) : NULL;
}

/* Moves `scope` to its child that holds the address. A namespace has no addresses of its own. */
static bool enter_scope(Dwarf_Die *scope, vmg_word address, unsigned depth) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        Dwarf_Die inside = child;
        if (tag == DW_TAG_namespace
                ? depth < DEEPEST_SCOPE && enter_scope(&inside, address, depth + 1)
                : (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
                   tag == DW_TAG_lexical_block) &&
                      dwarf_haspc(&child, address) > 0) {
            *scope = inside;
            return true;
        }
    }
    return false;
}

static void replace_text(char **text, const char *by) {
    free(*text);
    *text = xstrdup(by ? by : "");
}

static void set_name(source_position *position, const char *name) {
    vmg_answer demangled;
    replace_text(&position->function, name);
    position->function[strcspn(position->function, "@")] = '\0'; /* a symbol's version */
    if (vmg_host_demangle(position->function, &demangled))
        replace_text(&position->function, demangled.text);
}

static void name_function(source_position *position, Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    vmg_answer ignored;
    const char *linked =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    if (linked && vmg_host_demangle(linked, &ignored))
        set_name(position, linked);
    else if (dwarf_diename(function) && !strchr(position->function, '('))
        set_name(position, linked ? linked : dwarf_diename(function));
}

/* A folder that only the machine that built it has would just lengthen every line. */
static void set_file(source_position *position, Dwarf_Die *unit, const char *name) {
    const char *folder = vmg_unit_folder(unit);
    char *path = name && *name != '/' && folder ? concat(folder, "/", name, NULL) : NULL;
    replace_text(&position->file, path && access(folder, F_OK) == 0 ? path : name);
    free(path);
}

static void place_inlined_call(source_position *position, Dwarf_Die *unit, Dwarf_Die *call) {
    Dwarf_Attribute attribute;
    Dwarf_Files *files;
    Dwarf_Word file;
    Dwarf_Word line = 0;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_getsrcfiles(unit, &files, NULL) == 0)
        set_file(position, unit, dwarf_filesrc(files, file, NULL, NULL));
    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line);
    position->line = (int)line;
}

static void read_debug_info(c_site *site, Dwarf_Die *unit, vmg_word address) {
    Dwarf_Die scope = *unit;
    for (unsigned depth = 0; depth < DEEPEST_SCOPE && enter_scope(&scope, address, 0); depth++) {
        if (dwarf_tag(&scope) == DW_TAG_subprogram) {
            site->has_debug_info = true;
            name_function(&site->outer, &scope);
        } else if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            if (!site->inlined_calls++)
                place_inlined_call(&site->outer, unit, &scope);
            set_name(&site->inner, NULL);
            name_function(&site->inner, &scope);
        }
    }
    source_position *innermost = site->inlined_calls ? &site->inner : &site->outer;
    Dwarf_Line *line = dwarf_getsrc_die(unit, address);
    if (line && dwarf_lineno(line, &innermost->line) == 0)
        set_file(innermost, unit, dwarf_linesrc(line, NULL, NULL));
}

static c_site *describe(c_names *names, vmg_word address) {
    const loaded_module *module = vmg_module_holding(names->program, address);
    c_site *site = xmalloc(sizeof *site);
    *site = (c_site){address, module, .outer = {xstrdup(""), xstrdup(""), 0},
                     .inner = {xstrdup(""), xstrdup(""), 0}};
    if (!module)
        return site;
    address -= module->bias;
    elf_symbol symbol = vmg_symbol_by_address(vmg_module_symbols(names->program, module), address);
    set_name(&site->outer, symbol.is_code ? symbol.name : NULL);
    /* As its debug info would, whether or not that is read: f.part.0 and f.cold are f. */
    site->has_debug_info = module->file->debug != NULL;
    if (site->has_debug_info && !strchr(site->outer.function, '('))
        site->outer.function[strcspn(site->outer.function, ".")] = '\0';
    binary *file = file_with_debug_info(names, module);
    Dwarf_Die unit;
    if (file && vmg_open_debug_info(names->program, module, file) &&
        vmg_find_unit(file, address, &unit))
        read_debug_info(site, &unit, address);
    return site;
}

const c_site *vmg_c_site(c_names *names, vmg_word address) {
    void **slot = htab_find_slot(names->sites, &address, INSERT);
    return *slot ? *slot : (*slot = describe(names, address));
}
