/* Finds the newest OCaml frame in OCaml 5. A fiber records its stack pointer when it is left for
 * another, or for C through the runtime; otherwise it holds an older one that looks as good. */
#include "multicore.h"

enum { RETURN = 0xC3, POP_RBP = 0x5D, PUSH_BYTE = 0x6A, PUSH_INT = 0x68, PROLOGUE_SIZE = 4 };
#define SWITCHING "the runtime is switching stacks"

typedef struct fiber_search {
    vmg_reader *r;
    const vmg_engine *engine;
    vmg_word fiber;
    ocaml_newest *newest;
} fiber_search;

static vmg_word engines_word(const fiber_search *f, unsigned member) {
    return vmg_get_word(f->r, ocaml_engine_variable(f->r, f->engine, member));
}

static bool find_call(const fiber_search *f) {
    bool found = ocaml_find_descriptor(f->r, f->newest->pc, &f->newest->descriptor);
    f->newest->size = f->newest->descriptor.size;
    return found;
}

/* For a call that has no descriptor, past which the unwinder may not have gone. */
static void measure_by_prologue(const fiber_search *f) {
    ocaml_newest *newest = f->newest;
    vmg_word fixed = ocaml_fixed_frame_size(f->r, newest->pc - 1), at = newest->sp;
    for (vmg_word handler = engines_word(f, OCAML_AT_EXCEPTION_POINTER); handler == at;
         at += OCAML_HANDLER_SIZE)
        handler = vmg_get_word(f->r, handler);
    newest->size = fixed ? at - newest->sp + fixed : 0;
}

/* The frame whose return address lies just below `sp`. */
static void take_caller_at(const fiber_search *f, vmg_word sp) {
    ocaml_newest *newest = f->newest;
    newest->finding = OCAML_FOUND;
    newest->sp = sp;
    if (!ocaml_is_in_fiber(f->r, f->fiber, sp)) {
        ocaml_give_up(newest, f->fiber, "a fiber's stack pointer is outside its stack");
        return;
    }
    newest->pc = vmg_get_word(f->r, sp - OCAML_WORD);
    if (find_call(f))
        return;
    if (vmg_is_code(f->r->session, newest->pc) &&
        ocaml_call_before(f->r, newest->pc).callee ==
            vmg_constant(f->r->session, OCAML_BOUND_ERROR)) {
        newest->note = "index out of bounds, in code compiled without -g";
        measure_by_prologue(f);
    } else {
        ocaml_give_up(newest, sp - OCAML_WORD, "the newest return address is in no frame table");
    }
}

static void take_saved_frame(const fiber_search *f) {
    vmg_word sp = ocaml_field(f->r, f->fiber, OCAML_FIBER_SP);
    if (sp == ocaml_field(f->r, f->fiber, OCAML_FIBER_TOP))
        return;
    take_caller_at(f, sp + ocaml_call_size(f->r));
    if (f->newest->descriptor.is_allocation) {
        f->newest->note = "in the collector";
        f->newest->spill.saved_from = engines_word(f, OCAML_AT_GC_REGS);
    }
}

static bool grows_stack(vmg_reader *r, ocaml_call call) {
    return call.callee == vmg_constant(r->session, OCAML_GROW_STACK);
}

/* The unwind tables are wrong after the frame pointer is popped, and around the call that grows the
 * stack, which is placed after the function's body but runs before it. */
static vmg_word size_outside_body(vmg_reader *r, vmg_word pc, vmg_word sp) {
    ocaml_descriptor caller;
    vmg_word opcode = vmg_get_unsigned(r, pc, 1);
    if (grows_stack(r, ocaml_call_at(r, pc)) || grows_stack(r, ocaml_call_before(r, pc)))
        return 2 * OCAML_WORD;
    if (opcode == RETURN || grows_stack(r, ocaml_call_before(r, pc - 2)) ||
        ((opcode == PUSH_BYTE || opcode == PUSH_INT) &&
         grows_stack(r, ocaml_call_at(r, pc + (opcode == PUSH_BYTE ? 2 : 5)))))
        return OCAML_WORD;
    bool is_tail_call = vmg_get_unsigned(r, pc - 1, 1) == POP_RBP && ocaml_is_jump(r, pc) &&
                        ocaml_find_descriptor(r, vmg_get_word(r, sp), &caller);
    return is_tail_call ? OCAML_WORD : 0;
}

