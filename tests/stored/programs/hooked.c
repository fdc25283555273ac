/* Compiled twice, with HALF as `first` and as `second`, and perhaps with two headers. */
#include <pthread.h>

#include "vmglass_hooks.h"

#ifndef HALF
#define HALF first
#endif

void first(uintptr_t procedure, unsigned n);
void second(uintptr_t procedure, unsigned n);

void HALF(uintptr_t procedure, unsigned n) {
    VMG_HOOK_CALL(procedure, 0);
    VMG_HOOK_PUSH(procedure, 64, n);
    VMG_HOOK_ALLOCATION(n % 2, n, procedure);
    VMG_HOOK_ALLOCATION(0, 48, 0);
    VMG_HOOK_CHOICE(procedure, 128, procedure, VMG_CHOICE_CATCH);
    VMG_HOOK_REDO(procedure, 128, n % 2 ? procedure : 0);
    if (n % 3)
        VMG_HOOK_SOFT_CUT(procedure, 128);
    VMG_HOOK_CUT(procedure, 128);
    VMG_HOOK_POP(procedure, 64);
    VMG_HOOK_PROCEED(procedure);
}

#ifdef MAIN
static vmg_item items[] = {VMG_TAG_INTEGER("integer", 1, 1, 1)};
VMG_RUNTIME("hooked", items);
VMG_DEFINE_HOOKS("hooked", VMG_ALL_EVENTS, "even", "odd");

static void *work(void *unused) {
    for (unsigned n = 0; n < 20; n++)
        (n % 4 < 2 ? first : second)(vmg_procedure(n % 5 ? "often" : "seldom", "", 0), n);
    return unused;
}

__attribute__((noinline)) void checkpoint(void) {
    __asm__ volatile("");
}

/* So many threads that the last take over the records and rings of the first. */
int main(void) {
    pthread_t thread;
    for (int i = 0; i < 40; i++)
        if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
            return 1;
    work(NULL);
    checkpoint();
    return 0;
}
#endif
