/* The call stack: each return address gives the size of its frame, and so the next. */
#include "multicore.h"

/* The use of vmg_cursor.data; its pc is that of the frame at SP. The last three are OCaml 5's: the
 * frame's fiber, the last entry from C that was passed in it, and the registers that that saved. */
enum { PHASE, SP, POSITION, INLINED_COUNT, IS_GUESS, NEWER_CODE, FIBER, ENTRY, REGISTERS };
enum { UNSTARTED, AT_NEWEST, AT_OLDER, AT_ENTRY_LINK, AT_UNKNOWN_SIZE, AT_END };

#define ENTRY_SIZE (5 * OCAML_WORD)

static vmg_step damaged(vmg_session *s, vmg_word address, const char *message) {
    vmg_problem(s, address, "%s", message);
    return VMG_STEP_DAMAGED;
}

static vmg_step start(vmg_session *s, vmg_cursor *cursor) {
    const ocaml_newest *newest = ocaml_newest_frame(s);
    if (!ocaml_report_newest(s))
        return VMG_STEP_DAMAGED;
    cursor->pc = newest->pc;
    cursor->data[PHASE] = AT_NEWEST;
    cursor->data[SP] = newest->sp;
    cursor->data[FIBER] = vmg_selected_engine(s)->context_copy;
    cursor->data[IS_GUESS] = newest->finding == OCAML_GUESSED;
    return newest->finding == OCAML_NO_FRAMES ? VMG_STEP_END : VMG_STEP_FRAME;
}

/* One mark stands for all the frames, so that the stack does not look empty. */
static vmg_step give_unknown(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const ocaml_newest *newest = ocaml_newest_frame(s);
    *frame = (vmg_frame){.kind = VMG_TRANSITION,
                         .flags = VMG_FRAME_IS_PARTIAL,
                         .pc = newest->pc,
                         .identity = OCAML_UNKNOWN_FRAMES,
                         .anchor = newest->sp,
                         .layout = -1};
    vmg_note(s, "the frames cannot be known while %s", newest->note);
    cursor->data[PHASE] = AT_END;
    return VMG_STEP_FRAME;
}

/* Crosses the C frames behind an entry from C. */
static vmg_step follow_entry_link(vmg_reader *r, vmg_cursor *cursor) {
    vmg_word link = cursor->data[SP] + OCAML_ENTRY_LINK, sp = vmg_get_word(r, link);
    cursor->pc = vmg_get_word(r, link + OCAML_WORD);
    if (!sp) {
        bool has_older_handler = vmg_get_word(r, cursor->data[SP]) != 0;
        return has_older_handler
                   ? damaged(r->session, link, "an entry from C has lost its OCaml caller")
                   : VMG_STEP_END;
    }
    if (sp <= link || vmg_get_word(r, sp - OCAML_WORD) != cursor->pc)
        return damaged(r->session, link,
                       "an entry from C links to no OCaml call; a noalloc function may have "
                       "called back");
    cursor->data[PHASE] = AT_OLDER;
    cursor->data[SP] = sp;
    cursor->data[NEWER_CODE] = 0;
    return VMG_STEP_FRAME;
}

/* In a fiber the frames go on after an entry from C, and past its top in its parent. */
static vmg_step follow_in_fiber(vmg_reader *r, vmg_cursor *cursor) {
    vmg_word *data = cursor->data, sp = data[SP] + OCAML_ENTRY_WORDS * OCAML_WORD;
    if (!data[FIBER])
        return VMG_STEP_END;
    if (data[NEWER_CODE] == OCAML_ANOTHER_FIBER)
        sp = ocaml_field(r, data[FIBER], OCAML_FIBER_SP);
    else if (sp == ocaml_field(r, data[FIBER], OCAML_FIBER_TOP))
        return VMG_STEP_END;
    data[PHASE] = AT_OLDER;
    data[SP] = sp + ocaml_call_size(r);
    if (!ocaml_is_in_fiber(r, data[FIBER], data[SP]))
        return damaged(r->session, data[FIBER], "a fiber's stack pointer is outside its stack");
    cursor->pc = vmg_get_word(r, data[SP] - OCAML_WORD);
    return VMG_STEP_FRAME;
}

