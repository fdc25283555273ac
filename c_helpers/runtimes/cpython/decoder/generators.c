/* Suspended generators and coroutines. The stack of one is the chain of those that it awaits. */
#include "callbacks.h"
#include "code.h"

#define GREATEST_CHAIN 4096
#define MOST_DRIVERS 4

/* What the cursor's `data` holds. */
enum { REMAINING, INNERMOST };

static bool is_in_state(vmg_reader *r, vmg_word generator, cpy_progress state) {
    return cpy_generator_state(r, generator) == state;
}

vmg_word cpy_awaited(vmg_reader *r, vmg_word generator) {
    vmg_word frame = generator + cpy_number(r, CPY_GENERATOR_FRAME);
    if (!is_in_state(r, generator, CPY_SUSPENDED) || !cpy_is_delegating(r, frame))
        return 0;
    long long top = cpy_stack_top(r, frame);
    if (top <= 0) /* it is still yielding */
        return 0;
    return cpy_frame_word(r, frame, top - cpy_number(r, CPY_AWAITED_DEPTH));
}

/* What `async for`, anext() and __await__() make. Each starts with what it drives. */
static bool is_driver(vmg_reader *r, vmg_word object) {
    static const char names[][24] = {"async_generator_asend", "async_generator_athrow",
                                     "anext_awaitable", "coroutine_wrapper"};
    char own[sizeof *names + 1];
    vmg_text text = VMG_TEXT(own);
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE ||
        !vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), &text))
        return false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (vmg_same(own, names[i]))
            return true;
    return false;
}

/* The same, if that is a suspended generator, or drives one. */
static vmg_word read_link(vmg_reader *r, vmg_word generator) {
    vmg_word inner = cpy_awaited(r, generator);
    for (unsigned drivers = 0; inner && !cpy_generator_kind(r, inner); drivers++) {
        vmg_word head = cpy_number(r, CPY_OBJECT_HEAD_SIZE);
        inner = head && drivers < MOST_DRIVERS && is_driver(r, inner)
                    ? vmg_get_word(r, inner + head)
                    : 0;
    }
    return inner && is_in_state(r, inner, CPY_SUSPENDED) ? inner : 0;
}

/* A walk follows each link several times: to measure, to look for a loop, and to give frames. */
static vmg_word awaited_by(vmg_reader *r, const void *unused, vmg_word generator) {
    cpy_state *state = vmg_state(r->session);
    (void)unused;
    for (unsigned i = 0; i < CPY_KEPT_LINKS; i++)
        if (state->links[i].outer == generator)
            return state->links[i].inner;
    vmg_word inner = read_link(r, generator);
    if (!r->failed) {
        unsigned oldest = state->links_followed++ % CPY_KEPT_LINKS;
        state->links[oldest].outer = generator;
        state->links[oldest].inner = inner;
    }
    return inner;
}

vmg_list cpy_await_chain(vmg_reader *r, vmg_word outermost) {
    vmg_list members = vmg_list_from(r, outermost, 0);
    members.follow = awaited_by;
    return members;
}

/* Links lead only inward and frames go outward, so the stretch above `depth` is kept. */
static vmg_word member_at(vmg_reader *r, vmg_word outermost, vmg_word depth) {
    cpy_stretch *kept = &((cpy_state *)vmg_state(r->session))->stretch;
    if (kept->outermost != outermost || kept->deepest - depth >= CPY_STRETCH) {
        vmg_word generator = outermost;
        for (vmg_word level = 0; level <= depth; level++) {
            generator = level ? awaited_by(r, NULL, generator) : generator;
            kept->members[level % CPY_STRETCH] = generator;
        }
        kept->outermost = r->failed ? 0 : outermost;
        kept->deepest = depth;
    }
    return kept->members[depth % CPY_STRETCH];
}

/* Each member of a chain is an engine, and they tend to be listed together, so the last measurement
 * mostly gives the next. */
static cpy_chain measure_chain(vmg_reader *r, vmg_word outermost) {
    cpy_chain *last = &((cpy_state *)vmg_state(r->session))->chain;
    cpy_chain chain = {outermost, last->innermost, last->length - 1};
    if (last->length < 2 || awaited_by(r, NULL, last->outermost) != outermost) {
        vmg_list members = cpy_await_chain(r, outermost);
        while (vmg_list_next(&members) && members.node != last->outermost)
            continue;
        bool has_joined = members.node == last->outermost;
        chain.innermost = has_joined ? last->innermost : members.node;
        chain.length = members.count + (has_joined ? last->length - 1 : 0);
    }
    if (!r->failed)
        *last = chain;
    return chain;
}

static bool begin_walk(vmg_reader *r, vmg_word outermost, vmg_word *data) {
    cpy_chain chain = measure_chain(r, outermost);
    data[REMAINING] = chain.length;
    data[INNERMOST] = chain.innermost;
    if (chain.length > GREATEST_CHAIN)
        return vmg_problem(r->session, outermost,
                           "the chain of awaits is longer than the limit of %d", GREATEST_CHAIN);
    return !r->failed;
}

vmg_step cpy_step_suspended(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "the chain of awaits");
    vmg_word *data = cursor->data;
    vmg_word outermost = vmg_selected_engine(s)->context;
    if (cursor->index == 0 && !begin_walk(&r, outermost, data))
        return VMG_STEP_DAMAGED;
    if (!data[REMAINING])
        return VMG_STEP_END;
    vmg_word depth = --data[REMAINING];
    vmg_word generator = cursor->index ? member_at(&r, outermost, depth) : data[INNERMOST];
    vmg_word address = generator + cpy_number(&r, CPY_GENERATOR_FRAME);
    if (!cpy_accept_frame(&r, cursor, address, cpy_read_frame(&r, address, frame)))
        return VMG_STEP_DAMAGED;
    frame->layout = vmg_layout_named(s, "frame");
    if (is_in_state(&r, generator, CPY_CREATED))
        frame->note = "not started";
    return r.failed ? VMG_STEP_DAMAGED : VMG_STEP_FRAME;
}

/* Each member of a chain is checked as the outermost of its own. */
unsigned cpy_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most) {
    (void)checker;
    vmg_word inner = vmg_selected_engine(s)->is_suspended ? cursor->data[REMAINING] : 0;
    unsigned passed = inner > most ? most : inner ? (unsigned)inner - 1 : 0;
    cursor->data[REMAINING] -= passed;
    return passed;
}

/* The collector tracks a new generator before its frame is copied in, but until then its state is
 * FRAME_CLEARED. */
static bool offer_if_suspended(vmg_reader *r, vmg_word object, void *unused) {
    (void)unused;
    const char *kind = cpy_generator_kind(r, object);
    if (!kind)
        return true;
    bool is_new = is_in_state(r, object, CPY_CREATED);
    if (!is_new && !is_in_state(r, object, CPY_SUSPENDED))
        return true;
    vmg_engine engine = {.context = object, .is_suspended = true};
    vmg_text state = VMG_TEXT(engine.state);
    vmg_print(&state, "%s %s", is_new ? "new" : "suspended", kind);
    cpy_copy_string(r, engine.name, sizeof(engine.name), cpy_get(r, object, CPY_GENERATOR_NAME));
    cpy_complain(r, object, "a generator's name is damaged");
    return vmg_offer_engine(r->session, &engine);
}

void cpy_offer_generators(vmg_session *s) {
    cpy_visit_heap(s, offer_if_suspended, NULL);
}
