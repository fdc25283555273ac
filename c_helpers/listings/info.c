/* vm info. */
#include "listings/listings.h"

static void list_names(vmg_session *s, const char *title, unsigned kind, unsigned other_kind) {
    bool first = true;
    vmg_begin_list(s, title);
    for (const item *next = s->described->items; next->kind; next++) {
        if ((next->kind != kind && next->kind != other_kind) || next->broken)
            continue;
        if (vmg_json(s)) {
            vmg_json_string(s, NULL, next->name);
            continue;
        }
        if (first)
            vmg_say(s, "  %s:", title);
        vmg_pad_to(s, 13);
        vmg_say(s, "%s%s%s", first ? " " : ", ", next->name,
                next->kind == VMG_ITEM_REGISTERS ? "N" : "");
        first = false;
    }
    vmg_end_list(s);
    if (!first)
        vmg_end_line(s);
}

static void json_runtime(vmg_session *s, const record *entry, unsigned index, const char *summary) {
    vmg_json_number(s, "index", index);
    vmg_json_string(s, "name", entry->name);
    vmg_json_string(s, "summary", summary);
    vmg_json_address(s, "address", entry->is_profile ? 0 : entry->address);
    vmg_json_number(s, "version", entry->version);
    vmg_json_number(s, "word_size", entry->word_size);
    vmg_json_string(s, "byte_order", entry->big_endian ? "big" : "little");
    vmg_json_bool(s, "readable", !s->refused && !s->machine->decoder_missing);
    vmg_json_bool(s, "unwinds", !s->refused && s->machine->decoder.unwind);
    vmg_json_bool(s, "prints_itself", vmg_record_of(s, VMG_RECORD_PRINTER, entry->name, 0));
    vmg_json_bool(s, "names_procedures", !s->refused && vmg_names_procedures(s));
    vmg_json_bool(s, "has_calls", !s->refused && vmg_stack_with_role(s, VMG_CALLS));
    vmg_json_bool(s, "has_choices", !s->refused && vmg_stack_with_role(s, VMG_CHOICES));
}

static void list_profile_used(vmg_session *s, const record *entry) {
    profile_account account;
    bool is_profile = vmg_read_profile_account(s, entry, &account);
    if (vmg_json(s)) {
        vmg_json_string(s, "profile", account.title);
        vmg_json_string(s, "identified_by", account.identified);
    } else if (is_profile) {
        vmg_line(s, "  profile:    %s, identified by %s", account.title, account.identified);
    }
}

static void list_runtime(vmg_session *s, const record *entry, unsigned index) {
    char summary[256];
    vmg_text text = VMG_TEXT(summary);
    bool opened = vmg_open_runtime(s, index);
    if (opened && s->machine->decoder.summary)
        s->machine->decoder.summary(s, &text);
    vmg_mark_cut(&text);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        json_runtime(s, entry, index, summary);
    } else {
        vmg_line(s, "Runtime %u: %s%s%s (%u-bit, %s-endian, format %u)%s", index, entry->name,
                 text.length ? ", " : "", summary, 8 * entry->word_size,
                 entry->big_endian ? "big" : "little", entry->version,
                 index == s->request->runtime && vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, 1)
                     ? ", selected"
                     : "");
    }
    list_profile_used(s, entry);
    if (opened) {
        list_names(s, "zones", VMG_ITEM_ZONE, 0);
        list_names(s, "registers", VMG_ITEM_REGISTER, VMG_ITEM_REGISTERS);
        list_names(s, "stacks", VMG_ITEM_STACK, 0);
        list_names(s, "frames", VMG_ITEM_FRAME, 0);
        list_names(s, "tags", VMG_ITEM_TAG, 0);
        list_names(s, "values", VMG_ITEM_VALUE_KIND, 0);
        list_names(s, "objects", VMG_ITEM_OBJECT, 0);
        list_names(s, "printers", VMG_ITEM_PRINTER, VMG_ITEM_RECORD);
        list_names(s, "decoders", VMG_ITEM_DECODER, 0);
        vmg_require_decoder(s);
    }
    if (vmg_json(s))
        vmg_json_close(s, "}");
    if (s->refused)
        vmg_problem(s, 0, "%s", vmg_refusal_as_clause(s));
    s->refused = false;
}

static void list_records(vmg_session *s, const char *key, unsigned kind) {
    const record *entry;
    vmg_begin_list(s, key);
    for (unsigned i = 0; vmg_json(s) && (entry = vmg_record_of(s, kind, NULL, i)); i++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "name", entry->name);
        vmg_json_address(s, "address", entry->relocated ? entry->payload : 0);
        vmg_json_count(s, "count", entry->count);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
}

void vmg_list_info(vmg_session *s) {
    const record *entry;
    unsigned index = 0;
    vmg_begin_list(s, "runtimes");
    for (; (entry = vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index)); index++)
        list_runtime(s, entry, index);
    vmg_end_list(s);
    list_records(s, "helpers", VMG_RECORD_HELPERS);
    list_records(s, "recorders", VMG_RECORD_RECORDER);
    if (vmg_json(s))
        return;
    if (!index) {
        vmg_line(s, "No described runtime was found in this program.");
        vmg_line(s, "No installed profile recognises it either. A runtime without one needs "
                    "`vmglass flags RUNTIME`.");
        vmg_line(
            s,
            "For your own, describe it with vmglass.h and rebuild, or use `vmglass make-profile`.");
        if (vmg_wants(s, VMG_NO_PROCESS))
            vmg_line(s, "A runtime in a shared library appears once the program has loaded it.");
        return;
    }
    vmg_line(s, "Helpers in the program: %s. Hooks: %s.",
             vmg_record_of(s, VMG_RECORD_HELPERS, NULL, 0) ? "yes" : "no",
             vmg_record_of(s, VMG_RECORD_RECORDER, NULL, 0) ? "yes" : "no");
}
