/* Lets `vm check` pass over ordinary frames without building them. It judges nothing: at anything
 * that may be wrong, or that it cannot read, it stops and leaves that frame to the walk. */
#include "frames.h"

#define INLINE static inline __attribute__((always_inline))

enum { VIEW_SIZE = 1 << 17, SHORT_WALK = 64, MOST_NEW_FRAMES = 8, MOST_VARIABLES = 64 };
enum { LARGEST_FRAME = SW_FRAME_SIZE + MOST_VARIABLES * SW_WORD };

typedef struct skimmer {
    vmg_session *s;
    const sw_frames_state *state;
    sw_view *views;
    vmg_word base, end; /* of the local stack */
    vmg_word lowest, span, atoms;
} skimmer;

/* Walks go down, so it takes what lies below the address. */
static __attribute__((noinline)) bool move_view(vmg_session *s, sw_view *view, const sw_zone *zone,
                                                vmg_word high, vmg_word size) {
    if (!view->words && !(view->words = vmg_scratch(s, VIEW_SIZE)))
        return false;
    view->high = high < zone->end ? high : zone->end;
    view->low = view->high - zone->base > size ? view->high - size : zone->base;
    if (vmg_read(s, view->low, view->words, view->high - view->low))
        return true;
    view->low = view->high = 0;
    return false;
}

INLINE bool shows(const sw_view *view, vmg_word address) {
    return address >= view->low && address + LARGEST_FRAME <= view->high;
}

/* The first view follows the walk. A frame that lies far below it is read by itself. */
INLINE const void *look_at(const skimmer *k, vmg_word address) {
    sw_view *view = k->views;
    if (__builtin_expect(!shows(view, address), 0)) {
        bool is_far = address < view->low && view->low - address > VIEW_SIZE / 2;
        view += is_far;
        if (!shows(view, address) &&
            (!move_view(k->s, view, &k->state->below.below.engine.local, address + LARGEST_FRAME,
                        is_far ? LARGEST_FRAME : VIEW_SIZE) ||
             !shows(view, address)))
            return NULL;
    }
    return (const char *)view->words + (address - view->low);
}

static __attribute__((noinline)) bool measure(vmg_session *s, vmg_word pc, vmg_word reference,
                                              vmg_word predicate) {
    vmg_reader r = vmg_probing(s);
    sw_activation a;
    sw_clause clause;
    if (sw_activation_of(s, pc, reference, predicate, &a) || a.variables >= MOST_VARIABLES)
        return false;
    a.held = (1ULL << a.arity) - 1;
    if (a.is_in_clause) {
        const uint64_t *unset =
            sw_read_clause(&r, a.clause, &clause) ? sw_unset_variables(&r, &clause, pc) : NULL;
        if (!unset)
            return false;
        a.held |= ((1ULL << a.variables) - 1) & ~*unset;
    }
    a.is_measured = true;
    *sw_memo_for(sw_frames_of(s), pc, reference, predicate) = a;
    return true;
}

INLINE bool is_sound(const skimmer *k, const sw_frame *frame, vmg_word pc, vmg_word reference) {
    const sw_activation *a = sw_memo_for(k->state, pc, reference, frame->predicate);
    const vmg_word *cells = (const vmg_word *)(frame + 1);
    if (!frame->parent || !sw_has_magic(frame->flags) ||
        (!(sw_is_memo_of(a, pc, reference, frame->predicate) && a->is_measured) &&
         !measure(k->s, pc, reference, frame->predicate)))
        return false;
    for (uint64_t held = a->held; held; held &= held - 1)
        if (!sw_may_be_term(cells[__builtin_ctzll(held)], k->lowest, k->span, k->atoms))
            return false;
    return true;
}

INLINE bool lies_below(const skimmer *k, vmg_word address, vmg_word size, vmg_word limit) {
    return address % SW_WORD == 0 && address >= k->base && address < limit &&
           address + size <= limit;
}

static __attribute__((flatten)) unsigned skim_frames(const skimmer k, vmg_checker *checker,
                                                     vmg_cursor *cursor, unsigned most) {
    vmg_word address = cursor->pointer[0], pc = cursor->pc, limit = cursor->data[SW_LIMIT];
    unsigned count = 0;
    for (; count < most && pc && lies_below(&k, address, SW_FRAME_SIZE, limit); count++) {
        const sw_frame *frame = look_at(&k, address);
        if (!frame || !is_sound(&k, frame, pc, frame->clause))
            break;
        vmg_count_as_checked(checker, limit = address);
        pc = frame->resume;
        address = frame->parent;
    }
    cursor->pointer[0] = address;
    cursor->pc = pc;
    cursor->data[SW_NEWER] = cursor->data[SW_LIMIT] = limit;
    return count;
}

