/* `vm break FILE:LINE`: at the events of a line, and at the calls that it makes. A call's label has
 * that line too, but is reached only when the call returns. */
#include "../code.h"
#include "vmglass_stops.h"

enum { MOST_LINE_LABELS = 256 };

typedef struct line_search {
    vmg_plan *plan;
    vmg_goal *goal;
    vmg_word module; /* the last layout whose files were looked at, and whether one is meant */
    bool has_file;
    bool saw_file;
    unsigned count;
    mercury_row rows[MOST_LINE_LABELS];
    unsigned places;
} line_search;

static void take_row(vmg_session *s, const mercury_row *row, void *context) {
    line_search *search = context;
    vmg_reader reader = vmg_reading(s, "a Mercury layout");
    vmg_word trace = mercury_trace_of(&reader, row->procedure_layout);
    vmg_word module = mercury_member(&reader, trace, MERCURY_TRACE_MODULE);
    if (module != search->module) {
        search->module = module;
        search->has_file = mercury_module_has_file(s, module, search->goal->name, vmg_means_file);
        search->saw_file |= search->has_file;
    }
    if (!search->has_file || search->count == MOST_LINE_LABELS)
        return;
    vmg_site site = {.line = 0};
    char path[8];
    vmg_text ignored = VMG_TEXT(path);
    mercury_layout_position(s, row->layout, &site, &ignored);
    if (site.line == search->goal->number && vmg_means_file(search->goal->name, site.file))
        search->rows[search->count++] = *row;
}

static void stop_in_module(vmg_session *s, line_search *search, const mercury_function *module) {
    mercury_sweep sweep;
    search->count = 0;
    mercury_visit_registered(s, module, take_row, search);
    mercury_begin_sweep(s, &sweep, module->start, search->count ? module->end : 0);
    while (mercury_sweep_next(&sweep)) {
        vmg_word event = mercury_event_of(&sweep);
        vmg_word label = mercury_call_of(&sweep, module);
        for (unsigned i = 0; i < search->count; i++) {
            if (search->rows[i].layout == event || search->rows[i].address == label) {
                vmg_stop_at(search->plan, search->goal, sweep.at);
                search->places++;
            }
        }
    }
}

/* Layouts point to each other only once the program has been loaded. */
static void find_mercury_line(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    line_search search = {.plan = plan, .goal = goal};
    vmg_word table = 0;
    vmg_word end = 0;
    if (!mercury_has(s, MERCURY_HAS_ASM_LABELS) || !vmg_constant(s, MERCURY_SP_REGISTER) ||
        !mercury_has(s, MERCURY_HAS_X86_64_CODE)) {
        vmg_refuse(s, "A Mercury program can be stopped at a line only in an asm_fast grade on "
                      "x86-64. Name a procedure.");
        return;
    }
    if (!plan->has_process || !vmg_section(s, ".eh_frame_hdr", 0, &table, &end)) {
        vmg_leave_pending(goal, "the program has not started");
        return;
    }
    mercury_function each;
    for (vmg_word i = 0; mercury_function_numbered(s, table, i, &each); i++)
        if (mercury_is_module(s, &each))
            stop_in_module(s, &search, &each);
    if (search.places)
        vmg_describe_goal(goal, "%s:%lld", goal->name, goal->number);
    else if (search.saw_file)
        vmg_refuse(s, "Line %lld of %s has no event and makes no call.", goal->number, goal->name);
    else
        vmg_refuse(s, "No module of the executable was compiled for the debugger from %s.",
                   goal->name);
}

static const vmg_stop_decoder decoder = {
    .size = sizeof(vmg_stop_decoder), .kinds = VMG_GOAL_BIT(LINE), .find = find_mercury_line};

VMG_STOP_DECODER("mercury", decoder);
