/* Ties engines to threads. */
#include "machine/machine.h"

enum { USUAL_STACK = 8 << 20, FEW_THREADS = 8 };
/* The first two are in the order of a VMG_ASK_THREAD's answer. */
enum { THREAD_ID, THREAD_HANDLE, THREAD_SP };

typedef struct thread_key {
    vmg_word key;
    long long thread;
} thread_key;

static const item *thread_local(const vmg_session *s) {
    const item *table = s->described->first[VMG_ITEM_ENGINES];
    return table ? vmg_part(table, VMG_PART_THREAD_LOCAL) : NULL;
}

static bool ask_about(vmg_session *s, long long thread, vmg_answer *answer) {
    clear(answer);
    return thread >= 0 && vmg_ask(s, VMG_ASK_THREAD, (vmg_word)thread, 0, NULL, answer);
}

static bool has_thread(vmg_session *s, long long thread) {
    vmg_answer answer;
    return ask_about(s, thread, &answer) &&
           (thread < MAX_THREADS ||
            vmg_problem(s, 0, "threads past the limit of %d were not looked at", MAX_THREADS));
}

/* 0 if unknown. */
static vmg_word fact_of(vmg_session *s, long long thread, unsigned which) {
    vmg_answer answer;
    if (which != THREAD_SP)
        return ask_about(s, thread, &answer) ? answer.number[which] : 0;
    return vmg_ask_thread(s, thread, VMG_ASK_NATIVE_FRAME, 0, 0, NULL, &answer) ? answer.number[1]
                                                                                : 0;
}

/* Without one, tying every engine to its thread would cost the square of their number. */
static const thread_index *index_by(vmg_session *s, unsigned which) {
    thread_index *index = &s->machine->now.threads[which];
    if (index->was_tried)
        return index;
    index->was_tried = true;
    size_t count = 0;
    while (has_thread(s, (long long)count))
        count++;
    index->keys = count > FEW_THREADS ? vmg_scratch(s, count * sizeof *index->keys) : NULL;
    index->count = count;
    for (size_t i = 0; index->keys && i < count; i++)
        index->keys[i] = (thread_key){fact_of(s, (long long)i, which), (long long)i};
    vmg_sort(index->keys, index->keys ? count : 0, sizeof *index->keys, vmg_by_first_word, NULL);
    return index;
}

/* The thread with the greatest key that is at most `key`; or one whose key is 0. */
static thread_key nearest(vmg_session *s, unsigned which, vmg_word key) {
    const thread_index *index = index_by(s, which);
    thread_key best = {0, -1};
    if (index->keys) {
        size_t below = vmg_count_up_to(index->keys, index->count, sizeof best, key);
        return below ? index->keys[below - 1] : best;
    }
    for (long long thread = 0; thread < (long long)index->count; thread++) {
        vmg_word other = fact_of(s, thread, which);
        if (other > best.key && other <= key)
            best = (thread_key){other, thread};
    }
    return best;
}

/* A guard page or a gap lies between any two stacks. */
static bool is_one_stack(vmg_session *s, vmg_word low, vmg_word high) {
    vmg_word byte;
    if (high - low <= USUAL_STACK)
        return true;
    /* After an overflow, the stack pointer is itself in the guard. */
    for (low += USUAL_STACK / 2; low < high; low += VMG_PAGE_SIZE)
        if (!vmg_read_unsigned(s, low, 1, &byte))
            return false;
    return true;
}

/* C stacks grow down, so an address in use is just above its own thread's stack pointer. */
static long long thread_with_stack(vmg_session *s, vmg_word address) {
    thread_key below = address ? nearest(s, THREAD_SP, address) : (thread_key){0, -1};
    return below.key && is_one_stack(s, below.key, address) ? below.thread : -1;
}

static long long thread_with(vmg_session *s, unsigned which, vmg_word key) {
    thread_key found = key ? nearest(s, which, key) : (thread_key){0, -1};
    return found.key == key ? found.thread : -1;
}

/* False if the thread has no such variable, as in a stripped program. */
static bool read_thread_local(vmg_session *s, long long thread, vmg_word *engine) {
    vmg_answer answer;
    if (!thread_local(s) ||
        !vmg_ask_thread(s, thread, VMG_ASK_SYMBOL_NAMED, 0, 0, thread_local(s)->name, &answer))
        return false;
    vmg_fetch_word(s, answer.number[0], engine);
    return true;
}

bool vmg_runs_on(vmg_session *s, const vmg_engine *engine, long long thread) {
    vmg_answer answer;
    vmg_word own;
    if (engine->is_suspended || !ask_about(s, thread, &answer))
        return false;
    if ((engine->thread_id && engine->thread_id == answer.number[THREAD_ID]) ||
        (engine->thread_handle && engine->thread_handle == answer.number[THREAD_HANDLE]))
        return true;
    if (read_thread_local(s, thread, &own))
        return own == engine->address;
    /* Asked last, since it needs every thread's stack pointer. */
    return engine->thread_stack && fact_of(s, thread, THREAD_SP) <= engine->thread_stack &&
           thread_with_stack(s, engine->thread_stack) == thread;
}

static long long thread_of(vmg_session *s, const vmg_engine *engine) {
    long long thread = thread_with(s, THREAD_ID, engine->thread_id);
    if (thread < 0)
        thread = thread_with(s, THREAD_HANDLE, engine->thread_handle);
    if (thread >= 0 || !thread_local(s))
        return thread >= 0 ? thread : thread_with_stack(s, engine->thread_stack);
    while (has_thread(s, ++thread))
        if (vmg_runs_on(s, engine, thread))
            return thread;
    return -1;
}

void vmg_find_thread(vmg_session *s) {
    selection *selected = vmg_selection(s);
    const vmg_engine *engine = &selected->engine;
    s->thread = s->request->thread;
    selected->thread_is_assumed = !engine->is_suspended && !engine->thread_id &&
                                  !engine->thread_handle && !engine->thread_stack &&
                                  !thread_local(s) && selected->number == 0;
    if (selected->thread_is_assumed && s->described->first[VMG_ITEM_OBJECT] && has_thread(s, 1) &&
        !s->machine->decoder.engines)
        vmg_note(s,
                 "the description ties the engine to no thread, so it is taken to be this one's");
    if (!selected->thread_is_assumed && !vmg_runs_on(s, engine, s->thread))
        s->thread = engine->is_suspended ? -1 : thread_of(s, engine);
}

void vmg_on_thread_of(vmg_session *s, const vmg_engine *engine,
                      void (*look)(vmg_session *, void *context), void *context) {
    long long selected = s->thread;
    s->thread = engine->is_suspended ? -1 : thread_of(s, engine);
    look(s, context);
    s->thread = selected;
}

vmg_word vmg_thread_id(vmg_session *s) {
    return fact_of(s, s->thread, THREAD_ID);
}

vmg_word vmg_thread_number(vmg_session *s) {
    vmg_answer answer;
    return ask_about(s, s->thread, &answer) ? answer.number[2] : 0;
}
