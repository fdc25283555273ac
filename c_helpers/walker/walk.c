/* A whole walk along a stack, whoever takes its steps. It always ends. */
#include "walker/session.h"

enum { MAX_WITHOUT_ADDRESS = 100000 };
#define MAX_FRAMES (1ULL << 28)

static void begin(vmg_session *s, walk *w, const stack *chain, visited *seen) {
    clear(&w->cursor);
    w->stack = chain;
    w->seen = seen;
    w->landmark = w->next_landmark = w->without_address = 0;
    w->damaged = chain && chain->broken;
    w->ended = !chain || chain->broken || s->selected.is_idle;
    if (seen)
        vmg_init_visited(seen);
    if (w->ended)
        return;
    w->cursor.stack = chain->item->name;
    w->cursor.role = chain->item->role;
    w->cursor.unknown = (1U << chain->pointer_count) - 1;
    vmg_load_registers(s);
}

static void set_register(const vmg_session *s, walk *w, int index, vmg_word value) {
    if (index == s->described.pc_register && w->cursor.role == VMG_CALLS)
        w->cursor.pc = value;
    for (unsigned i = 0; i < w->stack->pointer_count; i++) {
        if (w->stack->registers[i] == index) {
            w->cursor.pointer[i] = value;
            w->cursor.unknown &= ~(1U << i);
        }
    }
}

void vmg_start_walk(vmg_session *s, walk *w, const stack *chain, visited *seen) {
    begin(s, w, chain, seen);
    for (unsigned i = 0; !w->ended && i < s->described.register_count; i++)
        if (!s->registers[i].missing)
            set_register(s, w, (int)i, s->registers[i].word);
}

void vmg_start_choice_walk(vmg_session *s, walk *w, const vmg_frame *choice, visited *seen) {
    begin(s, w, vmg_stack_with_role(s, VMG_CALLS), seen);
    w->cursor.choice = choice;
    if (w->ended || choice->layout < 0)
        return;
    const layout *kind = &s->described.layouts[choice->layout];
    for (unsigned i = 0; i < kind->restore_count; i++) {
        const item *slot = kind->restores[i].slot;
        vmg_word value;
        if (slot && vmg_evaluate(s, &slot->place, choice->address, &value))
            set_register(s, w, kind->restores[i].register_index, vmg_as_address(s, slot, value));
    }
}

vmg_word vmg_restored_frame(vmg_session *s, const vmg_frame *choice) {
    vmg_word frame = 0;
    if (choice->layout < 0)
        return 0;
    const layout *kind = &s->described.layouts[choice->layout];
    for (unsigned i = 0; !frame && i < kind->restore_count; i++)
        if (kind->restores[i].slot && kind->restores[i].slot->type != VMG_TYPE_CODE &&
            kind->restores[i].slot->zone >= 0)
            vmg_evaluate(s, &kind->restores[i].slot->place, choice->address, &frame);
    return frame;
}

/* Frames whose order was checked cannot repeat, and need not be remembered. For the others, and
 * for a set that has run out of room, a landmark at each power of two catches any loop. */
static bool loops(vmg_session *s, walk *w) {
    const vmg_frame *frame = &w->frame;
    if (!frame->address || frame->kind == VMG_INLINED || frame->kind == VMG_TRANSITION)
        return ++w->without_address > MAX_WITHOUT_ADDRESS;
    w->without_address = 0;
    if (frame->address == w->landmark ||
        (w->seen && !s->step_was_ordered && vmg_visit(s, w->seen, frame->address)))
        return true;
    if (w->cursor.index >= w->next_landmark) {
        w->landmark = frame->address;
        w->next_landmark = 2 * w->cursor.index + 1;
    }
    return false;
}

bool vmg_walk_next(vmg_session *s, walk *w) {
    if (w->ended || vmg_halted(s))
        return false;
    vmg_word problems = s->problems_seen;
    w->frame = (vmg_frame){.layout = -1};
    s->step_was_ordered = false;
    vmg_step step = s->runtime.decoder.step ? s->runtime.decoder.step(s, &w->cursor, &w->frame)
                                            : vmg_described_step(s, &w->cursor, &w->frame);
    s->step_was_ordered |= (w->frame.flags & VMG_FRAME_IS_ORDERED) != 0;
    if (step == VMG_STEP_FRAME) {
        if (loops(s, w)) {
            vmg_problem(s, w->frame.address, "stack %s loops after %llu frames", w->cursor.stack,
                        w->cursor.index);
        } else if (w->cursor.index++ < MAX_FRAMES) {
            return true;
        } else {
            vmg_problem(s, w->frame.address, "stack %s has more than the limit of %llu frames",
                        w->cursor.stack, MAX_FRAMES);
        }
    } else if (step == VMG_STEP_DAMAGED && !s->problem_count && s->problems_seen == problems) {
        vmg_problem(s, 0, "stack %s cannot be followed further", w->cursor.stack);
    }
    w->ended = true;
    w->damaged = step != VMG_STEP_END;
    return false;
}

bool vmg_walk_to(vmg_session *s, walk *w, long long index, const char *what) {
    while (vmg_walk_next(s, w))
        if ((long long)w->cursor.index == index + 1)
            return true;
    if (w->damaged && s->problem_count) {
        const problem *last = &s->problems[s->problem_count - 1];
        return vmg_refuse(s, "No %s %lld: %s (at 0x%llx).", what, index, last->message,
                          last->address);
    }
    if (!w->cursor.index)
        return vmg_refuse(s, "No %s %lld: there are none.", what, index);
    return vmg_refuse(s, "No %s %lld: the oldest is %llu.", what, index, w->cursor.index - 1);
}

bool vmg_start_requested_walk(vmg_session *s, walk *w, visited *seen) {
    if (s->request->choice < 0) {
        vmg_start_walk(s, w, vmg_stack_with_role(s, VMG_CALLS), seen);
        return true;
    }
    vmg_start_walk(s, w, vmg_stack_with_role(s, VMG_CHOICES), seen);
    if (!vmg_walk_to(s, w, s->request->choice, "choice point"))
        return false;
    w->choice = w->frame;
    vmg_start_choice_walk(s, w, &w->choice, seen);
    return true;
}