/* GDB takes both kinds for frames of signal handlers, in which no frame is placed. */
static vmg_step give_start_in_fiber(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_word *data = cursor->data, handler = ocaml_field(r, frame->low, 1);
    frame->kind = VMG_TRANSITION;
    frame->high = frame->low + OCAML_ENTRY_WORDS * OCAML_WORD;
    frame->flags &= ~(unsigned)VMG_FRAME_ON_C_STACK;
    frame->anchor = 0;
    data[PHASE] = AT_ENTRY_LINK;
    if (ocaml_code_at(r, frame->pc) != OCAML_IN_SWITCH) {
        frame->name = "entry from C";
        data[ENTRY] = frame->low;
        data[REGISTERS] = ocaml_field(r, frame->low, OCAML_ENTRY_REGISTERS);
        data[NEWER_CODE] = 0;
        return ocaml_is_entry_handler(r, handler) ? VMG_STEP_FRAME
                                                  : damaged(r->session, frame->low + OCAML_WORD,
                                                            "an entry from C lacks its handler");
    }
    if (!ocaml_is_fiber_handler(r, handler) ||
        frame->high != ocaml_field(r, data[FIBER], OCAML_FIBER_TOP))
        return damaged(r->session, frame->low, "a fiber does not start with its handler");
    frame->name = "effect handler";
    frame->identity = OCAML_EFFECT_HANDLER;
    data[FIBER] = frame->data[OCAML_FRAME_PARENT] = ocaml_parent_fiber(r, data[FIBER], data[ENTRY]);
    data[ENTRY] = data[REGISTERS] = 0;
    data[NEWER_CODE] = OCAML_ANOTHER_FIBER;
    return VMG_STEP_FRAME;
}

static vmg_step give_entry_from_c(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    if (ocaml_has_domains(r->session))
        return give_start_in_fiber(r, cursor, frame);
    if (!ocaml_is_entry_handler(r, vmg_get_word(r, frame->low + OCAML_WORD)))
        return damaged(r->session, frame->low + OCAML_WORD, "an entry from C lacks its handler");
    frame->kind = VMG_TRANSITION;
    frame->name = "entry from C";
    frame->high = frame->low + ENTRY_SIZE;
    cursor->data[PHASE] = AT_ENTRY_LINK;
    return VMG_STEP_FRAME;
}

/* Gives the functions inlined at this call one by one, then the frame's own. */
static vmg_step give_function(vmg_reader *r, vmg_cursor *cursor, const ocaml_descriptor *descriptor,
                              vmg_frame *frame) {
    frame->identity = cursor->data[POSITION] ? cursor->data[POSITION] : descriptor->position;
    cursor->data[POSITION] =
        ocaml_outer_position(r, frame->identity, ++cursor->data[INLINED_COUNT]);
    if (cursor->data[POSITION]) {
        frame->kind = VMG_INLINED;
        frame->flags &= ~(unsigned)VMG_FRAME_ON_C_STACK;
        return VMG_STEP_FRAME;
    }
    frame->kind = VMG_COMPILED;
    frame->data[OCAML_FRAME_DESCRIPTOR] = descriptor->address;
    cursor->data[INLINED_COUNT] = 0;
    cursor->data[PHASE] = frame->high > frame->low ? AT_OLDER : AT_UNKNOWN_SIZE;
    cursor->data[SP] = frame->high;
    cursor->data[NEWER_CODE] = frame->data[OCAML_FRAME_CODE];
    return VMG_STEP_FRAME;
}

static vmg_step give_newest(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    const ocaml_newest *newest = ocaml_newest_frame(r->session);
    if (newest->descriptor.is_entry_from_c)
        return give_entry_from_c(r, cursor, frame);
    frame->high = frame->low + newest->size;
    frame->anchor = newest->anchor ? newest->anchor : frame->anchor;
    frame->note = newest->note;
    frame->data[OCAML_FRAME_SAVED_FROM] = newest->spill.saved_from;
    frame->data[OCAML_FRAME_LEVEL] = newest->spill.level;
    frame->data[OCAML_FRAME_CODE] += newest->is_interrupted;
    return give_function(r, cursor, &newest->descriptor, frame);
}

