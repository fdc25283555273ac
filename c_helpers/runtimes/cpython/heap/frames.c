/* The frames that objects own. A frame that runs belongs to its thread, and is among the roots. */
#include "census.h"

static bool refer_from_word(vmg_reader *r, vmg_word word, unsigned how) {
    how |= word & cpy_number(r, CPY_BORROWED_TAG) ? VMG_REFERENCE_IS_BORROWED : 0;
    return vmg_heap_refer(r->session, cpy_untag(r, word), how);
}

static void name_slot(vmg_session *s, const cpy_code *code, vmg_word index) {
    vmg_reader r = vmg_probing(s);
    char variable[96] = "an operand";
    char function[128];
    if (index < code->variables)
        cpy_copy_string(
            &r, variable, sizeof variable,
            cpy_tuple_item(&r, cpy_get(&r, code->address, CPY_CODE_VARIABLE_NAMES), index));
    cpy_copy_string(&r, function, sizeof function,
                    cpy_get(&r, code->address, CPY_CODE_QUALIFIED_NAME));
    vmg_heap_name(s, "<%s in %s>", variable, function);
}

static void refer_from_slots(vmg_reader *r, vmg_word frame, const cpy_code *code) {
    long long top = cpy_stack_top(r, frame);
    cpy_require(r, top <= (long long)code->variables + code->stack_size);
    top = top == CPY_UNKNOWN_TOP ? code->variables : top;
    for (long long i = 0; i < top && !r->failed; i++) {
        vmg_word at = frame + cpy_number(r, CPY_FRAME_SLOTS) + cpy_words(r, (vmg_word)i);
        vmg_word word = vmg_get_word(r, at);
        bool is_boxed = word && i < code->variables &&
                        cpy_variable_kind(r, code, (unsigned)i) & (CPY_IS_CELL | CPY_IS_FREE);
        if (refer_from_word(r, word, is_boxed ? VMG_REFERENCE_IS_TO_BOX : 0))
            name_slot(r->session, code, (vmg_word)i);
    }
}

static void refer_from_record(vmg_reader *r, vmg_word frame, bool is_generators) {
    vmg_session *s = r->session;
    const cpy_code *known = cpy_code_at(r, cpy_frame_code(r, frame));
    if (!cpy_require(r, known) || !known)
        return;
    cpy_code code = *known;
    refer_from_slots(r, frame, &code);
    if (refer_from_word(r, cpy_get(r, frame, CPY_FRAME_CODE), 0))
        vmg_heap_name(s, "<code>");
    if (refer_from_word(r, cpy_get(r, frame, CPY_FRAME_FUNCTION), 0))
        vmg_heap_name(s, "<function>");
    if (vmg_heap_refer(s, cpy_get(r, frame, CPY_FRAME_NAMESPACE), 0))
        vmg_heap_name(s, "<f_locals>");
    if (is_generators && vmg_heap_refer(s, cpy_get(r, frame, CPY_FRAME_OWN_OBJECT), 0))
        vmg_heap_name(s, "<frame>");
}

void cpy_refer_from_frame(vmg_reader *r, const cpy_layout *layout, vmg_word object) {
    if (layout->shape == SHAPE_GENERATOR) {
        if (cpy_generator_state(r, object) < CPY_EXECUTING)
            refer_from_record(r, object + cpy_number(r, CPY_GENERATOR_FRAME), true);
        return;
    }
    vmg_word frame = object + cpy_number(r, CPY_FRAME_OBJECT_FRAME);
    if (cpy_get(r, object, CPY_FRAME_OBJECT_POINTER) == frame &&
        cpy_get(r, frame, CPY_FRAME_OWNER) == CPY_OWNED_BY_FRAME_OBJECT)
        refer_from_record(r, frame, false);
}
