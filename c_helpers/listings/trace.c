/* vm trace, and the recorder's state for the commands that control it. */
#include "listings/recorded.h"

enum { USUAL_COUNT = 50 };

static void list_ring(vmg_session *s, ring *r, long long count) {
    traced_event traced;
    vmg_word wanted = count < 0 ? 0 - (vmg_word)count : (vmg_word)count;
    vmg_word left_out = count && wanted < r->matching ? r->matching - wanted : 0;
    vmg_word skip = count < 0 ? left_out : 0;
    s->output->omitted += left_out;
    if (!vmg_json(s) && r->overwritten)
        vmg_line(s, "    ... %llu earlier events were overwritten", r->overwritten);
    if (!vmg_json(s) && !r->matching)
        vmg_line(s, "No recorded event matches.");
    if (!vmg_json(s) && skip)
        vmg_line(s, "    ... %llu earlier events left out (-all lists them)", skip);
    for (vmg_word i = 0; i < skip + r->matching - left_out && vmg_next_event(s, r, &traced); i++)
        if (i >= skip)
            vmg_list_event(s, &traced, vmg_wants(s, VMG_FULL));
    vmg_show_omitted(s, count > 0 ? (size_t)left_out : 0);
}

static void list_events(vmg_session *s, long long count, unsigned kinds) {
    vmg_word overwritten = 0;
    bool any = false;
    vmg_begin_list(s, "events");
    for (record_cursor threads = {0}; vmg_next_thread_record(s, &threads);) {
        ring r;
        vmg_word thread_id = FIELD(s, threads.record, vmg_thread_record, thread_id);
        bool has_engine = vmg_select_engine_of(s, thread_id);
        if ((s->request->engine >= 0 &&
             (!has_engine || vmg_selection(s)->number != s->request->engine)) ||
            !vmg_open_ring(s, threads.record, kinds, &r))
            continue;
        s->output->recording = FIELD(s, threads.record, vmg_thread_record, number);
        if (threads.count > 1 && !vmg_json(s)) {
            vmg_say(s, "Recording %llu: %s", s->output->recording,
                    has_engine  ? ""
                    : thread_id ? "a thread with no engine"
                                : "a thread that has ended");
            (has_engine ? vmg_show_engine : vmg_end_line)(s);
        }
        list_ring(s, &r, count);
        overwritten += r.overwritten;
        any = true;
    }
    vmg_end_list(s);
    if (vmg_json(s))
        vmg_json_count(s, "overwritten", overwritten);
    else if (!any)
        vmg_line(s, vmg_is_switched_on(s, VMG_TRACE)
                        ? "No events have been recorded."
                        : "Tracing is off. Use `vm trace on`, or run with VMGLASS=trace.");
}

void vmg_list_events(vmg_session *s, long long count) {
    list_events(s, count, VMG_ALL_EVENTS);
}

static bool parse_kinds(vmg_session *s, unsigned *kinds) {
    char message[400];
    vmg_text mistake = VMG_TEXT(message);
    return vmg_parse_words(s->request->text, vmg_event_names, kinds, &mistake) ||
           vmg_refuse(s, "The event %s.", message);
}

void vmg_list_trace(vmg_session *s) {
    unsigned kinds;
    long long count = s->request->count;
    if (vmg_require_recorder(s) && parse_kinds(s, &kinds))
        list_events(s, count || vmg_wants(s, VMG_ALL) || vmg_json(s) ? count : -USUAL_COUNT,
                    kinds ? kinds : VMG_ALL_EVENTS);
}

static void json_thread(vmg_session *s, vmg_word thread) {
    traced_event current = {.sequence = 0};
    vmg_word thread_id = FIELD(s, thread, vmg_thread_record, thread_id);
    vmg_word stopped = FIELD(s, thread, vmg_thread_record, stopped);
    vmg_word calls = FIELD(s, thread, vmg_thread_record, calls_address);
    bool counted = calls && vmg_fetch(s, calls, 8, &calls);
    vmg_json_open(s, NULL, "{");
    vmg_json_word(s, "address", thread);
    vmg_json_count(s, "thread_id", thread_id);
    vmg_json_optional(s, "calls", counted, (long long)calls);
    vmg_json_bool(s, "lost_depth", stopped == 2);
    vmg_begin_list(s, "stopped_at");
    if (stopped && thread_id == vmg_thread_id(s) &&
        vmg_read_members(s, "a recording", thread + offsetof(vmg_thread_record, current),
                         &current.event, sizeof current.event))
        vmg_list_event(s, &current, false);
    vmg_end_list(s);
    vmg_json_close(s, "}");
}

/* Also checks a list of events in `text`, and a selection in `name`, before GDB writes them. */
void vmg_list_recorder(vmg_session *s) {
    char message[768];
    vmg_text mistake = VMG_TEXT(message);
    call_selection checked;
    unsigned kinds;
    if (!parse_kinds(s, &kinds))
        return;
    if (!vmg_parse_selection(s->request->name, &checked, &mistake)) {
        vmg_refuse(s, "Bad selection: %s.", message);
        return;
    }
    bool has_runtime = vmg_open_runtime(s, (unsigned)s->request->runtime);
    /* Settings are written before the program starts, when its decoder may still refuse it. */
    bool is_described = has_runtime || s->machine->decoder.start;
    s->refused = false;
    vmg_begin_document(s);
    vmg_json_number(s, "kinds", kinds);
    vmg_json_address(s, "address", is_described ? vmg_recorder_address(s) : 0);
    if (!has_runtime || vmg_wants(s, VMG_NO_PROCESS | VMG_NO_SLOTS))
        return;
    vmg_select_requested_engine(s, false);
    s->thread = s->request->thread;
    vmg_begin_list(s, "threads");
    for (record_cursor threads = {0}; vmg_next_thread_record(s, &threads);)
        json_thread(s, threads.record);
    vmg_end_list(s);
}
