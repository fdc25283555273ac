/* How a slot looks. */
#include "listings/listings.h"

enum { SLOTS_SHOWN = 200 };

static void print_location(vmg_session *s, vmg_text *text, const vmg_location *where) {
    vmg_answer name;
    vmg_segment segment;
    if (where->storage == VMG_IN_MACHINE &&
        vmg_ask(s, VMG_ASK_REGISTER_NAME, where->at, 0, NULL, &name))
        vmg_add(text, name.text);
    else if (where->storage == VMG_IN_MACHINE)
        vmg_print(text, "machine register %llu", where->at);
    else if (where->storage == VMG_IN_MEMORY && vmg_segment_at(s, NULL, where->at, &segment))
        vmg_print_in_segment(s, text, &segment, where->at);
    else if (where->storage == VMG_IN_MEMORY)
        vmg_print(text, vmg_wants(s, VMG_RAW_ADDRESSES) ? "0x%llx" : "memory", where->at);
    else
        vmg_add(text, where->storage == VMG_IN_CONSTANT ? "constant"
                      : where->storage == VMG_IS_DEAD   ? "dead"
                                                        : "");
}

void vmg_print_place(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    vmg_add(text, slot->place);
    if (*slot->place)
        return;
    print_location(s, text, &slot->where);
    if (slot->where_high.size && slot->type != VMG_TYPE_TAGGED) {
        vmg_add(text, " and ");
        print_location(s, text, &slot->where_high);
    }
}

static void show_value(vmg_session *s, const vmg_slot *slot, const vmg_text *value) {
    vmg_put_text(s, value->data, value->length);
    if (slot->flags & VMG_SLOT_IS_GUESS && !slot->missing)
        vmg_put(s, " (guess)");
}

void vmg_show_slot_value(vmg_session *s, const vmg_slot *slot) {
    vmg_text value = vmg_value_text(s);
    vmg_print_slot(s, &value, slot);
    show_value(s, slot, &value);
}

static void show_names(vmg_session *s, const vmg_slot *slot, const char *variable) {
    vmg_show_styled(s, VMG_STYLE_VARIABLE, slot->name);
    if (*variable) {
        vmg_put(s, " ");
        vmg_show_styled(s, VMG_STYLE_VARIABLE, variable);
    }
    vmg_put(s, " = ");
}

typedef void slot_lister(vmg_session *s, const vmg_slot *slot, const char *variable, size_t indent);

static void show_slot_line(vmg_session *s, const vmg_slot *slot, const char *variable,
                           size_t indent) {
    char notes[200];
    vmg_text text = VMG_TEXT(notes);
    vmg_pad_to(s, indent);
    show_names(s, slot, variable);
    vmg_show_slot_value(s, slot);
    if (slot->where.storage != VMG_IS_DEAD)
        vmg_print_place(s, &text, slot);
    if (slot->flags & VMG_SLOT_IS_RECEIVER)
        vmg_add(&text, text.length ? "; receiver" : "receiver");
    if (slot->flags & VMG_SLOT_IS_REFERENCE)
        vmg_add(&text, text.length ? "; reference" : "reference");
    vmg_line(s, text.length ? "   [%s]" : "%s", notes);
}

/* Several to a line, as wide as the terminal allows. */
static void show_slot_inline(vmg_session *s, const vmg_slot *slot, const char *variable,
                             size_t indent) {
    vmg_text value = vmg_value_text(s);
    vmg_print_slot(s, &value, slot);
    size_t width = vmg_width_of(slot->name) + (*variable != 0) + vmg_width_of(variable) + 3 +
                   vmg_width_of(value.data);
    if (s->output->column && s->request->width && s->output->column + 3 + width > s->request->width)
        vmg_end_line(s);
    vmg_pad_to(s, s->output->column ? s->output->column + 3 : indent);
    show_names(s, slot, variable);
    show_value(s, slot, &value);
}

