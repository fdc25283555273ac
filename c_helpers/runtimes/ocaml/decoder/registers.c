/* Caml_state holds some registers only at times, and only for one thread. */
#include "multicore.h"

#define LARGEST_YOUNG_ALLOCATION (257 * OCAML_WORD)

static void take_from_thread(vmg_reader *r, const char *name, unsigned member) {
    vmg_slot *slot = vmg_register_named(r->session, name);
    vmg_word record = ocaml_newest_frame(r->session)->record;
    if (slot && record)
        vmg_load_slot(r->session, slot, ocaml_thread_variable(r, record, member), OCAML_WORD);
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
    } else if (newest->young != OCAML_YOUNG_IN_STATE || newest->record) {
        slot->flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
    }
    /* An allocation subtracts first, and then finds out that it does not fit. */
    if (vmg_newest_segment(r->session, "minor", &minor) && slot->word < minor.start &&
        minor.start - slot->word <= LARGEST_YOUNG_ALLOCATION)
        slot->zone = NULL;
}

static bool is_in_function(vmg_session *s, const char *name) {
    vmg_native_frame newest;
    vmg_symbol symbol;
    return vmg_native_frame_at(s, 0, &newest) && vmg_symbol_at(s, newest.pc, &symbol) &&
           vmg_same(symbol.name, name);
}

/* Without its heaps, every value would pass for a C pointer. */
static void check_heaps(vmg_reader *r, const ocaml_newest *newest, vmg_slot *young_ptr) {
    vmg_session *s = r->session;
    vmg_segment minor, major;
    if (!vmg_newest_segment(s, "minor", &minor) || !vmg_newest_segment(s, "major", &major)) {
        vmg_problem(s, 0, "there are OCaml frames, but one of the heaps is missing");
        return;
    }
    vmg_word end = ocaml_state_member(r, OCAML_AT_MINOR_END);
    bool agrees = !vmg_constant(s, OCAML_AT_MINOR_END) || vmg_get_word(r, end) == minor.end;
    if (newest->record || r->failed ||
        (agrees && young_ptr->word - minor.start <= minor.end - minor.start))
        return;
    if (is_in_function(s, "caml_set_minor_heap_size")) {
        ocaml_memo_of(s)->is_replacing_minor_heap = true;
        young_ptr->flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
    } else if (!agrees) {
        vmg_problem(s, end, "the minor heap's bounds and size disagree");
    }
}

static void correct_for_thread(vmg_reader *r, const ocaml_newest *newest) {
    take_from_thread(r, "exception_pointer", OCAML_AT_EXCEPTION_POINTER);
    take_from_thread(r, "top_of_stack", OCAML_AT_TOP_OF_STACK);
    take_from_thread(r, "bottom_of_stack", OCAML_AT_BOTTOM_OF_STACK);
    take_from_thread(r, "last_return_address", OCAML_AT_LAST_RETURN_ADDRESS);
    if (!newest->left_through_runtime) {
        mark_stale(r->session, "bottom_of_stack");
        mark_stale(r->session, "last_return_address");
    }
}

static void take_from_engine(vmg_reader *r, const char *name, unsigned member) {
    const vmg_engine *engine = vmg_selected_engine(r->session);
    vmg_slot *slot = vmg_register_named(r->session, name);
    if (slot && engine->context != engine->context_copy)
        vmg_load_slot(r->session, slot, ocaml_engine_variable(r, engine, member), OCAML_WORD);
}

static void correct_for_domain(vmg_reader *r) {
    take_from_engine(r, "exn_handler", OCAML_AT_EXCEPTION_POINTER);
    take_from_engine(r, "current_stack", OCAML_AT_CURRENT_STACK);
    take_from_engine(r, "c_stack", OCAML_AT_C_STACK);
}

void ocaml_correct_registers(vmg_session *s) {
    ocaml_memo *memo = ocaml_memo_of(s);
    memo->has_newest = memo->has_checked_a_frame = memo->is_replacing_minor_heap = false;
    memo->unchecked_handler = 0;
    const ocaml_newest *newest = ocaml_newest_frame(s);
    vmg_reader r = vmg_reading(s, OCAML_ITS_STATE);
    ocaml_report_newest(s);
    if (ocaml_has_domains(s))
        correct_for_domain(&r);
    else
        correct_for_thread(&r, newest);
    vmg_slot *young_ptr = vmg_register_named(s, "young_ptr");
    if (young_ptr && !young_ptr->missing)
        correct_young_ptr(&r, newest, young_ptr);
    /* Gc.set replaces a domain's minor heap, perhaps while the world is stopped. */
    if (young_ptr && ocaml_has_domains(s) &&
        (ocaml_is_world_stopping(&r) || is_in_function(s, "caml_reallocate_minor_heap")))
        young_ptr->flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
    if (young_ptr && newest->finding == OCAML_FOUND && !ocaml_has_domains(s))
        check_heaps(&r, newest, young_ptr);
}
