/* The objects that threads are working on: those whose addresses are in their registers. */
#include "heap/heap.h"

/* From a container's own code down to the bottom of realloc. */
enum { WORKING_CALLS = 8 };

struct held_words {
    size_t count;
    vmg_word words[];
};

static struct held_words *gather_registers(vmg_session *s) {
    ARRAY_OF(vmg_word) found = {NULL, 0};
    long long selected = s->thread;
    vmg_answer thread;
    vmg_native_frame frame;
    vmg_word word;
    for (s->thread = 0; s->thread < MAX_THREADS &&
                        vmg_ask(s, VMG_ASK_THREAD, (vmg_word)s->thread, 0, NULL, &thread);
         s->thread++)
        for (unsigned level = 0; level < WORKING_CALLS && vmg_native_frame_at(s, level, &frame);
             level++)
            for (unsigned number = 0; number < GENERAL_REGISTERS; number++)
                if (vmg_machine_register(s, level, number, &word))
                    PUSH(found) = word;
    s->thread = selected;
    struct held_words *held = xmalloc(sizeof *held + found.count * sizeof(vmg_word));
    for (held->count = 0; held->count < found.count; held->count++)
        held->words[held->count] = found.items[held->count];
    vmg_sort(held->words, held->count, sizeof(vmg_word), vmg_by_first_word, NULL);
    free(found.items);
    return held;
}

bool vmg_is_in_hand(vmg_session *s, vmg_word address) {
    if (!s->heap->in_hand)
        s->heap->in_hand = gather_registers(s);
    const struct held_words *held = s->heap->in_hand;
    size_t below = vmg_count_up_to(held->words, held->count, sizeof(vmg_word), address);
    return below && held->words[below - 1] == address;
}
