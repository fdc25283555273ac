/* Suspended generators and coroutines. The stack of one is the chain of those that it awaits. */
#include "code.h"

/* RESUME's argument after `yield from`, and one more after `await`. */
#define AFTER_YIELD_FROM 2
#define GREATEST_CHAIN 4096
#define STRETCH 64

/* What the cursor's `data` holds. Links lead only inward, so each step seeks from the outside;
 * a landmark, renewed every STRETCH frames, keeps that short. */
enum { REMAINING, LANDMARK, LANDMARK_DEPTH };

/* By type alone: one that is being finalised runs with no references. */
const char *cpy_generator_kind(const cpy_reader *r, vmg_word object) {
    cpy_reader probe = {r->s, false};
    vmg_word type = cpy_get(&probe, object, CPY_OBJECT_TYPE);
    if (type == cpy_number(r, CPY_GENERATOR))
        return "generator";
    if (type == cpy_number(r, CPY_COROUTINE))
        return "coroutine";
    return type == cpy_number(r, CPY_ASYNC_GENERATOR) ? "async generator" : NULL;
}

static bool is_in_state(cpy_reader *r, vmg_word generator, int state) {
    return cpy_get_signed(r, generator, CPY_GENERATOR_STATE) == state;
}

bool cpy_is_delegating(vmg_session *s, vmg_word frame) {
    cpy_reader r = {s, false};
    vmg_word next = cpy_get(&r, frame, CPY_FRAME_INSTRUCTION) + CPY_UNIT;
    vmg_word opcode = cpy_unsigned_at(&r, next, 1);
    return (opcode == CPY_OP_RESUME || opcode == CPY_OP_RESUME_QUICK) &&
           cpy_unsigned_at(&r, next + 1, 1) >= AFTER_YIELD_FROM;
}

/* The suspended generator on top of the value stack of one that delegates, or 0. */
static vmg_word awaited_by(vmg_session *s, vmg_word generator) {
    cpy_reader r = {s, false};
    vmg_word frame = generator + cpy_number(&r, CPY_GENERATOR_FRAME);
    if (!is_in_state(&r, generator, CPY_SUSPENDED) || !cpy_is_delegating(s, frame))
        return 0;
    vmg_word top = cpy_get_count(&r, frame, CPY_FRAME_STACK_TOP);
    vmg_word inner =
        cpy_word_at(&r, frame + cpy_number(&r, CPY_FRAME_SLOTS) + cpy_words(&r, top - 1));
    return cpy_generator_kind(&r, inner) && is_in_state(&r, inner, CPY_SUSPENDED) ? inner : 0;
}

static vmg_word descend(vmg_session *s, vmg_word generator, vmg_word levels) {
    while (levels--)
        generator = awaited_by(s, generator);
    return generator;
}

static bool measure_chain(vmg_session *s, vmg_word outermost, vmg_word *data) {
    for (vmg_word generator = outermost; generator; generator = awaited_by(s, generator))
        if (++data[REMAINING] > GREATEST_CHAIN)
            return vmg_problem(s, outermost, "the chain of awaits loops, or is over %d long",
                               GREATEST_CHAIN);
    return true;
}

vmg_step cpy_step_suspended(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    cpy_reader r = {s, false};
    vmg_word *data = cursor->data;
    vmg_word outermost = vmg_selected_engine(s)->context;
    if (cursor->index == 0 && !measure_chain(s, outermost, data))
        return VMG_STEP_DAMAGED;
    if (!data[REMAINING])
        return VMG_STEP_END;
    vmg_word depth = --data[REMAINING];
    if (!data[LANDMARK] || depth < data[LANDMARK_DEPTH]) {
        data[LANDMARK_DEPTH] = depth - depth % STRETCH;
        data[LANDMARK] = descend(s, outermost, data[LANDMARK_DEPTH]);
    }
    vmg_word generator = descend(s, data[LANDMARK], depth - data[LANDMARK_DEPTH]);
    vmg_word address = generator + cpy_number(&r, CPY_GENERATOR_FRAME);
    const char *fault = cpy_read_frame(s, address, frame);
    if (fault) {
        vmg_problem(s, address, "frame %llu %s", cursor->index, fault);
        return VMG_STEP_DAMAGED;
    }
    frame->layout = vmg_layout_named(s, "frame");
    if (is_in_state(&r, generator, CPY_CREATED))
        frame->note = "not started";
    return VMG_STEP_FRAME;
}

/* The collector tracks a new generator before its frame is copied in, but until then its state is
 * FRAME_CLEARED. */
static bool offer_if_suspended(cpy_reader *r, vmg_word object, const void *unused) {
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
    return vmg_offer_engine(r->s, &engine);
}

void cpy_offer_generators(vmg_session *s) {
    cpy_visit_heap(s, offer_if_suspended, NULL);
}
