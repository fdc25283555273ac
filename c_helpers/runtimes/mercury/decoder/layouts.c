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

static vmg_reader layout_reader(vmg_session *s) {
    return vmg_reading(s, "a Mercury layout");
}

static vmg_word id_kind(vmg_reader *reader, vmg_word layout) {
    vmg_word id = layout + vmg_constant(reader->session, MERCURY_PROC_ID);
    return layout ? vmg_get_unsigned(reader, id, 4) : NO_PROC_ID;
}

static void append_part(vmg_reader *reader, vmg_word id, unsigned part, const char *then,
                        vmg_text *text) {
    vmg_get_string(reader, mercury_element(reader, id, part), text);
    vmg_print(text, "%s", then);
}

bool mercury_layout_name(vmg_session *s, vmg_word procedure_layout, mercury_name *name) {
    vmg_reader reader = layout_reader(s);
    vmg_word id = procedure_layout + vmg_constant(s, MERCURY_PROC_ID);
    vmg_word kind = id_kind(&reader, procedure_layout);
    if (kind == NO_PROC_ID)
        return false;
    long long arity = vmg_get_signed(&reader, id + mercury_words(s, ID_NUMBERS), 2);
    long long mode = vmg_get_signed(&reader, id + mercury_words(s, ID_NUMBERS) + 2, 2);
    if (arity < 0 || mode < 0)
        return vmg_problem(s, procedure_layout,
                           "a procedure's layout has a negative arity or mode");
    bool is_special = kind != PREDICATE && kind != FUNCTION;
    vmg_text text = VMG_TEXT(name->procedure);
    if (is_special)
        append_part(&reader, id, ID_NAME, " for ", &text);
    append_part(&reader, id, ID_MODULE, ".", &text);
    append_part(&reader, id, is_special ? ID_KIND_OR_TYPE : ID_NAME, "/", &text);
    name->is_function = kind == FUNCTION;
    vmg_print(&text, "%lld-%lld", arity - name->is_function, mode);
    vmg_mark_cut(&text);
    return !reader.failed;
}

vmg_word mercury_layout_entry(vmg_session *s, vmg_word procedure_layout) {
    vmg_reader reader = layout_reader(s);
    return mercury_element(&reader, procedure_layout, 0);
}

void mercury_layout_frame(vmg_session *s, vmg_word procedure_layout, vmg_label *label) {
    vmg_reader reader = layout_reader(s);
    long long detism =
        vmg_get_signed(&reader, procedure_layout + vmg_constant(s, MERCURY_PROC_DETISM), 2);
    long long slots =
        vmg_get_signed(&reader, procedure_layout + vmg_constant(s, MERCURY_PROC_SLOTS), 2);
    vmg_word location = mercury_member(&reader, procedure_layout, MERCURY_PROC_SUCCIP);
    if (reader.failed || detism < 0 || detism > LAST_DETISM)
        return;
    if ((detism & DETISM_MANY) && !(detism & DETISM_COMMITTED)) {
        label->frame_class |= MERCURY_ON_NONDET_STACK;
        return;
    }
    if (slots == 0)
        label->frame_class |= MERCURY_IS_FRAMELESS;
    vmg_word stackvar = location >> LOCATION_TAG_BITS;
    if (location % (1U << LOCATION_TAG_BITS) != LOCATION_IS_STACKVAR || stackvar == 0 ||
        slots < (long long)stackvar)
        return;
    label->frame_class |= MERCURY_ON_DET_STACK | stackvar << MERCURY_SUCCIP_SHIFT;
    label->frame_slots = (vmg_word)slots;
}

vmg_word mercury_trace_of(vmg_reader *reader, vmg_word procedure_layout) {
    return id_kind(reader, procedure_layout) == NO_PROC_ID
               ? 0
               : mercury_member(reader, procedure_layout, MERCURY_PROC_TRACE);
}

/* Only procedures compiled for the debugger lead to their module's layout. */
static vmg_word module_of(vmg_reader *reader, vmg_word label_layout) {
    vmg_word trace = mercury_trace_of(reader, mercury_element(reader, label_layout, 0));
    return mercury_member(reader, trace, MERCURY_TRACE_MODULE);
}

static bool find_in_file(vmg_reader *reader, vmg_word file, vmg_word label_layout, vmg_site *site) {
    vmg_word count = mercury_element(reader, file, FILE_LABEL_COUNT);
    vmg_word labels = mercury_element(reader, file, FILE_LABELS);
    count = mercury_within(reader, file, count, MOST_LABELS, "labels in a file");
    for (vmg_word i = 0; i < count && !reader->failed; i++) {
        if (mercury_element(reader, labels, i) != label_layout)
            continue;
        vmg_text name = VMG_TEXT(site->file);
        if (!vmg_get_string(reader, mercury_element(reader, file, FILE_NAME), &name))
            site->file[0] = '\0';
        long long line =
            vmg_get_signed(reader, mercury_element(reader, file, FILE_LINES) + 2 * i, 2);
        site->line = line > 0 ? line : 0;
        return true;
    }
    return false;
}

void mercury_layout_position(vmg_session *s, vmg_word label_layout, vmg_site *site,
                             vmg_text *goal_path) {
    vmg_reader reader = layout_reader(s);
    vmg_word module = module_of(&reader, label_layout);
    if (!module)
        return;
    vmg_word offset =
        vmg_get_unsigned(&reader, label_layout + vmg_constant(s, MERCURY_LABEL_GOAL_PATH), 4) >> 1;
    if (offset < mercury_member(&reader, module, MERCURY_MODULE_STRINGS_SIZE))
        vmg_get_string(&reader, mercury_member(&reader, module, MERCURY_MODULE_STRINGS) + offset,
                       goal_path);
    vmg_word count = mercury_member(&reader, module, MERCURY_MODULE_FILE_COUNT);
    vmg_word files = mercury_member(&reader, module, MERCURY_MODULE_FILES);
    count = mercury_within(&reader, module, count, MOST_FILES, "files in a module");
    for (vmg_word i = 0; i < count; i++)
        if (find_in_file(&reader, mercury_element(&reader, files, i), label_layout, site))
            return;
}

bool mercury_module_has_file(vmg_session *s, vmg_word module, const char *typed,
                             bool (*means)(const char *typed, const char *path)) {
    vmg_reader reader = layout_reader(s);
    vmg_word count = mercury_member(&reader, module, MERCURY_MODULE_FILE_COUNT);
    vmg_word files = mercury_member(&reader, module, MERCURY_MODULE_FILES);
    for (vmg_word i = 0; i < count && i < MOST_FILES; i++) {
        char path[sizeof((vmg_site){0}.file)];
        vmg_text text = VMG_TEXT(path);
        vmg_word file = mercury_element(&reader, files, i);
        if (vmg_get_string(&reader, mercury_element(&reader, file, FILE_NAME), &text) &&
            means(typed, path))
            return true;
    }
    return false;
}
