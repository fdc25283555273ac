/* Which clause an entry from C is executing, and what it will return to.
 *
 * CP and E alone do not say. CP is stale once a call has returned, E is the clause's own only
 * between allocate and deallocate, and after a failure both belong to the code that failed. */
#include "running.h"

enum { MOST_DEAD_FRAMES = 64, MOST_LIVE_FRAMES = 4096 };
enum { MOST_LEVELS = 1 << 16, CALL_NEXT_LENGTH = 0xe0, CALL_COMPILED_LENGTH = 0x36 };

/* A query that fails leaves E where it failed. If it is recoverable, its choice point has E. */
static bool recover_environment(vmg_session *s, vmg_word cp, gp_position *position) {
    vmg_word choice, alternative, recover = vmg_constant(s, GP_QUERY_ALTERNATIVE);
    gp_continuation saved;
    if (!recover || gp_choice_is_half_built(s, position, &choice) ||
        !vmg_register_word(s, "B", &choice) || !gp_newest_alternative(s, &alternative) ||
        gp_own_alternative(s, choice, alternative) != recover ||
        !gp_saved_continuation(s, choice, &saved) || saved.cp != cp)
        return false;
    position->caller.e = saved.e;
    position->caller.bci = saved.bci;
    return true;
}

/* If the query is not recoverable, its dead frames are still there, and the oldest of them returns
 * to C. They show as one more such frame than there are entries for. */
static void skip_dead_frames(vmg_session *s, vmg_word live_entry, gp_position *position) {
    vmg_word succeed = gp_the_engine(s)->succeed, choice, below_first = 0;
    gp_entry entry = {.older = live_entry};
    gp_continuation links;
    vmg_register_word(s, "B", &choice);
    for (vmg_word at = position->caller.e, count = 0; succeed; at = links.e) {
        bool is_too_far =
            below_first ? ++count > MOST_LIVE_FRAMES : ++count > MOST_DEAD_FRAMES || at <= choice;
        if (is_too_far || !gp_environment_links(s, at, &links) || links.e >= at)
            return;
        if (links.cp != succeed)
            continue;
        below_first = below_first ? below_first : links.e;
        if (!gp_read_entry(s, entry.older, &entry)) {
            position->caller.e = below_first;
            position->is_guess = true;
            return;
        }
    }
}

/* The entry is starting or ending, and runs no clause. */
static void leave(vmg_session *s, const gp_entry *entry, bool has_failed, gp_position *position) {
    vmg_word succeed = gp_the_engine(s)->succeed;
    if (has_failed || position->caller.cp != succeed)
        position->is_guess = !recover_environment(s, entry->cp, position);
    if (position->is_guess)
        skip_dead_frames(s, entry->older, position);
    position->caller.cp = succeed;
    position->pc = 0;
    position->note = NULL;
}

static bool is_between_clauses(vmg_session *s, const gp_entry *entry, vmg_native_frame frame) {
    const gp_engine *engine = gp_the_engine(s);
    vmg_word pc = frame.pc - !frame.interrupted; /* a call to longjmp may end its function */
    return gp_is_exit(engine, pc) ||
           pc - vmg_constant(s, GP_CALL_COMPILED) < CALL_COMPILED_LENGTH ||
           (frame.sp == entry->address && pc - engine->call_next < CALL_NEXT_LENGTH);
}

static bool is_entry_frame(vmg_session *s, const gp_entry *entry, bool is_newest,
                           vmg_native_frame frame) {
    if (!gp_the_engine(s)->is_known)
        return gp_point_of(s, frame.pc, 0, false) != NULL;
    return frame.sp == entry->sp || (is_newest && is_between_clauses(s, entry, frame));
}

static bool find_native_frame(vmg_session *s, const gp_entry *entry, bool is_newest,
                              gp_position *position, vmg_native_frame *frame) {
    unsigned level = position->level;
    for (; level < MOST_LEVELS && vmg_native_frame_at(s, level, frame); level++) {
        if (is_entry_frame(s, entry, is_newest, *frame)) {
            position->level = level;
            return true;
        }
    }
    if (level == MOST_LEVELS)
        vmg_note(s, "the running clause was not sought beyond the limit of %d C frames",
                 MOST_LEVELS);
    return false;
}

/* Without native frames, the last call that the entry made to C is all there is to go by. It is
 * stale if the entry was interrupted in Prolog code, which only the newest one is likely to be. */
