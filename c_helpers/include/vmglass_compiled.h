/* Runtimes with a compiler: stacks of fragments, stack maps, and replaced return addresses.
 *
 * The runtime keeps a table of vmg_method rows, which may be static or grow as it compiles. Every
 * member of these structs is one word wide, so that they read alike on every architecture. */
#ifndef VMGLASS_COMPILED_H
#define VMGLASS_COMPILED_H

#include "vmglass.h"

#define VMG_MAX_SAVED_REGISTERS 32

/* Where a variable is at one code address. */
enum {
    VMG_DEAD,
    VMG_ON_STACK,    /* `at` bytes above the frame's lowest address */
    VMG_IN_GENERAL,  /* general register `at` */
    VMG_IN_FLOATING, /* floating-point register `at` */
    VMG_CONSTANT     /* `at` is the value */
};

typedef struct vmg_home {
    uintptr_t where;
    uintptr_t at;
} vmg_home;

enum { VMG_IS_REFERENCE = 1, VMG_IS_RECEIVER = 2, VMG_IS_ARGUMENT = 4, VMG_IS_WIDE = 8 };

typedef struct vmg_variable {
    const char *name;
    uintptr_t type;  /* VMG_TYPE_... */
    uintptr_t size;  /* in bytes; if VMG_IS_WIDE, of both halves together */
    uintptr_t flags; /* VMG_IS_... */
    vmg_home home;
    vmg_home high; /* of the high half, if VMG_IS_WIDE */
} vmg_variable;

/* One source-level call at a code address. */
typedef struct vmg_scope {
    const char *procedure;
    const char *file;  /* may be null */
    uintptr_t line;    /* 0 if unknown */
    intptr_t bytecode; /* -1 if unknown */
    const vmg_variable *variables;
    uintptr_t variable_count;
    const struct vmg_scope *inlined_into; /* null for the method's own scope */
} vmg_scope;

/* For a return address, or another address at which the method can be stopped. */
typedef struct vmg_stack_map {
    uintptr_t offset; /* from the method's start; a method's maps are sorted by it */
    const vmg_scope *innermost;
} vmg_stack_map;

/* The stack grows down: a frame is [sp, sp + frame_size), and its caller's follows it. The
 * registers that it saves lie in rising order from `saved_offset`: general ones, a word each, and
 * then floating-point ones, 8 bytes each. A register with a home in a caller's stack map must be
 * one that callees preserve. */
typedef struct vmg_method {
    const char *name;
    uintptr_t start;
    uintptr_t size;
    uintptr_t frame_size;
    uintptr_t return_offset;
    uintptr_t saved_offset;
    uintptr_t saved_general; /* bit n for register n */
    uintptr_t saved_floating;
    const vmg_stack_map *maps;
    uintptr_t map_count;
} vmg_method;

/* The table of methods. Follow it with VMG_ROWS(vmg_method, count), or any other table's parts. */
#define VMG_METHODS(first) VMG_ITEM_(VMG_ITEM_METHODS, 0, 0, 0, "", first)
/* Parts of it: register 0 of each bank, in memory, with the others after it. VMG_MACHINE(n) says
 * that register i is the machine's DWARF register n + i. */
#define VMG_GENERAL_REGISTERS(first) VMG_PART_(VMG_PART_GENERAL_REGISTERS, first)
#define VMG_FLOAT_REGISTERS(first) VMG_PART_(VMG_PART_FLOAT_REGISTERS, first)

/* Directly after a VMG_STACK("...", VMG_CALLS, ""): the stack is a list of fragments, newest first,
 * linked by VMG_NEXT. Each holds interpreter frames of the kinds that follow, or compiled frames
 * in `zone` ("" for anywhere) whose oldest has a null return address. */
#define VMG_FRAGMENTS(zone, newest)                                                                \
    VMG_ITEM_(VMG_ITEM_FRAGMENTS, 0, 0, 0, "fragments\0" zone, newest)
/* Parts of it, each a VMG_FIELD of a fragment: the newest interpreter frame, or null; */
#define VMG_INTERPRETED_TOP(place) VMG_PART_(VMG_PART_INTERPRETED, place)
/* the newest compiled frame, or null, and where it is executing; */
#define VMG_COMPILED_TOP(sp, pc)                                                                   \
    VMG_PART_(VMG_PART_COMPILED_SP, sp), VMG_PART_(VMG_PART_COMPILED_PC, pc)
/* where the registers were put when the fragment called out, laid out as VMG_GENERAL_REGISTERS
 * and VMG_FLOAT_REGISTERS, whose parts these also are. Without them, only the newest fragment's
 * registers are known. And an address in the C frame that runs it, if not the fragment's own. */
#define VMG_FRAGMENT_ANCHOR(place) VMG_PART_(VMG_PART_ANCHOR, place)

/* Instrumentation replaces return addresses with `trampoline`, and keeps the real ones in this
 * table, in any order. Follow it with a table's parts. `real` and `frame` are fields of a row: the
 * return address, and the lowest address of the frame in which it was replaced. */
#define VMG_SIDE_STACK(first, trampoline, real, frame)                                             \
    VMG_ITEM_(VMG_ITEM_SIDE_STACK, 0, 0, 0, "", first),                                            \
        VMG_PART_(VMG_PART_TRAMPOLINE, trampoline), VMG_PART_(VMG_PART_REAL_RETURN, real),         \
        VMG_PART_(VMG_PART_PATCHED_FRAME, frame)

#endif
