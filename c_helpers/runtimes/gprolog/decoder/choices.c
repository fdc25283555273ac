/* The chain of choice points. */
#include "frames.h"

enum { NEXT, NEWER, LIMIT, HAS_STARTED }; /* a cursor's data */
enum { SCAN_EXTRA = 8, SCAN_NAME = 12, SCAN_ARITY = 16, SCAN_PREDICATE = 24 };
enum { HEADER = GP_CHOICE_WORDS * 8 };

/* A scan says how many more words it keeps, and for which predicate. */
static bool measure_scan(vmg_reader *reader, unsigned sort, vmg_frame *frame) {
    const gp_state *state = gp_state_of(reader->session);
    unsigned char scan[GP_SCAN_SIZE];
    vmg_word start = frame->address - HEADER - GP_SCAN_SIZE;
    if (start < state->local.start || !vmg_get_bytes(reader, start, scan, sizeof scan))
        return false;
    vmg_word extra = gp_u32(scan + SCAN_EXTRA), arity = gp_u32(scan + SCAN_ARITY);
    vmg_word name = gp_u32(scan + SCAN_NAME), next = gp_u64(scan + GP_SCAN_NEXT);
    if (arity >= GP_X_REGISTERS || name >= state->atom_limit ||
        extra != (sort == GP_CALL_SCAN ? arity + 2 : 2) ||
        (next && vmg_get_word(reader, next + GP_CLAUSE_OWNER) != gp_u64(scan + SCAN_PREDICATE)))
        return false;
    frame->data[GP_EXTRA_WORDS] = GP_SCAN_WORDS + extra;
    frame->identity = name | arity << GP_ARITY_SHIFT;
    return true;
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
    if (frame->flags & VMG_FRAME_IS_PARTIAL || measure_scan(&record, sort, frame))
        return VMG_STEP_FRAME;
    if (is_starting) {
        mark_half_built(frame);
        return VMG_STEP_FRAME;
    }
    return gp_damaged(s, frame->address, "ALT", VMG_TYPE_CODE, frame->pc,
                      "needs a record of clauses that is damaged");
}

vmg_step gp_step_choices(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const gp_state *state = gp_state_of(s);

    bool is_newest = !cursor->data[HAS_STARTED];
    if (is_newest && !start(s, cursor))
        return VMG_STEP_END;
    vmg_word address = cursor->data[NEXT], bottom = state->local.start;
    /* Only the oldest choice point, which lies at the very bottom, may end the chain. */
    if (address == bottom && (is_newest || cursor->data[NEWER] == bottom + HEADER))
        return VMG_STEP_END;
    if (address % GP_WORD || address > cursor->data[LIMIT] || address < bottom + HEADER)
        return misplaced(s, cursor);
    vmg_reader choice = vmg_reading(s, "a choice point");
    frame->pc = vmg_get_word(&choice, address - GP_CHOICE_ALT * GP_WORD);
    frame->data[GP_OLDER_CHOICE] = vmg_get_word(&choice, address - GP_CHOICE_B * GP_WORD);
    if (choice.failed)
        return VMG_STEP_DAMAGED;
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
    if (gp_return_at(s, cp, false)->sort != GP_NO_RETURN || (cp && cp == state->bytecode_return))
        return true;
    const gp_engine *engine = gp_the_engine(s);
    return engine->is_known ? cp == engine->succeed : vmg_is_code(s, cp);
}

static void check_arguments(vmg_session *s, const vmg_frame *frame) {
    const gp_state *state = gp_state_of(s);
    unsigned count = gp_alternative_at(s, frame->data[GP_OWN_ALTERNATIVE])->arguments;
    vmg_reader choice = vmg_reading(s, "a choice point");
    for (unsigned i = 1; i <= count; i++) {
        vmg_word word = vmg_get_word(&choice, frame->address - HEADER - i * GP_WORD);
        if (!choice.failed && !gp_may_be_term(state, word))
            gp_not_a_term(s, frame->address, "A", i, word);
    }
}

void gp_check_choice(vmg_session *s, const vmg_frame *frame) {
    gp_continuation saved;
    if (frame->flags & VMG_FRAME_IS_PARTIAL || frame->kind == VMG_TRANSITION ||
        !gp_saved_continuation(s, frame->address, &saved))
        return;
    vmg_word cp = saved.cp, environment = saved.e;
    if (!is_continuation(s, cp) && (cp || frame->data[GP_EXTRA_WORDS]))
        gp_damaged(s, frame->address, "CP", VMG_TYPE_CODE, cp, "is not where any call returns");
    if (environment > frame->low && environment <= gp_state_of(s)->local.end)
        gp_damaged(s, frame->address, "E", VMG_TYPE_POINTER, environment, "is not an older frame");
    check_arguments(s, frame);
}
