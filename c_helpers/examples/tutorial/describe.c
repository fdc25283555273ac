#include "machine.h"
#include "vmglass.h"

static vmg_item items[] = {
    VMG_ARRAY_ZONE("frames", frames),
    VMG_ARRAY_ZONE("choices", choices),
    VMG_REGISTER("pc", VMG_CODE, VMG_PC, VMG_VARIABLE(pc)),
    VMG_REGISTER("fp", VMG_POINTER_TO("frames"), VMG_TOP, VMG_VARIABLE(fp)),
    VMG_REGISTER("cp", VMG_POINTER_TO("choices"), VMG_TOP, VMG_VARIABLE(cp)),
    VMG_REGISTER("A", VMG_VALUE, VMG_PLAIN, VMG_VARIABLE(accumulator)),

    VMG_LABELS(VMG_ADDRESS(procedures)),
    VMG_ROWS(procedure, VMG_NUMBER(3)),
    VMG_NAMED(VMG_FIELD(procedure, name)),
    VMG_START(VMG_FIELD(procedure, start)),
    VMG_END(VMG_FIELD(procedure, end)),

    VMG_STACK("calls", VMG_CALLS, "fp"),
    VMG_FRAME("call", "frames", frame),
    VMG_SLOT("caller", VMG_POINTER_TO("frames"), VMG_LINK, VMG_FIELD(frame, caller)),
    VMG_SLOT("resume", VMG_CODE, VMG_RETURN, VMG_FIELD(frame, resume)),
    VMG_SLOT("X", VMG_VALUE, VMG_ARGUMENT, VMG_FIELD(frame, argument)),

    VMG_STACK("choices", VMG_CHOICES, "cp"),
    VMG_FRAME("choice", "choices", choice),
    VMG_SLOT("retry", VMG_CODE, VMG_ALTERNATIVE, VMG_FIELD(choice, retry)),
    VMG_SLOT("frame", VMG_POINTER_TO("frames"), VMG_SAVED, VMG_FIELD(choice, fp)),
    VMG_SLOT("A", VMG_VALUE, VMG_ARGUMENT, VMG_FIELD(choice, accumulator)),
    VMG_RESTORES("fp", "frame"),
    VMG_RESTORES("pc", "retry"),

    VMG_TAG_INTEGER("integer", 1, 1, 1),
    VMG_PRINT_AS("term", VMG_VALUE),
    VMG_PRINT_FRAME("frame"),
};
VMG_RUNTIME("tiny", items);
