/* Steps from a frame to its parent, and from a query's first frame to whoever opened it. */
#include "frames.h"

static vmg_step bad_parent(vmg_session *s, const vmg_cursor *cursor, const char *what) {
    char complaint[160];
    vmg_text text = VMG_TEXT(complaint);
    vmg_word newer = cursor->data[SW_NEWER];
    if (!newer)
        return sw_damaged(s, cursor->choice ? "choice point's frame" : "newest frame",
                          cursor->pointer[0], what);
    vmg_print(&text, "has as its parent ");
    vmg_print_address(s, &text, cursor->pointer[0]);
    vmg_print(&text, ", which %s", what);
    return sw_damaged(s, "frame", newer, complaint);
}

/* Where a query that is not running in the interpreter left this frame, or 0. */
static vmg_word saved_position(vmg_reader *r, vmg_word query, vmg_word frame) {
    return query && vmg_get_word(r, query + SW_QUERY_SAVED_FRAME) == frame
               ? vmg_get_word(r, query + SW_QUERY_SAVED_PC)
               : 0;
}

/* A choice point has already worked out what its frame would go on with. */
static void resume_choice(vmg_reader *r, const vmg_frame *choice, sw_frame *record, vmg_word *pc) {
    *pc = 0;
    if (vmg_get_unsigned(r, choice->address, 4) == SW_CLAUSE && choice->data[SW_ITS_CLAUSE])
        record->clause = vmg_get_word(r, choice->address + SW_CHOICE_ALTERNATIVE);
    else
        *pc = choice->pc;
}

/* Before a fact exits, a wakeup or heartbeat may be called, which returns to the runtime's own
 * exit.
 */
static vmg_word pending_exit(vmg_reader *r, const sw_activation *a) {
    sw_instruction next, last;
    sw_clause clause;
    return a->pc && sw_decode(r, a->pc, &next) && next.effect == SW_EXITS &&
                   sw_read_clause(r, a->clause, &clause) &&
                   sw_decode(r, clause.end - SW_WORD, &last) && last.effect == SW_EXITS
               ? clause.end - SW_WORD
               : 0;
}

static void place(vmg_reader *r, const sw_activation *a, vmg_word saved, vmg_frame *frame) {
    sw_clause clause;
    if (a->is_in_clause)
        frame->pc = a->pc;
    else if (saved && sw_read_clause(r, a->clause, &clause))
        frame->pc = sw_instruction_before(r, &clause, saved);
    else if ((frame->pc = pending_exit(r, a)))
        frame->data[SW_SORT] = SW_POSITIONED;
    if (!frame->pc)
        frame->data[SW_SORT] = SW_UNPOSITIONED;
}

/* As it is at a breakpoint, where its arguments are complete. */
static bool is_being_called(vmg_session *s, const vmg_frame *frame) {
    vmg_native_frame newest;
    return !frame->data[SW_ITS_CLAUSE] && vmg_native_frame_at(s, 0, &newest) &&
           sw_begins_call(s, newest.pc);
}

static void mark_unsettled(vmg_session *s, bool is_newest, vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(s);
    if (engine->condition == SW_COLLECTED)
        frame->flags |= VMG_FRAME_IS_PARTIAL;
    if (engine->condition == SW_RUNNING && is_newest && is_being_called(s, frame)) {
        frame->note = "being called";
    } else if (engine->condition == SW_RUNNING && is_newest) {
        frame->flags |= VMG_FRAME_IS_PARTIAL;
        frame->note = "running";
    }
}

