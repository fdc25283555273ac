/* The C half of the programs for heaps and locks: roots of each kind, and stubs' usual mistakes. */
#define _POSIX_C_SOURCE 200809L
#define CAML_NAME_SPACE
#include <caml/alloc.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/signals.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

value caml_gc_stat(value unit);
value caml_gc_minor(value unit);
void stopped(void);
value heap_keep(value plain, value generational);
value heap_show(value name, value block);
value heap_count_and_stop(value unit);
value heap_pause(value unit);
value heap_sleep_and_stop(value unit);
value heap_stop_outside(value unit);
value heap_hide(value block);
value heap_unhide(value unit);
value heap_pair_without_roots(value text);
value heap_store_without_barrier(value old, value young);
value heap_set_root_without_barrier(value young);
value heap_overflow(value bytes, value excess);
value heap_return_without_camlreturn(value block);

value plain_root = Val_unit, generational_root = Val_unit;
static value hidden;

value heap_keep(value plain, value generational) {
    plain_root = plain;
    generational_root = generational;
    caml_register_global_root(&plain_root);
    caml_register_generational_global_root(&generational_root);
    return Val_unit;
}

value heap_show(value name, value block) {
    printf("address\t%s\t%#lx\n", String_val(name), (unsigned long)block);
    fflush(stdout);
    return Val_unit;
}

value heap_count_and_stop(value local) {
    enum { LIVE_WORDS = 7, LIVE_BLOCKS };
    CAMLparam1(local);
    value stat = caml_gc_stat(Val_unit);
    printf("stat\t%ld\t%ld\n", Long_val(Field(stat, LIVE_BLOCKS)),
           Long_val(Field(stat, LIVE_WORDS)));
    fflush(stdout);
    stopped();
    CAMLreturn(Val_unit);
}

value heap_pause(value unit) {
    stopped();
    return unit;
}

/* Without the runtime lock, every other thread comes to rest. */
value heap_sleep_and_stop(value unit) {
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    stopped();
    return unit;
}

value heap_stop_outside(value unit) {
    caml_enter_blocking_section();
    stopped();
    caml_leave_blocking_section();
    return unit;
}

value heap_hide(value block) {
    hidden = block;
    return Val_unit;
}

value heap_unhide(value unit) {
    (void)unit;
    return hidden;
}

value heap_pair_without_roots(value text) {
    caml_gc_minor(Val_unit);
    value pair = caml_alloc_small(2, 0);
    Field(pair, 0) = text;
    Field(pair, 1) = Val_int(1);
    return pair;
}

value heap_store_without_barrier(value old, value young) {
    Field(old, 1) = young;
    return Val_unit;
}

value heap_set_root_without_barrier(value young) {
    generational_root = young;
    return Val_unit;
}

value heap_overflow(value bytes, value excess) {
    memset(Bytes_val(bytes), 'A', caml_string_length(bytes) + (size_t)Long_val(excess));
    return Val_unit;
}

value heap_return_without_camlreturn(value block) {
    CAMLparam1(block);
    return block;
}
