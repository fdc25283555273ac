/* Lets `vm check` pass over ordinary frames without building them. It judges nothing: at anything
 * that it has not seen before, cannot read, or that may be wrong, it stops and leaves that frame to
 * the walk. */
#include "frames.h"

#define INLINE static inline __attribute__((always_inline))

enum { MOST_NEW_ENVIRONMENTS = 8, LONG_WALK = 1024, HEADER = GP_CHOICE_WORDS * 8 };

/* A continuation whose clause is known, and the last such clause, which is the likeliest next. */
typedef struct link {
    vmg_word e;
    vmg_word limit;
    vmg_word resumes;
    vmg_word variables;
} link;

INLINE bool follow(const gp_code_state *code, link *at, vmg_word cp, vmg_word bci, vmg_word e,
                   vmg_word limit) {
    vmg_word resumes = cp == code->below.bytecode_return ? bci & ~1ULL : cp;
    if (resumes != at->resumes || !resumes) {
        const gp_return *known = gp_remembered_return(code, resumes);
        if (!known || known->sort != GP_CLAUSE_RETURN)
            return false;
        at->resumes = resumes;
        at->variables = known->variables;
    }
    at->e = e;
    at->limit = limit;
    return e % GP_WORD == 0 && e <= limit && at->variables <= GP_VIEW_WORDS - GP_ENV_WORDS &&
           e >= code->below.local.start + HEADER + (GP_ENV_WORDS + at->variables) * GP_WORD;
}

/* Returns its words if the environment is sound, and its caller's follows. */
INLINE const vmg_word *pass_environment(vmg_session *s, link *at) {
    gp_state *state = gp_state_of(s);
    vmg_word low = at->e - (GP_ENV_WORDS + at->variables) * GP_WORD;
    const vmg_word *e = gp_viewed_environment(state, low, at->e);
    if (!e)
        e = gp_move_view(s, &state->environments, low, at->e, NULL);
    return e && gp_may_be_terms(state, e - GP_ENV_WORDS, at->variables) &&
                   follow(gp_code_of(s), at, e[-GP_ENV_CP], e[-GP_ENV_BCI], e[-GP_ENV_E], low)
               ? e
               : NULL;
}

/* A recursion leaves like environments at equal steps, so the next need not wait for this one's
 * link to be read. The chain has just passed one, and `at` is its caller's. On the host, `flatten`
 * inlines the walker's record of checked frames. */
static __attribute__((noinline, flatten)) unsigned pass_recursion(const gp_state *state,
                                                                  vmg_checker *checker,
                                                                  gp_chain *chain, link *at,
                                                                  unsigned most) {
    const gp_continuation like = chain->next;
    const vmg_word step = chain->newer - at->e, variables = at->variables;
    const vmg_word size = (GP_ENV_WORDS + variables) * GP_WORD, low = state->environments.low;
    const vmg_word *e = gp_in_view(&state->environments, at->e - size, at->e);
    vmg_word address = at->e, ignored = like.cp == state->bytecode_return ? 0 : ~0ULL;
    unsigned count = 0;
    if (!e || step < size || low < state->local.start + HEADER)
        return 0;
    for (; count < most && address - low >= step + size; count++, address -= step) {
        if (e[-GP_ENV_CP] != like.cp || e[-GP_ENV_E] != address - step ||
            (e[-GP_ENV_BCI] | ignored) != (like.bci | ignored) ||
            !gp_may_be_terms(state, e - GP_ENV_WORDS, variables))
            break;
        vmg_count_as_checked(checker, address);
        e -= step / GP_WORD;
    }
    if (count) {
        chain->newer = address + step;
        chain->next = (gp_continuation){like.cp, e[step / GP_WORD - GP_ENV_BCI], at->e = address};
        chain->limit = at->limit = chain->newer - size;
    }
    return count;
}

static unsigned skim_calls(vmg_session *s, vmg_checker *checker, gp_chain *chain, unsigned most) {
    link at = {0};
    unsigned count = 0;
    if (chain->phase != AT_CONTINUATION || chain->flags & (IS_GUESS | IS_RAISING) ||
        !follow(gp_code_of(s), &at, chain->next.cp, chain->next.bci, chain->next.e, chain->limit))
        return 0;
    for (const vmg_word *e; count < most && (e = pass_environment(s, &at)); count++) {
        vmg_count_as_checked(checker, chain->newer = chain->next.e);
        bool recurs = chain->next.cp == e[-GP_ENV_CP];
        chain->next = (gp_continuation){e[-GP_ENV_CP], e[-GP_ENV_BCI], at.e};
        chain->limit = at.limit;
        if (recurs)
            count += pass_recursion(gp_state_of(s), checker, chain, &at, most - count - 1);
    }
    return count;
}

