/* Lets `vm check` pass over ordinary frames without building them. It judges nothing: at the end of
 * a segment, and at anything that it cannot read or that may be wrong, it leaves the walk to go on.
 */
#include "mercury.h"

#define INLINE static inline __attribute__((always_inline))

enum { WORD = 8, VIEW_WORDS = 512, TEMP_WORDS = 3, DET_TEMP_WORDS = 4, LOWEST_CODE = 1 << 12 };

/* A copy of part of one segment, which moves down it. */
typedef struct stack_view {
    vmg_session *session;
    vmg_word floor; /* at and below this, nothing is passed over */
    vmg_word end;
    vmg_word low;
    vmg_word count;
    vmg_word words[VIEW_WORDS];
} stack_view;

/* The last two words that were found to be code, and the last ordinary frame. */
typedef struct sound_words {
    vmg_word code[2];
    vmg_word frame;
} sound_words;

static void open_view(vmg_session *s, const char *zone, vmg_word address, stack_view *view) {
    vmg_segment segment;
    view->session = s;
    view->count = view->low = view->floor = view->end = 0;
    if (address % WORD || !vmg_segment_at(s, zone, address, &segment))
        return;
    view->end = segment.end;
    view->floor = *zone == 'd' ? mercury_floor_of(s, &segment)
                               : segment.origin + WORD * (vmg_constant(s, MERCURY_FIXED_SIZE) + 1);
}

static __attribute__((noinline)) bool move_view(stack_view *view, vmg_word top, vmg_word count) {
    vmg_reader probe = vmg_probing(view->session);
    if (top % WORD || top >= view->end || top < view->floor + count * WORD || count > VIEW_WORDS)
        return false;
    vmg_word room = (top - view->floor) / WORD;
    view->count = room < VIEW_WORDS ? room : VIEW_WORDS;
    view->low = top - (view->count - 1) * WORD;
    if (!mercury_get_run(&probe, view->low, view->words, view->count))
        view->count = 0;
    return view->count != 0;
}

/* The word at `top`, with `count` - 1 more below it; or null. */
INLINE const vmg_word *words_down_from(stack_view *view, vmg_word top, vmg_word count) {
    vmg_word index = (top - view->low) / WORD;
    if (index >= view->count || index + 1 < count || top % WORD)
        return move_view(view, top, count) ? view->words + view->count - 1 : NULL;
    return view->words + index;
}

INLINE bool is_sound_code(vmg_session *s, sound_words *sound, unsigned which, vmg_word word) {
    if (word != sound->code[which] && !vmg_is_code(s, word))
        return false;
    sound->code[which] = word;
    return word != 0;
}

static __attribute__((noinline)) bool is_frame_with_links(vmg_session *s, vmg_word address) {
    vmg_frame frame = {0};
    mercury_damage damage;
    return mercury_nondet_frame(s, address, &frame, &damage) && frame.data[0] != MERCURY_TEMP &&
           frame.data[0] != MERCURY_DET_TEMP;
}

INLINE bool is_sound_link(const stack_view *view, sound_words *sound, vmg_word fixed,
                          vmg_word address) {
    vmg_word index = (address - view->low) / WORD;
    if (index < view->count && address % WORD == 0) {
        vmg_word prevfr = view->words[index];
        if (prevfr % WORD == 0 && prevfr >= view->floor && prevfr < address &&
            address - prevfr >= fixed * WORD)
            return true;
    }
    if (address != sound->frame && !is_frame_with_links(view->session, address))
        return false;
    sound->frame = address;
    return address != 0;
}

