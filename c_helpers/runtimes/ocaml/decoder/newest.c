/* Finds the newest OCaml frame. Caml_state records it only across calls through the runtime, and
 * otherwise holds an older answer that looks as good, so the search starts from the C stack. */
#include "ocaml.h"

enum { MOST_C_FRAMES = 1 << 20, CALL_SIZE = 5, STACK_PROBE_SIZE = 4096 };
#define RELOAD_YOUNG_PTR "\x4d\x8b\x7e\x08" /* mov young_ptr(%r14), %r15 */

typedef struct c_frame {
    vmg_native_frame native;
    unsigned level;
    ocaml_code code;
} c_frame;

static bool read_c_frame(vmg_reader *r, unsigned level, c_frame *frame) {
    if (level >= MOST_C_FRAMES || !vmg_native_frame_at(r->session, level, &frame->native))
        return false;
    frame->level = level;
    frame->code = ocaml_code_at(r, frame->native.pc - !frame->native.interrupted);
    return true;
}

static bool is_in_compaction(vmg_session *s, const c_frame *frame) {
    vmg_symbol symbol;
    return !frame->native.interrupted && vmg_symbol_at(s, frame->native.pc - 1, &symbol) &&
           symbol.address == vmg_constant(s, OCAML_COMPACT_HEAP);
}

static void take_young_ptr_from(vmg_reader *r, const c_frame *frame, ocaml_newest *newest) {
    if (frame->native.interrupted && ocaml_code_is(r, frame->native.pc, RELOAD_YOUNG_PTR))
        return;
    newest->young = OCAML_YOUNG_IN_R15;
    newest->young_level = frame->level;
}

/* Away from calls only the unwind tables know the frame's size. */
static void measure_by_unwinding(vmg_reader *r, const c_frame *frame, ocaml_newest *newest) {
    vmg_native_frame caller;
    if (vmg_native_frame_at(r->session, frame->level + 1, &caller) && caller.sp > newest->sp)
        newest->size = caller.sp - newest->sp;
    /* Without -g this call has no descriptor, and the unwind table forgets open handlers. */
    vmg_word call = frame->native.interrupted ? newest->pc : newest->pc - CALL_SIZE;
    newest->size_is_guess = ocaml_calls_bound_error(r, call);
}

/* A descriptor at pc belongs to the call before it, and other paths may lead to that address too.
 * Only the way back from the collector is never shared. */
static void describe_interrupted(vmg_reader *r, const c_frame *frame, ocaml_newest *newest) {
    ocaml_descriptor found;
    newest->is_interrupted = true;
    newest->spill = (ocaml_spill){newest->sp, frame->level + 1};
    take_young_ptr_from(r, frame, newest);
    if ((ocaml_find_descriptor(r, newest->pc, &found) && found.is_allocation) ||
        ocaml_find_descriptor(r, ocaml_after_call(r, newest->pc), &found))
        newest->descriptor = found;
    else
        newest->note = "between calls: line and live slots unknown";
}

static void describe_glue(vmg_reader *r, const c_frame *glue, ocaml_newest *newest) {
    if (!glue->native.interrupted) {
        newest->left_through_runtime = true;
        return;
    }
    bool is_probing = newest->sp - glue->native.sp >= STACK_PROBE_SIZE;
    newest->spill = (ocaml_spill){is_probing ? newest->sp : glue->native.sp, glue->level + 1};
    take_young_ptr_from(r, glue, newest);
}

static void describe_caller(vmg_reader *r, const c_frame *frame, const c_frame *callee,
                            ocaml_newest *newest) {
    if (!ocaml_find_descriptor(r, newest->pc, &newest->descriptor)) {
        if (ocaml_calls_bound_error(r, newest->pc - CALL_SIZE)) {
            newest->note = "index out of bounds, in code compiled without -g";
            return;
        }
        newest->note = "in a noalloc call: line and live slots unknown";
        take_young_ptr_from(r, frame, newest);
    } else if (callee->code == OCAML_IN_CALL_GLUE || callee->code == OCAML_IN_RAISE) {
        describe_glue(r, callee, newest);
    } else {
        /* Either caml_c_call jumped to this C function, or a call went through a stub or astray. */
        vmg_word bottom = vmg_get_word(r, ocaml_thread_variable(r, OCAML_AT_BOTTOM_OF_STACK));
        vmg_word last = ocaml_thread_variable(r, OCAML_AT_LAST_RETURN_ADDRESS);
        newest->left_through_runtime = bottom == newest->sp && vmg_get_word(r, last) == newest->pc;
        newest->spill.saved_from = newest->sp;
        if (!newest->left_through_runtime)
            newest->young = OCAML_YOUNG_UNSURE;
    }
    if (newest->descriptor.is_allocation)
        newest->note = "in the collector";
}