static vmg_step give_older(vmg_reader *r, vmg_cursor *cursor, vmg_frame *frame) {
    ocaml_descriptor descriptor;
    if (!ocaml_find_descriptor(r, cursor->pc, &descriptor)) {
        if (!r->failed)
            vmg_problem(r->session, frame->low - OCAML_WORD,
                        "return address 0x%llx is in no frame table", cursor->pc);
        return VMG_STEP_DAMAGED;
    }
    if (!ocaml_may_have_called(r, cursor->pc, cursor->data[NEWER_CODE])) {
        vmg_problem(r->session, frame->low - OCAML_WORD,
                    "return address 0x%llx follows a call that cannot lead to the newer frame",
                    cursor->pc);
        return VMG_STEP_DAMAGED;
    }
    if (descriptor.is_entry_from_c)
        return give_entry_from_c(r, cursor, frame);
    if (!descriptor.size || descriptor.size % OCAML_WORD)
        return damaged(r->session, descriptor.address, "a frame descriptor has an impossible size");
    frame->high = frame->low + descriptor.size;
    frame->data[OCAML_FRAME_SAVED_FROM] = cursor->data[REGISTERS];
    return give_function(r, cursor, &descriptor, frame);
}

static vmg_step next_frame(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "a frame or its descriptor");
    vmg_step step = VMG_STEP_FRAME;
    if (cursor->data[PHASE] == UNSTARTED)
        step = start(s, cursor);
    else if (cursor->data[PHASE] == AT_ENTRY_LINK)
        step = ocaml_has_domains(s) ? follow_in_fiber(&r, cursor) : follow_entry_link(&r, cursor);
    else if (cursor->data[PHASE] == AT_UNKNOWN_SIZE)
        step = damaged(s, cursor->data[SP], "older frames cannot be known: no unwind table");
    else if (cursor->data[PHASE] == AT_OLDER)
        cursor->pc = vmg_get_word(&r, cursor->data[SP] - OCAML_WORD);
    if (step != VMG_STEP_FRAME)
        return r.failed ? VMG_STEP_DAMAGED : step;
    *frame = (vmg_frame){.layout = -1, .pc = cursor->pc, .flags = VMG_FRAME_ON_C_STACK};
    frame->address = frame->low = frame->anchor = cursor->data[SP];
    frame->flags |= cursor->data[IS_GUESS] ? VMG_FRAME_IS_GUESS : 0;
    frame->data[OCAML_FRAME_CODE] = cursor->pc - 1;
    step = cursor->data[PHASE] == AT_NEWEST ? give_newest(&r, cursor, frame)
                                            : give_older(&r, cursor, frame);
    return r.failed ? VMG_STEP_DAMAGED : step;
}

/* What is left after a raise to this handler: the frame that holds it, and the older ones. */
static vmg_step resume_at_handler(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    const vmg_frame *handler = cursor->choice;
    do {
        vmg_step step = next_frame(s, cursor, frame);
        if (step == VMG_STEP_DAMAGED)
            return step;
        if (step == VMG_STEP_END || (frame->low > handler->address && !ocaml_has_domains(s)))
            return damaged(s, handler->address, "this handler is in no OCaml frame");
    } while (frame->kind == VMG_INLINED || frame->low > handler->address ||
             frame->high <= handler->address);
    if (frame->kind == VMG_COMPILED) {
        frame->pc = frame->data[OCAML_FRAME_CODE] = handler->pc;
        frame->identity = frame->data[OCAML_FRAME_DESCRIPTOR] = 0;
        frame->note = "at its handler: line and live slots unknown";
    }
    return VMG_STEP_FRAME;
}

vmg_step ocaml_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    if (cursor->data[PHASE] == AT_END)
        return VMG_STEP_END;
    if (ocaml_newest_frame(s)->finding == OCAML_UNKNOWN)
        return give_unknown(s, cursor, frame);
    if (cursor->choice && cursor->data[PHASE] == UNSTARTED)
        return resume_at_handler(s, cursor, frame);
    return next_frame(s, cursor, frame);
}

void ocaml_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_reader r = vmg_reading(s, "a source position");
    if (frame->kind == VMG_TRANSITION) {
        vmg_text procedure = VMG_TEXT(site->procedure);
        vmg_print(&procedure, frame->identity == OCAML_UNKNOWN_FRAMES   ? "<unknown frames>"
                              : frame->identity == OCAML_EFFECT_HANDLER ? "<effect handler>"
                                                                        : "<entry from C>");
    } else if (frame->layout >= 0) {
        vmg_described_site(s, frame, site);
    } else if (!frame->identity || !ocaml_read_position(&r, frame->identity, site)) {
        if (frame->kind != VMG_INLINED)
            *site = vmg_label_at(s, frame->data[OCAML_FRAME_CODE])->site;
    }
}
