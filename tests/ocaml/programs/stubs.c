/* The C half of the test programs. */
#define _POSIX_C_SOURCE 200809L
#define CAML_INTERNALS
#define CAML_NAME_SPACE
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/signals.h>
#include <signal.h>
#include <unistd.h>

#ifndef UNPREPARED
#include "vmglass.h"
#endif

value caml_get_current_callstack(value most_frames); /* Printexc.get_callstack */

void stopped(void);
value probe_stop(value unit);
value probe_stop_noalloc(value unit);
value probe_call_back(value closure, value argument);
value probe_fail(value unit);
value probe_record_signal(value unit);
value probe_request_collection(value unit);
value probe_block(value unit);
value probe_crash(value unit);
value probe_use_stack(value unit);
value probe_install_crash_handler(value unit);

/* Where the tests put their breakpoint. */
__attribute__((noinline)) void stopped(void) {
    __asm__ volatile("" ::: "memory");
}

static void print_callstack(void) {
    value frames = caml_get_current_callstack(Val_long(1000000));
    caml_callback(*caml_named_value("print_callstack"), frames);
}

value probe_stop(value unit) {
    print_callstack();
    stopped();
    return unit;
}

value probe_stop_noalloc(value unit) {
    stopped();
    return unit;
}

value probe_call_back(value closure, value argument) {
    CAMLparam2(closure, argument);
    CAMLreturn(caml_callback(closure, argument));
}

value probe_fail(value unit) {
    (void)unit;
    caml_raise_not_found();
}

/* Each of these two sends the next allocation to the collector. */
value probe_record_signal(value unit) {
    caml_record_signal(SIGUSR1);
    return unit;
}

value probe_request_collection(value unit) {
    caml_request_minor_gc();
    return unit;
}

value probe_block(value unit) {
    (void)unit;
    print_callstack();
    caml_enter_blocking_section();
    for (;;)
        pause();
}

value probe_crash(value unit) {
    print_callstack();
    raise(SIGABRT);
    return unit;
}

/* The runtime turns an overflow into an exception only in OCaml code. */
value probe_use_stack(value unit) {
    volatile value room[256];
    room[0] = unit;
    return room[0];
}

value probe_install_crash_handler(value unit) {
#ifndef UNPREPARED
    vmg_install_crash_handler(STDERR_FILENO);
#endif
    return unit;
}
