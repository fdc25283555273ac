/* How a frame looks. */
#include "listings/listings.h"

enum { INDENT = 6, WIDEST_COLUMN = 40 };

static const char *const kind_names[] = {"interpreted", "compiled", "inlined", "native",
                                         "transition"};

typedef struct cells {
    const named_site *named;
    named_site native;
    const char *file;
    char address[112];
    char line[24];
} cells;

const char *vmg_file_to_show(const vmg_session *s, const char *file) {
    for (const char *next = file; vmg_wants(s, VMG_BASENAMES) && *next; next++)
        file = *next == '/' ? next + 1 : file;
    return file;
}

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
    c->file = vmg_file_to_show(s, c->named->site.file);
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
    vmg_pad_to(s, column > s->output->column + 2 ? column : s->output->column + 2);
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
    if (frame->pc && frame->kind != VMG_NATIVE && !vmg_runs_bytecode(s, frame) &&
        !(unnamed_is_noise && vmg_label_kind_at(s, frame->pc) < VMG_LABEL_INTERNAL))
        vmg_print_label(s, &text, frame->pc);
    vmg_mark_cut(&text);
    show_remark(s, column, role == VMG_CHOICES ? "retry at " : "at ", label, "");
    show_remark(s, column, "", site->detail, "");
    if (frame->kind == VMG_INLINED || frame->kind == VMG_NATIVE || frame->layout == MAPPED_LAYOUT)
        show_remark(s, column, "[", kind_names[frame->kind], "]");
    if (*site->procedure && frame->layout >= 0 && s->described->layouts[frame->layout].when &&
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
        vmg_put(s, c->named->source_is_newer ? "  [the file is newer than the program]" : "");
        vmg_put(s, c->named->source_is_guess ? "  [file guessed by name]" : "");
        vmg_end_line(s);
    }
}

void vmg_json_position(vmg_session *s, vmg_word address) {
    vmg_segment segment = {.zone = NULL};
    bool in_zone = address && vmg_segment_at(s, NULL, address, &segment);
    vmg_json_address(s, "address", address);
    vmg_json_string(s, "zone", segment.zone);
    vmg_json_optional(s, "segment", in_zone, segment.number);
    vmg_json_optional(s, "offset", in_zone, vmg_word_offset(s, &segment, address));
}

static void json_frame(vmg_session *s, const vmg_frame *frame, const named_site *named,
                       unsigned role, vmg_word index) {
    const vmg_site *site = &named->site;
    vmg_json_count(s, "index", index);
    vmg_json_string(s, "kind",
                    kind_names[frame->kind <= VMG_TRANSITION ? frame->kind : VMG_TRANSITION]);
    vmg_json_string(s, "procedure", site->procedure);
    vmg_json_string(s, "file", site->file);
    vmg_json_optional(s, "line", site->line != 0, site->line);
    vmg_json_bool(s, "line_is_of_procedure", site->line_is_of_procedure);
    vmg_json_string(s, "detail", site->detail);
    vmg_json_string(s, "source", named->source);
    vmg_json_bool(s, "source_is_newer", named->source_is_newer);
    vmg_json_bool(s, "source_is_guess", named->source_is_guess);
    vmg_json_position(s, frame->address);
    vmg_json_optional(s, "words", frame->high > frame->low,
                      (long long)((frame->high - frame->low) / s->word_size));
    vmg_json_address(s, "pc", frame->pc);
    vmg_json_string(s, role == VMG_CHOICES ? "alternative" : "label",
                    frame->layout == NATIVE_LAYOUT || vmg_runs_bytecode(s, frame)
                        ? NULL
                        : vmg_label_at(s, frame->pc)->name);
    vmg_json_string(s, "layout", frame->name);
    vmg_json_string(s, "note", frame->note);
    vmg_json_bool(s, "guess", frame->flags & VMG_FRAME_IS_GUESS);
    vmg_json_bool(s, "partial", frame->flags & VMG_FRAME_IS_PARTIAL);
    vmg_json_address(s, "identity", frame->identity);
    vmg_json_bool(s, "lags", frame->flags & VMG_FRAME_LAGS);
    vmg_json_address(s, "anchor", frame->anchor);
    vmg_json_bool(s, "on_c_stack", frame->flags & VMG_FRAME_ON_C_STACK);
}

static void json_outline(vmg_session *s, const vmg_frame *frame, vmg_word index) {
    const vmg_site *site = &vmg_site_of(s, frame)->site;
    vmg_json_open(s, NULL, "{");
    vmg_json_count(s, "index", index);
    vmg_json_string(s, "procedure", site->procedure);
    if (!*site->procedure)
        vmg_json_string(s, "layout", frame->name);
    vmg_json_string(s, "file", site->file);
    vmg_json_optional(s, "line", site->line != 0, site->line);
    vmg_json_address(s, "pc", frame->pc);
    vmg_json_address(s, "anchor", frame->anchor);
    vmg_json_bool(s, "on_c_stack", frame->flags & VMG_FRAME_ON_C_STACK);
    vmg_json_bool(s, "guess", frame->flags & VMG_FRAME_IS_GUESS);
    if (frame->flags & VMG_FRAME_LAGS) {
        vmg_json_bool(s, "lags", true);
        vmg_json_string(s, "note", frame->note);
    }
    vmg_json_arguments(s, frame);
    vmg_json_close(s, "}");
}

void vmg_list_mixed_frame(vmg_session *s, const vmg_frame *frame, const vmg_cursor *cursor,
                          vmg_word index, vmg_word number, columns *widths, detail level) {
    cells c;
    if (vmg_wants(s, VMG_OUTLINE)) {
        json_outline(s, frame, index);
        return;
    }
    fill_cells(s, frame, &c);
    if (c.named->gdb_number)
        number = c.named->gdb_number - 1;
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        json_frame(s, frame, c.named, cursor->role, index);
        if (vmg_wants(s, VMG_OWN_NUMBERS))
            vmg_json_count(s, "number", number);
    } else {
        measure(&c, widths);
        show_frame(s, frame, &c, cursor->role, vmg_wants(s, VMG_OWN_NUMBERS) ? number : index,
                   widths);
    }
    if (level != BRIEF && frame->layout != NATIVE_LAYOUT)
        vmg_list_slots(s, frame, !vmg_wants(s, VMG_ONLY_VARIABLES), INDENT, level);
    if (vmg_json(s))
        vmg_json_close(s, "}");
}

void vmg_list_frame(vmg_session *s, const vmg_frame *frame, const vmg_cursor *cursor,
                    vmg_word index, columns *widths, detail level) {
    vmg_list_mixed_frame(s, frame, cursor, index, index, widths, level);
}
