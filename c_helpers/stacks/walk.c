/* A whole walk along a stack, whoever takes its steps. It always ends. */
#include "stacks/methods.h"

/* Nothing tells a loop among frames that have no address from a long run of them. */
enum { MAX_WITHOUT_ADDRESS = 1 << 20 };

vmg_step vmg_described_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    for (const stack *chain = s->described->stacks;
         chain < s->described->stacks + s->described->stack_count; chain++)
        if (chain->item->name == cursor->stack)
            return chain->fragments ? vmg_fragment_step(s, chain, cursor, frame)
                                    : vmg_linked_step(s, chain, cursor, frame);
    return VMG_STEP_END;
}

/* In pieces, since gcc clears more than 64 bytes with a `rep stos` that costs as much as a step. */
static inline __attribute__((always_inline)) void clear_quickly(void *start, size_t size) {
#pragma GCC unroll 4
    for (size_t done = 0; done < size; done += 64)
        __builtin_memset((char *)start + done, 0, size - done < 64 ? size - done : 64);
}

static void begin(vmg_session *s, walk *w, const stack *chain, visited *seen) {
    clear_quickly(&w->cursor, sizeof w->cursor);
    w->stack = chain;
    w->seen = seen;
    w->landmark = w->next_landmark = w->without_address = 0;
    w->context = w->crossings = w->context_landmark = w->anchor = 0;
    w->crosses = false;
    w->damaged = chain && chain->broken;
    w->ended = !chain || chain->broken || vmg_selection(s)->is_idle;
    if (seen)
        vmg_init_visited(seen, &s->environment->scratch);
    if (w->ended)
        return;
    w->cursor.stack = chain->item->name;
    w->cursor.role = chain->item->role;
    w->cursor.unknown = (1U << chain->pointer_count) - 1;
    vmg_load_registers(s);
}

static void set_register(const vmg_session *s, walk *w, int index, vmg_word value) {
    if (index == s->described->pc_register && w->cursor.role == VMG_CALLS)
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
    for (unsigned i = 0; !w->ended && i < s->described->register_count; i++)
        if (!s->machine->registers[i].missing)
            set_register(s, w, (int)i, s->machine->registers[i].word);
}

void vmg_start_choice_walk(vmg_session *s, walk *w, const vmg_frame *choice, visited *seen) {
    begin(s, w, vmg_stack_with_role(s, VMG_CALLS), seen);
    w->cursor.choice = choice;
    if (w->ended || choice->layout < 0)
        return;
    const layout *kind = &s->described->layouts[choice->layout];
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
    const layout *kind = &s->described->layouts[choice->layout];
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
        return false;
    w->without_address = 0;
    if (frame->address == w->landmark ||
        (w->seen && !s->stacks->step_was_ordered && vmg_visit(w->seen, frame->address)))
        return true;
    if (w->cursor.index >= w->next_landmark) {
        w->landmark = frame->address;
        w->next_landmark = 2 * w->cursor.index + 1;
    }
    return false;
}

static bool admit(vmg_session *s, walk *w) {
    const char *name = w->cursor.stack;
    w->without_address++;
    if (loops(s, w))
        return vmg_problem(s, w->frame.address, "stack %s loops after %llu frames", name,
                           w->cursor.index);
    if (w->without_address > MAX_WITHOUT_ADDRESS)
        return vmg_problem(s, 0,
                           "stack %s loops, or has more than the limit of %d frames in a row "
                           "with no address",
                           name, MAX_WITHOUT_ADDRESS);
    return w->cursor.index++ < MAX_FRAMES ||
           vmg_problem(s, w->frame.address, "stack %s has more than the limit of %llu frames", name,
                       MAX_FRAMES);
}

static vmg_step take_step(vmg_session *s, walk *w) {
    clear_quickly(&w->frame, sizeof w->frame);
    w->frame.layout = -1;
    s->stacks->step_was_ordered = false;
    return s->machine->decoder.step ? s->machine->decoder.step(s, &w->cursor, &w->frame)
                                    : vmg_described_step(s, &w->cursor, &w->frame);
}

