/* Names code addresses, from the runtime's tables first, then from code and symbols. */
#include "code.h"

static const struct {
    unsigned char constant;
    char name[31];
} runtime_labels[] = {
    {MERCURY_DO_FAIL, "MR_do_fail"},
    {MERCURY_DO_REDO, "MR_do_redo"},
    {MERCURY_DO_NOT_REACHED, "MR_do_not_reached"},
    {MERCURY_HANDLER_DO_FAIL, "MR_exception_handler_do_fail"},
    {MERCURY_POP_DET_SEGMENT, "MR_pop_detstack_segment"},
    {MERCURY_POP_NONDET_SEGMENT, "MR_pop_nondetstack_segment"},
    {MERCURY_REDO_DEEP, "MR_do_trace_redo_fail_deep"},
    {MERCURY_REDO_SHALLOW, "MR_do_trace_redo_fail_shallow"},
};
enum { RUNTIME_LABELS = sizeof runtime_labels / sizeof *runtime_labels };

/* All that is known of one address. */
typedef struct facts {
    vmg_word address;
    mercury_row row;         /* zero if the tables do not have it */
    mercury_function module; /* zero if it is in none */
    mercury_symbol symbol;
    mercury_name name;
    bool is_demangled;
} facts;

static void name_runtime_label(vmg_label *label, const char *name, vmg_word address) {
    vmg_text procedure = VMG_TEXT(label->site.procedure);
    vmg_print(&procedure, "%s", name);
    label->kind = VMG_LABEL_ENTRY;
    label->entry = address;
    label->frame_class = MERCURY_IS_CODE;
}

/* Where each label is a C function, these two are the only ones of the runtime's that call C. */
static bool find_inside_redo_label(vmg_session *s, vmg_word address, vmg_label *label) {
    mercury_function function;
    vmg_symbol symbol = {.address = 0};
    if (mercury_has(s, MERCURY_HAS_ASM_LABELS) || !vmg_constant(s, MERCURY_REDO_DEEP))
        return false;
    if (mercury_function_at(s, address, &function))
        symbol.address = function.start;
    else if (!vmg_symbol_at(s, address, &symbol))
        return false;
    for (unsigned i = 0; i < RUNTIME_LABELS; i++) {
        if (runtime_labels[i].constant >= MERCURY_REDO_DEEP &&
            symbol.address == vmg_constant(s, runtime_labels[i].constant)) {
            name_runtime_label(label, runtime_labels[i].name, symbol.address);
            label->kind = VMG_LABEL_INTERNAL;
            return true;
        }
    }
    return false;
}

/* These are known even after strip, and even where they share their address with another name. */
static bool find_runtime_label(vmg_session *s, vmg_word address, vmg_label *label) {
    for (unsigned i = 0; i < RUNTIME_LABELS; i++) {
        if (address == vmg_constant(s, runtime_labels[i].constant)) {
            name_runtime_label(label, runtime_labels[i].name, address);
            return true;
        }
    }
    if (address != mercury_variable(s, MERCURY_BOTTOM_IP))
        return false;
    name_runtime_label(label, "global_success", address);
    return true;
}

static bool symbol_with_prefix(vmg_session *s, const char *prefix, const facts *known,
                               vmg_word *address) {
    char name[sizeof known->symbol.label + 32];
    vmg_text text = VMG_TEXT(name);
    vmg_print(&text, "%s%.*s", prefix, (int)known->name.entry_length, known->symbol.label);
    return vmg_symbol_named(s, name, address);
}

static bool take_table_name(vmg_session *s, facts *known) {
    vmg_reader reader = vmg_reading(s, "a label's name");
    vmg_text text = VMG_TEXT(known->symbol.label);
    known->symbol.address = known->address;
    return known->row.name && vmg_get_string(&reader, known->row.name, &text);
}

/* Where each label is a C function, the search is long, and is not made for what is plainly C. */
static void find_row(vmg_session *s, vmg_word address, mercury_row *row) {
    vmg_symbol symbol;
    if (!mercury_table_row(s, address, row) &&
        (mercury_has(s, MERCURY_HAS_ASM_LABELS) || !vmg_symbol_at(s, address, &symbol) ||
         vmg_after(symbol.name, "mercury__")))
        mercury_registered_row(s, address, row);
}

static bool take_symbol(vmg_session *s, facts *known) {
    if (!known->module.end)
        return mercury_symbol_at(s, known->address, &known->symbol);
    if (mercury_symbol_in_module(s, &known->module, known->address, &known->symbol))
        return true;
    vmg_text label = VMG_TEXT(known->symbol.label);
    vmg_print(&label, "mercury__main_2_0");
    known->symbol.address = mercury_variable(s, MERCURY_MAIN_ENTRY);
    return mercury_function_holds(&known->module, known->symbol.address);
}