/* Follows what a choice point restores. `joins` is an environment that is known to be checked. */
INLINE bool pass_restored(vmg_session *s, vmg_checker *checker, link *at, vmg_word *joins) {
    vmg_word passed[MOST_NEW_ENVIRONMENTS];
    unsigned count = 0;
    while (at->e != *joins && !vmg_was_checked(checker, at->e)) {
        if (count == MOST_NEW_ENVIRONMENTS)
            return false;
        passed[count++] = at->e;
        if (!pass_environment(s, at))
            return false;
    }
    for (*joins = at->e; count;)
        vmg_count_as_checked(checker, passed[--count]);
    return true;
}

/* How many words a choice point has beyond its header; more than a view's if it is unusual. */
INLINE vmg_word extra_words(vmg_session *s, const gp_alternative *alternative, vmg_word address) {
    if (alternative->sort != GP_CALL_SCAN && alternative->sort != GP_INSPECT_SCAN)
        return alternative->sort == GP_NO_CHOICE ? GP_VIEW_WORDS : alternative->words;
    gp_state *state = gp_state_of(s);
    vmg_reader record = vmg_probing(s);
    vmg_frame frame;
    if (address < state->local.start + HEADER + GP_SCAN_SIZE ||
        !gp_words_below(s, &state->choices, address, GP_CHOICE_WORDS + GP_SCAN_WORDS, NULL))
        return GP_VIEW_WORDS;
    frame.address = address;
    return gp_measure_scan(&record, alternative->sort, &frame) ? frame.data[GP_EXTRA_WORDS]
                                                               : GP_VIEW_WORDS;
}

INLINE bool is_within(gp_range zone, vmg_word top) {
    return top >= zone.start && top <= zone.end;
}

static unsigned skim_choices(vmg_session *s, vmg_checker *checker, vmg_word *cursor,
                             unsigned most) {
    gp_state *state = gp_state_of(s);
    gp_alternative alternative = {0};
    link at = {0};
    vmg_word joins = 0, bottom = state->local.start + HEADER;
    unsigned count = 0;
    for (; count < most; count++) {
        vmg_word address = cursor[NEXT];
        if (address % GP_WORD || address > cursor[LIMIT] || address < bottom)
            break;
        const vmg_word *b = gp_words_below(s, &state->choices, address, GP_CHOICE_WORDS, NULL);
        if (!b)
            break;
        if (b[-GP_CHOICE_ALT] != alternative.address)
            alternative = *gp_alternative_at(s, b[-GP_CHOICE_ALT]);
        vmg_word words = GP_CHOICE_WORDS + extra_words(s, &alternative, address);
        vmg_word low = address - words * GP_WORD;
        if (alternative.raises_errors || words > GP_VIEW_WORDS || low < state->local.start ||
            !(b = gp_words_below(s, &state->choices, address, (unsigned)words, NULL)))
            break;
        if (!is_within(state->global, b[-GP_CHOICE_H]) ||
            !is_within(state->trail, b[-GP_CHOICE_TR]) ||
            !is_within(state->cstr, b[-GP_CHOICE_CS]) ||
            !gp_may_be_terms(state, b - GP_CHOICE_WORDS, alternative.arguments) ||
            !follow(gp_code_of(s), &at, b[-GP_CHOICE_CP], b[-GP_CHOICE_BCI], b[-GP_CHOICE_E],
                    low) ||
            !pass_restored(s, checker, &at, &joins))
            break;
        cursor[NEXT] = b[-GP_CHOICE_B];
        cursor[NEWER] = address;
        cursor[LIMIT] = low;
    }
    return count;
}

unsigned gp_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most) {
    gp_state *state = gp_state_of(s);
    if (cursor->role == VMG_OTHER)
        return gp_skim_trail(s, cursor, most);
    if (cursor->index >= LONG_WALK)
        gp_widen_view(s, cursor->role == VMG_CALLS ? &state->environments : &state->choices,
                      state->local);
    return cursor->role == VMG_CALLS ? skim_calls(s, checker, (gp_chain *)cursor->data, most)
                                     : skim_choices(s, checker, cursor->data, most);
}
