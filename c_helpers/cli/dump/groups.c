/* Finds the stacks that are alike, so that each is shown once. */
#include "cli/dump/sections.h"

enum { FOLLOWERS_NAMED = 6 };

typedef struct keyed {
    vmg_word key;
    size_t index;
} keyed;

static int by_key_then_index(const void *one, const void *other) {
    const keyed *a = one;
    const keyed *b = other;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

void vmg_group(member *members, size_t count) {
    keyed *sorted = xcalloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (keyed){members[i].key, i};
    qsort(sorted, count, sizeof *sorted, by_key_then_index);
    for (size_t i = 1, leader = 0; i < count; i++) {
        if (!sorted[i].key || sorted[i].key != sorted[leader].key) {
            leader = i;
            continue;
        }
        members[sorted[i - 1].index].next = sorted[i].index;
        members[sorted[i].index].is_follower = true;
        members[sorted[leader].index].followers++;
    }
    free(sorted);
}

static vmg_word mix(vmg_word key, vmg_word word) {
    key = (key ^ word) * 0x9e3779b97f4a7c15ULL;
    return key ^ key >> 29;
}

static vmg_word mix_frame(vmg_word key, const vmg_frame *frame) {
    return mix(mix(key, vmg_fold_key(frame)), (uintptr_t)frame->note);
}

vmg_word vmg_key_of_engine(report *r) {
    vmg_session *s = r->session;
    const selection *selected = vmg_selection(s);
    vmg_word key = 1 + selected->engine.is_suspended;
    const vmg_frame *frame;
    visited seen;
    mixed_walk calls;
    walk choices;
    for (const char *letter = selected->engine.state; *letter; letter++)
        key = mix(key, (vmg_word)*letter);
    if (selected->is_idle || s->machine->decoder_missing)
        return key;
    vmg_start_walk(s, &calls.vm, vmg_stack_with_role(s, VMG_CALLS), &seen);
    for (vmg_start_mixing(s, &calls); (frame = vmg_next_mixed(s, &calls));)
        key = mix_frame(key, frame);
    vmg_start_walk(s, &choices, vmg_stack_with_role(s, VMG_CHOICES), &seen);
    while (vmg_walk_next(s, &choices))
        key = mix_frame(key, &choices.frame);
    return vmg_keep_findings(r) ? key : 0;
}

vmg_word vmg_key_of_thread(const report *r, size_t thread) {
    const vmg_native_frame *frame;
    vmg_word key = 1;
    for (vmg_word level = 0; level <= MAX_NATIVE_FRAMES &&
                             (frame = vmg_c_frame(r->view->stacks, (long long)thread, level));
         level++)
        key = mix(key, frame->pc);
    return key;
}

void vmg_show_followers(report *r, const member *members, size_t leader,
                        void (*name)(report *r, size_t index, const void *context),
                        const void *context) {
    size_t next = members[leader].next;
    if (!next)
        return;
    vmg_say(r->session, "%llu more with the same stack: ", (vmg_word)members[leader].followers);
    for (int named = 0; next && named < FOLLOWERS_NAMED; named++, next = members[next].next) {
        vmg_put(r->session, named ? ", " : "");
        name(r, next, context);
    }
    vmg_line(r->session, "%s (--all shows each)", next ? ", ..." : "");
}
