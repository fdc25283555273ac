/* Decides inside the target where to stop, which is thousands of times quicker than asking GDB.
 *
 * Each `vm break` is an ordinary GDB breakpoint on an empty function of its own, so conditions,
 * counts and commands need nothing from us. */
#include "recorders/recorder.h"

#define EACH_STOP(X)                                                                               \
    X(0)                                                                                           \
    X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)
/* Their bodies differ, or the compiler and the linker would merge them. */
#define DEFINE_STOP(n)                                                                             \
    __attribute__((noinline, visibility("protected"))) void vmg_stop_##n(void);                    \
    void vmg_stop_##n(void) {                                                                      \
        __asm__ volatile("" : : "r"(n) : "memory");                                                \
    }
#define NAME_STOP(n) vmg_stop_##n,

EACH_STOP(DEFINE_STOP)
static void (*const stop_functions[VMG_BREAKS + 2])(void) = {EACH_STOP(NAME_STOP)};

void vmg_publish_stop_functions(void) {
    for (unsigned i = 0; i < LENGTH(stop_functions); i++)
        vmg_recorder_.stop_functions[i] = (uintptr_t)stop_functions[i];
}

static void stop(local *self, const vmg_event *event, unsigned index) {
    self->record->current = *event;
    self->record->stopped =
        1 + (index == VMG_BREAKS ? &self->step_depth : &self->scope_depth)->lost;
    stop_functions[index]();
    self->record->stopped = 0;
}

static bool ends_step(local *self, const vmg_event *event) {
    const vmg_recorder *r = &vmg_recorder_;
    if (!r->step_mode || r->step_thread != self->record->thread_id)
        return false;
    long long depth = vmg_track_depth(&self->step_depth, event);
    bool lost = self->step_depth.lost;
    bool is_port = PORT_EVENTS >> event->kind & 1;
    switch (r->step_mode) {
    case VMG_STEP_ANY:
        return is_port || !(r->emitted_kinds & CALL_EVENTS);
    case VMG_STEP_TO_DEPTH:
        return is_port && (lost || depth <= (long long)r->step_argument);
    case VMG_STEP_OUT:
        return lost || (LEAVING_EVENTS >> event->kind & 1 && depth <= (long long)r->step_argument);
    default:
        /* Only a redo or a cut that reaches past all the choice points made since can matter. */
        return lost || (event->kind == VMG_EVENT_CUT && !self->step_depth.count);
    }
}

static bool ends_scope(local *self, const vmg_event *event) {
    const vmg_recorder *r = &vmg_recorder_;
    if (r->scope_thread != self->record->thread_id)
        return false;
    if (self->scope_serial != r->scope_serial)
        clear(&self->scope_depth);
    self->scope_serial = r->scope_serial;
    long long depth = vmg_track_depth(&self->scope_depth, event);
    return self->scope_depth.lost ||
           ((LEAVING_EVENTS | VMG_EVENT_BIT(TAIL_CALL)) >> event->kind & 1 &&
            depth <= (long long)r->scope_depth);
}

void vmg_stop_if_asked(local *self, const vmg_event *event) {
    if (ends_scope(self, event))
        stop(self, event, VMG_BREAKS + 1);
    uintptr_t generation = LOAD(vmg_recorder_.generation);
    if (ends_step(self, event))
        stop(self, event, VMG_BREAKS);
    /* The user has seen this event once GDB has stopped and changed a setting. */
    for (unsigned i = 0; i < VMG_BREAKS && generation == LOAD(vmg_recorder_.generation); i++) {
        const vmg_break *b = &vmg_recorder_.breaks[i];
        if (b->kinds >> event->kind & 1 && (!b->call || b->call == event->call) &&
            (!*b->procedure ||
             vmg_matches(self, (uintptr_t)event->procedure, false) >> (MAX_RULES + i) & 1))
            stop(self, event, i);
    }
}
