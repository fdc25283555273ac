/* hook_costs WHAT COUNT: does one thing COUNT times, for callgrind to count. */
#include <stdio.h>
#include <stdlib.h>

#include "vmglass_hooks.h"

static vmg_item items[] = {VMG_TAG_INTEGER("integer", 1, 1, 1)};
VMG_RUNTIME("costs", items);
VMG_DEFINE_HOOKS("costs", VMG_ALL_EVENTS, "cell");

/* Arguments are loaded from memory each time, so that no work can be moved out of the loop. */
#define LOOP(name, action)                                                                         \
    __attribute__((noinline)) static void name(long count) {                                       \
        for (long i = 0; i < count; i++) {                                                         \
            __asm__ volatile("" : : "r"(i) : "memory");                                            \
            action;                                                                                \
        }                                                                                          \
    }

FILE *sink;
uintptr_t procedure = 0x401230;
uintptr_t word = 48;

LOOP(nothing, (void)0)
LOOP(calls, VMG_HOOK_CALL(procedure, word))
LOOP(redos, VMG_HOOK_REDO(procedure, word, word))
LOOP(allocations, VMG_HOOK_ALLOCATION(0, word, procedure))
LOOP(exits, VMG_HOOK_PROCEED(procedure))
LOOP(fixed_allocations, VMG_HOOK_ALLOCATION(0, 48, procedure))
LOOP(prints, fprintf(sink, "%7ld %9ld  call %s from %s+%lu\n", i, i, "place/4", "queens/2",
                     (unsigned long)word))

int main(int argc, char **argv) {
    static void (*const loops[])(long) = {
        nothing, calls, redos, allocations, prints, exits, fixed_allocations};
    sink = fopen("/dev/null", "w");
    if (argc != 3 || !sink)
        return 2;
    loops[strtoul(argv[1], NULL, 10) % 7](strtol(argv[2], NULL, 10));
    return fclose(sink);
}
