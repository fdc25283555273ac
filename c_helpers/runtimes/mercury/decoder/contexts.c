/* Finds the contexts that no engine is running. The runtime has no list of them all. */
#include "mercury.h"

enum { MOST_CONTEXTS = 1 << 16, MOST_GENERATORS = 512 };
enum { PENDING_NEXT, PENDING_CONTEXT };

static bool offer(vmg_session *s, vmg_word context, const char *state) {
    if (!context)
        return true;
    vmg_engine engine = {.context = context, .is_suspended = true};
    vmg_text name = VMG_TEXT(engine.name);
    vmg_text state_text = VMG_TEXT(engine.state);
    vmg_print(&state_text, "%s", state);
    vmg_read_string(s, mercury_member(s, context, MERCURY_CONTEXT_ID), &name);
    vmg_word generator = vmg_constant(s, MERCURY_CONTEXT_GENERATOR)
                             ? mercury_member(s, context, MERCURY_CONTEXT_GENERATOR)
                             : 0;
    if (generator) {
        vmg_print(&name, " for ");
        vmg_read_string(s, mercury_member(s, generator, MERCURY_GENERATOR_PREDICATE), &name);
    }
    return vmg_offer_engine(s, &engine);
}

/* Follows a list whose link is `next` bytes into each node. Brent's method stops it in a loop. */
static void offer_list(vmg_session *s, vmg_word node, vmg_word next, bool is_pending) {
    vmg_word landmark = 0;
    for (unsigned count = 1; node; count++) {
        vmg_word following = 0;
        if (node == landmark || count > MOST_CONTEXTS) {
            vmg_problem(s, node, "a list of contexts loops");
            return;
        }
        if (!vmg_read_word(s, node + next, &following)) {
            vmg_unreadable(s, node, "a list of contexts");
            return;
        }
        vmg_word context = is_pending ? mercury_element(s, node, PENDING_CONTEXT) : node;
        if (!offer(s, context, is_pending ? "waiting for I/O" : "runnable"))
            return;
        if ((count & (count - 1)) == 0)
            landmark = node;
        node = following;
    }
}

/* ---- Minimal-model generators, which are reached through each other ---- */

typedef struct generator_set {
    unsigned count;
    bool overflowed;
    vmg_word members[MOST_GENERATORS];
} generator_set;

static void add(generator_set *set, vmg_word generator) {
    for (unsigned i = 0; i < set->count; i++)
        if (set->members[i] == generator)
            return;
    if (generator && set->count == MOST_GENERATORS)
        set->overflowed = true;
    else if (generator)
        set->members[set->count++] = generator;
}

/* Adds the member at a MERCURY_... offset of each element of a list. */
static void add_members(vmg_session *s, generator_set *set, vmg_word head, unsigned offset) {
    mercury_list list = mercury_list_at(head);
    vmg_word element = 0;
    while (mercury_list_next(s, &list, &element))
        add(set, mercury_member(s, element, offset));
}

static void add_relatives(vmg_session *s, generator_set *set, vmg_word generator) {
    add(set, mercury_member(s, generator, MERCURY_GENERATOR_LEADER));
    add_members(s, set, mercury_member(s, generator, MERCURY_GENERATOR_CONSUMERS),
                MERCURY_CONSUMER_CONTAINER);
    mercury_list followers =
        mercury_list_at(mercury_member(s, generator, MERCURY_GENERATOR_FOLLOWERS));
    vmg_word follower = 0;
    while (mercury_list_next(s, &followers, &follower))
        add(set, follower);
}

static bool is_runnable(vmg_session *s, vmg_word context) {
    vmg_word node = mercury_variable(s, MERCURY_RUN_QUEUE);
    for (unsigned i = 0; node && node != context && i < MOST_GENERATORS; i++)
        node = mercury_member(s, node, MERCURY_CONTEXT_NEXT);
    return node == context;
}

static void offer_generators(vmg_session *s) {
    vmg_word running = mercury_variable(s, MERCURY_THIS_CONTEXT);
    vmg_word main_context = mercury_variable(s, MERCURY_MAIN_CONTEXT);
    if (main_context != running && !is_runnable(s, main_context))
        offer(s, main_context, "waiting for answers");

    generator_set set = {0};
    add(&set, mercury_member(s, running, MERCURY_CONTEXT_GENERATOR));
    add(&set, mercury_variable(s, MERCURY_NEW_GENERATOR));
    add(&set, mercury_variable(s, MERCURY_RETURNING_GENERATOR));
    add_members(s, &set, mercury_variable(s, MERCURY_GENERATOR_CONTEXTS),
                MERCURY_CONTEXT_GENERATOR);
    for (unsigned i = 0; i < set.count; i++) {
        vmg_word generator = set.members[i];
        vmg_word context = mercury_member(s, generator, MERCURY_GENERATOR_CONTEXT);
        /* A finished generator's context may have passed to another. */
        bool is_own = mercury_member(s, context, MERCURY_CONTEXT_GENERATOR) == generator;
        if (is_own && context != running && !is_runnable(s, context) &&
            !offer(s, context, "generator"))
            return;
        add_relatives(s, &set, generator);
    }
    if (set.overflowed)
        vmg_problem(s, 0, "only the first %d generators are listed", MOST_GENERATORS);
}

void mercury_contexts(vmg_session *s) {
    offer_list(s, mercury_variable(s, MERCURY_RUN_QUEUE), vmg_constant(s, MERCURY_CONTEXT_NEXT),
               false);
    offer_list(s, mercury_variable(s, MERCURY_PENDING_CONTEXTS), PENDING_NEXT, true);
    offer(s, mercury_variable(s, MERCURY_BARRIER_CONTEXT), "waiting for threads");
    if (vmg_constant(s, MERCURY_MAIN_CONTEXT))
        offer_generators(s);
}
