/* The decoder for Mercury's low-level C grades. */
#include "terms.h"

_Static_assert(sizeof(mercury_state) <= VMG_STATE_SIZE, "the state must fit");

static void append_grade(vmg_session *s, vmg_text *text) {
    vmg_reader reader = vmg_reading(s, "the name of the grade");
    if (!vmg_get_string(&reader, vmg_constant(s, MERCURY_GRADE), text))
        vmg_print(text, "(unreadable)");
}

/* The runtime defines the two symbols side by side, and each has one byte. */
static bool refuse_unknown_grade(vmg_session *s) {
    vmg_symbol symbol;
    const char *grade = NULL;
    for (int side = -1; !grade && side <= 1; side += 2)
        if (vmg_symbol_at(s, vmg_constant(s, MERCURY_GRADE_SYMBOL) + (vmg_word)side, &symbol))
            grade = vmg_after(symbol.name, "MR_grade_");
    const char *base = grade;
    while (base && *base && *base++ != '_')
        continue;
    if (base && vmg_after(base, "hlc"))
        return vmg_refuse(s, "Mercury grade %s is high-level C and has no Mercury stacks: use bt",
                          grade);
    return vmg_refuse(s,
                      "No profile is installed for this program's Mercury grade (%s). Make one "
                      "with `vmglass make-profile`, from the descriptor.c that `vmglass flags "
                      "mercury` names and the grade's C flags.",
                      grade ? grade : "not named");
}

static bool start(vmg_session *s) {
    if (mercury_has(s, MERCURY_HAS_STACKS))
        return true;
    if (vmg_constant(s, MERCURY_GRADE_SYMBOL))
        return refuse_unknown_grade(s);
    char grade[96];
    vmg_text text = VMG_TEXT(grade);
    append_grade(s, &text);
    if (mercury_has(s, MERCURY_HAS_HIGH_LEVEL_CODE))
        return vmg_refuse(s, "Mercury grade %s is high-level C and has no Mercury stacks: use bt",
                          grade);
    return vmg_refuse(s, "Mercury grade %s is not supported: use none, reg or asm_fast", grade);
}

/* The collector is a library of its own, in which a profile does not look. */
static void locate_collector(vmg_session *s) {
    static const char names[][32] = {"GC_least_plausible_heap_addr",
                                     "GC_greatest_plausible_heap_addr"};
    vmg_word address;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (vmg_symbol_named(s, names[i], &address))
            vmg_offer_symbol(s, names[i], address);
}

static void summary(vmg_session *s, vmg_text *text) {
    vmg_print(text, "grade ");
    append_grade(s, text);
    vmg_print(text, mercury_has(s, MERCURY_HAS_LAYOUTS) ? ", with stack layouts"
                    : mercury_knows_frames(s)
                        ? ", without stack layouts: frames are read from the code"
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
    .site = mercury_site,
    .slot = mercury_slot,
    .check = mercury_check,
    .label = mercury_label,
    .labels = mercury_labels,
    .value = mercury_value,
    .locate = locate_collector,
    .skim = mercury_skim,
    .child = mercury_child,
    .variable = mercury_slot_variable,
};

VMG_DECODER("mercury", decoder);
