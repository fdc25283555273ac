/* Finds the newest OCaml frame. Caml_state records it only across calls through the runtime, and
 * otherwise holds an older answer that looks as good, so the search starts from the C stack. */
#include "multicore.h"

enum { STACK_PROBE_SIZE = 4096 };
#define NOT_RECORDED "the newest call on the stack is not the one that the runtime recorded"

static void complain(ocaml_newest *newest, vmg_word address, const char *complaint) {
    newest->complaint = complaint;
    newest->damage = address;
}

/* Away from calls only the unwind tables know the frame's size. */
static void measure_by_unwinding(vmg_reader *r, const ocaml_c_frame *frame, ocaml_newest *newest) {
    vmg_native_frame caller;
    if (vmg_native_frame_at(r->session, frame->level + 1, &caller) && caller.sp > newest->sp)
        newest->size = caller.sp - newest->sp;
    /* Without -g this call has no descriptor, and the unwind table forgets open handlers. */
    ocaml_call call =
        frame->native.interrupted ? ocaml_call_at(r, newest->pc) : ocaml_call_before(r, newest->pc);
    if (!newest->size || call.callee != vmg_constant(r->session, OCAML_BOUND_ERROR))
        return;
    vmg_word handler = ocaml_saved(r, newest->record, OCAML_AT_EXCEPTION_POINTER);
    for (vmg_word at = newest->sp; handler == at; at += OCAML_HANDLER_SIZE) {
        newest->size += OCAML_HANDLER_SIZE;
        handler = vmg_get_word(r, handler);
    }
}

static bool records_call(vmg_reader *r, vmg_word record, const ocaml_newest *newest) {
    return ocaml_saved(r, record, OCAML_AT_BOTTOM_OF_STACK) == newest->sp &&
           ocaml_saved(r, record, OCAML_AT_LAST_RETURN_ADDRESS) == newest->pc;
}

static void describe_glue(vmg_reader *r, const ocaml_c_frame *glue, ocaml_newest *newest) {
    if (!glue->native.interrupted) {
        newest->left_through_runtime = true;
        if (!newest->is_entering && !records_call(r, newest->record, newest))
            complain(newest, newest->sp - OCAML_WORD, NOT_RECORDED);
        return;
    }
    bool is_probing = newest->sp - glue->native.sp >= STACK_PROBE_SIZE;
    newest->spill = (ocaml_spill){is_probing ? newest->sp : glue->native.sp, glue->level + 1};
    ocaml_take_young_ptr_from(r, glue, newest);
}

/* A thread that takes over from one that has ended finds that one's state, and replaces it word by
 * word. Its own record is whole meanwhile. */
static void choose_record(vmg_reader *r, ocaml_newest *newest) {
    vmg_word thread = vmg_selected_engine(r->session)->address;
    if (newest->record || !thread || !records_call(r, thread, newest))
        return;
    vmg_word handler = ocaml_saved(r, 0, OCAML_AT_EXCEPTION_POINTER);
    if (!records_call(r, 0, newest) || handler < newest->sp ||
        handler > ocaml_saved(r, thread, OCAML_AT_TOP_OF_STACK))
        newest->record = thread;
}

/* Only a noalloc call of C has no descriptor, and without -g a failed bounds check. */
static void describe_undescribed(vmg_reader *r, const ocaml_c_frame *frame, ocaml_newest *newest) {
    ocaml_call call = ocaml_call_before(r, newest->pc);
    if (call.callee == vmg_constant(r->session, OCAML_BOUND_ERROR)) {
        newest->note = "index out of bounds, in code compiled without -g";
    } else if (call.callee && call.code == OCAML_IN_C) {
        newest->note = "in a noalloc call: line and live slots unknown";
        ocaml_take_young_ptr_from(r, frame, newest);
    } else {
        ocaml_give_up(newest, newest->sp - OCAML_WORD,
                      "the newest return address is in no frame table");
    }
}

/* Either caml_c_call jumped to this C function, or a call went through a stub or astray. */
static void describe_c_call(vmg_reader *r, const ocaml_c_frame *callee, ocaml_newest *newest) {
    newest->left_through_runtime = records_call(r, newest->record, newest);
    newest->spill.saved_from = newest->sp;
    if (newest->left_through_runtime)
        return;
    newest->young = OCAML_YOUNG_UNSURE;
    ocaml_call call = ocaml_call_before(r, newest->pc);
    bool may_be_astray = callee->native.interrupted && call.code != OCAML_IN_CALL_GLUE;
    if (!newest->is_entering && !call.is_through_stub && !may_be_astray &&
        !newest->descriptor.is_entry_from_c)
        complain(newest, newest->sp - OCAML_WORD, NOT_RECORDED);
}

static void describe_caller(vmg_reader *r, const ocaml_c_frame *frame, const ocaml_c_frame *callee,
                            ocaml_newest *newest) {
    choose_record(r, newest);
    if (!ocaml_find_descriptor(r, newest->pc, &newest->descriptor))
        describe_undescribed(r, frame, newest);
    else if (callee->code == OCAML_IN_CALL_GLUE || callee->code == OCAML_IN_RAISE)
        describe_glue(r, callee, newest);
    else
        describe_c_call(r, callee, newest);
    if (newest->descriptor.is_allocation)
        newest->note = "in the collector";
}

