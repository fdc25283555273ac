/* The parts of a term, numbered as arg/3 and nth1/3 number them; and the global variables. */
#include "data.h"

/* A cursor's data. In a list or a chain of attributes, TERM is the cell that was given last. */
enum { FORM, TERM, ARITY, LANDMARK };
enum { FINISHED, COMPOUND, LIST, DICT, ATTRIBUTES };

static vmg_word argument_cell(vmg_session *s, vmg_word compound, vmg_word index) {
    return sw_target(sw_selected_engine(s), compound) + index * SW_WORD;
}

/* The compound in a cell, or 0. */
static vmg_word compound_in(vmg_reader *r, vmg_word cell, sw_functor *functor) {
    const sw_engine *engine = sw_selected_engine(r->session);
    sw_term term = sw_term_in(r, cell);
    return sw_dereference(r, engine, &term) && (term.word & SW_TAG_MASK) == SW_COMPOUND &&
                   sw_open_compound(r, engine, term.word, functor)
               ? term.word
               : 0;
}

static bool is_list(vmg_reader *r, vmg_word compound) {
    return vmg_get_word(r, argument_cell(r->session, compound, 0)) ==
           sw_number(r->session, SW_LIST);
}

static bool give_field(vmg_session *s, vmg_child *child, const char *name, vmg_word cell) {
    vmg_text text = VMG_TEXT(child->value.name);
    vmg_print(&text, "%s", name);
    child->kind = VMG_CHILD_FIELD;
    sw_load_term(s, &child->value, cell);
    return true;
}

static bool comes_round(vmg_children *cursor, vmg_word term) {
    if (term == cursor->data[LANDMARK])
        return true;
    if (!(cursor->count & (cursor->count - 1)))
        cursor->data[LANDMARK] = term;
    return false;
}

static bool next_element(vmg_reader *r, vmg_children *cursor, vmg_child *child) {
    vmg_session *s = r->session;
    vmg_word list = cursor->data[TERM], tail = argument_cell(s, list, 2);
    sw_functor functor;
    list = cursor->count ? compound_in(r, tail, &functor) : list;
    bool goes_on = list && is_list(r, list);
    if (goes_on && !comes_round(cursor, list)) {
        cursor->data[TERM] = list;
        sw_load_term(s, &child->value, argument_cell(s, list, 1));
        return true;
    }
    if (goes_on)
        vmg_note(s, "a list is cyclic: after element %llu it goes on in .end", cursor->count);
    sw_term end = sw_term_in(r, tail);
    cursor->data[FORM] = FINISHED;
    sw_dereference(r, sw_selected_engine(s), &end);
    return end.word != sw_number(s, SW_NIL) && give_field(s, child, "end", tail);
}

static void name_by_key(vmg_reader *r, vmg_word cell, vmg_child *child) {
    vmg_text name = VMG_TEXT(child->value.name);
    sw_term key = sw_term_in(r, cell);
    sw_dereference(r, sw_selected_engine(r->session), &key);
    child->kind = sw_print_text(r, &name, key.word) ? VMG_CHILD_TEXT_KEY : VMG_CHILD_OTHER_KEY;
    child->flags = child->kind == VMG_CHILD_TEXT_KEY ? VMG_CHILD_IS_MEMBER : 0;
    vmg_mark_cut(&name);
    sw_load_term(r->session, &child->key, cell);
}

static bool next_pair_of_dict(vmg_reader *r, const vmg_children *cursor, vmg_child *child) {
    vmg_session *s = r->session;
    vmg_word dict = cursor->data[TERM], pairs = cursor->data[ARITY] / 2;
    if (cursor->count >= pairs) {
        child->flags = VMG_CHILD_IS_INTERNAL;
        return cursor->count == pairs && give_field(s, child, "tag", argument_cell(s, dict, 1));
    }
    sw_load_term(s, &child->value, argument_cell(s, dict, 2 * cursor->count + 2));
    name_by_key(r, argument_cell(s, dict, 2 * cursor->count + 3), child);
    return true;
}

