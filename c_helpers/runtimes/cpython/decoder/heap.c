/* The objects that the cycle collector tracks, which include every function, generator and
 * coroutine. They are in its lists, except in a free-threaded build. */
#include "threads.h"

/* In a link, during a collection: the object has been set aside as unreachable. The incremental
 * collector of 3.14's first releases moves that mark up, and uses this bit in any link. */
#define UNREACHABLE_MARK 1ULL
#define FLAGS_IN_BACK_LINK 3ULL
#define LISTS (CPY_GENERATIONS + 1)

typedef struct heap_walk {
    cpy_visitor *visit;
    void *argument;
    vmg_word heads[LISTS]; /* oldest first */
    bool is_collecting;
} heap_walk;

static bool is_head(const heap_walk *walk, vmg_word node) {
    for (unsigned i = 0; i < LISTS; i++)
        if (node == walk->heads[i])
            return true;
    return false;
}

static vmg_word space_bit(const vmg_reader *r) {
    vmg_word release = cpy_number(r, CPY_RELEASE);
    return release >= 0x030e0000 && release < 0x030e0500;
}

static vmg_word link_of(vmg_reader *r, vmg_word node) {
    return cpy_get(r, node, CPY_GC_NEXT) & ~space_bit(r);
}

/* While two lists are joined, one leads to the other's head. */
static vmg_word next_object(vmg_reader *r, const void *walk, vmg_word node) {
    vmg_word link = link_of(r, node);
    return link & UNREACHABLE_MARK << space_bit(r) || is_head(walk, link) ? 0 : link;
}

/* A new object is linked from the last one before its own links and the head's are set. */
static bool is_being_tracked(vmg_reader *r, vmg_word head, vmg_word node) {
    vmg_word last = cpy_get(r, head + cpy_words(r, 1), CPY_GC_NEXT); /* _gc_prev */
    return cpy_is_gil_held(r->session) && last && link_of(r, last) == node;
}

static bool judge_end(vmg_reader *r, const heap_walk *walk, vmg_word head, vmg_word last) {
    vmg_word link = link_of(r, last);
    if (link == head || walk->is_collecting)
        return !r->failed;
    if (is_head(walk, link) && cpy_is_gil_held(r->session))
        vmg_note(r->session, "the collector's lists are being joined: objects may be listed twice");
    else
        cpy_require(r, !link && is_being_tracked(r, head, last));
    return cpy_complain(r, last, "the collector's list of objects is broken");
}

static bool visit_node(vmg_session *s, const heap_walk *walk, vmg_word node) {
    vmg_reader own = vmg_reading(s, "an object that the collector tracks");
    return walk->visit(&own, node + cpy_number(&own, CPY_GC_HEAD_SIZE), walk->argument);
}

/* Nodes that link back cannot be in a loop, so they need no scout, which would read the heap twice
 * more. Counts them, and returns whether more must be looked for. */
static bool visit_while_linked_back(vmg_session *s, const heap_walk *walk, vmg_word head,
                                    vmg_word *count, bool *is_wanted) {
    vmg_reader r = vmg_probing(s);
    vmg_word previous = head;
    for (vmg_word node = link_of(&r, head); node != head; ++*count) {
        vmg_word back = vmg_get_word(&r, node + cpy_words(&r, 1)) & ~FLAGS_IN_BACK_LINK;
        vmg_word next = link_of(&r, node);
        if (r.failed || back != previous || node & FLAGS_IN_BACK_LINK || is_head(walk, node) ||
            *count == VMG_LIST_LIMIT)
            return true;
        if (!(*is_wanted = visit_node(s, walk, node)))
            return false;
        previous = node;
        node = next;
    }
    return r.failed;
}

/* A collection also has lists whose heads are on the C stack. Straying into one is a loop. */
static bool visit_list(vmg_session *s, const heap_walk *walk, vmg_word head) {
    vmg_reader r = vmg_reading(s, "the collector's list of objects");
    vmg_reader quiet = vmg_probing(s);
    vmg_word visited = 0;
    bool is_wanted = true;
    if (!visit_while_linked_back(s, walk, head, &visited, &is_wanted))
        return is_wanted;
    vmg_list objects =
        vmg_list_from(walk->is_collecting ? &quiet : &r, next_object(&r, walk, head), 0);
    objects.follow = next_object;
    objects.context = walk;
    while (vmg_list_next(&objects))
        if (objects.count > visited && !visit_node(s, walk, objects.node))
            return false;
    if (quiet.failed && quiet.failed_at == objects.node)
        return vmg_unreadable(s, quiet.failed_at, r.what);
    return judge_end(&r, walk, head, objects.count ? objects.node : head);
}

static bool visit_interpreter(vmg_reader *r, heap_walk *walk, vmg_word interpreter) {
    vmg_word youngest = interpreter + cpy_number(r, CPY_INTERPRETER_GENERATIONS);
    if (!cpy_get(r, interpreter, CPY_INTERPRETER_THREADS) &&
        !cpy_get(r, interpreter, CPY_INTERPRETER_MODULES))
        return true; /* it is being made or deleted */
    walk->heads[0] = interpreter + cpy_number(r, CPY_INTERPRETER_FROZEN);
    for (unsigned age = 0; age < CPY_GENERATIONS; age++)
        walk->heads[CPY_GENERATIONS - age] = youngest + age * cpy_number(r, CPY_GENERATION_STRIDE);
    walk->is_collecting = cpy_get(r, interpreter, CPY_INTERPRETER_COLLECTING);
    if (walk->is_collecting)
        vmg_note(r->session,
                 "the collector is running: objects that it has set aside are not listed");
    if (cpy_has(r, CPY_THREAD_HEAPS))
        return cpy_visit_pages(r->session, interpreter, walk->visit, walk->argument);
    for (unsigned i = 0; i < LISTS; i++)
        if (!visit_list(r->session, walk, walk->heads[i]))
            return false;
    return true;
}

void cpy_visit_heap(vmg_session *s, cpy_visitor *visit, void *argument) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    heap_walk walk = {.visit = visit, .argument = argument};
    for (vmg_list interpreters = cpy_interpreters(&r); vmg_list_next(&interpreters);)
        if (!visit_interpreter(&r, &walk, interpreters.node))
            return;
}
