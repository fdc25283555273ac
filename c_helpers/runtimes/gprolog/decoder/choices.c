/* The chain of choice points. */
#include "frames.h"

/* The words of a scan. Its count of extra words shares one with the name. */
enum { SCAN_EXTRA_AND_NAME = 1, SCAN_ARITY, SCAN_PREDICATE, SCAN_NEXT = GP_SCAN_NEXT / 8 };
enum { HEADER = GP_CHOICE_WORDS * 8 };

/* A scan says how many more words it keeps, and for which predicate. */
bool gp_measure_scan(vmg_reader *reader, unsigned sort, vmg_frame *frame) {
    vmg_session *s = reader->session;
    gp_state *state = gp_state_of(s);
    gp_frames_state *last = gp_frames_of(s);
    unsigned words = GP_CHOICE_WORDS + GP_SCAN_WORDS;
    const vmg_word *scan =
        frame->address - state->local.start < words * GP_WORD
            ? NULL
            : gp_words_below(s, &state->choices, frame->address, words, "a choice point");
    if (!scan)
        return false;
    scan -= words;
    vmg_word extra = (uint32_t)scan[SCAN_EXTRA_AND_NAME], name = scan[SCAN_EXTRA_AND_NAME] >> 32;
    vmg_word arity = (uint32_t)scan[SCAN_ARITY], next = scan[SCAN_NEXT];
    if (arity >= GP_X_REGISTERS || name >= state->atom_limit ||
        extra != (sort == GP_CALL_SCAN ? arity + 2 : 2))
        return false;
    if (next && next != last->scanned_clause) {
        last->scanned_predicate = vmg_get_word(reader, next + GP_CLAUSE_OWNER);
        last->scanned_clause = reader->failed ? 0 : next;
    }
    if (next && last->scanned_predicate != scan[SCAN_PREDICATE])
        return false;
    frame->data[GP_EXTRA_WORDS] = GP_SCAN_WORDS + extra;
    frame->identity = name | arity << GP_ARITY_SHIFT;
    return true;
}

static vmg_word scan_of(const vmg_frame *frame) {
    return frame->address - HEADER - GP_SCAN_SIZE;
}

vmg_word gp_scanned_functor(vmg_session *s, const vmg_frame *frame) {
    vmg_word scan[GP_SCAN_WORDS];
    vmg_reader reader = vmg_reading(s, "a scan of clauses");
    vmg_get_words(&reader, scan_of(frame), scan, GP_SCAN_WORDS);
    return scan[SCAN_EXTRA_AND_NAME] >> 32 | (vmg_word)(uint32_t)scan[SCAN_ARITY] << GP_ARITY_SHIFT;
}

static void mark_half_built(vmg_frame *frame) {
    frame->flags |= VMG_FRAME_IS_PARTIAL;
    frame->note = "half built";
}

/* Choice points that are not a predicate's, and those that an entry from C has borrowed. */
static __attribute__((noinline)) const gp_alternative *identify_unusual(vmg_session *s,
                                                                        vmg_frame *frame) {
    static const gp_alternative bare = {.sort = GP_BARE_CHOICE};
    const gp_engine *engine = gp_the_engine(s);
    bool returns_to_c = engine->is_known
                            ? frame->pc == engine->fail
                            : vmg_is_code(s, frame->pc) && !gp_point_of(s, frame->pc, 0, false);
    vmg_word own = returns_to_c ? gp_own_alternative(s, frame->address, frame->pc) : 0;
    const gp_alternative *borrowed = own ? gp_alternative_at(s, own) : &bare;
    if (frame->pc && !returns_to_c)
        return NULL;
    if (borrowed->sort != GP_NO_CHOICE && borrowed->sort != GP_BARE_CHOICE) {
        frame->note = "a failure returns to C first";
        frame->identity = own;
        return borrowed;
    }
    frame->kind = VMG_TRANSITION;
    return &bare;
}

static const char *name_of(unsigned sort) {
    return sort == GP_CATCH_CHOICE     ? "catch frame"
           : sort == GP_FOREIGN_CHOICE ? "foreign choice point"
                                       : "choice point";
}

static __attribute__((cold)) vmg_step misplaced(vmg_session *s, const vmg_cursor *cursor) {
    gp_range local = gp_state_of(s)->local;
    vmg_word address = cursor->data[NEXT];
    const char *complaint = address < local.start || address > local.end ? "is outside zone local"
                            : address % GP_WORD                          ? "is misaligned"
                            : address > cursor->data[LIMIT]              ? "is not an older frame"
                                                            : "leaves no room for its choice point";
    return gp_damaged(s, cursor->data[NEWER], "B", VMG_TYPE_POINTER, address, complaint);
}

static bool start(vmg_session *s, vmg_cursor *cursor) {
    const gp_state *state = gp_state_of(s);
    cursor->data[HAS_STARTED] = true;
    cursor->data[LIMIT] = state->local.end;
    return gp_top_register(s, "B", &cursor->data[NEXT]);
}

