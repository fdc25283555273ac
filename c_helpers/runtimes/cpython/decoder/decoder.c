/* The CPython decoder. */
#include "callbacks.h"

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .start = cpy_start,
    .summary = cpy_summary,
    .engines = cpy_engines,
    .registers = cpy_registers,
    .step = cpy_step,
    .site = cpy_site,
    .slot = cpy_slot,
    .check = cpy_check,
    .label = cpy_label,
    .labels = cpy_labels,
    .value = cpy_value,
    .encode = cpy_encode,
    .locate = cpy_locate,
    .skim = cpy_skim,
    .child = cpy_child,
    .globals = cpy_globals,
    .instruction = cpy_instruction,
    .operand = cpy_operand,
};

VMG_DECODER("cpython", decoder);
