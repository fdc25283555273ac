/* How Lua lays out its memory: 5.4.3 to 5.4.8, or 5.5.0 if LUA_MINOR is 5. Lua installs no header
 * that says so. The decoder is built once for both, so it takes what differs from the constants. */
#ifndef VMG_LUA_LAYOUT_H
#define VMG_LUA_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#ifndef LUA_MINOR
#define LUA_MINOR 4
#endif

enum {
    LUA_STRING = 4, /* with bit 4 if it is long */
    LUA_TABLE,
    LUA_CLOSURE,
    LUA_USERDATA,
    LUA_THREAD,
    LUA_UPVALUE,
    LUA_PROTOTYPE,
    LUA_LIGHT_FUNCTION = 0x16,
    LUA_C_CLOSURE = 0x26,
    LUA_COLLECTED = 0x40 /* in a value's tag */
};

#if LUA_MINOR == 4
#define LUA_SINCE_5_5(now, before) before
#else
#define LUA_SINCE_5_5(now, before) now
#endif

enum {
    CALL_IS_C = LUA_SINCE_5_5(1 << 15, 2),
    CALL_IS_FRESH = LUA_SINCE_5_5(1 << 16, 4),
    CALL_IS_HOOKED = LUA_SINCE_5_5(1 << 20, 8),
    CALL_IS_TAIL = LUA_SINCE_5_5(1 << 22, 32),
    CALL_FINALISES = LUA_SINCE_5_5(1 << 24, 128)
};

#define LUA_HEADER                                                                                 \
    void *next;                                                                                    \
    uint8_t kind, marks

typedef union payload {
    void *pointer;
    long long integer;
} payload;

typedef struct value {
    payload as;
    uint8_t tag;
} value;

typedef struct string {
    LUA_HEADER, reserved, short_length;
    unsigned hash;
    size_t long_length;
    union {
        char text[1];
        char *long_text; /* from 5.5 */
    };
} string;

typedef struct node {
    payload as;
    uint8_t tag, key_tag;
    int collision;
    payload key;
} node;

typedef struct table {
    LUA_HEADER, flags, log_nodes;
#if LUA_MINOR == 4
    unsigned limit; /* the array's size, or with bit 7 of `flags` a number that rounds up to it */
    value *array;
    node *nodes, *last_free;
#else
    unsigned limit;
    payload *array; /* payloads lie below it, last first; above are an `unsigned` and the tags */
    node *nodes;
#endif
    void *metatable, *grey;
} table;

typedef struct userdata {
    LUA_HEADER;
    unsigned short count;
    size_t size;
    void *metatable, *grey;
    value values[1];
} userdata;

typedef struct capture {
    string *name;
    uint8_t in_stack, index, sort;
} capture;

typedef struct local {
    string *name;
    int from, to;
} local;

typedef struct line_mark {
    int offset, line;
} line_mark;

typedef struct prototype {
    LUA_HEADER, parameters, is_vararg, registers; /* bit 0 of is_vararg: they are in the stack */
    int capture_count, constant_count, code_size, step_count, inner_count, local_count, mark_count;
    int first_line, last_line;
    value *constants;
    uint32_t *code;
    void **inner;
    capture *captures;
    int8_t *line_steps;
    line_mark *line_marks;
    local *locals;
    string *source;
    void *grey;
} prototype;

typedef struct upvalue {
    LUA_HEADER;
    value *location;
    value closed;
} upvalue;

typedef struct closure {
    LUA_HEADER, count;
    void *grey;
    prototype *prototype;
    upvalue *upvalues[1];
} closure;

typedef struct c_closure {
    LUA_HEADER, count;
    void *grey, *function;
    value upvalues[1];
} c_closure;

typedef struct call {
    value *function, *top;
    struct call *previous, *next;
    const uint32_t *saved_pc;
    union {
        struct {
            int trap, varargs;
        };
        intptr_t of_c[2];
    };
    int transfer;
#if LUA_MINOR == 4
    short results;
    unsigned short status;
#else
    uint32_t status;
#endif
} call;

