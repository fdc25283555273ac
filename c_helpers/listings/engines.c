/* vm engines, and the line that introduces an engine elsewhere. */
#include "listings/listings.h"

bool vmg_thread_number(vmg_session *s, vmg_word *number) {
    vmg_answer answer;
    bool known = s->selected.thread >= 0 &&
                 vmg_ask(s, VMG_ASK_THREAD, (vmg_word)s->selected.thread, 0, NULL, &answer);
    *number = known ? answer.number[2] : 0;
    return *number != 0;
}

static void show_details(vmg_session *s) {
    const vmg_engine *engine = &s->selected.engine;
    vmg_word thread;
    if (*engine->name)
        vmg_say(s, " \"%s\"", engine->name);
    vmg_say(s, " (%s",
            *engine->state         ? engine->state
            : engine->is_suspended ? "suspended"
                                   : "running");
    if (vmg_thread_number(s, &thread))
        vmg_say(s, ", thread %llu", thread);
    if (vmg_wants(s, VMG_RAW_ADDRESSES))
        vmg_say(s, ", 0x%llx", engine->address ? engine->address : engine->context);
    vmg_put(s, ")");
}

void vmg_show_engine(vmg_session *s) {
    vmg_say(s, "%s %lld", s->selected.engine.is_suspended ? "Context" : "Engine",
            s->selected.number);
    show_details(s);
    vmg_end_line(s);
}

/* Damage is for `vm bt` to report; here it only leaves the procedure unknown. */
static const char *newest_procedure(vmg_session *s) {
    walk w;
    s->quiet++;
    vmg_start_walk(s, &w, s->runtime.decoder_missing ? NULL : vmg_stack_with_role(s, VMG_CALLS),
                   NULL);
    bool found = vmg_walk_next(s, &w);
    s->quiet--;
    return found ? vmg_site_of(s, &w.frame)->site.procedure : "";
}

static void list_engine(vmg_session *s, bool is_selected) {
    const char *procedure = newest_procedure(s);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_engine(s);
        vmg_json_bool(s, "selected", is_selected);
        vmg_json_string(s, "procedure", procedure);
        vmg_json_close(s, "}");
        return;
    }
    vmg_say(s, "%c %lld  %s", is_selected ? '*' : ' ', s->selected.number,
            s->selected.engine.is_suspended ? "context" : "engine");
    show_details(s);
    vmg_put(s, *procedure ? "  in " : "");
    vmg_show_styled(s, VMG_STYLE_FUNCTION, procedure);
    vmg_end_line(s);
}

void vmg_list_engines(vmg_session *s) {
    enum { SHOWN = 100 };
    bool found = vmg_select_requested_engine(s, true);
    long long selected = found ? s->selected.number : -1;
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
    for (; !vmg_halted(s) && vmg_select_engine(s, number); number++) {
        if (number < SHOWN || number == selected || vmg_wants(s, VMG_ALL))
            list_engine(s, number == selected);
        else
            s->omitted++;
    }
    vmg_end_list(s);
    if (!vmg_json(s) && s->omitted)
        vmg_line(s, "    ... %llu more left out (-all lists them)", s->omitted);
    if (!vmg_json(s) && !number)
        vmg_line(s, "No engines.");
}
