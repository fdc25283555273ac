/* The children of a value, whoever knows them. */
#include "machine/objects.h"
#include "values/values.h"

bool vmg_next_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    const vmg_decoder *decoder = &s->machine->decoder;
    clear(child);
    if (cursor->parent->missing || !vmg_is_value(cursor->parent) || vmg_halted(s) ||
        !(decoder->child ? decoder->child : vmg_described_child)(s, cursor, child))
        return false;
    child->value.flags |= cursor->parent->flags & VMG_SLOT_IS_GUESS;
    return cursor->count++ < MAX_ROWS ||
           vmg_problem(s, 0, "children past the limit of %d were not looked at", MAX_ROWS);
}

bool vmg_has_children(vmg_session *s, const vmg_slot *parent) {
    vmg_child first;
    return vmg_next_child(s, &(vmg_children){.parent = parent}, &first);
}

bool vmg_has_globals(const vmg_session *s) {
    return s->machine->decoder.globals || s->described->first[VMG_ITEM_GLOBALS];
}

bool vmg_globals_at(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope) {
    const item *described = s->described->first[VMG_ITEM_GLOBALS];
    clear(scope);
    if (s->machine->decoder.globals)
        return level < MAX_SCOPES && s->machine->decoder.globals(s, frame, level, scope);
    while (described && level--)
        described = vmg_next_item(described);
    vmg_word context = frame ? vmg_enter_context(s, frame) : vmg_current_context(s);
    if (described)
        vmg_fill_slot(s, described, &described->place, frame ? frame->address : 0, 0, scope);
    s->described->origins.context = context;
    return described != NULL;
}