/* They are a chain of att(Module, Value, More). */
static bool next_attribute(vmg_reader *r, vmg_children *cursor, vmg_child *child) {
    vmg_session *s = r->session;
    sw_functor functor;
    vmg_word link =
        compound_in(r, argument_cell(s, cursor->data[TERM], cursor->count ? 3 : 0), &functor);
    if (!link || functor.arity != 3)
        return false;
    if (comes_round(cursor, link))
        return vmg_problem(s, argument_cell(s, link, 0), "a variable's attributes loop");
    cursor->data[TERM] = link;
    sw_load_term(s, &child->value, argument_cell(s, link, 2));
    name_by_key(r, argument_cell(s, link, 1), child);
    return true;
}

static void open_term(vmg_reader *r, vmg_children *cursor) {
    const sw_engine *engine = sw_selected_engine(r->session);
    sw_functor functor = {0};
    sw_term term;
    if (engine->condition > SW_RUNNING || !sw_term_of(r, cursor->parent, &term))
        return;
    if (!sw_dereference(r, engine, &term) || ((term.word & SW_TAG_MASK) == SW_COMPOUND &&
                                              !sw_open_compound(r, engine, term.word, &functor))) {
        vmg_note(r->session, "the parts of the invalid term 0x%llx are not known", term.word);
        return;
    }
    bool is_dict = functor.name == sw_number(r->session, SW_DICT) && functor.arity % 2;
    cursor->data[TERM] = term.word;
    cursor->data[ARITY] = functor.arity;
    cursor->data[FORM] = (term.word & SW_TAG_MASK) == SW_ATTRIBUTED ? ATTRIBUTES
                         : !functor.arity                           ? FINISHED
                         : is_list(r, term.word)                    ? LIST
                         : is_dict                                  ? DICT
                                                                    : COMPOUND;
}

/* Those of nb_setval/2 and b_setval/2, which each thread has for itself. */
static bool next_global(vmg_reader *r, vmg_children *cursor, vmg_child *child) {
    vmg_session *s = r->session;
    const sw_engine *engine = sw_selected_engine(s);
    sw_table table = {.next = cursor->data[0], .end = cursor->data[1]};
    vmg_text name = VMG_TEXT(child->value.name);
    if (engine->condition > SW_RUNNING)
        return vmg_note(s, "global variables are not read while the stacks are collected or moved");
    if (!cursor->count)
        table = sw_table_at(r, vmg_get_word(r, engine->address + sw_number(s, SW_VARIABLES)));
    while (sw_next_entry(r, &table)) {
        sw_term value = {table.value, 0};
        sw_dereference(r, engine, &value);
        if (value.word == sw_number(s, SW_NO_VALUE) || !sw_print_text(r, &name, table.key))
            continue;
        vmg_mark_cut(&name);
        cursor->data[0] = table.next;
        cursor->data[1] = table.end;
        child->kind = VMG_CHILD_FIELD;
        sw_load_term(s, &child->value, table.next - SW_WORD);
        return true;
    }
    return false;
}

bool sw_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_reader r = vmg_reading(s, "a term");
    if (cursor->parent->type == VMG_TYPE_DECODED + SW_TYPE_GLOBALS)
        return next_global(&r, cursor, child);
    if (!cursor->count)
        open_term(&r, cursor);
    child->kind = VMG_CHILD_ELEMENT;
    child->index = (long long)cursor->count + 1;
    switch (cursor->data[FORM]) {
    case COMPOUND:
        if (cursor->count >= cursor->data[ARITY])
            return false;
        sw_load_term(s, &child->value, argument_cell(s, cursor->data[TERM], cursor->count + 1));
        return true;
    case LIST:
        return next_element(&r, cursor, child);
    case DICT:
        return next_pair_of_dict(&r, cursor, child);
    case ATTRIBUTES:
        return next_attribute(&r, cursor, child);
    default:
        return false;
    }
}

bool sw_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope) {
    (void)frame;
    scope->type = VMG_TYPE_DECODED + SW_TYPE_GLOBALS;
    return !level && sw_selected_engine(s)->address;
}