/* A noalloc call moves to the C stack by itself, and keeps the fiber's stack pointer in rbx. */
static void take_noalloc_caller(const fiber_search *f, const ocaml_c_frame *frame) {
    ocaml_newest *newest = f->newest;
    if (!vmg_machine_register(f->r->session, frame->level, VMG_X86_64_RBX, &newest->sp) ||
        !ocaml_is_in_fiber(f->r, f->fiber, newest->sp)) {
        ocaml_give_up(newest, 0, "OCaml code is running outside its fiber's stack");
        return;
    }
    newest->note = "in a noalloc call: line and live slots unknown";
    newest->is_interrupted = frame->native.interrupted;
    newest->anchor = frame->native.sp;
    measure_by_prologue(f);
}

static void take_running_frame(const fiber_search *f, const ocaml_c_frame *frame) {
    ocaml_newest *newest = f->newest;
    vmg_native_frame caller;
    newest->finding = OCAML_FOUND;
    newest->pc = frame->native.pc;
    newest->sp = frame->native.sp;
    newest->young = OCAML_YOUNG_IN_R15;
    newest->young_level = frame->level;
    if (!ocaml_is_in_fiber(f->r, f->fiber, newest->sp)) {
        take_noalloc_caller(f, frame);
    } else if (!frame->native.interrupted) { /* a call through a stub, or astray */
        take_caller_at(f, newest->sp);
    } else {
        ocaml_describe_interrupted(f->r, frame, newest);
        newest->size = newest->descriptor.address ? newest->descriptor.size
                                                  : size_outside_body(f->r, newest->pc, newest->sp);
        if (!newest->size && vmg_native_frame_at(f->r->session, frame->level + 1, &caller) &&
            caller.sp > newest->sp)
            newest->size = caller.sp - newest->sp;
    }
}

/* The assembly is stopped. Its unwind tables hold at each entry, and all through calls of C. */
static void take_glues_caller(const fiber_search *f, const ocaml_c_frame *glue) {
    vmg_session *s = f->r->session;
    vmg_word pc = glue->native.pc,
             prologue = ocaml_call_size(f->r) > OCAML_WORD ? PROLOGUE_SIZE : 0;
    vmg_word offset = pc - ocaml_function_at(s, pc);
    vmg_native_frame caller;
    ocaml_descriptor call;
    bool is_at_entry = offset <= prologue;
    if ((!is_at_entry && glue->code != OCAML_IN_CALL_GLUE) ||
        !vmg_native_frame_at(s, glue->level + 1, &caller) ||
        !ocaml_is_in_fiber(f->r, f->fiber, caller.sp) ||
        !ocaml_find_descriptor(f->r, caller.pc, &call)) {
        ocaml_withhold(f->newest, glue, glue->code == OCAML_IN_RAISE ? OCAML_MID_RAISE : SWITCHING);
        return;
    }
    take_caller_at(f, caller.sp);
    f->newest->young = is_at_entry ? OCAML_YOUNG_IN_R15 : OCAML_YOUNG_UNSURE;
    f->newest->young_level = glue->level;
    f->newest->spill.level = is_at_entry ? glue->level + 1 : 0;
}

static void take_from_glue(const fiber_search *f, const ocaml_c_frame *glue) {
    if (glue->code == OCAML_IN_RAISE_FROM_C ||
        (glue->code == OCAML_IN_CALL_GLUE && !glue->native.interrupted))
        take_saved_frame(f);
    else if (glue->native.interrupted)
        take_glues_caller(f, glue);
    else if (ocaml_is_in_fiber(f->r, f->fiber, glue->native.sp))
        take_running_frame(f, glue);
    else
        ocaml_withhold(f->newest, glue, glue->code == OCAML_IN_RAISE ? OCAML_MID_RAISE : SWITCHING);
}