/* Returns its size in words if the walk and its checks would find nothing wrong with it; or 0. */
INLINE vmg_word pass_nondet(stack_view *view, sound_words *sound, vmg_word fixed, vmg_word address,
                            const vmg_word **words) {
    const vmg_word *frame = *words = words_down_from(view, address, MERCURY_SUCCFR + 1);
    if (!frame || *frame % WORD || *frame < view->floor || *frame >= address)
        return 0;
    vmg_word size = (address - *frame) / WORD;
    bool is_ordinary = size >= fixed;
    vmg_word redofr = frame[-MERCURY_REDOFR];
    return (is_ordinary || size == TEMP_WORDS || size == DET_TEMP_WORDS) &&
                   is_sound_code(view->session, sound, 0, frame[-MERCURY_REDOIP]) &&
                   ((is_ordinary && redofr == address) ||
                    is_sound_link(view, sound, fixed, redofr)) &&
                   (!is_ordinary ||
                    (is_sound_code(view->session, sound, 1, frame[-MERCURY_SUCCIP]) &&
                     is_sound_link(view, sound, fixed, frame[-MERCURY_SUCCFR])))
               ? size
               : 0;
}

static __attribute__((noinline)) unsigned skim_choices(vmg_session *s, vmg_cursor *cursor,
                                                       unsigned most) {
    stack_view view;
    sound_words sound = {{0}, 0};
    const vmg_word *frame;
    vmg_word fixed = vmg_constant(s, MERCURY_FIXED_SIZE);
    vmg_word bottom = mercury_variable(s, MERCURY_BOTTOM_FRAME);
    vmg_word address = cursor->data[MERCURY_NEXT_CHOICE];
    unsigned count = 0;
    if (cursor->data[MERCURY_CHOICE_IS_GUESS])
        return 0;
    open_view(s, "nondet", address, &view);
    for (; count < most && address != bottom && pass_nondet(&view, &sound, fixed, address, &frame);
         count++) {
        cursor->data[MERCURY_LAST_CHOICE] = address;
        address = *frame;
    }
    cursor->data[MERCURY_NEXT_CHOICE] = address;
    return count;
}

INLINE bool is_plain_return(vmg_session *s, vmg_word pc, mercury_point *point) {
    if (pc != point->address)
        *point = mercury_point_at(s, pc);
    return (point->frame_class & (MERCURY_IS_CODE | MERCURY_IS_RETURN_POINT)) ==
           (MERCURY_IS_CODE | MERCURY_IS_RETURN_POINT);
}

static __attribute__((noinline)) void remember_stretch(vmg_session *s, mercury_stretch passed) {
    mercury_state *state = mercury_state_of(s);
    mercury_stretch *kept = passed.count ? vmg_scratch(s, sizeof *kept) : NULL;
    if (!kept)
        return;
    *kept = passed;
    *(state->newest_stretch ? &state->oldest_stretch->older : &state->newest_stretch) = kept;
    state->oldest_stretch = kept;
}

/* In a det recursion each frame is like the last, and only its return address need be looked at. */
INLINE unsigned pass_det_recursion(vmg_checker *checker, const stack_view *view,
                                   const mercury_point *point, mercury_position *at,
                                   unsigned most) {
    const vmg_word size = point->frame_slots;
    const vmg_word below = (point->frame_class >> MERCURY_SUCCIP_SHIFT) - 1;
    vmg_word sp = at->sp;
    unsigned count = 0;
    for (vmg_word index = (sp - view->low) / WORD;
         count < most && index < view->count && index >= size &&
         view->words[index - below] == point->address;
         index -= size, sp -= size * WORD, count++)
        vmg_count_as_checked(checker, sp);
    at->pc_found_at -= at->sp - sp;
    at->sp = sp;
    return count;
}

