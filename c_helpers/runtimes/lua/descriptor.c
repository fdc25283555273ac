#include "layout.h" /* clang-format off */
#include "opcodes.h"
#include "vmglass_objects.h"
#include "vmglass_profile.h"
#define F VMG_FIELD
#define N VMG_NUMBER
#define L(member) VMG_CONTEXT_FIELD(thread, member)
#define ARG(letter, as, bit, width) VMG_OPERAND(letter, as, 0, VMG_THE_WORD), VMG_BITS(bit, width)
#define CHANGE(name, now) LUA_SINCE_5_5(now, 0)
#define CALL_BIT(name) CHANGE(name, name)
enum { LONG, ROUNDS, CODE, SOURCE, IS_FILE, NAMES, IN_ORDER, RUNS, START, BEGUN, EXTRA, BELOW,
       SHORT, SHORT_LENGTH, SOURCE_IS_SHORT, SOURCE_TEXT, BACKWARDS, PAYLOAD, IN_STACK };
extern const char lua_ident[] __attribute__((weak));
static uintptr_t constants[] = {(uintptr_t)lua_ident, LUA_SIZES(sizeof), LUA_OFFSETS(offsetof),
  LUA_CALL_BITS(CALL_BIT), LUA_CHANGES(CHANGE), LUA_HEAP_SIZES(sizeof),
  LUA_HEAP_OFFSETS(offsetof), LUA_HOOK_OFFSETS(offsetof)};