static const char *reason_to_withhold(const fiber_search *f, const ocaml_c_frame *frame) {
    vmg_session *s = f->r->session;
    vmg_word pc = frame->native.pc;
    if (frame->code == OCAML_IN_C)
        return ocaml_function_at(s, pc) == vmg_constant(s, OCAML_MOVE_STACK)
                   ? "the stack is being moved to a larger one"
                   : NULL;
    if (!frame->native.interrupted)
        return NULL;
    if (frame->code == OCAML_IN_ENTRY_GLUE)
        return ocaml_is_in_fiber(f->r, f->fiber, frame->native.sp) ? SWITCHING : NULL;
    return frame->code == OCAML_IN_OCAML && ocaml_is_mid_raise(f->r, frame->code, pc)
               ? OCAML_MID_RAISE
               : NULL;
}

/* Returns whether the C stack led to OCaml, or to the start of its thread's first entry. */
static bool follow_c_stack(const fiber_search *f) {
    ocaml_c_frame frame;
    for (unsigned level = 0; ocaml_read_c_frame(f->r, level, &frame); level++) {
        const char *reason = reason_to_withhold(f, &frame);
        bool is_entering = frame.code == OCAML_IN_ENTRY_GLUE && frame.native.interrupted;
        f->newest->is_entering |= is_entering;
        if (reason)
            ocaml_withhold(f->newest, &frame, reason);
        else if (frame.code == OCAML_IN_C || is_entering)
            continue;
        else if (frame.code == OCAML_IN_OCAML)
            take_running_frame(f, &frame);
        else
            take_from_glue(f, &frame);
        return true;
    }
    return f->newest->is_entering;
}

void ocaml_search_fiber(vmg_reader *r, const vmg_engine *engine, ocaml_newest *newest) {
    const fiber_search f = {r, engine, engine->context_copy, newest};
    if (!f.fiber)
        return;
    if (engine->is_suspended || engine->context != f.fiber) {
        take_saved_frame(&f);
        newest->young = OCAML_YOUNG_UNSURE;
    } else if (!follow_c_stack(&f)) {
        take_saved_frame(&f);
        if (newest->finding != OCAML_FOUND)
            return;
        newest->finding = OCAML_GUESSED;
        newest->young = OCAML_YOUNG_UNSURE;
        newest->note = OCAML_UNREACHED;
    } else if (newest->is_entering) {
        newest->young = OCAML_YOUNG_UNSURE;
    }
}

typedef struct young_search {
    vmg_reader *r;
    const vmg_engine *engine;
    vmg_word young_ptr;
    bool is_certain;
} young_search;

static void look_for_young_ptr(vmg_session *s, void *context) {
    young_search *y = context;
    ocaml_newest newest = {0};
    vmg_word r15;
    ocaml_search_fiber(y->r, y->engine, &newest);
    y->is_certain = newest.young == OCAML_YOUNG_IN_STATE;
    if (newest.young == OCAML_YOUNG_IN_R15 &&
        vmg_machine_register(s, newest.young_level, VMG_X86_64_R15, &r15)) {
        y->young_ptr = r15;
        y->is_certain = true;
    }
}

static bool ask_running_thread(vmg_session *s, const vmg_engine *engine, vmg_word record,
                               void *context) {
    (void)record;
    if (!engine->context || engine->context != engine->context_copy)
        return true;
    ((young_search *)context)->engine = engine;
    vmg_on_thread_of(s, engine, look_for_young_ptr, context);
    return false;
}

bool ocaml_domains_young_ptr(vmg_reader *r, const ocaml_domain *domain, vmg_word *young_ptr) {
    young_search y = {r, NULL, ocaml_domain_member(r, domain->state, OCAML_AT_YOUNG_PTR), true};
    ocaml_each_thread(r, domain, ask_running_thread, &y);
    *young_ptr = y.young_ptr;
    return y.is_certain;
}
