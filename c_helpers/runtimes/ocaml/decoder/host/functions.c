/* Everywhere that a named function begins: its own code, its namesakes', and its inlined copies. */
#include "stops.h"

enum { MOST_NAMESAKES = 256, SMALL_FUNCTION = 32, DIRECT_CALL = 0xe8, DIRECT_CALL_SIZE = 5 };

typedef struct matches {
    vmg_word entries[MOST_NAMESAKES];
    unsigned count;
    char name[288];
    char listed[1024];
    vmg_text others;
} matches;

static void take_label(vmg_session *s, vmg_word address, void *context) {
    matches *found = context;
    const char *name = vmg_label_at(s, address)->name;
    vmg_text first = {found->name, vmg_length(found->name), sizeof found->name, false};
    if (!found->count)
        vmg_print(&first, "%s", name);
    else if (!vmg_same(name, found->name))
        vmg_print(&found->others, ", %s", name);
    if (found->count == MOST_NAMESAKES && !found->others.length)
        vmg_refuse(s, "More than the limit of %d functions are named %s.", MOST_NAMESAKES, name);
    else if (found->count < MOST_NAMESAKES)
        found->entries[found->count++] = address;
}

/* A function that makes no call has only its unit and its last name, whatever lies between. */
static void take_if_pathless(vmg_session *s, vmg_word address, void *context) {
    if (!*vmg_label_at(s, address)->site.file)
        take_label(s, address, context);
}

static void find_without_path(vmg_session *s, const char *typed, matches *found) {
    char shorter[512];
    vmg_text text = VMG_TEXT(shorter);
    const char *last = ocaml_last_name(typed), *unit_end = typed;
    while (unit_end < last && *unit_end != '.')
        unit_end++;
    vmg_print(&text, "%.*s.%s", (int)(unit_end - typed), typed, last);
    if (unit_end + 1 < last && !vmg_same(last, "(fun)"))
        vmg_each_label(s, shorter, take_if_pathless, found);
}

/* Of the lines and columns of a position, and of those that it is inlined at. */
static vmg_word hash_of_chain(vmg_reader *r, vmg_word position, vmg_word count) {
    enum { FIRST_BIT_OF_COLUMNS = 26 };
    vmg_word hash = 0;
    for (; position; position = ocaml_outer_position(r, position, ++count))
        hash = (hash ^ vmg_get_word(r, position) >> FIRST_BIT_OF_COLUMNS) * 0x9e3779b97f4a7c15ULL;
    return hash;
}

/* The outer positions, which all the calls of one copy share; or else the function that holds it.
 */
static vmg_word copy_holding(vmg_reader *r, const ocaml_descriptor *call, const char *typed) {
    vmg_site site;
    vmg_word count = 0;
    for (vmg_word position = call->position; position && ocaml_read_position(r, position, &site);) {
        vmg_word outer = ocaml_outer_position(r, position, ++count);
        vmg_word holder = ocaml_function_at(r->session, call->return_address - 1);
        if (vmg_means_procedure(typed, site.procedure, "")) {
            if (outer)
                return holder ^ hash_of_chain(r, outer, count);
            return vmg_same(vmg_label_at(r->session, holder)->site.procedure, site.procedure)
                       ? 0
                       : holder;
        }
        position = outer;
    }
    return 0;
}

/* With no code of its own or no line table, a function is known only at the calls that it makes. A
 * frame table lists those from the last to the first. */
static unsigned stop_at_first_calls(vmg_reader *r, vmg_plan *plan, vmg_goal *goal, vmg_word table) {
    ocaml_descriptor call = {.end = table + OCAML_WORD};
    vmg_word copy = 0, first = 0;
    unsigned count = 0;
    for (vmg_word left = vmg_get_word(r, table);
         left-- && ocaml_read_descriptor(r, call.end, &call);) {
        vmg_word start = call.return_address - DIRECT_CALL_SIZE;
        vmg_word own = call.is_allocation ? 0 : copy_holding(r, &call, goal->name);
        if (!own || vmg_get_unsigned(r, start, 1) != DIRECT_CALL ||
            !ocaml_call_before(r, call.return_address).callee)
            continue;
        if (own != copy && first)
            vmg_stop_at(plan, goal, first);
        count += own != copy;
        first = own != copy || start < first ? start : first;
        copy = own;
    }
    if (first)
        vmg_stop_at(plan, goal, first);
    return count;
}

