/* Finds the contexts that no engine is running. The runtime has no list of them all. */
#include "mercury.h"

enum { MOST_GENERATORS = 512 };

/* Returns whether more are wanted. One whose name cannot be read is still offered. */
static bool offer(vmg_session *s, vmg_word context, const char *state) {
    if (!context)
        return true;
    vmg_reader reader = vmg_reading(s, "a context's name");
    vmg_engine engine = {.context = context, .is_suspended = true};
    vmg_text name = VMG_TEXT(engine.name);
    vmg_text state_text = VMG_TEXT(engine.state);
    vmg_print(&state_text, "%s", state);
    vmg_word id = mercury_member(&reader, context, MERCURY_CONTEXT_ID);
    if (id)
        vmg_get_string(&reader, id, &name);
    vmg_word generator = vmg_constant(s, MERCURY_CONTEXT_GENERATOR)
                             ? mercury_member(&reader, context, MERCURY_CONTEXT_GENERATOR)
                             : 0;
    vmg_word predicate = mercury_member(&reader, generator, MERCURY_GENERATOR_PREDICATE);
    if (predicate) {
        vmg_print(&name, " for ");
        vmg_get_string(&reader, predicate, &name);
    }
    return vmg_offer_engine(s, &engine);
}

/* ---- Minimal-model generators, which are reached through each other ---- */

typedef struct generator_set {
    unsigned count;
    bool overflowed;
    vmg_word members[MOST_GENERATORS];
    bool is_runnable[MOST_GENERATORS];
} generator_set;

static unsigned index_of(const generator_set *set, vmg_word generator) {
    unsigned index = 0;
    while (index < set->count && set->members[index] != generator)
        index++;
    return index;
}

static void add(generator_set *set, vmg_word generator) {
    if (!generator || index_of(set, generator) < set->count)
        return;
    if (set->count == MOST_GENERATORS)
        set->overflowed = true;
    else
        set->members[set->count++] = generator;
}

/* Adds the member at a MERCURY_... offset of each element of a list. */
static void add_members(vmg_reader *reader, generator_set *set, vmg_word head, unsigned offset) {
    for (vmg_list ring = mercury_ring(reader, head); vmg_list_next(&ring);)
        add(set, mercury_member(reader, vmg_get_word(reader, ring.node), offset));
}

static void find_generators(vmg_session *s, vmg_word running, generator_set *set) {
    vmg_reader reader = vmg_reading(s, "a list of generators");
    add(set, mercury_member(&reader, running, MERCURY_CONTEXT_GENERATOR));
    add(set, mercury_variable(s, MERCURY_NEW_GENERATOR));
    add(set, mercury_variable(s, MERCURY_RETURNING_GENERATOR));
    add_members(&reader, set, mercury_variable(s, MERCURY_GENERATOR_CONTEXTS),
                MERCURY_CONTEXT_GENERATOR);
    for (unsigned i = 0; i < set->count; i++) {
        vmg_word generator = set->members[i];
        add(set, mercury_member(&reader, generator, MERCURY_GENERATOR_LEADER));
        add_members(&reader, set, mercury_member(&reader, generator, MERCURY_GENERATOR_CONSUMERS),
                    MERCURY_CONSUMER_CONTAINER);
        vmg_word followers = mercury_member(&reader, generator, MERCURY_GENERATOR_FOLLOWERS);
        for (vmg_list ring = mercury_ring(&reader, followers); vmg_list_next(&ring);)
            add(set, vmg_get_word(&reader, ring.node));
    }
}

static void offer_generators(vmg_session *s) {
    vmg_word running = mercury_variable(s, MERCURY_THIS_CONTEXT);
    vmg_word main_context = mercury_variable(s, MERCURY_MAIN_CONTEXT);
    generator_set set = {0};
    find_generators(s, running, &set);

    /* Those in the run queue have been offered. */
    vmg_reader reader = vmg_reading(s, "a list of contexts");
    bool main_waits = main_context != running;
    for (vmg_list queue = mercury_run_queue(&reader); vmg_list_next(&queue);) {
        unsigned index =
            index_of(&set, mercury_member(&reader, queue.node, MERCURY_CONTEXT_GENERATOR));
        if (index < set.count)
            set.is_runnable[index] = true;
        main_waits &= queue.node != main_context;
    }
    if (main_waits && !offer(s, main_context, "waiting for answers"))
        return;
    reader = vmg_reading(s, "a generator");
    for (unsigned i = 0; i < set.count; i++) {
        vmg_word context = mercury_member(&reader, set.members[i], MERCURY_GENERATOR_CONTEXT);
        /* A finished generator's context may have passed to another. */
        bool is_own = mercury_member(&reader, context, MERCURY_CONTEXT_GENERATOR) == set.members[i];
        if (is_own && context != running && !set.is_runnable[i] && !offer(s, context, "generator"))
            return;
    }
    if (set.overflowed)
        vmg_problem(s, 0, "only the first %d generators are listed", MOST_GENERATORS);
}

static bool offer_listed(vmg_session *s, vmg_word context, const char *state, void *unused) {
    (void)unused;
    return offer(s, context, state);
}

static void offer_waiting(vmg_session *s) {
    static const char states[][24] = {[MERCURY_FOR_UNKNOWN] = "waiting",
                                      [MERCURY_FOR_FUTURE] = "waiting for a future",
                                      [MERCURY_FOR_SEMAPHORE] = "waiting for a semaphore"};
    vmg_reader reader = vmg_reading(s, "a Mercury context");
    for (const mercury_context *each = mercury_waiting_contexts(s); each; each = each->next) {
        vmg_word resume = mercury_member(&reader, each->address, MERCURY_CONTEXT_RESUME);
        if (!offer(s, each->address, states[mercury_wait_at(s, resume)]))
            return;
    }
}

void mercury_contexts(vmg_session *s) {
    if (!mercury_visit_listed_contexts(s, offer_listed, NULL))
        return;
    if (vmg_constant(s, MERCURY_MAIN_CONTEXT))
        offer_generators(s);
    else if (vmg_wants_suspended(s))
        offer_waiting(s);
}
