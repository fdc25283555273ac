/* vm bt, vm choices, vm stack and vm frame. */
#include "listings/listings.h"

typedef struct listing {
    enum { ONE_STACK, REQUESTED_CALLS, C_CALLS } subject;
    const stack *chain; /* for ONE_STACK */
    const char *noun;
    detail level;
    vmg_word notes; /* that there were before the walk */
    mixed_walk frames;
    visited seen;
    fold_plan plan;
    columns widths;
} listing;

static bool restart(vmg_session *s, listing *l) {
    bool calls = l->subject == REQUESTED_CALLS;
    if (!calls)
        vmg_start_walk(s, &l->frames.vm, l->chain, &l->seen);
    else if (!vmg_start_requested_walk(s, &l->frames.vm, &l->seen))
        return false;
    l->frames.mixes = l->subject == C_CALLS || (calls && vmg_wants(s, VMG_MIXED));
    if (l->frames.mixes)
        vmg_start_mixing(s, &l->frames);
    return true;
}

static const vmg_frame *next_frame(vmg_session *s, listing *l) {
    if (l->frames.mixes)
        return vmg_next_mixed(s, &l->frames);
    return vmg_walk_next(s, &l->frames.vm) ? &l->frames.vm.frame : NULL;
}

/* A first pass: over the frames that set the columns, and further only if the plan needs it. */
static void plan_listing(vmg_session *s, listing *l) {
    long long count = s->request->count;
    bool to_the_end = count < 0 || (!count && !vmg_wants(s, VMG_ALL));
    const vmg_frame *frame;
    while ((to_the_end || (l->plan.total < HEAD_ROWS && !vmg_json(s) &&
                           (!count || (long long)l->plan.total < count))) &&
           (frame = next_frame(s, l))) {
        if (l->plan.total < HEAD_ROWS && !vmg_json(s))
            vmg_measure_frame(s, frame, &l->widths);
        vmg_plan_frame(&l->plan, frame);
    }
    vmg_finish_plan(&l->plan);
    l->widths.index = 4;
    for (vmg_word highest = l->plan.total - 1; l->plan.total && highest >= 10; highest /= 10)
        l->widths.index++;
}

static span hidden_from(const vmg_session *s, const listing *l, vmg_word index) {
    long long count = s->request->count;
    vmg_word kept = 0 - (vmg_word)count;
    if (count < 0 && index == 0 && l->plan.total > kept)
        return (span){0, l->plan.total - kept, 0};
    return count || vmg_wants(s, VMG_ALL) ? (span){index, 0, 0} : vmg_hidden_from(&l->plan, index);
}

static void show_gap(vmg_session *s, const listing *l, span hidden) {
    s->output->omitted += hidden.count;
    if (vmg_json(s))
        return;
    vmg_say(s, "    ... %s%llu %s%s left out", s->output->omitted_is_a_floor ? "at least " : "",
            hidden.count, l->noun, hidden.count > 1 ? "s" : "");
    if (hidden.period)
        vmg_say(s, hidden.period == 1 ? ", like the one above" : ", repeating the %u above",
                hidden.period);
    vmg_line(s, " (-all lists them)");
}

/* Counting must not make a few frames cost the whole stack. C frames are slow to find; and scripts
 * take a stack's depth from the JSON. */
static void list_the_rest(vmg_session *s, listing *l, vmg_word index) {
    enum { MOST_MIXED = 200, MOST_IN_TEXT = 100000 };
    vmg_word most = vmg_wants(s, VMG_NO_COUNTING) ? 0
                    : l->frames.mixes             ? MOST_MIXED
                    : vmg_json(s)                 ? ~0ULL
                                                  : MOST_IN_TEXT;
    span rest = {index, 1, 0};
    while (rest.count <= most && next_frame(s, l))
        rest.count++;
    s->output->omitted_is_a_floor = rest.count > most;
    show_gap(s, l, rest);
}

static void list_frames(vmg_session *s, listing *l) {
    const vmg_frame *frame;
    vmg_word index = 0;
    vmg_word resume = vmg_wants(s, VMG_FROM_FRAME) ? (vmg_word)s->request->frame : 0;
    vmg_word vm_frames = 0;
    for (; (frame = next_frame(s, l)); index++) {
        vm_frames += frame->layout != NATIVE_LAYOUT;
        if (s->request->count > 0 && index == (vmg_word)s->request->count) {
            list_the_rest(s, l, index);
            break;
        }
        if (index < resume)
            continue;
        span hidden = hidden_from(s, l, index);
        resume = index + hidden.count;
        if (hidden.count)
            show_gap(s, l, hidden);
        else
            vmg_list_mixed_frame(s, frame, &l->frames.vm.cursor, index, vm_frames - 1, &l->widths,
                                 l->level);
    }
    if (!index && !vmg_json(s) && !l->frames.vm.damaged && !vmg_met_damage(s))
        vmg_line(s, "No %ss%s.", l->noun, s->found.notes_made > l->notes ? " could be read" : "");
}

