/* The decoder for Mercury's low-level C grades. */
#include "mercury.h"

_Static_assert(sizeof(mercury_state) <= VMG_STATE_SIZE, "the state must fit");

static void append_grade(vmg_session *s, vmg_text *text) {
    vmg_reader reader = vmg_reading(s, "the name of the grade");
    if (!vmg_get_string(&reader, vmg_constant(s, MERCURY_GRADE), text))
        vmg_print(text, "(unreadable)");
}

static bool start(vmg_session *s) {
    if (mercury_has(s, MERCURY_HAS_STACKS))
        return true;
    char grade[96];
    vmg_text text = VMG_TEXT(grade);
    append_grade(s, &text);
    if (mercury_has(s, MERCURY_HAS_HIGH_LEVEL_CODE))
        return vmg_refuse(s, "Mercury grade %s is high-level C and has no Mercury stacks: use bt",
                          grade);
    return vmg_refuse(s, "Mercury grade %s is not supported: use none, reg or asm_fast", grade);
}

static void summary(vmg_session *s, vmg_text *text) {
    vmg_print(text, "grade ");
    append_grade(s, text);
    vmg_print(text, mercury_has(s, MERCURY_HAS_LAYOUTS)
                        ? ", with stack layouts"
                        : ", without stack layouts: calls are found by a scan");
}

static vmg_step step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    mercury_begin_reading(s);
    if (cursor->role == VMG_CALLS)
        return mercury_call_step(s, cursor, frame);
    if (cursor->role == VMG_CHOICES)
        return mercury_choice_step(s, cursor, frame);
    return mercury_det_step(s, cursor, frame);
}

static const vmg_decoder decoder = {
    .size = sizeof decoder,
    .start = start,
    .summary = summary,
    .engines = mercury_contexts,
    .registers = mercury_registers,
    .step = step,
    .slot = mercury_slot,
    .check = mercury_check,
    .label = mercury_label,
    .labels = mercury_labels,
    .value = mercury_value,
};

VMG_DECODER("mercury", decoder);
