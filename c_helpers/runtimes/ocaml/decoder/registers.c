/* Caml_state holds some registers only at times, and only for one thread. */
#include "ocaml.h"

#define LARGEST_YOUNG_ALLOCATION (257 * OCAML_WORD)

static void take_from_thread(vmg_session *s, const char *name, unsigned member) {
    vmg_slot *slot = vmg_register_named(s, name);
    if (slot && !ocaml_owns_state(s))
        vmg_load_slot(s, slot, ocaml_thread_variable(s, member), OCAML_WORD);
}

static void mark_stale(vmg_session *s, const char *name) {
    vmg_slot *slot = vmg_register_named(s, name);
    if (slot) {
        slot->missing = "stale";
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
    }
}

static void correct_young_ptr(vmg_session *s, const ocaml_newest *newest, vmg_slot *slot) {
    vmg_word r15;
    vmg_segment minor;
    if (newest->young == OCAML_YOUNG_IN_R15 &&
        vmg_machine_register(s, newest->young_level, VMG_X86_64_R15, &r15)) {
        slot->word = r15;
        slot->where =
            (vmg_location){VMG_IN_MACHINE, OCAML_WORD, newest->young_level, VMG_X86_64_R15};
        vmg_text place = VMG_TEXT(slot->place);
        vmg_print(&place, "$r15");
    } else if (newest->young != OCAML_YOUNG_IN_STATE || !ocaml_owns_state(s)) {
        slot->flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
    }
    /* An allocation subtracts first, and then finds out that it does not fit. */
    if (vmg_newest_segment(s, "minor", &minor) && slot->word < minor.start &&
        minor.start - slot->word <= LARGEST_YOUNG_ALLOCATION)
        slot->zone = NULL;
}

void ocaml_correct_registers(vmg_session *s) {
    ocaml_memo *memo = ocaml_memo_of(s);
    memo->has_newest = memo->has_checked_a_frame = false;
    memo->unchecked_handler = 0;
    const ocaml_newest *newest = ocaml_newest_frame(s);
    take_from_thread(s, "exception_pointer", OCAML_AT_EXCEPTION_POINTER);
    take_from_thread(s, "top_of_stack", OCAML_AT_TOP_OF_STACK);
    take_from_thread(s, "bottom_of_stack", OCAML_AT_BOTTOM_OF_STACK);
    take_from_thread(s, "last_return_address", OCAML_AT_LAST_RETURN_ADDRESS);
    if (!newest->left_through_runtime) {
        mark_stale(s, "bottom_of_stack");
        mark_stale(s, "last_return_address");
    }
    vmg_slot *young_ptr = vmg_register_named(s, "young_ptr");
    if (young_ptr && !young_ptr->missing)
        correct_young_ptr(s, newest, young_ptr);
}
