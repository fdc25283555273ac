/* What the listings of recordings share: names, and how many rows to show. */
#include "listings/recorded.h"

const char *vmg_procedure_name(vmg_session *s, vmg_word address) {
    const vmg_label *label = vmg_label_at(s, address);
    vmg_text text = VMG_TEXT(s->output->name);
    if (*label->site.procedure)
        vmg_add(&text, label->site.procedure);
    else
        vmg_print(&text, address ? "<unknown 0x%llx>" : "<unknown>", address);
    return text.data;
}

size_t vmg_rows_to_show(vmg_session *s, size_t count, size_t usual) {
    size_t most = s->request->count > 0                  ? (size_t)s->request->count
                  : vmg_wants(s, VMG_ALL) || vmg_json(s) ? count
                                                         : usual;
    size_t shown = count < most ? count : most;
    s->output->omitted += count - shown;
    return shown;
}

void vmg_show_omitted(vmg_session *s, size_t count) {
    if (count && !vmg_json(s))
        vmg_line(s, "    ... %llu more left out (-all lists them)", (vmg_word)count);
}
