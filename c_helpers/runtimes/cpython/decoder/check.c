/* What `vm check` asks of a frame, beyond what every walk does. */
#include "callbacks.h"
#include "code.h"

static void check_code(vmg_session *s, const vmg_frame *frame, const cpy_code *code) {
    vmg_reader r = vmg_reading(s, "a code object");
    vmg_site site = {0};
    cpy_describe_site(&r, code, frame->pc, &site);
    if (code->variables) {
        vmg_word names = cpy_get(&r, code->address, CPY_CODE_VARIABLE_NAMES);
        cpy_tuple_item(&r, names, code->variables - 1);
    }
    cpy_complain(&r, code->address, "a code object's names or lines are damaged");
}

static void check_fields(vmg_session *s, const vmg_frame *frame, const cpy_code *code) {
    vmg_reader r = vmg_reading(s, "a frame's fields");
    long long top = cpy_get_signed(&r, frame->address, CPY_FRAME_STACK_TOP);
    if (top != -1 && (top < code->variables || top > code->variables + code->stack_size))
        vmg_problem(s, frame->address, "stacktop is %lld, outside the frame's value stack", top);
    if (!cpy_is_instance(&r, cpy_get(&r, frame->address, CPY_FRAME_FUNCTION), CPY_FUNCTION))
        vmg_problem(s, frame->address, "f_func is not a function");
    if (!cpy_is_instance(&r, cpy_get(&r, frame->address, CPY_FRAME_GLOBALS), CPY_DICT))
        vmg_problem(s, frame->address, "f_globals is not a dict");
}

static void check_variables(vmg_session *s, const vmg_frame *frame) {
    for (unsigned index = 0;; index++) {
        vmg_reader r = vmg_probing(s); /* a failure is reported below, by name */
        vmg_slot slot = {0};
        if (!cpy_slot(s, frame, index, &slot) || slot.type != VMG_TYPE_VALUE)
            return;
        if (slot.flags & VMG_SLOT_IS_GUESS)
            continue;
        if (slot.missing || (slot.word && !cpy_is_object(&r, slot.word))) {
            vmg_problem(s, slot.where.at, "%s holds 0x%llx, which is no live %s", slot.name,
                        slot.word, slot.missing ? "cell" : "object");
            return;
        }
    }
}

void cpy_check(vmg_session *s, const vmg_frame *frame) {
    const cpy_code *code = cpy_code_of(s, frame);
    if (!code)
        return;
    check_code(s, frame, code);
    if (frame->flags & VMG_FRAME_IS_PARTIAL)
        return;
    check_fields(s, frame, code);
    check_variables(s, frame);
}
