/* The names and the slots of choice points. */
#include "frames.h"

static bool is_whole_scan(const vmg_frame *frame) {
    return frame->kind == VMG_INTERPRETED && frame->identity &&
           !(frame->flags & VMG_FRAME_IS_PARTIAL);
}

static const gp_point *next_in_scan(vmg_session *s, const vmg_frame *frame, unsigned *number) {
    *number = 0;
    return frame->identity != gp_scanned_functor(s, frame)
               ? gp_start_of_clause(s, frame->identity, number)
               : NULL;
}

static void describe_scan(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_text detail = VMG_TEXT(site->detail);
    vmg_word functor = gp_scanned_functor(s, frame);
    gp_procedure owner = {0};
    unsigned number;
    const gp_point *next = next_in_scan(s, frame, &number);
    if (!gp_find_predicate(s, functor, &owner.predicate))
        owner.predicate = (gp_predicate){.functor = functor, .file = ~0ULL};
    if (next) {
        owner.predicate.file = next->procedure.predicate.file;
        owner.predicate.line = next->procedure.predicate.line;
    }
    gp_describe(s, &owner, site);
    if (number)
        vmg_print(&detail, "clause %u", number);
    if (next && gp_refine_line)
        gp_refine_line(s, next, 0, site);
}

void gp_choice_variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot,
                        vmg_text *name) {
    vmg_word own = frame->data[GP_OWN_ALTERNATIVE];
    const gp_point *point = is_whole_scan(frame) ? next_in_scan(s, frame, &(unsigned){0})
                            : own && gp_alternative_at(s, own)->sort == GP_CLAUSE_CHOICE
                                ? gp_point_of(s, own, 0, false)
                                : NULL;
    if (point)
        gp_name_variable(s, point, slot, name);
}

void gp_choice_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_text name = VMG_TEXT(site->procedure), detail = VMG_TEXT(site->detail);
    vmg_word own = frame->data[GP_OWN_ALTERNATIVE];
    if (frame->kind == VMG_TRANSITION) {
        vmg_print(&name, frame->pc ? "<fail to C>" : "<undo in C>");
        return;
    }
    unsigned sort = gp_alternative_at(s, own)->sort;
    const gp_point *point = gp_point_of(s, own, 0, false);
    if (is_whole_scan(frame)) {
        describe_scan(s, frame, site);
        return;
    }
    if (point)
        gp_describe(s, &point->procedure, site);
    if (sort != GP_CLAUSE_CHOICE && gp_familiar_name(site->procedure))
        vmg_print(&detail, "%s", gp_familiar_name(site->procedure));
    else if (sort == GP_FOREIGN_CHOICE)
        vmg_print(&detail, "foreign");
    else if (sort == GP_CLAUSE_CHOICE && point && point->clause) {
        vmg_print(&detail, "clause %u", point->clause);
        if (gp_refine_line)
            gp_refine_line(s, point, 0, site);
    }
}

static bool load(vmg_session *s, vmg_slot *slot, vmg_word address, const char *name, unsigned type,
                 unsigned role) {
    vmg_text text = VMG_TEXT(slot->name);
    vmg_print(&text, "%s", name);
    slot->type = type;
    slot->role = role;
    vmg_load_slot(s, slot, address, GP_WORD);
    return true;
}

static bool load_numbered(vmg_session *s, vmg_slot *slot, vmg_word address, const char *prefix,
                          unsigned number, unsigned type) {
    gp_name_slot(slot, prefix, number, type, type == VMG_TYPE_VALUE ? VMG_ARGUMENT : VMG_PLAIN);
    vmg_load_slot(s, slot, address, GP_WORD);
    return true;
}

/* A scan keeps its words upward from the bottom of the frame, below its own record. */
static bool scan_slot(vmg_session *s, const vmg_frame *frame, unsigned sort, unsigned index,
                      vmg_slot *slot) {
    if (frame->flags & VMG_FRAME_IS_PARTIAL)
        return false;
    unsigned extra = (unsigned)frame->data[GP_EXTRA_WORDS] - GP_SCAN_WORDS;
    unsigned terms = sort == GP_CALL_SCAN ? extra - 2 : extra;
    vmg_word address = frame->low + index * GP_WORD;
    if (index < terms)
        return load_numbered(s, slot, address, "A", index + 1, VMG_TYPE_VALUE);
    if (index == terms)
        return load(s, slot, frame->low + extra * GP_WORD + GP_SCAN_NEXT, "next",
                    VMG_TYPE_DECODED + GP_TYPE_CLAUSE, VMG_SAVED);
    return sort == GP_CALL_SCAN && index == terms + 1 &&
           load(s, slot, address - GP_WORD, "cut", VMG_TYPE_DECODED + GP_TYPE_CUT, VMG_SAVED);
}

static bool extra_slot(vmg_session *s, const vmg_frame *frame, const gp_alternative *alternative,
                       unsigned index, vmg_slot *slot) {
    vmg_word address = frame->address - (GP_CHOICE_WORDS + 1ULL + index) * GP_WORD;
    if (index >= alternative->words)
        return false;
    if (alternative->sort == GP_BUILT_IN_CHOICE) {
        char letter = gp_built_in_words(alternative)[index];
        return load_numbered(s, slot, address, "A", index + 1,
                             letter == 't'   ? VMG_TYPE_VALUE
                             : letter == 'i' ? VMG_TYPE_INTEGER
                                             : VMG_TYPE_RAW);
    }
    if (index < alternative->arguments)
        return load_numbered(s, slot, address, "A", index + 1, VMG_TYPE_VALUE);
    if (alternative->sort != GP_FOREIGN_CHOICE)
        return load(s, slot, address, "cut", VMG_TYPE_DECODED + GP_TYPE_CUT, VMG_SAVED);
    if (index == alternative->arguments)
        return load(s, slot, address, "counter", VMG_TYPE_INTEGER, VMG_PLAIN);
    unsigned word = index - alternative->arguments - 1;
    return load_numbered(s, slot, frame->low + word * GP_WORD, "buffer", word, VMG_TYPE_RAW);
}

bool gp_choice_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    bool exists;
    if (index < GP_CHOICE_WORDS) {
        exists = vmg_described_slot(s, frame, index, slot);
    } else {
        gp_alternative own = *gp_alternative_at(s, frame->data[GP_OWN_ALTERNATIVE]);
        exists = frame->kind == VMG_INTERPRETED
                     ? scan_slot(s, frame, own.sort, index - GP_CHOICE_WORDS, slot)
                     : extra_slot(s, frame, &own, index - GP_CHOICE_WORDS, slot);
    }
    if (frame->flags & VMG_FRAME_IS_PARTIAL && slot->role != VMG_ALTERNATIVE)
        slot->missing = "being saved";
    return exists;
}
