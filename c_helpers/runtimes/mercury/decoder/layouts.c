/* Reads the procedure and label layouts that debug and deep-profiling grades have. */
#include "mercury.h"

/* Words of an MR_ProcId. In that of a unify, compare or index predicate the first is a pointer. */
enum { ID_KIND_OR_TYPE, ID_MODULE, ID_DEFINING_MODULE, ID_NAME, ID_NUMBERS };
enum { PREDICATE = 0, FUNCTION = 1 };
#define NO_PROC_ID 0xffffffffU

enum { DETISM_MANY = 1, DETISM_COMMITTED = 8, LAST_DETISM = 14 };
enum { LOCATION_TAG_BITS = 5, LOCATION_IS_STACKVAR = 3 };
enum { FILE_NAME, FILE_LABEL_COUNT, FILE_LINES, FILE_LABELS };
enum { MOST_FILES = 256, MOST_LABELS = 1 << 18 };

static bool read_short(vmg_session *s, vmg_word address, long long *value) {
    return vmg_read_signed(s, address, 2, value);
}

static bool read_id_kind(vmg_session *s, vmg_word layout, vmg_word *kind) {
    return layout && vmg_read_unsigned(s, layout + vmg_constant(s, MERCURY_PROC_ID), 4, kind) &&
           *kind != NO_PROC_ID;
}

static bool append_part(vmg_session *s, vmg_word id, unsigned part, const char *then,
                        vmg_text *text) {
    vmg_word string = mercury_element(s, id, part);
    if (!string || !vmg_read_string(s, string, text))
        return false;
    vmg_print(text, "%s", then);
    return true;
}

bool mercury_layout_name(vmg_session *s, vmg_word procedure_layout, mercury_name *name) {
    vmg_word id = procedure_layout + vmg_constant(s, MERCURY_PROC_ID);
    vmg_word numbers = id + mercury_words(s, ID_NUMBERS);
    vmg_word kind = 0;
    long long arity = 0;
    long long mode = 0;
    if (!read_id_kind(s, procedure_layout, &kind) || !read_short(s, numbers, &arity) ||
        !read_short(s, numbers + 2, &mode) || arity < 0 || mode < 0)
        return false;
    bool is_special = kind != PREDICATE && kind != FUNCTION;
    vmg_text text = VMG_TEXT(name->procedure);
    if ((is_special && !append_part(s, id, ID_NAME, " for ", &text)) ||
        !append_part(s, id, ID_MODULE, ".", &text) ||
        !append_part(s, id, is_special ? ID_KIND_OR_TYPE : ID_NAME, "/", &text))
        return false;
    name->is_function = kind == FUNCTION;
    vmg_print(&text, "%lld-%lld", arity - name->is_function, mode);
    return true;
}

void mercury_layout_frame(vmg_session *s, vmg_word procedure_layout, vmg_label *label) {
    long long detism = 0;
    long long slots = 0;
    if (!read_short(s, procedure_layout + vmg_constant(s, MERCURY_PROC_DETISM), &detism) ||
        !read_short(s, procedure_layout + vmg_constant(s, MERCURY_PROC_SLOTS), &slots) ||
        detism < 0 || detism > LAST_DETISM)
        return;
    if ((detism & DETISM_MANY) && !(detism & DETISM_COMMITTED)) {
        label->frame_class |= MERCURY_ON_NONDET_STACK;
        return;
    }
    vmg_word location = mercury_member(s, procedure_layout, MERCURY_PROC_SUCCIP);
    vmg_word stackvar = location >> LOCATION_TAG_BITS;
    if (location % (1U << LOCATION_TAG_BITS) != LOCATION_IS_STACKVAR || stackvar == 0 ||
        slots < (long long)stackvar)
        return;
    label->frame_class |= MERCURY_ON_DET_STACK | stackvar << MERCURY_SUCCIP_SHIFT;
    label->frame_slots = (vmg_word)slots;
}

/* Only procedures compiled for the debugger lead to their module's layout. */
static vmg_word module_of(vmg_session *s, vmg_word label_layout) {
    vmg_word procedure = mercury_element(s, label_layout, 0);
    vmg_word kind = 0;
    if (!read_id_kind(s, procedure, &kind))
        return 0;
    return mercury_member(s, mercury_member(s, procedure, MERCURY_PROC_TRACE),
                          MERCURY_TRACE_MODULE);
}

static bool find_in_file(vmg_session *s, vmg_word file, vmg_word label_layout, vmg_site *site) {
    vmg_word count = mercury_element(s, file, FILE_LABEL_COUNT);
    vmg_word labels = mercury_element(s, file, FILE_LABELS);
    for (vmg_word i = 0; i < count && count <= MOST_LABELS; i++) {
        vmg_word candidate = mercury_element(s, labels, i);
        if (!candidate)
            return false;
        if (candidate != label_layout)
            continue;
        vmg_text name = VMG_TEXT(site->file);
        long long line = 0;
        if (!vmg_read_string(s, mercury_element(s, file, FILE_NAME), &name))
            site->file[0] = '\0';
        else if (read_short(s, mercury_element(s, file, FILE_LINES) + 2 * i, &line) && line > 0)
            site->line = line;
        return true;
    }
    return false;
}

void mercury_layout_position(vmg_session *s, vmg_word label_layout, vmg_site *site) {
    vmg_word module = module_of(s, label_layout);
    vmg_word count = mercury_member(s, module, MERCURY_MODULE_FILE_COUNT);
    vmg_word files = mercury_member(s, module, MERCURY_MODULE_FILES);
    for (vmg_word i = 0; i < count && count <= MOST_FILES; i++)
        if (find_in_file(s, mercury_element(s, files, i), label_layout, site))
            return;
}

void mercury_layout_goal_path(vmg_session *s, vmg_word label_layout, vmg_text *path) {
    vmg_word module = module_of(s, label_layout);
    vmg_word code = 0;
    if (!module ||
        !vmg_read_unsigned(s, label_layout + vmg_constant(s, MERCURY_LABEL_GOAL_PATH), 4, &code))
        return;
    vmg_word offset = code >> 1;
    if (offset < mercury_member(s, module, MERCURY_MODULE_STRINGS_SIZE))
        vmg_read_string(s, mercury_member(s, module, MERCURY_MODULE_STRINGS) + offset, path);
}
