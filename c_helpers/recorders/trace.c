/* The flight recorder's full path: selection, timestamps, snapshots, watched words and streaming.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>

#include "recorders/recorder.h"

static bool is_selected(local *self, const vmg_event *event) {
    bool is_call = CALL_EVENTS >> event->kind & 1;
    bool selected = !self->selection.count;
    for (unsigned i = 0; i < self->selection.count; i++) {
        const call_rule *rule = &self->selection.rules[i];
        if (!*rule->name)
            selected |= event->call >= rule->first && event->call <= rule->last;
        else if (is_call && event->call + rule->count >= self->selected_until &&
                 vmg_matches(self, (uintptr_t)(rule->is_site ? event->a : event->procedure),
                             rule->is_site) >>
                         i &
                     1)
            self->selected_until = event->call + rule->count + 1;
    }
    return selected || event->call < self->selected_until;
}

static bool has_ring(vmg_thread_record *thread) {
    if (!thread->ring) {
        thread->ring_mask = vmg_configuration.ring_events - 1;
        vmg_ring_mask_ = thread->ring_mask * sizeof(vmg_event);
        thread->ring = (uintptr_t)vmg_take_store(vmg_configuration.ring_events * sizeof(vmg_event));
    }
    return thread->ring != 0;
}

static void take_snapshot(local *self, vmg_event_extra *extra) {
    vmg_session *s = vmg_introspect(self, true);
    vmg_slot slot;
    for (unsigned i = 0; s && i < VMG_SNAPSHOT_REGISTERS && vmg_register_at(s, i, true, &slot);
         i++) {
        extra->registers[i] = slot.word;
        extra->known |= (uint64_t)(!slot.missing && !(slot.flags & VMG_SLOT_IS_GUESS)) << i;
    }
}

static void store(vmg_thread_record *thread, vmg_event *event, vmg_event_extra *extra) {
    uint64_t commit;
    if (extra && !thread->extras)
        thread->extras = (uintptr_t)vmg_take_store((size_t)(thread->ring_mask + 1) * sizeof *extra);
    vmg_event *slot = vmg_claim_(thread, &commit);
    *slot = *event;
    if (extra && thread->extras) {
        extra->commit = commit;
        ((vmg_event_extra *)(uintptr_t)thread->extras)[(commit - 1) & thread->ring_mask] = *extra;
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    event->commit = slot->commit = commit;
}

static void stream_event(local *self, int fd, const vmg_event *event,
                         const vmg_event_extra *extra) {
    vmg_session *s = vmg_introspect(self, true);
    if (!s)
        return;
    self->workspace->fd = vmg_is_the_stream(fd) ? fd : -1;
    if (self->record->number > 1)
        vmg_say(s, "[recording %llu] ", (vmg_word)self->record->number);
    traced_event traced = {*event, *extra, event->commit - 1,
                           vmg_track_depth(&self->stream_depth, event)};
    vmg_list_event(s, &traced, true);
    if (event->kind == VMG_EVENT_CHOICE && self->switches & VMG_SHOW_CHOICES)
        vmg_list_choices(s);
    vmg_finish(s);
    if (s->aborted) {
        vmg_complain("cannot write the stream, which ends here: %s", strerror(errno));
        vmg_trace_stream(-1);
    }
}

void vmg_trace_event(local *self, vmg_event *event, const char *text) {
    if (!is_selected(self, event) || !(self->traced >> event->kind & 1) || !has_ring(self->record))
        return;
    int fd = __atomic_load_n(&vmg_configuration.stream_fd, __ATOMIC_RELAXED);
    if (event->kind == VMG_EVENT_HEAP) {
        const uintptr_t *cell = (const uintptr_t *)(uintptr_t)event->a;
        event->c = event->b >= 1 ? cell[0] : 0;
        event->d = event->b >= 2 ? cell[1] : 0;
    }
    if (!text && fd < 0 && !(self->switches & (VMG_TIME | VMG_SNAPSHOTS))) {
        store(self->record, event, NULL);
        return;
    }
    vmg_event_extra extra = {.time = self->switches & VMG_TIME ? vmg_clock_() : 0};
    COPY(extra.text, text ? text : "");
    if (self->switches & VMG_SNAPSHOTS)
        take_snapshot(self, &extra);
    store(self->record, event, &extra);
    if (fd >= 0)
        stream_event(self, fd, event, &extra);
}

void vmg_log_watches(local *self, const vmg_event *cause) {
    for (unsigned i = 0; i < VMG_WATCHES; i++) {
        uintptr_t address = LOAD(vmg_recorder_.watches[i].address);
        uint64_t size = vmg_recorder_.watches[i].size;
        uintptr_t value = 0;
        if (!address || size > sizeof value ||
            !vmg_peek(address,
                      (char *)&value +
                          (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof value - size : 0),
                      (size_t)size))
            continue;
        uintptr_t old = __atomic_exchange_n(SHARED_WORD(vmg_recorder_.watches[i].value), value,
                                            __ATOMIC_RELAXED);
        /* A change is noticed at the next event, but was made during the call before it. */
        vmg_event change = {
            0,   VMG_EVENT_WATCH, cause->call - (CALL_EVENTS >> cause->kind & 1), 0, address,
            old, value,           vmg_recorder_.watches[i].type << 8 | size};
        if (old != value)
            vmg_trace_event(self, &change, NULL);
    }
}
