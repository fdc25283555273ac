/* Where a hook goes when the inline code is not enough. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "recorders/recorder.h"

uint64_t vmg_clock_(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static __attribute__((noinline)) void trace_and_stop(local *self, vmg_event *event,
                                                     const char *text) {
    int saved_errno = errno;
    if (self->watching)
        vmg_log_watches(self, event);
    if (self->traced)
        vmg_trace_event(self, event, text);
    if (self->stopping >> event->kind & 1)
        vmg_stop_if_asked(self, event);
    errno = saved_errno;
}

static __attribute__((noinline)) void dispatch(unsigned kind, uintptr_t procedure, uintptr_t a,
                                               uintptr_t b, uintptr_t c) {
    local *self = vmg_enter();
    if (!self)
        return;
    if (self->profiled >> kind & 1)
        vmg_profile_event(self, kind, procedure, a, b);
    if (self->traced | self->stopping)
        trace_and_stop(self, &(vmg_event){0, kind, vmg_calls_, procedure, a, b, c, 0}, NULL);
    vmg_leave(self);
}

void vmg_event_slowly_(unsigned kind, uintptr_t procedure, uintptr_t a, uintptr_t b, uintptr_t c) {
    /* Kept this small so that running to a call number, and profiling, are quick. */
    local *self = vmg_local;
    if (self && self->generation == LOAD(vmg_recorder_.generation)) {
        if (vmg_calls_ < self->quiet_until)
            return;
        if (self->only_profiled >> kind & 1) {
            if (kind == VMG_EVENT_CALL)
                vmg_only_profile_call(self, procedure, a);
            else
                vmg_only_profile_leaving(self, procedure, kind);
            return;
        }
    }
    dispatch(kind, procedure, a, b, c);
}

void vmg_log_(const char *format, ...) {
    char text[sizeof(((vmg_event_extra *)0)->text)];
    local *self = vmg_enter();
    if (!self)
        return;
    int saved_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started on the line above */
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    errno = saved_errno;
    trace_and_stop(self, &(vmg_event){.kind = VMG_EVENT_LOG, .call = vmg_calls_}, text);
    vmg_leave(self);
}
