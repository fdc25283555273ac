/* The events in a thread's ring. */
#include "recordings/recordings.h"

enum { LONGEST_RING = 1 << 24 };

static bool read_event(vmg_session *s, ring *r, vmg_word sequence, traced_event *traced) {
    vmg_word at = r->events + (sequence & r->mask) * sizeof(vmg_event);
    vmg_word extra = r->extras + (sequence & r->mask) * sizeof(vmg_event_extra);
    clear(traced);
    traced->sequence = sequence;
    vmg_reader reader = vmg_reading(s, "the rest of a thread's trace");
    if (!vmg_read_members(s, reader.what, at, &traced->event, sizeof traced->event))
        return false;
    if (traced->event.commit != sequence + 1 || traced->event.kind >= VMG_EVENT_KINDS)
        traced->event = (vmg_event){.kind = VMG_EVENT_KINDS};
    else if (r->extras && vmg_member(s, extra, 0) == sequence + 1 &&
             vmg_read_members(s, reader.what, extra, &traced->extra,
                              offsetof(vmg_event_extra, text)))
        vmg_get_bytes(&reader, extra + offsetof(vmg_event_extra, text), traced->extra.text,
                      sizeof traced->extra.text - 1);
    traced->depth = vmg_track_depth(&r->depths, &traced->event);
    return !vmg_halted(s);
}

/* A torn record could be of any kind. */
bool vmg_next_event(vmg_session *s, ring *r, traced_event *traced) {
    while (r->next < r->end && read_event(s, r, r->next++, traced)) {
        const vmg_event *event = &traced->event;
        r->shallowest = traced->depth < r->shallowest ? traced->depth : r->shallowest;
        traced->depth -= r->shallowest;
        if (event->kind == VMG_EVENT_KINDS ||
            (r->kinds >> event->kind & 1 && vmg_is_named(s, event->procedure, s->request->name)))
            return true;
    }
    return false;
}

bool vmg_open_ring(vmg_session *s, vmg_word thread, unsigned kinds, ring *r) {
    traced_event traced;
    *r = (ring){.events = FIELD(s, thread, vmg_thread_record, ring), .kinds = kinds};
    r->extras = FIELD(s, thread, vmg_thread_record, extras);
    r->mask = FIELD(s, thread, vmg_thread_record, ring_mask);
    r->first = FIELD(s, thread, vmg_thread_record, first_sequence);
    r->end = FIELD(s, thread, vmg_thread_record, next_sequence);
    if (!r->events || r->first == r->end)
        return false;
    if (r->mask >= LONGEST_RING || r->mask & (r->mask + 1) || r->first > r->end)
        return vmg_problem(s, thread, "the ring of a thread's recording has impossible bounds");
    r->overwritten = r->end - r->first > r->mask + 1 ? r->end - r->first - r->mask - 1 : 0;
    r->next = r->first += r->overwritten;
    while (vmg_next_event(s, r, &traced))
        r->matching++;
    r->next = r->first;
    clear(&r->depths);
    return true;
}

bool vmg_select_engine_of(vmg_session *s, vmg_word thread_id) {
    for (long long number = 0; thread_id && vmg_select_running_engine(s, number); number++)
        if (vmg_selection(s)->engine.thread_id == thread_id || vmg_thread_id(s) == thread_id)
            return true;
    if (!vmg_select_running_engine(s, 0))
        vmg_select_engine(s, 0);
    return false;
}