static void assume_call(vmg_session *s, const gp_entry *entry, bool is_newest,
                        gp_position *position) {
    position->level = 0;
    position->in_call = true;
    position->is_guess = is_newest;
    /* An entry that is not yet running has no stack there. */
    position->pc = entry->is_running ? gp_word_at(s, entry->sp - GP_WORD, "the C stack") : 0;
    const gp_point *point = gp_point_of(s, position->pc, 0, true);
    if (!point || !point->callee) {
        position->pc = 0;
        position->is_guess = true;
    }
}

static bool is_failing(vmg_session *s, const gp_position *position) {
    gp_instruction now;
    vmg_word result, alternative;
    if (!gp_decode(s, position->pc, 0, &now))
        return false;
    if (now.operation == GP_OP_FAIL) /* each object has one that belongs to no predicate */
        return !gp_point_of(s, position->pc, 0, false);
    return now.operation == GP_OP_JUMP_TO_RESULT &&
           vmg_machine_register(s, position->level, GP_RAX, &result) &&
           gp_newest_alternative(s, &alternative) && result == alternative;
}

/* Built-ins have a predicate for an alternative, whose C function restores the choice point. */
static bool is_about_to_restore(vmg_session *s, const gp_position *position) {
    gp_restore restore;
    vmg_word alternative;
    return gp_restore_at(s, position->pc, &restore) ||
           (gp_newest_alternative(s, &alternative) && alternative == position->pc &&
            gp_alternative_at(s, alternative)->sort != GP_NO_CHOICE);
}

static void take_environment(vmg_session *s, const gp_point *point, gp_position *position) {
    if (position->is_half_built || !point->has_environment)
        return;
    position->environment = position->caller.e;
    position->variables = point->variables;
    gp_environment_links(s, position->environment, &position->caller); /* the walk checks them */
}

static void settle(vmg_session *s, const gp_entry *entry, bool is_newest, gp_position *position) {
    const gp_engine *engine = gp_the_engine(s);
    if (position->in_call)
        gp_look_inside(s, is_newest, position);
    else if (is_failing(s, position))
        gp_fail(s, position);
    if (engine->is_known && position->pc == engine->fail) {
        leave(s, entry, true, position);
        return;
    }
    if (!position->in_call && !position->bytecode && is_about_to_restore(s, position))
        gp_retry(s, position);
    const gp_point *point = gp_point_of(s, position->pc, position->bytecode, position->in_call);
    if (!point || !point->is_boundary) {
        position->is_guess = true;
        position->note = "not an instruction of any clause";
        return;
    }
    if (is_newest && !point->has_environment && !position->is_half_built && point->has_called_c &&
        !recover_environment(s, position->caller.cp, position))
        skip_dead_frames(s, entry->address, position);
    take_environment(s, point, position);
}

void gp_find_position(vmg_session *s, const gp_entry *entry, bool is_newest,
                      gp_position *position) {
    const gp_engine *engine = gp_the_engine(s);
    gp_running_state *state = gp_running_of(s);
    vmg_native_frame frame;
    if (!find_native_frame(s, entry, is_newest, position, &frame)) {
        assume_call(s, entry, is_newest, position);
    } else if (engine->is_known && is_between_clauses(s, entry, frame)) {
        /* Until Pl_Call_Compiled has pushed it, the borrowed alternative is in rbp. */
        if (frame.sp + GP_WORD >= entry->address &&
            vmg_machine_register(s, position->level, GP_RBP, &state->borrowed_alternative))
            state->borrowed_choice = entry->choice;
        leave(s, entry, frame.pc - engine->fail < engine->succeed - engine->fail, position);
    } else {
        position->pc = frame.pc;
        position->in_call = !frame.interrupted;
        position->is_guess = position->in_call && !engine->is_known;
    }
    if (position->pc)
        settle(s, entry, is_newest, position);
}

const gp_position *gp_newest_position(vmg_session *s) {
    gp_running_state *state = gp_running_of(s);
    gp_position *position = &state->position;
    gp_entry entry;
    if (state->has_position || !gp_state_of(s)->bank)
        return position;
    state->has_position = true;
    position->caller = gp_continuation_registers(s);
    if (gp_read_entry(s, gp_newest_entry(s), &entry) || !gp_the_engine(s)->is_known)
        gp_find_position(s, &entry, true, position);
    return position;
}
