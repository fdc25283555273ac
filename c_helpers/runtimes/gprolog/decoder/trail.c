/* The trail. An entry ends in a word whose two low bits say what backtracking must undo. */
#include "frames.h"

enum { BINDING, ONE_VALUE, MANY_VALUES, FUNCTION, KIND_MASK = 3 };
enum { TOP };                   /* a cursor's data */
enum { CELL = 1, VALUE_COUNT }; /* a frame's */

static __attribute__((cold)) vmg_step damaged(vmg_session *s, vmg_word address,
                                              const char *complaint) {
    char place[64];
    vmg_text text = VMG_TEXT(place);
    vmg_print_address(s, &text, address);
    vmg_problem(s, address, "the trail entry at %s %s", place, complaint);
    return VMG_STEP_DAMAGED;
}

static bool is_cell(vmg_session *s, vmg_word kind, vmg_word address) {
    const gp_state *state = gp_state_of(s);
    vmg_reader probe = vmg_probing(s); /* the caller reports it */
    if (kind == FUNCTION)
        return !address;
    if (address % GP_WORD == 0 &&
        (gp_holds(state->global, address) || gp_holds(state->local, address) ||
         gp_holds(state->cstr, address)))
        return true;
    return kind != BINDING && vmg_get_bytes(&probe, address, &(char){0}, 1);
}

/* Entries can be told apart only from the top, so all are left out down to a known boundary. */
static __attribute__((noinline)) vmg_word settled_top(vmg_session *s, vmg_word top) {
    const gp_state *state = gp_state_of(s);
    const gp_position *newest = gp_newest_position(s);
    vmg_word choice;
    if (!gp_trail_is_changing(s, newest, top) || !vmg_register_word(s, "B", &choice))
        return top;
    gp_choice_is_half_built(s, newest, &choice);
    vmg_word saved = choice - GP_CHOICE_TR * GP_WORD;
    vmg_word mark = gp_holds(state->local, saved) ? gp_word_at(s, saved, "a choice point") : top;
    if (mark == top || !gp_reaches((gp_range){state->trail.start, top}, mark))
        return top;
    vmg_note(s, "the engine may be changing the trail, so its newest %llu words are left out",
             (top - mark) / GP_WORD);
    return mark;
}

__attribute__((noinline)) vmg_step gp_step_trail(vmg_session *s, vmg_cursor *cursor,
                                                 vmg_frame *frame) {
    static const char names[][12] = {"binding", "value", "values", "function"};
    gp_state *state = gp_state_of(s);
    vmg_word top = cursor->data[TOP];
    if (!cursor->data[HAS_STARTED]++) {
        if (!gp_top_register(s, "TR", &top))
            return VMG_STEP_END;
        if (!gp_reaches(state->trail, top))
            return gp_damaged(s, 0, "TR", VMG_TYPE_POINTER, top, "is outside zone trail");
        top = settled_top(s, top);
    }
    if (top == state->trail.start)
        return VMG_STEP_END;
    const vmg_word *words = gp_words_below(s, &state->choices, top, 1, "a trail entry");
    if (!words)
        return VMG_STEP_DAMAGED;
    vmg_word last = words[-1];
    vmg_word kind = last & KIND_MASK, room = (top - state->trail.start) / GP_WORD;
    vmg_word fixed = kind == FUNCTION ? 3 : kind == MANY_VALUES ? 2 : 1, count = kind == ONE_VALUE;
    if (fixed > 1 && fixed <= room) {
        if (!(words = gp_words_below(s, &state->choices, top, (unsigned)fixed, "a trail entry")))
            return VMG_STEP_DAMAGED;
        count = *(words - fixed);
    }
    if (fixed > room || count > room - fixed)
        return damaged(s, top - GP_WORD, "is larger than the trail below it");
    if (!is_cell(s, kind, last - kind))
        return damaged(s, top - GP_WORD, "refers to no cell");
    frame->address = frame->high = top;
    frame->low = cursor->data[TOP] = top - (fixed + count) * GP_WORD;
    frame->identity = kind + 1;
    frame->name = names[kind];
    frame->data[0] = GP_TRAIL_ENTRY;
    frame->data[CELL] = last - kind;
    frame->data[VALUE_COUNT] = count;
    return VMG_STEP_FRAME;
}

/* Bindings, which nearly all entries are. */
unsigned gp_skim_trail(vmg_session *s, vmg_cursor *cursor, unsigned most) {
    gp_state *state = gp_state_of(s);
    vmg_word top = cursor->data[TOP];
    unsigned count = 0;
    for (; count < most && top > state->trail.start; count++, top -= GP_WORD) {
        const vmg_word *words = gp_words_below(s, &state->choices, top, 1, NULL);
        if (!words || words[-1] % GP_WORD || !gp_may_be_term(state, words[-1]))
            break;
    }
    cursor->data[TOP] = top;
    return count;
}

void gp_trail_site(const vmg_frame *frame, vmg_site *site) {
    static const char actions[][16] = {"unbind", "restore a word", "restore words", "call"};
    vmg_text text = VMG_TEXT(site->procedure);
    vmg_print(&text, "%s", actions[(frame->identity - 1) & KIND_MASK]);
}

static bool give(vmg_slot *slot, const char *name, unsigned type, vmg_word word) {
    vmg_text text = VMG_TEXT(slot->name);
    vmg_print(&text, "%s", name);
    slot->type = type;
    slot->word = word;
    slot->where.size = GP_WORD;
    return true;
}

bool gp_trail_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    vmg_word kind = frame->identity - 1;
    if (index == 0 && kind == FUNCTION) {
        vmg_load_slot(s, slot, frame->address - 2 * GP_WORD, GP_WORD);
        return give(slot, "function", VMG_TYPE_CODE, slot->word);
    }
    if (index == 0)
        return give(slot, "cell", VMG_TYPE_POINTER, frame->data[CELL]);
    if (kind == BINDING)
        return index == 1 && give(slot, "value", VMG_TYPE_VALUE, frame->data[CELL]);
    if (index > frame->data[VALUE_COUNT])
        return false;
    gp_name_slot(slot, kind == FUNCTION ? "argument" : "old", index, VMG_TYPE_RAW, VMG_PLAIN);
    vmg_load_slot(s, slot, frame->low + (index - 1) * GP_WORD, GP_WORD);
    return true;
}
