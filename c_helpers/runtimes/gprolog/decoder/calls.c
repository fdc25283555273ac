/* The continuation: the running clause, those that wait in environments, and the entries from C. */
#include "frames.h"

static const char unknown_callers[] = "its callers are unknown";

_Static_assert(sizeof(gp_chain) <= sizeof((vmg_cursor){0}.data), "a chain must fit in a cursor");

static bool enter(vmg_session *s, gp_chain *at, vmg_word address) {
    gp_entry entry;
    at->entry = address;
    at->anchor = gp_read_entry(s, address, &entry) ? entry.sp : 0;
    return at->anchor || !address;
}

static __attribute__((noinline)) bool start_at_registers(vmg_session *s, gp_chain *at) {
    const gp_state *state = gp_state_of(s);
    *at = (gp_chain){.phase = AT_POSITION, .flags = IS_NEWEST, .limit = state->local.end};
    if (!enter(s, at, gp_newest_entry(s)))
        return false;
    if (gp_the_engine(s)->is_known && !at->entry)
        at->phase = AT_END;
    else
        at->next.e = gp_continuation_registers(s).e;
    return true;
}

/* The entry that made a choice point is the newest one that borrowed an older choice point. */
static __attribute__((noinline)) void find_maker(vmg_session *s, vmg_word choice) {
    gp_frames_state *state = gp_frames_of(s);
    gp_entry *entry = &state->maker;
    state->newest_made = choice;
    entry->older = gp_newest_entry(s);
    while (gp_read_entry(s, entry->older, entry))
        if (entry->choice < choice)
            return;
    *entry = (gp_entry){0};
}

static bool start_at_choice(vmg_session *s, gp_chain *at, const vmg_frame *choice) {
    const gp_entry *entry = &gp_frames_of(s)->maker;
    if (choice->address <= entry->choice || choice->address > gp_frames_of(s)->newest_made)
        find_maker(s, choice->address);
    at->phase = AT_CONTINUATION;
    at->flags = IS_ON_CHOICE;
    at->entry = entry->address;
    at->anchor = entry->sp;
    at->newer = choice->address;
    at->limit = choice->low;
    if (choice->flags & VMG_FRAME_IS_PARTIAL)
        at->next = gp_continuation_registers(s); /* which it is about to save */
    else if (!gp_saved_continuation(s, choice->address, &at->next))
        return false;
    if (gp_alternative_at(s, choice->data[GP_OWN_ALTERNATIVE])->raises_errors)
        at->flags |= IS_RAISING;
    /* Nothing resumes from a choice point that C code made for itself, or before any call. */
    if (!choice->pc || (!at->next.cp && at->next.e == gp_state_of(s)->local.start))
        at->phase = AT_END;
    return true;
}

static void set_environment(const gp_state *state, vmg_frame *frame, vmg_word address,
                            unsigned variables) {
    frame->address = frame->high = address;
    frame->low = address - (GP_ENV_WORDS + (vmg_word)variables) * GP_WORD;
    frame->layout = state->environment_layout;
    frame->name = "environment";
    frame->data[GP_VARIABLES] = variables;
}

static bool fits(const gp_state *state, const gp_chain *at, vmg_word low, vmg_word high) {
    return high % GP_WORD == 0 && high <= at->limit && low < high &&
           low >= state->local.start + GP_CHOICE_WORDS * GP_WORD;
}

static vmg_step misplaced(vmg_session *s, const gp_chain *at, vmg_word address) {
    const gp_state *state = gp_state_of(s);
    const char *complaint = address < state->local.start || address > state->local.end
                                ? "is outside zone local"
                            : address % GP_WORD   ? "is misaligned"
                            : address > at->limit ? "is not an older frame"
                                                  : "leaves no room for its environment";
    return gp_damaged(s, at->newer, "E", VMG_TYPE_POINTER, address, complaint);
}

static void describe_position(const gp_position *position, const gp_chain *at, vmg_frame *frame) {
    frame->kind = position->bytecode ? VMG_INTERPRETED : VMG_COMPILED;
    frame->pc = position->pc;
    frame->identity = position->bytecode;
    frame->note = position->note;
    frame->flags = (position->is_half_built ? VMG_FRAME_IS_PARTIAL : 0) | VMG_FRAME_ON_C_STACK;
    frame->data[0] = GP_CURRENT_CLAUSE;
    frame->data[GP_CLAUSE_FLAGS] = (position->in_call ? GP_IN_CALL : 0) |
                                   (position->is_copying ? GP_IS_COPYING : 0) |
                                   (at->flags & IS_NEWEST ? GP_OWNS_REGISTERS : 0);
    frame->data[GP_RETRIED] = position->retried;
}

static gp_position position_of(vmg_session *s, const gp_chain *at) {
    gp_position position = {.caller = at->next, .level = (unsigned)at->level};
    gp_entry entry;
    if (at->flags & IS_NEWEST)
        return *gp_newest_position(s);
    gp_read_entry(s, at->entry, &entry);
    gp_find_position(s, &entry, false, &position);
    return position;
}

