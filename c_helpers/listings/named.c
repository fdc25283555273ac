/* What a name or a path means, its children, and the names that can be typed. */
#include "listings/listings.h"

enum { CHILDREN_SHOWN = 200 };

static bool find_path(vmg_session *s, const char *path, found_variable *found) {
    char root[sizeof s->request->name];
    size_t length = vmg_path_root(path);
    /* A slot's own name may look like a path. */
    if (vmg_find_variable(s, path, vmg_find_global, found))
        return true;
    if (!length || !path[length])
        return false;
    vmg_text text = VMG_TEXT(root);
    vmg_append(&text, path, length);
    s->refused = false;
    if (!vmg_find_variable(s, root, vmg_find_global, found))
        return false;
    found->is_register = false;
    found->is_part = true;
    return vmg_follow_path(s, path, length, &found->slot);
}

bool vmg_find_named(vmg_session *s, found_variable *found) {
    return find_path(s, s->request->name, found);
}

/* For GDB, which must know whether a text is the language's before it tries it as C. */
void vmg_list_meaning(vmg_session *s) {
    found_variable found;
    bool is_known = vmg_find_variable(s, s->request->name, vmg_find_global, &found);
    s->refused = false;
    vmg_begin_document(s);
    vmg_json_bool(s, "is_value", is_known && vmg_is_value(&found.slot));
    vmg_json_bool(s, "has_globals", vmg_has_globals(s));
}

static void json_child(vmg_session *s, const vmg_child *child) {
    char step[sizeof s->request->name];
    vmg_text text = VMG_TEXT(step);
    vmg_print_step(s, &text, child);
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "step", step);
    vmg_json_bool(s, "internal", child->flags & VMG_CHILD_IS_INTERNAL);
    if (!vmg_wants(s, VMG_NO_SLOTS)) {
        vmg_json_slot(s, &child->value);
        vmg_json_bool(s, "has_children", vmg_has_children(s, &child->value));
        vmg_word tag;
        const vmg_slot *value = &child->value;
        vmg_json_number(s, "type_number", value->type);
        vmg_json_string(s, "object_kind", value->type == VMG_TYPE_OBJECT ? value->zone : NULL);
        if (value->type == VMG_TYPE_TAGGED && vmg_value_at(s, &value->where_high, &tag))
            vmg_json_word(s, "tag", tag);
    }
    vmg_json_close(s, "}");
}

static void show_child(vmg_session *s, const vmg_child *child) {
    char step[sizeof s->request->name];
    vmg_text text = VMG_TEXT(step);
    vmg_print_step(s, &text, child);
    vmg_show_styled(s, VMG_STYLE_VARIABLE, step);
    vmg_put(s, " = ");
    vmg_show_slot_value(s, &child->value);
    vmg_line(s, child->flags & VMG_CHILD_IS_INTERNAL ? "   [internal]" : "%s", "");
}

void vmg_list_children_of(vmg_session *s, const vmg_slot *parent) {
    vmg_child child;
    vmg_word most = s->request->count > 0   ? (vmg_word)s->request->count
                    : vmg_wants(s, VMG_ALL) ? ~0ULL
                                            : CHILDREN_SHOWN;
    vmg_children each = {.parent = parent};
    vmg_begin_list(s, "children");
    while (vmg_next_child(s, &each, &child) && each.count <= most)
        (vmg_json(s) ? json_child : show_child)(s, &child);
    vmg_end_list(s);
    s->output->omitted = s->output->omitted_is_a_floor = each.count > most;
    if (!vmg_json(s) && each.count > most)
        vmg_line(s, "... more are left out (-all lists them)");
    if (!vmg_json(s) && !each.count && !vmg_met_damage(s))
        vmg_line(s, "No children.");
}

void vmg_list_children(vmg_session *s) {
    found_variable found;
    if (vmg_find_named(s, &found))
        vmg_list_children_of(s, &found.slot);
}

static void offer_name(vmg_session *s, const char *name) {
    if (vmg_after(name, s->request->name))
        vmg_json_string(s, NULL, name);
}

/* For completion: every variable, global and register that starts with the request's name. */
void vmg_list_names(vmg_session *s) {
    walk w;
    vmg_slot slot;
    vmg_child child;
    const vmg_frame *frame = vmg_reach_frame(s, &w) ? &w.frame : NULL;
    s->refused = false;
    vmg_begin_list(s, "names");
    for (unsigned i = 0; frame && vmg_slot_at(s, frame, i, &slot); i++) {
        source_name variable = vmg_source_name(s, frame, &slot);
        offer_name(s, slot.name);
        if (*variable.text)
            offer_name(s, variable.text);
    }
    for (unsigned level = 0; vmg_globals_at(s, frame, level, &slot); level++)
        for (vmg_children each = {.parent = &slot}; vmg_next_child(s, &each, &child);)
            if (vmg_is_global(&child))
                offer_name(s, child.value.name);
    for (unsigned i = 0; vmg_register_at(s, i, false, &slot); i++)
        offer_name(s, slot.name);
    vmg_end_list(s);
}
