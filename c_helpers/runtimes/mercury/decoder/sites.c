/* Names a frame: by its label, by the event that it reports, or by the procedure that owns it. */
#include "mercury.h"

static void name_event(vmg_session *s, vmg_word layout, vmg_site *site) {
    static const char ports[][5] = {"CALL", "EXIT", "REDO", "FAIL", "TAIL", "EXCP", "COND", "THEN",
                                    "ELSE", "NEGE", "NEGS", "NEGF", "DISJ", "DISJ", "SWTC", "USER"};
    vmg_reader reader = vmg_reading(s, "the layout of an event");
    vmg_word port = (vmg_word)mercury_field_number(&reader, layout, MERCURY_LABEL_PORT, 1);
    mercury_name name = {0};
    char path[sizeof site->detail];
    vmg_text path_text = VMG_TEXT(path);
    vmg_text procedure = VMG_TEXT(site->procedure);
    vmg_text detail = VMG_TEXT(site->detail);
    if (mercury_layout_name(s, mercury_element(&reader, layout, 0), &name))
        vmg_print(&procedure, "%s", name.procedure);
    mercury_layout_position(s, layout, site, &path_text);
    vmg_print(&detail, "%s%s event", name.is_function ? "function, " : "",
              port < sizeof ports / sizeof *ports && !reader.failed ? ports[port] : "unknown");
    if (*path)
        vmg_print(&detail, " <%s>", path);
    vmg_mark_cut(&detail);
}

/* Only the procedure is known, so its position is that of its entry. */
static void name_owner(vmg_session *s, vmg_word address, bool is_guess, vmg_site *site) {
    vmg_word entry = mercury_point_at(s, address).entry;
    *site = vmg_label_at(s, entry ? entry : address)->site;
    vmg_text detail = VMG_TEXT(site->detail);
    if (is_guess)
        vmg_print(&detail, "guessed from its caller: a tail call may have replaced it");
    else if (!*site->procedure)
        vmg_print(&detail, "its owner is not recorded");
}

void mercury_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    mercury_naming naming = frame->layout < 0 ? frame->identity >> 3 & 7 : MERCURY_BY_PC;
    vmg_word address = frame->identity >> 6;
    if (naming == MERCURY_BY_PC)
        vmg_described_site(s, frame, site);
    else if (naming == MERCURY_BY_EVENT)
        name_event(s, address, site);
    else if (naming == MERCURY_BY_LABEL)
        *site = vmg_label_at(s, address)->site;
    else
        name_owner(s, address, naming == MERCURY_BY_LIKELY_OWNER, site);
}