static void list(vmg_session *s, listing *l, const char *key) {
    l->notes = s->found.notes_made;
    if (!restart(s, l))
        return;
    plan_listing(s, l);
    if (vmg_halted(s) || !restart(s, l))
        return;
    vmg_begin_list(s, key);
    list_frames(s, l);
    vmg_end_list(s);
}

bool vmg_has_stack(vmg_session *s, unsigned role) {
    return vmg_stack_with_role(s, role) ||
           vmg_refuse(s, "Runtime %s describes no %s.", s->described->record->name,
                      role == VMG_CALLS ? "call stack" : "choice points");
}

void vmg_list_calls_as(vmg_session *s, const char *key) {
    detail level = vmg_wants(s, VMG_FULL) ? EVERY_SLOT : BRIEF;
    list(s, &(listing){.subject = REQUESTED_CALLS, .noun = "frame", .level = level}, key);
}

void vmg_list_c_calls(vmg_session *s) {
    list(s, &(listing){.subject = C_CALLS, .noun = "frame"}, "frames");
}

void vmg_list_calls(vmg_session *s) {
    if (!vmg_has_stack(s, VMG_CALLS))
        return;
    if (!vmg_wants(s, VMG_EVERY_ENGINE)) {
        vmg_list_calls_as(s, "frames");
        vmg_answer thread;
        if (vmg_wants(s, VMG_OWN_NUMBERS) && s->thread >= 0 && s->thread != s->request->thread &&
            vmg_ask(s, VMG_ASK_THREAD, (vmg_word)s->thread, 0, NULL, &thread))
            vmg_note(s, "the C frames are another thread's, so `frame` needs `thread %llu` first",
                     (vmg_word)thread.number[2]);
        return;
    }
    vmg_begin_list(s, "engines");
    for (long long number = 0; vmg_select_engine(s, number); number++) {
        if (vmg_json(s)) {
            vmg_json_open(s, NULL, "{");
            vmg_json_engine(s);
        } else {
            vmg_put(s, number ? "\n" : "");
            s->output->column = 0;
            vmg_show_engine(s);
        }
        vmg_list_calls_as(s, "frames");
        if (vmg_json(s))
            vmg_json_close(s, "}");
    }
    vmg_end_list(s);
}

static detail slots_detail(const vmg_session *s) {
    return vmg_wants(s, VMG_NO_SLOTS) ? BRIEF : vmg_wants(s, VMG_FULL) ? EVERY_SLOT : INLINE_SLOTS;
}

void vmg_list_choices(vmg_session *s) {
    if (vmg_has_stack(s, VMG_CHOICES))
        list(s,
             &(listing){.chain = vmg_stack_with_role(s, VMG_CHOICES),
                        .noun = "choice point",
                        .level = slots_detail(s)},
             "choices");
}

void vmg_list_stack(vmg_session *s) {
    char names[256];
    vmg_text text = VMG_TEXT(names);
    for (const stack *chain = s->described->stacks;
         chain < s->described->stacks + s->described->stack_count; chain++) {
        if (vmg_same(chain->item->name, s->request->name)) {
            list(s, &(listing){.chain = chain, .noun = "frame", .level = slots_detail(s)},
                 "frames");
            return;
        }
        vmg_print(&text, "%s%s", text.length ? ", " : "", chain->item->name);
    }
    vmg_mark_cut(&text);
    vmg_refuse(s, "Name one of the stacks of %s: %s.", s->described->record->name,
               text.length ? names : "it has none");
}

void vmg_list_one_frame(vmg_session *s) {
    walk w;
    visited seen;
    columns widths = {.index = 4};
    if (!vmg_has_stack(s, VMG_CALLS) || !vmg_start_requested_walk(s, &w, &seen) ||
        !vmg_walk_to(s, &w, s->request->frame, "frame"))
        return;
    vmg_begin_list(s, "frames");
    vmg_list_frame(s, &w.frame, &w.cursor, (vmg_word)s->request->frame, &widths, slots_detail(s));
    vmg_end_list(s);
}