static void describe(vmg_reader *r, const c_frame *frame, const c_frame *callee,
                     ocaml_newest *newest) {
    newest->finding = OCAML_FOUND;
    newest->pc = frame->native.pc;
    newest->sp = frame->native.sp;
    if (frame->native.interrupted)
        describe_interrupted(r, frame, newest);
    else
        describe_caller(r, frame, callee, newest);
    newest->size = newest->descriptor.size;
    if (!newest->descriptor.address)
        measure_by_unwinding(r, frame, newest);
}

static bool take_recorded_frame(vmg_reader *r, ocaml_newest *newest) {
    newest->sp = vmg_get_word(r, ocaml_thread_variable(r, OCAML_AT_BOTTOM_OF_STACK));
    newest->pc = vmg_get_word(r, ocaml_thread_variable(r, OCAML_AT_LAST_RETURN_ADDRESS));
    if (!newest->sp || !ocaml_find_descriptor(r, newest->pc, &newest->descriptor))
        return false;
    newest->size = newest->descriptor.size;
    return true;
}

/* The C stack showed no OCaml code. Every entry from C installs a handler, so without one there is
 * none to show; with one the C stack is damaged, and Caml_state is all that is left. */
static void describe_unreached(vmg_reader *r, ocaml_newest *newest) {
    vmg_word handler = vmg_get_word(r, ocaml_thread_variable(r, OCAML_AT_EXCEPTION_POINTER));
    if (!handler) {
        newest->finding = OCAML_NO_FRAMES;
        return;
    }
    newest->finding = take_recorded_frame(r, newest) ? OCAML_GUESSED : OCAML_LOST;
    newest->young = OCAML_YOUNG_UNSURE;
    newest->note = "the C stack does not lead here; this is the last call that OCaml recorded";
}

static void search(vmg_reader *r, ocaml_newest *newest) {
    c_frame frame, callee = {.code = OCAML_IN_C};
    for (unsigned level = 0; read_c_frame(r, level, &frame); level++, callee = frame) {
        bool is_running = frame.native.interrupted || frame.code == OCAML_IN_RAISE ||
                          frame.code == OCAML_IN_RAISE_FROM_C;
        if (is_running && ocaml_is_mid_raise(r, frame.code, frame.native.pc)) {
            *newest = (ocaml_newest){OCAML_MID_RAISE, frame.native.pc, .young = OCAML_YOUNG_UNSURE};
            return;
        }
        if (frame.code == OCAML_IN_OCAML ||
            (frame.code == OCAML_IN_ENTRY_GLUE && !frame.native.interrupted)) {
            describe(r, &frame, &callee, newest);
            break;
        }
        newest->is_entering |= frame.code == OCAML_IN_ENTRY_GLUE;
        newest->is_compacting |= is_in_compaction(r->session, &frame);
    }
    /* The first entry has its handler for a few instructions before and after any OCaml code. */
    if (newest->finding != OCAML_FOUND && !newest->is_entering)
        describe_unreached(r, newest);
    if (newest->is_entering)
        newest->young = OCAML_YOUNG_UNSURE;
}

const ocaml_newest *ocaml_newest_frame(vmg_session *s) {
    ocaml_memo *memo = ocaml_memo_of(s);
    if (!memo->has_newest) {
        memo->has_newest = true;
        memo->newest = (ocaml_newest){.finding = OCAML_NO_FRAMES};
        vmg_reader r = vmg_reading(s, OCAML_ITS_STATE);
        if (ocaml_variable(&r, OCAML_STATE))
            search(&r, &memo->newest);
        if (r.failed)
            memo->newest =
                (ocaml_newest){OCAML_UNREADABLE, r.failed_at, .young = OCAML_YOUNG_UNSURE};
    }
    return &memo->newest;
}