void vmg_json_slot(vmg_session *s, const vmg_slot *slot) {
    static const char *const types[] = {"raw",    "integer", "unsigned", "float",
                                        "string", "code",    "value"};
    static const char *const roles[VMG_ROLES_] = {"variable", "argument", "saved",      "link",
                                                  "return",   "pc",       "alternative"};
    char place_name[160];
    vmg_text place_text = VMG_TEXT(place_name);
    vmg_text value = vmg_value_text(s);
    vmg_print_slot(s, &value, slot);
    vmg_print_place(s, &place_text, slot);
    vmg_json_string(s, "name", slot->name);
    vmg_json_text(s, "value", value.data, value.length);
    if (slot->missing)
        vmg_json_string(s, "word", NULL);
    else
        vmg_json_word(s, "word", slot->word);
    vmg_json_string(s, "type",
                    slot->type < LENGTH(types)       ? types[slot->type]
                    : vmg_is_value(slot)             ? "value"
                    : slot->type == VMG_TYPE_BOOLEAN ? "unsigned"
                                                     : "pointer");
    vmg_json_string(s, "role",
                    slot->role < VMG_ROLES_ && roles[slot->role] ? roles[slot->role] : "saved");
    vmg_json_string(s, "place", place_name);
    vmg_json_address(s, "address", slot->where.storage == VMG_IN_MEMORY ? slot->where.at : 0);
    vmg_json_number(s, "size",
                    slot->where.size + (slot->type == VMG_TYPE_TAGGED ? 0 : slot->where_high.size));
    vmg_json_bool(s, "guess", slot->flags & VMG_SLOT_IS_GUESS);
    vmg_json_bool(s, "reference", slot->flags & VMG_SLOT_IS_REFERENCE);
    vmg_json_bool(s, "receiver", slot->flags & VMG_SLOT_IS_RECEIVER);
}

static void json_slot_object(vmg_session *s, const vmg_slot *slot, const char *variable,
                             size_t indent) {
    (void)indent;
    vmg_json_open(s, NULL, "{");
    vmg_json_slot(s, slot);
    vmg_json_string(s, "variable", variable);
    vmg_json_close(s, "}");
}

void vmg_json_arguments(vmg_session *s, const vmg_frame *frame) {
    vmg_slot slot;
    vmg_begin_list(s, "slots");
    for (unsigned i = 0; vmg_slot_at(s, frame, i, &slot); i++) {
        if (slot.role != VMG_ARGUMENT)
            continue;
        source_name variable = vmg_source_name(s, frame, &slot);
        vmg_text value = vmg_value_text(s);
        vmg_print_slot(s, &value, &slot);
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "name", *variable.text ? variable.text : slot.name);
        vmg_json_text(s, "value", value.data, value.length);
        vmg_json_string(s, "role", "argument");
        vmg_json_bool(s, "guess", slot.flags & VMG_SLOT_IS_GUESS);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
}

static void list_group(vmg_session *s, const vmg_frame *frame, bool variables, size_t indent,
                       slot_lister *show) {
    vmg_slot slot;
    unsigned count = 0;
    bool all = vmg_json(s) || vmg_wants(s, VMG_ALL);
    vmg_begin_list(s, variables ? "slots" : "saved");
    for (unsigned i = 0; vmg_slot_at(s, frame, i, &slot); i++) {
        /* The frame's own line already has it. */
        bool repeated = show == show_slot_inline && slot.role == VMG_ALTERNATIVE;
        if (vmg_is_variable(&slot) == variables && !repeated && (all || count++ < SLOTS_SHOWN))
            show(s, &slot, vmg_source_name(s, frame, &slot).text, indent);
    }
    vmg_end_list(s);
    if (!vmg_json(s) && s->output->column)
        vmg_end_line(s);
    if (count > SLOTS_SHOWN) {
        vmg_pad_to(s, indent);
        vmg_line(s, "... %u more slots (-all lists them)", count - SLOTS_SHOWN);
    }
}

void vmg_list_slots(vmg_session *s, const vmg_frame *frame, bool saved, size_t indent,
                    detail level) {
    slot_lister *show = vmg_json(s)             ? json_slot_object
                        : level == INLINE_SLOTS ? show_slot_inline
                                                : show_slot_line;
    list_group(s, frame, true, indent, show);
    if (saved || vmg_json(s))
        list_group(s, frame, false, indent, show);
}