static __attribute__((noinline, flatten)) unsigned
skim_mercury_calls(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most) {
    mercury_position at;
    mercury_point point = {0};
    stack_view det, nondet;
    sound_words sound = {{0}, 0};
    vmg_word fixed = vmg_constant(s, MERCURY_FIXED_SIZE);
    unsigned count = 0;
    if (!mercury_walk_position(cursor, &at) || !is_plain_return(s, at.pc, &point))
        return 0;
    vmg_word top = at.sp;
    unsigned nondet_count = 0;
    open_view(s, "det", at.sp, &det);
    open_view(s, "nondet", at.curfr, &nondet);
    for (const vmg_word *frame; count < most; count++) {
        vmg_word size = point.frame_slots;
        bool is_det = point.frame_class & MERCURY_ON_DET_STACK;
        vmg_word address = is_det ? at.sp : at.curfr;
        vmg_word below = is_det ? (point.frame_class >> MERCURY_SUCCIP_SHIFT) - 1 : MERCURY_SUCCIP;
        if (is_det ? !(frame = words_down_from(&det, address, size))
                   : !(point.frame_class & MERCURY_ON_NONDET_STACK) ||
                         pass_nondet(&nondet, &sound, fixed, address, &frame) < fixed ||
                         frame[-MERCURY_SUCCFR] >= address || frame[-MERCURY_SUCCFR] < nondet.floor)
            break;
        bool recurs = is_det && *(frame - below) == point.address;
        if (!is_plain_return(s, *(frame - below), &point))
            break;
        vmg_count_as_checked(checker, address);
        at = (mercury_position){point.address, is_det ? at.sp - size * WORD : at.sp,
                                is_det ? at.curfr : frame[-MERCURY_SUCCFR], address - below * WORD};
        nondet_count += !is_det;
        if (recurs)
            count += pass_det_recursion(checker, &det, &point, &at, most - count - 1);
    }
    remember_stretch(s, (mercury_stretch){top, at.sp, count - nondet_count, NULL});
    mercury_move_walk(cursor, &at);
    return count;
}

/* Whether the word below a label could begin the rest of what a commit saves. */
INLINE bool may_be_nondet_frame(vmg_session *s, const vmg_segment *newest, vmg_word word) {
    vmg_segment segment;
    return newest->count == 1 ? word - newest->start <= newest->end - newest->start
                              : word >= LOWEST_CODE && word % WORD == 0 &&
                                    vmg_segment_at(s, "nondet", word, &segment);
}

static unsigned pass_stretch(mercury_stretch **known, vmg_cursor *cursor, unsigned most) {
    const mercury_stretch *stretch = *known;
    if (stretch->count > most)
        return 0;
    cursor->data[0] = stretch->bottom;
    *known = stretch->older;
    return stretch->count;
}

static __attribute__((noinline, flatten)) unsigned
skim_det_stack(vmg_session *s, vmg_cursor *cursor, unsigned most) {
    stack_view view;
    vmg_segment nondet;
    mercury_point point = {0};
    unsigned count = 0;
    vmg_word sp = cursor->data[0];
    if (!vmg_newest_segment(s, "nondet", &nondet))
        return 0;
    open_view(s, "det", sp, &view);
    mercury_stretch **known = &mercury_state_of(s)->newest_stretch;
    while (*known && (*known)->top > sp && (*known)->top < view.end)
        *known = (*known)->older;
    for (vmg_word top = sp; (!*known || (*known)->top != sp) && move_view(&view, top, 2);
         top = view.low) {
        for (const vmg_word *word = view.words + view.count - 1; word > view.words; word--) {
            if (*word < LOWEST_CODE || (*word != point.address && !vmg_is_code(s, *word)))
                continue;
            if (count == most || !is_plain_return(s, *word, &point) ||
                may_be_nondet_frame(s, &nondet, word[-1]))
                return count;
            cursor->data[0] = view.low + (vmg_word)(word - 1 - view.words) * WORD;
            count++;
            if (*known && (*known)->top == cursor->data[0])
                return count + pass_stretch(known, cursor, most - count);
        }
    }
    if (*known && (*known)->top == sp)
        return pass_stretch(known, cursor, most);
    return count;
}

unsigned mercury_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most) {
    if (vmg_word_size(s) != WORD)
        return 0;
    mercury_begin_reading(s);
    /* A third, so that a scan which is out of step can reach the next stretch, and pass it too. */
    if (cursor->role == VMG_CALLS)
        return skim_mercury_calls(s, checker, cursor, most / 3);
    return (cursor->role == VMG_CHOICES ? skim_choices : skim_det_stack)(s, cursor, most);
}