typedef struct universe {
    void *allocator[2];
    intptr_t accounts[4];
    void *strings;
    int string_count, string_room;
    value registry, nil;
    unsigned seed;
#if LUA_MINOR >= 5
    uint8_t parameters[6];
#endif
    uint8_t white, phase, mode, is_stepping, collector[LUA_SINCE_5_5(2, 7)];
    void *objects, *sweeping, *finalisable, *lists[5], *to_finalise, *fixed, *survivors;
    void *more_lists[8];
#if LUA_MINOR == 4
    struct thread *main_thread;
#endif
    void *memory_error, *event_names[25], *metatables[9], *string_cache[53][2], *warning[2];
#if LUA_MINOR >= 5
    void *extra_space;
    void *main_thread; /* the first word of that thread itself */
#endif
} universe;

typedef struct thread {
#if LUA_MINOR == 4
    LUA_HEADER, status, allows_hooks;
    unsigned short call_count;
#else
    LUA_HEADER, allows_hooks, status;
#endif
    value *top;
    universe *universe;
    call *call;
    value *stack_end, *stack;
    upvalue *open_upvalues;
    void *lists[3];
    void *handler; /* in the C stack; its first word is the next older one */
    call base_call;
    void *hook, *error_function;
    int c_calls, last_traced;
#if LUA_MINOR >= 5
    int call_count;
#endif
    int hook_period, hook_countdown, hook_mask;
#if LUA_MINOR >= 5
    int transfer[2];
#endif
} thread;

/* What the decoder needs, as the description's constants. Only append. */
/* clang-format off */
#define LUA_OFFSETS(X) \
    X(value, tag), X(string, kind), X(string, text), X(closure, prototype), \
    X(prototype, code), X(prototype, code_size), X(prototype, constants), \
    X(prototype, constant_count), X(prototype, locals), X(prototype, local_count), \
    X(prototype, captures), X(prototype, capture_count), X(prototype, source), \
    X(prototype, first_line), X(local, from), X(local, to), \
    X(call, function), X(call, previous), X(call, saved_pc), X(call, status), \
    X(universe, string_count), X(universe, registry), X(universe, objects), \
    X(universe, main_thread), \
    X(thread, status), X(thread, top), X(thread, universe), X(thread, call), X(thread, stack), \
    X(thread, handler), X(thread, base_call)
/* clang-format on */
#define LUA_SIZES(X) X(value), X(local), X(capture)
/* These follow. Each is 0 in 5.4, and so in a description that was made before it was added. */
#define LUA_CALL_BITS(X)                                                                           \
    X(CALL_IS_C), X(CALL_IS_FRESH), X(CALL_IS_HOOKED), X(CALL_IS_TAIL), X(CALL_FINALISES)
#define LUA_CHANGES(X)                                                                             \
    X(MINOR, LUA_MINOR), X(HOLDS_MAIN_THREAD, 1), X(HAS_TEXT_APART, 1), X(SELF_IS_CONSTANT, 1)
/* And these, for the heap. */
/* clang-format off */
#define LUA_HEAP_SIZES(X) \
    X(node), X(table), X(prototype), X(line_mark), X(call), X(thread), X(universe)
#define LUA_HEAP_OFFSETS(X) \
    X(string, marks), X(string, short_length), X(string, long_length), \
    X(node, key_tag), X(node, key), X(table, flags), X(table, log_nodes), \
    X(table, limit), X(table, array), X(table, nodes), X(table, metatable), X(userdata, count), \
    X(userdata, size), X(userdata, metatable), X(userdata, grey), X(userdata, values), \
    X(prototype, is_vararg), X(prototype, step_count), X(prototype, inner_count), \
    X(prototype, mark_count), X(prototype, inner), X(upvalue, location), X(upvalue, closed), \
    X(closure, count), X(closure, upvalues), X(c_closure, upvalues), X(call, top), X(call, next), \
    X(thread, stack_end), X(thread, open_upvalues), X(universe, accounts), \
    X(universe, string_room), X(universe, white), X(universe, phase), X(universe, mode), \
    X(universe, is_stepping), X(universe, finalisable), X(universe, to_finalise), \
    X(universe, fixed), X(universe, survivors), X(universe, metatables)
/* And these, for breakpoints. */
#define LUA_HOOK_OFFSETS(X) \
    X(thread, hook), X(thread, hook_mask), X(thread, hook_period), X(thread, hook_countdown), \
    X(thread, last_traced), X(call, trap), X(prototype, last_line), X(prototype, line_steps), \
    X(prototype, line_marks)
/* clang-format on */

#endif
