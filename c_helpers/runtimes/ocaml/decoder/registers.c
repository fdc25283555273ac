/* Caml_state holds some registers only at times, and only for one thread. */
#include "ocaml.h"

#define LARGEST_YOUNG_ALLOCATION (257 * OCAML_WORD)

static void take_from_thread(vmg_reader *r, const char *name, unsigned member) {
    vmg_slot *slot = vmg_register_named(r->session, name);
    if (slot && !ocaml_owns_state(r))
        vmg_load_slot(r->session, slot, ocaml_thread_variable(r, member), OCAML_WORD);
}

static void mark_stale(vmg_session *s, const char *name) {
    vmg_slot *slot = vmg_register_named(s, name);
    if (slot) {
        slot->missing = "stale";
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
    }
}

static void correct_young_ptr(vmg_reader *r, const ocaml_newest *newest, vmg_slot *slot) {
    vmg_word r15;
    vmg_segment minor;
    if (newest->young == OCAML_YOUNG_IN_R15 &&
        vmg_machine_register(r->session, newest->young_level, VMG_X86_64_R15, &r15)) {
        slot->word = r15;
        slot->where =
            (vmg_location){VMG_IN_MACHINE, OCAML_WORD, newest->young_level, VMG_X86_64_R15};
        vmg_text place = VMG_TEXT(slot->place);
        vmg_print(&place, "$r15");
    } else if (newest->young != OCAML_YOUNG_IN_STATE || !ocaml_owns_state(r)) {
        slot->flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
    }
    /* An allocation subtracts first, and then finds out that it does not fit. */
    if (vmg_newest_segment(r->session, "minor", &minor) && slot->word < minor.start &&
        minor.start - slot->word <= LARGEST_YOUNG_ALLOCATION)
        slot->zone = NULL;
}

void ocaml_correct_registers(vmg_session *s) {
    ocaml_memo *memo = ocaml_memo_of(s);
    memo->has_newest = memo->has_checked_a_frame = false;
    memo->unchecked_handler = 0;
    const ocaml_newest *newest = ocaml_newest_frame(s);
    vmg_reader r = vmg_reading(s, OCAML_ITS_STATE);
    take_from_thread(&r, "exception_pointer", OCAML_AT_EXCEPTION_POINTER);
    take_from_thread(&r, "top_of_stack", OCAML_AT_TOP_OF_STACK);
    take_from_thread(&r, "bottom_of_stack", OCAML_AT_BOTTOM_OF_STACK);
    take_from_thread(&r, "last_return_address", OCAML_AT_LAST_RETURN_ADDRESS);
    if (!newest->left_through_runtime) {
        mark_stale(s, "bottom_of_stack");
        mark_stale(s, "last_return_address");
    }
    vmg_slot *young_ptr = vmg_register_named(s, "young_ptr");
    if (young_ptr && !young_ptr->missing)
        correct_young_ptr(&r, newest, young_ptr);
}
