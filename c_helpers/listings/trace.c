/* vm trace, and the recorder's state for the commands that control it. */
#include "listings/recorded.h"

enum { USUAL_COUNT = 50, LONGEST_RING = 1 << 24 };

typedef struct ring {
    vmg_word events;
    vmg_word extras;
    vmg_word mask;
    vmg_word first;
    vmg_word end;
    vmg_word overwritten;
    unsigned kinds;
    depth_tracker depths;
} ring;

static bool open_ring(vmg_session *s, vmg_word thread, ring *r) {
    r->events = FIELD(s, thread, vmg_thread_record, ring);
    r->extras = FIELD(s, thread, vmg_thread_record, extras);
    r->mask = FIELD(s, thread, vmg_thread_record, ring_mask);
    r->first = FIELD(s, thread, vmg_thread_record, first_sequence);
    r->end = FIELD(s, thread, vmg_thread_record, next_sequence);
    if (!r->events || r->first == r->end)
        return false;
    if (r->mask >= LONGEST_RING || r->mask & (r->mask + 1) || r->first > r->end)
        return vmg_problem(s, thread, "the ring of a thread's recording has impossible bounds");
    r->overwritten = r->end - r->first > r->mask + 1 ? r->end - r->first - r->mask - 1 : 0;
    r->first += r->overwritten;
    return true;
}

static bool read_event(vmg_session *s, ring *r, vmg_word sequence, traced_event *traced) {
    vmg_word at = r->events + (sequence & r->mask) * sizeof(vmg_event);
    vmg_word extra = r->extras + (sequence & r->mask) * sizeof(vmg_event_extra);
    clear(traced);
    traced->sequence = sequence;
    if (!vmg_read_members(s, at, &traced->event, sizeof traced->event))
        return vmg_unreadable(s, at, "the rest of a thread's trace");
    if (traced->event.commit != sequence + 1 || traced->event.kind >= VMG_EVENT_KINDS)
        traced->event = (vmg_event){.kind = VMG_EVENT_KINDS};
    else if (r->extras && vmg_member(s, extra, 0) == sequence + 1 &&
             vmg_read_members(s, extra, &traced->extra, offsetof(vmg_event_extra, text)))
        vmg_read(s, extra + offsetof(vmg_event_extra, text), traced->extra.text,
                 sizeof traced->extra.text - 1);
    traced->depth = vmg_track_depth(&r->depths, &traced->event);
    return !vmg_halted(s);
}

/* A torn record could be of any kind. */
static bool passes(vmg_session *s, const ring *r, const vmg_event *event) {
    const char *name = s->request->name;
    return event->kind == VMG_EVENT_KINDS ||
           (r->kinds >> event->kind & 1 &&
            (!*name || vmg_name_match(name, vmg_label_at(s, event->procedure)->site.procedure)));
}

static void list_ring(vmg_session *s, ring *r, long long count) {
    traced_event traced;
    vmg_word matching = 0;
    long long shallowest = 0;
    clear(&r->depths);
    for (vmg_word i = r->first; i < r->end && read_event(s, r, i, &traced); i++) {
        matching += passes(s, r, &traced.event);
        shallowest = traced.depth < shallowest ? traced.depth : shallowest;
    }
    vmg_word wanted = count < 0 ? 0 - (vmg_word)count : (vmg_word)count;
    vmg_word left_out = count && wanted < matching ? matching - wanted : 0;
    vmg_word skip = count < 0 ? left_out : 0;
    vmg_word shown = matching - left_out;
    s->omitted += left_out;
    if (!vmg_json(s) && r->overwritten)
        vmg_line(s, "    ... %llu earlier events were overwritten", r->overwritten);
    if (!vmg_json(s) && !matching)
        vmg_line(s, "No recorded event matches.");
    if (!vmg_json(s) && skip)
        vmg_line(s, "    ... %llu earlier events left out (-all lists them)", skip);
    clear(&r->depths);
    for (vmg_word i = r->first; shown && i < r->end && read_event(s, r, i, &traced); i++) {
        if (!passes(s, r, &traced.event) || (skip && skip--))
            continue;
        traced.depth -= shallowest;
        vmg_list_event(s, &traced, vmg_wants(s, VMG_FULL));
        shown--;
    }
    vmg_show_omitted(s, count > 0 ? (size_t)left_out : 0);
}

static vmg_word selected_thread_id(vmg_session *s) {
    vmg_answer answer;
    return s->selected.thread >= 0 &&
                   vmg_ask(s, VMG_ASK_THREAD, (vmg_word)s->selected.thread, 0, NULL, &answer)
               ? answer.number[0]
               : 0;
}

/* Zone offsets in a thread's events are those of its engine. */
static bool select_engine_of(vmg_session *s, vmg_word thread_id) {
    for (long long number = 0;
         thread_id && vmg_select_engine(s, number) && !s->selected.engine.is_suspended; number++)
        if (selected_thread_id(s) == thread_id || s->selected.engine.thread_id == thread_id)
            return true;
    vmg_select_engine(s, 0);
    return false;
}

static void list_events(vmg_session *s, long long count, unsigned kinds) {
    vmg_word overwritten = 0;
    bool any = false;
    vmg_begin_list(s, "events");
    for (record_cursor threads = {0}; vmg_next_thread_record(s, &threads);) {
        ring r = {.kinds = kinds};
        vmg_word thread_id = FIELD(s, threads.record, vmg_thread_record, thread_id);
        bool has_engine = select_engine_of(s, thread_id);
        if ((s->request->engine >= 0 &&
             (!has_engine || s->selected.number != s->request->engine)) ||
            !open_ring(s, threads.record, &r))
            continue;
        s->recording = FIELD(s, threads.record, vmg_thread_record, number);
        if (threads.count > 1 && !vmg_json(s)) {
            vmg_say(s, "Recording %llu: %s", s->recording,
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
        vmg_line(s, FIELD(s, vmg_recorder_address(s), vmg_recorder, switches) & VMG_TRACE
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
    bool counted = calls && vmg_read_unsigned(s, calls, 8, &calls);
    vmg_json_open(s, NULL, "{");
    vmg_json_word(s, "address", thread);
    vmg_json_count(s, "thread_id", thread_id);
    vmg_json_optional(s, "calls", counted, (long long)calls);
    vmg_json_bool(s, "lost_depth", stopped == 2);
    vmg_begin_list(s, "stopped_at");
    if (stopped && thread_id == selected_thread_id(s) &&
        vmg_read_members(s, thread + offsetof(vmg_thread_record, current), &current.event,
                         sizeof current.event))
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
    bool is_described = has_runtime || s->runtime.decoder.start;
    s->refused = false;
    vmg_begin_document(s);
    vmg_json_number(s, "kinds", kinds);
    vmg_json_address(s, "address", is_described ? vmg_recorder_address(s) : 0);
    if (!has_runtime || vmg_wants(s, VMG_NO_PROCESS | VMG_NO_SLOTS))
        return;
    vmg_select_requested_engine(s, false);
    s->selected.thread = s->request->thread;
    vmg_begin_list(s, "threads");
    for (record_cursor threads = {0}; vmg_next_thread_record(s, &threads);)
        json_thread(s, threads.record);
    vmg_end_list(s);
}