/* After strip, this tells procedures apart, and finds them in a copy that has its symbols. */
static void name_by_place(vmg_session *s, facts *known) {
    vmg_word start = 0;
    vmg_word end = 0;
    vmg_text procedure = VMG_TEXT(known->name.procedure);
    known->symbol.address = known->module.start;
    if (vmg_section(s, ".text", known->address, &start, &end))
        vmg_print(&procedure, "<unnamed .text+0x%llx>", known->module.start - start);
}

static bool gather(vmg_session *s, facts *known) {
    find_row(s, known->address, &known->row);
    if (!mercury_module_at(s, known->address, &known->module))
        known->module = (mercury_function){0};
    if (!take_table_name(s, known) && !take_symbol(s, known))
        known->symbol = (mercury_symbol){0};
    known->is_demangled = mercury_demangle(known->symbol.label, &known->name);
    if (!known->is_demangled)
        known->name = (mercury_name){0};

    /* A procedure's layout has a symbol of its own, which serves while the tables are empty. */
    vmg_word *layout = &known->row.procedure_layout;
    if (!*layout && known->is_demangled && !known->symbol.is_guess &&
        mercury_has(s, MERCURY_HAS_LAYOUTS) &&
        !symbol_with_prefix(s, "mercury_data__proc_layout__", known, layout))
        *layout = 0;

    mercury_name declared = known->name;
    if (mercury_layout_name(s, *layout, &declared)) {
        known->name = declared;
        known->symbol.is_guess = false;
    } else if (!known->is_demangled &&
               !(known->symbol.is_cut &&
                 mercury_demangle_start(known->symbol.label, &known->name))) {
        vmg_text procedure = VMG_TEXT(known->name.procedure);
        vmg_print(&procedure, "%s", known->symbol.label);
    }
    if (!*known->name.procedure && known->module.end)
        name_by_place(s, known);
    return *known->name.procedure || known->module.end;
}

static vmg_word entry_of(vmg_session *s, const facts *known) {
    vmg_word entry = mercury_layout_entry(s, known->row.procedure_layout);
    if (entry)
        return entry;
    if (!known->name.is_internal && known->symbol.address)
        return known->symbol.address;
    const char *prefix = mercury_has(s, MERCURY_HAS_ASM_LABELS) ? "_entry_" : "";
    return known->is_demangled && symbol_with_prefix(s, prefix, known, &entry) ? entry : 0;
}

static vmg_word classify(vmg_session *s, const facts *known, vmg_word entry) {
    bool is_listed = known->row.address && !known->row.is_entry;
    if (is_listed || known->symbol.is_cut)
        return MERCURY_IS_CODE | MERCURY_IS_RETURN_POINT;
    if (known->address == entry && (known->symbol.label[0] || known->row.procedure_layout))
        return MERCURY_IS_CODE | MERCURY_BEFORE_ANY_CALL;
    if (mercury_has(s, MERCURY_HAS_ASM_LABELS))
        return MERCURY_IS_CODE | MERCURY_IS_RETURN_POINT;
    if (!known->name.is_internal)
        return MERCURY_IS_CODE | MERCURY_BEFORE_ANY_CALL;
    return MERCURY_IS_CODE |
           (known->address == known->symbol.address ? MERCURY_IS_RETURN_POINT : 0);
}

static void write_name(const facts *known, const char *path, vmg_label *label) {
    vmg_text text = VMG_TEXT(label->name);
    vmg_word address = known->address;
    vmg_word base = known->name.is_internal ? known->symbol.address : label->entry;
    if (!*known->name.procedure)
        return;
    vmg_print(&text, "%s%s", known->name.procedure, known->name.suffix);
    if (!base || (known->symbol.label[0] && !known->symbol.address))
        vmg_print(&text, "@0x%llx", address);
    else if (address > base)
        vmg_print(&text, "+%llu", address - base);
    else if (address < base)
        vmg_print(&text, "+(-%llu)", base - address);
    if (*path)
        vmg_print(&text, " <%s>", path);
    if (known->symbol.is_guess)
        vmg_print(&text, " (guess)");
    vmg_mark_cut(&text);
}

/* Between labels, all that is known is the line of the procedure's CALL event. */
static void take_procedure_line(vmg_session *s, const facts *known, vmg_site *site) {
    vmg_reader reader = vmg_reading(s, "a Mercury layout");
    vmg_word trace = mercury_has(s, MERCURY_HAS_RECORDS)
                         ? mercury_trace_of(&reader, known->row.procedure_layout)
                         : 0;
    char path[8];
    vmg_text ignored = VMG_TEXT(path);
    if (trace)
        mercury_layout_position(s, mercury_field_word(&reader, trace, MERCURY_TRACE_CALL_LABEL),
                                site, &ignored);
    site->line_is_of_procedure = site->line != 0;
}

