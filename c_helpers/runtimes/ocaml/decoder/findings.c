/* What the searches for the newest frame have in common, in one stack and in fibers. */
#include "ocaml.h"

#define RELOAD_YOUNG_PTR "\x4d\x8b\x7e\x08" /* mov young_ptr(%r14), %r15 */

bool ocaml_read_c_frame(vmg_reader *r, unsigned level, ocaml_c_frame *frame) {
    if (!vmg_native_frame_at(r->session, level, &frame->native))
        return false;
    frame->level = level;
    frame->code = ocaml_code_at(r, frame->native.pc - !frame->native.interrupted);
    return true;
}

void ocaml_give_up(ocaml_newest *newest, vmg_word address, const char *complaint) {
    *newest = (ocaml_newest){
        .finding = OCAML_LOST, .record = newest->record, .young = OCAML_YOUNG_UNSURE};
    newest->complaint = complaint;
    newest->damage = address;
}

void ocaml_withhold(ocaml_newest *newest, const ocaml_c_frame *frame, const char *reason) {
    *newest = (ocaml_newest){.finding = OCAML_UNKNOWN,
                             .pc = frame->native.pc,
                             .sp = frame->native.sp,
                             .record = newest->record,
                             .note = reason,
                             .young = OCAML_YOUNG_UNSURE};
}

void ocaml_take_young_ptr_from(vmg_reader *r, const ocaml_c_frame *frame, ocaml_newest *newest) {
    if (frame->native.interrupted && ocaml_code_is(r, frame->native.pc, RELOAD_YOUNG_PTR))
        return;
    newest->young = OCAML_YOUNG_IN_R15;
    newest->young_level = frame->level;
}

/* A descriptor at pc belongs to the call before it, and other paths may lead to that address too.
 * Only the way back from the collector is never shared. */
void ocaml_describe_interrupted(vmg_reader *r, const ocaml_c_frame *frame, ocaml_newest *newest) {
    ocaml_descriptor found;
    newest->is_interrupted = true;
    newest->spill = (ocaml_spill){ocaml_has_domains(r->session) ? 0 : newest->sp, frame->level + 1};
    ocaml_take_young_ptr_from(r, frame, newest);
    if ((ocaml_find_descriptor(r, newest->pc, &found) && found.is_allocation) ||
        ocaml_find_descriptor(r, ocaml_call_at(r, newest->pc).return_address, &found))
        newest->descriptor = found;
    else
        newest->note = "between calls: line and live slots unknown";
}
