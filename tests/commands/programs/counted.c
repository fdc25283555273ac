/* Reports whatever its arguments say to the hooks, for tests that know the answer in advance:
 * "a KIND SIZE" allocates, "c NAME" calls, "r" returns, and "s" stops at checkpoint(). */
#include <stdlib.h>

#include "vmglass_hooks.h"

static vmg_item items[] = {VMG_TAG_INTEGER("integer", 1, 1, 1)};
VMG_RUNTIME("counted", items);
VMG_DEFINE_HOOKS("counted", VMG_ALL_EVENTS, "small", "large");

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : : "memory");
}

int main(int argc, char **argv) {
    uintptr_t calls[64] = {0};
    int depth = 0;
    for (int i = 1; i < argc; i++) {
        char action = argv[i][0];
        if (action == 'a' && i + 2 < argc) {
            VMG_HOOK_ALLOCATION(argv[i + 1][0] == '1', strtoull(argv[i + 2], NULL, 10),
                                calls[depth]);
            i += 2;
        } else if (action == 'c' && i + 1 < argc && depth < 63) {
            calls[++depth] = vmg_procedure(argv[++i], "some \"file\"", 7);
            VMG_HOOK_CALL(calls[depth], 0);
        } else if (action == 'r' && depth) {
            VMG_HOOK_PROCEED(calls[depth]);
            depth--;
        } else {
            checkpoint();
        }
    }
    return 0;
}