/* The frame is a query's own, and lies in the query's record. */
static bool leave_query(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(r->session);
    vmg_word query = frame->address - SW_QUERY_TOP_FRAME;
    if (query < engine->local.base ||
        vmg_get_word(r, query + SW_QUERY_CHOICE + SW_CHOICE_FRAME) != frame->address)
        return false;
    frame->kind = VMG_TRANSITION;
    frame->name = "query";
    frame->pc = frame->data[SW_ITS_CLAUSE] = 0;
    frame->data[SW_SORT] = SW_UNPOSITIONED;
    frame->low = query;
    cursor->pointer[0] = vmg_get_word(r, query + SW_QUERY_OUTER_FRAME);
    /* A new query's frame is published before the query is linked to the older one. */
    vmg_word older =
        query > engine->query ? engine->query : vmg_get_word(r, query + SW_QUERY_PARENT);
    cursor->pointer[1] = saved_position(r, older, cursor->pointer[0]);
    sw_leave_query(r->session, cursor, query);
    return true;
}

/* The cursor's second pointer is the next frame's saved position, if it has no return address. */
static bool begin_calls(vmg_session *s, vmg_cursor *cursor) {
    if (!sw_begin_walk(s, cursor))
        return false;
    if (!cursor->choice) {
        cursor->pointer[1] = sw_selected_engine(s)->saved_pc;
        sw_begin_anchors(s, cursor);
    }
    return true;
}

vmg_step sw_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const sw_engine *engine = sw_selected_engine(s);
    vmg_reader r = vmg_reading(s, "a frame");
    vmg_word address = cursor->pointer[0], pc = cursor->pc;
    bool is_first = !cursor->data[SW_LIMIT];
    sw_frame record;
    sw_activation a;
    if ((is_first && !begin_calls(s, cursor)) || !address)
        return VMG_STEP_END;
    if (!sw_fits_below(engine, address, sizeof record, cursor->data[SW_LIMIT]))
        return bad_parent(s, cursor,
                          is_first ? "is not in the local stack"
                                   : "is no older part of the local stack");
    if (!vmg_get_bytes(&r, address, &record, sizeof record))
        return VMG_STEP_DAMAGED;
    if (!sw_has_magic(record.flags))
        return bad_parent(s, cursor, "lacks the magic number of a frame");
    if (is_first && cursor->choice)
        resume_choice(&r, cursor->choice, &record, &pc);
    sw_fault fault = sw_activation_of(s, pc, record.clause, record.predicate, &a);
    /* A last call gives the frame its new predicate and takes away its clause, in either order. */
    if (fault == SW_OTHERS_CLAUSE && is_first && !cursor->choice && engine->condition == SW_RUNNING)
        fault = sw_activation_of(s, 0, 0, record.predicate, &a);
    if (cursor->data[SW_IS_RETURNED_TO] && (!pc || fault >= SW_NO_INSTRUCTION))
        return sw_faulty(s, "frame", cursor->data[SW_NEWER], fault, &a, true);
    if (fault)
        return sw_faulty(s, "frame", address, fault, &a, false);
    *frame = (vmg_frame){
        .kind = a.is_foreign ? VMG_NATIVE : VMG_INTERPRETED,
        .flags = VMG_FRAME_IS_ORDERED,
        .address = address,
        .low = address,
        .high = address + sizeof record + (vmg_word)a.cells * SW_WORD,
        .identity = a.predicate * 31 + a.clause,
        .anchor = cursor->data[SW_THROW],
        .layout = sw_frames_of(s)->frame_layout,
        .slot_count = a.variables,
        .name = a.is_foreign ? "foreign frame" : "frame",
        .data = {pc && !is_first ? SW_CALLER : SW_POSITIONED, a.predicate, a.clause, address}};
    place(&r, &a, cursor->pointer[1], frame);
    mark_unsettled(s, is_first && !cursor->choice, frame);
    if (cursor->choice && is_first)
        frame->flags |= cursor->choice->flags & VMG_FRAME_IS_PARTIAL;
    cursor->pc = record.resume;
    cursor->pointer[0] = record.parent;
    cursor->pointer[1] = 0;
    cursor->data[SW_IS_RETURNED_TO] = record.parent != 0;
    cursor->data[SW_NEWER] = cursor->data[SW_LIMIT] = address;
    if (!record.parent && !leave_query(&r, cursor, frame))
        return sw_damaged(s, "frame", address, "has no parent, and begins no query");
    return VMG_STEP_FRAME;
}
