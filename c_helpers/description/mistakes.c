/* Tells a description's author what is wrong with it. */
#include "description/description.h"

static const char *noun_for(const item *culprit) {
    static const char *const nouns[VMG_ITEM_KINDS_] = {[VMG_ITEM_ZONE] = "zone",
                                                       [VMG_ITEM_ENGINES] = "engines",
                                                       [VMG_ITEM_CONTEXTS] = "contexts",
                                                       [VMG_ITEM_LABELS] = "label table",
                                                       [VMG_ITEM_REGISTER] = "register",
                                                       [VMG_ITEM_REGISTERS] = "registers",
                                                       [VMG_ITEM_STACK] = "stack",
                                                       [VMG_ITEM_FRAME] = "frame",
                                                       [VMG_ITEM_RECORD] = "record",
                                                       [VMG_ITEM_SLOT] = "slot",
                                                       [VMG_ITEM_SLOTS] = "slots",
                                                       [VMG_ITEM_TAG] = "tag",
                                                       [VMG_ITEM_PRINTER] = "printer",
                                                       [VMG_ITEM_VALUES] = "values",
                                                       [VMG_ITEM_VALUE_KIND] = "kind of value",
                                                       [VMG_ITEM_OBJECT] = "kind of object",
                                                       [VMG_ITEM_GLOBALS] = "globals",
                                                       [VMG_ITEM_HEAP] = "heap",
                                                       [VMG_ITEM_OPCODE] = "opcode",
                                                       [VMG_ITEM_OPERAND] = "operand",
                                                       [VMG_ITEM_ROOT] = "root"};
    static const char *const rows[] = {"rows",      "VMG_CHARACTERS", "VMG_BYTECODE",
                                       "constants", "VMG_LINES",      "VMG_LOCALS"};
    if (culprit->kind == VMG_ITEM_ROWS)
        return rows[culprit->role];
    if (culprit->kind == VMG_ITEM_PART)
        return culprit->role == VMG_PART_LET ? "step" : "a part";
    return nouns[culprit->kind] ? nouns[culprit->kind] : "item";
}

/* What has no name is called by what it belongs to. */
static void print_culprit(const descriptor *d, vmg_text *text, const item *culprit) {
    bool is_step = culprit->kind == VMG_ITEM_PART && culprit->role == VMG_PART_LET;
    bool has_name = *culprit->name && (culprit->kind != VMG_ITEM_PART || is_step);
    vmg_print(text, has_name ? "%s \"%s\"" : "%s", noun_for(culprit), culprit->name);
    const item *owner = culprit;
    while (!has_name && owner > d->items &&
           (culprit->kind == VMG_ITEM_PART ? owner->kind == VMG_ITEM_PART : vmg_is_member(owner)))
        owner--;
    if (owner != culprit && owner->kind != VMG_ITEM_PART) {
        vmg_add(text, " of ");
        print_culprit(d, text, owner);
    }
}

bool vmg_mistake(vmg_session *s, const item *culprit, const char *complaint, const char *other) {
    descriptor *d = s->described;
    char subject[200];
    vmg_text text = VMG_TEXT(subject);
    print_culprit(d, &text, culprit);
    d->items[culprit - d->items].broken = true;
    return vmg_problem(s, 0, "descriptor of %s: %s %s%s%s%s", d->record->name, subject, complaint,
                       other ? " \"" : "", other ? other : "", other ? "\"" : "");
}
