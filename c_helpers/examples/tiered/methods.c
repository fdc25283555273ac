/* What a compiler would emit: code, frame layouts and stack maps. Registers r2 and up, and f1, are
 * preserved by callees. Every variable is printed after the calls, so a write to it shows. */
#include "machine.h"

#define WORD sizeof(uintptr_t)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define VARIABLES(array) array, COUNT(array)
#define AFTER(index) (((index) + 1) * sizeof(instruction))
#define NUMBER(name, flags, where, at)                                                             \
    {                                                                                              \
        name, VMG_TYPE_INTEGER, 4, flags, {where, at}, {                                           \
            VMG_DEAD, 0                                                                            \
        }                                                                                          \
    }
#define WIDE(name, where, low, high)                                                               \
    {                                                                                              \
        name, VMG_TYPE_INTEGER, 8, VMG_IS_WIDE, {where, low}, {                                    \
            where, high                                                                            \
        }                                                                                          \
    }

/* clang-format off */
static const instruction outer[] = {
    {SET_OBJECT, 2, 0, NULL}, {SET, 3, 30, NULL}, {SET, 4, 5, NULL}, {SET, 5, 1, NULL}, {SET_FLOAT, 1, 10, NULL},
    {SET, 0, 40, NULL}, {SPILL, 0, 0, NULL},
    {CALL, MIDDLE, 0, NULL},
    {SHOW, 3, 0, "count"}, {SHOW_PAIR, 4, 5, "total"}, {SHOW_FLOAT, 1, 0, "ratio"}, {SHOW_SPILLED, 0, 0, "spilled"},
    {RETURN, 0, 0, NULL}};
static const instruction middle[] = {
    {SET, 3, 31, NULL}, {SET, 4, 32, NULL}, {SET_FLOAT, 1, 1, NULL},
    {SET, 0, 7, NULL}, {SPILL, 0, 0, NULL}, {SET, 0, 2, NULL}, {SPILL, 0, 8, NULL},
    {INSTRUMENT, 0, 0, NULL},
    {INTERPRET, 0, 0, NULL},
    {SHOW, 3, 0, "step"}, {SHOW, 4, 0, "index"}, {SHOW_SPILLED_PAIR, 0, 8, "big"},
    {RETURN, 0, 0, NULL}};
static const instruction inner[] = {
    {SET, 3, 33, NULL}, {SET, 0, 34, NULL}, {STOP, 0, 0, NULL},
    {SHOW, 3, 0, "last"}, {SHOW, 0, 0, "scratch"},
    {RETURN, 0, 0, NULL}};
/* clang-format on */
const instruction trampoline[1] = {{TRAMPOLINE, 0, 0, NULL}};

static const vmg_variable outer_variables[] = {
    {"this",
     VMG_TYPE_POINTER,
     WORD,
     VMG_IS_RECEIVER | VMG_IS_REFERENCE,
     {VMG_IN_GENERAL, 2},
     {VMG_DEAD, 0}},
    NUMBER("count", VMG_IS_ARGUMENT, VMG_IN_GENERAL, 3),
    WIDE("total", VMG_IN_GENERAL, 4, 5),
    {"ratio", VMG_TYPE_FLOAT, 8, 0, {VMG_IN_FLOATING, 1}, {VMG_DEAD, 0}},
    NUMBER("spilled", 0, VMG_ON_STACK, 0),
    NUMBER("limit", 0, VMG_CONSTANT, 1000),
    NUMBER("unused", 0, VMG_DEAD, 0),
};
static const vmg_variable middle_variables[] = {NUMBER("step", VMG_IS_ARGUMENT, VMG_IN_GENERAL, 3),
                                                WIDE("big", VMG_ON_STACK, 0, 8)};
static const vmg_variable helper_variables[] = {
    NUMBER("index", VMG_IS_ARGUMENT, VMG_IN_GENERAL, 4)};
static const vmg_variable inner_variables[] = {NUMBER("last", 0, VMG_IN_GENERAL, 3),
                                               NUMBER("scratch", 0, VMG_IN_GENERAL, 0)};

static const vmg_scope outer_scope = {
    "Shape.outer", "shapes.src", 11, 4, VARIABLES(outer_variables), NULL};
static const vmg_scope middle_scope = {
    "Shape.middle", "shapes.src", 21, 9, VARIABLES(middle_variables), NULL};
static const vmg_scope helper_scope = {
    "Shape.hélper", "shapes.src", 31, 2, VARIABLES(helper_variables), &middle_scope};
static const vmg_scope inner_scope = {
    "Shape.inner", "shapes.src", 41, 0, VARIABLES(inner_variables), NULL};

/* The second of outer's maps is a place where `vm set return` can send a callee. */
static const vmg_stack_map outer_maps[] = {{AFTER(7), &outer_scope}, {AFTER(10), &outer_scope}};
static const vmg_stack_map middle_maps[] = {{AFTER(8), &helper_scope}};
static const vmg_stack_map inner_maps[] = {{AFTER(2), &inner_scope}};

#define METHOD(name, code, saved_general, saved_floating, maps)                                    \
    {                                                                                              \
        name, (uintptr_t)(code), sizeof(code), 80, 72, 16, saved_general, saved_floating,          \
            VARIABLES(maps)                                                                        \
    }

const vmg_method methods[METHODS] = {
    METHOD("Shape.outer", outer, 0x3c, 2, outer_maps),
    METHOD("Shape.middle", middle, 0x18, 2, middle_maps),
    METHOD("Shape.inner", inner, 0x08, 0, inner_maps),
};
