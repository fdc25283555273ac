/* What `vm check` asks of a frame, beyond what every walk does. */
#include "callbacks.h"
#include "code.h"

static bool has_plain_variables(vmg_session *s, const cpy_code *code) {
    vmg_reader r = vmg_probing(s); /* check_variables reports what is not */
    vmg_word names = cpy_get(&r, code->address, CPY_CODE_VARIABLE_NAMES);
    cpy_require(&r, cpy_get(&r, code->address, CPY_CODE_FLAGS) & CPY_HAS_FAST_LOCALS);
    for (unsigned i = 0; i < code->variables && !r.failed; i++) {
        char name[sizeof((vmg_slot *)0)->name];
        cpy_copy_string(&r, name, sizeof name, cpy_tuple_item(&r, names, i));
        cpy_require(&r, !(cpy_variable_kind(&r, code, i) & (CPY_IS_CELL | CPY_IS_FREE)));
    }
    return !r.failed;
}

static void check_code(vmg_session *s, const vmg_frame *frame, cpy_code *code) {
    vmg_reader r = vmg_reading(s, "a code object");
    unsigned unit = (frame->pc - code->start) / CPY_UNIT;
    if (unit < code->sound_units)
        return;
    vmg_site site = {0};
    cpy_describe_site(&r, code, frame->pc, &site);
    if (code->variables) {
        vmg_word names = cpy_get(&r, code->address, CPY_CODE_VARIABLE_NAMES);
        cpy_tuple_item(&r, names, code->variables - 1);
    }
    if (cpy_complain(&r, code->address, "a code object's names or lines are damaged")) {
        code->sound_units = unit + 1;
        code->has_plain_variables = has_plain_variables(s, code);
    }
}

static void check_fields(vmg_session *s, const vmg_frame *frame, const cpy_code *code) {
    vmg_reader r = vmg_reading(s, "a frame's fields");
    long long top = cpy_stack_top(&r, frame->address);
    if (top != CPY_UNKNOWN_TOP &&
        (top < code->variables || top > code->variables + code->stack_size))
        vmg_problem(s, frame->address, "stacktop is %lld, outside the frame's value stack", top);
    if (!cpy_is_instance(&r, cpy_frame_function(&r, frame->address), CPY_FUNCTION))
        vmg_problem(s, frame->address, "%s is not a function",
                    cpy_minor_version(&r) == 11 ? "f_func" : "f_funcobj");
    if (!cpy_is_instance(&r, cpy_get(&r, frame->address, CPY_FRAME_GLOBALS), CPY_DICT))
        vmg_problem(s, frame->address, "f_globals is not a dict");
}

static bool holds_only_objects(vmg_session *s, const vmg_frame *frame, const cpy_code *code) {
    vmg_reader r = vmg_probing(s);
    for (unsigned i = 0; i < code->variables && !r.failed; i++) {
        vmg_word word = cpy_frame_word(&r, frame->address, i);
        cpy_require(&r, !word || cpy_is_object(&r, word));
    }
    return !r.failed;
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
    cpy_code *code = cpy_code_of(s, frame);
    if (!code)
        return;
    check_code(s, frame, code);
    if (frame->flags & VMG_FRAME_IS_PARTIAL)
        return;
    check_fields(s, frame, code);
    if (!code->has_plain_variables || !holds_only_objects(s, frame, code))
        check_variables(s, frame);
}
