/* vm disassemble. Machine code is only located here, for GDB to list. */
#include "listings/listings.h"

enum { OFFSET_COLUMN = 9, MNEMONIC_COLUMN = 17, OPERANDS_COLUMN = 42, COMMENT_COLUMN = 54 };

static void json_instruction(vmg_session *s, const vmg_instruction *each) {
    vmg_json_open(s, NULL, "{");
    vmg_json_number(s, "offset", each->offset);
    vmg_json_string(s, "mnemonic", each->mnemonic);
    vmg_json_text(s, "operands", each->operands, vmg_length(each->operands));
    vmg_json_string(s, "comment", each->comment);
    vmg_json_optional(s, "line", each->line != 0, each->line);
    vmg_json_bool(s, "current", each->is_current);
    vmg_json_address(s, "address", each->address);
    vmg_json_close(s, "}");
}

static void show_in_column(vmg_session *s, size_t column, const char *before, const char *text) {
    if (!*text)
        return;
    vmg_pad_to(s, column > s->output->column ? column : s->output->column + 1);
    vmg_say(s, "%s%s", before, text);
}

static void show_instruction(vmg_session *s, const vmg_instruction *each, long long last_line) {
    vmg_put(s, each->is_current ? "=> " : "   ");
    if (each->line != last_line)
        vmg_say(s, each->line ? "%5lld" : "    ?", each->line);
    vmg_pad_to(s, OFFSET_COLUMN);
    vmg_say(s, "%6lld", each->offset);
    show_in_column(s, MNEMONIC_COLUMN, "", each->mnemonic);
    show_in_column(s, OPERANDS_COLUMN, "", each->operands);
    show_in_column(s, COMMENT_COLUMN, "; ", each->comment);
    vmg_end_line(s);
}

static void list_title(vmg_session *s, const vmg_site *site, bool is_machine_code) {
    vmg_begin_document(s);
    if (vmg_json(s)) {
        vmg_json_string(s, "procedure", site->procedure);
        vmg_json_string(s, "file", site->file);
        vmg_json_bool(s, "machine_code", is_machine_code);
        return;
    }
    vmg_put(s, "Bytecode of ");
    vmg_show_styled(s, VMG_STYLE_FUNCTION, *site->procedure ? site->procedure : "??");
    vmg_put(s, *site->file ? ", " : "");
    vmg_show_styled(s, VMG_STYLE_FILE, site->file);
    vmg_line(s, *site->file && site->line ? ":%lld:" : ":", site->line);
}

static void list_operands(vmg_session *s, const vmg_frame *frame) {
    vmg_slot slot;
    vmg_begin_list(s, "stack");
    for (unsigned i = 0; frame && vmg_operand_at(s, frame, i, &slot); i++) {
        if (vmg_json(s)) {
            vmg_json_open(s, NULL, "{");
            vmg_json_slot(s, &slot);
            vmg_json_close(s, "}");
            continue;
        }
        if (!i)
            vmg_line(s, slot.flags & VMG_SLOT_IS_GUESS ? "Temporaries, which may be stale:"
                                                       : "Operand stack, from the bottom:");
        vmg_say(s, "   %s = ", slot.name);
        vmg_show_slot_value(s, &slot);
        vmg_end_line(s);
    }
    vmg_end_list(s);
}

/* False, with nothing listed, if that is no bytecode. */
static bool list_bytecode(vmg_session *s, vmg_code *code) {
    vmg_instruction each;
    if (!vmg_next_instruction(s, code, &each))
        return false;
    if (code->frame && !*code->site.procedure)
        COPY(code->site.procedure, vmg_site_of(s, code->frame)->site.procedure);
    list_title(s, &code->site, false);
    vmg_begin_list(s, "instructions");
    long long line = 0;
    do {
        if (vmg_json(s))
            json_instruction(s, &each);
        else
            show_instruction(s, &each, line);
        line = each.line;
    } while (vmg_next_instruction(s, code, &each));
    vmg_end_list(s);
    list_operands(s, code->frame);
    if (code->frame && code->frame->flags & VMG_FRAME_LAGS)
        vmg_note(s, "the current instruction is not certain: %s", code->frame->note);
    return true;
}

static bool locate_machine_code(vmg_session *s, vmg_word address, bool is_current) {
    if (!vmg_is_code(s, address))
        return false;
    const vmg_label *label = vmg_label_at(s, address);
    if (!vmg_json(s))
        return !vmg_refuse(s, "That is machine code.");
    list_title(s, &label->site, true);
    vmg_json_address(s, "entry", label->entry);
    vmg_json_address(s, "pc", is_current ? address : 0);
    return true;
}

static void list_frames_code(vmg_session *s) {
    walk w;
    visited seen;
    if (vmg_start_requested_walk(s, &w, &seen) && vmg_walk_to(s, &w, s->request->frame, "frame") &&
        !list_bytecode(s, &(vmg_code){.frame = &w.frame}) &&
        (vmg_met_damage(s) || !locate_machine_code(s, w.frame.pc, true)))
        vmg_refuse(s, "The code of frame %lld is not known.", (long long)s->request->frame);
}

void vmg_list_disassembly(vmg_session *s) {
    const char *name = s->request->name;
    found_variable variable;
    candidates labels = {.count = 0};
    long long address;
    if (!*name) {
        list_frames_code(s);
        return;
    }
    bool is_value = vmg_find_named(s, &variable) && vmg_is_value(&variable.slot);
    s->refused = false;
    if (is_value && !variable.slot.missing &&
        list_bytecode(s, &(vmg_code){.value = &variable.slot}))
        return;
    if (vmg_after(name, "0x") && vmg_parse_integer(name, &address))
        labels = (candidates){.count = 1, .address = labels.few, .few = {(vmg_word)address}};
    else
        vmg_find_labels(s, name, &labels);
    if (labels.count > 1)
        vmg_refuse(s, "\"%s\" is ambiguous. Give one of the addresses that `vm label` lists.",
                   name);
    else if (is_value && (!labels.count || vmg_label_at(s, labels.address[0])->is_foreign))
        vmg_refuse(s, "The value of %s has no bytecode.", name);
    else if (!labels.count)
        vmg_refuse(s, "No procedure or variable is named \"%s\".", name);
    else if (!list_bytecode(s, &(vmg_code){.label = labels.address[0]}) &&
             (vmg_met_damage(s) || !locate_machine_code(s, labels.address[0], false)))
        vmg_refuse(s, "The instructions of %s are not described.", name);
}
