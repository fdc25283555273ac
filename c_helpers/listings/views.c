/* How a frame and a slot look. */
#include "listings/listings.h"

enum { INDENT = 6, WIDEST_COLUMN = 40, SLOTS_SHOWN = 200 };

const char *const vmg_frame_kind_names[] = {"interpreted", "compiled", "inlined", "native",
                                            "transition"};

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
    if (slot->where_high.size) {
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

static void show_slot_line(vmg_session *s, const vmg_slot *slot, size_t indent) {
    char notes[200];
    vmg_text text = VMG_TEXT(notes);
    vmg_pad_to(s, indent);
    vmg_show_styled(s, VMG_STYLE_VARIABLE, slot->name);
    vmg_put(s, " = ");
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
static void show_slot_inline(vmg_session *s, const vmg_slot *slot, size_t indent) {
    vmg_text value = vmg_value_text(s);
    vmg_print_slot(s, &value, slot);
    size_t width = vmg_width_of(slot->name) + 3 + vmg_width_of(value.data);
    if (s->column && s->request->width && s->column + 3 + width > s->request->width)
        vmg_end_line(s);
    vmg_pad_to(s, s->column ? s->column + 3 : indent);
    vmg_show_styled(s, VMG_STYLE_VARIABLE, slot->name);
    vmg_put(s, " = ");
    show_value(s, slot, &value);
}

static void json_slot_object(vmg_session *s, const vmg_slot *slot, size_t indent) {
    (void)indent;
    vmg_json_open(s, NULL, "{");
    vmg_json_slot(s, slot);
    vmg_json_close(s, "}");
}

static void list_group(vmg_session *s, const vmg_frame *frame, bool variables, size_t indent,
                       void (*show)(vmg_session *, const vmg_slot *, size_t)) {
    vmg_slot slot;
    unsigned count = 0;
    bool all = vmg_json(s) || vmg_wants(s, VMG_ALL);
    vmg_begin_list(s, variables ? "slots" : "saved");
    for (unsigned i = 0; vmg_slot_at(s, frame, i, &slot); i++) {
        /* The frame's own line already has it. */
        bool repeated = show == show_slot_inline && slot.role == VMG_ALTERNATIVE;
        if (vmg_is_variable(&slot) == variables && !repeated && (all || count++ < SLOTS_SHOWN))
            show(s, &slot, indent);
    }
    vmg_end_list(s);
    if (!vmg_json(s) && s->column)
        vmg_end_line(s);
    if (count > SLOTS_SHOWN) {
        vmg_pad_to(s, indent);
        vmg_line(s, "... %u more slots (-all lists them)", count - SLOTS_SHOWN);
    }
}

static void list_slots(vmg_session *s, const vmg_frame *frame, bool saved, size_t indent,
                       detail level) {
    void (*show)(vmg_session *, const vmg_slot *, size_t) = vmg_json(s) ? json_slot_object
                                                            : level == INLINE_SLOTS
                                                                ? show_slot_inline
                                                                : show_slot_line;
    list_group(s, frame, true, indent, show);
    if (saved || vmg_json(s))
        list_group(s, frame, false, indent, show);
}

void vmg_list_slots(vmg_session *s, const vmg_frame *frame, bool saved) {
    list_slots(s, frame, saved, 0, EVERY_SLOT);
}

typedef struct cells {
    const named_site *named;
    named_site native;
    const char *file;
    char address[112];
    char line[24];
} cells;

static void fill_cells(vmg_session *s, const vmg_frame *frame, cells *c) {
    vmg_text address = VMG_TEXT(c->address);
    vmg_text line = VMG_TEXT(c->line);
    vmg_segment segment;
    if (frame->kind == VMG_NATIVE && frame->layout == NATIVE_LAYOUT)
        vmg_native_site(s, frame, &c->native);
    c->named = frame->kind == VMG_NATIVE && frame->layout == NATIVE_LAYOUT ? &c->native
                                                                           : vmg_site_of(s, frame);
    if (frame->address && vmg_segment_at(s, NULL, frame->address, &segment))
        vmg_print_in_segment(s, &address, &segment, frame->address);
    else if (frame->address && vmg_wants(s, VMG_RAW_ADDRESSES))
        vmg_print(&address, "0x%llx", frame->address);
    c->file = c->named->site.file;
    for (const char *next = c->file; vmg_wants(s, VMG_BASENAMES) && *next; next++)
        c->file = *next == '/' ? next + 1 : c->file;
    if (c->named->site.line)
        vmg_print(&line, *c->named->site.file ? ":%lld" : "line %lld", c->named->site.line);
}

static void widen_column(size_t *column, size_t width) {
    if (width && width <= WIDEST_COLUMN && width + 2 > *column)
        *column = width + 2;
}

static void measure(const cells *c, columns *widths) {
    widen_column(&widths->address, vmg_width_of(c->address));
    widen_column(&widths->procedure, vmg_width_of(c->named->site.procedure));
    widen_column(&widths->position, vmg_width_of(c->file) + vmg_width_of(c->line));
}

void vmg_measure_frame(vmg_session *s, const vmg_frame *frame, columns *widths) {
    cells c;
    fill_cells(s, frame, &c);
    measure(&c, widths);
}

/* Moves to the next cell only when there is something to put in it, so no line ends in spaces. */
static void begin_cell(vmg_session *s, size_t column) {
    vmg_pad_to(s, column > s->column + 2 ? column : s->column + 2);
}

static void show_remark(vmg_session *s, size_t column, const char *before, const char *text,
                        const char *after) {
    if (!text || !*text)
        return;
    begin_cell(s, column);
    vmg_put(s, before);
    vmg_show(s, text);
    vmg_put(s, after);
}

static void show_remarks(vmg_session *s, const vmg_frame *frame, const vmg_site *site,
                         unsigned role, size_t column) {
    char label[320];
    vmg_text text = VMG_TEXT(label);
    /* A frame that names its own position has no use for an address that nothing names. */
    bool unnamed_is_noise = *site->procedure && role != VMG_CHOICES;
    if (frame->pc && frame->kind != VMG_NATIVE &&
        !(unnamed_is_noise && vmg_label_kind_at(s, frame->pc) < VMG_LABEL_INTERNAL))
        vmg_print_label(s, &text, frame->pc);
    show_remark(s, column, role == VMG_CHOICES ? "retry at " : "at ", label, "");
    show_remark(s, column, "", site->detail, "");
    if (frame->kind == VMG_INLINED || frame->kind == VMG_NATIVE || frame->layout == MAPPED_LAYOUT)
        show_remark(s, column, "[", vmg_frame_kind_names[frame->kind], "]");
    if (*site->procedure && frame->layout >= 0 && s->described.layouts[frame->layout].when &&
        (role == VMG_CHOICES || frame->kind == VMG_TRANSITION))
        show_remark(s, column, "[", frame->name, "]");
    show_remark(s, column, "[", frame->note, "]");
    show_remark(s, column, "[", frame->flags & VMG_FRAME_IS_GUESS ? "guess" : NULL, "]");
}

static void show_frame(vmg_session *s, const vmg_frame *frame, const cells *c, unsigned role,
                       vmg_word index, const columns *widths) {
    const vmg_site *site = &c->named->site;
    size_t column = widths->index;
    vmg_say(s, "#%llu", index);
    if (*c->address) {
        begin_cell(s, column);
        vmg_show_styled(s, VMG_STYLE_ADDRESS, c->address);
    }
    begin_cell(s, column += widths->address);
    if (*site->procedure)
        vmg_show_styled(s, VMG_STYLE_FUNCTION, site->procedure);
    else if (frame->kind == VMG_TRANSITION || (role == VMG_OTHER && frame->name))
        vmg_say(s, "<%s>", frame->name ? frame->name : "transition");
    else
        vmg_put(s, "??");
    column += widths->procedure;
    if (*site->file || *c->line) {
        begin_cell(s, column);
        vmg_show_styled(s, VMG_STYLE_FILE, c->file);
        vmg_put(s, c->line);
    }
    show_remarks(s, frame, site, role, column + widths->position);
    vmg_end_line(s);
    if (*c->named->source && role == VMG_CALLS) {
        vmg_pad_to(s, INDENT);
        vmg_put(s, c->line + 1);
        vmg_put(s, "  ");
        vmg_show(s, c->named->source);
        vmg_end_line(s);
    }
}

void vmg_list_frame(vmg_session *s, const vmg_frame *frame, const vmg_cursor *cursor,
                    vmg_word index, columns *widths, detail level) {
    cells c;
    fill_cells(s, frame, &c);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_frame(s, frame, c.named, cursor->role, index);
    } else {
        measure(&c, widths);
        show_frame(s, frame, &c, cursor->role, index, widths);
    }
    if (level != BRIEF && frame->layout != NATIVE_LAYOUT)
        list_slots(s, frame, true, INDENT, level);
    if (vmg_json(s))
        vmg_json_close(s, "}");
}
