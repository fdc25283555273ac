/* Which thread runs each state. A subinterpreter's state names the thread that made it, but any
 * thread may borrow it, from within any other. So states are told apart by the C stack that they
 * are on. A pthread_t is the top of its thread's stack, except that the first thread's stack is
 * above them all. */
#include "threads.h"

static void add(cpy_nesting *nesting, vmg_word address, vmg_word thread, bool is_top) {
    if (nesting->count < nesting->capacity)
        nesting->landmarks[nesting->count] = (cpy_landmark){address, thread, is_top, 0};
    nesting->count++;
}

/* Of two tops at one address, the main interpreter's must be the lower: the other may be stale. */
static void add_state(vmg_reader *r, cpy_nesting *nesting, vmg_word thread, bool is_main) {
    vmg_word position = cpy_stack_position(r, thread);
    vmg_word handle = cpy_get(r, thread, CPY_THREAD_HANDLE);
    if (position)
        add(nesting, position, thread, false);
    if (is_main && (position || cpy_get(r, thread, CPY_THREAD_ATTACHMENTS)))
        add(nesting, handle > position ? handle : ~0ULL, thread, true);
    else if (position && handle > position)
        add(nesting, handle + 1, thread, true);
}

static void gather(vmg_reader *r, cpy_nesting *nesting) {
    vmg_word oldest = cpy_runtime_field(r, CPY_RUNTIME_MAIN);
    nesting->count = 0;
    for (vmg_list interpreters = cpy_interpreters(r); vmg_list_next(&interpreters);)
        for (vmg_list threads = cpy_threads(r, interpreters.node); vmg_list_next(&threads);)
            add_state(r, nesting, threads.node, interpreters.node == oldest);
}

/* Shell's method, which needs neither memory nor recursion. */
static void sort(cpy_landmark *all, size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < count; i++) {
            cpy_landmark moved = all[i];
            size_t at = i;
            for (; at >= gap && all[at - gap].address > moved.address; at -= gap)
                all[at] = all[at - gap];
            all[at] = moved;
        }
    }
}

void cpy_survey_nesting(vmg_session *s, cpy_nesting *nesting) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    if (cpy_runtime_field(&r, CPY_RUNTIME_INTERPRETERS) == cpy_runtime_field(&r, CPY_RUNTIME_MAIN))
        return;
    gather(&r, nesting);
    cpy_landmark *room =
        nesting->count > nesting->capacity ? vmg_scratch(s, nesting->count * sizeof *room) : NULL;
    if (room) {
        *nesting = (cpy_nesting){room, 0, nesting->count};
        gather(&r, nesting);
    }
    if (nesting->count > nesting->capacity) {
        vmg_note(s, "there are too many threads to find which of them run subinterpreters");
        nesting->count = 0;
    }
    sort(nesting->landmarks, nesting->count);
}

static size_t first_at(const cpy_nesting *nesting, vmg_word address) {
    size_t first = 0;
    for (size_t span = nesting->count; span;) {
        bool is_below = nesting->landmarks[first + span / 2].address < address;
        first += is_below ? span / 2 + 1 : 0;
        span = is_below ? (span - 1) / 2 : span / 2;
    }
    return first;
}

vmg_word cpy_next_nested(vmg_reader *r, cpy_nesting *nesting, vmg_word thread, vmg_word *host) {
    cpy_landmark *all = nesting->landmarks;
    if (!nesting->count)
        return thread;
    size_t low = first_at(nesting, cpy_stack_position(r, thread));
    size_t top = low;
    if (low == nesting->count || all[low].is_top || all[low].thread != thread)
        return thread;
    while (low && !all[low - 1].is_top)
        low--;
    while (top < nesting->count && !all[top].is_top)
        top++;
    size_t next = low + all[low].given++;
    thread = next < top ? all[next].thread : thread;
    *host = top < nesting->count ? all[top].thread : thread;
    return thread;
}