static vmg_step identify(vmg_session *s, bool is_newest, vmg_frame *frame) {
    const gp_alternative *alternative = gp_alternative_at(s, frame->pc);
    if (alternative->sort == GP_NO_CHOICE && !(alternative = identify_unusual(s, frame)))
        return gp_damaged(s, frame->address, "ALT", VMG_TYPE_CODE, frame->pc, "is no alternative");
    unsigned sort = alternative->sort;
    frame->name = name_of(sort);
    frame->data[GP_EXTRA_WORDS] = alternative->words;
    frame->data[GP_OWN_ALTERNATIVE] = alternative->address;
    if (is_newest &&
        gp_choice_is_half_built(s, gp_newest_position(s), &frame->data[GP_OLDER_CHOICE]))
        mark_half_built(frame);
    if (sort != GP_CALL_SCAN && sort != GP_INSPECT_SCAN)
        return VMG_STEP_FRAME;
    frame->kind = VMG_INTERPRETED;
    bool is_starting = is_newest && gp_is_starting_scan(s, gp_newest_position(s));
    vmg_reader record = is_starting ? vmg_probing(s) : vmg_reading(s, "a scan of clauses");
    if (frame->flags & VMG_FRAME_IS_PARTIAL)
        return VMG_STEP_FRAME;
    if (gp_measure_scan(&record, sort, frame)) {
        vmg_word next = vmg_get_word(&record, scan_of(frame) + GP_SCAN_NEXT);
        vmg_word code =
            next && sort == GP_CALL_SCAN ? vmg_get_word(&record, next + GP_CLAUSE_BYTECODE) : 0;
        frame->identity = code ? code : frame->identity;
        return VMG_STEP_FRAME;
    }
    if (is_starting) {
        mark_half_built(frame);
        return VMG_STEP_FRAME;
    }
    return gp_damaged(s, frame->address, "ALT", VMG_TYPE_CODE, frame->pc,
                      "needs a record of clauses that is damaged");
}

__attribute__((noinline)) vmg_step gp_step_choices(vmg_session *s, vmg_cursor *cursor,
                                                   vmg_frame *frame) {
    gp_state *state = gp_state_of(s);
    bool is_newest = !cursor->data[HAS_STARTED];
    if (is_newest && !start(s, cursor))
        return VMG_STEP_END;
    vmg_word address = cursor->data[NEXT], bottom = state->local.start;
    /* Only the oldest choice point, which lies at the very bottom, may end the chain. */
    if (address == bottom && (is_newest || cursor->data[NEWER] == bottom + HEADER))
        return VMG_STEP_END;
    if (address % GP_WORD || address > cursor->data[LIMIT] || address < bottom + HEADER)
        return misplaced(s, cursor);
    const vmg_word *b =
        gp_words_below(s, &state->choices, address, GP_CHOICE_WORDS, "a choice point");
    if (!b)
        return VMG_STEP_DAMAGED;
    frame->pc = b[-GP_CHOICE_ALT];
    frame->data[GP_OLDER_CHOICE] = b[-GP_CHOICE_B];
    frame->kind = VMG_COMPILED;
    frame->address = frame->high = address;
    frame->layout = state->choice_layout;
    frame->data[0] = GP_CHOICE;
    if (identify(s, is_newest, frame) != VMG_STEP_FRAME)
        return VMG_STEP_DAMAGED;
    if (frame->data[GP_EXTRA_WORDS] > (address - HEADER - bottom) / GP_WORD)
        return misplaced(s, cursor);
    frame->low = address - HEADER - frame->data[GP_EXTRA_WORDS] * GP_WORD;
    cursor->data[NEXT] = frame->data[GP_OLDER_CHOICE];
    cursor->data[NEWER] = address;
    cursor->data[LIMIT] = frame->low;
    return VMG_STEP_FRAME;
}

static bool is_continuation(vmg_session *s, vmg_word cp) {
    const gp_state *state = gp_state_of(s);
    if ((cp && cp == state->bytecode_return) || gp_return_at(s, cp, false)->sort != GP_NO_RETURN)
        return true;
    const gp_engine *engine = gp_the_engine(s);
    return engine->is_known ? cp == engine->succeed : vmg_is_code(s, cp);
}

__attribute__((noinline)) void gp_check_choice(vmg_session *s, const vmg_frame *frame) {
    gp_state *state = gp_state_of(s);
    if (frame->flags & VMG_FRAME_IS_PARTIAL || frame->kind == VMG_TRANSITION)
        return;
    unsigned count = gp_alternative_at(s, frame->data[GP_OWN_ALTERNATIVE])->arguments;
    const vmg_word *b = gp_words_below(s, &state->choices, frame->address, GP_CHOICE_WORDS + count,
                                       "a choice point");
    if (!b)
        return;
    vmg_word cp = b[-GP_CHOICE_CP], environment = b[-GP_CHOICE_E];
    bool has_terms = gp_may_be_terms(state, b - GP_CHOICE_WORDS, count);
    if (!is_continuation(s, cp) && (cp || frame->data[GP_EXTRA_WORDS]))
        gp_damaged(s, frame->address, "CP", VMG_TYPE_CODE, cp, "is not where any call returns");
    if (environment > frame->low && environment <= state->local.end)
        gp_damaged(s, frame->address, "E", VMG_TYPE_POINTER, environment, "is not an older frame");
    for (unsigned i = 1; !has_terms && i <= count; i++) {
        vmg_word word = gp_word_at(s, frame->address - HEADER - i * GP_WORD, "a choice point");
        if (!gp_may_be_term(state, word))
            gp_not_a_term(s, frame->address, "A", i, word);
    }
}