static vmg_step step_across_contexts(vmg_session *s, walk *w) {
    vmg_word selected = s->described->origins.context;
    s->described->origins.context = w->context ? w->context : selected;
    vmg_step step = take_step(s, w);
    while (step == VMG_STEP_END && !vmg_halted(s) && vmg_cross_to_resumer(s, w)) {
        step = take_step(s, w);
        w->frame.note =
            w->frame.flags & VMG_FRAME_IS_PARTIAL ? w->frame.note : "resumed the coroutine above";
    }
    s->described->origins.context = selected;
    w->frame.anchor = w->frame.anchor ? w->frame.anchor : w->anchor;
    return w->damaged ? VMG_STEP_DAMAGED : step;
}

/* Whatever a step makes of a read that failed, its frame is not certain and its end is no end. */
bool vmg_walk_next(vmg_session *s, walk *w) {
    if (w->ended || vmg_halted(s))
        return false;
    vmg_word failed_reads = s->found.failed_reads;
    vmg_step step = w->crosses ? step_across_contexts(s, w) : take_step(s, w);
    s->stacks->step_was_ordered |= (w->frame.flags & VMG_FRAME_IS_ORDERED) != 0;
    bool missed = s->found.failed_reads != failed_reads;
    w->frame.flags |= missed ? VMG_FRAME_IS_GUESS : 0;
    if (step == VMG_STEP_FRAME && admit(s, w))
        return true;
    if (step == VMG_STEP_DAMAGED && !vmg_met_damage(s))
        vmg_problem(s, 0, "stack %s cannot be followed further", w->cursor.stack);
    w->ended = true;
    w->damaged = step != VMG_STEP_END || missed;
    return false;
}

bool vmg_walk_to(vmg_session *s, walk *w, long long index, const char *what) {
    while (vmg_walk_next(s, w))
        if ((long long)w->cursor.index == index + 1)
            return true;
    if (w->damaged && s->found.problem_count > s->found.caveat_count) {
        const problem *last = &s->found.problems[s->found.problem_count - 1];
        return vmg_refuse(s, "No %s %lld: %s (at 0x%llx).", what, index, last->message,
                          last->address);
    }
    if (w->damaged || (!w->cursor.index && vmg_met_damage(s)))
        return vmg_refuse(s, "No %s %lld can be reached.", what, index);
    if (!w->cursor.index)
        return vmg_refuse(s, "No %s %lld: there are none.", what, index);
    return vmg_refuse(s, "No %s %lld: the oldest is %llu.", what, index, w->cursor.index - 1);
}

bool vmg_wants_anchors(const vmg_session *s) {
    return vmg_wants(s, VMG_MIXED | VMG_OWN_THREAD);
}

/* With several calls of the interpreter, nothing says which frames are whose. */
static vmg_word interpreters_frame(vmg_session *s, const stack *chain) {
    const item *interpreter = chain ? vmg_part(chain->item, VMG_PART_INTERPRETER) : NULL;
    vmg_native_frame frame;
    vmg_symbol symbol;
    vmg_word anchor = 0;
    for (unsigned level = 0; interpreter && vmg_native_frame_at(s, level, &frame); level++) {
        const char *suffix = vmg_symbol_at(s, frame.pc - !frame.interrupted, &symbol)
                                 ? vmg_after(symbol.name, interpreter->name)
                                 : NULL;
        /* Compilers add suffixes such as .cold and .isra.0. */
        if (suffix && (!*suffix || *suffix == '.')) {
            if (anchor)
                return 0;
            anchor = frame.sp;
        }
    }
    return anchor;
}

bool vmg_start_requested_walk(vmg_session *s, walk *w, visited *seen) {
    if (s->request->choice < 0) {
        vmg_start_walk(s, w, vmg_stack_with_role(s, VMG_CALLS), seen);
        w->crosses = true;
        if (vmg_wants_anchors(s))
            w->anchor = interpreters_frame(s, w->stack);
        return true;
    }
    vmg_start_walk(s, w, vmg_stack_with_role(s, VMG_CHOICES), seen);
    if (!vmg_walk_to(s, w, s->request->choice, "choice point"))
        return false;
    w->choice = w->frame;
    vmg_start_choice_walk(s, w, &w->choice, seen);
    return true;
}
