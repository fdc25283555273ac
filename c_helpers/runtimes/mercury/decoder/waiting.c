/* Finds the contexts that wait for a semaphore, a future or a parallel conjunction. Only what they
 * wait for points to them, so they are known by their looks in the collector's heap. */
#include "mercury.h"

/* The collector never takes less than a block at a time. */
enum { HEAP_PAGE = 4096, HEAP_BLOCK = 1 << 16, MOST_BLOCKS = 1 << 18, LOWEST_POINTER = 1 << 16 };
enum { KNOWN_BUCKETS = 1 << 12, MOST_ENGINES = 1 << 16 };
enum { SP_AFTER_ZONE = 2, NONDET_AFTER_ZONE = 3, ZONE_NAME = 1 };

typedef struct heap_search {
    vmg_session *session;
    mercury_context **known;
    vmg_word count; /* of those that are known, and those found */
    mercury_context **last;
} heap_search;

static mercury_context *new_context_node(heap_search *search, vmg_word address,
                                         mercury_context *next) {
    mercury_context *node = vmg_scratch(search->session, sizeof *node);
    if (node)
        *node = (mercury_context){address, next};
    return node;
}

static void know_context(heap_search *search, vmg_word address, bool counts) {
    mercury_context **bucket = &search->known[address / 16 % KNOWN_BUCKETS];
    mercury_context *node = address ? new_context_node(search, address, *bucket) : NULL;
    *bucket = node ? node : *bucket;
    search->count += node && counts;
}

static bool know_listed(vmg_session *s, vmg_word context, const char *state, void *search) {
    (void)s;
    (void)state;
    know_context(search, context, true);
    return true;
}

static void know_running(heap_search *search) {
    vmg_session *s = search->session;
    vmg_reader reader = vmg_reading(s, "a Mercury engine");
    vmg_word counter = vmg_constant(s, MERCURY_ENGINE_COUNT);
    vmg_word count = counter ? vmg_get_word(&reader, counter) : 1;
    for (vmg_word i = 0; i < count && i < MOST_ENGINES; i++) {
        vmg_word engine = counter
                              ? mercury_element(&reader, mercury_variable(s, MERCURY_ENGINES), i)
                              : vmg_constant(s, MERCURY_ENGINES);
        vmg_word pointer = engine + vmg_constant(s, MERCURY_ENGINE_CONTEXT);
        know_context(search, engine ? vmg_get_word(&reader, pointer) : 0, true);
        know_context(search, engine ? pointer + vmg_word_size(s) : 0, false);
    }
}

/* A parallel conjunction's contexts are counted only by a variable that strip hides. */
static vmg_word expected_contexts(vmg_session *s) {
    vmg_reader reader = vmg_reading(s, "the count of contexts");
    vmg_word counter = 0;
    if (!vmg_constant(s, MERCURY_ENGINE_COUNT))
        return mercury_variable(s, MERCURY_THREAD_COUNT) + 1;
    return vmg_symbol_named(s, "MR_num_outstanding_contexts", &counter)
               ? vmg_get_word(&reader, counter)
               : ~0ULL;
}

static bool zone_is_named(vmg_reader *probe, vmg_word zone, const char *wanted) {
    char name[24];
    vmg_text text = VMG_TEXT(name);
    return zone && vmg_get_string(probe, mercury_element(probe, zone, ZONE_NAME), &text) &&
           vmg_after(vmg_after(name, "small_") ? vmg_after(name, "small_") : name, wanted);
}

/* One that has finished has no mutables. */
static bool is_waiting_context(heap_search *search, vmg_word address) {
    vmg_session *s = search->session;
    vmg_reader probe = vmg_probing(s);
    if (!vmg_is_code(s, mercury_member(&probe, address, MERCURY_CONTEXT_RESUME)) ||
        !mercury_member(&probe, address, MERCURY_CONTEXT_MUTABLES))
        return false;
    for (const mercury_context *other = search->known[address / 16 % KNOWN_BUCKETS]; other;
         other = other->next)
        if (other->address == address)
            return false;
    vmg_word stacks = address + vmg_constant(s, MERCURY_CONTEXT_DET_ZONE);
    vmg_word zone = vmg_get_word(&probe, stacks);
    vmg_word sp = mercury_element(&probe, stacks, SP_AFTER_ZONE);
    vmg_word bounds = zone + vmg_constant(s, MERCURY_ZONE_BOTTOM);
    return zone_is_named(&probe, zone, "detstack") &&
           zone_is_named(&probe, mercury_element(&probe, stacks, NONDET_AFTER_ZONE),
                         "nondetstack") &&
           sp >= vmg_get_word(&probe, bounds) && sp <= mercury_element(&probe, bounds, 1) &&
           !probe.failed;
}