static void describe(vmg_reader *r, const ocaml_c_frame *frame, const ocaml_c_frame *callee,
                     ocaml_newest *newest) {
    newest->finding = OCAML_FOUND;
    newest->pc = frame->native.pc;
    newest->sp = frame->native.sp;
    if (frame->native.interrupted)
        ocaml_describe_interrupted(r, frame, newest);
    else
        describe_caller(r, frame, callee, newest);
    newest->size = newest->descriptor.size;
    if (newest->finding == OCAML_FOUND && !newest->descriptor.address)
        measure_by_unwinding(r, frame, newest);
}

static bool take_recorded_frame(vmg_reader *r, ocaml_newest *newest) {
    newest->sp = ocaml_saved(r, newest->record, OCAML_AT_BOTTOM_OF_STACK);
    newest->pc = ocaml_saved(r, newest->record, OCAML_AT_LAST_RETURN_ADDRESS);
    if (!newest->sp || !ocaml_find_descriptor(r, newest->pc, &newest->descriptor))
        return false;
    newest->size = newest->descriptor.size;
    return true;
}

/* The C stack showed no OCaml code. Every entry from C installs a handler, so without one there is
 * none to show; with one the C stack is damaged, and Caml_state is all that is left. */
static void describe_unreached(vmg_reader *r, ocaml_newest *newest) {
    if (!ocaml_saved(r, newest->record, OCAML_AT_EXCEPTION_POINTER))
        return;
    newest->finding = OCAML_GUESSED;
    newest->young = OCAML_YOUNG_UNSURE;
    newest->note = OCAML_UNREACHED;
    if (!take_recorded_frame(r, newest))
        ocaml_give_up(newest, 0, "the frames cannot be known: the C stack leads to no OCaml code");
}

/* Dynlink may rebuild the table of descriptors from nothing. */
static bool is_adding_descriptors(vmg_reader *r, const ocaml_c_frame *frame) {
    vmg_symbol symbol;
    return !frame->native.interrupted && vmg_symbol_at(r->session, frame->native.pc, &symbol) &&
           vmg_same(symbol.name, "caml_natdynlink_run") &&
           vmg_symbol_at(r->session, ocaml_call_before(r, frame->native.pc).callee, &symbol) &&
           vmg_same(symbol.name, "caml_register_frametable");
}

/* The atoms are the last part of the runtime to be set up. */
static bool is_wiped(vmg_reader *r, bool has_frames) {
    return (has_frames || ocaml_variable(r, OCAML_ATOMS)) &&
           (!ocaml_variable(r, OCAML_STATE) || !ocaml_saved(r, 0, OCAML_AT_TOP_OF_STACK));
}

static bool is_mid_raise(vmg_reader *r, const ocaml_c_frame *frame) {
    bool is_running = frame->native.interrupted || frame->code == OCAML_IN_RAISE ||
                      frame->code == OCAML_IN_RAISE_FROM_C;
    return is_running && ocaml_is_mid_raise(r, frame->code, frame->native.pc);
}

static bool is_ocaml_frame(const ocaml_c_frame *frame) {
    return frame->code == OCAML_IN_OCAML ||
           (frame->code == OCAML_IN_ENTRY_GLUE && !frame->native.interrupted);
}

/* It asks for no C frame beyond the first of OCaml's, and at most that one's caller. */
static void search(vmg_reader *r, ocaml_newest *newest) {
    ocaml_c_frame frame, callee = {.native.interrupted = true, .code = OCAML_IN_C};
    bool found = false;
    for (unsigned level = 0; ocaml_read_c_frame(r, level, &frame); level++, callee = frame) {
        if (is_mid_raise(r, &frame)) {
            ocaml_withhold(newest, &frame, OCAML_MID_RAISE);
            return;
        }
        found = is_ocaml_frame(&frame);
        if (found)
            break;
        newest->is_entering |= frame.code == OCAML_IN_ENTRY_GLUE;
    }
    if (is_wiped(r, found))
        ocaml_give_up(newest, vmg_constant(r->session, OCAML_STATE),
                      "Caml_state is null or empty, although the runtime has started");
    else if (found && is_adding_descriptors(r, &callee))
        ocaml_withhold(newest, &frame, "Dynlink is changing the table of frame descriptors");
    else if (found)
        describe(r, &frame, &callee, newest);
    /* The first entry has its handler for a few instructions before and after any OCaml code. */
    else if (!newest->is_entering && ocaml_variable(r, OCAML_STATE))
        describe_unreached(r, newest);
    if (newest->is_entering)
        newest->young = OCAML_YOUNG_UNSURE;
}

const ocaml_newest *ocaml_newest_frame(vmg_session *s) {
    ocaml_memo *memo = ocaml_memo_of(s);
    ocaml_newest *newest = &memo->newest;
    if (!memo->has_newest) {
        vmg_reader r = vmg_reading(s, OCAML_ITS_STATE);
        vmg_reader threads = vmg_reading(s, "the list of threads");
        const vmg_engine *engine = vmg_selected_engine(s);
        memo->has_newest = true;
        *newest = (ocaml_newest){0};
        if (ocaml_has_domains(s)) {
            ocaml_search_fiber(&r, engine, newest);
        } else {
            newest->record = ocaml_owns_state(&threads, engine->address) ? 0 : engine->address;
            search(&r, newest);
        }
        if (r.failed)
            ocaml_give_up(newest, r.failed_at, "cannot read " OCAML_ITS_STATE);
    }
    return newest;
}

bool ocaml_report_newest(vmg_session *s) {
    const ocaml_newest *newest = ocaml_newest_frame(s);
    if (newest->complaint)
        vmg_problem(s, newest->damage, "%s", newest->complaint);
    return newest->finding != OCAML_LOST;
}
