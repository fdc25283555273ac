/* The steps of a path into a term: .field, [1] for a first argument, [0] for a first element. */
#include "terms.h"

enum { REST_TYPE, REST_WORD }; /* of a list, in the cursor's data */

static void give_part(vmg_session *s, mercury_part part, vmg_child *child) {
    vmg_slot *value = &child->value;
    value->word = part.word;
    value->where =
        (vmg_location){part.at ? VMG_IN_MEMORY : VMG_NOWHERE, vmg_word_size(s), 0, part.at};
    value->flags = part.at ? 0 : VMG_SLOT_IS_READ_ONLY;
    mercury_give_type(value, part.type);
}

bool mercury_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    const vmg_slot *parent = cursor->parent;
    if (parent->type != VMG_TYPE_DECODED + MERCURY_TERM)
        return false;
    vmg_reader reader = mercury_term_reader(s, parent);
    mercury_term term;
    bool is_in_list = cursor->data[REST_TYPE] != 0;
    mercury_expand(&reader, is_in_list ? cursor->data[REST_TYPE] : parent->where_high.at,
                   is_in_list ? cursor->data[REST_WORD] : parent->word, &term);
    if (term.form == MERCURY_INVALID)
        mercury_report_invalid(&reader, &term);
    bool is_cons = term.form == MERCURY_CONS;
    if (!is_cons && (is_in_list || term.form < MERCURY_FUNCTOR || cursor->count >= term.arity))
        return false;
    give_part(s, mercury_argument(&reader, &term, is_cons ? 0 : cursor->count), child);
    if (is_cons) {
        mercury_part rest = mercury_argument(&reader, &term, 1);
        cursor->data[REST_TYPE] = rest.type ? rest.type : 1;
        cursor->data[REST_WORD] = rest.word;
    }
    vmg_word field = is_cons ? 0 : mercury_element(&reader, term.names, cursor->count);
    vmg_text name = VMG_TEXT(child->value.name);
    child->kind = field ? VMG_CHILD_FIELD : VMG_CHILD_ELEMENT;
    child->index = (long long)cursor->count + (!is_cons && term.form != MERCURY_ARRAY);
    if (field)
        vmg_get_string(&reader, field, &name);
    return !reader.failed;
}