/* A context begins with its name, and then its size, which is 0 or 1. */
static void search_page(heap_search *search, vmg_word page) {
    vmg_session *s = search->session;
    vmg_word words[HEAP_PAGE / sizeof(uint32_t)];
    vmg_word size = vmg_word_size(s);
    vmg_reader probe = vmg_probing(s);
    if (!mercury_get_run(&probe, page, words, HEAP_PAGE / size))
        return;
    for (vmg_word i = 0; i < HEAP_PAGE / size; i += 2) {
        if (words[i] < LOWEST_POINTER || (uint32_t)words[i + 1] > 1 ||
            !is_waiting_context(search, page + i * size))
            continue;
        search->count++;
        if ((*search->last = new_context_node(search, page + i * size, NULL)))
            search->last = &(*search->last)->next;
    }
}

static bool is_mapped(vmg_session *s, vmg_word address) {
    vmg_reader probe = vmg_probing(s);
    vmg_get_word(&probe, address);
    return !probe.failed;
}

static void search_heap(heap_search *search, vmg_word expected) {
    vmg_session *s = search->session;
    vmg_word block = mercury_variable(s, MERCURY_GC_LOW) / HEAP_BLOCK * HEAP_BLOCK;
    vmg_word end = mercury_variable(s, MERCURY_GC_HIGH);
    bool starts_mapped = true;
    for (unsigned i = 0; i < MOST_BLOCKS && block < end && search->count < expected; i++) {
        bool ends_mapped = is_mapped(s, block + HEAP_BLOCK);
        for (vmg_word at = 0; at < HEAP_BLOCK && (starts_mapped || ends_mapped); at += HEAP_PAGE)
            search_page(search, block + at);
        starts_mapped = ends_mapped;
        block += HEAP_BLOCK;
    }
    if (search->count < expected && block < end)
        vmg_note(s,
                 "only the first %d GB of the collector's addresses were searched for waiting "
                 "contexts",
                 MOST_BLOCKS / ((1 << 30) / HEAP_BLOCK));
    else if (search->count < expected && expected != ~0ULL)
        vmg_note(s, "the runtime counts %llu contexts, of which %llu were found", expected,
                 search->count);
}

/* vmg_dump() has no memory for this. Generators have contexts that it would take for waiting. */
const mercury_context *mercury_waiting_contexts(vmg_session *s) {
    mercury_state *state = mercury_state_of(s);
    heap_search search = {s, NULL, 0, &state->waiting};
    if (state->waiting_sought || !vmg_constant(s, MERCURY_CONTEXT_MUTABLES) ||
        vmg_constant(s, MERCURY_MAIN_CONTEXT) || !mercury_variable(s, MERCURY_BOTTOM_IP))
        return state->waiting;
    state->waiting_sought = true;
    if (!(search.known = vmg_scratch(s, KNOWN_BUCKETS * sizeof(mercury_context *))))
        return NULL;
    know_running(&search);
    mercury_visit_listed_contexts(s, know_listed, &search);
    vmg_word expected = expected_contexts(s);
    if (search.count < expected)
        search_heap(&search, expected);
    return state->waiting;
}

static bool resumes_in(vmg_session *s, vmg_word pc, const char *procedure) {
    return vmg_after(vmg_label_at(s, pc)->site.procedure, procedure) != NULL;
}

mercury_wait mercury_wait_at(vmg_session *s, vmg_word resume) {
    if (resumes_in(s, resume, "mercury__par_builtin__wait_resume"))
        return MERCURY_FOR_FUTURE;
    return resumes_in(s, resume, "mercury__thread__semaphore__nop") ||
                   resumes_in(s, resume, "thread.semaphore.")
               ? MERCURY_FOR_SEMAPHORE
               : MERCURY_FOR_UNKNOWN;
}
