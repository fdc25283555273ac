#include "machine.h"

static vmg_item items[] = {
    VMG_ZONE("stack", VMG_GROWS_DOWN),
    VMG_START(VMG_ADDRESS(stack)),
    VMG_SIZE(VMG_NUMBER(sizeof stack)),
    VMG_REGISTER("sp", VMG_POINTER_TO("stack"), VMG_TOP,
                 VMG_THROUGH(VMG_VARIABLE(newest), fragment, sp)),
    VMG_REGISTERS("r", 0, VMG_RAW, VMG_VARIABLE(cpu.r[0]), VMG_NUMBER(6)),
    VMG_REGISTERS("f", 0, VMG_FLOAT, VMG_VARIABLE(cpu.f[0]), VMG_NUMBER(2)),

    VMG_METHODS(VMG_ADDRESS(methods)),
    VMG_ROWS(vmg_method, VMG_NUMBER(METHODS)),
    VMG_GENERAL_REGISTERS(VMG_VARIABLE(cpu.r[0])),
    VMG_FLOAT_REGISTERS(VMG_VARIABLE(cpu.f[0])),

    VMG_SIDE_STACK(VMG_ADDRESS(side_stack), VMG_ADDRESS(trampoline), VMG_FIELD(patch, real),
                   VMG_FIELD(patch, frame)),
    VMG_ROWS(patch, VMG_VARIABLE(side_stack_depth)),

    VMG_STACK("calls", VMG_CALLS, ""),
    VMG_FRAGMENTS("stack", VMG_VARIABLE(newest)),
    VMG_NEXT(VMG_FIELD(fragment, older)),
    VMG_INTERPRETED_TOP(VMG_FIELD(fragment, interpreted)),
    VMG_COMPILED_TOP(VMG_FIELD(fragment, sp), VMG_FIELD(fragment, pc)),
    VMG_GENERAL_REGISTERS(VMG_FIELD(fragment, saved.r[0])),
    VMG_FLOAT_REGISTERS(VMG_FIELD(fragment, saved.f[0])),
    VMG_FRAME("interpreted", "", interpreter_frame),
    VMG_SLOT("caller", VMG_POINTER, VMG_LINK, VMG_FIELD(interpreter_frame, caller)),
    VMG_SLOT("name", VMG_STRING, VMG_PROCEDURE, VMG_FIELD(interpreter_frame, name)),
    VMG_SLOT("file", VMG_STRING, VMG_FILE, VMG_FIELD(interpreter_frame, file)),
    VMG_SLOT("line", VMG_INTEGER, VMG_LINE, VMG_FIELD(interpreter_frame, line)),
    VMG_SLOT("count", VMG_INTEGER, VMG_SLOT_COUNT, VMG_FIELD(interpreter_frame, count)),
    VMG_SLOTS("v", 0, VMG_INTEGER, VMG_FIELD(interpreter_frame, locals[0]), VMG_GROWS_UP),
};
VMG_RUNTIME("tiered", items);