/* Follows what a choice point restores. `joins` is a frame that is known to be checked. */
INLINE bool pass_restored(const skimmer *k, vmg_checker *checker, const sw_choice *choice,
                          vmg_word limit, vmg_word *joins) {
    vmg_word passed[MOST_NEW_FRAMES], address = choice->frame, pc = 0;
    const vmg_word type = choice->type, alternative = choice->alternative;
    unsigned count = 0;
    for (;;) {
        const sw_frame *frame =
            lies_below(k, address, SW_FRAME_SIZE, limit) ? look_at(k, address) : NULL;
        if (!frame || (count && !pc) ||
            !is_sound(k, frame, !count && type == SW_JUMP ? alternative : pc,
                      !count && type == SW_CLAUSE ? alternative : frame->clause))
            return false;
        if (address == *joins || vmg_was_checked(checker, address))
            break;
        if (count == MOST_NEW_FRAMES)
            return false;
        passed[count++] = limit = address;
        pc = frame->resume;
        address = frame->parent;
    }
    for (*joins = address; count;)
        vmg_count_as_checked(checker, passed[--count]);
    return true;
}

static __attribute__((flatten)) unsigned skim_choices(const skimmer k, vmg_checker *checker,
                                                      vmg_cursor *cursor, unsigned most) {
    const sw_zone global = k.state->below.below.engine.global;
    const sw_zone trail = k.state->below.below.engine.trail;
    vmg_word address = cursor->pointer[0], limit = cursor->data[SW_LIMIT], joins = 0;
    unsigned count = 0;
    for (; count < most && lies_below(&k, address, SW_CHOICE_SIZE, limit); count++) {
        if (address < k.views->low)
            k.views->low = k.views->high = 0;
        const sw_choice *choice = look_at(&k, address);
        if (!choice || choice->type == SW_TOP || choice->type > SW_DEBUG || !choice->parent ||
            (choice->type <= SW_CLAUSE && !choice->alternative) ||
            choice->global_top - global.base > global.end - global.base ||
            choice->trail_top - trail.base > trail.end - trail.base)
            break;
        vmg_word parent = choice->parent;
        if (!pass_restored(&k, checker, choice, address, &joins))
            break;
        limit = address;
        address = parent;
    }
    cursor->pointer[0] = address;
    cursor->data[SW_NEWER] = cursor->data[SW_LIMIT] = limit;
    return count;
}

static unsigned skim_trail(const skimmer *k, vmg_cursor *cursor, unsigned most) {
    const sw_engine *engine = &k->state->below.below.engine;
    sw_view *view = k->views;
    vmg_word top = cursor->pointer[0];
    unsigned count = 0;
    if ((top < view->low + 2ULL * SW_WORD || top > view->high) &&
        !move_view(k->s, view, &engine->trail, top, VIEW_SIZE))
        return 0;
    const vmg_word *next = view->words + (top - view->low) / SW_WORD;
    for (; count < most && next - view->words >= 2; count++) {
        unsigned words = 1 + (next[-1] & 1);
        if (!sw_may_be_trailed(engine, next[-1]) || next[-(int)words] & 1 ||
            !sw_may_be_trailed(engine, next[-(int)words]))
            break;
        next -= words;
    }
    cursor->pointer[0] = view->low + (vmg_word)(next - view->words) * SW_WORD;
    return count;
}

unsigned sw_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most) {
    sw_frames_state *state = sw_frames_of(s);
    const sw_engine *engine = sw_selected_engine(s);
    const skimmer k = {s,
                       state,
                       state->views,
                       engine->local.base,
                       engine->local.end,
                       engine->global.base - engine->origin,
                       engine->terms_end - engine->global.base,
                       sw_program_of(s)->atom_count};
    if (cursor->index < SHORT_WALK || engine->condition > SW_RUNNING ||
        cursor->pointer[0] % SW_WORD)
        return 0;
    if (cursor->role == VMG_OTHER)
        return vmg_same(cursor->stack, "trail") ? skim_trail(&k, cursor, most) : 0;
    if (cursor->pointer[0] < k.views->low)
        k.views->low = k.views->high = 0;
    return (cursor->role == VMG_CALLS ? skim_frames : skim_choices)(k, checker, cursor, most);
}