static unsigned stop_at_calls(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_reader r = vmg_reading(s, "a frame table");
    vmg_word tables = vmg_constant(s, OCAML_FRAME_TABLES), table;
    unsigned count = 0;
    for (vmg_word i = 0; ocaml_may_be_unit(&r, OCAML_FRAME_TABLES, i) &&
                         (table = vmg_get_word(&r, tables + i * OCAML_WORD));
         i++)
        count += stop_at_first_calls(&r, plan, goal, table);
    return count;
}

static void describe(vmg_session *s, vmg_goal *goal, const matches *found, unsigned bodies,
                     unsigned copies) {
    char more[96] = "";
    vmg_text text = VMG_TEXT(more);
    if (bodies > 1)
        vmg_print(&text, " (%u functions)", bodies);
    if (copies)
        vmg_print(&text, ", and where it is inlined (%u place%s)", copies, copies > 1 ? "s" : "");
    vmg_describe_goal(goal, "%s%s%s",
                      vmg_label_at(s, found->entries[0])->is_foreign ? "the C function " : "",
                      found->name, more);
}

static bool is_listed(const matches *found, vmg_word entry) {
    for (unsigned i = 0; i < found->count; i++)
        if (found->entries[i] == entry)
            return true;
    return false;
}

static void stop_at_matches(vmg_session *s, vmg_plan *plan, vmg_goal *goal, const matches *found) {
    unsigned bodies = 0, copies = 0;
    bool is_small = false, lacks_lines = false;
    for (unsigned i = 0; i < found->count; i++) {
        const vmg_label *label = vmg_label_at(s, found->entries[i]);
        bool is_function = label->kind == VMG_LABEL_ENTRY && !label->is_foreign;
        vmg_word body = is_function ? ocaml_body_behind(s, found->entries[i]) : 0;
        vmg_line_row row;
        if (is_listed(found, body))
            continue;
        body = body ? body : found->entries[i];
        vmg_stop_at(plan, goal, body);
        bodies++;
        if (!is_function)
            continue;
        copies += ocaml_stop_at_copies(s, plan, goal, body);
        lacks_lines |= !ocaml_definition_row(s, body, &row);
        is_small |= ocaml_function_end(s, body) - body <= SMALL_FUNCTION;
    }
    if (lacks_lines && !copies)
        copies = stop_at_calls(s, plan, goal);
    if (copies || is_small)
        vmg_note(s, "an inlined copy is seen only at its first instruction that has a line; to be "
                    "sure of every call, build with -g -inline 0");
    describe(s, goal, found, bodies, copies);
}

void ocaml_find_function(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    matches found = {.count = 0};
    found.others = VMG_TEXT(found.listed);
    vmg_each_label(s, goal->name, take_label, &found);
    if (!found.count && stop_at_calls(s, plan, goal)) {
        vmg_describe_goal(goal, "the first call in %s, which has no code of its own", goal->name);
        return;
    }
    if (!found.count)
        find_without_path(s, goal->name, &found);
    vmg_mark_cut(&found.others);
    if (found.others.length)
        vmg_refuse(s, "\"%s\" is ambiguous. It may mean: %s%s.", goal->name, found.name,
                   found.listed);
    else if (found.count)
        stop_at_matches(s, plan, goal, &found);
    else
        vmg_refuse(s, "No procedure in machine code is named \"%s\".%s", goal->name,
                   plan->has_process ? "" : " It may be known once the program has started.");
}