static void write_site(const facts *known, bool is_entry, vmg_site *site) {
    vmg_text procedure = VMG_TEXT(site->procedure);
    vmg_text detail = VMG_TEXT(site->detail);
    vmg_print(&procedure, "%s", known->name.procedure);
    if (known->symbol.is_guess)
        vmg_print(&detail, "guessed from the nearest entry");
    else if (known->name.is_function)
        vmg_print(&detail, "function");
    if (site->line_is_of_procedure && !is_entry)
        vmg_print(&detail, "%sthe procedure's line", detail.length ? ", " : "");
}

/* The runtime's own modules are jumped to, and do what they like with the stacks. */
static bool is_one_procedure(vmg_session *s, const facts *known) {
    return known->module.end && vmg_constant(s, MERCURY_SP_REGISTER) &&
           (!*known->symbol.label || known->symbol.is_cut ||
            (known->is_demangled && !known->symbol.is_shared));
}

bool mercury_label(vmg_session *s, vmg_word address, vmg_label *label) {
    if (!address || !mercury_has(s, MERCURY_HAS_STACKS) || !vmg_is_code(s, address))
        return false;
    if (find_runtime_label(s, address, label) || find_inside_redo_label(s, address, label))
        return true;
    if (mercury_is_engine_exit(s, address)) {
        name_runtime_label(label, "engine_done", address);
        label->frame_class = MERCURY_IS_RETURN_POINT | MERCURY_LEAVES_ENGINE;
        return true;
    }
    facts known = {.address = address};
    if (!gather(s, &known))
        return false;

    char path[sizeof label->site.detail];
    vmg_text path_text = VMG_TEXT(path);
    if (known.row.layout)
        mercury_layout_position(s, known.row.layout, &label->site, &path_text);
    else
        take_procedure_line(s, &known, &label->site);
    label->entry = entry_of(s, &known);
    label->frame_class = classify(s, &known, label->entry);
    bool is_entry = address == label->entry && !(label->frame_class & MERCURY_IS_RETURN_POINT);
    label->kind = is_entry ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
    if (known.row.procedure_layout)
        mercury_layout_frame(s, known.row.procedure_layout, label);
    else if (is_one_procedure(s, &known))
        mercury_module_frame(s, &known.module, label);
    if (!*known.name.procedure)
        label->kind = VMG_LABEL_UNNAMED;
    write_name(&known, path, label);
    write_site(&known, is_entry, &label->site);
    return true;
}

vmg_word mercury_layout_at(vmg_session *s, vmg_word address) {
    mercury_state *state = mercury_state_of(s);
    if (state->layout_label != address) {
        mercury_row row = {0};
        if (mercury_class_at(s, address) & MERCURY_IS_RETURN_POINT &&
            !(mercury_class_at(s, address) & MERCURY_IS_READ_FROM_CODE))
            find_row(s, address, &row);
        state->layout_label = address;
        state->layout = row.layout;
    }
    return state->layout;
}

/* ---- Searching by name ---- */

static bool offer_mangled(vmg_session *s, const char *mangled, vmg_word address) {
    mercury_name name;
    if (!mercury_demangle(mangled, &name))
        return true;
    char full[sizeof name.procedure + sizeof name.suffix];
    vmg_text text = VMG_TEXT(full);
    vmg_print(&text, "%s%s", name.procedure, name.suffix);
    return vmg_offer_label(s, full, address);
}

static bool offer_row(vmg_session *s, const mercury_row *row) {
    mercury_name name;
    if (mercury_layout_name(s, row->procedure_layout, &name) &&
        !vmg_offer_label(s, name.procedure, mercury_layout_entry(s, row->procedure_layout)))
        return false;
    vmg_text text = VMG_TEXT(name.procedure);
    vmg_reader reader = vmg_reading(s, "a label's name");
    if (!row->name || !vmg_get_string(&reader, row->name, &text) || text.cut)
        return true;
    return offer_mangled(s, name.procedure, row->address);
}

void mercury_labels(vmg_session *s, const char *typed) {
    (void)typed; /* Names that are spelt in character codes share no fragment with it. */
    for (unsigned i = 0; i < RUNTIME_LABELS; i++)
        if (vmg_constant(s, runtime_labels[i].constant) &&
            !vmg_offer_label(s, runtime_labels[i].name,
                             vmg_constant(s, runtime_labels[i].constant)))
            return;
    vmg_symbol symbol;
    for (unsigned i = 0; vmg_symbol_search(s, "mercury__", i, &symbol); i++) {
        const char *entry = vmg_after(symbol.name, "_entry_");
        if (vmg_length(symbol.name) + 1 < sizeof symbol.name &&
            !offer_mangled(s, entry ? entry : symbol.name, symbol.address))
            return;
    }
    mercury_visit_rows(s, offer_row);
}
