/* vm label, and completion of names. */
#include "listings/listings.h"

static void list_label(vmg_session *s, vmg_word address) {
    static const char *const kinds[] = {"unknown", "unnamed", "internal", "entry"};
    vmg_symbol symbol;
    bool machine_code = vmg_is_code(s, address);
    bool has_symbol =
        machine_code && vmg_symbol_at(s, address, &symbol) && symbol.address == address;
    const vmg_label *label = vmg_label_at(s, address);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "kind", kinds[label->kind]);
        vmg_json_string(s, "name", label->name);
        vmg_json_word(s, "address", address);
        vmg_json_address(s, "entry", label->entry);
        vmg_json_string(s, "procedure", label->site.procedure);
        vmg_json_string(s, "file", label->site.file);
        vmg_json_optional(s, "line", label->site.line != 0, label->site.line);
        vmg_json_bool(s, "line_is_of_procedure", label->site.line_is_of_procedure);
        vmg_json_string(s, "detail", label->site.detail);
        vmg_json_string(s, "symbol", has_symbol ? symbol.name : NULL);
        vmg_json_bool(s, "machine_code", machine_code);
        vmg_json_bool(s, "foreign", label->is_foreign);
        vmg_json_close(s, "}");
        return;
    }
    vmg_say(s, "0x%llx  %s", address, kinds[label->kind]);
    vmg_put(s, *label->name ? "  " : "");
    vmg_show_styled(s, VMG_STYLE_FUNCTION, label->name);
    if (*label->site.file) {
        vmg_put(s, "  ");
        vmg_show_styled(s, VMG_STYLE_FILE, label->site.file);
        if (label->site.line)
            vmg_say(s, ":%lld", label->site.line);
    }
    vmg_line(s, *label->site.detail ? "  %s" : "%s", label->site.detail);
}

static void list_candidates(vmg_session *s, const candidates *found) {
    enum { SHOWN = 64 };
    size_t shown = found->count < SHOWN || vmg_wants(s, VMG_ALL) ? found->count : SHOWN;
    s->output->omitted = found->count - shown;
    vmg_begin_list(s, "labels");
    if (found->count > 1 && !vmg_json(s))
        vmg_line(s, "\"%s\" may mean any of these %llu:", found->typed, (vmg_word)found->count);
    for (size_t i = 0; i < shown; i++)
        list_label(s, found->address[i]);
    vmg_end_list(s);
    if (s->output->omitted && !vmg_json(s))
        vmg_line(s, "    ... %llu more; type more of the name, or add -all", s->output->omitted);
}

/* A disassembly asks for many at once, as numbers that each end in a space. */
static void list_addresses(vmg_session *s, const char *numbers) {
    vmg_begin_list(s, "labels");
    for (const char *end = numbers; *end; end++) {
        if (*end != ' ')
            continue;
        char number[24];
        vmg_text text = VMG_TEXT(number);
        long long address;
        vmg_append(&text, numbers, (size_t)(end - numbers));
        list_label(s, vmg_parse_integer(number, &address) ? (vmg_word)address & s->word_mask : 0);
        numbers = end + 1;
    }
    vmg_end_list(s);
}

/* A name of the language wins over a C expression that is spelt the same. */
void vmg_list_labels(vmg_session *s) {
    candidates found = {.count = 0};
    if (*s->request->text) {
        list_addresses(s, s->request->text);
        return;
    }
    vmg_find_labels(s, s->request->name, &found);
    if (!found.count && vmg_wants(s, VMG_HAS_WORD))
        found.address[found.count++] = s->request->word & s->word_mask;
    if (found.count)
        list_candidates(s, &found);
    else
        vmg_refuse(s, "No label is named \"%s\".", s->request->name);
}

void vmg_list_completions(vmg_session *s) {
    candidates found = {.completing = true};
    vmg_find_labels(s, s->request->name, &found);
    list_candidates(s, &found);
}