/* VMG_STEP_END here means only that the entry runs no clause. */
static __attribute__((noinline)) vmg_step step_position(vmg_session *s, gp_chain *at,
                                                        vmg_frame *frame) {
    const gp_state *state = gp_state_of(s);
    gp_position position = position_of(s, at);
    at->phase = AT_CONTINUATION;
    at->flags |= position.is_guess ? IS_GUESS : 0;
    at->level = position.level;
    at->next = position.caller;
    if (!position.pc)
        return VMG_STEP_END;
    describe_position(&position, at, frame);
    const gp_point *point = gp_point_of(s, position.pc, position.bytecode, position.in_call);
    at->flags &= ~(vmg_word)IS_RAISING;
    at->flags |= point && gp_raises_errors(s, &point->procedure) ? IS_RAISING : 0;
    if (!position.environment && !(point && point->has_environment)) {
        at->newer = position.retried ? position.retried : at->newer;
        return VMG_STEP_FRAME;
    }
    set_environment(state, frame, position.environment, position.variables);
    if (!position.is_half_built && !fits(state, at, frame->low, frame->address))
        return misplaced(s, at, frame->address);
    at->newer = frame->address;
    at->limit = frame->low < at->limit ? frame->low : at->limit;
    return VMG_STEP_FRAME;
}

static vmg_step step(vmg_session *s, gp_chain *at, vmg_frame *frame);

/* Follows the present continuation to the start of an entry, and to just after it. */
static void find_junction(vmg_session *s, vmg_word entry, gp_junction *found) {
    gp_chain *at = &found->after;
    *found = (gp_junction){.entry = entry, .within.phase = AT_END};
    bool is_sound = start_at_registers(s, at);
    while (is_sound && at->phase != AT_END && at->entry <= entry) {
        vmg_frame frame = {0};
        if (at->phase == AT_POSITION && at->entry == entry)
            found->within = *at;
        is_sound = step(s, at, &frame) == VMG_STEP_FRAME;
    }
    if (!is_sound)
        at->phase = AT_END;
}

/* A choice point's chain ends in an entry that is either still running, or has returned to C with
 * its query left open. In both cases the calls go on as they do in the present continuation. */
static void rejoin(vmg_session *s, gp_chain *at, vmg_frame *frame) {
    gp_junction *junction = &gp_frames_of(s)->junction;
    gp_entry entry;
    at->phase = AT_END;
    if (at->entry && junction->entry != at->entry)
        find_junction(s, at->entry, junction);
    if (at->entry && junction->after.next.e == at->next.e)
        *at = junction->after;
    else if (at->entry && junction->within.next.e == at->next.e)
        *at = junction->within;
    else if (!gp_the_engine(s)->is_known || (gp_read_entry(s, at->entry, &entry) && entry.older))
        frame->note = unknown_callers;
}

static vmg_step step_into_c(vmg_session *s, gp_chain *at, vmg_frame *frame) {
    gp_entry entry;
    frame->kind = VMG_TRANSITION;
    frame->pc = at->next.cp;
    frame->data[0] = GP_ENTRY_FROM_C;
    if (at->flags & IS_ON_CHOICE) {
        rejoin(s, at, frame);
    } else if (!gp_read_entry(s, at->entry, &entry)) {
        at->phase = AT_END;
        frame->note = unknown_callers;
    } else {
        at->phase = entry.older ? AT_POSITION : AT_END;
        at->flags &= IS_GUESS;
        at->level += at->level != 0 || !gp_newest_position(s)->is_guess;
        at->next.cp = entry.cp;
        if (!enter(s, at, entry.older))
            return VMG_STEP_DAMAGED;
    }
    return VMG_STEP_FRAME;
}

/* An error in an inline built-in jumps to the error's predicate, and leaves CP as it was. If the
 * clause had allocated but not yet called, E is its own while CP is still its caller's. If it
 * had called, CP is that call's. */
static bool is_raisers_environment(vmg_session *s, gp_chain *at, const gp_return *resumes,
                                   gp_continuation links, vmg_frame *frame) {
    if (resumes->sort == GP_RAISING_RETURN) {
        at->flags |= IS_RAISING;
        return false;
    }
    at->flags &= ~(vmg_word)IS_RAISING;
    if (links.cp != at->next.cp || links.bci != at->next.bci) {
        if (frame->kind == VMG_COMPILED && gp_runs_c_next(s, at->next.cp)) {
            frame->flags |= VMG_FRAME_LAGS;
            frame->note = "or at a later goal, if an inline built-in raised the error";
        }
        return false;
    }
    frame->flags |= VMG_FRAME_IS_GUESS;
    return true;
}

