#include "machine.h"
#include "vmglass_objects.h"
#define F VMG_FIELD /* clang-format off */
#define V VMG_VARIABLE
#define TIMES(type) VMG_MULTIPLIED_BY(VMG_NUMBER(sizeof(type)))                           /* heap */
enum { CODE };
static vmg_item items[] = {
  VMG_WORD_VALUES(value), VMG_PRINT_AS("value", VMG_VALUE),
  VMG_VALUE_KIND("object", VMG_OBJECT, POINTER, POINTER), VMG_VALUE_IS("nil", VMG_NAME_ONLY, NIL),
  VMG_VALUE_KIND("boolean", VMG_BOOLEAN, ~1ULL, TRUTH), VMG_VALUE_KIND("number", VMG_FLOAT, 0, 0),
  VMG_OBJECT_TAG(F(object, kind)), VMG_HEAP(V(vm.objects)), VMG_NEXT(F(object, next)),
  VMG_OBJECT_KIND("set", set, SET), VMG_OBJECT_KIND("upvalue", upvalue, UPVALUE),
    VMG_INTERNAL("value", VMG_VALUE_AT, F(upvalue, location)),                            /* heap */
  VMG_OBJECT_KIND("string", string, STRING), VMG_CHARACTERS(VMG_INLINE(string, text)),
    VMG_EXTRA_BYTES(F(string, length)), VMG_PLUS(VMG_NUMBER(1)),                          /* heap */
  VMG_OBJECT_KIND("native", native, NATIVE), VMG_CALLED("name", VMG_STRING, F(native, name)),
  VMG_OBJECT_KIND("list", list, LIST),
    VMG_ARRAY("", value, F(list, items)), VMG_COUNT(F(list, count)),
    VMG_EXTRA_BYTES(F(list, count)), VMG_UP_TO_POWER_OF_2, TIMES(value),                  /* heap */
  VMG_OBJECT_KIND("table", table, TABLE),
    VMG_ARRAY("", entry, F(table, entries)), VMG_COUNT(F(table, capacity)),
      VMG_KEYED_BY(VMG_OBJECT, F(entry, key)), VMG_USED_WHEN(F(entry, key)),
      VMG_HOLDS(VMG_VALUE_AT, VMG_INLINE(entry, value)),
    VMG_EXTRA_BYTES(F(table, capacity)), TIMES(entry),                                    /* heap */
  VMG_OBJECT_KIND("closure", closure, CLOSURE), VMG_LET(CODE, F(closure, function)),
    VMG_CALLED("function", VMG_OBJECT, VMG_THE(CODE)),
    VMG_CAPTURES(upvalue *, VMG_INLINE(closure, upvalues)), VMG_COUNT(F(closure, count)),
      VMG_HOLDS(VMG_VALUE_AT, VMG_ROW(upvalue *)), VMG_THEN(upvalue, location),
      VMG_KEYED_BY(VMG_OBJECT, VMG_OF(CODE, function, captures)),
        VMG_AT_INDEX(local, VMG_THE_INDEX), VMG_THEN(local, name),
    VMG_ARRAY("cell", upvalue *, VMG_INLINE(closure, upvalues)),                          /* heap */
      VMG_COUNT(F(closure, count)), VMG_HOLDS(VMG_OBJECT, VMG_ROW(upvalue *)),            /* heap */
    VMG_EXTRA_BYTES(F(closure, count)), TIMES(upvalue *),                                 /* heap */
  VMG_OBJECT_KIND("function", function, FUNCTION), VMG_PARAMETERS(1, F(function, arity)),
    VMG_CALLED("name", VMG_OBJECT, F(function, name)), VMG_OTHERWISE_CALLED("script"),
    VMG_DEFINED_IN(VMG_STRING, F(function, file)),
    VMG_BYTECODE(uint8_t, F(function, code)), VMG_COUNT(F(function, code_size)),
    VMG_CONSTANT_POOL(value, F(function, constants)), VMG_COUNT(F(function, constant_count)),
    VMG_LINES(run, F(function, runs)), VMG_COUNT(F(function, run_count)),
      VMG_LINE_IS(F(run, line)), VMG_SPANS(F(run, length)),
    VMG_LOCALS(local, F(function, locals)), VMG_COUNT(F(function, local_count)),
      VMG_KEYED_BY(VMG_OBJECT, F(local, name)), VMG_NUMBERED_FROM(1),
      VMG_IN_CELL(F(local, cell)), VMG_STARTS_AT(F(local, from)), VMG_ENDS_AT(F(local, to)),
    VMG_ARRAY("capture", local, F(function, captures)),                                   /* heap */
      VMG_COUNT(F(function, capture_count)), VMG_HOLDS(VMG_OBJECT, F(local, name)),       /* heap */
    VMG_EXTRA_BYTES(F(function, code_size)),                                              /* heap */
  OPCODES(VMG_OP), VMG_OPERAND("n", VMG_AS_NUMBER, 1, VMG_BYTES(0, 1)),
    VMG_OPERAND("k", VMG_AS_CONSTANT, 1, VMG_BYTES(0, 1)),
    VMG_OPERAND("j", VMG_AS_JUMP, 2, VMG_BYTES(0, 2)), VMG_HIGH_BYTE_FIRST,
    VMG_OPERAND("b", VMG_AS_JUMP_BACK, 2, VMG_BYTES(0, 2)), VMG_HIGH_BYTE_FIRST,
  VMG_GLOBALS("", VMG_OBJECT, V(vm.globals)),
  VMG_ROOTS("open_upvalues", V(vm.open_upvalues)), VMG_NEXT(F(upvalue, next_open)),   /* heap */
  VMG_NO_OTHER_REFERENCES,                                                                /* heap */
  VMG_ZONE("stack", VMG_GROWS_UP), VMG_START(V(vm.stack)), VMG_END(V(vm.stack_end)),
  VMG_REGISTER("top", VMG_POINTER_TO("stack"), VMG_TOP, V(vm.top)),
  VMG_STACK("calls", VMG_CALLS, ""), VMG_INTERPRETED_BY("interpret"),
    VMG_FRAME_ARRAY(frame, V(vm.frames)), VMG_COUNT(V(vm.frame_count)),
  VMG_FRAME("call", "", frame), VMG_RUNS(VMG_OBJECT, F(frame, closure)),
    VMG_POSITION(VMG_NEXT_ADDRESS, F(frame, ip)),
    VMG_WINDOW("cell", F(frame, cells)), VMG_WINDOW_TOP(V(vm.top)),
};
VMG_RUNTIME("textbook", items);
