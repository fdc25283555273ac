/* vm engines, and the line that introduces an engine elsewhere. */
#include "listings/listings.h"

static void show_details(vmg_session *s) {
    const vmg_engine *engine = &vmg_selection(s)->engine;
    vmg_word thread = vmg_thread_number(s);
    if (*engine->name)
        vmg_say(s, " \"%s\"", engine->name);
    vmg_say(s, " (%s",
            *engine->state         ? engine->state
            : engine->is_suspended ? "suspended"
                                   : "running");
    if (thread)
        vmg_say(s, ", thread %llu", thread);
    if (vmg_wants(s, VMG_RAW_ADDRESSES))
        vmg_say(s, ", 0x%llx", engine->address ? engine->address : engine->context);
    vmg_put(s, ")");
}

void vmg_json_engine(vmg_session *s) {
    const vmg_engine *engine = &vmg_selection(s)->engine;
    vmg_word thread = vmg_thread_number(s);
    vmg_json_number(s, "index", vmg_selection(s)->number);
    vmg_json_string(s, "kind", engine->is_suspended ? "context" : "engine");
    vmg_json_string(s, "name", engine->name);
    vmg_json_string(s, "state", engine->state);
    vmg_json_address(s, "address", engine->address);
    vmg_json_address(s, "context", engine->context);
    vmg_json_optional(s, "thread", thread != 0, (long long)thread);
}

void vmg_show_engine(vmg_session *s) {
    vmg_say(s, "%s %lld", vmg_selection(s)->engine.is_suspended ? "Context" : "Engine",
            vmg_selection(s)->number);
    show_details(s);
    vmg_end_line(s);
}

static void list_engine(vmg_session *s, bool is_selected) {
    const char *procedure = vmg_newest_procedure(s);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_engine(s);
        vmg_json_bool(s, "selected", is_selected);
        vmg_json_string(s, "procedure", procedure);
        vmg_json_close(s, "}");
        return;
    }
    vmg_say(s, "%c %lld  %s", is_selected ? '*' : ' ', vmg_selection(s)->number,
            vmg_selection(s)->engine.is_suspended ? "context" : "engine");
    show_details(s);
    vmg_put(s, *procedure ? "  in " : "");
    vmg_show_styled(s, VMG_STYLE_FUNCTION, procedure);
    vmg_end_line(s);
}

/* A thread has several where one interpreter runs inside another. */
static void list_threads_engines(vmg_session *s) {
    vmg_begin_list(s, "engines");
    for (long long from = 0; vmg_select_threads_engine(s, from);
         from = vmg_selection(s)->number + 1)
        list_engine(s, !from);
    vmg_end_list(s);
}

void vmg_list_engines(vmg_session *s) {
    enum { SHOWN = 100 };
    if (vmg_wants(s, VMG_OWN_THREAD)) {
        list_threads_engines(s);
        return;
    }
    bool found = vmg_select_requested_engine(s, true);
    long long selected = found ? vmg_selection(s)->number : -1;
    long long number = 0;
    if (s->request->count == 1) {
        if (!found)
            return;
        vmg_begin_list(s, "engines");
        list_engine(s, true);
        vmg_end_list(s);
        return;
    }
    s->refused = false;
    vmg_begin_list(s, "engines");
    for (; vmg_select_engine(s, number); number++) {
        if (number < SHOWN || number == selected || vmg_wants(s, VMG_ALL))
            list_engine(s, number == selected);
        else
            s->output->omitted++;
    }
    vmg_end_list(s);
    if (!vmg_json(s) && s->output->omitted)
        vmg_line(s, "    ... %llu more left out (-all lists them)", s->output->omitted);
    if (!vmg_json(s) && !number && !vmg_met_damage(s))
        vmg_line(s, "No engines.");
}