static __attribute__((cold)) vmg_step step_unusual(vmg_session *s, gp_chain *at, vmg_frame *frame) {
    const gp_engine *engine = gp_the_engine(s);
    vmg_word cp = at->next.cp;
    if (engine->is_known ? cp == engine->succeed
                         : vmg_is_code(s, cp) && !gp_point_of(s, cp, 0, false))
        return step_into_c(s, at, frame);
    return gp_damaged(s, at->newer, "CP", VMG_TYPE_CODE, cp, "is not where any call returns");
}

static vmg_step step_continuation(vmg_session *s, gp_chain *at, vmg_frame *frame) {
    const gp_state *state = gp_state_of(s);
    bool is_bytecode = at->next.cp == state->bytecode_return && at->next.cp;
    vmg_word bytecode = is_bytecode ? at->next.bci & ~1ULL : 0; /* bit 0 is for the debugger */
    gp_return resumes = *gp_return_at(s, is_bytecode ? bytecode : at->next.cp, is_bytecode);
    gp_continuation links;
    if (resumes.sort == GP_NO_RETURN && !is_bytecode)
        return step_unusual(s, at, frame);
    set_environment(state, frame, at->next.e, 0);
    if (!fits(state, at, frame->low, frame->address))
        return misplaced(s, at, frame->address);
    if (!gp_environment_links(s, frame->address, &links))
        return VMG_STEP_DAMAGED;
    frame->kind = is_bytecode ? VMG_INTERPRETED : VMG_COMPILED;
    frame->pc = at->next.cp;
    frame->identity = bytecode;
    frame->data[0] = GP_UNKNOWN_CLAUSE;
    if ((at->flags & IS_RAISING || resumes.sort == GP_RAISING_RETURN) &&
        is_raisers_environment(s, at, &resumes, links, frame)) {
        frame->pc = frame->identity = 0;
        frame->note = "the clause that raised the error, or a recursive call of the next frame";
    } else if (resumes.sort == GP_NO_RETURN) {
        frame->note = "its clause is no longer in the database";
    } else {
        frame->data[0] = GP_WAITING_CLAUSE;
        set_environment(state, frame, at->next.e, resumes.variables);
        if (!fits(state, at, frame->low, frame->address))
            return misplaced(s, at, frame->address);
    }
    at->next = links;
    at->newer = frame->address;
    at->limit = frame->low;
    return VMG_STEP_FRAME;
}

static __attribute__((noinline)) vmg_step step(vmg_session *s, gp_chain *at, vmg_frame *frame) {
    vmg_step result = VMG_STEP_END;
    frame->anchor = at->anchor;
    if (at->phase == AT_POSITION)
        result = step_position(s, at, frame);
    if (result == VMG_STEP_END && at->phase == AT_CONTINUATION)
        result = step_continuation(s, at, frame);
    frame->flags |= at->flags & IS_GUESS ? VMG_FRAME_IS_GUESS : 0;
    return result;
}

static __attribute__((noinline)) vmg_step step_from_start(vmg_session *s, vmg_cursor *cursor,
                                                          vmg_frame *frame) {
    gp_chain *at = (gp_chain *)cursor->data;
    if (!cursor->choice)
        return start_at_registers(s, at) ? step(s, at, frame) : VMG_STEP_DAMAGED;
    return start_at_choice(s, at, cursor->choice) ? gp_step_calls(s, cursor, frame)
                                                  : VMG_STEP_DAMAGED;
}

/* Nearly every frame is a sound environment of a known clause, whose words are in view. That case
 * makes no call; step() decides all others. */
vmg_step gp_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    gp_chain *at = (gp_chain *)cursor->data;
    const gp_state *state = gp_state_of(s);
    if (at->phase != AT_CONTINUATION || at->flags & (IS_GUESS | IS_RAISING))
        return at->phase == AT_START ? step_from_start(s, cursor, frame) : step(s, at, frame);
    vmg_word cp = at->next.cp, address = at->next.e;
    vmg_word bytecode = cp == state->bytecode_return ? at->next.bci & ~1ULL : 0;
    const gp_return *resumes = gp_remembered_return(gp_code_of(s), bytecode ? bytecode : cp);
    if (!resumes || resumes->sort != GP_CLAUSE_RETURN)
        return step(s, at, frame);
    vmg_word low = address - (GP_ENV_WORDS + (vmg_word)resumes->variables) * GP_WORD;
    const vmg_word *e = gp_viewed_environment(state, low, address);
    if (!e || !fits(state, at, low, address))
        return step(s, at, frame);
    set_environment(state, frame, address, resumes->variables);
    frame->kind = bytecode ? VMG_INTERPRETED : VMG_COMPILED;
    frame->pc = cp;
    frame->identity = bytecode;
    frame->anchor = at->anchor;
    frame->data[0] = GP_WAITING_CLAUSE;
    at->next = (gp_continuation){e[-GP_ENV_CP], e[-GP_ENV_BCI], e[-GP_ENV_E]};
    at->newer = address;
    at->limit = low;
    return VMG_STEP_FRAME;
}
