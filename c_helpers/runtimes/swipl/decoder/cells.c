/* Follows the cells of terms, and never out of the stacks. */
#include "data.h"

enum { MOST_REFERENCES = 1 << 16 };

bool sw_is_term(vmg_session *s, const sw_engine *engine, vmg_word word, vmg_word end) {
    return sw_may_be_term(word, engine->global.base - engine->origin, end - engine->global.base,
                          sw_program_of(s)->atom_count);
}

sw_term sw_term_in(vmg_reader *r, vmg_word cell) {
    return (sw_term){vmg_get_word(r, cell), cell};
}

bool sw_dereference(vmg_reader *r, const sw_engine *engine, sw_term *term) {
    for (unsigned i = 0; i < MOST_REFERENCES; i++) {
        if (r->failed || !sw_is_term(r->session, engine, term->word, engine->terms_end))
            return false;
        if ((term->word & SW_TAG_MASK) != SW_REFERENCE)
            return true;
        *term = sw_term_in(r, sw_target(engine, term->word));
    }
    return false;
}

bool sw_open_compound(vmg_reader *r, const sw_engine *engine, vmg_word word, sw_functor *functor) {
    vmg_word address = sw_target(engine, word);
    return sw_read_functor(r, vmg_get_word(r, address), functor) &&
           functor->arity < (engine->terms_end - address) / SW_WORD;
}

/* The header is repeated after the contents. */
bool sw_open_indirect(vmg_reader *r, const sw_engine *engine, vmg_word word, vmg_word *header) {
    vmg_word address = sw_target(engine, word);
    *header = vmg_get_word(r, address);
    vmg_word words = sw_indirect_words(*header);
    return (*header & SW_LOW_MASK) == (SW_ON_LOCAL | (word & SW_TAG_MASK)) && words &&
           words + 1 < (engine->terms_end - address) / SW_WORD &&
           vmg_get_word(r, address + (words + 1) * SW_WORD) == *header;
}

bool sw_term_of(vmg_reader *r, const vmg_slot *slot, sw_term *term) {
    const sw_zone *local = &sw_selected_engine(r->session)->local;
    if (slot->type == VMG_TYPE_VALUE) {
        *term = (sw_term){slot->word, slot->where.storage == VMG_IN_MEMORY ? slot->where.at : 0};
        return true;
    }
    if (slot->type != VMG_TYPE_DECODED + SW_TYPE_HANDLE || !slot->word ||
        slot->word >= (local->top - local->base) / SW_WORD)
        return false;
    *term = sw_term_in(r, local->base + slot->word * SW_WORD);
    return true;
}

void sw_load_term(vmg_session *s, vmg_slot *slot, vmg_word cell) {
    slot->type = VMG_TYPE_VALUE;
    slot->flags |= VMG_SLOT_IS_READ_ONLY;
    vmg_load_slot(s, slot, cell, SW_WORD);
    if (sw_selected_engine(s)->condition == SW_COLLECTED)
        slot->missing = "being collected";
}