static vmg_item items[] = {VMG_USES_DECODER("lua"), VMG_CONSTANTS(constants),
  VMG_TAGGED_VALUES(value, as, tag), VMG_VALUE_KIND("nil", VMG_NAME_ONLY, 15, 0),
  VMG_VALUE_IS("false", VMG_NAME_ONLY, 1), VMG_VALUE_IS("true", VMG_NAME_ONLY, 0x11),
  VMG_VALUE_IS("integer", VMG_INTEGER, 3), VMG_VALUE_IS("float", VMG_FLOAT, 0x13),
  VMG_VALUE_IS("light userdata", VMG_RAW, 2), VMG_VALUE_IS("C function", VMG_CODE, 0x16),
  VMG_VALUE_KIND("object", VMG_OBJECT, 0xc0, LUA_COLLECTED), VMG_PRINT_AS("TValue", VMG_VALUE_AT),
  VMG_OBJECT_TAG(F(string, kind)), VMG_AND(N(0xef)), VMG_PRINT_AS("Table *", VMG_OBJECT),
  VMG_OBJECT_KIND("string", string, LUA_STRING), VMG_LET(LONG, F(string, kind)), VMG_BITS(4, 1),
    VMG_LET(SHORT, VMG_THE(LONG)), VMG_IS(N(0)),
    VMG_LET(SHORT_LENGTH, F(string, short_length)), VMG_ONLY_IF(VMG_THE(SHORT)),
    VMG_CHARACTERS(VMG_INLINE(string, text)),
#if LUA_MINOR >= 5
      VMG_ONLY_IF(VMG_THE(SHORT)), VMG_OR_ELSE(F(string, long_text)),
#endif
      VMG_COUNT(F(string, long_length)), VMG_ONLY_IF(VMG_THE(LONG)), VMG_PLUS(VMG_THE(SHORT_LENGTH)),
  VMG_OBJECT_KIND("table", table, LUA_TABLE),
#if LUA_MINOR >= 5
    VMG_LET(BACKWARDS, N(0)), VMG_MINUS(N(1)), VMG_MINUS(VMG_THE_INDEX),
    VMG_LET(PAYLOAD, F(table, array)), VMG_AT_INDEX(payload, VMG_THE(BACKWARDS)),
    VMG_ARRAY("", uint8_t, F(table, array)), VMG_PLUS(N(sizeof(unsigned))), VMG_NUMBERED_FROM(1),
      VMG_COUNT(F(table, limit)), VMG_USED_WHEN(VMG_ROW(uint8_t)), VMG_BITS(0, 4),
      VMG_HOLDS(VMG_VALUE, VMG_THE(PAYLOAD)), VMG_THEN_READ(payload), VMG_TAGGED_BY(VMG_ROW(uint8_t)),
#else
    VMG_LET(ROUNDS, F(table, flags)), VMG_BITS(7, 1),
    VMG_ARRAY("", value, F(table, array)), VMG_NUMBERED_FROM(1), VMG_COUNT(F(table, limit)),
      VMG_UP_TO_POWER_OF_2, VMG_ONLY_IF(VMG_THE(ROUNDS)), VMG_OR_ELSE(F(table, limit)),
      VMG_USED_WHEN(F(value, tag)), VMG_BITS(0, 4),
#endif
    VMG_ARRAY("", node, F(table, nodes)), VMG_COUNT(N(1)), VMG_SHIFTED_LEFT(F(table, log_nodes)),
      VMG_KEYED_BY(VMG_VALUE, F(node, key)), VMG_TAGGED_BY(F(node, key_tag)),
      VMG_HOLDS(VMG_VALUE_AT, VMG_INLINE(node, as)), VMG_USED_WHEN(F(node, tag)), VMG_BITS(0, 4),
    VMG_INTERNAL("metatable", VMG_OBJECT, F(table, metatable)),
  VMG_OBJECT_KIND("userdata", userdata, LUA_USERDATA),
    VMG_INTERNAL("metatable", VMG_OBJECT, F(userdata, metatable)),
    VMG_ARRAY("value", value, VMG_INLINE(userdata, values)), VMG_COUNT(F(userdata, count)),
      VMG_NUMBERED_FROM(1), VMG_OBJECT_KIND("thread", thread, LUA_THREAD),
  VMG_OBJECT_KIND("C closure", c_closure, LUA_C_CLOSURE),
    VMG_CALLED("code", VMG_CODE, F(c_closure, function)), VMG_CAPTURES(value,
      VMG_INLINE(c_closure, upvalues)), VMG_COUNT(F(c_closure, count)), VMG_NUMBERED_FROM(1),
  VMG_OBJECT_KIND("function", closure, LUA_CLOSURE), VMG_LET(CODE, F(closure, prototype)),
    VMG_CALLED("code", VMG_OBJECT, VMG_THE(CODE)),
    VMG_CAPTURES(upvalue *, VMG_INLINE(closure, upvalues)), VMG_COUNT(F(closure, count)),
      VMG_HOLDS(VMG_VALUE_AT, VMG_ROW(upvalue *)), VMG_THEN(upvalue, location),
      VMG_NUMBERED_FROM(1), VMG_KEYED_BY(VMG_OBJECT, VMG_OF(CODE, prototype, captures)),
        VMG_AT_INDEX(capture, VMG_THE_INDEX), VMG_THEN(capture, name),
  VMG_OBJECT_KIND("prototype", prototype, LUA_PROTOTYPE), VMG_LET(SOURCE, F(prototype, source)),
#if LUA_MINOR >= 5
    VMG_LET(SOURCE_IS_SHORT, VMG_OF(SOURCE, string, kind)), VMG_IS(N(LUA_STRING)),
    VMG_LET(SOURCE_TEXT, VMG_THE(SOURCE)), VMG_THEN_ADDRESS(string, text),
      VMG_ONLY_IF(VMG_THE(SOURCE_IS_SHORT)), VMG_OR_ELSE(VMG_OF(SOURCE, string, long_text)),
#else
    VMG_LET(SOURCE_TEXT, VMG_THE(SOURCE)), VMG_THEN_ADDRESS(string, text),
      VMG_ONLY_IF(VMG_THE(SOURCE)),
#endif
    VMG_LET(IS_FILE, VMG_THE(SOURCE_TEXT)), VMG_THEN_READ(char), VMG_IS(N('@')), VMG_OR_ELSE(N(0)),
    VMG_DEFINED_IN(VMG_STRING, VMG_THE(SOURCE_TEXT)), VMG_PLUS(N(1)),
      VMG_ONLY_IF(VMG_THE(IS_FILE)), VMG_DEFINED_AT(F(prototype, first_line)),
    VMG_PARAMETERS(0, F(prototype, parameters)), VMG_LET(NAMES, F(prototype, captures)),
    VMG_BYTECODE(uint32_t, F(prototype, code)), VMG_COUNT(F(prototype, code_size)),
      VMG_NUMBERED_FROM(1),
    VMG_CONSTANT_POOL(value, F(prototype, constants)), VMG_COUNT(F(prototype, constant_count)),
    VMG_LINES(line_mark, F(prototype, line_marks)), VMG_COUNT(F(prototype, mark_count)),
      VMG_STARTS_AT(F(line_mark, offset)), VMG_LINE_IS(F(line_mark, line)),
    VMG_LINES(int8_t, F(prototype, line_steps)), VMG_COUNT(F(prototype, step_count)),
      VMG_LINE_ADDS(VMG_ROW(int8_t)),
    VMG_LOCALS(local, F(prototype, locals)), VMG_COUNT(F(prototype, local_count)),
      VMG_KEYED_BY(VMG_OBJECT, F(local, name)),
      VMG_STARTS_AT(F(local, from)), VMG_ENDS_AT(F(local, to)),
  VMG_OPCODE_IS(VMG_THE_WORD), VMG_BITS(0, 7), LUA_OPCODES(VMG_NEXT_OP),
    ARG("a", VMG_AS_NUMBER, 7, 8), ARG("b", VMG_AS_NUMBER, 16, 8), ARG("c", VMG_AS_NUMBER, 24, 8),
    ARG("B", VMG_AS_CONSTANT, 16, 8), ARG("C", VMG_AS_CONSTANT, 24, 8),
    ARG("x", VMG_AS_NUMBER, 15, 17), ARG("X", VMG_AS_CONSTANT, 15, 17),
    ARG("k", VMG_AS_FLAG, 15, 1), ARG("t", VMG_AS_NUMBER, 15, 1), ARG("e", VMG_AS_NUMBER, 7, 25),
    ARG("r", VMG_AS_CONSTANT, 24, 8), VMG_USED_WHEN(VMG_THE_WORD), VMG_BITS(15, 1),
    ARG("p", VMG_AS_NUMBER, 16, 8), VMG_MINUS(N(127)), ARG("f", VMG_AS_JUMP, 15, 17),
    ARG("q", VMG_AS_NUMBER, 24, 8), VMG_MINUS(N(127)), ARG("l", VMG_AS_JUMP_BACK, 15, 17),
    ARG("i", VMG_AS_NUMBER, 15, 17), VMG_MINUS(N(65535)),
    ARG("j", VMG_AS_JUMP, 7, 25), VMG_MINUS(N(16777215)),
    ARG("u", VMG_AS_NUMBER, 16, 8), VMG_KEYED_BY(VMG_OBJECT, VMG_THE(NAMES)),
      VMG_AT_INDEX(capture, VMG_THE_INDEX), VMG_THEN(capture, name),
#if LUA_MINOR >= 5
    ARG("v", VMG_AS_NUMBER, 16, 6), ARG("w", VMG_AS_NUMBER, 22, 10),
  VMG_GLOBALS("_ENV", VMG_OBJECT, L(universe)), VMG_THEN(universe, registry.as.pointer),
    VMG_THEN(table, array), VMG_MINUS(N(2 * sizeof(payload))), VMG_THEN(payload, pointer),
#else
  VMG_GLOBALS("_ENV", VMG_VALUE_AT, L(universe)), VMG_THEN(universe, registry.as.pointer),
    VMG_THEN(table, array), VMG_AT_INDEX(value, N(1)),
#endif
  VMG_ZONE("stack", VMG_GROWS_UP), VMG_START(L(stack)), VMG_USED(L(top)), VMG_MINUS(L(stack)),
    VMG_LET(IN_ORDER, L(stack)), VMG_IS_BELOW(L(stack_end)), VMG_END(L(stack_end)),
    VMG_PLUS(N(5 * sizeof(value))), VMG_ONLY_IF(VMG_THE(IN_ORDER)), VMG_OR_ELSE(L(top)),
  VMG_REGISTER("top", VMG_POINTER, VMG_PLAIN, L(top)),
  VMG_REGISTER("ci", VMG_RAW, VMG_PLAIN, L(call)),
  VMG_STACK("calls", VMG_CALLS, "ci"), VMG_STOPS_AT(VMG_ADDRESS_OF(L(base_call))),
  VMG_FRAME("C call", "", call), VMG_WHEN(F(call, status)), VMG_AND(N(CALL_IS_C)),
    VMG_RUNS(VMG_VALUE_AT, F(call, function)),
    VMG_SLOT("previous", VMG_RAW, VMG_LINK, F(call, previous)),
    VMG_WINDOW("slot", F(call, function)), VMG_NUMBERED_FROM(1), VMG_WINDOW_TOP(L(top)),
  VMG_FRAME("Lua call", "", call), VMG_RUNS(VMG_VALUE_AT, F(call, function)),
    VMG_SLOT("previous", VMG_RAW, VMG_LINK, F(call, previous)),
    VMG_POSITION(VMG_NEXT_ADDRESS, F(call, saved_pc)),
    VMG_POSITION_LAGS(F(call, status)), VMG_AND(N(CALL_IS_HOOKED)), VMG_IS(N(0)),
    VMG_WINDOW("R", F(call, function)), VMG_PLUS(N(sizeof(value))), VMG_WINDOW_OF_REGISTERS,
    VMG_WINDOW_TOP(F(call, top)), VMG_WINDOW_FLOOR(F(call, function)),
    VMG_LET(RUNS, F(call, function)), VMG_THEN(value, as.pointer), VMG_THEN(closure, prototype),
    VMG_LET(START, VMG_OF(RUNS, prototype, code)), VMG_AT_INDEX(uint32_t, N(1)),
    VMG_LET(BEGUN, VMG_THE(START)), VMG_IS_BELOW(F(call, saved_pc)),
    VMG_LET(IN_STACK, VMG_OF(RUNS, prototype, is_vararg)), VMG_BITS(0, 1),
    VMG_LET(EXTRA, F(call, varargs)), VMG_ONLY_IF(VMG_THE(IN_STACK)),
      VMG_ONLY_IF(VMG_THE(BEGUN)), VMG_LET(BELOW, N(0)), VMG_MINUS(VMG_THE(EXTRA)),
    VMG_ARRAY("vararg", value, F(call, function)), VMG_AT_INDEX(value, VMG_THE(BELOW)),
      VMG_COUNT(VMG_THE(EXTRA)), VMG_NUMBERED_FROM(1),
};
VMG_RUNTIME("lua", items);
VMG_PROFILE_TITLE(LUA_SINCE_5_5("Lua 5.5.0", "Lua 5.4.3 to 5.4.8"));
VMG_EXPECT_TEXT(lua_ident, "$LuaVersion: Lua " LUA_SINCE_5_5("5.5.", "5.4."));
VMG_RECOGNISED_BY_SYMBOL("lua_ident");
VMG_RECOGNISED_BY_TEXT("attempt to yield across a C-call boundary");
